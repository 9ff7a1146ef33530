//! The API of the JIT, and each way in which a run can fail. CI also runs these under valgrind.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use kirin_core::interp::Failure;
use kirin_core::meaning::FaultKind;
use kirin_core::prelude::*;
use kirin_dialects::memref::{MemRef, Window};
use kirin_jit::{Function, Jit};

#[dialect(name = "t", statements(Reverse, Name, Join, Length, Broken))]
struct Test;

/// Reverses a buffer in place.
#[derive(Statement)]
#[statement(format = "$buffer : type($buffer)", meaning = reverse)]
struct Reverse {
    #[operand(MemRef)]
    buffer: Value,
}

fn reverse(window: Window) -> Result<(), Fault> {
    let size = window.sizes()[0];
    let cells = (0..size).map(|index| window.read(&[index])).collect::<Result<Vec<_>, _>>()?;
    (0..size).rev().zip(cells).try_for_each(|(index, cell)| window.write(&[index], cell))
}

#[derive(Statement)]
#[statement(pure, format = "$number : type($result)", meaning = |number: Int| Datum::from(kirin_core::Object::new(number.to_string())))]
struct Name {
    #[operand(= Type::INDEX)]
    number: Value,
    #[result]
    result: Value,
}

fn text(datum: &Datum) -> &str {
    datum.downcast_ref::<String>().unwrap()
}

