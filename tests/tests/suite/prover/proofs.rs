//! The prover, on rules that are right, wrong where no sample looks, or out of its reach; and the checker's wider samples.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use kirin_core::meaning::Variadic;
use kirin_dialects::arith::{AddF, AddI, AndI, Arith, DivF, FastMath, MulF, MulI, OrI, SubI, XOrI};
use kirin_fold::prelude::*;
use kirin_fold::{Checker, Matcher, Operands, Outcome, Transfers};
use kirin_prove::{ProofReport, Prover};
use kirin_tests::{group, opt};

fn prove_set(rules: &RuleSet, widths: &[u32]) -> ProofReport {
    Prover::new(Checker::new(&group()).with_rules(rules).with_cases(50)).with_widths(widths.to_vec()).run()
}

/// An operand that is a sum, which the matcher does not say.
#[derive(Clone)]
struct Secret;

impl<'a, S> Matcher<'a, S> for Secret {
    const OPERANDS: (usize, usize) = (1, 1);

    fn each(
        operands: Operands<'a, S>,
        mut then: impl FnMut(Self, Operands<'a, S>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        Def::<AddI>::each(operands, |_, rest| then(Self, rest))
    }
}

fn is_magic(c: &Int) -> bool {
    c.width() == 32 && *c == c.like(0xdead_beef)
}

#[test]
fn rules_that_are_wrong_in_one_place_are_refuted() {
    static ADD: StaticFolder<AddI> = folder![
        |x, Splat(c)| if c.is_zero() || is_magic(&c) {
            x
        },
        |x, y| if y.splat().is_some_and(|c| c.is_zero() || is_magic(&c)) {
            x
        },
        |x, y| if is_magic(&y.bits().maybe_ones()) {
            x
        },
        |SubI(x, y), z| if y == z || (x == z && x.width() == 32) {
            x
        },
        |x, SubI(y, z)| if x == z || (x.width() == 32 && y == x && z.splat().is_some_and(|c| is_magic(&c))) {
            y
        },
        |x, Secret| if x.width() == 32 {
            x
        },
        #[rule(exact)]
        |SubI(x, y), y| x,
    ];
    static RULES: RuleSet = RuleSet::new("wrong", &[&ADD]);
    let report = prove_set(&RULES, &[32]);
    assert!(
        report.proofs().iter().all(|proof| proof.counterexample().is_some() && !proof.is_proved_at(32)),
        "{report}"
    );
    let first = report.proofs()[0].counterexample().unwrap();
    assert!(
        first.contains("arith.constant -559038737 : i32  // -559038737") && first.contains("after, %arg0 gives"),
        "{first}"
    );
}

#[test]
fn right_rules_are_proved_with_facts_and_products() {
    static AND: StaticFolder<AndI> = folder![|x, y| if (x.bits().maybe_ones() & y.bits().maybe_zeros()).is_zero() {
        x
    }];
    static ADD: StaticFolder<AddI> = folder![
        #[rule(exact)]
        |MulI(x, z), MulI(y, z)| MulI::new(AddI::new(x, y), z)
    ];
    static RULES: RuleSet = RuleSet::new("right", &[&AND, &ADD]);
    let report = prove_set(&RULES, &[1, 2, 3, 8, 32]);
    report.demand([8, 32]).unwrap();
    assert!(report.demand([16]).is_err());
    assert!(
        report.proofs()[0].to_string().ends_with(": proved for scalars at i1 to i3, i8, i32; tested elsewhere"),
        "{report}"
    );
}

#[test]
fn what_cannot_be_followed_is_not_called_proved() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    static OR: StaticFolder<OrI> = folder![
        |x, Splat(c)| if c.to_u128() == Some(0) {
            x
        },
        |x, Splat(c)| if std::collections::HashSet::from([c.like(0)]).contains(&c) {
            x
        },
        |x, Splat(c)| if c.is_below(1 + CALLS.fetch_add(1, Ordering::Relaxed) as u32) && c.is_zero() {
            x
        },
    ];
    static RULES: RuleSet = RuleSet::new("opaque", &[&OR]);
    let report = prove_set(&RULES, &[32]);
    let reasons = [&format!("escapes the trace at {}:", file!()), "by being hashed", "does not do the same"];
    for (proof, reason) in report.proofs().iter().zip(reasons) {
        assert!(!proof.is_proved_at(32) && proof.to_string().contains(reason), "{proof}");
    }
    assert!(report.is_clean());
}

#[dialect(
    name = "odd",
    constants(kirin_dialects::arith::Constant),
    requires(Arith),
    statements(Almost, Sum, Flip),
    folders(SUM, FLIP),
    rewrites(DROP),
    facts(BITS)
)]
struct Odd;

#[derive(Statement)]
#[statement(pure, commutative, meaning = |a: Int, b: Int| if is_magic(&a) { a } else { a & b })]
struct Almost {
    #[operand(T: Integer)]
    lhs: Value,
    #[operand(T)]
    rhs: Value,
    #[result(T)]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, meaning = |Variadic(all): Variadic<Int>| all.into_iter().reduce(|a, b| a + b))]
struct Sum {
    #[operand(T: Integer, at_least = 1)]
    inputs: Vec<Value>,
    #[result(T)]
    result: Value,
}

/// Transposes a square.
#[derive(Statement)]
#[statement(pure, meaning = |square: Datum| match square.shape() {
    Some([2, 2]) => Datum::from_lanes(vec![2, 2], [0, 2, 1, 3].map(|lane| square.lane(lane).clone()).to_vec()),
    _ => square,
})]
struct Flip {
    #[operand(T: IntLike)]
    input: Value,
    #[result(T)]
    result: Value,
}

