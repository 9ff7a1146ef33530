//! What the condition of a selection says about its arms.
//!
//! An arm is chosen only where the condition holds, or only where it fails. So it may be replaced by anything that
//! equals it there, and the comparison narrows the range of the value that it tests.

use super::*;

/// What an arm comes to where a comparison holds.
#[derive(PartialEq)]
enum Arm {
    Value(Value),
    Number(Int),
}

impl Arm {
    fn of(x: Any) -> Self {
        match x.splat() {
            Some(number) => Self::Number(number),
            None => Self::Value(x.value()),
        }
    }

    /// What `arm` simplifies to, given that `holds(arm.x, bound)`.
    fn assuming(holds: IntPredicate, bound: Any, arm: Binary) -> Option<Self> {
        let Binary { operator, x, other } = arm;
        let range = x.range().refine(holds.orders(), holds.is_signed(), &bound.range());

        // A minimum or a maximum is one of its operands, if their order is known.
        if let Some(keeps) = operator.keeps_if() {
            let is_known = |order: IntPredicate| {
                let is_assumed = other == bound
                    && holds.is_signed() == order.is_signed()
                    && holds.orders().is_within(order.orders());
                is_assumed || order.always(range, other.range())
            };
            return if is_known(keeps) {
                Some(Self::of(x))
            } else if is_known(keeps.swapped()) {
                Some(Self::of(other))
            } else {
                None
            };
        }

        // A monotonic function is constant on a range if it agrees at the two ends.
        let step = WithConstant::new(operator, x, other)?;
        let is_signed = step.is_monotonic(SIGNED);
        let least = range.least(is_signed);
        let most = range.most(is_signed);
        if least == most || (step.is_monotonic(is_signed) && step.apply(&least) == step.apply(&most)) {
            return step.apply(&least).map(Self::Number);
        }

        let clears_nothing = operator == And && (KnownBits::from(range).maybe_ones() & !step.c).is_zero();
        clears_nothing.then(|| Self::of(x))
    }

    /// The arm as an operand of the type of `x`.
    fn like(self, x: Any) -> Operand {
        match self {
            Self::Value(value) => value.into(),
            Self::Number(number) => x.like(number).into(),
        }
    }
}

pub static SELECT: StaticFolder<Select> = folder![
    // (x == k ? x : y) = (x == k ? k : y)
    #[rule(name = "equal_in_arm", exact, explore)]
    |c @ CmpI { predicate: Eq, lhs: x, rhs: k @ Const }, x, y| Select::new(c, k, y),
    // For instance, (a <u 8 ? a & 7 : y) = (a <u 8 ? a : y).
    #[rule(name = "guarded_if_true", explore)]
    |c @ CmpI(a, b), Binary { operator, x: a, other }, y| {
        Select::new(c, Arm::assuming(c.predicate, b, Binary { operator, x: a, other })?.like(y), y)
    },
    // The same for the other arm, where the comparison fails.
    #[rule(name = "guarded_if_false", explore)]
    |c @ CmpI(a, b), x, Binary { operator, x: a, other }| {
        Select::new(c, x, Arm::assuming(c.predicate.negated(), b, Binary { operator, x: a, other })?.like(x))
    },
    // An arm that is right on both sides needs no selection: (a >=u 8 ? a >>u 3 : 0) = a >>u 3.
    #[rule(name = "true_arm_covers", explore)]
    |c @ CmpI(a, b), Binary { operator, x: a, other }, y| {
        covering(c.predicate.negated(), b, Binary { operator, x: a, other }, y)
    },
    // Likewise, (a <u 8 ? 0 : a >>u 3) = a >>u 3.
    #[rule(name = "false_arm_covers", explore)]
    |c @ CmpI(a, b), x, Binary { operator, x: a, other }| covering(c.predicate, b, Binary { operator, x: a, other }, x),
    // (a == b ? f(a) : y) = (a == b ? f(b) : y)
    #[rule(name = "equal_inside_arm", exact, explore)]
    |c @ CmpI { predicate: Eq, lhs: a, rhs: b }, Binary { operator, x: a, other }, y| {
        Select::new(c, operator.draft(b, other), y)
    },
];

/// `arm`, if it equals `other` where `holds(arm.x, bound)`.
fn covering(holds: IntPredicate, bound: Any, arm: Binary, other: Any) -> Option<Draft> {
    let has_constant = arm.other.splat().is_some();
    (has_constant && Arm::assuming(holds, bound, arm)? == Arm::of(other)).then(|| arm.with(arm.x))
}
