//! Casts that bridge a conversion, and how they cancel.

use kirin_core::builtin::UnrealizedConversionCast as Cast;
use kirin_core::{Ir, Result, Stmt, Value};

use super::rewrite::{Rewrite, Rewrites};

/// How many casts in a row are looked through. In a graph region they may form a cycle.
const CHAIN: usize = 64;

pub(super) static CANCEL: Rewrites<Cast> = Rewrites::new(&[Rewrite::new("cancel", |cast, ir| {
    let Some(values) = source(ir, cast) else { return Ok(()) };
    ir.replace_with_values(&values)
})]);

/// The values from which a chain of casts leads to this one's results, if they have the same types.
fn source(ir: &Ir, cast: &Cast) -> Option<Vec<Value>> {
    let has_types =
        |values: &Vec<Value>| values.iter().map(|&own| ir.ty(own)).eq(cast.outputs.iter().map(|&own| ir.ty(own)));
    let earlier = |values: &Vec<Value>| {
        let stmt = ir.defining_stmt(*values.first()?)?;
        stmt.cast::<Cast>().filter(|earlier| earlier.outputs == *values).map(|earlier| earlier.inputs)
    };
    let found = std::iter::successors(Some(cast.inputs.clone()), earlier).take(CHAIN).find(has_types)?;
    // On a cycle the chain leads back to this cast, which cannot replace itself.
    let is_own =
        |&value: &Value| ir.defining_stmt(value) == cast.outputs.first().and_then(|&own| ir.defining_stmt(own));
    if found.iter().any(is_own) { None } else { Some(found) }
}

/// Cancels the chains of casts in one IR, and deletes those that are unused.
pub fn reconcile_casts(ir: &mut Ir) -> Result<()> {
    let is_own_cast = |stmt: &kirin_core::StmtRef<'_>| stmt.is::<Cast>() && std::ptr::eq(stmt.ir(), ir);
    let mut casts: Vec<Stmt> = ir.root().walk().filter(is_own_cast).map(|stmt| stmt.id()).collect();
    for &stmt in &casts {
        if let Some(values) = ir.stmt(stmt).cast().and_then(|cast| source(ir, &cast)) {
            ir.replace(stmt, &values)?;
        }
    }
    // Deleting a cast may leave those before it unused.
    while let Some(stmt) = casts.pop() {
        if ir.has_stmt(stmt)
            && let Some(cast) = ir.stmt(stmt).cast::<Cast>()
            && !cast.outputs.iter().any(|&output| ir.is_used(output))
        {
            ir.delete(stmt)?;
            casts.extend(cast.inputs.iter().filter_map(|&input| ir.defining_stmt(input)).map(|earlier| earlier.id()));
        }
    }
    Ok(())
}
