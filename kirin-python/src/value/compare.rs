//! Python's comparison operators.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::mem::discriminant;

use super::exception::{recursion_error, type_error};
use super::function::Callable;
use super::nesting::MAX_DEPTH;
use super::number::float;
use super::{CompareOp, Outcome, PyValue};

impl PyValue {
    /// Whether a container takes the two for the same.
    pub(super) fn matches(&self, other: &PyValue) -> Outcome<bool> {
        Comparison::default().same_or_equal(self, other, 0)
    }
    /// `self op other`.
    #[inline]
    pub(crate) fn compare(&self, op: CompareOp, other: &PyValue) -> Outcome<bool> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) if !matches!(op, CompareOp::In | CompareOp::NotIn) => {
                Ok(satisfies(a.cmp(b), op))
            }
            (Self::Float(a), Self::Float(b))
                if matches!(op, CompareOp::Lt | CompareOp::LtE | CompareOp::Gt | CompareOp::GtE) =>
            {
                Ok(a.partial_cmp(b).is_some_and(|order| satisfies(order, op)))
            }
            _ => self.general_compare(op, other),
        }
    }

    #[inline(never)]
    fn general_compare(&self, op: CompareOp, other: &PyValue) -> Outcome<bool> {
        match op {
            CompareOp::Is | CompareOp::IsNot => Ok(self.is(other) == (op == CompareOp::Is)),
            CompareOp::In | CompareOp::NotIn => Ok(other.contains(self)? == (op == CompareOp::In)),
            CompareOp::Eq | CompareOp::NotEq => {
                let is_equal = match self.address() {
                    Some(_) => Comparison::default().same_or_equal(self, other, 0)?,
                    None => scalars_equal(self, other),
                };
                Ok(is_equal == (op == CompareOp::Eq))
            }
            _ => Ok(order(self, other, op)?.is_some_and(|ordering| satisfies(ordering, op))),
        }
    }

    fn contains(&self, item: &PyValue) -> Outcome<bool> {
        match (self, item) {
            (Self::Str(text), Self::Str(part)) => Ok(text.contains(&**part)),
            (Self::Str(_), _) => {
                Err(type_error(format!("'in <string>' requires string as left operand, not {}", item.type_name())))
            }
            (Self::Range(range), _) => Ok(range.contains(item)),
            (Self::Tuple(_) | Self::List(_), _) => {
                let mut comparison = Comparison::default();
                for child in self.children() {
                    if comparison.same_or_equal(&child, item, 0)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            (Self::Object(object), _) if let Some(items) = object.items() => Self::tuple(items?).contains(item),
            _ => Err(type_error(format!("argument of type '{}' is not iterable", self.type_name()))),
        }
    }
}

#[inline(always)]
pub(crate) fn satisfies(ordering: Ordering, op: CompareOp) -> bool {
    match op {
        CompareOp::Lt => ordering.is_lt(),
        CompareOp::LtE => ordering.is_le(),
        CompareOp::Gt => ordering.is_gt(),
        CompareOp::GtE => ordering.is_ge(),
        CompareOp::Eq | CompareOp::Is | CompareOp::In => ordering.is_eq(),
        CompareOp::NotEq | CompareOp::IsNot | CompareOp::NotIn => ordering.is_ne(),
    }
}

/// `None` if either is NaN or no number.
fn order_numbers(a: &PyValue, b: &PyValue) -> Option<Ordering> {
    match (a, b) {
        (PyValue::Int(a), PyValue::Int(b)) => Some(a.cmp(b)),
        (PyValue::Float(a), PyValue::Float(b)) => a.partial_cmp(b),
        (PyValue::Float(_), _) => order_numbers(b, a).map(Ordering::reverse),
        (PyValue::Int(a), PyValue::Float(b)) if a.unsigned_abs() <= 1 << 53 => (*a as f64).partial_cmp(b),
        (_, PyValue::Float(b)) => float::order_exactly(&*a.as_wide()?, *b),
        _ => Some(a.as_wide()?.cmp(&b.as_wide()?)),
    }
}

fn scalars_equal(a: &PyValue, b: &PyValue) -> bool {
    match (a, b) {
        (PyValue::None, PyValue::None) => true,
        (PyValue::Str(a), PyValue::Str(b)) => a == b,
        (PyValue::Range(a), PyValue::Range(b)) => a.has_same_items(b),
        _ if a.downcast_ref::<Callable>().is_some() => a.is(b),
        (PyValue::Object(a), PyValue::Object(b)) => a.equals(&**b),
        _ => order_numbers(a, b) == Some(Ordering::Equal),
    }
}

fn are_like_containers(a: &PyValue, b: &PyValue) -> bool {
    a.address().is_some() && discriminant(a) == discriminant(b)
}

/// The lexicographic order, or `None` if a NaN decides it. `op` is for the error message.
fn order(a: &PyValue, b: &PyValue, op: CompareOp) -> Outcome<Option<Ordering>> {
    if a.is_number() && b.is_number() {
        return Ok(order_numbers(a, b));
    }
    let mut a = a.clone();
    let mut b = b.clone();
    let mut comparison = Comparison::default();
    let mut depth = 0;
    while are_like_containers(&a, &b) {
        depth += 1;
        match comparison.first_difference(&a, &b, depth)? {
            Some(pair) => (a, b) = pair,
            None => return Ok(Some(a.child_count().cmp(&b.child_count()))),
        }
    }
    match (&a, &b) {
        (PyValue::Str(a), PyValue::Str(b)) => Ok(Some(a.cmp(b))),
        _ if a.is_number() && b.is_number() => Ok(order_numbers(&a, &b)),
        _ => {
            let symbol = op.symbol();
            let left = a.type_name();
            let right = b.type_name();
            Err(type_error(format!("'{symbol}' not supported between instances of '{left}' and '{right}'")))
        }
    }
}

/// One comparison of nested values.
#[derive(Default)]
struct Comparison {
    steps: u64,
    /// The addresses of containers that were costly to find equal: shared children would take exponential time.
    known_equal: HashSet<(Option<usize>, Option<usize>)>,
}

impl Comparison {
    const STEPS_WORTH_REMEMBERING: u64 = 64;

    /// Equality as containers test it, where a value equals itself even if it is NaN.
    fn same_or_equal(&mut self, a: &PyValue, b: &PyValue, depth: usize) -> Outcome<bool> {
        self.steps += 1;
        if !are_like_containers(a, b) {
            return Ok(a.is(b) || scalars_equal(a, b));
        }
        let addresses = (a.address(), b.address());
        if addresses.0 == addresses.1 || self.known_equal.contains(&addresses) {
            return Ok(true);
        }
        let steps_before = self.steps;
        let is_equal = a.child_count() == b.child_count() && self.first_difference(a, b, depth + 1)?.is_none();
        if is_equal && self.steps - steps_before >= Self::STEPS_WORTH_REMEMBERING {
            self.known_equal.insert(addresses);
        }
        Ok(is_equal)
    }

    fn first_difference(&mut self, a: &PyValue, b: &PyValue, depth: usize) -> Outcome<Option<(PyValue, PyValue)>> {
        if depth > MAX_DEPTH {
            return Err(recursion_error("in comparison"));
        }
        for (a, b) in a.children().zip(b.children()) {
            if !self.same_or_equal(&a, &b, depth)? {
                return Ok(Some((a, b)));
            }
        }
        Ok(None)
    }
}
