//! Float arithmetic, bit for bit as IEEE 754 has it.

use std::cmp::Ordering;

use kirin_fold::prelude::*;

use super::FastMath;

/// Accepts the floats that have arithmetic. Statements on the others are left as they are.
pub(super) struct Ieee;

impl TypeConstraint for Ieee {
    fn expected() -> String {
        "a float with arithmetic".into()
    }

    fn accepts(ty: &Type) -> bool {
        ty.element().float_format().is_some()
    }
}

macro_rules! arithmetic {
    ($(#[$meta:meta])* $name:ident, $operation:expr) => {
        binary! {
            $(#[$meta])*
            #[statement(format = "$lhs, $rhs (fastmath$fastmath)? : type($result)")]
            #[statement(traits(super::fastmath::APPROXIMATE))]
            #[statement(meaning = |this: &Self, a: Float, b: Float| {
                let operation: fn(Float, Float) -> Float = $operation;
                this.fastmath.allow(&[a, b], operation(a, b))
            })]
            $name: FloatLike {
                /// What it may assume.
                #[attribute(default)]
                pub fastmath: FastMath,
            }
        }
    };
}

/// Flips the sign bit.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(name = "negf", pure, elementwise, format = "$input (fastmath$fastmath)? : type($result)")]
#[statement(meaning = |neg: &Self, a: Float| neg.fastmath.allow(&[a], -a), traits(traits::KeepsNans))]
pub struct NegF {
    /// The operand.
    #[operand(T: FloatLike)]
    pub input: Value,
    /// The result.
    #[result(T)]
    pub result: Value,
    /// What it may assume.
    #[attribute(default)]
    pub fastmath: FastMath,
}

static NEG: StaticFolder<NegF> = folder![
    ..poison_in_poison_out(),
    // -(-x) = x
    #[rule(name = "twice")]
    |NegF(x @ Typed::<Ieee>)| x,
];

arithmetic! {
    /// Float addition.
    #[statement(name = "addf", commutative, cost = 3)]
    AddF, |a, b| a + b
}

static ADD: StaticFolder<AddF> = folder![
    ..poison_in_poison_out(),
    // x + -0.0 = x. Adding 0.0 turns -0.0 into 0.0, so that needs `nsz`.
    #[rule(name = "zero")]
    |x, c @ Const, Op(add)| if c
        .all(|c: Float| c.is_zero() && (c.is_negative() || add.fastmath.contains(FastMath::NSZ)))
    {
        x
    },
    // x + -y = x - y
    #[rule(name = "negated")]
    |x, NegF(y @ Typed::<Ieee>), Op(add)| SubF::new_with(x, y, add.fastmath),
];

arithmetic! {
    /// Float subtraction.
    #[statement(name = "subf", cost = 3)]
    SubF, |a, b| a - b
}

static SUB: StaticFolder<SubF> = folder![
    ..poison_in_poison_out(),
    // x - 0.0 = x. Subtracting -0.0 turns -0.0 into 0.0, so that needs `nsz`.
    #[rule(name = "zero")]
    |x, c @ Const, Op(sub)| if c
        .all(|c: Float| c.is_zero() && (!c.is_negative() || sub.fastmath.contains(FastMath::NSZ)))
    {
        x
    },
    // x - x = 0.0, but for an infinity or a NaN, where it is a NaN.
    #[rule(name = "same")]
    |x @ Typed::<Ieee>, y, Op(sub)| if x == y && sub.fastmath.contains(FastMath::NNAN) {
        x.number(0)
    },
    // x - -y = x + y
    #[rule(name = "negated")]
    |x, NegF(y @ Typed::<Ieee>), Op(sub)| AddF::new_with(x, y, sub.fastmath),
];

macro_rules! product_rules {
    ($statement:ident) => {
        folder![
            ..poison_in_poison_out(),
            #[rule(name = "one")]
            |x, One| x,
            // -x * -y = x * y, and -x / -y = x / y
            #[rule(name = "both_negated")]
            |NegF(x @ Typed::<Ieee>), NegF(y @ Typed::<Ieee>), Op(this)| $statement::new_with(x, y, this.fastmath),
        ]
    };
}

