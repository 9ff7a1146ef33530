//! The README's proof and counterexample are what the prover says.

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

#[test]
fn the_report_is_the_provers() {
    let report = kirin_prove::prove::<Toy>().unwrap_err().to_string();
    let shown = include_str!("../../../../README.md").split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    for part in shown.lines().flat_map(|line| line.split("(..)")) {
        assert!(report.contains(part), "`{part}` is not in\n{report}");
    }
}
