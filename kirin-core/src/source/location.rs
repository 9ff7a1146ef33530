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
    /// For an inlined statement: where it stood, where the call did, and how many places those are in all.
    pub(crate) inlined: Option<Arc<(Location, Location, u32)>>,
}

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

    /// This place in a function, as reached through a call at `caller`: MLIR's `callsite`. Past 32 calls, no more are kept.
    #[must_use]
    pub fn called_from(&self, caller: &Self) -> Self {
        let places = |location: &Self| location.inlined.as_ref().map_or(1, |inlined| inlined.2);
        let places = Some(places(self) + places(caller)).filter(|&places| places <= 32);
        let Some(places) = places else { return self.clone() };
        let mut both =
            Self { inlined: Some(Arc::new((self.clone(), caller.clone(), places))), annotation: None, ..self.clone() };
        both.annotation =
            self.annotation.as_ref().or(caller.annotation.as_ref()).map(|_| format!("loc({})", both.to_mlir()).into());
        both
    }

    /// What stands inside its `loc(..)`.
    pub(crate) fn to_mlir(&self) -> String {
        let written = self.annotation().and_then(|text| text.split_once('(')?.1.strip_suffix(')'));
        match (written, &self.inlined, self.source().zip(self.line_and_column())) {
            (Some(written), ..) => written.into(),
            (_, Some(inlined), _) => format!("callsite({} at {})", inlined.0.to_mlir(), inlined.1.to_mlir()),
            (.., Some((source, (line, column)))) => {
                let escape = |byte: u8| match byte {
                    b' '..=b'~' if !matches!(byte, b'"' | b'\\') => char::from(byte).to_string(),
                    _ => format!("\\{byte:02X}"),
                };
                format!("\"{}\":{line}:{column}", source.name.bytes().map(escape).collect::<String>())
            }
            _ => "unknown".into(),
        }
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
        let start = source.line_at(*offset).1.max(text.floor_char_boundary(offset.saturating_sub(CONTEXT)));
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
