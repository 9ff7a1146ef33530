//! `affine.parallel`.

use std::ops::Range;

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
use crate::support::loop_nest::{LoopRange, next_iteration};
use crate::support::mixed::number;
use crate::support::regions::{arguments, parse_result_types, print_result_types, terminator};
use crate::support::signature::expect_types;

/// A nest of loops whose iterations may run in any order.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, syntax, check = Self::check, implements(Control, traits::Lint))]
#[statement(traits(Loop, SingleBlock, NEEDS_SYMBOLS, LEGALIZE))]
pub struct Parallel {
    /// How each result is made.
    #[attribute]
    pub reductions: Vec<Reduction>,
    /// The lower bounds of all the induction variables.
    #[attribute(name = "lowerBoundsMap")]
    pub lower_map: AffineMap,
    /// How many of them each induction variable has, as a tensor of `i32`.
    #[attribute(name = "lowerBoundsGroups")]
    pub lower_groups: Constant,
    /// The upper bounds.
    #[attribute(name = "upperBoundsMap")]
    pub upper_map: AffineMap,
    /// How many of them each induction variable has.
    #[attribute(name = "upperBoundsGroups")]
    pub upper_groups: Constant,
    /// The step of each induction variable.
    #[attribute]
    pub steps: Vec<i64>,
    /// Those of the lower map, then those of the upper.
    #[operand(= Type::INDEX)]
    pub operands: Vec<Value>,
    /// The reductions of what the iterations yield.
    #[result]
    pub results: Vec<Value>,
    /// Takes the induction variables.
    #[region]
    pub body: Region,
}

impl Parallel {
    /// The map of the lower bounds, and that of the upper.
    pub(super) fn maps(&self) -> [Applied; 2] {
        let (lower, upper) = self.operands.split_at(self.lower_map.inputs().min(self.operands.len()));
        [Applied::new(&self.lower_map, lower), Applied::new(&self.upper_map, upper)]
    }

    /// For the lower and the upper bounds, which of the map's results belong to each induction variable.
    fn groups(&self) -> [Vec<Range<usize>>; 2] {
        [&self.lower_groups, &self.upper_groups].map(|counts| {
            let mut groups = Vec::new();
            if counts.ty().lane_count() != Some(self.steps.len() as u64) {
                return groups;
            }
            let mut start = 0;
            for dim in 0..self.steps.len() {
                let count = counts.datum().lane(dim).as_int().map_or(0, number);
                let end = start + count.clamp(0, i32::MAX.into()) as usize;
                groups.push(start..end);
                start = end;
            }
            groups
        })
    }

    /// The lower and the upper bounds of each induction variable.
    pub(super) fn bounds(&self) -> Vec<[Applied; 2]> {
        let [lower_map, upper_map] = self.maps();
        let [lower_groups, upper_groups] = self.groups();
        let part = |whole: &Applied, group: Range<usize>| {
            whole.with_results(whole.map.results().get(group).unwrap_or_default().iter().cloned())
        };
        let groups = lower_groups.into_iter().zip(upper_groups);
        groups.map(|(lower, upper)| [part(&lower_map, lower), part(&upper_map, upper)]).collect()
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
        let ir = frame.stmt().ir();
        let terminator = frame.yielded();
        // The results are the accumulators.
        for (position, (kind, &result)) in self.reductions.iter().zip(&self.results).enumerate() {
            let accumulated = match terminator.and_then(|terminator| terminator.operands().get(position)) {
                Some(value) => kind.apply(frame.datum(result)?, frame.datum(value)?),
                None => {
                    let identity = kind.identity(ir.ty(result));
                    identity.ok_or_else(|| Fault::unsupported("only numbers are reduced"))?.datum().clone()
                }
            };
            frame.set_datum(result, accumulated);
        }
        let mut ranges = Vec::new();
        for ([lower, upper], &step) in self.bounds().into_iter().zip(&self.steps) {
            let lower = lower.evaluate(frame)?.into_iter().max().unwrap_or_default();
            let upper = upper.evaluate(frame)?.into_iter().min().unwrap_or_default();
            ranges.push(LoopRange { lower, upper, step });
        }
        next_iteration(frame, self.body, &ranges)
    }
}

/// Reads `(bound, keyword(bound, bound), ..)`. Returns one map of all the bounds, and the size of each group.
fn parse_bounds(parser: &mut Parser<'_>, keyword: &str) -> Result<(Applied, Constant)> {
    let mut inputs = Inputs::default();
    let groups = parser.list("(", ")", |parser| {
        if parser.eat(keyword) {
            parser.list("(", ")", |parser| inputs.parse(parser))
        } else {
            Ok(vec![inputs.parse(parser)?])
        }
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
        let variables = parser.list("(", ")", |parser| Ok(Argument::new(parser.operand()?, Type::INDEX)))?;
        parser.expect("=")?;
        let (lower, lower_groups) = parse_bounds(parser, "max")?;
        parser.expect("to")?;
        let (upper, upper_groups) = parse_bounds(parser, "min")?;
        let steps = if parser.eat("step") { parser.list("(", ")", parse_step)? } else { vec![1; variables.len()] };
        let reductions = if parser.eat("reduce") { parser.list("(", ")", Reduction::parse)? } else { Vec::new() };
        let types = parse_result_types(parser)?;
        let operands = [lower.operands, upper.operands].concat();
        let draft = Self::new(reductions, lower.map, lower_groups, upper.map, upper_groups, steps, operands, types);
        Ok(draft.with_regions([parse_body(parser, &variables)?]).with_attributes(&parser.attr_dict()?))
    }

    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        self.maps().iter().all(|bound| bound.has_inline_form(stmt.ir()))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let induction_variables = arguments(printer.stmt().ir(), self.body);
        printer.text(" (").operands(induction_variables).text(")");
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

// parallel (%i) = (%c0) to (apply (s0 + 1)[%n])  =>  parallel (%i) = (0) to (symbol(%n) + 1)
pub(super) static PARALLEL: Rewrites<Parallel> = Rewrites::new(&[Rewrite::new("bounds", |this, ir| {
    let [lower, upper] = this.maps().map(|bound| bound.simplified(ir).unwrap_or(bound));
    if [lower.clone(), upper.clone()] == this.maps() {
        return Ok(());
    }
    let draft = ir.current().to_draft().with_operands([lower.operands, upper.operands].concat());
    let draft = draft.with_attribute("lowerBoundsMap", &lower.map).with_attribute("upperBoundsMap", &upper.map);
    let draft = draft.with_regions([ir.take_region(this.body)]);
    ir.replace_with(draft)?;
    Ok(())
})]);
