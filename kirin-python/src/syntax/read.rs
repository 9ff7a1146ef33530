//! Turns Ruff's syntax tree into ours.
//!
//! Ours has bounded depth, so everything after this may recurse on it: deep nesting is refused, and a long chain such
//! as `a + b + c ..` becomes a flat list.

use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};
use ruff_python_ast as ast;
use ruff_python_parser::Mode;
use ruff_text_size::Ranged;

use super::parse::{NESTING, first_operand, parse, too_deep};
use super::scope::imported_names;
use super::{
    Arguments, Clause, Comprehension, ComprehensionVariable, Expr, ExprKind, Function, PREVIOUS_LINK, Parameter, Scope,
    Stmt, StmtKind,
};
use crate::{BinaryOp, CompareOp, PyValue, UnaryOp};

/// A chain with more links than this is read as a list, so that nothing recurses along it.
const LONG_CHAIN: usize = 40;

/// Python reads every line end as `\n`, inside strings too.
fn with_plain_line_ends(source: &Arc<Source>) -> Arc<Source> {
    if !source.text().contains('\r') {
        return source.clone();
    }
    Source::new(source.name(), source.text().replace("\r\n", "\n").replace('\r', "\n"))
}

pub(crate) fn read_module(source: &Arc<Source>) -> Result<Vec<Stmt>> {
    let source = &with_plain_line_ends(source);
    match &parse(source, Mode::Module)?.0 {
        ast::Mod::Module(module) => Reader::new(source).body(&module.body),
        ast::Mod::Expression(_) => Ok(Vec::new()),
    }
}

