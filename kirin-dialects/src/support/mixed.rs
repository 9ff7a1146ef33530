//! Mixed lists of static and dynamic indices, and the conversions between an `index` and an `i64`.
//!
//! As in MLIR, the static entries are numbers in an attribute.
//! A sentinel stands there for each dynamic one, which is an operand.

use std::sync::Arc;

use kirin_core::Result;
use kirin_core::prelude::*;

/// The sentinel for a dynamic entry: MLIR's `ShapedType::kDynamic`.
const DYNAMIC: i64 = i64::MIN;

/// An `array<i64: ..>` in which some numbers are left to the statement's operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StaticList(Arc<[i64]>);

impl StaticList {
    /// Each number, with `None` for one that an operand gives.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Option<i64>> + DoubleEndedIterator + Clone {
        self.0.iter().map(|&entry| (entry != DYNAMIC).then_some(entry))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The numbers, with the dynamic ones taken from the front of `given`.
    pub(crate) fn fill(&self, given: &mut impl Iterator<Item = i64>) -> Vec<i64> {
        self.entries().map(|entry| entry.or_else(|| given.next()).unwrap_or_default()).collect()
    }

    /// The entries, with `values` for the dynamic ones.
    pub(crate) fn with(&self, values: &[Value]) -> Vec<Mixed> {
        let mut values = values.iter();
        let mixed = |entry| match entry {
            Some(number) => Some(Mixed::Known(number)),
            None => values.next().copied().map(Mixed::Value),
        };
        self.entries().filter_map(mixed).collect()
    }

    /// Checks that it has `length` entries, and one of `values` for each that is dynamic. `name` is for the message.
    pub(crate) fn check(&self, name: &str, length: usize, values: &[Value]) -> Result<(), String> {
        if self.len() != length {
            return Err(format!("it needs {length} {name}, but has {}", self.len()));
        }
        let dynamic = self.entries().filter(Option::is_none).count();
        if dynamic != values.len() {
            return Err(format!("{dynamic} of its {name} are dynamic, but {} are given", values.len()));
        }
        Ok(())
    }
}

impl FromIterator<Option<i64>> for StaticList {
    fn from_iter<I: IntoIterator<Item = Option<i64>>>(entries: I) -> Self {
        Self(entries.into_iter().map(|entry| entry.unwrap_or(DYNAMIC)).collect())
    }
}

impl Attribute for StaticList {
    fn to_attr(&self) -> Attr {
        Attr::Integers(64, self.0.clone())
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        if let Attr::Integers(64, entries) = attr { Some(Self(entries.clone())) } else { None }
    }

    /// The checker finds more static lists by itself, but none with dynamic entries.
    fn samples() -> Vec<Self> {
        let mut lists = vec![vec![Some(2), Some(3)], vec![Some(4)], vec![None], vec![None, Some(1), None]];
        for entry in [None, Some(0), Some(1), Some(2), Some(3)] {
            lists.extend([vec![None, entry], vec![entry, None]]);
        }
        lists.into_iter().map(Self::from_iter).collect()
    }
}

/// A static or a dynamic index: MLIR's `OpFoldResult`.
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
        match known_index(ir, value) {
            Some(number) if number >= least && number != DYNAMIC => Self::Known(number),
            _ => self,
        }
    }

    /// The operands and the attribute that store `list`; the inverse of [`StaticList::with`].
    pub fn split(list: &[Self]) -> (Vec<Value>, StaticList) {
        let values = list.iter().filter_map(|entry| if let Self::Value(value) = entry { Some(*value) } else { None });
        (values.collect(), list.iter().map(|entry| entry.known()).collect())
    }

    pub fn parse_list(parser: &mut Parser<'_>, open: &str, close: &str) -> Result<Vec<Self>> {
        parser.list(open, close, |parser| {
            if parser.peek("%") { parse_index(parser).map(Self::Value) } else { parser.integer().map(Self::Known) }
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

/// A constant of type `index`.
pub(crate) fn index(number: i64) -> Constant {
    Constant::new(Type::INDEX, word(number))
}

/// The 64-bit integer that an `index` holds while the program runs.
pub(crate) fn word(number: i64) -> Int {
    Int::new(64, number.into())
}

/// The inverse of [`word`].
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

/// The number that `value` is, if it is a constant.
pub(crate) fn known_index(lookup: &dyn Lookup, value: Value) -> Option<i64> {
    lookup.constant(value)?.datum().as_int().map(number)
}

/// Reads an operand of type `index`.
pub(crate) fn parse_index(parser: &mut Parser<'_>) -> Result<Value> {
    let name = parser.operand()?;
    parser.resolve(name, &Type::INDEX)
}
