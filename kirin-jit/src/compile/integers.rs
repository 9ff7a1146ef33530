//! Arithmetic on one lane of up to 128 bits.
//!
//! An integer of an odd width lies in the next piece that holds it, with zeros above. So a result is masked, and a
//! signed operand extended. Where a statement gives poison, any value will do.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value, types};
use kirin_core::meaning::Fault;
use kirin_core::{Int, StmtRef};
use kirin_dialects::arith::IntPredicate;

use super::translator::Translator;
use crate::layout::Lane;

fn condition(predicate: IntPredicate) -> IntCC {
    match predicate {
        IntPredicate::Eq => IntCC::Equal,
        IntPredicate::Ne => IntCC::NotEqual,
        IntPredicate::Slt => IntCC::SignedLessThan,
        IntPredicate::Sle => IntCC::SignedLessThanOrEqual,
        IntPredicate::Sgt => IntCC::SignedGreaterThan,
        IntPredicate::Sge => IntCC::SignedGreaterThanOrEqual,
        IntPredicate::Ult => IntCC::UnsignedLessThan,
        IntPredicate::Ule => IntCC::UnsignedLessThanOrEqual,
        IntPredicate::Ugt => IntCC::UnsignedGreaterThan,
        IntPredicate::Uge => IntCC::UnsignedGreaterThanOrEqual,
    }
}

/// The lowest `width` bits.
fn ones(width: u32) -> u128 {
    !u128::MAX.unbounded_shl(width)
}

impl Translator<'_, '_, '_> {
    /// The operands have `width` bits, and the result `result_width`. It is `None`, with nothing written, if the
    /// machine cannot do it.
    pub fn integer_operation(
        &mut self,
        stmt: StmtRef<'_>,
        opcode: &str,
        operands: &[Value],
        width: u32,
        result_width: u32,
    ) -> Option<Value> {
        let a = operands[0];
        let b = *operands.last()?;
        let ty = Lane::Int(width).piece();
        if width == 0 {
            return None;
        }
        let result = match opcode {
            "arith.andi" => return Some(self.builder.ins().band(a, b)),
            "arith.ori" => return Some(self.builder.ins().bor(a, b)),
            "arith.xori" => return Some(self.builder.ins().bxor(a, b)),
            "arith.cmpi" => return Some(self.compare(kirin_native::predicate(stmt)?, a, b, width)),
            "arith.addi" => self.builder.ins().iadd(a, b),
            "arith.subi" => self.builder.ins().isub(a, b),
            "arith.muli" => self.builder.ins().imul(a, b),
            "arith.shli" => self.builder.ins().ishl(a, b),
            "arith.shrui" => self.builder.ins().ushr(a, b),
            "arith.shrsi" => {
                let a = self.extend_sign(a, width);
                self.builder.ins().sshr(a, b)
            }
            "arith.divui" | "arith.remui" | "arith.divsi" | "arith.remsi" if ty != types::I128 => {
                self.divide(stmt, opcode, a, b, width)
            }
            "arith.minsi" => self.pick(IntPredicate::Slt, a, b, width),
            "arith.maxsi" => self.pick(IntPredicate::Sgt, a, b, width),
            "arith.minui" => self.pick(IntPredicate::Ult, a, b, width),
            "arith.maxui" => self.pick(IntPredicate::Ugt, a, b, width),
            "arith.extui" | "arith.trunci" | "arith.index_castui" => self.resize(a, width, result_width, false),
            "arith.extsi" | "arith.index_cast" => self.resize(a, width, result_width, true),
            "math.absi" => {
                let zero = self.bits(ty, 0);
                let is_negative = self.compare(IntPredicate::Slt, a, zero, width);
                let negated = self.builder.ins().isub(zero, a);
                self.builder.ins().select(is_negative, negated, a)
            }
            "math.ctpop" => self.builder.ins().popcnt(a),
            "math.ctlz" => {
                let [zeros, spare] = [self.builder.ins().clz(a), self.bits(ty, (ty.bits() - width).into())];
                self.builder.ins().isub(zeros, spare)
            }
            "math.cttz" => {
                let above = self.bits(ty, !ones(width));
                let stopped = self.builder.ins().bor(a, above);
                self.builder.ins().ctz(stopped)
            }
            _ => return None,
        };
        Some(self.mask(result, result_width))
    }

    pub fn mask(&mut self, value: Value, width: u32) -> Value {
        let ty = Lane::Int(width).piece();
        if width == ty.bits() {
            return value;
        }
        let mask = self.bits(ty, ones(width));
        self.builder.ins().band(value, mask)
    }

    /// Fills the piece above `width` bits with the sign.
    fn extend_sign(&mut self, value: Value, width: u32) -> Value {
        let spare = Lane::Int(width).piece().bits() - width;
        if spare == 0 {
            return value;
        }
        let spare = self.bits(types::I32, spare.into());
        let at_top = self.builder.ins().ishl(value, spare);
        self.builder.ins().sshr(at_top, spare)
    }

    /// The value in the piece for `to` bits, not yet masked.
    pub fn resize(&mut self, value: Value, from: u32, to: u32, is_signed: bool) -> Value {
        let value = if is_signed { self.extend_sign(value, from) } else { value };
        let [from, to] = [from, to].map(|width| Lane::Int(width).piece());
        match from.bits().cmp(&to.bits()) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.builder.ins().ireduce(to, value),
            std::cmp::Ordering::Less if is_signed => self.builder.ins().sextend(to, value),
            std::cmp::Ordering::Less => self.builder.ins().uextend(to, value),
        }
    }

    fn compare(&mut self, predicate: IntPredicate, a: Value, b: Value, width: u32) -> Value {
        let [a, b] = [a, b].map(|value| if predicate.is_signed() { self.extend_sign(value, width) } else { value });
        self.builder.ins().icmp(condition(predicate), a, b)
    }

    fn pick(&mut self, predicate: IntPredicate, a: Value, b: Value, width: u32) -> Value {
        let takes_first = self.compare(predicate, a, b, width);
        self.builder.ins().select(takes_first, a, b)
    }

    /// The machine traps where a division is undefined, so that is checked first.
    fn divide(&mut self, stmt: StmtRef<'_>, opcode: &str, a: Value, b: Value, width: u32) -> Value {
        let is_signed = opcode.ends_with("si");
        let divisor = stmt.operands().nth(1).and_then(|divisor| self.ir.constant(divisor));
        if !divisor.is_some_and(|known| known.all(|lane: Int| !(lane.is_zero() || lane.is_ones()))) {
            let is_nonzero = self.compare_with(IntCC::NotEqual, b, 0);
            self.require(&[is_nonzero], &[], |_, _| Fault::undefined("division by zero"));
            if is_signed {
                let is_not_least = self.compare_with(IntCC::NotEqual, a, 1 << (width - 1));
                let is_not_minus_one = self.compare_with(IntCC::NotEqual, b, ones(width));
                let fits = self.builder.ins().bor(is_not_least, is_not_minus_one);
                self.require(&[fits], &[], |_, _| Fault::undefined("signed division overflows"));
            }
        }
        let [a, b] = [a, b].map(|value| if is_signed { self.extend_sign(value, width) } else { value });
        match opcode {
            "arith.divui" => self.builder.ins().udiv(a, b),
            "arith.remui" => self.builder.ins().urem(a, b),
            "arith.divsi" => self.builder.ins().sdiv(a, b),
            _ => self.builder.ins().srem(a, b),
        }
    }
}
