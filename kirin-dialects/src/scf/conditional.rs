//! `scf.if`.

use kirin_core::Result;
use kirin_core::interp::{Control, ControlFrame, Flow};
use kirin_core::text::RegionStyle;
use kirin_fold::prelude::*;

use super::choice::{inline, is_from_outside, parse_body, parse_result_types, print_result_types, simplify_results};
use super::terminators::{Yield, check_region, terminator, yielded};
use crate::arith::Select;
use crate::support::conditions;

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
    /// Which.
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
        let has_else = !self.results.is_empty() || stmt.ir().entry_block(self.otherwise).is_some();
        let mut regions = stmt.regions().take(1 + usize::from(has_else));
        regions.try_for_each(|region| check_region::<Yield>(stmt.ir(), region, std::iter::empty(), (0, stmt.results())))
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
        let condition = parser.operand().and_then(|name| parser.resolve(name, &Type::I1))?;
        let (types, then) = (parse_result_types(parser)?, parse_body(parser, &[])?);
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
    Rewrite::new("negated", |this, ir| {
        let condition = conditions::negated(ir, this.condition).filter(|_| ir.entry_block(this.otherwise).is_some());
        let Some(condition) = condition else { return Ok(()) };
        let swapped = ir
            .current()
            .to_draft()
            .with_operands([condition])
            .with_regions([this.otherwise, this.then].map(|region| ir.take_region(region)));
        ir.replace_with(swapped).map(drop)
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

fn is_empty(ir: &Ir, region: Region) -> bool {
    terminator(ir, region).is_none_or(|last| last.prev().is_none())
}

/// A result that both regions take from outside is selected, if the `if` then has nothing left to do, or if the
/// selection is just its condition.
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

/// Runs both arms before it, if one selection can then take its place.
fn small_arms(this: &If, ir: &mut Rewriter<'_>) -> Result<()> {
    let (&[a], &[b]) = (&yielded(ir, this.then)[..], &yielded(ir, this.otherwise)[..]) else { return Ok(()) };
    let [Some(first), Some(second)] =
        [this.then, this.otherwise].map(|arm| conditions::speculated(ir, ir.entry_block(arm)?))
    else {
        return Ok(());
    };
    let (here, pays) = (ir.here(), conditions::is_selectable(ir, a, b));
    first.into_iter().chain(second).filter(|_| pays).try_for_each(|stmt| ir.move_stmt(stmt, here))
}

/// Whether something inside `stmt` needs one of `values` to stay at the function's top level, as an affine symbol must.
fn needs_at_top_level(stmt: StmtRef<'_>, values: &[Value]) -> bool {
    !values.is_empty()
        && stmt.walk().any(|inner| match inner.get_trait() {
            Some(traits::NeedsTopLevel(needed)) => needed(inner).iter().any(|value| values.contains(value)),
            None => false,
        })
}

/// Joins the `if` just above, on the same or the opposite condition, and this one.
fn merge_with_previous(second: &If, ir: &mut Rewriter<'_>) -> Result<()> {
    let previous = ir.current().prev().filter(|stmt| !stmt.has_unknown_properties());
    let Some((above, first)) = previous.and_then(|stmt| Some((stmt.id(), stmt.cast::<If>()?))) else {
        return Ok(());
    };
    let results: Vec<Value> = [&first.results[..], &second.results].concat();
    let agrees =
        conditions::relation(ir, first.condition, second.condition).filter(|_| results.len() <= MOST_MERGED_RESULTS);
    let Some(agrees) = agrees else { return Ok(()) };
    if needs_at_top_level(ir.current(), &first.results) {
        return Ok(());
    }
    let mut regions = Vec::new();
    for truth in [true, false] {
        let (upper, lower) = (first.region(truth), second.region(truth == agrees));
        let mut values = yielded(ir, upper);
        for (&result, &value) in first.results.iter().zip(&values) {
            ir.replace_uses_if(result, value, |found| {
                found.stmt.ancestors().any(|around| around.parent_region() == Some(lower))
            })?;
        }
        values.extend(yielded(ir, lower));
        let ends: Vec<Stmt> =
            [upper, lower].into_iter().filter_map(|region| Some(terminator(ir, region)?.id())).collect();
        ends.into_iter().try_for_each(|end| ir.delete(end))?;
        let region = ir.take_region(upper);
        let block = ir.entry_block(region).unwrap_or_else(|| ir.append_block(region, []));
        ir.entry_block(lower).map_or(Ok(()), |lower| ir.inline_block(lower, Position::End(block), &[]))?;
        let location = ir.current().location();
        ir.insert(Position::End(block), Yield::new(values).with_location(location))?;
        regions.push(region);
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
