//! `affine.for`.

use kirin_core::Result;
use kirin_core::text::Argument;
use kirin_core::traits::{AlwaysEntered, Loop, RegionFlow, SingleBlock};
use kirin_fold::prelude::*;

use super::applied::Applied;
use super::conditional::{BODY, parse_body};
use super::lower::LEGALIZE;
use super::scope::NEEDS_SYMBOLS;
use super::{AffineExpr, AffineMap, Apply, Yield};
use crate::scf::print_result_types;
use crate::scf::{arguments, inline, parse_assignments, print_assignments, terminator};
use crate::support::maps::Interval;
use crate::support::mixed::{index, number, parse_index, word};
use crate::support::signature::expect_types;

/// Counts from the greatest result of one map up to, and without, the least of another.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, syntax, check = Self::check, implements(Control, traits::Lint))]
#[statement(traits(
    Loop,
    SingleBlock,
    RegionFlow::CountedLoop,
    NEEDS_SYMBOLS,
    LEGALIZE,
    ALWAYS_ENTERED,
    BOUNDS,
    COUNTERS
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
    /// Takes the counter and the carried values, and yields the next ones.
    #[region]
    pub body: Region,
}

const ALWAYS_ENTERED: AlwaysEntered =
    AlwaysEntered(|stmt| stmt.cast::<For>().and_then(|this| this.distance()).is_some_and(|distance| distance > 0));

const BOUNDS: traits::CounterBounds = traits::CounterBounds(|stmt| {
    let (least, most) = For::range_of(stmt.ir(), *arguments(stmt.ir(), stmt.regions().next()?).first()?)?;
    Some(([least, most + 1].map(|bound| Constant::new(Type::INDEX, word(bound)).into()), true))
});

const COUNTERS: traits::Counters = traits::Counters(|stmt, most| {
    let this = stmt.cast::<For>()?;
    let [lower, upper] = [&this.lower_map, &this.upper_map]
        .map(|map| map.results().iter().map(AffineExpr::as_constant).collect::<Option<Vec<_>>>());
    let all = (lower?.into_iter().max()?..upper?.into_iter().min()?)
        .step_by(usize::try_from(this.stride()).ok().filter(|&step| step > 0)?);
    all.clone().nth(most).is_none().then(|| all.map(|counter| Constant::new(Type::INDEX, word(counter))).collect())
});

impl For {
    pub(super) fn bounds(&self) -> [Applied; 2] {
        [Applied::new(&self.lower_map, &self.lower_operands), Applied::new(&self.upper_map, &self.upper_operands)]
    }

    fn stride(&self) -> i64 {
        self.step.datum().as_int().map_or(0, number)
    }

    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let (ir, types) = (stmt.ir(), || stmt.results().map(|result| stmt.ir().ty(result)));
        if self.stride() <= 0 || self.lower_map.results().is_empty() || self.upper_map.results().is_empty() {
            return Err("it needs a lower bound, an upper bound and a positive step".into());
        }
        let last = terminator(ir, self.body)
            .filter(|last| last.is::<Yield>())
            .ok_or("its region must be one block that ends in `affine.yield`")?;
        expect_types(ir, "it starts from", self.initial.iter().copied(), types())?;
        expect_types(ir, "its region takes", arguments(ir, self.body), [&Type::INDEX].into_iter().chain(types()))?;
        expect_types(ir, "its region gives", last.operands(), types())?;
        self.bounds().iter().try_for_each(|bound| bound.check_roles(ir))
    }

    /// The upper bound less the lower, if that is known.
    fn distance(&self) -> Option<i64> {
        let ([lower], [upper]) = (self.lower_map.results(), self.upper_map.results()) else { return None };
        let is_comparable =
            self.lower_operands == self.upper_operands && self.lower_map.dims() == self.upper_map.dims();
        (is_comparable && lower.terms == upper.terms).then(|| upper.constant.checked_sub(lower.constant))?
    }

    /// What `value` lies between, if it is the counter of a loop with constant bounds.
    pub(super) fn range_of(ir: &Ir, value: Value) -> Option<Interval> {
        let block = ir.defining_block(value).filter(|&block| ir.arguments(block).next() == Some(value))?;
        let this = ir.parent_stmt(ir.parent_region(block))?.cast::<Self>()?;
        let constants = |map: &AffineMap| map.results().iter().filter_map(AffineExpr::as_constant).collect::<Vec<_>>();
        let (least, end) =
            (constants(&this.lower_map).into_iter().max()?, constants(&this.upper_map).into_iter().min()?);
        let span = end.checked_sub(least).filter(|&span| span > 0)? - 1;
        Some((
            least,
            least + span - if this.lower_map.results().len() == 1 { span.checked_rem(this.stride())? } else { 0 },
        ))
    }
}

