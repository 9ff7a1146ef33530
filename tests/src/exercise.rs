//! What the fuzzers and the property tests do with any text.

use std::sync::LazyLock;

use kirin_core::{Group, Ir, Source};
use kirin_fold::{Optimizer, Pipeline};

use crate::assert_round_trip;

static GROUP: LazyLock<Group> = LazyLock::new(|| crate::group().with::<crate::random::Effects>());
static OPTIMIZER: LazyLock<Optimizer> = LazyLock::new(|| Optimizer::new(&GROUP));

const PIPELINES: [&str; 4] = [
    "any(inline, saturate, loop-invariant-code-motion)",
    "any(sroa, mem2reg, sccp, int-range-optimizations, canonicalize, cse, symbol-dce)",
    "any(unroll{budget=200}, loop-invariant-code-motion, dce, saturate)",
    "any(lower-affine, convert-scf-to-cf, convert-bit-to-arith, arith-expand, reconcile-unrealized-casts, canonicalize)",
];

/// Reads `text` as `mlir`, `py` or `loopir`. It may be refused; if not, it must stay valid through the passes, and
/// print and parse back.
pub fn exercise(language: &str, text: &str) {
    let source = Source::new("input", text);
    let read = match language {
        "py" => kirin_python::lower(&GROUP, &source),
        "loopir" => kirin_loop::read(&GROUP, &source),
        _ => Ir::parse(&GROUP, text),
    };
    let Ok(mut ir) = read.inspect_err(|error| assert!(error.to_string().contains("error: "))) else { return };
    assert_round_trip(&ir);
    if language == "py" {
        kirin_python::infer_types(&mut ir).unwrap();
        if ir.verify_type().is_err() {
            return;
        }
    }
    // The text's length picks the pipeline, so that a fuzzer finds each.
    let passes = [kirin_fold::standard_passes(), kirin_dialects::passes()].concat();
    Pipeline::parse(PIPELINES[text.len() % PIPELINES.len()], &passes).unwrap().run(&OPTIMIZER, &mut ir).unwrap();
    assert_round_trip(&ir);
}
