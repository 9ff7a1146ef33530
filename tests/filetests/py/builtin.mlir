// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rules of `py.builtin`.

// CHECK-LABEL: func @int_already(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @int_already(%x: !py<int>) -> !py<int> {
  %r = py.builtin.int %x : !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @float_already(
// CHECK-NEXT:    return %arg0 : !py<float>
func.func @float_already(%f: !py<float>) -> !py<float> {
  %r = py.builtin.float %f : !py<float> -> !py<float>
  return %r : !py<float>
}

// CHECK-LABEL: func @bool_already(
// CHECK-NEXT:    return %arg0 : !py<bool>
func.func @bool_already(%b: !py<bool>) -> !py<bool> {
  %r = py.builtin.bool %b : !py<bool> -> !py<bool>
  return %r : !py<bool>
}
