//! All the attributes of one statement.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Attr, Dictionary};

/// The attributes of one statement, in the form that is interned.
///
/// Equal sets compare equal: a declared attribute that has its default is absent, and nothing empty is kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes {
    /// By the position of their field. The last is present.
    declared: SmallVec<[Option<Attr>; 1]>,
    rare: Option<Box<Rare>>,
}

/// What few statements have. It is boxed, so that the usual set stays small.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Rare {
    extra: Dictionary,
    /// The sizes of the operand fields, then of the result fields, where the counts alone do not tell them.
    segments: [Vec<u32>; 2],
    unknown: Option<Unknown>,
}

/// A statement that no dialect declares, or the properties that a known statement does not declare.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Unknown {
    pub name: Arc<str>,
    pub properties: Option<Attr>,
}

impl Attributes {
    /// The attribute of the field at `index`.
    #[inline]
    pub fn declared(&self, index: usize) -> Option<&Attr> {
        self.declared.get(index)?.as_ref()
    }

    /// The typed attribute of the field at `index`.
    #[inline]
    pub fn read<T: super::Attribute>(&self, index: usize) -> Option<T> {
        T::from_attr(self.declared(index)?)
    }

    /// Sets or clears the attribute of the field at `index`.
    #[inline]
    pub fn set_declared(&mut self, index: usize, value: Option<Attr>) {
        if let Some(slot) = self.declared.get_mut(index) {
            *slot = value;
            while self.declared.last().is_some_and(Option::is_none) {
                self.declared.pop();
            }
        } else if value.is_some() {
            self.declared.resize(index, None);
            self.declared.push(value);
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.declared.is_empty() && self.rare.is_none()
    }

    fn edit_rare(&mut self, edit: impl FnOnce(&mut Rare)) {
        let mut rare = self.rare.take().unwrap_or_default();
        edit(&mut rare);
        if *rare != Rare::default() {
            self.rare = Some(rare);
        }
    }

    /// The attributes that the statement does not declare.
    #[inline]
    pub fn extra(&self) -> &Dictionary {
        static EMPTY: Dictionary = Dictionary::EMPTY;
        self.rare.as_ref().map_or(&EMPTY, |rare| &rare.extra)
    }

    /// The properties that the statement does not declare.
    pub fn properties(&self) -> Option<&Attr> {
        self.unknown()?.properties.as_ref()
    }

    /// Every attribute, declared or not.
    pub fn all(&self) -> impl Iterator<Item = &Attr> {
        self.declared
            .iter()
            .flatten()
            .chain(self.extra().entries().iter().map(|(_, attr)| attr))
            .chain(self.properties())
    }

    pub(crate) fn set_extra(&mut self, extra: Dictionary) {
        if self.rare.is_some() || !extra.is_empty() {
            self.edit_rare(|rare| rare.extra = extra);
        }
    }

    /// Whether the sizes of the operand fields are recorded.
    #[inline]
    pub fn has_segments(&self) -> bool {
        !self.segments(0).is_empty()
    }

    #[inline]
    pub(crate) fn segments(&self, side: usize) -> &[u32] {
        self.rare.as_ref().map_or(&[], |rare| &rare.segments[side])
    }

    pub(crate) fn set_segments(&mut self, side: usize, sizes: Vec<u32>) {
        self.edit_rare(|rare| rare.segments[side] = sizes);
    }

    pub(crate) fn unknown(&self) -> Option<&Unknown> {
        self.rare.as_ref()?.unknown.as_ref()
    }

    pub(crate) fn set_unknown(&mut self, name: Arc<str>, properties: Option<Attr>) {
        self.edit_rare(|rare| rare.unknown = Some(Unknown { name, properties }));
    }
}
