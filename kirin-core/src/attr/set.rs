//! All the attributes of one statement.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Attr, Dictionary};
use crate::{Datum, Type};

/// The attributes of one statement, in the form that is interned.
///
/// Equal sets compare equal: a declared attribute that has its default is absent, and nothing empty is kept.
#[derive(Clone, Debug, Default, Eq)]
pub struct Attributes {
    /// That of the first field, which is all that most statements have.
    first: Option<Attr>,
    rare: Option<Arc<Rare>>,
}

/// The type and the bits of an integer constant of up to 64 bits. Most attributes are one: constants,
/// predicates, indices.
#[inline(always)]
fn as_word(attr: &Option<Attr>) -> Option<(&Type, (u32, u64))> {
    let Some(Attr::Constant(constant)) = attr else { return None };
    let Datum::Int(int) = constant.datum() else { return None };
    Some((constant.ty(), int.as_word()?))
}

impl PartialEq for Attributes {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let has_same_first = match (as_word(&self.first), as_word(&other.first)) {
            (Some(own), Some(others)) => own == others,
            _ => self.first == other.first,
        };
        has_same_first && self.rare == other.rare
    }
}

impl Hash for Attributes {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        if let Some((ty, (_, bits))) = as_word(&self.first) {
            (ty, bits).hash(state);
        } else if let Some(first) = &self.first {
            first.hash(state);
        }
        if let Some(rare) = &self.rare {
            rare.hash(state);
        }
    }
}

/// What few statements have. It is shared, so that the usual set stays small and any set is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Rare {
    /// Those of the fields after the first, by position. The last is present.
    later: Vec<Option<Attr>>,
    extra: Dictionary,
    /// The sizes of the operand fields, then of the result fields, where the counts alone do not tell them.
    segments: [Vec<u32>; 2],
    unknown: Option<Unknown>,
}

impl Rare {
    fn is_empty(&self) -> bool {
        self.later.is_empty()
            && self.extra.is_empty()
            && self.segments.iter().all(Vec::is_empty)
            && self.unknown.is_none()
    }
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
        if index == 0 {
            return self.first.as_ref();
        }
        self.rare.as_ref()?.later.get(index - 1)?.as_ref()
    }

    /// The typed attribute of the field at `index`.
    #[inline]
    pub fn read<T: super::Attribute>(&self, index: usize) -> Option<T> {
        T::from_attr(self.declared(index)?)
    }

    /// Sets or clears the attribute of the field at `index`.
    #[inline]
    pub fn set_declared(&mut self, index: usize, value: Option<Attr>) {
        if index == 0 {
            self.first = value;
        } else if value.is_some() || self.declared(index).is_some() {
            self.set_later(index - 1, value);
        }
    }

    fn set_later(&mut self, position: usize, value: Option<Attr>) {
        self.edit_rare(|rare| {
            if rare.later.len() <= position {
                rare.later.resize(position + 1, None);
            }
            rare.later[position] = value;
            while rare.later.last().is_some_and(Option::is_none) {
                rare.later.pop();
            }
        });
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.first.is_none() && self.rare.is_none()
    }

    fn edit_rare(&mut self, edit: impl FnOnce(&mut Rare)) {
        let rare = Arc::make_mut(self.rare.get_or_insert_default());
        edit(rare);
        if rare.is_empty() {
            self.rare = None;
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
        let later = self.rare.iter().flat_map(|rare| &rare.later).flatten();
        let extra = self.extra().entries().iter().map(|(_, attr)| attr);
        self.first.iter().chain(later).chain(extra).chain(self.properties())
    }

    pub(crate) fn set_extra(&mut self, extra: Dictionary) {
        if !extra.is_empty() || !self.extra().is_empty() {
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

    #[inline]
    pub(crate) fn unknown(&self) -> Option<&Unknown> {
        self.rare.as_ref()?.unknown.as_ref()
    }

    pub(crate) fn set_unknown(&mut self, name: Arc<str>, properties: Option<Attr>) {
        self.edit_rare(|rare| rare.unknown = Some(Unknown { name, properties }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_does_not_remember_how_it_was_made() {
        let mut attributes = Attributes::default();
        attributes.set_declared(3, Some(Attr::Unit));
        attributes.set_declared(1, Some(Attr::Unit));
        let copy = attributes.clone();
        attributes.set_declared(3, None);

        let mut direct = Attributes::default();
        direct.set_declared(1, Some(Attr::Unit));
        assert_eq!(attributes, direct);
        assert_eq!(copy.declared(3), Some(&Attr::Unit));

        attributes.set_declared(1, None);
        assert!(attributes.is_empty());
    }
}
