// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rules of `py.unpack`.

// CHECK-LABEL: func @unpack_of_tuple(
// CHECK-NEXT:    return %arg1, %arg0 : !py<int>, !py<int>
func.func @unpack_of_tuple(%x: !py<int>, %y: !py<int>) -> (!py<int>, !py<int>) {
  %pair = py.sequence.tuple %x, %y : !py<int>, !py<int> -> !py<tuple[int, int]>
  %first, %second = py.unpack.unpack %pair : !py<tuple[int, int]> -> !py<int>, !py<int>
  return %second, %first : !py<int>, !py<int>
}
