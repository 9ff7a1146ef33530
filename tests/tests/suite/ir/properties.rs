//! Seeded property tests: text round trips, damaged input, and sequences of edits.

use kirin_core::Successor;
use kirin_core::prelude::*;
use kirin_dialects::arith::AddI;
use kirin_dialects::cf::Br;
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

fn blocks(ir: &Ir) -> Vec<Block> {
    ir.root().walk().flat_map(StmtRef::regions).flat_map(|region| ir.blocks(region)).collect()
}

fn values(ir: &Ir) -> Vec<Value> {
    let arguments = blocks(ir).into_iter().flat_map(|block| ir.arguments(block));
    arguments.chain(ir.root().walk().flat_map(StmtRef::results)).collect()
}

/// Each use list must hold just the operands that name its value, and each block must know the branches to it.
fn assert_uses_agree(ir: &Ir) {
    let operands: Vec<Value> = ir.root().walk().flat_map(StmtRef::operands).collect();
    for value in values(ir) {
        assert_eq!(ir.uses(value).count(), operands.iter().filter(|&&operand| operand == value).count());
        assert!(ir.uses(value).all(|found| found.stmt.operands().nth(found.index) == Some(value)));
    }
    let targets: Vec<Block> = ir.root().walk().flat_map(StmtRef::successors).map(|(target, _)| target).collect();
    for block in blocks(ir) {
        assert_eq!(ir.predecessors(block).count(), targets.iter().filter(|&&target| target == block).count());
    }
}

/// The text, and the handles behind it.
fn snapshot(ir: &Ir) -> (String, Vec<Stmt>, Vec<Block>, Vec<Value>) {
    (ir.to_generic_text(), ir.root().walk().map(StmtRef::id).collect(), blocks(ir), values(ir))
}

const EDITS: u8 = 14;

fn edit(ir: &mut Ir, kind: u8, [first, second, third]: [Index; 3]) -> Result<(), Error> {
    let (_, stmts, blocks, values) = snapshot(ir);
    if blocks.is_empty() || values.is_empty() {
        return Ok(());
    }
    let (stmt, other) = (*first.get(&stmts), *second.get(&stmts));
    let (block, target) = (*first.get(&blocks), *second.get(&blocks));
    let (value, substitute) = (*first.get(&values), *third.get(&values));
    let position =
        *third.get(&[Position::Before(other), Position::After(other), Position::Start(target), Position::End(target)]);
    let substitutes = |block: Block| vec![substitute; ir.arguments(block).len()];
    match kind {
        0 => ir.delete(stmt),
        1 => ir.move_stmt(stmt, position),
        2 => ir.replace(stmt, &ir.stmt(other).results().collect::<Vec<_>>()),
        3 => ir.replace_by(stmt, other),
        4 => ir.replace_uses(value, substitute),
        5 => ir.insert(position, AddI::new(value, substitute)).map(drop),
        6 => ir.split_block(stmt).map(drop),
        7 => ir.move_block(block, target),
        8 => ir.inline_block(block, position, &substitutes(block)),
        9 => ir.delete_blocks(&[block, target][..=third.index(2)]),
        10 => ir.remove_arguments(block, |index| index >= third.index(3)),
        11 => {
            let branch = ir.last_stmt(block).map_or(stmt, StmtRef::id);
            ir.set_successors(branch, &vec![Successor::new(target, substitutes(target)); third.index(3)])
        }
        12 => {
            let new = ir.append_block(ir.parent_region(block), [ir.ty(value).clone()]);
            ir.insert(Position::End(new), Br::new(Successor::new(target, []))).expect("the new block takes a branch");
            Ok(())
        }
        _ => {
            ir.add_argument(block, ir.ty(substitute).clone());
            Ok(())
        }
    }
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
        exercise("py", &damaged(include_str!("../../../python/gcd.py"), &swaps));
        exercise("loopir", &damaged(LISTING, &swaps));
    }

    #[test]
    fn edits_are_whole_or_refused_and_never_fool_the_verifier(seed: u64, edits in vec((0..EDITS, any::<[Index; 3]>()), 1..24)) {
        let mut module = generated(seed, 12);
        for (kind, choices) in edits {
            let function = module.nested_mut().last().unwrap();
            let before = snapshot(function);
            if let Err(error) = edit(function, kind, choices) {
                assert_eq!(snapshot(function), before, "edit {kind} was refused: {error}");
            }
            assert_uses_agree(function);
            if module.verify_type().is_ok() {
                assert_round_trip(&module);
            }
        }
    }
}
