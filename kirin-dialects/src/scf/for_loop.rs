//! `scf.for`.

use kirin_core::Result;
use kirin_core::interp::{Control, ControlFrame, Flow};
use kirin_core::text::{Argument, RegionStyle};
use kirin_core::traits::{Loop, SingleBlock};
use kirin_fold::prelude::*;

use super::carried::{drop_dead_carried, forward_carried};
use super::shrink::{Dropped, shrink};
use super::terminators::{Yield, parse_body};
use crate::arith::{AddI, IntPredicate};
use crate::support::regions::{LoopHeader, arguments, check_region, inline, parse_iter_args, print_assignments};
use crate::support::signature::expect_types;

/// How many operands stand before the initial values: the two bounds and the step.
const CONTROL_OPERANDS: usize = 3;

/// Runs its body for `lower`, `lower + step` and so on, while that is below `upper`.
/// The induction variable never wraps.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, speculatable_if = Self::has_safe_bounds)]
#[statement(syntax, check = Self::check, implements(Control))]
#[statement(traits(
    Loop,
    SingleBlock,
    traits::AnyTypes::new(1),
    traits::RegionFlow::CountedLoop,
    ALWAYS_ENTERED,
    BOUNDS,
    STEP,
    INDUCTION_VALUES
))]
pub struct For {
    /// The first value of the induction variable.
    #[operand(T: Integer)]
    pub lower: Value,
    /// The bound, which the induction variable stays below.
    #[operand(T)]
    pub upper: Value,
    /// A positive step.
    #[operand(T)]
    pub step: Value,
    /// The initial value of each loop-carried value.
    #[operand]
    pub initial: Vec<Value>,
    /// Their last values.
    #[result]
    pub results: Vec<Value>,
    /// Whether the bounds and the step are unsigned.
    #[attribute(name = "unsignedCmp", unit)]
    pub unsigned: bool,
    /// It takes the induction variable and the carried values, and yields the next carried values.
    #[region]
    pub body: Region,
}

/// How often a loop is known to run.
#[derive(PartialEq)]
enum Trips {
    Never,
    Once,
    AtLeastOnce,
    Unknown,
}

impl For {
    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let ir = stmt.ir();
        expect_types(ir, "it starts from", self.initial.iter().copied(), stmt.results().map(|result| ir.ty(result)))?;
        check_region::<Yield>(ir, self.body, std::iter::once(self.lower).chain(stmt.results()), stmt.results())
    }

    fn is_below(&self, a: &Int, b: &Int) -> bool {
        let predicate = if self.unsigned { IntPredicate::Ult } else { IntPredicate::Slt };
        predicate.holds(a, b)
    }

    fn is_positive(&self, step: &Int) -> bool {
        self.is_below(&step.like(0), step)
    }

    /// Whether the header cannot be undefined behaviour: nothing in it is poison, and the step is positive.
    fn has_safe_bounds(&self, lookup: &dyn Lookup) -> bool {
        let int = |value: Value| lookup.constant(value)?.splat::<Int>();
        int(self.lower).is_some()
            && int(self.upper).is_some()
            && int(self.step).is_some_and(|step| self.is_positive(&step))
    }

    /// Constant bounds that give the same trip count: its own, or `0` and `n` for a loop from `x` to `x + n`.
    fn equivalent_bounds(&self, ir: &Ir) -> Option<(Int, Int)> {
        let int = |value: Value| ir.constant(value)?.splat::<Int>();
        if let Some(bounds) = int(self.lower).zip(int(self.upper)) {
            return Some(bounds);
        }
        let sum = ir.defining_stmt(self.upper)?.cast::<AddI>()?;
        // Without its flag the sum may wrap, and the loop not run.
        let cannot_wrap = if self.unsigned { sum.overflow.nuw } else { sum.overflow.nsw };
        if sum.lhs != self.lower || !cannot_wrap {
            return None;
        }
        let offset = int(sum.rhs)?;
        Some((offset.like(0), offset))
    }

    fn trips(&self, ir: &Ir) -> Trips {
        if self.lower == self.upper {
            return Trips::Never;
        }
        let Some((lower, upper)) = self.equivalent_bounds(ir) else { return Trips::Unknown };
        if !self.is_below(&lower, &upper) {
            return Trips::Never;
        }
        let distance = &upper - lower;
        let least_step = match ir.constant(self.step).and_then(Constant::splat::<Int>) {
            Some(step) if self.is_positive(&step) => step,
            _ => upper.like(1),
        };
        if distance.cmp_unsigned(&least_step).is_le() { Trips::Once } else { Trips::AtLeastOnce }
    }
}

const ALWAYS_ENTERED: traits::AlwaysEntered = traits::AlwaysEntered(|stmt| {
    stmt.cast::<For>().is_some_and(|this| matches!(this.trips(stmt.ir()), Trips::Once | Trips::AtLeastOnce))
});

const BOUNDS: traits::CounterBounds = traits::CounterBounds(|stmt| {
    let this = stmt.cast::<For>()?;
    let is_signed = !this.unsigned;
    Some(([this.lower.into(), this.upper.into()], is_signed))
});

const STEP: traits::CounterStep = traits::CounterStep(|stmt| {
    let this = stmt.cast::<For>()?;
    Some(traits::Increment { step: this.step.into(), end: this.upper.into(), is_signed: !this.unsigned })
});

