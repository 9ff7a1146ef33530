//! `cf.switch`.

use std::collections::HashSet;

use kirin_core::interp::{Control, ControlFrame, Flow};
use kirin_core::{Dim, Result, limits};
use kirin_fold::prelude::*;

use super::branch::jump;
use super::chain;
use super::narrow::narrow_arguments;
use super::thread::{thread, thread_sources};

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
        let (ty, values) = (stmt.ir().ty(self.flag), self.case_values.as_ref());
        if ty.signedness().is_none() {
            return Err(format!("its flag must be an integer, but is `{ty}`"));
        }
        if self.cases.len() as u64 > limits::FOLDED_LANES {
            return Err(format!("it can have at most {} cases", limits::FOLDED_LANES));
        }
        let fit = |values: &Constant| {
            values.ty().element() == ty
                && values.ty().lane_count() == Some(self.cases.len() as u64)
                && values.all(|_: Int| true)
        };
        match values.map_or(self.cases.is_empty(), fit) {
            true => Ok(()),
            false => Err(format!("`case_values` must hold one `{ty}` for each case, and it has {}", self.cases.len())),
        }
    }

    /// The position among the successors of the one that is taken on `flag`.
    fn taken(&self, flag: &Int) -> usize {
        self.each_case().position(|(value, _)| value == flag).map_or(0, |index| index + 1)
    }
}

const CASES: traits::Selector = traits::Selector(|stmt| {
    let cases =
        |switch: Switch| [None].into_iter().chain(switch.each_case().map(|(value, _)| Some(value.clone()))).collect();
    stmt.cast().map(cases).unwrap_or_default()
});

impl Control for Switch {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        Ok(Flow::Jump(self.taken(&frame.decide(self.flag)?)))
    }
}

impl Syntax for Switch {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let (name, ty) = (parser.operand()?, parser.expect(":").and_then(|()| parser.ty())?);
        let flag = parser.resolve(name, &ty)?;
        [",", "[", "default", ":"].into_iter().try_for_each(|token| parser.expect(token))?;
        let (default, mut cases) = (parser.successor()?, Vec::new());
        while parser.eat(",") {
            // MLIR writes a case as a 64-bit number, whatever the flag's width and sign.
            let wide = Type::int(ty.int_width().unwrap_or_default().max(64));
            let value = parser.int_literal(&wide)?.resize(ty.int_width().unwrap_or_default(), true);
            cases.push((value, parser.expect(":").and_then(|()| parser.successor())?));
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
        Some(flag) => {
            jump(ir, switch.taken(&flag).checked_sub(1).map_or(&switch.default, |index| &switch.cases[index]))
        }
        None if switch.cases.is_empty() => jump(ir, &switch.default),
        None => Ok(()),
    }),
    Rewrite::new("needless_cases", needless_cases),
    Rewrite::new("thread", |_, ir| thread(ir, false)),
    Rewrite::new("thread_decided", |_, ir| thread(ir, true)).explore(),
    Rewrite::new("thread_sources", thread_sources).explore(),
    Rewrite::new("narrow_flag", chain::narrow_flag).explore(),
    Rewrite::new("gather_cases", |_, ir| chain::gather_cases(ir)).explore(),
    Rewrite::new("narrow_arguments", |_, ir| narrow_arguments(ir)).explore(),
]);

/// Drops the cases that go where the default goes, and those that an earlier case, or the switch whose default leads
/// here, has taken.
fn needless_cases(switch: &Switch, ir: &mut Rewriter<'_>) -> Result<()> {
    let way_in = ir.current().parent_block().and_then(|block| ir.single_predecessor(block));
    let earlier =
        way_in.filter(|way| way.index == 0 && way.stmt != ir.current()).and_then(|way| way.stmt.cast::<Switch>());
    let earlier = earlier.filter(|earlier| earlier.flag == switch.flag);
    let mut taken: HashSet<&Int> = earlier.iter().flat_map(Switch::each_case).map(|(value, _)| value).collect();
    let needed: Vec<_> =
        switch.each_case().filter(|&(value, case)| taken.insert(value) && *case != switch.default).collect();
    if needed.len() == switch.cases.len() {
        return Ok(());
    }
    let cases = needed.into_iter().map(|(value, case)| (value.clone(), case.clone()));
    let smaller = Switch::from_cases(switch.flag, ir.ty(switch.flag), switch.default.clone(), cases);
    let smaller = smaller.with_attributes(ir.current().extra_attributes());
    ir.replace_with(smaller).map(drop)
}
