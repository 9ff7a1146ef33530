// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.trunci`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i8
// CHECK-NEXT:    return %0 : i8
func.func @poison() -> i8 {
  %poison = ub.poison : i32
  %r = arith.trunci %poison : i32 to i8
  return %r : i8
}

// trunci(trunci(x to i16) to i8) = trunci(x to i8)
// CHECK-LABEL: @twice(
// CHECK-NEXT:    %0 = arith.trunci %arg0 : i32 to i8
// CHECK-NEXT:    return %0 : i8
func.func @twice(%x: i32) -> i8 {
  %narrow = arith.trunci %x : i32 to i16
  %r = arith.trunci %narrow : i16 to i8
  return %r : i8
}

// trunci(extui(a to i32) to i16) = extui(a to i16)
// CHECK-LABEL: @of_unsigned(
// CHECK-NEXT:    %0 = arith.extui %arg0 : i8 to i16
// CHECK-NEXT:    return %0 : i16
func.func @of_unsigned(%a: i8) -> i16 {
  %wide = arith.extui %a : i8 to i32
  %r = arith.trunci %wide : i32 to i16
  return %r : i16
}

// trunci(extsi(a to i32) to i16) = extsi(a to i16)
// CHECK-LABEL: @of_signed(
// CHECK-NEXT:    %0 = arith.extsi %arg0 : i8 to i16
// CHECK-NEXT:    return %0 : i16
func.func @of_signed(%a: i8) -> i16 {
  %wide = arith.extsi %a : i8 to i32
  %r = arith.trunci %wide : i32 to i16
  return %r : i16
}

// trunci(shrsi(x, 8) to i8) = trunci((x >> 8) to i8)
// CHECK-LABEL: @sign_is_cut_off(
// CHECK-NEXT:    %0 = arith.constant 8 : i32
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    %2 = arith.trunci %1 : i32 to i8
// CHECK-NEXT:    return %2 : i8
func.func @sign_is_cut_off(%x: i32) -> i8 {
  %c8 = arith.constant 8 : i32
  %shr = arith.shrsi %x, %c8 : i32
  %r = arith.trunci %shr : i32 to i8
  return %r : i8
}

// CHECK-LABEL: @signed_high_half(
// CHECK-NEXT:    %0:2 = arith.mulsi_extended %arg0, %arg1 : i8
// CHECK-NEXT:    return %0#1 : i8
func.func @signed_high_half(%a: i8, %b: i8) -> i8 {
  %c8 = arith.constant 8 : i16
  %wide = arith.extsi %a : i8 to i16
  %wide2 = arith.extsi %b : i8 to i16
  %product = arith.muli %wide, %wide2 : i16
  %shr = arith.shrui %product, %c8 : i16
  %r = arith.trunci %shr : i16 to i8
  return %r : i8
}

// CHECK-LABEL: @unsigned_high_half(
// CHECK-NEXT:    %0:2 = arith.mului_extended %arg0, %arg1 : i8
// CHECK-NEXT:    return %0#1 : i8
func.func @unsigned_high_half(%a: i8, %b: i8) -> i8 {
  %c8 = arith.constant 8 : i16
  %wide = arith.extui %a : i8 to i16
  %wide2 = arith.extui %b : i8 to i16
  %product = arith.muli %wide, %wide2 : i16
  %shr = arith.shrui %product, %c8 : i16
  %r = arith.trunci %shr : i16 to i8
  return %r : i8
}

// trunci((x | 256) to i8) = trunci(x to i8)
// CHECK-LABEL: @lost_change(
// CHECK-NEXT:    %0 = arith.trunci %arg0 : i32 to i8
// CHECK-NEXT:    return %0 : i8
func.func @lost_change(%x: i32) -> i8 {
  %c256 = arith.constant 256 : i32
  %or = arith.ori %x, %c256 : i32
  %r = arith.trunci %or : i32 to i8
  return %r : i8
}

// trunci((extui(a to i32) + 5) to i8) = a + 5
// CHECK-LABEL: @promoted(
// CHECK-NEXT:    %0 = arith.constant 5 : i8
// CHECK-NEXT:    %1 = arith.addi %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @promoted(%a: i8) -> i8 {
  %c5 = arith.constant 5 : i32
  %wide = arith.extui %a : i8 to i32
  %sum = arith.addi %wide, %c5 : i32
  %r = arith.trunci %sum : i32 to i8
  return %r : i8
}
