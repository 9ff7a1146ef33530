//! Takes a cheaper program from the e-graph, by improving the IR one statement at a time.
//!
//! At each statement, in order, the e-graph is searched for the cheapest way to compute its value there. A value that is
//! in scope and needed anyway is free, which is how sharing is counted once. The statement is replaced if what is built
//! costs less than what dies with it. So nothing is used out of scope or moved above its guard, and the program never
//! gets costlier.

mod build;
mod choose;
mod credit;
mod dying;
mod scope;

use kirin_core::__engine::{BlockInternals, Id, IdVec, StmtRefInternals, ValueInternals};
use kirin_core::{Block, Ir, Result, Stmt, Value};
use smallvec::SmallVec;

pub(super) use scope::Scope;

use super::node::Node;
use super::window::Window;
use crate::Optimizer;
use crate::Report;
use crate::analysis::cfg::{Place, WalkStep};
use crate::driver::cost::Cost;
use crate::driver::dead_code;
use crate::graph::{ClassId, NodeId};
use dying::Dying;

/// A way to get the value of a class.
#[derive(Clone, Copy)]
enum Choice {
    Existing(Value),
    /// The constant of the class.
    Constant,
    Node(NodeId),
    /// The value of a class that refines it, by this firing.
    Refined(ClassId, u32),
}

#[derive(Clone, Copy, Default)]
struct Memo {
    /// The root for which this holds.
    root: u32,
    /// How many levels were searched.
    depth: usize,
    best: Option<(Cost, Choice)>,
}

struct Extractor<'a> {
    window: &'a Window,
    optimizer: &'a Optimizer,
    /// The values of the IR that equal or refine each class.
    values: IdVec<ClassId, SmallVec<[Value; 2]>>,
    memos: IdVec<ClassId, Memo>,
    root: u32,
    root_class: ClassId,
    here: Place,
    block: Option<Block>,
    kind: u16,
    dying: Dying,
    work_left: usize,
    /// Only for a drawing: each statement that is built, with its node.
    placed: Option<&'a mut Vec<(Stmt, Node)>>,
}

/// Goes through `steps`, and tells whether anything was replaced.
pub(super) fn run(
    ir: &mut Ir,
    steps: &[WalkStep],
    window: &Window,
    scope: &mut Scope<'_>,
    optimizer: &Optimizer,
    report: &mut Report,
    placed: Option<&mut Vec<(Stmt, Node)>>,
) -> Result<bool> {
    let count = window.snapshot.classes.count();
    let (values, memos) = (IdVec::filled(count, SmallVec::new()), IdVec::filled(count, Memo::default()));
    let mut extractor = Extractor {
        window,
        optimizer,
        values,
        memos,
        root: 0,
        root_class: ClassId::NONE,
        here: Place::default(),
        block: None,
        kind: 0,
        dying: Dying::default(),
        work_left: 0,
        placed,
    };
    for &(value, id) in &window.values {
        extractor.values[window.egraph.find(id).into()].push(value);
    }
    let (mut members, mut has_changed) = (window.stmts.iter().peekable(), false);
    for &step in steps {
        match step {
            WalkStep::Enter(block) => {
                scope.is_open[block.raw()] = true;
                ir.arguments(block).for_each(|argument| scope.is_passed[argument.raw()] = true);
            }
            WalkStep::Leave(block) => scope.is_open[block.raw()] = false,
            // On a cycle, a statement can die with one that comes before it.
            WalkStep::Stmt(stmt) if !ir.has_stmt(stmt) => _ = members.next_if_eq(&&stmt),
            WalkStep::Stmt(stmt) => {
                let results = ir.stmt(stmt).results().collect::<SmallVec<[Value; 2]>>();
                if members.next_if_eq(&&stmt).is_some() {
                    has_changed |= extractor.improve(ir, scope, stmt, report)?;
                }
                results.iter().for_each(|result| scope.is_passed[result.raw()] = true);
            }
        }
    }
    Ok(has_changed)
}

impl Extractor<'_> {
    fn improve(&mut self, ir: &mut Ir, scope: &Scope<'_>, stmt: Stmt, report: &mut Report) -> Result<bool> {
        let view = ir.stmt(stmt);
        let used = view.results().filter(|&result| ir.is_used(result));
        let wanted: SmallVec<[(Value, ClassId); 2]> =
            used.filter_map(|result| Some((result, self.window.class_of(result)?))).collect();
        (self.root, self.here, self.kind) = (self.root + 1, scope.place(view.parent_block()), view.kind());
        self.block = view.parent_block();
        self.dying.find(view, self.optimizer.cost_model.as_ref());
        let Some(choices) = self.cheapest_replacement(ir, scope, &wanted) else { return Ok(false) };

        for rule in self.rules_behind(wanted.iter().map(|&(result, _)| result).zip(choices.iter().copied())) {
            report.record(&self.optimizer.rules.rules[rule], self.optimizer.explains.then(|| view.location()));
        }
        for (&(result, class), choice) in wanted.iter().zip(choices) {
            let new = self.build(ir, stmt, class, choice)?;
            ir.replace_uses(result, new)?;
        }
        for dying in self.dying.stmts() {
            if dead_code::is_dead(ir.stmt(dying)) {
                ir.delete(dying)?;
            }
        }
        Ok(true)
    }
}
