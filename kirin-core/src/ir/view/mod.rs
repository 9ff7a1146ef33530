//! Reads one statement: its name, location, fields and neighbours.

mod decoded;
mod properties;

use std::fmt::Display;

pub(crate) use decoded::Decoded;

use super::{Block, Ir, LISTED, NONE, Region, Stmt, StmtData, Structure, Value};
use crate::attr::field::Presence;
use crate::dialect::entry::Kind;
use crate::dialect::group::UNKNOWN_KIND;
use crate::entity::{IdRange, RegionId, StmtId, ValueId};
use crate::statement::contents::Contents;
use crate::statement::info::StatementInfo;
use crate::statement::parts::{Edge, Parts};
use crate::{Attribute, Attributes, Dictionary, Draft, Error, Location, Operand, Statement, Successor, Values};

/// A statement, with the IR that it is in. It displays as MLIR text.
///
/// ```
/// # use kirin_core::prelude::*;
/// let ir = Ir::parse(&Group::new().allow_unknown(true), r#"%x = "io.read"() {port = 3 : i32} : () -> i8"#)?;
/// let read: StmtRef<'_> = ir.root().children().next().unwrap();
/// assert_eq!(read.name(), "io.read");
/// assert_eq!(read.attribute::<i32>("port"), Some(3));
/// assert!(!read.is_pure()); // An unknown statement may have any side effect.
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct StmtRef<'a> {
    ir: &'a Ir,
    id: StmtId,
}

impl PartialEq for StmtRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for StmtRef<'_> {}

impl Ir {
    #[inline]
    pub(super) fn view(&self, id: StmtId) -> StmtRef<'_> {
        StmtRef { ir: self, id }
    }
}

