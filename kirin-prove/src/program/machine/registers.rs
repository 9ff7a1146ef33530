//! The values of one call.

use std::cell::Cell;
use std::collections::BTreeMap;

use kirin_core::interp::ControlFrame;
use kirin_core::meaning::Fault;
use kirin_core::{Datum, StmtRef, Value};

use crate::program::budget::Stuck;
use crate::program::content::{Condition, Content};

pub struct Registers(Vec<Option<Content>>);

impl Registers {
    pub fn new(count: usize) -> Self {
        Self(vec![None; count])
    }

    /// A definition dominates its uses, so a value that was never set is read only under a guard that no input meets.
    pub fn get(&self, value: Value) -> Content {
        self.0[value.index()].clone().unwrap_or(Datum::Poison.into())
    }

    pub fn get_all(&self, values: impl Iterator<Item = Value>) -> Vec<Content> {
        values.map(|value| self.get(value)).collect()
    }

    /// Changes the register where `guard` holds.
    pub fn set(&mut self, guard: &Condition, value: Value, content: Content) -> Result<(), Stuck> {
        let register = &mut self.0[value.index()];
        *register = Some(content.or_else(guard, register.take())?);
        Ok(())
    }

    pub fn set_all(
        &mut self,
        guard: &Condition,
        values: impl ExactSizeIterator<Item = Value>,
        contents: Vec<Content>,
    ) -> Result<(), Stuck> {
        if values.len() != contents.len() {
            return Err(Stuck::because(format!("{} values are passed for {}", contents.len(), values.len())));
        }
        for (value, content) in values.zip(contents) {
            self.set(guard, value, content)?;
        }
        Ok(())
    }
}

/// The registers as one path of one step of a [`Control`](kirin_core::interp::Control) sees them. Its writes are held
/// back until all paths are known.
pub struct Frame<'a, 'ir> {
    pub registers: &'a Registers,
    pub stmt: StmtRef<'ir>,
    pub yielded: Option<StmtRef<'ir>>,
    pub writes: Vec<(Value, Content)>,
    /// The statement's private state, and what this path adds to it.
    pub kept: &'a BTreeMap<usize, Content>,
    pub newly_kept: BTreeMap<usize, Content>,
    /// Is set when the step looks at a loose value.
    pub is_loose: &'a Cell<bool>,
}

impl Frame<'_, '_> {
    fn read(&self, content: Content) -> Datum {
        if content.is_loose {
            self.is_loose.set(true);
        }
        content.read()
    }

    fn get(&self, value: Value) -> Content {
        match self.writes.iter().rfind(|(written, _)| *written == value) {
            Some((_, content)) => content.clone(),
            None => self.registers.get(value),
        }
    }
}

impl kirin_core::__prover::Registers for Frame<'_, '_> {
    fn concrete(&self, _: Value) -> Option<&Datum> {
        None
    }

    fn kept_datum(&self, position: usize) -> Option<Datum> {
        let content = self.newly_kept.get(&position).or_else(|| self.kept.get(&position))?;
        Some(self.read(content.clone()))
    }

    fn keep_datum(&mut self, position: usize, datum: Datum) {
        self.newly_kept.insert(position, datum.into());
    }
}

impl<'ir> ControlFrame<'ir> for Frame<'_, 'ir> {
    fn stmt(&self) -> StmtRef<'ir> {
        self.stmt
    }

    fn yielded(&self) -> Option<StmtRef<'ir>> {
        self.yielded
    }

    fn datum(&self, value: Value) -> Result<Datum, Fault> {
        Ok(self.read(self.get(value)))
    }

    fn set_datum(&mut self, value: Value, datum: Datum) {
        self.writes.push((value, datum.into()));
    }

    fn assign(&mut self, targets: &mut dyn Iterator<Item = Value>, sources: &mut dyn Iterator<Item = Value>) {
        let contents: Vec<Content> = sources.map(|source| self.get(source)).collect();
        self.writes.extend(targets.zip(contents));
    }
}
