//! `affine.for`.

use kirin_core::Result;
use kirin_core::text::Argument;
use kirin_core::traits::{AlwaysEntered, Loop, RegionFlow, SingleBlock};
use kirin_fold::prelude::*;

use super::applied::{Applied, Extremum};
use super::conditional::{BODY, parse_body};
use super::lower::LEGALIZE;
use super::scope::NEEDS_SYMBOLS;
use super::{AffineExpr, AffineMap, Apply, Yield};
use crate::scf::{drop_dead_carried, forward_carried};
use crate::support::maps::Interval;
use crate::support::mixed::{index, number, parse_index, word};
use crate::support::regions::{
    LoopHeader, arguments, inline, parse_iter_args, print_assignments, print_result_types, terminator,
};
use crate::support::signature::expect_types;

/// Counts from the greatest result of one map up to, and without, the least of another.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, syntax, check = Self::check, implements(Control, traits::Lint))]
#[statement(traits(
    traits::AnyTypes::new(1),
    Loop,
    SingleBlock,
    RegionFlow::CountedLoop,
    NEEDS_SYMBOLS,
    LEGALIZE,
    ALWAYS_ENTERED,
    BOUNDS,
    STEP,
    INDUCTION_VALUES
))]
pub struct For {
    /// The lower bounds.
    #[attribute(name = "lowerBoundMap")]
    pub lower_map: AffineMap,
    /// Their operands.
    #[operand(= Type::INDEX)]
    pub lower_operands: Vec<Value>,
    /// The upper bounds.
    #[attribute(name = "upperBoundMap")]
    pub upper_map: AffineMap,
    /// Their operands.
    #[operand(= Type::INDEX)]
    pub upper_operands: Vec<Value>,
    /// A positive `index`.
    #[attribute]
    pub step: Constant,
    /// What the carried values start as.
    #[operand]
    pub initial: Vec<Value>,
    /// What they end as.
    #[result]
    pub results: Vec<Value>,
    /// Takes the induction variable and the carried values, and yields the next ones.
    #[region]
    pub body: Region,
}

const ALWAYS_ENTERED: AlwaysEntered =
    AlwaysEntered(|stmt| stmt.cast::<For>().and_then(|this| this.distance()).is_some_and(|distance| distance > 0));

const BOUNDS: traits::CounterBounds = traits::CounterBounds(|stmt| {
    let induction_variable = *arguments(stmt.ir(), stmt.regions().next()?).first()?;
    let range = For::range_of(stmt.ir(), induction_variable)?;
    Some(([index(range.least).into(), index(range.most + 1).into()], SIGNED))
});

const STEP: traits::CounterStep = traits::CounterStep(|stmt| {
    let this = stmt.cast::<For>()?;
    let [_, upper] = this.bounds();
    let end = match upper.as_constant() {
        Some(constant) => index(constant).into(),
        None => upper.as_operand()?.into(),
    };
    Some(traits::Increment { step: index(this.stride()).into(), end, is_signed: SIGNED })
});

const INDUCTION_VALUES: traits::Counters = traits::Counters(|stmt, most| {
    let this = stmt.cast::<For>()?;
    let constants = |map: &AffineMap| map.results().iter().map(AffineExpr::as_constant).collect::<Option<Vec<_>>>();
    let lower = constants(&this.lower_map)?.into_iter().max()?;
    let upper = constants(&this.upper_map)?.into_iter().min()?;
    let step = usize::try_from(this.stride()).ok().filter(|&step| step > 0)?;
    let values = (lower..upper).step_by(step);
    if values.clone().nth(most).is_some() {
        return None;
    }
    Some(values.map(index).collect())
});

impl For {
    /// The lower and the upper bound.
    pub(super) fn bounds(&self) -> [Applied; 2] {
        [Applied::new(&self.lower_map, &self.lower_operands), Applied::new(&self.upper_map, &self.upper_operands)]
    }

