// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.index_cast`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : index
// CHECK-NEXT:    return %0 : index
func.func @poison() -> index {
  %poison = ub.poison : i32
  %r = arith.index_cast %poison : i32 to index
  return %r : index
}

// index_cast(index_cast(x to index) to i32) = x
// CHECK-LABEL: @round_trip(
// CHECK-NEXT:    return %arg0 : i32
func.func @round_trip(%x: i32) -> i32 {
  %cast = arith.index_cast %x : i32 to index
  %r = arith.index_cast %cast : index to i32
  return %r : i32
}

// index_cast(extsi(a to i32) to index) = index_cast(a to index)
// CHECK-LABEL: @of_extension(
// CHECK-NEXT:    %0 = arith.index_cast %arg0 : i8 to index
// CHECK-NEXT:    return %0 : index
func.func @of_extension(%a: i8) -> index {
  %wide = arith.extsi %a : i8 to i32
  %r = arith.index_cast %wide : i32 to index
  return %r : index
}
