//! The statements of two indices.

use kirin_core::meaning::IsFolding;
use kirin_fold::prelude::*;

use super::{NARROW, WIDE, require_portable};
use crate::arith::{Division, is_safe_divisor};

/// An operation at any width. `None` is poison.
type Operation = fn(Option<Int>, Option<Int>) -> Result<Option<Int>, Fault>;

/// `operation` on wide indices. It is folded only if narrow ones would give the same, truncated.
fn at_both_widths(
    operation: Operation,
    is_folding: IsFolding,
    a: Option<Int>,
    b: Option<Int>,
) -> Result<Option<Int>, Fault> {
    let truncate = |value: &Option<Int>| value.as_ref().map(|value| value.resize(NARROW, UNSIGNED));
    let wide = operation(a.clone(), b.clone())?;
    require_portable(is_folding, || {
        operation(truncate(&a), truncate(&b)).is_ok_and(|narrow| narrow == truncate(&wide))
    })?;
    Ok(wide)
}

/// Declares a statement of two indices. Use it directly if the low bits of the result depend only on those of the
/// operands.
macro_rules! binary {
    ($doc:literal, $name:ident $text:literal $(#[$meta:meta])*, $meaning:expr) => {
        #[doc = $doc]
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(name = $text, pure, format = "$lhs, $rhs", meaning = $meaning)]
        $(#[$meta])*
        pub struct $name {
            /// The left operand.
            #[operand(= Type::INDEX)]
            pub lhs: Value,
            /// The right operand.
            #[operand(= Type::INDEX)]
            pub rhs: Value,
            /// The result.
            #[result(= Type::INDEX)]
            pub result: Value,
        }
    };
}

/// Declares one whose low bits depend on the operands' high bits, and so on the width.
macro_rules! sensitive {
    ($doc:literal, $name:ident $text:literal $(#[$meta:meta])*, $operation:expr) => {
        binary!($doc, $name $text $(#[$meta])*, |is_folding: IsFolding, a: Option<Int>, b: Option<Int>| {
            const OPERATION: fn(Int, Int) -> Option<Int> = $operation;
            at_both_widths(|a, b| Ok(a.zip(b).and_then(|(a, b)| OPERATION(a, b))), is_folding, a, b)
        });
    };
}

/// Declares a division or a remainder, whose result is `$part` of a [`Division`].
macro_rules! division {
    ($doc:literal, $name:ident $text:literal, $is_signed:ident, $part:expr) => {
        binary!(
            $doc,
            $name $text #[statement(cost = 20, speculatable_if = |this, lookup| is_safe_at_both_widths(lookup, this.rhs, $is_signed))],
            |is_folding: IsFolding, a: Option<Int>, b: Option<Int>| {
                at_both_widths(|a, b| Ok(Division::new(a, b, $is_signed)?.map($part)), is_folding, a, b)
            }
        );
    };
}

/// Whether `divisor` is a safe constant, and the same number at either width.
fn is_safe_at_both_widths(lookup: &dyn Lookup, divisor: Value, is_signed: bool) -> bool {
    let fits = |int: Int| int.resize(NARROW, SIGNED).resize(WIDE, SIGNED) == int;
    is_safe_divisor(lookup, divisor, is_signed) && lookup.constant(divisor).is_some_and(|known| known.all(fits))
}

fn shift_left(a: Int, amount: Int) -> Option<Int> {
    amount.is_below(a.width()).then(|| a << amount)
}

fn shift_right(a: Int, amount: Int, is_signed: bool) -> Option<Int> {
    amount.is_below(a.width()).then(|| a.shift_right(&amount, is_signed))
}

binary!("The sum.", Add "add" #[statement(commutative)], |a: Int, b: Int| a + b);
binary!("The difference.", Sub "sub", |a: Int, b: Int| a - b);
binary!("The product.", Mul "mul" #[statement(commutative, cost = 3)], |a: Int, b: Int| a * b);
binary!("The bits that both have.", And "and" #[statement(commutative)], |a: Int, b: Int| a & b);
binary!("The bits that either has.", Or "or" #[statement(commutative)], |a: Int, b: Int| a | b);
binary!("The bits in which they differ.", Xor "xor" #[statement(commutative)], |a: Int, b: Int| a ^ b);
division!("The signed quotient, rounded towards zero.", DivS "divs", SIGNED, |division| division.quotient);
division!("The unsigned quotient.", DivU "divu", UNSIGNED, |division| division.quotient);
division!("The signed quotient, rounded up.", CeilDivS "ceildivs", SIGNED, Division::ceiling);
division!("The unsigned quotient, rounded up.", CeilDivU "ceildivu", UNSIGNED, Division::ceiling);
division!("The signed quotient, rounded down.", FloorDivS "floordivs", SIGNED, Division::floor);
division!("The remainder, with the dividend's sign.", RemS "rems", SIGNED, |division| division.remainder);
division!("The unsigned remainder.", RemU "remu", UNSIGNED, |division| division.remainder);
sensitive!("The signed maximum.", MaxS "maxs" #[statement(commutative)], |a, b| Some(a.greater(&b, SIGNED)));
sensitive!("The unsigned maximum.", MaxU "maxu" #[statement(commutative)], |a, b| Some(a.greater(&b, UNSIGNED)));
sensitive!("The signed minimum.", MinS "mins" #[statement(commutative)], |a, b| Some(a.lesser(&b, SIGNED)));
sensitive!("The unsigned minimum.", MinU "minu" #[statement(commutative)], |a, b| Some(a.lesser(&b, UNSIGNED)));
sensitive!("A shift to the left; poison by the width or more.", Shl "shl", shift_left);
sensitive!("A signed shift to the right; poison by the width or more.", ShrS "shrs", |a, n| shift_right(a, n, SIGNED));
sensitive!("An unsigned shift to the right; poison by the width or more.", ShrU "shru", |a, n| shift_right(a, n, UNSIGNED));

/// The rule `(x op a) op b = x op (a op b)`. It declines if `a op b` depends on the width, and so does not fold.
macro_rules! associative {
    ($name:ident) => {
        &const {
            let folder: StaticFolder<$name> = folder![
                #[rule(name = "merge_constants")]
                |$name(x, a @ Const), b @ Const, build @ Build| $name::new(x, build.evaluate($name::new(a, b))?),
            ];
            folder
        }
    };
}

static ADD: StaticFolder<Add> = folder![
    #[rule(name = "zero", exact)]
    |x, Zero| x
];
static SUB: StaticFolder<Sub> = folder![
    #[rule(name = "zero", exact)]
    |x, Zero| x,
    #[rule(name = "same")]
    |x, x| x.number(0)
];
static MUL: StaticFolder<Mul> = folder![
    #[rule(name = "one", exact)]
    |x, One| x,
    #[rule(name = "zero")]
    |_, zero @ Zero| zero
];

pub(super) static RULES: RuleSet = RuleSet::new(
    "index",
    &[
        &ADD,
        &SUB,
        &MUL,
        associative!(Add),
        associative!(Mul),
        associative!(And),
        associative!(Or),
        associative!(Xor),
        associative!(MaxS),
        associative!(MaxU),
        associative!(MinS),
        associative!(MinU),
    ],
);