#[derive(Statement)]
#[statement(pure, format = "$left, $right : type($result)", meaning = |a: Datum, b: Datum| kirin_core::Object::new([text(&a), text(&b)].concat()))]
struct Join {
    #[operand(T: AnyType)]
    left: Value,
    #[operand(T)]
    right: Value,
    #[result(T)]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, format = "$input : type($input)", meaning = |input: Datum| Int::new(64, text(&input).len() as i128))]
struct Length {
    #[operand]
    input: Value,
    #[result(= Type::INDEX)]
    result: Value,
}

#[derive(Statement)]
#[statement(format = "", meaning = || -> () { panic!("a bug") })]
struct Broken {}

fn parse(text: &str) -> Ir {
    Ir::parse(&kirin_dialects::all().with::<Test>().allow_unknown(true), text).unwrap()
}

fn jit(text: &str) -> Jit {
    Jit::new(&parse(text)).unwrap()
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(outcome: Result<T, Failure>, message: &str, lines: &[usize]) {
    let failure = outcome.unwrap_err();
    assert!(failure.fault().message().contains(message), "{failure}");
    assert_eq!(
        Vec::from_iter(failure.trace().iter().map(|place| place.line_and_column().unwrap().0)),
        lines,
        "{failure}"
    );
}

const SCALE: &str = "func.func @scale(%from: memref<?xf64>, %to: memref<?xf64>, %count: index, %by: f64) {
  affine.for %i = 0 to %count {
    %x = memref.load %from[%i] : memref<?xf64>
    %y = arith.mulf %x, %by : f64
    memref.store %y, %to[%i] : memref<?xf64>
  }
  return
}";

#[test]
fn slices_are_lent_and_their_bounds_checked() {
    let scale = jit(SCALE).function::<fn(&[f64], &mut [f64], usize, f64)>("scale").unwrap();
    let mut to = vec![0.0; 3];
    scale.call(&[1.0, 2.0, 3.0], &mut to, 3, 0.5).unwrap();
    assert_eq!(to, [0.5, 1.0, 1.5]);
    assert_fails(scale.call(&[4.0; 4], &mut to, 4, 1.0), "the index [3] is out of bounds for the sizes [3]", &[5]);
    assert_eq!(to, [4.0; 3]);
    assert_fails(scale.call(&[], &mut to, 1, 1.0), "out of bounds", &[3]);
    let writes_shared = jit(SCALE).function::<fn(&[f64], &[f64], usize, f64)>("scale").unwrap();
    assert_fails(writes_shared.call(&[1.0], &[2.0], 1, 1.0), "for reading only", &[5]);
}

#[test]
fn a_signature_is_checked() {
    let error = jit(SCALE).function::<fn(&[f32], &mut [f64], usize, f64)>("scale").unwrap_err();
    assert!(error.message().ends_with("it takes (memref<?xf64>, memref<?xf64>, index, f64), but the Rust signature says ([f32], [f64], usize, f64)"), "{error}");
    assert!(
        jit(SCALE)
            .function::<fn(&[f64], &mut [f64], usize, f64) -> bool>("scale")
            .unwrap_err()
            .message()
            .contains("it gives ()")
    );
    assert_eq!(jit(SCALE).function::<fn()>("other").unwrap_err().message(), "there is no function `@other`");
}

#[test]
fn a_slice_takes_the_shape_of_its_memref() {
    let jit = jit("func.func @row(%m: memref<?x?xi8>, %i: index) -> (memref<?xi8, strided<[1], offset: ?>>, index) {
      %one = index.constant 1
      %columns = memref.dim %m, %one : memref<?x?xi8>
      %row = memref.subview %m[%i, 0] [1, %columns] [1, 1] : memref<?x?xi8> to memref<?xi8, strided<[1], offset: ?>>
      return %row, %columns : memref<?xi8, strided<[1], offset: ?>>, index
    }
    func.func @fixed(%m: memref<?x4xi8>) { return }");
    let row = jit.function::<fn(&[i8], usize) -> (Vec<i8>, usize)>("row").unwrap();
    let cells = [1, 2, 3, 4, 5, 6];
    assert_eq!(row.call((&cells, [2, 3]), 1).unwrap(), (vec![4, 5, 6], 3));
    assert_fails(row.call((&cells, [2, 3]), 2), "the view is out of bounds", &[4]);
    assert_fails(row.call((&cells, [2, 4]), 0), "a slice of 6 cells, with the sizes [2, 4], cannot be", &[1]);
    assert_fails(row.call(&cells, 0), "cannot be a `memref<?x?xi8>`", &[1]);
    let fixed = jit.function::<fn(&[i8])>("fixed").unwrap();
    fixed.call(&[0; 8]).unwrap();
    assert_fails(fixed.call(&cells), "cannot be a `memref<?x4xi8>`", &[7]);
}

#[test]
fn faults_have_the_places_and_words_of_the_interpreter() {
    let text = r#"func.func @inner(%a: i32, %b: i32) -> i32 {
      %q = arith.floordivsi %a, %b : i32
      %r = arith.remsi %q, %a : i32
      %differs = arith.cmpi ne, %a, %b : i32
      cf.assert %differs, "equal"
      return %r : i32
    }
    func.func @f(%a: i32, %b: i32) -> i32 {
      %r = call @inner(%a, %b) : (i32, i32) -> i32
      return %r : i32
    }"#;
    let ir = parse(text);
    let f = Jit::new(&ir).unwrap().function::<fn(i32, i32) -> i32>("f").unwrap();
    for (a, b) in [(1, 0), (0, 1), (i32::MIN, -1), (3, 3)] {
        let expected =
            Interpreter::new(&ir).call("f", [a, b].map(|number| Int::new(32, number.into()).into())).unwrap_err();
        assert_eq!(f.call(a, b).unwrap_err().to_string(), expected.to_string());
    }
    assert_eq!(f.call(-7, 2).unwrap(), -4);
}

