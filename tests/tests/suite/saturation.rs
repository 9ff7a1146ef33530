use kirin_dialects::ub;
use kirin_fold::Budget;
use kirin_fold::prelude::*;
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
    |Of(_, (x, y)): Of<Xor, (Any, Any)>, z: Any| (y == z).then_some(x),
    #[rule(exact, explore)]
    |Of(_, (x, y)): Of<Xor, (Any, Any)>, z: Any| Xor::new(Xor::new(x, z), y),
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
