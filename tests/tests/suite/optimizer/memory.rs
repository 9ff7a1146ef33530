//! The passes over memory, on a dialect that has nothing but marks and meanings.

use kirin_core::memory::Buffer;
use kirin_fold::prelude::*;
use kirin_fold::{Pipeline, standard_passes};
use kirin_tests::{assert_round_trip, count, parse_in};

#[dialect(name = "ram", statements(Make, Get, Put, Free, Sum))]
struct Ram;

fn at(index: &Int) -> i128 {
    index.to_i128().unwrap()
}

#[derive(Statement)]
#[statement(format = "", meaning = || Buffer::filled(4, Datum::Poison))]
struct Make {
    #[result(= row(), allocates)]
    row: Value,
}

#[derive(Statement)]
#[statement(format = "$row[$index]", meaning = |row: Buffer, index: Int| row.read(at(&index)))]
struct Get {
    #[operand(= row(), reads)]
    row: Value,
    #[operand(= Type::INDEX, subscript)]
    index: Value,
    #[result(= Type::INDEX, loaded)]
    value: Value,
}

#[derive(Statement)]
#[statement(format = "$row[$index] = $value")]
#[statement(meaning = |row: Buffer, index: Int, value: Option<Int>| row.write(at(&index), value))]
struct Put {
    #[operand(= row(), writes)]
    row: Value,
    #[operand(= Type::INDEX, subscript)]
    index: Value,
    #[operand(= Type::INDEX, stored)]
    value: Value,
}

#[derive(Statement)]
#[statement(format = "$row", meaning = |row: Buffer| row.free())]
struct Free {
    #[operand(= row(), frees)]
    row: Value,
}

#[derive(Statement)]
#[statement(format = "$row")]
struct Sum {
    #[operand(= row(), reads)]
    row: Value,
    #[result(= Type::INDEX)]
    sum: Value,
}

/// Any type that is no number will do.
fn row() -> Type {
    Type::function(Vec::new(), Vec::new())
}

fn program(body: &str, passes: &str) -> Ir {
    let group = kirin_dialects::all().with::<Ram>().allow_unknown(true);
    let text = format!(
        "!row = () -> ()
        func.func private @peek(%r: !row, %i: index) -> index {{ %x = ram.get %r[%i] return %x : index }}
        func.func private @poke(%r: !row, %i: index) {{ ram.put %r[%i] = %i return }}
        func.func @f(%p: !row, %q: !row, %x: index, %c: i1) -> index {{
          %0 = arith.constant 0 : index %1 = arith.constant 1 : index %2 = arith.constant 2 : index %3 = arith.constant 3 : index
          {body}
        }}"
    );
    let mut ir = parse_in(&group, &text);
    let pipeline = Pipeline::parse(&format!("builtin.module({passes})"), &standard_passes()).unwrap();
    pipeline.run(&Optimizer::new(&group).with_rewrite_checks(true), &mut ir).unwrap();
    assert_round_trip(&ir);
    ir
}

/// The loads and stores that `@f` is left with.
#[track_caller]
fn assert_leaves(passes: &str, body: &str, expected: (usize, usize)) {
    let ir = program(body, passes);
    assert_eq!((count(&ir, "ram.get") - 1, count(&ir, "ram.put") - 1), expected, "{ir}");
}

#[test]
fn what_is_unused_goes() {
    let body = "%r = ram.make ram.put %r[%x] = %x %old = ram.get %r[%1] ram.put %r[%0] = %old ram.free %r
        %unused = ram.get %p[%x] return %x : index";
    assert_leaves("canonicalize", body, (0, 0));
    assert_eq!(count(&program(body, "dce"), "ram.make"), 0);
}

#[test]
fn a_load_takes_the_stored_value_past_what_cannot_overlap() {
    for (between, loads) in [
        ("ram.put %p[%1] = %x", 0),
        ("ram.put %p[%x] = %1", 1),
        ("ram.put %q[%1] = %1", 1),
        ("\"any.thing\"() : () -> ()", 1),
        ("cf.assert %c, \"no\"", 0),
        ("scf.for %i = %0 to %x step %1 { scf.if %c { ram.put %p[%2] = %i } }", 0),
        ("scf.for %i = %0 to %x step %1 { scf.if %c { ram.put %p[%i] = %i } }", 1),
        ("cf.cond_br %c, ^a, ^b ^a: ram.put %p[%1] = %1 cf.cond_br %c, ^a, ^b ^b:", 0),
        ("cf.cond_br %c, ^a, ^b ^a: ram.put %q[%1] = %1 cf.br ^b ^b:", 1),
    ] {
        let ir = program(&format!("ram.put %p[%0] = %x {between} %y = ram.get %p[%0] return %y : index"), "cse");
        assert_eq!(count(&ir, "ram.get") - 1, loads, "{ir}");
    }
}

