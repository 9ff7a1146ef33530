// RUN: kirin-opt %s --canonicalize | FileCheck %s

// A map takes in the maps and constants that give its operands.

// CHECK-LABEL: func @apply_simplify(
// CHECK-NEXT:    %0 = affine.apply affine_map<()[s0] -> (s0 * 4 + 4)>()[%arg0]
// CHECK-NEXT:    return %0 : index
func.func @apply_simplify(%n: index) -> index {
  %next = affine.apply affine_map<()[s] -> (s + 1)>()[%n]
  %r = affine.apply affine_map<()[s] -> (s * 4)>()[%next]
  return %r : index
}

// CHECK-LABEL: func @min_simplify(
// CHECK-NEXT:    %0 = affine.min affine_map<()[s0] -> (s0, 8)>()[%arg0]
// CHECK-NEXT:    return %0 : index
func.func @min_simplify(%n: index) -> index {
  %c7 = arith.constant 7 : index
  %r = affine.min affine_map<()[s, t] -> (s, t + 1)>()[%n, %c7]
  return %r : index
}

// CHECK-LABEL: func @max_simplify(
// CHECK-NEXT:    %0 = affine.max affine_map<()[s0] -> (s0, 8)>()[%arg0]
// CHECK-NEXT:    return %0 : index
func.func @max_simplify(%n: index) -> index {
  %c7 = arith.constant 7 : index
  %r = affine.max affine_map<()[s, t] -> (s, t + 1)>()[%n, %c7]
  return %r : index
}
