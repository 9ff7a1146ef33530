//! Arithmetic on one `f32` or `f64`. Routines are those that the interpreter calls, so the bits are the same.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{InstBuilder, LibCall, Value, types};
use kirin_core::StmtRef;
use kirin_dialects::arith::{CmpF, FloatPredicate, RoundingMode, TruncF};
use kirin_dialects::math::Routine;

use super::translator::Translator;
use crate::layout::Lane;

static ROUND: Routine = Routine::Unary(libm::round);
static REMAINDER: Routine = Routine::Binary(libm::fmod);

extern "C" fn apply(routine: &Routine, a: f64, b: f64) -> f64 {
    match routine {
        Routine::Unary(function) => function(a),
        Routine::Binary(function) => function(a, b),
    }
}

/// What Cranelift calls on a processor that lacks the instruction.
pub(super) fn library_calls() -> [(LibCall, *const u8); 10] {
    macro_rules! with_c_convention {
        ($($call:ident: $function:ident($($operand:ident),*) -> $ty:ty;)*) => {[$({
            extern "C" fn $function($($operand: $ty),*) -> $ty {
                libm::$function($($operand),*)
            }
            (LibCall::$call, $function as *const u8)
        }),*]};
    }
    with_c_convention! {
        CeilF32: ceilf(a) -> f32;
        CeilF64: ceil(a) -> f64;
        FloorF32: floorf(a) -> f32;
        FloorF64: floor(a) -> f64;
        TruncF32: truncf(a) -> f32;
        TruncF64: trunc(a) -> f64;
        NearestF32: rintf(a) -> f32;
        NearestF64: rint(a) -> f64;
        FmaF32: fmaf(a, b, c) -> f32;
        FmaF64: fma(a, b, c) -> f64;
    }
}

impl Translator<'_, '_, '_> {
    /// The first operand is a `from`, and the result a `to`. It is `None`, with nothing written, if the machine cannot
    /// do it.
    pub fn float_operation(
        &mut self,
        stmt: StmtRef<'_>,
        opcode: &str,
        operands: &[Value],
        from: Lane,
        to: Lane,
    ) -> Option<Value> {
        let is_native = |lane: Lane| lane.piece().is_float() || matches!(lane, Lane::Int(1..=64));
        if !is_native(from) || !is_native(to) {
            return None;
        }
        let a = operands[0];
        let b = operands[operands.len().min(2) - 1];
        Some(match opcode {
            "arith.addf" => self.builder.ins().fadd(a, b),
            "arith.subf" => self.builder.ins().fsub(a, b),
            "arith.mulf" => self.builder.ins().fmul(a, b),
            "arith.divf" => self.builder.ins().fdiv(a, b),
            "arith.remf" => self.call_routine(&REMAINDER, a, b, to),
            "arith.negf" => self.builder.ins().fneg(a),
            "arith.minimumf" => self.builder.ins().fmin(a, b),
            "arith.maximumf" => self.builder.ins().fmax(a, b),
            "arith.minnumf" | "arith.maxnumf" => {
                // A NaN gives way to the other operand.
                let [a, b] = [(a, b), (b, a)].map(|(own, other)| {
                    let is_nan = self.builder.ins().fcmp(FloatCC::Unordered, own, own);
                    self.builder.ins().select(is_nan, other, own)
                });
                if opcode == "arith.minnumf" { self.builder.ins().fmin(a, b) } else { self.builder.ins().fmax(a, b) }
            }
            "arith.cmpf" => self.compare_floats(stmt.cast::<CmpF>()?.predicate, a, b),
            "arith.extf" => self.builder.ins().fpromote(to.piece(), a),
            "arith.truncf"
                if stmt.cast::<TruncF>()?.rounding.is_none_or(|mode| mode == RoundingMode::ToNearestEven) =>
            {
                self.builder.ins().fdemote(to.piece(), a)
            }
            "arith.uitofp" if from.width() == 64 => self.builder.ins().fcvt_from_uint(to.piece(), a),
            "arith.sitofp" | "arith.uitofp" => {
                let wide = self.resize(a, from.width(), 64, opcode == "arith.sitofp");
                self.builder.ins().fcvt_from_sint(to.piece(), wide)
            }
            // The forms that saturate do not trap.
            "arith.fptoui" if to.width() == 64 => self.builder.ins().fcvt_to_uint_sat(types::I64, a),
            "arith.fptosi" | "arith.fptoui" => {
                let wide = self.builder.ins().fcvt_to_sint_sat(types::I64, a);
                let narrow = self.resize(wide, 64, to.width(), false);
                self.mask(narrow, to.width())
            }
            "math.absf" => self.builder.ins().fabs(a),
            "math.copysign" => self.builder.ins().fcopysign(a, b),
            "math.fma" => self.builder.ins().fma(a, b, operands[2]),
            "math.sqrt" => self.builder.ins().sqrt(a),
            "math.ceil" => self.builder.ins().ceil(a),
            "math.floor" => self.builder.ins().floor(a),
            "math.trunc" => self.builder.ins().trunc(a),
            "math.roundeven" => self.builder.ins().nearest(a),
            "math.round" => self.call_routine(&ROUND, a, a, to),
            _ => self.call_routine(stmt.get_trait::<Routine>()?, a, b, to),
        })
    }

    fn call_routine(&mut self, routine: &'static Routine, a: Value, b: Value, lane: Lane) -> Value {
        let is_single = lane.piece() == types::F32;
        let [a, b] = [a, b].map(|value| if is_single { self.builder.ins().fpromote(types::F64, value) } else { value });
        let routine = self.word(std::ptr::from_ref(routine).expose_provenance() as i64);
        let result = self.call_address((apply as *const ()).expose_provenance() as u64, &[routine, a, b], types::F64);
        if is_single { self.builder.ins().fdemote(types::F32, result) } else { result }
    }

    fn compare_floats(&mut self, predicate: FloatPredicate, a: Value, b: Value) -> Value {
        let condition = match predicate {
            FloatPredicate::False => return self.bits(types::I8, 0),
            FloatPredicate::Oeq => FloatCC::Equal,
            FloatPredicate::Ogt => FloatCC::GreaterThan,
            FloatPredicate::Oge => FloatCC::GreaterThanOrEqual,
            FloatPredicate::Olt => FloatCC::LessThan,
            FloatPredicate::Ole => FloatCC::LessThanOrEqual,
            FloatPredicate::Une => FloatCC::NotEqual,
            FloatPredicate::Uno => FloatCC::Unordered,
            FloatPredicate::One => {
                let [less, greater] =
                    [FloatCC::LessThan, FloatCC::GreaterThan].map(|order| self.builder.ins().fcmp(order, a, b));
                return self.builder.ins().bor(less, greater);
            }
            // Not every back end of Cranelift has the others.
            _ => {
                let [opposite, one] = [self.compare_floats(predicate.negated(), a, b), self.bits(types::I8, 1)];
                return self.builder.ins().bxor(opposite, one);
            }
        };
        self.builder.ins().fcmp(condition, a, b)
    }
}
