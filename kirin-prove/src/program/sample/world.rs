//! The world of one run on one sample.

use std::fmt;

use kirin_core::__prover::{BufferInternals, TypeInternals};
use kirin_core::memory::{Buffer, Global};
use kirin_core::{Attr, Datum, Object, Symbol, Type};
use rustc_hash::FxHashMap;

use super::describe;
use super::draw::{Random, Source, Style};
use super::memory::{KnownBuffer, Memory, Origin, view_of};
use crate::program::behaviour::Observation;
use crate::program::budget::{Budget, STATEMENT, Stuck, cost_of};
use crate::program::content::Content;
use crate::program::function::{Function, Versions};
use crate::program::proof::Assignment;
use crate::program::world::{Input, Moment, World};

/// A buffer is filled with so many values, over and over, so a large one costs no more than a small one. The length is
/// one of two primes, so that no two nearby cells are alike in every sample.
const PATTERNS: [usize; 2] = [59, 61];
/// The same for what the outside writes at an event.
const SHORT_PATTERN: usize = 5;
/// A buffer has at least so many cells, which leaves room for a larger view to share it.
const LEAST_CELLS: u64 = 1 << 12;

/// All that decides the inputs of a run.
pub struct Sample {
    pub seed: u64,
    pub style: Style,
    /// The inputs that are not drawn.
    pub fixed: Assignment,
}

/// The globals that either version has been seen to use, with their types.
pub type Globals = Vec<(Symbol, Type)>;

/// Stands for a value of a type that has no samples, such as one of an unknown dialect.
#[derive(PartialEq, Eq, Hash)]
struct Token(u64);

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "object {}", self.0)
    }
}

struct AllocatedGlobal {
    ty: Type,
    datum: Datum,
    /// Whether it holds what the program says.
    is_known: bool,
}

pub struct SampledWorld<'w, 'a, 'ir> {
    sample: &'w Sample,
    style: Style,
    source: &'w mut Source<'a>,
    globals: &'w mut Globals,
    budget: &'w Budget,
    old: Function<'a, 'ir>,
    /// The version that runs.
    function: Function<'a, 'ir>,
    memory: Memory,
    allocated: FxHashMap<Symbol, AllocatedGlobal>,
    picks: Random,
}

impl<'w, 'a, 'ir> SampledWorld<'w, 'a, 'ir> {
    pub fn new(
        sample: &'w Sample,
        source: &'w mut Source<'a>,
        globals: &'w mut Globals,
        budget: &'w Budget,
        versions: Versions<'a, 'ir>,
        function: Function<'a, 'ir>,
    ) -> Self {
        let mut style = sample.style;
        // An attribute of an argument may promise that nothing else reaches its buffer.
        let has_attributes = |list: Attr| matches!(list, Attr::Array(list) if !list.is_empty());
        if versions.old.stmt.attribute("arg_attrs").is_some_and(has_attributes) {
            style.has_aliases = false;
            style.has_interference = false;
        }
        Self {
            sample,
            style,
            source,
            globals,
            budget,
            old: versions.old,
            function,
            memory: Memory::default(),
            allocated: FxHashMap::default(),
            picks: Random::new(sample.seed),
        }
    }

    pub fn has_memory(&self) -> bool {
        !self.memory.buffers.is_empty()
    }

    pub fn allocate_globals(&mut self) -> Result<(), Stuck> {
        for (name, ty) in self.globals.clone() {
            self.allocate_global(&name, &ty)?;
        }
        Ok(())
    }

