//! What a rule asks about its result through, and stages statements with.

use kirin_core::__engine::{Id, ValueId, contents_mut, contents_of};
use kirin_core::{Constant, Draft, Operand, Statement, Type, Value};

use crate::analysis::facts::{Fact, Seen};
use crate::rule::context::Context;

/// Takes no operand. It tells about the result, and stages statements whose results are needed more than once.
///
/// What is staged is dropped if the rule declines. A statement that is used once needs no `Build`: return its draft, or
/// pass that to another draft.
///
/// ```
#[doc = example_setup!()]
/// // x * 4 = (x + x) + (x + x)
/// static MUL: StaticFolder<MulI> = folder![|x, Splat(n), build @ Build| if n.to_i128() == Some(4) {
///     let twice = build.value(AddI::new(x, x));
///     AddI::new(twice, twice)
/// }];
///
/// let after = apply(&MUL, "%c = arith.constant 4 : i8  %r = arith.muli %x, %c : i8");
/// assert_eq!(after.matches("arith.addi").count(), 2);
/// ```
#[derive(Clone, Copy)]
pub struct Build<'a>(pub(super) &'a Context<'a>);

impl<'a> Build<'a> {
    /// The type of a matched value, such as a field of a [`Def`](crate::Def).
    pub fn ty(self, value: Value) -> &'a Type {
        self.0.graph.ty(value)
    }

    /// The constant that a matched value is, if it is one.
    pub fn constant(self, value: Value) -> Option<&'a Constant> {
        self.0.facts.notice(|| Seen::Constant { value, is_declared: false });
        self.0.graph.constant(value)
    }

    /// What is known about a matched value, the statement's own result included.
    pub fn fact<F: Fact>(self, value: Value) -> F {
        self.0.fact(value)
    }

    /// The constant that `operand` comes to by the meanings of its statements, if all that they start from is constant.
    ///
    /// `None` if a meaning is missing, faults or leaves a choice.
    pub fn evaluate(self, operand: impl Into<Operand>) -> Option<Constant> {
        self.evaluate_operand(&operand.into())
    }

    fn evaluate_operand(self, operand: &Operand) -> Option<Constant> {
        if self.0.facts.watch.is_some() {
            self.notice_constants(operand);
        }
        self.0.stager(|stager| stager.evaluate(operand))
    }

    /// Tells the prover that the rule has asked which of the values in `operand` are constant.
    fn notice_constants(self, operand: &Operand) {
        match operand {
            &Operand::Value(value) => self.0.facts.notice(|| Seen::Constant { value, is_declared: false }),
            Operand::Result(draft) => {
                for inner in &contents_of(draft).operands {
                    self.notice_constants(inner);
                }
            }
            _ => {}
        }
    }

    /// The statement's first result.
    ///
    /// # Panics
    ///
    /// If it has none.
    pub fn result(self) -> Value {
        self.0.graph.results(self.0.root).next().expect("the statement has no result")
    }

    pub(crate) fn result_count(self) -> usize {
        self.0.stager(|stager| stager.expected_count())
    }

    /// The type of [`Build::result`].
    pub fn result_type(self) -> &'a Type {
        match self.0.answers.converted.as_deref() {
            Some([first, ..]) => first,
            _ => self.ty(self.result()),
        }
    }

    /// Stages a constant or a statement, and gives its value. If it cannot be built, the rule declines or fails as if
    /// it had returned it.
    pub fn value(self, operand: impl Into<Operand>) -> Value {
        self.stage(&mut operand.into())
    }

    fn stage(self, operand: &mut Operand) -> Value {
        self.0.stager(|stager| {
            let id = match stager.operand(operand, None) {
                Ok(id) => id,
                Err(refusal) => {
                    stager.postpone(refusal);
                    ValueId::NONE
                }
            };
            stager.value(id)
        })
    }

    /// Stages a statement, and gives its struct, from which each result can be taken. `None` if it cannot be built.
    pub fn stmt<S: Statement>(self, mut draft: Draft<S>) -> Option<S> {
        self.0.stager(|stager| match stager.statement(contents_mut(&mut draft)) {
            Ok(results) => Some(S::read(&stager.last_parts(results))),
            Err(refusal) => {
                stager.postpone(refusal);
                None
            }
        })
    }
}
