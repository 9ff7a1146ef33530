//! Which operands of a formula must be frozen.
//!
//! Terms spread poison, except from the arm of a select that is not taken. A meaning may hide more: `0 & poison` can
//! be 0. So it is traced again with poison operands. Wherever it still gives a value, the terms must come to that same
//! value without them.

use kirin_core::__engine::Chooser;
use kirin_core::meaning::FaultKind;
use kirin_core::{Datum, Int, Type};

use super::meaning::{Outcome, Subject};
use super::term::with_bits;
use super::tracer::{Decision, Obstacle};
use super::{Term, TermId, Terms, Tree, bit_width};
use crate::graph::evaluate::FirstChoice;

/// Each set of up to this many operands is tried as poison. If more of them can be hidden, all are frozen.
const MOST_COMBINED: usize = 4;

pub(super) fn operands_to_freeze(
    subject: &Subject,
    results: &[Option<TermId>],
    can_fault: bool,
) -> Result<Vec<bool>, Obstacle> {
    let mut hidden = Vec::new();
    for (position, known) in subject.known.iter().enumerate() {
        if known.is_none() && subject.paths(&[position])?.leaves().into_iter().any(is_observable) {
            hidden.push(position);
        }
    }
    let mut frozen = vec![false; subject.known.len()];
    let mut needs_freezing = can_fault || hidden.len() > MOST_COMBINED;
    if !needs_freezing {
        for subset in 1..1usize << hidden.len() {
            let poisoned: Vec<usize> =
                (0..hidden.len()).filter(|bit| subset >> bit & 1 == 1).map(|bit| hidden[bit]).collect();
            let paths = subject.paths(&poisoned)?;
            needs_freezing |= !agrees(&paths, results, &subject.recorder.terms.borrow(), &mut Vec::new());
        }
    }
    if needs_freezing {
        for position in hidden {
            check_freezing(subject, position)?;
            frozen[position] = true;
        }
    }
    Ok(frozen)
}

/// Whether a path promises anything.
fn is_observable(outcome: &Outcome) -> bool {
    match outcome {
        Ok(results) => results.iter().any(Option::is_some),
        Err(fault) => fault.kind() == FaultKind::Raised,
    }
}

/// Whether on each of `paths` the selects of `results` lead to the values of that path.
fn agrees(paths: &Tree<Outcome>, results: &[Option<TermId>], terms: &Terms, path: &mut Vec<Decision>) -> bool {
    match paths {
        Tree::Leaf(Ok(values)) => values
            .iter()
            .zip(results)
            .all(|(&value, result)| value.is_none() || result.map(|result| selected(terms, path, result)) == value),
        Tree::Leaf(fault) => !is_observable(fault),
        Tree::Branch(condition, arms) => {
            for (holds, arm) in [true, false].into_iter().zip(&**arms) {
                path.push(Decision { condition: *condition, holds });
                let arm_agrees = agrees(arm, results, terms, path);
                path.pop();
                if !arm_agrees {
                    return false;
                }
            }
            true
        }
    }
}

fn selected(terms: &Terms, path: &[Decision], mut id: TermId) -> TermId {
    while let Term::Select([condition, if_true, if_false]) = terms[id]
        && let Some(decision) = path.iter().find(|decision| decision.condition == condition)
    {
        id = if decision.holds { if_true } else { if_false };
    }
    id
}

/// Chooses as constant folding does, but tells the meaning that the program is running.
struct NotFolding(FirstChoice);

impl Chooser for NotFolding {
    fn index_below(&mut self, count: usize) -> usize {
        self.0.index_below(count)
    }

    fn any_value(&mut self, ty: &Type, first: Datum) -> Datum {
        self.0.any_value(ty, first)
    }

    fn is_folding(&self) -> bool {
        false
    }
}

/// A frozen operand has any value, so what the meaning gives for poison it must give for every value. That is the rule
/// for all meanings, since a pass may replace poison too. This looks for a breach among edge values.
fn check_freezing(subject: &Subject, position: usize) -> Result<(), Obstacle> {
    const SAMPLES: usize = 5;
    let sample = |operand: usize, number: usize| {
        let ty = &subject.operand_types[operand];
        let width = bit_width(ty).unwrap_or_default();
        let edges =
            [Int::zero(width), Int::new(width, 1), Int::ones(width), Int::min_signed(width), Int::new(width, 6)];
        let datum = subject.known[operand].clone().unwrap_or_else(|| with_bits(ty, edges[number % SAMPLES].clone()));
        ty.holds(&datum).then_some(datum)
    };
    for case in 0..SAMPLES.pow(3) {
        // Neighbouring operands get each pair of samples.
        let number = |operand: usize| {
            if operand == position { case } else { case / SAMPLES + operand * (case / SAMPLES.pow(2)) }
        };
        let operands: Option<Vec<Datum>> =
            (0..subject.known.len()).map(|operand| sample(operand, number(operand))).collect();
        let Some(mut operands) = operands else { continue };
        let of_value = subject.meaning.apply(operands.clone(), None);
        operands[position] = Datum::Poison;
        let mut chooser = NotFolding(FirstChoice(false));
        let of_poison = subject.meaning.apply(operands, Some(&mut chooser));
        let NotFolding(FirstChoice(has_chosen)) = chooser;
        let is_kept = match (of_poison, of_value) {
            (Ok(of_poison), Ok(of_value)) => has_chosen || of_value.zip(of_poison).all(|(new, old)| new.refines(&old)),
            (Ok(mut of_poison), Err(_)) => of_poison.all(|result| result.is_poison()),
            (Err(fault), of_value) => fault.kind() != FaultKind::Raised || of_value.is_err(),
        };
        if !is_kept {
            let what = format!("tells poison from a value in operand {position}, which no compiled code can");
            return Err(Obstacle::new(
                what,
                "take `Int` or `Float` in place of an `Option`, or return `AnyValue` for poison",
            ));
        }
    }
    Ok(())
}
