//! Removes values that only feed themselves: through block arguments, around a counted loop, or on a cycle of a
//! graph region.
//!
//! As in aggressive dead-code elimination (ADCE), what a statement with side effects uses is live, and so is what a
//! live value is computed from. A value that is only passed on is live if its receiver is. The search starts at the
//! values that could be on such a cycle, and follows their uses until it meets a side effect. So it sees little of a
//! function in which nothing is dead.

use std::collections::BTreeSet;

use kirin_core::{Block, CountedLoop, Definition, EntityMap, Ir, Result, Stmt, StmtRef, Successor, Use, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::cfg::DominatorWalk;

/// Whether the arguments of `block` can change: it is no entry, and every branch to it says what it passes.
pub(crate) fn has_free_arguments(ir: &Ir, block: Block) -> bool {
    ir.entry_block(ir.parent_region(block)) != Some(block)
        && ir.predecessors(block).all(|branch| !branch.stmt.is_unknown())
}

/// A statement that is needed only if its results are.
fn is_optional(stmt: StmtRef<'_>) -> bool {
    !stmt.has_structure() && !stmt.is_terminator() && stmt.is_removable() && !stmt.is_pinned_by_unknown()
}

fn as_editable_loop(stmt: StmtRef<'_>) -> Option<CountedLoop<'_>> {
    if stmt.is_pinned_by_unknown() { None } else { stmt.as_counted_loop() }
}

/// Removes the dead block arguments and loop-carried values, with the statements that use them. What only those
/// statements needed is left unused.
pub(crate) fn remove_dead_cycles(ir: &mut Ir, walk: &DominatorWalk) -> Result<()> {
    let mut search = Search::new(ir, walk);
    search.follow_uses();
    search.propagate_liveness();
    let Search { states, suspects, loops, .. } = search;
    let is_dead = |value: Value| states[value] == State::Suspect;

    let mut stmts: BTreeSet<Stmt> = BTreeSet::new();
    let mut blocks: BTreeSet<Block> = BTreeSet::new();
    for value in suspects.into_iter().filter(|&value| is_dead(value)) {
        let neighbours = ir.uses(value).map(|found| found.stmt).chain(ir.defining_stmt(value));
        stmts.extend(neighbours.filter(|&stmt| is_optional(stmt) && stmt.results().all(is_dead)).map(StmtRef::id));
        if let Definition::Argument(block, _) = ir.definition(value) {
            blocks.insert(block);
        }
    }
    blocks.retain(|&block| has_free_arguments(ir, block));

    for stmt in loops {
        cut_dead_carried_values(ir, stmt, is_dead);
    }
    stop_passing_dead_values(ir, &blocks, is_dead)?;
    super::delete_together(ir, &Vec::from_iter(stmts))?;
    for block in blocks {
        let goes: Vec<bool> = ir.arguments(block).map(is_dead).collect();
        ir.remove_arguments(block, |index| goes[index])?;
    }
    Ok(())
}

/// Lets the loop yield the initial value in place of each that is dead. The loop's own rewrites then drop it.
fn cut_dead_carried_values(ir: &mut Ir, stmt: Stmt, is_dead: impl Fn(Value) -> bool) {
    let Some(CountedLoop { terminator, initial, yielded, .. }) = as_editable_loop(ir.stmt(stmt)) else { return };
    let mut cuts = Vec::new();
    for (index, (initial, yielded)) in initial.zip(yielded).enumerate() {
        if is_dead(yielded) {
            cuts.push((index, initial));
        }
    }
    let terminator = terminator.id();
    for (index, initial) in cuts {
        ir.set_operand(terminator, index, initial);
    }
}

/// Takes from each branch to one of `blocks` what it passes for a dead argument.
fn stop_passing_dead_values(ir: &mut Ir, blocks: &BTreeSet<Block>, is_dead: impl Fn(Value) -> bool) -> Result<()> {
    let branches: BTreeSet<Stmt> =
        blocks.iter().flat_map(|&block| ir.predecessors(block)).map(|edge| edge.stmt.id()).collect();
    for branch in branches {
        let mut successors = Vec::new();
        for (target, passed) in ir.stmt(branch).successors() {
            let stays = |argument| !is_dead(argument) || !blocks.contains(&target);
            let kept = passed.zip(ir.arguments(target)).filter(|&(_, argument)| stays(argument));
            successors.push(Successor::new(target, kept.map(|(value, _)| value)));
        }
        ir.set_successors(branch, &successors)?;
    }
    Ok(())
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// It follows from no value that could be dead.
    #[default]
    Unseen,
    /// No need for it has been found. At the end it is dead.
    Suspect,
    Live,
}

struct Search<'a> {
    ir: &'a Ir,
    states: EntityMap<Value, State>,
    /// Every value that has been a suspect, and how many still are.
    suspects: Vec<Value>,
    suspect_count: usize,
    /// The values that were found live, and whose sources have not heard of it.
    newly_live: Vec<Value>,
    /// The blocks whose arguments may go.
    is_join: EntityMap<Block, bool>,
    /// The loops that have an unused result, and their terminators.
    loops: Vec<Stmt>,
    loop_ends: FxHashSet<Stmt>,
    /// For each carried argument and each result of those, the value that is yielded for it.
    yielded_for: FxHashMap<Value, Value>,
}

impl<'a> Search<'a> {
    /// A search whose suspects are the values that could be on a cycle.
    fn new(ir: &'a Ir, walk: &DominatorWalk) -> Self {
        let mut search = Self {
            ir,
            states: EntityMap::with_capacity(ir.value_capacity()),
            suspects: Vec::new(),
            suspect_count: 0,
            newly_live: Vec::new(),
            is_join: EntityMap::with_capacity(ir.block_capacity()),
            loops: Vec::new(),
            loop_ends: FxHashSet::default(),
            yielded_for: FxHashMap::default(),
        };
        for block in walk.blocks() {
            if ir.has_block(block) && !ir.arguments(block).is_empty() {
                search.add_block(block);
            }
        }
        if walk.has_early_uses() {
            for stmt in walk.stmts().filter(|&stmt| ir.has_stmt(stmt)) {
                search.suspect_all(ir.stmt(stmt).results());
            }
        }
        search
    }

    fn add_block(&mut self, block: Block) {
        let ir = self.ir;
        if has_free_arguments(ir, block) {
            self.is_join[block] = true;
            self.suspect_all(ir.arguments(block));
        } else if let Some(parent) = ir.parent_stmt(ir.parent_region(block))
            && parent.results().any(|result| !ir.is_used(result))
            && let Some(parts) = as_editable_loop(parent)
            && parts.body == block
        {
            for receivers in [&parts.arguments, &parts.results] {
                self.yielded_for.extend(receivers.clone().zip(parts.yielded.clone()));
                self.suspect_all(receivers.clone());
            }
            self.suspect_all(parts.yielded.clone());
            self.loop_ends.insert(parts.terminator.id());
            self.loops.push(parent.id());
        }
    }

    fn suspect_all(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            if self.states[value] == State::Unseen {
                self.states[value] = State::Suspect;
                self.suspects.push(value);
                self.suspect_count += 1;
            }
        }
    }

    fn mark_live(&mut self, value: Value) {
        if self.states[value] == State::Suspect {
            self.states[value] = State::Live;
            self.suspect_count -= 1;
            self.newly_live.push(value);
        }
    }

    /// A suspect is live if one of its uses is needed as such. Otherwise all that its uses give is suspect too.
    fn follow_uses(&mut self) {
        let ir = self.ir;
        let mut is_followed: EntityMap<Stmt, bool> = EntityMap::with_capacity(ir.stmt_capacity());
        let mut next = 0;
        while let Some(&value) = self.suspects.get(next) {
            next += 1;
            if ir.uses(value).any(|found| self.is_needed(found)) {
                self.mark_live(value);
                continue;
            }
            // The receivers of a branch or a loop are suspects from the start.
            for user in ir.uses(value).map(|found| found.stmt) {
                if !std::mem::replace(&mut is_followed[user.id()], true) {
                    self.suspect_all(user.results());
                }
            }
        }
    }

    /// Whether the use is needed, whichever values are live.
    fn is_needed(&self, found: Use<'_>) -> bool {
        let Use { stmt, index, .. } = found;
        if !stmt.is_terminator() {
            return !is_optional(stmt);
        }
        match stmt.receiver_of(index).and_then(|receiver| self.ir.defining_block(receiver)) {
            Some(target) => !self.is_join[target],
            None => !self.loop_ends.contains(&stmt.id()),
        }
    }

    /// What a live value is computed from, or is passed, is live.
    fn propagate_liveness(&mut self) {
        let ir = self.ir;
        while self.suspect_count > 0
            && let Some(value) = self.newly_live.pop()
        {
            if let Some(&yielded) = self.yielded_for.get(&value) {
                self.mark_live(yielded);
            }
            match ir.definition(value) {
                // Its operands are needed as such.
                Definition::Result(stmt, _) if ir.stmt(stmt).has_structure() => {}
                Definition::Result(stmt, _) => {
                    for operand in ir.stmt(stmt).operands() {
                        self.mark_live(operand);
                    }
                }
                Definition::Argument(block, index) => {
                    for edge in ir.predecessors(block) {
                        let (_, passed) = edge.stmt.successor(edge.index);
                        if let Some(passed) = passed.get(index) {
                            self.mark_live(passed);
                        }
                    }
                }
            }
        }
    }
}
