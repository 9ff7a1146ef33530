//! What a statement carries along without its meaning depending on it.

use kirin_core::{Attr, Dictionary, Draft, Text};

/// A statement's axes, dtype and metadata. They become its attributes `loop.axes`, `loop.dtype` and `loop.metadata`.
///
/// Nothing is folded or refused on their word: in real listings an `integer` may hold a float or an array.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Hints {
    axes: Vec<Text>,
    dtype: Option<Text>,
    metadata: Option<Dictionary>,
}

impl Hints {
    /// None.
    pub fn new() -> Self {
        Self::default()
    }

    /// With these axes.
    pub fn with_axes<'a>(self, axes: impl IntoIterator<Item = &'a str>) -> Self {
        Self { axes: axes.into_iter().map(Text::from).collect(), ..self }
    }

    /// With this dtype.
    pub fn with_dtype(self, dtype: &str) -> Self {
        Self { dtype: Some(dtype.into()), ..self }
    }

    /// With this metadata.
    pub fn with_metadata(self, metadata: Dictionary) -> Self {
        Self { metadata: Some(metadata), ..self }
    }

    pub(crate) fn attach<S>(self, draft: Draft<S>) -> Draft<S> {
        let axes = (!self.axes.is_empty()).then(|| Attr::Array(self.axes.into_iter().map(Attr::Text).collect()));
        let all = [
            ("loop.axes", axes),
            ("loop.dtype", self.dtype.map(Attr::Text)),
            ("loop.metadata", self.metadata.map(Attr::Dictionary)),
        ];
        all.into_iter().fold(
            draft,
            |draft, (name, hint)| if let Some(hint) = hint { draft.with_attribute(name, &hint) } else { draft },
        )
    }
}
