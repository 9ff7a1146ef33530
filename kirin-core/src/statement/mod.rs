//! Kinds of statement: how one is described, read into its struct, and built.

pub(crate) mod computed;
pub(crate) mod contents;
pub(crate) mod draft;
pub(crate) mod evaluation;
pub(crate) mod field;
pub(crate) mod info;
pub(crate) mod parts;
pub mod traits;
pub(crate) mod typing;

use crate::text::{Parser, Printer};
use crate::{Block, Constant, Draft, Result, Type, Value, ValueList};
use info::StatementInfo;
use parts::Parts;

/// A kind of statement, as a struct of its operands, results, attributes, regions and successors.
///
/// Derive it: it cannot be implemented by hand. A value of the struct is a snapshot that
/// [`StmtRef::cast`](crate::StmtRef::cast) reads from the IR.
///
/// ```
/// # use kirin_core::prelude::*;
/// use kirin_core::builtin::Module;
///
/// let ir = Ir::parse(&Group::new(), "module @kernels {}")?;
/// let module = ir.root().cast::<Module>().unwrap();
/// assert_eq!(module.name, Some("kernels".into()));
/// assert_eq!(Module::NAME, "module");
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not a statement", note = "add `#[derive(Statement)]` to it")]
pub trait Statement: Sized + Send + Sync + 'static {
    /// The name, without the dialect's.
    const NAME: &'static str;

    /// The least and the most operands, not counting the arguments of successors.
    #[doc(hidden)]
    const OPERANDS: (usize, usize);

    #[doc(hidden)]
    const INFO: &'static StatementInfo;

    #[doc(hidden)]
    #[inline]
    fn info() -> &'static StatementInfo {
        Self::INFO
    }

    #[doc(hidden)]
    fn read(parts: &Parts<'_>) -> Self;

    /// `Clone`, which is left for the user to derive or not.
    #[doc(hidden)]
    fn duplicate(&self) -> Self;
}

/// A custom assembly format, for text that a format string cannot express. Mark the statement `#[statement(syntax)]`.
///
/// ```
/// # use kirin_core::prelude::*;
/// #[derive(Statement)]
/// #[statement(syntax)]
/// struct Wait {
///     #[attribute]
///     milliseconds: u64,
/// }
///
/// impl Syntax for Wait {
///     fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
///         let count: u32 = parser.integer()?;
///         let scale = [1, 1000][parser.keyword(&["ms", "s"])?];
///         Ok(Self::new(u64::from(count) * scale))
///     }
///
///     fn print(&self, printer: &mut Printer<'_>) {
///         printer.text(" ").display(self.milliseconds).text(" ms");
///     }
/// }
/// # #[dialect(name = "toy", statements(Wait))]
/// # struct Toy;
///
/// let ir = Ir::parse(&Group::new().with::<Toy>(), "toy.wait 2 s")?;
/// assert!(ir.to_text().contains("toy.wait 2000 ms"));
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is marked `syntax`, so it must implement `Syntax`")]
pub trait Syntax: Statement {
    /// Reads what follows the statement's name.
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>>;

    /// Writes what follows the statement's name, starting with a space if one is due.
    fn print(&self, printer: &mut Printer<'_>);

    /// Whether this syntax can express `stmt`. If not, the generic form is written.
    fn can_print(&self, stmt: crate::StmtRef<'_>) -> bool {
        let _ = stmt;
        true
    }
}

/// Keeps a trait for Kirin's own types, so that it can gain methods.
pub trait Sealed {}

/// Answers questions about values, whether they stand in the IR, in an e-graph or in what a rule is building.
///
/// ```
/// # use kirin_core::prelude::*;
/// fn is_unknown_byte(lookup: &dyn Lookup, value: Value) -> bool {
///     *lookup.ty(value) == Type::int(8) && lookup.constant(value).is_none()
/// }
///
/// let ir = Ir::parse(&Group::new().allow_unknown(true), r#"%x = "io.read"() : () -> i8"#)?;
/// let x = ir.root().children().next().unwrap().single_result()?;
/// assert!(is_unknown_byte(&ir, x));
/// # Ok::<(), Error>(())
/// ```
pub trait Lookup: Sealed {
    /// The type of `value`.
    fn ty(&self, value: Value) -> &Type;

    /// The constant that `value` is known to be.
    fn constant(&self, value: Value) -> Option<&Constant>;
}

/// An edge of the control-flow graph: where a branch may go, and the values that it passes to that block's arguments.
/// In LLVM those would be the incoming values of the block's phi nodes.
///
/// ```
/// # use kirin_core::prelude::*;
/// #[derive(Statement)]
/// #[statement(terminator)]
/// struct Goto {
///     #[successor]
///     target: Successor,
/// }
/// # #[dialect(name = "toy", statements(Goto))]
/// # struct Toy;
///
/// let mut ir = Ir::new(&Group::new().with::<Toy>());
/// let region = ir.create_region();
/// let header = ir.append_block(region, [Type::INDEX]);
/// let back_edge = Successor::new(header, ir.arguments(header));
/// ir.insert(Position::End(header), Goto::new(back_edge))?;
/// assert_eq!(ir.predecessors(header).count(), 1);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Successor {
    /// The target.
    pub block: Block,
    /// One value for each argument of the target.
    pub arguments: ValueList,
}

impl Successor {
    /// A jump to `block` with `arguments`.
    #[inline]
    pub fn new(block: Block, arguments: impl IntoIterator<Item = Value>) -> Self {
        Self { block, arguments: arguments.into_iter().collect() }
    }
}

/// The entry that `implements(Trait)` adds to a statement's traits: it reads the statement as a `dyn Trait`.
pub struct Interface<T: ?Sized> {
    /// Gives the struct away.
    pub boxed: fn(&Parts<'_>) -> Box<T>,
    /// Lends the struct to a function, which allocates no box.
    pub lend: fn(&Parts<'_>, &mut Borrower<'_, T>),
}

type Borrower<'a, T> = dyn FnMut(&T) + 'a;

impl<T: ?Sized> Interface<T> {
    /// Runs one of the trait's checks on the statement.
    #[inline]
    pub(crate) fn check(&self, parts: &Parts<'_>, check: impl Fn(&T) -> Result<(), String>) -> Result<(), String> {
        let mut outcome = Ok(());
        (self.lend)(parts, &mut |this| outcome = check(this));
        outcome
    }
}
