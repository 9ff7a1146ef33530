//! Logic on `i1`s, where a selection stands for a `&&` or a `||` that does not let the poison of its right side through.
//!
//! Three gates on three conditions are merged by their truth table, in which a condition is true, false or poison.

use super::*;

pub static RULES: RuleSet = RuleSet::new("arith.conditions", &[&AND, &OR, &XOR, &SELECT]);

/// `None` is poison.
type Truth = Option<bool>;

#[derive(Clone, Copy)]
enum Gate {
    Bitwise(Operator),
    /// `x ? y : k`
    OnlyIf(bool),
    /// `x ? k : y`
    Unless(bool),
}

impl Gate {
    const ALL: [Self; 7] = [
        Self::Bitwise(And),
        Self::Bitwise(Or),
        Self::Bitwise(Xor),
        Self::OnlyIf(false),
        Self::OnlyIf(true),
        Self::Unless(false),
        Self::Unless(true),
    ];

    fn apply(self, x: Truth, y: Truth) -> Truth {
        match self {
            Self::Bitwise(And) => Some(x? & y?),
            Self::Bitwise(Or) => Some(x? | y?),
            Self::Bitwise(_) => Some(x? ^ y?),
            Self::OnlyIf(_) if x? => y,
            Self::Unless(_) if !x? => y,
            Self::OnlyIf(k) | Self::Unless(k) => Some(k),
        }
    }

    fn draft(self, x: Any, y: impl Into<Operand>) -> Draft {
        let y: Operand = y.into();
        match self {
            Self::Bitwise(operator) => operator.draft(x, y),
            Self::OnlyIf(k) => Select::new(x, y, x.like(k)).erase(),
            Self::Unless(k) => Select::new(x, x.like(k), y).erase(),
        }
    }
}

/// An operand that is a gate on two conditions, of which the first is shared with another gate.
#[derive(Clone, Copy)]
struct Gated<'a>(Any<'a>, Any<'a>, (Gate, Side));

/// Where the shared condition stands in a gate.
#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

matcher! {
    Gated<'a> {
        AndI(x, y) if is_bit(y) => Self(x, y, (Gate::Bitwise(And), Side::Left)),
        OrI(x, y) if is_bit(y) => Self(x, y, (Gate::Bitwise(Or), Side::Left)),
        Select(x, y, Splat(k)) if is_bit(y) => Self(x, y, (Gate::OnlyIf(k.is_one()), Side::Left)),
        Select(x, Splat(k), y) if is_bit(y) => Self(x, y, (Gate::Unless(k.is_one()), Side::Left)),
        Select(y, x, Splat(k)) if is_bit(x) => Self(x, y, (Gate::OnlyIf(k.is_one()), Side::Right)),
        Select(y, Splat(k), x) if is_bit(x) => Self(x, y, (Gate::Unless(k.is_one()), Side::Right)),
    }
}

fn is_bit(x: Any) -> bool {
    *x.ty() == Type::I1
}

/// `outer(left(x, y), right(x, z))` in at most two statements, for `inputs` that are `[x, y, z]`.
fn merged(outer: Gate, left: (Gate, Side), right: (Gate, Side), inputs: [Any; 3]) -> Option<Draft> {
    let inner = |(gate, side): (Gate, Side), shared, other| match side {
        Side::Left => gate.apply(shared, other),
        Side::Right => gate.apply(other, shared),
    };
    let refines = |candidate: &dyn Fn([Truth; 3]) -> Truth| {
        (0..27).all(|row: usize| {
            let [x, y, z] = [row % 3, row / 3 % 3, row / 9].map(|digit| [Some(false), Some(true), None][digit]);
            let wanted = outer.apply(inner(left, x, y), inner(right, x, z));
            wanted.is_none() || candidate([x, y, z]) == wanted
        })
    };
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    for [a, b, c] in orders {
        if refines(&|row| if row[a]? { row[b] } else { row[c] }) {
            return Some(Select::new(inputs[a], inputs[b], inputs[c]).erase());
        }
    }
    for [a, b, c] in orders {
        for first in Gate::ALL {
            for second in Gate::ALL {
                if refines(&|row| first.apply(row[a], second.apply(row[b], row[c]))) {
                    return Some(first.draft(inputs[a], second.draft(inputs[b], inputs[c])));
                }
            }
        }
    }
    None
}

