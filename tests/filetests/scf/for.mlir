// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `scf.for`.

func.func private @use(i32)
func.func private @use_index(index)
func.func private @effect()

// CHECK-LABEL: func @at_most_one_trip(
// CHECK-NEXT:    %0 = arith.constant 3 : index
// CHECK-NEXT:    call @use_index(%0) : (index) -> ()
// CHECK-NEXT:    return
func.func @at_most_one_trip() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c3 to %c4 step %c1 {
    func.call @use_index(%i) : (index) -> ()
  }
  return
}

// The loop carries its initial value unchanged.
// CHECK-LABEL: func @known_carried(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1 = arith.constant 1 : index
// CHECK-NEXT:    scf.for %arg2 = %0 to %arg0 step %1 {
// CHECK-NEXT:      func.call @use(%arg1) : (i32) -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return %arg1 : i32
func.func @known_carried(%n: index, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%same = %x) -> i32 {
    func.call @use(%same) : (i32) -> ()
    scf.yield %same : i32
  }
  return %r : i32
}

// The square feeds only itself.
// CHECK-LABEL: func @unused_carried(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1 = arith.constant 1 : index
// CHECK-NEXT:    scf.for %arg2 = %0 to %arg0 step %1 {
// CHECK-NEXT:      func.call @effect() : () -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @unused_carried(%n: index, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %unused = scf.for %i = %c0 to %n step %c1 iter_args(%power = %x) -> i32 {
    func.call @effect() : () -> ()
    %square = arith.muli %power, %power : i32
    scf.yield %square : i32
  }
  return
}