pub(crate) fn read_expression(source: &Arc<Source>) -> Result<(Expr, Scope)> {
    let source = &with_plain_line_ends(source);
    match &parse(source, Mode::Expression)?.0 {
        ast::Mod::Expression(expression) => {
            Ok((Reader::new(source).expr(&expression.body)?, Scope::of_expr(&expression.body)))
        }
        ast::Mod::Module(_) => Err(Error::new("expected an expression")),
    }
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
    /// In a link of a chain: the link before it, which has been read already.
    previous_link: Option<&'a ast::Expr>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Arc<Source>) -> Self {
        Self { source, depth: 0, previous_link: None }
    }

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

    /// Reads the [`first_operand`] of an expression, which may be a long chain such as `a + b + c ..`.
    fn first(self, operand: &ast::Expr) -> Result<Box<Expr>> {
        let location = self.locate(operand);
        if self.previous_link.is_some_and(|link| std::ptr::eq(link, operand)) {
            return Ok(Expr { kind: ExprKind::Name(PREVIOUS_LINK.into()), location }.into());
        }
        // An attribute stays with the call that may follow it: a method is no value.
        if operand.is_attribute_expr() {
            return self.boxed(operand);
        }
        let spine = std::iter::successors(Some(operand), |link| first_operand(link));
        let links: Vec<&ast::Expr> =
            spine.filter(|link| first_operand(link).is_some() && !link.is_attribute_expr()).collect();
        if links.len() <= LONG_CHAIN {
            return self.boxed(operand);
        }
        let mut chain = Vec::new();
        let mut previous_link = None;
        for link in links.into_iter().rev() {
            chain.push(Reader { previous_link, ..self }.expr(link)?);
            previous_link = Some(link);
        }
        Ok(Expr { kind: ExprKind::Chain(chain), location }.into())
    }

    fn conditional(self, mut node: &ast::ExprIf) -> Result<ExprKind> {
        let length = std::iter::successors(Some(node), |outer| outer.orelse.as_if_expr()).count();
        if length <= LONG_CHAIN {
            let parts = [self.expr(&node.test)?, self.expr(&node.body)?, self.expr(&node.orelse)?];
            return Ok(ExprKind::Conditional(parts.into()));
        }
        let mut cases = Vec::new();
        loop {
            cases.push((self.expr(&node.test)?, self.expr(&node.body)?));
            match node.orelse.as_if_expr() {
                Some(next) => node = next,
                None => return Ok(ExprKind::Cases(cases, self.boxed(&node.orelse)?)),
            }
        }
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
            E::BinOp(node) => ExprKind::Binary(self.first(&node.left)?, binary(node.op), self.boxed(&node.right)?),
            E::UnaryOp(node) => ExprKind::Unary(unary(node.op), self.first(&node.operand)?),
            E::If(node) => self.conditional(node)?,
            E::Compare(node) => ExprKind::Compare(
                self.boxed(&node.left)?,
                node.ops.iter().map(|&op| comparison(op)).zip(self.exprs(&node.comparators)?).collect(),
            ),
            E::Call(node) => self.call(node)?,
            E::Attribute(node) => ExprKind::Attribute(self.first(&node.value)?, node.attr.to_string()),
            E::Subscript(node) => ExprKind::Subscript(self.first(&node.value)?, self.boxed(&node.slice)?),
            E::List(node) => ExprKind::List(self.exprs(&node.elts)?),
            E::Tuple(node) => ExprKind::Tuple(self.exprs(&node.elts)?),
            E::Slice(node) => {
                let absent = || Expr { kind: ExprKind::Constant(PyValue::None), location: self.locate(node) };
                let part = |part: &Option<Box<ast::Expr>>| {
                    self.optional(part.as_deref()).map(|part| part.unwrap_or_else(absent))
                };
                ExprKind::Slice([part(&node.lower)?, part(&node.upper)?, part(&node.step)?].into())
            }
            _ => self.compound(expr)?,
        })
    }

    fn compound(self, expr: &ast::Expr) -> Result<ExprKind> {
        use ast::Expr as E;
        Ok(match expr {
            E::ListComp(node) => self.comprehension(expr, &node.elt, &node.generators, ExprKind::Comprehension)?,
            E::Generator(node) => self.comprehension(expr, &node.elt, &node.generators, ExprKind::Generator)?,
            E::Starred(node) => ExprKind::Starred(self.boxed(&node.value)?),
            E::Named(node) => ExprKind::Named([self.expr(&node.target)?, self.expr(&node.value)?].into()),
            E::Lambda(node) => {
                let result = self.expr(&node.body)?;
                let parameters = node.parameters.as_deref();
                let body =
                    vec![Stmt { location: result.location.clone(), kind: StmtKind::Return(Some(result)), scope: None }];
                let scope = Scope::of_function(parameters, &[], Some(&node.body));
                ExprKind::Lambda(self.function("lambda", parameters, body, scope)?.into())
            }
            E::FString(node) => {
                let parts = node.value.iter().map(|part| match part {
                    ast::FStringPart::Literal(text) => Ok(self.text(text, &text.value)),
                    ast::FStringPart::FString(inner) => self.joined(inner, &inner.elements),
                });
                ExprKind::Joined(parts.collect::<Result<_>>()?)
            }
            _ => self.leaf(expr),
        })
    }

    fn comprehension(
        self,
        whole: &ast::Expr,
        item: &ast::Expr,
        clauses: &[ast::Comprehension],
        kind: fn(Box<Comprehension>) -> ExprKind,
    ) -> Result<ExprKind> {
        let mut inner = self;
        let mut read = Vec::new();
        for clause in clauses {
            inner = inner.deeper(clause)?;
            read.push(Clause {
                target: inner.expr(&clause.target)?,
                iterable: inner.expr(&clause.iter)?,
                tests: inner.exprs(&clause.ifs)?,
            });
        }
        let item = inner.expr(item)?;
        let captured = Scope::of_expr(whole).captured;
        let names = clauses.iter().flat_map(|clause| Scope::of_expr(&clause.target).bound);
        let variables =
            names.map(|name| ComprehensionVariable { is_captured: captured.contains(&name), name }).collect();
        if clauses.iter().any(|clause| clause.is_async) {
            return Ok(ExprKind::Other("`async for`"));
        }
        Ok(kind(Comprehension { item, clauses: read, variables }.into()))
    }

    fn text(self, node: &impl Ranged, text: &str) -> Expr {
        Expr { kind: ExprKind::Constant(text.into()), location: self.locate(node) }
    }

    fn joined(self, node: &impl Ranged, elements: &[ast::InterpolatedStringElement]) -> Result<Expr> {
        let inner = self.deeper(node)?;
        let mut parts = Vec::new();
        for element in elements {
            let field = match element {
                ast::InterpolatedStringElement::Interpolation(field) => field,
                ast::InterpolatedStringElement::Literal(text) => {
                    parts.push(self.text(text, &text.value));
                    continue;
                }
            };
            // `{x=}` writes its own text first, and then by default the `repr` of `x`.
            if let Some(text) = &field.debug_text {
                parts.push(self.text(field, text.as_str()));
            }
            let spec = match &field.format_spec {
                Some(spec) => inner.joined(&**spec, &spec.elements)?,
                None => self.text(field, ""),
            };
            let conversion = match field.conversion.to_char() {
                None if field.debug_text.is_some() && field.format_spec.is_none() => Some('r'),
                written => written,
            };
            parts.push(Expr {
                kind: ExprKind::Formatted([inner.expr(&field.expression)?, spec].into(), conversion),
                location: self.locate(field),
            });
        }
        Ok(Expr { kind: ExprKind::Joined(parts), location: self.locate(node) })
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

            E::Dict(_) | E::DictComp(_) => "a dict",
            E::Set(_) | E::SetComp(_) => "a set",
            E::Await(_) => "`await`",
            E::Yield(_) | E::YieldFrom(_) => "`yield`",
            E::TString(_) => "a t-string",
            E::BytesLiteral(_) => "a bytes literal",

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
            self.first(&call.func)?,
            Arguments { positional: self.exprs(&call.arguments.args)?, keywords },
        ))
    }

    fn body(self, stmts: &[ast::Stmt]) -> Result<Vec<Stmt>> {
        let read = |stmt: &ast::Stmt| {
            let kind = self.deeper(stmt)?.stmt_kind(stmt)?;
            let has_scope = self.depth == 0 || matches!(kind, StmtKind::For(..) | StmtKind::While(..));
            Ok(Stmt { kind, location: self.locate(stmt), scope: has_scope.then(|| Scope::of_stmt(stmt).into()) })
        };
        stmts.iter().map(read).collect()
    }

    fn stmt_kind(self, stmt: &ast::Stmt) -> Result<StmtKind> {
        use ast::Stmt as S;
        Ok(match stmt {
            S::FunctionDef(node) => {
                let body = self.body(&node.body)?;
                let parameters = Some(&*node.parameters);
                let plain =
                    self.function(&node.name, parameters, body, Scope::of_function(parameters, &node.body, None))?;
                let decorators = node
                    .decorator_list
                    .iter()
                    .map(|decorator| self.expr(&decorator.expression))
                    .collect::<Result<_>>()?;
                StmtKind::Function(Function {
                    decorators,
                    unsupported: plain.unsupported.or(node.is_async.then_some("`async def`")),
                    ..plain
                })
            }
            S::For(node) if !node.is_async => StmtKind::For(
                self.expr(&node.target)?,
                self.expr(&node.iter)?,
                self.body(&node.body)?,
                self.body(&node.orelse)?,
            ),
            S::While(node) => StmtKind::While(self.expr(&node.test)?, self.body(&node.body)?, self.body(&node.orelse)?),
            S::If(node) => {
                let mut arms = vec![(self.expr(&node.test)?, self.body(&node.body)?)];
                let mut otherwise = Vec::new();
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
            S::Pass(_) | S::Nonlocal(_) => StmtKind::Pass,
            S::Import(_) | S::ImportFrom(_) => StmtKind::Import(imported_names(stmt)),
            S::ClassDef(_) => StmtKind::Other("`class`"),
            S::Delete(node) => StmtKind::Delete(self.exprs(&node.targets)?),
            S::With(_) => StmtKind::Other("`with`"),
            S::Match(_) => StmtKind::Other("`match`"),
            S::Raise(node) => match self.optional(node.exc.as_deref())? {
                Some(raised) if node.cause.as_ref().is_none_or(|cause| cause.is_none_literal_expr()) => {
                    StmtKind::Raise(raised)
                }
                _ => StmtKind::Other("a `raise` without an exception or with a cause"),
            },
            S::Try(_) => StmtKind::Other("`try`"),
            S::Global(_) => StmtKind::Other("`global`"),

            S::For(_) => StmtKind::Other("`async for`"),
            S::TypeAlias(node) => StmtKind::Import(
                node.name.as_name_expr().map(|name| (name.id.to_string(), "typing.Any".into())).into_iter().collect(),
            ),
            _ => StmtKind::Other("this statement"),
        })
    }

    fn function(self, name: &str, all: Option<&ast::Parameters>, body: Vec<Stmt>, scope: Scope) -> Result<Function> {
        let none = ast::Parameters::default();
        let mut parameters = Vec::new();
        let all = all.unwrap_or(&none);
        let unsupported = if all.vararg.is_some() {
            Some("a `*` parameter")
        } else if all.kwarg.is_some() {
            Some("a `**` parameter")
        } else {
            None
        };
        for (group, is_positional, is_keyword) in
            [(&all.posonlyargs, true, false), (&all.args, true, true), (&all.kwonlyargs, false, true)]
        {
            for each in group {
                let annotation = self.optional(each.parameter.annotation.as_deref())?;
                let default = self.optional(each.default.as_deref())?;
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
        Ok(Function { name: name.into(), parameters, body, decorators: Vec::new(), scope: scope.into(), unsupported })
    }
}
