// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `bit.cmp`.

// cmp_true(x, y) = true
// CHECK-LABEL: @trivial(
// CHECK-NEXT:    %0 = bit.constant true
// CHECK-NEXT:    return %0 : i1
func.func @trivial(%x: i32, %y: i32) -> i1 {
  %r = bit.cmp true %x, %y : i32
  return %r : i1
}

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i1
// CHECK-NEXT:    return %0 : i1
func.func @poison(%x: i32) -> i1 {
  %poison = ub.poison : i32
  %r = bit.cmp eq %x, %poison : i32
  return %r : i1
}

// (x == x) = true
// CHECK-LABEL: @same(
// CHECK-NEXT:    %0 = bit.constant true
// CHECK-NEXT:    return %0 : i1
func.func @same(%x: i32) -> i1 {
  %r = bit.cmp eq %x, %x : i32
  return %r : i1
}