impl Control for For {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let ([lower, upper], inside) = (self.bounds(), arguments(frame.stmt().ir(), self.body));
        let (&counter, carried) =
            inside.split_first().ok_or_else(|| Fault::unsupported("its body takes no counter"))?;
        let (next, values) = match frame.yielded() {
            None => (lower.evaluate(frame)?.into_iter().max(), self.initial.clone()),
            Some(last) => (number(&frame.decide(counter)?).checked_add(self.stride()), last.operands().collect()),
        };
        let end = upper.evaluate(frame)?.into_iter().min();
        let next = next.filter(|&next| Some(next) < end);
        frame
            .assign(&mut if next.is_some() { carried } else { &self.results }.iter().copied(), &mut values.into_iter());
        next.into_iter().for_each(|next| frame.set_datum(counter, word(next).into()));
        Ok(if next.is_some() { Flow::Enter(self.body) } else { Flow::Next })
    }
}

fn parse_bound(parser: &mut Parser<'_>, keyword: &str) -> Result<Applied> {
    let (has_keyword, start) = (parser.eat(keyword), parser.mark());
    if parser.peek("%") {
        return Ok(Applied::new(&AffineMap::new(0, 1, [AffineExpr::symbol(0)]), &[parse_index(parser)?]));
    } else if parser.peek_integer() || parser.peek("-") {
        return Ok(Applied::new(&AffineMap::new(0, 0, [parser.integer::<i64>()?.into()]), &[]));
    }
    let bound = Applied::parse(parser)?;
    if bound.map.results().len() > 1 && !has_keyword {
        Err(parser.error_at(start, format!("several bounds need `{keyword}` before them")))
    } else {
        Ok(bound)
    }
}

fn print_bound(printer: &mut Printer<'_>, bound: &Applied, keyword: &str) {
    if let Some(number) = bound.as_constant().filter(|_| bound.operands.is_empty()) {
        printer.display(number);
    } else if let Some(symbol) = bound.as_operand().filter(|_| (bound.map.dims(), bound.map.symbols()) == (0, 1)) {
        printer.operand(symbol);
    } else {
        bound.print(printer.text(if bound.map.results().len() > 1 { keyword } else { "" }));
    }
}

fn draft([lower, upper]: [Applied; 2], step: Constant, initial: Vec<Value>, types: Vec<Type>) -> Draft<For> {
    For::new(lower.map, lower.operands, upper.map, upper.operands, step, initial, types)
}

/// Kept apart from the reading of the body, so that nested loops take little stack.
fn parse_header<'a>(parser: &mut Parser<'a>) -> Result<Box<(Draft<For>, Vec<Argument<'a>>)>> {
    let counter = parser.operand()?;
    let lower = parser.expect("=").and_then(|()| parse_bound(parser, "max"))?;
    let upper = parser.expect("to").and_then(|()| parse_bound(parser, "min"))?;
    let step = index(if parser.eat("step") { parser.integer()? } else { 1 });
    let ((names, initial), types) = match parser.eat("iter_args") {
        true => (parse_assignments(parser)?, parser.expect("->").and_then(|()| parser.result_types())?),
        false => Default::default(),
    };
    let draft = draft([lower, upper], step, parser.resolve_all(&initial, &types)?, types.clone());
    let arguments = [(counter, Type::INDEX)].into_iter().chain(names.into_iter().zip(types));
    Ok(Box::new((draft, arguments.map(|(name, ty)| Argument::new(name, ty)).collect())))
}

impl Syntax for For {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let header = parse_header(parser)?;
        let body = parse_body(parser, &header.1)?;
        Ok(header.0.with_regions([body]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ([lower, upper], inside) = (self.bounds(), arguments(printer.stmt().ir(), self.body));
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
    let (old, new) = (ir.current().id(), new.with_regions([ir.take_region(this.body)]));
    let results = ir.builder().build(new)?.results;
    kept.iter().zip(results).try_for_each(|(&at, result)| ir.replace_uses(this.results[at], result))?;
    ir.delete(old)
}

pub(super) static FOR: Rewrites<For> = Rewrites::new(&[
    Rewrite::new("bounds", |this, ir| {
        let [lower, upper] = this.bounds();
        let new = [lower.simplified_extremum(ir, false), upper.simplified_extremum(ir, true)];
        if new == [lower, upper] { Ok(()) } else { rebuild(this, ir, new, &Vec::from_iter(0..this.results.len())) }
    }),
    Rewrite::new("at_most_one_trip", |this, ir| match this.distance() {
        Some(..=0) => ir.replace_with_values(&this.initial),
        Some(distance) if distance <= this.stride() => {
            let start = ir.value(Apply::new(this.lower_map.clone(), this.lower_operands.iter().copied()))?;
            inline(ir, this.body, &[&[start], &this.initial[..]].concat())
        }
        _ => Ok(()),
    }),
    Rewrite::new("known_carried", |this, ir| {
        crate::scf::forward_carried(ir, this.body, &this.initial, &this.results, this.distance() > Some(0))
    }),
    Rewrite::new("unused_carried", |this, ir| {
        let Some(unused) = crate::scf::drop_unused_carried(ir, this.body, &this.results)? else { return Ok(()) };
        rebuild(this, ir, this.bounds(), &Vec::from_iter((0..unused.len()).filter(|&at| !unused[at])))
    }),
]);
