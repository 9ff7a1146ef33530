// RUN: kirin-opt %s --saturate | FileCheck %s

// Tests of some bits of a value.

// CHECK-LABEL: @both(
// CHECK-NEXT:    %0 = arith.constant 12 : i8
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.cmpi eq, %1, %0 : i8
// CHECK-NEXT:    return %2 : i1
func.func @both(%x: i8) -> i1 {
  %c4 = arith.constant 4 : i8
  %c0 = arith.constant 0 : i8
  %c8 = arith.constant 8 : i8
  %m = arith.andi %x, %c4 : i8
  %p = arith.cmpi ne, %m, %c0 : i8
  %n = arith.andi %x, %c8 : i8
  %q = arith.cmpi ne, %n, %c0 : i8
  %r = arith.andi %p, %q : i1
  return %r : i1
}

// CHECK-LABEL: @either(
// CHECK-NEXT:    %0 = arith.constant 12 : i8
// CHECK-NEXT:    %1 = arith.constant 0 : i8
// CHECK-NEXT:    %2 = arith.andi %arg0, %0 : i8
// CHECK-NEXT:    %3 = arith.cmpi ne, %2, %1 : i8
// CHECK-NEXT:    return %3 : i1
func.func @either(%x: i8) -> i1 {
  %c4 = arith.constant 4 : i8
  %c0 = arith.constant 0 : i8
  %c8 = arith.constant 8 : i8
  %m = arith.andi %x, %c4 : i8
  %p = arith.cmpi ne, %m, %c0 : i8
  %n = arith.andi %x, %c8 : i8
  %q = arith.cmpi ne, %n, %c0 : i8
  %r = arith.ori %p, %q : i1
  return %r : i1
}

// CHECK-LABEL: @and_then(
// CHECK-NEXT:    %0 = arith.constant 12 : i8
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.cmpi eq, %1, %0 : i8
// CHECK-NEXT:    return %2 : i1
func.func @and_then(%x: i8) -> i1 {
  %c4 = arith.constant 4 : i8
  %c0 = arith.constant 0 : i8
  %c8 = arith.constant 8 : i8
  %false = arith.constant false
  %m = arith.andi %x, %c4 : i8
  %p = arith.cmpi ne, %m, %c0 : i8
  %n = arith.andi %x, %c8 : i8
  %q = arith.cmpi ne, %n, %c0 : i8
  %r = arith.select %p, %q, %false : i1
  return %r : i1
}

// CHECK-LABEL: @or_else(
// CHECK-NEXT:    %0 = arith.constant 12 : i8
// CHECK-NEXT:    %1 = arith.constant 0 : i8
// CHECK-NEXT:    %2 = arith.andi %arg0, %0 : i8
// CHECK-NEXT:    %3 = arith.cmpi ne, %2, %1 : i8
// CHECK-NEXT:    return %3 : i1
func.func @or_else(%x: i8) -> i1 {
  %c4 = arith.constant 4 : i8
  %c0 = arith.constant 0 : i8
  %c8 = arith.constant 8 : i8
  %true = arith.constant true
  %m = arith.andi %x, %c4 : i8
  %p = arith.cmpi ne, %m, %c0 : i8
  %n = arith.andi %x, %c8 : i8
  %q = arith.cmpi ne, %n, %c0 : i8
  %r = arith.select %p, %true, %q : i1
  return %r : i1
}

// CHECK-LABEL: @moved_bit(
// CHECK-NEXT:    %0 = arith.constant 16 : i8
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @moved_bit(%x: i8) -> i8 {
  %c16 = arith.constant 16 : i8
  %c0 = arith.constant 0 : i8
  %m = arith.andi %x, %c16 : i8
  %p = arith.cmpi ne, %m, %c0 : i8
  %r = arith.select %p, %c16, %c0 : i8
  return %r : i8
}

// CHECK-LABEL: @of_sum(
// CHECK-NEXT:    %0 = arith.constant 15 : i8
// CHECK-NEXT:    %1 = arith.constant 1 : i8
// CHECK-NEXT:    %2 = arith.andi %arg0, %0 : i8
// CHECK-NEXT:    %3 = arith.cmpi eq, %2, %1 : i8
// CHECK-NEXT:    return %3 : i1
func.func @of_sum(%x: i8) -> i1 {
  %c10 = arith.constant 10 : i8
  %c15 = arith.constant 15 : i8
  %c11 = arith.constant 11 : i8
  %s = arith.addi %x, %c10 : i8
  %m = arith.andi %s, %c15 : i8
  %r = arith.cmpi eq, %m, %c11 : i8
  return %r : i1
}
