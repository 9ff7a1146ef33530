// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.index_castui`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : index
// CHECK-NEXT:    return %0 : index
func.func @poison() -> index {
  %poison = ub.poison : i32
  %r = arith.index_castui %poison : i32 to index
  return %r : index
}

// index_castui(index_castui(x to index) to i32) = x
// CHECK-LABEL: @round_trip(
// CHECK-NEXT:    return %arg0 : i32
func.func @round_trip(%x: i32) -> i32 {
  %cast = arith.index_castui %x : i32 to index
  %r = arith.index_castui %cast : index to i32
  return %r : i32
}

// index_castui(extui(a to i32) to index) = index_castui(a to index)
// CHECK-LABEL: @of_extension(
// CHECK-NEXT:    %0 = arith.index_castui %arg0 : i8 to index
// CHECK-NEXT:    return %0 : index
func.func @of_extension(%a: i8) -> index {
  %wide = arith.extui %a : i8 to i32
  %r = arith.index_castui %wide : i32 to index
  return %r : index
}
