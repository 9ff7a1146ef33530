//! Demands, floats, and types with a few values: right claims are not blamed, and wrong ones are refuted.

use kirin_core::{FloatFormat, Rounding};
use kirin_dialects::arith::{self, AddF, AddI, DivF, ExtF, FastMath, MulF, NegF, SIToFP, ShRUI, SubF, TruncF, TruncI};
use kirin_fold::prelude::*;
use kirin_fold::{Checker, Demands, Outcome, check};
use kirin_prove::{Judgement, ProofReport, Prover, Validator, prove};
use kirin_tests::{group, parse, parse_in};

fn prove_set(rules: &RuleSet, widths: &[u32]) -> ProofReport {
    Prover::new(Checker::new(&group()).with_rules(rules).with_cases(50)).with_widths(widths.to_vec()).run()
}

#[test]
fn demands_are_checked_and_proved() {
    #[dialect(name = "wrong", requires(arith::Arith), facts(WRONG))]
    struct Wrong;
    static WRONG: Demands = Demands::new(|table| {
        table.needs(|_: AddI, wanted, _| [wanted.clone(), wanted]);
        table.needs(|_: ShRUI, wanted, _| [wanted.filled_up(), wanted.like(7)]);
        table.instead(|add: AddI, wanted, facts| {
            (facts.of::<KnownBits>(add.rhs).maybe_ones() & wanted).is_zero().then_some(add.lhs)
        });
        table.instead(|ext: arith::ExtUI, _, facts| Some(facts.definition::<TruncI>(ext.input)?.input));
    });
    let report = check::<Wrong>().unwrap_err();
    assert!(report.verdicts().iter().all(|verdict| verdict.detail().starts_with("a wanted bit changes")), "{report}");
    assert_eq!(report.verdicts().len(), 4);

    #[dialect(name = "rare", requires(arith::Arith), facts(RARE))]
    struct Rare;
    static RARE: Demands = Demands::new(|table| {
        table.needs(|_: AddI, wanted, _| [wanted.filled_down(), wanted.filled_down()]);
        table.needs(|_: arith::XOrI, wanted, _| {
            let is_rare = wanted.width() == 32 && wanted == wanted.like(0x1234_5678);
            [if is_rare { wanted.like(8) } else { wanted.clone() }, wanted]
        });
    });
    check::<Rare>().unwrap();
    let report = prove::<Rare>().unwrap_err();
    assert!(report.proofs()[0].is_proved_at(64) && report.proofs()[1].counterexample().is_some(), "{report}");
}

#[test]
fn the_usual_float_rules_hold_under_any_flags() {
    static NEG: StaticFolder<NegF> =
        folder![|NegF(x)| x, |sub @ SubF(x, y), Op(neg)| if (sub.fastmath | neg.fastmath).contains(FastMath::NSZ) {
            SubF::new(y, x)
        },];
    static MUL: StaticFolder<MulF> = folder![
        |x, Splat::<Float>(c)| if c == Float::new(c.format(), -1.0) {
            NegF::new(x)
        },
        |x, Splat::<Float>(c)| if c == Float::new(c.format(), 2.0) {
            AddF::new(x, x)
        },
    ];
    static DIV: StaticFolder<DivF> = folder![|x, x, Op(div)| if div.fastmath.contains(FastMath::NNAN) {
        x.number(1)
    }];
    static RULES: RuleSet = RuleSet::new("usual", &[&NEG, &MUL, &DIV]);
    let report = prove_set(&RULES, &[16]);
    report.demand([16]).unwrap();
    assert!(report.to_string().contains("): proved for scalars at f16, bf16, for the samples"), "{report}");
    assert!(report.to_string().contains("\nf16: 5 of 5 folds on floats proved"), "{report}");
}

#[test]
fn wrong_float_rules_are_refuted() {
    static ADD: StaticFolder<AddF> = folder![
        |x, Splat::<Float>(c)| if c.is_zero() {
            x
        },
        |x, Splat::<Float>(c)| if c == Float::from_bits(c.format(), 0x1234) || c == Float::new(c.format(), -0.0) {
            x
        },
        |AddF(x, y), z| AddF::new(x, AddF::new(y, z)),
    ];
    static SUB: StaticFolder<SubF> = folder![|x, x| x.number(0)];
    // A negation keeps the payload of a NaN, and arithmetic need not.
    static NEG: StaticFolder<NegF> = folder![|x| MulF::new(x, x.number(-1))];
    static EXT: StaticFolder<ExtF> = folder![|TruncF(x), build @ Build| if x.ty() == build.result_type() {
        x
    }];
    static RULES: RuleSet = RuleSet::new("wrong", &[&ADD, &SUB, &NEG, &EXT]);
    let report = prove_set(&RULES, &[16]);
    assert!(report.proofs().iter().all(|proof| proof.counterexample().is_some()), "{report}");
}

