//! Writes terms as statements.
//!
//! A term is only bits. It is written as an integer or as a float, whichever its operation gives, and cast when the
//! other is asked for. In an elementwise statement a term stays a scalar for as long as its inputs are.

use std::collections::{BTreeSet, HashMap};

use kirin_core::builtin::UnrealizedConversionCast;
use kirin_core::meaning::FaultKind;
use kirin_core::{Location, Result};
use kirin_fold::formula::{Term, TermId, Terms};
use kirin_fold::prelude::*;

use super::{GUARDS_UNDEFINED, lowered_type};
use crate::arith::{self, AndI, Bitcast, CmpI, ExtUI, IndexCastUI, IntPredicate, OrI, Select, TruncI};
use crate::cf::Assert;
use crate::memref::{Alloc, Dealloc, Load, MemRef};
use crate::support::freeze::Freeze;
use crate::support::lanes::lane;
use crate::{ub, vector};

/// A statement of `arith` or `ub` that gives `value`.
pub(super) fn constant(value: Constant) -> Draft {
    if value.datum().is_poison() {
        ub::Poison::new(value.ty().clone()).erase()
    } else {
        arith::Constant::new(value).erase()
    }
}

/// Whether a condition for each lane of `ty` can be reduced to one.
pub(super) fn can_reduce(ty: &Type) -> bool {
    ty.is_vector() && ty.lane_count().is_some_and(|count| count <= 1024)
}

pub(super) struct Writer<'a> {
    pub ir: &'a mut Ir,
    pub position: Position,
    location: Location,
    pub terms: &'a Terms,
    inputs: &'a [Value],
    /// By input. It may be shorter.
    frozen: &'a [bool],
    /// What each term was first written as. Constants are not here, since they take the type that their user wants.
    pub written: HashMap<TermId, Value>,
}

impl<'a> Writer<'a> {
    pub fn new(
        ir: &'a mut Ir,
        position: Position,
        location: Location,
        terms: &'a Terms,
        inputs: &'a [Value],
        frozen: &'a [bool],
    ) -> Self {
        Self { ir, position, location, terms, inputs, frozen, written: HashMap::new() }
    }

    /// The value of a term, or poison for `None`, as one of type `ty`.
    pub fn value(&mut self, term: Option<TermId>, ty: &Type) -> Result<Value> {
        let lowered = lowered_type(ty);
        let value = match term {
            Some(term) => {
                self.write_with_operands(term)?;
                self.get(term, &lowered)?
            }
            None => self.emit(constant(Constant::poison(lowered.clone())))?,
        };
        if lowered == *ty { Ok(value) } else { self.emit(UnrealizedConversionCast::new([value], [ty.clone()])) }
    }

    /// Fails with `fault` unless `condition` holds; or, for `None`, at once.
    pub fn assert(&mut self, condition: Option<TermId>, fault: &Fault) -> Result<()> {
        let holds = match condition {
            // An assertion on poison is undefined behaviour, which the statement need not have.
            Some(condition) => {
                self.write_with_operands(condition)?;
                let holds = self.get(condition, &self.shaped(&[condition], Type::I1))?;
                let holds = self.freeze(holds)?;
                self.in_all_lanes(holds)?
            }
            None => self.emit(constant(false.into()))?,
        };
        let mut assert = Assert::new(holds, fault.message().into()).with_location(self.location.clone());
        if fault.kind() == FaultKind::Undefined {
            assert = assert.with_attribute(GUARDS_UNDEFINED, &Attr::Unit);
        }
        self.ir.insert(self.position, assert).map(drop)
    }

    /// Whether a condition holds in each of its lanes. No statement of ours takes a lane from a vector, so they go
    /// through memory.
    fn in_all_lanes(&mut self, holds: Value) -> Result<Value> {
        let ty = self.ir.ty(holds).clone();
        let Some(shape) = ty.static_shape().filter(|_| ty.is_shaped()) else { return Ok(holds) };
        let index = |number: u64| constant(Constant::new(Type::INDEX, Int::new(64, number.into())));
        let byte = Type::int(8);
        let mut builder = self.ir.at(self.position);
        let buffer = builder.value(Alloc::new(
            [] as [Value; 0],
            [] as [Value; 0],
            MemRef::new(shape.iter().map(|&size| Some(size as i64)), byte.clone()).into(),
        ))?;
        builder.build(vector::Store::new(
            ExtUI::new(holds, ty.with_element(byte.clone())),
            buffer,
            shape.iter().map(|_| index(0)),
        ))?;
        let mut all = builder.value(constant(Constant::new(byte, Int::new(8, 1))))?;
        for lane in 0..shape.iter().product() {
            let subscripts =
                (0..shape.len()).map(|dim| index(lane / shape[dim + 1..].iter().product::<u64>() % shape[dim]));
            all = builder.value(AndI::new(all, Load::new(buffer, subscripts)))?;
        }
        builder.build(Dealloc::new(buffer))?;
        builder.value(TruncI::new(all, Type::I1))
    }

    pub fn emit<S>(&mut self, draft: Draft<S>) -> Result<Value> {
        self.ir.emit(self.position, draft.with_location(self.location.clone()))
    }

    /// A constant of the type of `like`, from its bits.
    pub fn like(&mut self, like: Value, bits: Int) -> Result<Value> {
        let ty = self.ir.ty(like).clone();
        let datum = lane(&ty, bits);
        self.emit(constant(Constant::new(ty, datum)))
    }

    pub fn freeze(&mut self, value: Value) -> Result<Value> {
        let is_defined = self.ir.constant(value).is_some_and(|known| !known.is_opaque() && !known.datum().has_poison())
            || self.ir.defining_stmt(value).is_some_and(|stmt| stmt.is::<Freeze>());
        if is_defined { Ok(value) } else { self.emit(Freeze::new(value)) }
    }

