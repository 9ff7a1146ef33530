//! Python source as a tree, which lowering rules take apart.

mod read;

use kirin_core::Location;

pub(crate) use read::{read_expression, read_module};

use crate::{BinaryOp, CompareOp, PyValue, UnaryOp};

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
    /// Anything else, by what a message calls it. A later release may give it a variant of its own.
    Other(&'static str),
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

/// A statement, with where it starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stmt {
    /// What it is.
    pub kind: StmtKind,
    /// Where it starts.
    pub location: Location,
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
    /// Anything else, by what a message calls it. A later release may give it a variant of its own.
    Other(&'static str),
}

/// A function definition.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function {
    /// Its name.
    pub name: String,
    /// Its parameters, in order.
    pub parameters: Vec<Parameter>,
    /// Its body.
    pub body: Vec<Stmt>,
}

/// A parameter of a [`Function`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Where it stands.
    pub location: Location,
    /// Its annotation.
    pub annotation: Option<Expr>,
    /// Its default.
    pub default: Option<Expr>,
    /// Whether it can be given by position.
    pub is_positional: bool,
    /// Whether it can be given by name.
    pub is_keyword: bool,
}

impl ExprKind {
    /// What a message calls it.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Unary(op, _) => return format!("the operator `{}`", op.symbol().trim()),
            Self::Binary(_, op, _) => return format!("the operator `{}`", op.symbol()),
            Self::Attribute(_, name) => return format!("the attribute `.{name}`"),
            Self::Call(function, _) => {
                return if let Self::Attribute(_, name) = &function.kind {
                    format!("the method `.{name}`")
                } else {
                    "this call".into()
                };
            }
            Self::Constant(_) => "a constant",
            Self::Name(_) => "a name",
            Self::And(_) => "`and`",
            Self::Or(_) => "`or`",
            Self::Compare(..) => "a comparison",
            Self::Conditional(_) => "a conditional expression",
            Self::Subscript(..) => "a subscript",
            Self::Slice(_) => "a slice",
            Self::Tuple(_) => "a tuple",
            Self::List(_) => "a list",
            Self::Ellipsis => "`...`",
            Self::Other(name) => name,
        }
        .to_owned()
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
            Self::Other(name) => name,
        }
    }
}
