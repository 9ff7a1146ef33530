//! petgraph judges dominators and cycles of calls, on random graphs.

use std::collections::BTreeSet;

use fastrand::Rng;
use kirin_core::DominatorTree;
use kirin_core::prelude::*;
use kirin_dialects::func::Call;
use kirin_fold::Pass;
use kirin_tests::{group, optimize, parse};
use petgraph::algo::{dominators, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};

type Graph = DiGraph<(), ()>;

/// A graph with loops and parallel edges, none of which leads to a node before `first_target`.
fn random_graph(rng: &mut Rng, most_nodes: usize, first_target: usize) -> Graph {
    let (count, mut graph) = (rng.usize(2..=most_nodes), Graph::new());
    let nodes: Vec<NodeIndex> = (0..count).map(|_| graph.add_node(())).collect();
    for _ in 0..rng.usize(count / 2..=3 * count) {
        graph.add_edge(nodes[rng.usize(..count)], nodes[rng.usize(first_target..count)], ());
    }
    graph
}

/// A function with a block for each node, in which block `n` defines `%vn` and then holds `extra(n)`.
fn function(graph: &Graph, extra: impl Fn(NodeIndex) -> String) -> String {
    let block = |node: NodeIndex| {
        let targets: Vec<String> = graph.neighbors(node).map(|target| format!("^b{}", target.index())).collect();
        let exit = targets.split_first().map_or("return".into(), |(default, others)| {
            let cases: String = others.iter().enumerate().map(|(case, target)| format!(", {case}: {target}")).collect();
            format!("cf.switch %v{} : i32, [default: {default}{cases}]", node.index())
        });
        format!("^b{0}:\n%v{0} = arith.constant {0} : i32\n{1}\n{exit}\n", node.index(), extra(node))
    };
    format!("func.func @f() {{\n{}}}", graph.node_indices().map(block).collect::<String>())
}

#[test]
fn the_dominator_tree_is_petgraphs() {
    for seed in 0..1000 {
        let graph = random_graph(&mut Rng::with_seed(seed), 40, 1);
        let module = parse(&function(&graph, |_| String::new()));
        let ir = module.root().children().next().unwrap().body();
        let region = ir.root().regions().next().unwrap();
        // For each reachable block, those that dominate it, from the entry down.
        let (mut ours, mut path) = (vec![None; graph.node_count()], Vec::new());
        for &(block, depth) in DominatorTree::new(ir, region).preorder() {
            let node = ir.blocks(region).position(|other| other == block).unwrap();
            path.truncate(depth as usize);
            path.push(NodeIndex::new(node));
            ours[node] = Some(path.iter().rev().copied().collect::<Vec<_>>());
        }
        let oracle = dominators::simple_fast(&graph, NodeIndex::new(0));
        let theirs: Vec<_> = graph.node_indices().map(|node| oracle.dominators(node).map(Vec::from_iter)).collect();
        assert_eq!(ours, theirs, "seed {seed}\n{module}");
    }
}

#[test]
fn back_edges_lead_up_the_preorder() {
    let mut irreducible = 0;
    for seed in 0..500 {
        let graph = random_graph(&mut Rng::with_seed(seed), 12, 1);
        let module = parse(&function(&graph, |_| String::new()));
        let ir = module.root().children().next().unwrap().body();
        let region = ir.root().regions().next().unwrap();
        let tree = DominatorTree::new(ir, region);
        let node = |block| NodeIndex::new(ir.blocks(region).position(|other| other == block).unwrap());
        let order: Vec<NodeIndex> = tree.preorder().iter().map(|&(block, _)| node(block)).collect();
        let oracle = dominators::simple_fast(&graph, NodeIndex::new(0));

        let mut targets = Vec::new();
        let mut is_reducible = true;
        for (position, &target) in order.iter().enumerate() {
            for &source in order[position..].iter().filter(|&&source| graph.contains_edge(source, target)) {
                targets.push(target);
                is_reducible &= oracle.dominators(source).unwrap().any(|dominator| dominator == target);
            }
        }
        targets.dedup();
        assert!(tree.back_edge_targets().iter().map(|&block| node(block)).eq(targets), "seed {seed}");
        assert_eq!(tree.is_reducible(), is_reducible, "seed {seed}");
        assert_eq!(tree.has_unreachable_blocks(), order.len() < graph.node_count(), "seed {seed}");
        irreducible += usize::from(!is_reducible);
    }
    assert!(irreducible > 10, "only {irreducible} graphs were irreducible");
}

#[test]
fn the_verifier_accepts_just_the_uses_that_are_dominated() {
    let (group, mut verdicts) = (group(), [0; 2]);
    for seed in 0..100 {
        let graph = random_graph(&mut Rng::with_seed(seed), 8, 1);
        let oracle = dominators::simple_fast(&graph, NodeIndex::new(0));
        for (definition, user) in graph.node_indices().flat_map(|a| graph.node_indices().map(move |b| (a, b))) {
            let statement = format!("arith.addi %v{0}, %v{0} : i32", definition.index());
            let text = function(&graph, |node| if node == user { statement.clone() } else { String::new() });
            // Everything dominates a block that nothing reaches.
            let is_dominated = oracle.dominators(user).is_none_or(|mut all| all.any(|node| node == definition));
            assert_eq!(Ir::parse(&group, &text).is_ok(), is_dominated, "{text}");
            verdicts[usize::from(is_dominated)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
}

#[test]
fn inlining_leaves_just_the_calls_of_functions_on_cycles() {
    for seed in 0..400 {
        let graph = random_graph(&mut Rng::with_seed(seed), 12, 0);
        let name = |node: NodeIndex| format!("@f{}", node.index());
        let function = |node: NodeIndex| {
            let calls: String =
                graph.neighbors(node).map(|callee| format!("call {}() : () -> ()\n", name(callee))).collect();
            format!("func.func {}() {{\n{calls}return\n}}\n", name(node))
        };
        let ir = optimize(&graph.node_indices().map(function).collect::<String>(), &[Pass::Inline]);
        let called: BTreeSet<String> =
            ir.root().walk().filter_map(StmtRef::cast::<Call>).map(|call| call.callee.to_string()).collect();
        let cycles =
            kosaraju_scc(&graph).into_iter().filter(|nodes| nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]));
        assert_eq!(called, cycles.flatten().map(name).collect(), "seed {seed}\n{ir}");
    }
}
