//! `scf.parallel`, and the reduction that ends it.

use kirin_core::Result;
use kirin_core::text::{Argument, RegionStyle};
use kirin_core::traits::{Loop, SingleBlock};
use kirin_fold::Legalize;
use kirin_fold::prelude::*;

use super::{arguments, check_region, parse_result_types, terminator};
use crate::support::mixed::{index, known_index, number, parse_index, word};
use crate::support::signature::expect_types;

/// Enters `body` with the first values of its counters, or with the next if it has just run; or goes on if there are none.
/// Each counter has a start, an end and a step. The last varies fastest.
pub(crate) fn advance(frame: &mut dyn ControlFrame<'_>, body: Region, bounds: &[[i64; 3]]) -> Result<Flow, Fault> {
    if bounds.iter().any(|&[_, _, step]| step <= 0) {
        return Err(Fault::undefined("the step of a loop is not positive"));
    }
    let (counters, is_first) = (arguments(frame.stmt().ir(), body), frame.yielded().is_none());
    for (&counter, &[start, end, step]) in counters.iter().zip(bounds).rev() {
        let next =
            if is_first { None } else { number(&frame.decide(counter)?).checked_add(step).filter(|&next| next < end) };
        frame.set_datum(counter, word(next.unwrap_or(start)).into());
        if next.is_some() {
            return Ok(Flow::Enter(body));
        }
    }
    Ok(if is_first && bounds.iter().all(|[start, end, _]| start < end) { Flow::Enter(body) } else { Flow::Next })
}

/// How often a counter counts: 0, 1, or 2 for more.
pub(super) fn trips([start, end, step]: [Option<i64>; 3]) -> Option<i128> {
    let distance = i128::from(end?) - i128::from(start?);
    if distance <= 0 { Some(0) } else { Some(if distance <= step?.into() { 1 } else { 2 }) }
}

/// A nest of loops whose trips may run in any order.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, syntax, check = Self::check, implements(Control, traits::Lint))]
#[statement(traits(Loop, SingleBlock, LEGALIZE_STEPS))]
pub struct Parallel {
    /// Where each counter starts.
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
    /// Takes the counters, and ends in a [`Reduce`].
    #[region]
    pub body: Region,
}

impl Parallel {
    pub(super) fn bounds(&self) -> Vec<[Value; 3]> {
        self.lowers
            .iter()
            .zip(&self.uppers)
            .zip(&self.steps)
            .map(|((&lower, &upper), &step)| [lower, upper, step])
            .collect()
    }

    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let ir = stmt.ir();
        if self.steps.is_empty() || self.lowers.len() != self.steps.len() || self.uppers.len() != self.steps.len() {
            return Err("it needs a counter, and two bounds and a step for each".into());
        }
        expect_types(ir, "it starts from", self.initial.iter().copied(), stmt.results().map(|result| ir.ty(result)))?;
        check_region::<Reduce>(ir, self.body, self.steps.iter().copied(), (0, stmt.results()))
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
        let numbers = |[a, b, c]: [Value; 3]| {
            Ok([number(&frame.decide(a)?), number(&frame.decide(b)?), number(&frame.decide(c)?)])
        };
        let bounds = self.bounds().into_iter().map(numbers).collect::<Result<Vec<_>, Fault>>()?;
        advance(frame, self.body, &bounds)
    }
}

