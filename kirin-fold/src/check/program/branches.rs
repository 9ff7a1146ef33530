//! Generates a control-flow graph, for a rule on a branch.

use kirin_core::__engine::{Arity, StatementInfo};
use kirin_core::{Block, Position, Stmt, Successor, Type, Value};

use super::entry_of;
use super::generate::Generator;
use crate::check::dialect::Return;
use crate::check::signature::Wish;

impl Generator<'_> {
    /// Adds blocks to a function that is just `exit`. Most are empty, and most edges lead forward.
    pub fn branches(&mut self, exit: Stmt) -> Option<()> {
        let entry = entry_of(self.ir)?;
        let region = self.ir.parent_region(entry);
        let ty = self.search.draw_any_type()?;
        let mut blocks = vec![entry];
        let mut anchors = vec![exit];
        for _ in 0..2 + self.random.below(3) {
            let count = [0, 0, 1, 1, 2][self.random.below(5)];
            let types: Vec<Type> =
                (0..count).map(|_| if self.random.one_in(3) { Type::I1 } else { ty.clone() }).collect();
            let block = self.ir.append_block(region, types);
            blocks.push(block);
            anchors.push(self.ir.insert(Position::End(block), Return::new(None::<Value>)).ok()?);
        }

        let mut kinds = self.neighbours.near.clone();
        kinds.retain(|kind| !kind.successors.is_empty());
        for (index, anchor) in anchors.into_iter().enumerate() {
            let count = [0, 0, 0, 1, 2][self.random.below(5)];
            self.sequence(anchor, count);
            let is_exit = index + 1 == blocks.len() || (index > 0 && self.random.one_in(5));
            if is_exit {
                self.observe_any(anchor);
                let value = self.operand(anchor, &ty);
                self.ir.insert(Position::Before(anchor), Return::new(value)).ok()?;
            } else {
                if self.random.one_in(4) {
                    self.observe_any(anchor);
                }
                let kind = if self.random.one_in(3) { self.neighbours.root } else { self.random.pick(&kinds)? };
                let targets = if self.random.one_in(12) { &blocks[1..] } else { &blocks[index + 1..] };
                self.branch(anchor, kind, targets)?;
            }
            self.ir.delete(anchor).ok()?;
        }
        Some(())
    }

    /// Inserts a branch of this kind to some of `targets`, the first most often.
    fn branch(&mut self, anchor: Stmt, kind: &'static StatementInfo, targets: &[Block]) -> Option<()> {
        let signature = self.search.find(kind, &Wish::default(), 8)?;
        let draft = self.draft(anchor, &signature, None)?;
        let mut successors = Vec::new();
        for field in kind.successors {
            for _ in 0..if field.arity == Arity::One { 1 } else { self.random.below(3) } {
                let target = if self.random.one_in(3) { targets.first() } else { self.random.pick(targets) };
                successors.push(self.successor(anchor, *target?)?);
            }
        }
        self.ir.insert(Position::Before(anchor), draft.with_successors(successors)).ok()?;
        Some(())
    }

    /// An edge to `target`, with values that are in scope at `anchor`.
    pub fn successor(&mut self, anchor: Stmt, target: Block) -> Option<Successor> {
        let types: Vec<Type> = self.ir.arguments(target).map(|argument| self.ir.ty(argument).clone()).collect();
        let arguments: Vec<Value> = types.iter().map(|ty| self.operand(anchor, ty)).collect::<Option<_>>()?;
        Some(Successor::new(target, arguments))
    }
}
