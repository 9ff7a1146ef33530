// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rules of `py.assign`.

// CHECK-LABEL: func @alias_same_value(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @alias_same_value(%x: !py<int>) -> !py<int> {
  %r = py.assign.alias %x {target = "y"} : !py<int> -> !py<int>
  return %r : !py<int>
}
