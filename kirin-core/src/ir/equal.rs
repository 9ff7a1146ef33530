//! Compares statements by structure.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use super::{Block, Ir, StmtRef, Value};
use crate::entity::{ValueId, Values};
use crate::statement::info::flag;

/// Says which value stands for which, when statements are copied or compared: MLIR's `IRMapping`.
#[derive(Clone, Debug, Default)]
pub struct ValueMap(FxHashMap<Value, Value>);

impl ValueMap {
    /// An empty map.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets `to` stand for `from`.
    pub fn insert(&mut self, from: Value, to: Value) {
        self.0.insert(from, to);
    }

    /// The value that stands for `from`.
    pub fn get(&self, from: Value) -> Option<Value> {
        self.0.get(&from).copied()
    }
}

impl FromIterator<(Value, Value)> for ValueMap {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl StmtRef<'_> {
    /// Whether the two have the same name, attributes, types, operands, successors and regions, whatever
    /// their locations.
    ///
    /// An operand of `self` must be that of `other`, or be mapped to it. If they are equal, the values that `self`
    /// defines are mapped to those of `other`, so that the next pair of statements can be compared.
    pub fn is_structurally_equal(self, other: StmtRef<'_>, map: &mut ValueMap) -> bool {
        let mut defined = ValueMap::new();
        let mut blocks = FxHashMap::default();
        // Definitions are paired first, since a use may stand above its definition.
        let mut pairs = self.walk().zip(other.walk());
        for (ours, theirs) in pairs.clone() {
            if !ours.pair_definitions(theirs, &mut defined, &mut blocks) {
                return false;
            }
        }
        let translate = |value: Value| defined.get(value).or(map.get(value)).unwrap_or(value);
        let shape = |(block, arguments): (Block, Values<'_>)| (block, arguments.len());
        let is_equal = pairs.all(|(ours, theirs)| {
            let successors =
                ours.successors().map(shape).map(|(block, count)| (*blocks.get(&block).unwrap_or(&block), count));
            ours.operands().map(translate).eq(theirs.operands()) && successors.eq(theirs.successors().map(shape))
        });
        if is_equal {
            map.0.extend(defined.0);
        }
        is_equal
    }

    /// Compares all but the operands and successors of one pair of statements.
    fn pair_definitions(self, other: StmtRef<'_>, map: &mut ValueMap, blocks: &mut FxHashMap<Block, Block>) -> bool {
        if self.name() != other.name()
            || self.attributes() != other.attributes()
            || !pair_values(self.ir(), self.results(), other.ir(), other.results(), map)
            || self.regions().len() != other.regions().len()
        {
            return false;
        }
        let ours = self.body();
        let theirs = other.body();
        for (our_region, their_region) in self.regions().zip(other.regions()) {
            if ours.blocks(our_region).count() != theirs.blocks(their_region).count() {
                return false;
            }
            for (our_block, their_block) in ours.blocks(our_region).zip(theirs.blocks(their_region)) {
                blocks.insert(our_block, their_block);
                if ours.stmts(our_block).count() != theirs.stmts(their_block).count()
                    || !pair_values(ours, ours.arguments(our_block), theirs, theirs.arguments(their_block), map)
                {
                    return false;
                }
            }
        }
        true
    }
}

/// Maps each of `ours` to its counterpart in `theirs`, and says whether the two lists have the same types.
fn pair_values(our_ir: &Ir, ours: Values<'_>, their_ir: &Ir, theirs: Values<'_>, map: &mut ValueMap) -> bool {
    if ours.len() != theirs.len() {
        return false;
    }
    for (our_value, their_value) in ours.zip(theirs) {
        map.insert(our_value, their_value);
        if our_ir.ty(our_value) != their_ir.ty(their_value) {
            return false;
        }
    }
    true
}

impl StmtRef<'_> {
    /// Whether the two statements of one IR compute the same from the same operands, which may have changed places if
    /// it commutes. It says nothing of side effects.
    #[inline]
    pub fn is_equivalent_to(self, other: StmtRef<'_>) -> bool {
        if self.has_structure() || other.has_structure() {
            return self.is_structurally_equal(other, &mut ValueMap::new());
        }
        let type_id = |result| self.ir().type_id(result);
        self.kind() == other.kind()
            && self.attributes_id() == other.attributes_id()
            && self.sorted_operands() == other.sorted_operands()
            && self.results().map(type_id).eq(other.results().map(type_id))
    }

    /// A hash that two statements of one IR share if they [are equivalent](StmtRef::is_equivalent_to).
    pub fn equivalence_hash(self) -> u64 {
        let mut hasher = FxHasher::default();
        (self.kind(), self.attributes_id()).hash(&mut hasher);
        for operand in self.sorted_operands() {
            operand.hash(&mut hasher);
        }
        for result in self.results() {
            self.ir().type_id(result).hash(&mut hasher);
        }
        if self.has_structure() {
            for child in self.children() {
                child.kind().hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// The operands, with those that commute in a fixed order.
    #[inline]
    fn sorted_operands(self) -> SmallVec<[ValueId; 4]> {
        let mut ids = SmallVec::from_slice(self.operands().ids());
        if self.info().has(flag::UNORDERED) {
            ids.sort_unstable();
        } else if self.is_commutative() && ids[0] > ids[1] {
            ids.swap(0, 1);
        }
        ids
    }
}