impl Syntax for Parallel {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let counters = parser.list("(", ")", |parser| Ok(Argument::new(parser.operand()?, Type::INDEX)))?;
        let mut list = |keyword: &str| parser.expect(keyword).and_then(|()| parser.list("(", ")", parse_index));
        let (lowers, uppers, steps) = (list("=")?, list("to")?, list("step")?);
        let initial = if parser.eat("init") { parser.list("(", ")", Parser::operand)? } else { Vec::new() };
        let types = parse_result_types(parser)?;
        let draft = Self::new(lowers, uppers, steps, parser.resolve_all(&initial, &types)?, types);
        let body = parser.region(&counters)?;
        parser.ensure_terminator(body, Reduce::new(None::<Value>, 0))?;
        Ok(draft.with_regions([body]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let counters = arguments(printer.stmt().ir(), self.body);
        for (before, list) in
            [(" (", &counters), (" = (", &self.lowers), (" to (", &self.uppers), (" step (", &self.steps)]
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

/// Ends a trip of a [`Parallel`], and works its values into the results.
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
        self.reductions.iter().zip(&self.values).try_for_each(|(&region, &value)| {
            check_region::<ReduceReturn>(stmt.ir(), region, [value; 2].into_iter(), (0, std::iter::once(value)))
        })
    }
}

impl Control for Reduce {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let sums: Vec<Value> = frame.stmt().parent_stmt().into_iter().flat_map(StmtRef::results).collect();
        let mut next = 0;
        if let Some(last) = frame.yielded() {
            next = self.reductions.iter().take_while(|&&region| Some(region) != last.parent_region()).count() + 1;
            frame.assign(&mut sums.get(next - 1).copied().into_iter(), &mut last.operands());
        }
        let Some(((&region, &sum), &value)) = self.reductions.iter().zip(&sums).zip(&self.values).nth(next) else {
            return Ok(Flow::Yield);
        };
        frame.assign(&mut arguments(frame.stmt().ir(), region).into_iter(), &mut [sum, value].into_iter());
        Ok(Flow::Enter(region))
    }
}

impl Syntax for Reduce {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let values = if parser.eat("(") {
            parser.typed_operands().and_then(|values| parser.expect(")").map(|()| values))?
        } else {
            Vec::new()
        };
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

/// Puts the regions of `reduce` before it, to combine its values with `sums`, and deletes it. Returns what they give.
pub(super) fn dissolve(ir: &mut Ir, reduce: Stmt, sums: &[Value]) -> Result<Vec<Value>> {
    let (regions, mut results): (Vec<Region>, _) = (ir.stmt(reduce).regions().collect(), Vec::new());
    for (at, (region, &sum)) in regions.into_iter().zip(sums).enumerate() {
        let parts = ir.entry_block(region).zip(terminator(ir, region)).zip(ir.stmt(reduce).operands().get(at));
        let Some(((block, last), value)) = parts.map(|((block, last), value)| ((block, last.id()), value)) else {
            continue;
        };
        ir.inline_block(block, Position::Before(reduce), &[sum, value])?;
        results.extend(ir.stmt(last).operands());
        ir.delete(last)?;
    }
    ir.delete(reduce).map(|()| results)
}

pub(super) static PARALLEL: Rewrites<Parallel> = Rewrites::new(&[Rewrite::new("few_trips", |this, ir| {
    let (bounds, counters) = (this.bounds(), arguments(ir, this.body));
    let count = |bound: &[Value; 3]| {
        if bound[0] == bound[1] { Some(0) } else { trips(bound.map(|value| known_index(&**ir, value))) }
    };
    let counts: Vec<_> = bounds.iter().map(count).collect();
    let (Some(body), Some(reduce)) = (ir.entry_block(this.body), terminator(ir, this.body).map(StmtRef::id)) else {
        return Ok(());
    };
    let (once, kept): (Vec<usize>, Vec<usize>) = (0..bounds.len()).partition(|&at| counts[at] == Some(1));
    if counts.contains(&Some(0)) {
        return ir.replace_with_values(&this.initial);
    } else if once.is_empty() {
        return Ok(());
    } else if kept.is_empty() {
        let here = ir.here();
        ir.inline_block(body, here, &this.lowers)?;
        return dissolve(ir, reduce, &this.initial).and_then(|results| ir.replace_with_values(&results));
    }
    once.iter().try_for_each(|&at| ir.replace_uses(counters[at], this.lowers[at]))?;
    ir.remove_arguments(body, |at| counts[at] == Some(1))?;
    let [lowers, uppers, steps] = [0, 1, 2].map(|part| kept.iter().map(|&at| bounds[at][part]).collect::<Vec<_>>());
    let draft = Parallel::new(
        lowers,
        uppers,
        steps,
        this.initial.iter().copied(),
        this.results.iter().map(|&result| ir.ty(result).clone()),
    );
    let draft = draft.with_attributes(ir.current().extra_attributes()).with_regions([ir.take_region(this.body)]);
    ir.replace_with(draft).map(drop)
})]);