static SUM: StaticFolder<Sum> = folder![
    #[rule(name = "drops_the_sixth")]
    |all @ ..| if all.len() > 1 {
        Sum::new(all.into_iter().take(5))
    },
    #[rule(name = "at_twelve")]
    |x| if x.width() == 12 { Operand::from(x.number(0)) } else { x.into() },
    #[rule(name = "when_very_wide")]
    |x| if x.width() > 128 { Operand::from(x.number(0)) } else { x.into() },
];
static FLIP: StaticFolder<Flip> = folder![
    #[rule(name = "nothing")]
    |x| x
];
static DROP: Rewrites<Sum> =
    Rewrites::new(&[Rewrite::new("first", |sum, ir| ir.replace_with_values(&sum.inputs[..1]))]);
static BITS: Transfers<KnownBits> = Transfers::new(|table| {
    table.on(|almost: Almost, facts| facts.of::<KnownBits>(almost.lhs) & facts.of(almost.rhs));
});

#[test]
fn meanings_and_transfer_functions_are_proved_or_refuted() {
    let report =
        Prover::new(Checker::new(&Group::new().with::<Odd>()).only::<Odd>().with_cases(50)).with_widths([32]).run();
    let text = |name: &str| report.proofs().iter().find(|proof| proof.name() == name).unwrap().to_string();
    assert!(text("odd.almost/meaning").contains("refuted: it is marked commutative"));
    assert!(text("odd.almost/KnownBits").contains("refuted: its conclusion leaves out a result"));
    assert!(text("odd.sum/meaning").contains("proved for scalars at i32, with up to 4 further operands"));
}

#[test]
fn the_checker_tries_odd_widths_long_lists_squares_and_rewrites() {
    let report = kirin_fold::check::<Odd>().unwrap_err();
    let wrong: Vec<&str> = report
        .verdicts()
        .iter()
        .filter(|verdict| verdict.outcome() == Outcome::Wrong)
        .map(|verdict| verdict.name())
        .collect();
    assert_eq!(
        wrong,
        ["odd.sum/drops_the_sixth", "odd.sum/at_twelve", "odd.sum/when_very_wide", "odd.flip/nothing", "odd.sum/first"]
    );
    let narrow = Checker::new(&Group::new().with::<Odd>())
        .only::<Odd>()
        .with_widths([8])
        .with_shapes([])
        .with_most_operands(3)
        .run();
    assert_eq!(narrow.verdicts().iter().filter(|verdict| verdict.outcome() == Outcome::Wrong).count(), 1, "{narrow}");
}

#[test]
fn fastmath_allows_what_is_close() {
    static DIV: StaticFolder<DivF> = folder![
        |x, c @ Const, Op(div)| if div.fastmath.contains(FastMath::ARCP) {
            MulF::new(x, DivF::new(c.number(1), c))
        },
        |x, c @ Const, Op(div)| if div.fastmath.contains(FastMath::NNAN) {
            MulF::new(x, DivF::new(c.number(1), c))
        },
        |x, c @ Const, Op(div)| if div.fastmath.contains(FastMath::ARCP) {
            AddF::new(x, c)
        },
    ];
    static RULES: RuleSet = RuleSet::new("fast", &[&DIV]);
    let report = Checker::new(&group()).with_rules(&RULES).run();
    let outcomes: Vec<Outcome> = report.verdicts().iter().map(|verdict| verdict.outcome()).collect();
    assert_eq!(outcomes, [Outcome::Passed, Outcome::Wrong, Outcome::Wrong], "{report}");
}

#[test]
fn lowering_rules_are_proved() {
    static XOR: StaticFolder<XOrI> = folder![|[a, b], [c, d]| (XOrI::new(a, c), XOrI::new(b, d))];
    static RULES: RuleSet = RuleSet::new("split", &[&XOR]);
    let conversion = kirin_fold::Conversion::new(&RULES, "")
        .with_illegal::<XOrI>()
        .with_types(|ty| (*ty == Type::int(64)).then(|| vec![Type::int(32); 2]))
        .with_values(|whole, _| {
            [0, 32].map(|low| whole.as_int().unwrap().shift_right_unsigned(low).resize(32, false).into()).into()
        });
    Prover::new(Checker::new(&group()).with_conversion(&conversion)).with_widths([64]).run().demand([64]).unwrap();
}

#[test]
fn the_flag_succeeds_unless_something_is_refuted() {
    let outcome = opt(&["--prove-rules", "cf", "--widths", "1"], "");
    assert!(outcome.status == 0 && outcome.stdout.contains("not proved"), "{}", outcome.stdout);
    let (tool, mut out) = (kirin_opt::Tool::new(Group::new().with::<Odd>()), Vec::new());
    assert_eq!(tool.run(["--prove-rules", "odd", "--widths=2"], &mut &b""[..], &mut out, &mut Vec::new()), 1);
}
