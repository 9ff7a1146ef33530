//! `scf.while`.

use kirin_core::Result;
use kirin_core::interp::{Control, ControlFrame, Flow};
use kirin_core::text::{Argument, RegionStyle};
use kirin_core::traits::{Loop, SingleBlock};
use kirin_fold::prelude::*;

use super::carried::{Carried, Passed, find_dead, find_varying, position_in};
use super::shrink::{Dropped, earlier_duplicates, shrink, shrink_arguments, shrink_terminator};
use super::terminators::{Condition, Yield};
use crate::support::regions::{
    Assignments, arguments, check_region, is_from_outside, print_assignments, terminator, yielded,
};

/// Runs `before`; then, as long as that says so, `after` and `before` again.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, check = Self::check, implements(Control))]
#[statement(traits(Loop, SingleBlock, traits::AnyTypes::new(0), traits::RegionFlow::WhileLoop, traits::AlwaysEntered(|_| true)))]
pub struct While {
    /// The first arguments of `before`.
    #[operand]
    pub initial: Vec<Value>,
    /// What the last [`Condition`] passes on.
    #[result]
    pub results: Vec<Value>,
    /// It ends in a [`Condition`].
    #[region]
    pub before: Region,
    /// It takes what the condition passes on, and yields the next arguments of `before`.
    #[region]
    pub after: Region,
}

impl While {
    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        check_region::<Condition>(stmt.ir(), self.before, stmt.operands(), stmt.results())?;
        check_region::<Yield>(stmt.ir(), self.after, stmt.results(), stmt.operands())
    }

    fn condition(&self, ir: &Ir) -> Option<Condition> {
        terminator(ir, self.before)?.cast()
    }
}

impl Control for While {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let stmt = frame.stmt();
        let ir = stmt.ir();
        // The edge starts at the loop itself, or at the terminator of the region that has just run.
        let source = frame.yielded().unwrap_or(stmt);
        let mut passed = source.operands();
        let mut region = self.before;
        if source.is::<Condition>()
            && let Some(condition) = passed.next()
        {
            if !frame.decide::<bool>(condition)? {
                frame.assign(&mut stmt.results(), &mut passed);
                return Ok(Flow::Next);
            }
            region = self.after;
        }
        if let Some(entry) = ir.entry_block(region) {
            frame.assign(&mut ir.arguments(entry), &mut passed);
        }
        Ok(Flow::Enter(region))
    }
}

impl Syntax for While {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let carried = if parser.peek("(") { Assignments::parse(parser)? } else { Assignments::default() };
        parser.expect(":")?;
        let (inputs, results) = parser.signature()?;
        let initial = parser.resolve_all(&carried.values, &inputs)?;
        let arguments: Vec<Argument<'_>> = carried.into_arguments(inputs).collect();
        let before = parser.region(&arguments)?;
        parser.expect("do")?;
        let regions = [before, parser.region(&[])?];
        Ok(Self::new(initial, results).with_regions(regions).with_attributes(&parser.attr_dict_with_keyword()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let stmt = printer.stmt();
        if !self.initial.is_empty() {
            print_assignments(printer.text(" "), &arguments(stmt.ir(), self.before), &self.initial);
        }
        printer.text(" : ").signature(stmt.operands(), stmt.results()).text(" ").region(self.before, RegionStyle::BARE);
        printer.text(" do ").region(self.after, RegionStyle::FULL).attr_dict_with_keyword(&[]);
    }
}

pub(super) static WHILE: Rewrites<While> = Rewrites::new(&[
    // while { A; condition(false) %v } do { B }  =>  A, with %v for the results
    Rewrite::new("never_repeats", |this, ir| {
        let Some(end) = this.condition(ir) else { return Ok(()) };
        if ir.constant(end.condition).and_then(Constant::splat) != Some(false) {
            return Ok(());
        }
        let Some(block) = ir.entry_block(this.before) else { return Ok(()) };
        let passed = ir.inline(block, &this.initial)?;
        ir.replace_with_values(&passed[1..])
    }),
    Rewrite::new("known_passed", known_passed),
    Rewrite::new("known_carried", known_carried),
    Rewrite::new("unused_values", unused_values),
]);

/// Replaces the receivers of what the condition passes on: the arguments of `after`, and the results.
///
/// ```text
/// condition(%c) %outside   =>  the argument and the result are %outside
/// condition(%c) %v, %v     =>  the second argument and result are the first
/// condition(%c) %c         =>  the result is false
/// ```
fn known_passed(this: &While, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(end) = this.condition(ir) else { return Ok(()) };
    let arguments = arguments(ir, this.after);
    for (index, duplicate) in earlier_duplicates(end.values.iter()).into_iter().enumerate() {
        let passed = end.values[index];
        let result = this.results[index];
        let (new_argument, new_result) = if is_from_outside(ir, passed, this.before) {
            (passed, passed)
        } else if let Some(earlier) = duplicate {
            (arguments[earlier], this.results[earlier])
        } else if passed == end.condition && ir.is_used(result) {
            (arguments[index], ir.value(Constant::from(false))?)
        } else {
            continue;
        };
        ir.replace_uses(arguments[index], new_argument)?;
        ir.replace_uses(result, new_result)?;
    }
    Ok(())
}

/// Replaces the arguments of `before` that are invariant, or that repeat another.
///
/// `while (%a = %x) { condition(%c) %a } do { ^bb(%b): yield %b }  =>  %a is %x`
fn known_carried(this: &While, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(end) = this.condition(ir) else { return Ok(()) };
    let carried = Carried::zip(this.initial.iter().copied(), arguments(ir, this.before), yielded(ir, this.after));
    // A copy goes through both regions.
    let varies = find_varying(&carried, |next| {
        let passed = end.values[position_in(ir, this.after, next)?];
        position_in(ir, this.before, passed)
    });
    let duplicates = earlier_duplicates(carried.iter().map(|value| (value.initial, value.next)));
    for (index, value) in carried.iter().enumerate() {
        if !varies[index] {
            ir.replace_uses(value.argument, value.initial)?;
        } else if let Some(earlier) = duplicates[index] {
            ir.replace_uses(value.argument, carried[earlier].argument)?;
        }
    }
    Ok(())
}

/// Drops the arguments of either region that are only passed on, and never reach a real use or a used result.
fn unused_values(this: &While, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(end) = this.condition(ir) else { return Ok(()) };
    let into_before = yielded(ir, this.after).into_iter().zip(arguments(ir, this.before));
    let into_before = into_before.map(|(value, argument)| Passed { value, argument, result: None });
    let into_after = end.values.into_iter().zip(arguments(ir, this.after)).zip(&this.results);
    let into_after = into_after.map(|((value, argument), &result)| Passed { value, argument, result: Some(result) });
    let passed: Vec<Passed> = into_before.chain(into_after).collect();

    let condition = terminator(ir, this.before);
    let latch = terminator(ir, this.after);
    // Operand 0 of the condition is the one that it tests.
    let dead =
        find_dead(ir, &passed, |usage| Some(usage.stmt) == latch || (Some(usage.stmt) == condition && usage.index > 0));
    if !dead.contains(&true) {
        return Ok(());
    }

    let (dead_in_before, dead_in_after) = dead.split_at(this.initial.len());
    let carried = Dropped::marked(dead_in_before);
    let results = Dropped::marked(dead_in_after);
    let stmt = ir.current().id();
    shrink_terminator(ir, this.before, results.after(1))?;
    shrink_terminator(ir, this.after, carried)?;
    shrink_arguments(ir, this.before, carried)?;
    shrink_arguments(ir, this.after, results)?;
    shrink(ir, stmt, carried, results)
}
