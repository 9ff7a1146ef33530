//! What an implementation sees of the running function, and how it says where to go on.

use std::any::Any;

use rustc_hash::FxHashMap;

use super::Domain;
use super::edge::hold;
use crate::meaning::Fault;
use crate::{Datum, FromDatum, Int, Region, Stmt, StmtRef, Symbol, Value};

/// Where a run goes after a statement.
///
/// ```
/// # use kirin_core::prelude::*;
/// #[derive(Statement)]
/// #[statement(terminator, implements(Control))]
/// struct Exit {}
///
/// impl Control for Exit {
///     fn step(&self, _: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
///         Ok(Flow::Return)
///     }
/// }
/// # #[derive(Statement)]
/// # #[statement(isolated, format = "$sym_name $body", implements(traits::Callable))]
/// # struct Function { #[attribute] sym_name: Text, #[region] body: Region }
/// # impl traits::Callable for Function { fn body(&self) -> Region { self.body } }
/// # #[dialect(name = "toy", statements(Function, Exit))]
/// # struct Toy;
///
/// let text = r#"toy.function "f" { "toy.exit"() : () -> () }"#;
/// let ir = Ir::parse(&Group::new().with::<Toy>(), text)?;
/// assert!(Interpreter::new(&ir).call("f", [])?.is_empty());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// To the next statement. The results have been set.
    Next,
    /// To the successor at this position, with its arguments.
    Jump(usize),
    /// Into one of the statement's regions, all of whose arguments must have been set. When the region yields, the
    /// implementation is called again, and [`ControlFrame::yielded`] gives the terminator.
    Enter(Region),
    /// Back to the statement that holds the region.
    Yield,
    /// Out of the function, with the operands as its results.
    Return,
    /// Into the function of this name, with the operands from this position on. Its results become the statement's.
    Call(Box<Symbol>, usize),
}

/// How a statement that directs control runs, in every [`Domain`]. List it in `implements(..)`.
///
/// A statement with the trait `Jump`, `Yield`, `Return`, `RunOnce` or `Call` needs none.
///
/// ```
/// # use kirin_core::prelude::*;
/// /// Returns its operand, unless that is false.
/// #[derive(Statement)]
/// #[statement(terminator, format = "$condition : type($condition)", implements(Control))]
/// struct Ensure {
///     #[operand]
///     condition: Value,
/// }
///
/// impl Control for Ensure {
///     fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
///         if frame.decide(self.condition)? { Ok(Flow::Return) } else { Err(Fault::raised("it is false")) }
///     }
/// }
/// # #[derive(Statement)]
/// # #[statement(isolated, format = "$sym_name $body", implements(traits::Callable))]
/// # struct Function { #[attribute] sym_name: Text, #[region] body: Region }
/// # impl traits::Callable for Function { fn body(&self) -> Region { self.body } }
/// # #[dialect(name = "toy", statements(Function, Ensure))]
/// # struct Toy;
///
/// let text = r#"toy.function "f" { ^entry(%c: i1): toy.ensure %c : i1 }"#;
/// let ir = Ir::parse(&Group::new().with::<Toy>(), text)?;
/// assert!(Interpreter::new(&ir).call("f", [true.into()]).is_ok());
/// assert!(Interpreter::new(&ir).call("f", [false.into()]).is_err());
/// # Ok::<(), Error>(())
/// ```
pub trait Control {
    /// Runs the statement, or goes on with it after one of its regions has yielded.
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault>;
}

/// What only Kirin asks of a frame. Since it cannot be named outside, it also seals [`ControlFrame`].
pub trait Registers {
    /// What `value` holds, without a copy, if the domain is `Datum`.
    fn concrete(&self, value: Value) -> Option<&Datum>;

    /// What the running statement has kept at `position`.
    fn kept_datum(&self, position: usize) -> Option<Datum>;

    /// Sets that.
    fn keep_datum(&mut self, position: usize, datum: Datum);
}

/// A [`Frame`], whatever its domain. This trait cannot be implemented outside Kirin.
///
/// ```
/// # use kirin_core::prelude::*;
/// /// Returns zero in place of its operand.
/// #[derive(Statement)]
/// #[statement(terminator, format = "$value : type($value)", implements(Control))]
/// struct ReturnZero {
///     #[operand]
///     value: Value,
/// }
///
/// impl Control for ReturnZero {
///     fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
///         let given: Int = frame.decide(self.value)?;
///         frame.set_datum(self.value, given.like(0).into());
///         Ok(Flow::Return)
///     }
/// }
/// # #[derive(Statement)]
/// # #[statement(isolated, format = "$sym_name $body", implements(traits::Callable))]
/// # struct Function { #[attribute] sym_name: Text, #[region] body: Region }
/// # impl traits::Callable for Function { fn body(&self) -> Region { self.body } }
/// # #[dialect(name = "toy", statements(Function, ReturnZero))]
/// # struct Toy;
///
/// let text = r#"toy.function "f" { ^entry(%x: i8): toy.return_zero %x : i8 }"#;
/// let ir = Ir::parse(&Group::new().with::<Toy>(), text)?;
/// assert_eq!(Interpreter::new(&ir).call("f", [Int::new(8, 5).into()])?, [Int::zero(8).into()]);
/// # Ok::<(), Error>(())
/// ```
pub trait ControlFrame<'ir>: Registers {
    /// The statement that is running.
    fn stmt(&self) -> StmtRef<'ir>;

    /// The terminator that has just left one of the statement's regions, unless the statement is only starting.
    fn yielded(&self) -> Option<StmtRef<'ir>>;

    /// What `value` holds. It is a fault if that stands for no single datum.
    fn datum(&self, value: Value) -> Result<Datum, Fault>;

    /// Sets `value` to `datum`.
    fn set_datum(&mut self, value: Value, datum: Datum);

    /// A parallel copy: every source is read before any target is written.
    fn assign(&mut self, targets: &mut dyn Iterator<Item = Value>, sources: &mut dyn Iterator<Item = Value>);
}

