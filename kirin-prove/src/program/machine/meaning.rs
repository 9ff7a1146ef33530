//! Runs a statement by its meaning, and merges the meaning's paths.

use kirin_core::__engine::{Bound, Chooser, StmtRefInternals, mark};
use kirin_core::__prover::{NanEquality, TypeInternals, lane_refines, unknown_number};
use kirin_core::meaning::{Fault, FaultKind};
use kirin_core::traits::Approximate;
use kirin_core::{Datum, Float, StmtRef, Type};

use super::Machine;
use super::event::statement_name;
use super::registers::Registers;
use crate::program::budget::{Stuck, cost_of};
use crate::program::content::{Condition, Content, is_never, never};
use crate::program::world::{Input, World};

/// What a statement does, beside giving results and working on the buffers that it marks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// It may fail, and that is all.
    Failure,
    /// It gives nothing and never fails, so it is there for the outside to see.
    Output,
    /// It may change an object, or some state of its own.
    Unknown,
}

/// Makes the choices that one statement leaves open.
struct Choices<'a> {
    world: &'a mut dyn World,
    /// The number of the next free choice on this path, and the first that is no input.
    next: usize,
    limit: usize,
    is_folding: bool,
    /// Whether one of a few results was picked.
    has_picked: bool,
    /// Why a choice could not be made. A meaning cannot be stopped, so this is looked at after it.
    stuck: Option<Stuck>,
}

impl Chooser for Choices<'_> {
    fn index_below(&mut self, count: usize) -> usize {
        self.has_picked |= count > 1;
        self.world.pick(count)
    }

    fn any_value(&mut self, ty: &Type, first: Datum) -> Datum {
        let number = self.next;
        self.next += 1;
        if number >= self.limit {
            return first;
        }
        match self.world.input(Input::Choice(number), ty) {
            Ok(content) => content.datum,
            Err(stuck) => {
                self.stuck = Some(stuck);
                first
            }
        }
    }

    fn flips_sign(&mut self) -> bool {
        self.any_value(&Type::I1, false.into()) == true.into()
    }

    fn is_folding(&self) -> bool {
        self.is_folding
    }
}

/// One path through a meaning.
struct Path {
    outcome: Result<Vec<Datum>, Fault>,
    /// The number of the free choice after its last.
    next_choice: usize,
    /// Whether the results are too large to fold to.
    is_large: bool,
}

impl Choices<'_> {
    fn apply(&mut self, meaning: &Bound, operands: &[Content], first_choice: usize, is_folding: bool) -> Path {
        self.next = first_choice;
        self.is_folding = is_folding;
        let outcome = meaning.apply(operands.iter().map(Content::read), Some(self)).map(Vec::from_iter);
        Path { outcome, next_choice: self.next, is_large: !is_folding }
    }

    /// Runs the meaning as the interpreter does. A meaning that is told it is folding refuses to make a large value,
    /// which is the only way to learn that an object is large; so that is tried first.
    fn run(&mut self, meaning: &Bound, operands: &[Content], first_choice: usize) -> Path {
        let folded = self.apply(meaning, operands, first_choice, true);
        match &folded.outcome {
            Err(fault) if fault.kind() != FaultKind::Undefined => self.apply(meaning, operands, first_choice, false),
            _ => folded,
        }
    }
}

