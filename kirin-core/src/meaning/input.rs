//! The parameters of a meaning.

use std::mem::ManuallyDrop;

use super::Fault;
use crate::statement::evaluation::{Evaluation, Placement};
use crate::{CustomType, Datum, FromDatum, Type};

/// A parameter that takes an optional operand.
#[derive(Clone, Debug)]
pub struct Optional<T>(pub Option<T>);

/// A parameter that takes all the remaining operands; or, when it is returned, any number of results.
#[derive(Clone, Debug)]
pub struct Variadic<T>(pub Vec<T>);

/// A parameter that takes no operand: the type of the first result, or of its lanes if the statement is elementwise.
///
/// `T` is [`Type`], or the [`CustomType`] that the result is declared to have.
///
/// ```
/// # use kirin_core::prelude::*;
/// fn zero_extend(input: Int, ResultType(ty): ResultType) -> Option<Int> {
///     Some(input.resize(ty.int_width()?, UNSIGNED))
/// }
///
/// assert_eq!(zero_extend(Int::new(8, -1), ResultType(Type::int(16))), Some(Int::new(16, 255)));
/// ```
#[derive(Clone, Debug)]
pub struct ResultType<T = Type>(pub T);

/// A parameter that takes no operand: the type of each operand, or of its lanes if the statement is elementwise.
#[derive(Clone, Debug)]
pub struct OperandTypes(pub Vec<Type>);

/// A parameter that takes no operand. With it, a splat may arrive as its one lane, without a shape, so that it costs
/// nothing however large it is. [`OperandTypes`] then gives the shape.
#[derive(Clone, Copy, Debug)]
pub struct KeepSplats;

/// A parameter that takes no operand: whether the program is being optimized rather than run. A meaning whose result
/// would be too large for a constant can then fault, and so leave the statement for run time.
#[derive(Clone, Copy, Debug)]
pub struct IsFolding(pub bool);

/// All the operands, borrowed and not copied, poison too. A meaning may take `&Self` and this in place of [`Input`]s,
/// where copying a shared value would cost more than its work.
#[derive(Clone, Copy, Debug)]
pub struct Borrowed<'a> {
    registers: &'a [Datum],
    placement: &'a Placement,
    is_folding: bool,
}

impl<'a> Borrowed<'a> {
    #[inline(always)]
    pub(super) fn of(evaluation: &'a Evaluation<'_, '_>) -> Self {
        Self { registers: evaluation.registers, placement: evaluation.placement, is_folding: evaluation.is_folding() }
    }

    /// What a parameter of type [`IsFolding`] would be.
    #[inline(always)]
    pub fn is_folding(&self) -> IsFolding {
        IsFolding(self.is_folding)
    }

    /// The operand at this position.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&'a Datum> {
        self.placement.operand(self.registers, index)
    }
}

/// A parameter of a meaning.
///
/// | Type | Takes |
/// |---|---|
/// | any [`FromDatum`] | one operand; if it is poison, the results are poison and the meaning is not called |
/// | `Option<T>` | one operand, with `None` for poison |
/// | [`Optional`], [`Variadic`], [`ResultType`], [`OperandTypes`], [`KeepSplats`], [`IsFolding`] | see each |
///
/// To take a type of your own, implement [`FromDatum`]: this trait cannot be implemented outside Kirin.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be a parameter of a meaning")]
pub trait Input: Sized {
    /// The fewest and the most operands that it takes.
    #[doc(hidden)]
    const OPERANDS: (usize, usize);

    #[doc(hidden)]
    const KEEPS_SPLATS: bool = false;

    /// Whether `take_word` can succeed.
    #[doc(hidden)]
    const TAKES_WORD: bool = false;

    /// `None` makes the results poison.
    #[doc(hidden)]
    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault>;

