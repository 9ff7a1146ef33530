//! Lowering by meaning: statements of any dialect become `arith` and `math`, with no rule.
//!
//! ```
//! use kirin_fold::prelude::*;
//!
//! let group = kirin_dialects::all();
//! let mut ir = Ir::parse(&group, "func.func @f(%x: i8) -> index { %n = bit.clz %x : i8  return %n : index }")?;
//! Optimizer::new(&group).run(kirin_dialects::by_meaning::lower(), &mut ir)?;
//! assert!(ir.to_string().contains("math.ctlz"));
//! # Ok::<(), Error>(())
//! ```

mod control;
mod floats;
mod integers;
mod retype;
mod writer;

use std::sync::Arc;

use kirin_core::meaning::FaultKind;
use kirin_core::{Location, Result};
use kirin_fold::Conversion;
use kirin_fold::formula::{Formula, Formulas, bit_width};
use kirin_fold::prelude::*;

use crate::support::freeze::Freeze;
use crate::support::lanes::has_constants;
use crate::{affine, arith, cf, func, math, memref, scf, ub, vector};
pub use control::control_obstacle;
pub use retype::lowered_type;
use writer::Writer;

/// The unit attribute of a `cf.assert` that guards against undefined behaviour.
pub const GUARDS_UNDEFINED: &str = "kirin.guards_undefined";

/// The pass `lower-by-meaning`: [`ByMeaning::conversion`] with nothing changed.
pub fn lower() -> Conversion {
    ByMeaning::default().conversion()
}

/// The name of the dialect of `stmt`, if that is `builtin` or one of this crate, and not a user's of the same name.
pub fn standard_dialect<'a>(stmt: StmtRef<'a>) -> Option<&'a str> {
    let group = stmt.ir().group();
    let (dialect, _) = stmt.name().split_once('.')?;
    let is_ours = match dialect {
        "affine" => group.name_of::<affine::For>().is_some(),
        "arith" => group.name_of::<arith::AddI>().is_some(),
        "bit" => group.name_of::<Freeze>().is_some(),
        "builtin" => true,
        "cf" => group.name_of::<cf::Br>().is_some(),
        "func" => group.name_of::<func::Func>().is_some(),
        "index" => group.name_of::<crate::index::Add>().is_some(),
        "math" => group.name_of::<math::Sqrt>().is_some(),
        "memref" => group.name_of::<memref::Load>().is_some(),
        "scf" => group.name_of::<scf::For>().is_some(),
        "ub" => group.name_of::<ub::Poison>().is_some(),
        "vector" => group.name_of::<vector::Load>().is_some(),
        _ => false,
    };
    (is_ours && !stmt.is_unknown()).then_some(dialect)
}

/// Lowers statements by their meanings. A back end can say which, and how.
#[derive(Clone, Debug)]
pub struct ByMeaning {
    formulas: Arc<Formulas>,
    stays: fn(StmtRef<'_>) -> bool,
    guards_undefined: bool,
    leaves_untraceable: bool,
}

impl Default for ByMeaning {
    fn default() -> Self {
        let stays = |stmt: StmtRef<'_>| {
            stmt.is::<Freeze>() || standard_dialect(stmt).is_some_and(|dialect| !matches!(dialect, "bit" | "index"))
        };
        Self { formulas: Arc::default(), stays, guards_undefined: false, leaves_untraceable: false }
    }
}

