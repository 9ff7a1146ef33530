// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `bit.xor` that need the e-graph.

// ~(~x & y) = x | ~y
// CHECK-LABEL: @not_and(
// CHECK-NEXT:    %0 = bit.constant -1 : i32
// CHECK-NEXT:    %1 = bit.xor %arg1, %0 : i32
// CHECK-NEXT:    %2 = bit.or %arg0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @not_and(%x: i32, %y: i32) -> i32 {
  %ones = bit.constant -1 : i32
  %not = bit.xor %x, %ones : i32
  %and = bit.and %not, %y : i32
  %r = bit.xor %and, %ones : i32
  return %r : i32
}

// ~(~x | y) = x & ~y
// CHECK-LABEL: @not_or(
// CHECK-NEXT:    %0 = bit.constant -1 : i32
// CHECK-NEXT:    %1 = bit.xor %arg1, %0 : i32
// CHECK-NEXT:    %2 = bit.and %arg0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @not_or(%x: i32, %y: i32) -> i32 {
  %ones = bit.constant -1 : i32
  %not = bit.xor %x, %ones : i32
  %or = bit.or %not, %y : i32
  %r = bit.xor %or, %ones : i32
  return %r : i32
}

// ((x ^ 12) ^ y) ^ 10 = (y ^ 6) ^ x
// CHECK-LABEL: @reassociate(
// CHECK-NEXT:    %0 = bit.constant 6 : i32
// CHECK-NEXT:    %1 = bit.xor %arg1, %0 : i32
// CHECK-NEXT:    %2 = bit.xor %1, %arg0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @reassociate(%x: i32, %y: i32) -> i32 {
  %c12 = bit.constant 12 : i32
  %c10 = bit.constant 10 : i32
  %xor = bit.xor %x, %c12 : i32
  %xor2 = bit.xor %xor, %y : i32
  %r = bit.xor %xor2, %c10 : i32
  return %r : i32
}
