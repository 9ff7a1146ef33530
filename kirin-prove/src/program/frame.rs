//! The values of one call, as a statement that directs control sees them.

use kirin_core::__private::Registers;
use kirin_core::interp::ControlFrame;
use kirin_core::meaning::Fault;
use kirin_core::{Datum, StmtRef, Value};

use super::encoder::{Condition, Content, Stuck};

/// One set of registers serves all paths: a write changes a register only where its guard holds.
pub struct Values {
    registers: Vec<Option<Content>>,
    pub results: Vec<Option<Content>>,
}

impl Values {
    pub fn new(count: usize) -> Self {
        Self { registers: vec![None; count], results: Vec::new() }
    }

    pub fn get(&self, value: Value) -> Content {
        self.registers[value.index()].clone().unwrap_or(Datum::Poison.into())
    }

    pub fn set(&mut self, guard: &Condition, value: Value, content: Content) -> Result<(), Stuck> {
        let register = &mut self.registers[value.index()];
        content.or_else(guard, register.take()).map(|merged| *register = Some(merged))
    }
}

/// One path of one step. Its writes are made once all paths are known.
pub struct Frame<'a, 'ir> {
    pub values: &'a Values,
    pub stmt: StmtRef<'ir>,
    pub yielded: Option<StmtRef<'ir>>,
    pub writes: Vec<(Value, Content)>,
}

impl Frame<'_, '_> {
    fn get(&self, value: Value) -> Content {
        self.writes
            .iter()
            .rfind(|(own, _)| *own == value)
            .map_or_else(|| self.values.get(value), |(_, content)| content.clone())
    }
}

impl Registers for Frame<'_, '_> {
    fn concrete(&self, _: Value) -> Option<&Datum> {
        None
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
        Ok(self.get(value).read())
    }

    fn set_datum(&mut self, value: Value, datum: Datum) {
        self.writes.push((value, datum.into()));
    }

    fn assign(&mut self, targets: &mut dyn Iterator<Item = Value>, sources: &mut dyn Iterator<Item = Value>) {
        let contents: Vec<Content> = sources.map(|source| self.get(source)).collect();
        self.writes.extend(targets.zip(contents));
    }
}
