//! Simplifies loop-carried values, for `scf.for`, `scf.while` and `affine.for`.
//!
//! Two analyses do the work, and both are reachability in the graph of which carried value is copied to which:
//!
//! - A value is *invariant* unless an iteration may give it something other than its initial value. This is optimistic,
//!   so values that start equal and are only permuted among themselves are invariant, by induction on the iterations.
//! - A value is *dead* unless it reaches a use that does more than pass it on.
//!
//! Each decides a whole chain of copies at once, since removing one link for each rewrite would take quadratic time.
//!
//! A value that only feeds itself through a computation, such as an unused sum, is not dead here. In a counted loop,
//! dead-code elimination finds it, and makes the loop yield its initial value.
//! It is then invariant, and is removed as such.

use std::collections::HashMap;

use kirin_core::{Definition, Result, Use};
use kirin_fold::prelude::*;

use super::shrink::{Dropped, earlier_duplicates, shrink_arguments, shrink_terminator};
use crate::support::regions::is_from_outside;

/// One loop-carried value.
#[derive(Clone, Copy)]
pub(super) struct Carried {
    /// What it is in the first iteration.
    pub initial: Value,
    /// The block argument that holds it.
    pub argument: Value,
    /// What is yielded for the next iteration.
    pub next: Value,
}

impl Carried {
    pub fn zip(
        initial: impl IntoIterator<Item = Value>,
        arguments: impl IntoIterator<Item = Value>,
        next: impl IntoIterator<Item = Value>,
    ) -> Vec<Self> {
        let rows = initial.into_iter().zip(arguments).zip(next);
        rows.map(|((initial, argument), next)| Self { initial, argument, next }).collect()
    }
}

/// A value that a terminator passes on, with the places that receive it.
pub(super) struct Passed {
    pub value: Value,
    /// The block argument that receives it if the loop goes on.
    pub argument: Value,
    /// The loop's result that receives it if the loop ends. `None` if this terminator cannot end the loop, as the
    /// `scf.yield` of an `scf.while` cannot.
    pub result: Option<Value>,
}

/// Marks every node that `edges` lead to from a marked one.
fn mark_reachable(mut marks: Vec<bool>, edges: impl Iterator<Item = (usize, usize)>) -> Vec<bool> {
    let mut edges = edges.peekable();
    if edges.peek().is_none() {
        return marks;
    }
    let mut targets = vec![Vec::new(); marks.len()];
    for (from, to) in edges {
        targets[from].push(to);
    }
    let mut worklist: Vec<usize> = (0..marks.len()).filter(|&index| marks[index]).collect();
    while let Some(from) = worklist.pop() {
        for &to in &targets[from] {
            if !marks[to] {
                marks[to] = true;
                worklist.push(to);
            }
        }
    }
    marks
}

/// The position of `value` among the arguments of `region`.
pub(super) fn position_in(ir: &Ir, region: Region, value: Value) -> Option<usize> {
    match ir.definition(value) {
        Definition::Argument(block, index) if ir.parent_region(block) == region => Some(index),
        _ => None,
    }
}

/// For each carried value, whether it may differ from its initial value. Given a `next` value, `source` returns the
/// index of the carried value that it is a copy of, if any.
pub(super) fn find_varying(carried: &[Carried], source: impl Fn(Value) -> Option<usize>) -> Vec<bool> {
    let mut varies = vec![false; carried.len()];
    let mut copies = Vec::new();
    for (index, value) in carried.iter().enumerate() {
        match source(value.next) {
            // A copy of one that starts the same varies only if that one does.
            Some(from) if carried[from].initial == value.initial => copies.push((from, index)),
            _ => varies[index] = value.next != value.initial,
        }
    }
    mark_reachable(varies, copies.into_iter())
}

/// For each of `passed`, whether its argument and result are both dead. `only_passes` says whether a use does nothing
/// but pass the value on, as an operand of the loop's terminator does.
pub(super) fn find_dead(ir: &Ir, passed: &[Passed], only_passes: impl Fn(Use<'_>) -> bool) -> Vec<bool> {
    let has_real_use =
        |row: &Passed| row.result.is_some_and(|result| ir.is_used(result)) || !ir.uses(row.argument).all(&only_passes);
    let is_live: Vec<bool> = passed.iter().map(has_real_use).collect();
    if !is_live.contains(&false) {
        return vec![false; is_live.len()];
    }
    // Liveness flows backwards, from a receiver to the argument that is passed to it.
    let positions: HashMap<Value, usize> = passed.iter().map(|row| row.argument).zip(0..).collect();
    let edges = passed.iter().enumerate().filter_map(|(index, row)| Some((index, *positions.get(&row.value)?)));
    mark_reachable(is_live, edges).into_iter().map(|is_live| !is_live).collect()
}

/// Replaces uses of the carried values and the `results` of the counted loop that is being rewritten, where another
/// value is known to be equal. `is_entered` says that the body runs at least once.
/// [`drop_dead_carried`] removes what this leaves unused.
///
/// ```text
/// %r = for iter_args(%a = %x) { yield %a }                      =>  %a and %r are %x
/// %r, %s = for iter_args(%a = %x, %b = %x) { yield %n, %n }     =>  %b is %a, and %s is %r
/// %r = for iter_args(%a = %x) { yield %outside }                =>  %r is %outside, if the body is sure to run
/// ```
pub(crate) fn forward_carried(ir: &mut Rewriter<'_>, results: &[Value], is_entered: bool) -> Result<()> {
    let Some(parts) = ir.current().as_counted_loop() else { return Ok(()) };
    let body = ir.parent_region(parts.body);
    let carried = Carried::zip(parts.initial, parts.arguments, parts.yielded);
    // Argument 0 is the induction variable.
    let varies = find_varying(&carried, |value| position_in(ir, body, value)?.checked_sub(1));
    let duplicates = earlier_duplicates(carried.iter().map(|value| (value.initial, value.next)));
    for (index, &Carried { initial, argument, next }) in carried.iter().enumerate() {
        let result = results[index];
        if !varies[index] {
            ir.replace_uses(argument, initial)?;
            ir.replace_uses(result, initial)?;
        } else if let Some(earlier) = duplicates[index] {
            ir.replace_uses(argument, carried[earlier].argument)?;
            ir.replace_uses(result, results[earlier])?;
        } else if is_entered && is_from_outside(ir, next, body) {
            ir.replace_uses(result, next)?;
        }
    }
    Ok(())
}

/// Takes the dead carried values out of the body of the current counted loop, and returns which they were, if there
/// were any. The caller must then rebuild the loop without their operands and results.
pub(crate) fn drop_dead_carried(ir: &mut Rewriter<'_>) -> Result<Option<Vec<bool>>> {
    let Some(parts) = ir.current().as_counted_loop() else { return Ok(None) };
    let body = ir.parent_region(parts.body);
    let rows = parts.yielded.zip(parts.arguments).zip(parts.results);
    let passed: Vec<Passed> =
        rows.map(|((value, argument), result)| Passed { value, argument, result: Some(result) }).collect();
    let dead = find_dead(ir, &passed, |usage| usage.stmt == parts.terminator);
    if !dead.contains(&true) {
        return Ok(None);
    }
    shrink_terminator(ir, body, Dropped::marked(&dead))?;
    // The induction variable comes first, and stays.
    shrink_arguments(ir, body, Dropped::marked(&dead).after(1))?;
    Ok(Some(dead))
}
