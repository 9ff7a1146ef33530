//! Gives the regions of a generated statement their arguments, their bodies and their terminators.
//!
//! What a region takes and yields is known if it is declared, or follows from the statement's `RegionFlow`. Otherwise
//! the usual lists are tried until the verifier accepts one. The bodies are filled only then.

use kirin_core::__engine::{Arity, GroupInternals, Side, StatementInfo, StmtRefInternals, flag};
use kirin_core::__prover::TypeInternals;
use kirin_core::traits::{NoTerminator, RegionFlow, Yield};
use kirin_core::{Block, Draft, Group, Position, Stmt, StmtRef, Type, Value};

use super::Program;
use super::generate::Generator;
use crate::check::dialect::Observe;
use crate::check::signature::Wish;

/// How many sets of arguments and terminators are tried for one statement.
const SKELETONS: usize = 10;

impl Program {
    /// The name of a statement whose regions may take and yield anything, for all that its verifier says.
    pub(super) fn unchecked_regions(&self) -> Option<&str> {
        let is_unchecked = |stmt: &StmtRef<'_>| {
            let info = stmt.info();
            !info.regions.is_empty()
                && info.check.is_none()
                && info.region_types.is_empty()
                && !stmt.has_trait::<RegionFlow>()
        };
        self.body().own_stmts().filter(|stmt| !stmt.is_isolated()).find(is_unchecked).map(StmtRef::name)
    }
}

/// The statements that yield to `parent`: those of its own dialect, if it has any.
fn terminators_for(group: &Group, parent: &StatementInfo) -> Vec<&'static StatementInfo> {
    let dialect = group.kind_of(parent).map(|kind| group.kind(kind).dialect);
    let mut own = Vec::new();
    let mut others = Vec::new();
    for kind in group.kinds().iter().filter(|kind| kind.info.has(flag::TERMINATOR)) {
        let parents = kind.info.parents;
        let may_stand_here = parents.is_empty() || parents.iter().any(|allowed| allowed().is(parent));
        if may_stand_here && kind.info.get_trait::<Yield>().is_some() {
            if Some(kind.dialect) == dialect {
                own.push(kind.info);
            } else {
                others.push(kind.info);
            }
        }
    }
    if own.is_empty() { others } else { own }
}