#[test]
fn a_buffer_cannot_be_used_after_its_life() {
    let jit = jit("memref.global @kept : memref<memref<?xi64>> = uninitialized
    func.func @local() -> memref<2xi64> { %m = memref.alloca() : memref<2xi64>  return %m : memref<2xi64> }
    func.func @freed(%twice: i1, %i: index) -> i64 {
      %m = memref.alloc() : memref<2xi64>
      memref.dealloc %m : memref<2xi64>
      %successor = memref.alloc() : memref<2xi64>
      scf.if %twice { memref.dealloc %m : memref<2xi64> }
      %x = memref.load %m[%i] : memref<2xi64>
      return %x : i64
    }
    func.func @escaped(%i: index) -> i64 {
      %m = call @local() : () -> memref<2xi64>
      %x = memref.load %m[%i] : memref<2xi64>
      return %x : i64
    }
    func.func @swap(%new: memref<?xi64>, %reads: i1, %i: index) {
      %kept = memref.get_global @kept : memref<memref<?xi64>>
      %old = memref.load %kept[] : memref<memref<?xi64>>
      memref.store %new, %kept[] : memref<memref<?xi64>>
      scf.if %reads { %x = memref.load %old[%i] : memref<?xi64> }
      return
    }");
    let freed = jit.function::<fn(bool, usize) -> i64>("freed").unwrap();
    assert_fails(freed.call(false, 0), "the buffer has been freed", &[8]);
    assert_fails(freed.call(true, 0), "the buffer is freed twice", &[7]);
    assert_fails(jit.function::<fn(usize) -> i64>("escaped").unwrap().call(0), "the buffer has been freed", &[13]);
    let swap = jit.function::<fn(&[i64], bool, usize)>("swap").unwrap();
    assert_fails(swap.call(&vec![1; 4], true, 0), "the memref is poison", &[20]);
    assert_fails(swap.call(&vec![1; 4], true, 0), "the buffer has been freed", &[20]);
}

#[test]
fn a_view_that_lies_reaches_nothing_else() {
    let jit = jit("func.func @peek(%m: memref<?xi8>, %offset: index, %stride: index, %i: index) -> i8 {
      %v = memref.reinterpret_cast %m to offset: [%offset], sizes: [1000], strides: [%stride] : memref<?xi8> to memref<1000xi8, strided<[?], offset: ?>>
      %x = memref.load %v[%i] : memref<1000xi8, strided<[?], offset: ?>>
      return %x : i8
    }
    func.func @widen(%m: memref<1xi8>, %i: index) -> i64 {
      %v = memref.memory_space_cast %m : memref<1xi8> to memref<1xi64, 1>
      %x = memref.load %v[%i] : memref<1xi64, 1>
      return %x : i64
    }
    func.func @allocate(%size: index) { %m = memref.alloc(%size) : memref<?xi64>  return }");
    let peek = jit.function::<fn(&[i8], i64, i64, i64) -> i8>("peek").unwrap();
    assert_eq!(peek.call(&[1, 2, 3], 2, -1, 1).unwrap(), 2);
    for (offset, stride, index) in [(0, 1, 3), (-1, 1, 0), (0, i64::MAX, 3), (0, 1, -1)] {
        assert_fails(peek.call(&[1, 2, 3], offset, stride, index), "out of bounds", &[3]);
    }
    assert_fails(
        jit.function::<fn(&[i8], usize) -> i64>("widen").unwrap().call(&[1], 0),
        "cells of another type",
        &[8],
    );
    let allocate = jit.function::<fn(i64)>("allocate").unwrap();
    assert_fails(allocate.call(-1), "a size is negative", &[11]);
    assert_fails(allocate.call(1 << 61), "no memory", &[11]);
}

const COUNT_DOWN: &str = "func.func @down(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %is_done = arith.cmpi eq, %n, %zero : i64
  cf.cond_br %is_done, ^done(%zero : i64), ^again
^again:
  %m = arith.subi %n, %one : i64
  %below = call @down(%m) : (i64) -> i64
  %count = arith.addi %below, %one : i64
  cf.br ^done(%count : i64)
^done(%r: i64):
  return %r : i64
}
func.func @spin() {
  cf.br ^again
^again:
  cf.br ^again
}";

#[test]
fn depth_and_fuel_are_limited() {
    let down = jit(COUNT_DOWN).function::<fn(i64) -> i64>("down").unwrap();
    assert_eq!(down.call(127).unwrap(), 127);
    assert_eq!(down.call(128).unwrap_err().fault().kind(), FaultKind::TooDeep);
    let fueled = jit(COUNT_DOWN).with_fuel(100);
    assert_fails(fueled.function::<fn()>("spin").unwrap().call(), "the fuel is spent", &[17]);
    let down = fueled.function::<fn(i64) -> i64>("down").unwrap();
    assert_eq!(down.call(100).unwrap_err().fault().kind(), FaultKind::OutOfFuel);
    assert_eq!(down.call(5).unwrap(), 5);
}

#[test]
fn the_stack_grows_to_the_depth_that_is_allowed() {
    let down = jit(COUNT_DOWN).with_max_depth(500_000).function::<fn(i64) -> i64>("down").unwrap();
    assert_eq!(down.call(499_999).unwrap(), 499_999);
    assert_eq!(down.call(-1).unwrap_err().fault().kind(), FaultKind::TooDeep);
}

