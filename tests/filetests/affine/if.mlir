// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `affine.if`.

func.func private @effect()
func.func private @other_effect()

// The condition holds for 3.
// CHECK-LABEL: func @simplify(
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    return
func.func @simplify() {
  %c3 = arith.constant 3 : index
  affine.if affine_set<(d) : (d - 1 >= 0)>(%c3) {
    func.call @effect() : () -> ()
  } else {
    func.call @other_effect() : () -> ()
  }
  return
}

// CHECK-LABEL: func @empty_else(
// CHECK-NEXT:    affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg0] {
// CHECK-NEXT:      func.call @effect() : () -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @empty_else(%n: index) {
  affine.if affine_set<(d) : (d - 1 >= 0)>(%n) {
    func.call @effect() : () -> ()
  } else {
  }
  return
}

// Both arms give the same value from outside.
// CHECK-LABEL: func @results(
// CHECK-NEXT:    affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%arg0] {
// CHECK-NEXT:      func.call @effect() : () -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return %arg1 : i32
func.func @results(%n: index, %x: i32) -> i32 {
  %r = affine.if affine_set<(d) : (d - 1 >= 0)>(%n) -> i32 {
    func.call @effect() : () -> ()
    affine.yield %x : i32
  } else {
    affine.yield %x : i32
  }
  return %r : i32
}
