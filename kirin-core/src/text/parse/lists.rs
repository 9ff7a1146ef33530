//! Reads lists of operands with their types: signatures, calls and the arguments of successors.

use super::names::OperandName;
use super::parser::Parser;
use super::token::Mark;
use crate::entity::{ValueId, Values};
use crate::source::error::counted;
use crate::statement::contents::{Contents, add_attributes};
use crate::{Draft, Operand, Result, Successor, Type, Value};

/// The operands and types of one statement or successor. The parser uses one again and again, so that lists
/// allocate nothing.
#[derive(Default)]
pub(super) struct Lists<'a> {
    pub names: Vec<OperandName<'a>>,
    /// The types of `names`.
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
    /// What `names` stand for, once they are resolved.
    pub operands: Vec<ValueId>,
}

impl<'a> Parser<'a> {
    /// Empty lists, to be handed to [`Parser::recycle_lists`] after use.
    #[inline]
    pub(super) fn take_lists(&mut self) -> Box<Lists<'a>> {
        self.spare_lists.take().unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn recycle_lists(&mut self, mut lists: Box<Lists<'a>>) {
        lists.names.clear();
        lists.inputs.clear();
        lists.results.clear();
        lists.operands.clear();
        self.spare_lists = Some(lists);
    }

    /// The resolved operands.
    #[inline]
    pub(super) fn values_of<'l>(&self, lists: &'l Lists<'a>) -> Values<'l> {
        Values::from_ids(self.scope.ir.owner(), &lists.operands)
    }

    /// Reads any number of operands with commas between them. A comma that no operand follows is left.
    pub fn operands(&mut self) -> Result<Vec<OperandName<'a>>> {
        let mut names = Vec::new();
        self.read_operands(&mut names)?;
        Ok(names)
    }

    fn read_operands(&mut self, names: &mut Vec<OperandName<'a>>) -> Result<()> {
        let mut is_next = self.peek("%");
        while is_next {
            names.push(self.operand_inline()?);
            is_next = self.eat_comma_before("%");
        }
        Ok(())
    }

    /// Reads `(%a, %b)`.
    #[inline(always)]
    pub(super) fn read_operand_list(&mut self, names: &mut Vec<OperandName<'a>>) -> Result<()> {
        self.each_in_list("(", ")", |parser| {
            names.push(parser.operand_inline()?);
            Ok(())
        })
    }

    /// Resolves each operand against its type. The two lists must be equally long.
    pub fn resolve_all(&mut self, operands: &[OperandName<'a>], types: &[Type]) -> Result<Vec<Value>> {
        self.expect_type_for_each(operands, types)?;
        let mut values = Vec::with_capacity(operands.len());
        for (&operand, ty) in operands.iter().zip(types) {
            values.push(self.resolve(operand, ty)?);
        }
        Ok(values)
    }

    /// Resolves the names of `lists` against its inputs.
    #[inline(always)]
    pub(super) fn resolve_lists(&mut self, lists: &mut Lists<'a>) -> Result<()> {
        self.expect_type_for_each(&lists.names, &lists.inputs)?;
        for (name, ty) in lists.names.iter().zip(&lists.inputs) {
            lists.operands.push(self.resolve_id(name, ty)?);
        }
        Ok(())
    }

    #[inline]
    fn expect_type_for_each(&self, operands: &[OperandName<'a>], types: &[Type]) -> Result<()> {
        if operands.len() == types.len() {
            return Ok(());
        }
        let mark = operands.first().map_or(Mark(self.current.start), |operand| operand.mark());
        let message = format!("this has {}, but {}", counted(operands.len(), "operand"), counted(types.len(), "type"));
        Err(self.error_at(mark, message))
    }

    /// Reads `%a, %b : i32, i64`, if an operand is next.
    pub fn typed_operands(&mut self) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        self.read_typed_operands(&mut values)?;
        Ok(values)
    }

    fn read_typed_operands(&mut self, values: &mut impl Extend<Value>) -> Result<()> {
        let mut lists = self.take_lists();
        self.read_operands(&mut lists.names)?;
        if !lists.names.is_empty() {
            self.expect_inline(":")?;
            self.read_types(&mut lists.inputs)?;
            self.resolve_lists(&mut lists)?;
            values.extend(self.values_of(&lists));
        }
        self.recycle_lists(lists);
        Ok(())
    }

    /// Reads `^label` or `^label(%a, %b : i32, i64)`.
    #[inline]
    pub fn successor(&mut self) -> Result<Successor> {
        let mut successor = Successor::new(self.block_reference()?, []);
        if self.eat_inline("(") {
            self.read_typed_operands(&mut successor.arguments)?;
            self.expect_inline(")")?;
        }
        Ok(successor)
    }

    /// Reads `(%a, %b) {attributes} : (i32, i64) -> i1`, as it follows the callee of a call. It adds those operands,
    /// attributes and result types to `draft`.
    pub fn call_tail<S>(&mut self, draft: &mut Draft<S>) -> Result<()> {
        self.read_call_tail(&mut draft.contents)
    }

    fn read_call_tail(&mut self, contents: &mut Contents) -> Result<()> {
        let mut lists = self.take_lists();
        self.read_operand_list(&mut lists.names)?;
        let attributes = self.attr_dict()?;
        self.expect_inline(":")?;
        self.read_signature(&mut lists.inputs, &mut lists.results)?;
        self.resolve_lists(&mut lists)?;
        for value in self.values_of(&lists) {
            contents.operands.push(Operand::Value(value));
        }
        for ty in &lists.results {
            contents.results.push(Some(ty.clone()));
        }
        add_attributes(contents.info, &mut contents.attributes, attributes.entries());
        self.recycle_lists(lists);
        Ok(())
    }
}
