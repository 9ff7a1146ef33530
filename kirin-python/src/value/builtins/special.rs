//! The functions of `math` that Rust does not take from the platform. Each rounds in the same steps as CPython on
//! glibc, so that the last digit agrees too.

use std::f64::consts::{LN_2, PI};

/// Past this, `x * x + 1` rounds to `x * x`.
const LARGE: f64 = (1 << 28) as f64;

/// `ln(x + sqrt(x² + 1))`, arranged so that nothing cancels or overflows.
pub(crate) fn asinh(x: f64) -> f64 {
    let size = x.abs();
    let root = (x * x + 1.0).sqrt();
    let result = if size > LARGE {
        size.ln() + LN_2
    } else if size > 2.0 {
        (2.0 * size + 1.0 / (root + size)).ln()
    } else {
        (size + x * x / (1.0 + root)).ln_1p()
    };
    result.copysign(x)
}

/// `ln(x + sqrt(x² - 1))`, likewise.
pub(crate) fn acosh(x: f64) -> f64 {
    let excess = x - 1.0;
    if x < 1.0 {
        f64::NAN
    } else if x >= LARGE {
        x.ln() + LN_2
    } else if x > 2.0 {
        (2.0 * x - 1.0 / (x + (x * x - 1.0).sqrt())).ln()
    } else {
        (excess + (2.0 * excess + excess * excess).sqrt()).ln_1p()
    }
}

/// `ln((1 + x) / (1 - x)) / 2`, likewise.
pub(crate) fn atanh(x: f64) -> f64 {
    let size = x.abs();
    let twice = size + size;
    let ratio = if size < 0.5 { twice + twice * size / (1.0 - size) } else { twice / (1.0 - size) };
    (0.5 * ratio.ln_1p()).copysign(x)
}

/// The gap from `|x|` to the next float, or for the greatest to the one before.
pub(crate) fn ulp(x: f64) -> f64 {
    match x.abs() {
        size if !size.is_finite() => size,
        f64::MAX => f64::MAX - f64::MAX.next_down(),
        size => size.next_up() - size,
    }
}

// Lanczos's approximation: Γ(x) = sum(x) · y^(x - ½) / e^y, where y = x + G - ½. The parameters are those that Boost
// publishes for 53 bits, with the sum as a ratio of polynomials, lowest power first.
const G: f64 = 6.02468004077673;
const NUMERATOR: [f64; 13] = [
    23531376880.41076,
    42919803642.6491,
    35711959237.35567,
    17921034426.03721,
    6039542586.352028,
    1439720407.3117216,
    248874557.86205417,
    31426415.585400194,
    2876370.6289353725,
    186056.26539522348,
    8071.672002365816,
    210.82427775157936,
    2.5066282746310002,
];
const DENOMINATOR: [f64; 13] = [
    0.0,
    39916800.0,
    120543840.0,
    150917976.0,
    105258076.0,
    45995730.0,
    13339535.0,
    2637558.0,
    357423.0,
    32670.0,
    1925.0,
    66.0,
    1.0,
];

/// Below this, Γ(x) rounds to 1 / x.
const TINY: f64 = 1e-20;

fn lanczos_sum(x: f64) -> f64 {
    // Horner's rule; in 1 / x where the powers of x might overflow.
    let polynomial = |coefficients: [f64; 13]| {
        if x < 5.0 {
            coefficients.iter().rfold(0.0, |total, next| total * x + next)
        } else {
            coefficients.iter().fold(0.0, |total, next| total / x + next)
        }
    };
    polynomial(NUMERATOR) / polynomial(DENOMINATOR)
}

/// `sin(π x)` for a positive `x`. It is reduced exactly to the nearest multiple of ½ first.
fn sin_pi(x: f64) -> f64 {
    let turn = x % 2.0;
    match (2.0 * turn).round() as u8 {
        0 => (PI * turn).sin(),
        1 => (PI * (turn - 0.5)).cos(),
        2 => (PI * (1.0 - turn)).sin(),
        3 => -(PI * (turn - 1.5)).cos(),
        _ => (PI * (turn - 2.0)).sin(),
    }
}

/// Γ(x), away from its poles.
pub(crate) fn gamma(x: f64) -> f64 {
    let size = x.abs();
    if !x.is_finite() {
        return if x > 0.0 { x } else { f64::NAN };
    }
    if x.fract() == 0.0 && x <= 23.0 {
        // Every factorial up to 22! is a float.
        return (1..x as u32).map(f64::from).product();
    }
    if size < TINY {
        return 1.0 / x;
    }
    if size > 200.0 {
        return if x > 0.0 { f64::INFINITY } else { 0f64.copysign(-sin_pi(size)) };
    }

    let shift = G - 0.5;
    let y = size + shift;
    let rounding_of_y = if size > shift { (y - size) - shift } else { (y - shift) - size };
    let correction = rounding_of_y * G / y;
    // The power may overflow where the result does not, so a large one is applied as two roots.
    let factors = if size < 140.0 { [y.powf(size - 0.5), 1.0] } else { [y.powf(size / 2.0 - 0.25); 2] };
    if x > 0.0 {
        let scale = lanczos_sum(size) / y.exp();
        (scale + correction * scale) * factors[0] * factors[1]
    } else {
        // Euler's reflection formula.
        let scale = -PI / sin_pi(size) / size * y.exp() / lanczos_sum(size);
        (scale - correction * scale) / factors[0] / factors[1]
    }
}

/// `ln |Γ(x)|`, away from its poles.
pub(crate) fn log_gamma(x: f64) -> f64 {
    let size = x.abs();
    if !x.is_finite() {
        return size;
    }
    if x == 1.0 || x == 2.0 {
        return 0.0;
    }
    if size < TINY {
        return -size.ln();
    }
    let of_size = (lanczos_sum(size).ln() - G) + (size - 0.5) * ((size + G - 0.5).ln() - 1.0);
    if x > 0.0 { of_size } else { PI.ln() - sin_pi(size).abs().ln() - size.ln() - of_size }
}
