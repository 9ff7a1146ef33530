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
    |c @ CmpI(x, k @ Const), x, y| if c.predicate == Eq {
        Select::new(c, k, y)
    },
    // For instance, (a <u 8 ? a & 7 : y) = (a <u 8 ? a : y).
    #[rule(name = "guarded_if_true", explore)]
    |c @ CmpI(a, b), x @ Binary, y| if x.x == a {
        Select::new(c, Arm::assuming(c.predicate, b, x)?.like(y), y)
    },
    // The same for the other arm, where the comparison fails.
    #[rule(name = "guarded_if_false", explore)]
    |c @ CmpI(a, b), x, y @ Binary| if y.x == a {
        Select::new(c, x, Arm::assuming(c.predicate.negated(), b, y)?.like(x))
    },
    // An arm that is right on both sides needs no selection: (a >=u 8 ? a >>u 3 : 0) = a >>u 3.
    #[rule(name = "true_arm_covers", explore)]
    |c @ CmpI(a, b), x @ Binary, y| covering(c.predicate.negated(), a, b, x, y),
    // Likewise, (a <u 8 ? 0 : a >>u 3) = a >>u 3.
    #[rule(name = "false_arm_covers", explore)]
    |c @ CmpI(a, b), x, y @ Binary| covering(c.predicate, a, b, y, x),
    // (a == b ? f(a) : y) = (a == b ? f(b) : y)
    #[rule(name = "equal_inside_arm", exact, explore)]
    |c @ CmpI(a, b), x @ Binary, y| if c.predicate == Eq && x.x == a {
        Select::new(c, x.with(b), y)
    },
];

/// `arm`, if it is a function of `a` that equals `other` where `holds(a, b)`.
fn covering(holds: IntPredicate, a: Any, b: Any, arm: Binary, other: Any) -> Option<Draft> {
    if arm.x != a || arm.other.splat().is_none() {
        return None;
    }
    (Arm::assuming(holds, b, arm)? == Arm::of(other)).then(|| arm.with(a))
}
