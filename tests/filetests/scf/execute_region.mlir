// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `scf.execute_region`.

func.func private @effect()
func.func private @read() -> i32

// CHECK-LABEL: func @one_block(
// CHECK-NEXT:    %0 = call @read() : () -> i32
// CHECK-NEXT:    return %0 : i32
func.func @one_block() -> i32 {
  %r = scf.execute_region -> i32 {
    %x = func.call @read() : () -> i32
    scf.yield %x : i32
  }
  return %r : i32
}

// The region stays, but a result that comes from outside need not pass through it.
// CHECK-LABEL: func @results(
// CHECK-NEXT:    scf.execute_region no_inline {
// CHECK-NEXT:      func.call @effect() : () -> ()
// CHECK-NEXT:      scf.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    return %arg0 : i32
func.func @results(%x: i32) -> i32 {
  %r = scf.execute_region -> i32 no_inline {
    func.call @effect() : () -> ()
    scf.yield %x : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @into_blocks(
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : i32)
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %0 = call @read() : () -> i32
// CHECK-NEXT:    cf.br ^bb2(%0 : i32)
// CHECK-NEXT:  ^bb2(%1: i32):
// CHECK-NEXT:    return %1 : i32
func.func @into_blocks(%c: i1, %x: i32) -> i32 {
  %r = scf.execute_region -> i32 {
    cf.cond_br %c, ^read, ^keep
  ^read:
    %y = func.call @read() : () -> i32
    scf.yield %y : i32
  ^keep:
    scf.yield %x : i32
  }
  return %r : i32
}
