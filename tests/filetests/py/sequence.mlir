// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rules of `py.sequence`.

// CHECK-LABEL: func @getitem_of_tuple(
// CHECK-NEXT:    return %arg0 : !py<float>
func.func @getitem_of_tuple(%f: !py<float>, %x: !py<int>) -> !py<float> {
  %n1 = py.constant.constant #py<1> : !py<int>
  %pair = py.sequence.tuple %x, %f : !py<int>, !py<float> -> !py<tuple[int, float]>
  %r = py.sequence.getitem %pair, %n1 : !py<tuple[int, float]>, !py<int> -> !py<float>
  return %r : !py<float>
}

// CHECK-LABEL: func @len_of_fixed_tuple(
// CHECK-NEXT:    %0 = py.constant.constant #py<2> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @len_of_fixed_tuple(%t: !py<tuple[int, float]>) -> !py<int> {
  %r = py.sequence.len %t : !py<tuple[int, float]> -> !py<int>
  return %r : !py<int>
}
