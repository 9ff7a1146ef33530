//! What a declaration says of its regions and its parent.

use kirin_core::prelude::*;

#[dialect(name = "nest", requires(kirin_dialects::cf::Cf), statements(Fold, Task, Give))]
struct Nest;

#[derive(Statement)]
#[statement(format = "$items, $state : type($items) (, type($state))? $body", traits(traits::SingleBlock))]
struct Fold {
    #[operand(T: IntLike)]
    items: Value,
    #[operand]
    state: Vec<Value>,
    #[region(takes(Type::INDEX, T.element(), state), yields(state))]
    body: Region,
}

#[derive(Statement)]
#[statement(isolated, format = "$input : type($input) -> type($result) $body", parents(kirin_core::builtin::Module))]
struct Task {
    #[operand]
    input: Value,
    #[result]
    result: Value,
    #[region(takes(input), yields(result))]
    body: Region,
}

#[derive(Statement)]
#[statement(terminator, format = "($values : type($values))?", traits(traits::Yield), parents(Fold, Task))]
struct Give {
    #[operand]
    values: Vec<Value>,
}

fn read(text: &str) -> Result<Ir, Error> {
    let inputs = r#"%v, %s = "t.read"() : () -> (vector<2xi8>, f32)"#;
    Ir::parse(&Group::new().with::<Nest>().allow_unknown(true), &format!("{inputs}\n{text}"))
}

fn fold(body: &str) -> Result<Ir, Error> {
    read(&format!("nest.fold %v, %s : vector<2xi8>, f32 {{ {body} }}"))
}

fn message(outcome: Result<Ir, Error>) -> String {
    outcome.unwrap_err().message().to_owned()
}

#[test]
fn a_region_takes_and_yields_what_is_declared() {
    let header = "^entry(%i: index, %x: i8, %sum: f32):";
    kirin_tests::assert_round_trip(&fold(&format!("{header} nest.give %sum : f32")).unwrap());
    assert_eq!(
        message(fold("^entry(%x: i8): nest.give %s : f32")),
        "`nest.fold`: region `body` takes (i8), where (index, i8, f32) is expected"
    );
    assert_eq!(
        message(fold(&format!("{header} nest.give %x, %sum : i8, f32"))),
        "`nest.fold`: region `body` yields (i8, f32), where (f32) is expected"
    );
    assert_eq!(
        message(fold(&format!(r#"{header} "t.stop"() : () -> ()"#))),
        "`nest.fold`: region `body` must end in a terminator that yields"
    );
    assert_eq!(message(fold("")), "`nest.fold`: region `body` needs a block");
}

#[test]
fn every_exit_of_an_isolated_region_is_checked() {
    let task = |second: &str| {
        read(&format!(
            "%r = nest.task %s : f32 -> f32 {{
             ^entry(%x: f32): %c = arith.constant true  cf.cond_br %c, ^a, ^b
             ^a: nest.give %x : f32
             ^b: nest.give {second} }}"
        ))
    };
    let ir = task("%x : f32").unwrap();
    ir.root().children().last().unwrap().body().verify_type().unwrap();
    let error = task("%c : i1").unwrap_err().to_string();
    assert!(
        error.contains("yields (i1), where (f32) is expected") && error.contains(":5:18: note: it yields here"),
        "{error}"
    );
}

#[test]
fn a_statement_stands_only_in_its_parents() {
    assert_eq!(message(read("nest.give")), "`nest.give`: it must stand directly in `nest.fold` or `nest.task`");
    let task = "%r = nest.task %s : f32 -> f32 { ^entry(%y: f32): nest.give %y : f32 }";
    assert_eq!(
        message(fold(&format!("^entry(%i: index, %x: i8, %sum: f32): {task} nest.give %r : f32"))),
        "`nest.task`: it must stand directly in `builtin.module`"
    );
}
