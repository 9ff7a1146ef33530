//! A closure folder beside the same rules written by hand, under the same driver.

mod by_hand;
mod closures;
pub mod ring;

use std::time::Instant;

use kirin_core::{Group, Ir};
use kirin_fold::{Optimizer, Pass};

use crate::Result;
use crate::bench::Bench;
use crate::inputs::identities;
use crate::measure::median;
use crate::table::{header, row};

/// The dialects of the input, with no rules for `ring`.
pub fn group() -> Group {
    kirin_dialects::all().with::<ring::Ring>()
}

pub fn run(bench: &Bench) -> Result {
    let size = bench.scaled(500_000);
    println!("\n## Folders\n\nFive rules on about {size} statements. Wall time of canonicalization alone.");
    println!("Both sides must give the same IR.");
    let mut text = Vec::new();
    identities::functions(&mut text, size)?;
    let text = String::from_utf8(text)?;
    let groups = [group().with::<closures::Closures>(), group().with::<by_hand::ByHand>()];
    let mut times = [Vec::new(), Vec::new()];
    let mut firings = 0;
    for _ in 0..bench.settings.runs {
        let mut results = Vec::new();
        for (group, times) in groups.iter().zip(&mut times) {
            let mut ir = Ir::parse(group, &text)?;
            let optimizer = Optimizer::new(group);
            let start = Instant::now();
            let report = optimizer.run(Pass::Canonicalize, &mut ir)?;
            times.push(start.elapsed().as_secs_f64());
            firings = report.firings().map(|(_, count)| count).sum();
            results.push(ir.to_string());
        }
        if results[0] != results[1] {
            return Err("the closures and the rules written by hand give different IR".into());
        }
    }
    let [closures, by_hand] = times.map(median);
    let ratio = format!("{:.2}×", closures / by_hand);
    header(&["Firings", "`folder![..]`", "By hand", "Time ratio"]);
    row(&[&firings.to_string(), &format!("{closures:.3} s"), &format!("{by_hand:.3} s"), &ratio]);
    Ok(())
}
