//! LLVM's FileCheck, as far as MLIR's tests commonly use it.

mod pattern;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};
pub use pattern::braced;
use pattern::{Pattern, Variables};
use regex_lite::Regex;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

#[derive(Clone)]
struct Directive {
    kind: Kind,
    text: String,
    is_literal: bool,
    place: Location,
}

/// Runs of spaces and tabs count as one space.
fn squeezed(text: &str) -> String {
    let mut follows_space = false;
    let spaces = text.chars().filter(|&c| c != '\r').map(|c| if c == '\t' { ' ' } else { c });
    spaces.filter(|&c| !(std::mem::replace(&mut follows_space, c == ' ') && c == ' ')).collect()
}

fn directives(source: &Arc<Source>, prefixes: &[&str]) -> Result<Vec<Directive>> {
    let names = prefixes.iter().map(|prefix| regex_lite::escape(prefix)).collect::<Vec<_>>().join("|");
    let line = format!(
        r"(?m)(?:^|[^\w-])(?:(?:RUN|COM)|({names})(?:-(NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-(\d{{1,6}})))?(\{{LITERAL\}})?):(.*)"
    );
    let mut all = Vec::new();
    for found in Regex::new(&line).map_err(|error| Error::new(error.to_string()))?.captures_iter(source.text()) {
        let Some(prefix) = found.get(1) else { continue };
        let kinds = [
            ("NEXT", Kind::Next),
            ("SAME", Kind::Same),
            ("EMPTY", Kind::Empty),
            ("NOT", Kind::Not),
            ("DAG", Kind::Dag),
            ("LABEL", Kind::Label),
        ];
        let kind = kinds
            .into_iter()
            .find(|(name, _)| found.get(2).is_some_and(|own| own.as_str() == *name))
            .map_or(Kind::Plain, |(_, kind)| kind);
        let (text, place) = (squeezed(found[5].trim()), Location::new(source, prefix.start()));
        if text.is_empty() != (kind == Kind::Empty) {
            return Err(Error::new("every check but `-EMPTY` needs a pattern, and that takes none").at(place));
        }
        let count = found.get(3).and_then(|count| count.as_str().parse().ok()).unwrap_or(1);
        all.extend(vec![Directive { kind, text, is_literal: found.get(4).is_some(), place }; count]);
    }
    if all.is_empty() {
        Err(Error::new(format!("{} has no check with the prefix {names}", source.name())))
    } else {
        Ok(all)
    }
}

/// Gives the check that failed, if one did. The error is for bad usage.
pub fn run(arguments: &[&str], input: &str) -> Result<Option<Error>> {
    let (mut file, mut prefixes, mut never, mut may_be_empty) = (None, Vec::new(), Vec::new(), false);
    let mut words = arguments.iter().copied();
    while let Some(word) = words.next() {
        let (flag, value) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        let mut value = || value.or_else(|| words.next()).ok_or_else(|| Error::new(format!("`{flag}` needs a value")));
        match flag.strip_prefix('-').map(|flag| flag.trim_start_matches('-')) {
            None => file = Some(word),
            Some("check-prefix" | "check-prefixes") => prefixes.extend(value()?.split(',')),
            Some("implicit-check-not") => never.push(Directive {
                kind: Kind::Not,
                text: squeezed(value()?),
                is_literal: false,
                place: Location::UNKNOWN,
            }),
            Some("allow-empty") => may_be_empty = true,
            Some("dump-input" | "allow-unused-prefixes") => {}
            Some(_) => return Err(Error::new(format!("this FileCheck has no flag `{flag}`"))),
        }
    }
    let source = crate::input::read(
        Path::new(file.ok_or_else(|| Error::new("FileCheck needs the file with the checks"))?),
        &mut std::io::empty(),
    )?;
    let directives = directives(&source, if prefixes.is_empty() { &["CHECK"] } else { &prefixes })?;
    if input.is_empty() && !may_be_empty {
        return Ok(Some(Error::new("FileCheck's input is empty")));
    }
    Ok(Matcher { input: Source::new("<input>", squeezed(input)), variables: Variables::new(), never }
        .all(&directives)
        .err())
}

