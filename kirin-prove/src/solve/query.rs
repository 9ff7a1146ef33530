//! Whether some values make all of some conditions true. Earlier answers are tried before the SAT solver.

use std::collections::VecDeque;

use batsat::{SolverInterface, lbool};
use kirin_core::Int;
use rustc_hash::{FxHashMap, FxHashSet};

use super::circuit::Circuit;
use super::{Node, Term, Terms};

/// How many models are kept, to be tried on later questions.
const MODELS: usize = 32;
/// A circuit starts afresh once it has this many gates that are of no use, since each model must give them all a value.
const SPARE_GATES: usize = 1_500;
/// What making a gate counts as, in propagations.
const WORK_A_GATE: u64 = 8;

/// A term of one bit, and the value that it must have.
pub type Literal = (Term, bool);

/// Values for the unknowns, and those of the terms that were asked for. An unknown that nothing has set is 0.
#[derive(Clone, Default)]
pub struct Model(FxHashMap<Term, Int>);

impl Model {
    pub fn value(&mut self, terms: &Terms, term: Term) -> Int {
        terms.in_order(
            term,
            &mut self.0,
            |values, term| values.contains_key(&term),
            |values, term| {
                let value = match terms.node(term) {
                    Node::Unknown(_, width) => Int::zero(*width),
                    Node::Constant(value) => value.clone(),
                    Node::Apply(primitive, a, b) => primitive.apply(&values[a], &values[b]),
                };
                values.insert(term, value);
            },
        );
        self.0[&term].clone()
    }

    fn meets(&mut self, terms: &Terms, literals: &[Literal]) -> bool {
        literals.iter().rev().all(|&(term, truth)| self.value(terms, term).is_one() == truth)
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Answer {
    /// [`Solver::model`] has the values.
    Possible,
    Impossible,
    OutOfWork,
}

pub struct Solver {
    circuit: Circuit,
    /// The size of the circuit after its first question.
    needed: usize,
    /// The latest first; there is always one.
    models: VecDeque<Model>,
    /// Conditions that cannot all hold, under each of them.
    conflicts: FxHashMap<Literal, Vec<Vec<Literal>>>,
    /// For one question.
    most_gates: u64,
    /// In propagations.
    pub work: u64,
}

impl Solver {
    pub fn new() -> Self {
        Self {
            circuit: Circuit::new(),
            needed: 0,
            models: [Model::default()].into(),
            conflicts: FxHashMap::default(),
            most_gates: u64::MAX,
            work: 0,
        }
    }

    /// A solver that gives up on a question whose circuit alone would take more than `work` to build.
    pub fn with_circuit_budget(work: u64) -> Self {
        Self { most_gates: work / WORK_A_GATE, ..Self::new() }
    }

    /// The values that met the last possible question.
    pub fn model(&mut self) -> &mut Model {
        &mut self.models[0]
    }

    /// It gives up once `work` has passed `limit`.
    pub fn ask(&mut self, terms: &Terms, literals: &[Literal], limit: u64) -> Answer {
        let mut known = literals.last().and_then(|last| self.conflicts.get(last)).into_iter().flatten();
        if known.any(|conflict| conflict.iter().all(|literal| literals.contains(literal))) {
            return Answer::Impossible;
        }
        if let Some(model) =
            self.models.iter_mut().position(|model| model.meets(terms, literals)).and_then(|at| self.models.remove(at))
        {
            self.models.push_front(model);
            return Answer::Possible;
        }
        if self.circuit.size() > 2 * self.needed + SPARE_GATES {
            self.circuit = Circuit::new();
        }
        let (before, circuit) = (self.circuit.size(), &mut self.circuit);
        let mut assumed = Vec::new();
        for &(term, truth) in literals {
            match circuit.word_within(terms, term, self.most_gates) {
                Some(word) => assumed.push(word[0] ^ !truth),
                None => break,
            }
        }
        self.needed = if before == 0 { circuit.size() } else { self.needed };
        self.work += WORK_A_GATE * (circuit.size() - before) as u64;
        if assumed.len() < literals.len() {
            return Answer::OutOfWork;
        }
        for conflicts in (7..).map(|power: u32| 1 << power.min(12)) {
            let spent = circuit.solver.num_propagations();
            circuit.solver.cb().0.set(conflicts);
            let found = circuit.solver.solve_limited(&assumed);
            self.work += circuit.solver.num_propagations() - spent;
            if found == lbool::TRUE {
                let bit = |value: Int, &bit| {
                    value.shift_left(1) | value.like((circuit.solver.value_lit(bit) == lbool::TRUE).into())
                };
                let values = circuit
                    .unknowns
                    .iter()
                    .map(|(term, bits)| (*term, bits.iter().rev().fold(Int::zero(bits.len() as u32), bit)));
                self.models.push_front(Model(values.collect()));
                self.models.truncate(MODELS);
                return Answer::Possible;
            } else if found == lbool::FALSE {
                let core: FxHashSet<_> = circuit.solver.unsat_core().iter().map(|bit| bit.var()).collect();
                let is_needed = |(_, bit): &(&Literal, &batsat::Lit)| core.is_empty() || core.contains(&bit.var());
                let conflict: Vec<Literal> =
                    literals.iter().zip(&assumed).filter(is_needed).map(|(&literal, _)| literal).collect();
                conflict.iter().for_each(|&literal| self.conflicts.entry(literal).or_default().push(conflict.clone()));
                return Answer::Impossible;
            } else if self.work > limit {
                break;
            }
        }
        Answer::OutOfWork
    }
}
