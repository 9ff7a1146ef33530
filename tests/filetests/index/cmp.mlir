// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `index.cmp`.

// (i <=s i) = true
// CHECK-LABEL: @same(
// CHECK-NEXT:    %0 = index.bool.constant true
// CHECK-NEXT:    return %0 : i1
func.func @same(%i: index) -> i1 {
  %r = index.cmp sle(%i, %i)
  return %r : i1
}

// (5 <s i) = (i >s 5)
// CHECK-LABEL: @constant_last(
// CHECK-NEXT:    %0 = index.constant 5
// CHECK-NEXT:    %1 = index.cmp sgt(%arg0, %0)
// CHECK-NEXT:    return %1 : i1
func.func @constant_last(%i: index) -> i1 {
  %c5 = index.constant 5
  %r = index.cmp slt(%c5, %i)
  return %r : i1
}

// ((i - j) == 0) = (i == j)
// CHECK-LABEL: @difference(
// CHECK-NEXT:    %0 = index.cmp eq(%arg0, %arg1)
// CHECK-NEXT:    return %0 : i1
func.func @difference(%i: index, %j: index) -> i1 {
  %c0 = index.constant 0
  %diff = index.sub %i, %j
  %r = index.cmp eq(%diff, %c0)
  return %r : i1
}

// (maxs(i, 10) >s 5) = true
// CHECK-LABEL: @signed_maximum(
// CHECK-NEXT:    %0 = index.bool.constant true
// CHECK-NEXT:    return %0 : i1
func.func @signed_maximum(%i: index) -> i1 {
  %c10 = index.constant 10
  %c5 = index.constant 5
  %max = index.maxs %i, %c10
  %r = index.cmp sgt(%max, %c5)
  return %r : i1
}

// (maxu(i, 10) >u 5) = true
// CHECK-LABEL: @unsigned_maximum(
// CHECK-NEXT:    %0 = index.bool.constant true
// CHECK-NEXT:    return %0 : i1
func.func @unsigned_maximum(%i: index) -> i1 {
  %c10 = index.constant 10
  %c5 = index.constant 5
  %max = index.maxu %i, %c10
  %r = index.cmp ugt(%max, %c5)
  return %r : i1
}

// (mins(i, 5) <s 10) = true
// CHECK-LABEL: @signed_minimum(
// CHECK-NEXT:    %0 = index.bool.constant true
// CHECK-NEXT:    return %0 : i1
func.func @signed_minimum(%i: index) -> i1 {
  %c5 = index.constant 5
  %c10 = index.constant 10
  %min = index.mins %i, %c5
  %r = index.cmp slt(%min, %c10)
  return %r : i1
}

// (minu(i, 5) <u 10) = true
// CHECK-LABEL: @unsigned_minimum(
// CHECK-NEXT:    %0 = index.bool.constant true
// CHECK-NEXT:    return %0 : i1
func.func @unsigned_minimum(%i: index) -> i1 {
  %c5 = index.constant 5
  %c10 = index.constant 10
  %min = index.minu %i, %c5
  %r = index.cmp ult(%min, %c10)
  return %r : i1
}
