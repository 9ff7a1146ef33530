//! The pass `superoptimize`.
//!
//! It goes in rounds. Each puts in the answers that are known, users before their operands, and lists the slices that have none yet.
//! Those are then searched, side by side. An answer depends on nothing but its slice, so the output does not depend on the threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use kirin_core::__engine::{GroupInternals, IrInternals, StmtRefInternals, ValueInternals};
use kirin_core::{Error, Ir, Result, Stmt, Value};
use kirin_fold::cfg::DominatorWalk;
use kirin_fold::{PassContext, PassOption, Scope, Transform};
use rustc_hash::FxHashMap;

use super::catalog::{Catalog, Offer};
use super::search::{DEFAULT_BUDGET, search};
use super::slice::{Node, Slice, Term};

/// Each round only follows up on the answers of the one before.
const MOST_ROUNDS: usize = 8;

type Progress = Arc<dyn Fn(usize, usize) + Send + Sync>;

/// The pass `superoptimize`. It replaces an expression of integers by a cheaper one that it has found by search, and proved.
///
/// ```
/// use kirin_fold::prelude::*;
///
/// let group = kirin_dialects::all();
/// let text = "func.func @f(%x: i8, %y: i8) -> i8 {
///   %a = arith.ori %x, %y : i8  %b = arith.andi %x, %y : i8  %c = arith.subi %a, %b : i8  return %c : i8
/// }";
/// let mut ir = Ir::parse(&group, text)?;
/// Optimizer::new(&group).run(kirin_prove::Superoptimizer::new(), &mut ir)?;
/// assert!(ir.to_string().contains("%0 = arith.xori %arg0, %arg1"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Superoptimizer {
    progress: Option<Progress>,
}

kirin_core::__engine::opaque_debug!([] Superoptimizer;);

impl Superoptimizer {
    /// The pass. Its option `budget` bounds the work for one expression.
    pub fn new() -> Self {
        Self::default()
    }

    /// Calls `progress`, on any thread, with how many expressions of a round are done and how many it has.
    #[must_use]
    pub fn with_progress(self, progress: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(progress)) }
    }
}

impl Transform for Superoptimizer {
    fn name(&self) -> &str {
        "superoptimize"
    }

    fn help(&self) -> &str {
        "Replace expressions by cheaper ones that are found by search, and proved"
    }

    fn scope(&self) -> Scope {
        Scope::Module
    }

    fn needs_module(&self) -> bool {
        false
    }

    fn options(&self) -> Vec<PassOption> {
        vec![PassOption::new(
            "budget",
            DEFAULT_BUDGET,
            "the operations on samples for one expression, and the steps of the solver",
        )]
    }

    fn run(&self, ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
        let budget: u64 = context.option("budget")?;
        let group = ir.group().clone();
        let mut state = State {
            catalog: Catalog::new(&group, context.optimizer()),
            answers: FxHashMap::default(),
            unsolved: Vec::new(),
        };
        state.visit(ir, context)?;
        for _ in 0..MOST_ROUNDS {
            let mut problems = std::mem::take(&mut state.unsolved);
            if problems.is_empty() {
                break;
            }
            let (done, total) = (AtomicUsize::new(0), problems.len());
            let solve = |(slice, offers): &(Slice, Vec<Offer>)| {
                let answer = search(slice, offers, &group, budget);
                if let Some(progress) = &self.progress {
                    progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
                }
                answer
            };
            let answers = group.executor().share(&mut problems, &|chunk| Vec::from_iter(chunk.iter().map(solve)));
            state.answers.extend(problems.into_iter().map(|(slice, _)| slice).zip(answers.into_iter().flatten()));
            state.visit(ir, context)?;
        }
        Ok(())
    }
}

struct State<'a> {
    catalog: Catalog<'a>,
    /// A slice that is waiting has none so far.
    answers: FxHashMap<Slice, Option<Term>>,
    unsolved: Vec<(Slice, Vec<Offer>)>,
}

