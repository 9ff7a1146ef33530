use std::cell::RefCell;

use kirin_core::interp::{ControlFrame, Domain, Flow, Interpreter, Table};
use kirin_core::meaning::FaultKind;
use kirin_core::prelude::*;
use kirin_dialects::arith::{AddI, MulI};
use kirin_tests::{opt, parse, run};

const NESTED: &str = "func.func @square(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}
func.func @f(%x: i32, %d: i32) -> (i32, i32) {
  %s = call @square(%x) : (i32) -> i32
  %t = arith.addi %s, %x : i32
  %q = call @divide(%t, %d) : (i32, i32) -> i32
  return %t, %q : i32, i32
}
func.func @divide(%x: i32, %d: i32) -> i32 {
  %q = arith.divsi %x, %d : i32
  return %q : i32
}
func.func @forever(%x: i32) -> i32 {
  %y = call @forever(%x) : (i32) -> i32
  return %y : i32
}";

fn int(value: i128) -> Datum {
    Int::new(32, value).into()
}

#[test]
fn prints_results() {
    assert_eq!(run(NESTED, "f(3, -4)"), "(12, -3)");
    assert_eq!(run(NESTED, "square(poison)"), "poison");
    let vectors = "func.func @f(%x: tensor<?x2xi8>, %y: vector<2xf32>) -> (tensor<?x2xi8>, vector<2xf32>) {
      %z = arith.addi %x, %x : tensor<?x2xi8>
      return %z, %y : tensor<?x2xi8>, vector<2xf32>
    }";
    assert_eq!(run(vectors, "f([[1, poison]], 0.5)"), "([[2, poison]], [5.000000e-01, 5.000000e-01])");
}

#[test]
fn a_bad_call_is_explained() {
    assert!(run(NESTED, "g()").starts_with("--run:1:1: error: there is no function `@g`"));
    assert!(run(NESTED, "f(1)").contains("takes 2 arguments, but is given 1"));
    assert!(run(NESTED, "square(1, 2)").starts_with("--run:1:11: error"));
    assert!(run(NESTED, "square([1])").contains("not a value of type `i32`"));
    let wrong_width = Interpreter::new(&parse(NESTED)).call("square", [Int::new(8, 1).into()]).unwrap_err();
    assert_eq!(wrong_width.fault().kind(), FaultKind::Unsupported);
}

#[test]
fn a_fault_has_a_stack_trace() {
    let failure = Interpreter::new(&parse(NESTED)).call("f", [int(1), int(0)]).unwrap_err();
    assert_eq!(failure.trace().iter().map(ToString::to_string).collect::<Vec<_>>(), ["<input>:12:8", "<input>:8:8"]);
    let outcome = opt(&["--run", "f(1, 0)"], NESTED);
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.starts_with("<stdin>:12:8: error: undefined behaviour: division by zero"));
    assert!(outcome.stderr.contains("<stdin>:8:8: note: called from here"));
}

#[test]
fn fuel_counts_statements() {
    let ir = parse(NESTED);
    assert!(Interpreter::new(&ir).with_fuel(8).call("f", [int(1), int(1)]).is_ok());
    assert_eq!(
        Interpreter::new(&ir).with_fuel(7).call("f", [int(1), int(1)]).unwrap_err().fault().kind(),
        FaultKind::OutOfFuel
    );
}

/// The outcome of the fast loop, once the general loop, which fuel selects, has agreed with it.
fn call_in_both_loops(ir: &Ir, arguments: &[Datum]) -> Result<Vec<Datum>, String> {
    let call = |mut interpreter: Interpreter<'_>| {
        interpreter.call("f", arguments.to_vec()).map_err(|failure| failure.to_string())
    };
    let fast = call(Interpreter::new(ir));
    assert_eq!(fast, call(Interpreter::new(ir).with_fuel(1 << 20)), "on {arguments:?}");
    fast
}

#[test]
fn both_loops_count_alike_at_every_bound() {
    for (sign, width) in [("", 4), ("unsigned", 4), ("", 64), ("unsigned", 64), ("", 65)] {
        // The carried values are swapped, and one of them is the induction variable.
        let text = format!(
            "func.func @f(%lower: T, %upper: T, %step: T) -> (T, T, T) {{
               %r:3 = scf.for {sign} %i = %lower to %upper step %step
                   iter_args(%a = %lower, %b = %upper, %c = %step) -> (T, T, T) : T {{
                 %sum = arith.addi %b, %c : T
                 scf.yield %i, %sum, %a : T, T, T
               }}
               return %r#0, %r#1, %r#2 : T, T, T
             }}"
        );
        let ir = parse(&text.replace('T', &format!("i{width}")));
        // Each number stands in the top four bits, so that every loop is short and sums can wrap.
        let spread = |number| Datum::from(Int::new(width, number).shift_left(width - 4));
        for lower in 0..16 {
            for upper in 0..16 {
                for step in [0, 1, 3, 7, 8, 15] {
                    let outcome = call_in_both_loops(&ir, &[lower, upper, step].map(spread));
                    assert_eq!(outcome.is_err(), step == 0 || (step >= 8 && sign.is_empty()));
                }
            }
        }
    }
}

