//! Bit-vector terms, hash-consed.
//!
//! A term is simplified as it is made, and two terms with the same polynomial are one. Both steps keep its value on
//! every input, and they let many comparisons be decided without the SAT solver.

mod float;

use std::rc::Rc;

use kirin_core::__prover::{FloatPrimitive, Primitive, trace};
use kirin_core::{FloatFormat, Int};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Polynomial;

/// A term's operands come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u32);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    /// A symbolic variable.
    Unknown {
        number: u32,
        width: u32,
    },
    Constant(Int),
    /// A unary primitive has its operand twice.
    Apply(Primitive, Term, Term),
    /// An operation on the bits of floats. If it makes NaNs, one more operand has the bits that they get beside those
    /// of a quiet NaN: an unknown of its own, since a machine may choose them.
    Float(FloatPrimitive, FloatFormat, FloatOperands),
}

pub type FloatOperands = SmallVec<[Term; 4]>;

impl Node {
    #[inline]
    pub fn operands(&self) -> FloatOperands {
        match self {
            Self::Unknown { .. } | Self::Constant(_) => SmallVec::new(),
            &Self::Apply(_, a, b) => SmallVec::from_buf_and_len([a, b, a, b], 2),
            Self::Float(_, _, operands) => operands.clone(),
        }
    }
}

#[derive(Default)]
pub struct Terms {
    entries: Vec<Entry>,
    by_node: FxHashMap<Node, Term>,
    by_polynomial: FxHashMap<Rc<Polynomial>, Term>,
    /// Equations, by the difference of their sides.
    by_difference: FxHashMap<Polynomial, Term>,
}

struct Entry {
    node: Node,
    width: u32,
    polynomial: Rc<Polynomial>,
}

impl Terms {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn node(&self, term: Term) -> &Node {
        &self.entries[term.0 as usize].node
    }

    pub fn width(&self, term: Term) -> u32 {
        self.entries[term.0 as usize].width
    }

    fn polynomial(&self, term: Term) -> &Polynomial {
        &self.entries[term.0 as usize].polynomial
    }

    pub fn constant(&self, term: Term) -> Option<&Int> {
        if let Node::Constant(value) = self.node(term) { Some(value) } else { None }
    }

    /// What is zero if the term is true, where it is an equation.
    pub fn difference(&self, term: Term) -> Option<Polynomial> {
        let Node::Apply(Primitive::Equal, a, b) = *self.node(term) else { return None };
        Some(self.polynomial(a).minus(self.polynomial(b)))
    }

    pub fn of_int(&mut self, int: &Int) -> Term {
        match trace::term_of(int) {
            Some(term) => Term(term as u32),
            None => self.add(Node::Constant(int.clone()), int.width(), Some(Polynomial::constant(int))),
        }
    }

    /// The term as an integer; a plain one, if it is constant.
    pub fn to_int(&self, term: Term) -> Int {
        self.constant(term).cloned().unwrap_or_else(|| trace::traced(self.width(term), term.0.into()))
    }

    pub fn unknown(&mut self, number: u32, width: u32) -> Term {
        if width == 0 { self.of_int(&Int::zero(0)) } else { self.add(Node::Unknown { number, width }, width, None) }
    }

    fn add(&mut self, node: Node, width: u32, polynomial: Option<Polynomial>) -> Term {
        let term = *self.by_node.entry(node.clone()).or_insert(Term(self.entries.len() as u32));
        if term.0 as usize == self.entries.len() {
            let polynomial = Rc::new(polynomial.unwrap_or_else(|| Polynomial::of_term(term, width)));
            self.by_polynomial.insert(polynomial.clone(), term);
            self.entries.push(Entry { node, width, polynomial });
        }
        term
    }

    pub fn apply(&mut self, primitive: Primitive, a: Term, b: Term) -> Term {
        use Primitive::*;
        let commutes =
            matches!(primitive, Add | Mul | And | Or | Xor | Equal | Lesser(_) | Greater(_) | ProductFits(_));
        let (a, b) = if commutes && self.order(a) > self.order(b) { (b, a) } else { (a, b) };
        let node = Node::Apply(primitive, a, b);
        if let Some(&known) = self.by_node.get(&node) {
            return known;
        }
        let term = self.simplified(primitive, a, b).unwrap_or_else(|| self.normalized(primitive, a, b));
        self.by_node.insert(node, term);
        term
    }

