//! The names that are in sight while a statement is read.

use rustc_hash::FxHashMap;

use super::name_map::{Name, NameMap};
use super::names::OperandName;
use super::token::Mark;
use crate::entity::{IdRange, ValueId};
use crate::{Block, Ir, Region, Value};

/// How many blocks to make room for, once a region is seen to have labels.
pub(super) const USUAL_BLOCKS: usize = 32;

/// The IR of one isolated statement while it is read, with the names that are in sight.
pub(super) struct Scope<'a> {
    pub ir: Ir,
    /// The values that each name stands for.
    pub values: NameMap<'a, IdRange<ValueId>>,
    /// The names in `values` that a nested region defined, in order.
    pub local_names: Vec<Name<'a>>,
    /// Uses that came before their definitions, by name.
    pub forward: FxHashMap<&'a [u8], Vec<ForwardUse<'a>>>,
    /// Those that have been defined since. Their stand-ins stay until the end, since a statement that is still being
    /// read may hold one.
    pub resolved: Vec<ResolvedUse>,
    /// The regions that are open, innermost last.
    pub regions: Vec<OpenRegion<'a>>,
}

pub(super) struct ForwardUse<'a> {
    pub operand: OperandName<'a>,
    pub stand_in: Value,
}

pub(super) struct ResolvedUse {
    pub stand_in: Value,
    pub value: Value,
}

pub(super) struct OpenRegion<'a> {
    pub region: Region,
    /// Where its own names start in `Scope::local_names`.
    pub first_name: usize,
    /// In the order of their first mentions.
    pub labels: Vec<Label<'a>>,
    /// The position of each of those.
    pub label_positions: NameMap<'a, usize>,
}

/// A block that the text has named.
pub(super) struct Label<'a> {
    pub name: Name<'a>,
    pub block: Block,
    pub first_mention: Mark,
    pub is_defined: bool,
}

impl<'a> Scope<'a> {
    #[inline]
    pub fn new(ir: Ir) -> Self {
        Self {
            ir,
            values: NameMap::default(),
            local_names: Vec::new(),
            forward: FxHashMap::default(),
            resolved: Vec::new(),
            regions: Vec::new(),
        }
    }

    /// Makes room for a function of the usual size, since growing step by step takes longer than giving back what was
    /// not needed.
    pub fn reserve_for_function(&mut self) {
        const USUAL_SIZE: usize = 192;
        self.ir.reserve(USUAL_SIZE);
        self.values.reserve(USUAL_SIZE);
        self.local_names.reserve(USUAL_SIZE / 8);
    }

    /// The finished IR.
    #[inline(never)]
    pub fn into_ir(mut self: Box<Self>) -> Box<Ir> {
        self.ir.shrink_to_fit();
        Box::new(self.ir)
    }

    pub fn open_region(&mut self, region: Region) {
        let first_name = self.local_names.len();
        self.regions.push(OpenRegion { region, first_name, labels: Vec::new(), label_positions: NameMap::default() });
    }
}

impl<'a> OpenRegion<'a> {
    pub fn add_label(&mut self, label: Label<'a>) -> &mut Label<'a> {
        let position = self.labels.len();
        if position == 0 {
            self.labels.reserve(USUAL_BLOCKS);
            self.label_positions.reserve(2 * USUAL_BLOCKS);
        }
        self.label_positions.insert(&label.name, position);
        self.labels.push(label);
        &mut self.labels[position]
    }
}
