//! What the fuzzers and the property tests do with any text.

use std::sync::{Arc, LazyLock};

use kirin_core::{Group, Ir, Source};
use kirin_fold::{Optimizer, Pipeline};
use kirin_prove::Superoptimizer;

use crate::assert_round_trip;

static GROUP: LazyLock<Group> = LazyLock::new(|| crate::group().with::<crate::random::Effects>());
static OPTIMIZER: LazyLock<Optimizer> = LazyLock::new(|| Optimizer::new(&GROUP));

const PIPELINES: [&str; 7] = [
    "any(inline, saturate, loop-invariant-code-motion)",
    "any(sroa, mem2reg, sccp, int-range-optimizations, canonicalize, cse, symbol-dce)",
    "any(unroll{budget=200}, loop-invariant-code-motion, dce, saturate)",
    "any(lower-affine, convert-scf-to-cf, convert-bit-to-arith, arith-expand, reconcile-unrealized-casts, canonicalize)",
    "any(simplify, superoptimize{budget=20000})",
    "any(lower-by-meaning, simplify)",
    "any()",
];

/// A program as it was read, and after some passes.
pub struct Exercised {
    /// As it was read.
    pub before: Ir,
    /// After the passes.
    pub after: Ir,
}

/// Reads `text` as `mlir`, `py` or `loopir`. It may be refused; if not, it must stay valid through the passes, and
/// print and parse back. Lowering by meaning and the writer of LLVM text may refuse it too, but not panic.
pub fn exercise(language: &str, text: &str) -> Option<Exercised> {
    let source = Source::new("input", text);
    let read = match language {
        "py" => kirin_python::lower(&GROUP, &source),
        "loopir" => kirin_loop::read(&GROUP, &source),
        _ => Ir::parse(&GROUP, text),
    };
    let mut ir = read.inspect_err(|error| assert!(error.to_string().contains("error: "))).ok()?;
    assert_round_trip(&ir);
    if language == "py" {
        kirin_python::infer_types(&mut ir).unwrap();
        ir.verify_type().ok()?;
    }
    let before = ir.clone();

    // The text's length picks the pipeline, so that a fuzzer finds each.
    let pipeline = PIPELINES[text.len() % PIPELINES.len()];
    let mut passes = [kirin_fold::standard_passes(), kirin_dialects::passes()].concat();
    passes.push(Arc::new(Superoptimizer::new()));
    if let Err(error) = Pipeline::parse(pipeline, &passes).unwrap().run(&OPTIMIZER, &mut ir) {
        assert!(pipeline.contains("lower-by-meaning"), "{error}");
        return None;
    }
    assert_round_trip(&ir);
    if let Err(error) = kirin_native::to_llvm(&ir) {
        assert!(error.to_string().contains("error: "));
    }
    Some(Exercised { before, after: ir })
}
