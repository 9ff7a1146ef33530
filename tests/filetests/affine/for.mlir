// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `affine.for`.

func.func private @use(i32)
func.func private @use_index(index)
func.func private @effect()

// A constant operand goes into the bound's map.
// CHECK-LABEL: func @bounds(
// CHECK-NEXT:    affine.for %arg0 = 0 to 8 {
// CHECK-NEXT:      func.call @use_index(%arg0) : (index) -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @bounds() {
  %c8 = arith.constant 8 : index
  affine.for %i = 0 to %c8 {
    func.call @use_index(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func @at_most_one_trip(
// CHECK-NEXT:    %0 = arith.constant 3 : index
// CHECK-NEXT:    call @use_index(%0) : (index) -> ()
// CHECK-NEXT:    return
func.func @at_most_one_trip() {
  affine.for %i = 3 to 4 {
    func.call @use_index(%i) : (index) -> ()
  }
  return
}

// The loop carries its initial value unchanged.
// CHECK-LABEL: func @known_carried(
// CHECK-NEXT:    affine.for %arg2 = 0 to %arg0 {
// CHECK-NEXT:      func.call @use(%arg1) : (i32) -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return %arg1 : i32
func.func @known_carried(%n: index, %x: i32) -> i32 {
  %r = affine.for %i = 0 to %n iter_args(%same = %x) -> i32 {
    func.call @use(%same) : (i32) -> ()
    affine.yield %same : i32
  }
  return %r : i32
}

// The square feeds only itself.
// CHECK-LABEL: func @unused_carried(
// CHECK-NEXT:    affine.for %arg2 = 0 to %arg0 {
// CHECK-NEXT:      func.call @effect() : () -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @unused_carried(%n: index, %x: i32) {
  %unused = affine.for %i = 0 to %n iter_args(%power = %x) -> i32 {
    func.call @effect() : () -> ()
    %square = arith.muli %power, %power : i32
    affine.yield %square : i32
  }
  return
}
