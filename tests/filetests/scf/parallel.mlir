// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `scf.parallel`.

func.func private @use_index(index)

// The first dimension has one trip.
// CHECK-LABEL: func @few_trips(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1 = arith.constant 1 : index
// CHECK-NEXT:    %2 = arith.constant 3 : index
// CHECK-NEXT:    scf.parallel (%arg1) = (%0) to (%arg0) step (%1) {
// CHECK-NEXT:      func.call @use_index(%2) : (index) -> ()
// CHECK-NEXT:      func.call @use_index(%arg1) : (index) -> ()
// CHECK-NEXT:      scf.reduce
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @few_trips(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  scf.parallel (%i, %j) = (%c3, %c0) to (%c4, %n) step (%c1, %c1) {
    func.call @use_index(%i) : (index) -> ()
    func.call @use_index(%j) : (index) -> ()
  }
  return
}
