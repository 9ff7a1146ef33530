// RUN: kirin-opt %s --canonicalize | FileCheck %s
// RUN: kirin-opt %s --saturate --validate | FileCheck %s

// C's integer promotions are undone.
// CHECK-LABEL: func @promoted_xor(
// CHECK-NEXT:    %0 = arith.trunci %arg0 : i32 to i8
// CHECK-NEXT:    %1 = arith.xori %arg1, %0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @promoted_xor(%x: i32, %b: i8) -> i8 {
  %a = arith.trunci %x : i32 to i8
  %wide_a = arith.extui %a : i8 to i32
  %wide_b = arith.extui %b : i8 to i32
  %wide = arith.xori %wide_b, %wide_a : i32
  %r = arith.trunci %wide : i32 to i8
  return %r : i8
}
