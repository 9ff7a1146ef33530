//! What passes ask of statements, so that they serve any dialect.
//!
//! A struct here is listed in `#[statement(traits(..))]` and found with
//! [`StmtRef::get_trait`](crate::StmtRef::get_trait). A Rust trait is listed in `#[statement(implements(..))]` and
//! found with [`StmtRef::as_trait`](crate::StmtRef::as_trait). Users' own traits of both sorts work the same way. MLIR
//! calls the first sort traits, and the second interfaces.
//!
//! ```
//! # use kirin_core::prelude::*;
//! #[derive(Statement)]
//! #[statement(terminator, traits(traits::Return))]
//! struct Exit {}
//! # #[dialect(name = "toy", statements(Exit))]
//! # struct Toy;
//!
//! let mut ir = Ir::new(&Group::new().with::<Toy>());
//! let exit = ir.create(Exit::new())?;
//! assert!(ir.stmt(exit).has_trait::<traits::Return>());
//! # Ok::<(), Error>(())
//! ```

use crate::{Draft, Int, Operand, Orders, Region, StmtRef, Successor, Symbol, SymbolTable, Type, Value};

/// Each region has at most one block.
#[derive(Clone, Copy, Debug)]
pub struct SingleBlock;

/// The blocks of its regions need not end in a terminator.
#[derive(Clone, Copy, Debug)]
pub struct NoTerminator;

/// In its regions a value may be used above its definition.
#[derive(Clone, Copy, Debug)]
pub struct GraphRegions;

/// The statements directly inside it are named by their `sym_name` attributes, which differ.
#[derive(Clone, Copy, Debug)]
pub struct SymbolScope;

/// Directly inside it, statements of its own dialect are written without the dialect's name.
#[derive(Clone, Copy, Debug)]
pub struct DefaultDialect;

/// Its regions may run many times, and may use values from outside, so loop-invariant code motion (LICM) can hoist
/// statements out of it.
#[derive(Clone, Copy, Debug)]
pub struct Loop;

/// A terminator that leaves the function with its operands as the results.
#[derive(Clone, Copy, Debug)]
pub struct Return;

/// A terminator that leaves its region, and passes its operands to the parent statement.
#[derive(Clone, Copy, Debug)]
pub struct Yield;

/// An unconditional branch: a terminator that does nothing but go to its one successor. The function builds one.
#[derive(Clone, Copy, Debug)]
pub struct Jump(pub fn(Successor) -> Draft);

/// Runs its one region once. The region may have several blocks, so the inliner uses it to put such a callee where
/// only one block is allowed.
#[derive(Clone, Copy, Debug)]
pub struct RunOnce {
    build: fn(Vec<Type>) -> Draft,
    finish: fn(Vec<Value>) -> Draft,
}

impl RunOnce {
    /// Takes the functions behind [`RunOnce::build`] and [`RunOnce::finish`].
    pub const fn new(build: fn(Vec<Type>) -> Draft, finish: fn(Vec<Value>) -> Draft) -> Self {
        Self { build, finish }
    }

    /// Describes one with these result types.
    pub fn build(&self, results: Vec<Type>) -> Draft {
        (self.build)(results)
    }

    /// Describes the terminator that gives it these results.
    pub fn finish(&self, results: Vec<Value>) -> Draft {
        (self.finish)(results)
    }
}

/// A statement that can be called.
pub trait Callable {
    /// The body, which is empty for a declaration. It belongs to [`StmtRef::body`].
    fn body(&self) -> Region;

    /// Whether a call may be replaced by the body.
    fn may_inline(&self) -> bool {
        true
    }
}

/// A statement that does nothing but call a [`Callable`] with its operands, and give its results.
pub trait Call {
    /// What it calls.
    fn callee(&self) -> &Symbol;

    /// A statement that makes `value`, of type `from`, one of type `to`. The inliner asks for one where the call's
    /// types are not the callee's, and leaves the call if there is none.
    fn cast(&self, value: Value, from: &Type, to: &Type) -> Option<Draft> {
        let _ = (value, from, to);
        None
    }

    /// Whether it may be replaced by the callee's body.
    fn may_inline(&self) -> bool {
        true
    }
}

/// A statement that refers to symbols, which the verifier lets it check.
pub trait SymbolUser {
    /// Checks the references of `stmt` against the symbols that are visible from it.
    fn check_symbols(&self, stmt: StmtRef<'_>, symbols: &SymbolTable<'_>) -> Result<(), String>;
}

/// A statement that accepts forms which are probably mistakes, or which MLIR rejects.
pub trait Lint {
    /// What [`Ir::warnings`](crate::Ir::warnings) should say of `stmt`, if anything.
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String>;
}

/// The statement only forwards values, whatever their types, so a type conversion changes it in place: its operands,
/// its results, and the arguments and `Yield`s of its regions. Calls, functions, returns and branches need not say so.
///
/// A single operand changes only if one value of a type that its field accepts takes its place.
#[derive(Clone, Copy, Debug)]
pub struct AnyTypes {
    pub(crate) counters: usize,
}

impl AnyTypes {
    /// The first `counters` arguments of each region have the type of the statement's first operand, as a loop's
    /// induction variable does.
    pub const fn new(counters: usize) -> Self {
        Self { counters }
    }

