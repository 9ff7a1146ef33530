//! Kinds of statement as data, for front ends that build statements whose structs they cannot name.

use std::any::Any;
use std::ops::RangeInclusive;

use crate::attr::field::Presence;
use crate::statement::contents::Contents;
use crate::statement::field::{Arity, Side, TypeScope};
use crate::statement::info::StatementInfo;
use crate::{Attributes, Draft, Group, Type, Value};

/// A kind of statement of a [`Group`].
#[derive(Clone, Copy)]
pub struct StatementKind(&'static StatementInfo);

impl Group {
    /// The name of the dialect that lists `kind`.
    pub fn dialect_of(&self, kind: StatementKind) -> Option<&'static str> {
        self.dialect_names().nth(self.kind(self.kind_of(kind.0)?).dialect)
    }
    /// Each kind of statement that has the trait `T`, with that trait.
    pub fn statements_with<T: Any>(&self) -> impl Iterator<Item = (StatementKind, &'static T)> {
        self.kinds().iter().filter_map(|kind| Some((StatementKind(kind.info), kind.info.get_trait()?)))
    }
}

impl StatementKind {
    /// The name of each operand field, with how many values it takes.
    pub fn operands(self) -> impl ExactSizeIterator<Item = (&'static str, RangeInclusive<usize>)> {
        self.0.operands.iter().map(|field| match field.arity {
            Arity::One => (field.name, 1..=1),
            Arity::Optional => (field.name, 0..=1),
            Arity::Variadic => (field.name, 0..=usize::MAX),
        })
    }

    /// The type that the operand field at `index` is declared with, if that depends on nothing else.
    pub fn operand_type(self, index: usize) -> Option<Type> {
        // A computed type may read a required attribute, and there is none to read.
        if self.0.attributes.iter().any(|field| matches!(field.presence, Presence::Required)) {
            return None;
        }
        let field = self.0.operands.get(index)?;
        TypeScope::new(self.0, &Attributes::default()).type_of(field)
    }

    /// The names that the generic form gives its attributes.
    pub fn attributes(self) -> impl Iterator<Item = &'static str> {
        self.0.attributes.iter().map(|field| field.name)
    }

    /// Describes one with these values for each operand field, and one result of inferred type for each single
    /// result field.
    pub fn draft(self, operands: impl IntoIterator<Item = Vec<Value>>) -> Draft {
        let mut contents = Contents::new(self.0);
        for field in operands {
            contents.push_operands(field);
        }
        for field in self.0.results {
            if field.arity == Arity::One {
                contents.push_inferred_result()
            } else {
                contents.record_segment(Side::Results, 0)
            }
        }
        contents.finish()
    }
}

impl std::fmt::Debug for StatementKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0.name)
    }
}
