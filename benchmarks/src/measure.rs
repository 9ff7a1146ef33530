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
    for _ in 0..bench.settings.runs {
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

/// [`in_turn`] for commands that must print the same.
pub fn alike<const N: usize>(bench: &Bench, commands: [Command; N]) -> Result<[Option<Usage>; N]> {
    let complaint = format!("{commands:?} print different results");
    let usages = in_turn(bench, commands)?;
    let outputs: Vec<_> = usages.iter().flatten().map(|usage| usage.output).collect();
    if outputs.windows(2).any(|pair| pair[0] != pair[1]) {
        return Err(complaint.into());
    }
    Ok(std::array::from_fn(|index| usages[index]))
}

fn medians(samples: &[Usage]) -> Usage {
    let of = |field: fn(&Usage) -> f64| median(samples.iter().map(field));
    Usage { cpu: of(|run| run.cpu), wall: of(|run| run.wall), memory: of(|run| run.memory), output: samples[0].output }
}