/// Whether the results depend on the sign or the payload of a NaN among the plain `operands`. Any other NaN might have
/// been there.
fn tells_nans_apart(meaning: &Bound, operands: &[Content]) -> bool {
    let is_nan = |lane: &Datum| matches!(lane, Datum::Float(float) if float.is_nan());
    if !operands.iter().any(|operand| operand.datum.lanes().iter().any(is_nan)) {
        return false;
    }
    let other_nan = |lane: &Datum| match lane {
        Datum::Float(nan) if nan.is_nan() => {
            Float::from_bits(nan.format(), !nan.to_bits() | Float::nan(nan.format()).to_bits()).into()
        }
        _ => lane.clone(),
    };
    let with_other_nans = |datum: Datum| match datum.shape() {
        Some(shape) => Datum::from_lanes(shape.to_vec(), datum.lanes().iter().map(other_nan).collect()),
        None => other_nan(&datum),
    };
    let given = operands.iter().map(Content::read);
    match (meaning.apply(given.clone(), None), meaning.apply(given.map(with_other_nans), None)) {
        (Ok(results), Ok(others)) => results.zip(others).any(|(result, other)| {
            let mut lanes = result.lanes().iter().zip(other.lanes());
            !lanes.all(|(lane, other)| lane_refines::<bool>(other, lane, NanEquality::AnyPayload))
        }),
        (results, others) => results.is_ok() != others.is_ok(),
    }
}

