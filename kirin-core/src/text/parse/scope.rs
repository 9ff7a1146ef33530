//! The names that are in sight while a statement is read.

use rustc_hash::FxHashMap;

use super::name_map::NameMap;
use super::token::Mark;
use crate::entity::{IdRange, ValueId};
use crate::{Block, Ir, Region, Value};

/// The IR of one isolated statement while it is read, with the names that are in sight.
pub(in crate::text) struct Scope<'a> {
    pub ir: Ir,
    /// The values that each name stands for.
    pub values: NameMap<'a, IdRange<ValueId>>,
    /// The names in `values` that a nested region defined, in order.
    pub local_names: Vec<&'a str>,
    /// Uses that came before their definitions.
    pub forward: FxHashMap<&'a str, Vec<(OperandName<'a>, Value)>>,
    /// The stand-ins of those that have been defined since. They stay until the end, since a statement that is still being
    /// read may hold one.
    pub resolved: Vec<(Value, Value)>,
    /// The regions that are open, innermost last.
    pub regions: Vec<OpenRegion<'a>>,
}

pub(in crate::text) struct OpenRegion<'a> {
    pub region: Region,
    pub first_name: usize,
    /// Each block, with its first mention as long as it is not defined.
    pub labels: FxHashMap<&'a str, (Block, Option<Mark>)>,
}

/// An operand as it is written, before its type is known. [`Parser::resolve`](crate::text::Parser::resolve) makes it a value.
#[derive(Clone, Copy, Debug)]
pub struct OperandName<'a> {
    pub(in crate::text) name: &'a str,
    pub(in crate::text) index: u32,
    pub(in crate::text) mark: Mark,
}

impl<'a> Scope<'a> {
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

    /// The scope of a function. It starts with room for one of the usual size, since growing step by step takes longer
    /// than giving back what was not needed.
    pub fn of_function(ir: Ir) -> Self {
        const USUAL_SIZE: usize = 192;
        let mut scope = Self::new(ir);
        scope.ir.reserve(USUAL_SIZE);
        scope.values.reserve(USUAL_SIZE);
        scope
    }

    pub fn open_region(&mut self, region: Region) {
        self.regions.push(OpenRegion { region, first_name: self.local_names.len(), labels: FxHashMap::default() });
    }
}
