//! The checker passes what we ship, and catches rules that are planted wrong.

mod claims;
mod programs;
mod shapes;
pub mod tensors;

use kirin_dialects::arith::{self, AddI, AndI, DivSI, ExtSI, MulSIExtended, Overflow, Select, ShRSI, SubI, TruncI};
use kirin_dialects::bit;
use kirin_fold::prelude::*;
use kirin_fold::{CheckReport, Checker, OperandMatcher, Outcome, Verdict, check};

/// The verdict on the last of some rules that are added to a statement of `arith` or `bit`.
macro_rules! verdict {
    ($statement:ty: $($rules:tt)*) => {{
        #[dialect(name = "planted", requires(arith::Arith, bit::Bit), folders(RULES))]
        struct Planted;
        static RULES: StaticFolder<$statement> = folder![$($rules)*];
        check::<Planted>().unwrap_or_else(|report| report).verdicts().last().unwrap().clone()
    }};
}

#[track_caller]
fn assert_caught(verdict: &Verdict, parts: &[&str]) {
    assert_eq!(verdict.outcome(), Outcome::Wrong, "{verdict}");
    assert!(verdict.subject().contains("checker/mod.rs:"), "{verdict}");
    assert!(parts.iter().all(|part| verdict.detail().contains(part)), "{verdict}");
}

/// Checks every other subject, so that two cores share the work. `.ci/check` tries five times as many cases, with the
/// proofs.
fn assert_shipped_rules_are_right(first: usize) {
    let checker = Checker::new(&kirin_opt::all_dialects()).with_cases(400);
    let report: CheckReport = checker.tasks().iter().skip(first).step_by(2).map(|task| task()).collect();
    let text = report.to_string();
    assert!(report.is_clean() && !text.contains("note:"), "{text}");
    let mut untested = text.lines().filter(|line| line.starts_with("untested:"));
    assert!(untested.all(|line| line.contains("its statement has no meaning")), "{text}");
}

#[test]
fn half_of_the_shipped_rules_are_right() {
    assert_shipped_rules_are_right(0);
}

#[test]
fn the_other_half_of_the_shipped_rules_are_right() {
    assert_shipped_rules_are_right(1);
}

#[test]
fn verdicts_are_written_as_they_come() {
    /// Keeps what it has been given at each flush.
    #[derive(Default)]
    struct Flushes(Vec<u8>, Vec<String>);

    impl std::io::Write for Flushes {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0.write(bytes)
        }

        fn flush(&mut self) -> std::io::Result<()> {
            self.1.push(String::from_utf8(std::mem::take(&mut self.0)).unwrap());
            Ok(())
        }
    }

    let (mut stdout, mut stderr) = (Flushes::default(), Vec::new());
    let tool = kirin_opt::Tool::new(kirin_dialects::all());
    assert_eq!(tool.run(["--check-rules", "arith.negf", "--explain"], &mut &b""[..], &mut stdout, &mut stderr), 0);
    let (summary, verdicts) = stdout.1.split_last().unwrap();
    assert!(
        verdicts.iter().all(|line| line.starts_with("passed: arith.negf/") && line.lines().count() == 1),
        "{verdicts:?}"
    );
    assert_eq!(*summary, format!("{} passed, 0 wrong, 0 unchecked\n", verdicts.len()));
    assert!(stderr.is_empty());
}

#[test]
fn a_finding_shows_the_smallest_program_and_its_values() {
    let verdict = verdict!(bit::And: |_: Any, poison: Poison| poison);
    let expected = "it does not refine its statement
  before
    %0 = ub.poison : i1
    %1 = bit.and %arg0, %0 : i1
    return %1
  after
    %0 = ub.poison : i1
    return %0
  with %arg0 = false : i1
  before gives false
  after gives poison";
    assert_eq!(verdict.detail(), expected);
}

