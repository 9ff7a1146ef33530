//! Finds the directives of a check file.

use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};

use super::options::{Options, is_word_byte};
use super::pattern::Pattern;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// `CHECK:`, or `CHECK-COUNT-n:`, with the number of matches.
    Plain(u32),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

const SUFFIXES: [(&str, Kind); 6] = [
    ("-NEXT", Kind::Next),
    ("-SAME", Kind::Same),
    ("-EMPTY", Kind::Empty),
    ("-NOT", Kind::Not),
    ("-DAG", Kind::Dag),
    ("-LABEL", Kind::Label),
];

impl Kind {
    /// The kind that is written so after a prefix.
    fn of_suffix(suffix: &str) -> Option<Self> {
        if suffix.is_empty() {
            return Some(Self::Plain(1));
        }
        if let Some(digits) = suffix.strip_prefix("-COUNT-") {
            return match digits.parse::<i32>() {
                Ok(count @ 1..) => Some(Self::Plain(count.unsigned_abs())),
                _ => None,
            };
        }
        SUFFIXES.iter().find(|(name, _)| *name == suffix).map(|&(_, kind)| kind)
    }

    /// Whether it has one place in the order of the checks, as a `-NOT` and a `-DAG` have not.
    pub fn is_ordered(self) -> bool {
        !matches!(self, Self::Not | Self::Dag)
    }
}

pub struct Directive {
    pub kind: Kind,
    /// What messages call it: its pattern as it is written.
    pub text: String,
    pub pattern: Pattern,
    pub location: Location,
}

impl Directive {
    fn new(kind: Kind, text: &str, is_literal: bool, location: Location, options: &Options<'_>) -> Result<Self> {
        let mut pattern = Pattern::new(options.ignore_case);
        let line = location.line_and_column().map(|(line, _)| line);
        if kind == Kind::Empty {
            if !text.is_empty() {
                return Err(Error::new("an `-EMPTY` check takes no pattern"));
            }
            pattern.push_regex("\n$")?;
            return Ok(Self { kind, text: "an empty line".into(), pattern, location });
        }
        if text.is_empty() {
            return Err(Error::new("this check has no pattern"));
        }
        if is_literal {
            pattern.push_text(text);
        } else if options.match_full_lines && kind != Kind::Not {
            let padding = if options.strict_whitespace { "" } else { " *" };
            pattern.push_regex(&format!("^{padding}"))?;
            pattern.push_check(text, line)?;
            pattern.push_regex(&format!("{padding}$"))?;
        } else {
            pattern.push_check(text, line)?;
        }
        if kind == Kind::Label && pattern.has_variables {
            return Err(Error::new("a `-LABEL` check can neither define nor use a variable"));
        }
        Ok(Self { kind, text: format!("`{text}`"), pattern, location })
    }

    /// The checks of `--implicit-check-not`.
    pub fn implicit_nots(options: &Options<'_>) -> Result<Vec<Self>> {
        let mut directives = Vec::new();
        for text in &options.implicit_nots {
            let directive = Self::new(Kind::Not, text.trim_end_matches([' ', '\t']), false, Location::UNKNOWN, options);
            directives
                .push(directive.map_err(|error| error.with_note("in `--implicit-check-not`", Location::UNKNOWN))?);
        }
        Ok(directives)
    }

    /// The checks of `source`, in order.
    pub fn read_all(source: &Arc<Source>, options: &Options<'_>) -> Result<Vec<Self>> {
        let mut directives: Vec<Self> = Vec::new();
        let mut unused_prefixes = options.check_prefixes.clone();
        let mut line_start = 0;
        for line in source.text().split(['\n', '\r']) {
            let head = find_head(source, line, line_start, options)?;
            line_start += line.len() + 1;
            let Some(Head { prefix, kind, is_literal, rest, location }) = head else { continue };
            let needs_previous = matches!(kind, Kind::Next | Kind::Same | Kind::Empty);
            if needs_previous && !directives.iter().any(|earlier| earlier.kind.is_ordered()) {
                let message = format!("a `-NEXT`, `-SAME` or `-EMPTY` check needs a `{prefix}:` before it");
                return Err(Error::new(message).at(location));
            }
            let keeps_padding = options.strict_whitespace && options.match_full_lines;
            let text = options.canonical(if keeps_padding { rest } else { rest.trim_matches([' ', '\t']) });
            let directive = Self::new(kind, &text, is_literal, location.clone(), options);
            directives.push(directive.map_err(|error| error.at(location))?);
            unused_prefixes.retain(|unused| *unused != prefix);
        }

        let is_only_implicit = options.has_default_prefix && !options.implicit_nots.is_empty();
        let may_be_unused = is_only_implicit || (options.allow_unused_prefixes && !directives.is_empty());
        match unused_prefixes.first() {
            Some(prefix) if !may_be_unused => {
                Err(Error::new(format!("{} has no check with the prefix `{prefix}`", source.name())))
            }
            _ => Ok(directives),
        }
    }
}