    fn allocate_global(&mut self, name: &Symbol, ty: &Type) -> Result<(), Stuck> {
        let own = self.function.symbols.get(name);
        // Who may write it is taken from the old version, so that both get the same contents.
        let Some(definition) = self.old.symbols.get(name).or(own) else { return Ok(()) };
        let origin = match definition.as_trait::<dyn Global>() {
            Some(global) if !global.is_writable() => Origin::ConstantGlobal,
            Some(_) if definition.is_private() => Origin::PrivateGlobal,
            Some(_) => Origin::Outside,
            None => return Ok(()),
        };
        let initial = match own.and_then(|stmt| stmt.as_trait::<dyn Global>()) {
            // Anyone may have written it since the program started.
            _ if origin == Origin::Outside && self.style.has_interference => None,
            Some(global) => global.allocate().ok(),
            None if origin == Origin::Outside => None,
            None => return Ok(()),
        };
        let is_known = initial.is_some() || origin == Origin::Outside;
        let label = name.to_string();
        let datum = match initial {
            Some(datum) => datum,
            None => {
                let mut random = Random::new((self.sample.seed, name));
                self.source.restart(&mut random);
                self.draw(&label, ty, origin, false, &mut random)?
            }
        };
        let written =
            view_of(&datum, Some(ty)).and_then(|(buffer, _)| buffer.cells()).map_or(0, |cells| cells.written.len());
        self.budget.spend(STATEMENT + written as u64)?;
        self.memory.add_input(&label, &datum, ty, origin);
        self.allocated.insert(name.clone(), AllocatedGlobal { ty: ty.clone(), datum, is_known });
        Ok(())
    }

    /// A value of any type. A new buffer is called `name`.
    fn draw(
        &mut self,
        name: &str,
        ty: &Type,
        origin: Origin,
        may_alias: bool,
        random: &mut Random,
    ) -> Result<Datum, Stuck> {
        let datum = match ty.cell_type() {
            Some(cell_type) => self.draw_view(name, ty, &cell_type, origin, may_alias, random)?,
            None => self.source.value(ty, &self.style, true, random, self.budget)?,
        };
        Ok(datum.unwrap_or_else(|| Object::new(Token(random.next() % 1_000_000)).into()))
    }

    fn draw_view(
        &mut self,
        name: &str,
        ty: &Type,
        cell_type: &Type,
        origin: Origin,
        may_alias: bool,
        random: &mut Random,
    ) -> Result<Option<Datum>, Stuck> {
        let length = PATTERNS[random.below(PATTERNS.len())];
        let pattern = self.draw_pattern(name, cell_type, length, random)?;
        self.budget.spend(self.memory.buffers.len() as u64)?;
        let mut shared = None;
        if may_alias && !random.one_in(4) {
            let fits = |known: &&KnownBuffer| {
                known.origin == Origin::Outside
                    && known.cell_type.as_ref() == Some(cell_type)
                    && !known.buffer.is_freed()
            };
            let candidates: Vec<_> = self.memory.buffers.iter().filter(fits).collect();
            shared = candidates.get(random.below(candidates.len())).map(|known| known.buffer.clone());
        }

        let style = self.style;
        let mut buffer = |length: u64| match &shared {
            Some(shared) if shared.length() >= length => shared.clone().into(),
            _ => {
                let buffer = Buffer::new(length.max(LEAST_CELLS));
                buffer.refill(pattern.clone());
                buffer.into()
            }
        };
        let view = ty.sample_view(&mut || style.extent(random), &mut buffer, &pattern);
        if let Some((buffer, _)) = view.as_ref().and_then(|view| view_of(view, Some(ty))) {
            self.memory.add_buffer(name, buffer, Some(cell_type.clone()), origin);
        }
        Ok(view)
    }

    fn draw_pattern(
        &mut self,
        name: &str,
        cell_type: &Type,
        length: usize,
        random: &mut Random,
    ) -> Result<Vec<Datum>, Stuck> {
        let mut pattern = Vec::new();
        while pattern.len() < length {
            match self.source.cell(cell_type, &self.style, random, self.budget)? {
                Some(cell) => pattern.push(cell),
                // All the cells hold one buffer, or one token.
                None => {
                    return Ok(vec![self.draw(
                        &format!("the cells of {name}"),
                        cell_type,
                        Origin::Outside,
                        false,
                        random,
                    )?]);
                }
            }
        }
        Ok(pattern)
    }

    /// Overwrites all the numbers that the outside can reach, as an unknown statement may.
    fn interfere(&mut self, event: usize) -> Result<(), Stuck> {
        for position in 0..self.memory.buffers.len() {
            let known = &self.memory.buffers[position];
            if known.has_escaped
                && known.origin != Origin::ConstantGlobal
                && let Some(cell_type) = known.cell_type.clone()
                && cell_type.element().storage().bit_width().is_some()
            {
                let name = known.name.clone();
                let mut random = Random::new((self.sample.seed, event, &name));
                self.source.restart(&mut random);
                let pattern = self.draw_pattern(&name, &cell_type, SHORT_PATTERN, &mut random)?;
                self.memory.buffers[position].buffer.refill(pattern);
            }
        }
        Ok(())
    }

