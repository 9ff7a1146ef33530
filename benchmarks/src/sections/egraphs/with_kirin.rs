//! Kirin's side: the same terms as IR, with the same rules and cost.

use std::fmt::Write;

use egg::{Id, Language};
use kirin_fold::prelude::*;

use super::super::folders::ring::{Add, Mul, Ring, Sub};
use super::dialect::{MatMul, Networks};
use super::matrix::Axis::Columns;
use super::terms::{Graph, Shape, Term, shape_of};
use crate::Result;

static ADD: StaticFolder<Add> = folder![
    #[rule(name = "associate", exact, explore)]
    |Add(a, b), c| Add::new(a, Add::new(b, c)),
    #[rule(name = "factor", exact)]
    |Mul(x, a), Mul(x, b)| Mul::new(x, Add::new(a, b)),
];

static MUL: StaticFolder<Mul> = folder![
    #[rule(name = "associate", exact, explore)]
    |Mul(a, b), c| Mul::new(a, Mul::new(b, c)),
    #[rule(name = "distribute", exact, explore)]
    |x, Add(a, b)| Add::new(Mul::new(x, a), Mul::new(x, b)),
];

static SUB: StaticFolder<Sub> = folder![
    #[rule(name = "cancel")]
    |Add(a, b), b| a,
];

pub static RING_RULES: RuleSet = RuleSet::new("ring", &[&ADD, &MUL, &SUB]);

pub fn group() -> Group {
    kirin_dialects::all().with::<Networks>().with::<Ring>()
}

/// As [`cost_of`](super::terms::cost_of) has it.
pub fn cost(candidate: &Candidate<'_>) -> u64 {
    let Some(product) = candidate.cast::<MatMul>() else { return 1 };
    candidate.result_types().filter_map(Type::lane_count).sum::<u64>() * Columns.size(candidate.ty(product.lhs))
}

pub fn to_ir(graph: &Graph, group: &Group) -> Result<Ir> {
    let mut shapes: Vec<Shape> = Vec::new();
    let mut arguments = Vec::new();
    let mut body = String::new();
    for (number, term) in graph.terms.iter().enumerate() {
        shapes.push(shape_of(term, &graph.inputs, |operand| shapes[usize::from(operand)]));
        let type_of = |&value: &Id| match shapes[usize::from(value)] {
            Some([rows, columns]) => format!("tensor<{rows}x{columns}xi32>"),
            None => "i32".into(),
        };
        let own_type = type_of(&number.into());
        let operands = Vec::from_iter(term.children().iter().map(|operand| format!("%v{operand}"))).join(", ");
        let types = Vec::from_iter(term.children().iter().map(type_of)).join(", ");
        let dialect = if shapes[number].is_some() { "nn" } else { "ring" };
        match term {
            Term::Input(_) => arguments.push(format!("%v{number}: {own_type}")),
            Term::Return(_) => {
                let arguments = arguments.join(", ");
                body = format!("func.func @f({arguments}) -> ({types}) {{ {body} return {operands} : {types} }}");
            }
            _ => writeln!(body, "%v{number} = \"{dialect}.{term}\"({operands}) : ({types}) -> {own_type}")?,
        }
    }
    Ok(Ir::parse(group, &body)?)
}