/// The rules of a bitwise statement, which does `$combine` to the orders that its operands accept.
macro_rules! bitwise {
    ($operator:ident, $combine:expr) => {
        folder![
            // For instance, (x && y) | (x & z) is x && (y | z).
            #[rule(name = "shared_condition", explore)]
            |Gated(x, y, left), Gated(x, z, right)| { merged(Gate::Bitwise($operator), left, right, [x, y, z]) },
            // For instance, x < y | x == y is x <= y.
            #[rule(name = "same_operands", explore)]
            |a @ CmpI(x, y), b @ CmpI(x, y)| one_comparison(a.predicate, b.predicate, $combine, x, y),
        ]
    };
}

/// `a(x, y)` and `b(x, y)`, combined.
fn one_comparison(
    a: IntPredicate,
    b: IntPredicate,
    combine: fn(Orders, Orders) -> Orders,
    x: Any,
    y: Any,
) -> Option<Operand> {
    if !a.agrees_in_sign(b) && !b.is_equality() {
        return None;
    }
    let orders = combine(a.orders(), b.orders());
    Some(match orders.predicate(a.is_signed() || b.is_signed()) {
        Some(predicate) => CmpI::new(predicate, x, y).into(),
        None => truth(x, orders.equal),
    })
}

/// The rule of `$operator`, for which `$unit` leaves the other operand as it is.
macro_rules! implied {
    ($operator:ident, $unit:literal) => {
        folder![
            // Where x is k, the ranges may decide cmp(x, y). So x != 0 & x >u y is x >u y, and x == 0 & x >u y is false.
            #[rule(name = "implied", explore)]
            |test @ CmpI { predicate: equality @ (Eq | Ne), lhs: x, rhs: k @ Const },
             other @ CmpI { predicate, lhs: x, rhs: y }| {
                let at_k = predicate.decided_by(k.range().orders_to(y.range(), predicate.is_signed()))?;
                if (equality == Eq) == $unit {
                    Some(Operand::from($operator.draft(test, truth(x, at_k))))
                } else {
                    (at_k != $unit).then(|| other.into())
                }
            }
        ]
    };
}

static AND: StaticFolder<AndI> = folder![..bitwise!(And, |a, b| a & b), ..implied!(And, true)];
static OR: StaticFolder<OrI> = folder![..bitwise!(Or, |a, b| a | b), ..implied!(Or, false)];
static XOR: StaticFolder<XOrI> = bitwise!(Xor, |a, b| (a | b) & !(a & b));

/// An operand that compares `x`, or something that is poison just where `x` is, with `bound`.
#[derive(Clone, Copy)]
struct Compared<'a> {
    x: Any<'a>,
    bound: Any<'a>,
}

matcher! {
    Compared<'a> {
        CmpI(x, bound) => Self { x, bound },
        CmpI(AndI(x, Const), bound) => Self { x, bound },
        CmpI(AddI { lhs: x, rhs: Const, overflow }, bound) if overflow.wraps() => Self { x, bound },
    }
}

static SELECT: StaticFolder<Select> = folder![
    // (a ? b : false) = a & b, and (a ? b : true) = !a | b, if b is poison only where a is.
    #[rule(name = "eager_if_true", exact, explore)]
    |a @ Compared { x, bound: y }, b @ Compared { x, bound: z }, Splat(k)| if y == z || z.splat().is_some() {
        if k.is_zero() { And.draft(a, b) } else { Or.draft(not(a.any()), b) }
    },
    // (a ? true : b) = a | b, and (a ? false : b) = !a & b, likewise.
    #[rule(name = "eager_if_false", exact, explore)]
    |a @ Compared { x, bound: y }, Splat(k), b @ Compared { x, bound: z }| if y == z || z.splat().is_some() {
        if k.is_zero() { And.draft(not(a.any()), b) } else { Or.draft(a, b) }
    },
    // For instance, (x || y) && (x || z) is x || (y && z).
    #[rule(name = "shared_condition_if_true", explore)]
    |Gated(x, y, left), Gated(x, z, right), Splat(k)| { merged(Gate::OnlyIf(k.is_one()), left, right, [x, y, z]) },
    // For instance, (x && y) || (!x && z) is x ? y : z.
    #[rule(name = "shared_condition_if_false", explore)]
    |Gated(x, y, left), Splat(k), Gated(x, z, right)| { merged(Gate::Unless(k.is_one()), left, right, [x, y, z]) },
];
