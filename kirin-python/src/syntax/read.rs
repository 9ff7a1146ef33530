//! Turns the parser's tree into ours.

use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};
use ruff_python_ast as ast;
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, ParseOptions};
use ruff_text_size::Ranged;

use super::{Arguments, Expr, ExprKind, Function, Parameter, Stmt, StmtKind};
use crate::{BinaryOp, CompareOp, PyValue, UnaryOp};

/// How deep expressions and statements may nest, taken together.
const NESTING: usize = 200;

/// The most operators and brackets that may be open at once. Past it, even the parser's own tree is too deep to handle.
const OPEN_TOKENS: usize = 2_000;

/// Python reads every line end as `\n`, inside strings too.
fn with_plain_line_ends(source: &Arc<Source>) -> Arc<Source> {
    if !source.text().contains('\r') {
        return source.clone();
    }
    Source::new(source.name(), source.text().replace("\r\n", "\n").replace('\r', "\n"))
}

pub(crate) fn read_module(source: &Arc<Source>) -> Result<Vec<Stmt>> {
    let source = &with_plain_line_ends(source);
    match parse(source, Mode::Module)? {
        ast::Mod::Module(module) => Reader { source, depth: 0 }.body(&module.body),
        ast::Mod::Expression(_) => Ok(Vec::new()),
    }
}

pub(crate) fn read_expression(source: &Arc<Source>) -> Result<Expr> {
    let source = &with_plain_line_ends(source);
    match parse(source, Mode::Expression)? {
        ast::Mod::Expression(expression) => Reader { source, depth: 0 }.expr(&expression.body),
        ast::Mod::Module(_) => Err(Error::new("expected an expression")),
    }
}

fn parse(source: &Arc<Source>, mode: Mode) -> Result<ast::Mod> {
    if source.text().len() > kirin_core::limits::SOURCE_LENGTH {
        return Err(Error::new(format!("{} is too long", source.name())));
    }
    refuse_deep_text(source, mode)?;
    let parsed = ruff_python_parser::parse(source.text(), ParseOptions::from(mode));
    parsed.map(|parsed| parsed.into_syntax()).map_err(|error| {
        Error::new(format!("SyntaxError: {}", error.error)).at(Location::new(source, error.location.start().into()))
    })
}

