//! The text of a counterexample.

use kirin_core::__prover::TypeInternals;
use kirin_core::{Datum, Type};

use crate::program::behaviour::{Behaviour, Event, Observation};
use crate::program::content::is_always;

/// How much is written out.
pub const MOST_EVENTS: usize = 20;
const MOST_CELLS: u64 = 256;

pub fn counterexample(arguments: &str, old: &Behaviour, new: &Behaviour, detail: Option<String>) -> String {
    let mut text = format!("on {arguments}\n  before: {}\n  after: {}", behaviour(old), behaviour(new));
    if let Some(detail) = detail {
        text += "\n  ";
        text += &detail;
    }
    text
}

fn behaviour(behaviour: &Behaviour) -> String {
    let mut steps: Vec<String> = behaviour.events.iter().take(MOST_EVENTS).map(event).collect();
    if behaviour.events.len() > MOST_EVENTS {
        steps.push("more events".into());
    } else if is_always(&behaviour.raised)
        && let (Some(step), Some(failure)) = (steps.last_mut(), behaviour.events.last())
    {
        step.clone_from(&failure.name);
    }
    steps.push(if is_always(&behaviour.cut_off) {
        "it goes on".into()
    } else if is_always(&behaviour.undefined) {
        "undefined behaviour".into()
    } else if is_always(&behaviour.raised) {
        "nothing more".into()
    } else {
        values(&behaviour.results)
    });
    steps.join(", then ")
}

pub fn event(event: &Event) -> String {
    format!("{}{}", event.name, values(&event.operands))
}

fn values(observation: &Observation) -> String {
    let pairs = observation.values.iter().zip(&observation.types);
    let texts: Vec<String> = pairs.map(|(content, ty)| value(&content.datum, ty)).collect();
    format!("({})", texts.join(", "))
}

pub fn value(datum: &Datum, ty: &Type) -> String {
    match ty.view(datum) {
        Some(view) if view.cells > MOST_CELLS => format!("a buffer with {}", view.layout),
        _ => datum.display(ty).to_string(),
    }
}
