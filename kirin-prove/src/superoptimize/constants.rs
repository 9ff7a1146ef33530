//! The constants that are worth trying in an answer. Nothing here knows a dialect: they only have to be right often.

use fastrand::Rng;
use kirin_core::{Int, SIGNED, UNSIGNED};

use super::slice::Slice;

/// A random number that is often small, at an edge, near one of `constants`, or near one that was `drawn` before.
pub fn telling_number(random: &mut Rng, width: u32, constants: &[Int], drawn: &[Int]) -> Int {
    let noise = Int::new(width, random.i128(..));
    let near = Int::new(width, random.i128(-1..=1));
    let place = random.u32(..width);
    match random.u8(..12) {
        0 => near,
        1 => Int::new(width, random.i128(0..8)),
        2 | 3 => Int::new(width, place.into()),
        4 => Int::new(width, 1).shift_left(place) + near,
        5 => Int::min_signed(width) + near,
        6 if let Some(constant) = random.choice(constants) => constant.resize(width, SIGNED) + near,
        7 if let Some(other) = random.choice(drawn) => other.resize(width, SIGNED) + near,
        8 => noise.shift_right_signed(place),
        _ => noise,
    }
}

fn push_new(list: &mut Vec<Int>, numbers: impl IntoIterator<Item = Int>) {
    for number in numbers {
        if !list.contains(&number) {
            list.push(number);
        }
    }
}

fn own(slice: &Slice, width: u32) -> Vec<Int> {
    let mut own = Vec::new();
    for number in slice.constants() {
        push_new(&mut own, [number.resize(width, SIGNED), number.resize(width, UNSIGNED)]);
    }
    own
}

/// 0, 1, -1, the slice's own, and the place of the sign.
pub fn plain(slice: &Slice, width: u32) -> Vec<Int> {
    let mut all = Vec::new();
    push_new(&mut all, [0, -1, 1].map(|number| Int::new(width, number)));
    push_new(&mut all, own(slice, width));
    push_new(&mut all, [Int::new(width, i128::from(width) - 1)]);
    all
}

/// The plain ones, then `seen` in the samples, then the slice's own: negated, as shifts and as masks, and combined.
pub fn derived(slice: &Slice, width: u32, widths: &[u32], seen: Vec<Int>) -> Vec<Int> {
    let mut all = plain(slice, width);
    let [one, ones, places] = [1, -1, width.into()].map(|number| Int::new(width, number));
    push_new(&mut all, seen);
    let own = own(slice, width);
    for (position, a) in own.iter().enumerate() {
        push_new(&mut all, [!a, -a]);
        for b in &own[..position] {
            push_new(&mut all, [a + b, a - b, b - a, a ^ b, a | b, a & b]);
        }
    }
    for &other in widths.iter().filter(|&&other| other < width && other > 1) {
        let narrow = one.like(other.into());
        push_new(&mut all, [!(&ones << &narrow), &places - &narrow, &narrow - &one, narrow]);
    }
    push_new(&mut all, [Int::min_signed(width), Int::max_signed(width)]);
    for a in &own {
        if a.is_below(width) {
            push_new(&mut all, [&one << a, &ones << a, &ones >> a, !(&ones << a), &places - a]);
            for b in &own {
                push_new(&mut all, [b << a, b >> a, b.shift_right(a, SIGNED)]);
            }
        }
        push_new(&mut all, [a.cttz(), a + &one, a - &one]);
    }
    for a in &own {
        for b in &own {
            push_new(&mut all, [a * b, a & !b]);
            push_new(&mut all, a.div_rem(b, SIGNED).map(|(quotient, _)| quotient));
        }
    }
    all
}

/// The least and the most of some numbers, unsigned and signed.
fn extremes<'a>(mut numbers: impl Iterator<Item = &'a Int>) -> Vec<Int> {
    let Some(first) = numbers.next() else { return Vec::new() };
    let mut found = vec![first.clone(); 4];
    for number in numbers {
        for (pair, is_signed) in found.chunks_mut(2).zip([UNSIGNED, SIGNED]) {
            pair[0] = pair[0].lesser(number, is_signed);
            pair[1] = pair[1].greater(number, is_signed);
        }
    }
    found
}

