// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of the `index` dialect.

// i + 0 = i
// CHECK-LABEL: @add_zero(
// CHECK-NEXT:    return %arg0 : index
func.func @add_zero(%i: index) -> index {
  %c0 = index.constant 0
  %r = index.add %i, %c0
  return %r : index
}

// i - 0 = i
// CHECK-LABEL: @sub_zero(
// CHECK-NEXT:    return %arg0 : index
func.func @sub_zero(%i: index) -> index {
  %c0 = index.constant 0
  %r = index.sub %i, %c0
  return %r : index
}

// i * 0 = 0
// CHECK-LABEL: @mul_zero(
// CHECK-NEXT:    %0 = index.constant 0
// CHECK-NEXT:    return %0 : index
func.func @mul_zero(%i: index) -> index {
  %c0 = index.constant 0
  %r = index.mul %i, %c0
  return %r : index
}

// i * 1 = i
// CHECK-LABEL: @mul_one(
// CHECK-NEXT:    return %arg0 : index
func.func @mul_one(%i: index) -> index {
  %c1 = index.constant 1
  %r = index.mul %i, %c1
  return %r : index
}

// i - i = 0
// CHECK-LABEL: @sub_same(
// CHECK-NEXT:    %0 = index.constant 0
// CHECK-NEXT:    return %0 : index
func.func @sub_same(%i: index) -> index {
  %r = index.sub %i, %i
  return %r : index
}

// (i + 12) + 10 = i + 22
// CHECK-LABEL: @add_merge_constants(
// CHECK-NEXT:    %0 = index.constant 22
// CHECK-NEXT:    %1 = index.add %arg0, %0
// CHECK-NEXT:    return %1 : index
func.func @add_merge_constants(%i: index) -> index {
  %c12 = index.constant 12
  %c10 = index.constant 10
  %sum = index.add %i, %c12
  %r = index.add %sum, %c10
  return %r : index
}

// (i * 12) * 10 = i * 120
// CHECK-LABEL: @mul_merge_constants(
// CHECK-NEXT:    %0 = index.constant 120
// CHECK-NEXT:    %1 = index.mul %arg0, %0
// CHECK-NEXT:    return %1 : index
func.func @mul_merge_constants(%i: index) -> index {
  %c12 = index.constant 12
  %c10 = index.constant 10
  %product = index.mul %i, %c12
  %r = index.mul %product, %c10
  return %r : index
}

// (i & 12) & 10 = i & 8
// CHECK-LABEL: @and_merge_constants(
// CHECK-NEXT:    %0 = index.constant 8
// CHECK-NEXT:    %1 = index.and %arg0, %0
// CHECK-NEXT:    return %1 : index
func.func @and_merge_constants(%i: index) -> index {
  %c12 = index.constant 12
  %c10 = index.constant 10
  %and = index.and %i, %c12
  %r = index.and %and, %c10
  return %r : index
}

// (i | 12) | 10 = i | 14
// CHECK-LABEL: @or_merge_constants(
// CHECK-NEXT:    %0 = index.constant 14
// CHECK-NEXT:    %1 = index.or %arg0, %0
// CHECK-NEXT:    return %1 : index
func.func @or_merge_constants(%i: index) -> index {
  %c12 = index.constant 12
  %c10 = index.constant 10
  %or = index.or %i, %c12
  %r = index.or %or, %c10
  return %r : index
}

// (i ^ 12) ^ 10 = i ^ 6
// CHECK-LABEL: @xor_merge_constants(
// CHECK-NEXT:    %0 = index.constant 6
// CHECK-NEXT:    %1 = index.xor %arg0, %0
// CHECK-NEXT:    return %1 : index
func.func @xor_merge_constants(%i: index) -> index {
  %c12 = index.constant 12
  %c10 = index.constant 10
  %xor = index.xor %i, %c12
  %r = index.xor %xor, %c10
  return %r : index
}

// maxs(maxs(i, 12), 10) = maxs(i, 12)
// CHECK-LABEL: @maxs_merge_constants(
// CHECK-NEXT:    %0 = index.constant 12
// CHECK-NEXT:    %1 = index.maxs %arg0, %0
// CHECK-NEXT:    return %1 : index
func.func @maxs_merge_constants(%i: index) -> index {
  %c12 = index.constant 12
  %c10 = index.constant 10
  %max = index.maxs %i, %c12
  %r = index.maxs %max, %c10
  return %r : index
}

// maxu(maxu(i, 12), 10) = maxu(i, 12)
// CHECK-LABEL: @maxu_merge_constants(
// CHECK-NEXT:    %0 = index.constant 12
// CHECK-NEXT:    %1 = index.maxu %arg0, %0
// CHECK-NEXT:    return %1 : index
func.func @maxu_merge_constants(%i: index) -> index {
  %c12 = index.constant 12
  %c10 = index.constant 10
  %max = index.maxu %i, %c12
  %r = index.maxu %max, %c10
  return %r : index
}

// mins(mins(i, 12), 10) = mins(i, 10)
// CHECK-LABEL: @mins_merge_constants(
// CHECK-NEXT:    %0 = index.constant 10
// CHECK-NEXT:    %1 = index.mins %arg0, %0
// CHECK-NEXT:    return %1 : index
func.func @mins_merge_constants(%i: index) -> index {
  %c12 = index.constant 12
  %c10 = index.constant 10
  %min = index.mins %i, %c12
  %r = index.mins %min, %c10
  return %r : index
}

// minu(minu(i, 12), 10) = minu(i, 10)
// CHECK-LABEL: @minu_merge_constants(
// CHECK-NEXT:    %0 = index.constant 10
// CHECK-NEXT:    %1 = index.minu %arg0, %0
// CHECK-NEXT:    return %1 : index
func.func @minu_merge_constants(%i: index) -> index {
  %c12 = index.constant 12
  %c10 = index.constant 10
  %min = index.minu %i, %c12
  %r = index.minu %min, %c10
  return %r : index
}