    /// The step, as a number.
    pub(super) fn stride(&self) -> i64 {
        self.step.datum().as_int().map_or(0, number)
    }

    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let ir = stmt.ir();
        let types = || stmt.results().map(|result| ir.ty(result));
        if self.stride() <= 0 || self.lower_map.results().is_empty() || self.upper_map.results().is_empty() {
            return Err("it needs a lower bound, an upper bound and a positive step".into());
        }
        let last = terminator(ir, self.body)
            .filter(|last| last.is::<Yield>())
            .ok_or("its region must be one block that ends in `affine.yield`")?;
        expect_types(ir, "it starts from", self.initial.iter().copied(), types())?;
        expect_types(ir, "its region takes", arguments(ir, self.body), [&Type::INDEX].into_iter().chain(types()))?;
        expect_types(ir, "its region gives", last.operands(), types())?;
        let [lower, upper] = self.bounds();
        lower.check_roles(ir)?;
        upper.check_roles(ir)
    }

    /// The upper bound less the lower, if that is known.
    fn distance(&self) -> Option<i64> {
        let [lower] = self.lower_map.results() else { return None };
        let [upper] = self.upper_map.results() else { return None };
        let has_same_inputs =
            self.lower_operands == self.upper_operands && self.lower_map.dims() == self.upper_map.dims();
        if !has_same_inputs || lower.terms != upper.terms {
            return None;
        }
        upper.constant.checked_sub(lower.constant)
    }

    /// The range of `value`, if it is the induction variable of a loop with constant bounds.
    pub(super) fn range_of(ir: &Ir, value: Value) -> Option<Interval> {
        let block = ir.defining_block(value).filter(|&block| ir.arguments(block).next() == Some(value))?;
        let this = ir.parent_stmt(ir.parent_region(block))?.cast::<Self>()?;
        // The bounds that are not constant can only narrow the range.
        let least = this.lower_map.results().iter().filter_map(AffineExpr::as_constant).max()?;
        let end = this.upper_map.results().iter().filter_map(AffineExpr::as_constant).min()?;
        let mut span = end.checked_sub(least).filter(|&span| span > 0)? - 1;
        // If the start is known exactly, the last value is a whole number of steps from it.
        if this.lower_map.results().len() == 1 {
            span -= span.checked_rem(this.stride())?;
        }
        Some(Interval { least, most: least + span })
    }
}

impl Control for For {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let [lower, upper] = self.bounds();
        let inside = arguments(frame.stmt().ir(), self.body);
        let (&induction_variable, carried) =
            inside.split_first().ok_or_else(|| Fault::unsupported("its body takes no counter"))?;
        let (next, values) = match frame.yielded() {
            None => (lower.evaluate(frame)?.into_iter().max(), self.initial.clone()),
            Some(terminator) => {
                let last = number(&frame.decide(induction_variable)?);
                (last.checked_add(self.stride()), terminator.operands().collect())
            }
        };
        let end = upper.evaluate(frame)?.into_iter().min();
        if let (Some(next), Some(end)) = (next, end)
            && next < end
        {
            frame.assign(&mut carried.iter().copied(), &mut values.into_iter());
            frame.set_datum(induction_variable, word(next).into());
            return Ok(Flow::Enter(self.body));
        }
        frame.assign(&mut self.results.iter().copied(), &mut values.into_iter());
        Ok(Flow::Next)
    }
}

/// Reads a symbol, a number, or a map with its operands. A map of several results needs `keyword` in front.
fn parse_bound(parser: &mut Parser<'_>, keyword: &str) -> Result<Applied> {
    let has_keyword = parser.eat(keyword);
    let start = parser.mark();
    if parser.peek("%") {
        return Ok(Applied::new(&AffineMap::new(0, 1, [AffineExpr::symbol(0)]), &[parse_index(parser)?]));
    }
    if parser.peek_integer() || parser.peek("-") {
        return Ok(Applied::new(&AffineMap::new(0, 0, [parser.integer::<i64>()?.into()]), &[]));
    }
    let bound = Applied::parse(parser)?;
    if bound.map.results().len() > 1 && !has_keyword {
        return Err(parser.error_at(start, format!("several bounds need `{keyword}` before them")));
    }
    Ok(bound)
}

fn print_bound(printer: &mut Printer<'_>, bound: &Applied, keyword: &str) {
    if let Some(number) = bound.as_constant()
        && bound.operands.is_empty()
    {
        printer.display(number);
    } else if let Some(symbol) = bound.as_operand()
        && bound.map.dims() == 0
        && bound.map.symbols() == 1
    {
        printer.operand(symbol);
    } else {
        bound.print(printer.text(if bound.map.results().len() > 1 { keyword } else { "" }));
    }
}

