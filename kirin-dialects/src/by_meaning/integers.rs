//! The operations on integers, as `arith` and `math`.
//!
//! A primitive is total, and both arms of a select are computed. So a shift or a division that `arith` leaves open gets
//! a guard.

use kirin_core::Result;
use kirin_fold::formula::{Primitive, Term, TermId, Terms};
use kirin_fold::prelude::*;

use super::writer::Writer;
use crate::arith::IntPredicate::{self, Eq, Ne, Sge, Slt, Uge, Ult};
use crate::arith::{
    AddI, AndI, CmpI, DivSI, DivUI, ExtSI, ExtUI, IndexCastUI, MaxSI, MaxUI, MinSI, MinUI, MulI, MulSIExtended,
    MulUIExtended, OrI, RemSI, RemUI, Select, ShLI, ShRSI, ShRUI, SubI, TruncI, XOrI,
};
use crate::math::{CountLeadingZeros, CountTrailingZeros, CtPop};

pub(super) enum Zeros {
    Leading,
    Trailing,
}

/// If `id` is what [`Int::ctlz`] or [`Int::cttz`] computes: which, and of what.
pub(super) fn counted_zeros(terms: &Terms, id: TermId) -> Option<(Zeros, TermId)> {
    let Term::Int(Primitive::CountOnes, [inverted, _]) = terms[id] else { return None };
    let Term::Int(Primitive::Xor, [ones, filled]) = terms[inverted] else { return None };
    terms.constant(ones).filter(|ones| ones.is_ones())?;
    match terms[filled] {
        Term::Int(Primitive::FillDown, [x, _]) => Some((Zeros::Leading, x)),
        Term::Int(Primitive::Or, [x, negated]) => {
            let Term::Int(Primitive::Sub, [zero, y]) = terms[negated] else { return None };
            (x == y && terms.constant(zero)?.is_zero()).then_some((Zeros::Trailing, x))
        }
        _ => None,
    }
}

/// The comparison that `id` is, if it is the negation of one. Formulas have only `==` and `<`.
pub(super) fn negated_comparison(terms: &Terms, id: TermId) -> Option<(IntPredicate, [TermId; 2])> {
    let Term::Int(Primitive::Xor, [a, b]) = terms[id] else { return None };
    let (ones, comparison) = if terms.constant(a).is_some() { (a, b) } else { (b, a) };
    terms.constant(ones).filter(|ones| ones.is_ones())?;
    match terms[comparison] {
        Term::Int(Primitive::Equal, operands) => Some((Ne, operands)),
        Term::Int(Primitive::Less(is_signed), operands) => Some((if is_signed { Sge } else { Uge }, operands)),
        _ => None,
    }
}

