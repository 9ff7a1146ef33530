//! `index`, `math`, `memref`, `affine` and the parallel loops of `scf`.

use kirin_dialects::affine::{AffineExpr, AffineMap};
use kirin_fold::prelude::*;
use kirin_tests::{assert_gives, assert_refused, count, opt, optimize, parse, run};

/// Runs `call` before and after each way of optimizing and lowering.
#[track_caller]
fn assert_lowered_gives(text: &str, call: &str, expected: &str) {
    parse(text);
    assert_gives(text, call, expected);
    let lowered = opt(&["--lower-affine", "--convert-scf-to-cf"], text);
    assert!(!lowered.stdout.contains("affine.") && !lowered.stdout.contains("scf."), "{lowered:?}");
    assert_gives(&lowered.stdout, call, expected);
}

#[test]
fn index_folds_only_what_holds_at_both_widths() {
    let program = |name: &str, a: i64, b: i64| {
        format!(
            "func.func @f() -> index {{ %a = index.constant {a} %b = index.constant {b} %r = index.{name} %a, %b return %r : index }}"
        )
    };
    for (name, a, b, result, folds) in [
        ("add", 1 << 40, 1, (1 << 40) + 1, true),
        ("ceildivs", -7, 2, -3, true),
        ("floordivs", -7, 2, -4, true),
        ("ceildivs", i64::MIN, 4, i64::MIN / 4, true),
        ("divu", 1 << 32, 2, 1 << 31, false),
        ("maxs", 1 << 31, 1, 1 << 31, false),
        ("shl", 1, 40, 1 << 40, false),
    ] {
        assert_gives(&program(name, a, b), "f()", &result.to_string());
        assert_eq!(
            count(&optimize(&program(name, a, b), &[Pass::Saturate]), &format!("index.{name}")) == 0,
            folds,
            "{name}"
        );
    }
}

#[test]
fn math_gives_what_ieee_asks() {
    for (statement, input, bits) in [
        ("ceil %x", "-0.5", (-0.0f32).to_bits()),
        ("roundeven %x", "2.5", 2f32.to_bits()),
        ("round %x", "-2.5", (-3f32).to_bits()),
        ("sqrt %x", "2.0", 2f32.sqrt().to_bits()),
        ("powf %x, %x", "-3.0", (-1f32 / 27.0).to_bits()),
        ("fma %x, %x, %x", "0.1", 0.1f32.mul_add(0.1, 0.1).to_bits()),
        ("clampf %x to [%x, %x]", "1.5", 1.5f32.to_bits()),
    ] {
        let text = format!(
            "func.func @f() -> i32 {{ %x = arith.constant {input} : f32 %y = math.{statement} : f32
             %b = arith.bitcast %y : f32 to i32 return %b : i32 }}"
        );
        assert_gives(&text, "f()", &(bits as i32).to_string());
    }
    let power = "func.func @f(%a: i8, %b: i8) -> i8 { %r = math.ipowi %a, %b : i8 return %r : i8 }";
    assert_eq!(["f(3, 4)", "f(-1, -3)", "f(2, -1)", "f(2, 9)"].map(|call| run(power, call)), ["81", "-1", "0", "0"]);
}

#[test]
fn equal_spellings_of_a_memref_are_one_type() {
    for (long, short) in [
        ("memref<3xi8, affine_map<(i) -> (i)>, 0>", "memref<3xi8>"),
        ("memref<3xi8, strided<[2], offset: 0>, 1 : i64>", "memref<3xi8, strided<[2]>, 1>"),
        ("memref<3x?xi8, affine_map<(a, b) -> (b + a * 4)>>", "memref<3x?xi8, affine_map<(d0, d1) -> (d0 * 4 + d1)>>"),
    ] {
        let ir = parse(&format!("func.func @f(%m: {long}) -> {short} {{ return %m : {short} }}"));
        let function = ir.root().children().next().unwrap().body();
        let ty = function.ty(function.arguments(function.body_block().unwrap()).next().unwrap());
        assert_eq!((ty.to_string().as_str(), ty.is_memref(), ty.as_opaque()), (short, true, None));
    }
}

