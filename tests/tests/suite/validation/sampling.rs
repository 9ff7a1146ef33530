//! What is compared by running both versions: memory, floats and objects, within the budget.

use kirin_tests::opt;

use super::{assert_edit, assert_says, verdicts};

#[test]
fn memory_is_sampled_in_every_layout() {
    let types = [
        "memref<3x3xi32>",
        "memref<?x?xf32>",
        "memref<2000x2000xi8>",
        "memref<?x3xindex, strided<[?, 2], offset: ?>>",
        "memref<2x2xvector<2xi8>, strided<[-4, 1], offset: 5>>",
    ];
    for ty in types {
        let text = format!(
            "func.func @f(%m: {ty}, %i: index, %j: index) {{
              %v = memref.load %m[%i, %j] : {ty}
              memref.store %v, %m[%j, %j] : {ty}
              return
            }}"
        );
        assert_edit(&text, "%m[%j, %j]", "%m[%i, %j]", "at the end, cell ");
        assert_edit(&text, "return", &format!("memref.store %v, %m[%j, %j] : {ty}  return"), "not proved");
        assert!(!verdicts(&text, &text.replace("return", "%k = arith.constant 0 : i8  return")).contains(" 0 sampled"));
    }
}

#[test]
fn a_dynamic_buffer_is_made_large_enough_for_a_constant_index() {
    let text = "func.func @f(%m: memref<?xi32>) -> i32 {
      %near = arith.constant 39 : index  %far = arith.constant 100 : index
      %r = memref.load %m[%far] : memref<?xi32>
      return %r : i32
    }";
    assert_edit(text, "%m[%far]", "%m[%near]", "refuted");
}

#[test]
fn a_cast_promises_its_layout() {
    let text = "func.func @f(%m: memref<?xi8, strided<[?]>>) -> index {
      %one = arith.constant 1 : index
      %dense = memref.cast %m : memref<?xi8, strided<[?]>> to memref<?xi8>
      %base, %offset, %size, %stride = memref.extract_strided_metadata %dense : memref<?xi8> -> memref<i8>, index, index, index
      return %stride : index
    }";
    assert_edit(text, "return %stride", "return %one", "not proved");
    assert_edit(text, "return %stride", "return %size", "refuted");
}

#[test]
fn a_reshape_of_dynamic_sizes_is_sampled_where_it_is_defined() {
    let text = "func.func @f(%m: memref<?x?xi16>, %rows: index) -> i16 {
      %zero = arith.constant 0 : index  %one = arith.constant 1 : index
      %row = memref.collapse_shape %m [[0, 1]] : memref<?x?xi16> into memref<?xi16>
      %grid = memref.expand_shape %row [[0, 1]] output_shape [%rows, 3] : memref<?xi16> into memref<?x3xi16>
      %r = memref.load %grid[%one, %zero] : memref<?x3xi16>
      return %r : i16
    }";
    assert_edit(text, "%grid[%one, %zero] : memref<?x3xi16>", "%m[%one, %zero] : memref<?x?xi16>", "refuted");
}

#[test]
fn deep_calls_and_regions_end_in_a_verdict() {
    let endless =
        "func.func @f(%x: i8) -> i8 { %y = arith.addi %x, %x : i8  %r = call @f(%y) : (i8) -> i8  return %r : i8 }";
    assert_edit(endless, "addi", "muli", "not proved (its calls or regions go too deep)");
    let nested = format!(
        "func.func @f(%c: i1) {{ {} func.call @f(%c) : (i1) -> () {} return }}",
        "scf.if %c {".repeat(40),
        "}".repeat(40)
    );
    assert_edit(&nested, "return", "%k = arith.constant 0 : i8  return", "not proved");
}

#[test]
fn arguments_may_overlap() {
    let text = "func.func @f(%a: memref<?xi32>, %b: memref<4xi32>, %x: i32, %y: i32) -> i32 {
      %i = arith.constant 0 : index
      memref.store %x, %a[%i] : memref<?xi32>
      memref.store %y, %b[%i] : memref<4xi32>
      %r = memref.load %a[%i] : memref<?xi32>
      return %r : i32
    }";
    assert_edit(text, "return %r", "return %x", "where argument 1 is in the buffer of argument 0");
    assert_edit(
        &text.replace("%a: memref<?xi32>", "%a: memref<?xi32> {llvm.noalias}"),
        "return %r",
        "return %x",
        "not proved",
    );
}

#[test]
fn globals_are_compared_and_a_public_one_may_hold_anything() {
    let text = "memref.global @g : memref<i8> = dense<3>
    func.func @read() -> i8 { %three = arith.constant 3 : i8  %g = memref.get_global @g : memref<i8>
      %r = memref.load %g[] : memref<i8>  return %r : i8 }";
    assert_edit(text, "return %r", "return %three", "@read: refuted");
    assert_edit(
        &text.replace("global @g : memref<i8> =", "global constant @g : memref<i8> ="),
        "return %r",
        "return %three",
        "not proved",
    );

    let write = "%g = memref.get_global @g : memref<i8>  memref.store %x, %g[] : memref<i8>";
    let text = format!(
        r#"memref.global "private" @g : memref<i8> = dense<3>  func.func @write(%x: i8) {{ {write}  return }}"#
    );
    assert_edit(&text, write, "", "@g holds");
}

