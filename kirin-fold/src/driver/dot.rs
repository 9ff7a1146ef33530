//! Graphs in Graphviz's language.

use std::fmt::Write;

use kirin_core::__engine::{IrInternals, StmtRefInternals};
use kirin_core::{Block, Ir, StmtRef, Value};
use rustc_hash::FxHashMap;

/// Stands in a cluster for what makes its names differ from those of other clusters. No label holds it.
pub(crate) const PREFIX: char = '\0';

/// The most characters of a label's line.
const LABEL_LENGTH: usize = 60;

/// `text` as a string that Graphviz shows as it is.
pub(crate) fn quoted(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '&' => "&amp;".into(),
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER.into(),
        _ => letter.into(),
    };
    let lines = text.split('\n').map(|line| {
        let mut shown: String = line.chars().take(LABEL_LENGTH).map(escape).collect();
        if line.chars().nth(LABEL_LENGTH).is_some() {
            shown.push('…');
        }
        shown
    });
    format!("\"{}\"", lines.collect::<Vec<_>>().join("\\n"))
}

/// The label of the box around the body of `stmt`: its symbol, or else its name.
pub(crate) fn title(stmt: StmtRef<'_>) -> String {
    match stmt.symbol_name() {
        Some(name) => format!("@{}", name.to_str_lossy()),
        None => stmt.name().to_owned(),
    }
}

/// One graph of all the clusters.
pub(crate) fn graph<'a>(clusters: impl IntoIterator<Item = &'a String>) -> String {
    let clusters =
        clusters.into_iter().enumerate().map(|(index, cluster)| cluster.replace(PREFIX, &format!("g{index}")));
    let style = "compound=true\nfontname=sans\nnode [shape=box style=filled fillcolor=white fontname=sans]\nedge [fontname=sans fontsize=10]";
    format!("digraph {{\n{style}\n{}}}\n", clusters.collect::<String>())
}

/// The graph of `ir` in Graphviz's language: a box for each block, an arrow from each statement to what it uses, and a
/// bold one for each branch.
pub fn to_dot(ir: &Ir) -> String {
    let mut drawing = Drawing::default();
    drawing.regions(ir.root());
    graph([&(drawing.nodes + &drawing.edges)])
}

#[derive(Default)]
struct Drawing {
    nodes: String,
    edges: String,
    /// Numbers each IR in the order in which it is met, since stamps differ from run to run.
    numbers: FxHashMap<u32, usize>,
}

impl Drawing {
    fn name(&mut self, sort: &str, ir: &Ir, index: usize) -> String {
        let next = self.numbers.len();
        format!("{sort}{}_{index}", self.numbers.entry(ir.owner()).or_insert(next))
    }

    fn definition(&mut self, ir: &Ir, value: Value) -> String {
        match ir.defining_stmt(value) {
            Some(stmt) => self.name("s", ir, stmt.id().index()),
            None => self.name("v", ir, value.index()),
        }
    }

    fn regions(&mut self, parent: StmtRef<'_>) {
        let ir = parent.body();
        for region in parent.regions() {
            for (number, block) in ir.blocks(region).enumerate() {
                let label = if number == 0 { title(parent) } else { format!("^bb{number}") };
                self.block(ir, block, &label);
            }
        }
    }

    fn block(&mut self, ir: &Ir, block: Block, title: &str) {
        let anchor = self.name("b", ir, block.index());
        self.nodes +=
            &format!("subgraph cluster_{anchor} {{\nlabel={}\n{anchor} [shape=point style=invis]\n", quoted(title));
        for (position, argument) in ir.arguments(block).enumerate() {
            let name = self.definition(ir, argument);
            let label = quoted(&format!("argument {position}\n{}", ir.ty(argument)));
            self.nodes += &format!("{name} [label={label} shape=ellipse]\n");
        }
        for stmt in ir.stmts(block) {
            // A function or module is just its boxes.
            if !stmt.is_isolated() || stmt.operands().len() + stmt.results().len() > 0 {
                self.statement(stmt);
            }
            self.regions(stmt);
        }
        self.nodes += "}\n";
    }

    fn statement(&mut self, stmt: StmtRef<'_>) {
        let ir = stmt.ir();
        let name = self.name("s", ir, stmt.id().index());
        let label = stmt.attributes().all().fold(stmt.name().to_owned(), |label, attr| format!("{label}\n{attr}"));
        self.nodes += &format!("{name} [label={}]\n", quoted(&label));
        for operand in stmt.operands() {
            let definition = self.definition(ir, operand);
            writeln!(self.edges, "{name} -> {definition}").unwrap_or_default();
        }
        for (block, _) in stmt.successors() {
            self.edge_to_block(&name, ir, block, "bold");
        }
        for region in stmt.regions() {
            if let Some(entry) = stmt.body().entry_block(region) {
                self.edge_to_block(&name, stmt.body(), entry, "dotted");
            }
        }
    }

    fn edge_to_block(&mut self, from: &str, ir: &Ir, block: Block, style: &str) {
        let anchor = self.name("b", ir, block.index());
        writeln!(self.edges, "{from} -> {anchor} [lhead=cluster_{anchor} style={style}]").unwrap_or_default();
    }
}
