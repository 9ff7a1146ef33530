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
            Self::OnlyIf(k) => {
                if x? {
                    y
                } else {
                    Some(k)
                }
            }
            Self::Unless(k) => {
                if x? {
                    Some(k)
                } else {
                    y
                }
            }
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

/// An operand that is a gate on two conditions: `gate(shared, other)`, or the reverse.
#[derive(Clone, Copy)]
struct Gated<'a> {
    shared: Any<'a>,
    other: Any<'a>,
    how: (Gate, Side),
}

/// Where the shared condition stands in a gate.
#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

matcher! {
    Gated<'a> {
        AndI(shared, other) if is_condition(other) => Self { shared, other, how: (Gate::Bitwise(And), Side::Left) },
        OrI(shared, other) if is_condition(other) => Self { shared, other, how: (Gate::Bitwise(Or), Side::Left) },
        Select(shared, other, Splat(k)) if is_condition(other) => Self { shared, other, how: (Gate::OnlyIf(k.is_one()), Side::Left) },
        Select(shared, Splat(k), other) if is_condition(other) => Self { shared, other, how: (Gate::Unless(k.is_one()), Side::Left) },
        Select(other, shared, Splat(k)) if is_condition(shared) => Self { shared, other, how: (Gate::OnlyIf(k.is_one()), Side::Right) },
        Select(other, Splat(k), shared) if is_condition(shared) => Self { shared, other, how: (Gate::Unless(k.is_one()), Side::Right) },
    }
}

fn is_condition(x: Any) -> bool {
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
            |Gated { shared, other: y, how: left }, Gated { shared, other: z, how: right }| {
                merged(Gate::Bitwise($operator), left, right, [shared, y, z])
            },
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
        None => Constant::new(x.ty().with_element(Type::I1), orders.equal).into(),
    })
}

static AND: StaticFolder<AndI> = bitwise!(And, |a, b| a & b);
static OR: StaticFolder<OrI> = bitwise!(Or, |a, b| a | b);
static XOR: StaticFolder<XOrI> = bitwise!(Xor, |a, b| (a | b) & !(a & b));

static SELECT: StaticFolder<Select> = folder![
    // For instance, (x || y) && (x || z) is x || (y && z).
    #[rule(name = "shared_condition_if_true", explore)]
    |Gated { shared, other: y, how: left }, Gated { shared, other: z, how: right }, Splat(k)| {
        merged(Gate::OnlyIf(k.is_one()), left, right, [shared, y, z])
    },
    // For instance, (x && y) || (!x && z) is x ? y : z.
    #[rule(name = "shared_condition_if_false", explore)]
    |Gated { shared, other: y, how: left }, Splat(k), Gated { shared, other: z, how: right }| {
        merged(Gate::Unless(k.is_one()), left, right, [shared, y, z])
    },
];
