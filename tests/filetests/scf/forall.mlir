// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `scf.forall`.

func.func private @use_index(index)

// CHECK-LABEL: func @constants(
// CHECK-NEXT:    scf.forall (%arg0) in (8) {
// CHECK-NEXT:      func.call @use_index(%arg0) : (index) -> ()
// CHECK-NEXT:      scf.forall.in_parallel {
// CHECK-NEXT:      }
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @constants() {
  %c8 = arith.constant 8 : index
  scf.forall (%i) in (%c8) {
    func.call @use_index(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func @few_trips(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    call @use_index(%0) : (index) -> ()
// CHECK-NEXT:    return
func.func @few_trips() {
  scf.forall (%i) in (1) {
    func.call @use_index(%i) : (index) -> ()
  }
  return
}
