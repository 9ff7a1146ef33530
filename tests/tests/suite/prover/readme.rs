//! What the README says of its dialect is what happens.

use kirin_fold::prelude::*;

#[dialect(name = "toy", statements(Xor), folders(XOR))]
struct Toy;

#[derive(Statement)]
#[statement(pure, commutative, format = "$lhs, $rhs : type($result)", meaning = |a: Int, b: Int| a ^ b)]
struct Xor {
    #[operand(T: Integer)]
    lhs: Value,
    #[operand(T)]
    rhs: Value,
    #[result(T)]
    result: Value,
}

static XOR: StaticFolder<Xor> = folder![|x, Zero| x, |Xor(x, y), y| x, |x, Splat(c)| if c == c.like(5 << 40) {
    x
},];

/// The README's first block of code in this language.
fn shown(language: &str) -> &'static str {
    let (_, rest) = include_str!("../../../../README.md").split_once(&format!("```{language}\n")).unwrap();
    rest.split("```").next().unwrap()
}

#[test]
fn the_report_is_the_provers() {
    let report = kirin_prove::prove::<Toy>().unwrap_err().to_string();
    for part in shown("text").lines().flat_map(|line| line.split("(..)")) {
        assert!(report.contains(part), "`{part}` is not in\n{report}");
    }
}

#[test]
fn the_program_gets_smaller_and_is_compiled() {
    let group = kirin_dialects::all().with::<Toy>();
    let (_, after) = shown("mlir").split_once("after --saturate: ").unwrap();
    let mut ir = Ir::parse(&group, shown("mlir")).unwrap();
    Optimizer::new(&group).run(Pass::Saturate, &mut ir).unwrap();
    assert!(ir.to_string().contains(after.lines().next().unwrap()), "{ir}");
    assert_eq!(kirin_tests::count(&ir, "toy.xor"), 1);
    assert!(kirin_native::to_llvm(&ir).unwrap().contains(" = xor i32 "));
}
