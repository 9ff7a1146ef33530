//! `affine.if`, and the terminator of every affine region.

use kirin_core::Result;
use kirin_core::text::{Argument, RegionStyle};
use kirin_core::traits::{RegionFlow, SingleBlock};
use kirin_fold::prelude::*;

use super::applied::Applied;
use super::lower::LEGALIZE;
use super::scope::NEEDS_SYMBOLS;
use super::{For, IntegerSet, Parallel};
use crate::scf::simplify_results;
use crate::support::maps::Interval;
use crate::support::regions::{check_arms, inline, parse_result_types, print_result_types};

/// Ends a region, and passes values to its parent statement.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(
    pure,
    terminator,
    format = "attr-dict ($values : type($values))?",
    traits(traits::Yield),
    parents(If, For, Parallel)
)]
pub struct Yield {
    /// The values.
    #[operand]
    pub values: Vec<Value>,
}

/// Reads a region whose `affine.yield` may be left out.
pub(super) fn parse_body<'a>(parser: &mut Parser<'a>, arguments: &[Argument<'a>]) -> Result<Region> {
    let region = parser.region(arguments)?;
    parser.ensure_terminator(region, Yield::new(None::<Value>))?;
    Ok(region)
}

pub(super) const BODY: RegionStyle = RegionStyle::BARE.with_implied_terminator();

/// Runs one of two regions, as a point is in a set or not.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, syntax, check = Self::check, implements(Control, traits::Lint))]
#[statement(traits(SingleBlock, RegionFlow::Choice, NEEDS_SYMBOLS, LEGALIZE, traits::AnyTypes::new(0)))]
pub struct If {
    /// The set.
    #[attribute]
    pub condition: IntegerSet,
    /// Its dimensions, then its symbols.
    #[operand(= Type::INDEX)]
    pub operands: Vec<Value>,
    /// What the region that runs yields.
    #[result]
    pub results: Vec<Value>,
    /// Runs if the point is in the set.
    #[region]
    pub then: Region,
    /// Runs otherwise. It may have no block, if there are no results.
    #[region]
    pub otherwise: Region,
}

impl If {
    pub(super) fn applied(&self) -> Applied {
        Applied::new(self.condition.map(), &self.operands)
    }

    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        check_arms::<Yield>(stmt, self.then, self.otherwise)?;
        self.applied().check_roles(stmt.ir())
    }
}

impl Control for If {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        frame.run_one_region(|frame| {
            let is_inside = self.condition.is_met_by(&self.applied().evaluate(frame)?);
            Ok(if is_inside { self.then } else { self.otherwise })
        })
    }
}

impl Syntax for If {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let set = <IntegerSet as Attribute>::parse(parser)?;
        let operands = Applied::parse_operands(parser, set.map().clone())?.operands;
        let types = parse_result_types(parser)?;
        let then = parse_body(parser, &[])?;
        let otherwise = if parser.eat("else") { parse_body(parser, &[])? } else { parser.empty_region() };
        Ok(Self::new(set, operands, types).with_regions([then, otherwise]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        self.applied().print_operands(printer.text(" ").display(self.condition.to_attr()));
        print_result_types(printer, &self.results);
        printer.text(" ").region(self.then, BODY);
        if printer.stmt().ir().entry_block(self.otherwise).is_some() {
            printer.text(" else ").region(self.otherwise, BODY);
        }
        printer.attr_dict(&["condition"]);
    }
}

/// Whether `x == 0`, or `x >= 0`, holds for every `x` in `range` or for none.
fn decide_constraint(range: Interval, is_equality: bool) -> Option<bool> {
    if range.most < 0 || (is_equality && range.least > 0) {
        Some(false)
    } else if range.least >= 0 && (!is_equality || range.most == 0) {
        Some(true)
    } else {
        None
    }
}

/// Simplifies the set, and drops the constraints that the bounds of the enclosing loops prove. If that decides the
/// condition, the region that runs replaces the statement.
///
/// `for %i = 0 to 8 { if (%i >= 0, %n - %i >= 0) .. }  =>  for %i = 0 to 8 { if (%n - %i >= 0) .. }`
fn simplify(this: &If, ir: &mut Rewriter<'_>) -> Result<()> {
    let new = this.applied().simplified(ir).unwrap_or_else(|| this.applied());
    let mut undecided = Vec::new();
    for (expr, &is_equality) in new.map.results().iter().zip(this.condition.equalities()) {
        match new.range(ir, expr).and_then(|range| decide_constraint(range, is_equality)) {
            Some(false) => return inline(ir, this.otherwise, &[]),
            Some(true) => {}
            None => undecided.push((expr.clone(), is_equality)),
        }
    }
    if undecided.is_empty() {
        return inline(ir, this.then, &[]);
    }
    let set = IntegerSet::new(new.map.dims(), new.map.symbols(), undecided);
    if set == this.condition && new.operands == this.operands {
        return Ok(());
    }
    let draft = ir.current().to_draft().with_operands(new.operands).with_attribute("condition", &set);
    let draft = draft.with_regions([this.then, this.otherwise].map(|region| ir.take_region(region)));
    ir.replace_with(draft)?;
    Ok(())
}

pub(super) static IF: Rewrites<If> = Rewrites::new(&[
    Rewrite::new("simplify", simplify),
    Rewrite::new("results", |_, ir| simplify_results(ir)),
    Rewrite::new("empty_else", |this, ir| match ir.entry_block(this.otherwise) {
        Some(block) if this.results.is_empty() && ir.stmts(block).nth(1).is_none() => ir.delete_blocks(&[block]),
        _ => Ok(()),
    }),
]);
