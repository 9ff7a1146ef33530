//! The IR's storage: statements in blocks in regions, held in arenas.
//!
//! Ids are never reused, so a handle to something deleted is always recognized.

mod allocate;
mod blocks;
mod builder;
mod copy;
mod create;
mod dominance;
mod edit;
mod equal;
mod flow;
mod handle;
mod journal;
mod order;
mod origin;
mod query;
mod signature;
mod symbols;
mod uses;
mod verify;
mod view;
mod walk;

use std::ops::Range;
use std::sync::{Arc, Mutex};

use smallvec::SmallVec;

pub use builder::{Builder, Recipe};
pub use dominance::DominatorTree;
pub use equal::ValueMap;
pub use flow::{CountedLoop, FlowEdge};
pub use journal::Change;
use journal::Journal;
pub use journal::Stamp;
pub use order::Position;
pub use query::{Definition, Use};
pub use symbols::SymbolTable;
pub(crate) use view::Decoded;
pub use view::StmtRef;
pub use walk::Walk;

use crate::builtin::Module;
use crate::entity::{
    Block, BlockId, IdRange, IdVec, Interner, Region, RegionId, Stmt, StmtId, Value, ValueId, compact, new_owner,
};
use crate::statement::info::StatementInfo;
use crate::statement::parts::Edge;
use crate::{Attributes, Constant, Group, Location, Source, Statement};
use origin::Origin;
use uses::Link;

/// Stands for no slot, and for no location.
const NONE: u32 = u32::MAX;

/// Marks a stored location as an index into `Ir::locations`; without it, it is an offset into `Ir::source`.
const LISTED: u32 = 1 << 31;

/// An isolated statement, such as a module or a function, with all that is inside it.
///
/// An isolated statement further in owns an `Ir` of its own, reached with [`StmtRef::body`] and [`Ir::body_mut`]. Each
/// is `Send`, so functions can be worked on in parallel, and a value cannot be used across the boundary.
///
/// ```
/// # use kirin_core::prelude::*;
/// let group = Group::new().allow_unknown(true);
/// let mut ir = Ir::parse(&group, r#"%x = "io.read"() : () -> i8  "io.write"(%x) : (i8) -> ()"#)?;
/// let stmts: Vec<Stmt> = ir.root().children().map(StmtRef::id).collect();
/// assert!(ir.delete(stmts[0]).is_err()); // Its result is still used.
/// ir.delete(stmts[1])?;
/// assert!(!ir.to_text().contains("io.write"));
/// # Ok::<(), Error>(())
/// ```
///
/// # Panics
///
/// A method panics, and changes nothing, if it is given a handle to something deleted or of another `Ir`.
pub struct Ir {
    /// Stamped on every handle.
    owner: u32,
    group: Group,
    pub(crate) source: Option<Arc<Source>>,
    /// The first is the root. In a nested `Ir` it mirrors the kind, attributes and location of the outer statement.
    stmts: IdVec<StmtId, StmtData>,
    values: IdVec<ValueId, ValueData>,
    blocks: IdVec<BlockId, BlockData>,
    regions: IdVec<RegionId, RegionData>,
    /// The value in each operand slot. A statement's slots are a run.
    operands: Vec<ValueId>,
    /// For each operand slot, its place in that value's list of uses.
    operand_links: Vec<Link>,
    edges: Vec<Edge>,
    /// For each edge, its place in the target's list of predecessors.
    edge_links: Vec<Link>,
    /// The first is empty, and is shared by every statement without regions and successors.
    structures: Vec<Structure>,
    /// Each type is held as its poison constant, so that a reference to either can be handed out. Only
    /// [`Ir::intern_type`] adds to it.
    types: Interner<Constant>,
    /// The first is the empty set.
    attributes: Interner<Attributes>,
    locations: Vec<Location>,
    pub(crate) remarks: Remarks,
    is_nested: bool,
    /// Whether it ever held a statement with marks, so that programs without memory pay nothing for it.
    has_memory: bool,
    journal: Option<Journal>,
    /// The kinds that statements were cast to in vain, while the rule checker asks. It learns from them what a rewrite
    /// looks for.
    failed_casts: Option<Box<Mutex<Vec<&'static StatementInfo>>>>,
    /// How many edits there have been.
    edits: u64,
    stamp: Stamp,
}

