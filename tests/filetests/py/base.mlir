// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rules of `py.base`.

// CHECK-LABEL: func @check_known_to_hold(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @check_known_to_hold(%x: !py<int>) -> !py<int> {
  %r = py.base.check %x {contract = !py<bool | int>, name = "x"} : !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @defined_known_to_be(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @defined_known_to_be(%x: !py<int>) -> !py<int> {
  %r = py.base.defined %x {name = "x"} : !py<int> -> !py<int>
  return %r : !py<int>
}

// isinstance(x, int)
// CHECK-LABEL: func @builtin_known_instance(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @builtin_known_instance(%x: !py<int>) -> !py<bool> {
  %int_name = py.constant.constant #py<"int"> : !py<str>
  %class = py.base.builtin "_class" (%int_name : !py<str>) -> !py<Any>
  %r = py.base.builtin "isinstance" (%x, %class : !py<int>, !py<Any>) -> !py<bool>
  return %r : !py<bool>
}
