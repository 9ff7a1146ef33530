//! What the condition of a selection says about its arms.

use super::*;

/// What an arm comes to where a comparison holds.
#[derive(PartialEq)]
enum Arm {
    Value(Value),
    Number(Int),
}

impl Arm {
    fn of(x: Any) -> Self {
        x.splat().map_or(Self::Value(x.value()), Self::Number)
    }

    /// `arm`, where `holds` of its `x` and of `b`.
    fn under(holds: IntPredicate, b: Any, Binary { operator, x, other }: Binary) -> Option<Self> {
        let range = x.range().refine(holds.orders(), holds.is_signed(), &b.range());
        if let Some(keeps) = operator.keeps_if() {
            let is_said = |when: IntPredicate| {
                other == b && holds.is_signed() == when.is_signed() && holds.orders().is_within(when.orders())
            };
            let mut choices = [(keeps, x), (keeps.swapped(), other)].into_iter();
            return Some(Self::of(choices.find(|&(when, _)| is_said(when) || when.always(range, other.range()))?.1));
        }
        let step = Step::new(operator, x, other)?;
        let sign = step.rises(true);
        let (least, most) = (range.least(sign), range.most(sign));
        if least == most || (step.rises(sign) && step.at(&least) == step.at(&most)) {
            return step.at(&least).map(Self::Number);
        }
        (operator == And && (KnownBits::from(range).maybe_ones() & !step.c).is_zero()).then(|| Self::of(x))
    }

    fn like(self, x: Any) -> Operand {
        match self {
            Self::Value(value) => value.into(),
            Self::Number(number) => x.like(number).into(),
        }
    }
}

pub static SELECT: StaticFolder<Select> = folder![
    #[rule(name = "equal_in_arm", exact, explore)]
    |c @ CmpI(x, k @ Const), x, y| if c.predicate == Eq {
        Select::new(c, k, y)
    },
    #[rule(name = "guarded_if_true", explore)]
    |c @ CmpI(a, b), x @ Binary, y| if x.x == a {
        Select::new(c, Arm::under(c.predicate, b, x)?.like(y), y)
    },
    #[rule(name = "guarded_if_false", explore)]
    |c @ CmpI(a, b), x, y @ Binary| if y.x == a {
        Select::new(c, x, Arm::under(c.predicate.negated(), b, y)?.like(x))
    },
    // a < 8 ? 0 : a >> 3 is a >> 3.
    #[rule(name = "true_arm_covers", explore)]
    |c @ CmpI(a, b), x @ Binary, y| covering(c.predicate.negated(), a, b, x, y),
    #[rule(name = "false_arm_covers", explore)]
    |c @ CmpI(a, b), x, y @ Binary| covering(c.predicate, a, b, y, x),
    #[rule(name = "equal_inside_arm", exact, explore)]
    |c @ CmpI(a, b), x @ Binary, y| if c.predicate == Eq && x.x == a {
        Select::new(c, x.with(b), y)
    },
];

/// `arm`, if it equals `other` where `holds` of `a` and `b`.
fn covering(holds: IntPredicate, a: Any, b: Any, arm: Binary, other: Any) -> Option<Draft> {
    (arm.x == a && arm.other.splat().is_some() && Arm::under(holds, b, arm)? == Arm::of(other)).then(|| arm.with(a))
}
