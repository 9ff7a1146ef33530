// RUN: kirin-opt %s --cse --allow-unregistered-dialect --check-rewrites | FileCheck %s

// Common subexpression elimination, and the forwarding of loads.

func.func private @effect()

// Operands commute; but a flag keeps twins apart, and neither ^left nor ^right dominates the other.
// CHECK-LABEL: func @commutativity_flags_and_dominance(
// CHECK-NEXT:    %0 = arith.addi %arg0, %arg1 : i8
// CHECK-NEXT:    "t.either"()[^bb1, ^bb2] : () -> ()
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %1 = arith.addi %arg0, %arg1 overflow<nsw> : i8
// CHECK-NEXT:    %2 = arith.subi %arg0, %arg1 : i8
// CHECK-NEXT:    "t.end"(%0, %1, %2) : (i8, i8, i8) -> ()
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    %3 = arith.subi %arg0, %arg1 : i8
// CHECK-NEXT:    "t.end"(%3) : (i8) -> ()
func.func @commutativity_flags_and_dominance(%x: i8, %y: i8) {
  %a = arith.addi %x, %y : i8
  "t.either"()[^left, ^right] : () -> ()
^left:
  %b = arith.addi %y, %x : i8
  %flagged = arith.addi %x, %y overflow<nsw> : i8
  %s = arith.subi %x, %y : i8
  "t.end"(%b, %flagged, %s) : (i8, i8, i8) -> ()
^right:
  %t = arith.subi %x, %y : i8
  "t.end"(%t) : (i8) -> ()
}

// CHECK-LABEL: func @load_after_store(
// CHECK-NEXT:    memref.store %arg2, %arg0[%arg1] : memref<8xi32>
// CHECK-NEXT:    return %arg2 : i32
func.func @load_after_store(%m: memref<8xi32>, %i: index, %x: i32) -> i32 {
  memref.store %x, %m[%i] : memref<8xi32>
  %r = memref.load %m[%i] : memref<8xi32>
  return %r : i32
}

// The call may write to the buffer, so the third load stays.
// CHECK-LABEL: func @load_after_load(
// CHECK-NEXT:    %0 = memref.load %arg0[%arg1] : memref<8xi32>
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    %1 = memref.load %arg0[%arg1] : memref<8xi32>
// CHECK-NEXT:    return %0, %0, %1 : i32, i32, i32
func.func @load_after_load(%m: memref<8xi32>, %i: index) -> (i32, i32, i32) {
  %first = memref.load %m[%i] : memref<8xi32>
  %second = memref.load %m[%i] : memref<8xi32>
  call @effect() : () -> ()
  %third = memref.load %m[%i] : memref<8xi32>
  return %first, %second, %third : i32, i32, i32
}
