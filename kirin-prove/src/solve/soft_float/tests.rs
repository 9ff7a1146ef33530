//! The soft-float routine, held to `rustc_apfloat`.

use std::cmp::Ordering;

use kirin_core::__prover::FloatPrimitive::{self, *};
use kirin_core::{Float, FloatFormat, Int, Rounding};
use rustc_apfloat::Float as _;
use rustc_apfloat::ieee::Float8E5M2 as Byte;

use super::{Layout, apply};

const ROUNDINGS: [Rounding; 5] =
    [Rounding::NearestEven, Rounding::Downward, Rounding::Upward, Rounding::TowardZero, Rounding::NearestAway];

#[test]
fn agrees_on_all_pairs_of_an_eight_bit_format() {
    let layout = Layout { exponent: 5, precision: 3, stores_leading_bit: false };
    let bits = |float: Byte| if float.is_nan() { Byte::NAN.to_bits() } else { float.to_bits() };
    let mut random = fastrand::Rng::with_seed(3);
    for pair in 0..1u128 << 16 {
        let all = [pair >> 8, pair & 255, random.u128(..256)];
        let [a, b, c] = all.map(Byte::from_bits);
        let operands = all.map(|bits| Int::from_bits(8, bits));
        for (primitive, expected) in [
            (Add, bits((a + b).value)),
            (Sub, bits((a - b).value)),
            (Mul, bits((a * b).value)),
            (Div, bits((a / b).value)),
            (Rem, bits((a % b).value)),
            (MulAdd, bits(a.mul_add(b, c).value)),
            (Less, (a.partial_cmp(&b) == Some(Ordering::Less)).into()),
            (Equal, (a == b).into()),
        ] {
            let actual = apply(primitive, layout, &operands, &Int::zero(8));
            assert_eq!(actual.to_u128(), Some(expected), "{primitive:?} of {all:02x?}");
        }
    }
}

/// Mostly with an exponent and a fraction at their edges, or near `near`, where sums cancel and round.
pub(in crate::solve) fn edge_case(format: FloatFormat, near: Option<&Int>, random: &mut fastrand::Rng) -> Int {
    let layout = Layout::from(format);
    let fraction_width = layout.precision - 1;
    let highest = (1i128 << layout.exponent) - 1;
    let reach = i128::from(layout.precision) + 3;
    let centre = match near {
        Some(near) if random.bool() => {
            near.shift_right_unsigned(format.width() - 1 - layout.exponent).to_u128().unwrap() as i128 & highest
        }
        _ => random.choice([0, highest / 4, highest / 2, highest / 2 + reach, highest]).unwrap(),
    };
    let offset = if random.bool() { random.i128(-1..=1) } else { random.i128(-reach..=reach) };
    let exponent = (centre + offset).clamp(0, highest) as u128;
    let mut power = || 1u128 << random.u32(..fraction_width);
    let sparse = [0, u128::MAX, power(), power() - 1, power() | 1, power() | power(), !power()];
    let fraction = if random.u8(..4) == 0 { random.u128(..) } else { random.choice(sparse).unwrap() };
    let magnitude = exponent << fraction_width | fraction & ((1 << fraction_width) - 1);
    layout.pack(&random.bool().into(), &Int::from_bits(layout.exponent + fraction_width, magnitude))
}

/// Each primitive, with one rounding, format and width, and with operands for it.
pub(in crate::solve) fn cases(format: FloatFormat, random: &mut fastrand::Rng) -> Vec<(FloatPrimitive, Vec<Int>)> {
    let a = edge_case(format, None, random);
    let b = edge_case(format, Some(&a), random);
    let product = Mul.apply(format, &[a.clone(), b.clone()]);
    let c =
        if random.u8(..4) == 0 { Negate.apply(format, &[product]) } else { edge_case(format, Some(&product), random) };
    let rounding = random.choice(ROUNDINGS).unwrap();
    let width = random.choice([1, 2, 8, 11, 24, 32, 54, 64, 129, 200]).unwrap();
    let is_signed = random.bool();
    let mut power = || Int::new(width, 1).shift_left(random.u32(..width));
    let int = power() + power() - power();

    let mut unary = vec![Negate, Round(rounding), ToInt(width, is_signed), FitsInt(width, is_signed)];
    unary.extend([IsNan, IsInfinite, IsZero, IsNormal, IsNegative]);
    unary.extend(FloatFormat::ALL.iter().filter(|&&to| to != format).map(|&to| Convert(to, rounding)));
    let mut cases = vec![(FromInt(is_signed), vec![int]), (MulAdd, vec![a.clone(), b.clone(), c])];
    cases.extend(unary.into_iter().map(|primitive| (primitive, vec![a.clone()])));
    cases.extend([Add, Sub, Mul, Div, Rem, Less, Equal].map(|primitive| (primitive, vec![a.clone(), b.clone()])));
    cases
}

#[test]
fn agrees_on_the_edge_cases_of_every_format() {
    let mut random = fastrand::Rng::with_seed(4);
    for &format in FloatFormat::ALL {
        for _ in 0..if format.width() > 64 { 400 } else { 1500 } {
            for (primitive, operands) in cases(format, &mut random) {
                let mut expected = primitive.apply(format, &operands);
                if let Some(to) = primitive.nan_format(format)
                    && Float::with_bits(to, &expected).is_nan()
                {
                    expected = Float::nan(to).bits();
                }
                let actual = apply(primitive, format.into(), &operands, &expected.like(0));
                let shown: Vec<_> = operands.iter().map(Int::to_u128).collect();
                assert_eq!(actual.to_u128(), expected.to_u128(), "{primitive:?} in {format:?} of {shown:x?}");
                assert_eq!(actual, expected);
            }
        }
    }
}