    /// What `take` gives, if the operand is an integer that fits a machine word, or if it takes none.
    #[doc(hidden)]
    #[inline(always)]
    fn take_word(evaluation: &mut Evaluation<'_, '_>) -> Option<Self> {
        Self::take(evaluation).ok()?
    }
}

#[cold]
#[inline(never)]
fn wrong_parameter_type(parameter: &str) -> Fault {
    // The path of a generic type cannot be cut at its last `::`.
    let name = match parameter.rsplit_once("::") {
        Some((_, name)) if !parameter.contains('<') => name,
        _ => parameter,
    };
    Fault::unsupported(format!("its meaning has a parameter of type `{name}`, but the operand holds no such value"))
}

#[diagnostic::do_not_recommend]
impl<T: FromDatum> Input for T {
    const OPERANDS: (usize, usize) = (1, 1);
    const TAKES_WORD: bool = T::IS_INT;

    #[inline(always)]
    fn take_word(evaluation: &mut Evaluation<'_, '_>) -> Option<Self> {
        let (width, bits) = evaluation.take_word()?;
        T::from_datum(&ManuallyDrop::new(Datum::from_word(width, bits)))
    }

    #[inline(always)]
    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        let datum = evaluation.take_operand()?;
        match T::from_datum(datum) {
            None if !datum.is_poison() => Err(wrong_parameter_type(std::any::type_name::<T>())),
            value => Ok(value),
        }
    }
}

impl<T: FromDatum> Input for Option<T> {
    const OPERANDS: (usize, usize) = (1, 1);
    const TAKES_WORD: bool = T::IS_INT;

    #[inline(always)]
    fn take_word(evaluation: &mut Evaluation<'_, '_>) -> Option<Self> {
        T::take_word(evaluation).map(Some)
    }

    #[inline(always)]
    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        T::take(evaluation).map(Some)
    }
}

impl<T: Input> Input for Optional<T> {
    const OPERANDS: (usize, usize) = (0, T::OPERANDS.1);

    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        if evaluation.operands_left() == 0 {
            return Ok(Some(Self(None)));
        }
        Ok(T::take(evaluation)?.map(|value| Self(Some(value))))
    }
}

impl<T: Input> Input for Variadic<T> {
    const OPERANDS: (usize, usize) = (0, usize::MAX);

    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        let count = evaluation.operands_left();
        let mut values = Vec::with_capacity(count);
        for _ in 0..count {
            let Some(value) = T::take(evaluation)? else { return Ok(None) };
            values.push(value);
        }
        Ok(Some(Self(values)))
    }
}

impl Input for IsFolding {
    const OPERANDS: (usize, usize) = (0, 0);
    const TAKES_WORD: bool = true;

    #[inline(always)]
    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        Ok(Some(Self(evaluation.is_folding())))
    }
}

impl Input for OperandTypes {
    const OPERANDS: (usize, usize) = (0, 0);

    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        Ok(Some(Self(evaluation.types.operands.to_vec())))
    }
}

impl Input for KeepSplats {
    const OPERANDS: (usize, usize) = (0, 0);
    const KEEPS_SPLATS: bool = true;

    fn take(_: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        Ok(Some(Self))
    }
}

impl Input for ResultType {
    const OPERANDS: (usize, usize) = (0, 0);
    const TAKES_WORD: bool = true;

    #[inline]
    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        let ty = evaluation.next_result_type().ok_or_else(|| Fault::unsupported("it has no result"))?;
        Ok(Some(Self(ty.clone())))
    }
}

impl<T: CustomType + Clone> Input for ResultType<T> {
    const OPERANDS: (usize, usize) = (0, 0);

    fn take(evaluation: &mut Evaluation<'_, '_>) -> Result<Option<Self>, Fault> {
        match evaluation.next_result_type().and_then(Type::downcast_ref::<T>) {
            Some(ty) => Ok(Some(Self(ty.clone()))),
            None => Err(Fault::unsupported(format!("it has no result of type `!{}`", T::NAME))),
        }
    }
}
