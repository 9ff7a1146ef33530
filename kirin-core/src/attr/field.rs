//! The static description of an attribute field.

#![allow(missing_docs, reason = "plumbing for generated code")]

use super::{Attr, Attribute};
use crate::text::{Parser, Printer};
use crate::{Int, Result, Type};

#[derive(Clone, Copy)]
pub enum Presence {
    Required,
    Optional,
    /// A `bool` that is true when the attribute is there.
    Unit,
    Default(fn() -> Attr),
}

/// How a list of integers is stored and written. Both forms are read.
#[derive(Clone, Copy)]
pub enum ListForm {
    /// `[1, 0]`, of integers with this width.
    Brackets(u32),
    /// `array<i64: 1, 0>`.
    Dense(u32),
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
    pub list_form: Option<ListForm>,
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
            list_form: None,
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
            list_form: None,
        }
    }

    /// The same field, with `#[attribute(dense_array)]`.
    #[track_caller]
    pub const fn dense_array(self) -> Self {
        let Some(ListForm::Brackets(width)) = self.list_form else {
            panic!("only a `Vec` of `i32`, `i64`, `u32` or `u64` can be a `dense_array`; remove the key")
        };
        Self { list_form: Some(ListForm::Dense(width)), print: |attr, printer| printer.attr(attr), ..self }
    }

    /// What is stored for `value`: nothing, for the default.
    #[inline(always)]
    pub fn stored(&self, value: Attr) -> Option<Attr> {
        if matches!(value, Attr::Array(_) | Attr::Integers(..)) {
            return self.stored_list(value);
        }
        match self.presence {
            Presence::Default(default) if default() == value => None,
            _ => Some(value),
        }
    }

    #[inline(never)]
    fn stored_list(&self, list: Attr) -> Option<Attr> {
        let list = self.in_own_form(list);
        let is_left_out = match self.presence {
            Presence::Default(default) => self.in_own_form(default()) == list,
            // MLIR treats an empty optional list as absent.
            Presence::Optional => {
                matches!(&list, Attr::Integers(_, numbers) if numbers.is_empty()) && !(self.accepts)(&list)
            }
            Presence::Required | Presence::Unit => false,
        };
        if is_left_out { None } else { Some(list) }
    }

    /// A list of integers is stored in one form, so that equal statements have equal attributes.
    fn in_own_form(&self, list: Attr) -> Attr {
        match (self.list_form, &list) {
            (Some(ListForm::Brackets(width)), Attr::Integers(own, numbers)) if *own == width => {
                Attr::Array(numbers.iter().map(|&number| integer(width, number)).collect())
            }
            (Some(ListForm::Dense(width)), Attr::Array(items)) if (self.accepts)(&list) => {
                let numbers = items.iter().filter_map(|item| Int::from_attr(item)?.to_i128());
                Attr::Integers(width, numbers.map(|number| number as i64).collect())
            }
            _ => list,
        }
    }
}

pub(super) fn integer(width: u32, number: i64) -> Attr {
    Int::new(width, number.into()).to_attr()
}
