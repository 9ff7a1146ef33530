//! Loop peeling, for natural loops of branches.

use std::collections::BTreeSet;
use std::rc::Rc;

use kirin_core::{Block, Ir, Position, Region, Result, Stmt, StmtRef, Successor, Value, ValueMap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Loops;

/// Loops of which none is directly or indirectly a part of another, found in one walk over the function.
pub(super) struct LoopBodies {
    bodies: Vec<LoopBody>,
    loops: Rc<Loops>,
}

#[derive(Default)]
pub(super) struct LoopBody {
    /// The header first, and each block after those that dominate it.
    blocks: Vec<Block>,
    inside: FxHashSet<Block>,
    /// The blocks outside the loop whose immediate dominator is in it, in preorder. Every use after the loop lies
    /// below one.
    exits: Vec<Block>,
    /// The number of statements.
    pub size: usize,
    pub can_copy: bool,
}

impl LoopBodies {
    /// The bodies of those of `headers` that still head a loop.
    pub fn of(ir: &Ir, loops: Rc<Loops>, headers: &[Block]) -> Self {
        let dominance = loops.dominance();
        let wanted: FxHashSet<Block> = headers.iter().copied().collect();
        let mut bodies: Vec<LoopBody> = Vec::new();
        // For the header of each loop in a wanted one, the position of that one among `bodies`.
        let mut owners: FxHashMap<Block, usize> = FxHashMap::default();
        for &header in loops.headers().iter().rev() {
            if let Some(&owner) = loops.parent(header).and_then(|parent| owners.get(&parent)) {
                owners.insert(header, owner);
            } else if wanted.contains(&header) {
                owners.insert(header, bodies.len());
                bodies.push(LoopBody::default());
            }
        }
        let owner_of = |block: Block| owners.get(&loops.innermost(block)?).copied();
        for &block in dominance.preorder() {
            if let Some(owner) = owner_of(block) {
                bodies[owner].blocks.push(block);
                bodies[owner].inside.insert(block);
            }
            if let Some(above) = dominance.immediate_dominator(block)
                && let Some(owner) = owner_of(above)
                && owner_of(block) != Some(owner)
                && ir.parent_region(block) == ir.parent_region(above)
            {
                bodies[owner].exits.push(block);
            }
        }
        let mut known_regions: FxHashMap<Region, bool> = FxHashMap::default();
        for body in &mut bodies {
            let region = ir.parent_region(body.header());
            body.can_copy = *known_regions.entry(region).or_insert_with(|| has_only_known_branches(ir, region));
            for stmt in body.blocks.iter().flat_map(|&block| ir.stmts(block)).flat_map(StmtRef::walk) {
                body.size += 1;
                body.can_copy &= !stmt.is_isolated() && stmt.symbol_name().is_none();
            }
        }
        Self { bodies, loops }
    }

    pub fn iter(&self) -> impl Iterator<Item = &LoopBody> {
        self.bodies.iter()
    }

    pub fn retain(&mut self, keep: impl FnMut(&LoopBody) -> bool) {
        self.bodies.retain(keep);
    }

    /// Puts each loop in loop-closed SSA form (LCSSA), so that each copy can pass its own values to the exit blocks.
    pub fn form_lcssa(&self, ir: &mut Ir) -> Result<()> {
        for body in &self.bodies {
            for &block in &body.blocks {
                let values: Vec<Value> =
                    ir.arguments(block).chain(ir.stmts(block).flat_map(StmtRef::results)).collect();
                for value in values {
                    if ir.uses(value).any(|found| self.exit_above(body, found.stmt).is_some()) {
                        self.pass_to_exits(ir, body, block, value)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The exit of `body` that dominates `stmt`, if that stands after the loop.
    fn exit_above(&self, body: &LoopBody, stmt: StmtRef<'_>) -> Option<Block> {
        let block = stmt.parent_block()?;
        let dominance = self.loops.dominance();
        let position = dominance.position(block)?;
        let earlier = body.exits.partition_point(|&exit| dominance.position(exit) <= Some(position));
        body.exits[..earlier].last().copied().filter(|&exit| dominance.dominates(exit, block))
    }

    /// Gives an argument for `value`, which `source` defines, to each exit that can see it, and uses those after
    /// the loop.
    fn pass_to_exits(&self, ir: &mut Ir, body: &LoopBody, source: Block, value: Value) -> Result<()> {
        let mut arguments: FxHashMap<Block, Value> = FxHashMap::default();
        let mut branches: BTreeSet<Stmt> = BTreeSet::new();
        for &exit in &body.exits {
            if self.loops.dominance().dominates(source, exit) {
                arguments.insert(exit, ir.add_argument(exit, ir.ty(value).clone()));
                branches.extend(ir.predecessors(exit).map(|edge| edge.stmt.id()));
            }
        }
        for branch in branches {
            let mut successors = ir.stmt(branch).to_successors();
            for successor in &mut successors {
                if arguments.contains_key(&successor.block) {
                    successor.arguments.push(value);
                }
            }
            ir.set_successors(branch, &successors)?;
        }
        let mut replacements = Vec::new();
        for found in ir.uses(value) {
            if let Some(exit) = self.exit_above(body, found.stmt) {
                replacements.push((found.stmt.id(), found.index, arguments[&exit]));
            }
        }
        for (user, index, argument) in replacements {
            ir.set_operand(user, index, argument);
        }
        Ok(())
    }
}

/// An unknown branch does not say what it passes, so no argument can be added to its targets.
fn has_only_known_branches(ir: &Ir, region: Region) -> bool {
    let mut terminators = ir.blocks(region).filter_map(|block| ir.last_stmt(block));
    !terminators.any(|last| last.is_unknown() && last.successors().len() > 0)
}

impl LoopBody {
    pub fn header(&self) -> Block {
        self.blocks[0]
    }

    /// Puts a copy of one trip before the loop, which must be in LCSSA form. Gives the branches by which the copy
    /// can leave.
    pub fn peel(&self, ir: &mut Ir) -> Result<Vec<Stmt>> {
        let header = self.header();
        let mut entries: Vec<Stmt> = Vec::new();
        for edge in ir.predecessors(header) {
            if edge.stmt.parent_block().is_some_and(|block| !self.inside.contains(&block)) {
                entries.push(edge.stmt.id());
            }
        }

        let mut values = ValueMap::new();
        let mut copies: FxHashMap<Block, Block> = FxHashMap::default();
        let mut previous = entries.first().and_then(|&entry| ir.stmt(entry).parent_block());
        for &block in &self.blocks {
            let copy = ir.append_block(ir.parent_region(header), []);
            if let Some(previous) = previous.replace(copy) {
                ir.move_block(copy, previous)?;
            }
            for argument in ir.arguments(block).collect::<Vec<_>>() {
                values.insert(argument, ir.add_argument(copy, ir.ty(argument).clone()));
            }
            copies.insert(block, copy);
        }

        let mut exit_tests = Vec::new();
        for &block in &self.blocks {
            for stmt in ir.stmts(block).map(StmtRef::id).collect::<Vec<_>>() {
                let copy = self.copy_statement(ir, stmt, copies[&block], &copies, &mut values)?;
                if ir.stmt(stmt).successors().any(|(target, _)| !self.inside.contains(&target)) {
                    exit_tests.push(copy);
                }
            }
        }

        for entry in entries {
            let mut successors = ir.stmt(entry).to_successors();
            for successor in &mut successors {
                if successor.block == header {
                    successor.block = copies[&header];
                }
            }
            ir.set_successors(entry, &successors)?;
        }
        Ok(exit_tests)
    }

    /// Appends a copy of `id` to `block`. Its back edges lead to the loop itself, and its other edges stay in the copy.
    fn copy_statement(
        &self,
        ir: &mut Ir,
        id: Stmt,
        block: Block,
        copies: &FxHashMap<Block, Block>,
        values: &mut ValueMap,
    ) -> Result<Stmt> {
        let mut regions = Vec::new();
        for region in ir.stmt(id).regions().collect::<Vec<_>>() {
            regions.push(ir.copy_region(region, values)?);
        }
        let stmt = ir.stmt(id);
        let copied = |value| values.get(value).unwrap_or(value);
        let successors = stmt.successors().map(|(target, passed)| match copies.get(&target) {
            Some(&copy) if target != self.header() => Successor::new(copy, passed.map(copied)),
            _ => Successor::new(target, passed.map(copied)),
        });
        let operands = stmt.own_operands().map(copied);
        let draft = stmt.to_draft().with_operands(operands).with_successors(successors).with_regions(regions);
        let copy = ir.insert(Position::End(block), draft)?;
        for (old, new) in ir.stmt(id).results().zip(ir.stmt(copy).results()) {
            values.insert(old, new);
        }
        Ok(copy)
    }
}