impl<'ir> Machine<'_, 'ir> {
    pub(super) fn run_meaning(
        &mut self,
        registers: &mut Registers,
        stmt: StmtRef<'ir>,
        meaning: &Bound,
        guard: &mut Condition,
    ) -> Result<(), Stuck> {
        match self.effect(stmt, meaning)? {
            Effect::Output => return self.run_event(registers, stmt, statement_name(stmt), 0, guard),
            Effect::Unknown if !self.world.is_concrete() => {
                return Err(Stuck::because(format!("`{}` may have effects that are not modelled", stmt.name())));
            }
            _ => {}
        }
        let operands = registers.get_all(stmt.operands());
        self.pay_for_operands(stmt, &operands)?;
        let has_loose_operand = operands.iter().any(|operand| operand.is_loose);
        if has_loose_operand && !stmt.is_speculatable() {
            self.behaviour.is_loose = true;
        }

        let first_choice = self.behaviour.choices;
        let mut choices = Choices {
            world: &mut *self.world,
            next: first_choice,
            limit: self.limits.choices,
            is_folding: true,
            has_picked: false,
            stuck: None,
        };
        let paths = self.encoder.paths(|| choices.run(meaning, &operands, first_choice))?;
        if let Some(stuck) = choices.stuck {
            return Err(stuck);
        }
        let has_picked = choices.has_picked;
        self.behaviour.choices = paths.iter().map(|(_, path)| path.next_choice).max().unwrap_or(first_choice);
        let is_open = self.note_freedom(stmt, has_picked, self.behaviour.choices > first_choice)
            || (self.world.is_concrete() && stmt.is_pure() && tells_nans_apart(meaning, &operands));

        for (_, path) in &paths {
            self.pay_for_large_objects(path, &operands)?;
        }
        let results = self.merge(stmt, paths, guard)?;
        for (result, mut content) in stmt.results().zip(results) {
            if !self.world.is_concrete() && content.datum.lanes().iter().any(|lane| matches!(lane, Datum::Object(_))) {
                self.references.push(statement_name(stmt));
            }
            if let Some(view) = stmt.ir().ty(result).view(&content.datum) {
                self.behaviour.is_loose |= !view.fits_type;
            }
            content.is_loose = has_loose_operand || is_open;
            registers.set(guard, result, content)?;
        }
        Ok(())
    }

    fn pay_for_operands(&self, stmt: StmtRef<'ir>, operands: &[Content]) -> Result<(), Stuck> {
        let marks = stmt.info().marks;
        let goes_through_cells =
            marks & (mark::READS | mark::WRITES) != 0 && marks & (mark::LOADED | mark::STORED) == 0;
        for (operand, content) in stmt.operands().zip(operands) {
            self.encoder.budget.spend(cost_of(&content.datum))?;
            if goes_through_cells && let Some(view) = stmt.ir().ty(operand).view(&content.datum) {
                self.encoder.budget.spend(view.cells)?;
            }
        }
        Ok(())
    }

    /// An object tells its size only by its text. A large one may be a result, or an operand that has grown.
    fn pay_for_large_objects(&self, path: &Path, operands: &[Content]) -> Result<(), Stuck> {
        if let Ok(results) = &path.outcome
            && path.is_large
        {
            for datum in results.iter().chain(operands.iter().map(|operand| &operand.datum)) {
                if let Datum::Object(object) = datum {
                    self.encoder.budget.spend(object.to_string().len() as u64)?;
                }
            }
        }
        Ok(())
    }

    /// Whether the statement could have given other results. Those that no input stands for are recorded as an
    /// omission.
    fn note_freedom(&mut self, stmt: StmtRef<'ir>, has_picked: bool, has_chosen: bool) -> bool {
        let is_approximate = stmt.get_trait().is_some_and(|Approximate(is_allowed)| is_allowed(stmt));
        if is_approximate {
            self.behaviour.omission = Some("a statement may be approximate");
        } else if has_picked {
            self.behaviour.omission = Some("a statement has several results to choose from");
        } else if has_chosen && stmt.results().any(|result| stmt.ir().ty(result).is_shaped()) {
            // A splat is held as one lane, and so gets one choice.
            self.behaviour.omission = Some("a statement may choose each lane");
        }
        is_approximate || has_picked || has_chosen
    }

    /// The results over all paths. The paths that fail are taken out of `guard`.
    fn merge(
        &mut self,
        stmt: StmtRef<'ir>,
        paths: Vec<(Condition, Path)>,
        guard: &mut Condition,
    ) -> Result<Vec<Content>, Stuck> {
        // A value is merged apart from when it is poison, so that both versions build the same term for it.
        let mut values: Vec<Option<Content>> = vec![None; stmt.results().len()];
        let mut poisons = vec![never(); values.len()];
        let mut fails = never();
        let always_fails = paths.iter().all(|(_, path)| path.outcome.is_err());
        for (condition, path) in paths {
            let data = match path.outcome {
                Ok(data) => data,
                Err(fault) => {
                    let failing = &*guard & &condition;
                    if !is_never(&failing) {
                        self.fail(failing, &fault)?;
                    }
                    fails = fails | condition;
                    continue;
                }
            };
            for (index, datum) in data.into_iter().enumerate() {
                self.encoder.budget.spend(cost_of(&datum))?;
                if datum.is_poison() {
                    poisons[index] = &poisons[index] | &condition;
                } else {
                    values[index] = Some(Content::from(datum).or_else(&condition, values[index].take())?);
                }
            }
        }
        *guard = if always_fails { never() } else { &*guard & !fails };
        let content = |(value, poison): (Option<Content>, Condition)| {
            Content::new(value.map_or(Datum::Poison, |value| value.datum), poison)
        };
        Ok(values.into_iter().zip(poisons).map(content).collect())
    }

    fn effect(&mut self, stmt: StmtRef<'ir>, meaning: &Bound) -> Result<Effect, Stuck> {
        if stmt.info().marks != 0 || stmt.is_pure() {
            return Ok(Effect::Failure);
        }
        if let Some(&known) = self.cache.effects.get(&stmt.id()) {
            return Ok(known);
        }
        let effect = self.probe_effect(stmt, meaning)?;
        self.cache.effects.insert(stmt.id(), effect);
        Ok(effect)
    }

    /// Finds why a statement is not pure, by running it on unknowns. One that can fail is taken to be an assertion.
    fn probe_effect(&self, stmt: StmtRef<'ir>, meaning: &Bound) -> Result<Effect, Stuck> {
        let mut operands = Vec::new();
        for operand in stmt.operands() {
            let Some(number) = unknown_number(stmt.ir().ty(operand)) else { return Ok(Effect::Unknown) };
            operands.push(number);
        }
        match self.encoder.paths(|| meaning.apply(operands.clone(), None).is_err()) {
            Ok(paths) if paths.iter().any(|&(_, fails)| fails) => Ok(Effect::Failure),
            Ok(_) if stmt.results().is_empty() => Ok(Effect::Output),
            Ok(_) | Err(Stuck::Unmodelled(_)) => Ok(Effect::Unknown),
            Err(Stuck::Budget) => Err(Stuck::Budget),
        }
    }
}
