//! Runs Ruff's parser, and frees its tree, in bounded space whatever the text.

use std::cell::RefCell;
use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};
use ruff_python_ast as ast;
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_parser::{Mode, ParseOptions};

/// How deep expressions and statements may nest, taken together.
pub(super) const NESTING: usize = 200;

/// The most brackets and indents that may be open at once. Statements and patterns are freed by recursion.
const OPEN_BRACKETS: usize = 2_000;

/// The most operators that may wait for their right operand at once.
/// The parser recurses for each, on a stack that grows.
const OPEN_OPERATORS: usize = 10_000;

/// The parser's tree. In it `a + b + c + ..` is as deep as it is long, so its expressions are freed by a loop.
pub(super) struct Tree(pub ast::Mod);

impl Drop for Tree {
    fn drop(&mut self) {
        let detached = Detached::default();
        match &mut self.0 {
            ast::Mod::Module(module) => detached.visit_body(&mut module.body),
            ast::Mod::Expression(expression) => detached.visit_expr(&mut expression.body),
        }
        while let Some(mut expr) = detached.pop() {
            transformer::walk_expr(&detached, &mut expr);
        }
    }
}

/// Takes each expression that it visits out of the tree.
#[derive(Default)]
struct Detached(RefCell<Vec<ast::Expr>>);

impl Detached {
    fn pop(&self) -> Option<ast::Expr> {
        self.0.borrow_mut().pop()
    }
}

impl Transformer for Detached {
    fn visit_expr(&self, expr: &mut ast::Expr) {
        let leaf = ast::Expr::NoneLiteral(ast::ExprNoneLiteral::default());
        self.0.borrow_mut().push(std::mem::replace(expr, leaf));
    }
}

pub(super) fn parse(source: &Arc<Source>, mode: Mode) -> Result<Tree> {
    if source.text().len() > kirin_core::limits::SOURCE_LENGTH {
        return Err(Error::new(format!("{} is too long", source.name())));
    }
    refuse_deep_text(source, mode)?;
    let parsed = ruff_python_parser::parse_unchecked(source.text(), ParseOptions::from(mode));
    let first_error = parsed.errors().first().cloned();
    let tree = Tree(parsed.into_syntax());
    match first_error {
        Some(error) => {
            let location = Location::new(source, error.location.start().into());
            Err(Error::new(format!("SyntaxError: {}", error.error)).at(location))
        }
        None => Ok(tree),
    }
}

pub(super) fn too_deep(location: Location) -> Error {
    Error::new(format!("this is nested more than {NESTING} deep")).at(location)
}

/// A bracket, or the parameters of a `lambda`: a comma inside ends nothing that began outside.
struct Enclosure {
    is_lambda: bool,
    /// How many operators were open before it.
    open_operators: usize,
}

/// Bounds the parser's recursion from the tokens. Operators that group to the left cost it none.
fn refuse_deep_text(source: &Arc<Source>, mode: Mode) -> Result<()> {
    use TokenKind as T;
    let mut lexer = ruff_python_parser::lexer::lex(source.text(), mode);
    let mut line = 0;
    let mut indents = 0usize;
    let mut enclosures: Vec<Enclosure> = Vec::new();
    let mut open_operators = 0;
    let mut follows_operand = false;
    loop {
        let token = lexer.next_token();
        match token {
            T::EndOfFile => return Ok(()),
            T::Indent => indents += 1,
            T::Dedent => indents = indents.saturating_sub(1),
            T::Comment => continue,
            T::NonLogicalNewline => {
                line += 1;
                continue;
            }
            T::Newline => {
                line += 1;
                open_operators = 0;
                enclosures.clear();
            }
            T::Lpar | T::Lsqb | T::Lbrace => enclosures.push(Enclosure { is_lambda: false, open_operators }),
            T::Lambda => enclosures.push(Enclosure { is_lambda: true, open_operators }),
            T::Rpar | T::Rsqb | T::Rbrace => open_operators = enclosures.pop().map_or(0, |ended| ended.open_operators),
            T::Colon => {
                if let Some(parameters) = enclosures.pop_if(|innermost| innermost.is_lambda) {
                    open_operators = parameters.open_operators + 1;
                }
            }
            T::Comma | T::Semi => open_operators = enclosures.last().map_or(0, |innermost| innermost.open_operators),
            T::Else | T::DoubleStar | T::Await | T::Yield | T::Tilde => open_operators += 1,
            T::Not | T::Minus | T::Plus | T::Star if !follows_operand => open_operators += 1,
            _ => {}
        }
        follows_operand = matches!(token, T::Name | T::Int | T::Float | T::String | T::Rpar | T::Rsqb | T::Rbrace);
        if enclosures.len() + indents > OPEN_BRACKETS || open_operators > OPEN_OPERATORS {
            let offset = source.text().split_inclusive('\n').take(line).map(str::len).sum();
            return Err(too_deep(Location::new(source, offset)));
        }
    }
}

/// The operand that `expr` evaluates first, if more of the same can be written around it without brackets.
pub(super) fn first_operand(expr: &ast::Expr) -> Option<&ast::Expr> {
    match expr {
        ast::Expr::BinOp(node) => Some(&node.left),
        ast::Expr::UnaryOp(node) => Some(&node.operand),
        ast::Expr::Subscript(node) => Some(&node.value),
        ast::Expr::Attribute(node) => Some(&node.value),
        ast::Expr::Call(node) => Some(&node.func),
        _ => None,
    }
}
