//! Reads the input's text.

use std::fs::File;
use std::io::{self, Read};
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
    let mut bytes = Vec::new();
    let most = limits::SOURCE_LENGTH as u64;
    // One byte more than is allowed shows that the input is too long.
    let length =
        if is_stdin { stdin.take(most + 1).read_to_end(&mut bytes) } else { read_file(path, most + 1, &mut bytes) };
    let length = length.map_err(|error| Error::new(format!("cannot read {name}: {error}")))?;
    if length as u64 > most {
        return Err(Error::new(format!("{name} is longer than {most} bytes")));
    }
    if bytes.starts_with(b"ML\xEFR") {
        return Err(Error::new(format!("{name} is MLIR bytecode; `mlir-opt` turns it into text, which can be read")));
    }
    match String::from_utf8(bytes) {
        Ok(text) => Ok(Source::new(name, text)),
        Err(error) => {
            let source = Source::new(name, String::from_utf8_lossy(error.as_bytes()));
            // A source drops its byte order mark.
            let dropped = if error.as_bytes().starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
            Err(Error::new("this is not UTF-8").at(Location::new(&source, error.utf8_error().valid_up_to() - dropped)))
        }
    }
}

/// Reads at most `limit` bytes of a file, and gives their number.
fn read_file(path: &Path, limit: u64, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let file = File::open(path)?;
    bytes.try_reserve_exact(file.metadata()?.len().saturating_add(1).min(limit) as usize)?;
    file.take(limit).read_to_end(bytes)
}

/// The parts of `text` between the separators. As in MLIR, what follows one on its line belongs to the next part.
pub fn sections(text: &str) -> Vec<Range<usize>> {
    let mut sections = Vec::new();
    let mut start = 0;
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        let mut at = 0;
        while let Some(distance) = find_separator(&line[at..]) {
            sections.push(start..line_start + at + distance);
            // A longer rule of dashes is one separator.
            let rest = line[at + distance + SEPARATOR.len()..].trim_start_matches('-');
            at = if rest.trim().is_empty() { line.len() } else { line.len() - rest.len() };
            start = line_start + at;
        }
        line_start += line.len();
    }
    sections.push(start..text.len());
    sections
}

/// The offset of the first separator of `line` that is in no string.
fn find_separator(line: &str) -> Option<usize> {
    if !line.contains(SEPARATOR) {
        return None;
    }
    let mut is_in_string = false;
    let mut at = 0;
    while at < line.len() {
        match line.as_bytes()[at..] {
            [b'\\', ..] if is_in_string => at += 1,
            [b'"', ..] => is_in_string = !is_in_string,
            [b'/', b'/', ..] if !is_in_string => return Some(at + line[at..].find(SEPARATOR)?),
            _ => {}
        }
        at += 1;
    }
    // A string that is never closed is an error of its own part, and must not swallow the next.
    if is_in_string { line.rfind(SEPARATOR) } else { None }
}
