//! Reads the input's text.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source, limits};

/// What `--split-input-file` cuts at.
pub const SEPARATOR: &str = "// -----";

/// Reads the file at `path`, or `stdin` if that is `-`.
pub fn read(path: &Path, stdin: &mut dyn Read) -> Result<Arc<Source>> {
    let is_stdin = path.as_os_str() == "-";
    let name = if is_stdin { "<stdin>".into() } else { path.display().to_string() };
    let (mut bytes, most) = (Vec::new(), limits::SOURCE_LENGTH as u64);
    let length = match is_stdin {
        true => stdin.take(most + 1).read_to_end(&mut bytes),
        false => std::fs::File::open(path).and_then(|file| {
            bytes.try_reserve_exact(file.metadata()?.len().min(most) as usize + 1)?;
            file.take(most + 1).read_to_end(&mut bytes)
        }),
    };
    if length.map_err(|error| Error::new(format!("cannot read {name}: {error}")))? as u64 > most {
        return Err(Error::new(format!("{name} is longer than {most} bytes")));
    }
    if bytes.starts_with(b"ML\xEFR") {
        return Err(Error::new(format!("{name} is MLIR bytecode; `mlir-opt` turns it into text, which can be read")));
    }
    String::from_utf8(bytes).map(|text| Source::new(name.clone(), text)).map_err(|error| {
        let source = Source::new(name, String::from_utf8_lossy(error.as_bytes()));
        let mark = if error.as_bytes().starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        Error::new("this is not UTF-8").at(Location::new(&source, error.utf8_error().valid_up_to() - mark))
    })
}

/// The parts of `text` between the separators that start or end a line.
pub fn sections(text: &str) -> Vec<Range<usize>> {
    let (mut sections, mut start, mut offset) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        let before = line.trim_start().starts_with(SEPARATOR).then_some("").or(line.trim_end().strip_suffix(SEPARATOR));
        if let Some(before) = before {
            sections.push(start..offset + before.len());
            start = offset + line.len();
        }
        offset += line.len();
    }
    sections.push(start..text.len());
    sections
}