    /// The arguments in brackets, then what else a reader needs to know of the sample.
    pub fn describe_inputs(&mut self) -> Result<String, Stuck> {
        self.allocate_globals()?;
        let mut arguments = Vec::new();
        let mut notes = Vec::new();
        for (index, ty) in self.function.parameter_types().iter().enumerate() {
            let datum = self.input(Input::Argument(index), ty)?.datum;
            arguments.push(describe::value(&datum, ty));
            let name = input_name(Input::Argument(index));
            if let Some((buffer, layout)) = view_of(&datum, Some(ty))
                && let Some(owner) = self.memory.name_of(&buffer)
                && owner != name
            {
                notes.push(format!(", where {name} is in the buffer of {owner} with {layout}"));
            }
        }
        for (name, _) in self.globals.iter() {
            if let Some(AllocatedGlobal { ty, datum, .. }) = self.allocated.get(name) {
                notes.push(format!(", where {name} holds {}", describe::value(datum, ty)));
            }
        }
        Ok(format!("({}){}", arguments.join(", "), notes.concat()))
    }
}

fn input_name(input: Input) -> String {
    match input {
        Input::Argument(index) => format!("argument {index}"),
        Input::Answer { event, result } => format!("result {result} of event {event}"),
        Input::Choice(number) => format!("choice {number}"),
    }
}

impl World for SampledWorld<'_, '_, '_> {
    fn is_concrete(&self) -> bool {
        true
    }

    fn input(&mut self, input: Input, ty: &Type) -> Result<Content, Stuck> {
        if let Some(fixed) = self.sample.fixed.get(&(input, ty.clone())) {
            return Ok(fixed.clone().into());
        }
        let mut random = Random::new((self.sample.seed, input));
        // Both versions draw the arguments in the same order, so those may be related to each other.
        if !matches!(input, Input::Argument(1..)) {
            self.source.restart(&mut random);
        }
        if let Input::Choice(_) = input {
            let chosen = self.source.value(ty, &self.style, false, &mut random, self.budget)?;
            return Ok(chosen.ok_or_else(|| Stuck::because(format!("`{ty}` has no samples")))?.into());
        }
        let name = input_name(input);
        let datum = self.draw(&name, ty, Origin::Outside, self.style.has_aliases, &mut random)?;
        if datum.downcast_ref::<Token>().is_none() {
            self.memory.add_input(&name, &datum, ty, Origin::Outside);
        }
        Ok(datum.into())
    }

    fn pick(&mut self, count: usize) -> usize {
        self.source.is_used = true;
        if self.style.has_other_picks { self.picks.below(count) } else { 0 }
    }

    fn global(&mut self, name: &Symbol, ty: &Type) -> Result<(Datum, bool), Stuck> {
        if !self.allocated.contains_key(name) && self.globals.iter().all(|(known, _)| known != name) {
            self.globals.push((name.clone(), ty.clone()));
            self.allocate_global(name, ty)?;
        }
        match self.allocated.get(name) {
            Some(global) if global.ty == *ty => Ok((global.datum.clone(), global.is_known)),
            _ => Err(Stuck::because(format!("`{name}` is not the same global in both versions"))),
        }
    }

    fn observe(&mut self, moment: Moment, mut values: Vec<Content>, types: Vec<Type>) -> Result<Observation, Stuck> {
        for (index, (value, ty)) in values.iter_mut().zip(&types).enumerate() {
            let place = fmt::from_fn(|f| match moment {
                Moment::Event(event) => write!(f, "operand {index} of event {event}"),
                Moment::Return => write!(f, "result {index}"),
            });
            self.budget.spend(cost_of(&value.datum))?;
            value.datum = self.memory.show(&place, &value.read(), Some(ty), self.budget)?;
        }
        let memory = self.memory.snapshot(moment == Moment::Return, self.budget)?;
        if let Moment::Event(event) = moment
            && self.style.has_interference
        {
            self.interfere(event)?;
        }
        Ok(Observation { values, types, memory })
    }
}
