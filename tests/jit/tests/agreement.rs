//! The JIT gives what the interpreter does, wherever that is defined and not poison.

use std::cell::RefCell;

use kirin_core::meaning::FaultKind;
use kirin_core::{SymbolTable, memory::Buffer};
use kirin_dialects::memref::{MemRef, Window};
use kirin_fold::prelude::*;
use kirin_jit::Jit;
use kirin_jit_tests::random::cases::{self, Case};
use kirin_jit_tests::random::seeds;

/// The effect of the random programs, here with a meaning, which compiled code can call.
#[dialect(name = "effect", statements(Log))]
struct Effects;

#[derive(Statement)]
#[statement(format = "$value : type($value)", meaning = |value: Option<Datum>| LOG.with_borrow_mut(|log| log.push(value.into())))]
struct Log {
    #[operand]
    value: Value,
}

thread_local!(static LOG: RefCell<Vec<Datum>> = const { RefCell::new(Vec::new()) });

/// Gives how many calls were compared.
fn compare(case: &Case, optimizer: Option<&Optimizer>, group: &Group) -> usize {
    let ir = Ir::parse(group, &case.text).unwrap();
    let mut compiled = ir.clone();
    if let Some(optimizer) = optimizer {
        optimizer.run(Pass::Inline, &mut compiled).unwrap();
        optimizer.run(Pass::Saturate, &mut compiled).unwrap();
    }
    let function = Jit::new(&compiled)
        .and_then(|jit| jit.with_fuel(1_000_000).dynamic_function("f"))
        .unwrap_or_else(|error| panic!("{error}\n{compiled}"));
    let mut interpreter = Interpreter::new(&ir);
    let mut compared = 0;
    for arguments in &case.calls {
        let (expected, expected_log) = (interpreter.call("f", arguments.clone()), LOG.take());
        // Even where nothing is promised, the call must come back.
        let (actual, actual_log) = (function.call(arguments.clone()), LOG.take());
        let agrees = match (&expected, &actual) {
            (Ok(expected), Ok(actual)) => case.agrees(expected, actual) && case.agrees(&expected_log, &actual_log),
            (Err(failure), _) if failure.fault().message().contains("poison") => continue,
            (Err(failure), _)
                if failure.fault().kind() == FaultKind::Undefined
                    && (optimizer.is_some()
                        || case.text.contains("effect.")
                        || arguments.iter().any(Datum::has_poison)) =>
            {
                continue;
            }
            (Err(expected), Err(actual)) => {
                expected.fault().kind() == actual.fault().kind()
                    && (optimizer.is_some()
                        || expected.trace()[0].line_and_column() == actual.trace()[0].line_and_column())
            }
            _ => false,
        };
        assert!(
            agrees,
            "{arguments:?} gives {actual:?} after {actual_log:?}, not {expected:?} after {expected_log:?}, in\n{}",
            case.text
        );
        compared += 1;
    }
    compared
}

fn compare_all(cases: impl IntoIterator<Item = Case>, optimizes: bool) {
    let group = kirin_dialects::all().with::<Effects>();
    let optimizer = optimizes.then(|| Optimizer::new(&group));
    let compared: Vec<usize> = cases.into_iter().map(|case| compare(&case, optimizer.as_ref(), &group)).collect();
    assert!(compared.iter().sum::<usize>() >= compared.len(), "too few calls were defined");
}

#[test]
fn each_statement() {
    compare_all(cases::statements(), false);
}

#[test]
fn random_programs() {
    compare_all(seeds().step_by(2).map(cases::program), false);
}

#[test]
fn random_programs_after_the_passes() {
    compare_all(seeds().skip(1).step_by(2).map(cases::program), true);
}

#[test]
fn buffers_and_views() {
    for optimizes in [false, true] {
        compare_all(
            cases::memory_programs().into_iter().chain(seeds().step_by(8).map(cases::chain_of_views)),
            optimizes,
        );
    }
}

fn polybench_argument(ty: &Type, position: usize) -> Datum {
    let number = |ty: &Type, number: usize| match ty.float_format() {
        Some(format) => Datum::from(Float::new(format, 1.0 + number as f64 / 8.0)),
        None => Int::new(ty.int_width().unwrap(), number as i128).into(),
    };
    let Some(memref) = ty.downcast_ref::<MemRef>() else { return number(ty, 9) };
    let sizes = memref.sizes().unwrap().iter().map(|size| size.unwrap_or(64)).collect();
    let window = Window::allocate(memref, sizes, &[], Datum::Poison).unwrap();
    for address in 0..window.buffer().length() as usize {
        window.buffer().write(address as i128, number(memref.element(), (address * 7 + position) % 13)).unwrap();
    }
    window.into()
}

/// The results of a run, and then the cells of its buffers.
fn observed(results: Vec<Datum>, arguments: &[Datum]) -> Vec<Datum> {
    let cells =
        |buffer: &Buffer| Vec::from_iter((0..buffer.length()).map(|address| buffer.read(address.into()).unwrap()));
    results
        .into_iter()
        .chain(arguments.iter().filter_map(Datum::downcast_ref::<Window>).flat_map(|window| cells(window.buffer())))
        .collect()
}

#[test]
#[ignore = "needs the shared corpus"]
fn polybench() {
    let text =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/corpus/custom/polybench.mlir"))
            .unwrap();
    let group = kirin_dialects::all().allow_unknown(true);
    let optimizer = Optimizer::new(&group);
    let mut compared = 0;
    for section in text.split("// -----") {
        let ir = Ir::parse(&group, section).unwrap();
        let mut optimized = ir.clone();
        optimizer.run(Pass::Saturate, &mut optimized).unwrap();
        let name = Symbol::new(ir.root().children().find_map(StmtRef::symbol_name).unwrap());
        let signature: Type = SymbolTable::new(ir.root()).get(&name).unwrap().attribute("function_type").unwrap();
        let arguments = || {
            Vec::from_iter(
                signature
                    .as_function()
                    .unwrap()
                    .inputs()
                    .iter()
                    .enumerate()
                    .map(|(position, ty)| polybench_argument(ty, position)),
            )
        };
        let given = arguments();
        let expected = match Interpreter::new(&ir).call(name.clone(), given.clone()) {
            Ok(results) => observed(results, &given),
            Err(failure) => {
                println!("{name} is not compared: {failure}");
                continue;
            }
        };
        for ir in [&ir, &optimized] {
            let given = arguments();
            let results = Jit::new(ir).unwrap().dynamic_function(name.clone()).unwrap().call(given.clone()).unwrap();
            assert!(
                Case { text: section.into(), calls: Vec::new() }.agrees(&expected, &observed(results, &given)),
                "{name}"
            );
        }
        compared += 1;
    }
    assert!(compared > 50, "only {compared} functions ran");
}
