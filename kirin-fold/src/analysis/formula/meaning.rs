//! The formula of a statement that has a meaning.

use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};

use kirin_core::__engine::{Attributes, Bound, StmtRefInternals, flag};
use kirin_core::meaning::{Fault, FaultKind};
use kirin_core::{Datum, Location, Result, StmtRef, Type, Values};
use rustc_hash::FxHashMap;

use super::tracer::{Obstacle, Recorder};
use super::{TermId, Terms, Tree, bit_width, poison};

/// What one lane of a statement computes. Its inputs are the operands.
#[derive(Debug)]
#[non_exhaustive]
pub struct Formula {
    /// What the ids name.
    pub terms: Terms,
    /// For each operand, whether it must be frozen: the meaning may hide its poison where the terms would not.
    pub frozen: Vec<bool>,
    /// The ways in which the statement faults. At most one check fails.
    pub checks: Vec<Check>,
    /// For each result, its value wherever that is not poison and all checks hold; `None` if that is nowhere.
    pub results: Vec<Option<TermId>>,
}

/// A fault, and where it is avoided.
#[derive(Debug)]
#[non_exhaustive]
pub struct Check {
    /// The condition.
    pub holds: TermId,
    /// What happens otherwise: it is raised, or undefined behaviour.
    pub fault: Fault,
}

/// The results on one path, with `None` for poison.
pub(super) type Outcome = Result<Vec<Option<TermId>>, Fault>;

/// All that a formula depends on.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    /// The address of the statement's description.
    kind: usize,
    attributes: Attributes,
    types: [Vec<Type>; 2],
    known: Vec<Option<Datum>>,
}

/// Traces meanings, once for each kind of statement, attributes and types.
#[derive(Default)]
pub struct Formulas(Mutex<FxHashMap<Key, Result<Arc<Formula>, Obstacle>>>);

kirin_core::__engine::opaque_debug!([] Formulas;);

impl Formulas {
    /// Whether `stmt` has a meaning, goes on to the next statement, and has only numbers, or vectors or tensors of
    /// them, as its operands and results.
    pub fn computes_on_numbers(stmt: StmtRef<'_>) -> bool {
        let mut values = stmt.operands().chain(stmt.results());
        stmt.info().meaning.is_some()
            && stmt.regions().len() == 0
            && !stmt.is_terminator()
            && values.all(|value| bit_width(stmt.ir().ty(value).storage().element()).is_some())
    }

    /// The formula of `stmt`. `known` may give the lanes of operands that are constant, by position.
    ///
    /// The error names the line of the meaning, and says what to write instead.
    pub fn of(&self, stmt: StmtRef<'_>, known: &[Option<Datum>]) -> Result<Arc<Formula>> {
        let meaning = match stmt.info().meaning {
            Some(meaning) if Self::computes_on_numbers(stmt) => meaning,
            _ => return Err(stmt.error("it has no meaning that computes on numbers")),
        };
        let types = |values: Values<'_>| values.map(|value| stmt.ir().ty(value).clone()).collect();
        let key = Key {
            kind: std::ptr::from_ref(stmt.info()).addr(),
            attributes: stmt.attributes().clone(),
            types: [types(stmt.operands()), types(stmt.results())],
            known: if known.iter().any(Option::is_some) { known.to_vec() } else { Vec::new() },
        };
        let mut cache = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let traced = cache.entry(key).or_insert_with(|| trace(stmt, known).map(Arc::new));
        traced.clone().map_err(|Obstacle { what, advice }| {
            let place = meaning.location();
            let message = format!("its meaning, at {}:{}, cannot be traced: it {what}", place.file(), place.line());
            stmt.error(message).with_note(advice, Location::UNKNOWN)
        })
    }
}

/// A meaning, ready to be traced.
pub(super) struct Subject {
    pub recorder: Rc<Recorder>,
    pub meaning: Bound,
    /// Of one lane.
    pub operand_types: Vec<Type>,
    result_types: Vec<Type>,
    /// By operand.
    pub known: Vec<Option<Datum>>,
}

