//! What a statement costs.

use kirin_core::__engine::{GroupInternals, Parts};
use kirin_core::{Constant, Ir, Lookup, Statement, StmtRef, Type, Value, Values};

use crate::graph::{Graph, NodeId};

pub(crate) type CostModel = std::sync::Arc<dyn Fn(&Candidate<'_>) -> u64 + Send + Sync>;

/// Wide enough that no sum of costs overflows.
pub(crate) type Cost = u128;

/// What any statement costs by default. No sum of declared costs reaches it.
const STATEMENT: Cost = 1 << 64;

/// A statement that a cost model is asked about. It may not exist in the IR yet.
///
/// ```
/// # use kirin_fold::prelude::*;
/// use kirin_dialects::arith::MulI;
///
/// let group = kirin_dialects::all();
/// let ir = Ir::parse(&group, "%c = arith.constant 3 : i8  %p = arith.muli %c, %c : i8  %s = arith.addi %p, %c : i8")?;
/// let model = |candidate: &Candidate<'_>| if candidate.cast::<MulI>().is_some() { 10 } else { 1 };
/// assert_eq!(Optimizer::new(&group).with_cost_model(model).cost(&ir), 11);
/// # Ok::<(), Error>(())
/// ```
pub struct Candidate<'a> {
    graph: Graph<'a>,
    kind: u16,
    parts: Parts<'a>,
}

impl<'a> Candidate<'a> {
    /// The statement's full name; empty for an unknown one.
    pub fn name(&self) -> &'a str {
        &self.graph.group().kind(self.kind).name
    }

    /// Its struct, if it is an `S`.
    pub fn cast<S: Statement>(&self) -> Option<S> {
        self.parts.cast()
    }

    /// Its operands.
    pub fn operands(&self) -> Values<'a> {
        self.parts.operands.clone()
    }

    /// The types of its operands.
    pub fn operand_types(&self) -> impl ExactSizeIterator<Item = &Type> {
        self.operands().map(|operand| self.ty(operand))
    }

    /// The types of its results.
    pub fn result_types(&self) -> impl ExactSizeIterator<Item = &Type> {
        self.parts.results.clone().map(|result| self.ty(result))
    }

    /// What `#[statement(cost = ..)]` says, which is 1 by default.
    pub fn declared_cost(&self) -> u32 {
        self.parts.info.cost
    }
}

impl kirin_core::__engine::Sealed for Candidate<'_> {}

impl Lookup for Candidate<'_> {
    fn ty(&self, value: Value) -> &Type {
        self.graph.ty(value)
    }

    fn constant(&self, value: Value) -> Option<&Constant> {
        self.graph.constant(value)
    }
}

/// By default statements are counted, and declared costs break ties.
#[inline]
pub(crate) fn of(graph: Graph<'_>, definition: NodeId, model: Option<&CostModel>) -> Cost {
    match model {
        Some(model) => model(&Candidate { graph, kind: graph.kind(definition), parts: graph.parts(definition) }).into(),
        None => STATEMENT + Cost::from(graph.info(definition).cost),
    }
}

pub(crate) fn of_stmt(stmt: StmtRef<'_>, model: Option<&CostModel>) -> Cost {
    if stmt.is_constant() { 0 } else { of(Graph::Ir(stmt.ir()), NodeId::of(stmt.id()), model) }
}

/// The cost of all that is stored in `ir` and does work: yields and returns do none.
pub(crate) fn of_ir(ir: &Ir, model: Option<&CostModel>) -> Cost {
    let mut total = 0;
    let mut pending = vec![ir.root()];
    while let Some(parent) = pending.pop() {
        for stmt in parent.children().filter(|stmt| !stmt.is_terminator() || stmt.has_structure()) {
            total += of_stmt(stmt, model);
            if stmt.has_structure() && !stmt.is_isolated() {
                pending.push(stmt);
            }
        }
    }
    total
}
