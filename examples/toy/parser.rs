//! Reads the language by recursive descent, with the tokens of Kirin's own `Parser`.

use std::collections::HashMap;
use std::sync::Arc;

use kirin_core::{Builder, Location, Source};
use kirin_dialects::func::Func;
use kirin_fold::prelude::*;

use crate::dialect::{Add, Call, Literal, Mul, Product, Transpose};
use crate::matrix::{Matrix, Shape, Tensor};

/// How deep expressions may nest.
const DEEPEST: usize = 100;

pub fn read(group: &Group, source: &Arc<Source>) -> Result<Ir, Error> {
    let mut ir = Ir::new(group);
    let end = Position::End(ir.body_block().expect("a new module has a block"));
    let mut reader = Reader { parser: Parser::new(group, source, ..)?, names: HashMap::new() };
    while reader.parser.eat("def") {
        reader.function(&mut ir, end)?;
    }
    reader.parser.expect_end()?;
    ir.verify_type()?;
    Ok(ir)
}

pub fn matrix(parser: &mut Parser<'_>) -> Result<Matrix, Error> {
    let start = parser.mark();
    let matrix = Matrix { rows: parser.list("[", "]", |parser| parser.list("[", "]", Parser::integer))? };
    let Shape { rows, columns } = matrix.shape();
    let fits =
        (1..256).contains(&rows) && (1..256).contains(&columns) && matrix.rows.iter().all(|row| row.len() == columns);
    if fits {
        Ok(matrix)
    } else {
        Err(parser.error_at(start, "a matrix has 1 to 255 rows, all of one length up to 255"))
    }
}

struct Reader<'a> {
    parser: Parser<'a>,
    /// The variables of the current function.
    names: HashMap<Text, Value>,
}

impl Reader<'_> {
    fn here(&mut self) -> Location {
        let mark = self.parser.mark();
        self.parser.error_at(mark, "").location().clone()
    }

    fn function(&mut self, ir: &mut Ir, end: Position) -> Result<(), Error> {
        let name = self.parser.word_or_string()?;
        let parameters = self.parser.list("(", ")", |parser| {
            let name = parser.word_or_string()?;
            Ok((name, Type::from(if parser.peek("<") { Tensor::parse(parser)? } else { Tensor(None) })))
        })?;
        let (names, types): (Vec<_>, Vec<_>) = parameters.into_iter().unzip();
        let is_main = name == *"main";
        ir.at(end).build(Func::build(name, types, |body, arguments| {
            self.names = names.into_iter().zip(arguments.iter().copied()).collect();
            self.parser.expect("{")?;
            while self.parser.eat("let") {
                let name = self.parser.word_or_string()?;
                self.parser.expect("=")?;
                let value = self.sum(body, 0)?;
                self.names.insert(name, value);
                self.parser.expect(";")?;
            }
            self.parser.expect("return")?;
            let result = self.sum(body, 0)?;
            self.parser.expect(";")?;
            self.parser.expect("}")?;
            Ok(vec![result])
        }))?;
        // The inliner deletes a private function once nothing calls it.
        if !is_main && let Some(function) = ir.root().children().last().map(StmtRef::id) {
            ir.set_attribute(function, "sym_visibility", Some(Text::from("private").to_attr()))?;
        }
        Ok(())
    }

    /// `product + product + ..`
    fn sum(&mut self, body: &mut Builder<'_>, depth: usize) -> Result<Value, Error> {
        let mut value = self.product(body, depth)?;
        loop {
            let location = self.here();
            if !self.parser.eat("+") {
                return Ok(value);
            }
            let draft = Add::new(value, self.product(body, depth)?);
            value = body.value(draft.with_location(location))?;
        }
    }

    /// `factor * factor @ ..`
    fn product(&mut self, body: &mut Builder<'_>, depth: usize) -> Result<Value, Error> {
        let mut value = self.factor(body, depth + 1)?;
        loop {
            let location = self.here();
            let draft = if self.parser.eat("*") {
                Mul::new(value, self.factor(body, depth + 1)?).erase()
            } else if self.parser.eat("@") {
                Product::new(value, self.factor(body, depth + 1)?).erase()
            } else {
                return Ok(value);
            };
            value = body.value(draft.with_location(location))?;
        }
    }

    /// A literal, a sum in parentheses, a call or a variable; and then any number of `'`, each of which transposes.
    fn factor(&mut self, body: &mut Builder<'_>, depth: usize) -> Result<Value, Error> {
        let location = self.here();
        if depth > DEEPEST {
            return Err(Error::new("this is nested too deep").at(location));
        }
        let mut value = if self.parser.peek("[") {
            body.value(Literal::new(matrix(&mut self.parser)?).with_location(location.clone()))?
        } else if self.parser.eat("(") {
            let inner = self.sum(body, depth)?;
            self.parser.expect(")")?;
            inner
        } else {
            let name = self.parser.word_or_string()?;
            if self.parser.eat("(") {
                let mut arguments = Vec::new();
                while !self.parser.eat(")") {
                    arguments.push(self.sum(body, depth)?);
                    self.parser.eat(",");
                }
                body.value(Call::new(Symbol::new(name), arguments).with_location(location.clone()))?
            } else if let Some(&variable) = self.names.get(&name) {
                variable
            } else {
                return Err(Error::new(format!("{name} is not defined")).at(location));
            }
        };
        while self.parser.eat("'") {
            value = body.value(Transpose::new(value).with_location(location.clone()))?;
        }
        Ok(value)
    }
}