#[test]
fn a_reader_that_is_no_load_merges_with_its_twin() {
    let sums = |between| {
        let body =
            format!("%a = ram.sum %p {between} %b = ram.sum %p %s = arith.muli %a, %b : index return %s : index");
        count(&program(&body, "cse"), "ram.sum")
    };
    assert_eq!((sums(""), sums("ram.put %q[%0] = %x")), (1, 2));
}

#[test]
fn a_call_has_the_effects_of_its_callee() {
    let around = |call: &str| format!("ram.put %p[%0] = %x {call} %y = ram.get %p[%0] return %y : index");
    assert_leaves("saturate", &around("%v = func.call @peek(%q, %x) : (!row, index) -> index"), (0, 1));
    assert_leaves("saturate", &around("func.call @poke(%q, %x) : (!row, index) -> ()"), (1, 1));
    assert_leaves("saturate", &around("%r = ram.make func.call @poke(%r, %x) : (!row, index) -> ()"), (0, 1));
}

#[test]
fn overwritten_stores_go_unless_they_may_be_seen() {
    let around = |between: &str| format!("ram.put %p[%x] = %1 {between} ram.put %p[%x] = %2 return %y : index");
    assert_leaves("saturate", &around("%y = arith.addi %x, %1 : index"), (0, 1));
    assert_leaves("saturate", &around("%y = ram.get %q[%1]"), (1, 2));
    assert_leaves("saturate", &around("%y = arith.addi %x, %1 : index cf.assert %c, \"no\""), (0, 2));
}

#[test]
fn simpler_indices_show_addresses_to_be_the_same() {
    let body = "%a = arith.muli %x, %3 : index %b = arith.addi %x, %x : index %d = arith.addi %b, %x : index
        ram.put %p[%a] = %1 %y = ram.get %p[%d] return %y : index";
    assert_leaves("saturate", body, (0, 1));
}

#[test]
fn a_load_leaves_a_loop_only_if_that_is_safe() {
    for (end, store, is_moved) in [("%3", "%p[%1]", true), ("%x", "%p[%1]", false), ("%3", "%q[%1]", false)] {
        let body = format!(
            "scf.for %i = %0 to {end} step %1 {{ %y = ram.get %p[%0] ram.put {store} = %y }} return %x : index"
        );
        let ir = program(&body, "loop-invariant-code-motion");
        let repeat = ir.root().walk().find(|stmt| stmt.name() == "scf.for").unwrap();
        assert_eq!(repeat.walk().all(|stmt| !stmt.is::<Get>()), is_moved, "{ir}");
    }
}

/// Random statements on the two arguments and a local row, which is indexed by constants if `is_fixed`.
fn random_body(
    random: &mut fastrand::Rng,
    depth: u32,
    names: &mut usize,
    mut values: Vec<String>,
    is_fixed: bool,
) -> String {
    let mut text = String::new();
    for _ in 0..random.usize(1..6) {
        *names += 1;
        let (name, row) = (format!("%v{names}"), ["%p", "%q", "%r", "%r"][random.usize(..4)]);
        let value = values[random.usize(..values.len())].clone();
        let index = if (is_fixed && row == "%r") || random.bool() {
            format!("%{}", random.usize(..4))
        } else {
            format!("{name}i")
        };
        text += &format!("{name}i = arith.andi {value}, %3 : index {name}c = arith.cmpi ult, {name}i, %2 : index\n");
        let mut inner =
            |extra: &[String]| random_body(&mut random.fork(), depth - 1, names, [&values, extra].concat(), is_fixed);
        let kind =
            fastrand::Rng::with_seed(text.len() as u64 + u64::from(depth)).usize(..if depth == 0 { 4 } else { 8 });
        text += &match kind {
            0 | 1 => format!("ram.put {row}[{index}] = {value}\n"),
            2 | 3 => format!("{name}l = ram.get {row}[{index}] {name} = arith.addi {name}l, {value} : index\n"),
            4 => format!("scf.if {name}c {{ {} }}\n", inner(&[])),
            5 => format!("scf.for {name}k = %0 to {name}i step %1 {{ {} }}\n", inner(&[format!("{name}k")])),
            6 => format!("scf.if {name}c {{ {} }} else {{ {} }}\n", inner(&[]), inner(&[])),
            _ => format!("func.call @poke(%q, {name}i) : (!row, index) -> ()\n"),
        };
        values.extend(matches!(kind, 2 | 3).then_some(name));
    }
    text
}

