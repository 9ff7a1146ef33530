//! `scf.if`.

use kirin_core::Result;
use kirin_core::interp::{Control, ControlFrame, Flow};
use kirin_core::text::RegionStyle;
use kirin_fold::prelude::*;

use super::choice::simplify_results;
use super::terminators::{Yield, parse_body};
use crate::arith::Select;
use crate::cf::conditions::{self, Relation};
use crate::support::regions::{
    check_arms, inline, is_from_outside, parse_result_types, print_result_types, terminator, yielded,
};

/// The most results that merging neighbours gives one statement, since each merge copies them all.
const MOST_MERGED_RESULTS: usize = 32;

/// Runs one of two regions.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, syntax, check = Self::check, implements(Control))]
#[statement(traits(
    traits::SingleBlock,
    traits::AnyTypes::new(0),
    traits::RegionFlow::Choice,
    conditions::TRUE_OR_FALSE
))]
pub struct If {
    /// Chooses the region.
    #[operand(= Type::I1)]
    pub condition: Value,
    /// What the region yields.
    #[result]
    pub results: Vec<Value>,
    /// What runs if the condition holds.
    #[region]
    pub then: Region,
    /// What runs otherwise. It may have no block if there are no results.
    #[region]
    pub otherwise: Region,
}

impl If {
    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        check_arms::<Yield>(stmt, self.then, self.otherwise)
    }

    fn region(&self, condition: bool) -> Region {
        if condition { self.then } else { self.otherwise }
    }
}

impl Control for If {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        frame.run_one_region(|frame| Ok(self.region(frame.decide(self.condition)?)))
    }
}