#[test]
fn both_loops_run_affine_loops_alike() {
    let ir = parse(
        "func.func @f(%n: index) -> index {
           %outer = affine.for %i = -3 to 4 step 2 iter_args(%a = %n) -> (index) {
             %inner = affine.for %j = 0 to %n step 3 iter_args(%b = %a) -> (index) {
               %product = arith.muli %i, %i : index
               %term = arith.addi %product, %j : index
               %sum = arith.addi %b, %term : index
               affine.yield %sum : index
             }
             affine.yield %inner : index
           }
           return %outer : index
         }",
    );
    for (n, expected) in [(-1, -1), (1, 21), (6, 58), (7, 103)] {
        assert_eq!(call_in_both_loops(&ir, &[Int::new(64, n).into()]), Ok(vec![Int::new(64, expected).into()]));
    }
}

#[test]
fn both_loops_fault_at_the_same_statement() {
    let ir = parse(NESTED);
    assert!(call_in_both_loops(&ir, &[int(3), int(0)]).is_err());
    assert!(call_in_both_loops(&ir, &[int(3), Datum::Poison]).is_err());
    assert_eq!(call_in_both_loops(&ir, &[Datum::Poison, int(2)]), Ok(vec![Datum::Poison; 2]));
}

static ONE_TRIP: Table = Table::new("one trip", |table| {
    table.on(|this: &kirin_dialects::scf::For, frame| {
        let ir = frame.stmt().ir();
        if let Some(terminator) = frame.yielded() {
            frame.assign(&mut this.results.iter().copied(), &mut terminator.operands());
            return Ok(Flow::Next);
        }
        let mut arguments = ir.arguments(ir.entry_block(this.body).unwrap());
        frame.assign(&mut arguments, &mut [this.lower, this.initial[0]].into_iter());
        Ok(Flow::Enter(this.body))
    })
});

#[test]
fn a_table_for_a_counted_loop_sees_each_iteration() {
    let ir = parse(
        "func.func @f(%one: i32, %n: i32) -> i32 {
           %r = scf.for %i = %one to %n step %one iter_args(%k = %n) -> i32 : i32 { scf.yield %i : i32 }
           return %r : i32
         }",
    );
    assert_eq!(Interpreter::new(&ir).call("f", [int(1), int(9)]).unwrap(), [int(8)]);
    let mut overridden = Interpreter::new(&ir).with_table(&ONE_TRIP).with_keys(["one trip", "main"]);
    assert_eq!(overridden.call("f", [int(1), int(9)]).unwrap(), [int(1)]);
}

#[test]
fn depth_is_bounded_without_the_native_stack() {
    let ir = parse(NESTED);
    let failure = Interpreter::new(&ir).call("forever", [int(1)]).unwrap_err();
    assert_eq!((failure.fault().kind(), failure.trace().len()), (FaultKind::TooDeep, 128));
    let failure = Interpreter::new(&ir).with_max_depth(500_000).call("forever", [int(1)]).unwrap_err();
    assert_eq!(failure.trace().len(), 500_000);
    assert!(failure.to_string().lines().count() < 60);
}

#[test]
fn a_missing_implementation_is_located() {
    let text = "func.func private @g()\nfunc.func @f() {\n\"t.mystery\"() : () -> ()\nreturn }\nfunc.func @h() { call @g() : () -> () return }";
    assert!(run(text, "f()").starts_with("<stdin>:3:1: error: `t.mystery` has no implementation under main"));
    assert!(run(text, "h()").contains("`@g` is only declared"));
}

#[test]
fn functions_are_values() {
    let text = format!(
        "{NESTED} func.func @g(%x: i32) -> i32 {{
          %f = constant @square : (i32) -> i32
          %y = call_indirect %f(%x) : (i32) -> i32
          return %y : i32
        }}"
    );
    kirin_tests::assert_gives(&text, "g(5)", "25");
    assert!(!opt(&["--canonicalize"], text).stdout.contains("call_indirect"));
}

#[test]
fn traces_each_statement() {
    let (ir, seen) = (parse(NESTED), RefCell::new(Vec::new()));
    let trace = |stmt: StmtRef<'_>, values: &[Datum], depth| {
        seen.borrow_mut().push((stmt.name().to_owned(), values.to_vec(), depth))
    };
    Interpreter::new(&ir).with_trace(trace).call("f", [int(3), int(1)]).unwrap();
    assert_eq!(seen.borrow()[1], ("arith.muli".to_owned(), vec![int(3), int(3)], 1));
    assert!(opt(&["--run", "square(3)", "--trace"], NESTED).stderr.starts_with("<stdin>:2:8: arith.muli(3, 3)\n"));
}

