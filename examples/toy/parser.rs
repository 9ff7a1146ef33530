//! Reads the language, with the tokens of Kirin's own `Parser`.

use std::collections::HashMap;
use std::sync::Arc;

use kirin_core::{Builder, Location, Source};
use kirin_dialects::func::Func;
use kirin_fold::prelude::*;

use crate::dialect::{Add, Call, Literal, Mul, Product, Transpose};
use crate::matrix::{Matrix, Tensor};

const DEEPEST: usize = 100;

pub fn read(group: &Group, source: &Arc<Source>) -> Result<Ir, Error> {
    let (mut ir, parser) = (Ir::new(group), Parser::new(group, source, ..)?);
    let (end, mut reader) =
        (Position::End(ir.body_block().expect("a new module has a block")), Reader { parser, names: HashMap::new() });
    while reader.parser.eat("def") {
        reader.function(&mut ir, end)?;
    }
    reader.parser.expect_end()?;
    ir.verify_type().map(|()| ir)
}

pub fn matrix(parser: &mut Parser<'_>) -> Result<Matrix, Error> {
    let start = parser.mark();
    let matrix = Matrix(parser.list("[", "]", |parser| parser.list("[", "]", Parser::integer))?);
    let (rows, columns) = matrix.shape();
    let fits =
        (1..256).contains(&rows) && (1..256).contains(&columns) && matrix.0.iter().all(|row| row.len() == columns);
    if fits {
        Ok(matrix)
    } else {
        Err(parser.error_at(start, "a matrix has 1 to 255 rows, all of one length up to 255"))
    }
}

struct Reader<'a> {
    parser: Parser<'a>,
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
        let ((names, types), is_main): ((Vec<_>, Vec<_>), _) = (parameters.into_iter().unzip(), name == *"main");
        ir.at(end).build(Func::build(name, types, |body, arguments| {
            self.names = names.into_iter().zip(arguments.iter().copied()).collect();
            self.parser.expect("{")?;
            while self.parser.eat("let") {
                let name = self.parser.word_or_string()?;
                let value = self.parser.expect("=").and_then(|()| self.expression(body, 0, 0))?;
                self.names.insert(name, value);
                self.parser.expect(";")?;
            }
            let result = self.parser.expect("return").and_then(|()| self.expression(body, 0, 0))?;
            self.parser.expect(";").and_then(|()| self.parser.expect("}")).map(|()| vec![result])
        }))?;
        let function = ir.root().children().last().filter(|_| !is_main).map(StmtRef::id);
        function.map_or(Ok(()), |function| {
            ir.set_attribute(function, "sym_visibility", Some(Text::from("private").to_attr()))
        })
    }

    /// `level` is 0 for a sum, and 1 for a product.
    fn expression(&mut self, body: &mut Builder<'_>, level: usize, depth: usize) -> Result<Value, Error> {
        let operand = |reader: &mut Self, body: &mut Builder<'_>| match level {
            0 => reader.expression(body, 1, depth),
            _ => reader.factor(body, depth + 1),
        };
        let mut value = operand(self, body)?;
        loop {
            let location = self.here();
            let draft = match level {
                0 if self.parser.eat("+") => Add::new(value, operand(self, body)?).erase(),
                1 if self.parser.eat("*") => Mul::new(value, operand(self, body)?).erase(),
                1 if self.parser.eat("@") => Product::new(value, operand(self, body)?).erase(),
                _ => return Ok(value),
            };
            value = body.value(draft.with_location(location))?;
        }
    }

    fn factor(&mut self, body: &mut Builder<'_>, depth: usize) -> Result<Value, Error> {
        let location = self.here();
        let mut value = if depth > DEEPEST {
            return Err(Error::new("this is nested too deep").at(location));
        } else if self.parser.peek("[") {
            body.value(Literal::new(matrix(&mut self.parser)?).with_location(location.clone()))?
        } else if self.parser.eat("(") {
            self.expression(body, 0, depth).and_then(|value| self.parser.expect(")").map(|()| value))?
        } else {
            let (name, mut arguments) = (self.parser.word_or_string()?, Vec::new());
            if self.parser.eat("(") {
                while !self.parser.eat(")") {
                    arguments.push(self.expression(body, 0, depth)?);
                    self.parser.eat(",");
                }
                body.value(Call::new(Symbol::new(name), arguments).with_location(location.clone()))?
            } else {
                *self
                    .names
                    .get(&name)
                    .ok_or_else(|| Error::new(format!("{name} is not defined")).at(location.clone()))?
            }
        };
        while self.parser.eat("'") {
            value = body.value(Transpose::new(value).with_location(location.clone()))?;
        }
        Ok(value)
    }
}