impl dyn ControlFrame<'_> + '_ {
    /// What `value` holds, as a branch condition: branching on poison is undefined behaviour.
    #[inline]
    pub fn decide<T: FromDatum>(&self, value: Value) -> Result<T, Fault> {
        match self.concrete(value).and_then(T::from_datum) {
            Some(content) => Ok(content),
            None => self.decide_by_copy(value),
        }
    }

    #[inline(never)]
    fn decide_by_copy<T: FromDatum>(&self, value: Value) -> Result<T, Fault> {
        let datum = self.datum(value)?;
        T::from_datum(&datum).ok_or_else(|| match datum {
            Datum::Poison => Fault::undefined("control depends on poison"),
            _ => Fault::unsupported("control depends on a value of the wrong kind"),
        })
    }

    /// Keeps `state` for the later steps of this run of the statement, under a `position` of your choice. No value
    /// shows it.
    pub fn keep(&mut self, position: usize, state: impl Into<Datum>) {
        self.keep_datum(position, state.into());
    }

    /// What this run of the statement last kept under `position`. It is a fault if that is nothing, or no `T`.
    pub fn kept<T: FromDatum>(&self, position: usize) -> Result<T, Fault> {
        self.kept_datum(position).as_ref().and_then(T::from_datum).ok_or_else(|| {
            Fault::unsupported(format!("`{}` has kept no such state under {position}", self.stmt().name()))
        })
    }

    /// Runs the region that `choose` picks, if it has blocks, and gives what it yields as the statement's results.
    pub fn run_one_region(&mut self, choose: impl FnOnce(&mut Self) -> Result<Region, Fault>) -> Result<Flow, Fault> {
        let stmt = self.stmt();
        if let Some(terminator) = self.yielded() {
            self.assign(&mut stmt.results(), &mut terminator.operands());
            return Ok(Flow::Next);
        }
        let region = choose(self)?;
        Ok(if stmt.body().entry_block(region).is_some() { Flow::Enter(region) } else { Flow::Next })
    }

    /// Runs `body` as often as the unsigned integer `count` says. Its block takes the number of the trip, from 0 and of
    /// the type of `count`, and then the carried values. Those begin as the statement's last operands, go on as what the
    /// body yields, and end as the results.
    pub fn run_counted_loop(&mut self, count: Value, body: Region) -> Result<Flow, Fault> {
        let stmt = self.stmt();
        let ir = stmt.body();
        let mut arguments = ir.entry_block(body).into_iter().flat_map(|block| ir.arguments(block));
        let count: Int = self.decide(count)?;
        let counter = arguments.next().filter(|&counter| ir.ty(counter).storage().int_width() == Some(count.width()));
        let counter = counter.ok_or_else(|| Fault::unsupported("the body must first take the number of the trip"))?;
        let (trip, source) = match self.yielded() {
            None => (count.like(0), stmt),
            Some(terminator) => (self.decide::<Int>(counter)? + count.like(1), terminator),
        };
        let mut carried = source.operands().skip(source.operands().len().saturating_sub(stmt.results().len()));
        if trip == count {
            self.assign(&mut stmt.results(), &mut carried);
            return Ok(Flow::Next);
        }
        self.assign(&mut arguments, &mut carried);
        self.set_datum(counter, trip.into());
        Ok(Flow::Enter(body))
    }
}

/// The values of one call of a function.
///
/// # Panics
///
/// A method panics if it is given a value of another function.
pub struct Frame<'a, 'ir, V = Datum> {
    pub(super) stmt: StmtRef<'ir>,
    pub(super) yielded: Option<StmtRef<'ir>>,
    pub(super) registers: &'a mut [V],
    pub(super) callers: Callers<'a, 'ir, V>,
    pub(super) memory: &'a mut V,
    /// Where a parallel copy holds its values.
    pub(super) scratch: &'a mut Vec<V>,
    pub(super) kept: &'a mut Kept,
}

