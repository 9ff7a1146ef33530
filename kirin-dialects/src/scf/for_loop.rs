//! `scf.for`.

use kirin_core::Result;
use kirin_core::interp::{Control, ControlFrame, Flow};
use kirin_core::text::{Argument, RegionStyle};
use kirin_core::traits::{Loop, SingleBlock};
use kirin_fold::prelude::*;

use super::carried::{
    Dropped, changing, first_twins, parse_assignments, position_in, print_assignments, shrink, shrink_arguments,
    shrink_terminator, unneeded,
};
use super::choice::{inline, is_from_outside, parse_body};
use super::terminators::{Yield, arguments, check_region, terminator, yielded};
use crate::arith::{AddI, IntPredicate};
use crate::support::signature::expect_types;

/// Runs its body for `lower`, `lower + step` and so on, while that is below `upper`. The counter never wraps.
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
    COUNTERS
))]
pub struct For {
    /// The counter's first value.
    #[operand(T: Integer)]
    pub lower: Value,
    /// The bound, which the counter stays below.
    #[operand(T)]
    pub upper: Value,
    /// A positive step.
    #[operand(T)]
    pub step: Value,
    /// The first value of each that is carried from trip to trip.
    #[operand]
    pub initial: Vec<Value>,
    /// Their last values.
    #[result]
    pub results: Vec<Value>,
    /// Whether the bounds and the step are unsigned.
    #[attribute(name = "unsignedCmp", unit)]
    pub unsigned: bool,
    /// It takes the counter and the carried values, and yields the next carried values.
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
        check_region::<Yield>(ir, self.body, std::iter::once(self.lower).chain(stmt.results()), (0, stmt.results()))
    }

    fn is_below(&self, a: &Int, b: &Int) -> bool {
        if self.unsigned { IntPredicate::Ult } else { IntPredicate::Slt }.holds(a, b)
    }

    fn has_safe_bounds(&self, lookup: &dyn Lookup) -> bool {
        let int = |value: Value| lookup.constant(value)?.splat::<Int>();
        int(self.lower).and(int(self.upper)).and(int(self.step)).is_some_and(|step| self.is_below(&step.like(0), &step))
    }

    fn trips(&self, ir: &Ir) -> Trips {
        let int = |value: Value| ir.constant(value)?.splat::<Int>();
        // Without its flag the sum may wrap, and the loop not run.
        let offset = ir.defining_stmt(self.upper).and_then(StmtRef::cast::<AddI>).and_then(|add| {
            int(add.rhs)
                .filter(|_| add.lhs == self.lower && if self.unsigned { add.overflow.nuw } else { add.overflow.nsw })
        });
        match int(self.lower).zip(int(self.upper)).or_else(|| offset.map(|offset| (offset.like(0), offset))) {
            _ if self.lower == self.upper => Trips::Never,
            Some((lower, upper)) if !self.is_below(&lower, &upper) => Trips::Never,
            Some((lower, upper)) => {
                let (distance, step) =
                    (&upper - lower, int(self.step).filter(|step| self.is_below(&step.like(0), step)));
                if distance.cmp_unsigned(&step.unwrap_or(upper.like(1))).is_le() {
                    Trips::Once
                } else {
                    Trips::AtLeastOnce
                }
            }
            None => Trips::Unknown,
        }
    }
}

const ALWAYS_ENTERED: traits::AlwaysEntered = traits::AlwaysEntered(|stmt| {
    stmt.cast::<For>().is_some_and(|this| matches!(this.trips(stmt.ir()), Trips::Once | Trips::AtLeastOnce))
});

const BOUNDS: traits::CounterBounds =
    traits::CounterBounds(|stmt| stmt.cast().map(|this: For| ([this.lower.into(), this.upper.into()], !this.unsigned)));

const COUNTERS: traits::Counters = traits::Counters(|stmt, most| {
    let (this, ir) = (stmt.cast::<For>()?, stmt.ir());
    let [lower, upper, step] = [this.lower, this.upper, this.step].map(|value| ir.constant(value)?.splat::<Int>());
    let (upper, step) = (upper?, step.filter(|step| this.is_below(&step.like(0), step))?);
    let all = std::iter::successors(Some(lower?), |last| last.checked_add(&step, !this.unsigned))
        .take_while(|next| this.is_below(next, &upper));
    let all: Vec<Constant> =
        all.take(most.saturating_add(1)).map(|next| Constant::new(ir.ty(this.lower).clone(), next)).collect();
    (all.len() <= most).then_some(all)
});

