//! Rewrites on views keep which cells they show, and build only what MLIR accepts.

use kirin_core::Source;
use kirin_dialects::memref::MemRef;
use kirin_fold::prelude::*;
use kirin_tests::random::views::{CELLS, chain};
use kirin_tests::{assert_gives, count, group};

pub const CHAINS: u64 = 1500;

fn results(ir: &Ir) -> Vec<i64> {
    let ty = MemRef::new([Some(CELLS)], Type::int(32));
    let cells: Vec<Datum> = (0..CELLS).map(|address| Int::new(32, address.into()).into()).collect();
    let (_, from_list) = ty.list_form().unwrap();
    let arguments = [from_list(&ty, &[CELLS as u64], &cells).unwrap(), Int::new(64, 0).into()];
    let results = Interpreter::new(ir).call("f", arguments).unwrap_or_else(|failure| panic!("{failure}\n{ir}"));
    results.iter().map(|result| result.as_i64().unwrap()).collect()
}

#[test]
fn a_chain_of_views_shows_the_same_cells_after_the_passes() {
    let group = group();
    let optimizer = Optimizer::new(&group);
    let mut simplified = 0;
    for seed in 0..CHAINS {
        let chain = chain(seed);
        let mut ir = Ir::parse_source(&group, &Source::new(format!("seed {seed}"), &*chain.text), ..).unwrap();
        assert_eq!(results(&ir), chain.results, "seed {seed}\n{ir}");
        let is_valid_mlir = ir.warnings().is_empty();
        let reshapes = count(&ir, "memref.expand_shape");
        optimizer.run(if seed % 2 == 0 { Pass::Canonicalize } else { Pass::Saturate }, &mut ir).unwrap();
        ir.verify_type().unwrap();
        assert_eq!(results(&ir), chain.results, "seed {seed}\n{}became\n{ir}", chain.text);
        assert!(!is_valid_mlir || ir.warnings().is_empty(), "seed {seed}: {}\n{ir}", ir.warnings()[0]);
        simplified += usize::from(count(&ir, "memref.expand_shape") < reshapes);
    }
    assert!(simplified > 100, "only {simplified} chains lost a reshape");
}

#[test]
fn the_symbols_of_an_allocation_are_its_offset_and_then_its_strides() {
    for (layout, symbols, expected) in [
        ("strided<[?, 1]>", "%a", "(0, 8, 1)"),
        ("strided<[?, 2], offset: ?>", "%b, %a", "(3, 8, 2)"),
        ("strided<[?, ?], offset: 5>", "%a, %b", "(5, 8, 3)"),
        ("affine_map<(i, j)[p, q] -> (i * q + j + p)>", "%b, %a", "(3, 8, 1)"),
    ] {
        let text = format!(
            "func.func @f(%a: index, %b: index) -> (index, index, index) {{
               %m = memref.alloc()[{symbols}] : memref<2x2xi8, {layout}>
               %base, %layout:5 = memref.extract_strided_metadata %m
                 : memref<2x2xi8, {layout}> -> memref<i8>, index, index, index, index, index
               return %layout#0, %layout#3, %layout#4 : index, index, index
             }}"
        );
        assert_gives(&text, "f(8, 3)", expected);
    }
}
