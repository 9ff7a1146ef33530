//! An operation on floats as a list of operations on integers, recorded from one run of the soft-float routine.

use std::cell::RefCell;
use std::panic::Location;
use std::rc::Rc;

use kirin_core::__prover::trace::{self, Tracer};
use kirin_core::__prover::{FloatPrimitive, Primitive};
use kirin_core::{FloatFormat, Int};

use super::soft_float;
use crate::tracing::TracerGuard;

/// A step names earlier ones by their positions.
pub enum Step {
    /// The operand at this position.
    Input(usize),
    Constant(Int),
    Apply {
        primitive: Primitive,
        operands: [usize; 2],
        operand_width: u32,
    },
}

pub struct Netlist {
    /// The last gives the result.
    pub steps: Vec<Step>,
}

impl Netlist {
    /// The inputs have these `widths`. If the operation makes NaNs, the last is their payload.
    pub fn new(primitive: FloatPrimitive, format: FloatFormat, widths: &[u32]) -> Self {
        let recorder = Rc::new(Recorder::default());
        let _guard = TracerGuard::new(recorder.clone());
        let mut inputs = Vec::new();
        for (position, &width) in widths.iter().enumerate() {
            inputs.push(recorder.record(Step::Input(position), width));
        }
        let result = soft_float::apply(primitive, format.into(), &inputs, &inputs[inputs.len() - 1]);
        let last = recorder.position_of(&result);
        let mut steps = recorder.0.take();
        steps.truncate(last + 1);
        Self { steps }
    }
}

#[derive(Default)]
struct Recorder(RefCell<Vec<Step>>);

impl Recorder {
    fn push(&self, step: Step) -> usize {
        let mut steps = self.0.borrow_mut();
        steps.push(step);
        steps.len() - 1
    }

    fn record(&self, step: Step, width: u32) -> Int {
        trace::traced(width, self.push(step) as u64)
    }

    fn position_of(&self, int: &Int) -> usize {
        match trace::term_of(int) {
            Some(position) => position as usize,
            None => self.push(Step::Constant(int.clone())),
        }
    }
}

const STRAIGHT_LINE: &str = "the soft-float routine only computes on integers";

impl Tracer for Recorder {
    fn apply(&self, primitive: Primitive, a: &Int, b: &Int) -> Int {
        let operands = [self.position_of(a), self.position_of(b)];
        let step = Step::Apply { primitive, operands, operand_width: a.width() };
        self.record(step, primitive.result_width(a.width()))
    }

    fn apply_float(&self, _: FloatPrimitive, _: FloatFormat, _: &[Int]) -> Int {
        unreachable!("{STRAIGHT_LINE}")
    }

    fn decide(&self, _: u64) -> bool {
        unreachable!("{STRAIGHT_LINE}")
    }

    fn reveal(&self, _: &Int, _: &'static Location<'static>) -> Int {
        unreachable!("{STRAIGHT_LINE}")
    }

    fn hashed(&self) {}

    fn unknown(&self, _: u32) -> Int {
        unreachable!("{STRAIGHT_LINE}")
    }
}
