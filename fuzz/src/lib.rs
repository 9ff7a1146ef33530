//! What each target does with a text: all that the property tests do, and then a run through the JIT.

use kirin_core::prelude::*;
use kirin_jit::Jit;
use kirin_tests::exercise::{Exercised, exercise};

const FUEL: u64 = 2_000;
const MOST_FUNCTIONS: usize = 3;
const ARGUMENTS: [i128; 5] = [3, -1, 0, 64, -77];

/// A program with one of these may give several results, so two runs of it need not agree.
const NONDETERMINISTIC: [&str; 8] = ["freeze", "pointer", "f8", "f16", "f32", "f64", "f80", "f128"];

/// Compiles the first functions of the optimized program, and compares them with the interpreter's runs of the original.
pub fn run(language: &str, text: &str) {
    let Some(Exercised { before, after }) = exercise(language, text) else { return };
    let Ok(jit) = Jit::new(&after) else { return };
    let jit = jit.with_fuel(100 * FUEL);
    let is_deterministic = !NONDETERMINISTIC.iter().any(|word| text.contains(word));

    for function in before.root().children().take(MOST_FUNCTIONS) {
        let Some(name) = function.symbol_name().map(Symbol::new) else { continue };
        let Ok(compiled) = jit.dynamic_function(name.clone()) else { continue };
        // The passes fit a private function to its callers.
        if function.to_string().contains("private") || function.to_string().contains("nested") {
            continue;
        }
        for first in 0..ARGUMENTS.len() {
            let Some(arguments) = arguments(function, first) else { break };
            let actual = compiled.call(arguments.clone());
            if is_deterministic
                && let Ok(expected) = Interpreter::new(&before).with_fuel(FUEL).call(name.clone(), arguments)
            {
                let Ok(actual) = actual else { continue };
                for (expected, actual) in expected.iter().zip(&actual) {
                    assert!(expected.as_int().is_none() || expected == actual, "{name} gives {actual}, not {expected}");
                }
            }
        }
    }
}

/// Numbers from `ARGUMENTS`, starting at `first`, if `function` takes only numbers.
fn arguments(function: StmtRef<'_>, first: usize) -> Option<Vec<Datum>> {
    let signature: Type = function.attribute("function_type")?;
    let mut arguments = Vec::new();
    for (ty, &number) in signature.as_function()?.inputs().iter().zip(ARGUMENTS.iter().cycle().skip(first)) {
        arguments.push(match ty.float_format() {
            Some(format) => Float::new(format, number as f64).into(),
            None => Int::new(ty.int_width()?, number).into(),
        });
    }
    Some(arguments)
}
