// RUN: kirin-opt %s --convert-bit-to-arith --check-rewrites | FileCheck %s

// The `bit` dialect becomes `arith`.

// CHECK-LABEL: func @constant(
// CHECK-NEXT:    %0 = arith.constant 12 : i8
// CHECK-NEXT:    return %0 : i8
func.func @constant() -> i8 {
  %r = bit.constant 12 : i8
  return %r : i8
}

// CHECK-LABEL: func @cast(
// CHECK-NEXT:    %0 = arith.bitcast %arg0 : f32 to i32
// CHECK-NEXT:    return %0 : i32
func.func @cast(%x: f32) -> i32 {
  %r = bit.cast %x : f32 to i32
  return %r : i32
}

// CHECK-LABEL: func @cmp(
// CHECK-NEXT:    %0 = arith.cmpi eq, %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i1
func.func @cmp(%x: i8, %y: i8) -> i1 {
  %r = bit.cmp eq %x, %y : i8
  return %r : i1
}

// CHECK-LABEL: func @cmp_decided(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    return %0 : i1
func.func @cmp_decided(%x: i8, %y: i8) -> i1 {
  %r = bit.cmp true %x, %y : i8
  return %r : i1
}

// CHECK-LABEL: func @select(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg2 : i8
// CHECK-NEXT:    return %0 : i8
func.func @select(%c: i1, %x: i8, %y: i8) -> i8 {
  %r = bit.select %c, %x, %y : i8
  return %r : i8
}

// Either operand may hide the other's poison, so both are frozen.
// CHECK-LABEL: func @and(
// CHECK-NEXT:    %0 = bit.freeze %arg0 : i8
// CHECK-NEXT:    %1 = bit.freeze %arg1 : i8
// CHECK-NEXT:    %2 = arith.andi %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @and(%x: i8, %y: i8) -> i8 {
  %r = bit.and %x, %y : i8
  return %r : i8
}

// Either operand may hide the other's poison, so both are frozen.
// CHECK-LABEL: func @or(
// CHECK-NEXT:    %0 = bit.freeze %arg0 : i8
// CHECK-NEXT:    %1 = bit.freeze %arg1 : i8
// CHECK-NEXT:    %2 = arith.ori %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @or(%x: i8, %y: i8) -> i8 {
  %r = bit.or %x, %y : i8
  return %r : i8
}

// CHECK-LABEL: func @xor(
// CHECK-NEXT:    %0 = arith.xori %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i8
func.func @xor(%x: i8, %y: i8) -> i8 {
  %r = bit.xor %x, %y : i8
  return %r : i8
}

// A shift by the width or more gives 0, not poison.
// CHECK-LABEL: func @shl(
// CHECK-NEXT:    %0 = arith.index_castui %arg1 : index to i8
// CHECK-NEXT:    %1 = arith.constant 8 : index
// CHECK-NEXT:    %2 = arith.cmpi ult, %arg1, %1 : index
// CHECK-NEXT:    %3 = arith.shli %arg0, %0 : i8
// CHECK-NEXT:    %4 = arith.constant 0 : i8
// CHECK-NEXT:    %5 = arith.select %2, %3, %4 : i8
// CHECK-NEXT:    return %5 : i8
func.func @shl(%x: i8, %n: index) -> i8 {
  %r = bit.shl %x, %n : i8
  return %r : i8
}

// A shift by the width or more gives 0, not poison.
// CHECK-LABEL: func @shr(
// CHECK-NEXT:    %0 = arith.index_castui %arg1 : index to i8
// CHECK-NEXT:    %1 = arith.constant 8 : index
// CHECK-NEXT:    %2 = arith.cmpi ult, %arg1, %1 : index
// CHECK-NEXT:    %3 = arith.shrui %arg0, %0 : i8
// CHECK-NEXT:    %4 = arith.constant 0 : i8
// CHECK-NEXT:    %5 = arith.select %2, %3, %4 : i8
// CHECK-NEXT:    return %5 : i8
func.func @shr(%x: i8, %n: index) -> i8 {
  %r = bit.shr %x, %n : i8
  return %r : i8
}

// CHECK-LABEL: func @count(
// CHECK-NEXT:    %0 = arith.constant 85 : i8
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.constant 1 : i8
// CHECK-NEXT:    %3 = arith.shrui %arg0, %2 : i8
// CHECK-NEXT:    %4 = arith.constant 85 : i8
// CHECK-NEXT:    %5 = arith.andi %3, %4 : i8
// CHECK-NEXT:    %6 = arith.addi %1, %5 : i8
// CHECK-NEXT:    %7 = arith.constant 51 : i8
// CHECK-NEXT:    %8 = arith.andi %6, %7 : i8
// CHECK-NEXT:    %9 = arith.constant 2 : i8
// CHECK-NEXT:    %10 = arith.shrui %6, %9 : i8
// CHECK-NEXT:    %11 = arith.constant 51 : i8
// CHECK-NEXT:    %12 = arith.andi %10, %11 : i8
// CHECK-NEXT:    %13 = arith.addi %8, %12 : i8
// CHECK-NEXT:    %14 = arith.constant 15 : i8
// CHECK-NEXT:    %15 = arith.andi %13, %14 : i8
// CHECK-NEXT:    %16 = arith.constant 4 : i8
// CHECK-NEXT:    %17 = arith.shrui %13, %16 : i8
// CHECK-NEXT:    %18 = arith.constant 15 : i8
// CHECK-NEXT:    %19 = arith.andi %17, %18 : i8
// CHECK-NEXT:    %20 = arith.addi %15, %19 : i8
// CHECK-NEXT:    %21 = arith.index_castui %20 : i8 to index
// CHECK-NEXT:    return %21 : index
func.func @count(%x: i8) -> index {
  %r = bit.count %x : i8
  return %r : index
}