impl Control for For {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let (ir, ended) = (frame.stmt().ir(), frame.yielded());
        let mut arguments = ir.entry_block(self.body).into_iter().flat_map(|block| ir.arguments(block));
        let counter = arguments.next().ok_or_else(|| Fault::unsupported("its body takes no counter"))?;
        let (upper, step): (Int, Int) = (frame.decide(self.upper)?, frame.decide(self.step)?);
        if !self.is_below(&step.like(0), &step) {
            return Err(Fault::undefined("the step of a loop is not positive"));
        }
        let (next, mut carried) = match ended {
            None => (Some(frame.decide(self.lower)?), frame.stmt().operands().skip(3)),
            Some(terminator) => {
                let last: Int = frame.decide(counter)?;
                #[expect(clippy::iter_skip_zero, reason = "both arms need one type")]
                (Some(&last + step).filter(|next| self.is_below(&last, next)), terminator.operands().skip(0))
            }
        };
        let Some(next) = next.filter(|next| self.is_below(next, &upper)) else {
            frame.assign(&mut frame.stmt().results(), &mut carried);
            return Ok(Flow::Next);
        };
        frame.assign(&mut arguments, &mut carried);
        frame.set_datum(counter, next.into());
        Ok(Flow::Enter(self.body))
    }
}

/// Reads up to the body, and gives the body's arguments too.
fn parse_header<'a>(parser: &mut Parser<'a>) -> Result<Box<(Draft<For>, Vec<Argument<'a>>)>> {
    let (unsigned, counter) = (parser.eat("unsigned"), parser.operand()?);
    let mut bound = |keyword: &str| parser.expect(keyword).and_then(|()| parser.operand());
    let bounds = [bound("=")?, bound("to")?, bound("step")?];
    let ((names, initial), types) = match parser.eat("iter_args") {
        true => (parse_assignments(parser)?, parser.expect("->").and_then(|()| parser.result_types())?),
        false => Default::default(),
    };
    let ty = if parser.eat(":") { parser.ty()? } else { Type::INDEX };
    let [lower, upper, step] = bounds.map(|name| parser.resolve(name, &ty));
    let draft = For::new_with(lower?, upper?, step?, parser.resolve_all(&initial, &types)?, types.clone(), unsigned);
    let arguments =
        std::iter::once((counter, ty)).chain(names.into_iter().zip(types)).map(|(name, ty)| Argument::new(name, ty));
    Ok(Box::new((draft, arguments.collect())))
}

impl Syntax for For {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let header = parse_header(parser)?;
        let body = parse_body(parser, &header.1)?;
        Ok(header.0.with_regions([body]).with_attributes(&parser.attr_dict()?))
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
    Rewrite::new("at_most_one_trip", |this, ir| match this.trips(ir) {
        Trips::Never => ir.replace_with_values(&this.initial),
        Trips::Once => inline(ir, this.body, &[&[this.lower], &this.initial[..]].concat()),
        Trips::AtLeastOnce | Trips::Unknown => Ok(()),
    }),
    Rewrite::new("known_carried", |this, ir| {
        let runs = this.trips(ir) == Trips::AtLeastOnce;
        forward_carried(ir, this.body, &this.initial, &this.results, runs)
    }),
    Rewrite::new("unused_carried", |this, ir| {
        let (stmt, Some(unused)) = (ir.current().id(), drop_unused_carried(ir, this.body, &this.results)?) else {
            return Ok(());
        };
        shrink(ir, stmt, Dropped(3, &unused), Dropped(0, &unused))
    }),
]);

/// Replaces the carried values that never change or that repeat another, and results that every trip gives alike.
pub(crate) fn forward_carried(
    ir: &mut Ir,
    body: Region,
    initial: &[Value],
    results: &[Value],
    runs: bool,
) -> Result<()> {
    let (arguments, next) = (&arguments(ir, body)[1..], yielded(ir, body));
    let changes = changing(initial, &next, |value| position_in(ir, body, value)?.checked_sub(1));
    for (index, twin) in first_twins(initial.iter().zip(&next)).into_iter().enumerate() {
        let (initial, argument, result) = (initial[index], arguments[index], results[index]);
        if !changes[index] {
            ir.replace_uses(argument, initial)?;
            ir.replace_uses(result, initial)?;
        } else if let Some(twin) = twin {
            ir.replace_uses(argument, arguments[twin])?;
            ir.replace_uses(result, results[twin])?;
        } else if runs && is_from_outside(ir, next[index], body) {
            ir.replace_uses(result, next[index])?;
        }
    }
    Ok(())
}

/// Takes the carried values that nothing needs out of a loop's `body`, and tells which those were, if there were any.
pub(crate) fn drop_unused_carried(ir: &mut Ir, body: Region, results: &[Value]) -> Result<Option<Vec<bool>>> {
    let rows = arguments(ir, body).into_iter().skip(1).zip(results).zip(yielded(ir, body));
    let rows: Vec<_> = rows.map(|((argument, &result), next)| (argument, Some(result), next)).collect();
    let end = terminator(ir, body);
    let unused = unneeded(ir, &rows, |found| Some(found.stmt) == end);
    if !unused.contains(&true) {
        return Ok(None);
    }
    shrink_terminator(ir, body, Dropped(0, &unused))?;
    shrink_arguments(ir, body, Dropped(1, &unused)).map(|()| Some(unused))
}
