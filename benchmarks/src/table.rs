//! Markdown tables, printed a row at a time because rows are slow to come.

use crate::process::{TIME_LIMIT, Usage};

pub fn header(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub fn row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

pub fn cpu(usage: Option<Usage>) -> String {
    seconds(usage.map(|usage| usage.cpu))
}

pub fn wall(usage: Option<Usage>) -> String {
    seconds(usage.map(|usage| usage.wall))
}

fn seconds(time: Option<f64>) -> String {
    time.map_or_else(|| format!("killed after {} s", TIME_LIMIT.as_secs()), |time| format!("{time:.3} s"))
}

pub fn memory(usage: Option<Usage>) -> String {
    usage.map_or("-".into(), |usage| format!("{:.0} MB", usage.memory / 1e6))
}

pub fn ratio(above: Option<Usage>, below: Option<Usage>, field: fn(Usage) -> f64) -> String {
    above.zip(below).map_or("-".into(), |(above, below)| format!("{:.2}×", field(above) / field(below)))
}
