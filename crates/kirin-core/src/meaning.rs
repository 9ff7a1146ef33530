//! What a statement computes: one function, which the interpreter, the constant folder and the rule checker all call.
//!
//! Name the function in `#[statement(meaning = ..)]`. It may take `&Self` first, then one [`Input`] an operand, and it
//! returns an [`Output`]. If the statement is `elementwise` it is written for one lane.

use std::borrow::Cow;
use std::fmt;

use smallvec::SmallVec;

use crate::statement::info::{Side, flag};
use crate::statement::parts::Parts;
use crate::{Datum, FromDatum, Lookup, Statement, Type};

/// Why a statement gave no results.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<(FaultKind, Cow<'static, str>)>);

/// The sorts of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// Undefined behaviour: a rewrite may do anything instead.
    Undefined,
    /// A failure that the program is defined to have, such as a failed assertion. A rewrite must keep it.
    Raised,
    /// The statement has no implementation, or none for these values.
    Unsupported,
    /// The interpreter's fuel is spent.
    OutOfFuel,
    /// Calls are nested deeper than the interpreter allows.
    TooDeep,
}

impl Fault {
    /// A fault of any kind.
    #[cold]
    pub fn new(kind: FaultKind, message: impl Into<Cow<'static, str>>) -> Self {
        Self(Box::new((kind, message.into())))
    }

    /// Undefined behaviour.
    pub fn undefined(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(FaultKind::Undefined, message)
    }

    /// A defined failure.
    pub fn raised(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(FaultKind::Raised, message)
    }

    /// Something that cannot be run.
    pub fn unsupported(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(FaultKind::Unsupported, message)
    }

    /// Which sort this is.
    pub fn kind(&self) -> FaultKind {
        self.0.0
    }

    /// What happened.
    pub fn message(&self) -> &str {
        &self.0.1
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.kind() == FaultKind::Undefined {
            f.write_str("undefined behaviour: ")?;
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for Fault {}

/// A parameter that takes an optional operand.
#[derive(Clone, Debug)]
pub struct Optional<T>(pub Option<T>);

/// A parameter that takes all the remaining operands.
#[derive(Clone, Debug)]
pub struct Rest<T>(pub Vec<T>);

/// A parameter that takes no operand: the type of the first result, or of its lanes if the statement is elementwise.
#[derive(Clone, Debug)]
pub struct ResultType(pub Type);

/// A parameter that takes no operand: whether the program is being optimized rather than run. A meaning whose result
/// would be too large for a constant can then fault, and so leave the statement for run time.
#[derive(Clone, Copy, Debug)]
pub struct IsFolding(pub bool);

/// A result that may be any of these; the interpreter and the constant folder take the first.
#[derive(Clone, Debug)]
pub struct OneOf<T>(pub Vec<T>);

/// A result that may be any value of its type but poison; the interpreter and the constant folder take this one.
#[derive(Clone, Debug)]
pub struct AnyValue(pub Datum);

/// Decides what a meaning leaves open. Only the rule checker decides otherwise than for the first.
#[doc(hidden)]
pub trait Chooser {
    fn index_below(&mut self, count: usize) -> usize;
    fn any_value(&mut self, ty: &Type, first: Datum) -> Datum;
}

#[doc(hidden)]
pub type Results = SmallVec<[Datum; 2]>;

/// The state of one call of a meaning.
#[doc(hidden)]
pub struct Evaluation<'a, 'c> {
    registers: &'a [Datum],
    /// The registers of the operands that are still to be taken.
    slots: &'a [u32],
    /// The lane that is being computed, if the operands are taken apart.
    lane: Option<usize>,
    result_types: &'a [Type],
    results: &'a mut Results,
    chooser: Option<&'a mut (dyn Chooser + 'c)>,
}

impl<'a> Evaluation<'a, '_> {
    #[inline(always)]
    fn next_operand(&mut self) -> Result<&'a Datum, Fault> {
        let (slot, rest) = self.slots.split_first().ok_or_else(|| Fault::unsupported("an operand is missing"))?;
        self.slots = rest;
        let datum = &self.registers[*slot as usize];
        Ok(self.lane.map_or(datum, |lane| datum.lane(lane)))
    }

    fn give_poison(&mut self) {
        self.results.resize(self.result_types.len(), Datum::Poison);
    }
}