/// The constants that one statement might combine with a value, so as to give what is wanted. `pairs` are the two on
/// each sample.
pub fn fitting(pairs: &[(Int, Int)]) -> Vec<Int> {
    let Some((given, wanted)) = pairs.first() else { return Vec::new() };
    if wanted.width() == 1 && given.width() > 1 {
        fitting_comparison(pairs)
    } else if wanted.width() == given.width() {
        fitting_arithmetic(pairs)
    } else {
        Vec::new()
    }
}

/// A comparison holds up to its bound, or fails at one value.
fn fitting_comparison(pairs: &[(Int, Int)]) -> Vec<Int> {
    let mut all = Vec::new();
    push_new(&mut all, extremes(given_where(pairs, true)));
    push_new(&mut all, given_where(pairs, false).next().cloned());
    all
}

/// The values on the samples on which a condition is wanted, with this outcome.
fn given_where(pairs: &[(Int, Int)], holds: bool) -> impl Iterator<Item = &Int> {
    pairs.iter().filter(move |(_, wanted)| wanted.width() == 1 && wanted.is_one() == holds).map(|(given, _)| given)
}

/// There is at least one pair, and all numbers have one width.
fn fitting_arithmetic(pairs: &[(Int, Int)]) -> Vec<Int> {
    let (first, first_wanted) = &pairs[0];
    let mut given_bits = first.like(0);
    let mut wanted_bits = first.like(0);
    let mut added_bits = first.like(0);
    for (given, wanted) in pairs {
        given_bits = given_bits | given;
        wanted_bits = wanted_bits | wanted;
        added_bits = added_bits | (wanted & !given);
    }
    let mut all = Vec::new();
    push_new(&mut all, [first_wanted - first, first_wanted + first, first_wanted ^ first, added_bits]);

    // A minimum or a maximum gives its bound wherever it changes anything.
    let changed = || pairs.iter().filter(|(given, wanted)| given != wanted);
    push_new(&mut all, changed().next().map(|(_, wanted)| wanted.clone()));

    // A shift moves the lowest bit, or the highest that differs from the sign.
    let magnitude = |int: &Int| if int.is_negative() { !int } else { int.clone() };
    if let Some((given, wanted)) = changed().max_by_key(|(_, wanted)| magnitude(wanted).count_ones()) {
        let signed_distance = magnitude(wanted).ctlz() - magnitude(given).ctlz();
        push_new(&mut all, [wanted.cttz() - given.cttz(), wanted.ctlz() - given.ctlz(), signed_distance]);
    }

    // A product is least likely to have wrapped on the smallest value.
    let nonzero = pairs.iter().filter(|(given, _)| !given.is_zero());
    if let Some((given, wanted)) = nonzero.max_by_key(|(given, _)| given.leading_zeros()) {
        push_new(&mut all, wanted.div_rem(given, SIGNED).map(|(factor, _)| factor));
    }

    push_new(&mut all, [&wanted_bits | !given_bits, wanted_bits]);
    all
}

/// For the first of two statements on an input: what [`fitting`] gives, the start of a range to subtract, and masks of
/// its bits.
pub fn preparing(pairs: &[(Int, Int)], demanded: &Int) -> Vec<Int> {
    let mut all = vec![demanded.clone(), !demanded, demanded.cttz(), demanded.ctlz()];
    for holds in [true, false] {
        push_new(&mut all, extremes(given_where(pairs, holds)).iter().step_by(2).map(|least| -least));
        if let Some(first) = given_where(pairs, holds).next() {
            let varying = given_where(pairs, holds).fold(first.like(0), |varying, given| varying | (given ^ first));
            push_new(&mut all, [!varying]);
        }
    }
    push_new(&mut all, fitting(pairs));
    all
}
