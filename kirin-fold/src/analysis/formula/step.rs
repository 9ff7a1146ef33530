//! One step of a statement that directs control, traced as a meaning is.

use std::cell::RefCell;
use std::rc::Rc;

use kirin_core::__prover::Registers;
use kirin_core::interp::{Control, ControlFrame, Flow};
use kirin_core::meaning::{Fault, FaultKind};
use kirin_core::{Datum, StmtRef, Value};

use super::tracer::Recorder;
use super::{TermId, Terms, Tree};

/// What [`Control::step`] does when a statement starts, or when one of its regions has yielded.
#[derive(Debug)]
#[non_exhaustive]
pub struct Step {
    /// What the ids name.
    pub terms: Terms,
    /// The values that it reads, by the position of their [`Term::Input`](super::Term::Input).
    pub inputs: Vec<Value>,
    /// What it does on each path.
    pub paths: Tree<Result<Transition, Fault>>,
}

/// How one path of a [`Step`] ends.
#[derive(Debug)]
#[non_exhaustive]
pub struct Transition {
    /// Where the run goes on.
    pub flow: Flow,
    /// The values that were set, each once.
    pub writes: Vec<(Value, Source)>,
}

/// What a value is set to.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// What this value, of any type, held before the step.
    Value(Value),
    /// A number.
    Term(TermId),
    /// Poison.
    Poison,
}

impl Step {
    /// The step of `stmt` after the terminator `yielded`, or its first one. The error says why the statement's
    /// [`Control`] cannot be traced.
    pub fn of<'ir>(stmt: StmtRef<'ir>, yielded: Option<StmtRef<'ir>>) -> Result<Self, String> {
        let control = stmt.as_trait::<dyn Control>().ok_or("it has no `Control`")?;
        let recorder = Rc::new(Recorder::default());
        let inputs = RefCell::default();
        let run = || {
            let mut frame = SymbolicFrame {
                stmt,
                yielded,
                recorder: &recorder,
                inputs: &inputs,
                writes: Vec::new(),
                keeps_state: false,
            };
            let flow = control.step(&mut frame)?;
            if frame.keeps_state {
                Err(Fault::unsupported("it keeps private state"))
            } else {
                Ok(Transition { flow, writes: frame.writes })
            }
        };
        let paths = recorder.explore(run).map_err(|obstacle| format!("it {}; {}", obstacle.what, obstacle.advice))?;
        for path in paths.leaves() {
            if let Err(fault) = path
                && fault.kind() == FaultKind::Unsupported
            {
                return Err(fault.message().to_owned());
            }
        }
        Ok(Self { terms: recorder.terms.take(), inputs: inputs.take(), paths })
    }
}

struct SymbolicFrame<'a, 'ir> {
    stmt: StmtRef<'ir>,
    yielded: Option<StmtRef<'ir>>,
    recorder: &'a Recorder,
    inputs: &'a RefCell<Vec<Value>>,
    writes: Vec<(Value, Source)>,
    keeps_state: bool,
}

impl SymbolicFrame<'_, '_> {
    fn source(&self, value: Value) -> Source {
        match self.writes.iter().find(|(target, _)| *target == value) {
            Some(&(_, source)) => source,
            None => Source::Value(value),
        }
    }

    fn write(&mut self, value: Value, source: Source) {
        self.writes.retain(|(target, _)| *target != value);
        self.writes.push((value, source));
    }
}

impl Registers for SymbolicFrame<'_, '_> {
    fn concrete(&self, _: Value) -> Option<&Datum> {
        None
    }

    fn kept_datum(&self, _: usize) -> Option<Datum> {
        None
    }

    fn keep_datum(&mut self, _: usize, _: Datum) {
        self.keeps_state = true;
    }
}

impl<'ir> ControlFrame<'ir> for SymbolicFrame<'_, 'ir> {
    fn stmt(&self) -> StmtRef<'ir> {
        self.stmt
    }

    fn yielded(&self) -> Option<StmtRef<'ir>> {
        self.yielded
    }

    fn datum(&self, value: Value) -> Result<Datum, Fault> {
        let ty = self.stmt.ir().ty(value);
        match self.source(value) {
            Source::Poison => Ok(Datum::Poison),
            Source::Term(id) => Ok(super::term::with_bits(ty, self.recorder.terms.borrow().to_int(id))),
            Source::Value(read) => {
                let mut inputs = self.inputs.borrow_mut();
                let position = inputs.iter().position(|&input| input == read).unwrap_or(inputs.len());
                if position == inputs.len() {
                    inputs.push(read);
                }
                self.recorder
                    .input(position, ty)
                    .ok_or_else(|| Fault::unsupported(format!("it reads a `{ty}`, which is no number")))
            }
        }
    }

    fn set_datum(&mut self, value: Value, datum: Datum) {
        let source = match self.recorder.output(&datum, self.stmt.ir().ty(value)) {
            Some(id) => Source::Term(id),
            None => Source::Poison,
        };
        self.write(value, source);
    }

    fn assign(&mut self, targets: &mut dyn Iterator<Item = Value>, sources: &mut dyn Iterator<Item = Value>) {
        let sources: Vec<Source> = sources.map(|source| self.source(source)).collect();
        for (target, source) in targets.zip(sources) {
            self.write(target, source);
        }
    }
}
