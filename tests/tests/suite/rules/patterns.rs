//! Rules whose parameters are patterns, and named sets of rules.

use kirin_dialects::{arith, ub};
use kirin_fold::prelude::*;
use kirin_fold::{Checker, OperandMatcher};
use kirin_tests::{count, group, parse_in};

#[dialect(
    name = "p",
    statements(Xor, Not, Tag, Named),
    requires(arith::Arith),
    constants(arith::Constant, ub::Poison),
    folders(ALL)
)]
struct Patterns;

#[derive(Statement)]
#[statement(pure, commutative, format = "$lhs, $rhs : type($result)", meaning = |a: Int, b: Int| a ^ b)]
struct Xor {
    #[operand(T: Integer)]
    lhs: Value,
    #[operand(T)]
    rhs: Value,
    #[result(T)]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, format = "$input : type($result)", meaning = |a: Int| !a)]
struct Not {
    #[operand(T: Integer)]
    input: Value,
    #[result(T)]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, format = "$tag, $input : type($result)", meaning = |a: Int| a)]
struct Tag {
    #[attribute]
    tag: i64,
    #[operand(T: Integer)]
    input: Value,
    #[result(T)]
    result: Value,
    #[attribute(default, no_parameter)]
    later: i64,
}

#[derive(Statement)]
#[statement(format = "@$sym_name = $text, $int, $float")]
struct Named {
    #[attribute]
    sym_name: String,
    #[attribute]
    text: String,
    #[attribute]
    int: Int,
    #[attribute]
    float: Float,
}

static XOR: StaticFolder<Xor> = folder![
    |x, Zero| x,
    |x, x| x.number(0),
    |Xor(x, y), y| x,
    |Xor(x, a @ Const), b @ Const| Xor::new(x, Xor::new(a, b)),
    |Not(Not(x)), y| Xor::new(x, y),
    |x, y @ Not(z)| if x == z && y.width() > 1 {
        x.number(-1)
    },
];

#[derive(Clone)]
struct Byte<'a>(Any<'a>);

impl<'a> OperandMatcher<'a> for Byte<'a> {
    fn matches(operand: Any<'a>) -> Option<Self> {
        (operand.width() == 8).then_some(Self(operand))
    }
}

static TAG: StaticFolder<Tag> = folder![
    #[rule(name = "same_tag")]
    |inner @ Tag(_), Op(outer)| if inner.tag == outer.tag {
        inner
    },
    #[rule(name = "known")]
    |x| x.bits().value(),
    #[rule(name = "byte")]
    |Not(byte @ Byte)| Not::new(byte.0),
];

static MIXED: StaticFolder<Xor> = folder![
    #[rule(name = "typed_first")]
    |x: Typed<Integer>, Tag(x)| x.number(0),
    #[rule(name = "equal_numbers")]
    |Tag(Xor(x, Splat(c))), Splat(c)| x,
];

static INNER: RuleSet = RuleSet::new("tags", &[&TAG, &MIXED]);
static ALL: RuleSet = RuleSet::new("all", &[&XOR, &INNER]);

