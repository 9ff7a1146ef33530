//! What terms are built on: the slice's own values, and constants.

use std::cmp::Reverse;
use std::rc::Rc;

use kirin_core::Int;

use super::{Entry, Pool, Search, position_of};
use crate::superoptimize::constants;
use crate::superoptimize::slice::{Node, Term};

impl Search<'_> {
    /// The values of the slice but its root and its constants, the cheapest to keep first.
    pub(super) fn leaves(&self) -> Pool {
        let mut kept_by_node: Vec<u64> = Vec::new();
        let mut leaves = Pool::new();
        for (index, node) in self.slice.nodes[..self.slice.root()].iter().enumerate() {
            let mut kept = 1 << index;
            if let Node::Apply { operands, .. } = node {
                for &operand in operands {
                    kept |= kept_by_node[operand];
                }
            }
            kept_by_node.push(kept);
            if !matches!(node, Node::Constant(..)) && self.price(kept, 0) < self.bound {
                let values = self.samples.rows.iter().map(|row| row[index]).collect();
                let ty = position_of(node.ty(), &self.types);
                leaves.push(Rc::new(Entry { term: Term::Node(index), ty, values, kept, cost: 0 }));
            }
        }
        leaves.sort_by_key(|leaf| self.price(leaf.kept, 0));
        leaves
    }

    pub(super) fn constant(&mut self, ty: usize, number: Int) -> Rc<Entry> {
        let values = vec![Some(self.machine.bits(&number))];
        Rc::new(Entry { term: Term::Number(self.types[ty].clone(), number), ty, values, kept: 0, cost: 0 })
    }

    /// Adds those of `numbers` that are values of the type.
    fn add_constants(&mut self, pool: &mut Pool, ty: usize, numbers: Vec<Int>) {
        for number in numbers {
            if self.types[ty].holds(&number.clone().into()) {
                pool.push(self.constant(ty, number));
            }
        }
    }

    pub(super) fn plain_constants(&mut self) -> Pool {
        let mut pool = Pool::new();
        for ty in 0..self.types.len() {
            self.add_constants(&mut pool, ty, constants::plain(self.slice, self.widths[ty]));
        }
        pool
    }

    /// At most `count` for each type.
    pub(super) fn derived_constants(&mut self, leaves: &Pool, count: usize) -> Pool {
        let mut pool = Pool::new();
        for ty in 0..self.types.len() {
            let mut suggested = Vec::new();
            for (&input, demanded) in self.samples.inputs.iter().zip(&self.samples.demanded) {
                if let Some(leaf) = leaves.iter().find(|leaf| leaf.term == Term::Node(input) && leaf.ty == ty) {
                    suggested.extend(constants::preparing(&self.pairs(leaf), demanded));
                }
            }
            // With several inputs the samples say little of any one.
            if self.samples.inputs.len() > 1 {
                suggested.truncate(2);
            }
            let mut numbers = constants::derived(self.slice, self.widths[ty], &self.widths, suggested);
            numbers.truncate(count);
            self.add_constants(&mut pool, ty, numbers);
        }
        pool
    }

    /// The constants with which one statement might take `entry` to the wanted results.
    pub(super) fn fitting_constants(&mut self, entry: &Entry) -> Pool {
        self.machine.work += self.wanted.len() as u64;
        let numbers = constants::fitting(&self.pairs(entry));
        numbers.into_iter().map(|number| self.constant(entry.ty, number)).collect()
    }

    /// The two commonest results, since what a choice gives is often a constant.
    pub(super) fn common_results(&mut self) -> Pool {
        let ty = self.root_type();
        let mut results: Vec<u64> = self.wanted.iter().flatten().copied().collect();
        results.sort_by_key(|&bits| Reverse(self.wanted.iter().filter(|&&wanted| wanted == Some(bits)).count()));
        let mut common = Pool::new();
        for bits in results {
            if common.len() < 2 && common.iter().all(|entry| entry.at(0) != Some(bits)) {
                common.push(self.constant(ty, self.machine.int(self.widths[ty], bits)));
            }
        }
        common
    }

    /// The value of `entry` and what is wanted, on each row on which neither is poison.
    fn pairs(&self, entry: &Entry) -> Vec<(Int, Int)> {
        let given_width = self.widths[entry.ty];
        let wanted_width = self.samples.widths[self.slice.root()];
        let mut pairs = Vec::new();
        for row in entry.values.iter().zip(&self.wanted) {
            if let (&Some(given), &Some(wanted)) = row {
                pairs.push((self.machine.int(given_width, given), self.machine.int(wanted_width, wanted)));
            }
        }
        pairs
    }
}
