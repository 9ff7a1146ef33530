//! The statements of two indices.

use kirin_core::meaning::IsFolding;
use kirin_fold::prelude::*;

use super::{NARROW, portable};
use crate::arith::{Division, is_safe_divisor};

type Operation = fn(Option<Int>, Option<Int>) -> Result<Option<Int>, Fault>;

fn at_both_widths(
    operation: Operation,
    is_folding: IsFolding,
    a: Option<Int>,
    b: Option<Int>,
) -> Result<Option<Int>, Fault> {
    let cut = |value: &Option<Int>| value.as_ref().map(|value| value.resize(NARROW, false));
    let wide = operation(a.clone(), b.clone())?;
    portable(is_folding, || operation(cut(&a), cut(&b)).is_ok_and(|narrow| narrow == cut(&wide))).map(|()| wide)
}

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

/// For an operation whose low bits depend on the operands' high bits.
macro_rules! sensitive {
    ($doc:literal, $name:ident $text:literal $(#[$meta:meta])*, $operation:expr) => {
        binary!($doc, $name $text $(#[$meta])*, |is_folding: IsFolding, a: Option<Int>, b: Option<Int>| {
            const OPERATION: fn(Int, Int) -> Option<Int> = $operation;
            at_both_widths(|a, b| Ok(a.zip(b).and_then(|(a, b)| OPERATION(a, b))), is_folding, a, b)
        });
    };
}

macro_rules! division {
    ($doc:literal, $name:ident $text:literal, $is_signed:literal, $part:expr) => {
        binary!(
            $doc,
            $name $text #[statement(cost = 20, speculatable_if = |this, lookup| is_safe_divisor(lookup, this.rhs, $is_signed) && fits(lookup, this.rhs))],
            |is_folding: IsFolding, a: Option<Int>, b: Option<Int>| {
                at_both_widths(|a, b| Ok(Division::new(a, b, $is_signed)?.map($part)), is_folding, a, b)
            }
        );
    };
}

/// Whether the constant is the same number at either width.
fn fits(lookup: &dyn Lookup, value: Value) -> bool {
    lookup.constant(value).is_some_and(|known| known.all(|int: Int| int.resize(NARROW, true).resize(64, true) == int))
}

binary!("The sum.", Add "add" #[statement(commutative)], |a: Int, b: Int| a + b);
binary!("The difference.", Sub "sub", |a: Int, b: Int| a - b);
binary!("The product.", Mul "mul" #[statement(commutative, cost = 3)], |a: Int, b: Int| a * b);
binary!("The bits that both have.", And "and" #[statement(commutative)], |a: Int, b: Int| a & b);
binary!("The bits that either has.", Or "or" #[statement(commutative)], |a: Int, b: Int| a | b);
binary!("The bits in which they differ.", Xor "xor" #[statement(commutative)], |a: Int, b: Int| a ^ b);
division!("The signed quotient, rounded towards zero.", DivS "divs", true, |division| division.quotient);
division!("The unsigned quotient.", DivU "divu", false, |division| division.quotient);
division!("The signed quotient, rounded up.", CeilDivS "ceildivs", true, Division::ceiling);
division!("The unsigned quotient, rounded up.", CeilDivU "ceildivu", false, Division::ceiling);
division!("The signed quotient, rounded down.", FloorDivS "floordivs", true, Division::floor);
division!("The remainder, with the dividend's sign.", RemS "rems", true, |division| division.remainder);
division!("The unsigned remainder.", RemU "remu", false, |division| division.remainder);
sensitive!("The signed maximum.", MaxS "maxs" #[statement(commutative)], |a, b| Some(a.greater(&b, true)));
sensitive!("The unsigned maximum.", MaxU "maxu" #[statement(commutative)], |a, b| Some(a.greater(&b, false)));
sensitive!("The signed minimum.", MinS "mins" #[statement(commutative)], |a, b| Some(a.lesser(&b, true)));
sensitive!("The unsigned minimum.", MinU "minu" #[statement(commutative)], |a, b| Some(a.lesser(&b, false)));
sensitive!("A shift to the left; poison by the width or more.", Shl "shl", |a, n| n.is_below(a.width()).then(|| a << n));
sensitive!("A signed shift to the right; poison by the width or more.", ShrS "shrs", |a, n| n.is_below(a.width()).then(|| a.shift_right(&n, true)));
sensitive!("An unsigned shift to the right; poison by the width or more.", ShrU "shru", |a, n| n.is_below(a.width()).then(|| a.shift_right(&n, false)));

/// Two constants merge only if they fold.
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
