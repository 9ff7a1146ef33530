//! Ties the names in the text to values and blocks.
//!
//! A value that is used above its definition gets a stand-in of the type that the use gives. The definition then takes
//! over its uses. A block is made at its first mention, and moves to its place when it is defined.

use super::name_map::{Name, NameMap};
use super::parser::Parser;
use super::scope::{ForwardUse, Label, ResolvedUse, Scope, USUAL_BLOCKS};
use super::token::Mark;
use crate::entity::{IdRange, ValueId};
use crate::source::error::counted;
use crate::{Block, Error, Result, Type, Value};

/// An operand as it is written, before its type is known. [`Parser::resolve`] makes it a value.
#[derive(Clone, Copy, Debug)]
pub struct OperandName<'a> {
    pub(super) name: Name<'a>,
    /// The number after its `#`.
    index: u32,
    /// Where it stands in the text.
    offset: u32,
}

impl OperandName<'_> {
    pub(super) fn mark(self) -> Mark {
        Mark(self.offset as usize)
    }
}

impl<'a> Parser<'a> {
    /// Reads the name of a value or a block.
    #[inline(always)]
    fn name(&mut self, sigil: u8, what: &str) -> Result<Name<'a>> {
        let Some(name) = Name::scan(self.rest(), sigil) else { return Err(self.expected(what)) };
        self.seek(self.at + name.bytes.len());
        Ok(name)
    }

    /// Reads `%name` or `%name#1`.
    #[inline]
    pub fn operand(&mut self) -> Result<OperandName<'a>> {
        self.operand_inline()
    }

    #[inline(always)]
    pub(super) fn operand_inline(&mut self) -> Result<OperandName<'a>> {
        let offset = self.at as u32;
        let name = self.name(b'%', "a value, such as `%x`")?;
        let index = if self.byte(0) == b'#' { self.result_index()? } else { 0 };
        Ok(OperandName { name, index, offset })
    }

    /// Reads `#1`, unless the `#` starts something else.
    #[inline(never)]
    fn result_index(&mut self) -> Result<u32> {
        if !self.byte(1).is_ascii_digit() {
            return Ok(0);
        }
        self.expect("#")?;
        self.integer()
    }

    /// The value that `operand` names, which must have type `ty`. It may be defined further on.
    #[inline]
    pub fn resolve(&mut self, operand: OperandName<'a>, ty: &Type) -> Result<Value> {
        let id = self.resolve_shared(&operand, ty)?;
        Ok(Value::from_raw(self.scope.ir.owner(), id))
    }

    /// One copy of [`Parser::resolve_id`], for all the callers that are not worth their own.
    #[inline(never)]
    pub(super) fn resolve_shared(&mut self, operand: &OperandName<'a>, ty: &Type) -> Result<ValueId> {
        self.resolve_id(operand, ty)
    }

    #[inline(always)]
    pub(super) fn resolve_id(&mut self, operand: &OperandName<'a>, ty: &Type) -> Result<ValueId> {
        match self.scope.values.get(&operand.name) {
            Some(group) => Ok(self.select(group, operand, ty)?.id),
            None => Ok(self.forward_use(operand, ty).id),
        }
    }

    #[inline(never)]
    fn forward_use(&mut self, &operand: &OperandName<'a>, ty: &Type) -> Value {
        let stand_in = self.scope.ir.forward_value(ty);
        self.scope.forward.entry(operand.name.bytes).or_default().push(ForwardUse { operand, stand_in });
        stand_in
    }

    /// The type of the value that `operand` names, if that is defined above.
    pub fn known_type(&self, operand: OperandName<'a>) -> Option<Type> {
        let ir = &self.scope.ir;
        let id = self.scope.values.get(&operand.name)?.get(operand.index as usize)?;
        Some(ir.ty(Value::from_raw(ir.owner(), id)).clone())
    }

    /// The value of `group` that `operand` picks, which must have type `ty`.
    #[inline(always)]
    fn select(&self, group: &IdRange<ValueId>, operand: &OperandName<'_>, ty: &Type) -> Result<Value> {
        let ir = &self.scope.ir;
        let Some(id) = group.get(operand.index as usize) else { return Err(self.too_few_values(operand, group.len())) };
        let value = Value::from_raw(ir.owner(), id);
        let actual = ir.type_of_id(id);
        if actual == ty { Ok(value) } else { Err(self.wrong_type(operand, ty, actual)) }
    }

    #[cold]
    fn too_few_values(&self, operand: &OperandName<'_>, count: usize) -> Error {
        self.error_at(operand.mark(), format!("`{}` stands for only {}", operand.name, counted(count, "value")))
    }

    #[cold]
    fn wrong_type(&self, operand: &OperandName<'_>, used_as: &Type, actual: &Type) -> Error {
        self.error_at(operand.mark(), format!("`{}` is used as `{used_as}`, but its type is `{actual}`", operand.name))
    }

    #[cold]
    fn name_error(&self, operand: &OperandName<'_>, problem: &str) -> Error {
        self.error_at(operand.mark(), format!("`{}` {problem}", operand.name))
    }

    /// Reads the name of a value that is being defined.
    #[inline(always)]
    pub(super) fn new_name(&mut self) -> Result<OperandName<'a>> {
        let mark = self.mark();
        let name = self.name(b'%', "a name, such as `%x`")?;
        self.warn_of_name(mark, name.bytes);
        Ok(OperandName { name, index: 0, offset: mark.0 as u32 })
    }

    /// Lets `defined` stand for the values of `group`.
    #[inline(always)]
    pub(super) fn define(&mut self, defined: &OperandName<'a>, group: IdRange<ValueId>) -> Result<()> {
        if !self.scope.values.insert(&defined.name, group.clone()) {
            return Err(self.name_error(defined, "is defined twice"));
        }
        if self.scope.regions.len() > 1 {
            self.scope.local_names.push(defined.name);
        }
        if self.scope.forward.is_empty() { Ok(()) } else { self.resolve_forward_uses(defined.name, group) }
    }

    #[inline(never)]
    fn resolve_forward_uses(&mut self, name: Name<'a>, group: IdRange<ValueId>) -> Result<()> {
        for ForwardUse { operand, stand_in } in self.scope.forward.remove(name.bytes).unwrap_or_default() {
            let value = self.select(&group, &operand, self.scope.ir.ty(stand_in))?;
            self.scope.resolved.push(ResolvedUse { stand_in, value });
            self.scope.ir.replace_uses(stand_in, value)?;
        }
        Ok(())
    }

    /// Ends the innermost region: its names go out of sight, and all its blocks must be defined.
    pub(super) fn close_region(&mut self) -> Result<()> {
        let Some(open) = self.scope.regions.pop() else { return Ok(()) };
        if let Some(missing) = open.labels.iter().find(|label| !label.is_defined) {
            let message = format!("the block `{}` is not defined in this region", missing.name);
            return Err(self.error_at(missing.first_mention, message));
        }
        if self.scope.regions.is_empty() {
            return self.close_outermost_region();
        }
        for name in self.scope.local_names.drain(open.first_name..) {
            self.scope.values.remove(&name);
        }
        Ok(())
    }

    /// No more definitions can come, so every use must have had one.
    fn close_outermost_region(&mut self) -> Result<()> {
        self.scope.values = NameMap::default();
        for ResolvedUse { stand_in, value } in self.scope.resolved.drain(..) {
            self.scope.ir.resolve_forward(stand_in, value);
        }
        let undefined = self.scope.forward.values().flatten().map(|found| &found.operand);
        let Some(first) = undefined.min_by_key(|operand| operand.offset) else { return Ok(()) };
        let is_outside = self.outer.iter().any(|scope| scope.values.get(&first.name).is_some());
        let problem = if is_outside { "is defined outside this isolated region" } else { "is not defined" };
        Err(self.name_error(first, problem))
    }

    /// Reads `^label` where a block is defined. It names `entry`, if that is given.
    pub(super) fn define_block(&mut self, entry: Option<Block>) -> Result<Block> {
        let mark = self.mark();
        let name = self.name(b'^', "a block's label")?;
        self.warn_of_name(mark, name.bytes);
        let label = self.label(name, mark, entry)?;
        let block = label.block;
        if std::mem::replace(&mut label.is_defined, true) {
            return Err(self.error_at(mark, format!("the block `{name}` is defined twice")));
        }
        self.scope.ir.move_block_to_end(block);
        Ok(block)
    }

    /// Reads `^label`.
    pub(super) fn block_reference(&mut self) -> Result<Block> {
        let mark = self.mark();
        let name = self.name(b'^', "a block, such as `^bb1`")?;
        Ok(self.label(name, mark, None)?.block)
    }

    /// The label `name` of the innermost region. If it is new, it stands for `entry`, or else for a new block.
    #[inline]
    fn label(&mut self, name: Name<'a>, mark: Mark, entry: Option<Block>) -> Result<&mut Label<'a>> {
        let Some(innermost) = self.scope.regions.len().checked_sub(1) else {
            return Err(self.error_at(mark, "there are no blocks here"));
        };
        let Scope { ir, regions, .. } = &mut self.scope;
        let open = &mut regions[innermost];
        if let Some(&position) = open.label_positions.get(&name) {
            return Ok(&mut open.labels[position]);
        }
        if innermost == 0 && open.labels.is_empty() && entry.is_none() {
            ir.reserve_blocks(USUAL_BLOCKS);
        }
        let block = entry.unwrap_or_else(|| ir.append_block(open.region, []));
        Ok(open.add_label(Label { name, block, first_mention: mark, is_defined: false }))
    }
}
