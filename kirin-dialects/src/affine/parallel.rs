//! `affine.parallel`.

use kirin_core::text::Argument;
use kirin_core::traits::{Loop, SingleBlock};
use kirin_core::{Dim, Result, Signedness};
use kirin_fold::prelude::*;

use super::applied::{Applied, Inputs};
use super::conditional::{BODY, parse_body};
use super::lower::LEGALIZE;
use super::scope::NEEDS_SYMBOLS;
use super::{AffineMap, Yield};
use crate::arith::Reduction;
use crate::scf::{advance, arguments, parse_result_types, print_result_types, terminator};
use crate::support::mixed::number;
use crate::support::signature::expect_types;

/// A nest of loops whose trips may run in any order.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, syntax, check = Self::check, implements(Control, traits::Lint))]
#[statement(traits(Loop, SingleBlock, NEEDS_SYMBOLS, LEGALIZE))]
pub struct Parallel {
    /// How each result is made.
    #[attribute]
    pub reductions: Vec<Reduction>,
    /// The lower bounds of all the counters.
    #[attribute(name = "lowerBoundsMap")]
    pub lower_map: AffineMap,
    /// How many of them each counter has, as a tensor of `i32`.
    #[attribute(name = "lowerBoundsGroups")]
    pub lower_groups: Constant,
    /// The upper bounds.
    #[attribute(name = "upperBoundsMap")]
    pub upper_map: AffineMap,
    /// How many of them each counter has.
    #[attribute(name = "upperBoundsGroups")]
    pub upper_groups: Constant,
    /// The step of each counter.
    #[attribute]
    pub steps: Vec<i64>,
    /// Those of the lower map, then those of the upper.
    #[operand(= Type::INDEX)]
    pub operands: Vec<Value>,
    /// The reductions of what the trips yield.
    #[result]
    pub results: Vec<Value>,
    /// Takes the counters.
    #[region]
    pub body: Region,
}

impl Parallel {
    pub(super) fn maps(&self) -> [Applied; 2] {
        let (lower, upper) = self.operands.split_at(self.lower_map.inputs().min(self.operands.len()));
        [Applied::new(&self.lower_map, lower), Applied::new(&self.upper_map, upper)]
    }

    /// For the lower and the upper bounds, which of the map's results belong to each counter.
    fn groups(&self) -> [Vec<std::ops::Range<usize>>; 2] {
        [&self.lower_groups, &self.upper_groups].map(|counts| {
            let has_length = counts.ty().lane_count() == Some(self.steps.len() as u64);
            let count = |at| {
                counts.datum().lane(at).as_int().map_or(0, |count| number(count).clamp(0, i32::MAX.into()) as usize)
            };
            let counts = (0..self.steps.len()).filter(|_| has_length).map(count);
            counts.scan(0, |end, count| Some(std::mem::replace(end, *end + count)..*end)).collect()
        })
    }

    /// The lower and the upper bounds of each counter.
    pub(super) fn bounds(&self) -> Vec<[Applied; 2]> {
        let (maps, [lower, upper]) = (self.maps(), self.groups());
        let part = |map: &Applied, range| {
            map.with_results(map.map.results().get::<std::ops::Range<usize>>(range).into_iter().flatten().cloned())
        };
        lower.into_iter().zip(upper).map(|(lower, upper)| [part(&maps[0], lower), part(&maps[1], upper)]).collect()
    }

    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let ir = stmt.ir();
        for (bound, groups) in self.maps().iter().zip(self.groups()) {
            let count = groups.last().map_or(0, |last| last.end);
            if groups.len() != self.steps.len()
                || count != bound.map.results().len()
                || groups.iter().any(|group| group.is_empty())
            {
                return Err("each counter needs a step, a lower bound and an upper bound".into());
            }
            bound.check_roles(ir)?;
        }
        let fits =
            self.reductions.iter().zip(&self.results).all(|(kind, &result)| kind.accepts(ir.ty(result).element()));
        if !fits || self.reductions.len() != self.results.len() || self.steps.iter().any(|&step| step <= 0) {
            return Err("its steps must be positive, and each result needs a reduction that fits its type".into());
        }
        let last = terminator(ir, self.body)
            .filter(|last| last.is::<Yield>())
            .ok_or("its region must be one block that ends in `affine.yield`")?;
        expect_types(ir, "its region takes", arguments(ir, self.body), self.steps.iter().map(|_| &Type::INDEX))?;
        expect_types(ir, "its region gives", last.operands(), stmt.results().map(|result| ir.ty(result)))
    }
}

impl Control for Parallel {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let (ir, last, mut bounds) = (frame.stmt().ir(), frame.yielded(), Vec::new());
        for (at, (kind, &result)) in self.reductions.iter().zip(&self.results).enumerate() {
            let sum = match last.and_then(|last| last.operands().get(at)) {
                Some(value) => kind.apply(frame.datum(result)?, frame.datum(value)?),
                None => kind
                    .identity(ir.ty(result))
                    .ok_or_else(|| Fault::unsupported("only numbers are reduced"))?
                    .datum()
                    .clone(),
            };
            frame.set_datum(result, sum);
        }
        for ([lower, upper], &step) in self.bounds().into_iter().zip(&self.steps) {
            let (lower, upper) = (lower.evaluate(frame)?.into_iter().max(), upper.evaluate(frame)?.into_iter().min());
            bounds.push([lower.unwrap_or_default(), upper.unwrap_or_default(), step]);
        }
        advance(frame, self.body, &bounds)
    }
}

