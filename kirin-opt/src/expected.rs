//! `--verify-diagnostics`: the diagnostics that a file's comments expect.

use std::ops::Range;
use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};

use crate::file_check::{Pattern, Variables};

struct Expectation {
    kind: &'static str,
    /// `None` is a diagnostic without a place in the file.
    line: Option<usize>,
    text: String,
    pattern: Pattern,
    comment: Location,
    is_met: bool,
}

impl Expectation {
    fn is_in(&self, message: &str) -> bool {
        matches!(self.pattern.find(message.as_bytes(), &mut Variables::new()), Ok(Some(_)))
    }
}

/// The parts of `expected-error-re @+1 {{text}}`.
struct Comment<'a> {
    /// Where it starts in its line.
    column: usize,
    kind: &'static str,
    has_regexes: bool,
    /// What follows the `@`.
    target: Option<&'a str>,
    text: &'a str,
}

impl<'a> Comment<'a> {
    /// The first in `line`.
    fn find(line: &'a str) -> Option<Self> {
        line.match_indices("expected-").find_map(|(column, _)| Self::parse(line, column))
    }

    fn parse(line: &'a str, column: usize) -> Option<Self> {
        let rest = line[column..].strip_prefix("expected-")?;
        let kind = ["error", "warning", "remark", "note"].into_iter().find(|kind| rest.starts_with(kind))?;
        let (head, text) = rest[kind.len()..].trim_end().strip_suffix("}}")?.split_once("{{")?;
        let target = match head.strip_prefix("-re").unwrap_or(head).trim() {
            "" => None,
            target => Some(target.strip_prefix('@')?),
        };
        Some(Self { column, kind, has_regexes: head.starts_with("-re"), target, text })
    }

    fn pattern(&self) -> Result<Pattern> {
        let mut pattern = Pattern::new(false);
        let mut text = self.text;
        while self.has_regexes
            && let Some((before, rest)) = text.split_once("{{")
        {
            pattern.push_text(before);
            text = pattern.push_braced(rest)?;
        }
        pattern.push_text(text);
        Ok(pattern)
    }
}

struct Line<'a> {
    /// Its offset in the file.
    start: usize,
    comment: Option<Comment<'a>>,
}

fn expectations(source: &Arc<Source>, range: Range<usize>) -> Result<Vec<Expectation>> {
    let first_line = Location::new(source, range.start).line_and_column().map_or(1, |(line, _)| line);
    let mut lines = Vec::new();
    let mut line_start = range.start;
    for line in source.text()[range].split_inclusive('\n') {
        lines.push(Line { start: line_start, comment: Comment::find(line) });
        line_start += line.len();
    }
    let mut all = Vec::new();
    for (index, Line { start, comment }) in lines.iter().enumerate() {
        let Some(comment) = comment else { continue };
        let location = Location::new(source, start + comment.column);
        let is_code = |&other: &usize| lines[other].comment.is_none();
        let line = match comment.target {
            None => Some(first_line + index),
            Some("above") => (0..index).rfind(is_code).map(|index| first_line + index),
            Some("below") => (index..lines.len()).find(is_code).map(|index| first_line + index),
            Some("unknown") => None,
            Some(offset) => match offset.parse() {
                Ok(distance) if offset.starts_with(['+', '-']) => (first_line + index).checked_add_signed(distance),
                _ => {
                    let message = format!("`@{offset}` is none of `@+n`, `@-n`, `@above`, `@below` and `@unknown`");
                    return Err(Error::new(message).at(location));
                }
            },
        };
        all.push(Expectation {
            kind: comment.kind,
            line,
            text: comment.text.into(),
            pattern: comment.pattern().map_err(|error| error.at(location.clone()))?,
            comment: location,
            is_met: false,
        });
    }
    Ok(all)
}

fn line_of(location: &Location) -> Option<usize> {
    location.line_and_column().map(|(line, _)| line)
}

/// An error for each diagnostic that the section does not expect, and for each that it expects in vain. A note without
/// a place need not be expected.
pub fn compare(source: &Arc<Source>, range: Range<usize>, diagnostics: Vec<Error>) -> Vec<Error> {
    let mut expected = match expectations(source, range) {
        Ok(expected) => expected,
        Err(error) => return vec![error],
    };
    let mut errors = Vec::new();
    for diagnostic in &diagnostics {
        let mut check = |kind: &str, message: &str, location: &Location| {
            let is_here = location.source().is_some_and(|own| std::ptr::eq(own, &**source));
            let line = if is_here { line_of(location) } else { None };
            // A note without a place may also be expected at the line of its diagnostic.
            let is_unplaced_note = kind == "note" && line.is_none();
            let other_line = if is_unplaced_note { line_of(diagnostic.location()) } else { line };
            if !meet(&mut expected, kind, [line, other_line], message) && !is_unplaced_note {
                errors.push(Error::new(format!("unexpected {kind}: {message}")).at(location.clone()));
            }
        };
        check(&diagnostic.severity().to_string(), diagnostic.message(), diagnostic.location());
        for (message, location) in diagnostic.notes() {
            check("note", message, location);
        }
    }
    for Expectation { kind, text, comment, is_met, .. } in expected {
        if !is_met {
            errors.push(Error::new(format!("expected {kind} \"{text}\" was not produced")).at(comment));
        }
    }
    errors
}

/// Whether `message` is expected at one of `lines`. The first such expectation that was not yet met now is.
fn meet(expected: &mut [Expectation], kind: &str, lines: [Option<usize>; 2], message: &str) -> bool {
    let mut is_expected = false;
    for expectation in expected {
        if expectation.kind == kind && lines.contains(&expectation.line) && expectation.is_in(message) {
            if !expectation.is_met {
                expectation.is_met = true;
                return true;
            }
            is_expected = true;
        }
    }
    is_expected
}
