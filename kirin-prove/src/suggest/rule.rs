//! A rule, and its translation to the superoptimizer's slices, to be found and to be proved.

use std::sync::Arc;

use kirin_core::{Datum, Group, Int, SIGNED, Type};

use super::constructor::{can_write, takes_result_type};
use super::formula::Condition;
use super::term::{Expression, Leaf, Term, is_plain};
use crate::superoptimize::catalog::Catalog;
use crate::superoptimize::operation::{Operation, Signature, width};
use crate::superoptimize::proof::{Constants, Verdict, prove};
use crate::superoptimize::search::{DEFAULT_BUDGET, search};
use crate::superoptimize::slice::{self, Facts, Node, Slice};

/// The solver's steps for one rule at one width. Named shift amounts need more than a slice does.
const PROOF_BUDGET: u64 = 8_000_000;

#[derive(Clone)]
pub struct Rule {
    pub old: Expression,
    pub new: Term,
    /// For each leaf, whether it is a constant that may be any.
    pub named: Vec<bool>,
    pub precondition: Vec<Condition>,
}

/// Builds a slice, with one node for each distinct term.
#[derive(Default)]
struct Nodes {
    nodes: Vec<Node>,
    terms: Vec<Term>,
}

fn input(ty: &Type) -> Node {
    Node::Input(ty.clone(), Box::new(Facts::none(width(ty).unwrap_or(1))))
}

impl Nodes {
    /// The leaves come first, at their own positions, and then the computed constants.
    fn new(rule: &Rule) -> Self {
        let mut nodes = Self::default();
        for (index, Leaf { ty, constant }) in rule.old.leaves.iter().enumerate() {
            nodes.terms.push(Term::Leaf(index));
            nodes.nodes.push(match constant {
                Some(fixed) if !rule.named[index] => Node::Constant(ty.clone(), fixed.clone()),
                _ => input(ty),
            });
        }
        for part in rule.new.parts().into_iter().filter(|part| matches!(part, Term::Computed(..))) {
            nodes.add(part);
        }
        nodes
    }

    fn add(&mut self, term: &Term) -> usize {
        if let Some(index) = self.terms.iter().position(|known| known == term) {
            return index;
        }
        let node = match term {
            Term::Leaf(index) => return *index,
            Term::Number(ty, number) => Node::Constant(ty.clone(), number.clone()),
            Term::Computed(ty, _) => input(ty),
            Term::Apply(operation, operands) => Node::Apply {
                operation: operation.clone(),
                operands: operands.iter().map(|operand| self.add(operand)).collect(),
                saving: 1,
            },
        };
        self.nodes.push(node);
        self.terms.push(term.clone());
        self.nodes.len() - 1
    }

    fn answer(&self, term: &Term) -> slice::Term {
        match term {
            Term::Number(ty, number) => slice::Term::Number(ty.clone(), number.clone()),
            Term::Apply(operation, operands) => {
                slice::Term::Apply(operation.clone(), operands.iter().map(|operand| self.answer(operand)).collect())
            }
            _ => slice::Term::Node(self.terms.iter().position(|known| known == term).unwrap_or_default()),
        }
    }

    /// The opposite.
    fn term(&self, answer: &slice::Term) -> Term {
        match answer {
            slice::Term::Node(index) => self.terms[*index].clone(),
            slice::Term::Number(ty, number) => Term::Number(ty.clone(), number.clone()),
            slice::Term::Apply(operation, operands) => {
                Term::Apply(operation.clone(), operands.iter().map(|operand| self.term(operand)).collect())
            }
        }
    }
}

impl Rule {
    /// A proved rule with fewer than `limit` statements in its answer, for the constants that `old` has.
    pub fn find(old: &Expression, limit: usize, group: &Group, catalog: &mut Catalog<'_>) -> Option<Self> {
        let mut rule = Self {
            old: old.clone(),
            new: old.term.clone(),
            named: vec![false; old.leaves.len()],
            precondition: Vec::new(),
        };
        let mut nodes = Nodes::new(&rule);
        nodes.add(&old.term);
        let slice = Slice { nodes: nodes.nodes.clone() };
        let mut offers = catalog.offers_for(&slice);
        offers.retain(|offer| can_write(&offer.operation));
        rule.new = nodes.term(&search(&slice, &offers, group, DEFAULT_BUDGET)?);
        (old.size(&rule.new) < limit).then_some(rule)
    }

    /// A counterexample has the value of each leaf.
    pub fn prove(&self) -> Verdict {
        self.prove_refinement(&self.old.term, &self.new)
    }

    /// Whether the two sides are proved equal, poison too.
    pub fn is_exact(&self) -> bool {
        matches!(self.prove_refinement(&self.new, &self.old.term), Verdict::Proved)
    }

