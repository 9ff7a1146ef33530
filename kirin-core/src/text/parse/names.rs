//! Ties the names in the text to values and blocks.

use std::collections::hash_map::Entry;

use super::parser::Parser;
use super::scope::{OperandName, Scope};
use super::token::Mark;
use crate::entity::{IdRange, ValueId};
use crate::source::error::counted;
use crate::{Block, Result, Successor, Type, Value};

impl<'a> Parser<'a> {
    /// Reads `%name` or `%name#1`.
    #[inline]
    pub fn operand(&mut self) -> Result<OperandName<'a>> {
        let (mark, name) = (self.mark(), self.sigil_name(b'%', "a value, such as `%x`")?);
        let has_index = self.byte(0) == b'#' && self.byte(1).is_ascii_digit() && self.eat("#");
        Ok(OperandName { name, index: if has_index { self.integer()? } else { 0 }, mark })
    }

    /// Reads any number of operands with commas between them. A comma that no operand follows is left.
    pub fn operands(&mut self) -> Result<Vec<OperandName<'a>>> {
        let mut operands = Vec::new();
        while self.peek("%") || (!operands.is_empty() && self.eat_comma_before("%")) {
            operands.push(self.operand()?);
            if !self.peek(",") {
                break;
            }
        }
        Ok(operands)
    }

    pub(in crate::text) fn eat_comma_before(&mut self, token: &str) -> bool {
        let start = self.at;
        if self.eat(",") && !self.peek(token) {
            self.at = start;
        }
        self.at != start
    }

    /// The value that `operand` names, which must have type `ty`. It may be defined further on.
    #[inline]
    pub fn resolve(&mut self, operand: OperandName<'a>, ty: &Type) -> Result<Value> {
        if let Some(group) = self.scope.values.get(operand.name) {
            return self.select(group, operand, ty);
        }
        let value = self.scope.ir.forward_value(ty);
        self.scope.forward.entry(operand.name).or_default().push((operand, value));
        Ok(value)
    }

    /// The type of the value that `operand` names, if that is defined above.
    pub fn known_type(&self, operand: OperandName<'a>) -> Option<Type> {
        let (ir, id) = (&self.scope.ir, self.scope.values.get(operand.name)?.get(operand.index as usize)?);
        Some(ir.ty(Value::from_raw(ir.owner(), id)).clone())
    }

    /// Resolves each operand against its type. The two lists must be equally long.
    pub fn resolve_all(&mut self, operands: &[OperandName<'a>], types: &[Type]) -> Result<Vec<Value>> {
        if operands.len() != types.len() {
            let mark = operands.first().map_or(Mark(self.current.start), |operand| operand.mark);
            return Err(self.error_at(
                mark,
                format!("this has {}, but {}", counted(operands.len(), "operand"), counted(types.len(), "type")),
            ));
        }
        operands.iter().zip(types).map(|(&operand, ty)| self.resolve(operand, ty)).collect()
    }

    /// Reads `%a, %b : i32, i64`, if an operand is next.
    pub fn typed_operands(&mut self) -> Result<Vec<Value>> {
        let operands = self.operands()?;
        let types = if operands.is_empty() { Vec::new() } else { self.expect(":").and_then(|()| self.types())? };
        self.resolve_all(&operands, &types)
    }

    #[inline]
    fn select(&self, group: &IdRange<ValueId>, operand: OperandName<'_>, ty: &Type) -> Result<Value> {
        let (ir, name) = (&self.scope.ir, operand.name);
        let Some(id) = group.get(operand.index as usize) else {
            return Err(
                self.error_at(operand.mark, format!("`{name}` stands for only {}", counted(group.len(), "value")))
            );
        };
        let value = Value::from_raw(ir.owner(), id);
        if ir.ty(value) != ty {
            return Err(
                self.error_at(operand.mark, format!("`{name}` is used as `{ty}`, but its type is `{}`", ir.ty(value)))
            );
        }
        Ok(value)
    }

    /// Lets `name` stand for the values of `group`.
    #[inline]
    pub(in crate::text) fn define(&mut self, name: OperandName<'a>, group: IdRange<ValueId>) -> Result<()> {
        if self.scope.values.insert(name.name, group.clone()).is_some() {
            return Err(self.error_at(name.mark, format!("`{}` is defined twice", name.name)));
        }
        if self.scope.regions.len() > 1 {
            self.scope.local_names.push(name.name);
        }
        if !self.scope.forward.is_empty() {
            for (operand, stand_in) in self.scope.forward.remove(name.name).unwrap_or_default() {
                let value = self.select(&group, operand, self.scope.ir.ty(stand_in))?;
                self.scope.resolved.push((stand_in, value));
                self.scope.ir.replace_uses(stand_in, value)?;
            }
        }
        Ok(())
    }

    /// Reads the name of a value that is being defined.
    #[inline]
    pub(in crate::text) fn new_name(&mut self) -> Result<OperandName<'a>> {
        let mark = self.mark();
        let name = self.sigil_name(b'%', "a name, such as `%x`")?;
        self.warn_of_name(mark, name);
        Ok(OperandName { mark, name, index: 0 })
    }

    fn undefined(&self, operand: OperandName<'_>) -> crate::Error {
        let is_outside = self.outer.iter().any(|scope| scope.values.contains_key(operand.name));
        let problem = if is_outside { "is defined outside this isolated region" } else { "is not defined" };
        self.error_at(operand.mark, format!("`{}` {problem}", operand.name))
    }

    /// Ends the innermost region: its names go out of sight, and all its blocks must be defined.
    pub(in crate::text) fn close_region(&mut self) -> Result<()> {
        let Some(open) = self.scope.regions.pop() else { return Ok(()) };
        let missing = open.labels.iter().filter_map(|(label, (_, mention))| Some((mention.as_ref()?.0, label))).min();
        if let Some((offset, label)) = missing {
            return Err(self.error_at(Mark(offset), format!("the block `{label}` is not defined in this region")));
        }
        if self.scope.regions.is_empty() {
            self.scope.values.clear();
            let Scope { ir, resolved, .. } = &mut self.scope;
            resolved.drain(..).for_each(|(stand_in, value)| ir.resolve_forward(stand_in, value));
            let first = self.scope.forward.values().flatten().min_by_key(|(operand, _)| operand.mark.0);
            return first.map_or(Ok(()), |&(operand, _)| Err(self.undefined(operand)));
        }
        for name in self.scope.local_names.drain(open.first_name..) {
            self.scope.values.remove(name);
        }
        Ok(())
    }

    /// Reads `^label` where a block is defined. It names `entry`, if that is given.
    pub(in crate::text) fn define_block(&mut self, entry: Option<Block>) -> Result<Block> {
        let (mark, label) = (self.mark(), self.sigil_name(b'^', "a block's label")?);
        self.warn_of_name(mark, label);
        let (block, was_awaited) = self.block_named(label, mark, entry, true)?;
        if !was_awaited {
            return Err(self.error_at(mark, format!("the block `{label}` is defined twice")));
        }
        self.scope.ir.move_block_to_end(block);
        Ok(block)
    }

    /// The block with this label, and whether it was not yet defined.
    fn block_named(
        &mut self,
        label: &'a str,
        mark: Mark,
        entry: Option<Block>,
        defines: bool,
    ) -> Result<(Block, bool)> {
        let Scope { ir, regions, .. } = &mut self.scope;
        let Some(open) = regions.last_mut() else { return Err(self.error_at(mark, "there are no blocks here")) };
        let (block, mention) = match open.labels.entry(label) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert((entry.unwrap_or_else(|| ir.append_block(open.region, [])), Some(mark))),
        };
        Ok((*block, mention.take_if(|_| defines).is_some()))
    }

    /// Reads `^label`.
    pub(in crate::text) fn block_reference(&mut self) -> Result<Block> {
        let (mark, label) = (self.mark(), self.sigil_name(b'^', "a block, such as `^bb1`")?);
        Ok(self.block_named(label, mark, None, false)?.0)
    }

    /// Reads `^label` or `^label(%a, %b : i32, i64)`.
    pub fn successor(&mut self) -> Result<Successor> {
        let block = self.block_reference()?;
        if !self.eat("(") {
            return Ok(Successor::new(block, []));
        }
        let arguments = self.typed_operands()?;
        self.expect(")")?;
        Ok(Successor::new(block, arguments))
    }
}
