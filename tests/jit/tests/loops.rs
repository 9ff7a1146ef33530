//! A user's own loops run as machine code, by their `Control` alone.

use kirin_dialects::memref::{MemRef, Window};
use kirin_fold::prelude::*;
use kirin_jit::Jit;

#[dialect(name = "own", statements(Scan, Repeat, Each, Next))]
struct Own;

#[derive(Statement)]
#[statement(format = "$count from $start : type($start) -> type($results) $body", implements(Control))]
struct Scan {
    #[operand(= Type::INDEX)]
    count: Value,
    #[operand]
    start: Vec<Value>,
    #[result]
    results: Vec<Value>,
    #[region(takes(Type::INDEX, start), yields(results))]
    body: Region,
}

impl Control for Scan {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        frame.run_counted_loop(self.count, self.body)
    }
}

/// It sets its counter on the way out too.
#[derive(Statement)]
#[statement(format = "$count, $start : type($start) $body", implements(Control))]
struct Repeat {
    #[operand(= Type::INDEX)]
    count: Value,
    #[operand(T: AnyType)]
    start: Value,
    #[result(T)]
    result: Value,
    #[region(takes(Type::INDEX, T), yields(result))]
    body: Region,
}

impl Control for Repeat {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let flow = frame.run_counted_loop(self.count, self.body)?;
        let ir = frame.stmt().body();
        if let (Flow::Next, Some(counter)) = (&flow, ir.arguments(ir.entry_block(self.body).unwrap()).next()) {
            frame.set_datum(counter, Int::new(64, 0).into());
        }
        Ok(flow)
    }
}

/// It looks into a buffer.
#[derive(Statement)]
#[statement(format = "$cells : type($cells) $body", implements(Control))]
struct Each {
    #[operand(B: MemRef, reads)]
    cells: Value,
    #[region(takes())]
    body: Region,
}

impl Control for Each {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let is_empty = frame.decide::<Window>(self.cells)?.sizes() == [0];
        Ok(if is_empty || frame.yielded().is_some() { Flow::Next } else { Flow::Enter(self.body) })
    }
}

#[derive(Statement)]
#[statement(pure, terminator, format = "($values : type($values))?", traits(traits::Yield))]
struct Next {
    #[operand]
    values: Vec<Value>,
}

fn parse(text: &str) -> Ir {
    Ir::parse(&kirin_dialects::all().with::<Own>(), text).unwrap()
}

#[test]
fn a_counted_loop_carries_several_values() {
    let ir = parse(
        "func.func @fibonacci(%out: memref<?xi16>, %n: index) -> i16 {
          %one = arith.constant 1 : i16
          %last:2 = own.scan %n from %one, %one : i16, i16 -> i16, i16 {
          ^body(%i: index, %a: i16, %b: i16):
            memref.store %a, %out[%i] : memref<?xi16>
            %sum = arith.addi %a, %b : i16
            own.next %b, %sum : i16, i16
          }
          return %last#0 : i16
        }",
    );
    let compiled = Jit::new(&ir).unwrap().function::<fn(&mut [i16], usize) -> i16>("fibonacci").unwrap();
    let mut cells = [0; 5];
    assert_eq!(compiled.call(&mut cells[..], 0).unwrap(), 1);
    assert_eq!(compiled.call(&mut cells[..], 5).unwrap(), 8);
    assert_eq!(cells, [1, 1, 2, 3, 5]);

    let int = |number: i16| Datum::from(Int::new(16, number.into()));
    let window = Window::from_cells([0; 5].map(int));
    let results = Interpreter::new(&ir).call("fibonacci", [window.clone().into(), Int::new(64, 5).into()]).unwrap();
    assert_eq!(results, [int(8)]);
    assert_eq!(window.cells().unwrap(), cells.map(int));
}

#[test]
fn a_write_that_nothing_sees_does_not_stop_the_trace() {
    let ir = parse(
        "func.func @shift(%x: i8, %n: index) -> i8 {
          %r = own.repeat %n, %x : i8 {
          ^body(%trip: index, %y: i8):
            %double = arith.addi %y, %y : i8
            own.next %double : i8
          }
          return %r : i8
        }",
    );
    assert_eq!(Jit::new(&ir).unwrap().function::<fn(i8, usize) -> i8>("shift").unwrap().call(5, 3).unwrap(), 40);
}

#[test]
fn both_back_ends_say_why_a_loop_cannot_be_traced() {
    let ir = parse("func.func @f(%cells: memref<?xi8>) { own.each %cells : memref<?xi8> { own.next }  return }");
    let in_jit = Jit::new(&ir).and_then(|jit| jit.dynamic_function("f")).err().unwrap();
    for error in [in_jit, kirin_native::to_llvm(&ir).unwrap_err()] {
        assert!(error.to_string().contains("it reads a `memref<?xi8>`, which is no number"), "{error}");
    }
}