/// The statements that are left of `body`, in which `%x` and `%y` are arguments and `%r` is the result.
fn left_by(optimizer: fn(Optimizer) -> Optimizer, pass: Pass, body: &str) -> String {
    let group = group().with::<Patterns>();
    let mut ir = parse_in(&group, &format!("func.func @f(%x: i8, %y: i8) -> i8 {{ {body} return %r : i8 }}"));
    optimizer(Optimizer::new(&group)).run(pass, &mut ir).unwrap();
    let text = ir.to_string().replace(" : i8", "").replace("%arg0", "x").replace("%arg1", "y");
    let lines: Vec<&str> = text.lines().skip(2).map(str::trim).filter(|line| *line != "}").collect();
    lines.iter().map(|line| line.split_once(" = ").map_or(*line, |(_, rest)| rest)).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn assert_leaves(body: &str, start: &str) {
    for pass in [Pass::Canonicalize, Pass::Saturate] {
        let left = left_by(|all| all, pass, body);
        assert!(left.starts_with(start), "{pass:?}: {left}");
    }
}

#[test]
fn names_matchers_and_statements() {
    assert_leaves("%c = arith.constant 0 : i8  %r = p.xor %c, %x : i8", "return x");
    assert_leaves("%r = p.xor %x, %x : i8", "arith.constant 0; return");
    assert_leaves("%r = p.xor %x, %y : i8", "p.xor x, y; return");
    assert_leaves("%a = p.xor %y, %x : i8  %r = p.xor %y, %a : i8", "return x");
    assert_leaves("%a = p.not %x : i8  %b = p.not %a : i8  %r = p.xor %b, %y : i8", "p.xor x, y; return");
}

#[test]
fn an_if_is_a_guard() {
    assert_leaves("%a = p.not %x : i8  %r = p.xor %a, %x : i8", "arith.constant -1; return");
    assert_leaves("%a = p.not %y : i8  %r = p.xor %a, %x : i8", "p.not y; p.xor");
}

#[test]
fn attributes_facts_and_matchers_of_ones_own() {
    assert_leaves("%a = p.tag 1, %x : i8  %r = p.tag 1, %a : i8", "p.tag 1, x; return");
    assert_leaves("%a = p.tag 1, %x : i8  %r = p.tag 2, %a : i8", "p.tag 1, x; p.tag 2");
    assert_leaves("%a = p.not %x : i8  %r = p.tag 2, %a : i8", "p.not x; return");
    let known = "%c = arith.constant -1 : i8  %a = arith.ori %x, %c : i8  %r = p.tag 2, %a : i8";
    assert!(left_by(|all| all.with_rules(&INNER), Pass::Canonicalize, known).starts_with("arith.constant -1; return"));
}

#[test]
fn a_name_repeats_across_typed_parameters_and_numbers() {
    assert_leaves("%a = p.tag 1, %x : i8  %r = p.xor %x, %a : i8", "arith.constant 0; return");
    assert_leaves("%a = p.tag 1, %y : i8  %r = p.xor %x, %a : i8", "p.tag 1, y; p.xor");
    let body = "%c = arith.constant 5 : i8  %d = arith.constant N : i8  %a = p.xor %x, %c : i8  %b = p.tag 1, %a : i8
        %r = p.xor %b, %d : i8";
    assert_leaves(&body.replace('N', "5"), "return x");
    assert_leaves(&body.replace('N', "6"), "arith.constant");
}

#[test]
fn new_statements_on_constants_fold_as_they_are_built() {
    // A set that runs alone has no folding by meanings after it.
    static ALONE: RuleSet = RuleSet::new("alone", &[&XOR]);
    let body = "%a = arith.constant 5 : i8  %b = arith.constant 3 : i8  %t = p.xor %x, %a : i8  %r = p.xor %t, %b : i8";
    assert!(left_by(|all| all.with_rules(&ALONE), Pass::Canonicalize, body).starts_with("arith.constant 6; p.xor x,"));
    let constants = "%a = arith.constant 5 : i8  %r = p.not %a : i8";
    assert!(left_by(|all| all.with_rules(&ALONE), Pass::Canonicalize, constants).contains("p.not"));
}

#[test]
fn a_set_is_switched_off_by_its_name() {
    let body = "%a = p.tag 1, %x : i8  %b = p.tag 1, %a : i8  %r = p.xor %b, %b : i8";
    assert!(left_by(|all| all.without_rule("tags").unwrap(), Pass::Canonicalize, body).starts_with("arith.constant 0"));
    assert_eq!(left_by(|all| all.without_rule("all").unwrap(), Pass::Canonicalize, body).matches("p.").count(), 3);
}

#[test]
fn the_checker_builds_what_patterns_describe() {
    kirin_fold::check::<Patterns>().unwrap();
    static WRONG: StaticFolder<Xor> = folder![
        #[rule(name = "wrong")]
        |Xor(Not(x), y), Xor(y, x)| x.number(0)
    ];
    static SET: RuleSet = RuleSet::new("wrong", &[&WRONG]);
    let report = Checker::new(&group().with::<Patterns>()).with_rules(&SET).run();
    let verdicts: Vec<_> = report.verdicts().iter().map(|verdict| (verdict.name(), verdict.outcome())).collect();
    assert_eq!(verdicts, [("p.xor/wrong", kirin_fold::Outcome::Wrong)]);
}

#[test]
fn plain_attributes_and_symbol_names() {
    let text = r#"p.named @"a b" = "t", 5 : i12, 5.000000e-01 : f32"#;
    let ir = parse_in(&group().with::<Patterns>(), &format!("{text}\np.named @g = \"\", 1 : i2, 1.0 : f64"));
    assert!(
        ir.to_string().contains(r#"p.named @"a b" = "t", 5 : i12, "#) && ir.to_string().contains("p.named @g ="),
        "{ir}"
    );
    let named = ir.root().walk().find_map(StmtRef::cast::<Named>).unwrap();
    assert_eq!((named.sym_name.as_str(), named.text.as_str(), named.int), ("a b", "t", Int::new(12, 5)));
    assert_eq!(named.float, Float::new(kirin_core::FloatFormat::F32, 0.5));
}

#[test]
fn an_attribute_can_stay_out_of_the_constructors() {
    let mut ir = parse_in(&group().with::<Patterns>(), "%x = arith.constant 1 : i8");
    let (end, x) = (Position::End(ir.body_block().unwrap()), Constant::new(Type::int(8), Int::new(8, 1)));
    assert_eq!(ir.build(end, Tag::new_with(1, x.clone())).unwrap().later, 0);
    assert_eq!(ir.build(end, Tag::new(1, x).with_attribute("later", &7i64)).unwrap().later, 7);
    assert_eq!(count(&ir, "p.tag"), 2);
}
