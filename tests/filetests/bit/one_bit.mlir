// RUN: kirin-opt %s --canonicalize | FileCheck %s

// At one bit, `true` is both 1 and all ones, and a rule may mistake one for the other.

// CHECK-LABEL: func @and_self(
// CHECK-NEXT:    return %arg0 : i1
func.func @and_self(%x: i1, %y: i1) -> i1 {
  %r = bit.and %x, %x : i1
  return %r : i1
}

// CHECK-LABEL: func @and_true(
// CHECK-NEXT:    return %arg0 : i1
func.func @and_true(%x: i1, %y: i1) -> i1 {
  %true = bit.constant true
  %r = bit.and %true, %x : i1
  return %r : i1
}

// CHECK-LABEL: func @select_of_booleans(
// CHECK-NEXT:    return %arg0 : i1
func.func @select_of_booleans(%x: i1, %y: i1) -> i1 {
  %true = bit.constant true
  %false = bit.constant 0 : i1
  %r = bit.select %x, %true, %false : i1
  return %r : i1
}

// CHECK-LABEL: func @cast_round_trip(
// CHECK-NEXT:    return %arg0 : i1
func.func @cast_round_trip(%x: i1, %y: i1) -> i1 {
  %unsigned = bit.cast %x : i1 to ui1
  %r = bit.cast %unsigned : ui1 to i1
  return %r : i1
}

// CHECK-LABEL: func @shift_by_zero(
// CHECK-NEXT:    return %arg0 : i1
func.func @shift_by_zero(%x: i1, %y: i1) -> i1 {
  %zero = bit.constant 0 : index
  %r = bit.shr %y:%x, %zero : i1
  return %r : i1
}

// CHECK-LABEL: func @select_on_reflexive_test(
// CHECK-NEXT:    return %arg0 : i1
func.func @select_on_reflexive_test(%x: i1, %y: i1) -> i1 {
  %same = bit.cmp eq %y, %y : i1
  %r = bit.select %same, %x, %y : i1
  return %r : i1
}

// CHECK-LABEL: func @shifted_out(
// CHECK-NEXT:    return %arg0 : i1
func.func @shifted_out(%x: i1, %y: i1) -> i1 {
  %two = bit.constant 2 : index
  %gone = bit.shl %y:%y, %two : i1
  %r = bit.or %x, %gone : i1
  return %r : i1
}
