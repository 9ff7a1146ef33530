// RUN: kirin-opt %s --int-range-optimizations --check-rewrites --validate | FileCheck %s

// The folds, with the ranges that cross blocks and calls.

func.func private @use(i32)

// The counter is below 100 in the body, so the minimum is the counter.
// CHECK-LABEL: func @counter(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.constant 1 : i32
// CHECK-NEXT:    %2 = arith.constant 100 : i32
// CHECK-NEXT:    cf.br ^bb1(%0 : i32)
// CHECK-NEXT:  ^bb1(%3: i32):
// CHECK-NEXT:    %4 = arith.cmpi ne, %3, %2 : i32
// CHECK-NEXT:    cf.cond_br %4, ^bb2, ^bb3
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @use(%3) : (i32) -> ()
// CHECK-NEXT:    %5 = arith.addi %3, %1 : i32
// CHECK-NEXT:    cf.br ^bb1(%5 : i32)
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    return
func.func @counter() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  cf.br ^head(%c0 : i32)
^head(%i: i32):
  %more = arith.cmpi ult, %i, %c100 : i32
  cf.cond_br %more, ^body, ^exit
^body:
  %clamped = arith.minui %i, %c100 : i32
  call @use(%clamped) : (i32) -> ()
  %next = arith.addi %i, %c1 : i32
  cf.br ^head(%next : i32)
^exit:
  return
}

// Its one caller passes a byte.
// CHECK-LABEL: private @is_small(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    return %0 : i1
func.func private @is_small(%x: i32) -> i1 {
  %c256 = arith.constant 256 : i32
  %r = arith.cmpi ult, %x, %c256 : i32
  return %r : i1
}

// CHECK-LABEL: func @passes_a_byte(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    %1 = arith.extui %arg0 : i8 to i32
// CHECK-NEXT:    %2 = call @is_small(%1) : (i32) -> i1
// CHECK-NEXT:    return %0 : i1
func.func @passes_a_byte(%a: i8) -> i1 {
  %wide = arith.extui %a : i8 to i32
  %r = call @is_small(%wide) : (i32) -> i1
  return %r : i1
}
