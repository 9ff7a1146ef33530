//! The expressions and statements that a rule in [`Lowerings`](crate::Lowerings) is given.
//!
//! Functions and comprehensions open scopes, which only the `py.*` dialects can lower, so they are opaque.

mod parse;
mod read;
mod scope;

use kirin_core::Location;

pub(crate) use read::{read_expression, read_module};
pub(crate) use scope::Scope;

use crate::{BinaryOp, CompareOp, PyValue, UnaryOp};

/// What a link of an [`ExprKind::Chain`] calls the value of the link before it. No variable can have this name.
pub(crate) const PREVIOUS_LINK: &str = "<previous>";

/// An expression, with where it starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Expr {
    /// What it is.
    pub kind: ExprKind,
    /// Where it starts.
    pub location: Location,
}

/// The kinds of [`Expr`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ExprKind {
    /// A number, a string, `True`, `False` or `None`.
    Constant(PyValue),
    /// `name`.
    Name(String),
    /// `-operand`.
    Unary(UnaryOp, Box<Expr>),
    /// `left + right`.
    Binary(Box<Expr>, BinaryOp, Box<Expr>),
    /// `a and b and c`.
    And(Vec<Expr>),
    /// `a or b or c`.
    Or(Vec<Expr>),
    /// `first < second <= third`.
    Compare(Box<Expr>, Vec<(CompareOp, Expr)>),
    /// `then if test else otherwise`, as test, then and otherwise.
    Conditional(Box<[Expr; 3]>),
    /// `function(arguments)`.
    Call(Box<Expr>, Arguments),
    /// `value.name`.
    Attribute(Box<Expr>, String),
    /// `value[index]`.
    Subscript(Box<Expr>, Box<Expr>),
    /// `start:stop:step`, with `None` for what is left out.
    Slice(Box<[Expr; 3]>),
    /// `(a, b)`.
    Tuple(Vec<Expr>),
    /// `[a, b]`.
    List(Vec<Expr>),
    /// `...`.
    Ellipsis,
    /// `[item for ..]`.
    Comprehension(Box<Comprehension>),
    /// `(item for ..)`.
    Generator(Box<Comprehension>),
    /// `lambda ..: result`, as a function that returns the result.
    Lambda(Box<Function>),
    /// `*items`.
    Starred(Box<Expr>),
    /// `target := value`.
    Named(Box<[Expr; 2]>),
    /// An f-string, as the strings that it is made of.
    Joined(Vec<Expr>),
    /// `{value!r:spec}` in an f-string, as value and spec, with the letter after the `!`.
    Formatted(Box<[Expr; 2]>, Option<char>),
    /// A long run of operators, subscripts and calls, such as `a + b + c ..`, as its links in the order of evaluation.
    /// In each but the first, the first operand is a name that stands for the link before.
    Chain(Vec<Expr>),
    /// A long run of conditional expressions, `a if p else b if q else ..`:
    /// each test with its value, then the last value.
    Cases(Vec<(Expr, Expr)>, Box<Expr>),
    /// Anything else, by what a message calls it. A later release may give it a variant of its own.
    Other(&'static str),
}

/// `item for target in iterable if test ..`. A rule can lower the expression that holds it, but cannot look inside.
#[derive(Clone, Debug)]
pub struct Comprehension {
    /// What each iteration gives.
    pub(crate) item: Expr,
    /// There is at least one.
    pub(crate) clauses: Vec<Clause>,
    /// The names that the clauses' targets bind.
    pub(crate) variables: Vec<ComprehensionVariable>,
}

/// One `for target in iterable` of a comprehension, with the `if`s after it.
#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub target: Expr,
    pub iterable: Expr,
    pub tests: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct ComprehensionVariable {
    pub name: String,
    /// Whether a function inside the comprehension names it.
    pub is_captured: bool,
}

/// The arguments of a call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arguments {
    /// Those given by position.
    pub positional: Vec<Expr>,
    /// Those given by name.
    pub keywords: Vec<(String, Expr)>,
}

impl Arguments {
    /// In the order in which they are evaluated.
    pub(crate) fn all(&self) -> Vec<&Expr> {
        self.positional.iter().chain(self.keywords.iter().map(|(_, value)| value)).collect()
    }

    /// The names of the last ones.
    pub(crate) fn names(&self) -> Vec<&str> {
        self.keywords.iter().map(|(name, _)| name.as_str()).collect()
    }
}

