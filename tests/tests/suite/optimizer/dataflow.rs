use kirin_fold::prelude::*;
use kirin_fold::{Fact, Pipeline, Transfers, standard_passes};
use kirin_tests::{assert_round_trip, count, group, opt, parse, parse_in};

#[track_caller]
fn after(pass: &str, text: &str) -> Ir {
    let outcome = opt(&["--allow-unregistered-dialect", "--validate", "--check-rewrites", pass], text);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    parse(&outcome.stdout)
}

const COUNTER: &str = "func.func @f() {
  %zero = arith.constant 0 : i128
  %one = arith.constant 1 : i128
  %end = arith.constant 100 : i128
  %mask = arith.constant MASK : i128
  cf.br ^head(%zero : i128)
^head(%i: i128):
  %low = arith.andi %i, %mask : i128
  %goes = arith.cmpi slt, %i, %end : i128
  %least = arith.minui %i, %mask : i128
  \"x.use\"(%low, %least) : (i128, i128) -> ()
  cf.cond_br %goes, ^body, ^exit
^body:
  %next = arith.addi %i, %one : i128
  cf.br ^head(%next : i128)
^exit:
  return
}";

#[test]
fn a_counter_keeps_the_bounds_of_its_loop() {
    for (mask, left) in [("100", 0), ("99", 1)] {
        assert_eq!(count(&after("--int-range-optimizations", &COUNTER.replace("MASK", mask)), "arith.minui"), left);
    }
    let text = "func.func @f(%n: index) {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      scf.for %i = %zero to %n step %one {
        %below = arith.cmpi slt, %i, %n : index
        %natural = arith.cmpi sge, %i, %zero : index
        %first = arith.cmpi eq, %i, %zero : index
        \"x.use\"(%below, %natural, %first) : (i1, i1, i1) -> ()
      }
      return
    }";
    assert_eq!(count(&after("--canonicalize", text), "arith.cmpi"), 1);
}

#[test]
fn a_branch_decides_comparisons_below_it() {
    let text = |asked: &str| {
        format!(
            "func.func @f(%x: i16, %y: i16, %c: i1) {{
              %less = arith.cmpi slt, %x, %y : i16
              %both = arith.andi %less, %c : i1
              scf.if %both {{
                %asked = arith.cmpi {asked} : i16
                \"x.use\"(%asked) : (i1) -> ()
              }}
              return
            }}"
        )
    };
    for (asked, left) in [("sge, %x, %y", 1), ("sgt, %y, %x", 1), ("eq, %x, %y", 1), ("ult, %x, %y", 2)] {
        assert_eq!(count(&after("--canonicalize", &text(asked)), "arith.cmpi"), left, "{asked}");
    }
}

/// Whether a number is a multiple of three.
#[derive(Clone, PartialEq, Debug)]
struct Triple(bool);

impl Fact for Triple {
    fn unknown(_: &Type) -> Self {
        Self(false)
    }

    fn of_lane(_: &Type, lane: &Datum) -> Self {
        Self(lane.as_int().and_then(Int::to_u128).is_some_and(|number| number % 3 == 0))
    }

    fn join(&self, other: &Self) -> Self {
        Self(self.0 && other.0)
    }

    fn meet(&self, other: &Self) -> Self {
        Self(self.0 || other.0)
    }
}

#[dialect(
    name = "three",
    requires(kirin_dialects::arith::Arith),
    constants(kirin_dialects::arith::Constant),
    statements(Half, Rest3),
    folders(REST),
    facts(TRIPLES)
)]
struct Three;

/// Halves an even number, and keeps an odd one.
#[derive(Statement)]
#[statement(pure, format = "$input")]
struct Half {
    #[operand(= Type::int(8))]
    input: Value,
    #[result(= Type::int(8))]
    result: Value,
}

#[derive(Statement)]
#[statement(name = "rest", pure, format = "$input")]
struct Rest3 {
    #[operand(= Type::int(8))]
    input: Value,
    #[result(= Type::int(8))]
    result: Value,
}

static TRIPLES: Transfers<Triple> = Transfers::new(|table| table.on(|half: Half, facts| facts.of(half.input)));
static REST: StaticFolder<Rest3> = folder![|x| if x.fact::<Triple>().0 {
    x.like(Int::zero(8))
}];

#[test]
fn a_fact_of_ones_own_crosses_a_loop() {
    let group = group().with::<Three>();
    for (start, left) in [(96, 0), (97, 1)] {
        let text = format!(
            "func.func @f(%n: index, %step: index) -> i8 {{
              %start = arith.constant {start} : i8
              %last = scf.for %i = %step to %n step %step iter_args(%x = %start) -> i8 {{
                %half = three.half %x
                scf.yield %half : i8
              }}
              %rest = three.rest %last
              return %rest : i8
            }}"
        );
        for pass in ["builtin.module(int-range-optimizations)", "builtin.module(saturate)"] {
            let mut ir = parse_in(&group, &text);
            Pipeline::parse(pass, &standard_passes()).unwrap().run(&Optimizer::new(&group), &mut ir).unwrap();
            assert_round_trip(&ir);
            assert_eq!(count(&ir, "three.rest"), left, "{pass} from {start}");
        }
    }
}

#[test]
fn only_values_that_know_more_than_their_operands_are_informative() {
    let module = parse(
        "func.func @f(%x: i8, %c: i1) -> i8 {
          %seven = arith.constant 7 : i8
          %low = arith.andi %x, %seven : i8
          cf.cond_br %c, ^join(%low, %x : i8, i8), ^join(%seven, %low : i8, i8)
        ^join(%small: i8, %any: i8):
          %sum = arith.addi %small, %any : i8
          return %sum : i8
        }",
    );
    let ir = module.root().children().next().unwrap().body();
    let join = ir.blocks(ir.root().regions().next().unwrap()).nth(1).unwrap();
    let mut facts = Optimizer::new(ir.group()).dataflow(ir);
    facts.retain_informative(ir);
    let informative: Vec<Value> = facts.values().collect();
    assert_eq!(informative, [ir.arguments(join).next().unwrap()]);
}
