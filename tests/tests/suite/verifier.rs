use kirin_tests::assert_refused;

#[test]
fn a_use_must_be_dominated() {
    let text = "func.func @f(%x: i8) { %a = arith.addi %b, %x : i8  %b = arith.addi %x, %x : i8  return }";
    assert_refused(text, "operand 0 is not defined on every path");
    let diamond = r#"func.func @f(%x: i8) -> i8 {
      "t.either"()[^a, ^b] : () -> ()
    ^a: %y = arith.addi %x, %x : i8  "t.go"()[^b] : () -> ()
    ^b: return %y : i8 }"#;
    assert_refused(diamond, "operand 0 is not defined on every path");
}

#[test]
fn a_block_ends_in_its_one_terminator() {
    assert_refused("func.func @f() { %a = arith.constant true }", "is not a terminator");
    assert_refused("func.func @f() { return return }", "must be the last statement");
    assert_refused("func.func @f(%x: i8) {}", "empty block");
}

#[test]
fn functions_are_isolated() {
    assert_refused("%c = arith.constant true  func.func @f() -> i1 { return %c : i1 }", "outside this isolated region");
}

#[test]
fn calls_and_returns_match_the_signature() {
    assert_refused("func.func @f(%x: i8) -> i1 { return %x : i8 }", "it returns (i8), where (i1) is expected");
    assert_refused("func.func @f(%x: i8) { call @f() : () -> () return }", "it passes (), where (i8) is expected");
    assert_refused("func.func @f() { call @g() : () -> () return }", "`@g` is not a function here");
    assert_refused("func.func private @f() func.func private @f()", "`@f` is defined twice");
}

#[test]
fn arith_types_are_checked() {
    assert_refused("func.func @f(%x: f32) { %y = arith.addi %x, %x : f32 return }", "operand `lhs` must be a signless");
    assert_refused("func.func @f(%x: i8) { %y = arith.extsi %x : i8 to i8 return }", "a wider type");
    assert_refused("%c = arith.constant 256 : i8", "out of range for `i8`");
}

#[test]
fn an_operand_that_only_the_statements_own_region_defines_is_refused() {
    for stmt in [
        "scf.if %late { %late = arith.constant true }",
        "scf.for %late = %late to %late step %late {}",
        "affine.parallel (%late) = (0) to (%late) {}",
        "scf.while (%x = %late) : (i1) -> () { %late = arith.constant true  scf.condition(%late) } do { scf.yield %x : i1 }",
    ] {
        kirin_tests::assert_refused(&format!("func.func @f() {{ {stmt}  return }}"), "is not defined");
    }
}
