//! `cf.switch`.

use std::collections::HashSet;

use kirin_core::interp::{Control, ControlFrame, Flow};
use kirin_core::{Dim, Result, limits};
use kirin_fold::prelude::*;

use super::branch::jump;
use super::chain;
use super::narrow::{Extension, narrow_arguments};
use super::thread::{Through, thread, thread_sources};

/// Goes to the block of the first case that equals its flag, or else to the default.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(terminator, syntax, check = Self::check, implements(Control), traits(kirin_core::memory::Untouched, CASES))]
pub struct Switch {
    /// An integer.
    #[operand]
    pub flag: Value,
    /// Where it goes if no case matches.
    #[successor]
    pub default: Successor,
    /// Where each case goes.
    #[successor(segments = "case_operand_segments")]
    pub cases: Vec<Successor>,
    /// A vector with the value of each case, if there are any.
    #[attribute]
    pub case_values: Option<Constant>,
}

impl Switch {
    /// Describes a switch on `flag`, of type `ty`, from its cases.
    pub fn from_cases(
        flag: Value,
        ty: &Type,
        default: Successor,
        cases: impl IntoIterator<Item = (Int, Successor)>,
    ) -> Draft<Self> {
        let (values, cases): (Vec<Datum>, Vec<Successor>) =
            cases.into_iter().map(|(value, case)| (value.into(), case)).unzip();
        let count = cases.len() as u64;
        let values = (count > 0).then(|| {
            Constant::new(Type::vector([Dim::Fixed(count)], ty.clone()), Datum::from_lanes(vec![count], values))
        });
        Self::new(flag, default, cases, values)
    }

    /// Each case's value, with where it goes.
    pub fn each_case(&self) -> impl Iterator<Item = (&Int, &Successor)> {
        self.cases
            .iter()
            .enumerate()
            .filter_map(|(index, case)| Some((self.case_values.as_ref()?.datum().lane(index).as_int()?, case)))
    }

    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let ty = stmt.ir().ty(self.flag);
        if ty.signedness().is_none() {
            return Err(format!("its flag must be an integer, but is `{ty}`"));
        }
        if self.cases.len() as u64 > limits::FOLDED_LANES {
            return Err(format!("it can have at most {} cases", limits::FOLDED_LANES));
        }
        let has_value_for_each_case = match &self.case_values {
            Some(values) => {
                values.ty().element() == ty
                    && values.ty().lane_count() == Some(self.cases.len() as u64)
                    && values.all(|_: Int| true)
            }
            None => self.cases.is_empty(),
        };
        if !has_value_for_each_case {
            return Err(format!("`case_values` must hold one `{ty}` for each case, and it has {}", self.cases.len()));
        }
        Ok(())
    }

    /// The position among the cases of the first that equals `flag`.
    fn matching_case(&self, flag: &Int) -> Option<usize> {
        self.each_case().position(|(value, _)| value == flag)
    }
}

/// The default comes first, as among the successors.
const CASES: traits::Selector = traits::Selector(|stmt| {
    let Some(switch) = stmt.cast::<Switch>() else { return Vec::new() };
    [None].into_iter().chain(switch.each_case().map(|(value, _)| Some(value.clone()))).collect()
});

impl Control for Switch {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        // Successor 0 is the default.
        let case = self.matching_case(&frame.decide(self.flag)?);
        Ok(Flow::Jump(case.map_or(0, |index| index + 1)))
    }
}

impl Syntax for Switch {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let name = parser.operand()?;
        parser.expect(":")?;
        let ty = parser.ty()?;
        let flag = parser.resolve(name, &ty)?;
        for token in [",", "[", "default", ":"] {
            parser.expect(token)?;
        }
        let default = parser.successor()?;
        let width = ty.int_width().unwrap_or_default();
        let mut cases = Vec::new();
        while parser.eat(",") {
            // MLIR writes a case as a 64-bit number, whatever the flag's width and sign.
            let value = parser.int_literal(&Type::int(width.max(64)))?.resize(width, SIGNED);
            parser.expect(":")?;
            cases.push((value, parser.successor()?));
        }
        parser.expect("]")?;
        Ok(Self::from_cases(flag, &ty, default, cases).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer
            .text(" ")
            .typed_operands(&[self.flag])
            .text(", [")
            .newline()
            .text("  default: ")
            .successor(&self.default);
        for (value, case) in self.each_case() {
            printer.text(",").newline().text("  ").display(value).text(": ").successor(case);
        }
        printer.newline().text("]").attr_dict(&["case_values"]);
    }