struct Matcher {
    input: Arc<Source>,
    variables: Variables,
    /// What may stand between no two matches.
    never: Vec<Directive>,
}

impl Matcher {
    fn failure(&self, directive: &Directive, message: &str, note: &str, at: usize) -> Error {
        Error::new(format!("`{}` {message}", directive.text))
            .at(directive.place.clone())
            .with_note(note, Location::new(&self.input, at))
    }

    fn search(&mut self, directive: &Directive, range: Range<usize>) -> Result<Option<Range<usize>>> {
        if directive.kind == Kind::Empty {
            let at = self.input.text()[range.clone()].find("\n\n").map(|at| range.start + at + 1);
            return Ok(at.or(self.input.text().ends_with('\n').then_some(range.end)).map(|at| at..at));
        }
        let line = directive.place.line_and_column().map_or(0, |(line, _)| line);
        let pattern = if directive.is_literal {
            Pattern::literal(&directive.text)
        } else {
            Pattern::new(&directive.text, line, &self.variables)
        };
        Ok(pattern.map_err(|error| error.at(directive.place.clone()))?.find(
            self.input.text(),
            range,
            &mut self.variables,
        ))
    }

    fn find(&mut self, directive: &Directive, range: Range<usize>) -> Result<Range<usize>> {
        self.search(directive, range.clone())?
            .ok_or_else(|| self.failure(directive, "is not in the input", "the search starts here", range.start))
    }

    fn forbid(&mut self, nots: &mut Vec<Directive>, range: Range<usize>) -> Result<()> {
        std::mem::replace(nots, self.never.clone()).iter().try_for_each(|not| {
            match self.search(not, range.clone())? {
                Some(found) => Err(self.failure(not, "must not be in the input", "it is here", found.start)),
                None => Ok(()),
            }
        })
    }

    /// Each label is found first, and bounds the checks before it.
    fn all(&mut self, directives: &[Directive]) -> Result<()> {
        let (mut at, length, mut nots) = (0, self.input.text().len(), self.never.clone());
        for block in directives.split_inclusive(|directive| directive.kind == Kind::Label) {
            let label = block.last().filter(|last| last.kind == Kind::Label);
            let end = label.map(|label| self.find(label, at..length)).transpose()?.map_or(length, |found| found.end);
            for group in block.chunk_by(|a, b| a.kind == Kind::Dag && b.kind == Kind::Dag) {
                let found = match group[0].kind {
                    Kind::Not => {
                        nots.push(group[0].clone());
                        continue;
                    }
                    Kind::Dag => self.in_any_order(group, at..end)?,
                    _ => self.in_place(&group[0], at..end)?,
                };
                self.forbid(&mut nots, at..found.start)?;
                at = found.end;
            }
        }
        self.forbid(&mut nots, at..length)
    }

    fn in_place(&mut self, directive: &Directive, range: Range<usize>) -> Result<Range<usize>> {
        let found = self.find(directive, range.clone())?;
        match (directive.kind, self.input.text()[range.start..found.start].matches('\n').count()) {
            (Kind::Same, 1..) => Err(self.failure(directive, "is not on the same line", "it is here", found.start)),
            (Kind::Next | Kind::Empty, 0 | 2..) => {
                Err(self.failure(directive, "is not on the next line", "it is here", found.start))
            }
            _ => Ok(found),
        }
    }

    /// From the first of the matches, which do not overlap, to the last.
    fn in_any_order(&mut self, group: &[Directive], range: Range<usize>) -> Result<Range<usize>> {
        let mut matches: Vec<Range<usize>> = Vec::new();
        for directive in group {
            let mut found = self.find(directive, range.clone())?;
            while let Some(taken) = matches.iter().find(|taken| taken.start < found.end && found.start < taken.end) {
                found = self.find(directive, taken.end..range.end)?;
            }
            matches.push(found);
        }
        Ok(matches.into_iter().reduce(|all, next| all.start.min(next.start)..all.end.max(next.end)).unwrap_or(range))
    }
}