impl Syntax for If {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let name = parser.operand()?;
        let condition = parser.resolve(name, &Type::I1)?;
        let types = parse_result_types(parser)?;
        let then = parse_body(parser, &[])?;
        let otherwise = if parser.eat("else") { parse_body(parser, &[])? } else { parser.empty_region() };
        Ok(Self::new(condition, types).with_regions([then, otherwise]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let style = RegionStyle::BARE.with_implied_terminator();
        printer.text(" ").operand(self.condition);
        print_result_types(printer, &self.results);
        printer.text(" ").region(self.then, style);
        if printer.stmt().ir().entry_block(self.otherwise).is_some() {
            printer.text(" else ").region(self.otherwise, style);
        }
        printer.attr_dict(&[]);
    }
}

pub(super) static IF: Rewrites<If> = Rewrites::new(&[
    Rewrite::new("constant", |this, ir| match ir.constant(this.condition).and_then(Constant::splat) {
        Some(condition) => inline(ir, this.region(condition), &[]),
        None => Ok(()),
    }),
    // if !c { A } else { B }  =>  if c { B } else { A }
    Rewrite::new("negated", |this, ir| {
        let Some(condition) = conditions::negated(ir, this.condition) else { return Ok(()) };
        if ir.entry_block(this.otherwise).is_none() {
            return Ok(());
        }
        let swapped = ir.current().to_draft().with_operands([condition]);
        let swapped = swapped.with_regions([this.otherwise, this.then].map(|region| ir.take_region(region)));
        ir.replace_with(swapped)?;
        Ok(())
    }),
    Rewrite::new("results", |_, ir| simplify_results(ir)),
    Rewrite::new("to_select", to_select),
    Rewrite::new("empty_else", |this, ir| match ir.entry_block(this.otherwise) {
        Some(block) if this.results.is_empty() && is_empty(ir, this.otherwise) => ir.delete_blocks(&[block]),
        _ => Ok(()),
    }),
    Rewrite::new("merge_neighbours", merge_with_previous),
    Rewrite::new("small_arms", small_arms).explore(),
]);

/// Whether the region holds nothing but its terminator, or has no block.
fn is_empty(ir: &Ir, region: Region) -> bool {
    terminator(ir, region).is_none_or(|last| last.prev().is_none())
}

/// `if c { yield a } else { yield b }  =>  select c, a, b`, for `a` and `b` from outside.
///
/// It applies if the `if` then has nothing left to do, or if both are boolean constants, so that the `select` folds
/// away.
fn to_select(this: &If, ir: &mut Rewriter<'_>) -> Result<()> {
    let vanishes = is_empty(ir, this.then) && is_empty(ir, this.otherwise);
    let bit = |ir: &Ir, value: Value| ir.constant(value).filter(|constant| *constant.ty() == Type::I1)?.splat::<bool>();
    for ((&result, a), b) in this.results.iter().zip(yielded(ir, this.then)).zip(yielded(ir, this.otherwise)) {
        let is_condition = bit(ir, a).is_some() && bit(ir, b).is_some();
        if (vanishes || is_condition) && is_from_outside(ir, a, this.then) && is_from_outside(ir, b, this.otherwise) {
            let selected = ir.value(Select::new(this.condition, a, b))?;
            ir.replace_uses(result, selected)?;
        }
    }
    Ok(())
}

/// Speculates both arms, so that [`to_select`] can remove the `if`.
///
/// `if c { A; yield a } else { B; yield b }  =>  A; B; if c { yield a } else { yield b }`
fn small_arms(this: &If, ir: &mut Rewriter<'_>) -> Result<()> {
    let &[a] = &yielded(ir, this.then)[..] else { return Ok(()) };
    let &[b] = &yielded(ir, this.otherwise)[..] else { return Ok(()) };
    let speculatable = |arm| conditions::speculatable_body(ir, ir.entry_block(arm)?);
    let Some(first) = speculatable(this.then) else { return Ok(()) };
    let Some(second) = speculatable(this.otherwise) else { return Ok(()) };
    if !conditions::is_selectable(ir, a, b) {
        return Ok(());
    }
    let here = ir.here();
    for stmt in first.into_iter().chain(second) {
        ir.move_stmt(stmt, here)?;
    }
    Ok(())
}

/// Whether something inside `stmt` needs one of `values` to stay at the function's top level, as an affine symbol must.
fn needs_at_top_level(stmt: StmtRef<'_>, values: &[Value]) -> bool {
    !values.is_empty()
        && stmt.walk().any(|inner| match inner.get_trait() {
            Some(traits::NeedsTopLevel(needed)) => needed(inner).iter().any(|value| values.contains(value)),
            None => false,
        })
}

/// Joins this `if` with the one just above, on the same or the opposite condition.
///
/// `if c { A } else { B }; if c { C } else { D }  =>  if c { A; C } else { B; D }`
fn merge_with_previous(second: &If, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(previous) = ir.current().prev().filter(|stmt| !stmt.has_unknown_properties()) else { return Ok(()) };
    let Some(first) = previous.cast::<If>() else { return Ok(()) };
    let above = previous.id();
    let Some(relation) = conditions::relation(ir, first.condition, second.condition) else { return Ok(()) };
    let results: Vec<Value> = [&first.results[..], &second.results].concat();
    if results.len() > MOST_MERGED_RESULTS || needs_at_top_level(ir.current(), &first.results) {
        return Ok(());
    }
    let mut regions = Vec::new();
    for truth in [true, false] {
        let second_truth = if relation == Relation::Same { truth } else { !truth };
        regions.push(concatenate_arms(ir, &first.results, first.region(truth), second.region(second_truth))?);
    }
    let types = results.iter().map(|&result| ir.ty(result).clone());
    let merged = ir
        .stmt(above)
        .to_draft()
        .with_result_types(types)
        .with_regions(regions)
        .with_attributes(ir.current().extra_attributes());
    let merged = ir.insert(Position::Before(above), merged)?;
    let new: Vec<Value> = ir.stmt(merged).results().collect();
    ir.replace_with_values(&new[first.results.len()..])?;
    ir.replace(above, &new[..first.results.len()])
}

/// A region that runs `upper` and then `lower`, and yields the values of both.
/// `upper_results` are those of the parent of `upper`.
fn concatenate_arms(ir: &mut Rewriter<'_>, upper_results: &[Value], upper: Region, lower: Region) -> Result<Region> {
    let mut values = yielded(ir, upper);
    // Within `lower`, it is known which arm gave those results.
    for (&result, &value) in upper_results.iter().zip(&values) {
        ir.replace_uses_if(result, value, |usage| {
            usage.stmt.ancestors().any(|ancestor| ancestor.parent_region() == Some(lower))
        })?;
    }
    values.extend(yielded(ir, lower));
    for region in [upper, lower] {
        if let Some(last) = terminator(ir, region).map(StmtRef::id) {
            ir.delete(last)?;
        }
    }
    let region = ir.take_region(upper);
    let block = match ir.entry_block(region) {
        Some(block) => block,
        None => ir.append_block(region, []),
    };
    if let Some(lower) = ir.entry_block(lower) {
        ir.inline_block(lower, Position::End(block), &[])?;
    }
    let location = ir.current().location();
    ir.insert(Position::End(block), Yield::new(values).with_location(location))?;
    Ok(region)
}
