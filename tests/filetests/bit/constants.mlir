// RUN: kirin-opt %s --canonicalize | FileCheck %s

// Statements on constants fold by their meanings.

// CHECK-LABEL: @cast(
// CHECK-NEXT:    %0 = bit.constant 1065353216 : i32
// CHECK-NEXT:    return %0 : i32
func.func @cast() -> i32 {
  %c1 = bit.constant 1.0 : f32
  %r = bit.cast %c1 : f32 to i32
  return %r : i32
}

// CHECK-LABEL: @xor(
// CHECK-NEXT:    %0 = bit.constant 30 : i8
// CHECK-NEXT:    return %0 : i8
func.func @xor() -> i8 {
  %c29 = bit.constant 29 : i8
  %c3 = bit.constant 3 : i8
  %r = bit.xor %c29, %c3 : i8
  return %r : i8
}

// CHECK-LABEL: @shl(
// CHECK-NEXT:    %0 = bit.constant -24 : i8
// CHECK-NEXT:    return %0 : i8
func.func @shl() -> i8 {
  %c29 = bit.constant 29 : i8
  %c3 = bit.constant 3 : index
  %r = bit.shl %c29, %c3 : i8
  return %r : i8
}

// CHECK-LABEL: @shr(
// CHECK-NEXT:    %0 = bit.constant 3 : i8
// CHECK-NEXT:    return %0 : i8
func.func @shr() -> i8 {
  %c29 = bit.constant 29 : i8
  %c3 = bit.constant 3 : index
  %r = bit.shr %c29, %c3 : i8
  return %r : i8
}

// CHECK-LABEL: @clz(
// CHECK-NEXT:    %0 = bit.constant 3 : index
// CHECK-NEXT:    return %0 : index
func.func @clz() -> index {
  %c28 = bit.constant 28 : i8
  %r = bit.clz %c28 : i8
  return %r : index
}

// CHECK-LABEL: @ctz(
// CHECK-NEXT:    %0 = bit.constant 2 : index
// CHECK-NEXT:    return %0 : index
func.func @ctz() -> index {
  %c28 = bit.constant 28 : i8
  %r = bit.ctz %c28 : i8
  return %r : index
}

// CHECK-LABEL: @count(
// CHECK-NEXT:    %0 = bit.constant 3 : index
// CHECK-NEXT:    return %0 : index
func.func @count() -> index {
  %c28 = bit.constant 28 : i8
  %r = bit.count %c28 : i8
  return %r : index
}

// CHECK-LABEL: @freeze(
// CHECK-NEXT:    %0 = bit.constant 0 : i8
// CHECK-NEXT:    return %0 : i8
func.func @freeze() -> i8 {
  %poison = ub.poison : i8
  %r = bit.freeze %poison : i8
  return %r : i8
}

// CHECK-LABEL: @cmp(
// CHECK-NEXT:    %0 = bit.constant false
// CHECK-NEXT:    return %0 : i1
func.func @cmp() -> i1 {
  %c3 = bit.constant 3 : i32
  %c5 = bit.constant 5 : i32
  %r = bit.cmp eq %c3, %c5 : i32
  return %r : i1
}

// Scalars are folded sooner, by their known bits. Lanes that differ take the meaning.

// CHECK-LABEL: func @and(
// CHECK-NEXT:    %0 = bit.constant dense<[0, 1, 1, 0]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @and() -> vector<4xi8> {
  %a = bit.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = bit.constant dense<[3, 5, 1, 2]> : vector<4xi8>
  %r = bit.and %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @or(
// CHECK-NEXT:    %0 = bit.constant dense<[15, -19, 7, 102]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @or() -> vector<4xi8> {
  %a = bit.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = bit.constant dense<[3, 5, 1, 2]> : vector<4xi8>
  %r = bit.or %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}