const INDUCTION_VALUES: traits::Counters = traits::Counters(|stmt, most| {
    let this = stmt.cast::<For>()?;
    let ir = stmt.ir();
    let int = |value: Value| ir.constant(value)?.splat::<Int>();
    let lower = int(this.lower)?;
    let upper = int(this.upper)?;
    let step = int(this.step).filter(|step| this.is_positive(step))?;
    let is_signed = !this.unsigned;
    let values: Vec<Constant> = std::iter::successors(Some(lower), |last| last.checked_add(&step, is_signed))
        .take_while(|next| this.is_below(next, &upper))
        .take(most.saturating_add(1))
        .map(|next| Constant::new(ir.ty(this.lower).clone(), next))
        .collect();
    (values.len() <= most).then_some(values)
});

impl Control for For {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let stmt = frame.stmt();
        let ir = stmt.ir();
        let no_counter = || Fault::unsupported("its body takes no counter");
        let mut arguments = ir.arguments(ir.entry_block(self.body).ok_or_else(no_counter)?);
        let induction_variable = arguments.next().ok_or_else(no_counter)?;
        let upper: Int = frame.decide(self.upper)?;
        let step: Int = frame.decide(self.step)?;
        if !self.is_positive(&step) {
            return Err(Fault::undefined("the step of a loop is not positive"));
        }
        let next = if frame.yielded().is_none() {
            Some(frame.decide(self.lower)?)
        } else {
            let last: Int = frame.decide(induction_variable)?;
            let next = &last + step;
            // A sum that wraps around ends the loop.
            self.is_below(&last, &next).then_some(next)
        };
        let (source, skipped) = match frame.yielded() {
            Some(terminator) => (terminator, 0),
            None => (stmt, CONTROL_OPERANDS),
        };
        let mut carried = source.operands().skip(skipped);
        let Some(next) = next.filter(|next| self.is_below(next, &upper)) else {
            frame.assign(&mut stmt.results(), &mut carried);
            return Ok(Flow::Next);
        };
        frame.assign(&mut arguments, &mut carried);
        frame.set_datum(induction_variable, next.into());
        Ok(Flow::Enter(self.body))
    }
}

fn parse_header<'a>(parser: &mut Parser<'a>) -> Result<Box<LoopHeader<'a, For>>> {
    let unsigned = parser.eat("unsigned");
    let induction_variable = parser.operand()?;
    let mut operand_after = |keyword: &str| {
        parser.expect(keyword)?;
        parser.operand()
    };
    let bounds = [operand_after("=")?, operand_after("to")?, operand_after("step")?];
    let (carried, types) = parse_iter_args(parser)?;
    let ty = if parser.eat(":") { parser.ty()? } else { Type::INDEX };
    let [lower, upper, step] = bounds.map(|name| parser.resolve(name, &ty));
    let draft =
        For::new_with(lower?, upper?, step?, parser.resolve_all(&carried.values, &types)?, types.clone(), unsigned);
    let arguments = [Argument::new(induction_variable, ty)].into_iter().chain(carried.into_arguments(types)).collect();
    Ok(Box::new(LoopHeader { draft, arguments }))
}

impl Syntax for For {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let header = parse_header(parser)?;
        let body = parse_body(parser, &header.arguments)?;
        Ok(header.draft.with_regions([body]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.stmt().ir();
        let arguments = arguments(ir, self.body);
        printer.text(if self.unsigned { " unsigned " } else { " " }).operand(arguments[0]);
        printer.text(" = ").operand(self.lower).text(" to ").operand(self.upper).text(" step ").operand(self.step);
        if !self.initial.is_empty() {
            print_assignments(printer.text(" iter_args"), &arguments[1..], &self.initial);
            printer.text(" -> (").types_of(self.results.iter().copied()).text(")");
        }
        if !ir.ty(self.lower).is_index() {
            printer.text(" : ").type_of(self.lower);
        }
        printer.text(" ").region(self.body, RegionStyle::BARE.with_implied_terminator()).attr_dict(&["unsignedCmp"]);
    }
}

pub(super) static FOR: Rewrites<For> = Rewrites::new(&[
    // A loop that never runs is its initial values. One that runs once is its body, with `lower` for the induction
    // variable.
    Rewrite::new("at_most_one_trip", |this, ir| match this.trips(ir) {
        Trips::Never => ir.replace_with_values(&this.initial),
        Trips::Once => inline(ir, this.body, &[&[this.lower], &this.initial[..]].concat()),
        Trips::AtLeastOnce | Trips::Unknown => Ok(()),
    }),
    Rewrite::new("known_carried", |this, ir| {
        let is_entered = this.trips(ir) == Trips::AtLeastOnce;
        forward_carried(ir, &this.results, is_entered)
    }),
    // %unused = for iter_args(%a = %x) { yield %n }  =>  for { }, if %a is only ever passed on
    Rewrite::new("unused_carried", |_, ir| {
        let stmt = ir.current().id();
        let Some(dead) = drop_dead_carried(ir)? else { return Ok(()) };
        shrink(ir, stmt, Dropped::marked(&dead).after(CONTROL_OPERANDS), Dropped::marked(&dead))
    }),
]);
