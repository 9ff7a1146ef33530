//! `scf.index_switch`.

use std::collections::HashSet;
use std::sync::Arc;

use kirin_core::Result;
use kirin_core::interp::{Control, ControlFrame, Flow};
use kirin_core::text::RegionStyle;
use kirin_fold::prelude::*;

use super::choice::simplify_results;
use super::terminators::{Yield, parse_body};
use crate::support::regions::{check_region, inline};

/// The value of each case of an [`IndexSwitch`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cases(pub Arc<[i64]>);

impl Attribute for Cases {
    fn to_attr(&self) -> Attr {
        Attr::Integers(64, self.0.clone())
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        if let Attr::Integers(64, cases) = attr { Some(Self(cases.clone())) } else { None }
    }
}

/// Runs the region of the case that equals its key, or else the default.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, syntax, check = Self::check, implements(Control))]
#[statement(traits(traits::SingleBlock, traits::AnyTypes::new(0), traits::RegionFlow::Choice, CASES))]
pub struct IndexSwitch {
    /// Chooses the region.
    #[operand(= Type::INDEX)]
    pub key: Value,
    /// The cases, which differ.
    #[attribute]
    pub cases: Cases,
    /// What the region yields.
    #[result]
    pub results: Vec<Value>,
    /// What runs if no case matches.
    #[region]
    pub default: Region,
    /// One for each case.
    #[region]
    pub bodies: Vec<Region>,
}

impl IndexSwitch {
    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let cases = &self.cases.0;
        let mut seen = HashSet::new();
        for case in cases.iter() {
            if !seen.insert(case) {
                return Err(format!("it has the case {case} twice"));
            }
        }
        if cases.len() != self.bodies.len() {
            return Err(format!(
                "it needs one region for each case, and has {} for {}",
                self.bodies.len(),
                cases.len()
            ));
        }
        for region in stmt.regions() {
            check_region::<Yield>(stmt.ir(), region, std::iter::empty(), stmt.results())?;
        }
        Ok(())
    }

    fn region(&self, key: &Int) -> Region {
        match self.cases.0.iter().position(|&case| key.to_i128() == Some(case.into())) {
            Some(index) => self.bodies[index],
            None => self.default,
        }
    }
}

/// The default comes first, as among the regions.
const CASES: traits::Selector = traits::Selector(|stmt| {
    let Some(switch) = stmt.cast::<IndexSwitch>() else { return Vec::new() };
    [None].into_iter().chain(switch.cases.0.iter().map(|&case| Some(Int::new(64, case.into())))).collect()
});

impl Control for IndexSwitch {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        frame.run_one_region(|frame| Ok(self.region(&frame.decide(self.key)?)))
    }
}

impl Syntax for IndexSwitch {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let name = parser.operand()?;
        let key = parser.resolve(name, &Type::INDEX)?;
        let attributes = parser.attr_dict()?;
        let types = if parser.eat("->") { parser.types()? } else { Vec::new() };
        let mut cases = Vec::new();
        let mut regions = Vec::new();
        while parser.eat("case") {
            cases.push(parser.integer()?);
            regions.push(parse_body(parser, &[])?);
        }
        parser.expect("default")?;
        regions.insert(0, parse_body(parser, &[])?);
        Ok(Self::new(key, Cases(cases.into()), types, 0).with_regions(regions).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.text(" ").operand(self.key).attr_dict(&["cases"]);
        if !self.results.is_empty() {
            printer.text(" -> ").types_of(self.results.iter().copied());
        }
        for (case, &body) in self.cases.0.iter().zip(&self.bodies) {
            printer.newline().display(format_args!("case {case} ")).region(body, RegionStyle::BARE);
        }
        printer.newline().text("default ").region(self.default, RegionStyle::BARE);
    }
}

pub(super) static SWITCH: Rewrites<IndexSwitch> = Rewrites::new(&[
    Rewrite::new("decided", |switch, ir| match ir.constant(switch.key).and_then(Constant::splat) {
        Some(key) => inline(ir, switch.region(&key), &[]),
        None if switch.bodies.is_empty() => inline(ir, switch.default, &[]),
        None => Ok(()),
    }),
    Rewrite::new("results", |_, ir| simplify_results(ir)),
]);
