//! Constants, casts and `freeze`.

use kirin_fold::prelude::*;

use super::Freeze;
use crate::support::lanes::{Bits, check_cast, check_numeric_constant, keeps_width, lane};

/// A pattern of bits, or a vector or tensor of them. Some lanes may be poison.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(constant, format = "attr-dict $value", check_type = Self::check_type)]
pub struct Constant {
    /// The value. It may be an `index` too, since amounts and counts are.
    #[attribute]
    pub value: kirin_core::Constant,
    /// The result.
    #[result(= value.ty())]
    pub result: Value,
}

impl Constant {
    fn check_type(&self, _: &dyn Lookup) -> Result<(), String> {
        check_numeric_constant(&self.value)
    }
}

/// The same bits as another type.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, elementwise, format = "$input : type($input) to type($result)", check_type = Self::check_type)]
#[statement(meaning = |Bits(bits): Bits, ResultType(ty): ResultType| lane(&ty, bits))]
pub struct Cast {
    /// The bits.
    #[operand(BitsLike)]
    pub input: Value,
    /// A value of the same width and shape.
    #[result(BitsLike)]
    pub result: Value,
}

impl Cast {
    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        check_cast(lookup.ty(self.input), lookup.ty(self.result), "a type of the same width", keeps_width)
    }
}

pub(super) static CAST: StaticFolder<Cast> = folder![
    #[rule(name = "same_type", exact)]
    |x, build @ Build| if x.ty() == build.result_type() {
        x
    },
    #[rule(name = "twice", exact)]
    |Cast(x), build @ Build| Cast::new(x, build.result_type().clone()),
];

pub(super) static FREEZE: StaticFolder<Freeze> = folder![
    // `Const` matches only a constant without poison.
    #[rule(name = "constant", exact)]
    |c @ Const| c,
    #[rule(name = "twice", exact)]
    |inner @ Freeze(_)| inner,
];