    /// Writes `root` and all that it needs, operands first.
    fn write_with_operands(&mut self, root: TermId) -> Result<()> {
        let mut needed = BTreeSet::new();
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            if self.terms.constant(id).is_none() && !self.written.contains_key(&id) && needed.insert(id) {
                if let Some((_, counted)) = super::integers::counted_zeros(self.terms, id) {
                    pending.push(counted);
                } else if let Some((_, compared)) = super::integers::negated_comparison(self.terms, id) {
                    pending.extend(compared);
                } else {
                    pending.extend(self.terms[id].operands());
                }
            }
        }
        for id in needed {
            let value = self.write(id)?;
            self.written.insert(id, value);
        }
        Ok(())
    }

    fn write(&mut self, id: TermId) -> Result<Value> {
        match self.terms[id] {
            Term::Input(position) => self.input(position),
            Term::Constant(_) => self.get(id, &Type::int(self.terms.width(id))),
            Term::Int(primitive, operands) => self.integer_operation(id, primitive, operands),
            Term::ShiftInRange(primitive, operands) => {
                let [value, amount] = self.integers(operands)?;
                self.shift(primitive, value, amount)
            }
            Term::Float(primitive, format, ref operands) => self.float_operation(primitive, format, operands),
            Term::Select([condition, if_true, if_false]) => {
                let element = self.written_element(&[if_true, if_false]).unwrap_or(Type::int(self.terms.width(id)));
                let ty = self.shaped(&[condition, if_true, if_false], element);
                let condition = self.get(condition, &self.shaped(&[condition], Type::I1))?;
                let [if_true, if_false] = [self.get(if_true, &ty)?, self.get(if_false, &ty)?];
                self.emit(Select::new(condition, if_true, if_false))
            }
        }
    }

    fn input(&mut self, position: usize) -> Result<Value> {
        let mut value = self.inputs[position];
        let ty = lowered_type(self.ir.ty(value));
        if ty != *self.ir.ty(value) {
            value = self.emit(UnrealizedConversionCast::new([value], [ty.clone()]))?;
        }
        if self.frozen.get(position) != Some(&true) {
            return Ok(value);
        }
        if ty.element().is_index() {
            value = self.emit(IndexCastUI::new(value, ty.with_element(Type::int(64))))?;
        }
        self.freeze(value)
    }

    /// The type of the lanes of the first of `terms` that is written.
    pub fn written_element(&self, terms: &[TermId]) -> Option<Type> {
        let value = terms.iter().find_map(|term| self.written.get(term))?;
        Some(self.ir.ty(*value).element().clone())
    }

    /// `element`, with the shape of any of `terms` that has one.
    pub fn shaped(&self, terms: &[TermId], element: Type) -> Type {
        let mut types = terms.iter().filter_map(|term| Some(self.ir.ty(*self.written.get(term)?)));
        match types.find(|ty| ty.is_shaped()) {
            Some(shaped) => shaped.with_element(element),
            None => element,
        }
    }

    /// Two terms as integers of one type. That is `index` if they already are.
    pub fn integers(&mut self, terms: [TermId; 2]) -> Result<[Value; 2]> {
        let element = self.written_element(&terms).filter(Type::is_index);
        let ty = self.shaped(&terms, element.unwrap_or(Type::int(self.terms.width(terms[0]))));
        let first = self.get(terms[0], &ty)?;
        Ok([first, if terms[0] == terms[1] { first } else { self.get(terms[1], &ty)? }])
    }

    /// A term that is written or constant, as a value of `ty`, which has its width.
    pub fn get(&mut self, id: TermId, ty: &Type) -> Result<Value> {
        if let Some(bits) = self.terms.constant(id) {
            return self.emit(constant(Constant::new(ty.clone(), lane(ty, bits.clone()))));
        }
        let mut value = self.written[&id];
        if self.ir.ty(value) == ty {
            return Ok(value);
        }
        let integer = Type::int(self.terms.width(id));
        value = self.reinterpret(value, &integer)?;
        if ty.is_shaped() && !self.ir.ty(value).is_shaped() {
            value = self.broadcast(value, ty.with_element(integer))?;
        }
        self.reinterpret(value, ty.element())
    }

    /// The same bits with lanes of type `element`. That or the lanes of `value` are plain integers.
    fn reinterpret(&mut self, value: Value, element: &Type) -> Result<Value> {
        let from = self.ir.ty(value);
        let to = from.with_element(element.clone());
        if *from == to {
            Ok(value)
        } else if from.element().is_index() || element.is_index() {
            self.emit(IndexCastUI::new(value, to))
        } else {
            self.emit(Bitcast::new(value, to))
        }
    }

    /// Nothing in `arith` copies a number to lanes, but one condition can choose between vectors. So this goes bit by
    /// bit.
    fn broadcast(&mut self, scalar: Value, ty: Type) -> Result<Value> {
        let width = self.ir.ty(scalar).int_width().unwrap_or_default();
        let zero = self.like(scalar, Int::zero(width))?;
        let no_lanes = self.emit(constant(Constant::new(ty, Int::zero(width))))?;
        let mut lanes = no_lanes;
        for place in 0..width {
            let bit = Int::new(width, 1).shift_left(place);
            let [mask, in_lanes] = [self.like(scalar, bit.clone())?, self.like(no_lanes, bit)?];
            let masked = self.emit(AndI::new(scalar, mask))?;
            let is_clear = self.emit(CmpI::new(IntPredicate::Eq, masked, zero))?;
            let part = self.emit(Select::new(is_clear, no_lanes, in_lanes))?;
            lanes = self.emit(OrI::new(lanes, part))?;
        }
        Ok(lanes)
    }
}