    /// The canonical order of operands that commute has a constant second, and else the older term first.
    fn order(&self, term: Term) -> (bool, Term) {
        (self.constant(term).is_some(), term)
    }

    fn simplified(&mut self, primitive: Primitive, a: Term, b: Term) -> Option<Term> {
        use Primitive::*;
        let width = self.width(a);
        let second = self.constant(b).cloned();
        if let (Some(first), Some(second)) = (self.constant(a), &second) {
            let value = primitive.apply(first, second);
            return Some(self.of_int(&value));
        }
        let is_zero = second.as_ref().is_some_and(Int::is_zero);
        let is_ones = second.as_ref().is_some_and(Int::is_ones);
        Some(match (primitive, self.node(a).clone()) {
            (And | Or | Lesser(_) | Greater(_), _) if a == b => a,
            (Xor | Less(_), _) if a == b => self.of_int(&Int::zero(primitive.result_width(width))),
            (Or | Xor | ShiftRight(_), _) if is_zero => a,
            (And, _) if is_ones => a,
            (And, _) if is_zero => b,
            (Or, _) if is_ones => b,
            (Equal, _) if width == 1 && is_ones => a,
            (Resize(to, _), _) if to == width => a,
            (Resize(0, _), _) => self.of_int(&Int::zero(0)),
            (Resize(to, _), Node::Apply(Resize(_, is_signed), inner, _)) if to < width => {
                self.apply(Resize(to, is_signed), inner, inner)
            }
            _ => return None,
        })
    }

    /// The first term that had the same polynomial.
    fn normalized(&mut self, primitive: Primitive, a: Term, b: Term) -> Term {
        let node = Node::Apply(primitive, a, b);
        let width = primitive.result_width(self.width(a));
        if primitive == Primitive::Equal {
            let difference = self.polynomial(a).minus(self.polynomial(b));
            if let Some(difference) = difference.as_constant(self.width(a)) {
                return self.of_int(&difference.is_zero().into());
            }
            let known =
                self.by_difference.get(&difference).or_else(|| self.by_difference.get(&difference.negated())).copied();
            let term = known.unwrap_or_else(|| self.add(node, 1, None));
            self.by_difference.insert(difference, term);
            return term;
        }
        let Some(polynomial) = self.expanded(primitive, a, b).filter(Polynomial::is_small) else {
            return self.add(node, width, None);
        };
        if let Some(value) = polynomial.as_constant(width) {
            return self.of_int(&value);
        }
        match self.by_polynomial.get(&polynomial) {
            Some(&known) => known,
            None => self.add(node, width, Some(polynomial)),
        }
    }

    /// The polynomial of an operation that has one.
    fn expanded(&mut self, primitive: Primitive, a: Term, b: Term) -> Option<Polynomial> {
        let other = match primitive {
            Primitive::ShiftLeft if !self.constant(a).is_some_and(Int::is_one) => {
                let one = self.of_int(&Int::new(self.width(a), 1));
                self.apply(primitive, one, b)
            }
            Primitive::Remainder(is_signed) => self.apply(Primitive::Quotient(is_signed), a, b),
            _ => b,
        };
        let p = self.polynomial(a);
        let q = self.polynomial(other);
        Some(match primitive {
            Primitive::Add => p.plus(q),
            Primitive::Sub => p.minus(q),
            Primitive::Mul => p.times(q),
            // a << b = a * (1 << b)
            Primitive::ShiftLeft if !self.constant(a).is_some_and(Int::is_one) => p.times(q),
            // a ^ -1 = -1 - a
            Primitive::Xor if self.constant(b).is_some_and(Int::is_ones) => q.minus(p),
            // a % b = a - (a / b) * b
            Primitive::Remainder(_) => p.minus(&q.times(self.polynomial(b))),
            _ => return None,
        })
    }

    /// Calls `visit` on `root` and on what it is made of, operands first, but for what `is_done`.
    pub fn postorder<S>(
        &self,
        root: Term,
        state: &mut S,
        is_done: fn(&S, Term) -> bool,
        mut visit: impl FnMut(&mut S, Term),
    ) {
        let mut pending = SmallVec::<[Term; 16]>::from_slice(&[root]);
        while let Some(&term) = pending.last() {
            if is_done(state, term) {
                pending.pop();
                continue;
            }
            let waiting = pending.len();
            pending.extend(self.node(term).operands().into_iter().filter(|&operand| !is_done(state, operand)));
            if pending.len() == waiting {
                visit(state, term);
            }
        }
    }
}