#[test]
fn a_refinement_marked_exact() {
    assert_caught(&verdict!(AndI: #[rule(exact)] |_: Any, zero: Zero| zero), &["marked exact", "%arg0 = poison"]);
}

#[test]
fn merged_constants_that_keep_nsw() {
    let verdict = verdict!(AddI: |inner @ AddI(x, a @ Const), b @ Const, Op(add)| {
        let sum = a.zip(b, |a: Int, b| a + b)?;
        if inner.overflow.nsw && add.overflow.nsw { AddI::new_with(x, sum, Overflow::NSW) }
    });
    assert_caught(&verdict, &["overflow<nsw>", "after gives poison"]);
}

#[test]
fn a_select_that_no_longer_shields_poison() {
    let verdict = verdict!(Select: |c: Any, x: Any, _: Zero| (c.ty() == x.ty()).then(|| AndI::new(c, x)));
    assert_caught(&verdict, &["before gives false", "after gives poison"]);
}

#[test]
fn one_is_minus_one_at_one_bit() {
    let verdict = verdict!(MulSIExtended: |x: Any, _: One| (x, ShRSI::new(x, x.number(i128::from(x.width()) - 1))));
    assert_caught(&verdict, &[": i1"]);
}

#[test]
fn signed_division_as_a_shift() {
    let verdict =
        verdict!(DivSI: |x: Any, Splat(c): Splat| (c.to_i128() == Some(2)).then(|| ShRSI::new(x, x.number(1))));
    assert_caught(&verdict, &["arith.shrsi", ": i3"]);
}

#[test]
fn a_dropped_pair_of_casts() {
    let verdict = verdict!(ExtSI: |TruncI(x), build @ Build| (x.ty() == build.result_type()).then_some(x));
    assert_caught(&verdict, &["i2 to i1"]);
}

#[test]
fn associativity_where_zero_decides() {
    let verdict = verdict!(bit::And: |bit::And(x, y), z| bit::And::new(x, bit::And::new(y, z)));
    assert_caught(&verdict, &["after gives poison"]);
}

#[test]
fn a_rule_that_an_earlier_one_shields() {
    let verdict = verdict!(bit::Or:
        |_: Ones, _: Poison, build: Build| Constant::number(build.result_type(), -1),
        |_: Const, poison: Poison| poison,
    );
    assert_caught(&verdict, &["before gives true"]);
}

#[test]
fn a_fault_only_at_wide_types_or_in_some_lanes() {
    let wide = verdict!(AddI: |x: Any, Splat(c): Splat| (c.to_u128()? as u64 == 0).then_some(x));
    assert_caught(&wide, &["i128"]);
    let lanes = verdict!(AddI: |x: Any, c: Const| c.constant().datum().lane(0).as_int()?.is_zero().then_some(x));
    assert_caught(&lanes, &["dense<["]);
}

#[test]
fn a_duplicated_freeze() {
    let verdict = verdict!(bit::Xor: |a @ bit::Freeze(x), y| {
        (a.result == y).then(|| bit::Xor::new(bit::Freeze::new(x), bit::Freeze::new(x)))
    });
    assert_caught(&verdict, &["%arg0 = poison"]);
}

#[test]
fn a_panic_and_a_wrong_type() {
    assert_caught(
        &verdict!(SubI: |x: Any, Splat(c): Splat| (c + Int::zero(1)).is_zero().then_some(x)),
        &["it panics: the two"],
    );
    assert_caught(&verdict!(SubI: |_: Any, _: Zero| Constant::poison(Type::INDEX)), &["a value of type `index`"]);
}

#[test]
fn a_rule_that_never_fires_is_unchecked_and_a_shadowed_one_is_noted() {
    assert_eq!(verdict!(AddI: |x: Any, _: Any| (x.width() == 77).then_some(x)).outcome(), Outcome::Unchecked);
    let shadowed = verdict!(AddI: |x: Any, _: Zero| x, |x: Any, _: Zero| (x.width() == 2).then_some(x));
    assert_eq!(shadowed.outcome(), Outcome::Shadowed, "{shadowed}");
}

/// Arithmetic modulo a prime, with a type, a matcher and mistakes of its own.
#[dialect(name = "field", statements(Number, Power, Minus), types(Field), folders(POWER))]
struct Fields;

#[derive(PartialEq, Eq, Hash)]
struct Field(u32);

impl std::fmt::Display for Field {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "<{}>", self.0)
    }
}