impl Subject {
    /// The paths of the meaning, if the operands at the positions in `poisoned` are poison.
    pub fn paths(&self, poisoned: &[usize]) -> Result<Tree<Outcome>, Obstacle> {
        let operand = |(position, ty): (usize, &Type)| {
            let operand = self.known[position].clone().or_else(|| self.recorder.input(position, ty));
            Datum::from(if poisoned.contains(&position) { None } else { operand })
        };
        self.recorder.explore(|| {
            let results = self.meaning.apply(self.operand_types.iter().enumerate().map(operand), None)?;
            Ok(results.zip(&self.result_types).map(|(result, ty)| self.recorder.output(&result, ty)).collect())
        })
    }
}

fn trace(stmt: StmtRef<'_>, known: &[Option<Datum>]) -> Result<Formula, Obstacle> {
    let ir = stmt.ir();
    let is_by_lane = stmt.info().has(flag::ELEMENTWISE) && stmt.results().any(|result| ir.ty(result).is_shaped());
    let has_lanes = stmt.operands().chain(stmt.results()).any(|value| ir.ty(value).storage().is_shaped());
    let Some(meaning) = Bound::new(&stmt.parts(), ir).filter(|_| is_by_lane || !has_lanes) else {
        return Err(Obstacle::new(
            "takes whole vectors or tensors",
            "write it for one lane, and mark the statement `elementwise`",
        ));
    };
    let lane_types = |values: Values<'_>| values.map(|value| ir.ty(value).element().clone()).collect();
    let subject = Subject {
        recorder: Rc::default(),
        meaning,
        operand_types: lane_types(stmt.operands()),
        result_types: lane_types(stmt.results()),
        known: (0..stmt.operands().len()).map(|position| known.get(position).cloned().flatten()).collect(),
    };
    let paths = subject.paths(&[])?;
    let checks = checks(&paths, &mut subject.recorder.terms.borrow_mut())?;
    if checks.is_empty() && !stmt.is_pure() && subject.known.iter().all(Option::is_none) {
        let what = "never faults, and yet the statement is not `pure`, so it has an effect that no term shows";
        return Err(Obstacle::new(what, "mark the statement `pure`, or give it a lowering rule"));
    }
    let mut results = Vec::new();
    for position in 0..subject.result_types.len() {
        let of_path = |outcome: &Outcome| outcome.as_ref().ok()?[position];
        results.push(paths.merge(&mut subject.recorder.terms.borrow_mut(), &of_path));
    }
    let frozen = poison::operands_to_freeze(&subject, &results, !checks.is_empty())?;
    Ok(Formula { terms: subject.recorder.terms.take(), frozen, checks, results })
}

fn checks(paths: &Tree<Outcome>, terms: &mut Terms) -> Result<Vec<Check>, Obstacle> {
    let is_same = |a: &Fault, b: &Fault| a.kind() == b.kind() && a.message() == b.message();
    let [no, yes] = [false, true].map(|bit| terms.of_int(&bit.into()));
    let mut checks: Vec<Check> = Vec::new();
    for outcome in paths.leaves() {
        let Err(fault) = outcome else { continue };
        if !matches!(fault.kind(), FaultKind::Raised | FaultKind::Undefined) {
            let advice = "use `Fault::raised` or `Fault::undefined`, or give the statement a lowering rule";
            return Err(Obstacle::new(format!("cannot run on some values ({fault})"), advice));
        }
        if checks.iter().any(|check| is_same(&check.fault, fault)) {
            continue;
        }
        let avoids =
            |other: &Outcome| Some(if other.as_ref().is_err_and(|other| is_same(other, fault)) { no } else { yes });
        checks.push(Check { holds: paths.merge(terms, &avoids).unwrap_or(yes), fault: fault.clone() });
    }
    Ok(checks)
}
