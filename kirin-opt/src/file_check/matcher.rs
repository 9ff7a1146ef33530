//! Matches the directives against the input, in the order in which LLVM does.
//!
//! The order shows, since a match defines variables: a `-NOT` is tried only after the check that follows it.

use std::ops::Range;
use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};

use super::directive::{Directive, Kind};
use super::search::Variables;

pub struct Matcher<'a> {
    pub input: &'a Arc<Source>,
    pub variables: Variables,
    /// These count as written at the start, and after each check that is neither a `-NOT` nor a `-DAG`.
    pub implicit_nots: &'a [Directive],
    /// Whether each label ends the scope of the variables that have no `$`.
    pub scopes_variables: bool,
}

impl Matcher<'_> {
    /// Each label is found first, and bounds the checks before it.
    pub fn match_all(&mut self, mut directives: &[Directive]) -> Result<()> {
        let length = self.input.text().len();
        let mut start = 0;
        while let Some(label) = directives.iter().position(|directive| directive.kind == Kind::Label) {
            let end = self.find(&directives[label], start..length)?.end;
            self.match_block(&directives[..=label], start..end)?;
            if self.scopes_variables {
                self.variables.retain(|name, _| name.starts_with('$'));
            }
            directives = &directives[label + 1..];
            start = end;
        }
        self.match_block(directives, start..length)
    }

    /// Matches checks that end with a label, or with the file.
    fn match_block(&mut self, directives: &[Directive], block: Range<usize>) -> Result<()> {
        let mut at = block.start;
        let mut nots: Vec<&Directive> = self.implicit_nots.iter().collect();
        for group in directives.chunk_by(|left, right| left.kind == Kind::Dag && right.kind == Kind::Dag) {
            let first = &group[0];
            let found = match first.kind {
                Kind::Not => {
                    nots.push(first);
                    continue;
                }
                Kind::Dag => self.match_in_any_order(group, at..block.end)?,
                _ => self.match_in_place(first, at..block.end)?,
            };
            self.forbid(&nots, at..found.start)?;
            if first.kind == Kind::Label {
                return Ok(());
            }
            nots.clear();
            if first.kind.is_ordered() {
                nots.extend(self.implicit_nots);
            }
            at = found.end;
        }
        self.forbid(&nots, at..block.end)
    }

    fn match_in_place(&mut self, directive: &Directive, range: Range<usize>) -> Result<Range<usize>> {
        let mut found = self.find(directive, range.clone())?;
        if let Kind::Plain(count) = directive.kind {
            for matched in 1..count {
                let Some(next) = self.search(directive, found.end..range.end)? else {
                    let message = format!("is in the input only {matched} of {count} times");
                    return Err(self.failure(directive, &message, "the last match ends here", found.end));
                };
                found.end = next.end;
            }
        }
        // The pattern of an empty line starts with the end of the line before it.
        if directive.kind == Kind::Empty {
            found.start += 1;
        }
        let skipped = &self.input.text().as_bytes()[range.start..found.start];
        let problem = match (directive.kind, count_line_ends(skipped)) {
            (Kind::Same, 1..) => "is not on the same line",
            (Kind::Next | Kind::Empty, 0 | 2..) => "is not on the next line",
            _ => return Ok(found),
        };
        Err(self.failure(directive, problem, "it is here", found.start))
    }

    /// Gives the range from the first of the matches, which do not overlap, to the last.
    fn match_in_any_order(&mut self, group: &[Directive], range: Range<usize>) -> Result<Range<usize>> {
        // In the order of the input.
        let mut taken: Vec<Range<usize>> = Vec::new();
        for directive in group {
            let mut found = self.find(directive, range.clone())?;
            let mut index = 0;
            while let Some(other) = taken.get(index) {
                if found.start < other.end {
                    if found.end <= other.start {
                        break;
                    }
                    found = self.find(directive, other.end..range.end)?;
                }
                index += 1;
            }
            taken.insert(index, found);
        }
        Ok(taken[0].start..taken[taken.len() - 1].end)
    }

    fn forbid(&mut self, nots: &[&Directive], range: Range<usize>) -> Result<()> {
        for directive in nots {
            if let Some(found) = self.search(directive, range.clone())? {
                return Err(self.failure(directive, "must not be in the input", "it is here", found.start));
            }
        }
        Ok(())
    }

    fn find(&mut self, directive: &Directive, range: Range<usize>) -> Result<Range<usize>> {
        if let Some(found) = self.search(directive, range.clone())? {
            return Ok(found);
        }
        let mut error = self.failure(directive, "is not in the input", "the search starts here", range.start);
        if ["\\d", "\\s", "\\w", "\\b"].iter().any(|escape| directive.text.contains(escape)) {
            let hint = "in a POSIX expression an escaped letter is that letter; write a class such as `[0-9]`";
            error = error.with_note(hint, Location::UNKNOWN);
        }
        Err(error)
    }

    fn search(&mut self, directive: &Directive, range: Range<usize>) -> Result<Option<Range<usize>>> {
        match directive.pattern.find(&self.input.text().as_bytes()[range.clone()], &mut self.variables) {
            Ok(found) => Ok(found.map(|found| range.start + found.start..range.start + found.end)),
            Err(error) => Err(error.at(directive.location.clone())),
        }
    }

    fn failure(&self, directive: &Directive, message: &str, note: &str, at: usize) -> Error {
        Error::new(format!("{} {message}", directive.text))
            .at(directive.location.clone())
            .with_note(note, Location::new(self.input, at))
    }
}

/// A line ends with `\n`, with `\r`, or with one of each.
fn count_line_ends(mut text: &[u8]) -> usize {
    let mut count = 0;
    while let Some(at) = text.iter().position(|byte| matches!(byte, b'\n' | b'\r')) {
        let is_pair = matches!(text[at..], [b'\n', b'\r', ..] | [b'\r', b'\n', ..]);
        text = &text[at + 1 + usize::from(is_pair)..];
        count += 1;
    }
    count
}
