//! The expression above one statement, in a form that is equal wherever it stands, and the terms that can replace it.

use std::fmt;
use std::sync::Arc;

use kirin_core::{Constant, Int, Ir, SIGNED, StmtRef, Type, UNSIGNED, Value};
use kirin_fold::{FactCache, IntRange, KnownBits};

use super::catalog::Catalog;
use super::operation::{Operation, width};

const MOST_INPUTS: usize = 4;
/// A slice grows to this many statements by those that die with it, and to the second number by any.
const MOST_DYING: usize = 16;
const MOST_STATEMENTS: usize = 8;
/// So that a set of nodes is a word.
const MOST_NODES: usize = 64;

/// What is known of an input that is not poison.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Facts {
    pub zeros: Int,
    pub ones: Int,
    /// The least and the most value, unsigned and then signed.
    pub bounds: [[Int; 2]; 2],
}

impl Facts {
    pub fn none(width: u32) -> Self {
        let bounds = [UNSIGNED, SIGNED].map(|is_signed| [Int::least(width, is_signed), Int::most(width, is_signed)]);
        Self { zeros: Int::zero(width), ones: Int::zero(width), bounds }
    }

    fn of(ir: &Ir, facts: &FactCache<'_>, value: Value, width: u32) -> Self {
        let bits: KnownBits = facts.of(ir, value);
        let range: IntRange = facts.of(ir, value);
        // Neither fact is tracked for every type.
        if ir.ty(value).int_width().is_none()
            || bits.known_zeros().width() != width
            || range.least(UNSIGNED).width() != width
        {
            return Self::none(width);
        }
        let bounds = [UNSIGNED, SIGNED].map(|is_signed| [range.least(is_signed), range.most(is_signed)]);
        Self { zeros: bits.known_zeros(), ones: bits.known_ones(), bounds }
    }

    /// The number may be symbolic.
    pub fn allow(&self, number: &Int) -> bool {
        let is_within = |is_signed: bool| {
            let [least, most] = &self.bounds[usize::from(is_signed)];
            (*least == Int::least(least.width(), is_signed) || !number.is_less(least, is_signed))
                && (*most == Int::most(most.width(), is_signed) || !most.is_less(number, is_signed))
        };
        (number & (&self.zeros | &self.ones)) == self.ones && is_within(UNSIGNED) && is_within(SIGNED)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Input(Type, Box<Facts>),
    Constant(Type, Int),
    Apply {
        operation: Arc<Operation>,
        /// Earlier nodes.
        operands: Vec<usize>,
        /// What is saved if no answer uses it. That is nothing if something outside the slice does.
        saving: u64,
    },
}

impl Node {
    pub fn ty(&self) -> &Type {
        match self {
            Self::Input(ty, _) | Self::Constant(ty, _) => ty,
            Self::Apply { operation, .. } => operation.result(),
        }
    }

    pub fn saving(&self) -> u64 {
        if let Self::Apply { saving, .. } = self { *saving } else { 0 }
    }
}

fn input_count(nodes: &[Node]) -> usize {
    nodes.iter().filter(|node| matches!(node, Node::Input(..))).count()
}

/// Its nodes are in post-order, so the root is the last.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Slice {
    pub nodes: Vec<Node>,
}

/// An answer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Term {
    /// A value that the slice has.
    Node(usize),
    Number(Type, Int),
    Apply(Arc<Operation>, Arc<[Term]>),
}

impl Slice {
    /// The slice of `root`, and the value of each of its nodes.
    pub fn of(root: StmtRef<'_>, catalog: &mut Catalog<'_>, facts: &FactCache<'_>) -> Option<(Self, Vec<Value>)> {
        catalog.operation_of(root)?;
        let mut members = Members { all: vec![root], dying: vec![root] };
        members.grow(catalog);
        let mut builder = Builder { members, catalog, facts, nodes: Vec::new(), values: Vec::new(), open: Vec::new() };
        builder.add(root.ir(), root.single_result().ok()?)?;
        (builder.nodes.len() <= MOST_NODES).then_some((Self { nodes: builder.nodes }, builder.values))
    }

    pub fn root(&self) -> usize {
        self.nodes.len() - 1
    }

    pub fn operations(&self) -> impl Iterator<Item = &Arc<Operation>> {
        self.nodes
            .iter()
            .filter_map(|node| if let Node::Apply { operation, .. } = node { Some(operation) } else { None })
    }

    pub fn constants(&self) -> impl Iterator<Item = &Int> {
        self.nodes.iter().filter_map(|node| if let Node::Constant(_, number) = node { Some(number) } else { None })
    }

    /// Those of its values, and `i1`, in a fixed order.
    pub fn types(&self) -> Vec<Type> {
        let mut types = vec![Type::I1];
        for node in &self.nodes {
            if !types.contains(node.ty()) {
                types.push(node.ty().clone());
            }
        }
        types.sort_by_cached_key(Type::to_string);
        types
    }

    pub fn cost(&self) -> u64 {
        self.nodes.iter().map(Node::saving).sum()
    }

