//! The programs and data that are measured. Every generator is seeded, so all runs see the same input.

mod arithmetic;
mod branches;
pub mod extreme;
pub mod identities;
pub mod orders;
pub mod typical;

use std::io::{self, Write};

/// Writes a program of about this many statements.
pub type Generator = fn(&mut dyn Write, usize) -> io::Result<()>;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::process::UNKNOWN_DIALECTS;
    use crate::sections::{folders, instructions, python};

    #[test]
    fn every_input_parses() {
        let directory = tempfile::tempdir().unwrap();
        let generated = |generate: Generator| {
            let mut text = Vec::new();
            generate(&mut text, 300).unwrap();
            text
        };
        let accept = |arguments: &[&str], mut text: &[u8]| {
            let mut errors = Vec::new();
            let status =
                kirin_opt::Tool::new(kirin_opt::all_dialects()).run(arguments, &mut text, &mut io::sink(), &mut errors);
            assert_eq!(status, 0, "{}", String::from_utf8_lossy(&errors));
        };
        let extremes = extreme::SHAPES.map(|(name, generate, _)| (name, generate));
        for (_, generate) in typical::SHAPES.into_iter().chain(extremes) {
            accept(&[UNKNOWN_DIALECTS], &generated(generate));
        }
        accept(&["--run", "mix(3)"], instructions::LOOP.as_bytes());
        accept(&["--from", "py"], python::KERNELS.as_bytes());
        let data = directory.path().join("orders.json");
        std::fs::write(&data, generated(orders::data)).unwrap();
        accept(&["--from", "loopir", "--input", data.to_str().unwrap()], orders::LISTING.as_bytes());
        let text = String::from_utf8(generated(identities::functions)).unwrap();
        kirin_core::Ir::parse(&folders::group(), &text).unwrap();
    }
}