fn parse_bounds(parser: &mut Parser<'_>, keyword: &str) -> Result<(Applied, Constant)> {
    let mut inputs = Inputs::default();
    let groups = parser.list("(", ")", |parser| match parser.eat(keyword) {
        true => parser.list("(", ")", |parser| inputs.parse(parser)),
        false => Ok(vec![inputs.parse(parser)?]),
    })?;
    let counts = groups.iter().map(|group| Int::new(32, group.len() as i128).into()).collect();
    let ty = Type::tensor([Dim::Fixed(groups.len() as u64)], Type::int(32));
    Ok((inputs.apply(groups.concat()), Constant::new(ty, Datum::from_lanes(vec![groups.len() as u64], counts))))
}

/// A step may be any affine expression of numbers.
fn parse_step(parser: &mut Parser<'_>) -> Result<i64> {
    let start = parser.mark();
    Inputs::default().parse(parser)?.as_constant().ok_or_else(|| parser.error_at(start, "a step must be a constant"))
}

impl traits::Lint for Parallel {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        for (kind, &result) in self.reductions.iter().zip(&self.results) {
            let ty = stmt.ir().ty(result);
            let signedness = if ty.is_index() { None } else { ty.signedness() };
            let is_accepted = match kind {
                Reduction::Assign => true,
                Reduction::Maxs | Reduction::Mins => signedness == Some(Signedness::Signed),
                Reduction::Maxu | Reduction::Minu => signedness == Some(Signedness::Unsigned),
                _ => !ty.is_shaped() && !ty.is_index(),
            };
            if !is_accepted {
                return Err(format!("MLIR rejects the reduction `{}` of `{ty}`", format!("{kind:?}").to_lowercase()));
            }
        }
        super::scope::lint(stmt)
    }
}

impl Syntax for Parallel {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let counters = parser.list("(", ")", |parser| Ok(Argument::new(parser.operand()?, Type::INDEX)))?;
        let lower = parser.expect("=").and_then(|()| parse_bounds(parser, "max"))?;
        let upper = parser.expect("to").and_then(|()| parse_bounds(parser, "min"))?;
        let steps = if parser.eat("step") { parser.list("(", ")", parse_step)? } else { vec![1; counters.len()] };
        let reductions = if parser.eat("reduce") { parser.list("(", ")", Reduction::parse)? } else { Vec::new() };
        let (operands, types) = ([lower.0.operands, upper.0.operands].concat(), parse_result_types(parser)?);
        let draft = Self::new(reductions, lower.0.map, lower.1, upper.0.map, upper.1, steps, operands, types);
        Ok(draft.with_regions([parse_body(parser, &counters)?]).with_attributes(&parser.attr_dict()?))
    }

    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        self.maps().iter().all(|bound| bound.has_inline_form(stmt.ir()))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let counters = arguments(printer.stmt().ir(), self.body);
        printer.text(" (").operands(counters).text(")");
        for ((map, groups), (before, keyword)) in
            self.maps().iter().zip(self.groups()).zip([(" = (", "max"), (" to (", "min")])
        {
            let texts = map.inline_texts(printer);
            let show = |group: &[String]| {
                if let [only] = group { only.clone() } else { format!("{keyword}({})", group.join(", ")) }
            };
            printer.text(before).separated(groups, |printer, group| printer.text(&show(&texts[group]))).text(")");
        }
        if self.steps.iter().any(|&step| step != 1) {
            printer.text(" step (").separated(&self.steps, |printer, step| printer.display(step)).text(")");
        }
        if !self.reductions.is_empty() {
            let quoted = |kind: &Reduction| format!("\"{kind:?}\"").to_lowercase();
            printer
                .text(" reduce (")
                .separated(&self.reductions, |printer, kind| printer.text(&quoted(kind)))
                .text(")");
        }
        print_result_types(printer, &self.results);
        printer.text(" ").region(self.body, BODY);
        printer.attr_dict(&[
            "reductions",
            "lowerBoundsMap",
            "lowerBoundsGroups",
            "upperBoundsMap",
            "upperBoundsGroups",
            "steps",
        ]);
    }
}

pub(super) static PARALLEL: Rewrites<Parallel> = Rewrites::new(&[Rewrite::new("bounds", |this, ir| {
    let [lower, upper] = this.maps().map(|bound| bound.simplified(ir).unwrap_or(bound));
    if [lower.clone(), upper.clone()] == this.maps() {
        return Ok(());
    }
    let draft = ir.current().to_draft().with_operands([lower.operands, upper.operands].concat());
    let draft = draft.with_attribute("lowerBoundsMap", &lower.map).with_attribute("upperBoundsMap", &upper.map);
    let draft = draft.with_regions([ir.take_region(this.body)]);
    ir.replace_with(draft).map(drop)
})]);
