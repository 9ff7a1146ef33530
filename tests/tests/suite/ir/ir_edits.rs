use kirin_core::prelude::*;
use kirin_core::{Definition, ValueMap};
use kirin_dialects::arith::{AddI, MulI, Overflow, SubI};
use kirin_dialects::func::{Func, Return};
use kirin_tests::{assert_round_trip, group, parse};

const TEXT: &str = r#"func.func @f(%x: i8, %y: i8) -> i8 {
  %a = arith.addi %x, %y : i8
  "t.scope"() ({
    %in = arith.subi %a, %x : i8
    "t.use"(%in) : (i8) -> ()
  }) : () -> ()
  %b = arith.muli %a, %y : i8
  return %b : i8
}"#;

/// Runs `test` on the function's IR, with its statements and arguments.
fn with_function(test: impl FnOnce(&mut Ir, [Stmt; 4], [Value; 2])) -> Ir {
    let mut module = parse(TEXT);
    let ir = module.nested_mut().next().unwrap();
    let stmts: Vec<Stmt> = ir.root().children().map(StmtRef::id).collect();
    let arguments: Vec<Value> = ir.arguments(ir.body_block().unwrap()).collect();
    test(ir, stmts.try_into().unwrap(), arguments.try_into().unwrap());
    module
}

fn names<'a>(stmts: impl Iterator<Item = StmtRef<'a>>) -> String {
    stmts.map(|stmt| stmt.name().rsplit('.').next().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn navigates_parents_and_siblings() {
    with_function(|ir, [add, scope, mul, _], [x, _]| {
        let inner = ir.stmt(scope).children().next().unwrap();
        assert_eq!(names(inner.ancestors()), "subi scope func");
        assert_eq!((ir.stmt(scope).prev().unwrap().id(), ir.stmt(scope).next().unwrap().id()), (add, mul));
        assert_eq!(ir.stmt(add).prev(), None);
        assert_eq!(inner.parent_region(), ir.stmt(scope).regions().next());
        assert_eq!(ir.definition(x), Definition::Argument(ir.body_block().unwrap(), 0));
        assert_eq!(inner.location().to_string(), "<input>:4:11");
    });
}

#[test]
fn walks_in_every_order() {
    with_function(|ir, _, _| {
        let walk = || ir.root().walk();
        assert_eq!(names(walk()), "func addi scope subi use muli return");
        assert_eq!(names(walk().reverse()), "func return muli scope use subi addi");
        assert_eq!(names(walk().region_first()), "addi subi use scope muli return func");
        assert_eq!(names(walk().reverse().region_first().without_self()), "return muli use subi scope addi");
    });
}

#[test]
fn inserts_detaches_and_moves() {
    let module = with_function(|ir, [add, _, mul, _], [x, y]| {
        ir.insert(Position::Before(add), SubI::new(x, y)).unwrap();
        let after = ir.insert(Position::After(add), MulI::new(x, SubI::new(y, x))).unwrap();
        assert_eq!(ir.stmt(after).location().to_string(), ir.stmt(add).location().to_string());
        ir.detach(mul);
        assert!(ir.stmt(mul).parent_block().is_none() && ir.verify().is_err());
        ir.move_stmt(mul, Position::After(after)).unwrap();
        assert_eq!(names(ir.root().children()), "subi addi subi muli muli scope return");
    });
    assert_round_trip(&module);
}

#[test]
fn delete_is_refused_while_results_are_used() {
    with_function(|ir, [add, scope, mul, _], [x, _]| {
        assert!(ir.delete(add).unwrap_err().message().contains("while its result is used"));
        ir.delete(scope).unwrap();
        ir.drop_references(mul);
        ir.delete(add).unwrap();
        assert!(!ir.has_stmt(add) && !ir.is_used(x) && ir.verify().is_err());
    });
}

#[test]
fn replace_checks_number_and_types() {
    let module = with_function(|ir, [add, _, mul, _], [x, y]| {
        let bit = ir.emit(Position::Before(add), Constant::from(true)).unwrap();
        assert!(ir.replace(add, &[bit]).is_err() && ir.replace(add, &[x, y]).is_err());
        ir.replace(add, &[x]).unwrap();
        let new = ir.create(SubI::new(y, y)).unwrap();
        ir.replace_by(mul, new).unwrap();
        assert_eq!(names(ir.root().children()), "constant scope subi return");
    });
    assert_round_trip(&module);
}

#[test]
fn copies_with_other_operands_attributes_and_regions() {
    let module = with_function(|ir, [add, scope, _, _], [x, y]| {
        let draft = ir.stmt(add).to_draft().with_operands([y, y]).with_attribute("overflowFlags", &Overflow::NSW);
        let copy = ir.insert(Position::After(add), draft).unwrap();
        let AddI { lhs, overflow, .. } = ir.stmt(copy).cast().unwrap();
        assert_eq!((lhs, overflow), (y, Overflow::NSW));

        let swap = || [(x, y)].into_iter().collect::<ValueMap>();
        let original = ir.stmt(scope).regions().next().unwrap();
        let region = ir.copy_region(original, &mut swap()).unwrap();
        let twin = ir.insert(Position::After(scope), ir.stmt(scope).to_draft().with_regions([region])).unwrap();
        assert!(ir.stmt(scope).is_structurally_equal(ir.stmt(twin), &mut swap()));
        assert!(!ir.stmt(scope).is_structurally_equal(ir.stmt(twin), &mut ValueMap::new()));
    });
    assert_round_trip(&module);
}

#[test]
fn builds_a_function_from_nothing() {
    let (mut module, i8) = (Ir::new(&group()), Type::int(8));
    let signature = Type::function(vec![i8.clone()], vec![i8.clone()]);
    let function =
        module.insert(Position::End(module.body_block().unwrap()), Func::new("twice".into(), signature)).unwrap();
    let body = module.stmt(function).cast::<Func>().unwrap().body;
    let ir = module.body_mut(function);
    let entry = ir.append_block(body, [i8.clone()]);
    let x = ir.arguments(entry).next().unwrap();
    ir.insert(Position::End(entry), Return::new([MulI::new(x, Constant::number(&i8, 2).unwrap())])).unwrap();
    let expected =
        "func.func @twice(%x: i8) -> i8 { %c = arith.constant 2 : i8 %y = arith.muli %x, %c : i8 return %y : i8 }";
    assert!(module.root().is_structurally_equal(parse(expected).root(), &mut ValueMap::new()));
}

#[test]
#[should_panic(expected = "this statement has been deleted")]
fn a_stale_handle_is_detected() {
    with_function(|ir, [_, scope, _, _], _| {
        ir.delete(scope).unwrap();
        ir.stmt(scope);
    });
}

#[test]
#[should_panic(expected = "this value belongs to another function or module")]
fn a_value_of_another_function_is_detected() {
    with_function(|_, _, [x, _]| drop(with_function(|other, [add, ..], _| other.set_operand(add, 0, x))));
}
