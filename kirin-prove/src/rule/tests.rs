//! The search, held to running every input, and to z3.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::panic::Location;
use std::process::{Command, Stdio};
use std::rc::Rc;

use kirin_core::__prover::{
    FloatPrimitive,
    Primitive::{self, *},
    trace::{self, Tracer},
};
use kirin_core::{FloatFormat, Int, Rounding, Type};
use kirin_fold::__prover::{Claim, claims};
use kirin_fold::Checker;

use super::search::{Ending, Search};
use super::types_beside;
use crate::tracing::TracerGuard;

/// Changes one operation of each run, whether a rule or a meaning makes it.
struct Mutant {
    search: Rc<Search>,
    victim: usize,
    operations: Cell<usize>,
    /// If it is there, each unknown takes each value in turn, and no term is made and no solver asked.
    values: Option<RefCell<Vec<Int>>>,
}

impl Mutant {
    fn is_victim(&self) -> bool {
        self.operations.replace(self.operations.get() + 1) == self.victim
    }

    fn plain(&self, int: &Int) -> Int {
        trace::term_of(int)
            .zip(self.values.as_ref())
            .map_or(int.clone(), |(term, values)| values.borrow()[term as usize].clone())
    }

    fn keep(values: &RefCell<Vec<Int>>, value: Int) -> Int {
        let traced = trace::traced(value.width(), values.borrow().len() as u64);
        values.borrow_mut().push(value);
        traced
    }
}

impl Tracer for Mutant {
    fn apply(&self, primitive: Primitive, a: &Int, b: &Int) -> Int {
        let mutated = match primitive {
            Add => Or,
            Sub | Or => Xor,
            Mul | Xor => Add,
            And => Mul,
            ShiftLeft => ShiftRight(kirin_core::UNSIGNED),
            ShiftRight(sign) => ShiftRight(!sign),
            Quotient(sign) => Quotient(!sign),
            Less(sign) => Less(!sign),
            Lesser(sign) => Greater(sign),
            Resize(width, sign) => Resize(width, !sign),
            other => other,
        };
        let primitive = if mutated != primitive && self.is_victim() { mutated } else { primitive };
        match &self.values {
            Some(values) => Self::keep(values, primitive.apply(&self.plain(a), &self.plain(b))),
            None => self.search.apply(primitive, a, b),
        }
    }

    fn apply_float(&self, primitive: FloatPrimitive, format: FloatFormat, operands: &[Int]) -> Int {
        let mutated = match primitive {
            FloatPrimitive::Add => FloatPrimitive::Sub,
            FloatPrimitive::Sub | FloatPrimitive::Mul => FloatPrimitive::Add,
            FloatPrimitive::Div => FloatPrimitive::Mul,
            FloatPrimitive::Negate => FloatPrimitive::Round(Rounding::TowardZero),
            FloatPrimitive::Less => FloatPrimitive::Equal,
            FloatPrimitive::IsNan => FloatPrimitive::IsInfinite,
            FloatPrimitive::IsZero => FloatPrimitive::IsNegative,
            FloatPrimitive::IsNegative | FloatPrimitive::IsInfinite => FloatPrimitive::IsNormal,
            FloatPrimitive::FromInt(sign) => FloatPrimitive::FromInt(!sign),
            FloatPrimitive::Convert(to, _) => FloatPrimitive::Convert(to, Rounding::Upward),
            other => other,
        };
        let primitive = if mutated != primitive && self.is_victim() { mutated } else { primitive };
        let plain: Vec<Int> = operands.iter().map(|operand| self.plain(operand)).collect();
        match &self.values {
            Some(values) => Self::keep(values, primitive.apply(format, &plain)),
            None => self.search.apply_float(primitive, format, operands),
        }
    }

    fn decide(&self, term: u64) -> bool {
        self.values.as_ref().map_or_else(|| self.search.decide(term), |values| values.borrow()[term as usize].is_one())
    }

    fn reveal(&self, int: &Int, caller: &'static Location<'static>) -> Int {
        self.search.reveal(&self.plain(int), caller)
    }

    fn hashed(&self) {}

    fn unknown(&self, width: u32) -> Int {
        // There are too many halves, so they take these: the zeros, 1, -2.5, the infinities, the largest, the smallest
        // and a NaN.
        const HALVES: [i128; 9] = [0, 0x8000, 0x3c00, 0xc100, 0x7c00, 0xfc00, 0x7bff, 1, 0x7e00];
        let number = || if width < 8 { self.search.choose(1 << width) as i128 } else { HALVES[self.search.choose(9)] };
        let each = |values| Self::keep(values, Int::new(width, number()));
        self.values.as_ref().map_or_else(|| self.search.unknown(width), each)
    }