impl Writer<'_> {
    pub(super) fn integer_operation(
        &mut self,
        id: TermId,
        primitive: Primitive,
        operands: [TermId; 2],
    ) -> Result<Value> {
        if let Some((zeros, counted)) = counted_zeros(self.terms, id) {
            let [x, _] = self.integers([counted; 2])?;
            return match zeros {
                Zeros::Leading => self.emit(CountLeadingZeros::new(x)),
                Zeros::Trailing => self.emit(CountTrailingZeros::new(x)),
            };
        }
        if let Some((predicate, compared)) = negated_comparison(self.terms, id) {
            let [a, b] = self.integers(compared)?;
            return self.emit(CmpI::new(predicate, a, b));
        }
        let [a, b] = self.integers(operands)?;
        let width = self.terms.width(operands[0]);
        match primitive {
            Primitive::Add => self.emit(AddI::new(a, b)),
            Primitive::Sub => self.emit(SubI::new(a, b)),
            Primitive::Mul => self.emit(MulI::new(a, b)),
            Primitive::And => self.emit(AndI::new(a, b)),
            Primitive::Or => self.emit(OrI::new(a, b)),
            Primitive::Xor => self.emit(XOrI::new(a, b)),
            Primitive::ShiftLeft | Primitive::ShiftRight(_) => self.guarded_shift(primitive, a, b, width),
            Primitive::Quotient(is_signed) | Primitive::Remainder(is_signed) => {
                let [a, b] = self.guard_division(a, b, is_signed, width)?;
                match primitive {
                    Primitive::Quotient(SIGNED) => self.emit(DivSI::new(a, b)),
                    Primitive::Quotient(UNSIGNED) => self.emit(DivUI::new(a, b)),
                    Primitive::Remainder(SIGNED) => self.emit(RemSI::new(a, b)),
                    _ => self.emit(RemUI::new(a, b)),
                }
            }
            Primitive::Lesser(SIGNED) => self.emit(MinSI::new(a, b)),
            Primitive::Lesser(UNSIGNED) => self.emit(MinUI::new(a, b)),
            Primitive::Greater(SIGNED) => self.emit(MaxSI::new(a, b)),
            Primitive::Greater(UNSIGNED) => self.emit(MaxUI::new(a, b)),
            Primitive::CountOnes => self.emit(CtPop::new(a)),
            Primitive::FillDown => {
                let ones = self.like(a, Int::ones(width))?;
                let zeros = self.emit(CountLeadingZeros::new(a))?;
                self.guarded_shift(Primitive::ShiftRight(UNSIGNED), ones, zeros, width)
            }
            Primitive::Resize(new_width, is_signed) => self.resize(a, width, new_width, is_signed),
            Primitive::Equal => self.emit(CmpI::new(Eq, a, b)),
            Primitive::Less(is_signed) => self.emit(CmpI::new(if is_signed { Slt } else { Ult }, a, b)),
            Primitive::ProductFits(is_signed) => self.product_fits(a, b, is_signed, width),
        }
    }

    pub(super) fn shift(&mut self, primitive: Primitive, value: Value, amount: Value) -> Result<Value> {
        match primitive {
            Primitive::ShiftRight(SIGNED) => self.emit(ShRSI::new(value, amount)),
            Primitive::ShiftRight(UNSIGNED) => self.emit(ShRUI::new(value, amount)),
            _ => self.emit(ShLI::new(value, amount)),
        }
    }

    fn guarded_shift(&mut self, primitive: Primitive, value: Value, amount: Value, width: u32) -> Result<Value> {
        if primitive == Primitive::ShiftRight(SIGNED) {
            let most = self.like(amount, Int::new(width, i128::from(width) - 1))?;
            let amount = self.emit(MinUI::new(amount, most))?;
            return self.shift(primitive, value, amount);
        }
        let limit = self.like(amount, Int::new(width, width.into()))?;
        let is_in_range = self.emit(CmpI::new(Ult, amount, limit))?;
        let shifted = self.shift(primitive, value, amount)?;
        let zero = self.like(value, Int::zero(width))?;
        self.emit(Select::new(is_in_range, shifted, zero))
    }

    /// The same operands where the division is defined, and harmless ones elsewhere.
    fn guard_division(&mut self, dividend: Value, divisor: Value, is_signed: bool, width: u32) -> Result<[Value; 2]> {
        if crate::arith::is_safe_divisor(&*self.ir, divisor, is_signed) {
            return Ok([dividend, divisor]);
        }
        let mut dividend = self.without_index(dividend)?;
        let divisor = self.without_index(divisor)?;
        let divisor = self.freeze(divisor)?;
        let mut is_undefined = self.is_equal_to(divisor, Int::zero(width))?;
        if is_signed {
            dividend = self.freeze(dividend)?;
            let is_least = self.is_equal_to(dividend, Int::min_signed(width))?;
            let is_minus_one = self.is_equal_to(divisor, Int::ones(width))?;
            let overflows = self.emit(AndI::new(is_least, is_minus_one))?;
            is_undefined = self.emit(OrI::new(is_undefined, overflows))?;
            // At one bit the divisor 1 is -1, so the dividend must change too.
            if width == 1 {
                dividend = self.like(dividend, Int::zero(width))?;
            }
        }
        let one = self.like(divisor, Int::new(width, 1))?;
        Ok([dividend, self.emit(Select::new(is_undefined, one, divisor))?])
    }

    fn is_equal_to(&mut self, value: Value, number: Int) -> Result<Value> {
        let number = self.like(value, number)?;
        self.emit(CmpI::new(Eq, value, number))
    }

    fn without_index(&mut self, value: Value) -> Result<Value> {
        let ty = self.ir.ty(value);
        if ty.element().is_index() {
            self.emit(IndexCastUI::new(value, ty.with_element(Type::int(64))))
        } else {
            Ok(value)
        }
    }

    fn resize(&mut self, value: Value, from: u32, to: u32, is_signed: bool) -> Result<Value> {
        let ty = self.ir.ty(value).with_element(Type::int(to));
        if to < from && self.ir.ty(value).element().is_index() {
            return self.emit(IndexCastUI::new(value, ty));
        }
        let value = self.without_index(value)?;
        if to < from {
            self.emit(TruncI::new(value, ty))
        } else if is_signed {
            self.emit(ExtSI::new(value, ty))
        } else {
            self.emit(ExtUI::new(value, ty))
        }
    }

    /// A product fits if its high half only extends the low one.
    fn product_fits(&mut self, a: Value, b: Value, is_signed: bool, width: u32) -> Result<Value> {
        if !is_signed {
            let product = self.ir.build(self.position, MulUIExtended::new(a, b))?;
            return self.is_equal_to(product.high, Int::zero(width));
        }
        let product = self.ir.build(self.position, MulSIExtended::new(a, b))?;
        let top = self.like(a, Int::new(width, i128::from(width) - 1))?;
        let extension = self.emit(ShRSI::new(product.low, top))?;
        self.emit(CmpI::new(Eq, product.high, extension))
    }
}
