//! What the marks of a statement claim of its meaning. The checker and the prover both hold it to these.

use kirin_core::__engine::{Bound, Chooser, Presence, StmtRefInternals, flag};
use kirin_core::meaning::FaultKind;
use kirin_core::{Datum, StmtRef, Value};

use super::outcomes::{Outcome, Outcomes};

pub(super) const NOT_MONOTONE: &str = "it is not monotone: a value in place of poison changes a defined result";
pub(super) const NOT_COMMUTATIVE: &str = "it is marked commutative, but the other order gives another result";
pub(super) const NOT_ONLY_POISON: &str = "an attribute that is marked `adds_poison` does more than that";

/// The mark that a fault among `outcomes` belies.
pub(super) fn belied_mark(stmt: StmtRef<'_>, outcomes: &Outcomes) -> Option<&'static str> {
    let fault = outcomes.iter().find_map(|outcome| outcome.as_ref().err())?;
    if stmt.is_speculatable() {
        return Some("it counts as speculatable, but faults; mark it `pinned` or `speculatable_if`");
    }
    (fault.kind() == FaultKind::Raised && stmt.is_pure()).then_some("it counts as pure, but raises; mark it `pure_if`")
}

/// The registers with the operand at `place` and the next one swapped, if those commute and nothing else changes with them.
pub(super) fn swapped(stmt: StmtRef<'_>, place: usize, registers: &[Datum]) -> Option<Vec<Datum>> {
    let (first, second) = stmt.operands().get(place).zip(stmt.operands().get(place + 1))?;
    let commute = stmt.is_commutative() && (place == 0 || stmt.info().has(flag::UNORDERED));
    let is_single = |operand: Value| stmt.operands().filter(|&other| other == operand).count() == 1;
    (commute && is_single(first) && is_single(second) && stmt.ir().ty(first) == stmt.ir().ty(second)).then(|| {
        let mut swapped = registers.to_vec();
        swapped.swap(first.index(), second.index());
        swapped
    })
}

/// What the statement gives without its attributes that add poison, if it has any.
pub(super) fn without_flags(stmt: StmtRef<'_>, registers: &[Datum], chooser: &mut dyn Chooser) -> Option<Outcome> {
    let (info, mut attributes) =
        (stmt.info(), Some(stmt.attributes()).filter(|own| stmt.info().adds_poison(own))?.clone());
    let flags =
        info.adding_poison.iter().filter(|&&index| !matches!(info.attributes[index].presence, Presence::Required));
    flags.for_each(|&index| attributes.set_declared(index, None));
    let mut parts = stmt.parts();
    parts.attributes = Some(&attributes).filter(|&bare| bare != stmt.attributes())?;
    let operands = stmt.operands().map(|operand| registers[operand.index()].clone());
    Some(Bound::new(&parts, stmt.ir())?.apply(operands, Some(chooser)).map(Iterator::collect))
}
