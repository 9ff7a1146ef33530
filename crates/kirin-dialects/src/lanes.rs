//! What the `select` statements of several dialects share: a condition that is one bit, or one bit a lane.

use kirin_core::Dictionary;
use kirin_core::prelude::*;

pub(crate) fn check_condition(condition: &Type, result: &Type) -> Result<(), String> {
    if !condition.is_shaped() || condition.has_shape_of(result) {
        return Ok(());
    }
    Err(format!("operand `condition` must be `i1` or `{}`, but is `{condition}`", result.with_element(Type::I1)))
}

/// Reads `%c, %a, %b : type`, where the condition's type stands before the other unless it is `i1`.
pub(crate) fn parse_select(parser: &mut Parser<'_>) -> Result<([Value; 3], Dictionary), Error> {
    let condition = parser.operand()?;
    let if_true = parser.expect(",").and_then(|()| parser.operand())?;
    let if_false = parser.expect(",").and_then(|()| parser.operand())?;
    let attributes = parser.attr_dict()?;
    let first = parser.expect(":").and_then(|()| parser.ty())?;
    let (bits, ty) = if parser.eat(",") { (first, parser.ty()?) } else { (Type::I1, first) };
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
