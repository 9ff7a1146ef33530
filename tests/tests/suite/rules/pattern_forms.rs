//! Literals, alternatives and bare numbers in rules; and computed types that word their own errors.

use kirin_dialects::arith::{self, AddI, AndI, CmpI, IntPredicate, MulI, ShLI, ShRSI, ShRUI, SubI, XOrI};
use kirin_fold::prelude::*;
use kirin_fold::{Checker, Outcome};
use kirin_prove::Prover;
use kirin_tests::{group, parse};

/// The function's statements after `optimizer` has canonicalized `body`, which has `%x` and `%k` and gives `%r`.
fn after(optimizer: &Optimizer, ty: &str, body: &str) -> String {
    let mut ir = parse(&format!("func.func @f(%x: {ty}, %k: {ty}) -> {ty} {{ {body}  return %r : {ty} }}"));
    optimizer.run(Pass::Canonicalize, &mut ir).unwrap();
    ir.verify_type().unwrap();
    ir.to_string()
}

#[track_caller]
fn assert_proved(rules: &RuleSet) {
    let report = Prover::new(Checker::new(&group()).with_rules(rules)).with_widths([1, 2, 8]).run();
    assert!(report.is_clean() && report.proofs().iter().all(|proof| proof.is_proved_at(8)), "{report}");
}

#[test]
fn an_int_is_a_number_that_its_width_has() {
    for (width, bits, number, is_equal) in [
        (8, -1, -1, true),
        (8, -1, 255, true),
        (8, -1, 511, false),
        (8, 127, -129, false),
        (1, 0, 2, false),
        (200, -1, -1, true),
    ] {
        assert_eq!(Int::new(width, bits) == number, is_equal, "{bits} : i{width} and {number}");
    }
}

#[test]
fn literals_match_only_types_that_have_them() {
    static MUL: StaticFolder<MulI> = folder![
        |x, 2| AddI::new(x, x),
        |x, -1| SubI::new(x.number(0), x),
        |_, zero @ 0| zero,
        |x, 1024| ShLI::new(x, x.number(10)),
        |x, Splat(c)| if c == 4 {
            ShLI::new(x, c.like(2))
        },
    ];
    static RULES: RuleSet = RuleSet::new("literals", &[&MUL]);
    let report = Prover::new(Checker::new(&group()).with_rules(&RULES)).with_widths([1, 2, 8, 16]).run();
    report.demand([16]).unwrap();

    let optimizer = Optimizer::new(&group()).with_rules(&RULES);
    let times = |ty, factor| {
        after(&optimizer, ty, &format!("%c = arith.constant {factor} : {ty}  %r = arith.muli %c, %x : {ty}"))
    };
    assert!(times("i8", "2").contains("arith.addi") && times("i8", "255").contains("arith.subi"));
    assert!(times("i32", "1024").contains("arith.shli") && times("i32", "255").contains("arith.muli"));
    assert!(times("vector<2xi8>", "dense<4>").contains("dense<2> : vector<2xi8>"));
}

#[test]
fn each_alternative_is_a_rule() {
    static SHL: StaticFolder<ShLI> = folder![
        #[rule(name = "clear_low")]
        |(ShRSI(x, k) | ShRUI(x, k)), k| AndI::new(x, ShLI::new(x.number(-1), k)),
    ];
    static RULES: RuleSet = RuleSet::new("either", &[&SHL]);
    assert_proved(&RULES);
    let optimizer = Optimizer::new(&group()).with_rules(&RULES);
    let names: Vec<&str> = optimizer.rules().iter().map(|rule| rule.name()).collect();
    assert_eq!(names, ["arith.shli/clear_low/1", "arith.shli/clear_low/2"]);
    let without = optimizer.clone().without_rule("arith.shli/clear_low").unwrap();
    for shift in ["shrsi", "shrui"] {
        let body = format!("%s = arith.{shift} %x, %k : i8  %r = arith.shli %s, %k : i8");
        assert!(
            after(&optimizer, "i8", &body).contains("arith.andi")
                && !after(&without, "i8", &body).contains("arith.andi")
        );
    }

    static SUB: StaticFolder<SubI> = folder![|(AddI(x, (0 | 1)) | XOrI(x, 0)), x| x.number(0)];
    static NESTED: RuleSet = RuleSet::new("nested", &[&SUB]);
    let report = Checker::new(&group()).with_rules(&NESTED).run();
    let outcomes: Vec<Outcome> = report.verdicts().iter().map(|verdict| verdict.outcome()).collect();
    assert_eq!(outcomes, [Outcome::Passed, Outcome::Wrong, Outcome::Passed]);
}

