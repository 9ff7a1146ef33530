// RUN: kirin-opt %s --canonicalize --disable-rule same_value --disable-rule known_left | FileCheck %s

// On constants a rule always answers before the meaning does. With that rule off, the meaning folds them.

// CHECK-LABEL: func @alias(
// CHECK-NEXT:    %0 = py.constant.constant #py<3> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @alias() -> !py<int> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.assign.alias %n3 {target = "y"} : !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @and(
// CHECK-NEXT:    %0 = py.constant.constant #py<3> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @and() -> !py<int> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.boolop.and %n14, %n3 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @or(
// CHECK-NEXT:    %0 = py.constant.constant #py<14> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @or() -> !py<int> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.boolop.or %n14, %n3 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}
