//! `scf.while`.

use kirin_core::Result;
use kirin_core::interp::{Control, ControlFrame, Flow};
use kirin_core::text::{Argument, RegionStyle};
use kirin_core::traits::{Loop, SingleBlock};
use kirin_fold::prelude::*;

use super::carried::{
    Dropped, changing, first_twins, parse_assignments, position_in, print_assignments, shrink, shrink_arguments,
    shrink_terminator, unneeded,
};
use super::choice::is_from_outside;
use super::terminators::{Condition, Yield, arguments, check_region, terminator, yielded};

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
        check_region::<Condition>(stmt.ir(), self.before, stmt.operands(), (1, stmt.results()))?;
        check_region::<Yield>(stmt.ir(), self.after, stmt.results(), (0, stmt.operands()))
    }

    fn condition(&self, ir: &Ir) -> Option<Condition> {
        terminator(ir, self.before)?.cast()
    }
}

impl Control for While {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let (stmt, ir) = (frame.stmt(), frame.stmt().ir());
        let source = frame.yielded().unwrap_or(stmt);
        let mut passed = source.operands();
        let condition = source.is::<Condition>().then(|| passed.next()).flatten();
        let region = match condition.map(|condition| frame.decide(condition)).transpose()? {
            None => self.before,
            Some(true) => self.after,
            Some(false) => {
                frame.assign(&mut stmt.results(), &mut passed);
                return Ok(Flow::Next);
            }
        };
        frame.assign(&mut ir.entry_block(region).into_iter().flat_map(|block| ir.arguments(block)), &mut passed);
        Ok(Flow::Enter(region))
    }
}

impl Syntax for While {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let (names, initial) = if parser.peek("(") { parse_assignments(parser)? } else { Default::default() };
        let (inputs, results) = parser.expect(":").and_then(|()| parser.signature())?;
        let initial = parser.resolve_all(&initial, &inputs)?;
        let arguments: Vec<Argument<'_>> =
            names.into_iter().zip(inputs).map(|(name, ty)| Argument::new(name, ty)).collect();
        let regions = [parser.region(&arguments)?, parser.expect("do").and_then(|()| parser.region(&[]))?];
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
    Rewrite::new("never_repeats", |this, ir| {
        let is_over = this.condition(ir).and_then(|end| ir.constant(end.condition)?.splat()) == Some(false);
        let Some(block) = ir.entry_block(this.before).filter(|_| is_over) else { return Ok(()) };
        let passed = ir.inline(block, &this.initial)?;
        ir.replace_with_values(&passed[1..])
    }),
    Rewrite::new("known_passed", known_passed),
    Rewrite::new("known_carried", known_carried),
    Rewrite::new("unused_values", unused_values),
]);

/// Replaces what the condition passes on, where that is from outside, repeats another, or is decided by the condition.
fn known_passed(this: &While, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(end) = this.condition(ir) else { return Ok(()) };
    let inside = arguments(ir, this.after);
    for (index, twin) in first_twins(end.values.iter()).into_iter().enumerate() {
        let (passed, result) = (end.values[index], this.results[index]);
        let (within, afterwards) = match twin {
            _ if is_from_outside(ir, passed, this.before) => (passed, passed),
            Some(twin) => (inside[twin], this.results[twin]),
            None if passed == end.condition && ir.is_used(result) => (inside[index], ir.value(Constant::from(false))?),
            None => continue,
        };
        ir.replace_uses(inside[index], within)?;
        ir.replace_uses(result, afterwards)?;
    }
    Ok(())
}

/// Replaces the arguments of the first region that never change, or that repeat another.
fn known_carried(this: &While, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(end) = this.condition(ir) else { return Ok(()) };
    let (carried, next) = (arguments(ir, this.before), yielded(ir, this.after));
    let changes = changing(&this.initial, &next, |value| {
        position_in(ir, this.before, end.values[position_in(ir, this.after, value)?])
    });
    for (index, twin) in first_twins(this.initial.iter().zip(&next)).into_iter().enumerate() {
        if !changes[index] {
            ir.replace_uses(carried[index], this.initial[index])?;
        } else if let Some(twin) = twin {
            ir.replace_uses(carried[index], carried[twin])?;
        }
    }
    Ok(())
}

fn unused_values(this: &While, ir: &mut Rewriter<'_>) -> Result<()> {
    let Some(end) = this.condition(ir) else { return Ok(()) };
    let carried = arguments(ir, this.before).into_iter().zip(yielded(ir, this.after));
    let passed = arguments(ir, this.after).into_iter().zip(&this.results).zip(end.values);
    let rows: Vec<_> = (carried.map(|(argument, next)| (argument, None, next)))
        .chain(passed.map(|((argument, &result), value)| (argument, Some(result), value)))
        .collect();
    let [condition, last] = [this.before, this.after].map(|region| terminator(ir, region));
    let unused =
        unneeded(ir, &rows, |found| Some(found.stmt) == last || (Some(found.stmt) == condition && found.index > 0));
    if !unused.contains(&true) {
        return Ok(());
    }
    let (carried, passed) = unused.split_at(this.initial.len());
    let (stmt, carried, results) = (ir.current().id(), Dropped(0, carried), Dropped(0, passed));
    shrink_terminator(ir, this.before, Dropped(1, passed))?;
    shrink_terminator(ir, this.after, carried)?;
    shrink_arguments(ir, this.before, carried)?;
    shrink_arguments(ir, this.after, results)?;
    shrink(ir, stmt, carried, results)
}