/// A parameter of a meaning.
///
/// | Type | Takes |
/// |---|---|
/// | any [`FromDatum`] | one operand; if it is poison, the results are poison and the meaning is not called |
/// | `Option<T>` | one operand, with `None` for poison |
/// | [`Optional`], [`Rest`], [`ResultType`], [`IsFolding`] | see each |
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be a parameter of a meaning")]
pub trait Input: Sized {
    /// `None` makes the results poison.
    #[doc(hidden)]
    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault>;
}

#[diagnostic::do_not_recommend]
impl<T: FromDatum> Input for T {
    #[inline(always)]
    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        let datum = evaluation.next_operand()?;
        match T::from_datum(datum) {
            None if !datum.is_poison() => {
                Err(Fault::unsupported("an operand is of a kind that it cannot compute with"))
            }
            value => Ok(value),
        }
    }
}

impl<T: FromDatum> Input for Option<T> {
    #[inline(always)]
    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        T::take(evaluation).map(Some)
    }
}

impl<T: Input> Input for Optional<T> {
    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        if evaluation.slots.is_empty() {
            return Ok(Some(Self(None)));
        }
        Ok(T::take(evaluation)?.map(|value| Self(Some(value))))
    }
}

impl<T: Input> Input for Rest<T> {
    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        let values: Result<Option<_>, _> = (0..evaluation.slots.len()).map(|_| T::take(evaluation)).collect();
        Ok(values?.map(Self))
    }
}

impl Input for IsFolding {
    #[inline(always)]
    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        Ok(Some(Self(evaluation.chooser.is_some())))
    }
}

impl Input for ResultType {
    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        let ty = evaluation.result_types.first().ok_or_else(|| Fault::unsupported("it has no result"))?;
        Ok(Some(Self(ty.clone())))
    }
}

/// What a meaning returns: anything that converts to a [`Datum`] (so `None` is poison), `()`, a tuple or [`Rest`] for
/// several results, [`OneOf`] or [`AnyValue`] where several values are allowed, or a `Result` of one of these with a
/// [`Fault`].
#[diagnostic::on_unimplemented(message = "a meaning cannot return `{Self}`")]
pub trait Output {
    #[doc(hidden)]
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault>;
}

#[diagnostic::do_not_recommend]
impl<T: Into<Datum>> Output for T {
    #[inline(always)]
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        // Writing into a slot that is already there spares a copy through the stack, which stalls the interpreter.
        evaluation.results.push(Datum::Poison);
        if let Some(slot) = evaluation.results.last_mut() {
            std::mem::forget(std::mem::replace(slot, self.into()));
        }
        Ok(())
    }
}

impl<T: Output> Output for Result<T, Fault> {
    #[inline(always)]
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        self?.give(evaluation)
    }
}

impl<T: Output> Output for Rest<T> {
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        self.0.into_iter().try_for_each(|value| value.give(evaluation))
    }
}

impl<T: Output> Output for OneOf<T> {
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        let chosen = evaluation.chooser.as_mut().map_or(0, |chooser| chooser.index_below(self.0.len()));
        self.0.into_iter().nth(chosen).ok_or_else(|| Fault::undefined("no result is allowed"))?.give(evaluation)
    }
}

impl Output for AnyValue {
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        let ty = evaluation.result_types.get(evaluation.results.len());
        match evaluation.chooser.as_mut().zip(ty) {
            Some((chooser, ty)) => chooser.any_value(ty, self.0),
            None => self.0,
        }
        .give(evaluation)
    }
}

/// A result that is one of two sorts, such as a known value or [`AnyValue`].
#[derive(Clone, Debug)]
pub enum Either<L, R> {
    /// The first sort.
    Left(L),
    /// The second sort.
    Right(R),
}

impl<L: Output, R: Output> Output for Either<L, R> {
    fn give(self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        match self {
            Self::Left(left) => left.give(evaluation),
            Self::Right(right) => right.give(evaluation),
        }
    }
}

/// A function that can be the meaning of the statement `S`. `Signature` only tells the implementations apart.
#[diagnostic::on_unimplemented(
    message = "this cannot be the meaning of `{S}`",
    note = "a meaning may take `&Self`, then takes up to six `meaning::Input`s, and returns a `meaning::Output`"
)]
pub trait Meaning<S, Signature>: Send + Sync + 'static {
    #[doc(hidden)]
    fn evaluate(&self, statement: &S, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault>;
}

