//! Lists of indices of which some are known: numbers in an attribute, with a value among the operands for each gap.

use std::sync::Arc;

use kirin_core::Result;
use kirin_core::prelude::*;

/// MLIR's mark for a gap.
const GAP: i64 = i64::MIN;

/// An `array<i64: ..>` in which some numbers are left to the statement's operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StaticList(Arc<[i64]>);

impl StaticList {
    /// Each number, with `None` for one that an operand gives.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Option<i64>> + DoubleEndedIterator + Clone {
        self.0.iter().map(|&entry| (entry != GAP).then_some(entry))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The numbers, with the gaps filled from the front of `given`.
    pub(crate) fn fill(&self, given: &mut impl Iterator<Item = i64>) -> Vec<i64> {
        self.entries().map(|entry| entry.or_else(|| given.next()).unwrap_or_default()).collect()
    }

    pub(crate) fn with(&self, values: &[Value]) -> Vec<Mixed> {
        let mut values = values.iter();
        self.entries()
            .filter_map(|entry| entry.map(Mixed::Known).or_else(|| values.next().copied().map(Mixed::Value)))
            .collect()
    }

    pub(crate) fn check(&self, name: &str, length: usize, values: &[Value]) -> Result<(), String> {
        match self.entries().filter(Option::is_none).count() {
            _ if self.len() != length => Err(format!("it needs {length} {name}, but has {}", self.len())),
            gaps if gaps != values.len() => {
                Err(format!("{gaps} of its {name} are dynamic, but {} are given", values.len()))
            }
            _ => Ok(()),
        }
    }
}

impl FromIterator<Option<i64>> for StaticList {
    fn from_iter<I: IntoIterator<Item = Option<i64>>>(entries: I) -> Self {
        Self(entries.into_iter().map(|entry| entry.unwrap_or(GAP)).collect())
    }
}

impl Attribute for StaticList {
    fn to_attr(&self) -> Attr {
        Attr::Integers(64, self.0.clone())
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        if let Attr::Integers(64, entries) = attr { Some(Self(entries.clone())) } else { None }
    }

    fn samples() -> Vec<Self> {
        [&[Some(2), Some(3)][..], &[Some(4)], &[Some(3), None], &[None]]
            .map(|list| list.iter().copied().collect())
            .into()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mixed {
    Known(i64),
    Value(Value),
}

impl Mixed {
    pub fn known(self) -> Option<i64> {
        if let Self::Known(number) = self { Some(number) } else { None }
    }

    /// The number, if the value is a constant that is at least `least`.
    pub fn folded(self, ir: &Ir, least: i64) -> Self {
        let Self::Value(value) = self else { return self };
        known_index(ir, value).filter(|&number| number >= least && number != GAP).map_or(self, Self::Known)
    }

    pub fn split(list: &[Self]) -> (Vec<Value>, StaticList) {
        let values = list.iter().filter_map(|entry| if let Self::Value(value) = entry { Some(*value) } else { None });
        (values.collect(), list.iter().map(|entry| entry.known()).collect())
    }

    pub fn parse_list(parser: &mut Parser<'_>, open: &str, close: &str) -> Result<Vec<Self>> {
        parser.list(open, close, |parser| match parser.peek("%") {
            true => parse_index(parser).map(Self::Value),
            false => parser.integer().map(Self::Known),
        })
    }

    pub fn print_list(printer: &mut Printer<'_>, open: &str, list: &[Self], close: &str) {
        printer.text(open).separated(list, |printer, entry| match *entry {
            Self::Known(number) => printer.display(number),
            Self::Value(value) => printer.operand(value),
        });
        printer.text(close);
    }
}

impl From<Mixed> for Operand {
    fn from(entry: Mixed) -> Self {
        match entry {
            Mixed::Known(number) => index(number).into(),
            Mixed::Value(value) => value.into(),
        }
    }
}

pub(crate) fn index(number: i64) -> Constant {
    Constant::new(Type::INDEX, word(number))
}

pub(crate) fn word(number: i64) -> Int {
    Int::new(64, number.into())
}

pub(crate) fn number(int: &Int) -> i64 {
    int.to_i128().unwrap_or_default() as i64
}

/// The numbers that indices hold, where poison is undefined behaviour.
pub(crate) fn numbers(indices: &[Option<Int>]) -> Result<Vec<i64>, Fault> {
    indices
        .iter()
        .map(|index| index.as_ref().map(number).ok_or_else(|| Fault::undefined("an index or size is poison")))
        .collect()
}

pub(crate) fn known_index(lookup: &dyn Lookup, value: Value) -> Option<i64> {
    lookup.constant(value)?.datum().as_int().map(number)
}

pub(crate) fn parse_index(parser: &mut Parser<'_>) -> Result<Value> {
    parser.operand().and_then(|name| parser.resolve(name, &Type::INDEX))
}
