//! `Debug` for the public types that hold closures or whole programs, which would not be readable.

use crate::{
    Build, Candidate, FactCache, Facts, Operands, Optimizer, Patterns, Rewrite, Rewriter, Rewrites, StaticFolder,
    TransferTable, Transfers, Typed,
};

kirin_core::__engine::opaque_debug! {
    [] Build<'_>;
    [] Candidate<'_>;
    [] FactCache<'_>;
    [] Facts<'_>;
    [S] Operands<'_, S>;
    [] Optimizer;
    [] Patterns;
    [S] Rewrite<S>;
    [] Rewriter<'_>;
    [S] Rewrites<S>;
    [S] StaticFolder<S>;
    [F] TransferTable<F>;
    [F] Transfers<F>;
    [C] Typed<'_, C>;
}