/// A statement, with where it starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stmt {
    /// What it is.
    pub kind: StmtKind,
    /// Where it starts.
    pub location: Location,
    /// Only of a loop, or at the top level.
    pub(crate) scope: Option<Box<Scope>>,
}

/// The kinds of [`Stmt`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum StmtKind {
    /// An expression whose value is dropped.
    Expr(Expr),
    /// `first = second = value`. An annotation is dropped.
    Assign(Vec<Expr>, Expr),
    /// `target += value`.
    AugmentedAssign(Expr, BinaryOp, Expr),
    /// Each test with its body, then the `else` body.
    If(Vec<(Expr, Vec<Stmt>)>, Vec<Stmt>),
    /// The test, the body and the `else` body.
    While(Expr, Vec<Stmt>, Vec<Stmt>),
    /// The target, the iterable, the body and the `else` body.
    For(Expr, Expr, Vec<Stmt>, Vec<Stmt>),
    /// `return value`.
    Return(Option<Expr>),
    /// `assert test, message`.
    Assert(Expr, Option<Expr>),
    /// `break`.
    Break,
    /// `continue`.
    Continue,
    /// `pass`, or something else that does nothing.
    Pass,
    /// `def`.
    Function(Function),
    /// `raise exception`.
    Raise(Expr),
    /// `del a, b`.
    Delete(Vec<Expr>),
    /// Each name that an import binds, with the dotted path of what it stands for. `from m import *` binds `*` to `m`.
    Import(Vec<(String, String)>),
    /// Anything else, by what a message calls it. A later release may give it a variant of its own.
    Other(&'static str),
}

/// A `def` or a `lambda`. A rule can lower the syntax that holds it, but cannot look inside.
#[derive(Clone, Debug)]
pub struct Function {
    pub(crate) name: String,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) body: Vec<Stmt>,
    /// The outermost first.
    pub(crate) decorators: Vec<Expr>,
    pub(crate) scope: Box<Scope>,
    /// What it has that is not supported, as a message calls that.
    pub(crate) unsupported: Option<&'static str>,
}

/// A parameter of a [`Function`].
#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: String,
    pub location: Location,
    pub annotation: Option<Expr>,
    pub default: Option<Expr>,
    /// Whether it can be given by position.
    pub is_positional: bool,
    /// Whether it can be given by name.
    pub is_keyword: bool,
}

impl ExprKind {
    /// What a message calls it.
    pub(crate) fn name(&self) -> String {
        let name = match self {
            Self::Unary(op, _) => return format!("the operator `{}`", op.symbol().trim()),
            Self::Binary(_, op, _) => return format!("the operator `{}`", op.symbol()),
            Self::Attribute(_, name) => return format!("the attribute `.{name}`"),
            Self::Call(function, _) => match &function.kind {
                Self::Attribute(_, name) => return format!("the method `.{name}`"),
                _ => "this call",
            },
            Self::Constant(_) => "a constant",
            Self::Name(_) => "a name",
            Self::And(_) => "`and`",
            Self::Or(_) => "`or`",
            Self::Compare(..) => "a comparison",
            Self::Conditional(_) | Self::Cases(..) => "a conditional expression",
            Self::Chain(_) => "a chain of operators",
            Self::Subscript(..) => "a subscript",
            Self::Slice(_) => "a slice",
            Self::Tuple(_) => "a tuple",
            Self::List(_) => "a list",
            Self::Ellipsis => "`...`",
            Self::Comprehension(_) => "a comprehension",
            Self::Generator(_) => "a generator expression that is not looped over at once",
            Self::Lambda(_) => "`lambda`",
            Self::Starred(_) => "a starred expression here",
            Self::Named(_) => "an assignment expression (`:=`)",
            Self::Joined(_) | Self::Formatted(..) => "an f-string",
            Self::Other(name) => name,
        };
        name.to_owned()
    }
}

impl StmtKind {
    /// What a message calls it.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Expr(_) => "an expression statement",
            Self::Assign(..) => "an assignment",
            Self::AugmentedAssign(..) => "an augmented assignment",
            Self::If(..) => "`if`",
            Self::While(..) => "`while`",
            Self::For(..) => "`for`",
            Self::Return(_) => "`return`",
            Self::Assert(..) => "`assert`",
            Self::Break => "`break`",
            Self::Continue => "`continue`",
            Self::Pass => "`pass`",
            Self::Function(_) => "a nested `def`",
            Self::Raise(_) => "`raise`",
            Self::Delete(_) => "this `del`",
            Self::Import(_) => "`import`",
            Self::Other(name) => name,
        }
    }
}
