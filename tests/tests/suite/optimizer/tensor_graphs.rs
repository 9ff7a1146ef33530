//! Saturation under a cost model, on graphs of tensors.

use std::fmt::Write;

use kirin_fold::prelude::*;
use kirin_fold::{Budget, Report};

use crate::checker::tensors::{Add, MatMul, Neg, Tensors, Transpose, shape};

#[dialect(name = "nn", requires(Tensors), statements(Relu))]
struct Networks;

#[derive(Statement)]
#[statement(pure, elementwise, meaning = |a: Int| a.greater(&a.like(0), SIGNED))]
struct Relu {
    #[operand(T: AnyType)]
    input: Value,
    #[result(T)]
    result: Value,
}

static PRODUCT: StaticFolder<MatMul> = folder![
    #[rule(exact, explore)]
    |MatMul(a, b), c| MatMul::new(a, MatMul::new(b, c)),
    #[rule(exact, explore)]
    |a, MatMul(b, c)| MatMul::new(MatMul::new(a, b), c),
    #[rule(exact, explore)]
    |Transpose(a), Transpose(b)| Transpose::new(MatMul::new(b, a), vec![1, 0]),
    #[rule(exact, explore)]
    |a, Add(b, c)| Add::new(MatMul::new(a, b), MatMul::new(a, c)),
    #[rule(exact, explore)]
    |Add(a, b), c| Add::new(MatMul::new(a, c), MatMul::new(b, c)),
];
static TRANSPOSE: StaticFolder<Transpose> = folder![
    #[rule(exact)]
    |Transpose(x)| x,
    #[rule(exact, explore)]
    |MatMul(a, b)| MatMul::new(Transpose::new(b, vec![1, 0]), Transpose::new(a, vec![1, 0])),
];
static SUM: StaticFolder<Add> = folder![
    #[rule(exact, explore)]
    |MatMul(x, a), MatMul(x, b)| MatMul::new(x, Add::new(a, b)),
];
/// Every transposition here is of a matrix.
static RULES: RuleSet = RuleSet::new("matrices", &[&PRODUCT, &TRANSPOSE, &SUM]);

fn multiplications(candidate: &Candidate<'_>) -> u64 {
    let Some(product) = candidate.cast::<MatMul>() else { return 0 };
    let entries: u64 = candidate.result_types().filter_map(Type::lane_count).sum();
    entries * shape(candidate.ty(product.lhs))[1] as u64
}

/// Layers of `relu(x + (x Wq) (x Wk)^T (x Wv) Wo)`.
fn attention(layers: usize) -> Ir {
    let [rows, columns, square, weights] =
        ["512x64", "64x512", "512x512", "64x64"].map(|sizes| format!("tensor<{sizes}xi32>"));
    let mut arguments = format!("%x0: {rows}");
    let mut body = String::new();
    for n in 0..layers {
        for name in ["q", "k", "v", "o"] {
            write!(arguments, ", %w{name}{n}: {weights}").unwrap();
        }
        for name in ["q", "k", "v"] {
            writeln!(body, "%{name}{n} = \"t.mat_mul\"(%x{n}, %w{name}{n}) : ({rows}, {weights}) -> {rows}").unwrap();
        }
        writeln!(
            body,
            "%t{n} = \"t.transpose\"(%k{n}) <{{perm = [1, 0]}}> : ({rows}) -> {columns}
             %s{n} = \"t.mat_mul\"(%q{n}, %t{n}) : ({rows}, {columns}) -> {square}
             %a{n} = \"t.mat_mul\"(%s{n}, %v{n}) : ({square}, {rows}) -> {rows}
             %o{n} = \"t.mat_mul\"(%a{n}, %wo{n}) : ({rows}, {weights}) -> {rows}
             %r{n} = \"t.add\"(%x{n}, %o{n}) : ({rows}, {rows}) -> {rows}
             %x{} = \"nn.relu\"(%r{n}) : ({rows}) -> {rows}",
            n + 1
        )
        .unwrap();
    }
    let text = format!("func.func @f({arguments}) -> {rows} {{ {body} return %x{layers} : {rows} }}");
    Ir::parse(&kirin_dialects::all().with::<Networks>().allow_unknown(true), &text).unwrap()
}

