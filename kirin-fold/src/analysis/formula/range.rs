//! The unsigned values that a term can have on one path. It spares shifts their guards, and the tracer some paths that
//! no input takes.

use kirin_core::{Int, UNSIGNED};

use super::tracer::Decision;
use super::{Primitive, Term, TermId, Terms};

/// How far below a term its operands are looked at.
const DEPTH: u32 = 4;

/// Both bounds are included.
pub(super) struct Range {
    pub least: Int,
    pub most: Int,
}

pub(super) fn range(terms: &Terms, path: &[Decision], id: TermId) -> Range {
    range_within(terms, path, id, DEPTH)
}

fn range_within(terms: &Terms, path: &[Decision], id: TermId, depth: u32) -> Range {
    let width = terms.width(id);
    let mut range = Range { least: Int::zero(width), most: Int::ones(width) };
    match terms[id] {
        Term::Constant(ref known) => return Range { least: known.clone(), most: known.clone() },
        Term::Int(primitive, operands) if depth > 0 => {
            let [a, b] = operands.map(|operand| range_within(terms, path, operand, depth - 1));
            match primitive {
                Primitive::Resize(_, UNSIGNED) if a.most.width() - a.most.leading_zeros() <= width => {
                    range = Range { least: a.least.resize(width, UNSIGNED), most: a.most.resize(width, UNSIGNED) };
                }
                Primitive::Sub if !a.least.is_less(&b.most, UNSIGNED) => {
                    range = Range { least: a.least - b.most, most: a.most - b.least };
                }
                Primitive::And | Primitive::Lesser(UNSIGNED) => range.most = a.most.lesser(&b.most, UNSIGNED),
                Primitive::Remainder(UNSIGNED) if !b.least.is_zero() => range.most = &b.most - b.most.like(1),
                _ => {}
            }
        }
        _ => {}
    }
    for decision in path {
        narrow(&mut range, terms, decision, id);
    }
    range
}

/// Takes in what `decision` says of the term `id`, if it compares that with a constant.
fn narrow(range: &mut Range, terms: &Terms, decision: &Decision, id: TermId) {
    let Term::Int(primitive, [a, b]) = terms[decision.condition] else { return };
    if a != id && b != id {
        return;
    }
    let other = if a == id { b } else { a };
    let Some(bound) = terms.constant(other) else { return };
    let one = bound.like(1);
    match (primitive, a == id, decision.holds) {
        (Primitive::Less(UNSIGNED), true, true) => range.most = range.most.lesser(&(bound - one), UNSIGNED),
        (Primitive::Less(UNSIGNED), true, false) => range.least = range.least.greater(bound, UNSIGNED),
        (Primitive::Less(UNSIGNED), false, true) => range.least = range.least.greater(&(bound + one), UNSIGNED),
        (Primitive::Less(UNSIGNED), false, false) => range.most = range.most.lesser(bound, UNSIGNED),
        (Primitive::Equal, _, false) if bound.is_zero() => range.least = range.least.greater(&one, UNSIGNED),
        _ => {}
    }
}
