//! Python values as data of the interpreter, and as constants in text.

use std::fmt;

use kirin_core::meaning::IsFolding;
use kirin_core::prelude::*;
use kirin_core::{Float, FloatFormat, FromDatum, Object};

use crate::value::SizeLimit;
use crate::{Exception, List, PyValue};

/// How deep the tuples and lists of a constant may nest.
const CONSTANT_DEPTH: usize = 32;

/// `#py<(1, "a", None)>`. Numbers that fit a machine word are held without it, as are mutable lists, and `None` as
/// the integer of no bits; so most statements allocate nothing.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Literal(pub PyValue);

/// `None` as a datum.
#[inline(always)]
pub(crate) fn none() -> Int {
    Int::zero(0)
}

impl From<PyValue> for Datum {
    #[inline(always)]
    fn from(value: PyValue) -> Self {
        match value {
            PyValue::Int(int) => Int::new(64, int.into()).into(),
            PyValue::Bool(bit) => bit.into(),
            PyValue::Float(float) => Float::from(float).into(),
            PyValue::None => none().into(),
            other => Self::Object(boxed(other)),
        }
    }
}

impl FromDatum for PyValue {
    #[inline(always)]
    fn from_datum(datum: &Datum) -> Option<Self> {
        match datum {
            Datum::Int(int) if int.width() == 0 => Some(Self::None),
            Datum::Int(_) => datum.as_i64().map(Self::Int).or_else(|| datum.as_bit().map(Self::Bool)),
            Datum::Object(object) => unboxed(object),
            _ => datum.as_f64().map(Self::Float),
        }
    }
}

#[inline(never)]
fn unboxed(object: &Object) -> Option<PyValue> {
    object.downcast_ref().map(|Literal(value)| value.clone()).or_else(|| List::of(object).map(PyValue::List))
}

/// It gives a pointer, not a `Datum`: one that some path returns through memory is kept in memory on all.
#[inline(never)]
fn boxed(value: PyValue) -> Object {
    match value {
        PyValue::List(list) => list.into_object().unwrap_or_else(|frozen| Literal(PyValue::List(frozen)).into()),
        other => Literal(other).into(),
    }
}

impl From<Exception> for Fault {
    #[cold]
    fn from(exception: Exception) -> Self {
        Self::raised(exception.to_string())
    }
}

impl From<IsFolding> for SizeLimit {
    #[inline]
    fn from(IsFolding(is_folding): IsFolding) -> Self {
        if is_folding { Self::Folding } else { Self::Running }
    }
}

impl PyValue {
    /// Whether the value can stand in text.
    pub(crate) fn is_constant(&self) -> bool {
        self.fits(SizeLimit::Running) && is_literal(self, CONSTANT_DEPTH)
    }
}

fn is_literal(value: &PyValue, depth: usize) -> bool {
    let all = |items: &[PyValue]| depth > 0 && items.iter().all(|item| is_literal(item, depth - 1));
    match value {
        PyValue::Tuple(items) => all(items),
        PyValue::Slice(parts) => all(&parts[..]),
        PyValue::List(list) => list.is_frozen() && all(&list.to_vec()),
        PyValue::Object(_) | PyValue::Unbound => false,
        _ => true,
    }
}

fn write_items(f: &mut fmt::Formatter<'_>, open: &str, items: &[PyValue], close: &str) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            f.write_str(", ")?;
        }
        write_literal(f, item)?;
    }
    f.write_str(close)
}

fn write_literal(f: &mut fmt::Formatter<'_>, value: &PyValue) -> fmt::Result {
    match value {
        PyValue::BigInt(big) => write!(f, "int(\"{big}\")"),
        PyValue::Float(float) => write!(f, "float({})", Float::from(*float)),
        PyValue::Str(text) => write!(f, "{}", Text::from(&**text)),
        PyValue::Tuple(items) => write_items(f, "(", items, ")"),
        PyValue::List(list) => write_items(f, "[", &list.to_vec(), "]"),
        PyValue::Range(range) => {
            let open = if range.is_ilist { "ilist_range(" } else { "range(" };
            write_items(f, open, &[range.start(), range.stop(), range.step()], ")")
        }
        PyValue::Slice(parts) => write_items(f, "slice(", &parts[..], ")"),
        other => write!(f, "{other}"),
    }
}

fn parse_literal(parser: &mut Parser<'_>) -> Result<PyValue, Error> {
    let start = parser.mark();
    let items = |parser: &mut Parser<'_>| parser.list("(", ")", parse_literal);
    let words = [("None", PyValue::None), ("True", true.into()), ("False", false.into())];
    let value = if let Some((_, value)) = words.into_iter().find(|(word, _)| parser.eat(word)) {
        Some(value)
    } else if parser.peek("\"") {
        std::str::from_utf8(parser.string()?.as_bytes()).ok().map(PyValue::from)
    } else if parser.peek("(") {
        Some(PyValue::tuple(items(parser)?))
    } else if parser.peek("[") {
        PyValue::List(List::new(parser.list("[", "]", parse_literal)?)).frozen().ok()
    } else if parser.eat("int") {
        parser.list("(", ")", Parser::string)?.first().and_then(|digits| PyValue::parse_int(&digits.to_str_lossy()))
    } else if parser.eat("float") {
        parser
            .list("(", ")", |parser| parser.lane_literal(&FloatFormat::F64.into()))?
            .first()
            .and_then(PyValue::from_datum)
    } else if parser.eat("range") {
        PyValue::range(&items(parser)?).ok()
    } else if parser.eat("ilist_range") {
        PyValue::range(&items(parser)?).ok().map(PyValue::into_ilist)
    } else if parser.eat("slice") {
        <[PyValue; 3]>::try_from(items(parser)?).ok().map(|parts| PyValue::Slice(parts.into()))
    } else {
        Some(PyValue::Int(parser.integer()?))
    };
    value.ok_or_else(|| parser.error_at(start, "this is not a Python value"))
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // What is no constant is only ever shown, in a trace.
        if self.0.is_constant() {
            write_items(f, "<", std::slice::from_ref(&self.0), ">")
        } else {
            write!(f, "<{}>", self.0)
        }
    }
}

impl CustomAttr for Literal {
    const NAME: &'static str = "py";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        parser.expect("<")?;
        let value = parse_literal(parser)?;
        parser.expect(">")?;
        Ok(Self(value))
    }
}
