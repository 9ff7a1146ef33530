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

    pub(crate) fn attach<S>(self, mut draft: Draft<S>) -> Draft<S> {
        if !self.axes.is_empty() {
            let axes = self.axes.into_iter().map(Attr::Text).collect();
            draft = draft.with_attribute("loop.axes", &Attr::Array(axes));
        }
        if let Some(dtype) = self.dtype {
            draft = draft.with_attribute("loop.dtype", &Attr::Text(dtype));
        }
        if let Some(metadata) = self.metadata {
            draft = draft.with_attribute("loop.metadata", &Attr::Dictionary(metadata));
        }
        draft
    }
}
