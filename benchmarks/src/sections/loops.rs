//! What the passes save a loop program.

use crate::bench::Bench;
use crate::inputs::orders::{self, ITEMS, OFFERS};
use crate::process::kirin_opt;
use crate::table::{cpu, header, ratio, row};
use crate::{Result, measure};

const PASSES: [&str; 2] = ["--saturate", "--loop-invariant-code-motion"];

pub fn run(bench: &Bench) -> Result {
    let size = bench.scaled(10_000);
    println!("\n## Loop programs\n\n{size} orders of {ITEMS} items, each also scored against {OFFERS} offers.");
    println!("CPU time of the whole process, passes and JSON included. Both sides must print the same.");
    let listing = bench.write("orders.loopir", |out| out.write_all(orders::LISTING.as_bytes()))?;
    let data = bench.write("orders.json", |out| orders::data(out, size))?;
    let mut commands = [kirin_opt(&listing, &[])?, kirin_opt(&listing, &PASSES)?];
    for command in &mut commands {
        command.arg("--input").arg(&data);
    }
    let [plain, optimized] = measure::alike(bench, commands)?;
    header(&["No pass", &format!("`{}`", PASSES.join(" ")), "Gain"]);
    row(&[&cpu(plain), &cpu(optimized), &ratio(plain, optimized, |run| run.cpu)]);
    Ok(())
}
