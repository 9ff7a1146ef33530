//! The circuits and the table of terms, held to `Int`.

use batsat::{SolverInterface, lbool};
use kirin_core::__prover::FloatPrimitive;
use kirin_core::__prover::Primitive::{self, *};
use kirin_core::{Float, FloatFormat, Int};

use super::circuit::Circuit;
use super::{Answer, Solver, Term, Terms, soft_float};

fn primitives(width: u32) -> Vec<Primitive> {
    let signed = |sign| {
        let resized = [1, width.max(2) - 1, width + 2].map(|to| Resize(to, sign));
        [ShiftRight(sign), Quotient(sign), Remainder(sign), Lesser(sign), Greater(sign), Less(sign), ProductFits(sign)]
            .into_iter()
            .chain(resized)
    };
    [Add, Sub, Mul, And, Or, Xor, ShiftLeft, CountOnes, FillDown, Equal]
        .into_iter()
        .chain(signed(false))
        .chain(signed(true))
        .collect()
}

/// Each pair is forced on the circuit, which must then allow no result but `Int`'s.
fn assert_circuits_agree(width: u32, pairs: &[(Int, Int)]) {
    for primitive in primitives(width) {
        let mut terms = Terms::default();
        let mut circuit = Circuit::new();
        let a = terms.unknown(0, width);
        let b = terms.unknown(1, width);
        let result = terms.apply(primitive, a, b);
        let [a, b, result] = [a, b, result].map(|term| circuit.word(&terms, term));
        let bits = |word: &[batsat::Lit], value: &Int| -> Vec<_> {
            (0..)
                .zip(word)
                .map(|(place, &bit)| bit ^ value.shift_right_unsigned(place).resize(1, false).is_zero())
                .collect()
        };
        for (x, y) in pairs {
            circuit.solver.cb().left.set(u64::MAX);
            assert_eq!(circuit.solver.solve_limited(&[bits(&a, x), bits(&b, y)].concat()), lbool::TRUE);
            let expected = bits(&result, &primitive.apply(x, y));
            assert!(
                expected.iter().all(|&bit| circuit.solver.value_lit(bit) == lbool::TRUE),
                "{primitive:?} of {x:?} and {y:?}"
            );
        }
    }
}

#[test]
fn circuits_agree_on_all_narrow_values() {
    for width in 1..=5 {
        let all = || (0..1 << width).map(move |value| Int::new(width, value));
        assert_circuits_agree(width, &all().flat_map(|x| all().map(move |y| (x.clone(), y))).collect::<Vec<_>>());
    }
}

#[test]
fn circuits_agree_on_wide_values() {
    let mut random = fastrand::Rng::with_seed(1);
    for width in [12, 33, 64, 70] {
        let mut value = || Int::new(width, random.i128(..) >> random.u32(128 - width..128));
        assert_circuits_agree(width, &(0..40).map(|_| (value(), value())).collect::<Vec<_>>());
    }
}

#[test]
fn a_simplified_term_has_the_value_of_what_it_was_made_from() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..600 {
        let width = 1 + round % 5;
        let mut terms = Terms::default();
        let mut solver = Solver::new();
        let mut made: Vec<(Term, Int)> =
            (0..3).map(|number| (terms.unknown(number, width), Int::new(width, random.i128(..)))).collect();
        let fixed: Vec<_> = made.iter().map(|(term, value)| (*term, terms.of_int(value))).collect();
        let fixed: Vec<_> = fixed.into_iter().map(|(term, value)| (terms.apply(Equal, term, value), true)).collect();
        assert_eq!(solver.check(&terms, &fixed, u64::MAX), Answer::Sat);
        made.extend([0, 1, -1, 2].map(|value| Int::new(width, value)).map(|value| (terms.of_int(&value), value)));
        let model = solver.model();
        let mut zeros = Vec::new();
        for _ in 0..150 {
            let (a, x) = made[random.usize(..made.len())].clone();
            let (b, y) = random
                .choice(made.iter().filter(|other| other.1.width() == x.width()).collect::<Vec<_>>())
                .unwrap()
                .clone();
            let primitive = if random.bool() {
                random.choice([Add, Sub, Mul, Equal])
            } else {
                random.choice(primitives(x.width()))
            }
            .unwrap();
            let (b, y) = if matches!(primitive, Resize(..) | CountOnes | FillDown) { (a, x.clone()) } else { (b, y) };
            let term = terms.apply(primitive, a, b);
            let value = primitive.apply(&x, &y);
            assert_eq!(model.value(&terms, term), value, "{primitive:?} in round {round}");
            if let Some(difference) = terms.difference(term) {
                assert!(value.is_one() || !difference.follows_from(&zeros), "round {round}");
                if value.is_one() {
                    zeros.push(difference);
                }
            }
            made.push((term, value));
        }
    }
}

