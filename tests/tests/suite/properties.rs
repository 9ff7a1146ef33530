//! Seeded property tests: text round trips, damaged input, and sequences of edits.

use kirin_core::Use;
use kirin_core::prelude::*;
use kirin_dialects::arith::AddI;
use kirin_tests::exercise::exercise;
use kirin_tests::random::{Effects, Generator};
use kirin_tests::{assert_round_trip, group, parse, parse_in};
use proptest::collection::vec;
use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

const LISTING: &str = "function f:\n%xs = load_input [key=:xs]\n%s = acc_init [fn=:agg.sum, init=0.5, nil_init=false] [] -> float\n\
    %x = loop_start (:xs) [axis=:xs, index=:i]\n%c = constant [value=\"a\"]\n%o = make_object (:x, :c) [keys=[:a, :b]] [xs] -> hash\n\
    %y = kernel_call (:i, :x) [fn=:core.mul:numeric]\nacc_step (:s, :y) [fn=:agg.sum]\nloop_end [axis=:xs]\n";

fn generated(seed: u64, size: usize) -> Ir {
    parse_in(&group().with::<Effects>(), &Generator::new(seed).function(size))
}

/// `text`, with some of its words replaced by others of them.
fn damaged(text: &str, swaps: &[(Index, Index)]) -> String {
    let mut words: Vec<&str> = text.split_inclusive(|letter: char| !letter.is_alphanumeric()).collect();
    for (target, source) in swaps {
        *target.get_mut(&mut words) = *source.get(&words);
    }
    words.concat()
}

/// Each use list must hold just the operands that name its value.
fn assert_uses_agree(ir: &Ir) {
    let operands: Vec<Value> = ir.root().walk().flat_map(StmtRef::operands).collect();
    for value in ir.root().walk().flat_map(StmtRef::results) {
        let uses: Vec<Use<'_>> = ir.uses(value).collect();
        assert_eq!(uses.len(), operands.iter().filter(|&&operand| operand == value).count());
    }
}

fn edit(ir: &mut Ir, kind: u8, first: Index, second: Index) {
    let inner: Vec<Stmt> = ir.root().children().filter(|stmt| !stmt.is_terminator()).map(StmtRef::id).collect();
    if inner.is_empty() {
        return;
    }
    let (a, b) = (*first.get(&inner), *second.get(&inner));
    let results: Vec<Value> = ir.stmt(b).results().collect();
    // An edit may be refused, but must then leave the IR whole.
    let _ = match (kind, &results[..]) {
        (0, _) => ir.delete(a),
        (1, _) => ir.move_stmt(a, Position::After(b)),
        (2, _) => ir.replace(a, &results),
        (3, &[value]) => ir.insert(Position::After(a), AddI::new(value, value)).map(drop),
        _ => Ok(()),
    };
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn programs_print_and_parse_back(seed: u64) {
        generated(seed, 30);
    }

    #[test]
    fn any_name_and_string_prints_and_parses_back(bytes: Vec<u8>) {
        let escaped: String = bytes.iter().map(|byte| format!("\\{byte:02X}")).collect();
        parse(&format!(r#"func.func private @"f{escaped}"() attributes {{"a{escaped}" = "{escaped}"}}"#));
    }

    #[test]
    fn damaged_input_is_refused_or_optimized(seed: u64, swaps in vec(any::<(Index, Index)>(), 1..3)) {
        exercise("mlir", &damaged(&Generator::new(seed).function(8), &swaps));
        exercise("py", &damaged(include_str!("../../python/gcd.py"), &swaps));
        exercise("loopir", &damaged(LISTING, &swaps));
    }

    #[test]
    fn edits_keep_the_use_lists_and_never_fool_the_verifier(seed: u64, edits in vec((0..4u8, any::<Index>(), any::<Index>()), 1..12)) {
        let mut module = generated(seed, 12);
        for (kind, first, second) in edits {
            let function = module.nested_mut().last().unwrap();
            edit(function, kind, first, second);
            assert_uses_agree(function);
            if module.verify_type().is_ok() {
                assert_round_trip(&module);
            }
        }
    }
}