    /// `term` in one line, with the slice's inputs named by their order.
    pub fn display<'a>(&'a self, term: &'a Term) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| self.write(term, f))
    }

    fn write(&self, term: &Term, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (operation, operands) = match term {
            Term::Number(_, number) if number.width() == 1 => return write!(f, "{}", number.is_one()),
            Term::Number(_, number) => return write!(f, "{number}"),
            Term::Apply(operation, operands) => (operation, operands.to_vec()),
            &Term::Node(index) => match &self.nodes[index] {
                Node::Input(..) => return write!(f, "x{}", input_count(&self.nodes[..index])),
                Node::Constant(ty, number) => return self.write(&Term::Number(ty.clone(), number.clone()), f),
                Node::Apply { operation, operands, .. } => {
                    (operation, operands.iter().copied().map(Term::Node).collect())
                }
            },
        };
        write!(f, "{}(", operation.info().name)?;
        for index in 0..operation.info().attributes.len() {
            let Some(attribute) = operation.signature.attributes.declared(index) else { continue };
            match operation.signature.variant(index) {
                Some(variant) => write!(f, "{}, ", variant.rsplit("::").next().unwrap_or_default())?,
                None => write!(f, "{} = {attribute}, ", operation.info().attributes[index].name)?,
            }
        }
        for (position, operand) in operands.iter().enumerate() {
            f.write_str(if position > 0 { ", " } else { "" })?;
            self.write(operand, f)?;
        }
        f.write_str(")")
    }
}

/// The statements of a slice.
struct Members<'a> {
    all: Vec<StmtRef<'a>>,
    /// Those that nothing else uses.
    dying: Vec<StmtRef<'a>>,
}

fn defines(stmts: &[StmtRef<'_>], value: Value) -> bool {
    stmts.iter().any(|stmt| stmt.results().any(|result| result == value))
}

fn number(ir: &Ir, value: Value) -> Option<Int> {
    ir.constant(value).and_then(Constant::splat)
}

impl<'a> Members<'a> {
    /// The operands that no member defines, and that are no constants.
    fn inputs(&self) -> Vec<Value> {
        let mut inputs = Vec::new();
        for stmt in &self.all {
            for operand in stmt.operands() {
                if !defines(&self.all, operand) && number(stmt.ir(), operand).is_none() && !inputs.contains(&operand) {
                    inputs.push(operand);
                }
            }
        }
        inputs
    }

    fn dies(&self, stmt: StmtRef<'a>) -> bool {
        let mut users = stmt.results().flat_map(|result| stmt.ir().uses(result));
        users.all(|user| self.dying.iter().any(|dying| dying.id() == user.stmt.id()))
    }

    /// Adds the definitions of inputs, breadth first and those that die first. Inputs may be too many on the way, as
    /// when two halves meet again in one value, so it keeps the largest slice on the way that has few enough.
    fn grow(&mut self, catalog: &mut Catalog<'_>) {
        let ir = self.all[0].ir();
        let mut kept = 1;
        let mut kept_dying = 1;
        loop {
            let inputs = self.inputs();
            if inputs.len() <= MOST_INPUTS {
                kept = self.all.len();
                kept_dying = self.dying.len();
            }
            let mut frontier: Vec<StmtRef<'a>> = inputs.iter().filter_map(|&input| ir.defining_stmt(input)).collect();
            frontier.retain(|&stmt| catalog.operation_of(stmt).is_some());
            match frontier.iter().find(|&&stmt| self.dies(stmt)) {
                Some(&stmt) if self.dying.len() < MOST_DYING => {
                    self.dying.push(stmt);
                    self.all.push(stmt);
                }
                None if self.all.len() < MOST_STATEMENTS && !frontier.is_empty() => self.all.push(frontier[0]),
                _ => break,
            }
        }
        self.all.truncate(kept);
        self.dying.truncate(kept_dying);
    }
}

struct Builder<'a, 'b, 'c> {
    members: Members<'a>,
    catalog: &'b mut Catalog<'c>,
    facts: &'b FactCache<'b>,
    nodes: Vec<Node>,
    values: Vec<Value>,
    /// The values whose operands are being added.
    open: Vec<Value>,
}

impl Builder<'_, '_, '_> {
    /// It is `None` on a cycle of a graph region, and for too many inputs.
    fn add(&mut self, ir: &Ir, value: Value) -> Option<usize> {
        if let Some(index) = self.values.iter().position(|&known| known == value) {
            return Some(index);
        }
        let ty = ir.ty(value).clone();
        let node = if let Some(number) = number(ir, value) {
            Node::Constant(ty, number)
        } else if let Some(stmt) = ir.defining_stmt(value).filter(|_| defines(&self.members.all, value)) {
            if self.open.contains(&value) {
                return None;
            }
            self.open.push(value);
            let operands = stmt.operands().map(|operand| self.add(ir, operand)).collect::<Option<_>>()?;
            self.open.pop();
            let saving = if defines(&self.members.dying, value) { self.catalog.cost(stmt) } else { 0 };
            Node::Apply { operation: self.catalog.operation_of(stmt)?, operands, saving }
        } else if input_count(&self.nodes) < MOST_INPUTS {
            let facts = Facts::of(ir, self.facts, value, width(&ty)?);
            Node::Input(ty, Box::new(facts))
        } else {
            return None;
        };
        self.nodes.push(node);
        self.values.push(value);
        Some(self.nodes.len() - 1)
    }
}
