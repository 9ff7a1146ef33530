//! Which values are of which type.

use kirin_core::FromDatum;
use kirin_core::interp::Lattice;
use kirin_core::prelude::*;

use super::{DEPTH, PyType};
use crate::datum::Literal;
use crate::{List, PyValue};

impl PyType {
    /// The type of `value`, as it is now.
    pub fn of_value(value: &PyValue) -> Self {
        Self::of_value_within(value, DEPTH).bounded()
    }

    fn of_value_within(value: &PyValue, depth: usize) -> Self {
        let inner = |item: &PyValue| Self::of_value_within(item, depth - 1);
        match value {
            PyValue::None => Self::None,
            PyValue::Bool(_) => Self::Bool,
            PyValue::Int(_) | PyValue::BigInt(_) => Self::Int,
            PyValue::Float(_) => Self::Float,
            PyValue::Str(_) => Self::Str,
            PyValue::Range(_) => Self::Range,
            PyValue::Slice(_) => Self::Slice,
            PyValue::Object(object) => Self::class(object.type_name()),
            PyValue::Unbound => Self::Unbound,
            PyValue::Tuple(_) | PyValue::List(_) if depth == 0 => Self::Any,
            PyValue::Tuple(items) => Self::tuple(items.iter().map(inner)),
            PyValue::List(list) => Self::list(Self::union(list.to_vec().iter().map(inner))),
        }
    }

    /// What [`PyValue::type_name`] gives for every value of this type, which is no union.
    pub(crate) fn class_name(&self) -> Option<&str> {
        match self {
            Self::None => Some("NoneType"),
            Self::Bool => Some("bool"),
            Self::Int => Some("int"),
            Self::Float => Some("float"),
            Self::Str => Some("str"),
            Self::Range => Some("range"),
            Self::Slice => Some("slice"),
            Self::List(_) => Some("list"),
            Self::Tuple(..) => Some("tuple"),
            Self::Class(name) => Some(name),
            _ => None,
        }
    }

    /// Whether `value` is of this type. For a list that looks at every item.
    #[inline]
    pub fn contains(&self, value: &PyValue) -> bool {
        self.members().iter().any(|member| match (member, value) {
            (Self::Any | Self::Var(_), _) | (Self::Int, PyValue::Int(_)) | (Self::Bool, PyValue::Bool(_)) => true,
            (Self::Int | Self::Bool, PyValue::Int(_) | PyValue::Bool(_)) => false,
            _ => member.member_contains(value),
        })
    }

    fn member_contains(&self, value: &PyValue) -> bool {
        match (self, value) {
            (Self::List(item), PyValue::List(list)) => {
                **item == Self::Any || list.to_vec().iter().all(|value| item.contains(value))
            }
            (Self::Tuple(items, rest), PyValue::Tuple(values)) => {
                values.len() >= items.len()
                    && values.iter().enumerate().all(|(index, value)| items.get(index).unwrap_or(rest).contains(value))
            }
            _ => *self == Self::of_value_within(value, 0),
        }
    }
}

impl CustomType for PyType {
    const NAME: &'static str = "py";
    const HAS_POISON: bool = false;

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        parser.expect("<")?;
        let ty = Self::parse_union(parser)?;
        parser.expect(">")?;
        Ok(ty)
    }

    fn holds(&self, datum: &Datum) -> bool {
        PyValue::from_datum(datum).is_some_and(|value| self.contains(&value))
    }

    fn constant(&self, _: &Type, datum: Datum) -> Option<Constant> {
        PyValue::from_datum(&datum)?.to_constant()
    }

    fn literal(&self, datum: &Datum) -> Option<impl CustomAttr> {
        PyValue::from_datum(datum).map(Literal)
    }

    fn common(&self, other: &Self) -> Option<Self> {
        Some(self.join(other))
    }

    fn samples() -> Vec<Self> {
        let pair = Self::tuple([Self::Int, Self::Any]);
        let list = Self::list(Self::Any);
        vec![
            Self::Int,
            Self::Bool,
            Self::Float,
            Self::Any,
            Self::union([Self::Int, Self::Bool]),
            Self::Str,
            Self::None,
            pair,
            list,
        ]
    }

    fn sample_values(&self) -> Vec<Datum> {
        let ints = [0, 1, -1, 2, 3, i64::MAX, i64::MIN]
            .map(PyValue::Int)
            .into_iter()
            .chain(PyValue::parse_int(&format!("0x1{:0>300}", "")));
        let floats = [0.0, -0.0, 1.0, -1.0, 2.5, f64::MAX, f64::INFINITY, f64::NAN].map(PyValue::Float);
        let one = PyValue::Int(1);
        let list = |items: Vec<PyValue>| PyValue::List(List::new(items));
        let others = [
            PyValue::None,
            false.into(),
            true.into(),
            "".into(),
            "ab".into(),
            PyValue::tuple(Vec::new()),
            list(Vec::new()),
            list(vec![one.clone()]),
        ];
        let pairs =
            [PyValue::tuple(vec![one.clone(), 1.0.into()]), PyValue::tuple(vec![PyValue::Int(0), list(vec![one])])];
        ints.chain(floats).chain(others).chain(pairs).filter(|value| self.contains(value)).map(Datum::from).collect()
    }
}

impl PyValue {
    /// The constant that stands for this value, unless it is or holds a mutable list or a user's object.
    pub fn to_constant(&self) -> Option<Constant> {
        self.is_constant().then(|| Constant::new(PyType::of_value(self).into(), self.clone()))
    }
}
