//! Takes a cheaper program from the e-graph, by improving the IR one statement at a time.
//!
//! At each statement, in order, the e-graph is searched for the cheapest term for its value there. A value that is
//! in scope and needed anyway is free, which is how sharing is counted once. The statement is replaced if what is built
//! costs less than what dies with it. So nothing is used out of scope or moved above its guard, and the program never
//! gets costlier.

mod build;
mod choose;
mod credit;
mod dying;
mod pairs;
mod scope;

use kirin_core::__engine::{Id, IdVec, StmtRefInternals};
use kirin_core::{Block, Ir, Result, Stmt, StmtRef, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) use scope::Availability;

use super::node::Node;
use super::window::Window;
use crate::analysis::cfg::{Place, WalkStep};
use crate::driver::cost::Cost;
use crate::driver::dead_code;
use crate::graph::{ClassId, NodeId};
use crate::{Optimizer, Report};
use dying::Dying;

/// How the value of a class is obtained.
#[derive(Clone, Copy)]
enum Choice {
    Existing(Value),
    /// The constant of the class.
    Constant,
    Node(NodeId),
    /// The value of the class `target`, which refines it by this firing.
    Refined {
        target: ClassId,
        firing: u32,
    },
}

/// What the search has found for one class.
#[derive(Clone, Copy, Default)]
struct Memo {
    /// The number of the root for which this holds.
    root: u32,
    /// How many levels were searched; `FINAL` if the class is being searched, or has been built.
    depth: usize,
    best: Option<(Cost, Choice)>,
}

/// The depth of a memo that no deeper search may replace.
const FINAL: usize = usize::MAX;

/// The *root* is the statement that is being improved.
struct Extractor<'a> {
    window: &'a Window,
    optimizer: &'a Optimizer,
    /// The values of the IR that equal or refine each class.
    values: IdVec<ClassId, SmallVec<[Value; 2]>>,
    memos: IdVec<ClassId, Memo>,
    /// Counts the roots, so that the memos of earlier ones need no clearing.
    root: u32,
    root_class: ClassId,
    /// The root's place, block and kind.
    here: Place,
    block: Option<Block>,
    kind: u16,
    dying: Dying,
    /// While two roots are switched: the values that are in scope, but would make a cycle.
    barred: Vec<Value>,
    /// For each class, the positions of the window's joints of which it is a root.
    joints: FxHashMap<ClassId, Vec<usize>>,
    /// How many more nodes may be looked at for this root.
    work_left: usize,
    /// Only for a drawing: each statement that is built, with its node.
    placed: Option<&'a mut Vec<(Stmt, Node)>>,
}

/// Goes through `steps`, and tells whether anything was replaced.
pub(super) fn run(
    ir: &mut Ir,
    steps: &[WalkStep],
    window: &Window,
    scope: &mut Availability<'_>,
    optimizer: &Optimizer,
    report: &mut Report,
    placed: Option<&mut Vec<(Stmt, Node)>>,
) -> Result<bool> {
    let count = window.snapshot.classes.count();
    let mut extractor = Extractor {
        window,
        optimizer,
        values: (0..count).map(|_| SmallVec::new()).collect(),
        memos: IdVec::filled(count, Memo::default()),
        root: 0,
        root_class: ClassId::NONE,
        here: Place::default(),
        block: None,
        kind: 0,
        dying: Dying::default(),
        barred: Vec::new(),
        joints: pairs::index(window),
        work_left: 0,
        placed,
    };
    for &(value, id) in &window.values {
        extractor.values[window.egraph.find(id).into()].push(value);
    }
    // The statements of the window are in the order of the steps.
    let mut members = window.stmts.iter().peekable();
    let mut has_changed = false;
    for &step in steps {
        // On a cycle, a statement can die with one that comes before it.
        if let WalkStep::Stmt(stmt) = step
            && members.next_if_eq(&&stmt).is_some()
            && ir.has_stmt(stmt)
        {
            has_changed |= extractor.improve(ir, scope, stmt, report)?
                || (!window.joints.is_empty() && extractor.improve_pair(ir, scope, stmt, report)?);
        }
        scope.pass(ir, step);
    }
    Ok(has_changed)
}

impl Extractor<'_> {
    /// Whether the e-graph knows any way to get a result of `stmt` but to run it.
    fn has_alternative(&self, stmt: StmtRef<'_>) -> bool {
        stmt.results().any(|result| match self.window.class_of(result) {
            Some(class) => {
                let note = self.window.note(class);
                note.has_grown || !note.refinements.is_empty() || self.values[class].len() > 1
            }
            // Extraction has built it, from a class that had a choice.
            None => true,
        })
    }

    /// Replaces `stmt` if the e-graph has something cheaper, and tells whether it did.
    fn improve(&mut self, ir: &mut Ir, scope: &Availability<'_>, stmt: Stmt, report: &mut Report) -> Result<bool> {
        let view = ir.stmt(stmt);
        self.dying.find(ir, &[stmt]);
        // Without an alternative, the only term is the one that is there.
        if !self.dying.stmts().any(|dying| self.has_alternative(ir.stmt(dying))) {
            return Ok(false);
        }
        self.dying.weigh(ir, self.optimizer.cost_model.as_ref());
        let mut wanted: SmallVec<[(Value, ClassId); 2]> = SmallVec::new();
        for result in view.results() {
            if ir.is_used(result)
                && let Some(class) = self.window.class_of(result)
            {
                wanted.push((result, class));
            }
        }
        self.begin_root(scope, view);
        let Some(choices) = self.cheapest_replacement(ir, scope, &wanted, &[]) else { return Ok(false) };
        self.replace(ir, stmt, &wanted, &choices, None, report)?;
        self.delete_dead(ir)?;
        Ok(true)
    }

    /// Starts a search for terms that will be built before `stmt`.
    fn begin_root(&mut self, scope: &Availability<'_>, stmt: StmtRef<'_>) {
        self.root += 1;
        self.here = scope.place(stmt.parent_block());
        self.kind = stmt.kind();
        self.block = stmt.parent_block();
    }

    /// Builds the `choices` before `stmt`, and uses them in place of the `wanted` values. `firing` gets credit beside
    /// those of the terms.
    fn replace(
        &mut self,
        ir: &mut Ir,
        stmt: Stmt,
        wanted: &[(Value, ClassId)],
        choices: &[Choice],
        firing: Option<u32>,
        report: &mut Report,
    ) -> Result<()> {
        let location = self.optimizer.explains.then(|| ir.stmt(stmt).location());
        for rule in self.rules_behind(wanted.iter().map(|&(result, _)| result).zip(choices.iter().copied()), firing) {
            report.record(&self.optimizer.rules.rules[rule], location.clone());
        }
        for (&(result, class), &choice) in wanted.iter().zip(choices) {
            let new = self.build(ir, stmt, class, choice)?;
            ir.replace_uses(result, new)?;
        }
        Ok(())
    }

    fn delete_dead(&self, ir: &mut Ir) -> Result<()> {
        for dying in self.dying.stmts() {
            if dead_code::is_dead(ir.stmt(dying)) {
                ir.delete(dying)?;
            }
        }
        Ok(())
    }
}
