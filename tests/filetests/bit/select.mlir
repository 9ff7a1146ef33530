// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `bit.select`.

// (c ? x : x) = x
// CHECK-LABEL: @same(
// CHECK-NEXT:    return %arg1 : i32
func.func @same(%c: i1, %x: i32) -> i32 {
  %r = bit.select %c, %x, %x : i32
  return %r : i32
}

// (true ? x : y) = x
// CHECK-LABEL: @true(
// CHECK-NEXT:    return %arg0 : i32
func.func @true(%x: i32, %y: i32) -> i32 {
  %true = bit.constant true
  %r = bit.select %true, %x, %y : i32
  return %r : i32
}

// (false ? x : y) = y
// CHECK-LABEL: @false(
// CHECK-NEXT:    return %arg1 : i32
func.func @false(%x: i32, %y: i32) -> i32 {
  %false = bit.constant false
  %r = bit.select %false, %x, %y : i32
  return %r : i32
}

// CHECK-LABEL: @poison_condition(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison_condition(%x: i32, %y: i32) -> i32 {
  %poison = ub.poison : i1
  %r = bit.select %poison, %x, %y : i32
  return %r : i32
}

// (~c ? x : y) = (c ? y : x)
// CHECK-LABEL: @negated_condition(
// CHECK-NEXT:    %0 = bit.select %arg0, %arg2, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @negated_condition(%c: i1, %x: i32, %y: i32) -> i32 {
  %true = bit.constant true
  %not = bit.xor %c, %true : i1
  %r = bit.select %not, %x, %y : i32
  return %r : i32
}

// ((x == y) ? x : y) = y
// CHECK-LABEL: @equal_arms(
// CHECK-NEXT:    return %arg1 : i32
func.func @equal_arms(%x: i32, %y: i32) -> i32 {
  %eq = bit.cmp eq %x, %y : i32
  %r = bit.select %eq, %x, %y : i32
  return %r : i32
}

// (c ? true : false) = c
// CHECK-LABEL: @true_or_false(
// CHECK-NEXT:    return %arg0 : i1
func.func @true_or_false(%c: i1) -> i1 {
  %true = bit.constant true
  %false = bit.constant false
  %r = bit.select %c, %true, %false : i1
  return %r : i1
}