/// Bounds the depth of the tree from the tokens: each level needs an indent, a bracket, or a token since the last comma.
fn refuse_deep_text(source: &Arc<Source>, mode: Mode) -> Result<()> {
    let mut lexer = ruff_python_parser::lexer::lex(source.text(), mode);
    let (mut line, mut indents, mut open, mut outer) = (0, 0usize, 0, Vec::new());
    loop {
        match lexer.next_token() {
            TokenKind::EndOfFile => return Ok(()),
            TokenKind::Indent => indents += 1,
            TokenKind::Dedent => indents = indents.saturating_sub(1),
            TokenKind::Newline => (line, open, outer) = (line + 1, 0, Vec::new()),
            TokenKind::NonLogicalNewline => line += 1,
            // A lambda's parameters have commas that close nothing.
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Lambda => {
                open += 1;
                outer.push(open);
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => open = outer.pop().unwrap_or(open),
            TokenKind::Comma | TokenKind::Semi => open = outer.last().copied().unwrap_or(0),
            TokenKind::Name | TokenKind::Int | TokenKind::Float | TokenKind::String | TokenKind::Comment => {}
            _ => open += 1,
        }
        if open + indents > OPEN_TOKENS {
            let offset = source.text().split_inclusive('\n').take(line).map(str::len).sum();
            return Err(too_deep(Location::new(source, offset)));
        }
    }
}

fn too_deep(location: Location) -> Error {
    Error::new(format!("this is nested more than {NESTING} deep")).at(location)
}

fn binary(op: ast::Operator) -> BinaryOp {
    use ast::Operator as Op;
    match op {
        Op::Add => BinaryOp::Add,
        Op::Sub => BinaryOp::Sub,
        Op::Mult => BinaryOp::Mult,
        Op::MatMult => BinaryOp::MatMult,
        Op::Div => BinaryOp::Div,
        Op::Mod => BinaryOp::Mod,
        Op::Pow => BinaryOp::Pow,
        Op::LShift => BinaryOp::LShift,
        Op::RShift => BinaryOp::RShift,
        Op::BitOr => BinaryOp::BitOr,
        Op::BitXor => BinaryOp::BitXor,
        Op::BitAnd => BinaryOp::BitAnd,
        Op::FloorDiv => BinaryOp::FloorDiv,
    }
}

fn comparison(op: ast::CmpOp) -> CompareOp {
    use ast::CmpOp as Op;
    match op {
        Op::Eq => CompareOp::Eq,
        Op::NotEq => CompareOp::NotEq,
        Op::Lt => CompareOp::Lt,
        Op::LtE => CompareOp::LtE,
        Op::Gt => CompareOp::Gt,
        Op::GtE => CompareOp::GtE,
        Op::Is => CompareOp::Is,
        Op::IsNot => CompareOp::IsNot,
        Op::In => CompareOp::In,
        Op::NotIn => CompareOp::NotIn,
    }
}

fn unary(op: ast::UnaryOp) -> UnaryOp {
    match op {
        ast::UnaryOp::Invert => UnaryOp::Invert,
        ast::UnaryOp::Not => UnaryOp::Not,
        ast::UnaryOp::UAdd => UnaryOp::UAdd,
        ast::UnaryOp::USub => UnaryOp::USub,
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    source: &'a Arc<Source>,
    depth: usize,
}

impl Reader<'_> {
    fn locate(self, node: &impl Ranged) -> Location {
        Location::new(self.source, node.start().into())
    }

    fn deeper(self, node: &impl Ranged) -> Result<Self> {
        if self.depth < NESTING { Ok(Self { depth: self.depth + 1, ..self }) } else { Err(too_deep(self.locate(node))) }
    }

    fn expr(self, expr: &ast::Expr) -> Result<Expr> {
        Ok(Expr { kind: self.deeper(expr)?.expr_kind(expr)?, location: self.locate(expr) })
    }

    fn boxed(self, expr: &ast::Expr) -> Result<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    fn optional(self, expr: Option<&ast::Expr>) -> Result<Option<Expr>> {
        expr.map(|expr| self.expr(expr)).transpose()
    }

    fn exprs(self, exprs: &[ast::Expr]) -> Result<Vec<Expr>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr_kind(self, expr: &ast::Expr) -> Result<ExprKind> {
        use ast::Expr as E;
        Ok(match expr {
            E::BoolOp(node) if node.op == ast::BoolOp::And => ExprKind::And(self.exprs(&node.values)?),
            E::BoolOp(node) => ExprKind::Or(self.exprs(&node.values)?),
            E::BinOp(node) => ExprKind::Binary(self.boxed(&node.left)?, binary(node.op), self.boxed(&node.right)?),
            E::UnaryOp(node) => ExprKind::Unary(unary(node.op), self.boxed(&node.operand)?),
            E::If(node) => {
                ExprKind::Conditional([self.expr(&node.test)?, self.expr(&node.body)?, self.expr(&node.orelse)?].into())
            }
            E::Compare(node) => ExprKind::Compare(
                self.boxed(&node.left)?,
                node.ops.iter().map(|&op| comparison(op)).zip(self.exprs(&node.comparators)?).collect(),
            ),
            E::Call(node) => self.call(node)?,
            E::Attribute(node) => ExprKind::Attribute(self.boxed(&node.value)?, node.attr.to_string()),
            E::Subscript(node) => ExprKind::Subscript(self.boxed(&node.value)?, self.boxed(&node.slice)?),
            E::List(node) => ExprKind::List(self.exprs(&node.elts)?),
            E::Tuple(node) => ExprKind::Tuple(self.exprs(&node.elts)?),
            E::Slice(node) => {
                let absent = || Expr { kind: ExprKind::Constant(PyValue::None), location: self.locate(node) };
                let part = |part: &Option<Box<ast::Expr>>| {
                    self.optional(part.as_deref()).map(|part| part.unwrap_or_else(absent))
                };
                ExprKind::Slice([part(&node.lower)?, part(&node.upper)?, part(&node.step)?].into())
            }
            _ => self.leaf(expr),
        })
    }

    fn leaf(self, expr: &ast::Expr) -> ExprKind {
        use ast::Expr as E;
        ExprKind::Other(match expr {
            E::Name(node) => return ExprKind::Name(node.id.to_string()),
            E::StringLiteral(node) => return ExprKind::Constant(node.value.to_str().into()),
            E::BooleanLiteral(node) => return ExprKind::Constant(node.value.into()),
            E::NoneLiteral(_) => return ExprKind::Constant(PyValue::None),
            E::EllipsisLiteral(_) => return ExprKind::Ellipsis,
            E::NumberLiteral(node) => match &node.value {
                ast::Number::Float(float) => return ExprKind::Constant((*float).into()),
                ast::Number::Int(_) => {
                    let digits = &self.source.text()[node.range];
                    return PyValue::parse_int(digits)
                        .map_or(ExprKind::Other("an integer this long"), ExprKind::Constant);
                }
                ast::Number::Complex { .. } => "a complex number",
            },
            E::Named(_) => "an assignment expression (`:=`)",
            E::Lambda(_) => "`lambda`",
            E::Dict(_) => "a dict",
            E::Set(_) => "a set",
            E::ListComp(_) | E::SetComp(_) | E::DictComp(_) => "a comprehension",
            E::Generator(_) => "a generator expression",
            E::Await(_) => "`await`",
            E::Yield(_) | E::YieldFrom(_) => "`yield`",
            E::FString(_) | E::TString(_) => "an f-string",
            E::BytesLiteral(_) => "a bytes literal",
            E::Starred(_) => "a starred expression",
            _ => "this expression",
        })
    }

    fn call(self, call: &ast::ExprCall) -> Result<ExprKind> {
        let mut keywords = Vec::new();
        for keyword in &call.arguments.keywords {
            let Some(name) = &keyword.arg else { return Ok(ExprKind::Other("a `**` argument")) };
            keywords.push((name.to_string(), self.expr(&keyword.value)?));
        }
        Ok(ExprKind::Call(
            self.boxed(&call.func)?,
            Arguments { positional: self.exprs(&call.arguments.args)?, keywords },
        ))
    }

    fn body(self, stmts: &[ast::Stmt]) -> Result<Vec<Stmt>> {
        stmts
            .iter()
            .map(|stmt| Ok(Stmt { kind: self.deeper(stmt)?.stmt_kind(stmt)?, location: self.locate(stmt) }))
            .collect()
    }

    fn stmt_kind(self, stmt: &ast::Stmt) -> Result<StmtKind> {
        use ast::Stmt as S;
        Ok(match stmt {
            S::FunctionDef(node) => self.function(node)?,
            S::For(node) if !node.is_async => StmtKind::For(
                self.expr(&node.target)?,
                self.expr(&node.iter)?,
                self.body(&node.body)?,
                self.body(&node.orelse)?,
            ),
            S::While(node) => StmtKind::While(self.expr(&node.test)?, self.body(&node.body)?, self.body(&node.orelse)?),
            S::If(node) => {
                let (mut arms, mut otherwise) = (vec![(self.expr(&node.test)?, self.body(&node.body)?)], Vec::new());
                for clause in &node.elif_else_clauses {
                    match self.optional(clause.test.as_ref())? {
                        Some(test) => arms.push((test, self.body(&clause.body)?)),
                        None => otherwise = self.body(&clause.body)?,
                    }
                }
                StmtKind::If(arms, otherwise)
            }
            _ => self.simple(stmt)?,
        })
    }

    fn simple(self, stmt: &ast::Stmt) -> Result<StmtKind> {
        use ast::Stmt as S;
        Ok(match stmt {
            S::Expr(node) => StmtKind::Expr(self.expr(&node.value)?),
            S::Return(node) => StmtKind::Return(self.optional(node.value.as_deref())?),
            S::Assign(node) => StmtKind::Assign(self.exprs(&node.targets)?, self.expr(&node.value)?),
            S::AugAssign(node) => {
                StmtKind::AugmentedAssign(self.expr(&node.target)?, binary(node.op), self.expr(&node.value)?)
            }
            S::AnnAssign(node) => match self.optional(node.value.as_deref())? {
                Some(value) => StmtKind::Assign(vec![self.expr(&node.target)?], value),
                None => StmtKind::Pass,
            },
            S::Assert(node) => StmtKind::Assert(self.expr(&node.test)?, self.optional(node.msg.as_deref())?),
            S::Break(_) => StmtKind::Break,
            S::Continue(_) => StmtKind::Continue,
            S::Pass(_) => StmtKind::Pass,
            // These serve only annotations.
            S::ImportFrom(node)
                if node.module.as_ref().is_some_and(|module| ["__future__", "typing"].contains(&module.as_str())) =>
            {
                StmtKind::Pass
            }
            S::Import(_) | S::ImportFrom(_) => StmtKind::Other("`import`"),
            S::ClassDef(_) => StmtKind::Other("`class`"),
            S::Delete(_) => StmtKind::Other("`del`"),
            S::With(_) => StmtKind::Other("`with`"),
            S::Match(_) => StmtKind::Other("`match`"),
            S::Raise(_) => StmtKind::Other("`raise`"),
            S::Try(_) => StmtKind::Other("`try`"),
            S::Global(_) => StmtKind::Other("`global`"),
            S::Nonlocal(_) => StmtKind::Other("`nonlocal`"),
            S::For(_) => StmtKind::Other("`async for`"),
            S::TypeAlias(_) => StmtKind::Other("`type`"),
            _ => StmtKind::Other("this statement"),
        })
    }

    fn function(self, node: &ast::StmtFunctionDef) -> Result<StmtKind> {
        let all = &node.parameters;
        let obstacles = [
            (node.is_async, "`async def`"),
            (!node.decorator_list.is_empty(), "a decorator"),
            (node.type_params.is_some(), "a type parameter"),
            (all.vararg.is_some(), "a `*` parameter"),
            (all.kwarg.is_some(), "a `**` parameter"),
        ];
        if let Some((_, name)) = obstacles.into_iter().find(|(is_there, _)| *is_there) {
            return Ok(StmtKind::Other(name));
        }
        let mut parameters = Vec::new();
        for (group, is_positional, is_keyword) in
            [(&all.posonlyargs, true, false), (&all.args, true, true), (&all.kwonlyargs, false, true)]
        {
            for each in group {
                let (annotation, default) =
                    (self.optional(each.parameter.annotation.as_deref())?, self.optional(each.default.as_deref())?);
                parameters.push(Parameter {
                    name: each.parameter.name.to_string(),
                    location: self.locate(each),
                    annotation,
                    default,
                    is_positional,
                    is_keyword,
                });
            }
        }
        Ok(StmtKind::Function(Function { name: node.name.to_string(), parameters, body: self.body(&node.body)? }))
    }
}