macro_rules! for_arity {
    ($($input:ident $value:ident),*) => {
        for_arity!(@meaning fn($($input),*), Fn($($input),*), _statement (), $($input $value),*);
        for_arity!(@meaning (S, fn($($input),*)), Fn(&S, $($input),*), statement (statement,), $($input $value),*);

        impl<$($input: Output),*> Output for ($($input,)*) {
            #[inline(always)]
            fn give(self, _evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
                let ($($value,)*) = self;
                $($value.give(_evaluation)?;)*
                Ok(())
            }
        }
    };
    (@meaning $signature:ty, Fn($($parameter:ty),* $(,)?), $statement:ident ($($first:tt)*), $($input:ident $value:ident),*) => {
        #[diagnostic::do_not_recommend]
        impl<S, Function, Out: Output, $($input: Input),*> Meaning<S, $signature> for Function
        where
            Function: Fn($($parameter),*) -> Out + Send + Sync + 'static,
        {
            #[inline(always)]
            fn evaluate(&self, $statement: &S, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
                $(let Some($value) = $input::take(evaluation)? else {
                    evaluation.give_poison();
                    return Ok(());
                };)*
                self($($first)* $($value),*).give(evaluation)
            }
        }
    };
}

for_arity!();
for_arity!(A a);
for_arity!(A a, B b);
for_arity!(A a, B b, C c);
for_arity!(A a, B b, C c, D d);
for_arity!(A a, B b, C c, D d, E e);
for_arity!(A a, B b, C c, D d, E e, F f);

#[doc(hidden)]
pub type Evaluator = Box<dyn Fn(&mut Evaluation<'_, '_>) -> Result<(), Fault> + Send + Sync>;

#[doc(hidden)]
pub fn bind<S: Statement, Signature>(parts: &Parts<'_>, meaning: impl Meaning<S, Signature>) -> Evaluator {
    let statement = S::read(parts);
    Box::new(move |evaluation| meaning.evaluate(&statement, evaluation))
}

/// The meaning of one statement, with its attributes read and its result types known.
#[doc(hidden)]
pub struct Bound {
    evaluator: Evaluator,
    result_types: SmallVec<[Type; 1]>,
    by_lane: bool,
}

impl Bound {
    pub fn new(parts: &Parts<'_>, lookup: &dyn Lookup) -> Option<Self> {
        let evaluator = parts.info.meaning?(parts);
        let results = parts.values(Side::Results).map(|result| lookup.ty(result));
        if results.clone().map(Type::element).any(|ty| ty.is_float() && ty.float_format().is_none()) {
            return None;
        }
        let by_lane = parts.info.has(flag::ELEMENTWISE) && results.clone().any(Type::is_shaped);
        let result_types = results.map(|ty| if by_lane { ty.element() } else { ty }.clone()).collect();
        Some(Self { evaluator, result_types, by_lane })
    }

    /// Computes the results from the operands, which stand in `registers` at `slots`.
    #[inline(always)]
    pub fn evaluate(
        &self,
        registers: &[Datum],
        slots: &[u32],
        results: &mut Results,
        chooser: Option<&mut (dyn Chooser + '_)>,
    ) -> Result<(), Fault> {
        let result_types = &self.result_types;
        let mut evaluation = Evaluation { registers, slots, lane: None, result_types, results, chooser };
        if self.by_lane { self.evaluate_lanes(evaluation) } else { self.call(&mut evaluation) }
    }

    #[inline(always)]
    fn call(&self, evaluation: &mut Evaluation<'_, '_>) -> Result<(), Fault> {
        evaluation.results.clear();
        (self.evaluator)(evaluation)?;
        if evaluation.results.len() != self.result_types.len() {
            return Err(Fault::unsupported("its meaning gave the wrong number of results"));
        }
        Ok(())
    }

    #[inline(never)]
    fn evaluate_lanes(&self, mut evaluation: Evaluation<'_, '_>) -> Result<(), Fault> {
        let (registers, slots) = (evaluation.registers, evaluation.slots);
        let mut shapes = slots.iter().filter_map(|&slot| registers[slot as usize].shape());
        let Some(shape) = shapes.next() else { return self.call(&mut evaluation) };
        if shapes.any(|other| other != shape) {
            return Err(Fault::undefined("the operands differ in shape"));
        }
        let mut columns = vec![Vec::new(); self.result_types.len()];
        for lane in 0..shape.iter().fold(1u64, |count, &size| count.saturating_mul(size)) {
            (evaluation.slots, evaluation.lane) = (slots, Some(lane as usize));
            self.call(&mut evaluation)?;
            columns.iter_mut().zip(evaluation.results.drain(..)).for_each(|(column, value)| column.push(value));
        }
        *evaluation.results = columns.into_iter().map(|lanes| Datum::from_lanes(shape.to_vec(), lanes)).collect();
        Ok(())
    }
}