    /// MLIR's parser takes no case past 64 bits, and no `%0#1` for the default.
    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        let is_numbered = |&value: &Value| stmt.ir().defining_stmt(value).is_some_and(|stmt| stmt.results().len() > 1);
        self.each_case().all(|(value, _)| value.to_i128().is_some_and(|value| i64::try_from(value).is_ok()))
            && !self.default.arguments.iter().any(is_numbered)
    }
}

pub(super) static SWITCH: Rewrites<Switch> = Rewrites::new(&[
    Rewrite::new("decided", |switch, ir| match ir.constant(switch.flag).and_then(Constant::splat::<Int>) {
        Some(flag) => match switch.matching_case(&flag) {
            Some(index) => jump(ir, &switch.cases[index]),
            None => jump(ir, &switch.default),
        },
        None if switch.cases.is_empty() => jump(ir, &switch.default),
        None => Ok(()),
    }),
    Rewrite::new("needless_cases", needless_cases),
    Rewrite::new("thread", |_, ir| thread(ir, Through::Jumps)),
    Rewrite::new("thread_decided", |_, ir| thread(ir, Through::DecidedBranches)).explore(),
    Rewrite::new("thread_sources", thread_sources).explore(),
    Rewrite::new("narrow_flag", narrow_flag).explore(),
    Rewrite::new("gather_cases", |_, ir| chain::gather_cases(ir)).explore(),
    Rewrite::new("narrow_arguments", |_, ir| narrow_arguments(ir)).explore(),
]);

/// `switch (extui %x) [1: ^a, 300: ^b]  =>  switch %x [1: ^a]`, for an `i8`.
/// A case that the extension cannot give goes.
fn narrow_flag(switch: &Switch, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(extension) = Extension::of(ir, switch.flag) else { return Ok(()) };
    let cases = switch.each_case().filter_map(|(value, case)| Some((extension.preimage(ir, value)?, case.clone())));
    let narrower = Switch::from_cases(extension.narrow, ir.ty(extension.narrow), switch.default.clone(), cases);
    ir.replace_with(narrower)?;
    Ok(())
}

/// The switch on `flag` whose default edge is the only edge into the block of `stmt`.
fn preceding_switch(stmt: StmtRef<'_>, flag: Value) -> Option<Switch> {
    let edge = stmt.ir().single_predecessor(stmt.parent_block()?)?;
    if edge.index != 0 || edge.stmt == stmt {
        return None;
    }
    edge.stmt.cast::<Switch>().filter(|switch| switch.flag == flag)
}

/// Drops the cases that go where the default goes, and those that an earlier case, or the switch whose default leads
/// here, has taken.
fn needless_cases(switch: &Switch, ir: &mut Rewriter<'_>) -> Result<()> {
    let preceding = preceding_switch(ir.current(), switch.flag);
    let mut taken: HashSet<&Int> = preceding.iter().flat_map(Switch::each_case).map(|(value, _)| value).collect();
    let mut needed = Vec::new();
    for (value, case) in switch.each_case() {
        let is_first = taken.insert(value);
        if is_first && *case != switch.default {
            needed.push((value, case));
        }
    }
    if needed.len() == switch.cases.len() {
        return Ok(());
    }
    let cases = needed.into_iter().map(|(value, case)| (value.clone(), case.clone()));
    let smaller = Switch::from_cases(switch.flag, ir.ty(switch.flag), switch.default.clone(), cases);
    let smaller = smaller.with_attributes(ir.current().extra_attributes());
    ir.replace_with(smaller)?;
    Ok(())
}
