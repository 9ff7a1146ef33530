// RUN: kirin-opt %s --loop-invariant-code-motion --saturate --allow-unregistered-dialect --check-rewrites | FileCheck %s

// No pass looks into the regions of an unknown statement for loops to remove.

// CHECK-LABEL: func @loops_stay(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1 = arith.constant 1 : index
// CHECK-NEXT:    "t.nest"() ({
// CHECK-NEXT:      scf.for %arg0 = %0 to %1 step %1 {
// CHECK-NEXT:        scf.for %arg1 = %0 to %0 step %1 {
// CHECK-NEXT:        }
// CHECK-NEXT:      }
// CHECK-NEXT:      "t.end"() : () -> ()
// CHECK-NEXT:    }) : () -> ()
// CHECK-NEXT:    return
func.func @loops_stay() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  "t.nest"() ({
    scf.for %i = %c0 to %c1 step %c1 {
      scf.for %j = %c0 to %c0 step %c1 {
      }
    }
    "t.end"() : () -> ()
  }) : () -> ()
  return
}
