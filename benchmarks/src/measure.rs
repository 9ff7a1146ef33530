//! Medians over runs that are taken in turn.

use std::process::Command;

use crate::Result;
use crate::bench::Bench;
use crate::process::{self, Usage};

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples: Vec<f64> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() - 1) / 2].midpoint(samples[samples.len() / 2])
}

/// The median usage of each command. One that was killed gives `None`, and is not run again.
pub fn in_turn(bench: &Bench, commands: impl IntoIterator<Item = Command>) -> Result<Vec<Option<Usage>>> {
    let mut sides: Vec<_> = commands.into_iter().map(|command| (command, Some(Vec::new()))).collect();
    for _ in 0..bench.runs {
        for (command, samples) in &mut sides {
            let Some(so_far) = samples else { continue };
            match process::run(bench, command)? {
                Some(usage) => so_far.push(usage),
                None => *samples = None,
            }
        }
    }
    Ok(sides.iter().map(|(_, samples)| samples.as_deref().map(medians)).collect())
}

/// [`in_turn`] for two commands that must print the same.
pub fn alike(bench: &Bench, commands: [Command; 2]) -> Result<[Option<Usage>; 2]> {
    let complaint = format!("{:?} and {:?} print different results", commands[0], commands[1]);
    let usages = in_turn(bench, commands)?;
    match [usages[0], usages[1]] {
        [Some(first), Some(second)] if first.output != second.output => Err(complaint.into()),
        pair => Ok(pair),
    }
}

fn medians(samples: &[Usage]) -> Usage {
    let of = |field: fn(&Usage) -> f64| median(samples.iter().map(field));
    Usage { cpu: of(|run| run.cpu), wall: of(|run| run.wall), memory: of(|run| run.memory), output: samples[0].output }
}
