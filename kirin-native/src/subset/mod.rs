//! Lowers a module to the subset that back ends know: functions of basic blocks, with the statements of `arith`, `math`
//! and `memref` that machines have an instruction or a routine for, and `bit.freeze`.

mod buffers;
mod numbers;
mod views;

use kirin_core::{Attr, Constant, Int, Ir, Operand, Result, Statement, StmtRef, Type};
use kirin_dialects::arith::{CmpI, IntPredicate};
use kirin_dialects::by_meaning::{ByMeaning, GUARDS_UNDEFINED, standard_dialect};
use kirin_dialects::cf::Assert;
use kirin_dialects::{affine, index, scf};
use kirin_fold::{Conversion, Optimizer, Rewriter, RuleSet};

/// What a module is lowered for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Code that runs on its own. Undefined behaviour is not checked, and a meaning that cannot be traced is an error.
    Standalone,
    /// Code that runs in this process. Undefined behaviour is checked, and it can call the meanings of the statements
    /// that are left.
    Hosted,
}

/// A copy of `ir`, lowered as far as it can be. It is for the back end to refuse what is left.
pub fn lower(ir: &Ir, backend: Backend) -> Result<Ir> {
    let by_meaning = ByMeaning::default().with_targets(is_not_lowered_by_meaning);
    let by_meaning = match backend {
        Backend::Standalone => by_meaning.conversion(),
        Backend::Hosted => by_meaning.with_guards().with_untraceable_left().conversion(),
    };
    static NO_RULES: RuleSet = RuleSet::new("expand-for-native-code", &[]);
    let expand = Conversion::new(&NO_RULES, "")
        .with_illegal_if(move |stmt| expansion(stmt, backend).is_some())
        .with_fallback(move |ir| match expansion(ir.current(), backend) {
            Some(expand) => expand(ir, backend),
            None => Ok(()),
        });
    let optimizer = Optimizer::new(ir.group());
    let mut lowered = ir.checkpoint();
    // A dialect's own rules may give `affine`, whose divisions then go by meaning.
    for conversion in [&by_meaning, &affine::lower(), &expand, &scf::convert_to_cf(), &by_meaning] {
        conversion.apply(&optimizer, &mut lowered)?;
    }
    Ok(lowered)
}

fn is_not_lowered_by_meaning(stmt: StmtRef<'_>) -> bool {
    let Some(opcode) = opcode(stmt) else { return false };
    let goes_by_meaning = matches!(
        opcode,
        "arith.ceildivui"
            | "arith.ceildivsi"
            | "arith.floordivsi"
            | "arith.addui_extended"
            | "arith.mulsi_extended"
            | "arith.mului_extended"
            | "math.clampf"
            | "math.isfinite"
            | "math.isinf"
            | "math.isnan"
            | "math.isnormal"
    );
    // LLVM 22 cannot compile these two for `x86_fp80` and `fp128`.
    let is_wide = stmt.results().any(|result| stmt.ir().ty(result).element().bit_width() > Some(64));
    if is_wide && matches!(opcode, "arith.minimumf" | "arith.maximumf") {
        return false;
    }
    !goes_by_meaning && !opcode.starts_with("index.") && (opcode == "bit.freeze" || !opcode.starts_with("bit."))
}

/// The name of a statement of the standard dialects. One of `index` has the name of its equal in `arith`.
pub fn opcode<'a>(stmt: StmtRef<'a>) -> Option<&'a str> {
    standard_dialect(stmt)?;
    Some(match stmt.name() {
        "index.add" => "arith.addi",
        "index.sub" => "arith.subi",
        "index.mul" => "arith.muli",
        "index.and" => "arith.andi",
        "index.or" => "arith.ori",
        "index.xor" => "arith.xori",
        "index.divs" => "arith.divsi",
        "index.divu" => "arith.divui",
        "index.rems" => "arith.remsi",
        "index.remu" => "arith.remui",
        "index.maxs" => "arith.maxsi",
        "index.maxu" => "arith.maxui",
        "index.mins" => "arith.minsi",
        "index.minu" => "arith.minui",
        "index.shl" => "arith.shli",
        "index.shrs" => "arith.shrsi",
        "index.shru" => "arith.shrui",
        "index.cmp" => "arith.cmpi",
        "index.casts" => "arith.index_cast",
        "index.castu" => "arith.index_castui",
        name => name,
    })
}

/// The predicate of a statement whose [`opcode`] is `arith.cmpi`.
pub fn predicate(stmt: StmtRef<'_>) -> Option<IntPredicate> {
    match stmt.cast::<index::Cmp>() {
        Some(compare) => Some(compare.predicate.0),
        None => Some(stmt.cast::<CmpI>()?.predicate),
    }
}

/// Replaces the current statement by simpler ones.
type Expansion = fn(&mut Rewriter<'_>, Backend) -> Result<()>;

fn expansion(stmt: StmtRef<'_>, backend: Backend) -> Option<Expansion> {
    let opcode = opcode(stmt)?;
    views::expansion(opcode, stmt)
        .or_else(|| buffers::expansion(opcode, stmt, backend))
        .or_else(|| numbers::expansion(opcode, stmt, backend))
}

/// Makes it a checked failure if `holds` is false, where the back end checks undefined behaviour.
fn guard(ir: &mut Rewriter<'_>, backend: Backend, holds: impl Into<Operand>, what: &str) -> Result<()> {
    if backend == Backend::Hosted {
        let here = ir.here();
        ir.insert(here, Assert::new(holds, what.into()).with_attribute(GUARDS_UNDEFINED, &Attr::Unit))?;
    }
    Ok(())
}

fn current<S: Statement>(ir: &Rewriter<'_>) -> Result<S> {
    ir.current().cast().ok_or_else(|| ir.current().error("it is not the statement that its name says"))
}

fn index(number: i64) -> Constant {
    Constant::new(Type::INDEX, Int::new(64, number.into()))
}