#[test]
fn views_show_the_cells_of_their_source() {
    let text = "memref.global \"private\" constant @table : memref<2xi32> = dense<[70, 80]>
    func.func @f(%m: memref<2x4xi32>, %i: index) -> (i32, i32, i32, index, i32) {
      %one = arith.constant 1 : index
      %row = memref.subview %m[1, 0] [1, 2] [1, 2] : memref<2x4xi32> to memref<2xi32, strided<[2], offset: 4>>
      %a = memref.load %row[%i] : memref<2xi32, strided<[2], offset: 4>>
      %flat = memref.collapse_shape %m [[0, 1]] : memref<2x4xi32> into memref<8xi32>
      memref.store %a, %flat[%i] : memref<8xi32>
      %tall = memref.expand_shape %flat [[0, 1]] output_shape [4, 2] : memref<8xi32> into memref<4x2xi32>
      %b = memref.load %tall[%one, %i] : memref<4x2xi32>
      %same = memref.reinterpret_cast %m to offset: [1], sizes: [2], strides: [0] : memref<2x4xi32> to memref<2xi32, strided<[0], offset: 1>>
      %c = memref.load %same[%i] : memref<2xi32, strided<[0], offset: 1>>
      %any = memref.cast %tall : memref<4x2xi32> to memref<?x?xi32>
      %size = memref.dim %any, %i : memref<?x?xi32>
      %table = memref.get_global @table : memref<2xi32>
      memref.copy %table, %row : memref<2xi32> to memref<2xi32, strided<[2], offset: 4>>
      %d = affine.load %m[1, 2] : memref<2x4xi32>
      return %a, %b, %c, %size, %d : i32, i32, i32, index, i32
    }";
    assert_lowered_gives(text, "f([[0, 1, 2, 3], [4, 5, 6, 7]], 1)", "(6, 3, 6, 2, 80)");
    let shown = opt(&["--run", "f([[0, 1, 2, 3], [4, 5, 6, 7]], 1)", "--show-buffers"], text).stdout;
    assert!(shown.ends_with("%arg0 = [[0, 6, 2, 3], [70, 5, 80, 7]]\n"), "{shown}");
    assert!(run(text, "f([[0, 1, 2, 3], [4, 5, 6, 7]], 2)").contains(":5:"));
    assert!(run(text, "f([1, 2], 0)").contains("does not have the shape"));
}

#[test]
fn cells_that_a_layout_lets_overlap_are_not_taken_to_be_apart() {
    let text = "!same = memref<2xi32, strided<[0]>>
    func.func @f(%m: memref<2xi32>, %x: i32, %y: i32) -> i32 {
      %v = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [0] : memref<2xi32> to !same
      affine.store %x, %v[0] : !same
      affine.store %y, %v[1] : !same
      %r = affine.load %v[0] : !same
      return %r : i32
    }";
    assert_lowered_gives(text, "f([0, 0], 1, 2)", "2");
}

#[test]
fn affine_loops_and_conditions_run_and_lower() {
    let text = "func.func @f(%n: index) -> (index, index, index, index) {
      %zero = arith.constant 0 : index
      %sum = affine.for %i = max affine_map<()[s] -> (-3, s - 20)>()[%n] to %n step 2 iter_args(%so_far = %zero) -> index {
        %part = affine.if affine_set<(d) : (d mod 3 == 0)>(%i) -> index {
          affine.yield %i : index
        } else {
          %up = affine.apply affine_map<(d) -> (d ceildiv 2 * 10 + d floordiv 4)>(%i)
          affine.yield %up : index
        }
        %next = arith.addi %so_far, %part : index
        affine.yield %next : index
      }
      %total = affine.parallel (%i, %j) = (0, 1) to (2, min(symbol(%n), 4)) reduce (\"addi\") -> i64 {
        %k = affine.linearize_index [%i, %j] by (2, 10) : index
        %wide = arith.index_cast %k : index to i64
        affine.yield %wide : i64
      }
      %all = arith.index_cast %total : i64 to index
      %parts:2 = affine.delinearize_index %sum into (5) : index, index
      return %sum, %all, %parts#0, %parts#1 : index, index, index, index
    }";
    assert_lowered_gives(text, "f(6)", "(40, 42, 8, 0)");
}

