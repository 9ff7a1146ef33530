//! Conversions: a type that becomes two values, partial and failed ones, and those that are shipped.

use kirin_core::Result;
use kirin_dialects::arith::{self, AddI, CmpI, ExtUI, IntPredicate, MulI, TruncI, XOrI};
use kirin_fold::prelude::*;
use kirin_fold::{Checker, Conversion, Outcome};
use kirin_tests::{count, group, opt, parse, run};

fn halves(datum: &Datum, _: &Type) -> Vec<Datum> {
    let whole = datum.as_int().unwrap();
    vec![whole.resize(8, false).into(), whole.shift_right_unsigned(8).resize(8, false).into()]
}

/// `i16` becomes its low and its high byte.
fn split(rules: &RuleSet) -> Conversion {
    let is_wide =
        |stmt: StmtRef<'_>| stmt.operands().chain(stmt.results()).any(|value| *stmt.ir().ty(value) == Type::int(16));
    Conversion::new(rules, "")
        .with_illegal_if(move |stmt| stmt.name().starts_with("arith.") && is_wide(stmt))
        .with_types(|ty| (*ty == Type::int(16)).then(|| vec![Type::int(8); 2]))
        .with_values(halves)
}

static CONSTANT: StaticFolder<arith::Constant> =
    folder![|Op(constant)| halves(constant.value.datum(), constant.value.ty())];

static ADD: StaticFolder<AddI> = folder![|[a, b], [c, d], build @ Build| {
    let low = build.value(AddI::new(a, c));
    (low, AddI::new(AddI::new(b, d), ExtUI::new(CmpI::new(IntPredicate::Ult, low, a), Type::int(8))))
}];

static TRUNC: Rewrites<TruncI> = Rewrites::new(&[Rewrite::new("low", |trunc, ir| {
    let low = ir.converted(trunc.input)?[0];
    if *ir.ty(trunc.result) == Type::int(8) { ir.replace_with_values(&[low]) } else { Ok(()) }
})]);

static RULES: RuleSet = RuleSet::new("split", &[&CONSTANT, &ADD, &TRUNC]);

fn converted(text: &str) -> Result<Ir> {
    let mut ir = parse(text);
    let before = ir.to_string();
    split(&RULES).apply(&Optimizer::new(&group()), &mut ir).inspect_err(|_| assert_eq!(ir.to_string(), before))?;
    ir.verify_type().map(|()| ir)
}

#[test]
fn signatures_calls_branches_and_loops_are_converted() {
    let text = "
    func.func @twice(%x: i16 {a.mark}) -> i16 { %r = arith.addi %x, %x : i16  return %r : i16 }
    func.func @f(%x: i16, %c: i1, %n: index) -> (i16, i8) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %k = arith.constant 300 : i16
      %f = constant @twice : (i16) -> i16
      %l = scf.for %i = %c0 to %n step %c1 iter_args(%s = %x) -> i16 {
        %t = scf.if %c -> i16 { %d = func.call @twice(%s) : (i16) -> i16  scf.yield %d : i16 } else { scf.yield %k : i16 }
        scf.yield %t : i16
      }
      %w = scf.while (%a = %l) : (i16) -> i16 { %no = arith.constant false  scf.condition(%no) %a : i16 }
           do { ^bb0(%b: i16): scf.yield %b : i16 }
      cf.br ^late(%w : i16)
    ^end:
      %low = arith.trunci %z : i16 to i8
      return %z, %low : i16, i8
    ^late(%y: i16):
      %z = call_indirect %f(%y) : (i16) -> i16
      cf.br ^end
    }";
    let after = converted(text).unwrap().to_string();
    assert!(!after.contains("i16") && after.matches("{a.mark}").count() == 2, "{after}");
    assert_eq!(run(text, "f(100, true, 2)"), "(800, 32)");
    assert_eq!(run(&after, "f(100, 0, true, 2)"), "(32, 3, 32)");
    assert_eq!(run(&after, "f(100, 0, false, 2)"), "(88, 2, 88)");
}

