//! Shifts, plain and through a funnel.

use kirin_core::meaning::{Optional, ResultType};
use kirin_core::text::OperandName;
use kirin_fold::prelude::*;

use crate::support::lanes::{Bits, lane, zeros};

type Shift = fn(&Int, u32) -> Int;

/// Moves `value` away by `amount` bits with `out`, and brings in the near end of `fill`, which `back` reaches.
fn funnel(
    value: Option<Bits>,
    amount: &Int,
    fill: Option<Option<Bits>>,
    ty: &Type,
    out: Shift,
    back: Shift,
) -> Option<Datum> {
    let width = ty.bit_width()?;
    let fill = fill.unwrap_or(Some(Bits(Int::zero(width))));
    let bits = match amount.below(2 * width) {
        None => Int::zero(width),
        Some(0) => value?.0,
        Some(amount) if amount < width => out(&value?.0, amount) | back(&fill?.0, width - amount),
        Some(amount) => out(&fill?.0, amount - width),
    };
    Some(lane(ty, bits))
}

/// Reads `%a, %n : type` or `%a:%b, %n : type`, and gives the operands in that order, with the attributes.
/// The amount's type may follow the other.
fn parse_shift(parser: &mut Parser<'_>) -> Result<(Value, Option<Value>, Value, kirin_core::Dictionary), Error> {
    let first = parser.operand()?;
    let second: Option<OperandName<'_>> = parser.eat(":").then(|| parser.operand()).transpose()?;
    let (amount, attributes) = (parser.expect(",").and_then(|()| parser.operand())?, parser.attr_dict()?);
    let ty = parser.expect(":").and_then(|()| parser.ty())?;
    let amount_type = if parser.eat(",") { parser.ty()? } else { parser.known_type(amount).unwrap_or(Type::INDEX) };
    let second = second.map(|name| parser.resolve(name, &ty)).transpose()?;
    Ok((parser.resolve(first, &ty)?, second, parser.resolve(amount, &amount_type)?, attributes))
}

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

macro_rules! shift {
    ($(#[$meta:meta])* $name:ident, $out:ident, $back:ident) => {
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(pure, elementwise, syntax)]
        #[statement(check_type = |shift, lookup| check_amount(lookup.ty(shift.amount), lookup.ty(shift.result)))]
        #[statement(meaning = |value: Option<Bits>, amount: Int, Optional(fill), ResultType(ty): ResultType| {
            funnel(value, &amount, fill, &ty, Int::$out, Int::$back)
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

macro_rules! shift_rules {
    () => {
        folder![
            #[rule(name = "by_zero", exact)]
            |x, Zero, _: Option<Any>| x,
            #[rule(name = "by_poison", exact)]
            |_, Poison, _: Option<Any>| Datum::Poison,
            #[rule(name = "by_width", exact)]
            |x, Splat(n), fill| if n.is_below(x.width() + 1) && !n.is_below(x.width()) {
                fill
            },
            #[rule(name = "past_width", exact)]
            |x, n @ Const, fill: Option<Any>| {
                let width = x.width() * (1 + u32::from(fill.is_some()));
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
    Shl, shift_left, shift_right_unsigned
}

impl Syntax for Shl {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        let (value, fill, amount, attributes) = parse_shift(parser)?;
        Ok(Self::new(value, amount, fill.map(Into::into)).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        print_shift(printer, [Some(self.value), self.fill], self.amount, self.result);
    }
}

pub(super) static LEFT: StaticFolder<Shl> = shift_rules!();

shift! {
    /// Shifts towards the bottom: `bit.shr %value, %amount` or `bit.shr %fill:%value, %amount`.
    Shr, shift_right_unsigned, shift_left
}

impl Syntax for Shr {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        let (first, second, amount, attributes) = parse_shift(parser)?;
        let fill = second.map(|_| first.into());
        Ok(Self::new(second.unwrap_or(first), amount, fill).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        print_shift(printer, [self.fill, Some(self.value)], self.amount, self.result);
    }
}

pub(super) static RIGHT: StaticFolder<Shr> = shift_rules!();
