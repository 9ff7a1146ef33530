//! Store-to-load forwarding: replaces a load by the value last stored or loaded there, and drops a store of what is there already.
//!
//! One walk down the dominator tree keeps what each cell is known to hold, and since when. That is still so if no write that may
//! alias it was logged later. Where paths meet, the writes of all that may lie between are logged again.

use kirin_core::{Block, DominatorTree, Ir, Region, Result, ScopedMap, Stmt, StmtRef, Value};
use rustc_hash::FxHashMap;

use crate::alias::only_runs_its_regions;
use crate::alias::{AliasAnalysis, CalleeEffects, CellAccess, Effect, LastClobber, MemoryAccess};
use crate::cfg::BackEdges;
use crate::{IrAnalysis, Loops};

/// How many writes may be logged again, for each statement. After that, all is forgotten where paths meet.
const REPLAYS_PER_STATEMENT: usize = 32;

/// Something that was true at a time in the log of writes.
#[derive(Clone, Copy)]
struct Since<T> {
    time: usize,
    what: T,
}

/// A state of the walk to go back to.
#[derive(Clone, Copy)]
struct Mark {
    writes: usize,
    cells: usize,
    readers: usize,
    /// How many writes had been passed.
    passed: usize,
}

struct Walker<'a> {
    ir: &'a Ir,
    aliases: &'a AliasAnalysis,
    writes: LastClobber<'a>,
    /// What each cell holds.
    cells: ScopedMap<u32, Since<Value>>,
    /// The last statement that reads without being a load, by its hash.
    readers: ScopedMap<u64, Since<Stmt>>,
    /// Every write that has been passed, in order.
    passed: Vec<MemoryAccess>,
    replays_left: usize,
    /// For the header of each loop of branches, its blocks and the headers of the loops directly in it. Made when first needed.
    loop_members: Option<FxHashMap<Block, Vec<Block>>>,
    replacements: FxHashMap<Value, Value>,
    redundant: Vec<Stmt>,
}

/// Tells whether anything changed.
pub(in crate::passes) fn forward_loads(ir: &mut Ir, callees: &CalleeEffects) -> Result<bool> {
    if !ir.has_memory() {
        return Ok(false);
    }
    let aliases = AliasAnalysis::new(ir, callees);
    let mut walker = Walker {
        ir,
        aliases: &aliases,
        writes: LastClobber::new(&aliases),
        cells: ScopedMap::new(),
        readers: ScopedMap::new(),
        passed: Vec::new(),
        replays_left: REPLAYS_PER_STATEMENT * ir.stmt_capacity(),
        loop_members: None,
        replacements: FxHashMap::default(),
        redundant: Vec::new(),
    };
    walker.visit_regions(ir.root());
    let Walker { replacements, redundant, .. } = walker;
    for &stmt in &redundant {
        let values: Vec<Value> = ir.stmt(stmt).results().map(|result| replacements[&result]).collect();
        ir.replace(stmt, &values)?;
    }
    Ok(!redundant.is_empty())
}

fn is_write(access: &MemoryAccess) -> bool {
    access.effect != Effect::Read
}

fn members_of_loops(ir: &Ir) -> FxHashMap<Block, Vec<Block>> {
    let loops = Loops::of(ir);
    let mut members: FxHashMap<Block, Vec<Block>> = FxHashMap::default();
    for &block in loops.dominance().preorder() {
        let around = if loops.innermost(block) == Some(block) { loops.parent(block) } else { loops.innermost(block) };
        if let Some(header) = around {
            members.entry(header).or_default().push(block);
        }
    }
    members
}

