//! Proves refinement, by bounded model checking.
//!
//! Both versions are encoded over the same unknowns. The new one *refines* the old if on every input it has the same
//! events, then ends in the same way, with the same results; but poison may become any value, and after undefined
//! behaviour anything may happen. The solver is asked for an input that breaks this. If there is none, it holds
//! wherever both were followed to their ends. Two more questions keep that from being vacuous: whether the new version
//! can be cut off where the old has ended, and whether any input with defined behaviour stays within the bound.

use std::collections::BTreeMap;

use kirin_core::__prover::{NanEquality, TypeInternals, lane_refines, trace, unknown_number};
use kirin_core::{Datum, Float, Int, Symbol, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::behaviour::{Behaviour, Event, Observation};
use super::budget::{STATEMENT, Stuck, cost_of};
use super::content::{Condition, Content, always, is_never, less_unsigned, never};
use super::encoder::Encoder;
use super::function::Versions;
use super::machine::{Cache, Limits, Machine};
use super::world::{Input, Moment, World};
use crate::solve::branchless::equal;
use crate::solve::{Answer, Solver};

/// A value for each input.
pub type Assignment = FxHashMap<(Input, Type), Datum>;

pub enum Finding {
    /// It holds, if the names in `mentions` mean the same in both versions.
    Holds { is_bounded: bool, mentions: FxHashSet<String> },
    /// It does not seem to hold on these inputs. `reason` is what to say if a run on them does not show that.
    Suspect { inputs: Assignment, reason: &'static str },
}

/// The world in which every input is an unknown.
#[derive(Default)]
struct Unknowns(FxHashMap<(Input, Type), Content>);

impl Unknowns {
    /// That each input whose type is chosen, and has `sample_values`, is one of those or poison.
    fn are_listed(&self, is_chosen: impl Fn(&Type) -> bool) -> Condition {
        let mut all = always();
        for ((_, ty), content) in &self.0 {
            let listed = ty.listed_values();
            if !listed.is_empty() && is_chosen(ty) {
                let is_equal = |value| lane_refines::<Condition>(&content.datum, value, NanEquality::Bitwise);
                all = all & listed.iter().map(is_equal).fold(content.poison.clone(), |any, next| any | next);
            }
        }
        all
    }
}

impl World for Unknowns {
    fn is_concrete(&self) -> bool {
        false
    }

    fn input(&mut self, input: Input, ty: &Type) -> Result<Content, Stuck> {
        let key = (input, ty.clone());
        if let Some(known) = self.0.get(&key) {
            return Ok(known.clone());
        }
        let datum = match unknown_number(ty) {
            Some(number) => number,
            // A value that no meaning can read is only handed on, so any number can stand for it.
            None if ty.as_opaque().is_some() || ty.is_memref() => trace::unknown(64).into(),
            None => return Err(Stuck::because(format!("it has values of type `{ty}`"))),
        };
        let may_be_poison = ty.has_poison() && !matches!(input, Input::Choice(_));
        let content = Content::new(datum, if may_be_poison { trace::unknown(1) } else { never() });
        self.0.insert(key, content.clone());
        Ok(content)
    }

    fn pick(&mut self, _: usize) -> usize {
        0
    }

    fn global(&mut self, name: &Symbol, _: &Type) -> Result<(Datum, bool), Stuck> {
        Err(Stuck::because(format!("`{name}` is memory, which is only sampled")))
    }

    fn observe(&mut self, _: Moment, values: Vec<Content>, types: Vec<Type>) -> Result<Observation, Stuck> {
        Ok(Observation { values, types, memory: BTreeMap::new() })
    }
}

pub struct Proof<'a> {
    encoder: &'a Encoder,
    cache: Cache,
    unknowns: Unknowns,
    solver: Solver,
    budget: u64,
}

impl<'a> Proof<'a> {
    /// Encoding may take `budget`, and so may the solver.
    pub fn new(encoder: &'a Encoder, budget: u64) -> Self {
        encoder.budget.restart(budget);
        Self {
            encoder,
            cache: Cache::default(),
            unknowns: Unknowns::default(),
            solver: Solver::with_circuit_budget(budget),
            budget,
        }
    }

    pub fn run(mut self, versions: Versions<'_, '_>, trips: usize) -> Result<Finding, Stuck> {
        // A pass may rotate or peel a loop, so that it counts its trips otherwise. The new version then gets more of
        // them.
        let more_trips = trips.saturating_mul(2).saturating_add(2);
        let mut new_trips = trips;
        loop {
            let limits = Limits { trips: new_trips, choices: usize::MAX };
            let new = Machine::new(self.encoder, &mut self.cache, &mut self.unknowns, limits).encode(versions.new)?;
            let limits = Limits { trips, choices: new.choices };
            let old = Machine::new(self.encoder, &mut self.cache, &mut self.unknowns, limits).encode(versions.old)?;

            if let Some(inputs) = self.find(&self.violation(&old, &new)?)? {
                return Ok(Finding::Suspect { inputs, reason: "a failure did not happen again with plain values" });
            }
            if let Some(omission) = new.omission {
                return Err(Stuck::because(omission));
            }
            match self.find(&outlasts(&old, &new))? {
                None => {
                    return Ok(Finding::Holds { is_bounded: self.is_bounded(&old, trips)?, mentions: new.mentions });
                }
                Some(inputs) if new_trips == more_trips => {
                    return Ok(Finding::Suspect {
                        inputs,
                        reason: "the new version may go on where the old has ended",
                    });
                }
                Some(_) => new_trips = more_trips,
            }
        }
    }

    /// Whether the bound leaves some inputs out. It is an error if it leaves none in.
    fn is_bounded(&mut self, old: &Behaviour, trips: usize) -> Result<bool, Stuck> {
        if let Ok(None) = self.find(&old.cut_off) {
            return Ok(false);
        }
        match self.find(&(&old.returns | &old.raised))? {
            Some(inputs) if is_well_typed(&inputs) => Ok(true),
            Some(_) => Err(Stuck::because(format!("no input was found on which it ends within {trips} trips"))),
            None => Err(Stuck::because(format!("on no input does it end within {trips} trips"))),
        }
    }

    /// Inputs on which `condition` holds, or `None` if there are none.
    ///
    /// They are among the `sample_values` of their types, since another number of the storage type may be no value at
    /// all.
    fn find(&mut self, condition: &Condition) -> Result<Option<Assignment>, Stuck> {
        if let Some(inputs) = self.solve(&(condition & self.unknowns.are_listed(|_| true)))? {
            return Ok(Some(inputs));
        }
        if self.unknowns.0.keys().all(|(_, ty)| ty.lists_all_values() || ty.listed_values().is_empty()) {
            return Ok(None);
        }
        match self.solve(&(condition & self.unknowns.are_listed(Type::lists_all_values)))? {
            Some(_) => Err(Stuck::because("it depends on values that are not among the `sample_values` of their type")),
            None => Ok(None),
        }
    }

    fn solve(&mut self, condition: &Condition) -> Result<Option<Assignment>, Stuck> {
        self.encoder.check()?;
        if is_never(condition) {
            return Ok(None);
        }
        let mut terms = self.encoder.terms.borrow_mut();
        let question = terms.of_int(condition);
        match self.solver.check(&terms, &[(question, true)], self.budget) {
            Answer::Unsat => return Ok(None),
            Answer::Unknown => return Err(Stuck::Budget),
            Answer::Sat => {}
        }
        let mut value_of = |int: &Int| self.solver.model().value_of_int(&mut terms, int);
        let mut inputs = Assignment::default();
        for (key, content) in &self.unknowns.0 {
            let datum = match &content.datum {
                _ if value_of(&content.poison).is_one() => Datum::Poison,
                Datum::Int(int) => value_of(int).into(),
                Datum::Float(float) => Float::with_bits(float.format(), &value_of(&float.bits())).into(),
                _ => Datum::Poison,
            };
            inputs.insert(key.clone(), datum);
        }
        Ok(Some(inputs))
    }

    /// When `new` is seen to do what `old` does not allow. What happens before undefined behaviour or a cut must agree
    /// too.
    fn violation(&self, old: &Behaviour, new: &Behaviour) -> Result<Condition, Stuck> {
        let mut differs = never();
        for event in &old.events {
            // Both ends of `numbers` only grow from one event to the next.
            let first = new.events.partition_point(|other| other.numbers.end() < event.numbers.start());
            for other in new.events[first..].iter().take_while(|other| other.numbers.start() <= event.numbers.end()) {
                self.encoder.budget.spend(STATEMENT)?;
                let meet = equal(&event.number, &other.number);
                if !is_never(&meet) {
                    differs = differs | (meet & &event.guard & &other.guard & self.events_differ(event, other)?);
                }
            }
        }
        let old_has_ended = !(&old.undefined | &old.cut_off);
        let lacks_an_event = less_unsigned(&new.count, &old.count) & !&new.cut_off;
        let does_more = old_has_ended & (less_unsigned(&old.count, &new.count) | &new.undefined);
        let raises_otherwise = (&old.returns & &new.raised) | (&old.raised & &new.returns);
        let gives_otherwise = &old.returns & &new.returns & self.values_differ(&old.results, &new.results)?;
        Ok(differs | lacks_an_event | does_more | raises_otherwise | gives_otherwise)
    }

    fn events_differ(&self, old: &Event, new: &Event) -> Result<Condition, Stuck> {
        if old.name != new.name || old.result_types != new.result_types {
            return Ok(always());
        }
        self.values_differ(&old.operands, &new.operands)
    }

    fn values_differ(&self, old: &Observation, new: &Observation) -> Result<Condition, Stuck> {
        if old.types != new.types {
            return Ok(always());
        }
        let mut differs = never();
        for (old, new) in old.values.iter().zip(&new.values) {
            self.encoder.budget.spend(cost_of(&old.datum) + cost_of(&new.datum))?;
            differs = differs | old.is_not_refined_by(new);
        }
        Ok(differs)
    }
}

/// When `new` is cut off, though it would have to end: `old` has, or has reached undefined behaviour only after more
/// events.
fn outlasts(old: &Behaviour, new: &Behaviour) -> Condition {
    let owes_an_event = &old.undefined & less_unsigned(&new.count, &old.count);
    &new.cut_off & (&old.returns | &old.raised | owes_an_event)
}

/// An unknown may be any value of its width, which a user's type need not hold.
pub fn is_well_typed(inputs: &Assignment) -> bool {
    inputs.iter().all(|((_, ty), datum)| ty.as_opaque().is_some() || ty.is_memref() || ty.holds(datum))
}