fn draft([lower, upper]: [Applied; 2], step: Constant, initial: Vec<Value>, types: Vec<Type>) -> Draft<For> {
    For::new(lower.map, lower.operands, upper.map, upper.operands, step, initial, types)
}

fn parse_header<'a>(parser: &mut Parser<'a>) -> Result<Box<LoopHeader<'a, For>>> {
    let induction_variable = Argument::new(parser.operand()?, Type::INDEX);
    parser.expect("=")?;
    let lower = parse_bound(parser, "max")?;
    parser.expect("to")?;
    let upper = parse_bound(parser, "min")?;
    let step = index(if parser.eat("step") { parser.integer()? } else { 1 });
    let (carried, types) = parse_iter_args(parser)?;
    let draft = draft([lower, upper], step, parser.resolve_all(&carried.values, &types)?, types.clone());
    let arguments = [induction_variable].into_iter().chain(carried.into_arguments(types)).collect();
    Ok(Box::new(LoopHeader { draft, arguments }))
}

impl Syntax for For {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let header = parse_header(parser)?;
        let body = parse_body(parser, &header.arguments)?;
        Ok(header.draft.with_regions([body]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let [lower, upper] = self.bounds();
        let inside = arguments(printer.stmt().ir(), self.body);
        print_bound(printer.text(" ").operand(inside[0]).text(" = "), &lower, "max ");
        print_bound(printer.text(" to "), &upper, "min ");
        if self.stride() != 1 {
            printer.text(" step ").display(self.stride());
        }
        if !self.initial.is_empty() {
            print_assignments(printer.text(" iter_args"), &inside[1..], &self.initial);
        }
        print_result_types(printer, &self.results);
        printer.text(" ").region(self.body, BODY).attr_dict(&["lowerBoundMap", "upperBoundMap", "step"]);
    }
}

/// Replaces the loop by one with these bounds, which carries the values that are `kept`.
fn rebuild(this: &For, ir: &mut Rewriter<'_>, bounds: [Applied; 2], kept: &[usize]) -> Result<()> {
    let (initial, types) = kept.iter().map(|&at| (this.initial[at], ir.ty(this.results[at]).clone())).unzip();
    let new = draft(bounds, this.step.clone(), initial, types).with_attributes(ir.current().extra_attributes());
    let old = ir.current().id();
    let new = new.with_regions([ir.take_region(this.body)]);
    let results = ir.builder().build(new)?.results;
    for (&position, result) in kept.iter().zip(results) {
        ir.replace_uses(this.results[position], result)?;
    }
    ir.delete(old)
}

pub(super) static FOR: Rewrites<For> = Rewrites::new(&[
    // for %i = %c0 to min(%n, %n + 1)  =>  for %i = 0 to %n
    Rewrite::new("bounds", |this, ir| {
        let [lower, upper] = this.bounds();
        let new = [lower.simplified_extremum(ir, Extremum::Greatest), upper.simplified_extremum(ir, Extremum::Least)];
        if new == [lower, upper] {
            return Ok(());
        }
        let all: Vec<usize> = (0..this.results.len()).collect();
        rebuild(this, ir, new, &all)
    }),
    // A loop that never runs is its initial values. One that runs once is its body, with the lower bound for the
    // induction variable.
    Rewrite::new("at_most_one_trip", |this, ir| match this.distance() {
        Some(..=0) => ir.replace_with_values(&this.initial),
        Some(distance) if distance <= this.stride() => {
            let start = ir.value(Apply::new(this.lower_map.clone(), this.lower_operands.iter().copied()))?;
            inline(ir, this.body, &[&[start], &this.initial[..]].concat())
        }
        _ => Ok(()),
    }),
    Rewrite::new("known_carried", |this, ir| {
        let is_entered = this.distance().is_some_and(|distance| distance > 0);
        forward_carried(ir, &this.results, is_entered)
    }),
    // %unused = for iter_args(%a = %x) { yield %n }  =>  for { }, if %a is only ever passed on
    Rewrite::new("unused_carried", |this, ir| {
        let Some(dead) = drop_dead_carried(ir)? else { return Ok(()) };
        let kept: Vec<usize> = (0..dead.len()).filter(|&position| !dead[position]).collect();
        rebuild(this, ir, this.bounds(), &kept)
    }),
]);