#[test]
fn rounding_twice_is_found_by_the_checker_and_by_the_prover() {
    static TRUNC: StaticFolder<TruncF> = folder![
        |inner @ TruncF(x), Op(outer), build @ Build| if inner.fastmath == FastMath::NONE {
            let is_to_nearest = inner.rounding.is_none() && outer.rounding.is_none();
            is_to_nearest.then(|| TruncF::new(x, build.result_type().clone(), None))?
        },
        |SIToFP(x), Op(outer), build @ Build| if outer.rounding.is_none() {
            SIToFP::new(x, build.result_type().clone())
        },
    ];
    static RULES: RuleSet = RuleSet::new("twice", &[&TRUNC]);
    let report = Checker::new(&group()).with_rules(&RULES).run();
    assert!(report.verdicts().iter().all(|verdict| verdict.outcome() == Outcome::Wrong), "{report}");
    // Only the prover's counterexamples list each statement.
    for proof in prove_set(&RULES, &[16, 32]).proofs() {
        assert!(proof.counterexample().is_some_and(|text| text.contains("each statement")), "{proof}");
    }
}

fn judge(before: &str, after: &str) -> Judgement {
    let function =
        |body| parse(&format!("func.func @f(%x: f32, %y: f32, %n: i64) -> f32 {{ {body}  return %r : f32 }}"));
    Validator::new().run(&function(before), &function(after)).remove(0).judgement
}

#[test]
fn programs_on_floats_are_validated() {
    let scaled = "%one = arith.constant 1.0 : f32  %p = arith.mulf %x, %one : f32  %r = arith.addf %y, %p : f32";
    assert_eq!(judge(scaled, "%r = arith.addf %x, %y : f32"), Judgement::Proved);
    let branch =
        "%c = arith.cmpf olt, %x, %y : f32  %r = scf.if %c -> f32 { scf.yield %x : f32 } else { scf.yield %y : f32 }";
    assert_eq!(
        judge(branch, "%c = arith.cmpf ogt, %y, %x : f32  %r = arith.select %c, %x, %y : f32"),
        Judgement::Proved
    );

    let twice = "%d = arith.sitofp %n : i64 to f64  %r = arith.truncf %d : f64 to f32";
    assert!(matches!(judge(twice, "%r = arith.sitofp %n : i64 to f32"), Judgement::Refuted(_)));
    assert!(matches!(judge("%r = arith.subf %x, %x : f32", "%r = arith.constant 0.0 : f32"), Judgement::Refuted(_)));
    assert!(matches!(judge(branch, "%r = arith.minimumf %x, %y : f32"), Judgement::Refuted(_)));

    // The sign of a NaN that arithmetic gives is open, so what reads it is neither wrong nor proved.
    let signed = "%one = arith.constant 1.0 : f32  %p = arith.mulf %x, %one : f32  %r = math.copysign %y, %p : f32";
    assert!(matches!(judge("%r = math.copysign %y, %x : f32", signed), Judgement::NotProved { .. }));
}

