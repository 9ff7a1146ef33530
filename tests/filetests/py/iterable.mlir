// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rules of `py.iterable`.

// CHECK-LABEL: func @iter_of_tuple(
// CHECK-NEXT:    %0 = py.sequence.tuple %arg0, %arg1 : !py<int>, !py<int> -> !py<tuple[int, int]>
// CHECK-NEXT:    return %0 : !py<tuple[int, int]>
func.func @iter_of_tuple(%x: !py<int>, %y: !py<int>) -> !py<Any> {
  %pair = py.sequence.tuple %x, %y : !py<int>, !py<int> -> !py<tuple[int, int]>
  %r = py.iterable.iter %pair : !py<tuple[int, int]> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @next_of_tuple(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    %1 = py.constant.constant #py<2> : !py<int>
// CHECK-NEXT:    return %0, %arg1, %1 : i1, !py<int>, !py<int>
func.func @next_of_tuple(%x: !py<int>, %y: !py<int>) -> (i1, !py<Any>, !py<int>) {
  %n1 = py.constant.constant #py<1> : !py<int>
  %pair = py.sequence.tuple %x, %y : !py<int>, !py<int> -> !py<tuple[int, int]>
  %found, %item, %next = py.iterable.next %pair[%n1] : !py<tuple[int, int]>, !py<int> -> !py<Any>, !py<int>
  return %found, %item, %next : i1, !py<Any>, !py<int>
}