#[test]
fn parallel_loops_run_and_lower() {
    let text = "func.func @f(%m: memref<2x3xindex>, %n: index) -> index {
      %zero = arith.constant 0 : index %one = arith.constant 1 : index %two = arith.constant 2 : index
      scf.forall (%i, %j) in (2, %n) {
        %x = arith.addi %i, %j : index
        memref.store %x, %m[%i, %j] : memref<2x3xindex>
      }
      %r = scf.parallel (%i, %j) = (%zero, %zero) to (%two, %n) step (%one, %one) init (%one) -> index {
        %x = memref.load %m[%i, %j] : memref<2x3xindex>
        scf.reduce(%x : index) {
        ^bb0(%a: index, %b: index):
          %s = arith.addi %a, %b : index
          scf.reduce.return %s : index
        }
      }
      return %r : index
    }";
    for (count, expected) in [(3, "10"), (0, "1")] {
        assert_lowered_gives(text, &format!("f([[9, 9, 9], [9, 9, 9]], {count})"), expected);
    }
}

#[test]
fn simplified_expressions_keep_their_value_and_their_text() {
    fn random_expr(random: &mut fastrand::Rng, inputs: [i64; 2], depth: u32) -> (AffineExpr, i64) {
        if depth == 0 {
            let constant = random.i64(-9..9);
            return [(AffineExpr::dim(0), inputs[0]), (AffineExpr::symbol(0), inputs[1]), (constant.into(), constant)]
                [random.usize(..3)]
            .clone();
        }
        let ((a, x), (b, y), by) =
            (random_expr(random, inputs, depth - 1), random_expr(random, inputs, depth - 1), random.i64(1..7));
        match random.usize(..7) {
            0 => (a + b, x + y),
            1 => (a - b, x - y),
            2 => (a * by, x * by),
            3 => (a.floor_div(by), x.div_euclid(by)),
            4 => (a.ceil_div(by), -(-x).div_euclid(by)),
            5 => (a.modulo(by), x.rem_euclid(by)),
            _ => (a * AffineExpr::symbol(0), x * inputs[1]),
        }
    }
    let (group, mut random) = (kirin_tests::group(), fastrand::Rng::with_seed(1));
    for _ in 0..3000 {
        let inputs = [random.i64(-30..30), random.i64(-30..30)];
        let (expr, value) = random_expr(&mut random, inputs, 4);
        let map = AffineMap::new(1, 1, [expr]);
        assert_eq!(map.evaluate(&inputs), Some(vec![value]), "{map} at {inputs:?}");
        let source = kirin_core::Source::new("map", map.to_attr().to_string());
        let read = AffineMap::from_attr(&Parser::new(&group, &source, ..).unwrap().attr().unwrap()).unwrap();
        assert_eq!(read, map);
    }
}

#[test]
fn symbols_stay_symbols() {
    let text = |argument: &str| {
        format!(
            "func.func private @fill(%m: memref<?xi8>, %x: i8, %n: index) {{
               affine.for %i = 0 to %n {{ affine.store %x, %m[%i] : memref<?xi8> }} return }}
             func.func @f(%m: memref<?xi8>, %x: i8, %n: index) {{
               affine.for %k = 0 to 4 {{ func.call @fill(%m, %x, {argument}) : (memref<?xi8>, i8, index) -> () }} return }}"
        )
    };
    assert_eq!(["%n", "%k"].map(|argument| count(&optimize(&text(argument), &[Pass::Inline]), "func.call")), [0, 1]);
    assert_refused("func.func @f() { affine.for %i = 0 to 4 { affine.for %j = 0 to %i {} } return }", "is a symbol");
    assert_refused("func.func @f(%m: memref<2xi8>) { %x = memref.load %m[] : memref<2xi8> return }", "takes 1 indices");
}

#[test]
fn what_is_not_declared_passes_through() {
    for name in ["memref.realloc", "memref.load", "math.sqrt", "index.add"] {
        let ir = parse(&format!("%x = \"{name}\"() <{{kept = 1}}> : () -> i8 %y = \"{name}\"(%x) : (i8) -> i8"));
        assert_eq!(ir.root().walk().filter(|stmt| stmt.is_unknown()).count(), 2, "{ir}");
    }
}

#[test]
fn a_users_dialect_takes_the_place_of_ours() {
    #[dialect(name = "math", statements(Sqrt))]
    struct Mine;

    #[derive(Statement)]
    #[statement(format = "")]
    struct Sqrt {}

    for group in [
        kirin_opt::all_dialects().with::<Mine>(),
        Group::new().with::<Mine>().with_fallback::<kirin_dialects::math::Math>(),
    ] {
        assert!(Ir::parse(&group, "math.sqrt").unwrap().root().walk().any(StmtRef::is::<Sqrt>));
        assert_eq!(group.dialect_names().filter(|&name| name == "math").count(), 1);
    }
}