// CHECK-LABEL: func @clz(
// CHECK-NEXT:    %0 = arith.constant 1 : i8
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.ori %arg0, %1 : i8
// CHECK-NEXT:    %3 = arith.constant 2 : i8
// CHECK-NEXT:    %4 = arith.shrui %2, %3 : i8
// CHECK-NEXT:    %5 = arith.ori %2, %4 : i8
// CHECK-NEXT:    %6 = arith.constant 4 : i8
// CHECK-NEXT:    %7 = arith.shrui %5, %6 : i8
// CHECK-NEXT:    %8 = arith.ori %5, %7 : i8
// CHECK-NEXT:    %9 = arith.constant -1 : i8
// CHECK-NEXT:    %10 = arith.xori %8, %9 : i8
// CHECK-NEXT:    %11 = arith.constant 85 : i8
// CHECK-NEXT:    %12 = arith.andi %10, %11 : i8
// CHECK-NEXT:    %13 = arith.constant 1 : i8
// CHECK-NEXT:    %14 = arith.shrui %10, %13 : i8
// CHECK-NEXT:    %15 = arith.constant 85 : i8
// CHECK-NEXT:    %16 = arith.andi %14, %15 : i8
// CHECK-NEXT:    %17 = arith.addi %12, %16 : i8
// CHECK-NEXT:    %18 = arith.constant 51 : i8
// CHECK-NEXT:    %19 = arith.andi %17, %18 : i8
// CHECK-NEXT:    %20 = arith.constant 2 : i8
// CHECK-NEXT:    %21 = arith.shrui %17, %20 : i8
// CHECK-NEXT:    %22 = arith.constant 51 : i8
// CHECK-NEXT:    %23 = arith.andi %21, %22 : i8
// CHECK-NEXT:    %24 = arith.addi %19, %23 : i8
// CHECK-NEXT:    %25 = arith.constant 15 : i8
// CHECK-NEXT:    %26 = arith.andi %24, %25 : i8
// CHECK-NEXT:    %27 = arith.constant 4 : i8
// CHECK-NEXT:    %28 = arith.shrui %24, %27 : i8
// CHECK-NEXT:    %29 = arith.constant 15 : i8
// CHECK-NEXT:    %30 = arith.andi %28, %29 : i8
// CHECK-NEXT:    %31 = arith.addi %26, %30 : i8
// CHECK-NEXT:    %32 = arith.index_castui %31 : i8 to index
// CHECK-NEXT:    return %32 : index
func.func @clz(%x: i8) -> index {
  %r = bit.clz %x : i8
  return %r : index
}

// CHECK-LABEL: func @ctz(
// CHECK-NEXT:    %0 = arith.constant -1 : i8
// CHECK-NEXT:    %1 = arith.addi %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.constant -1 : i8
// CHECK-NEXT:    %3 = arith.xori %arg0, %2 : i8
// CHECK-NEXT:    %4 = arith.andi %1, %3 : i8
// CHECK-NEXT:    %5 = arith.constant 85 : i8
// CHECK-NEXT:    %6 = arith.andi %4, %5 : i8
// CHECK-NEXT:    %7 = arith.constant 1 : i8
// CHECK-NEXT:    %8 = arith.shrui %4, %7 : i8
// CHECK-NEXT:    %9 = arith.constant 85 : i8
// CHECK-NEXT:    %10 = arith.andi %8, %9 : i8
// CHECK-NEXT:    %11 = arith.addi %6, %10 : i8
// CHECK-NEXT:    %12 = arith.constant 51 : i8
// CHECK-NEXT:    %13 = arith.andi %11, %12 : i8
// CHECK-NEXT:    %14 = arith.constant 2 : i8
// CHECK-NEXT:    %15 = arith.shrui %11, %14 : i8
// CHECK-NEXT:    %16 = arith.constant 51 : i8
// CHECK-NEXT:    %17 = arith.andi %15, %16 : i8
// CHECK-NEXT:    %18 = arith.addi %13, %17 : i8
// CHECK-NEXT:    %19 = arith.constant 15 : i8
// CHECK-NEXT:    %20 = arith.andi %18, %19 : i8
// CHECK-NEXT:    %21 = arith.constant 4 : i8
// CHECK-NEXT:    %22 = arith.shrui %18, %21 : i8
// CHECK-NEXT:    %23 = arith.constant 15 : i8
// CHECK-NEXT:    %24 = arith.andi %22, %23 : i8
// CHECK-NEXT:    %25 = arith.addi %20, %24 : i8
// CHECK-NEXT:    %26 = arith.index_castui %25 : i8 to index
// CHECK-NEXT:    return %26 : index
func.func @ctz(%x: i8) -> index {
  %r = bit.ctz %x : i8
  return %r : index
}

// One amount for all lanes is copied to each, bit by bit.
// CHECK-LABEL: func @one_amount(
// CHECK:         arith.select %{{.*}} : vector<2xindex>
// CHECK:         arith.shli %arg0, %{{.*}} : vector<2xi2>
// CHECK:         arith.select %{{.*}} : vector<2xindex>
// CHECK:         arith.shrui %{{.*}} : vector<2xi2>
func.func @one_amount(%x: vector<2xi2>, %n: index) -> vector<2xi2> {
  %left = bit.shl %x, %n : vector<2xi2>
  %r = bit.shr %left, %n : vector<2xi2>
  return %r : vector<2xi2>
}