impl Generator<'_> {
    /// Inserts the statement of `draft`, which has no regions yet, with small bodies.
    pub fn with_regions(&mut self, anchor: Stmt, draft: Draft, info: &'static StatementInfo) -> Option<Stmt> {
        for _ in 0..SKELETONS {
            let mut regions = Vec::new();
            for field in info.regions {
                let count = if field.arity == Arity::One { 1 } else { self.random.below(3) };
                regions.extend((0..count).map(|_| self.ir.create_region()));
            }
            let Ok(stmt) = self.ir.insert(Position::Before(anchor), draft.clone().with_regions(regions)) else {
                continue;
            };
            if let Some(blocks) = self.add_skeletons(stmt)
                && self.ir.stmt(stmt).verify_type().is_ok()
            {
                for block in blocks {
                    self.fill(block);
                }
                return self.keep_if_valid(stmt);
            }
            self.ir.delete(stmt).ok()?;
        }
        None
    }

    /// Gives most regions a block with nothing but its terminator.
    fn add_skeletons(&mut self, stmt: Stmt) -> Option<Vec<Block>> {
        let mut blocks = Vec::new();
        let regions: Vec<_> = self.ir.stmt(stmt).regions().collect();
        for (index, region) in regions.into_iter().enumerate() {
            if index > 0 && self.random.one_in(6) {
                continue;
            }
            let (takes, yields) = self.region_types(stmt, index);
            let block = self.ir.append_block(region, takes);
            blocks.push(block);
            if !self.ir.stmt(stmt).has_trait::<NoTerminator>() {
                self.add_terminator(stmt, block, yields)?;
            }
        }
        Some(blocks)
    }

    /// What the region at `index` takes, and what it yields.
    fn region_types(&mut self, stmt: Stmt, index: usize) -> (Vec<Type>, Vec<Type>) {
        let ir = &*self.ir;
        let stmt = ir.stmt(stmt);
        let types = |values: &mut dyn Iterator<Item = Value>| -> Vec<Type> {
            values.map(|value| ir.ty(value).clone()).collect()
        };
        let operands = types(&mut stmt.operands());
        let results = types(&mut stmt.results());
        let last_operands = match stmt.info().operands.len() {
            0 => Vec::new(),
            fields => types(&mut stmt.parts().field(Side::Operands, fields - 1)),
        };
        let elements: Vec<Type> =
            operands.iter().map(|ty| ty.cell_type().unwrap_or_else(|| ty.element().clone())).collect();
        let first = |list: &[Type]| list[..list.len().min(1)].to_vec();
        // A counted loop takes its counter, if it has one, and then the values that it carries.
        let counter = match self.random.below(4) {
            0 | 1 => first(&operands),
            2 => vec![Type::INDEX],
            _ => Vec::new(),
        };
        let counted = [&counter[..], &results].concat();

        let (takes, yields) = match stmt.get_trait() {
            Some(RegionFlow::Choice) => (Vec::new(), results),
            Some(RegionFlow::CountedLoop) => (counted, results),
            Some(RegionFlow::WhileLoop) if index == 0 => (operands, results),
            Some(RegionFlow::WhileLoop) => (results, operands),
            _ => {
                let counters = vec![Type::INDEX; last_operands.len().max(1)];
                let pair = [first(&elements), first(&elements)].concat();
                let mut takes =
                    vec![Vec::new(), Vec::new(), counted.clone(), counted, results.clone(), last_operands, counters];
                takes.extend([first(&operands), first(&elements), pair, elements, operands]);
                let takes = takes.swap_remove(self.random.below(takes.len()));
                let result_elements = results.iter().map(|ty| ty.element().clone()).collect();
                let mut yields = vec![results.clone(), results.clone(), results, result_elements];
                yields.extend([Vec::new(), vec![Type::I1], first(&takes)]);
                (takes, yields.swap_remove(self.random.below(yields.len())))
            }
        };
        let [declared_takes, declared_yields] = stmt.declared_region_types(index);
        (
            declared_takes.map_or(takes, |types| types.into_vec()),
            declared_yields.map_or(yields, |types| types.into_vec()),
        )
    }

    /// Ends `block` with a statement that yields values of these types to `parent`.
    fn add_terminator(&mut self, parent: Stmt, block: Block, yields: Vec<Type>) -> Option<()> {
        let parent = self.ir.stmt(parent).info();
        let kind = *self.random.pick(&terminators_for(&self.checker.group, parent))?;

        // The yielded values go to its list, if it has one. What else it takes, such as a condition, is free.
        let has_list = kind.operands.iter().any(|field| field.arity == Arity::Variadic);
        let mut yields = yields.into_iter().map(Some);
        let mut wish = Wish::default();
        for field in kind.operands {
            wish.operands.push(match field.arity {
                Arity::Variadic => yields.by_ref().collect(),
                Arity::Optional => Vec::from_iter(yields.next()),
                Arity::One if has_list => vec![None],
                Arity::One => vec![yields.next().flatten()],
            });
        }
        let signature = self.search.find(kind, &wish, 4)?;
        let anchor = self.ir.insert(Position::End(block), Observe::new(None::<Value>)).ok()?;
        let mut operands = Vec::new();
        for ty in &signature.operands {
            let operand = self.reused(anchor, ty).or_else(|| self.constant(anchor, ty));
            operands.push(operand.or_else(|| self.argument(ty))?);
        }
        self.ir.delete(anchor).ok()?;
        let regions: Vec<_> =
            kind.regions.iter().filter(|field| field.arity == Arity::One).map(|_| self.ir.create_region()).collect();
        for &region in &regions {
            self.ir.append_block(region, []);
        }
        self.ir.insert(Position::End(block), signature.draft(operands).with_regions(regions)).ok()?;
        Some(())
    }

    /// Puts a few statements before the block's terminator, and lets that use them.
    fn fill(&mut self, block: Block) {
        let Ok(anchor) = self.anchor_in(block) else { return };
        let count = [0, 0, 1, 1, 2][self.random.below(5)];
        let last = self.sequence(anchor, count);
        if self.random.one_in(4) {
            self.observe_any(anchor);
        }
        if !self.ir.stmt(anchor).is_terminator() {
            _ = self.ir.delete(anchor);
            return;
        }
        for index in 0..self.ir.stmt(anchor).operands().len() {
            let Some(old) = self.ir.stmt(anchor).operands().get(index) else { break };
            let ty = self.ir.ty(old).clone();
            let new = match last {
                Some(last) if *self.ir.ty(last) == ty && self.random.one_in(2) => Some(last),
                _ => self.operand(anchor, &ty),
            };
            if let Some(new) = new {
                self.ir.set_operand(anchor, index, new);
            }
        }
    }

    /// The block's terminator, or a stand-in for one.
    fn anchor_in(&mut self, block: Block) -> kirin_core::Result<Stmt> {
        match self.ir.last_stmt(block).filter(|last| last.is_terminator()) {
            Some(terminator) => Ok(terminator.id()),
            None => self.ir.insert(Position::End(block), Observe::new(None::<Value>)),
        }
    }
}
