//! `bit.freeze`. It is here because lowering by meaning writes it, and `bit` is lowered by meaning.

use kirin_core::meaning::{AnyValue, Either};
use kirin_fold::prelude::*;

use super::lanes::lane;

/// Its input; or, where that is poison, any one defined value. It is never duplicated, since each copy could choose
/// anew.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, pinned, elementwise, format = "$input : type($input)", meaning = Self::meaning)]
pub struct Freeze {
    /// A value that may be poison.
    #[operand(T: BitsLike)]
    pub input: Value,
    /// One that is not.
    #[result(T)]
    pub result: Value,
}

impl Freeze {
    fn meaning(input: Option<Datum>, ResultType(ty): ResultType) -> Either<Datum, AnyValue> {
        match input {
            Some(defined) => Either::Left(defined),
            None => {
                let zero = lane(&ty, Int::zero(ty.bit_width().unwrap_or_default()));
                Either::Right(AnyValue(zero))
            }
        }
    }
}
