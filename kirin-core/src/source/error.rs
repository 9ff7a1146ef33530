//! The error that reading, editing, verifying and optimizing report.

use std::fmt;

use crate::Location;

/// A result whose error is an [`Error`] by default.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A message with a location. It displays as `file:line:column: error: ..`, followed by the source line.
///
/// ```
/// # use kirin_core::prelude::*;
/// let source = kirin_core::Source::new("a.mlir", "one two");
/// let error = Error::new("this is wrong").at(kirin_core::Location::new(&source, 4));
/// assert_eq!(error.to_string(), "a.mlir:1:5: error: this is wrong\none two\n    ^");
/// ```
#[derive(Clone)]
pub struct Error(Box<Diagnostic>);

#[derive(Clone)]
struct Diagnostic {
    message: String,
    location: Location,
    notes: Vec<(String, Location)>,
    severity: Severity,
    /// Those that were found with it. None of them has others.
    others: Vec<Error>,
}

/// How much an [`Error`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The work cannot go on.
    Error,
    /// The work goes on, but something is probably wrong.
    Warning,
    /// Something that a pass was asked to tell.
    Remark,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Remark => "remark",
        })
    }
}

impl Error {
    /// An error with no location yet.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Diagnostic {
            message: message.into(),
            location: Location::UNKNOWN,
            notes: Vec::new(),
            severity: Severity::Error,
            others: Vec::new(),
        }))
    }

    /// Gives the error a location, unless it has one: the innermost is the most useful.
    #[must_use]
    pub fn at(mut self, location: Location) -> Self {
        if self.0.location.place.is_none() {
            self.0.location = location;
        }
        self
    }

    /// Adds a remark about another place.
    #[must_use]
    pub fn with_note(mut self, message: impl Into<String>, location: Location) -> Self {
        self.0.notes.push((message.into(), location));
        self
    }

    /// Makes it a warning or a remark.
    #[must_use]
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// This and `other`, to be reported together. The other methods go on speaking of this one.
    #[must_use]
    pub fn and(mut self, mut other: Self) -> Self {
        let later = std::mem::take(&mut other.0.others);
        self.0.others.extend([other].into_iter().chain(later));
        self
    }

    /// This, and then each that [`Error::and`] added, one by one.
    pub fn into_each(mut self) -> impl Iterator<Item = Self> {
        let others = std::mem::take(&mut self.0.others);
        [self].into_iter().chain(others)
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The remarks about other places, in order.
    pub fn notes(&self) -> impl Iterator<Item = (&str, &Location)> {
        self.0.notes.iter().map(|(message, location)| (&message[..], location))
    }

    /// What went wrong, without the location.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it went wrong.
    pub fn location(&self) -> &Location {
        &self.0.location
    }
}

/// `1 value`, or `2 values`.
pub(crate) fn counted(count: usize, noun: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "{count} {noun}{}", if count == 1 { "" } else { "s" }))
}

/// `text`, without its middle if it is longer than `most` bytes.
fn clipped(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.to_owned();
    }
    let head = text.floor_char_boundary(most / 2);
    let tail = text.ceil_char_boundary(text.len() - most / 4);
    format!("{}...{}", &text[..head], &text[tail..])
}

/// Clips each long name or type, which stands in backquotes, and then each long line.
fn readable(message: &str) -> String {
    let line = |line: &str| {
        let parts =
            line.split('`').enumerate().map(|(index, part)| clipped(part, if index % 2 == 1 { 200 } else { 600 }));
        clipped(&parts.collect::<Vec<_>>().join("`"), 1500)
    };
    message.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

fn write_entry(
    f: &mut fmt::Formatter<'_>,
    level: impl fmt::Display,
    message: &str,
    location: &Location,
) -> fmt::Result {
    let message = readable(message);
    match location.excerpt() {
        Some(excerpt) => write!(f, "{location}: {level}: {message}\n{excerpt}"),
        None => write!(f, "{level}: {message}"),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_entry(f, self.0.severity, &self.0.message, &self.0.location)?;
        for (message, location) in &self.0.notes {
            f.write_str("\n")?;
            write_entry(f, "note", message, location)?;
        }
        for other in &self.0.others {
            write!(f, "\n{other}")?;
        }
        Ok(())
    }
}

// `unwrap` shows `Debug`, and the located form is the one worth reading.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
