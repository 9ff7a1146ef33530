//! A lane as its bits, and back.

use kirin_core::FromDatum;
use kirin_fold::prelude::*;

/// The bits of an integer or a float.
#[derive(Clone, PartialEq)]
pub(super) struct Bits(pub Int);

impl FromDatum for Bits {
    fn from_datum(datum: &Datum) -> Option<Self> {
        datum.to_bits().map(Self)
    }
}

/// The lane of type `ty` that has these bits.
pub(super) fn lane(ty: &Type, bits: Int) -> Datum {
    match ty.element().float_format().zip(bits.to_u128()) {
        Some((format, bits)) => Float::from_bits(format, bits).into(),
        None => bits.into(),
    }
}

/// The constant of `x`'s type with no bit set, unless that is a float without arithmetic.
pub(super) fn zeros(x: Any<'_>) -> Option<Constant> {
    Constant::number(x.ty(), 0)
}
