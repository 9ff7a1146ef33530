//! Draws an e-graph for Graphviz.

use std::fmt::Write;

use egg::Id;
use kirin_core::__engine::GroupInternals;
use kirin_core::{Ir, Stmt};
use rustc_hash::FxHashSet;

use super::node::Node;
use super::window::Window;
use crate::Optimizer;
use crate::driver::dead_code;
use crate::driver::dot::{PREFIX, quoted};
use crate::graph::Operation;

/// A cluster with one box for each class. `placed` are the statements that were made from nodes, or nodes from them.
pub(super) fn window(window: &Window, ir: &Ir, placed: &[(Stmt, Node)], optimizer: &Optimizer) -> String {
    let (egraph, operations) = (&window.egraph, &window.snapshot.operations);
    let survivors = placed.iter().filter(|(stmt, _)| ir.has_stmt(*stmt) && !dead_code::is_dead(ir.stmt(*stmt)));
    let chosen: FxHashSet<Node> =
        survivors.map(|(_, node)| egg::Language::map_children(node.clone(), |child| egraph.find(child))).collect();
    let title = ir.root().symbol_name().map_or(ir.root().name().to_owned(), |name| format!("@{}", name.to_str_lossy()));
    let mut classes: Vec<_> = egraph.classes().collect();
    classes.sort_by_key(|class| class.id);

    let (mut boxes, mut edges) = (format!("subgraph cluster_{PREFIX} {{\nlabel={}\n", quoted(&title)), String::new());
    let mut link = |from: String, class: Id, style: String| {
        let class = egraph.find(class);
        writeln!(edges, "{from} -> {PREFIX}_{class}_0 [lhead=cluster_{PREFIX}_{class}{style}]").unwrap_or_default();
    };
    for class in classes {
        boxes += &format!("subgraph cluster_{PREFIX}_{} {{\nlabel=\"\" style=\"rounded,dotted\"\n", class.id);
        for (index, node) in class.nodes.iter().enumerate() {
            let label = match &operations[node.operation] {
                Operation::Leaf(value, _) => window.leaf_names.get(value).cloned().unwrap_or_default(),
                Operation::Constant(constant) => constant.to_string(),
                Operation::Result(position, _) => format!("result {position}"),
                Operation::Stmt { kind, attributes, .. } => attributes
                    .all()
                    .fold(ir.group().kind(*kind).name.to_string(), |label, attr| format!("{label}\n{attr}")),
            };
            let (name, fill) =
                (format!("{PREFIX}_{}_{index}", class.id), if chosen.contains(node) { "palegreen" } else { "white" });
            boxes += &format!("{name} [label={} fillcolor={fill}]\n", quoted(&label));
            node.children.iter().for_each(|&child| link(name.clone(), child, String::new()));
        }
        boxes += "}\n";
        for &(target, firing) in class.data.refinements.iter().filter(|(target, _)| egraph.find(*target) != class.id) {
            let rule = window.history.firings[firing as usize].rule;
            let label = quoted(optimizer.rules.rules[rule].name());
            let style =
                format!(" ltail=cluster_{PREFIX}_{} style=dashed color=red fontcolor=red label={label}", class.id);
            link(format!("{PREFIX}_{}_0", class.id), target, style);
        }
    }
    format!("{boxes}{edges}}}\n")
}