/// The private state of the statements that are running.
#[derive(Default)]
pub(super) struct Kept {
    /// How many calls are waiting, since a statement may run at several depths at once.
    pub depth: usize,
    states: FxHashMap<(usize, Stmt), FxHashMap<usize, Datum>>,
}

impl Kept {
    /// Forgets what an earlier run of `stmt` has left.
    #[inline]
    pub fn start(&mut self, stmt: Stmt) {
        if !self.states.is_empty() {
            self.states.remove(&(self.depth, stmt));
        }
    }
}

/// A call that is waiting for its callee to return.
pub(super) struct Waiting<'ir> {
    pub stmt: StmtRef<'ir>,
    /// The number of the function that it stands in.
    pub function: usize,
    /// Its position among that function's instructions.
    pub position: usize,
    /// Where that function's registers start.
    pub base: usize,
}

/// The calls that are waiting, outermost first.
pub(super) struct Callers<'a, 'ir, V> {
    pub calls: &'a [Waiting<'ir>],
    pub registers: &'a [V],
}

#[inline]
#[track_caller]
fn slot(stmt: StmtRef<'_>, value: Value) -> usize {
    assert!(value.owner() == stmt.ir().owner(), "this value belongs to another function");
    value.index()
}

impl<'a, 'ir, V> Callers<'a, 'ir, V> {
    fn innermost(&self) -> Option<Caller<'a, 'ir, V>> {
        let (&Waiting { stmt, base, .. }, calls) = self.calls.split_last()?;
        Some(Caller { stmt, base, outer: Callers { calls, registers: self.registers } })
    }
}

impl<'a, 'ir, V> Frame<'a, 'ir, V> {
    /// What `value` holds.
    #[inline]
    #[track_caller]
    pub fn get(&self, value: Value) -> &V {
        &self.registers[slot(self.stmt, value)]
    }

    /// Sets `value` to `content`.
    #[inline]
    #[track_caller]
    pub fn set(&mut self, value: Value, content: V) {
        self.registers[slot(self.stmt, value)] = content;
    }

    /// One value that all frames share. A run starts it as poison. An [`Analysis`](super::Analysis) starts it at the
    /// bottom, only lets it rise, and uses it for all that mutable objects may hold.
    pub fn memory(&mut self) -> &mut V {
        self.memory
    }

    /// The frame from which this function was called, if the interpreter was made
    /// [`with_parent_access`](super::Interpreter::with_parent_access).
    pub fn parent(&self) -> Option<Caller<'a, 'ir, V>> {
        self.callers.innermost()
    }
}

impl<V: Domain> Registers for Frame<'_, '_, V> {
    #[inline]
    fn concrete(&self, value: Value) -> Option<&Datum> {
        (self.get(value) as &dyn Any).downcast_ref()
    }

    fn kept_datum(&self, position: usize) -> Option<Datum> {
        self.kept.states.get(&(self.kept.depth, self.stmt.id()))?.get(&position).cloned()
    }

    fn keep_datum(&mut self, position: usize, datum: Datum) {
        self.kept.states.entry((self.kept.depth, self.stmt.id())).or_default().insert(position, datum);
    }
}

impl<'ir, V: Domain> ControlFrame<'ir> for Frame<'_, 'ir, V> {
    fn stmt(&self) -> StmtRef<'ir> {
        self.stmt
    }

    fn yielded(&self) -> Option<StmtRef<'ir>> {
        self.yielded
    }

    #[inline]
    fn datum(&self, value: Value) -> Result<Datum, Fault> {
        let content = self.get(value);
        content
            .to_datum()
            .ok_or_else(|| Fault::unsupported(format!("`{}` cannot run on {content:?}", self.stmt.name())))
    }

    fn set_datum(&mut self, value: Value, datum: Datum) {
        self.set(value, V::from_datum(datum, self.stmt.ir().ty(value)));
    }

    fn assign(&mut self, targets: &mut dyn Iterator<Item = Value>, sources: &mut dyn Iterator<Item = Value>) {
        let mut count = 0;
        for source in sources {
            hold(self.scratch, count, &self.registers[slot(self.stmt, source)]);
            count += 1;
        }
        for (content, target) in self.scratch[..count].iter().zip(targets) {
            self.registers[slot(self.stmt, target)].clone_from(content);
        }
    }
}

/// A frame that is waiting for a call to return.
pub struct Caller<'a, 'ir, V = Datum> {
    stmt: StmtRef<'ir>,
    base: usize,
    outer: Callers<'a, 'ir, V>,
}

impl<'a, 'ir, V> Caller<'a, 'ir, V> {
    /// The call.
    pub fn stmt(&self) -> StmtRef<'ir> {
        self.stmt
    }

    /// What a value that dominates the call holds.
    ///
    /// # Panics
    ///
    /// If it is a value of another function.
    #[track_caller]
    pub fn get(&self, value: Value) -> &'a V {
        &self.outer.registers[self.base + slot(self.stmt, value)]
    }

    /// The frame from which this one was called.
    pub fn parent(&self) -> Option<Self> {
        self.outer.innermost()
    }
}
