//! A tensor-graph optimizer: `cargo run --example tensor -- examples/tensor/network.mlir --saturate`.

mod dialect;
mod matrix;
mod rules;

use dialect::{MatMul, Networks, Slice, Transpose};
use kirin_fold::prelude::*;
use kirin_opt::Tool;
use matrix::Axis::Columns;

/// What reading or writing one entry costs, in multiplications.
const MEMORY: u64 = 4;

fn cost(candidate: &Candidate<'_>) -> u64 {
    // These only view their operand in another way.
    if candidate.cast::<Slice>().is_some() || candidate.cast::<Transpose>().is_some() {
        return 0;
    }
    let read = candidate.operand_types().filter_map(Type::lane_count).fold(0, u64::saturating_add);
    let written = candidate.result_types().filter_map(Type::lane_count).fold(0, u64::saturating_add);
    let terms = candidate.cast::<MatMul>().map_or(0, |product| Columns.size(candidate.ty(product.lhs)));
    written.saturating_mul(terms + MEMORY).saturating_add(read.saturating_mul(MEMORY))
}

fn main() -> std::process::ExitCode {
    Tool::new(kirin_opt::all_dialects().with::<Networks>()).with_optimizer(|plain| plain.with_cost_model(cost)).main()
}

#[test]
fn the_rules_are_right() {
    kirin_fold::check::<Networks>().unwrap();
}

#[test]
fn the_network_gets_cheaper() -> Result<(), Error> {
    let mut ir = Ir::parse(&kirin_dialects::all().with::<Networks>(), include_str!("network.mlir"))?;
    let optimizer = Optimizer::new(ir.group()).with_cost_model(cost);
    let costs = |ir: &Ir| Vec::from_iter(ir.root().children().map(|function| optimizer.cost(function.body())));
    assert_eq!(costs(&ir), [46_333_952, 7_782_400]);
    optimizer.run(Pass::Saturate, &mut ir)?;
    assert_eq!(costs(&ir), [6_651_904, 7_716_864]);
    ir.verify_type()
}
