//! What the elementwise statements of `arith`, `bit` and `math` share: type checks, syntax, and lanes as bits.

use kirin_core::{Dictionary, Dim, FromDatum};
use kirin_fold::prelude::*;

/// Checks that `value` holds numbers, and has a static shape.
pub(crate) fn check_numeric_constant(value: &Constant) -> Result<(), String> {
    let ty = value.ty();
    if !value.is_opaque() && (ty.element().bit_width().is_none() || !value.is_well_typed()) {
        return Err("its value must be a number, or a vector or tensor of numbers".into());
    }
    if !has_constants(ty) {
        return Err("its shape must be known".into());
    }
    Ok(())
}

/// Checks that a cast keeps the shape. `relation` must hold of the two lane types, as `expected` says in words.
pub(crate) fn check_cast(
    from: &Type,
    to: &Type,
    expected: &str,
    relation: fn(&Type, &Type) -> bool,
) -> Result<(), String> {
    if !from.has_shape_of(to) {
        return Err(format!("`{from}` and `{to}` differ in shape"));
    }
    if !relation(from.element(), to.element()) {
        return Err(format!("it converts to {expected}, but `{from}` to `{to}` does not"));
    }
    Ok(())
}

/// Checks that the two types can have one shape when the program runs.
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

/// Checks that a condition is one bit, or one bit a lane.
pub(crate) fn check_condition(condition: &Type, result: &Type) -> Result<(), String> {
    if !condition.is_shaped() || condition.has_shape_of(result) {
        return Ok(());
    }
    Err(format!("operand `condition` must be `i1` or `{}`, but is `{condition}`", result.with_element(Type::I1)))
}

/// What [`parse_select`] reads.
pub(crate) struct ParsedSelect {
    pub condition: Value,
    pub if_true: Value,
    pub if_false: Value,
    pub attributes: Dictionary,
}

/// Reads `%c, %a, %b : type`, where the condition's type may stand before the other.
pub(crate) fn parse_select(parser: &mut Parser<'_>) -> Result<ParsedSelect, Error> {
    let condition = parser.operand()?;
    parser.expect(",")?;
    let if_true = parser.operand()?;
    parser.expect(",")?;
    let if_false = parser.operand()?;
    let attributes = parser.attr_dict()?;
    parser.expect(":")?;
    let mut ty = parser.ty()?;
    let mut condition_type = parser.known_type(condition).unwrap_or(Type::I1);
    if parser.eat(",") {
        condition_type = ty;
        ty = parser.ty()?;
    }
    Ok(ParsedSelect {
        condition: parser.resolve(condition, &condition_type)?,
        if_true: parser.resolve(if_true, &ty)?,
        if_false: parser.resolve(if_false, &ty)?,
        attributes,
    })
}

/// Writes what [`parse_select`] reads.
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
    match ty.element().float_format() {
        Some(format) => Float::with_bits(format, &bits).into(),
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
