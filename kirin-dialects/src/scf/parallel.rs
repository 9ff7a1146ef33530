//! `scf.parallel`, and the reduction that ends it.

use kirin_core::Result;
use kirin_core::text::{Argument, RegionStyle};
use kirin_core::traits::{Loop, SingleBlock};
use kirin_fold::Legalize;
use kirin_fold::prelude::*;

use crate::support::loop_nest::{LoopRange, TripCount, next_iteration};
use crate::support::mixed::{index, known_index, number, parse_index};
use crate::support::regions::{arguments, check_region, parse_result_types, terminator};
use crate::support::signature::expect_types;

/// A nest of loops whose iterations may run in any order.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, syntax, check = Self::check, implements(Control, traits::Lint))]
#[statement(traits(Loop, SingleBlock, LEGALIZE_STEPS))]
pub struct Parallel {
    /// Where each induction variable starts.
    #[operand(= Type::INDEX)]
    pub lowers: Vec<Value>,
    /// What each stays below.
    #[operand(= Type::INDEX)]
    pub uppers: Vec<Value>,
    /// What each grows by.
    #[operand(= Type::INDEX)]
    pub steps: Vec<Value>,
    /// What each reduction starts from.
    #[operand]
    pub initial: Vec<Value>,
    /// The reductions.
    #[result]
    pub results: Vec<Value>,
    /// Takes the induction variables, and ends in a [`Reduce`].
    #[region]
    pub body: Region,
}

impl Parallel {
    pub(super) fn ranges(&self) -> Vec<LoopRange<Value>> {
        LoopRange::zip(&self.lowers, &self.uppers, &self.steps)
    }

    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let ir = stmt.ir();
        if self.steps.is_empty() || self.lowers.len() != self.steps.len() || self.uppers.len() != self.steps.len() {
            return Err("it needs a counter, and two bounds and a step for each".into());
        }
        expect_types(ir, "it starts from", self.initial.iter().copied(), stmt.results().map(|result| ir.ty(result)))?;
        check_region::<Reduce>(ir, self.body, self.steps.iter().copied(), stmt.results())
    }
}

fn is_invalid_step(ir: &Ir, step: Value) -> bool {
    known_index(ir, step).is_some_and(|step| step <= 0)
}

impl traits::Lint for Parallel {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        if self.steps.iter().any(|&step| is_invalid_step(stmt.ir(), step)) {
            return Err("MLIR rejects a constant step that is not positive".into());
        }
        Ok(())
    }
}

/// Running a loop with such a step is undefined, so any other step refines it.
const LEGALIZE_STEPS: Legalize = Legalize(|ir| {
    let Some(this) = ir.current().cast::<Parallel>() else { return Ok(()) };
    let stmt = ir.current().id();
    for (position, &step) in this.steps.iter().enumerate() {
        if is_invalid_step(ir, step) {
            let one = ir.value(index(1))?;
            ir.set_operand(stmt, this.lowers.len() + this.uppers.len() + position, one);
        }
    }
    Ok(())
});

impl Control for Parallel {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        // The results hold the reductions so far.
        if frame.yielded().is_none() {
            frame.assign(&mut self.results.iter().copied(), &mut self.initial.iter().copied());
        }
        let decide = |value| frame.decide(value).map(|int: Int| number(&int));
        let ranges = self.ranges().into_iter().map(|range| range.try_map(decide)).collect::<Result<Vec<_>, Fault>>()?;
        next_iteration(frame, self.body, &ranges)
    }
}

impl Syntax for Parallel {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let induction_variables = parser.list("(", ")", |parser| Ok(Argument::new(parser.operand()?, Type::INDEX)))?;
        let mut list = |keyword: &str| {
            parser.expect(keyword)?;
            parser.list("(", ")", parse_index)
        };
        let lowers = list("=")?;
        let uppers = list("to")?;
        let steps = list("step")?;
        let initial = if parser.eat("init") { parser.list("(", ")", Parser::operand)? } else { Vec::new() };
        let types = parse_result_types(parser)?;
        let draft = Self::new(lowers, uppers, steps, parser.resolve_all(&initial, &types)?, types);
        let body = parser.region(&induction_variables)?;
        parser.ensure_terminator(body, Reduce::new(None::<Value>, 0))?;
        Ok(draft.with_regions([body]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let induction_variables = arguments(printer.stmt().ir(), self.body);
        for (before, list) in
            [(" (", &induction_variables), (" = (", &self.lowers), (" to (", &self.uppers), (" step (", &self.steps)]
        {
            printer.text(before).operands(list.iter().copied()).text(")");
        }
        if !self.initial.is_empty() {
            printer
                .text(" init (")
                .operands(self.initial.iter().copied())
                .text(") -> ")
                .result_types_of(self.results.iter().copied());
        }
        printer.text(" ").region(self.body, RegionStyle::BARE).attr_dict(&[]);
    }
}

/// Ends an iteration of a [`Parallel`], and combines its values with the results so far.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, terminator, syntax, check = Self::check, implements(Control), traits(SingleBlock), parents(Parallel))]
pub struct Reduce {
    /// One for each result.
    #[operand]
    pub values: Vec<Value>,
    /// For each, a region that combines two values into one.
    #[region]
    pub reductions: Vec<Region>,
}

impl Reduce {
    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        if self.values.len() != self.reductions.len() {
            return Err("it needs one region for each value".into());
        }
        for (&region, &value) in self.reductions.iter().zip(&self.values) {
            check_region::<ReduceReturn>(stmt.ir(), region, [value; 2].into_iter(), std::iter::once(value))?;
        }
        Ok(())
    }
}

