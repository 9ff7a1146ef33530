//! `--verify-diagnostics`: the diagnostics that a file's comments expect.

use std::ops::Range;
use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};
use regex_lite::Regex;

struct Expectation {
    kind: String,
    /// `None` is a diagnostic without a place in the file.
    line: Option<usize>,
    text: String,
    pattern: Regex,
    comment: Location,
    is_met: bool,
}

/// `text` as a regular expression, in which what stands in `{{..}}` is one already.
fn with_patterns(text: &str) -> String {
    let Some((before, (pattern, after))) =
        text.split_once("{{").and_then(|(before, rest)| Some((before, crate::file_check::braced(rest)?)))
    else {
        return regex_lite::escape(text);
    };
    format!("{}(?:{pattern}){}", regex_lite::escape(before), with_patterns(after))
}

fn expectations(source: &Arc<Source>, range: Range<usize>) -> Result<Vec<Expectation>> {
    let invalid = |error: regex_lite::Error| Error::new(error.to_string());
    let comment =
        r"expected-(error|warning|remark|note)(-re)? *(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}\s*$";
    let (comment, text) = (Regex::new(comment).map_err(invalid)?, source.text());
    let lines: Vec<_> = text[range.clone()]
        .lines()
        .map(|line| (line, line.contains("expected-").then(|| comment.captures(line)).flatten()))
        .collect();
    let (first, mut all) =
        (Location::new(source, range.start).line_and_column().map_or(1, |(line, _)| line), Vec::new());
    for (index, (line, found)) in lines.iter().enumerate() {
        let Some(found) = found else { continue };
        let place = Location::new(
            source,
            line.as_ptr().addr() - text.as_ptr().addr() + found.get(0).map_or(0, |whole| whole.start()),
        );
        let is_code = |&other: &usize| lines[other].1.is_none();
        let target = match found.get(3).map(|target| target.as_str()) {
            None => Some(first + index),
            Some("above") => (0..index).rfind(is_code).map(|index| first + index),
            Some("below") => (index..lines.len()).find(is_code).map(|index| first + index),
            Some("unknown") => None,
            Some(offset) => offset.parse().ok().and_then(|offset| (first + index).checked_add_signed(offset)),
        };
        let pattern = if found.get(2).is_some() { with_patterns(&found[4]) } else { regex_lite::escape(&found[4]) };
        let pattern = Regex::new(&pattern).map_err(|error| invalid(error).at(place.clone()))?;
        all.push(Expectation {
            kind: found[1].into(),
            line: target,
            text: found[4].into(),
            pattern,
            comment: place,
            is_met: false,
        });
    }
    Ok(all)
}

/// An error for each diagnostic that the section does not expect, and for each that it expects in vain. A note without a place
/// need not be expected.
pub fn compare(source: &Arc<Source>, range: Range<usize>, diagnostics: Vec<Error>) -> Vec<Error> {
    let (mut expected, mut errors) = match expectations(source, range) {
        Ok(expected) => (expected, Vec::new()),
        Err(error) => return vec![error],
    };
    for diagnostic in &diagnostics {
        let own = (diagnostic.severity().to_string(), (diagnostic.message(), diagnostic.location()));
        for (kind, (message, location)) in [own].into_iter().chain(diagnostic.notes().map(|note| ("note".into(), note)))
        {
            let is_here = location.source().is_some_and(|own| std::ptr::eq(own, &**source));
            let line = location.line_and_column().filter(|_| is_here).map(|(line, _)| line);
            // A note without a place speaks of its diagnostic's.
            let is_aside = kind == "note" && line.is_none();
            let beside = diagnostic.location().line_and_column().filter(|_| is_aside).map(|(line, _)| line);
            let fits = |own: &&mut Expectation| {
                own.kind == kind && (own.line == line || own.line == beside.or(line)) && own.pattern.is_match(message)
            };
            match expected.iter_mut().filter(fits).min_by_key(|own| own.is_met) {
                Some(own) => own.is_met = true,
                None if is_aside => {}
                None => errors.push(Error::new(format!("unexpected {kind}: {message}")).at(location.clone())),
            }
        }
    }
    let unmet = expected.into_iter().filter(|own| !own.is_met);
    errors.extend(
        unmet.map(|own| Error::new(format!("expected {} \"{}\" was not produced", own.kind, own.text)).at(own.comment)),
    );
    errors
}