/// The symbols that are named where no attribute of their module shows it.
pub(crate) struct HiddenSymbols {
    /// In types, and in text that is passed through.
    pub opaque: rustc_hash::FxHashSet<crate::Text>,
    /// From other modules, after a `::`.
    pub nested: rustc_hash::FxHashSet<crate::Text>,
}

/// Text of the input that belongs to no statement, and is written back.
#[derive(Clone, Default)]
pub(crate) struct Remarks {
    /// The aliases that the text of unknown types and attributes refers to, in order, with their definitions.
    pub aliases: Vec<(String, String)>,
    /// The `{-# .. #-}` sections.
    pub metadata: String,
    pub symbols: Option<Arc<HiddenSymbols>>,
    /// What the reader accepted, but MLIR does not.
    pub warnings: Vec<crate::Error>,
    /// The `loc(..)` of block arguments, by value.
    pub argument_locations: rustc_hash::FxHashMap<usize, Arc<str>>,
}

#[derive(Clone)]
struct StmtData {
    kind: u16,
    is_alive: bool,
    /// The low bits of the kind's flags, which the hottest queries ask for.
    flags: u8,
    attributes: u32,
    location: u32,
    block: BlockId,
    prev: StmtId,
    next: StmtId,
    operands: Range<u32>,
    results: IdRange<ValueId>,
    structure: u32,
}

/// The regions and successors of a statement. Most statements have neither, so these are kept apart from [`StmtData`].
#[derive(Clone, Default)]
struct Structure {
    regions: SmallVec<[RegionId; 2]>,
    edges: Range<u32>,
    /// Holds the regions of an isolated statement.
    nested: Option<Box<Ir>>,
}

#[derive(Clone)]
struct ValueData {
    ty: u32,
    first_use: u32,
    origin: Origin,
}

#[derive(Clone)]
struct BlockData {
    /// `NONE` once the block is deleted.
    region: RegionId,
    prev: BlockId,
    next: BlockId,
    first: StmtId,
    last: StmtId,
    first_edge: u32,
    arguments: SmallVec<[ValueId; 4]>,
}

#[derive(Clone)]
struct RegionData {
    parent: StmtId,
    first: BlockId,
    last: BlockId,
    is_alive: bool,
}

impl Ir {
    /// An empty `builtin.module`.
    pub fn new(group: &Group) -> Self {
        let kind = group.kind_of(Module::info()).expect("every group has the builtin dialect");
        let mut ir = Self::with_root(group.clone(), kind, None);
        ir.is_nested = false;
        let region = ir.create_region();
        ir.adopt_regions(StmtId::ROOT, &[region.id]);
        ir.append_block(region, []);
        ir
    }

    /// Storage for an isolated statement of this kind, which has no regions yet.
    pub(crate) fn with_root(group: Group, kind: u16, source: Option<Arc<Source>>) -> Self {
        let mut ir = Self {
            owner: new_owner(),
            group,
            source,
            stmts: IdVec::default(),
            values: IdVec::default(),
            blocks: IdVec::default(),
            regions: IdVec::default(),
            operands: Vec::new(),
            operand_links: Vec::new(),
            edges: Vec::new(),
            edge_links: Vec::new(),
            structures: vec![Structure::default()],
            types: Interner::default(),
            attributes: Interner::default(),
            locations: Vec::new(),
            remarks: Remarks::default(),
            is_nested: true,
            has_memory: false,
            journal: None,
            failed_casts: None,
            edits: 0,
            stamp: Stamp::default(),
        };
        ir.attributes.intern(Attributes::default());
        ir.allocate(kind, Attributes::default(), &[], &[], NONE);
        ir
    }

    /// The dialects that this IR may use.
    #[inline]
    pub fn group(&self) -> &Group {
        &self.group
    }

    /// The stamp on this IR's handles.
    #[inline]
    pub(crate) fn owner(&self) -> u32 {
        self.owner
    }

    /// A copy that can later take this IR's place, since it accepts the handles that exist now.
    pub fn checkpoint(&self) -> Self {
        let mut copy = self.clone();
        copy.take_owners(self);
        copy
    }

