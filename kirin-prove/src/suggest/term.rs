//! Small expressions, apart from any IR.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use kirin_core::__engine::{
    Arity, Attributes, Bound, Id, IdRange, Parts, Sealed, StatementInfo, ValueId, ValuesInternals, check_types, flag,
    infer_results,
};
use kirin_core::__prover::{NanEquality, Truth, lane_refines};
use kirin_core::meaning::FaultKind;
use kirin_core::{Constant, Datum, Int, Lookup, Type, Value, Values};
use kirin_fold::__prover::FirstChoice;
use smallvec::SmallVec;

use super::constructor::can_write;

/// A kind of statement with its attributes and types: a total function of scalar integers.
pub struct Operation {
    pub info: &'static StatementInfo,
    pub attributes: Attributes,
    /// Those of its operands, then that of its result.
    types: Types,
    meaning: Bound,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Types(Vec<Type>);

impl Sealed for Types {}

impl Lookup for Types {
    fn ty(&self, value: Value) -> &Type {
        &self.0[value.index()]
    }

    fn constant(&self, _: Value) -> Option<&Constant> {
        None
    }
}

pub fn width(ty: &Type) -> Option<u32> {
    ty.storage().int_width().filter(|&width| (1..=128).contains(&width))
}

impl Operation {
    /// It is `None` unless the statement is valid, pure, and can be written in a rule. `result` may be left to follow.
    pub fn new(
        info: &'static StatementInfo,
        attributes: Attributes,
        operands: Vec<Type>,
        result: Option<Type>,
    ) -> Option<Rc<Self>> {
        let is_fixed = info.operands.iter().chain(info.results).all(|field| field.arity == Arity::One);
        let is_plain =
            is_fixed && info.results.len() == 1 && info.regions.is_empty() && !info.constructor.contains('?');
        if !is_plain || operands.len() != info.operands.len() || operands.is_empty() || !can_write(info, &attributes) {
            return None;
        }
        let results = infer_results(info, &attributes, operands.iter(), &[result]).ok()?;
        let types = Types(operands.into_iter().chain(results).collect());
        let values = |first, count| Values::from_range(0, IdRange::new(ValueId::new(first), count));
        let parts = Parts::new(info, values(0, info.operands.len()), values(info.operands.len(), 1), &attributes);
        check_types(&parts, &types).ok()?;
        if !info.pure.holds(&parts, &types) || types.0.iter().any(|ty| width(ty).is_none()) {
            return None;
        }
        let meaning = Bound::new(&parts, &types)?;
        Some(Rc::new(Self { info, attributes, types, meaning }))
    }

    pub fn operands(&self) -> &[Type] {
        &self.types.0[..self.info.operands.len()]
    }

    pub fn result(&self) -> &Type {
        &self.types.0[self.info.operands.len()]
    }

    pub fn commutes(&self) -> bool {
        self.info.has(flag::COMMUTATIVE)
    }

    /// Whether it may run where the program did not run it, whatever its operands are.
    pub fn is_speculatable(&self) -> bool {
        matches!(self.info.speculatable, kirin_core::__engine::Condition::Always)
    }

    pub fn apply(&self, operands: impl IntoIterator<Item = Datum>) -> Evaluation {
        let mut open = FirstChoice(false);
        match self.meaning.apply(operands, Some(&mut open)).map(|mut results| results.next()) {
            Ok(Some(result)) if !open.0 => Ok(result),
            Err(fault) if fault.kind() == FaultKind::Undefined => Err(Failure::Undefined),
            _ => Err(Failure::Other),
        }
    }
}

impl PartialEq for Operation {
    fn eq(&self, other: &Self) -> bool {
        self.info.is(other.info) && self.attributes == other.attributes && self.types == other.types
    }
}

impl Eq for Operation {}

impl Hash for Operation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.info.name, &self.attributes, &self.types).hash(state);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    Undefined,
    /// A fault that a program can observe, or a choice.
    Other,
}

pub type Evaluation = Result<Datum, Failure>;

/// Whether `new` may take the place of `old`.
pub fn refines<T: Truth>(old: &Evaluation, new: &Evaluation) -> T {
    match (old, new) {
        (Err(Failure::Undefined), _) => true.into(),
        (Ok(old), Ok(new)) => lane_refines(new, old, NanEquality::Bitwise),
        _ => false.into(),
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Term {
    /// A leaf of the expression that was found, by position.
    Leaf(usize),
    Number(Type, Int),
    Apply(Rc<Operation>, Rc<[Term]>),
}

impl Term {
    pub fn evaluate(&self, leaves: &[Datum]) -> Evaluation {
        match self {
            Self::Leaf(index) => Ok(leaves[*index].clone()),
            Self::Number(_, number) => Ok(number.clone().into()),
            Self::Apply(operation, operands) => operation.apply(
                operands.iter().map(|operand| operand.evaluate(leaves)).collect::<Result<SmallVec<[_; 3]>, _>>()?,
            ),
        }
    }

    /// Itself and all below it, in the order in which they are written.
    pub fn parts(&self) -> Vec<&Self> {
        let below = if let Self::Apply(_, operands) = self { &operands[..] } else { &[] };
        [self].into_iter().chain(below.iter().flat_map(Self::parts)).collect()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Leaf {
    pub ty: Type,
    pub constant: Option<Int>,
}

/// A term whose leaves are numbered as they are first met.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Expression {
    pub term: Term,
    pub leaves: Vec<Leaf>,
}

impl Expression {
    pub fn ty<'a>(&'a self, term: &'a Term) -> &'a Type {
        match term {
            Term::Leaf(index) => &self.leaves[*index].ty,
            Term::Number(ty, _) => ty,
            Term::Apply(operation, _) => operation.result(),
        }
    }

    /// Whether `term` needs no statement, since it has only constants.
    pub fn is_constant(&self, term: &Term) -> bool {
        term.parts().iter().all(|part| !matches!(part, Term::Leaf(index) if self.leaves[*index].constant.is_none()))
    }

    pub fn size(&self, term: &Term) -> usize {
        term.parts().iter().filter(|part| matches!(part, Term::Apply(..)) && !self.is_constant(part)).count()
    }
}