/// A directive up to its colon.
struct Head<'a> {
    prefix: &'a str,
    kind: Kind,
    is_literal: bool,
    /// The line after the colon.
    rest: &'a str,
    location: Location,
}

/// The first directive of `line`, unless a comment prefix comes before it.
fn find_head<'a>(
    source: &Arc<Source>,
    line: &'a str,
    line_start: usize,
    options: &Options<'a>,
) -> Result<Option<Head<'a>>> {
    let mut end = 0;
    while let Some(gap) = line[end..].bytes().position(is_word_byte) {
        let is_first_word = end == 0;
        let start = end + gap;
        end = start + line[start..].bytes().take_while(|&byte| is_word_byte(byte)).count();
        let word = &line[start..end];
        let after = &line[end..];
        if options.comment_prefixes.contains(&word) && after.starts_with(':') {
            return Ok(None);
        }
        let prefixes = options.check_prefixes.iter().filter(|prefix| word.starts_with(**prefix));
        let Some(&prefix) = prefixes.clone().max_by_key(|prefix| prefix.len()) else { continue };
        let location = Location::new(source, line_start + start);
        if let Some(kind) = Kind::of_suffix(&word[prefix.len()..])
            && let Some((is_literal, rest)) = strip_modifiers(after)
        {
            return Ok(Some(Head { prefix, kind, is_literal, rest, location }));
        }
        for prefix in prefixes {
            if let Some(why) = mistake(&word[prefix.len()..], after, is_first_word)
                && !is_prefix_of_another_run(source, word, options)
            {
                let message = format!("`{word}` is no directive: {why}");
                return Err(Error::new(message).at(location).with_note("`COM:` starts a comment", Location::UNKNOWN));
            }
        }
    }
    Ok(None)
}

/// Reads `:` or `{LITERAL}:`. Gives whether it was the latter, and what follows.
fn strip_modifiers(text: &str) -> Option<(bool, &str)> {
    if let Some(rest) = text.strip_prefix(':') {
        return Some((false, rest));
    }
    let (modifiers, rest) = text.strip_prefix('{')?.split_once("}:")?;
    if modifiers.split(',').all(|modifier| modifier.trim() == "LITERAL") { Some((true, rest)) } else { None }
}

/// Why a prefix with this `suffix`, which `after` follows, is taken for a mistyped directive.
///
/// LLVM refuses a bad count, an underscore and a combined `-NOT`. It skips the other mistakes, so that nothing
/// is checked.
fn mistake(suffix: &str, after: &str, is_first_word: bool) -> Option<String> {
    let has_colon = after.trim_start().starts_with(':') || (after.starts_with('{') && after.contains("}:"));
    if Kind::of_suffix(suffix).is_some() {
        if strip_modifiers(after).is_some() {
            return Some("a longer prefix hides it".into());
        }
        let is_meant = has_colon || (is_first_word && !suffix.is_empty());
        return if is_meant { Some("`:` or `{LITERAL}:` must follow at once".into()) } else { None };
    }
    let normalized = suffix.replace('_', "-").to_ascii_uppercase();
    if normalized.starts_with("-COUNT-") || (has_colon && normalized.trim_end_matches(char::is_numeric) == "-COUNT") {
        return Some("a count is written `-COUNT-n:`, and is at least 1".into());
    }
    if !has_colon || !normalized.starts_with('-') {
        return None;
    }
    for (name, _) in SUFFIXES {
        if strsim::osa_distance(&normalized, name) <= 1 {
            return Some(format!("did you mean `{name}`?"));
        }
        if normalized.strip_prefix(name).is_some_and(|second| Kind::of_suffix(second).is_some()) {
            return Some("two suffixes cannot be combined".into());
        }
    }
    None
}

/// Whether a `RUN:` line gives `word` as a prefix, as with `CHECK-NO` beside `CHECK`.
fn is_prefix_of_another_run(source: &Source, word: &str, options: &Options<'_>) -> bool {
    let mut commands = source.text().lines().filter_map(|line| line.split_once("RUN:"));
    !options.check_prefixes.contains(&word)
        && commands.any(|(_, command)| command.split([' ', '\t', '=', ',', '\'', '"']).any(|named| named == word))
}
