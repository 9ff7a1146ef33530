//! The statements of `arith` and `math`, as instructions, intrinsics and calls of the C library.

use std::cmp::Ordering;

use kirin_core::{Error, FloatFormat, Result, StmtRef, Type};
use kirin_dialects::arith::{CmpF, FastMath, Overflow, RoundingMode, TruncF};
use kirin_dialects::math::Routine;

use super::function::Writer;
use super::module::refuse;
use super::types::{Operand, intrinsic_suffix, llvm_type, row_paths, row_type};
use crate::subset::predicate;

/// How LLVM computes a statement.
enum Form<'a> {
    Binary(&'a str),
    Unary(&'a str),
    Compare(&'a str, String),
    Convert(&'a str),
    /// Truncates, extends with this instruction, or does nothing.
    Resize(&'a str),
    Select,
    Intrinsic(&'a str),
    /// One that is told whether an edge case is poison.
    TotalIntrinsic(&'a str),
    Library(&'a str),
}

fn form<'a>(stmt: StmtRef<'_>, opcode: &'a str) -> Option<Form<'a>> {
    let (_, name) = opcode.split_once('.')?;
    Some(match name {
        "addi" | "subi" | "muli" | "andi" | "ori" | "xori" | "shli" => Form::Binary(name.strip_suffix('i')?),
        "divsi" => Form::Binary("sdiv"),
        "divui" => Form::Binary("udiv"),
        "remsi" => Form::Binary("srem"),
        "remui" => Form::Binary("urem"),
        "shrsi" => Form::Binary("ashr"),
        "shrui" => Form::Binary("lshr"),
        "addf" => Form::Binary("fadd"),
        "subf" => Form::Binary("fsub"),
        "mulf" => Form::Binary("fmul"),
        "divf" => Form::Binary("fdiv"),
        "remf" => Form::Binary("frem"),
        "negf" => Form::Unary("fneg"),
        "freeze" => Form::Unary("freeze"),
        "cmpi" => Form::Compare("icmp", format!("{:?}", predicate(stmt)?)),
        "cmpf" => Form::Compare("fcmp", format!("{:?}", stmt.cast::<CmpF>()?.predicate)),
        "select" => Form::Select,
        "extui" | "trunci" | "index_castui" => Form::Resize("zext"),
        "extsi" | "index_cast" => Form::Resize("sext"),
        "extf" => Form::Convert("fpext"),
        "truncf" if stmt.cast::<TruncF>()?.rounding.is_none_or(|mode| mode == RoundingMode::ToNearestEven) => {
            Form::Convert("fptrunc")
        }
        "sitofp" | "uitofp" | "fptosi" | "fptoui" | "bitcast" => Form::Convert(name),
        "minsi" => Form::Intrinsic("smin"),
        "maxsi" => Form::Intrinsic("smax"),
        "minui" => Form::Intrinsic("umin"),
        "maxui" => Form::Intrinsic("umax"),
        "minimumf" | "maximumf" | "minnumf" | "maxnumf" | "powf" => Form::Intrinsic(name.strip_suffix('f')?),
        "absf" => Form::Intrinsic("fabs"),
        "ctpop" | "copysign" | "fma" | "ceil" | "floor" | "round" | "roundeven" | "trunc" => Form::Intrinsic(name),
        "sqrt" | "exp" | "exp2" | "log" | "log2" | "log10" | "sin" | "cos" => Form::Intrinsic(name),
        "absi" => Form::TotalIntrinsic("abs"),
        "ctlz" | "cttz" => Form::TotalIntrinsic(name),
        _ if stmt.has_trait::<Routine>() => Form::Library(name),
        _ => return None,
    })
}

/// The flags of `stmt`, each after a space.
fn flags(stmt: StmtRef<'_>) -> String {
    let overflow = stmt.attribute::<Overflow>("overflowFlags").unwrap_or_default();
    let fastmath = stmt.attribute::<FastMath>("fastmath").unwrap_or_default();
    let all = [
        (overflow.nuw, " nuw"),
        (overflow.nsw, " nsw"),
        (stmt.attribute::<kirin_core::Attr>("isExact").is_some(), " exact"),
        (fastmath.contains(FastMath::REASSOC), " reassoc"),
        (fastmath.contains(FastMath::NNAN), " nnan"),
        (fastmath.contains(FastMath::NINF), " ninf"),
        (fastmath.contains(FastMath::NSZ), " nsz"),
        (fastmath.contains(FastMath::ARCP), " arcp"),
        (fastmath.contains(FastMath::CONTRACT), " contract"),
        (fastmath.contains(FastMath::AFN), " afn"),
    ];
    // A statement may carry any attribute, but only one that it declares means something.
    let is_declared =
        ["overflowFlags", "fastmath", "isExact"].iter().all(|name| stmt.extra_attributes().get(name).is_none());
    let text: String = all.into_iter().filter(|&(is_set, _)| is_set && is_declared).map(|(_, flag)| flag).collect();
    text.replace(" reassoc nnan ninf nsz arcp contract afn", " fast")
}

impl Writer<'_, '_> {
    pub fn arithmetic(&mut self, stmt: StmtRef<'_>, opcode: &str) -> Result<Operand> {
        let form = form(stmt, opcode).ok_or_else(|| refuse(stmt))?;
        let operands = self.get_all(stmt.operands())?;
        let ty = self.ir.ty(stmt.single_result()?);
        let types: Vec<&Type> = stmt.operands().map(|operand| self.ir.ty(operand)).collect();
        if ty.is_memref() && !matches!(form, Form::Select) {
            return Err(refuse(stmt));
        }
        let flags = flags(stmt);
        let mut result = Operand::new(llvm_type(ty)?, "poison");
        let paths = row_paths(ty);
        if paths.is_empty() {
            return self.row(&form, &flags, &operands, types[0], ty);
        }
        for path in &paths {
            let mut rows = Vec::new();
            for (operand, ty) in operands.iter().zip(&types) {
                rows.push(if ty.is_vector() {
                    self.extract(operand, &llvm_type(&row_type(ty))?, path)
                } else {
                    operand.clone()
                });
            }
            let row = self.row(&form, &flags, &rows, types[0], &row_type(ty))?;
            result = self.insert(&result, &row, path);
        }
        Ok(result)
    }

    /// Computes a scalar, or a vector of one dimension. `from` has the lanes of the first operand.
    fn row(&mut self, form: &Form<'_>, flags: &str, operands: &[Operand], from: &Type, to: &Type) -> Result<Operand> {
        let ty = llvm_type(to)?;
        let a = &operands[0];
        let instruction = match form {
            Form::Binary(name) => format!("{name}{flags} {a}, {}", operands[1].text),
            Form::Unary(name) => format!("{name}{flags} {a}"),
            Form::Compare(name, predicate) => {
                format!("{name}{flags} {} {a}, {}", predicate.to_lowercase(), operands[1].text)
            }
            Form::Convert(name) => format!("{name}{flags} {a} to {ty}"),
            Form::Resize(extend) => match from.element().int_width().cmp(&to.element().int_width()) {
                Ordering::Less => format!("{extend} {a} to {ty}"),
                Ordering::Equal => return Ok(a.clone()),
                Ordering::Greater => format!("trunc{flags} {a} to {ty}"),
            },
            Form::Select => format!("select {a}, {}, {}", operands[1], operands[2]),
            Form::Intrinsic(name) => {
                return Ok(self.call_external(flags, &ty, &format!("llvm.{name}.{}", intrinsic_suffix(to)), operands));
            }
            Form::TotalIntrinsic(name) => {
                let arguments = [a.clone(), Operand::new("i1", false)];
                return Ok(self.call_external("", &ty, &format!("llvm.{name}.{}", intrinsic_suffix(to)), &arguments));
            }
            Form::Library(name) => return self.library_call(name, flags, operands, to),
        };
        Ok(self.emit(&ty, instruction))
    }

    /// Calls a function of `math.h` on each lane.
    fn library_call(&mut self, name: &str, flags: &str, operands: &[Operand], ty: &Type) -> Result<Operand> {
        let lane_type = llvm_type(ty.element())?;
        if ty.is_vector() {
            let count = ty.lane_count().ok_or_else(|| Error::new("the C library takes no scalable vector"))?;
            let mut result = Operand::new(llvm_type(ty)?, "poison");
            for index in 0..count {
                let lanes: Vec<Operand> = operands
                    .iter()
                    .map(|row| self.emit(&lane_type, format_args!("extractelement {row}, i64 {index}")))
                    .collect();
                let lane = self.library_call(name, flags, &lanes, ty.element())?;
                result = self.emit(&result.ty, format_args!("insertelement {result}, {lane}, i64 {index}"));
            }
            return Ok(result);
        }
        let suffix = match ty.float_format() {
            Some(FloatFormat::F32) => "f",
            Some(FloatFormat::F64) => "",
            Some(FloatFormat::F80) => "l",
            Some(FloatFormat::F128) => "f128",
            _ => {
                let wide: Vec<Operand> =
                    operands.iter().map(|narrow| self.emit("float", format_args!("fpext {narrow} to float"))).collect();
                let result = self.call_external(flags, "float", &format!("{name}f"), &wide);
                return Ok(self.emit(&lane_type, format_args!("fptrunc {result} to {lane_type}")));
            }
        };
        Ok(self.call_external(flags, &lane_type, &format!("{name}{suffix}"), operands))
    }
}
