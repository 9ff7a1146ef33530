//! Kirin's benchmark: `cargo run --release -p kirin-benchmarks`. It prints Markdown tables.
//!
//! Both sides of every ratio are measured in one run, in turn, so that the machine's load weighs on both alike.

mod bench;
mod inputs;
mod measure;
mod process;
mod sections;
mod table;

use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use bench::Bench;
use sections::Section;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times Kirin beside mlir-opt, CPython and itself, and prints Markdown tables
#[derive(Parser)]
struct Arguments {
    /// What to measure [default: everything]
    sections: Vec<Section>,
    /// Multiply the size of every input by this
    #[arg(long, value_name = "F", default_value_t = 1.0, value_parser = scale)]
    scale: f64,
    /// Report the median of this many runs
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

fn scale(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|&scale| scale > 0.0 && scale <= 100.0).ok_or("expected a number above 0, up to 100")
}

fn main() -> ExitCode {
    if std::env::var_os(process::ACT_AS_TOOL).is_some() {
        return kirin_opt::Tool::new(kirin_opt::all_dialects()).main();
    }
    let arguments = Arguments::parse();
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build; pass --release for figures that mean something");
    }
    println!("Medians of {} runs, at scale {}.", arguments.runs, arguments.scale);
    let is_chosen = |section: &&Section| arguments.sections.is_empty() || arguments.sections.contains(section);
    let mut status = ExitCode::SUCCESS;
    for section in Section::value_variants().iter().filter(is_chosen) {
        if let Err(error) = Bench::new(arguments.scale, arguments.runs).and_then(|bench| section.run(&bench)) {
            eprintln!("error: {error}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
