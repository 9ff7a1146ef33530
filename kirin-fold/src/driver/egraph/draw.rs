//! Draws an e-graph for Graphviz.

use std::fmt::Write;

use egg::Id;
use kirin_core::__engine::GroupInternals;
use kirin_core::{Ir, Stmt};
use rustc_hash::FxHashSet;

use super::node::Node;
use super::notes::Refinement;
use super::window::Window;
use crate::Optimizer;
use crate::driver::dead_code;
use crate::driver::dot::{PREFIX, quoted, title};
use crate::graph::Operation;

/// A cluster with one box for each class. `placed` are the statements that were made from nodes, or nodes from them.
pub(super) fn window(window: &Window, ir: &Ir, placed: &[(Stmt, Node)], optimizer: &Optimizer) -> String {
    let egraph = &window.egraph;
    let operations = &window.snapshot.operations;
    let survivors = placed.iter().filter(|(stmt, _)| ir.has_stmt(*stmt) && !dead_code::is_dead(ir.stmt(*stmt)));
    let chosen: FxHashSet<Node> =
        survivors.map(|(_, node)| egg::Language::map_children(node.clone(), |child| egraph.find(child))).collect();
    let mut classes: Vec<_> = egraph.classes().collect();
    classes.sort_by_key(|class| class.id);

    let mut boxes = format!("subgraph cluster_{PREFIX} {{\nlabel={}\n", quoted(&title(ir.root())));
    let mut edges = String::new();
    // An edge can only end at a node, so it goes to the first of the class, and is cut off at the class's box.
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
            let name = format!("{PREFIX}_{}_{index}", class.id);
            let fill = if chosen.contains(node) { "palegreen" } else { "white" };
            boxes += &format!("{name} [label={} fillcolor={fill}]\n", quoted(&label));
            for &child in &node.children {
                link(name.clone(), child, String::new());
            }
        }
        boxes += "}\n";
        for &Refinement { target, firing } in &window.note(class.id).refinements {
            if egraph.find(target) == class.id {
                continue;
            }
            let rule = window.history.rule(firing);
            let label = quoted(optimizer.rules.rules[rule].name());
            let style =
                format!(" ltail=cluster_{PREFIX}_{} style=dashed color=red fontcolor=red label={label}", class.id);
            link(format!("{PREFIX}_{}_0", class.id), target, style);
        }
    }
    format!("{boxes}{edges}}}\n")
}
