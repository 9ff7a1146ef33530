//! What passes leave alone, because something that is not understood may depend on it.

use kirin_core::__private::methods::*;
use kirin_core::StmtRef;
use kirin_core::traits::Loop;

/// Whether `stmt` may not be rewritten, merged, moved or deleted; what is inside it may. An unknown statement can demand
/// that its body be a certain statement with regions, or a nest of loops.
#[inline]
pub(crate) fn is_kept(stmt: StmtRef<'_>) -> bool {
    stmt.has_unknown_properties() || (stmt.has_structure() && is_demanded(stmt))
}

fn is_demanded(stmt: StmtRef<'_>) -> bool {
    let reach = if stmt.has_trait::<Loop>() { usize::MAX } else { 1 };
    stmt.regions().len() > 0 && stmt.ancestors().skip(1).take(reach).any(StmtRef::is_unknown)
}
