use kirin_core::prelude::*;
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

#[test]
fn a_statement_is_not_excused_by_one_like_it() {
    let compare = |result: &str| format!(r#""arith.cmpi"(%x, %x) <{{predicate = 0 : i64}}> : (i8, i8) -> {result}"#);
    let text = format!("func.func @f(%x: i8) {{ {} {} return }}", compare("i1"), compare("i8"));
    assert_refused(&text, "result `result` must be `i1`");
    let constant = |value: &str| format!(r#""arith.constant"() <{{value = {value}}}> : () -> i8 "#);
    assert_refused(&(constant("1 : i8") + &constant("1 : i16")), "result `result` must be `i16`");
}

#[dialect(name = "picky", requires(kirin_dialects::arith::Arith), statements(Known))]
struct Picky;

#[derive(Statement)]
#[statement(format = "$value : type($value)", check_type = |this, lookup| match lookup.constant(this.value) {
    Some(_) => Ok(()),
    None => Err("it needs a constant".into()),
})]
struct Known {
    #[operand]
    value: Value,
}

#[test]
fn a_check_that_reads_more_than_types_runs_every_time() {
    let text = "%c = arith.constant 1 : i8  %d = arith.addi %c, %c : i8  picky.known %c : i8  picky.known %d : i8";
    let error = Ir::parse(&Group::new().with::<Picky>(), text).unwrap_err();
    assert_eq!(error.message(), "`picky.known`: it needs a constant");
}

#[test]
fn a_constant_follows_its_attribute() {
    let mut ir = Ir::parse(&Group::new().with::<Picky>(), "%c = arith.constant 1 : i8").unwrap();
    let stmt = ir.root().children().next().unwrap().id();
    let two = Constant::number(&Type::int(8), 2).unwrap();
    ir.set_attribute(stmt, "value", Some(two.to_attr())).unwrap();
    assert_eq!(ir.constant(ir.stmt(stmt).single_result().unwrap()), Some(&two));
}
