//! The folds of `comb`. A rule that drops an operand is not `exact`, since that operand may be poison.

use kirin_fold::prelude::*;

use crate::comb::{Add, And, Concat, Extract, ICmp, Mux, Or, Xor};

pub static ALL: RuleSet = RuleSet::new("comb-folds", &[&AND, &OR, &XOR, &ADD, &CONCAT, &EXTRACT, &MUX, &ICMP]);

/// `rest` and one more, as the operands of a new statement.
fn with(rest: Vec<Any<'_>>, last: impl Into<Operand>) -> Vec<Operand> {
    rest.into_iter().map(Operand::from).chain([last.into()]).collect()
}

/// A gate needs two inputs, so one alone stands for itself.
fn gate<S>(new: fn(Vec<Operand>) -> Draft<S>, inputs: Vec<impl Into<Operand>>) -> Operand {
    let mut inputs: Vec<Operand> = inputs.into_iter().map(Into::into).collect();
    if inputs.len() == 1 { inputs.remove(0) } else { new(inputs).into() }
}

static AND: StaticFolder<And> = folder![
    #[rule(name = "zero")]
    |zero @ Zero, ..| zero,
    #[rule(name = "ones", exact)]
    |Ones, rest @ ..| gate(And::new, rest),
    #[rule(name = "repeat", exact)]
    |x, x, rest @ ..| gate(And::new, with(rest, x)),
    #[rule(name = "complement")]
    |x, Xor(x, Ones), ..| x.number(0),
    #[rule(name = "constants", exact)]
    |a @ Const, b @ Const, rest @ ..| gate(And::new, with(rest, And::new([a, b]))),
    // `Sole`, or the inner gate would stay and its work be done twice.
    #[rule(name = "flatten", exact)]
    |Sole(And(inner @ ..)), rest @ ..| And::new([rest, inner].concat()),
];

static OR: StaticFolder<Or> = folder![
    #[rule(name = "ones")]
    |ones @ Ones, ..| ones,
    #[rule(name = "zero", exact)]
    |Zero, rest @ ..| gate(Or::new, rest),
    #[rule(name = "repeat", exact)]
    |x, x, rest @ ..| gate(Or::new, with(rest, x)),
    #[rule(name = "complement")]
    |x, Xor(x, Ones), ..| x.number(-1),
    #[rule(name = "constants", exact)]
    |a @ Const, b @ Const, rest @ ..| gate(Or::new, with(rest, Or::new([a, b]))),
    #[rule(name = "flatten", exact)]
    |Sole(Or(inner @ ..)), rest @ ..| Or::new([rest, inner].concat()),
];

static XOR: StaticFolder<Xor> = folder![
    #[rule(name = "zero", exact)]
    |Zero, rest @ ..| gate(Xor::new, rest),
    // The zero keeps the list from being empty; `zero` takes it away.
    #[rule(name = "cancel")]
    |x, x, rest @ ..| gate(Xor::new, with(rest, x.number(0))),
    #[rule(name = "constants", exact)]
    |a @ Const, b @ Const, rest @ ..| gate(Xor::new, with(rest, Xor::new([a, b]))),
    #[rule(name = "flatten", exact)]
    |Sole(Xor(inner @ ..)), rest @ ..| Xor::new([rest, inner].concat()),
];

static ADD: StaticFolder<Add> = folder![
    #[rule(name = "zero", exact)]
    |Zero, rest @ ..| gate(Add::new, rest),
    #[rule(name = "constants", exact)]
    |a @ Const, b @ Const, rest @ ..| gate(Add::new, with(rest, Add::new([a, b]))),
    #[rule(name = "flatten", exact)]
    |Sole(Add(inner @ ..)), rest @ ..| Add::new([rest, inner].concat()),
];

static CONCAT: StaticFolder<Concat> = folder![
    #[rule(name = "single", exact)]
    |x| x,
    #[rule(name = "flatten", exact)]
    |before @ .., Concat(inner @ ..), after @ ..| Concat::new([before, inner, after].concat()),
    // concat(x[7:4], x[3:0]) = x[7:0]
    #[rule(name = "adjacent", exact)]
    |before @ .., high @ Extract(x), low @ Extract(x), after @ ..| if high.low == low.low + low.width() {
        let mut inputs = with(before, Extract::new(x, low.low, Type::int(high.width() + low.width())));
        inputs.extend(after.into_iter().map(Operand::from));
        Concat::new(inputs)
    },
];

static EXTRACT: StaticFolder<Extract> = folder![
    #[rule(name = "whole", exact)]
    |x, build @ Build| if x.ty() == build.result_type() {
        x
    },
    #[rule(name = "of_extract", exact)]
    |inner @ Extract(x), Op(outer), build @ Build| Extract::new(x, inner.low + outer.low, build.result_type().clone()),
    #[rule(name = "of_concat")]
    |Concat(parts @ ..), Op(extract), build @ Build| slice(&parts, extract.low, build.result_type().int_width()?),
];

/// The bits `low..low + width` of a concatenation, taken from just the parts that they lie in.
fn slice(parts: &[Any<'_>], low: u32, width: u32) -> Draft<Concat> {
    let mut pieces = Vec::new();
    // The position of the lowest bit of each part.
    let mut start = 0;
    for &part in parts.iter().rev() {
        let from = low.max(start);
        let to = (low + width).min(start + part.width());
        if from < to {
            pieces.push(Extract::new(part, from - start, Type::int(to - from)));
        }
        start += part.width();
    }
    Concat::new(pieces.into_iter().rev())
}

static MUX: StaticFolder<Mux> = folder![
    #[rule(name = "true", exact)]
    |One, x, _| x,
    #[rule(name = "false", exact)]
    |Zero, _, y| y,
    #[rule(name = "same")]
    |_, x, x| x,
    #[rule(name = "condition", exact)]
    |c, one @ One, Zero| if one.width() == 1 {
        c
    },
    #[rule(name = "negated", exact)]
    |Xor(c, Ones), x, y| Mux::new(c, y, x),
    #[rule(name = "nested_true", exact)]
    |c, Mux(c, x, _), y| Mux::new(c, x, y),
    #[rule(name = "nested_false", exact)]
    |c, x, Mux(c, _, y)| Mux::new(c, x, y),
];

static ICMP: StaticFolder<ICmp> = folder![
    // Any value compares with itself as zero does.
    #[rule(name = "same")]
    |x, x, Op(cmp)| cmp.predicate.holds(&Int::zero(1), &Int::zero(1)),
    #[rule(name = "constant_last", exact)]
    |c @ Const, x, Op(cmp)| if x.as_constant().is_none() {
        ICmp::new(cmp.predicate.swapped(), x, c)
    },
];
