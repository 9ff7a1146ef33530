//! Each matcher and each form of answer, on statements that have no rules but these.

use kirin_dialects::{arith, ub};
use kirin_fold::OperandMatcher;
use kirin_fold::prelude::*;
use kirin_tests::{group, optimize_in};

#[dialect(
    name = "m",
    statements(Probe, Sum, Split),
    constants(arith::Constant, ub::Poison),
    folders(PROBE, SUM, SPLIT)
)]
struct Matchers;

/// Its rules answer with a number that tells which of them fired.
#[derive(Statement)]
#[statement(pure)]
struct Probe {
    #[operand]
    first: Value,
    #[operand]
    second: Option<Value>,
    #[attribute(default)]
    tag: i64,
    #[result]
    result: Value,
}

#[derive(Clone)]
struct Even;

impl OperandMatcher<'_> for Even {
    fn matches(operand: Any<'_>) -> Option<Self> {
        operand.as_constant()?.all(|lane: Int| lane.trailing_zeros() > 0).then_some(Self)
    }
}

fn code(number: i128) -> Int {
    Int::new(32, number)
}

static PROBE: StaticFolder<Probe> = folder![
    |_: Any, _: Option<Any>, Op(probe): Op<_>| (probe.tag != 0).then(|| code(probe.tag.into())),
    |_: Any, second: Option<Zero>| second.map(|_| code(1)),
    |_: Zeros| code(2),
    |_: One| code(3),
    |_: Ones| code(4),
    |_: AnyPoison| code(5),
    |_: Even| code(6),
    |Splat(float): Splat<Float>| code(float.to_f64() as i128),
    |_: Const| code(8),
    |arith::MulI(x @ Value, Const), build @ Build| build.ty(x).int_width().map(|width| code(width.into())),
    |Def(sub): Def<arith::SubI>| (sub.lhs == sub.rhs).then(|| code(10)),
    |_: Typed<FloatLike>| code(11),
    |ty: Type| ty.is_index().then(|| code(12)),
];

#[derive(Statement)]
#[statement(pure)]
struct Sum {
    #[operand(T: Integer)]
    first: Value,
    #[operand(T)]
    rest: Vec<Value>,
    #[result(T)]
    result: Value,
}

static SUM: StaticFolder<Sum> = folder![
    |x: Any, _: Rest<Any>, build: Build| {
        build.value(arith::XOrI::new(x, x.number(9)));
        None::<Value>
    },
    |x: Any, _: Rest<Zero>| x,
];

#[derive(Statement)]
#[statement(pure)]
struct Split {
    #[operand(T: Integer)]
    input: Value,
    #[result(T)]
    square: Value,
    #[result(T)]
    seven: Value,
}

static SPLIT: StaticFolder<Split> = folder![|x: Any| (arith::MulI::new(x, x), x.number(7))];

fn fold(body: &str) -> String {
    let text = format!("func.func @f(%x: i32, %i: index, %f: f32) -> i32 {{ {body} return %r : i32 }}");
    optimize_in(&group().with::<Matchers>(), &text, &[Pass::Canonicalize]).to_string()
}

#[test]
fn the_first_rule_that_answers_wins() {
    for (definition, ty, expected) in [
        ("arith.constant dense<0> :", "vector<2xi8>", 2),
        ("arith.constant 1.0 :", "f32", 3),
        ("arith.constant dense<[-1, -1]> :", "tensor<2xi8>", 4),
        ("ub.poison :", "vector<2xi8>", 5),
        ("arith.constant dense<[2, 4]> :", "vector<2xi8>", 6),
        ("arith.constant dense<7.0> :", "vector<2xf32>", 7),
        ("arith.constant dense<[0, 1]> :", "vector<2xi8>", 8),
        ("arith.muli %three, %x :", "i32", 32),
        ("arith.select %c, %f, %f :", "f32", 11),
        ("arith.addi %i, %i :", "index", 12),
    ] {
        let prelude = r#"%three = arith.constant 3 : i32 %c = "t.in"() : () -> i1"#;
        let folded = fold(&format!(r#"{prelude} %v = {definition} {ty} %r = "m.probe"(%v) : ({ty}) -> i32"#));
        assert!(folded.contains(&format!("arith.constant {expected} : i32")), "{definition} {ty}\n{folded}");
    }
}

#[test]
fn optional_operands_and_attributes() {
    assert!(fold(r#"%r = "m.probe"(%x) <{tag = 42}> : (i32) -> i32"#).contains("constant 42"));
    assert!(fold(r#"%z = arith.constant 0 : i8 %r = "m.probe"(%x, %z) : (i32, i8) -> i32"#).contains("constant 1 :"));
    assert!(fold(r#"%r = "m.probe"(%i, %x) : (index, i32) -> i32"#).contains("m.probe"));
}

#[test]
fn what_a_declining_rule_staged_is_dropped() {
    let folded = fold(r#"%z = arith.constant 0 : i32 %r = "m.sum"(%x, %z, %z) : (i32, i32, i32) -> i32"#);
    assert!(folded.contains("return %arg0") && !folded.contains("arith."), "{folded}");
}

#[test]
fn a_tuple_replaces_several_results() {
    let folded = fold(r#"%p:2 = "m.split"(%x) : (i32) -> (i32, i32) %r = arith.xori %p#0, %p#1 : i32"#);
    assert!(folded.contains("constant 7") && folded.contains("muli %arg0, %arg0"), "{folded}");
}