const CALLS_OUT: &str = "func.func private @outside(i32, memref<2xf32>) -> (f32, i1)
func.func @f(%x: i32, %m: memref<2xf32>) -> (f32, i1) {
  %r:2 = call @outside(%x, %m) : (i32, memref<2xf32>) -> (f32, i1)
  return %r#0, %r#1 : f32, i1
}";

type CallsOut = fn(i32, &'static [f32]) -> (f32, bool);

fn calling(closure: impl FnMut(i32, Vec<f32>) -> Result<(f32, bool), Fault> + 'static) -> Function<CallsOut> {
    jit(CALLS_OUT).bind("outside", closure).unwrap().function::<fn(i32, &[f32]) -> (f32, bool)>("f").unwrap()
}

#[test]
fn a_declared_function_is_a_closure() {
    let mut calls = 0;
    let f = calling(move |index, cells| {
        calls += 1;
        if index < 0 { Err(Fault::raised("negative")) } else { Ok((cells[index as usize], calls > 1)) }
    });
    assert_eq!(f.call(1, &[1.5, 2.5]).unwrap(), (2.5, false));
    assert_fails(f.call(-1, &[0.0; 2]), "negative", &[1, 3]);
    assert_fails(f.call(2, &[0.0; 2]), "panicked: index out of bounds", &[1, 3]);
    assert_eq!(f.call(0, &[1.5, 2.5]).unwrap(), (1.5, true));
    assert!(
        jit(CALLS_OUT).bind("outside", |_: i64| 0.0).unwrap_err().message().contains("the Rust signature says (i64)")
    );
    assert_fails(
        jit(CALLS_OUT).function::<fn(i32, &[f32]) -> (f32, bool)>("f").unwrap().call(0, &[0.0; 2]),
        "no closure is bound",
        &[1, 3],
    );
}

#[test]
fn a_closure_cannot_enter_its_own_jit() {
    let own: Rc<OnceCell<Function<CallsOut>>> = Rc::default();
    let was_refused = Rc::new(Cell::new(false));
    let (inner, noted) = (Rc::downgrade(&own), was_refused.clone());
    let f = own.get_or_init(|| {
        calling(move |_, _| {
            noted.set(inner.upgrade().unwrap().get().unwrap().call(0, &[0.0; 2]).is_err());
            Ok((1.0, true))
        })
    });
    assert_eq!(f.call(0, &[0.0; 2]).unwrap(), (1.0, true));
    assert!(was_refused.get());
}

#[test]
fn what_cannot_be_compiled_calls_its_meaning() {
    let jit = jit(r#"func.func @append(%text: !io.text, %i: index) -> !io.text {
      %name = t.name %i : !io.text
      %longer = t.join %text, %name : !io.text
      return %longer : !io.text
    }
    func.func @digits(%n: index) -> index {
      %first = t.name %n : !io.text
      %all, %_ = affine.for %i = 0 to %n iter_args(%text = %first, %old = %first) -> (!io.text, !io.text) {
        %longer = func.call @append(%text, %i) : (!io.text, index) -> !io.text
        affine.yield %longer, %text : !io.text, !io.text
      }
      %length = t.length %all : !io.text
      return %length : index
    }
    func.func @reverse(%m: memref<?xi16>) { t.reverse %m : memref<?xi16>  return }
    func.func @broken() { t.broken  return }
    func.func @unknown() { "io.flush"() : () -> ()  return }"#);
    assert_eq!(jit.function::<fn(usize) -> usize>("digits").unwrap().call(12).unwrap(), 2 + 10 + 2 * 2);
    let mut cells = [1, 2, 3];
    jit.function::<fn(&mut [i16])>("reverse").unwrap().call(&mut cells).unwrap();
    assert_eq!(cells, [3, 2, 1]);
    assert_fails(jit.function::<fn(&[i16])>("reverse").unwrap().call(&cells), "for reading only", &[15]);
    assert_fails(jit.function::<fn()>("broken").unwrap().call(), "panicked: a bug", &[16]);
    let error = jit.function::<fn()>("unknown").unwrap_err();
    assert!(error.message().starts_with("`io.flush`: the JIT cannot run it: it has no meaning"), "{error}");
}
