// RUN: kirin-opt %s --superoptimize --verify-each | FileCheck %s

// A constant that the input does not hold.
// CHECK-LABEL: @mask(
// CHECK-NEXT:    %[[MASK:.*]] = arith.constant 134217727 : i32
// CHECK-NEXT:    %[[R:.*]] = arith.andi %arg0, %[[MASK]]
// CHECK-NEXT:    return %[[R]]
func.func @mask(%x: i32) -> i32 {
  %five = arith.constant 5 : i32
  %a = arith.shli %x, %five : i32
  %b = arith.shrui %a, %five : i32
  return %b : i32
}

// Another width.
// CHECK-LABEL: @narrow(
// CHECK-NEXT:    %[[R:.*]] = arith.addi %arg0, %arg1 : i8
// CHECK-NEXT:    return %[[R]]
func.func @narrow(%x: i8, %y: i8) -> i8 {
  %a = arith.extui %x : i8 to i32
  %b = arith.extsi %y : i8 to i32
  %sum = arith.addi %a, %b : i32
  %r = arith.trunci %sum : i32 to i8
  return %r : i8
}

// CHECK-LABEL: @compare(
// CHECK-NEXT:    %[[R:.*]] = arith.cmpi ne, %arg0, %arg1
// CHECK-NEXT:    return %[[R]]
func.func @compare(%x: i16, %y: i16) -> i1 {
  %less = arith.cmpi ult, %x, %y : i16
  %greater = arith.cmpi ugt, %x, %y : i16
  %r = arith.ori %less, %greater : i1
  return %r : i1
}