/// The multiplications that are left, and the report.
fn saturate(mut ir: Ir, rules: &RuleSet, budget: Budget) -> (u128, Report) {
    let optimizer = Optimizer::new(ir.group()).with_rules(rules).with_budget(budget).with_cost_model(multiplications);
    let report = optimizer.run(Pass::Saturate, &mut ir).unwrap();
    ir.verify_type().unwrap();
    (optimizer.cost(ir.root().children().next().unwrap().body()), report)
}

/// `x (Wq Wk^T (x^T x) Wv Wo)`: two products with `x`, and four of weights.
const BEST_LAYER: u128 = 2 * 512 * 64 * 64 + 4 * 64 * 64 * 64;

#[test]
fn the_default_budget_finds_the_best_order_in_every_layer() {
    for layers in [1, 4, 12, 100] {
        let (cost, report) = saturate(attention(layers), &RULES, Budget::default());
        assert_eq!(cost, BEST_LAYER * layers as u128, "{layers} layers: {}", report.statistics());
        assert!(report.diagnostics().is_empty(), "{:?}", report.diagnostics());
    }
}

#[test]
fn a_part_that_never_saturates_leaves_the_others_their_share() {
    static ORDERS: StaticFolder<Add> = folder![
        #[rule(exact, explore)]
        |Add(a, b), c| Add::new(a, Add::new(b, c)),
    ];
    static ALL: RuleSet = RuleSet::new("all", &[&RULES, &ORDERS]);
    let mut ir = attention(1);
    let function = ir.root().children().next().unwrap().id();
    let body = ir.body_mut(function);
    let first = body.root().children().next().unwrap();
    let (position, weights) = (Position::Before(first.id()), first.operands().nth(1).unwrap());
    // A long sum of products, in which every exploring rule finds work before the attention's turn comes.
    let mut sum = weights;
    let mut power = weights;
    for _ in 0..60 {
        power = body.emit(position, Relu::new(power)).unwrap();
        sum = body.emit(position, Add::new(sum, MatMul::new(power, power))).unwrap();
    }
    body.insert(position, Draft::unknown("io.write").with_operands([sum])).unwrap();
    assert_eq!(saturate(ir, &ALL, Budget::default()).0, BEST_LAYER + 60 * 64 * 64 * 64);
}

#[test]
fn a_budget_that_ends_a_gaining_search_says_what_to_raise() {
    let mut budget = Budget::default();
    budget.growth = 1;
    let (cost, report) = saturate(attention(12), &RULES, budget);
    assert!(cost > 12 * BEST_LAYER);
    let [remark] = report.diagnostics() else { panic!("{:?}", report.diagnostics()) };
    assert!(remark.to_string().contains("remark: ") && remark.message().contains("raise `--max-"), "{remark}");
}

#[test]
fn an_exploring_rewrite_is_kept_only_if_it_pays() {
    // The negations hide a product from the rules that would reorder it.
    static HIDE: Rewrites<MatMul> = Rewrites::new(&[Rewrite::new("hide", |product: &MatMul, ir| {
        let is_square = shape(ir.ty(product.lhs)) == [512, 512];
        if is_square && ir.defining_stmt(product.lhs).is_some_and(StmtRef::is::<MatMul>) {
            ir.replace_with(MatMul::new(Neg::new(Neg::new(product.lhs)), product.rhs))?;
        }
        Ok(())
    })
    .explore()]);
    static WITH_REWRITE: RuleSet = RuleSet::new("with", &[&RULES, &HIDE]);
    let (cost, report) = saturate(attention(2), &WITH_REWRITE, Budget::default());
    assert_eq!(cost, 2 * BEST_LAYER);
    assert!(report.firings().all(|(rule, _)| !rule.is_rewrite()));

    static REORDER: Rewrites<MatMul> = Rewrites::new(&[Rewrite::new("reorder", |product: &MatMul, ir| {
        let inner = ir.defining_stmt(product.lhs).and_then(StmtRef::cast::<MatMul>);
        if let Some(inner) = inner.filter(|_| shape(ir.ty(product.lhs)) == [512, 512]) {
            ir.replace_with(MatMul::new(inner.lhs, MatMul::new(inner.rhs, product.rhs)))?;
        }
        Ok(())
    })
    .explore()]);
    static ONLY_REWRITE: RuleSet = RuleSet::new("only", &[&REORDER]);
    assert_eq!(saturate(attention(1), &ONLY_REWRITE, Budget::default()).0, 6 * 512 * 64 * 64);
}