#[test]
fn random_programs_keep_their_results_and_memory() {
    let number = |value: i128| Datum::from(Int::new(64, value));
    let outcome = |ir: &Ir, x: i128, overlap: bool| {
        let [p, q]: [Buffer; 2] = [10, 20].map(|start| (start..start + 4).map(number).collect());
        let q = if overlap { p.clone() } else { q };
        let results = Interpreter::new(ir).call("f", [p.clone().into(), q.clone().into(), number(x), true.into()]);
        (results.unwrap(), p.to_string(), q.to_string())
    };
    for seed in 0..120 {
        let (mut random, is_fixed) = (fastrand::Rng::with_seed(seed), seed % 2 == 0);
        let steps = random_body(&mut random, 3, &mut 0, vec!["%x".into(), "%1".into()], is_fixed);
        let start: String = (0..4).map(|index| format!("ram.put %r[%{index}] = %x\n")).collect();
        let body = format!("%r = ram.make {start} {steps} %y = ram.get %r[%1] return %y : index");
        let before = program(&body, "dce");
        let mut lowered = before.clone();
        kirin_dialects::scf::convert_to_cf().apply(&Optimizer::new(before.group()), &mut lowered).unwrap();
        for (start, passes) in [&before, &lowered]
            .into_iter()
            .flat_map(|ir| ["cse", "sroa", "saturate", "loop-invariant-code-motion"].map(|pass| (ir, pass)))
        {
            let (mut after, pipeline) =
                (start.clone(), Pipeline::parse(&format!("builtin.module({passes})"), &standard_passes()));
            pipeline.unwrap().run(&Optimizer::new(start.group()), &mut after).unwrap();
            after.verify_type().unwrap();
            assert!(!(is_fixed && passes == "sroa") || count(&after, "ram.make") == 0, "{after}");
            for (x, overlap) in (0..4).flat_map(|x| [(x, false), (x, true)]) {
                assert_eq!(outcome(&after, x, overlap), outcome(&before, x, overlap), "{passes} of\n{start}\n{after}");
            }
        }
    }
}

#[test]
fn mem2reg_takes_only_single_cells() {
    let body = |index| {
        format!(
            "%r = ram.make ram.put %r[%0] = %1 scf.if %c {{ ram.put %r[{index}] = %x }} %y = ram.get %r[%0] return %y : index"
        )
    };
    assert_leaves("mem2reg", &body("%0"), (0, 0));
    assert_leaves("mem2reg", &body("%1"), (1, 2));
    assert_leaves("sroa", &body("%1"), (0, 0));
}

#[test]
fn a_bad_access_is_reported_at_its_line() {
    for (access, message) in [("ram.put %r[%x] = %x", "out of bounds"), ("ram.free %r ram.put %r[%0] = %x", "freed")] {
        let ir = program(&format!("%r = ram.make\n{access}\n%y = ram.get %r[%0] return %y : index"), "symbol-dce");
        let failure =
            Interpreter::new(&ir).call("f", [Datum::Poison, Datum::Poison, Int::new(64, 4).into(), true.into()]);
        let error = Error::from(failure.unwrap_err());
        assert!(error.message().contains(message) && error.location().line_and_column().unwrap().0 == 7, "{error}");
    }
}

#[test]
fn watching_the_passes_changes_nothing() {
    let text = "func.func private @g() { return }
        func.func @f(%m: memref<i8>) -> (i8, i8) {
          %a = memref.load %m[] : memref<i8>  call @g() : () -> ()  %b = memref.load %m[] : memref<i8>  return %a, %b : i8, i8 }";
    let run =
        |flags: &[&str]| kirin_tests::opt(&[flags, &["--loop-invariant-code-motion", "--cse"]].concat(), text).stdout;
    assert!(run(&[]).contains("memref.load") && run(&[]) == run(&["--verify-each"]));
}
