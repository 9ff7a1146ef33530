//! What a meaning sees of vectors and tensors, and what a computed type may rely on.

use kirin_core::meaning::{KeepSplats, OperandTypes};
use kirin_dialects::arith::{self, Arith};
use kirin_fold::prelude::*;
use kirin_tests::{count, optimize_in};

#[dialect(name = "shape", requires(Arith), constants(arith::Constant), statements(Total, Length, Widen, Join, Each))]
struct Shapes;

#[derive(Statement)]
#[statement(pure, format = "$input : type($input)", meaning = total)]
struct Total {
    #[operand(T: IntLike)]
    input: Value,
    #[result(= T.element())]
    result: Value,
}

fn total(input: Datum) -> Option<Int> {
    input.lanes().iter().map(|lane| lane.as_int().cloned()).reduce(|a, b| Some(a? + b?))?
}

#[derive(Statement)]
#[statement(pure, format = "$input : type($input)")]
#[statement(meaning = |OperandTypes(types): OperandTypes, _: KeepSplats, _: Datum| Some(Int::new(64, types[0].lane_count()?.into())))]
struct Length {
    #[operand(IntLike)]
    input: Value,
    #[result(= Type::int(64))]
    result: Value,
}

fn doubled(ty: &Type) -> Type {
    Type::int(2 * ty.int_width().unwrap())
}

#[derive(Statement)]
#[statement(pure, format = "$input (and $wide)? : type($input)")]
struct Widen {
    #[operand(T: FixedInteger)]
    input: Value,
    #[operand(= doubled(T))]
    wide: Option<Value>,
    #[result(= doubled(T))]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, format = "$inputs : type($inputs)")]
struct Join {
    #[operand(FixedInteger)]
    inputs: Vec<Value>,
    #[result(= Type::int(inputs.iter().map(|ty| ty.int_width().unwrap()).sum()))]
    result: Value,
}

#[derive(Statement)]
#[statement(traits(traits::NoTerminator))]
struct Each {
    #[operand(T: FixedInteger)]
    input: Value,
    #[region(takes(doubled(T)))]
    body: Region,
}

fn group() -> Group {
    kirin_dialects::all().with::<Shapes>()
}

/// The result of `statement` on a constant when it runs, and whether it folds to the same.
fn outcome(statement: &str, literal: &str, ty: &str) -> (Result<String, String>, bool) {
    let text = format!(
        "func.func @f() -> i64 {{
           %c = arith.constant dense<{literal}> : {ty}
           %twice = arith.addi %c, %c : {ty}
           %r = shape.{statement} %twice : {ty}
           return %r : i64
         }}"
    );
    let run = |ir: &Ir| match Interpreter::new(ir).call("f", []) {
        Ok(results) => Ok(results[0].to_string()),
        Err(failure) => Err(failure.fault().message().to_owned()),
    };
    let expected = run(&Ir::parse(&group(), &text).unwrap());
    let mut folds = true;
    for pass in [Pass::Canonicalize, Pass::Saturate] {
        let ir = optimize_in(&group(), &text, &[pass]);
        assert_eq!(run(&ir), expected);
        folds &= count(&ir, &format!("shape.{statement}")) == 0;
    }
    (expected, folds)
}

#[test]
fn a_splat_has_all_its_lanes() {
    assert_eq!(outcome("total", "[1, 2, 3]", "tensor<3xi64>"), (Ok("12".into()), true));
    assert_eq!(outcome("total", "[2, 2, 2]", "tensor<3xi64>"), (Ok("12".into()), true));
    assert_eq!(outcome("total", "2", "vector<2x5xi64>"), (Ok("40".into()), true));
    assert_eq!(outcome("total", "2", "tensor<i64>"), (Ok("4".into()), true));
}

#[test]
fn a_large_splat_is_spelled_out_only_where_that_is_needed() {
    assert_eq!(outcome("total", "1", "tensor<300x300xi64>"), (Ok("180000".into()), false));
    assert_eq!(outcome("length", "1", "tensor<1000000x1000000xi64>"), (Ok("1000000000000".into()), true));

    let (result, folds) = outcome("total", "1", "tensor<1000000x1000000xi64>");
    assert!(result.unwrap_err().contains("too large to spell out") && !folds);
    assert!(outcome("total", "1", "vector<[4]xi64>").0.unwrap_err().contains("is not known"));
}

#[test]
fn a_computed_type_is_not_asked_about_a_type_that_fails_its_constraint() {
    for statement in [
        "%y = shape.widen %x : f32",
        "%y = shape.widen %x and %i : f32",
        "%y = shape.join %i, %x : i8, f32",
        r#"%y = "shape.widen"(%x) : (f32) -> i64"#,
        r#""shape.each"(%x) ({ ^bb0(%y: i8): }) : (f32) -> ()"#,
    ] {
        let error =
            Ir::parse(&group(), &format!("func.func @f(%x: f32, %i: i8) {{ {statement} return }}")).unwrap_err();
        assert!(error.message().contains("must be") && error.message().contains("but is `f32`"), "{error}");
    }

    let mut ir = Ir::new(&group());
    let end = Position::End(ir.body_block().unwrap());
    let float = ir.emit(end, Constant::new(kirin_core::FloatFormat::F64.into(), Float::from(1.0))).unwrap();
    assert!(ir.build(end, Widen::new(float, None)).err().unwrap().message().contains("but is `f64`"));
    kirin_fold::check::<Shapes>().unwrap();
}
