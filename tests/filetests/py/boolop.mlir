// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rules of `py.boolop`.

// CHECK-LABEL: func @and_known_left(
// CHECK-NEXT:    return %arg0 : !py<Any>
func.func @and_known_left(%o: !py<Any>) -> !py<Any> {
  %n1 = py.constant.constant #py<1> : !py<int>
  %r = py.boolop.and %n1, %o : !py<int>, !py<Any> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @and_same(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @and_same(%x: !py<int>) -> !py<int> {
  %r = py.boolop.and %x, %x : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @or_known_left(
// CHECK-NEXT:    return %arg0 : !py<Any>
func.func @or_known_left(%o: !py<Any>) -> !py<Any> {
  %n0 = py.constant.constant #py<0> : !py<int>
  %r = py.boolop.or %n0, %o : !py<int>, !py<Any> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @or_same(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @or_same(%x: !py<int>) -> !py<int> {
  %r = py.boolop.or %x, %x : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}
