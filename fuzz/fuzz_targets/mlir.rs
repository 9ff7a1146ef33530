#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| kirin_fuzz::run("mlir", text));
