//! The functions of integers.

use kirin_fold::prelude::*;

use crate::arith::SubI;

macro_rules! unary {
    ($doc:literal, $name:ident $text:literal, $meaning:expr) => {
        uniform!($doc, $name $text, IntLike, "$input : type($result)", (input), $meaning);
    };
}

unary!("The magnitude. That of the least value is the least value.", AbsI "absi", |a: Int| a.greater(&(a.like(0) - &a), SIGNED));
unary!("How many zeros lie above the highest one.", CountLeadingZeros "ctlz", |a: Int| a.ctlz());
unary!("How many zeros lie below the lowest one.", CountTrailingZeros "cttz", |a: Int| a.cttz());
unary!("How many ones it has.", CtPop "ctpop", |a: Int| a.ctpop());
uniform!(
    "The first to the power of the second, both signed, rounded towards zero. A negative power of zero is undefined.",
    IPowI "ipowi", IntLike, "$lhs, $rhs : type($result)", (lhs, rhs), power; statement(pinned, cost = 40)
);

/// Exponentiation by squaring. `None` is poison, which may be a zero base or a negative exponent.
fn power(base: Option<Int>, exponent: Option<Int>) -> Result<Option<Int>, Fault> {
    if base.as_ref().is_none_or(Int::is_zero) && exponent.as_ref().is_none_or(Int::is_negative) {
        return Err(Fault::undefined("a negative power of zero"));
    }
    let Some((mut square, mut exponent)) = base.zip(exponent) else { return Ok(None) };
    // A reciprocal is rounded to 0, except those of 1 and -1, where only the exponent's parity counts.
    if exponent.is_negative() && !square.is_one() && !square.is_ones() {
        return Ok(Some(square.like(0)));
    }
    let mut product = square.like(1);
    // The squares of any number soon reach 0 or 1, so a wide exponent costs little.
    while !exponent.is_zero() && !square.is_one() {
        if !(&exponent & exponent.like(1)).is_zero() {
            product = product * &square;
        }
        square = &square * &square;
        exponent = exponent.shift_right_unsigned(1);
    }
    Ok(Some(product))
}

static ABS: StaticFolder<AbsI> = folder![
    ..poison_in_poison_out(),
    #[rule(name = "twice", exact)]
    |inner @ AbsI(_)| inner,
    // abs(0 - x) = abs(x)
    #[rule(name = "negated")]
    |SubI(Zero, x)| AbsI::new(x),
];

pub(super) static RULES: RuleSet = RuleSet::new("math.integer", &[&ABS]);
