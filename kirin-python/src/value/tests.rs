use super::{BinaryOp, CompareOp, List, Outcome, PyValue, SizeLimit};

fn show(outcome: Outcome) -> String {
    outcome.map_or_else(|exception| exception.name().to_owned(), |value| value.to_string())
}

fn list(items: Vec<PyValue>) -> PyValue {
    PyValue::List(List::new(items))
}

#[test]
fn values_are_small_and_shareable() {
    fn size_of_shareable<T: Send + Sync>() -> usize {
        size_of::<T>()
    }
    assert!(size_of_shareable::<Outcome>() <= 24);
}

#[test]
fn arithmetic_matches_python() {
    let cases: [(PyValue, BinaryOp, PyValue, &str); 8] = [
        ((-7).into(), BinaryOp::FloorDiv, 2.into(), "-4"),
        (i64::MIN.into(), BinaryOp::FloorDiv, (-1).into(), "9223372036854775808"),
        (4.0.into(), BinaryOp::Mod, (-2).into(), "-0.0"),
        (2.into(), BinaryOp::Pow, (-25).into(), "2.9802322387695312e-08"),
        (0.into(), BinaryOp::Pow, (-1).into(), "ZeroDivisionError"),
        (3.into(), BinaryOp::Pow, 3000.into(), "MemoryError"),
        (true.into(), BinaryOp::BitAnd, false.into(), "False"),
        ("é'".into(), BinaryOp::Mult, 2.into(), "\"é'é'\""),
    ];
    for (a, op, b, expected) in cases {
        assert_eq!(show(a.binary(op, &b, SizeLimit::Folding)), expected, "{a} {} {b}", op.symbol());
    }
}

#[test]
fn a_list_may_hold_and_extend_itself() {
    let a = list(vec![1.into()]);
    a.append(&a).unwrap();
    assert_eq!(show(a.binary_in_place(BinaryOp::Add, &a, SizeLimit::Running)), "[1, [...], 1, [...]]");
    assert_eq!(a.compare(CompareOp::Eq, &a), Ok(true));
    assert_eq!(show(a.frozen()), "RecursionError");
}

#[test]
fn frozen_lists_are_constants() {
    let a = list(vec![list(vec![])]);
    let frozen = a.frozen().unwrap();
    assert_eq!(show(frozen.item_at(0).unwrap().pop(None)), "TypeError");
    assert!(frozen.fits(SizeLimit::Folding) && !a.fits(SizeLimit::Folding));
    assert!(frozen == a.frozen().unwrap() && frozen != a);
}

#[test]
fn deep_nesting_raises_and_drops() {
    for wrap in [list, PyValue::tuple] {
        let nested = || (0..1_000_000).fold(PyValue::None, |inner, _| wrap(vec![inner]));
        let a = nested();
        let b = nested();
        assert_eq!(a.repr().unwrap_err().name(), "RecursionError");
        assert_eq!(a.compare(CompareOp::Lt, &b).unwrap_err().name(), "RecursionError");
        assert_eq!(show(a.frozen()), "RecursionError");
    }
}

#[test]
fn shared_children_are_visited_once() {
    let doubled = || (0..200).fold(PyValue::None, |inner, _| PyValue::tuple(vec![inner.clone(), inner]));
    assert_eq!(doubled().compare(CompareOp::Eq, &doubled()), Ok(true));
    assert!(doubled().frozen().unwrap() == doubled() && !doubled().fits(SizeLimit::Folding));
}
