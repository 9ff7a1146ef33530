//! Satisfiability: whether some values make all of some conditions true.
//!
//! Successive queries share most of their conditions, so two caches are tried first, as in KLEE. A query that contains
//! a known unsatisfiable core is unsatisfiable, and one that a recent model meets is satisfiable. The rest are
//! bit-blasted into one circuit, and solved incrementally, with the conditions as assumptions.

use std::collections::VecDeque;

use batsat::{Lit, SolverInterface, lbool};
use kirin_core::{Float, Int};
use rustc_hash::{FxHashMap, FxHashSet};

use super::circuit::Circuit;
use super::{Node, Term, Terms};

/// How many models are kept, to be tried on later questions.
const MODELS: usize = 32;
/// A circuit starts afresh once it has this many gates that are of no use, since each model must give them all a value.
const SPARE_GATES: usize = 1_500;
/// What making a gate counts as, in propagations.
const WORK_A_GATE: u64 = 8;
/// How many conflicts the SAT solver may meet before its work is counted. The number doubles from the first to the
/// second.
const FIRST_SLICE: u64 = 1 << 7;
const LONGEST_SLICE: u64 = 1 << 12;

/// A term of one bit, and the value that it must have.
pub type Literal = (Term, bool);

/// Values for the unknowns, and those of the terms that were asked for. An unknown that nothing has set is 0.
#[derive(Clone, Default)]
pub struct Model(FxHashMap<Term, Int>);

impl Model {
    pub fn value(&mut self, terms: &Terms, term: Term) -> Int {
        let is_known = |model: &Self, term| model.0.contains_key(&term);
        terms.postorder(term, self, is_known, |model, term| model.evaluate(terms, term));
        self.0[&term].clone()
    }

    /// The value of an integer that may be symbolic.
    pub fn value_of_int(&mut self, terms: &mut Terms, int: &Int) -> Int {
        let term = terms.of_int(int);
        self.value(terms, term)
    }

    /// Works out the value of a term whose operands have theirs.
    fn evaluate(&mut self, terms: &Terms, term: Term) {
        let values = &mut self.0;
        let value = match terms.node(term) {
            Node::Unknown { width, .. } => Int::zero(*width),
            Node::Constant(value) => value.clone(),
            Node::Apply(primitive, a, b) => primitive.apply(&values[a], &values[b]),
            Node::Float(primitive, format, operands) => {
                let operands: Vec<Int> = operands.iter().map(|operand| values[operand].clone()).collect();
                let bits = primitive.apply(*format, &operands);
                match primitive.nan_format(*format) {
                    // The last operand is the payload.
                    Some(to) if Float::with_bits(to, &bits).is_nan() => {
                        Float::nan(to).bits() | &operands[operands.len() - 1]
                    }
                    _ => bits,
                }
            }
        };
        values.insert(term, value);
    }

    fn meets(&mut self, terms: &Terms, literals: &[Literal]) -> bool {
        literals.iter().rev().all(|&(term, truth)| self.value(terms, term).is_one() == truth)
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Answer {
    /// [`Solver::model`] has the values.
    Sat,
    Unsat,
    /// The work ran out.
    Unknown,
}

pub struct Solver {
    circuit: Circuit,
    /// The size of the circuit after its first question.
    needed: usize,
    /// The latest first; there is always one.
    models: VecDeque<Model>,
    /// Sets of conditions that cannot all hold, under each of their members.
    unsat_cores: FxHashMap<Literal, Vec<Vec<Literal>>>,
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
            unsat_cores: FxHashMap::default(),
            most_gates: u64::MAX,
            work: 0,
        }
    }

    /// A solver that gives up on a question whose circuit alone would take more than `work` to build.
    pub fn with_circuit_budget(work: u64) -> Self {
        Self { most_gates: work / WORK_A_GATE, ..Self::new() }
    }

    /// The values that met the last satisfiable question.
    pub fn model(&mut self) -> &mut Model {
        &mut self.models[0]
    }

    /// It gives up once `work` has passed `limit`.
    pub fn check(&mut self, terms: &Terms, literals: &[Literal], limit: u64) -> Answer {
        if self.has_known_core(literals) {
            return Answer::Unsat;
        }
        if let Some(position) = self.models.iter_mut().position(|model| model.meets(terms, literals))
            && let Some(model) = self.models.remove(position)
        {
            self.models.push_front(model);
            return Answer::Sat;
        }
        let Some(assumptions) = self.bit_blast(terms, literals) else { return Answer::Unknown };

        // The SAT solver can be stopped only by a count of conflicts, so it runs in slices, between which the work is
        // counted.
        let mut conflicts = FIRST_SLICE;
        loop {
            let solver = &mut self.circuit.solver;
            let spent = solver.num_propagations();
            solver.cb().left.set(conflicts);
            let found = solver.solve_limited(&assumptions);
            self.work += solver.num_propagations() - spent;
            if found == lbool::TRUE {
                self.keep_model();
                return Answer::Sat;
            }
            if found == lbool::FALSE {
                self.keep_core(literals, &assumptions);
                return Answer::Unsat;
            }
            if self.work > limit {
                return Answer::Unknown;
            }
            conflicts = LONGEST_SLICE.min(2 * conflicts);
        }
    }

    /// Only the cores with the last literal are looked at, since that is the one that is new.
    fn has_known_core(&self, literals: &[Literal]) -> bool {
        let Some(cores) = literals.last().and_then(|last| self.unsat_cores.get(last)) else { return false };
        cores.iter().any(|core| core.iter().all(|literal| literals.contains(literal)))
    }

    /// The SAT solver's literal for each of `literals`, unless their circuit is too large.
    fn bit_blast(&mut self, terms: &Terms, literals: &[Literal]) -> Option<Vec<Lit>> {
        if self.circuit.size() > 2 * self.needed + SPARE_GATES {
            self.circuit = Circuit::new();
        }
        let before = self.circuit.size();
        let mut assumptions = Vec::new();
        for &(term, truth) in literals {
            let Some(word) = self.circuit.word_within(terms, term, self.most_gates) else { break };
            assumptions.push(word[0] ^ !truth);
        }
        if before == 0 {
            self.needed = self.circuit.size();
        }
        self.work += WORK_A_GATE * (self.circuit.size() - before) as u64;
        if assumptions.len() == literals.len() { Some(assumptions) } else { None }
    }

    fn keep_model(&mut self) {
        let value_of = |bits: &[Lit]| {
            let mut value = Int::zero(bits.len() as u32);
            for &bit in bits.iter().rev() {
                let is_set = self.circuit.solver.value_lit(bit) == lbool::TRUE;
                value = value.shift_left(1) | value.like(is_set.into());
            }
            value
        };
        let values = self.circuit.unknowns.iter().map(|(term, bits)| (*term, value_of(bits))).collect();
        self.models.push_front(Model(values));
        self.models.truncate(MODELS);
    }

    fn keep_core(&mut self, literals: &[Literal], assumptions: &[Lit]) {
        let variables: FxHashSet<_> = self.circuit.solver.unsat_core().iter().map(|bit| bit.var()).collect();
        let mut core = Vec::new();
        for (&literal, bit) in literals.iter().zip(assumptions) {
            if variables.is_empty() || variables.contains(&bit.var()) {
                core.push(literal);
            }
        }
        for &literal in &core {
            self.unsat_cores.entry(literal).or_default().push(core.clone());
        }
    }
}
