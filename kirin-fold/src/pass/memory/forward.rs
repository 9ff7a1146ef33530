//! Replaces a load by the value last stored or loaded there, and drops a store of the value that is there already.
//!
//! One walk down the dominator tree keeps what each cell is known to hold, and since when. That is still so if nothing that may
//! overlap has been written later. Where paths meet, the writes of all that may lie between are recorded again.

use kirin_core::__private::DominatorTree;
use kirin_core::__private::methods::*;
use kirin_core::traits::RegionFlow;
use kirin_core::{Block, Ir, Region, Result, Stmt, StmtRef, Value};
use rustc_hash::FxHashMap;

use crate::analysis::memory::clock::{Clock, Scoped};
use crate::analysis::memory::{Effect, Memory, Touch, is_sequential, is_transparent, own_regions};
use crate::{Dominance, IrAnalysis, Loops};

/// How many writes may be recorded again, for each statement. After that, all is forgotten where paths meet.
const REPLAYS_PER_STATEMENT: usize = 32;

struct Walker<'a> {
    ir: &'a Ir,
    memory: &'a Memory,
    clock: Clock<'a>,
    known: Scoped<u32, (usize, Value)>,
    /// The statements that read without being loads, by their kind, attributes and operands.
    readers: FxHashMap<(u16, u32, Vec<Value>), u32>,
    last_readers: Scoped<u32, (usize, Stmt)>,
    /// Every write that has been passed, in order.
    passed: Vec<Touch>,
    replays_left: usize,
    /// For the header of each loop of branches, its blocks and the headers of the loops directly in it.
    loops: Option<(Dominance, FxHashMap<Block, Vec<Block>>)>,
    replaced: FxHashMap<Value, Value>,
    redundant: Vec<Stmt>,
}

pub(super) fn run(ir: &mut Ir, memory: &Memory) -> Result<bool> {
    let (readers, passed, replaced, redundant) = Default::default();
    let (clock, known, last_readers) = (Clock::new(memory), Scoped::new(), Scoped::new());
    let replays_left = REPLAYS_PER_STATEMENT * ir.stmt_capacity();
    let mut walker = Walker {
        ir,
        memory,
        clock,
        known,
        readers,
        last_readers,
        passed,
        replays_left,
        loops: None,
        replaced,
        redundant,
    };
    walker.regions(ir.root());
    let Walker { replaced, redundant, .. } = walker;
    for &stmt in &redundant {
        let values: Vec<Value> = ir.stmt(stmt).results().map(|result| replaced[&result]).collect();
        ir.replace(stmt, &values)?;
    }
    Ok(!redundant.is_empty())
}

