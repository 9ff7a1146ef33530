// Nothing is imported under its own name, and the prelude's names mean something else.
#![allow(dead_code, non_camel_case_types)]

use kirin_core::{Statement as Declare, Value as Ssa};
use kirin_fold::{Zero as Nought, folder as rules};

struct Option;
struct Result;
struct Vec;
struct Box;
struct String;
struct Some;
struct None;
struct Ok;
struct Err;
trait Clone {}
trait Into {}
trait Default {}

#[derive(kirin_core::Attribute, std::clone::Clone, std::default::Default)]
enum Mode {
    #[default]
    Fast,
}

#[kirin_core::dialect(name = "toy", statements(Add), folders(ADD))]
struct Toy;

#[derive(Declare)]
#[statement(pure, format = "$draft, $parts ($rest)? : type($scope)")]
#[statement(meaning = |a: kirin_core::Int, b: kirin_core::Int, _: kirin_core::meaning::Variadic<kirin_core::Int>| a + b)]
struct Add {
    #[operand(T: kirin_core::constraint::IntLike)]
    draft: Ssa,
    #[operand(T)]
    parts: Ssa,
    #[operand(T)]
    rest: std::vec::Vec<Ssa>,
    #[attribute(default)]
    r#type: Mode,
    #[result(T)]
    scope: Ssa,
}

static ADD: kirin_fold::StaticFolder<Add> = rules![|site: kirin_fold::Any, _: Nought| site];

fn main() {
    assert_eq!(kirin_core::Group::new().with::<Toy>().name_of::<Add>(), std::option::Option::Some("toy.add"));
}