// Runs its regions in turn. The results of the parent are the accumulators.
impl Control for Reduce {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let accumulators: Vec<Value> = frame.stmt().parent_stmt().into_iter().flat_map(StmtRef::results).collect();
        let mut next = 0;
        if let Some(last) = frame.yielded() {
            let finished = self.reductions.iter().take_while(|&&region| Some(region) != last.parent_region()).count();
            frame.assign(&mut accumulators.get(finished).copied().into_iter(), &mut last.operands());
            next = finished + 1;
        }
        let mut reductions = self.reductions.iter().zip(&accumulators).zip(&self.values);
        let Some(((&region, &accumulator), &value)) = reductions.nth(next) else { return Ok(Flow::Yield) };
        frame.assign(&mut arguments(frame.stmt().ir(), region).into_iter(), &mut [accumulator, value].into_iter());
        Ok(Flow::Enter(region))
    }
}

impl Syntax for Reduce {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let mut values = Vec::new();
        if parser.eat("(") {
            values = parser.typed_operands()?;
            parser.expect(")")?;
        }
        let regions = if values.is_empty() { Vec::new() } else { parser.separated(|parser| parser.region(&[]))? };
        Ok(Self::new(values, 0).with_regions(regions).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        if !self.values.is_empty() {
            printer.text("(").typed_operands(&self.values).text(") ");
        }
        printer
            .separated(&self.reductions, |printer, &region| printer.region(region, RegionStyle::FULL))
            .attr_dict(&[]);
    }
}

/// Ends a region of a [`Reduce`].
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(
    name = "reduce.return",
    pure,
    terminator,
    format = "$value attr-dict : type($value)",
    traits(traits::Yield),
    parents(Reduce)
)]
pub struct ReduceReturn {
    /// The two values, combined.
    #[operand]
    pub value: Value,
}

/// Replaces `reduce` by the bodies of its regions, applied to `accumulators` and its values.
/// Returns the new accumulators.
pub(super) fn inline_reductions(ir: &mut Ir, reduce: Stmt, accumulators: &[Value]) -> Result<Vec<Value>> {
    let regions: Vec<Region> = ir.stmt(reduce).regions().collect();
    let mut results = Vec::new();
    for (index, (region, &accumulator)) in regions.into_iter().zip(accumulators).enumerate() {
        let Some(block) = ir.entry_block(region) else { continue };
        let Some(last) = terminator(ir, region).map(StmtRef::id) else { continue };
        let Some(value) = ir.stmt(reduce).operands().get(index) else { continue };
        ir.inline_block(block, Position::Before(reduce), &[accumulator, value])?;
        results.extend(ir.stmt(last).operands());
        ir.delete(last)?;
    }
    ir.delete(reduce)?;
    Ok(results)
}

pub(super) static PARALLEL: Rewrites<Parallel> = Rewrites::new(&[Rewrite::new("few_trips", few_trips)]);

/// Removes a loop without iterations, and the dimensions that have one.
///
/// `parallel (%i, %j) = (0, %a) to (1, %b) { f(%i, %j) }  =>  parallel (%j) = (%a) to (%b) { f(0, %j) }`
fn few_trips(this: &Parallel, ir: &mut Rewriter<'_>) -> Result<()> {
    let ranges = this.ranges();
    let induction_variables = arguments(ir, this.body);
    let trip_count = |range: &LoopRange<Value>| {
        if range.lower == range.upper {
            Some(TripCount::Zero)
        } else {
            range.trip_count(|value| known_index(&**ir, value))
        }
    };
    let counts: Vec<_> = ranges.iter().map(trip_count).collect();
    let Some(body) = ir.entry_block(this.body) else { return Ok(()) };
    let Some(reduce) = terminator(ir, this.body).map(StmtRef::id) else { return Ok(()) };
    if counts.contains(&Some(TripCount::Zero)) {
        return ir.replace_with_values(&this.initial);
    }

    let runs_once = |dim: usize| counts[dim] == Some(TripCount::One);
    let (dropped, kept): (Vec<usize>, Vec<usize>) = (0..ranges.len()).partition(|&dim| runs_once(dim));
    if dropped.is_empty() {
        return Ok(());
    }
    if kept.is_empty() {
        let here = ir.here();
        ir.inline_block(body, here, &this.lowers)?;
        let results = inline_reductions(ir, reduce, &this.initial)?;
        return ir.replace_with_values(&results);
    }

    for dim in dropped {
        ir.replace_uses(induction_variables[dim], this.lowers[dim])?;
    }
    ir.remove_arguments(body, runs_once)?;
    let draft = Parallel::new(
        kept.iter().map(|&dim| this.lowers[dim]),
        kept.iter().map(|&dim| this.uppers[dim]),
        kept.iter().map(|&dim| this.steps[dim]),
        this.initial.iter().copied(),
        this.results.iter().map(|&result| ir.ty(result).clone()),
    );
    let draft = draft.with_attributes(ir.current().extra_attributes()).with_regions([ir.take_region(this.body)]);
    ir.replace_with(draft)?;
    Ok(())
}
