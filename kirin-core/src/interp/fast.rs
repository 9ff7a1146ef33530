//! The inner loop of a run on concrete values that nothing counts or watches.
//!
//! It runs meanings, constants, shortcuts, calls and returns. At anything else, such as a step
//! of a [`Control`](super::Control) or a branch on poison, it stops, and the general loop runs that one
//! instruction. It is not generic, so it is compiled once, with this crate.

use std::any::Any;
use std::rc::Rc;

use super::Domain;
use super::code::{Action, Code, Instruction};
use super::run::Run;
use crate::Datum;
use crate::meaning::Fault;

pub(super) type FastLoop<V> = for<'ir> fn(&mut Run<'ir, V>, &[Rc<Code<'ir, V>>]) -> Result<(), Fault>;

/// The loop, if `V` is [`Datum`].
pub(super) fn for_domain<V: Domain>() -> Option<FastLoop<V>> {
    let concrete: FastLoop<Datum> = run_across_calls;
    (&concrete as &dyn Any).downcast_ref().copied()
}

fn run_across_calls<'ir>(run: &mut Run<'ir, Datum>, functions: &[Rc<Code<'ir, Datum>>]) -> Result<(), Fault> {
    loop {
        let code = &*functions[run.function];
        let instruction = run_within_function(run, &code.instructions)?;
        match &instruction.action {
            Action::Call(_, known) if let Some(callee) = known.get() => {
                run.call(code, instruction, instruction.operands(), callee, &functions[callee])?;
            }
            Action::Return if !run.calls.is_empty() => run.return_operands(functions, instruction)?,
            _ => return Ok(()),
        }
    }
}

/// Gives the instruction at which it stops. That one's prelude has run. The program counter is written only then.
#[inline(always)]
fn run_within_function<'a, 'ir>(
    run: &mut Run<'ir, Datum>,
    instructions: &'a [Instruction<'ir, Datum>],
) -> Result<&'a Instruction<'ir, Datum>, Fault> {
    let frame = &mut run.registers[run.base..];
    let mut at = run.at;
    loop {
        let instruction = &instructions[at];
        for computation in &instruction.prelude {
            if let Err(fault) = computation.meaning.evaluate(frame, &computation.placement, None) {
                run.failed_computation = Some(computation.stmt);
                return Err(fault);
            }
        }
        if let Some(shortcut) = &instruction.shortcut
            && let Some(target) = shortcut.take(frame, &mut run.scratch)
        {
            at = target;
        } else if let Action::Constant(value) = &instruction.action {
            frame[instruction.placement.first_result()].clone_from(value);
            at = instruction.position + 1;
        } else {
            run.at = instruction.position;
            return Ok(instruction);
        }
    }
}
