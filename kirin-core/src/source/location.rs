//! Where a statement came from.

use std::fmt;
use std::sync::{Arc, OnceLock};

use unicode_width::UnicodeWidthStr;

/// A named text that locations point into.
pub struct Source {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Wraps a text. A leading byte-order mark is dropped, so that it does not count as a column.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Arc::new(Self { name: name.into(), text, line_starts: OnceLock::new() })
    }

    /// The name that messages show: usually a path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The number of the line that holds `offset`, from 1, and the offset at which it starts.
    fn line_at(&self, offset: usize) -> (usize, usize) {
        let starts = self
            .line_starts
            .get_or_init(|| std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let number = starts.partition_point(|&start| start <= offset);
        (number, starts[number - 1])
    }
}

/// A place in a [`Source`], or an unknown place, with the `loc(..)` that was written there, if any.
#[derive(Clone, Default)]
pub struct Location {
    pub(crate) place: Option<(Arc<Source>, usize)>,
    pub(crate) annotation: Option<Arc<str>>,
    pub(crate) inlined: Option<Arc<CallSite>>,
}

/// Where an inlined statement came from.
pub(crate) struct CallSite {
    /// Where it stood in the function.
    callee: Location,
    /// Where the call stood.
    caller: Location,
    /// How many places those two hold in all.
    places: u32,
}

/// The most places that a chain of call sites keeps.
const MAX_PLACES: u32 = 32;

impl Location {
    /// No place.
    pub const UNKNOWN: Self = Self { place: None, annotation: None, inlined: None };

    /// The character at the byte `offset` of `source`.
    pub fn new(source: &Arc<Source>, offset: usize) -> Self {
        Self { place: Some((source.clone(), source.text.floor_char_boundary(offset))), ..Self::UNKNOWN }
    }

    /// The text that this points into.
    pub fn source(&self) -> Option<&Source> {
        self.place.as_ref().map(|(source, _)| &**source)
    }

    /// The line and the column, in characters, both from 1.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        let (source, offset) = self.place.as_ref()?;
        let (line, start) = source.line_at(*offset);
        Some((line, source.text[start..*offset].chars().count() + 1))
    }

    /// This place in a function, as reached through a call at `caller`: MLIR's `callsite`. Past 32 calls, no more
    /// are kept.
    #[must_use]
    pub fn called_from(&self, caller: &Self) -> Self {
        let places = |location: &Self| location.inlined.as_ref().map_or(1, |inlined| inlined.places);
        let places = places(self) + places(caller);
        if places > MAX_PLACES {
            return self.clone();
        }
        let call_site = CallSite { callee: self.clone(), caller: caller.clone(), places };
        let mut both = Self { place: self.place.clone(), annotation: None, inlined: Some(Arc::new(call_site)) };
        if self.annotation.is_some() || caller.annotation.is_some() {
            both.annotation = Some(format!("loc({})", both.to_mlir()).into());
        }
        both
    }

    /// What stands inside its `loc(..)`.
    pub(crate) fn to_mlir(&self) -> String {
        let written = self.annotation().and_then(|text| text.split_once('(')?.1.strip_suffix(')'));
        if let Some(written) = written {
            return written.into();
        }
        if let Some(inlined) = &self.inlined {
            return format!("callsite({} at {})", inlined.callee.to_mlir(), inlined.caller.to_mlir());
        }
        let Some((source, (line, column))) = self.source().zip(self.line_and_column()) else { return "unknown".into() };
        let escape = |byte: u8| match byte {
            b' '..=b'~' if !matches!(byte, b'"' | b'\\') => char::from(byte).to_string(),
            _ => format!("\\{byte:02X}"),
        };
        format!("\"{}\":{line}:{column}", source.name.bytes().map(escape).collect::<String>())
    }

    /// The `loc(..)` that the input gave, with its aliases written out.
    pub fn annotation(&self) -> Option<&str> {
        self.annotation.as_deref()
    }

    /// The source line with a caret under the column. A long line is cut to the part around the caret.
    pub(crate) fn excerpt(&self) -> Option<String> {
        const CONTEXT: usize = 120;
        let (source, offset) = self.place.as_ref()?;
        let text = source.text.as_str();
        let (_, line_start) = source.line_at(*offset);
        let start = line_start.max(text.floor_char_boundary(offset.saturating_sub(CONTEXT)));
        let before = &text[start..*offset];
        let after = text[*offset..].chars().take_while(|c| !matches!(c, '\n' | '\r')).take(CONTEXT);
        let visible = |c: char| if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
        let line: String = before.chars().chain(after).map(visible).collect();
        let before: String = before.chars().map(visible).collect();
        let indent = before.split('\t').map(|run| " ".repeat(run.width())).collect::<Vec<_>>().join("\t");
        Some(format!("{line}\n{indent}^"))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.source().zip(self.line_and_column()) {
            Some((source, (line, column))) => write!(f, "{}:{line}:{column}", source.name),
            None => f.write_str(self.annotation().unwrap_or("<unknown>")),
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