    fn choose(&self, count: usize) -> usize {
        self.search.choose(count)
    }

    fn fork(&self) -> (usize, u32) {
        self.search.fork()
    }

    fn widen(&self, fork: usize, case: u32) {
        self.search.widen(fork, case);
    }

    fn set_watching(&self, is_watching: bool) {
        self.search.set_watching(is_watching);
    }
}

/// Whether the search ends without a failure, and whether any run failed.
fn judge(claim: &Claim<'_>, types: &[Type], victim: usize, is_exhaustive: bool) -> (bool, bool) {
    let search = Search::new();
    let mut has_failed = false;
    let mutant = Rc::new(Mutant {
        search: search.clone(),
        victim,
        operations: Cell::new(0),
        values: is_exhaustive.then(RefCell::default),
    });
    let _guard = TracerGuard::new(mutant.clone());
    let ending = search.explore(&|| 400_000, &mut |_| {
        mutant.operations.set(0);
        if let Some(values) = &mutant.values {
            values.borrow_mut().clear();
        }
        let ran = claim.run(types, &Cell::default(), false);
        has_failed |= matches!(ran, kirin_fold::__prover::PathEnd::Violated(_));
        ran
    });
    (matches!(ending, Ending::Exhausted { .. }), has_failed)
}

#[test]
fn no_mutant_that_some_input_refutes_is_proved() {
    let checker = Checker::new(&kirin_dialects::all());
    let mut refuted = 0;
    let mut proved = 0;
    for (index, claim) in claims(&checker).iter().filter(|claim| claim.is_provable()).enumerate().step_by(2) {
        let victim = index / 2 % 3;
        let (is_proved, _) = judge(claim, &types_beside(2), victim, false);
        let (_, is_wrong) = judge(claim, &types_beside(2), victim, true);
        assert!(!(is_proved && is_wrong), "{} with operation {victim} changed", claim.test().subject());
        refuted += usize::from(is_wrong);
        proved += usize::from(is_proved);
    }
    assert!(refuted > 80 && proved > 80, "{refuted} refuted, {proved} proved");
}

#[test]
fn no_mutant_of_a_float_rule_that_some_input_refutes_is_proved() {
    let types = [FloatFormat::F16.into(), Type::I1, Type::int(4)];
    let mut refuted = 0;
    let mut proved = 0;
    for name in ["arith.float", "arith.cmpf", "arith.sitofp", "math.float"] {
        let checker = Checker::new(&kirin_dialects::all()).only_named(name).unwrap();
        for claim in claims(&checker).iter().filter(|claim| claim.is_fold()) {
            for victim in 0..3 {
                let (is_proved, _) = judge(claim, &types, victim, false);
                let (_, is_wrong) = judge(claim, &types, victim, true);
                assert!(!(is_proved && is_wrong), "{} with operation {victim} changed", claim.test().subject());
                refuted += usize::from(is_wrong);
                proved += usize::from(is_proved);
            }
        }
    }
    assert!(refuted > 10 && proved > 50, "{refuted} refuted, {proved} proved");
}

#[test]
#[ignore = "needs z3"]
fn z3_agrees_that_no_path_is_left() {
    let checker = Checker::new(&kirin_dialects::all());
    let mut queries = Vec::new();
    for (index, claim) in claims(&checker).iter().filter(|claim| claim.is_provable()).enumerate() {
        let search = Search::new();
        let _guard = TracerGuard::new(search.clone());
        search.explore(&|| 100_000, &mut |is_concrete| {
            claim.run(&types_beside([5, 8][index % 2]), &Cell::default(), is_concrete)
        });
        queries.extend(fastrand::Rng::with_seed(index as u64).choose_multiple(search.unsat_queries(), 2));
    }
    let mut z3 = Command::new("z3").arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    z3.stdin.take().unwrap().write_all(queries.concat().as_bytes()).unwrap();
    let answers = String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap();
    assert!(queries.len() > 500 && answers.lines().count() == queries.len(), "{} questions: {answers}", queries.len());
    for (answer, query) in answers.lines().zip(&queries) {
        assert_eq!(answer, "unsat", "{query}");
    }
}
