use kirin_dialects::arith::{AddI, MulI, SubI};
use kirin_fold::prelude::*;
use kirin_tests::{assert_round_trip, group, parse_in};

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
