//! A group's threads change nothing but the time: not the IR, the text, the warnings or the first error.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use kirin_core::{Group, Ir};

const FUNCTIONS: usize = 600;

/// A group whose jobs run last first, with the number of those.
fn backwards() -> (Group, Arc<AtomicUsize>) {
    let count = Arc::new(AtomicUsize::new(0));
    let shared = count.clone();
    let group = kirin_tests::group().with_executor(move |jobs| {
        shared.fetch_add(jobs.len(), Ordering::Relaxed);
        jobs.into_iter().rev().for_each(|job| job());
    });
    (group, count)
}

/// Many functions, with each of `extras` before the function of its number.
fn module(extras: &[(usize, &str)]) -> String {
    let function = |i: usize| {
        let extra: String = extras.iter().filter(|extra| extra.0 == i).map(|extra| extra.1).collect();
        format!(
            "{extra}\nfunc.func @f{i}(%x: i32) -> i32 {{\n%k = arith.constant {i} : i32\n%y = arith.muli %x, %k : i32\nreturn %y : i32\n}}"
        )
    };
    (0..FUNCTIONS).map(function).collect()
}

fn outcome(group: &Group, text: &str) -> Result<String, String> {
    let ir = Ir::parse(group, text).map_err(|error| error.to_string())?;
    Ok(format!("{ir}{ir:#}{}{:?}", ir.located(), ir.warnings().iter().map(ToString::to_string).collect::<Vec<_>>()))
}

#[track_caller]
fn alike(text: &str) -> Result<String, String> {
    let in_order = outcome(&kirin_tests::group(), text);
    assert!(outcome(&backwards().0, text) == in_order);
    in_order
}

#[test]
fn reading_is_shared_out() {
    // The text is refused at its end, so nothing is verified or written.
    let (group, count) = backwards();
    assert!(Ir::parse(&group, &(module(&[]) + "\n)")).is_err());
    assert!(count.load(Ordering::Relaxed) > 1);
}

#[test]
fn a_module_reads_the_same() {
    let text = alike(&module(&[])).unwrap();
    assert_eq!(text.matches("func.func @").count(), 2 * FUNCTIONS);
    alike(&format!("module {{{}\n}}", module(&[]))).unwrap();
}

#[test]
fn so_does_what_stands_between_functions() {
    let extras = [
        "\n%top = arith.constant 1 : i8\n\"a.use\"(%top) : (i8) -> ()",
        "\nmemref.global @g : memref<2xi8>",
        "\n#late = 3 : i8\nfunc.func private @a() attributes {a.b = #a.c<#late>}",
        "\nfunc.func private @a() attributes {a.b = #a.c<#early>, a.d = #early} loc(\"here\")",
        "\nfunc.func private @a() loc(#place)\n#place = loc(\"there\")",
        "\nfunc.func private @a(complex<index>)",
        "\n\"a.text\"() {a = #a.b<\nfunc.func @no()\nfunc.func @neither()\n>} : () -> ()",
    ];
    for extra in extras {
        alike(&module(&[(0, "#early = 2 : i8"), (400, extra)])).unwrap();
    }
    alike(&module(&[(100, "\nmodule @inner {"), (450, "\n}")])).unwrap();
}

#[test]
fn the_first_error_is_the_same() {
    let (unread, unverified) = ("\nfunc.func @a() { %x = }", "\nfunc.func @b() -> i8 { return }");
    let error = alike(&module(&[(200, unverified), (300, unread), (500, "\nfunc.func @c(")])).unwrap_err();
    assert!(error.contains("expected a statement"), "{error}");
    let error = alike(&module(&[(200, unverified), (500, "\nfunc.func @c() { func.call @d() : () -> ()  return }")]));
    assert_eq!(error.unwrap_err().matches("error: ").count(), 2);
    assert!(alike(&module(&[(500, "\nfunc.func private @f1()")])).unwrap_err().contains("defined twice"));
}
