//! Values that pass through regions: their syntax, and how a statement is rebuilt with fewer.

use std::collections::HashMap;
use std::hash::Hash;

use kirin_core::Result;
use kirin_core::text::OperandName;
use kirin_fold::prelude::*;

/// Reads `(%argument = %value, ..)`, and gives the two lists.
pub(crate) fn parse_assignments<'a>(parser: &mut Parser<'a>) -> Result<(Vec<OperandName<'a>>, Vec<OperandName<'a>>)> {
    let pairs =
        parser.list("(", ")", |parser| Ok((parser.operand()?, parser.expect("=").and_then(|()| parser.operand())?)))?;
    Ok(pairs.into_iter().unzip())
}

pub(crate) fn print_assignments(printer: &mut Printer<'_>, arguments: &[Value], values: &[Value]) {
    let pairs = arguments.iter().zip(values);
    printer
        .text("(")
        .separated(pairs, |printer, (&argument, &value)| printer.operand(argument).text(" = ").operand(value))
        .text(")");
}

/// A run of operands, results or arguments of which some are to go: how many stand before it, and which of it go.
#[derive(Clone, Copy)]
pub(super) struct Dropped<'a>(pub usize, pub &'a [bool]);

impl Dropped<'_> {
    pub const NONE: Self = Self(0, &[]);

    pub fn has(self, index: usize) -> bool {
        index.checked_sub(self.0).and_then(|index| self.1.get(index)) == Some(&true)
    }

    fn keep(self, values: impl Iterator<Item = Value>) -> Vec<Value> {
        values.enumerate().filter(|&(index, _)| !self.has(index)).map(|(_, value)| value).collect()
    }
}

/// Puts a statement like `stmt` in its place, with its regions, but without some operands and some unused results.
pub(super) fn shrink(ir: &mut Ir, stmt: Stmt, operands: Dropped<'_>, results: Dropped<'_>) -> Result<()> {
    let old = ir.stmt(stmt);
    let (kept, regions): (_, Vec<Region>) = (results.keep(old.results()), old.regions().collect());
    let draft = old
        .to_draft()
        .with_operands(operands.keep(old.operands()))
        .with_result_types(kept.iter().map(|&result| ir.ty(result).clone()));
    let regions: Vec<Region> = regions.into_iter().map(|region| ir.take_region(region)).collect();
    let new = ir.insert(Position::Before(stmt), draft.with_regions(regions))?;
    let results: Vec<Value> = ir.stmt(new).results().collect();
    kept.into_iter().zip(results).try_for_each(|(old, new)| ir.replace_uses(old, new))?;
    ir.delete(stmt)
}

/// Drops some operands of the terminator of a region of one block.
pub(super) fn shrink_terminator(ir: &mut Ir, region: Region, operands: Dropped<'_>) -> Result<()> {
    let last = super::terminators::terminator(ir, region).map(StmtRef::id);
    last.map_or(Ok(()), |last| shrink(ir, last, operands, Dropped::NONE))
}

/// Drops some unused arguments of a region.
pub(super) fn shrink_arguments(ir: &mut Ir, region: Region, arguments: Dropped<'_>) -> Result<()> {
    ir.entry_block(region).map_or(Ok(()), |block| ir.remove_arguments(block, |index| arguments.has(index)))
}

/// For each key, the position of the first that equals it, if that is an earlier one.
pub(super) fn first_twins<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Vec<Option<usize>> {
    let mut firsts = HashMap::new();
    keys.enumerate()
        .map(|(index, key)| Some(*firsts.entry(key).or_insert(index)).filter(|&first| first != index))
        .collect()
}

/// Marks all that `edges` lead to from what is marked.
fn spread(mut marks: Vec<bool>, edges: impl Iterator<Item = (usize, usize)>) -> Vec<bool> {
    let mut targets = vec![Vec::new(); marks.len()];
    edges.for_each(|(from, to)| targets[from].push(to));
    let mut pending: Vec<usize> = (0..marks.len()).filter(|&index| marks[index]).collect();
    while let Some(from) = pending.pop() {
        pending.extend(targets[from].iter().filter(|&&to| !std::mem::replace(&mut marks[to], true)));
    }
    marks
}

/// The position of `value` among the arguments of `region`.
pub(super) fn position_in(ir: &Ir, region: Region, value: Value) -> Option<usize> {
    match ir.definition(value) {
        kirin_core::Definition::Argument(block, index) if ir.parent_region(block) == region => Some(index),
        _ => None,
    }
}

/// Which carried values may differ from their `initial` ones. `source` says which of them a `next` value is a copy of.
///
/// A whole chain of copies is decided at once: one link at a time would be quadratic.
pub(super) fn changing(initial: &[Value], next: &[Value], source: impl Fn(Value) -> Option<usize>) -> Vec<bool> {
    let copied = |index: usize| source(next[index]).filter(|&from| initial[from] == initial[index]);
    let marks = (0..next.len()).map(|index| next[index] != initial[index] && copied(index).is_none());
    spread(marks.collect(), (0..next.len()).filter_map(|index| Some((copied(index)?, index))))
}

/// Which of `arguments` nothing needs. Each comes with its result, if it has one, and with the value that is passed for it;
/// `is_passing` tells the uses that only pass it on.
pub(super) fn unneeded(
    ir: &Ir,
    arguments: &[(Value, Option<Value>, Value)],
    is_passing: impl Fn(kirin_core::Use<'_>) -> bool,
) -> Vec<bool> {
    let marks = arguments.iter().map(|&(argument, result, _)| {
        result.is_some_and(|result| ir.is_used(result)) || !ir.uses(argument).all(&is_passing)
    });
    let marks: Vec<bool> = marks.collect();
    if !marks.contains(&false) {
        return vec![false; marks.len()];
    }
    let positions: HashMap<Value, usize> = arguments.iter().map(|row| row.0).zip(0..).collect();
    let edges = arguments.iter().enumerate().filter_map(|(index, row)| Some((index, *positions.get(&row.2)?)));
    spread(marks, edges).into_iter().map(|is_needed| !is_needed).collect()
}