arithmetic! {
    /// Float multiplication.
    #[statement(name = "mulf", commutative, cost = 4)]
    MulF, |a, b| a * b
}

static MUL: StaticFolder<MulF> = folder![
    ..product_rules!(MulF),
    // x * 0.0 = 0.0, up to the sign, and but for an infinity or a NaN.
    #[rule(name = "zero")]
    |_, c @ Const, Op(mul)| if mul.fastmath.contains(FastMath::NNAN | FastMath::NSZ) && c.all(Float::is_zero) {
        c
    },
];

arithmetic! {
    /// Float division.
    #[statement(name = "divf", cost = 15)]
    DivF, |a, b| a / b
}

static DIV: StaticFolder<DivF> = product_rules!(DivF);

arithmetic! {
    /// The remainder of division towards zero, as C's `fmod`.
    #[statement(name = "remf", cost = 30)]
    RemF, |a, b| a % b
}

static REM: StaticFolder<RemF> = poison_in_poison_out();

/// The operand that is `wanted` of the other, with -0.0 below 0.0. A NaN wins if `nan_wins`, and otherwise loses.
pub(crate) fn extremum(a: Float, b: Float, wanted: Ordering, nan_wins: bool) -> Float {
    match a.compare(b).map(|order| order.then(b.is_negative().cmp(&a.is_negative()))) {
        Some(order) if order == wanted => a,
        Some(_) => b,
        None if (a.is_nan() && b.is_nan()) || nan_wins => a + b,
        None if a.is_nan() => b,
        None => a,
    }
}

macro_rules! extremum {
    ($(#[$meta:meta])* $name:ident, $folder:ident, $wanted:ident, nan_wins: $nan_wins:literal) => {
        binary! {
            $(#[$meta])*
            #[statement(commutative, cost = 3, format = "$lhs, $rhs (fastmath$fastmath)? : type($result)")]
            #[statement(meaning = |this: &Self, a: Float, b: Float| {
                let is_sign_open = !$nan_wins && a.is_zero() && a == -b;
                let flags = if is_sign_open { this.fastmath | FastMath::NSZ } else { this.fastmath };
                flags.allow(&[a, b], extremum(a, b, Ordering::$wanted, $nan_wins))
            })]
            $name: FloatLike {
                /// What it may assume.
                #[attribute(default)]
                pub fastmath: FastMath,
            }
        }

        static $folder: StaticFolder<$name> = folder![
            ..poison_in_poison_out(),
            #[rule(name = "same")]
            |x: Typed<Ieee>, y| if x == y { x },
            // max(x, -inf) = x where a NaN wins, and max(x, NaN) = x where it loses. So for min, with +inf.
            #[rule(name = "never_picked")]
            |x, c @ Const| {
                let always_loses = |c: Float| c.is_infinite() && c.is_negative() == Ordering::$wanted.is_gt();
                if c.all(|c: Float| if $nan_wins { always_loses(c) } else { c.is_nan() }) { x }
            },
        ];
    };
}

extremum! {
    /// The greater, with -0.0 below 0.0; a NaN if either is one.
    #[statement(name = "maximumf")]
    MaximumF, MAXIMUM, Greater, nan_wins: true
}

extremum! {
    /// The lesser, with -0.0 below 0.0; a NaN if either is one.
    #[statement(name = "minimumf")]
    MinimumF, MINIMUM, Less, nan_wins: true
}

extremum! {
    /// The greater, or the one that is no NaN. Of two zeros it may give either.
    #[statement(name = "maxnumf")]
    MaxNumF, MAX_NUMBER, Greater, nan_wins: false
}

extremum! {
    /// The lesser, or the one that is no NaN. Of two zeros it may give either.
    #[statement(name = "minnumf")]
    MinNumF, MIN_NUMBER, Less, nan_wins: false
}

pub(super) static RULES: RuleSet =
    RuleSet::new("arith.float", &[&NEG, &ADD, &SUB, &MUL, &DIV, &REM, &MAXIMUM, &MINIMUM, &MAX_NUMBER, &MIN_NUMBER]);
