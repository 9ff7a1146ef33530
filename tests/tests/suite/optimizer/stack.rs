//! No pass may let the stack grow without bound.

use kirin_dialects::memref::Alloca;
use kirin_fold::prelude::*;
use kirin_tests::{count, optimize, run};

const FIXED: &str = "%cells = memref.alloca() : memref<8xindex>
    %row = memref.cast %cells : memref<8xindex> to memref<?xindex>";
const DYNAMIC: &str = "%one = arith.constant 1 : index
    %length = arith.addi %i, %one : index
    %row = memref.alloca(%length) : memref<?xindex>";
const FOREIGN: &str = r#"%row = "other.alloca"() : () -> memref<?xindex>"#;

const CALL: &str = "%r = func.call @scratch(%i) : (index) -> index";
const IN_A_BRANCH_LOOP: &str = "cf.br ^head(%zero : index)
  ^head(%i: index):
    CALL
    %next = arith.addi %r, %one : index
    %goes_on = arith.cmpi slt, %next, %n : index
    cf.cond_br %goes_on, ^head(%next : index), ^end
  ^end:";

/// Inlines a callee that makes `%row` by `allocation` into `body`.
fn inlined(allocation: &str, body: &str) -> Ir {
    let text = format!(
        "func.func private @scratch(%i: index) -> index {{
           {allocation}
           memref.store %i, %row[%i] : memref<?xindex>
           %r = memref.load %row[%i] : memref<?xindex>
           return %r : index
         }}
         func.func @f(%n: index) -> index {{
           %zero = arith.constant 0 : index
           %one = arith.constant 1 : index
           {}
           return %n : index
         }}",
        body.replace("CALL", CALL)
    );
    let ir = optimize(&text, &[Pass::Inline]);
    if allocation != FOREIGN {
        assert_eq!(run(&ir.to_string(), "f(3)"), "3");
    }
    ir
}

fn in_loop(body: &str) -> String {
    format!("scf.for %i = %zero to %n step %one {{ {body} }}")
}

#[test]
fn a_buffer_of_fixed_size_moves_to_the_entry_and_serves_every_call() {
    for body in [in_loop("CALL"), in_loop("CALL") + &in_loop("CALL"), IN_A_BRANCH_LOOP.into()] {
        let ir = inlined(FIXED, &body);
        assert_eq!((count(&ir, "func.call"), count(&ir, "memref.alloca")), (0, 1), "{ir}");
        let allocation = ir.root().walk().find(|stmt| stmt.is::<Alloca>()).unwrap();
        assert_eq!(allocation.parent_block(), allocation.ir().body_block());
    }
}

#[test]
fn a_call_stays_where_its_buffers_would_pile_up() {
    let parallel = "scf.parallel (%i) = (%zero) to (%n) step (%one) { CALL }";
    let recursive = "%i = arith.subi %n, %one : index CALL
        %goes_on = arith.cmpi sgt, %r, %zero : index
        scf.if %goes_on { %inner = func.call @f(%r) : (index) -> index }";
    for (allocation, body) in [
        (DYNAMIC, &*in_loop("CALL")),
        (DYNAMIC, IN_A_BRANCH_LOOP),
        (FOREIGN, IN_A_BRANCH_LOOP),
        (FIXED, parallel),
        (FIXED, recursive),
    ] {
        let ir = inlined(allocation, body);
        assert!(ir.to_string().contains("call @scratch"), "{ir}");
    }
}

#[test]
fn a_call_that_runs_once_for_each_scope_is_inlined() {
    for body in ["%i = arith.constant 2 : index CALL".into(), in_loop("memref.alloca_scope { CALL }")] {
        assert_eq!(count(&inlined(DYNAMIC, &body), "func.call"), 0);
    }
}