#[test]
fn casts_bridge_what_is_not_converted() {
    let ir = converted(
        r#"func.func @f() { %x = "a.read"() : () -> i16  %r = arith.addi %x, %x : i16  "a.write"(%r) : (i16) -> ()  return }"#,
    );
    assert_eq!(count(&ir.unwrap(), "builtin.unrealized_conversion_cast"), 2);
}

#[test]
fn what_is_left_is_an_error_and_nothing_changes() {
    let text = "func.func @f(%x: i16) -> i4 {\n%a = arith.addi %x, %x : i16\n%m = arith.muli %a, %x : i16
        %t = arith.trunci %m : i16 to i4  return %t : i4 }";
    let errors: Vec<String> = converted(text).unwrap_err().into_each().map(|error| error.to_string()).collect();
    assert!(errors.len() == 2 && errors[0].contains(":3:") && errors[0].contains("there is no rule"), "{errors:?}");
    assert!(
        errors[1].contains("operands are (i8, i8)")
            && errors[1].contains("arith.trunci/low")
            && errors[1].contains("declined")
    );
}

#[test]
fn rules_and_types_that_never_settle_are_errors() {
    static AGAIN: StaticFolder<MulI> = folder![|x, y| MulI::new(y, x)];
    static ENDLESS: RuleSet = RuleSet::new("endless", &[&AGAIN]);
    let mut ir = parse("func.func @f(%x: i8) -> i8 { %r = arith.muli %x, %x : i8  return %r : i8 }");
    let mut refusal =
        |conversion: Conversion| conversion.apply(&Optimizer::new(&group()), &mut ir).unwrap_err().to_string();
    assert!(refusal(Conversion::new(&ENDLESS, "").with_illegal::<MulI>()).contains("again and again"));
    assert!(
        refusal(Conversion::new(&ENDLESS, "").with_types(|ty| Some(vec![Type::int(ty.int_width()? + 1)])))
            .contains("never settles")
    );
}

#[test]
fn the_checker_judges_lowering_rules() {
    static NO_CARRY: StaticFolder<AddI> = folder![|[a, b], [c, d]| (AddI::new(a, c), AddI::new(b, d))];
    static XOR: StaticFolder<XOrI> = folder![|[a, b], [c, d]| (XOrI::new(a, c), XOrI::new(b, d))];
    static MIXED: RuleSet = RuleSet::new("mixed", &[&ADD, &NO_CARRY, &XOR, &TRUNC]);
    let report = Checker::new(&group()).with_conversion(&split(&MIXED)).run();
    let outcomes: Vec<Outcome> = report.verdicts().iter().map(|verdict| verdict.outcome()).collect();
    assert_eq!(outcomes, [Outcome::Passed, Outcome::Wrong, Outcome::Passed, Outcome::Passed], "{report}");
}

#[test]
fn the_shipped_lowerings_are_right() {
    for pass in ["arith-expand", "convert-bit-to-arith"] {
        let outcome = opt(&["--check-rules", pass], "");
        assert_eq!(outcome.status, 0, "{}", outcome.stdout);
    }
}

#[test]
fn handles_outlive_a_conversion_that_fails() {
    static NONE: RuleSet = RuleSet::new("none", &[]);
    let mut ir = kirin_tests::parse("func.func @f(%x: i8) -> i8 { %y = arith.addi %x, %x : i8  return %y : i8 }");
    let sum = ir.root().walk().find_map(|stmt| stmt.results().next()).unwrap();
    let conversion = kirin_fold::Conversion::new(&NONE, "").with_illegal::<kirin_dialects::arith::AddI>();
    assert!(conversion.apply(&Optimizer::new(ir.group()), &mut ir).is_err());
    assert!(ir.root().children().next().unwrap().body().has_value(sum));
}