impl Walker<'_> {
    fn mark(&self) -> Mark {
        Mark {
            writes: self.writes.mark(),
            cells: self.cells.mark(),
            readers: self.readers.mark(),
            passed: self.passed.len(),
        }
    }

    fn roll_back(&mut self, mark: Mark) {
        self.writes.roll_back(mark.writes);
        self.cells.roll_back(mark.cells);
        self.readers.roll_back(mark.readers);
    }

    /// Spends a replay, or forgets everything if there is none left.
    fn spend_replay(&mut self) -> bool {
        self.replays_left = self.replays_left.saturating_sub(1);
        if self.replays_left == 0 {
            self.writes.record_everything();
        }
        self.replays_left > 0
    }

    /// Logs again the writes that were passed on other paths.
    fn replay_since(&mut self, start: usize) {
        for index in start..self.passed.len() {
            if !self.spend_replay() {
                return;
            }
            self.writes.record(self.passed[index]);
        }
    }

    /// Logs the writes in `stmt`, which has not been passed yet but may have run in an earlier trip. Tells whether replays are left.
    fn anticipate(&mut self, stmt: StmtRef<'_>) -> bool {
        for inner in stmt.walk() {
            if !self.ir.has_stmt(inner.id()) {
                continue;
            }
            for &write in self.aliases.accesses(inner.id()).iter().filter(|access| is_write(access)) {
                self.writes.record(write);
            }
            if !self.spend_replay() {
                return false;
            }
        }
        true
    }

    fn anticipate_loop(&mut self, header: Block) {
        let ir = self.ir;
        let mut pending = vec![header];
        while let Some(block) = pending.pop() {
            for stmt in ir.stmts(block) {
                if !self.anticipate(stmt) {
                    return;
                }
            }
            let members = self.loop_members.get_or_insert_with(|| members_of_loops(ir));
            pending.extend(members.get(&block).into_iter().flatten());
        }
    }

    fn visit_regions(&mut self, stmt: StmtRef<'_>) {
        let start = self.passed.len();
        let runs_once = stmt == self.ir.root() || (only_runs_its_regions(stmt) && stmt.is_choice());
        if !runs_once {
            self.anticipate(stmt);
        }
        let mut has_skipped = false;
        for region in stmt.own_regions() {
            if stmt.runs_in_order(region) {
                self.visit_region(region);
            } else {
                has_skipped = true;
            }
        }
        if has_skipped {
            self.passed.extend(self.aliases.accesses_within(stmt).filter(is_write));
        }
        self.replay_since(start);
    }

    fn visit_region(&mut self, region: Region) {
        let ir = self.ir;
        let outer = self.mark();
        let tree = DominatorTree::new(ir, region);
        let positions: FxHashMap<Block, usize> = tree.preorder().iter().map(|&(block, _)| block).zip(0..).collect();
        let is_reducible = BackEdges::of(ir, &tree).is_reducible;
        // For each dominator of this block, how things stood at its end.
        let mut path: Vec<Mark> = Vec::new();
        for &(block, depth) in tree.preorder() {
            path.truncate(depth as usize);
            if let Some(&dominator) = path.last() {
                self.roll_back(dominator);
                let mut sources = ir.predecessors(block).filter_map(|edge| positions.get(&edge.stmt.parent_block()?));
                let is_join = sources.clone().nth(1).is_some();
                if is_join {
                    self.replay_since(dominator.passed);
                    if !is_reducible {
                        self.writes.record_everything();
                    } else if sources.any(|&source| source >= positions[&block]) {
                        self.anticipate_loop(block);
                    }
                }
            }
            for stmt in ir.stmts(block) {
                self.visit(stmt);
            }
            path.push(self.mark());
        }
        self.roll_back(outer);
    }

    fn visit(&mut self, stmt: StmtRef<'_>) {
        let accesses = self.aliases.accesses(stmt.id());
        let mut load_or_store = self.aliases.cell_access(stmt);
        if let Some(own) = &mut load_or_store {
            own.value = self.replacements.get(&own.value).copied().unwrap_or(own.value);
            if self.forward(stmt, *own) {
                self.redundant.push(stmt.id());
                return;
            }
        } else if !accesses.is_empty() && !stmt.has_structure() && !stmt.is_terminator() && stmt.is_removable() {
            return self.visit_reader(stmt, accesses);
        }
        for &write in accesses.iter().filter(|access| is_write(access)) {
            self.writes.record(write);
            self.passed.push(write);
        }
        if let Some(own) = load_or_store {
            self.cells.insert(own.cell.id, Since { time: self.writes.now(), what: own.value });
        }
        if stmt.own_regions().next().is_some() {
            self.visit_regions(stmt);
        }
    }

    /// Tells whether what the cell is known to hold makes the load or store redundant.
    fn forward(&mut self, stmt: StmtRef<'_>, own: CellAccess) -> bool {
        let Some(Since { time, what: held }) = self.cells.get(own.cell.id) else { return false };
        if time < self.writes.last(own.access) {
            return false;
        }
        match own.access.effect {
            Effect::Read if self.ir.ty(held) == self.ir.ty(own.value) && stmt.results().len() == 1 => {
                self.replacements.insert(own.value, held);
                true
            }
            Effect::Write => held == own.value && stmt.results().is_empty(),
            _ => false,
        }
    }

    /// Merges a statement that only reads into an equivalent one, if nothing that it reads was written in between.
    fn visit_reader(&mut self, stmt: StmtRef<'_>, reads: &[MemoryAccess]) {
        if stmt.allocates() {
            return;
        }
        let hash = stmt.equivalence_hash();
        if let Some(Since { time, what: earlier }) = self.readers.get(hash)
            && self.ir.stmt(earlier).is_equivalent_to(stmt)
            && reads.iter().all(|&read| time >= self.writes.last(read))
        {
            self.replacements.extend(stmt.results().zip(self.ir.stmt(earlier).results()));
            self.redundant.push(stmt.id());
        } else {
            self.readers.insert(hash, Since { time: self.writes.now(), what: stmt.id() });
        }
    }
}
