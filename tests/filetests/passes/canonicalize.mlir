// RUN: kirin-opt %s --canonicalize --allow-unregistered-dialect --check-rewrites | FileCheck %s

// The greedy driver.

// CHECK-LABEL: func @folds_to_a_fixed_point(
// CHECK-NEXT:    return %arg0 : i8
func.func @folds_to_a_fixed_point(%x: i8) -> i8 {
  %two = arith.constant 2 : i8
  %a = arith.addi %two, %x : i8
  %four = arith.muli %two, %two : i8
  %b = arith.subi %a, %four : i8
  %also_two = arith.constant 2 : i8
  %c = arith.addi %b, %also_two : i8
  return %c : i8
}

// Constants are merged and hoisted, but not out of an unknown statement's region.
// CHECK-LABEL: func @constants(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    "t.scope"() ({
// CHECK-NEXT:      %1 = arith.constant true
// CHECK-NEXT:      "t.use"(%1) : (i1) -> ()
// CHECK-NEXT:    }) : () -> ()
// CHECK-NEXT:    return %0, %0 : i1, i1
func.func @constants() -> (i1, i1) {
  "t.scope"() ({
    %inside = arith.constant true
    "t.use"(%inside) : (i1) -> ()
  }) : () -> ()
  %a = arith.constant true
  %b = arith.constant true
  return %a, %b : i1, i1
}

// The range of the sum decides the comparison, and known bits show that %none is 0.
// CHECK-LABEL: func @known_bits_and_ranges(
// CHECK-NEXT:    return %arg1 : i32
func.func @known_bits_and_ranges(%x: i32, %y: i32) -> i32 {
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %c19 = arith.constant 19 : i32
  %rest = arith.remui %x, %c10 : i32
  %sum = arith.addi %rest, %rest : i32
  %small = arith.cmpi ult, %sum, %c19 : i32
  %up = arith.shli %x, %c2 : i32
  %none = arith.andi %up, %c3 : i32
  %also_y = arith.ori %y, %none : i32
  %r = arith.select %small, %also_y, %x : i32
  return %r : i32
}

// An induction variable is within the bounds of its loop.
// CHECK-LABEL: func @induction_variable(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1 = arith.constant 1 : index
// CHECK-NEXT:    %2 = arith.constant true
// CHECK-NEXT:    scf.for %arg1 = %0 to %arg0 step %1 {
// CHECK-NEXT:      %3 = arith.cmpi eq, %arg1, %0 : index
// CHECK-NEXT:      "t.use"(%2, %2, %3) : (i1, i1, i1) -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @induction_variable(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %below = arith.cmpi slt, %i, %n : index
    %natural = arith.cmpi sge, %i, %c0 : index
    %first = arith.cmpi eq, %i, %c0 : index
    "t.use"(%below, %natural, %first) : (i1, i1, i1) -> ()
  }
  return
}
