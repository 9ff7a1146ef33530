//! Kirin's benchmark: `cargo run --release -p kirin-benchmarks`. It prints Markdown tables.
//!
//! Both sides of every ratio are measured in one run, in turn, so that the machine's load weighs on both alike.

mod bench;
mod count;
mod inputs;
mod measure;
mod outside;
mod process;
mod record;
mod sections;
mod table;

use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use bench::{Bench, Settings};
use sections::Section;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times Kirin beside mlir-opt, CPython and itself, and prints Markdown tables
#[derive(Parser)]
struct Arguments {
    /// What to measure [default: everything]
    sections: Vec<Section>,
    #[command(flatten)]
    settings: Settings,
}

fn main() -> ExitCode {
    if std::env::var_os(process::ACT_AS_TOOL).is_some() {
        return kirin_opt::Tool::new(kirin_opt::all_dialects()).main();
    }
    let arguments = Arguments::parse();
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build; pass --release for figures that mean something");
    }
    println!("Medians of {} runs, at scale {}.", arguments.settings.runs, arguments.settings.scale);
    let is_chosen = |section: &&Section| arguments.sections.is_empty() || arguments.sections.contains(section);
    let mut status = ExitCode::SUCCESS;
    for section in Section::value_variants().iter().filter(is_chosen) {
        if let Err(error) = Bench::new(arguments.settings.clone()).and_then(|bench| section.run(&bench)) {
            eprintln!("error: {error}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
