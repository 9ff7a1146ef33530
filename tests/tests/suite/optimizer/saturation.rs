use kirin_dialects::ub;
use kirin_fold::cfg::DominatorWalk;
use kirin_fold::prelude::*;
use kirin_fold::{Budget, Report, Saturation};
use kirin_tests::{assert_round_trip, count, group, optimize_in, parse_in};

/// Logic in which a zero decides `and`, and ones decide `or`, even beside poison.
#[dialect(name = "logic", statements(And, Or, Xor), folders(AND, OR, XOR))]
struct Logic;

macro_rules! gate {
    ($name:ident) => {
        #[derive(Statement)]
        #[statement(pure, commutative, format = "$lhs, $rhs : type($result)")]
        struct $name {
            #[operand(T: Integer)]
            lhs: Value,
            #[operand(T)]
            rhs: Value,
            #[result(T)]
            result: Value,
        }
    };
}

gate!(And);
gate!(Or);
gate!(Xor);

static AND: StaticFolder<And> = folder![|_: Any, zero: Zero| zero, |_: Any, poison: Poison| poison];
static OR: StaticFolder<Or> = folder![|_: Any, ones: Ones| ones, |_: Any, poison: Poison| poison];
static XOR: StaticFolder<Xor> = folder![
    |Xor(x, y), z| (y == z).then_some(x),
    #[rule(exact, explore)]
    |Xor(x, y), z| Xor::new(Xor::new(x, z), y),
];

fn logic() -> Group {
    group().with::<Logic>().with::<ub::Ub>()
}

#[test]
fn finds_what_the_greedy_driver_cannot() {
    let text = "func.func @f(%a: i8, %b: i8, %c: i8) -> i8 {
      %ab = logic.xor %a, %b : i8
      %abc = logic.xor %ab, %c : i8
      %bc = logic.xor %abc, %a : i8
      return %bc : i8
    }";
    assert_eq!(count(&optimize_in(&logic(), text, &[Pass::Canonicalize, Pass::Cse]), "logic.xor"), 3);
    let saturated = optimize_in(&logic(), text, &[Pass::Saturate]).to_string();
    assert!(saturated.contains("%0 = logic.xor %arg1, %arg2 : i8\n    return %0"), "{saturated}");
}

#[test]
fn poison_does_not_make_zero_equal_minus_one() {
    let text = "func.func @f() -> (i8, i8) {
      %poison = ub.poison : i8
      %zero = arith.constant 0 : i8
      %ones = arith.constant -1 : i8
      %and = logic.and %poison, %zero : i8
      %or = logic.or %poison, %ones : i8
      %a = arith.addi %and, %and : i8
      %b = arith.addi %or, %or : i8
      return %zero, %ones : i8, i8
    }";
    for starts_greedily in [true, false] {
        let used = text.replace("return", r#""t.use"(%a, %b) : (i8, i8) -> () return"#);
        let (mut ir, mut budget) = (parse_in(&logic(), &used), Budget::default());
        budget.starts_greedily = starts_greedily;
        Optimizer::new(&logic()).with_budget(budget).run(Pass::Saturate, &mut ir).unwrap();
        assert_round_trip(&ir);
        assert_eq!(count(&ir, "logic.and") + count(&ir, "logic.or"), 0);
        let last = ir.root().walk().last().unwrap();
        let returned: Vec<String> =
            last.operands().map(|value| last.ir().constant(value).unwrap().to_string()).collect();
        assert_eq!(returned, ["0 : i8", "-1 : i8"]);
    }
}

#[track_caller]
fn becomes(before: &str, after: &str) {
    let function =
        |body: &str| format!("func.func @f(%x: i32, %y: i32, %z: i32, %c: i1) -> i32 {{ {body} return %r : i32 }}");
    kirin_tests::assert_becomes(&[Pass::Saturate], &function(before), &function(after));
}

#[test]
fn reaches_across_blocks_and_into_regions() {
    becomes(
        r#"%a = arith.addi %x, %y : i32  %b = arith.addi %a, %z : i32  "t.use"(%b) : (i32) -> ()
        %r = scf.if %c -> i32 { %d = arith.subi %b, %x : i32  %e = arith.subi %d, %y : i32  %f = arith.divui %x, %e : i32  scf.yield %f : i32 }
        else { scf.yield %x : i32 }"#,
        r#"%a = arith.addi %x, %y : i32  %b = arith.addi %a, %z : i32  "t.use"(%b) : (i32) -> ()
        %r = scf.if %c -> i32 { %f = arith.divui %x, %z : i32  scf.yield %f : i32 } else { scf.yield %x : i32 }"#,
    );
}

