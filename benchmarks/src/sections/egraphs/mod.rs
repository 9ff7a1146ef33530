//! Saturation beside egg, on the same rules and terms.

#[path = "../../../../examples/tensor/dialect.rs"]
mod dialect;
#[path = "../../../../examples/tensor/matrix.rs"]
mod matrix;
#[path = "../../../../examples/tensor/rules.rs"]
mod rules;
mod terms;
mod with_egg;
mod with_kirin;

use std::time::Instant;

use egg::Rewrite;
use kirin_fold::{Optimizer, Pass};
use terms::{Graph, Term};
use with_egg::Shapes;

use crate::Result;
use crate::bench::Bench;
use crate::measure::median;
use crate::table::{header, row};

/// egg's default is the middle one. The table has the limit with which it reaches its lowest cost soonest.
const NODE_LIMITS: [usize; 3] = [1_000, 10_000, 100_000];

struct Outcome {
    cost: u64,
    seconds: f64,
}

pub fn run(bench: &Bench) -> Result {
    println!(
        "\n## Beside egg\n\nThe cost reached, with shared values counted once, and the wall time of the search and extraction."
    );
    header(&["Graph", "Cost at first", "Kirin: cost", "time", "egg: cost", "time", "node limit", "Time ratio"]);
    let group = with_kirin::group();
    let with_model = Optimizer::new(&group).with_cost_model(with_kirin::cost);

    let rules = with_egg::matrix_rules();
    let optimizer = with_model.clone().retain_rules(|own| rules.iter().any(|rule| rule.name.as_str() == own.name()));
    for layers in [1, 4, 12, 100].map(|layers| bench.scaled(layers)) {
        compare(bench, &format!("attention × {layers}"), &terms::attention(layers), &optimizer, &rules)?;
    }
    for layers in [1, 100].map(|layers| bench.scaled(layers)) {
        compare(bench, &format!("MLP × {layers}"), &terms::adapted_mlp(layers), &optimizer, &rules)?;
    }

    let rules = with_egg::ring_rules();
    let optimizer = with_model.with_rules(&with_kirin::RING_RULES);
    for count in [1, 10, 100].map(|count| bench.scaled(count)) {
        compare(bench, &format!("polynomial × {count}"), &terms::polynomials(count), &optimizer, &rules)?;
    }
    for count in [1, 10, 100].map(|count| bench.scaled(count)) {
        compare(bench, &format!("cancellation × {count}"), &terms::cancellations(count), &optimizer, &rules)?;
    }
    Ok(())
}

fn compare(bench: &Bench, name: &str, graph: &Graph, optimizer: &Optimizer, rules: &[Rewrite<Term, Shapes>]) -> Result {
    let kirin = measure(bench, || {
        let mut ir = with_kirin::to_ir(graph, &with_kirin::group())?;
        let start = Instant::now();
        optimizer.run(Pass::Saturate, &mut ir)?;
        let seconds = start.elapsed().as_secs_f64();
        let cost: u128 = ir.root().children().map(|function| optimizer.cost(function.body())).sum();
        Ok(Outcome { cost: cost.try_into()?, seconds })
    })?;
    let mut trials = Vec::new();
    for limit in NODE_LIMITS {
        let outcome = measure(bench, || {
            let start = Instant::now();
            let terms = with_egg::optimize(graph, rules, limit);
            let seconds = start.elapsed().as_secs_f64();
            Ok(Outcome { cost: with_egg::cost(&terms, &graph.inputs), seconds })
        })?;
        trials.push((outcome, limit));
    }
    trials.sort_by(|(a, _), (b, _)| a.cost.cmp(&b.cost).then(a.seconds.total_cmp(&b.seconds)));
    let (egg, limit) = &trials[0];

    let time = |outcome: &Outcome| format!("{:.2} ms", 1e3 * outcome.seconds);
    let first = with_egg::cost(&graph.terms, &graph.inputs).to_string();
    let ratio = format!("{:.2}×", kirin.seconds / egg.seconds);
    row(&[
        name,
        &first,
        &kirin.cost.to_string(),
        &time(&kirin),
        &egg.cost.to_string(),
        &time(egg),
        &limit.to_string(),
        &ratio,
    ]);
    Ok(())
}

/// The cost, which is the same each time, with the median time.
fn measure(bench: &Bench, run: impl Fn() -> Result<Outcome>) -> Result<Outcome> {
    let outcomes = (0..bench.settings.runs).map(|_| run()).collect::<Result<Vec<_>>>()?;
    Ok(Outcome { cost: outcomes[0].cost, seconds: median(outcomes.iter().map(|outcome| outcome.seconds)) })
}