    /// How many of each region's first arguments are induction variables.
    pub fn counters(&self) -> usize {
        self.counters
    }
}

/// Whether this statement's float results may be approximate, as under `reassoc` or `arcp`. Where all the statements
/// that a fold replaces say so, the checker asks only for close results on moderate numbers.
#[derive(Clone, Copy, Debug)]
pub struct Approximate(pub fn(StmtRef<'_>) -> bool);

/// It only moves the bits of floats, as a negation or a select does. Elsewhere any NaN stands for any other; a fold
/// that replaces only such statements must keep the sign and the payload too.
#[derive(Clone, Copy, Debug)]
pub struct KeepsNans;

/// How control and values pass through a statement's regions, each of which is left by a [`Yield`].
///
/// Lists of values correspond at their ends, so that a pass can carry one more value by adding it to the end of each.
/// [`StmtRef::flow_edges`] and [`StmtRef::as_counted_loop`] give what follows for one statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegionFlow {
    /// At most one region runs, once, and yields the results. One without blocks yields nothing.
    Choice,
    /// Its one region runs any number of times. The last operands, one for each result, are the initial values of the
    /// loop-carried variables, which are the region's last arguments. What it yields goes to them again, and in the end
    /// to the results.
    CountedLoop,
    /// The operands go to the first region. The last values that it yields go to the second region or to the results,
    /// and what the second yields goes to the first.
    WhileLoop,
    /// Any other shape.
    Edges {
        /// Where control can go, as pairs of a source and a target. Those of one source stand in the order of
        /// its [`Selector`].
        edges: &'static [(RegionPoint, RegionPoint)],
        /// How many of the statement's first operands are not passed on. Nor is the first operand of a terminator that
        /// is a [`Selector`].
        skipped_operands: usize,
    },
}

/// One end of an edge in [`RegionFlow::Edges`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionPoint {
    /// The statement itself: its operands as a source, and its results as a target.
    Parent,
    /// The region at this position: what it yields as a source, and its arguments as a target.
    Region(usize),
}

/// Whether this loop runs its first region at least once, so that a load which is sure to run there can be hoisted.
#[derive(Clone, Copy, Debug)]
pub struct AlwaysEntered(pub fn(StmtRef<'_>) -> bool);

/// The values that this statement needs to be constants, or defined directly in its function's body, as the symbols of
/// an affine map must be. The inliner keeps that so.
#[derive(Clone, Copy, Debug)]
pub struct NeedsTopLevel(pub fn(StmtRef<'_>) -> Vec<Value>);

/// A conditional branch or a switch: its first operand, an integer, picks one of its cases, and it is undefined
/// behaviour if that is poison. The function gives the value of each case, or `None` for the default case.
///
/// The cases are its successors, or the regions of a [`RegionFlow::Choice`]. For the terminator of a
/// [`RegionFlow::WhileLoop`]'s first region they are the second region, and the exit.
#[derive(Clone, Copy, Debug)]
pub struct Selector(pub fn(StmtRef<'_>) -> Vec<Option<Int>>);

/// An integer comparison. The function gives its predicate, as the orders of the first operand to the second for which
/// it is true, and whether it is signed. The result is poison if either operand is.
#[derive(Clone, Copy, Debug)]
pub struct Compares(pub fn(StmtRef<'_>) -> Option<(Orders, bool)>);

/// The range of a loop's induction variable, which is the first argument of its region. The function gives the
/// inclusive lower bound and the exclusive upper bound, each a value or a constant, and whether they are signed.
#[derive(Clone, Copy, Debug)]
pub struct CounterBounds(pub fn(StmtRef<'_>) -> Option<([Operand; 2], bool)>);

/// How a [`RegionFlow::CountedLoop`] goes from one iteration to the next, if its region takes the induction variable
/// and then the carried values. The interpreter then starts those iterations itself, and calls the loop's
/// [`Control`](crate::interp::Control) only for the first, for the exit, and where an integer is over 64 bits wide.
#[derive(Clone, Copy, Debug)]
pub struct CounterStep(pub fn(StmtRef<'_>) -> Option<Increment>);

/// The loop goes on with its induction variable `i` set to `i + step`, whenever `i < i + step < end`.
#[derive(Clone)]
pub struct Increment {
    /// A value from outside the loop, or a constant.
    pub step: Operand,
    /// Likewise.
    pub end: Operand,
    /// Whether the comparisons are signed.
    pub is_signed: bool,
}

/// An indirect call, which a rewrite turns into a [`Call`] once the callee is known. The inliner simplifies the
/// functions that have one, and then inlines the calls that have become direct.
#[derive(Clone, Copy, Debug)]
pub struct CallsValue;

/// The values that the induction variable of this [`RegionFlow::CountedLoop`] takes, if they are known and the trip
/// count is at most the given number. Unrolling asks for them.
#[derive(Clone, Copy, Debug)]
pub struct Counters(pub fn(StmtRef<'_>, usize) -> Option<Vec<crate::Constant>>);

/// The generic form writes its attributes in `{..}` and not in `<{..}>`, since MLIR's statement of this name has
/// no properties.
#[derive(Clone, Copy, Debug)]
pub struct NoProperties;
