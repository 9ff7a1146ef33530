//! The e-graph of one window of a function.
//!
//! Only speculatable statements go in. The results of all others, and block arguments, are leaves.

use std::hash::{Hash, Hasher};

use egg::{Analysis, DidMerge, EGraph, Id, Language};
use kirin_core::__private::{Attributes, Types, flag};
use kirin_core::{Constant, Group, Ir, Stmt, StmtRef, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Snapshot;
use crate::plan::Plan;

/// Stands for no rule.
pub(super) const INPUT: u32 = u32::MAX;

/// What a node does, apart from its operands.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Leaf(Value, Type),
    Constant(Constant),
    /// With several results, the node stands for them all, and `Result`s pick them out.
    Stmt {
        kind: u16,
        attributes: Attributes,
        types: Types,
    },
    Result(u32, Type),
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub operation: u32,
    pub children: SmallVec<[Id; 4]>,
    commutes: bool,
    /// The rule that added it. It takes no part in comparisons.
    pub rule: u32,
}

impl Node {
    /// The node that `stmt` stands for.
    pub fn of(stmt: StmtRef<'_>, operation: u32, children: SmallVec<[Id; 4]>) -> Self {
        Self { operation, children, commutes: stmt.is_commutative(), rule: INPUT }
    }

    /// What identifies the node: the two orders of commutative operands are one node.
    #[inline]
    fn key(&self) -> (u32, Option<(Id, Id)>, &[Id]) {
        match self.children[..] {
            [a, b, ref rest @ ..] if self.commutes => (self.operation, Some((a.min(b), a.max(b))), rest),
            ref all => (self.operation, None, all),
        }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Node {}

impl PartialOrd for Node {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Node {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let (operation, pair, rest) = self.key();
        operation.hash(state);
        pair.iter().flat_map(|(a, b)| [a, b]).chain(rest).for_each(|id| id.hash(state));
    }
}

impl Language for Node {
    /// egg indexes classes by this for its own patterns, which are not used here.
    type Discriminant = ();

    fn discriminant(&self) {}

    fn matches(&self, other: &Self) -> bool {
        self.operation == other.operation
    }

    fn children(&self) -> &[Id] {
        &self.children
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.children
    }
}

/// Keeps each class's one-way edges.
#[derive(Default)]
pub(super) struct Refinements;

#[derive(Debug, Default)]
pub(super) struct ClassData {
    /// The classes that may stand for this one, each with the rule that said so.
    pub refinements: SmallVec<[(Id, u32); 2]>,
    /// The rules that made it equal to a class that was there before.
    pub united_by: SmallVec<[u32; 4]>,
}

impl Analysis<Node> for Refinements {
    type Data = ClassData;

    fn make(_: &mut EGraph<Node, Self>, _: &Node, _: Id) -> ClassData {
        ClassData::default()
    }

    /// No class's data depends on its children's, so nothing needs to hear of a merge.
    fn merge(&mut self, kept: &mut ClassData, other: ClassData) -> DidMerge {
        kept.refinements.extend(other.refinements);
        kept.united_by.extend(other.united_by);
        DidMerge(false, false)
    }
}

pub(super) struct Window {
    pub egraph: EGraph<Node, Refinements>,
    pub snapshot: Snapshot,
    /// The class of each value of the IR that has been met.
    classes: FxHashMap<Value, Id>,
    /// The same values, in order.
    pub values: Vec<(Value, Id)>,
    /// The statements that went in.
    pub stmts: Vec<Stmt>,
    /// Only for a drawing: the node of each of those, and what the values are called.
    pub placed: Option<Vec<(Stmt, Node)>>,
    pub leaf_names: FxHashMap<Value, String>,
}

/// Whether the statement may be computed anywhere that its operands allow.
pub(super) fn is_movable(stmt: StmtRef<'_>) -> bool {
    !(stmt.has_structure() || stmt.is_constant() || stmt.is_terminator() || stmt.results().is_empty())
        && stmt.is_speculatable()
}

impl Window {
    pub fn new(group: &Group, draws: bool) -> Self {
        let (classes, values, stmts, leaf_names) = Default::default();
        Self {
            egraph: EGraph::new(Refinements),
            snapshot: Snapshot::new(group),
            classes,
            values,
            stmts,
            placed: draws.then(Vec::new),
            leaf_names,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.stmts.is_empty()
    }

    /// The class of a value of the IR, as of the last snapshot.
    pub fn class_of(&self, value: Value) -> Option<u32> {
        self.classes.get(&value).map(|&id| usize::from(self.egraph.find(id)) as u32)
    }

    pub fn import(&mut self, stmt: StmtRef<'_>) {
        if !is_movable(stmt) {
            return;
        }
        let ir = stmt.ir();
        let children: SmallVec<[Id; 4]> = stmt.operands().map(|operand| self.import_value(ir, operand)).collect();
        let types: Types = stmt.results().map(|result| ir.ty(result).clone()).collect();
        if let Some(placed) = &mut self.placed {
            let operation =
                Operation::Stmt { kind: stmt.kind(), attributes: stmt.attributes().clone(), types: types.clone() };
            placed.push((stmt.id(), Node::of(stmt, self.snapshot.operations.intern(operation), children.clone())));
        }
        for (result, id) in
            stmt.results().zip(self.add_stmt(stmt.kind(), stmt.attributes().clone(), types, children, INPUT))
        {
            self.classes.insert(result, id);
            self.values.push((result, id));
        }
        self.stmts.push(stmt.id());
    }

    fn import_value(&mut self, ir: &Ir, value: Value) -> Id {
        if let Some(&id) = self.classes.get(&value) {
            return id;
        }
        let operation = ir
            .constant(value)
            .cloned()
            .map_or_else(|| Operation::Leaf(value, ir.ty(value).clone()), Operation::Constant);
        let id = self.add(operation, SmallVec::new(), false, INPUT);
        self.classes.insert(value, id);
        self.values.push((value, id));
        id
    }

    fn add(&mut self, operation: Operation, children: SmallVec<[Id; 4]>, commutes: bool, rule: u32) -> Id {
        self.egraph.add(Node { operation: self.snapshot.operations.intern(operation), children, commutes, rule })
    }

    /// Adds a statement, and gives the class of each result.
    fn add_stmt(
        &mut self,
        kind: u16,
        attributes: Attributes,
        types: Types,
        children: SmallVec<[Id; 4]>,
        rule: u32,
    ) -> SmallVec<[Id; 2]> {
        let commutes = self.snapshot.group.kind(kind).info.has(flag::COMMUTATIVE);
        let several = (types.len() != 1).then(|| types.clone());
        let whole = self.add(Operation::Stmt { kind, attributes, types }, children, commutes, rule);
        match several {
            None => [whole].into_iter().collect(),
            Some(types) => (0..)
                .zip(types)
                .map(|(index, ty)| self.add(Operation::Result(index, ty), [whole].into_iter().collect(), false, rule))
                .collect(),
        }
    }

    /// Adds what `rule` answered for `results`. Tells whether that was news, or fails if it equates two constants.
    pub fn apply(&mut self, plan: Plan, results: &[u32], rule: u32, is_exact: bool) -> Result<bool, String> {
        let (base, known) = (self.snapshot.classes.len() as u32, self.egraph.nodes().len());
        let mut built: SmallVec<[(Id, Option<Constant>); 4]> = SmallVec::new();
        let resolve = |built: &[(Id, Option<Constant>)], index: u32| {
            index.checked_sub(base).map_or(Id::from(index as usize), |staged| built[staged as usize].0)
        };
        for step in plan.steps {
            match step.constant {
                Some(constant) => built.push((
                    self.add(Operation::Constant(constant.clone()), SmallVec::new(), false, rule),
                    Some(constant),
                )),
                None => {
                    let children = step.operands.iter().map(|&index| resolve(&built, index)).collect();
                    built.extend(
                        self.add_stmt(step.kind, step.attributes, step.types, children, rule)
                            .into_iter()
                            .map(|id| (id, None)),
                    );
                }
            }
        }
        let mut is_news = false;
        for (&old, new) in results.iter().zip(&plan.results).filter_map(|(old, new)| Some((old, (*new)?))) {
            let (from, to) = (self.egraph.find(Id::from(old as usize)), self.egraph.find(resolve(&built, new)));
            if from == to {
                continue;
            }
            if is_exact && !plan.is_inexact {
                if let Some((a, b)) = self.constant_in(from).zip(self.constant_in(to)) {
                    return Err(format!("it is marked exact, but makes `{a}` equal `{b}`"));
                }
                if usize::from(to) < known {
                    self.egraph[from].data.united_by.push(rule);
                }
                is_news |= self.egraph.union(from, to);
            } else if self.egraph[from].data.refinements.iter().all(|&(target, _)| self.egraph.find(target) != to) {
                self.egraph[from].data.refinements.push((to, rule));
                is_news = true;
            }
        }
        Ok(is_news)
    }

    fn constant_in(&self, class: Id) -> Option<&Constant> {
        self.egraph[class].nodes.iter().filter(|node| node.is_leaf()).find_map(|node| {
            match &self.snapshot.operations[node.operation] {
                Operation::Constant(constant) => Some(constant),
                _ => None,
            }
        })
    }
}
