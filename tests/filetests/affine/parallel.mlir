// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `affine.parallel`.

func.func private @use_index(index)

// A constant operand goes into the bound's map.
// CHECK-LABEL: func @bounds(
// CHECK-NEXT:    affine.parallel (%arg0) = (0) to (8) {
// CHECK-NEXT:      func.call @use_index(%arg0) : (index) -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @bounds() {
  %c8 = arith.constant 8 : index
  affine.parallel (%i) = (0) to (%c8) {
    func.call @use_index(%i) : (index) -> ()
  }
  return
}