/// Multiplies by the caller's second argument instead, if that can be seen.
static BORROWING: Table = Table::new("borrowing", |table| {
    table.on(|mul: &MulI, frame| {
        let borrowed = frame.parent().map(|caller| {
            let ir = caller.stmt().ir();
            caller.get(ir.arguments(ir.body_block().unwrap()).nth(1).unwrap()).clone()
        });
        assert_eq!(frame.stmt().name(), "arith.muli");
        frame.set(mul.result, borrowed.unwrap_or(int(0)));
        Ok(Flow::Next)
    });
});

#[test]
fn keys_are_tried_in_order_and_parent_access_is_optional() {
    let ir = parse(NESTED);
    let first = |keys: [&str; 2], sees_parent: bool| {
        let interpreter = Interpreter::new(&ir).with_table(&BORROWING).with_keys(keys);
        interpreter.with_parent_access(sees_parent).call("f", [int(3), int(100)]).unwrap().remove(0)
    };
    assert_eq!(first(["main", "borrowing"], true), int(12));
    assert_eq!(first(["borrowing", "main"], true), int(103));
    assert_eq!(first(["borrowing", "main"], false), int(3));
}

/// A value with its derivative.
#[derive(Clone, Debug)]
struct Dual(Datum, i128);

impl Domain for Dual {
    fn from_datum(datum: Datum, _: &Type) -> Self {
        Self(datum, 0)
    }

    fn to_datum(&self) -> Option<Datum> {
        (self.1 == 0).then(|| self.0.clone())
    }
}

fn parts(dual: &Dual) -> (i128, i128) {
    (dual.0.as_int().unwrap().to_i128().unwrap(), dual.1)
}

#[dialect(name = "calculus", tables(DERIVATIVES))]
struct Calculus;

static DERIVATIVES: Table<Dual> = Table::new("derive", |table| {
    table.on(|add: &AddI, frame| {
        let ((a, da), (b, db)) = (parts(frame.get(add.lhs)), parts(frame.get(add.rhs)));
        frame.set(add.result, Dual(int(a + b), da + db));
        Ok(Flow::Next)
    });
    table.on(|mul: &MulI, frame| {
        let ((a, da), (b, db)) = (parts(frame.get(mul.lhs)), parts(frame.get(mul.rhs)));
        frame.set(mul.result, Dual(int(a * b), a * db + b * da));
        Ok(Flow::Next)
    });
});

#[test]
fn runs_over_another_domain() {
    let ir = kirin_tests::parse_in(&kirin_tests::group().with::<Calculus>(), NESTED);
    let mut interpreter = Interpreter::<Dual>::over_domain(&ir).with_keys(["derive", "main"]);
    assert_eq!(parts(&interpreter.call("square", [Dual(int(5), 1)]).unwrap()[0]), (25, 10));
    assert_eq!(parts(&interpreter.call("f", [Dual(int(3), 0), Dual(int(2), 0)]).unwrap()[1]), (6, 0));
    let failure = interpreter.call("f", [Dual(int(3), 1), Dual(int(2), 0)]).unwrap_err();
    assert_eq!(failure.fault().message(), "`arith.divsi` has no implementation for these values");
}

#[derive(Clone, Debug, PartialEq)]
enum Flat {
    Nothing,
    Exactly(Datum),
    Anything,
}

impl kirin_core::interp::Domain for Flat {
    fn from_datum(datum: Datum, _: &Type) -> Self {
        Self::Exactly(datum)
    }

    fn to_datum(&self) -> Option<Datum> {
        if let Self::Exactly(datum) = self { Some(datum.clone()) } else { None }
    }
}

impl kirin_core::interp::Lattice for Flat {
    fn bottom() -> Self {
        Self::Nothing
    }

    fn top() -> Self {
        Self::Anything
    }

    fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Nothing, only) | (only, Self::Nothing) => only.clone(),
            _ if self == other => self.clone(),
            _ => Self::Anything,
        }
    }
}

#[test]
fn an_analysis_follows_control_into_regions() {
    let ir = kirin_tests::parse(
        "func.func @f(%x: i8) -> (i8, i8, i8) { %yes = arith.constant true
           %zero = arith.constant 0 : i8  %one = arith.constant 1 : i8  %nine = arith.constant 9 : i8
           %a = scf.if %yes -> i8 { scf.yield %one : i8 } else { scf.yield %x : i8 }
           %b = scf.for %i = %zero to %one step %one iter_args(%k = %zero) -> i8 : i8 { scf.yield %a : i8 }
           %c = scf.for %i = %zero to %nine step %one iter_args(%k = %zero) -> i8 : i8 { scf.yield %i : i8 }
           return %a, %b, %c : i8, i8, i8 }",
    );
    let (solution, one) = (kirin_core::interp::Analysis::<Flat>::new(&ir).run(), Flat::Exactly(Int::new(8, 1).into()));
    let function = ir.root().children().next().unwrap().id();
    assert_eq!(solution.results(function).unwrap(), [one.clone(), one, Flat::Anything]);
}
