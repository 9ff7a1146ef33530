//! `scf.forall`.

use kirin_core::Result;
use kirin_core::text::{Argument, RegionStyle};
use kirin_core::traits::{GraphRegions, Loop, NoTerminator, SingleBlock};
use kirin_fold::prelude::*;

use crate::support::loop_nest::{LoopRange, TripCount, next_iteration};
use crate::support::mixed::{Mixed, StaticList, number};
use crate::support::regions::{Assignments, arguments, inline, parse_result_types, print_assignments, terminator};
use crate::support::signature::expect_types;

/// A nest of loops whose iterations run at once, and may each fill in a part of some tensors.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, syntax, check = Self::check, implements(Control, traits::Lint), traits(Loop, SingleBlock))]
pub struct Forall {
    /// The dynamic lower bounds.
    #[operand(= Type::INDEX)]
    pub lowers: Vec<Value>,
    /// The dynamic upper bounds.
    #[operand(= Type::INDEX)]
    pub uppers: Vec<Value>,
    /// The dynamic steps.
    #[operand(= Type::INDEX)]
    pub steps: Vec<Value>,
    /// Where each induction variable starts.
    #[attribute(name = "staticLowerBound")]
    pub static_lowers: StaticList,
    /// What each stays below.
    #[attribute(name = "staticUpperBound")]
    pub static_uppers: StaticList,
    /// What each grows by.
    #[attribute(name = "staticStep")]
    pub static_steps: StaticList,
    /// The tensors, before.
    #[operand]
    pub outputs: Vec<Value>,
    /// The tensors, after.
    #[result]
    pub results: Vec<Value>,
    /// Which processors run the iterations.
    #[attribute(no_parameter)]
    pub mapping: Option<Attr>,
    /// Takes the induction variables and the tensors, and ends in an [`InParallel`].
    #[region]
    pub body: Region,
}

impl Forall {
    /// The lower bounds, the upper bounds and the steps.
    fn lists(&self) -> [Vec<Mixed>; 3] {
        [
            self.static_lowers.with(&self.lowers),
            self.static_uppers.with(&self.uppers),
            self.static_steps.with(&self.steps),
        ]
    }

    pub(super) fn ranges(&self) -> Vec<LoopRange<Mixed>> {
        let [lowers, uppers, steps] = self.lists();
        LoopRange::zip(&lowers, &uppers, &steps)
    }

    fn from_lists([lowers, uppers, steps]: &[Vec<Mixed>; 3], outputs: Vec<Value>, types: Vec<Type>) -> Draft<Self> {
        let (lowers, static_lowers) = Mixed::split(lowers);
        let (uppers, static_uppers) = Mixed::split(uppers);
        let (steps, static_steps) = Mixed::split(steps);
        Self::new(lowers, uppers, steps, static_lowers, static_uppers, static_steps, outputs, types)
    }

    /// Whether it does nothing but run its body.
    pub(super) fn is_plain(&self, ir: &Ir) -> bool {
        self.outputs.is_empty() && terminator(ir, self.body).is_some_and(|last| last.children().next().is_none())
    }

    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let ir = stmt.ir();
        let count = self.static_uppers.len();
        let types = || stmt.results().map(|result| ir.ty(result));
        self.static_lowers.check("lower bounds", count, &self.lowers)?;
        self.static_uppers.check("upper bounds", count, &self.uppers)?;
        self.static_steps.check("steps", count, &self.steps)?;
        if !terminator(ir, self.body).is_some_and(StmtRef::is::<InParallel>) {
            return Err("its region must end in `scf.forall.in_parallel`".into());
        }
        expect_types(ir, "it starts from", self.outputs.iter().copied(), types())?;
        expect_types(
            ir,
            "its region takes",
            arguments(ir, self.body),
            std::iter::repeat_n(&Type::INDEX, count).chain(types()),
        )
    }
}

impl traits::Lint for Forall {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let ir = stmt.ir();
        let is_ranked_tensor = |ty: &Type| ty.dims().is_some() && !ty.is_vector();
        if !self.outputs.iter().all(|&output| is_ranked_tensor(ir.ty(output))) {
            return Err("MLIR takes only ranked tensors as shared outputs".into());
        }
        if let Some(mapping) = &self.mapping {
            // Only the attributes of other dialects name processors. A mask may stand among them.
            let is_of_dialect = |entry: &Attr| matches!(entry, Attr::Opaque(_) | Attr::Custom(_));
            let count = self.static_uppers.len();
            let fits = |entries: &[Attr]| entries.is_empty() || (count..=count + 1).contains(&entries.len());
            if !matches!(mapping, Attr::Array(entries) if fits(entries) && entries.iter().all(is_of_dialect)) {
                return Err("MLIR needs a mapping to be a list with a processor for each induction variable".into());
            }
        }
        let mut inserts = terminator(ir, self.body).into_iter().flat_map(StmtRef::children);
        match inserts.find(|insert| !insert.is_unknown()) {
            Some(other) => Err(format!("MLIR rejects `{}` in `scf.forall.in_parallel`", other.name())),
            None => Ok(()),
        }
    }
}

