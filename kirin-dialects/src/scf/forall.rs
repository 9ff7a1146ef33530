//! `scf.forall`.

use kirin_core::Result;
use kirin_core::text::{Argument, RegionStyle};
use kirin_core::traits::{GraphRegions, Loop, NoTerminator, SingleBlock};
use kirin_fold::prelude::*;

use super::parallel::trips;
use super::{advance, arguments, parse_assignments, parse_result_types, print_assignments, terminator};
use crate::support::mixed::{Mixed, StaticList, number};
use crate::support::signature::expect_types;

/// A nest of loops whose trips run at once, and may each fill in a part of some tensors.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, syntax, check = Self::check, implements(Control, traits::Lint), traits(Loop, SingleBlock))]
pub struct Forall {
    /// The starts that are not known.
    #[operand(= Type::INDEX)]
    pub lowers: Vec<Value>,
    /// The ends that are not known.
    #[operand(= Type::INDEX)]
    pub uppers: Vec<Value>,
    /// The steps that are not known.
    #[operand(= Type::INDEX)]
    pub steps: Vec<Value>,
    /// Where each counter starts.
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
    /// Which processors run the trips.
    #[attribute(no_parameter)]
    pub mapping: Option<Attr>,
    /// Takes the counters and the tensors, and ends in an [`InParallel`].
    #[region]
    pub body: Region,
}

impl Forall {
    fn lists(&self) -> [Vec<Mixed>; 3] {
        [
            self.static_lowers.with(&self.lowers),
            self.static_uppers.with(&self.uppers),
            self.static_steps.with(&self.steps),
        ]
    }

    pub(super) fn bounds(&self) -> Vec<[Mixed; 3]> {
        let [lowers, uppers, steps] = self.lists();
        lowers.into_iter().zip(uppers).zip(steps).map(|((lower, upper), step)| [lower, upper, step]).collect()
    }

    fn from_lists(lists: &[Vec<Mixed>; 3], outputs: Vec<Value>, types: Vec<Type>) -> Draft<Self> {
        let [lowers, uppers, steps] = lists.each_ref().map(|list| Mixed::split(list));
        Self::new(lowers.0, uppers.0, steps.0, lowers.1, uppers.1, steps.1, outputs, types)
    }

    /// Whether it does nothing but run its body.
    pub(super) fn is_plain(&self, ir: &Ir) -> bool {
        self.outputs.is_empty() && terminator(ir, self.body).is_some_and(|last| last.children().next().is_none())
    }

    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let (ir, count, types) =
            (stmt.ir(), self.static_uppers.len(), || stmt.results().map(|result| stmt.ir().ty(result)));
        self.static_lowers.check("lower bounds", count, &self.lowers)?;
        self.static_uppers.check("upper bounds", count, &self.uppers)?;
        self.static_steps.check("steps", count, &self.steps)?;
        terminator(ir, self.body)
            .filter(|last| last.is::<InParallel>())
            .ok_or("its region must end in `scf.forall.in_parallel`")?;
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
        let bounds = self.bounds().into_iter().map(|[a, b, c]| Ok([decide(a)?, decide(b)?, decide(c)?]));
        let bounds = bounds.collect::<Result<Vec<_>, Fault>>()?;
        advance(frame, self.body, &bounds)
    }
}

impl Syntax for Forall {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let mut inside = parser.list("(", ")", |parser| Ok(Argument::new(parser.operand()?, Type::INDEX)))?;
        let (is_normal, all) = (parser.peek("in"), |number| vec![Mixed::Known(number); inside.len()]);
        let mut list = |keyword: &str| parser.expect(keyword).and_then(|()| Mixed::parse_list(parser, "(", ")"));
        let lists = if is_normal { [all(0), list("in")?, all(1)] } else { [list("=")?, list("to")?, list("step")?] };
        let (names, outputs) = if parser.eat("shared_outs") { parse_assignments(parser)? } else { Default::default() };
        let types = parse_result_types(parser)?;
        let draft = Self::from_lists(&lists, parser.resolve_all(&outputs, &types)?, types.clone());
        inside.extend(names.into_iter().zip(types).map(|(name, ty)| Argument::new(name, ty)));
        let (body, empty) = (parser.region(&inside)?, parser.empty_region());
        parser.ensure_block(empty);
        parser.ensure_terminator(body, InParallel::new().with_regions([empty]))?;
        Ok(draft.with_regions([body]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let (ir, [lowers, uppers, steps]) = (printer.stmt().ir(), self.lists());
        let inside = arguments(ir, self.body);
        printer.text(" (").operands(inside[..uppers.len()].iter().copied()).text(")");
        if lowers.iter().all(|&lower| lower == Mixed::Known(0)) && steps.iter().all(|&step| step == Mixed::Known(1)) {
            Mixed::print_list(printer, " in (", &uppers, ")");
        } else {
            [(" = (", &lowers), (" to (", &uppers), (" step (", &steps)]
                .iter()
                .for_each(|(open, list)| Mixed::print_list(printer, open, list, ")"));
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

/// Ends a trip of a [`Forall`], with the statements that fill in its tensors.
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
    Rewrite::new("constants", |this, ir| {
        let lists = this.lists().map(|list| list.into_iter().map(|entry| entry.folded(ir, i64::MIN)).collect());
        if lists == this.lists() {
            return Ok(());
        }
        let draft = Forall::from_lists(
            &lists,
            this.outputs.clone(),
            this.results.iter().map(|&result| ir.ty(result).clone()).collect(),
        );
        let draft = this.mapping.iter().fold(draft, |draft, mapping| draft.with_attribute("mapping", mapping));
        let draft = draft.with_attributes(ir.current().extra_attributes()).with_regions([ir.take_region(this.body)]);
        ir.replace_with(draft).map(drop)
    }),
    Rewrite::new("few_trips", |this, ir| {
        let counts: Vec<_> = this.bounds().into_iter().map(|bound| trips(bound.map(Mixed::known))).collect();
        if counts.contains(&Some(0)) {
            return ir.replace_with_values(&this.outputs);
        } else if !this.is_plain(ir) || this.mapping.is_some() || counts.iter().any(|&count| count != Some(1)) {
            return Ok(());
        }
        let starts = this.bounds().into_iter().map(|[start, ..]| ir.value(start)).collect::<Result<Vec<_>>>()?;
        super::inline(ir, this.body, &starts)
    }),
]);