impl ByMeaning {
    /// Says which statements are not lowered. By default those are `bit.freeze`, and the standard dialects but `bit`
    /// and `index`.
    #[must_use]
    pub fn with_targets(self, stays: fn(StmtRef<'_>) -> bool) -> Self {
        Self { stays, ..self }
    }

    /// Makes undefined behaviour a failed `cf.assert` too, with the attribute [`GUARDS_UNDEFINED`].
    #[must_use]
    pub fn with_guards(self) -> Self {
        Self { guards_undefined: true, ..self }
    }

    /// Leaves a statement as it is, with no error, if its meaning cannot be traced or may have an effect.
    #[must_use]
    pub fn with_untraceable_left(self) -> Self {
        Self { leaves_untraceable: true, ..self }
    }

    /// A conversion that lowers by the dialects' own [`Lowerings`](kirin_fold::Lowerings), and then by meaning. Types
    /// become their [`lowered_type`].
    pub fn conversion(self) -> Conversion {
        static NO_RULES: RuleSet = RuleSet::new("lower-by-meaning", &[]);
        let judge = self.clone();
        let conversion = Conversion::new(&NO_RULES, "Lower statements to arith and math by their meanings")
            .with_dialect_lowerings()
            .with_illegal_if(move |stmt| judge.takes(stmt))
            .with_types(|ty| Some(vec![lowered_type(ty)]));
        self.complete(conversion)
    }

    /// Makes `conversion` lower by meaning each illegal statement for which it has no rule.
    pub fn complete(self, conversion: Conversion) -> Conversion {
        conversion.with_fallback(move |ir| self.lower(ir))
    }

    fn takes(&self, stmt: StmtRef<'_>) -> bool {
        if retype::is_needed(stmt) {
            return true;
        }
        if (self.stays)(stmt) {
            return false;
        }
        if number_constant(stmt).is_some() {
            return true;
        }
        if !Formulas::computes_on_numbers(stmt) {
            return control::can_lower(stmt);
        }
        // Tracing would set off an effect, so it is not even tried.
        !self.leaves_untraceable || (stmt.is_pure() && self.formula(stmt, &[]).is_ok())
    }

    fn lower(&self, ir: &mut Rewriter<'_>) -> Result<()> {
        let stmt = ir.current();
        if retype::is_needed(stmt) {
            return retype::rebuild(ir);
        }
        if let Some(constant) = number_constant(stmt) {
            return replace_by_constant(ir, constant);
        }
        if control::can_lower(stmt) {
            return control::lower(ir, self);
        }
        self.lower_formula(ir)
    }

    /// The formula of `stmt`, if `arith` can say it.
    fn formula(&self, stmt: StmtRef<'_>, known: &[Option<Datum>]) -> Result<Arc<Formula>> {
        let formula = self.formulas.of(stmt, known)?;
        let refusal = match stmt.results().map(|result| stmt.ir().ty(result)).find(|ty| ty.is_shaped()) {
            Some(ty) if !has_constants(ty) => {
                format!("`arith` has no constants of type `{ty}`, whose shape is not known")
            }
            Some(ty)
                if !writer::can_reduce(ty) && formula.checks.iter().any(|check| self.asserts(check.fault.kind())) =>
            {
                format!("it can fault in any lane of a `{ty}`, and `cf.assert` takes only one condition")
            }
            _ => return Ok(formula),
        };
        Err(stmt.error(refusal).with_note("give the statement a lowering rule", Location::UNKNOWN))
    }

    /// Whether a fault of this kind becomes a `cf.assert`.
    fn asserts(&self, kind: FaultKind) -> bool {
        kind == FaultKind::Raised || self.guards_undefined
    }

    fn lower_formula(&self, ir: &mut Rewriter<'_>) -> Result<()> {
        // Whether it can be lowered must not depend on which operands happen to be constant.
        self.formula(ir.current(), &[])?;
        let operands: Vec<Value> = ir.current().operands().collect();
        let mut known = Vec::new();
        for &operand in &operands {
            let converted = ir.converted(operand)?;
            let lane = converted.first().and_then(|&value| ir.constant(value)).map(Constant::datum);
            known.push(lane.filter(|lane| lane.to_bits().is_some()).cloned());
        }
        let formula = self.formula(ir.current(), &known)?;
        let result_types: Vec<Type> = ir.current().results().map(|result| ir.ty(result).clone()).collect();
        let location = ir.current().location();
        let here = ir.here();
        let mut writer = Writer::new(ir, here, location, &formula.terms, &operands, &formula.frozen);
        for check in formula.checks.iter().filter(|check| self.asserts(check.fault.kind())) {
            writer.assert(Some(check.holds), &check.fault)?;
        }
        let mut results = Vec::new();
        for (&term, ty) in formula.results.iter().zip(&result_types) {
            results.push(writer.value(term, ty)?);
        }
        ir.replace_with_values(&results)
    }
}

/// The value of a constant statement, with its lowered type, if that is a number or has numbers as its lanes.
fn number_constant(stmt: StmtRef<'_>) -> Option<Constant> {
    if !stmt.is_constant() {
        return None;
    }
    let constant = stmt.ir().constant(stmt.results().next()?)?;
    let ty = lowered_type(constant.ty());
    bit_width(ty.element())?;
    (has_constants(&ty) && ty.holds(constant.datum())).then(|| Constant::new(ty, constant.datum().clone()))
}

fn replace_by_constant(ir: &mut Rewriter<'_>, constant: Constant) -> Result<()> {
    let value = ir.value(writer::constant(constant))?;
    ir.replace_with_values(&[value])
}
