// RUN: kirin-opt %s --arith-expand --check-rewrites | FileCheck %s

// Rounding divisions, minima and maxima become simpler statements.

// CHECK-LABEL: func @ceildivui(
// CHECK-NEXT:    %0 = arith.divui %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.muli %0, %arg1 : i32
// CHECK-NEXT:    %2 = arith.cmpi ne, %1, %arg0 : i32
// CHECK-NEXT:    %3 = arith.constant 1 : i32
// CHECK-NEXT:    %4 = arith.addi %0, %3 : i32
// CHECK-NEXT:    %5 = arith.select %2, %4, %0 : i32
// CHECK-NEXT:    return %5 : i32
func.func @ceildivui(%x: i32, %y: i32) -> i32 {
  %r = arith.ceildivui %x, %y : i32
  return %r : i32
}

// CHECK-LABEL: func @ceildivsi(
// CHECK-NEXT:    %0 = arith.divsi %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.muli %0, %arg1 : i32
// CHECK-NEXT:    %2 = arith.cmpi ne, %1, %arg0 : i32
// CHECK-NEXT:    %3 = arith.xori %arg0, %arg1 : i32
// CHECK-NEXT:    %4 = arith.constant 0 : i32
// CHECK-NEXT:    %5 = arith.cmpi sge, %3, %4 : i32
// CHECK-NEXT:    %6 = arith.andi %2, %5 : i1
// CHECK-NEXT:    %7 = arith.constant 1 : i32
// CHECK-NEXT:    %8 = arith.addi %0, %7 : i32
// CHECK-NEXT:    %9 = arith.select %6, %8, %0 : i32
// CHECK-NEXT:    return %9 : i32
func.func @ceildivsi(%x: i32, %y: i32) -> i32 {
  %r = arith.ceildivsi %x, %y : i32
  return %r : i32
}

// CHECK-LABEL: func @floordivsi(
// CHECK-NEXT:    %0 = arith.divsi %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.muli %0, %arg1 : i32
// CHECK-NEXT:    %2 = arith.cmpi ne, %1, %arg0 : i32
// CHECK-NEXT:    %3 = arith.xori %arg0, %arg1 : i32
// CHECK-NEXT:    %4 = arith.constant 0 : i32
// CHECK-NEXT:    %5 = arith.cmpi slt, %3, %4 : i32
// CHECK-NEXT:    %6 = arith.andi %2, %5 : i1
// CHECK-NEXT:    %7 = arith.constant -1 : i32
// CHECK-NEXT:    %8 = arith.addi %0, %7 : i32
// CHECK-NEXT:    %9 = arith.select %6, %8, %0 : i32
// CHECK-NEXT:    return %9 : i32
func.func @floordivsi(%x: i32, %y: i32) -> i32 {
  %r = arith.floordivsi %x, %y : i32
  return %r : i32
}

// CHECK-LABEL: func @minsi(
// CHECK-NEXT:    %0 = arith.cmpi sle, %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.select %0, %arg0, %arg1 : i32
// CHECK-NEXT:    return %1 : i32
func.func @minsi(%x: i32, %y: i32) -> i32 {
  %r = arith.minsi %x, %y : i32
  return %r : i32
}

// CHECK-LABEL: func @maxsi(
// CHECK-NEXT:    %0 = arith.cmpi sge, %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.select %0, %arg0, %arg1 : i32
// CHECK-NEXT:    return %1 : i32
func.func @maxsi(%x: i32, %y: i32) -> i32 {
  %r = arith.maxsi %x, %y : i32
  return %r : i32
}

// CHECK-LABEL: func @minui(
// CHECK-NEXT:    %0 = arith.cmpi ule, %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.select %0, %arg0, %arg1 : i32
// CHECK-NEXT:    return %1 : i32
func.func @minui(%x: i32, %y: i32) -> i32 {
  %r = arith.minui %x, %y : i32
  return %r : i32
}

// CHECK-LABEL: func @maxui(
// CHECK-NEXT:    %0 = arith.cmpi uge, %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.select %0, %arg0, %arg1 : i32
// CHECK-NEXT:    return %1 : i32
func.func @maxui(%x: i32, %y: i32) -> i32 {
  %r = arith.maxui %x, %y : i32
  return %r : i32
}