#[test]
fn a_shared_value_counts_once() {
    let products = "%a = arith.muli %x, %z : i32  %b = arith.muli %y, %z : i32";
    becomes(
        &format!("{products} %r = arith.addi %a, %b : i32"),
        "%s = arith.addi %x, %y : i32 %r = arith.muli %s, %z : i32",
    );
    let shared = format!(r#"{products} "t.use"(%a, %b) : (i32, i32) -> () %r = arith.addi %a, %b : i32"#);
    becomes(&shared, &shared);
}

#[test]
fn ties_go_to_the_cheaper_operation() {
    becomes(
        "%k = arith.constant 8 : i32 %r = arith.muli %x, %k : i32",
        "%k = arith.constant 3 : i32 %r = arith.shli %x, %k : i32",
    );
}

#[test]
fn nothing_sinks_into_a_loop() {
    let text = r#"%a = arith.muli %x, %z : i32  %b = arith.muli %y, %z : i32
        %r = scf.for %i = %x to %y step %z iter_args(%v = %x) -> i32 : i32 {
          %s = arith.addi %a, %b : i32  "t.use"(%s) : (i32) -> ()  scf.yield %i : i32
        }"#;
    becomes(text, text);
}

#[test]
fn a_spent_budget_is_reported_and_costs_no_more_than_greedy() {
    use kirin_fold::StopReason::{Iterations, Matches, Nodes, Rounds};
    let links: String =
        (1..80).map(|n| format!("%v{n} = arith.{} %v{}, %a{} : i8\n", ["addi", "subi"][n % 2], n - 1, n % 3)).collect();
    let text = format!("func.func @f(%v0: i8, %a0: i8, %a1: i8, %a2: i8) -> i8 {{ {links} return %v79 : i8 }}");
    let greedy = kirin_tests::optimize(&text, &[Pass::Canonicalize, Pass::Cse]).root().walk().count();
    for reason in [Nodes, Matches, Iterations, Rounds] {
        let (mut ir, mut budget) = (kirin_tests::parse(&text), Budget::default());
        match reason {
            Nodes => budget.nodes = 1,
            Matches => budget.matches = 1,
            Iterations => (budget.nodes, budget.iterations) = (100, 1),
            _ => budget.rounds = 0,
        }
        let report = Optimizer::new(ir.group()).with_budget(budget).run(Pass::Saturate, &mut ir).unwrap();
        assert_round_trip(&ir);
        assert!(report.stop_reasons().any(|(stop, _)| stop == reason), "{reason}: {report:?}");
        assert!(ir.root().walk().count() <= greedy);
    }
}

#[test]
fn a_comparison_looks_through_steps_with_constants() {
    let choice = "%r = arith.select %t, %y, %z : i32";
    becomes(
        &format!(
            "%two = arith.constant 2 : i32  %nine = arith.constant 9 : i32  %s = arith.shrui %x, %two : i32
            %t = arith.cmpi ult, %s, %nine : i32  {choice}"
        ),
        &format!("%k = arith.constant 36 : i32  %t = arith.cmpi ult, %x, %k : i32  {choice}"),
    );
}

#[test]
fn a_condition_decides_an_extremum_in_its_arm() {
    let guard = "%t = arith.cmpi slt, %x, %y : i32";
    becomes(
        &format!("{guard} %m = arith.minsi %x, %y : i32  %r = arith.select %t, %m, %z : i32"),
        &format!("{guard} %r = arith.select %t, %x, %z : i32"),
    );
}

/// Enough copies of `body` for the search to prune. In each, `N` stands for its number, and `%rN` is used.
fn copies(body: &str) -> Ir {
    let copy = format!(
        r#"%xN, %yN, %zN, %wN = "t.in"() : () -> (i8, i8, i8, i8)  {body}  "t.out"(%rN) : (i8) -> ()
        "#
    );
    kirin_tests::parse(&(0..10).map(|number| copy.replace('N', &number.to_string())).collect::<String>())
}

#[test]
fn users_of_classes_that_meet_are_matched_again() {
    // Reassociation shows the sums to be equal, and congruence the shifts. Only then can the difference fold.
    let mut ir = copies(
        "%aN = arith.addi %xN, %yN : i8  %bN = arith.addi %aN, %zN : i8  %cN = arith.shrui %bN, %wN : i8
         %dN = arith.addi %xN, %zN : i8  %eN = arith.addi %dN, %yN : i8  %fN = arith.shrui %eN, %wN : i8
         %rN = arith.subi %cN, %fN : i8",
    );
    let walk = DominatorWalk::new(&ir);
    let optimizer = Optimizer::new(ir.group());
    Saturation::new(&optimizer).with_simplified_input().run(&mut ir, &walk, &mut Report::default()).unwrap();
    assert_eq!(count(&ir, "arith.subi"), 0, "{ir}");
}

#[test]
fn the_input_is_folded_unless_it_is_said_to_be_simplified() {
    let mut ir = copies("%kN = arith.constant 0 : i8  %rN = arith.xori %xN, %kN : i8");
    let walk = DominatorWalk::new(&ir);
    let optimizer = Optimizer::new(ir.group());
    assert!(Saturation::new(&optimizer).run(&mut ir, &walk, &mut Report::default()).unwrap());
    assert_eq!(count(&ir, "arith.xori"), 0, "{ir}");
}