impl CustomType for Field {
    const NAME: &'static str = "field.element";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        let prime = parser.expect("<").and_then(|()| parser.integer())?;
        parser.expect(">").map(|()| Self(prime))
    }

    fn storage(&self) -> Option<Type> {
        Some(Type::int(32))
    }

    fn samples() -> Vec<Self> {
        vec![Self(5), Self(101)]
    }

    fn sample_values(&self) -> Vec<Datum> {
        (0..5).map(|value| Int::new(32, value).into()).collect()
    }
}

fn prime(ty: &Type) -> u128 {
    ty.downcast_ref::<Field>().unwrap().0.into()
}

#[derive(Statement)]
#[statement(constant, format = "$value")]
struct Number {
    #[attribute]
    value: Constant,
    #[result(= value.ty())]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, format = "$base, $exponent : type($base)")]
#[statement(meaning = |base: Int, exponent: Int, ty: kirin_core::meaning::ResultType| {
    Some(Int::from_bits(32, (0..exponent.to_u128()?).fold(1, |power, _| power * base.to_u128().unwrap() % prime(&ty.0))))
})]
struct Power {
    #[operand(T: Field)]
    base: Value,
    #[operand(T)]
    exponent: Value,
    #[result(T)]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, commutative, meaning = |a: Int, b: Int| a - b)]
struct Minus {
    #[operand(T: Integer)]
    lhs: Value,
    #[operand(T)]
    rhs: Value,
    #[result(T)]
    result: Value,
}

/// The prime, less one.
#[derive(Clone)]
struct Order;

impl OperandMatcher<'_> for Order {
    fn matches(operand: Any<'_>) -> Option<Self> {
        (operand.as_constant()? == &Self::samples(operand.ty())[0] && prime(operand.ty()) > 5).then_some(Self)
    }

    fn samples(ty: &Type) -> Vec<Constant> {
        Constant::number(ty, prime(ty) as i128 - 1).into_iter().collect()
    }
}

static POWER: StaticFolder<Power> = folder![
    |x: Any, _: One| x,
    // Fermat's theorem does not hold of zero.
    |x: Any, _: Order| x.number(1),
];

#[test]
fn a_users_own_dialect() {
    let report = check::<Fields>().unwrap_err();
    let [one, fermat, power, minus] = report.verdicts() else { panic!("{report}") };
    assert_eq!((one.outcome(), power.outcome()), (Outcome::Passed, Outcome::Passed));
    assert_caught(fermat, &["field.number 100 : !field.element<101>", "%arg0 = 0", "before gives 0", "after gives 1"]);
    assert!(minus.detail().contains("marked commutative"), "{minus}");
}

#[test]
fn meanings_are_held_to_their_marks() {
    #[dialect(name = "marks", statements(IsPoison, Reciprocal))]
    struct Marks;

    #[derive(Statement)]
    #[statement(pure, meaning = |x: Option<Int>| x.is_none())]
    struct IsPoison {
        #[operand(Integer)]
        input: Value,
        #[result(= Type::I1)]
        result: Value,
    }

    #[derive(Statement)]
    #[statement(pure, meaning = |x: Int| x.like(1).div_rem(&x, false).map(|(q, _)| q).ok_or(Fault::undefined("zero")))]
    struct Reciprocal {
        #[operand(T: Integer)]
        input: Value,
        #[result(T)]
        result: Value,
    }

    let report = check::<Marks>().unwrap_err().to_string();
    assert!(report.contains("not monotone") && report.contains("counts as speculatable"), "{report}");
}