// CHECK-LABEL: func @minimumf(
// CHECK-NEXT:    %0 = arith.cmpf uno, %arg1, %arg1 : f32
// CHECK-NEXT:    %1 = arith.cmpf oeq, %arg0, %arg1 : f32
// CHECK-NEXT:    %2 = arith.bitcast %arg0 : f32 to i32
// CHECK-NEXT:    %3 = arith.bitcast %arg1 : f32 to i32
// CHECK-NEXT:    %4 = arith.ori %2, %3 : i32
// CHECK-NEXT:    %5 = arith.bitcast %4 : i32 to f32
// CHECK-NEXT:    %6 = arith.cmpf ult, %arg0, %arg1 : f32
// CHECK-NEXT:    %7 = arith.select %6, %arg0, %arg1 : f32
// CHECK-NEXT:    %8 = arith.select %1, %5, %7 : f32
// CHECK-NEXT:    %9 = arith.select %0, %arg1, %8 : f32
// CHECK-NEXT:    return %9 : f32
func.func @minimumf(%x: f32, %y: f32) -> f32 {
  %r = arith.minimumf %x, %y : f32
  return %r : f32
}

// CHECK-LABEL: func @maximumf(
// CHECK-NEXT:    %0 = arith.cmpf uno, %arg1, %arg1 : f32
// CHECK-NEXT:    %1 = arith.cmpf oeq, %arg0, %arg1 : f32
// CHECK-NEXT:    %2 = arith.bitcast %arg0 : f32 to i32
// CHECK-NEXT:    %3 = arith.bitcast %arg1 : f32 to i32
// CHECK-NEXT:    %4 = arith.andi %2, %3 : i32
// CHECK-NEXT:    %5 = arith.bitcast %4 : i32 to f32
// CHECK-NEXT:    %6 = arith.cmpf ugt, %arg0, %arg1 : f32
// CHECK-NEXT:    %7 = arith.select %6, %arg0, %arg1 : f32
// CHECK-NEXT:    %8 = arith.select %1, %5, %7 : f32
// CHECK-NEXT:    %9 = arith.select %0, %arg1, %8 : f32
// CHECK-NEXT:    return %9 : f32
func.func @maximumf(%x: f32, %y: f32) -> f32 {
  %r = arith.maximumf %x, %y : f32
  return %r : f32
}

// CHECK-LABEL: func @minnumf(
// CHECK-NEXT:    %0 = arith.cmpf uno, %arg1, %arg1 : f32
// CHECK-NEXT:    %1 = arith.cmpf oeq, %arg0, %arg1 : f32
// CHECK-NEXT:    %2 = arith.bitcast %arg0 : f32 to i32
// CHECK-NEXT:    %3 = arith.bitcast %arg1 : f32 to i32
// CHECK-NEXT:    %4 = arith.ori %2, %3 : i32
// CHECK-NEXT:    %5 = arith.bitcast %4 : i32 to f32
// CHECK-NEXT:    %6 = arith.cmpf olt, %arg0, %arg1 : f32
// CHECK-NEXT:    %7 = arith.select %6, %arg0, %arg1 : f32
// CHECK-NEXT:    %8 = arith.select %1, %5, %7 : f32
// CHECK-NEXT:    %9 = arith.select %0, %arg0, %8 : f32
// CHECK-NEXT:    return %9 : f32
func.func @minnumf(%x: f32, %y: f32) -> f32 {
  %r = arith.minnumf %x, %y : f32
  return %r : f32
}

// CHECK-LABEL: func @maxnumf(
// CHECK-NEXT:    %0 = arith.cmpf uno, %arg1, %arg1 : f32
// CHECK-NEXT:    %1 = arith.cmpf oeq, %arg0, %arg1 : f32
// CHECK-NEXT:    %2 = arith.bitcast %arg0 : f32 to i32
// CHECK-NEXT:    %3 = arith.bitcast %arg1 : f32 to i32
// CHECK-NEXT:    %4 = arith.andi %2, %3 : i32
// CHECK-NEXT:    %5 = arith.bitcast %4 : i32 to f32
// CHECK-NEXT:    %6 = arith.cmpf ogt, %arg0, %arg1 : f32
// CHECK-NEXT:    %7 = arith.select %6, %arg0, %arg1 : f32
// CHECK-NEXT:    %8 = arith.select %1, %5, %7 : f32
// CHECK-NEXT:    %9 = arith.select %0, %arg0, %8 : f32
// CHECK-NEXT:    return %9 : f32
func.func @maxnumf(%x: f32, %y: f32) -> f32 {
  %r = arith.maxnumf %x, %y : f32
  return %r : f32
}