impl Walker<'_> {
    fn marks(&self) -> [usize; 3] {
        [self.clock.recent.mark(), self.known.mark(), self.last_readers.mark()]
    }

    fn undo(&mut self, [clock, known, readers]: [usize; 3]) {
        self.clock.recent.undo(clock);
        self.known.undo(known);
        self.last_readers.undo(readers);
    }

    /// Spends a replay, or forgets everything if there is none left.
    fn may_replay(&mut self) -> bool {
        self.replays_left = self.replays_left.saturating_sub(1);
        if self.replays_left == 0 {
            self.clock.record_everything();
        }
        self.replays_left > 0
    }

    fn replay_since(&mut self, start: usize) {
        for index in start..self.passed.len() {
            if !self.may_replay() {
                return;
            }
            self.clock.record(self.passed[index]);
        }
    }

    /// Records the writes of statements that have not been passed yet, but may have run.
    fn anticipate<'s>(&mut self, stmts: impl Iterator<Item = StmtRef<'s>>) -> bool {
        let ir = self.ir;
        stmts.flat_map(StmtRef::walk).filter(|stmt| ir.has_stmt(stmt.id())).all(|stmt| {
            let writes = self.memory.touches(stmt.id()).iter().filter(|touch| touch.effect != Effect::Read);
            writes.for_each(|&write| self.clock.record(write));
            self.may_replay()
        })
    }

    fn anticipate_loop(&mut self, header: Block) {
        let ir = self.ir;
        let (dominance, members) = self.loops.take().unwrap_or_else(|| {
            let (loops, dominance, mut members) = (Loops::of(ir), Dominance::of(ir), FxHashMap::<_, Vec<_>>::default());
            for &block in &dominance.blocks {
                let around =
                    loops.innermost(block).and_then(|own| if own == block { loops.parent(own) } else { Some(own) });
                around.into_iter().for_each(|around| members.entry(around).or_default().push(block));
            }
            (dominance, members)
        });
        let mut pending = vec![header];
        while let Some(block) = pending.pop().filter(|&block| self.anticipate(ir.stmts(block))) {
            pending.extend(members.get(&block).into_iter().flatten());
        }
        self.loops = Some((dominance, members));
    }

    fn regions(&mut self, stmt: StmtRef<'_>) {
        let start = self.passed.len();
        if stmt != self.ir.root() && !(is_transparent(stmt) && stmt.get_trait() == Some(&RegionFlow::Choice)) {
            self.anticipate(std::iter::once(stmt));
        }
        for region in own_regions(stmt).filter(|&region| is_sequential(stmt, region)) {
            self.region(region);
        }
        if !own_regions(stmt).all(|region| is_sequential(stmt, region)) {
            self.passed.extend(self.memory.touches_within(stmt).filter(|touch| touch.effect != Effect::Read));
        }
        self.replay_since(start);
    }

    fn region(&mut self, region: Region) {
        let (ir, outer, tree) = (self.ir, self.marks(), DominatorTree::new(self.ir, region));
        let order: FxHashMap<Block, usize> =
            tree.preorder().iter().zip(0..).map(|(&(block, _), at)| (block, at)).collect();
        let is_reducible =
            crate::analysis::schedule::back_edges(ir, &tree).iter().all(|&(_, is_to_dominator)| is_to_dominator);
        // For each block above this one in the tree, how things stood at its end.
        let mut path: Vec<([usize; 3], usize)> = Vec::new();
        for &(block, depth) in tree.preorder() {
            path.truncate(depth as usize);
            if let Some(&(marks, passed)) = path.last() {
                self.undo(marks);
                let mut sources = ir.predecessors(block).filter_map(|edge| order.get(&edge.stmt.parent_block()?));
                if sources.clone().nth(1).is_some() {
                    self.replay_since(passed);
                    if !is_reducible {
                        self.clock.record_everything();
                    } else if sources.any(|&source| source >= order[&block]) {
                        self.anticipate_loop(block);
                    }
                }
            }
            ir.stmts(block).for_each(|stmt| self.visit(stmt));
            path.push((self.marks(), self.passed.len()));
        }
        self.undo(outer);
    }

    fn visit(&mut self, stmt: StmtRef<'_>) {
        let (ir, access, touches) = (self.ir, self.memory.access(stmt), self.memory.touches(stmt.id()));
        let access = access.map(|(touch, cell, value)| (touch, cell, *self.replaced.get(&value).unwrap_or(&value)));
        if let Some((touch, cell, value)) = access {
            let held =
                self.known.get(cell.id).filter(|&(since, _)| since >= self.clock.last(touch)).map(|(_, held)| held);
            match (touch.effect, held) {
                (Effect::Read, Some(held)) if ir.ty(held) == ir.ty(value) && stmt.results().len() == 1 => {
                    self.replaced.insert(value, held);
                    return self.redundant.push(stmt.id());
                }
                (Effect::Write, Some(held)) if held == value && stmt.results().is_empty() => {
                    return self.redundant.push(stmt.id());
                }
                _ => {}
            }
        } else if !touches.is_empty() && !stmt.has_structure() && !stmt.is_terminator() && stmt.is_removable() {
            return self.visit_reader(stmt, touches);
        }
        for &write in touches.iter().filter(|touch| touch.effect != Effect::Read) {
            self.clock.record(write);
            self.passed.push(write);
        }
        access.into_iter().for_each(|(_, cell, value)| self.known.set(cell.id, (self.clock.now, value)));
        if own_regions(stmt).next().is_some() {
            self.regions(stmt);
        }
    }

    fn visit_reader(&mut self, stmt: StmtRef<'_>, touches: &[Touch]) {
        if stmt.info().marks & kirin_core::__private::mark::ALLOCATES != 0 {
            return;
        }
        let (ir, next) = (self.ir, self.readers.len() as u32);
        let key = *self.readers.entry((stmt.kind(), stmt.attributes_id(), stmt.operands().collect())).or_insert(next);
        let types = |stmt: Stmt| ir.stmt(stmt).results().map(|result| ir.type_id(result));
        let is_current = |&(since, twin): &(usize, Stmt)| {
            types(twin).eq(types(stmt.id())) && touches.iter().all(|&touch| since >= self.clock.last(touch))
        };
        match self.last_readers.get(key).filter(is_current) {
            Some((_, twin)) => {
                self.replaced.extend(stmt.results().zip(ir.stmt(twin).results()));
                self.redundant.push(stmt.id());
            }
            None => self.last_readers.set(key, (self.clock.now, stmt.id())),
        }
    }
}
