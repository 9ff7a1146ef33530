//! Runs regions, and the statements that direct control.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::rc::Rc;

use kirin_core::interp::{ControlFrame, Flow};
use kirin_core::meaning::Fault;
use kirin_core::{Region, StmtRef};

use super::registers::{Frame, Registers};
use super::schedule::{BlockOrder, Schedule};
use super::{DEEPEST, Exit, Exits, Machine};
use crate::program::budget::{STATEMENT, Stuck};
use crate::program::content::{Condition, Content, is_never, never};

type ControlStep<'s, 'ir> = &'s dyn Fn(&mut dyn ControlFrame<'ir>) -> Result<Flow, Fault>;

/// One region of a statement that is running.
struct Entry {
    region: Region,
    /// When it is entered next.
    guard: Condition,
    /// How often it was entered again after a step had more than one path.
    trips: usize,
    /// Whether a step has had more than one path since it was last entered.
    has_forked: bool,
}

/// Where the paths through one statement have got to.
struct Progress<'ir> {
    entries: Vec<Entry>,
    exits: Exits<'ir>,
    /// When the next statement is reached.
    goes_on: Condition,
    /// The statement's private state.
    kept: BTreeMap<usize, Content>,
}

impl Progress<'_> {
    fn enter(&mut self, region: Region, guard: Condition) {
        match self.entries.iter_mut().find(|entry| entry.region == region) {
            Some(entry) => entry.guard = &entry.guard | guard,
            None => self.entries.push(Entry { region, guard, trips: 0, has_forked: false }),
        }
    }
}

impl<'ir> Machine<'_, 'ir> {
    /// Gives each terminator that leaves the region, and when it does.
    pub(super) fn run_region(
        &mut self,
        registers: &mut Registers,
        parent: StmtRef<'ir>,
        region: Region,
        guard: Condition,
    ) -> Result<Vec<(Condition, StmtRef<'ir>)>, Stuck> {
        if self.depth == DEEPEST {
            return Err(Stuck::because("its calls or regions go too deep"));
        }
        self.depth += 1;
        let ir = parent.ir();
        let order = self.block_order(parent, region)?;
        let mut schedule = Schedule::new(&order, guard, self.limits.trips);
        let mut left = Vec::new();
        while let Some((block, mut guard)) = schedule.next_block() {
            let mut stmts = ir.stmts(block);
            while !is_never(&guard) {
                let stmt = stmts.next().ok_or_else(|| Stuck::because("a block ends without a terminator"))?;
                for (taken, exit) in self.run_statement(registers, stmt, &mut guard)? {
                    match exit {
                        Exit::Yield(terminator) => left.push((taken, terminator)),
                        Exit::Jump(index) => {
                            let (target, passed) = stmt.successor(index);
                            let passed = registers.get_all(passed);
                            registers.set_all(&taken, ir.arguments(target), passed)?;
                            schedule.jump(target, taken);
                        }
                    }
                }
            }
        }
        self.cut_off(schedule.cut_off);
        self.depth -= 1;
        Ok(left)
    }

    fn block_order(&mut self, parent: StmtRef<'ir>, region: Region) -> Result<Rc<BlockOrder>, Stuck> {
        if let Some(known) = self.cache.orders.get(&region) {
            return Ok(known.clone());
        }
        self.encoder.budget.spend(parent.ir().blocks(region).count() as u64)?;
        let order = Rc::new(BlockOrder::new(parent, region)?);
        self.cache.orders.insert(region, order.clone());
        Ok(order)
    }

    /// Steps a statement, and runs the regions that it enters, until each of its paths has left it.
    pub(super) fn run_control(
        &mut self,
        registers: &mut Registers,
        stmt: StmtRef<'ir>,
        guard: &mut Condition,
        step: ControlStep<'_, 'ir>,
    ) -> Result<Exits<'ir>, Stuck> {
        let mut progress = Progress { entries: Vec::new(), exits: Vec::new(), goes_on: never(), kept: BTreeMap::new() };
        let mut pending = vec![(replace(guard, never()), None)];
        while !pending.is_empty() {
            for (reached, yielded) in take(&mut pending) {
                self.run_step(registers, stmt, (reached, yielded), step, &mut progress)?;
            }
            for entry in &mut progress.entries {
                let entered = replace(&mut entry.guard, never());
                if is_never(&entered) {
                    continue;
                }
                entry.trips += usize::from(take(&mut entry.has_forked));
                if entry.trips > self.limits.trips {
                    self.cut_off(entered);
                    continue;
                }
                for (left, terminator) in self.run_region(registers, stmt, entry.region, entered)? {
                    pending.push((left, Some(terminator)));
                }
            }
        }
        *guard = progress.goes_on;
        Ok(progress.exits)
    }

    /// Takes one step, at the start or after the terminator that has `yielded`.
    fn run_step(
        &mut self,
        registers: &mut Registers,
        stmt: StmtRef<'ir>,
        (reached, yielded): (Condition, Option<StmtRef<'ir>>),
        step: ControlStep<'_, 'ir>,
        progress: &mut Progress<'ir>,
    ) -> Result<(), Stuck> {
        self.encoder.budget.spend(STATEMENT)?;
        let is_loose = Cell::new(false);
        let paths = self.encoder.paths(|| {
            let mut frame = Frame {
                registers,
                stmt,
                yielded,
                writes: Vec::new(),
                kept: &progress.kept,
                newly_kept: BTreeMap::new(),
                is_loose: &is_loose,
            };
            step(&mut frame).map(|flow| (flow, frame.writes, frame.newly_kept))
        })?;
        self.behaviour.is_loose |= is_loose.get();
        for entry in &mut progress.entries {
            entry.has_forked |= paths.len() > 1;
        }

        for (condition, outcome) in paths {
            let mut taken = &reached & condition;
            if is_never(&taken) {
                continue;
            }
            let (flow, writes, newly_kept) = match outcome {
                Ok(step) => step,
                Err(fault) => {
                    self.fail(taken, &fault)?;
                    continue;
                }
            };
            for (value, content) in writes {
                registers.set(&taken, value, content)?;
            }
            for (position, content) in newly_kept {
                let merged = content.or_else(&taken, progress.kept.remove(&position))?;
                progress.kept.insert(position, merged);
            }
            match flow {
                Flow::Next => progress.goes_on = &progress.goes_on | taken,
                Flow::Jump(index) if index < stmt.successors().len() => progress.exits.push((taken, Exit::Jump(index))),
                Flow::Yield => progress.exits.push((taken, Exit::Yield(stmt))),
                Flow::Enter(region) if !stmt.is_isolated() => progress.enter(region, taken),
                Flow::Call(name, first_argument) => {
                    self.run_call(registers, stmt, &name, first_argument, &mut taken)?;
                    progress.goes_on = &progress.goes_on | taken;
                }
                other => return Err(Stuck::because(format!("`{}` goes on with {other:?}", stmt.name()))),
            }
        }
        Ok(())
    }
}