impl<'a> StmtRef<'a> {
    #[inline]
    pub(super) fn data(self) -> &'a StmtData {
        &self.ir.stmts[self.id]
    }

    #[inline]
    pub(super) fn structure(self) -> &'a Structure {
        &self.ir.structures[self.data().structure as usize]
    }

    #[inline]
    pub(super) fn has_flag(self, flags: u16) -> bool {
        u16::from(self.data().flags) & flags != 0
    }

    #[inline]
    pub(crate) fn edges(self) -> &'a [Edge] {
        let range = &self.structure().edges;
        &self.ir.edges[range.start as usize..range.end as usize]
    }

    /// The handle, which does not borrow the IR.
    #[inline]
    pub fn id(self) -> Stmt {
        Stmt { owner: self.ir.owner, id: self.id }
    }

    /// The IR that holds the statement, its operands and its results.
    #[inline]
    pub fn ir(self) -> &'a Ir {
        self.ir
    }

    /// The IR that holds the statement's regions: its own if it is isolated, and otherwise [`StmtRef::ir`].
    #[inline]
    pub fn body(self) -> &'a Ir {
        self.structure().nested.as_deref().unwrap_or(self.ir)
    }

    /// The position of the statement's kind in its group.
    #[inline]
    pub(crate) fn kind(self) -> u16 {
        self.data().kind
    }

    /// What the group knows of the statement's kind.
    #[inline]
    pub(crate) fn entry(self) -> &'a Kind {
        self.ir.group.kind(self.kind())
    }

    #[inline]
    pub(crate) fn info(self) -> &'static StatementInfo {
        self.entry().info
    }

    #[inline]
    pub(crate) fn attributes(self) -> &'a Attributes {
        &self.ir.attributes[self.data().attributes]
    }

    /// A number that two statements of one IR share exactly if their attributes are equal.
    #[inline]
    pub(crate) fn attributes_id(self) -> u32 {
        self.data().attributes
    }

    #[inline]
    pub(crate) fn parts(self) -> Parts<'a> {
        self.decode().parts()
    }

    /// Whether it may have regions or successors. It is the quickest test that rules out both.
    #[inline]
    pub fn has_structure(self) -> bool {
        self.data().structure != 0
    }

    /// Whether this is the root of a nested IR, and lacks the operands or results that the outer statement has.
    #[inline]
    pub(crate) fn is_partial(self) -> bool {
        self.id == StmtId::ROOT && !(self.info().operands.is_empty() && self.info().results.is_empty())
    }

    /// The full name: `arith.addi`.
    #[inline]
    pub fn name(self) -> &'a str {
        match self.kind() {
            UNKNOWN_KIND => self.attributes().unknown().map_or("", |unknown| &unknown.name),
            kind => &self.ir.group.kind(kind).name,
        }
    }

    /// Whether no dialect of the group declares it.
    #[inline]
    pub fn is_unknown(self) -> bool {
        self.kind() == UNKNOWN_KIND
    }

    /// Whether it was given a property that it does not declare, and that may change its meaning. No rule is run on
    /// such a statement, and a rewrite of a neighbour must leave it as it is.
    #[inline]
    pub fn has_unknown_properties(self) -> bool {
        self.attributes_id() != 0 && self.attributes().unknown().is_some() && !self.is_unknown()
    }

    /// Whether it is an `S`.
    #[inline]
    pub fn is<S: Statement>(self) -> bool {
        self.info().is(S::info())
    }

    /// Its struct, if it is an `S`. An isolated statement with operands or results must be cast from outside.
    #[inline]
    pub fn cast<S: Statement>(self) -> Option<S> {
        if self.is::<S>() && !self.is_partial() {
            return Some(S::read(&self.parts()));
        }
        if self.ir.failed_casts.is_some() {
            self.ir.note_failed_cast(S::info());
        }
        None
    }

    /// Where it came from.
    pub fn location(self) -> Location {
        self.ir.locate(self.data().location)
    }

    /// Its location in a form that costs nothing to take, for [`Ir::locate`].
    #[inline]
    pub(crate) fn origin(self) -> u32 {
        self.data().location
    }

    /// The `loc(..)` that the input gave it.
    #[inline]
    pub(crate) fn annotation(self) -> Option<&'a str> {
        let stored = self.data().location;
        if stored == NONE || stored & LISTED == 0 {
            return None;
        }
        self.ir.locations[(stored & !LISTED) as usize].annotation()
    }

    /// An error at the statement, which starts with its name.
    pub fn error(self, message: impl Display) -> Error {
        Error::new(format!("`{}`: {message}", self.name())).at(self.location())
    }

    /// The same, as a warning.
    pub fn warning(self, message: impl Display) -> Error {
        self.error(message).with_severity(crate::Severity::Warning)
    }

    /// The operands, followed by the arguments of the successors.
    #[inline]
    pub fn operands(self) -> Values<'a> {
        let range = &self.data().operands;
        Values::from_ids(self.ir.owner, &self.ir.operands[range.start as usize..range.end as usize])
    }

    /// The operands, without the arguments of the successors.
    #[inline]
    pub fn own_operands(self) -> Values<'a> {
        match self.edges().first() {
            Some(edge) => self.operands().slice(0..edge.first_argument as usize),
            None => self.operands(),
        }
    }

    /// The results.
    #[inline]
    pub fn results(self) -> Values<'a> {
        Values::from_range(self.ir.owner, self.data().results.clone())
    }

    #[inline]
    pub(crate) fn result_ids(self) -> IdRange<ValueId> {
        self.data().results.clone()
    }

    /// Whether any of its results has a use.
    #[inline]
    pub fn has_used_result(self) -> bool {
        self.data().results.clone().any(|result| self.ir.values[result].first_use != NONE)
    }

    /// The result, or an error if there is not exactly one.
    pub fn single_result(self) -> Result<Value, Error> {
        let results = self.results();
        if results.len() != 1 {
            return Err(self.error(format_args!("one result was expected, but it has {}", results.len())));
        }
        Ok(results.at(0))
    }

    /// Whether it has any region.
    #[inline(always)]
    pub(crate) fn has_regions(self) -> bool {
        let structure = self.structure();
        match &structure.nested {
            Some(nested) => !nested.root().structure().regions.is_empty(),
            None => !structure.regions.is_empty(),
        }
    }

    #[inline]
    fn region_ids(self) -> (u32, &'a [RegionId]) {
        let parent = self.structure().nested.as_deref().map_or(self, Ir::root);
        (parent.ir.owner, &parent.structure().regions)
    }

    /// The regions. They belong to [`StmtRef::body`].
    #[inline]
    pub fn regions(self) -> impl ExactSizeIterator<Item = Region> + DoubleEndedIterator + Clone + use<'a> {
        let (owner, ids) = self.region_ids();
        ids.iter().map(move |&id| Region { owner, id })
    }

    /// The regions that belong to [`StmtRef::ir`]: none if it is isolated, unless it is the root.
    pub fn own_regions(self) -> impl DoubleEndedIterator<Item = Region> + Clone + use<'a> {
        self.regions().filter(move |&region| self.ir.has_region(region))
    }

    /// The statements directly inside its regions.
    pub fn children(self) -> impl Iterator<Item = StmtRef<'a>> {
        let body = self.body();
        self.regions().flat_map(|region| body.blocks(region)).flat_map(|block| body.stmts(block))
    }

    /// Each block that it may branch to, with the arguments passed there.
    ///
    /// An unknown statement seems to pass none, whatever the block takes.
    #[inline]
    pub fn successors(self) -> impl ExactSizeIterator<Item = (Block, Values<'a>)> + Clone + use<'a> {
        (0..self.edges().len()).map(move |index| self.successor(index))
    }

    /// The blocks alone.
    #[inline]
    pub fn successor_blocks(self) -> impl ExactSizeIterator<Item = Block> + Clone + use<'a> {
        self.edges().iter().map(move |edge| Block { owner: self.ir.owner, id: edge.block })
    }

    /// The argument of a successor that receives the operand at `index` of [`StmtRef::operands`], if that is passed on.
    #[inline]
    pub fn receiver_of(self, index: usize) -> Option<Value> {
        let edges = self.edges();
        let edge = edges.get(edges.partition_point(|edge| edge.arguments().end <= index))?;
        let position = index.checked_sub(edge.arguments().start)?;
        self.ir.arguments(Block { owner: self.ir.owner, id: edge.block }).get(position)
    }

    /// The successors as a list that does not borrow the IR, to change and give to [`Ir::set_successors`].
    pub fn to_successors(self) -> Vec<Successor> {
        self.successors().map(|(block, passed)| Successor::new(block, passed)).collect()
    }

    /// The successor at `index`.
    ///
    /// # Panics
    ///
    /// If there are not that many.
    #[inline]
    pub fn successor(self, index: usize) -> (Block, Values<'a>) {
        let edge = self.edges()[index];
        (Block { owner: self.ir.owner, id: edge.block }, self.operands().slice(edge.arguments()))
    }

    /// The attribute that the generic form calls `name`, or its default, if there is one of type `T`.
    pub fn attribute<T: Attribute>(self, name: &str) -> Option<T> {
        let Some(index) = self.info().attribute_index(name.as_bytes()) else {
            return T::from_attr(self.extra_attributes().get(name)?);
        };
        match (self.attributes().declared(index), self.info().attributes[index].presence) {
            (Some(attr), _) => T::from_attr(attr),
            (None, Presence::Default(default)) => T::from_attr(&default()),
            (None, _) => None,
        }
    }

    /// The attributes that it carries beside those that it declares.
    pub fn extra_attributes(self) -> &'a Dictionary {
        self.attributes().extra()
    }

    /// The block that holds it, unless it is detached or the root.
    #[inline]
    pub fn parent_block(self) -> Option<Block> {
        self.ir.optional_block(self.data().block)
    }

    /// The region that holds it.
    #[inline]
    pub fn parent_region(self) -> Option<Region> {
        Some(self.ir.parent_region(self.parent_block()?))
    }

    /// Its parent: the statement whose region it is in. The chain ends at [`Ir::root`].
    #[inline]
    pub fn parent_stmt(self) -> Option<StmtRef<'a>> {
        self.ir.parent_stmt(self.parent_region()?)
    }

    /// The statement itself, then its parent, and so on up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = StmtRef<'a>> {
        std::iter::successors(Some(self), |stmt| stmt.parent_stmt())
    }

    /// The next statement of its block.
    #[inline]
    pub fn next(self) -> Option<StmtRef<'a>> {
        self.ir.optional_view(self.data().next)
    }

    /// The previous statement of its block.
    #[inline]
    pub fn prev(self) -> Option<StmtRef<'a>> {
        self.ir.optional_view(self.data().prev)
    }

    /// A draft of a statement like this one, with new results and empty regions. Change it with its `with_` methods;
    /// [`Ir::copy_region`] and [`Ir::take_region`] give regions for it.
    pub fn to_draft(self) -> Draft {
        Contents {
            info: self.info(),
            operands: self.own_operands().map(Operand::Value).collect(),
            results: self.results().map(|result| Some(self.ir.ty(result).clone())).collect(),
            attributes: self.attributes().clone(),
            regions: vec![None; self.regions().len()],
            successors: self.to_successors(),
            location: Some(self.location()),
        }
        .finish()
    }
}
