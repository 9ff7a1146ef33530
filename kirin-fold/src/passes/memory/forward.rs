//! Store-to-load forwarding: replaces a load by the value last stored or loaded there, and drops a store of what is
//! there already.
//!
//! One walk down the dominator tree keeps a log of writes, and what each cell (one element of a buffer) is known to
//! hold, with the time in the log at which that was learnt. Nothing is invalidated: an entry holds unless a write that
//! may alias it was logged later.
//!
//! Leaving a subtree rolls the log back, so it would hold only the writes in dominators. The others get in by
//! two means:
//!
//! - At a join, and after a statement with regions, the writes that were visited on the paths to it are *replayed*.
//! - Before a loop, the writes in its body are *anticipated*, since an earlier trip may have run them.

use kirin_core::{Block, DominatorTree, Ir, Region, Result, ScopedMap, Stmt, StmtRef, Value};
use rustc_hash::FxHashMap;

use crate::alias::only_runs_its_regions;
use crate::alias::{AliasAnalysis, CalleeEffects, CellAccess, Effect, LastClobber, MemoryAccess};
use crate::{IrAnalysis, Loops};

/// The function's budget for replaying and anticipating, for each statement that it has. Both can take quadratic time.
/// Once it is spent, they count as a write to every cell.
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
    /// The length of `visited_writes`: a replay starts here.
    visited_writes: usize,
}

struct Walker<'a> {
    ir: &'a Ir,
    aliases: &'a AliasAnalysis,
    /// The log of the writes that may have run before this point.
    writes: LastClobber<'a>,
    /// What each cell holds, by its `Cell::id`.
    cells: ScopedMap<u32, Since<Value>>,
    /// The last statement with each `equivalence_hash` that only reads memory, but is no load of one cell.
    readers: ScopedMap<u64, Since<Stmt>>,
    /// Every write that the walk has visited, on any path, in order. It is never rolled back.
    visited_writes: Vec<MemoryAccess>,
    replays_left: usize,
    /// The result of `members_of_loops`, made when first needed.
    loop_members: Option<FxHashMap<Block, Vec<Block>>>,
    /// For each result of a `redundant` statement, what replaces it. The IR is edited only after the walk.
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
        visited_writes: Vec::new(),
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

/// A free counts as a write.
fn is_write(access: &MemoryAccess) -> bool {
    access.effect != Effect::Read
}

/// For the header of each natural loop, its other blocks. A loop inside it is listed by its header alone.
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
            visited_writes: self.visited_writes.len(),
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

    /// Logs again the writes visited since `start`, which rolling back took out of the log.
    fn replay_since(&mut self, start: usize) {
        for index in start..self.visited_writes.len() {
            if !self.spend_replay() {
                return;
            }
            self.writes.record(self.visited_writes[index]);
        }
    }

    /// Logs the writes in `stmt`, which has not been visited yet but may have run in an earlier trip. Tells whether
    /// replays are left.
    fn anticipate(&mut self, stmt: StmtRef<'_>) -> bool {
        for inner in stmt.walk() {
            // The body of an isolated statement is an `Ir` of its own, which `aliases` does not cover.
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

    /// Anticipates the natural loop of `header`, with the loops inside it.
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
        let start = self.visited_writes.len();
        // Unless it is like `scf.if`, a region may run after itself or after another of them.
        let runs_at_most_once = stmt == self.ir.root() || (only_runs_its_regions(stmt) && stmt.is_choice());
        if !runs_at_most_once {
            self.anticipate(stmt);
        }
        let mut has_graph_region = false;
        for region in stmt.own_regions() {
            if stmt.runs_in_order(region) {
                self.visit_region(region);
            } else {
                has_graph_region = true;
            }
        }
        // A graph region has no order to forward along, but its writes still count for what follows.
        if has_graph_region {
            self.visited_writes.extend(self.aliases.accesses_within(stmt).filter(is_write));
        }
        self.replay_since(start);
    }

    fn visit_region(&mut self, region: Region) {
        let ir = self.ir;
        let outer = self.mark();
        let tree = DominatorTree::new(ir, region);
        let positions: FxHashMap<Block, usize> = tree.preorder().iter().map(|&(block, _)| block).zip(0..).collect();
        let is_reducible = tree.is_reducible();
        // For each dominator of this block, how things stood at its end.
        let mut path: Vec<Mark> = Vec::new();
        for &(block, depth) in tree.preorder() {
            path.truncate(depth as usize);
            if let Some(&dominator) = path.last() {
                self.roll_back(dominator);
                let mut predecessors =
                    ir.predecessors(block).filter_map(|edge| positions.get(&edge.stmt.parent_block()?));
                let is_join = predecessors.clone().nth(1).is_some();
                if is_join {
                    self.replay_since(dominator.visited_writes);
                    // A cycle with several entries is no natural loop, so its writes cannot be listed.
                    if !is_reducible {
                        self.writes.record_everything();
                    } else if predecessors.any(|&position| position >= positions[&block]) {
                        // A predecessor that is still to be visited is a latch.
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
            // A store of a forwarded load stores what replaces that load.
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
            self.visited_writes.push(write);
        }
        if let Some(own) = load_or_store {
            self.cells.insert(own.cell.id, Since { time: self.writes.now(), what: own.value });
        }
        if stmt.own_regions().next().is_some() {
            self.visit_regions(stmt);
        }
    }

    /// Tells whether what the cell is known to hold makes the load or store redundant. For a load, notes
    /// its replacement.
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
        // Two allocations are different buffers, however alike they are.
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
