//! The mistakes of a dialect's author that compile are caught, and explained.

use std::fmt;

use kirin_core::Signedness;
use kirin_fold::prelude::*;
use kirin_fold::{Outcome, check};
use kirin_tests::{group, optimize_in};

#[dialect(name = "q", statements(Literal, Scale, Half, Twin, Narrow, Repeat, Next), types(Fixed), folders(SCALE, HALF))]
struct Fixeds;

/// A number with eight bits after the point.
#[derive(PartialEq, Eq, Hash)]
struct Fixed;

impl fmt::Display for Fixed {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl CustomType for Fixed {
    const NAME: &'static str = "q.fixed";

    fn parse(_: &mut Parser<'_>) -> Result<Self, Error> {
        Ok(Self)
    }

    fn storage(&self) -> Option<Type> {
        Some(Type::integer(16, Signedness::Signed))
    }

    fn samples() -> Vec<Self> {
        vec![Self]
    }
}

#[derive(Statement)]
#[statement(name = "constant", constant, format = "$value")]
struct Literal {
    #[attribute]
    value: Constant,
    #[result(Fixed = value.ty())]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, meaning = |a: Int, b: Int| Some(a.like((a.to_i128()? * b.to_i128()?) >> 8)))]
struct Scale {
    #[operand(T: Fixed)]
    lhs: Value,
    #[operand(T)]
    rhs: Value,
    #[result(T)]
    result: Value,
}

macro_rules! unary {
    ($name:ident, $meaning:expr) => {
        #[derive(Statement)]
        #[statement(pure, format = "$input : type($input)", meaning = $meaning)]
        struct $name {
            #[operand(T: Fixed)]
            input: Value,
            #[result(T)]
            result: Value,
        }
    };
}

unary!(Half, |a: Float| a);
unary!(Twin, |a: Int| (a.clone(), a));
unary!(Narrow, |_: Int| Int::new(8, 5));

#[derive(Statement)]
#[statement(pure_if_regions_are, format = "$count $body", traits(traits::SingleBlock))]
struct Repeat {
    #[operand(= Type::INDEX)]
    count: Value,
    #[result(= Type::INDEX)]
    result: Value,
    #[region(takes(), yields(result))]
    body: Region,
}

#[derive(Statement)]
#[statement(pure, terminator, format = "$value", traits(traits::Yield))]
struct Next {
    #[operand(= Type::INDEX)]
    value: Value,
}

static SCALE: StaticFolder<Scale> = folder![
    #[rule(name = "by_two")]
    |x: Any, Splat(factor): Splat| (factor.to_i128() == Some(512)).then_some(x),
];

static HALF: StaticFolder<Half> = folder![
    #[rule(name = "nothing")]
    |x: Any| x,
];

fn fixeds() -> Group {
    group().with::<Fixeds>().allow_unknown(false)
}

fn refusal(text: &str) -> String {
    Ir::parse(&fixeds(), text).unwrap_err().message().to_owned()
}

fn tool(arguments: &[&str], text: &str) -> (u8, String) {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let status = kirin_opt::Tool::new(fixeds()).run(arguments, &mut text.as_bytes(), &mut stdout, &mut stderr);
    (status, String::from_utf8([stdout, stderr].concat()).unwrap())
}

#[test]
fn the_checker_passes_nothing_that_it_could_only_run_on_poison() {
    let report = check::<Fixeds>().unwrap_err();
    for (subject, outcome, detail) in [
        ("q.half/meaning", Outcome::Unchecked, "a parameter of type `Float`"),
        ("q.half/nothing", Outcome::Unchecked, "a parameter of type `Float`"),
        ("q.twin/meaning", Outcome::Unchecked, "the wrong number of results"),
        ("q.narrow/meaning", Outcome::Wrong, "gives `5 : i8`, which is not a value of type `!q.fixed`"),
        ("q.scale/by_two", Outcome::Wrong, "512 : !q.fixed"),
    ] {
        let verdict = report.verdicts().iter().find(|verdict| verdict.subject().starts_with(subject));
        assert!(
            verdict.is_some_and(|it| it.outcome() == outcome && it.detail().contains(detail)),
            "{subject}: {report}"
        );
    }
}

#[test]
fn one_dialect_can_be_checked_by_name() {
    let (status, text) = tool(&["--check-rules", "q"], "");
    assert!(status == 1 && text.ends_with("\n1 passed, 2 wrong, 3 unchecked\n"), "{text}");
    let (status, text) = tool(&["--check-rules", "input.mlir"], "");
    assert!(
        status == 2 && text.contains("there is no dialect or rule `input.mlir`; the dialects are builtin, "),
        "{text}"
    );
    assert_eq!(tool(&["input.mlir", "--check-rules"], "").0, 2);
}

#[test]
fn a_statement_with_regions_is_not_speculated_unless_it_says_so() {
    let text = "func.func @f(%trips: index, %count: index) -> index {
      %r = scf.for %i = %count to %trips step %count iter_args(%sum = %count) -> index {
        %x = q.repeat %count { q.next %trips }
        %next = arith.addi %sum, %x : index
        scf.yield %next : index
      }
      return %r : index }";
    let ir = optimize_in(&fixeds(), text, &[Pass::LoopInvariantCodeMotion]).to_string();
    assert!(ir.find("scf.for") < ir.find("q.repeat"), "{ir}");
}

#[test]
fn a_run_says_what_a_declaration_lacks() {
    let repeat = "func.func @f(%n: index) -> index { %x = q.repeat %n { q.next %n } return %x : index }";
    assert!(tool(&["--run", "f(1)"], repeat).1.contains("its declaration has no `implements(Control)`"));
    let narrow = "func.func @f(%x: !q.fixed) -> !q.fixed { %y = q.narrow %x : !q.fixed return %y : !q.fixed }";
    let (status, text) = tool(&["--run", "f(1)"], narrow);
    assert!(status == 1 && text.contains("a result is not a value of its type"), "{text}");
}

#[test]
fn a_constant_is_held_to_its_own_type() {
    assert_eq!(
        refusal("%c = q.constant 40000 : !q.fixed"),
        "this number is out of range for `!q.fixed`, whose values are written as those of `si16`"
    );
    assert_eq!(refusal("%c = q.constant 1 : i16"), "`q.constant`: result `result` must be `!q.fixed`, but is `i16`");
}

#[test]
fn an_unknown_name_of_a_known_dialect_gets_advice() {
    assert!(refusal("%c = q.constnat 1 : !q.fixed").contains("(did you mean `q.constant`?)"));
    assert!(refusal(r#""q.hlaf"() : () -> ()"#).contains("(did you mean `q.half`?)"));
    assert!(!refusal("q.something_else").contains("did you mean"));
    assert!(refusal("func.func private @f(!q.ratio)").contains("not among the `types(..)` of the `q` dialect"));
}
