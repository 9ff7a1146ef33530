//! The static description of an attribute field.

#![allow(missing_docs, reason = "plumbing for generated code")]

use super::{Attr, Attribute};
use crate::text::{Parser, Printer};
use crate::{Result, Type};

#[derive(Clone, Copy)]
pub enum Presence {
    Required,
    Optional,
    /// A `bool` that is true when the attribute is there.
    Unit,
    Default(fn() -> Attr),
}

pub struct AttrField {
    pub name: &'static str,
    pub presence: Presence,
    pub accepts: fn(&Attr) -> bool,
    pub parse: fn(&mut Parser<'_>) -> Result<Attr>,
    pub print: fn(&Attr, &mut Printer<'_>),
    pub samples: fn() -> Vec<Attr>,
    pub samples_for: fn(&[Type]) -> Vec<Attr>,
    pub samples_are_all: bool,
    /// How Rust code names each sample, if the derive knows.
    pub variants: &'static [&'static str],
}

impl AttrField {
    pub const fn of<T: Attribute>() -> Self {
        Self {
            name: "",
            presence: Presence::Required,
            accepts: |attr| T::from_attr(attr).is_some(),
            parse: |parser| T::parse(parser).map(|value| value.to_attr()),
            print: |attr, printer| {
                if let Some(value) = T::from_attr(attr) {
                    value.print(printer);
                }
            },
            samples: || T::samples().iter().map(T::to_attr).collect(),
            samples_for: |types| T::samples_for(types).iter().map(T::to_attr).collect(),
            samples_are_all: T::SAMPLES_ARE_ALL,
            variants: &[],
        }
    }

    pub const fn unit(name: &'static str) -> Self {
        Self {
            name,
            presence: Presence::Unit,
            accepts: |attr| *attr == Attr::Unit,
            parse: |_| Ok(Attr::Unit),
            print: |_, _| {},
            samples: || vec![Attr::Unit],
            samples_for: |_| Vec::new(),
            samples_are_all: true,
            variants: &[],
        }
    }

    /// What is stored for `value`: nothing, for the default.
    #[inline(always)]
    pub fn stored(&self, value: Attr) -> Option<Attr> {
        match self.presence {
            Presence::Default(default) if default() == value => None,
            // MLIR treats an empty optional list as absent.
            Presence::Optional
                if matches!(&value, Attr::Integers(_, list) if list.is_empty()) && !(self.accepts)(&value) =>
            {
                None
            }
            _ => Some(value),
        }
    }
}