    fn prove_refinement(&self, before: &Term, after: &Term) -> Verdict {
        let mut nodes = Nodes::new(self);
        let leaf_count = self.old.leaves.len();
        let constants: Vec<usize> =
            (0..nodes.nodes.len()).filter(|&index| index >= leaf_count || self.named[index]).collect();
        let root = nodes.add(before);
        let are_allowed = |numbers: &[Int]| {
            let value = |node: usize| numbers[constants.partition_point(|&constant| constant < node)].clone();
            let is_computed = |&node: &usize| {
                if let Term::Computed(_, formula) = &nodes.terms[node] {
                    formula.evaluate(&value) == value(node)
                } else {
                    true
                }
            };
            self.precondition.iter().all(|condition| condition.holds(&value)) && constants.iter().all(is_computed)
        };
        let constants = Constants { nodes: &constants, are_allowed: &are_allowed };
        let mut budget = PROOF_BUDGET;
        match prove(&nodes.nodes, root, &nodes.answer(after), &constants, &mut budget) {
            Verdict::Refuted(inputs) => {
                let mut inputs = inputs.into_iter();
                let mut leaves = Vec::new();
                for node in &nodes.nodes[..leaf_count] {
                    leaves.push(match node {
                        Node::Constant(_, fixed) => Datum::from(fixed.clone()),
                        _ => inputs.next().unwrap_or_default(),
                    });
                }
                Verdict::Refuted(leaves)
            }
            verdict => verdict,
        }
    }

    /// The one type beside `i1` that it has, if that is a plain integer.
    fn main_type(&self) -> Option<&Type> {
        let parts = self.old.term.parts().into_iter().chain(self.new.parts());
        let mut types = parts.map(|part| self.old.ty(part)).filter(|ty| **ty != Type::I1);
        let first = types.next()?;
        if first.is_signless_int() && types.all(|ty| ty == first) { Some(first) } else { None }
    }

    /// The same rule for integers of another width, if its numbers are those that every width has.
    pub fn at_width(&self, width: u32) -> Option<Self> {
        let main = self.main_type()?;
        let ty = |own: &Type| if own == main { Type::int(width) } else { own.clone() };
        let number = |own: &Type, number: &Int| {
            if own != main { Some(number.clone()) } else { is_plain(number).then(|| number.resize(width, SIGNED)) }
        };
        let mut leaves = Vec::new();
        for (leaf, &is_named) in self.old.leaves.iter().zip(&self.named) {
            let constant = match &leaf.constant {
                Some(fixed) if !is_named => Some(number(&leaf.ty, fixed)?),
                other => other.clone(),
            };
            leaves.push(Leaf { ty: ty(&leaf.ty), constant });
        }
        let old = Expression { term: retyped(&self.old.term, &ty, &number)?, leaves };
        Some(Self { old, new: retyped(&self.new, &ty, &number)?, ..self.clone() })
    }

    /// Whether its patterns match `other`, and its precondition holds there. `is_general` lets the widths differ.
    pub fn covers(&self, other: &Expression, is_general: bool) -> bool {
        let main = other.term.parts().into_iter().map(|part| other.ty(part)).find(|ty| **ty != Type::I1);
        let resized = main.and_then(Type::int_width).filter(|_| is_general).and_then(|width| self.at_width(width));
        let rule = resized.as_ref().unwrap_or(self);
        rule.matches(&rule.old.term, &other.term, other, vec![None; rule.old.leaves.len()]).iter().any(|bound| {
            let value = |leaf: usize| match bound[leaf] {
                Some(&Term::Leaf(index)) => other.leaves[index].constant.clone().unwrap_or(Int::zero(1)),
                _ => Int::zero(1),
            };
            rule.precondition.iter().all(|condition| condition.holds(&value))
        })
    }

    /// Each way to bind more leaves so that `pattern` is `term`.
    fn matches<'t>(
        &self,
        pattern: &Term,
        term: &'t Term,
        other: &Expression,
        mut bound: Vec<Option<&'t Term>>,
    ) -> Vec<Vec<Option<&'t Term>>> {
        match (pattern, term) {
            (&Term::Leaf(index), _) if *other.ty(term) == self.old.leaves[index].ty => {
                let given = if let &Term::Leaf(leaf) = term { other.leaves[leaf].constant.as_ref() } else { None };
                let fits = match &self.old.leaves[index].constant {
                    None => true,
                    Some(_) if self.named[index] => given.is_some(),
                    Some(fixed) => given == Some(fixed),
                };
                if fits && *bound[index].get_or_insert(term) == term { vec![bound] } else { Vec::new() }
            }
            (Term::Apply(own, patterns), Term::Apply(operation, operands)) if own == operation => {
                let mut orders = vec![Vec::from_iter(operands.iter())];
                if own.commutes() && operands.len() == 2 {
                    orders.push(operands.iter().rev().collect());
                }
                let mut all = Vec::new();
                for order in orders {
                    let mut ways = vec![bound.clone()];
                    for (pattern, operand) in patterns.iter().zip(order) {
                        ways = ways.into_iter().flat_map(|way| self.matches(pattern, operand, other, way)).collect();
                    }
                    all.extend(ways);
                }
                all
            }
            _ => Vec::new(),
        }
    }
}

fn retyped(term: &Term, ty: &dyn Fn(&Type) -> Type, number: &dyn Fn(&Type, &Int) -> Option<Int>) -> Option<Term> {
    Some(match term {
        Term::Leaf(_) => term.clone(),
        Term::Number(own, value) => Term::Number(ty(own), number(own, value)?),
        Term::Computed(own, formula) => Term::Computed(ty(own), formula.clone()),
        // A result type that the constructor is given would have to be written for each width.
        Term::Apply(own, _) if takes_result_type(own) => return None,
        Term::Apply(own, operands) => {
            let signature = Signature { types: own.signature.types.iter().map(ty).collect(), ..own.signature.clone() };
            let operands = operands.iter().map(|operand| retyped(operand, ty, number)).collect::<Option<_>>()?;
            Term::Apply(Arc::new(Operation::new(signature)?), operands)
        }
    })
}