impl Control for Forall {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        if !self.is_plain(frame.stmt().ir()) {
            return Err(Fault::unsupported("a loop with shared outputs does not run"));
        }
        let decide = |entry: Mixed| match entry {
            Mixed::Known(known) => Ok(known),
            Mixed::Value(value) => frame.decide(value).map(|int: Int| number(&int)),
        };
        let ranges = self.ranges().into_iter().map(|range| range.try_map(decide)).collect::<Result<Vec<_>, Fault>>()?;
        next_iteration(frame, self.body, &ranges)
    }
}

impl Syntax for Forall {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let mut inside = parser.list("(", ")", |parser| Ok(Argument::new(parser.operand()?, Type::INDEX)))?;
        // `in (..)` is short for a range from 0 with a step of 1.
        let is_normalized = parser.peek("in");
        let all = |number| vec![Mixed::Known(number); inside.len()];
        let mut list = |keyword: &str| {
            parser.expect(keyword)?;
            Mixed::parse_list(parser, "(", ")")
        };
        let lists =
            if is_normalized { [all(0), list("in")?, all(1)] } else { [list("=")?, list("to")?, list("step")?] };
        let outputs = if parser.eat("shared_outs") { Assignments::parse(parser)? } else { Assignments::default() };
        let types = parse_result_types(parser)?;
        let draft = Self::from_lists(&lists, parser.resolve_all(&outputs.values, &types)?, types.clone());
        inside.extend(outputs.into_arguments(types));
        let body = parser.region(&inside)?;
        let empty = parser.empty_region();
        parser.ensure_block(empty);
        parser.ensure_terminator(body, InParallel::new().with_regions([empty]))?;
        Ok(draft.with_regions([body]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let [lowers, uppers, steps] = self.lists();
        let inside = arguments(printer.stmt().ir(), self.body);
        printer.text(" (").operands(inside[..uppers.len()].iter().copied()).text(")");
        if lowers.iter().all(|&lower| lower == Mixed::Known(0)) && steps.iter().all(|&step| step == Mixed::Known(1)) {
            Mixed::print_list(printer, " in (", &uppers, ")");
        } else {
            Mixed::print_list(printer, " = (", &lowers, ")");
            Mixed::print_list(printer, " to (", &uppers, ")");
            Mixed::print_list(printer, " step (", &steps, ")");
        }
        if !self.outputs.is_empty() {
            print_assignments(printer.text(" shared_outs"), &inside[uppers.len()..], &self.outputs);
            printer.text(" -> (").types_of(self.results.iter().copied()).text(")");
        }
        printer.text(" ").region(self.body, RegionStyle::BARE).attr_dict(&[
            "staticLowerBound",
            "staticUpperBound",
            "staticStep",
        ]);
    }
}

/// Ends an iteration of a [`Forall`], with the statements that fill in its tensors.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(name = "forall.in_parallel", pure_if_regions_are, terminator, syntax, parents(Forall))]
#[statement(traits(traits::Yield, SingleBlock, NoTerminator, GraphRegions))]
pub struct InParallel {
    /// One block, without a terminator.
    #[region]
    pub body: Region,
}

impl Syntax for InParallel {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let body = parser.region(&[])?;
        parser.ensure_block(body);
        Ok(Self::new().with_regions([body]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.text(" ").region(self.body, RegionStyle::BARE).attr_dict(&[]);
    }
}

pub(super) static FORALL: Rewrites<Forall> = Rewrites::new(&[
    // forall (%i) in (%c4)  =>  forall (%i) in (4)
    Rewrite::new("constants", |this, ir| {
        let lists = this.lists().map(|list| list.into_iter().map(|entry| entry.folded(ir, i64::MIN)).collect());
        if lists == this.lists() {
            return Ok(());
        }
        let types = this.results.iter().map(|&result| ir.ty(result).clone()).collect();
        let mut draft = Forall::from_lists(&lists, this.outputs.clone(), types);
        if let Some(mapping) = &this.mapping {
            draft = draft.with_attribute("mapping", mapping);
        }
        let draft = draft.with_attributes(ir.current().extra_attributes()).with_regions([ir.take_region(this.body)]);
        ir.replace_with(draft)?;
        Ok(())
    }),
    // A loop without iterations is its outputs. A plain one with one iteration is its body.
    Rewrite::new("few_trips", |this, ir| {
        let ranges = this.ranges();
        let counts: Vec<_> = ranges.iter().map(|range| range.trip_count(Mixed::known)).collect();
        if counts.contains(&Some(TripCount::Zero)) {
            return ir.replace_with_values(&this.outputs);
        }
        if !this.is_plain(ir) || this.mapping.is_some() || counts.iter().any(|&count| count != Some(TripCount::One)) {
            return Ok(());
        }
        let lowers = ranges.iter().map(|range| ir.value(range.lower)).collect::<Result<Vec<_>>>()?;
        inline(ir, this.body, &lowers)
    }),
]);
