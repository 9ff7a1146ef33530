// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `cf.assert`.

// CHECK-LABEL: func @holds(
// CHECK-NEXT:    return
func.func @holds() {
  %true = arith.constant true
  cf.assert %true, "cannot fail"
  return
}