    /// Goes back to a [`checkpoint`](Ir::checkpoint). Handles that were made since then must not be used again.
    pub fn restore(&mut self, checkpoint: Self) {
        debug_assert_eq!(self.owner, checkpoint.owner, "the checkpoint is of another IR");
        // The stamps go on, so that no analysis of the abandoned state seems current.
        let stamp = Stamp { any: self.stamp.any + 1, control_flow: self.stamp.control_flow + 1 };
        *self = checkpoint;
        self.stamp = stamp;
    }

    fn take_owners(&mut self, original: &Self) {
        self.owner = original.owner;
        for (own, other) in self.structures.iter_mut().zip(&original.structures) {
            if let (Some(own), Some(other)) = (&mut own.nested, &other.nested) {
                own.take_owners(other);
            }
        }
    }

    /// Reserves capacity for about this many statements, with one result and two operands each.
    pub(crate) fn reserve(&mut self, stmts: usize) {
        self.stmts.storage().reserve(stmts);
        self.values.storage().reserve(stmts);
        self.operands.reserve(2 * stmts);
        self.operand_links.reserve(2 * stmts);
        self.attributes.reserve(stmts / 4);
    }

    /// Reserves capacity for about this many blocks, each of which ends in a branch.
    pub(crate) fn reserve_blocks(&mut self, blocks: usize) {
        self.blocks.storage().reserve(blocks);
        self.structures.reserve(blocks);
        self.edges.reserve(2 * blocks);
        self.edge_links.reserve(2 * blocks);
    }

    /// Gives back most of the spare capacity of the arenas, which adds up over thousands of small functions.
    pub fn shrink_to_fit(&mut self) {
        compact(self.stmts.storage());
        compact(self.values.storage());
        compact(&mut self.operands);
        compact(&mut self.operand_links);
        self.attributes.shrink();
        if !self.edges.is_empty() {
            compact(self.blocks.storage());
            compact(&mut self.structures);
            compact(&mut self.edges);
            compact(&mut self.edge_links);
        }
    }

    /// Frees the attributes that only deleted statements had. It looks at every statement.
    pub(crate) fn free_attributes(&mut self) {
        let used = self.stmts.storage().iter().filter(|stmt| stmt.is_alive).map(|stmt| stmt.attributes);
        self.attributes.keep_only(&used.chain([0]).collect());
    }

    pub(crate) fn store_location(&mut self, location: Location) -> u32 {
        // A plain place in this IR's own source is stored as its offset, and needs no entry in the list.
        if location.annotation.is_none() && location.inlined.is_none() {
            match (&location.place, &self.source) {
                (None, _) => return NONE,
                (Some((source, offset)), Some(own)) if Arc::ptr_eq(source, own) => return *offset as u32,
                _ => {}
            }
        }
        self.locations.push(location);
        LISTED | (self.locations.len() - 1) as u32
    }

    /// The location that [`StmtRef::origin`] stands for.
    pub(crate) fn locate(&self, stored: u32) -> Location {
        if stored == NONE {
            return Location::UNKNOWN;
        }
        if stored & LISTED != 0 {
            return self.locations[(stored & !LISTED) as usize].clone();
        }
        match &self.source {
            Some(source) => Location::new(source, stored as usize),
            None => Location::UNKNOWN,
        }
    }
}

/// The copy has handles of its own: those of the original are refused by it.
impl Clone for Ir {
    fn clone(&self) -> Self {
        Self {
            owner: new_owner(),
            group: self.group.clone(),
            source: self.source.clone(),
            stmts: self.stmts.clone(),
            values: self.values.clone(),
            blocks: self.blocks.clone(),
            regions: self.regions.clone(),
            operands: self.operands.clone(),
            operand_links: self.operand_links.clone(),
            edges: self.edges.clone(),
            edge_links: self.edge_links.clone(),
            structures: self.structures.clone(),
            types: self.types.clone(),
            attributes: self.attributes.clone(),
            locations: self.locations.clone(),
            remarks: self.remarks.clone(),
            is_nested: self.is_nested,
            has_memory: self.has_memory,
            journal: None,
            failed_casts: None,
            edits: self.edits,
            stamp: self.stamp,
        }
    }
}