#[test]
fn an_event_reads_and_writes_what_has_escaped() {
    let function = |body: &[&str]| {
        let body = body.join("\n");
        format!("func.func @f(%x: i8) -> i8 {{ %m = memref.alloc() : memref<i8>\n{body}\nreturn %r : i8 }}")
    };
    let share = r#""x.share"(%m) : (memref<i8>) -> ()"#;
    let wait = r#""x.wait"() : () -> ()"#;
    let store = "memref.store %x, %m[] : memref<i8>";
    let load = "%r = memref.load %m[] : memref<i8>";
    assert_says(&function(&[share, store, wait, load]), &function(&[share, wait, store, load]), "at event 1, ");
    assert_says(&function(&[share, store, wait, load]), &function(&[share, store, load, wait]), "refuted");
    assert_says(&function(&[store, wait, load]), &function(&[wait, "%r = arith.ori %x, %x : i8"]), "not proved");
}

#[test]
fn a_buffer_that_is_returned_is_compared_by_what_it_holds() {
    let text = "func.func @f(%x: i8, %y: i8, %m: memref<i8>) -> memref<i8> {
      %new = memref.alloc() : memref<i8>
      memref.store %x, %new[] : memref<i8>
      return %new : memref<i8>
    }";
    assert_edit(text, "%new = ", "%other = memref.alloc() : memref<i8>  %new = ", "not proved");
    assert_edit(text, "store %x", "store %y", "result 0 holds");
    assert_edit(text, "return %new", "return %m", "refuted");
    assert_edit(text, "return %new", "memref.dealloc %m : memref<i8>  return %new", "argument 2 is freed");
}

#[test]
fn fastmath_excuses_only_the_values_that_it_touches() {
    let text = "func.func @f(%x: f32, %y: f32, %n: i8) -> (f32, i8) {
      %product = arith.mulf %x, %y fastmath<reassoc> : f32
      %r = arith.divf %product, %y fastmath<reassoc> : f32
      %twice = arith.addi %n, %n : i8
      return %r, %twice : f32, i8
    }";
    assert_edit(text, "return %r", "return %x", "not proved");
    assert_edit(text, "%twice :", "%n :", "refuted");
    assert_edit(&text.replace("fastmath<reassoc>", ""), "return %r", "return %x", "refuted");

    let text = "func.func @f(%x: f32) -> f32 {
      %e = math.exp %x fastmath<fast> : f32  %r = math.log %e fastmath<fast> : f32  return %r : f32
    }";
    assert_edit(text, "return %r", "return %x", "not proved");
}

#[test]
fn python_objects_are_compared_by_content() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("after.py");
    let said = |before: &str, after: &str| {
        std::fs::write(&path, format!("def f(xs, n):\n    {after}\n")).unwrap();
        let flags = ["--from", "py", "--proof-budget=1000000", "--refined-by", path.to_str().unwrap()];
        let outcome = opt(&flags, format!("def f(xs, n):\n    {before}\n"));
        outcome.stdout + &outcome.stderr
    };
    let built = "ys = [n]; ys.append(1); return ys";
    assert!(said(built, "return [n, 1]").contains("@f: not proved"));
    assert!(said(built, "return [1, n]").contains("@f: refuted"));
    assert!(said("xs.append(n); return xs", "xs.append(n); same = [xs]; return same[0]").contains("@f: not proved"));
    assert!(said("xs.append(n)", "xs.append(1)").contains("argument 0 holds"));
    let doubling = |first| format!("ys = [{first}]\n    while True: ys.extend(ys)");
    assert!(said(&doubling("n"), &doubling("xs")).contains("held on 0 sampled"));
    // These are too large to fold, which is no failure of the program.
    assert!(said("return len([n] * 1000)", "return 1000").contains("@f: not proved"));
    assert!(said("return len([n] * 1000)", "return len([n] * 2000)").contains("@f: refuted"));
}

#[test]
fn the_budget_bounds_sampling_and_encoding() {
    let huge = "func.func @f(%a: tensor<4000000000xi64>) -> tensor<4000000000xi64> {
      %r = arith.ori %a, %a : tensor<4000000000xi64>  return %r : tensor<4000000000xi64> }";
    assert_edit(huge, "ori", "andi", "not proved");
    assert_edit(huge, "ori", "xori", "refuted");

    let wide = "func.func @f(%a: i8192, %b: i8192) -> i8192 {
      %q = arith.divui %a, %b : i8192  %r = arith.minui %q, %a : i8192  return %r : i8192 }";
    assert_edit(wide, "return %r", "return %q", "not proved (budget)");

    let ty = "memref<4000x4000xi8>";
    let copy = format!("func.func @f(%a: {ty}, %b: {ty}) {{ memref.copy %a, %b : {ty} to {ty}  return }}");
    assert_edit(&copy, "return", "%k = arith.constant 0 : i8  return", "it held on 0 sampled");

    let event = r#"scf.if %c { %c_next = "x.ask"() : () -> i32 }"#.repeat(2000);
    let events = format!("func.func @f(%c: i1) {{ {event} return }}");
    assert_edit(&events, "return", "%k = arith.constant 0 : i8  return", "not proved (budget)");
}

#[test]
fn split_files_must_have_as_many_sections() {
    let section = "func.func @f() { return }\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("after.mlir");
    std::fs::write(&path, format!("{section}// -----\n{section}")).unwrap();
    let outcome = opt(&["--split-input-file", "--refined-by", path.to_str().unwrap()], section);
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.contains("the two files have 1 and 2 sections"), "{}", outcome.stderr);
}