impl State<'_> {
    fn visit(&mut self, ir: &mut Ir, context: &mut PassContext<'_>) -> Result<()> {
        let facts = context.optimizer().facts();
        let mut roots: Vec<Stmt> = DominatorWalk::new(ir).stmts().collect();
        while let Some(root) = roots.pop() {
            if !ir.has_stmt(root) || !ir.stmt(root).has_used_result() {
                continue;
            }
            let Some((slice, values)) = Slice::of(ir.stmt(root), &mut self.catalog, &facts) else { continue };
            match self.answers.get(&slice) {
                Some(Some(answer)) => {
                    let location = ir.stmt(root).location();
                    let mut edit = Edit { ir, root, values: &values, new: Vec::new() };
                    if edit.replace(&slice, answer, &self.catalog)? {
                        // The new statements have slices of their own.
                        roots.extend(edit.new);
                        let before = Term::Node(slice.root());
                        context.changed_with("replaced", location, || {
                            format!("{} => {}", slice.display(&before), slice.display(answer))
                        });
                    }
                }
                Some(None) => {}
                None => {
                    self.unsolved.push((slice.clone(), self.catalog.offers_for(&slice)));
                    self.answers.insert(slice, None);
                }
            }
        }
        for nested in ir.nested_mut() {
            self.visit(nested, context)?;
        }
        Ok(())
    }
}

/// Puts an answer in the place of `root`.
struct Edit<'a> {
    ir: &'a mut Ir,
    root: Stmt,
    /// By node.
    values: &'a [Value],
    new: Vec<Stmt>,
}

impl Edit<'_> {
    /// A cost model may judge the real statements otherwise, by their constants. If they are no cheaper, nothing is changed.
    fn replace(&mut self, slice: &Slice, answer: &Term, catalog: &Catalog<'_>) -> Result<bool> {
        let value = self.write(answer)?;
        let cost_of =
            |&stmt: &Stmt| if self.ir.stmt(stmt).is_constant() { 0 } else { catalog.cost(self.ir.stmt(stmt)) };
        let mut is_kept = vec![false; slice.nodes.len()];
        mark_kept(slice, answer, &mut is_kept);
        let saved: u64 =
            slice.nodes.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept).map(|(node, _)| node.saving()).sum();
        let is_cheaper = self.new.iter().map(cost_of).sum::<u64>() < saved;
        let mut unused = self.new.clone();
        if is_cheaper {
            unused = Vec::from_iter(self.values.iter().filter_map(|&value| Some(self.ir.defining_stmt(value)?.id())));
            self.ir.replace(self.root, &[value])?;
        }
        for stmt in unused.into_iter().rev() {
            if self.ir.has_stmt(stmt) && !self.ir.stmt(stmt).has_used_result() && self.ir.stmt(stmt).is_removable() {
                self.ir.delete(stmt)?;
            }
        }
        Ok(is_cheaper)
    }

    fn write(&mut self, term: &Term) -> Result<Value> {
        let group = self.ir.group().clone();
        let (statement, operands, ty) = match term {
            Term::Node(index) => return Ok(self.values[*index]),
            Term::Number(ty, number) => {
                let holder = ty
                    .constant(number.clone().into())
                    .and_then(|constant| group.constant_holder(Some(self.ir.stmt(self.root).kind()), &constant));
                (holder, Vec::new(), ty)
            }
            Term::Apply(operation, operands) => {
                let operands = operands.iter().map(|operand| Ok(self.write(operand)?.raw())).collect::<Result<_>>()?;
                (
                    group.kind_of(operation.info()).map(|kind| (kind, operation.signature.attributes.clone())),
                    operands,
                    operation.result(),
                )
            }
        };
        let (kind, attributes) =
            statement.ok_or_else(|| Error::new(format!("no dialect of the group gives this `{ty}`")))?;
        let stmt = self.ir.insert_checked(self.root, kind, attributes, &operands, std::slice::from_ref(ty));
        self.new.push(stmt);
        self.ir.stmt(stmt).single_result()
    }
}

/// Marks the nodes that `term` needs.
fn mark_kept(slice: &Slice, term: &Term, is_kept: &mut [bool]) {
    match term {
        &Term::Node(index) if !std::mem::replace(&mut is_kept[index], true) => {
            if let Node::Apply { operands, .. } = &slice.nodes[index] {
                operands.iter().for_each(|&operand| mark_kept(slice, &Term::Node(operand), is_kept));
            }
        }
        Term::Apply(_, operands) => operands.iter().for_each(|operand| mark_kept(slice, operand, is_kept)),
        _ => {}
    }
}
