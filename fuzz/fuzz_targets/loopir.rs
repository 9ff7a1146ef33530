#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| kirin_tests::exercise::exercise("loopir", text));