#[test]
fn a_users_float_statements_are_not_blamed_for_nans_or_for_what_cannot_be_computed() {
    #[dialect(name = "m", statements(Add, Floor, Truncate), folders(FLOOR))]
    struct Floats;

    macro_rules! statement {
        ($name:ident($($operand:ident),*), $($options:tt)*) => {
            #[derive(Statement)]
            #[statement(pure, elementwise, $($options)*)]
            struct $name {
                $(#[operand(T)] $operand: Value,)*
                #[result(T: FloatLike)]
                result: Value,
            }
        };
    }
    statement!(Add(lhs, rhs), commutative, meaning = |a: Float, b: Float| a + b);
    statement!(Floor(input), meaning = |a: Float| a.round(Rounding::Downward));
    statement!(
        Truncate(input),
        pinned,
        meaning = |a: Float| match a.format() {
            FloatFormat::F80 => Err(Fault::unsupported("not for f80")),
            _ => Ok(a.round(Rounding::TowardZero)),
        }
    );
    static FLOOR: StaticFolder<Floor> = folder![|whole @ Floor(_)| Truncate::new(whole)];

    check::<Floats>().unwrap();
    Prover::new(Checker::new(&Group::new().with::<Floats>()).only::<Floats>())
        .with_widths([16])
        .run()
        .demand([16])
        .unwrap();
}

/// A dialect of Kleene's logic, whose values false, unknown and true are `$values`.
macro_rules! kleene {
    ($module:ident, $values:expr, { $($items:item)* }) => {
        mod $module {
            use super::*;

            #[dialect(name = "k", types(Truth), statements(And, Or, Not), folders(AND))]
            pub struct Kleene;

            #[derive(Clone, PartialEq, Eq, Hash)]
            struct Truth;

            impl std::fmt::Display for Truth {
                fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    Ok(())
                }
            }

            impl CustomType for Truth {
                const NAME: &'static str = "k.truth";
                const HAS_POISON: bool = false;

                fn parse(_: &mut Parser<'_>) -> Result<Self, Error> {
                    Ok(Self)
                }

                fn sample_values(&self) -> Vec<Datum> {
                    $values.into()
                }

                $($items)*
            }

            /// Any other number counts as false.
            fn level(value: &Datum) -> usize {
                $values.iter().position(|own| own == value).unwrap_or(0)
            }

            #[derive(Statement)]
            #[statement(pure, commutative, format = "$a, $b", meaning = |a: Datum, b: Datum| $values[level(&a).min(level(&b))].clone())]
            pub struct And { #[operand(= Truth)] a: Value, #[operand(= Truth)] b: Value, #[result(= Truth)] result: Value }

            #[derive(Statement)]
            #[statement(pure, commutative, format = "$a, $b", meaning = |a: Datum, b: Datum| $values[level(&a).max(level(&b))].clone())]
            pub struct Or { #[operand(= Truth)] a: Value, #[operand(= Truth)] b: Value, #[result(= Truth)] result: Value }

            #[derive(Statement)]
            #[statement(pure, format = "$a", meaning = |a: Datum| $values[2 - level(&a)].clone())]
            pub struct Not { #[operand(= Truth)] a: Value, #[result(= Truth)] result: Value }

            static AND: StaticFolder<And> = folder![#[rule(exact)] |x, Or(x, _)| x];
            static EXCLUDED_MIDDLE: StaticFolder<And> = folder![|x, Or(y, Not(y))| x];
            pub static WRONG: RuleSet = RuleSet::new("wrong", &[&EXCLUDED_MIDDLE]);
        }
    };
}

kleene!(objects, ["no", "maybe", "yes"].map(|name| Datum::from(kirin_core::Object::new(name))), {
    const SAMPLE_VALUES_ARE_ALL: bool = true;
});
kleene!(numbers, [0, 1, 2].map(|number| Datum::from(Int::new(2, number))), {
    const SAMPLE_VALUES_ARE_ALL: bool = true;
    fn storage(&self) -> Option<Type> {
        Some(Type::int(2))
    }
});
kleene!(undeclared, [0, 1, 2].map(|number| Datum::from(Int::new(2, number))), {
    fn storage(&self) -> Option<Type> {
        Some(Type::int(2))
    }
});

#[test]
fn a_type_with_a_few_values_is_proved_by_trying_them_all() {
    for report in [prove::<objects::Kleene>().unwrap(), prove::<numbers::Kleene>().unwrap()] {
        assert!(
            report.proofs().iter().all(|proof| proof.to_string().contains("proved for scalars at !k.truth")),
            "{report}"
        );
    }
    let undeclared = prove::<undeclared::Kleene>().unwrap().to_string();
    assert!(undeclared.contains("not proved at !k.truth (it fails only on numbers that are not among"), "{undeclared}");

    let groups = [
        Group::new().with::<objects::Kleene>(),
        Group::new().with::<numbers::Kleene>(),
        Group::new().with::<undeclared::Kleene>(),
    ];
    for (group, wrong) in groups.iter().zip([&objects::WRONG, &numbers::WRONG, &undeclared::WRONG]) {
        let report = Prover::new(Checker::new(group).with_rules(wrong)).run();
        assert!(report.proofs()[0].counterexample().is_some_and(|text| text.contains("each statement")), "{report}");
    }
}

#[test]
fn the_validator_makes_up_no_value_for_a_type_that_lists_them() {
    let judge = |group: Group| {
        let function =
            |body| parse_in(&group, &format!("func.func @f(%x: !k.truth) -> !k.truth {{ {body} : !k.truth }}"));
        let before = function("%n = k.not %x  %y = k.not %n  return %y");
        Validator::new().run(&before, &function("return %x")).remove(0).judgement
    };
    assert_eq!(judge(group().with::<numbers::Kleene>()), Judgement::Proved);
    assert!(matches!(judge(group().with::<undeclared::Kleene>()), Judgement::NotProved { .. }));
    assert!(matches!(judge(group().with::<objects::Kleene>()), Judgement::NotProved { .. }));
}
