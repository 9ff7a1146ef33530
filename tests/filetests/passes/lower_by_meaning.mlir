// RUN: kirin-opt %s --lower-by-meaning --verify-each | FileCheck %s

// A statement becomes what its meaning computes.

// CHECK-LABEL: func @leading_zeros(
// CHECK-NEXT:    %0 = math.ctlz %arg0 : i8
// CHECK-NEXT:    %1 = arith.extui %0 : i8 to i64
func.func @leading_zeros(%x: i8) -> index {
  %r = bit.clz %x : i8
  return %r : index
}

// A constant that does not decide the result hides no poison, so nothing is frozen.
// CHECK-LABEL: func @constant_operand(
// CHECK-NOT:     freeze
// CHECK:         arith.andi %arg0
func.func @constant_operand(%x: i8) -> i8 {
  %mask = bit.constant 15 : i8
  %r = bit.and %x, %mask : i8
  return %r : i8
}

// Integers lose their signs.
// CHECK-LABEL: func @signed(%arg0: i8, %arg1: i8) -> i8
// CHECK-NEXT:    arith.xori %arg0, %arg1 : i8
func.func @signed(%x: si8, %y: si8) -> si8 {
  %r = bit.xor %x, %y : si8
  return %r : si8
}

// The dialect has a rule of its own for one amount and several lanes.
// CHECK-LABEL: func @one_amount(
// CHECK:         arith.cmpi eq
// CHECK-NOT:     arith.cmpi eq
// CHECK:         arith.shli
// CHECK:         arith.shrui
func.func @one_amount(%x: vector<2xi2>, %n: index) -> vector<2xi2> {
  %left = bit.shl %x, %n : vector<2xi2>
  %r = bit.shr %left, %n : vector<2xi2>
  return %r : vector<2xi2>
}
