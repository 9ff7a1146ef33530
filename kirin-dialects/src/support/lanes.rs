//! What the elementwise statements of `arith` and `bit` share.

use kirin_core::{Dictionary, Dim, FromDatum};
use kirin_fold::prelude::*;

pub(crate) fn check_numeric_constant(value: &Constant) -> Result<(), String> {
    let ty = value.ty();
    if !value.is_opaque() && (ty.element().bit_width().is_none() || !value.is_well_typed()) {
        return Err("its value must be a number, or a vector or tensor of numbers".into());
    }
    if ty.is_shaped() && ty.dims().is_none_or(|dims| dims.contains(&Dim::Dynamic)) {
        return Err("its shape must be known".into());
    }
    Ok(())
}

/// `relation` must hold of the two lane types, as `expected` says in words.
pub(crate) fn check_cast(
    from: &Type,
    to: &Type,
    expected: &str,
    relation: fn(&Type, &Type) -> bool,
) -> Result<(), String> {
    match (from.has_shape_of(to), relation(from.element(), to.element())) {
        (true, true) => Ok(()),
        (true, false) => Err(format!("it converts to {expected}, but `{from}` to `{to}` does not")),
        (false, _) => Err(format!("`{from}` and `{to}` differ in shape")),
    }
}

/// Whether the two types can have one shape when the program runs.
pub(crate) fn check_compatible_shapes(a: &Type, b: &Type) -> Result<(), String> {
    let can_agree = |(a, b): (&Dim, &Dim)| a == b || *a == Dim::Dynamic || *b == Dim::Dynamic;
    let dims_agree = match (a.dims(), b.dims()) {
        (Some(a), Some(b)) => a.len() == b.len() && a.iter().zip(b).all(can_agree),
        _ => true,
    };
    if a.is_shaped() == b.is_shaped() && a.is_vector() == b.is_vector() && dims_agree {
        return Ok(());
    }
    Err(format!("`{a}` and `{b}` differ in shape"))
}

pub(crate) fn widens(from: &Type, to: &Type) -> bool {
    from.bit_width() < to.bit_width()
}

pub(crate) fn narrows(from: &Type, to: &Type) -> bool {
    widens(to, from)
}

pub(crate) fn keeps_width(from: &Type, to: &Type) -> bool {
    from.bit_width() == to.bit_width()
}

/// A condition is one bit, or one bit a lane.
pub(crate) fn check_condition(condition: &Type, result: &Type) -> Result<(), String> {
    if !condition.is_shaped() || condition.has_shape_of(result) {
        return Ok(());
    }
    Err(format!("operand `condition` must be `i1` or `{}`, but is `{condition}`", result.with_element(Type::I1)))
}

/// Reads `%c, %a, %b : type`, where the condition's type may stand before the other.
pub(crate) fn parse_select(parser: &mut Parser<'_>) -> Result<([Value; 3], Dictionary), Error> {
    let condition = parser.operand()?;
    let if_true = parser.expect(",").and_then(|()| parser.operand())?;
    let if_false = parser.expect(",").and_then(|()| parser.operand())?;
    let attributes = parser.attr_dict()?;
    let first = parser.expect(":").and_then(|()| parser.ty())?;
    let implied = parser.known_type(condition).unwrap_or(Type::I1);
    let (bits, ty) = if parser.eat(",") { (first, parser.ty()?) } else { (implied, first) };
    Ok(([parser.resolve(condition, &bits)?, parser.resolve(if_true, &ty)?, parser.resolve(if_false, &ty)?], attributes))
}

pub(crate) fn print_select(printer: &mut Printer<'_>, condition: Value, result: Value) {
    let stmt = printer.stmt();
    printer.text(" ").operands(stmt.operands()).attr_dict(&[]).text(" : ");
    if stmt.ir().ty(condition).is_shaped() {
        printer.type_of(condition).text(", ");
    }
    printer.type_of(result);
}

/// The bits of an integer or a float.
#[derive(Clone, PartialEq)]
pub(crate) struct Bits(pub Int);

impl FromDatum for Bits {
    fn from_datum(datum: &Datum) -> Option<Self> {
        datum.to_bits().map(Self)
    }
}

/// The lane of type `ty` that has these bits.
pub(crate) fn lane(ty: &Type, bits: Int) -> Datum {
    match ty.element().float_format().and_then(|format| Some((format, bits.to_u128()?))) {
        Some((format, bits)) => Float::from_bits(format, bits).into(),
        None => bits.into(),
    }
}

/// The constant of `x`'s type with no bit set, unless that is a float without arithmetic.
pub(crate) fn zeros(x: Any<'_>) -> Option<Constant> {
    Constant::number(x.ty(), 0)
}

/// Whether a constant can have the shape of `ty`.
pub(crate) fn has_constants(ty: &Type) -> bool {
    !ty.is_shaped() || ty.dims().is_some_and(|dims| !dims.contains(&Dim::Dynamic))
}
