use kirin_dialects::arith::{AddI, MulI, SubI};
use kirin_fold::prelude::*;
use kirin_tests::{assert_becomes, assert_round_trip, group, parse_in};

#[test]
fn folds_to_a_fixed_point_and_removes_what_dies() {
    assert_becomes(
        &[Pass::Canonicalize],
        "func.func @f(%x: i8) -> i8 {
          %two = arith.constant 2 : i8
          %a = arith.addi %two, %x : i8
          %four = arith.muli %two, %two : i8
          %b = arith.subi %a, %four : i8
          %also_two = arith.constant 2 : i8
          %c = arith.addi %b, %also_two : i8
          return %c : i8
        }",
        "func.func @f(%x: i8) -> i8 { return %x : i8 }",
    );
}

#[test]
fn constants_are_merged_and_hoisted_but_not_out_of_unknown_regions() {
    let scope = r#""t.scope"() ({ %in = arith.constant true "t.use"(%in) : (i1) -> () }) : () -> ()"#;
    assert_becomes(
        &[Pass::Canonicalize],
        &format!(
            "func.func @f() -> (i1, i1) {{ {scope} %a = arith.constant true %b = arith.constant true return %a, %b : i1, i1 }}"
        ),
        &format!("func.func @f() -> (i1, i1) {{ %a = arith.constant true {scope} return %a, %a : i1, i1 }}"),
    );
}

#[test]
fn cse_knows_commutativity_flags_and_dominance() {
    let text = |twin: &str, used: &str| {
        format!(
            r#"func.func @f(%x: i8, %y: i8) {{
              %a = arith.addi %x, %y : i8
              "t.either"()[^left, ^right] : () -> ()
            ^left:
              {twin}
              %flagged = arith.addi %x, %y overflow<nsw> : i8
              %s = arith.subi %x, %y : i8
              "t.end"({used}, %flagged, %s) : (i8, i8, i8) -> ()
            ^right:
              %t = arith.subi %x, %y : i8
              "t.end"(%t) : (i8) -> ()
            }}"#
        )
    };
    assert_becomes(&[Pass::Cse], &text("%b = arith.addi %y, %x : i8", "%b"), &text("", "%a"));
}

#[test]
fn cse_finds_twins_among_many_users_of_one_value() {
    let operators = ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi"];
    let uses = |round: &str| -> String {
        let line =
            |name: &str| format!("%{name}{round} = arith.{name} %x, %y : i8  \"t.use\"(%{name}{round}) : (i8) -> ()\n");
        operators.map(line).concat()
    };
    let text = format!("func.func @f(%x: i8, %y: i8) {{ {} {} return }}", uses("1"), uses("2"));
    assert_eq!(kirin_tests::optimize(&text, &[Pass::Cse]).to_string().matches("arith.").count(), operators.len());
}

#[test]
fn dce_keeps_effects() {
    assert_becomes(
        &[Pass::Dce],
        r#"func.func @f(%x: i8) { %a = arith.divui %x, %x : i8 %b = arith.addi %a, %a : i8 %c = "t.read"() : () -> i8 return }"#,
        r#"func.func @f(%x: i8) { %c = "t.read"() : () -> i8 return }"#,
    );
}

#[dialect(name = "faulty", folders(PING, PONG, WRONG_TYPE))]
struct Faulty;

static PING: StaticFolder<AddI> = folder![
    #[rule(name = "ping")]
    |x: Any, y: Any| SubI::new(x, y)
];
static PONG: StaticFolder<SubI> = folder![
    #[rule(name = "pong")]
    |x: Any, y: Any| AddI::new(x, y)
];
static WRONG_TYPE: StaticFolder<MulI> = folder![
    #[rule(name = "to_bit")]
    |_: Any, _: Any| Constant::from(true)
];

fn failure(statement: &str) -> String {
    let group = group().with::<Faulty>();
    let mut ir = parse_in(
        &group,
        &format!("func.func @f(%x: i8, %y: i8) -> i8 {{ %r = {statement} %x, %y : i8 return %r : i8 }}"),
    );
    let error = Optimizer::new(&group).run(Pass::Canonicalize, &mut ir).unwrap_err();
    assert_round_trip(&ir);
    error.to_string()
}

#[test]
fn rules_that_never_settle_are_named_and_leave_valid_ir() {
    let error = failure("arith.addi");
    assert!(
        ["never settle", "arith.addi/ping", "arith.subi/pong", "greedy.rs:"].iter().all(|part| error.contains(part)),
        "{error}"
    );
}

#[test]
fn a_result_of_the_wrong_type_names_the_rule() {
    let error = failure("arith.muli");
    assert!(error.contains("arith.muli/to_bit") && error.contains("type `i1` for a result of type `i8`"), "{error}");
}
