// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `bit.and` that need the e-graph.

// ~x & ~y = ~(x | y)
// CHECK-LABEL: @de_morgan(
// CHECK-NEXT:    %0 = bit.constant -1 : i32
// CHECK-NEXT:    %1 = bit.or %arg0, %arg1 : i32
// CHECK-NEXT:    %2 = bit.xor %1, %0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @de_morgan(%x: i32, %y: i32) -> i32 {
  %ones = bit.constant -1 : i32
  %not = bit.xor %x, %ones : i32
  %not2 = bit.xor %y, %ones : i32
  %r = bit.and %not, %not2 : i32
  return %r : i32
}
