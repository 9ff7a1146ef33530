// RUN: kirin-opt %s --infer-types --check-rewrites | FileCheck %s

// The types of Python values follow from those of the arguments.

// CHECK-LABEL: func @arithmetic(
// CHECK-NEXT:    %0 = py.binop.mult %arg0, %arg0 : !py<int>, !py<int> -> !py<int>
// CHECK-NEXT:    %1 = py.binop.add %0, %arg1 : !py<int>, !py<float> -> !py<float>
// CHECK-NEXT:    %2 = py.cmp.lt %0, %1 : !py<int>, !py<float> -> !py<bool>
// CHECK-NEXT:    return %2 : !py<bool>
func.func @arithmetic(%x: !py<int>, %y: !py<float>) -> !py<Any> {
  %square = py.binop.mult %x, %x : !py<int>, !py<int> -> !py<Any>
  %sum = py.binop.add %square, %y : !py<Any>, !py<float> -> !py<Any>
  %r = py.cmp.lt %square, %sum : !py<Any>, !py<Any> -> !py<Any>
  return %r : !py<Any>
}
