//! A pure statement on integers, apart from any IR.

use std::hash::{Hash, Hasher};

use kirin_core::__engine::{
    Arity, Attributes, Bound, Condition, Id, IdRange, Parts, Placement, Sealed, StatementInfo, ValueId,
    ValuesInternals, check_types, flag,
};
use kirin_core::meaning::FaultKind;
use kirin_core::{Constant, Datum, Lookup, Type, Value, Values};
use kirin_fold::__prover::FirstChoice;

/// Wider integers are too slow to prove anything of.
const MOST_BITS: u32 = 1024;

pub fn width(ty: &Type) -> Option<u32> {
    ty.storage().int_width().filter(|width| (1..=MOST_BITS).contains(width))
}

/// A kind of statement with its attributes and types.
#[derive(Clone)]
pub struct Signature {
    pub info: &'static StatementInfo,
    pub attributes: Attributes,
    /// Those of its operands, then that of its result.
    pub types: Vec<Type>,
}

impl PartialEq for Signature {
    fn eq(&self, other: &Self) -> bool {
        self.info.is(other.info) && self.attributes == other.attributes && self.types == other.types
    }
}

impl Eq for Signature {}

impl Hash for Signature {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.info.name, &self.attributes, &self.types).hash(state);
    }
}

impl Sealed for Signature {}

impl Lookup for Signature {
    fn ty(&self, value: Value) -> &Type {
        &self.types[value.index()]
    }

    fn constant(&self, _: Value) -> Option<&Constant> {
        None
    }
}

impl Signature {
    /// The Rust path of the attribute at `index`, if that is set to a variant of an enum.
    pub fn variant(&self, index: usize) -> Option<&'static str> {
        let field = &self.info.attributes[index];
        let attribute = self.attributes.declared(index)?;
        let position = (field.samples)().iter().position(|sample| sample == attribute)?;
        field.variants.get(position).copied()
    }

    /// The same without the attributes that only add poison.
    pub fn without_flags(&self) -> Self {
        let mut plain = self.clone();
        for &index in self.info.adding_poison {
            plain.attributes.set_declared(index, None);
        }
        plain
    }
}

/// Whether a kind of statement can be an operation. One that is pinned may choose its result anew each time.
pub fn is_plain(info: &StatementInfo) -> bool {
    info.meaning.is_some()
        && !matches!(info.speculatable, Condition::Never)
        && info.regions.is_empty()
        && matches!(info.results, [result] if result.arity == Arity::One)
        && info.operands.iter().filter(|field| field.arity != Arity::One).count() <= 1
}

/// A signature that is valid and pure, with its meaning.
pub struct Operation {
    pub signature: Signature,
    pub meaning: Bound,
    /// For registers that hold its operands, and then its result.
    pub placement: Placement,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    Undefined,
    /// A fault that a program can observe, or a choice.
    Other,
}

impl Operation {
    pub fn new(signature: Signature) -> Option<Self> {
        let Signature { info, attributes, types } = &signature;
        let count = types.len() - 1;
        if !is_plain(info) || count == 0 || types.iter().any(|ty| width(ty).is_none()) {
            return None;
        }
        let values = |first, count| Values::from_range(0, IdRange::new(ValueId::new(first), count));
        let parts = Parts::new(info, values(0, count), values(count, 1), attributes);
        check_types(&parts, &signature).ok()?;
        let meaning = Bound::new(&parts, &signature).filter(|_| info.pure.holds(&parts, &signature))?;
        Some(Self { meaning, placement: Placement::consecutive(count, 1), signature })
    }

    pub fn info(&self) -> &'static StatementInfo {
        self.signature.info
    }

    pub fn operands(&self) -> &[Type] {
        &self.signature.types[..self.signature.types.len() - 1]
    }

    pub fn result(&self) -> &Type {
        &self.signature.types[self.signature.types.len() - 1]
    }

    pub fn commutes(&self) -> bool {
        self.info().has(flag::COMMUTATIVE)
    }

    /// Its result, as when it is folded. The operands may be symbolic.
    pub fn apply(&self, operands: impl IntoIterator<Item = Datum>) -> Result<Datum, Failure> {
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
        self.signature == other.signature
    }
}

impl Eq for Operation {}

impl Hash for Operation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.signature.hash(state);
    }
}
