// RUN: kirin-opt %s --unroll --allow-unregistered-dialect --check-rewrites --validate | FileCheck %s

// Loops of known length are unrolled.

func.func private @use(i32)

// CHECK-LABEL: func @nested_counted_loops(
// CHECK-NEXT:    %0 = arith.constant 100 : i8
// CHECK-NEXT:    %1 = arith.constant 113 : i8
// CHECK-NEXT:    %2 = arith.constant 126 : i8
// CHECK-NEXT:    %3 = arith.constant 0 : index
// CHECK-NEXT:    %4 = arith.constant 2 : index
// CHECK-NEXT:    "t.gate"(%0, %3) : (i8, index) -> ()
// CHECK-NEXT:    "t.gate"(%0, %4) : (i8, index) -> ()
// CHECK-NEXT:    %5 = arith.muli %arg0, %arg0 : i8
// CHECK-NEXT:    "t.gate"(%1, %3) : (i8, index) -> ()
// CHECK-NEXT:    "t.gate"(%1, %4) : (i8, index) -> ()
// CHECK-NEXT:    %6 = arith.muli %5, %5 : i8
// CHECK-NEXT:    "t.gate"(%2, %3) : (i8, index) -> ()
// CHECK-NEXT:    "t.gate"(%2, %4) : (i8, index) -> ()
// CHECK-NEXT:    %7 = arith.muli %6, %6 : i8
// CHECK-NEXT:    return %7 : i8
func.func @nested_counted_loops(%x: i8) -> i8 {
  %low = arith.constant 100 : i8
  %high = arith.constant 127 : i8
  %step = arith.constant 13 : i8
  %r = scf.for %i = %low to %high step %step iter_args(%last = %x) -> i8 : i8 {
    affine.for %j = 0 to 3 step 2 {
      "t.gate"(%i, %j) : (i8, index) -> ()
    }
    %next = arith.muli %last, %last : i8
    scf.yield %next : i8
  }
  return %r : i8
}

// CHECK-LABEL: func @loop_of_branches(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.constant 1 : i32
// CHECK-NEXT:    %2 = arith.constant 2 : i32
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    call @use(%2) : (i32) -> ()
// CHECK-NEXT:    return
func.func @loop_of_branches() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  cf.br ^body(%c0 : i32)
^body(%i: i32):
  call @use(%i) : (i32) -> ()
  %next = arith.addi %i, %c1 : i32
  %more = arith.cmpi ult, %next, %c3 : i32
  cf.cond_br %more, ^body(%next : i32), ^exit
^exit:
  return
}
