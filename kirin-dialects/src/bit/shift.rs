//! Shifts, and funnel shifts, which bring in the bits of a second operand.

use kirin_core::Dictionary;
use kirin_core::meaning::{Optional, ResultType};
use kirin_fold::prelude::*;

use crate::support::lanes::{Bits, lane, zeros};

type Shift = fn(Int, Int) -> Int;

/// Shifts `value` by `amount` bits with `forward`, followed by `fill` and then by zeros. `backward` is the opposite
/// shift.
///
/// `None` is poison, and spreads only from an operand that gives a bit of the result.
fn funnel(
    value: Option<Bits>,
    amount: &Int,
    Optional(fill): Optional<Option<Bits>>,
    ty: &Type,
    forward: Shift,
    backward: Shift,
) -> Option<Datum> {
    let width = ty.bit_width()?;
    let value = value.map(|Bits(bits)| bits);
    // An amount below twice the width fits in the width.
    let places = amount.resize(width, UNSIGNED);
    let all_places = places.like(width.into());
    let bits = match fill.map(|operand| operand.map(|Bits(bits)| bits)) {
        None if amount.is_below(width) => forward(value?, places),
        Some(_) if amount.is_below(width.min(1)) => value?,
        Some(fill) if amount.is_below(width) => forward(value?, places.clone()) | backward(fill?, all_places - places),
        Some(fill) if amount.is_below(2 * width) => forward(fill?, places - all_places),
        _ => Int::zero(width),
    };
    Some(lane(ty, bits))
}

/// The operands of `%first, %amount` or `%first:%second, %amount`.
struct ParsedShift {
    first: Value,
    second: Option<Value>,
    amount: Value,
    attributes: Dictionary,
}

/// Reads the operands, the attributes and `: type`. The amount's type may follow the other.
fn parse_shift(parser: &mut Parser<'_>) -> Result<ParsedShift, Error> {
    let first = parser.operand()?;
    let second = if parser.eat(":") { Some(parser.operand()?) } else { None };
    parser.expect(",")?;
    let amount = parser.operand()?;
    let attributes = parser.attr_dict()?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    let amount_type = if parser.eat(",") { parser.ty()? } else { parser.known_type(amount).unwrap_or(Type::INDEX) };
    let second = match second {
        Some(name) => Some(parser.resolve(name, &ty)?),
        None => None,
    };
    let first = parser.resolve(first, &ty)?;
    let amount = parser.resolve(amount, &amount_type)?;
    Ok(ParsedShift { first, second, amount, attributes })
}

/// Writes what [`parse_shift`] reads. Of the `halves`, the high one comes first.
fn print_shift(printer: &mut Printer<'_>, halves: [Option<Value>; 2], amount: Value, result: Value) {
    for (index, half) in halves.into_iter().flatten().enumerate() {
        printer.text(if index == 0 { " " } else { ":" }).operand(half);
    }
    printer.text(", ").operand(amount).attr_dict(&[]).text(" : ").type_of(result);
    if printer.stmt().ir().ty(amount).is_shaped() {
        printer.text(", ").type_of(amount);
    }
}

fn check_amount(amount: &Type, result: &Type) -> Result<(), String> {
    let by_lane = result.with_element(Type::INDEX);
    if amount.is_index() || *amount == by_lane {
        return Ok(());
    }
    Err(format!("operand `amount` must be `index`, or one for each lane, but is `{amount}`"))
}

/// Declares a shift that moves bits with the method `$forward` of [`Int`], of which `$backward` is the opposite.
macro_rules! shift {
    ($(#[$meta:meta])* $name:ident, $forward:tt, $backward:tt) => {
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(pure, elementwise, syntax)]
        #[statement(check_type = |shift, lookup| check_amount(lookup.ty(shift.amount), lookup.ty(shift.result)))]
        #[statement(meaning = |value: Option<Bits>, amount: Int, fill: Optional<Option<Bits>>, ResultType(ty): ResultType| {
            funnel(value, &amount, fill, &ty, |a, b| a $forward b, |a, b| a $backward b)
        })]
        $(#[$meta])*
        pub struct $name {
            /// The bits to shift.
            #[operand(T: BitsLike)]
            pub value: Value,
            /// An `index`, or one for each lane. It is unsigned.
            #[operand(IntLike)]
            pub amount: Value,
            /// The bits that come in, ahead of the zeros.
            #[operand(T)]
            pub fill: Option<Value>,
            /// The result.
            #[result(T)]
            pub result: Value,
        }
    };
}

/// The rules of both shifts.
macro_rules! shift_rules {
    () => {
        folder![
            #[rule(name = "by_zero", exact)]
            |x, Zero, _: Option<Any>| x,
            #[rule(name = "by_poison", exact)]
            |_, Poison, _: Option<Any>| Datum::Poison,
            // A funnel shift by just the width gives its fill.
            #[rule(name = "by_width", exact)]
            |x, Splat(n), fill| if n.is_below(x.width() + 1) && !n.is_below(x.width()) {
                fill
            },
            // Once the value and the fill are shifted out, zeros remain.
            #[rule(name = "past_width", exact)]
            |x, n @ Const, fill: Option<Any>| {
                let width = if fill.is_some() { 2 * x.width() } else { x.width() };
                if n.all(|n: Int| !n.is_below(width)) {
                    zeros(x)
                }
            },
            #[rule(name = "of_zero")]
            |zero @ Zero, _| zero,
        ]
    };
}

shift! {
    /// Shifts towards the top: `bit.shl %value, %amount` or `bit.shl %value:%fill, %amount`.
    Shl, <<, >>
}

impl Syntax for Shl {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        let ParsedShift { first: value, second: fill, amount, attributes } = parse_shift(parser)?;
        Ok(Self::new(value, amount, fill.map(Into::into)).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        print_shift(printer, [Some(self.value), self.fill], self.amount, self.result);
    }
}

pub(super) static LEFT: StaticFolder<Shl> = shift_rules!();

shift! {
    /// Shifts towards the bottom: `bit.shr %value, %amount` or `bit.shr %fill:%value, %amount`.
    Shr, >>, <<
}

impl Syntax for Shr {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        let ParsedShift { first, second, amount, attributes } = parse_shift(parser)?;
        let shift = match second {
            Some(value) => Self::new(value, amount, Some(first.into())),
            None => Self::new(first, amount, None),
        };
        Ok(shift.with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        print_shift(printer, [self.fill, Some(self.value)], self.amount, self.result);
    }
}

pub(super) static RIGHT: StaticFolder<Shr> = shift_rules!();
