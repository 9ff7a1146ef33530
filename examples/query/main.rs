//! A query is optimized by its dialect's rules, compiled from its meanings, and run over a million rows. Beside it runs
//! the same expression, written by hand.
//!
//! Run it with `cargo run --release -p kirin-jit-tests --example query`.

mod dialect;

use std::hint::black_box;
use std::time::{Duration, Instant};

use kirin_fold::Pipeline;
use kirin_fold::prelude::*;
use kirin_jit::Jit;

use dialect::{NULL, Query};

const ROWS: usize = 1_000_000;

fn parse() -> Result<Ir, Error> {
    Ir::parse(&kirin_dialects::all().with::<Query>(), include_str!("query.mlir"))
}

/// The query's own rules run first. After lowering, those of `arith` drop the tests for null that repeat.
fn optimize(ir: &mut Ir) -> Result<(), Error> {
    let passes = Pipeline::new()
        .then(Pass::Inline)
        .then(Pass::Saturate)
        .then(kirin_dialects::by_meaning::lower())
        .then(Pass::Saturate);
    passes.run(&Optimizer::new(ir.group()), ir)?;
    Ok(())
}

type Scan = fn(&[i64], &[i64], &[i64], &mut [i64]);

fn by_hand(price: i64, quantity: i64, discount: i64) -> Option<i64> {
    let known = |value: i64| (value != NULL).then_some(value);
    let mut total = known(known(price)?.checked_mul(known(quantity)?)?)?;
    if quantity >= 10 {
        total = known(total.checked_sub(known(known(discount).unwrap_or(0).checked_mul(2)?)?)?)?;
    }
    total.checked_div(quantity)
}

fn scan_by_hand(prices: &[i64], quantities: &[i64], discounts: &[i64], results: &mut [i64]) {
    for (((&price, &quantity), &discount), result) in prices.iter().zip(quantities).zip(discounts).zip(results) {
        *result = by_hand(price, quantity, discount).unwrap_or(-1);
    }
}

/// Numbers below `limit`, of which one in twenty is null, and one in a thousand huge.
fn column(seed: u64, limit: i64, rows: usize) -> Vec<i64> {
    let mut random = fastrand::Rng::with_seed(seed);
    let cell = |_| match random.u32(..1000) {
        0 => random.i64(..),
        1..=50 => NULL,
        _ => random.i64(0..limit),
    };
    (0..rows).map(cell).collect()
}

fn columns(rows: usize) -> [Vec<i64>; 3] {
    [column(1, 10_000, rows), column(2, 50, rows), column(3, 100, rows)]
}

/// The least time of several runs.
fn time(mut run: impl FnMut() -> Result<(), Error>) -> Result<Duration, Error> {
    let mut least = Duration::MAX;
    for _ in 0..9 {
        let start = Instant::now();
        run()?;
        least = least.min(start.elapsed());
    }
    Ok(least)
}

fn main() -> Result<(), Error> {
    let start = Instant::now();
    let mut ir = parse()?;
    optimize(&mut ir)?;
    let scan = Jit::new(&ir)?.function::<Scan>("scan")?;
    println!("read, optimized and compiled in {:.1?}", start.elapsed());

    let [prices, quantities, discounts] = columns(ROWS);
    let [mut ours, mut theirs] = [vec![0; ROWS], vec![0; ROWS]];
    let compiled = time(|| Ok(scan.call(&prices, &quantities, &discounts, &mut ours)?))?;
    let written = time(|| {
        scan_by_hand(black_box(&prices), &quantities, &discounts, black_box(&mut theirs));
        Ok(())
    })?;
    assert_eq!(ours, theirs);
    let [compiled, written] = [compiled, written].map(|time| time.as_nanos() as f64 / ROWS as f64);
    println!("{compiled:.1} ns a row compiled, {written:.1} ns by hand: {:.2}×", compiled / written);
    Ok(())
}

#[test]
fn the_rules_are_right() {
    kirin_fold::check::<Query>().unwrap();
}

#[test]
fn the_compiled_query_gives_what_the_written_one_does() {
    let [prices, quantities, discounts] = columns(50_000);
    let mut expected = vec![0; prices.len()];
    scan_by_hand(&prices, &quantities, &discounts, &mut expected);
    let mut optimized = parse().unwrap();
    optimize(&mut optimized).unwrap();
    for ir in [parse().unwrap(), optimized] {
        let mut results = vec![0; prices.len()];
        Jit::new(&ir)
            .unwrap()
            .function::<Scan>("scan")
            .unwrap()
            .call(&prices, &quantities, &discounts, &mut results)
            .unwrap();
        assert!(results == expected);
    }
}
