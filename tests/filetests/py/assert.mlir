// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rules of `py.assert`.

// CHECK-LABEL: func @assert_holds(
// CHECK-NEXT:    return
func.func @assert_holds() {
  %n1 = py.constant.constant #py<1> : !py<int>
  py.assert.assert %n1 : !py<int>
  return
}
