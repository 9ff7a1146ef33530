//! The pass `superoptimize`.
//!
//! It goes in rounds. Each puts in the answers that are known, users before their operands, and lists the slices that
//! have none yet. Those are then searched, side by side. An answer depends on nothing but its slice, so the output does
//! not depend on the threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use kirin_core::__engine::GroupInternals;
use kirin_core::{Ir, Result, Stmt};
use kirin_fold::cfg::DominatorWalk;
use kirin_fold::{PassContext, PassOption, Scope, Transform};
use rustc_hash::FxHashMap;

use super::catalog::{Catalog, Offer};
use super::replace::replace;
use super::search::{DEFAULT_BUDGET, search};
use super::slice::{Slice, Term};

/// Each round only follows up on the answers of the one before.
const MOST_ROUNDS: usize = 8;

type Progress = Arc<dyn Fn(usize, usize) + Send + Sync>;

/// The pass `superoptimize`. It replaces an expression of integers by a cheaper one that it has found by search, and
/// proved.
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
            let done = AtomicUsize::new(0);
            let total = problems.len();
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
                    if let Some(new) = replace(ir, root, &slice, &values, answer, &self.catalog)? {
                        // The new statements have slices of their own.
                        roots.extend(new);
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
