//! Proves that a term may take the place of a slice: on all inputs that the facts allow, poison too.

use std::rc::Rc;

use kirin_core::__prover::trace;
use kirin_core::{Datum, Int};

use super::operation::{Failure, Operation, width};
use super::slice::{Node, Term};
use crate::program::content::{Condition, Content, always, never};
use crate::program::encoder::Encoder;
use crate::solve::{Answer, Solver};
use crate::tracing::TracerGuard;

pub enum Verdict {
    Proved,
    /// The inputs on which it is wrong, in the order of their nodes.
    Refuted(Vec<Datum>),
    Open,
}

/// One side of the claim, as it is encoded.
struct Side<'a> {
    encoder: &'a Encoder,
    is_undefined: Condition,
    /// It faults in a way that must be kept, or chooses its result. Nothing is proved of that.
    is_unmodelled: Condition,
}

impl Side<'_> {
    /// Merges the paths of one meaning. Those of a whole expression would multiply.
    fn apply(&mut self, operation: &Operation, operands: &[Content]) -> Option<Content> {
        let mut value: Option<Content> = None;
        let mut is_poison = never();
        for (taken, outcome) in self.encoder.paths(|| operation.apply(operands.iter().map(Content::read))).ok()? {
            match outcome {
                Ok(Datum::Poison) => is_poison = is_poison | taken,
                Ok(datum) => value = Some(Content::from(datum).or_else(&taken, value).ok()?),
                Err(Failure::Undefined) => self.is_undefined = &self.is_undefined | taken,
                Err(Failure::Other) => self.is_unmodelled = &self.is_unmodelled | taken,
            }
        }
        let unused = Int::zero(width(operation.result())?).into();
        Some(Content::new(value.map_or(unused, |value| value.datum), is_poison))
    }

    fn term(&mut self, term: &Term, nodes: &[Content]) -> Option<Content> {
        match term {
            Term::Node(index) => Some(nodes[*index].clone()),
            Term::Number(_, number) => Some(Datum::from(number.clone()).into()),
            Term::Apply(operation, operands) => {
                let operands = operands.iter().map(|operand| self.term(operand, nodes)).collect::<Option<Vec<_>>>()?;
                self.apply(operation, &operands)
            }
        }
    }
}

/// The inputs that stand for constants, as in a rule. They are never poison, and they meet a precondition.
pub struct Constants<'a> {
    pub nodes: &'a [usize],
    pub are_allowed: &'a dyn Fn(&[Int]) -> bool,
}

impl Constants<'_> {
    pub const NONE: Constants<'static> = Constants { nodes: &[], are_allowed: &|_| true };
}

/// Where `test` holds.
fn condition(encoder: &Encoder, test: impl FnMut() -> bool) -> Option<Condition> {
    let mut any = never();
    for (taken, holds) in encoder.paths(test).ok()? {
        if holds {
            any = any | taken;
        }
    }
    Some(any)
}

/// Where the claim is wrong, and the unknown inputs.
fn encode(
    encoder: &Encoder,
    slice: &[Node],
    root: usize,
    term: &Term,
    constants: &Constants<'_>,
) -> Option<(Condition, Vec<Content>)> {
    let [mut old, mut new] = [(); 2].map(|()| Side { encoder, is_undefined: never(), is_unmodelled: never() });
    let mut is_possible = always();
    let mut inputs = Vec::new();
    let mut nodes: Vec<Content> = Vec::new();
    for (index, node) in slice.iter().enumerate() {
        nodes.push(match node {
            Node::Input(ty, facts) => {
                let number = trace::unknown(width(ty)?);
                let is_poison =
                    if ty.has_poison() && !constants.nodes.contains(&index) { trace::unknown(1) } else { never() };
                let is_allowed = condition(encoder, || facts.allow(&number) && ty.holds(&number.clone().into()))?;
                is_possible = is_possible & (is_allowed | &is_poison);
                let input = Content::new(number.into(), is_poison);
                inputs.push(input.clone());
                input
            }
            Node::Constant(_, number) => Datum::from(number.clone()).into(),
            Node::Apply { operation, operands, .. } => {
                old.apply(operation, &Vec::from_iter(operands.iter().map(|&operand| nodes[operand].clone())))?
            }
        });
    }
    let numbers: Vec<Int> = constants.nodes.iter().filter_map(|&index| nodes[index].datum.as_int().cloned()).collect();
    is_possible = is_possible & condition(encoder, || (constants.are_allowed)(&numbers))?;
    let answer = new.term(term, &nodes)?;
    let differs = nodes[root].is_not_refined_by(&answer) | new.is_undefined | new.is_unmodelled;
    Some((is_possible & (old.is_unmodelled | (!old.is_undefined & differs)), inputs))
}

/// Whether `term` refines the node `root`. It takes the solver's work from `budget`.
pub fn prove(slice: &[Node], root: usize, term: &Term, constants: &Constants<'_>, budget: &mut u64) -> Verdict {
    let encoder = Rc::new(Encoder::new(*budget));
    let _guard = TracerGuard::new(encoder.clone());
    let encoded = encode(&encoder, slice, root, term, constants).filter(|_| encoder.check().is_ok());
    *budget = budget.saturating_sub(encoder.budget.spent());
    let Some((is_wrong, inputs)) = encoded else { return Verdict::Open };
    let mut terms = encoder.terms.borrow_mut();
    let mut solver = Solver::with_circuit_budget(*budget);
    let question = terms.of_int(&is_wrong);
    let answer = solver.check(&terms, &[(question, true)], *budget);
    *budget = budget.saturating_sub(solver.work);
    match answer {
        Answer::Unsat => Verdict::Proved,
        Answer::Unknown => Verdict::Open,
        Answer::Sat => {
            let model = solver.model();
            let mut counterexample = Vec::new();
            for input in &inputs {
                counterexample.push(match &input.datum {
                    Datum::Int(int) if model.value_of_int(&mut terms, &input.poison).is_zero() => {
                        model.value_of_int(&mut terms, int).into()
                    }
                    _ => Datum::Poison,
                });
            }
            Verdict::Refuted(counterexample)
        }
    }
}