#[test]
fn the_circuit_and_the_term_of_a_float_operation_have_its_value() {
    let mut random = fastrand::Rng::with_seed(5);
    for format in [FloatFormat::F16, FloatFormat::BF16, FloatFormat::F32].repeat(4) {
        for (primitive, values) in soft_float::tests::cases(format, &mut random) {
            if primitive == FloatPrimitive::Rem && format != FloatFormat::F16 {
                continue;
            }
            let mut terms = Terms::default();
            let mut operands = Vec::new();
            let mut fixed = Vec::new();
            for (number, value) in (0..).zip(&values) {
                let (unknown, value) = (terms.unknown(number, value.width()), terms.of_int(value));
                operands.push(terms.to_int(unknown));
                fixed.push((terms.apply(Equal, unknown, value), true));
            }
            let result = terms.apply_float(primitive, format, &operands);
            let expected = primitive.apply(format, &values);
            let is_right = match primitive.nan_format(format) {
                Some(to) if Float::with_bits(to, &expected).is_nan() => {
                    terms.apply_float(FloatPrimitive::IsNan, to, &[terms.to_int(result)])
                }
                _ => {
                    let expected = terms.of_int(&expected);
                    terms.apply(Equal, result, expected)
                }
            };
            let mut solver = Solver::new();
            assert_eq!(solver.check(&terms, &fixed, u64::MAX), Answer::Sat);
            assert!(solver.model().value(&terms, is_right).is_one(), "{primitive:?} of {values:?}");
            fixed.push((is_right, false));
            assert_eq!(solver.check(&terms, &fixed, u64::MAX), Answer::Unsat, "{primitive:?} of {values:?}");
        }
    }
}

#[test]
fn a_float_term_in_normal_form_has_the_value_of_what_it_was_made_from() {
    use FloatPrimitive::{Add, Div, IsNan, IsZero, Less, Mul, Negate, Rem, Sub};
    let mut random = fastrand::Rng::with_seed(6);
    for &format in FloatFormat::ALL.repeat(40).iter() {
        let mut terms = Terms::default();
        let mut made = Vec::new();
        let mut fixed = Vec::new();
        for number in 0..3 {
            let value = soft_float::tests::edge_case(format, None, &mut random);
            let (unknown, constant) = (terms.unknown(number, format.width()), terms.of_int(&value));
            fixed.push((terms.apply(Equal, unknown, constant), true));
            made.push((terms.to_int(unknown), value));
        }
        let mut solver = Solver::new();
        assert_eq!(solver.check(&terms, &fixed, u64::MAX), Answer::Sat);
        made.extend(
            [0.0, -0.0, 1.0, -1.0, 2.0]
                .map(|number| Float::new(format, number).bits())
                .map(|bits| (bits.clone(), bits)),
        );
        for _ in 0..100 {
            let primitive =
                random.choice([Add, Add, Sub, Sub, Mul, Div, Rem, Negate, Negate, Less, IsZero, IsNan]).unwrap();
            let count = if matches!(primitive, Negate | IsZero | IsNan) { 1 } else { 2 };
            let mut pick = || made[random.usize(..made.len()).min(random.usize(..made.len()))].clone();
            let (operands, values): (Vec<Int>, Vec<Int>) = (0..count).map(|_| pick()).unzip();
            let term = terms.apply_float(primitive, format, &operands);
            let (actual, expected) = (solver.model().value(&terms, term), primitive.apply(format, &values));
            let is_nan = |bits: &Int| bits.width() > 1 && Float::with_bits(format, bits).is_nan();
            assert!(actual == expected || (is_nan(&actual) && is_nan(&expected)), "{primitive:?} of {values:?}");
            if expected.width() > 1 {
                made.push((terms.to_int(term), expected));
            }
        }
    }
}
