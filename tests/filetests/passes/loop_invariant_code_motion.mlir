// RUN: kirin-opt %s --loop-invariant-code-motion --allow-unregistered-dialect --check-rewrites | FileCheck %s

// Speculatable statements leave the loops that they do not depend on.

func.func private @use(i32)
func.func private @more() -> i1

// A division by %y may trap, and each freeze may choose anew, so those stay.
// CHECK-LABEL: func @as_far_as_is_safe(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1 = arith.constant 1 : index
// CHECK-NEXT:    %2 = arith.constant 2 : i32
// CHECK-NEXT:    %3 = arith.divsi %arg1, %2 : i32
// CHECK-NEXT:    scf.for %arg4 = %0 to %arg3 step %1 {
// CHECK-NEXT:      %4 = arith.addi %arg4, %arg3 : index
// CHECK-NEXT:      scf.for %arg5 = %0 to %arg3 step %1 {
// CHECK-NEXT:        scf.if %arg0 {
// CHECK-NEXT:          %5 = arith.divsi %arg1, %arg2 : i32
// CHECK-NEXT:          %6 = bit.freeze %arg1 : i32
// CHECK-NEXT:          "t.use"(%3, %4, %5, %6) : (i32, index, i32, i32) -> ()
// CHECK-NEXT:        }
// CHECK-NEXT:      }
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @as_far_as_is_safe(%c: i1, %x: i32, %y: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      scf.if %c {
        %two = arith.constant 2 : i32
        %safe = arith.divsi %x, %two : i32
        %outer = arith.addi %i, %n : index
        %unsafe = arith.divsi %x, %y : i32
        %frozen = bit.freeze %x : i32
        "t.use"(%safe, %outer, %unsafe, %frozen) : (i32, index, i32, i32) -> ()
      }
    }
  }
  return
}

// CHECK-LABEL: func @loop_of_branches(
// CHECK-NEXT:    %0 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT:    cf.br ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    %1 = call @more() : () -> i1
// CHECK-NEXT:    cf.cond_br %1, ^bb1, ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return
func.func @loop_of_branches(%x: i32, %y: i32) {
  cf.br ^loop
^loop:
  %sum = arith.addi %x, %y : i32
  call @use(%sum) : (i32) -> ()
  %again = call @more() : () -> i1
  cf.cond_br %again, ^loop, ^exit
^exit:
  return
}

// Each statement leaves as many loops as its operands allow.
// CHECK-LABEL: func @nested_loops_of_branches(
// CHECK-NEXT:    %0 = arith.muli %arg0, %arg1 : i8
// CHECK-NEXT:    cf.br ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %1 = "x.get"() : () -> i8
// CHECK-NEXT:    %2 = arith.addi %0, %1 : i8
// CHECK-NEXT:    cf.br ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    %3 = arith.divui %arg0, %arg1 : i8
// CHECK-NEXT:    %4 = "x.use"(%2, %3) : (i8, i8) -> i1
// CHECK-NEXT:    cf.cond_br %4, ^bb2, ^bb1
func.func @nested_loops_of_branches(%x: i8, %y: i8) {
  cf.br ^outer
^outer:
  %z = "x.get"() : () -> i8
  cf.br ^inner
^inner:
  %product = arith.muli %x, %y : i8
  %sum = arith.addi %product, %z : i8
  %quotient = arith.divui %x, %y : i8
  %again = "x.use"(%sum, %quotient) : (i8, i8) -> i1
  cf.cond_br %again, ^inner, ^outer
}