#[test]
fn a_bare_number_takes_the_type_of_its_field() {
    static SUB: StaticFolder<SubI> =
        folder![|x, Splat(c)| AddI::new(SubI::new(c.like(0), c), x), |x, x| AndI::new(Int::zero(x.width()), x)];
    static RULES: RuleSet = RuleSet::new("bare", &[&SUB]);
    let optimizer = Optimizer::new(&group()).with_rules(&RULES);
    for (ty, three, zero) in
        [("i8", "3", "0 : i8"), ("index", "3", "0 : index"), ("vector<2xi8>", "dense<3>", "dense<0> : vector<2xi8>")]
    {
        assert!(after(&optimizer, ty, &format!("%r = arith.subi %x, %x : {ty}")).contains(zero));
        if ty == "i8" {
            let body = format!("%c = arith.constant {three} : {ty}  %r = arith.subi %x, %c : {ty}");
            assert!(after(&optimizer, ty, &body).contains("arith.constant -3 : i8"));
        }
    }

    let mut ir = parse("%v = arith.constant dense<1> : vector<2xi8>");
    let (vector, end) =
        (ir.root().children().next().unwrap().single_result().unwrap(), Position::End(ir.body_block().unwrap()));
    ir.insert(end, CmpI::new(IntPredicate::Eq, Int::new(8, 7), vector)).unwrap();
    assert!(ir.to_string().contains("dense<7> : vector<2xi8>"));
    let before = ir.to_string();
    let error = ir.insert(end, AddI::new(vector, Int::new(16, 7))).unwrap_err();
    assert!(
        error.message().contains("16 bits is no constant of type `vector<2xi8>`") && ir.to_string() == before,
        "{error}"
    );
}

#[dialect(name = "c", requires(arith::Arith), statements(Half, Map, Give), rewrites(TWICE))]
struct Computed;

fn halved(ty: &Type) -> Result<Type, String> {
    match ty.int_width() {
        Some(width) if width % 2 == 0 => Ok(Type::int(width / 2)),
        _ => Err(format!("`{ty}` has no half")),
    }
}

#[derive(Statement)]
#[statement(format = "$input : type($input)")]
struct Half {
    #[operand(T: Integer)]
    input: Value,
    #[result(= halved(T))]
    result: Value,
}

#[derive(Statement)]
#[statement(traits(traits::SingleBlock))]
struct Map {
    #[operand(T: Integer)]
    input: Value,
    #[attribute]
    count: u32,
    #[result(T)]
    result: Value,
    #[region(takes(vec![T.clone(); *count as usize]), yields(T))]
    body: Region,
}

#[derive(Statement)]
#[statement(terminator, traits(traits::Yield), parents(Map))]
struct Give {
    #[operand]
    value: Value,
}

static TWICE: Rewrites<Map> = Rewrites::new(&[Rewrite::new("twice", |map, ir| {
    let once = ir.inline_copy(map.body, &[map.input, map.input])?;
    let twice = ir.inline_copy(map.body, &[once[0], map.input])?;
    ir.replace_with_values(&twice)
})]);

fn read(body: &str) -> Result<Ir, Error> {
    Ir::parse(&group().with::<Computed>(), &format!("func.func @f(%x: i7) -> i7 {{ {body} }}"))
}

#[test]
fn a_computed_type_words_its_own_error() {
    for body in ["%h = c.half %x : i7  return %x : i7", "%h = \"c.half\"(%x) : (i7) -> i3  return %x : i7"] {
        let error = read(body).unwrap_err().to_string();
        assert!(error.contains(":1:") && error.contains("`i7` has no half"), "{error}");
    }
}

#[test]
fn a_region_takes_a_computed_list_and_is_copied_inline() {
    let map = |count: u32| {
        read(&format!(
            "%r = \"c.map\"(%x) <{{count = {count} : i32}}> ({{
             ^body(%a: i7, %b: i7):  %p = arith.muli %a, %b : i7  \"c.give\"(%p) : (i7) -> ()
             }}) : (i7) -> i7  return %r : i7"
        ))
    };
    assert!(map(3).unwrap_err().to_string().contains("where (i7, i7, i7) is expected"));
    let mut ir = map(2).unwrap();
    Optimizer::new(ir.group()).with_rewrite_checks(true).run(Pass::Canonicalize, &mut ir).unwrap();
    let text = ir.to_string();
    assert!(text.matches("arith.muli").count() == 2 && !text.contains("c.map"), "{text}");
}
