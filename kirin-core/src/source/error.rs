//! The error that reading, editing, verifying and optimizing report.

use std::fmt;

use crate::Location;

/// A result whose error is an [`Error`] by default.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A message with a location. It displays as `file:line:column: error: ..`, followed by the source line.
#[derive(Clone)]
pub struct Error(Box<Report>);

#[derive(Clone)]
struct Report {
    message: String,
    location: Location,
    notes: Vec<(String, Location)>,
}

impl Error {
    /// An error with no location yet.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Report { message: message.into(), location: Location::UNKNOWN, notes: Vec::new() }))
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

fn write_entry(f: &mut fmt::Formatter<'_>, level: &str, message: &str, location: &Location) -> fmt::Result {
    match location.excerpt() {
        Some(excerpt) => write!(f, "{location}: {level}: {message}\n{excerpt}"),
        None => write!(f, "{level}: {message}"),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_entry(f, "error", &self.0.message, &self.0.location)?;
        for (message, location) in &self.0.notes {
            f.write_str("\n")?;
            write_entry(f, "note", message, location)?;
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
