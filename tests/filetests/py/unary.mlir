// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rules of `py.unary`.

// CHECK-LABEL: func @uadd_number(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @uadd_number(%x: !py<int>) -> !py<int> {
  %r = py.unary.uadd %x : !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @usub_twice(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @usub_twice(%x: !py<int>) -> !py<int> {
  %negated = py.unary.usub %x : !py<int> -> !py<int>
  %r = py.unary.usub %negated : !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @invert_twice(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @invert_twice(%x: !py<int>) -> !py<int> {
  %inverted = py.unary.invert %x : !py<int> -> !py<int>
  %r = py.unary.invert %inverted : !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @not_twice(
// CHECK-NEXT:    return %arg0 : !py<bool>
func.func @not_twice(%b: !py<bool>) -> !py<bool> {
  %negated = py.unary.not %b : !py<bool> -> !py<bool>
  %r = py.unary.not %negated : !py<bool> -> !py<bool>
  return %r : !py<bool>
}
