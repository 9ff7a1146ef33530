// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `py.binop` that need the e-graph.

// x + y = y + x, so only one of them is computed.
// CHECK-LABEL: func @add_commute(
// CHECK-NEXT:    %0 = py.binop.add %arg0, %arg1 : !py<int>, !py<int> -> !py<int>
// CHECK-NEXT:    return %0, %0 : !py<int>, !py<int>
func.func @add_commute(%x: !py<int>, %y: !py<int>) -> (!py<int>, !py<int>) {
  %left = py.binop.add %x, %y : !py<int>, !py<int> -> !py<int>
  %right = py.binop.add %y, %x : !py<int>, !py<int> -> !py<int>
  return %left, %right : !py<int>, !py<int>
}

// ((x + 3) + y) + 4 = (x + y) + 7
// CHECK-LABEL: func @add_reassociate(
// CHECK-NEXT:    %0 = py.constant.constant #py<7> : !py<int>
// CHECK-NEXT:    %1 = py.binop.add %arg1, %0 : !py<int>, !py<int> -> !py<int>
// CHECK-NEXT:    %2 = py.binop.add %arg0, %1 : !py<int>, !py<int> -> !py<int>
// CHECK-NEXT:    return %2 : !py<int>
func.func @add_reassociate(%x: !py<int>, %y: !py<int>) -> !py<int> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %n4 = py.constant.constant #py<4> : !py<int>
  %first = py.binop.add %x, %n3 : !py<int>, !py<int> -> !py<int>
  %second = py.binop.add %first, %y : !py<int>, !py<int> -> !py<int>
  %r = py.binop.add %second, %n4 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// x * y = y * x, so only one of them is computed.
// CHECK-LABEL: func @mult_commute(
// CHECK-NEXT:    %0 = py.binop.mult %arg0, %arg1 : !py<int>, !py<int> -> !py<int>
// CHECK-NEXT:    return %0, %0 : !py<int>, !py<int>
func.func @mult_commute(%x: !py<int>, %y: !py<int>) -> (!py<int>, !py<int>) {
  %left = py.binop.mult %x, %y : !py<int>, !py<int> -> !py<int>
  %right = py.binop.mult %y, %x : !py<int>, !py<int> -> !py<int>
  return %left, %right : !py<int>, !py<int>
}

// ((x * 3) * y) * 4 = (x * y) * 12
// CHECK-LABEL: func @mult_reassociate(
// CHECK-NEXT:    %0 = py.constant.constant #py<12> : !py<int>
// CHECK-NEXT:    %1 = py.binop.mult %arg1, %0 : !py<int>, !py<int> -> !py<int>
// CHECK-NEXT:    %2 = py.binop.mult %arg0, %1 : !py<int>, !py<int> -> !py<int>
// CHECK-NEXT:    return %2 : !py<int>
func.func @mult_reassociate(%x: !py<int>, %y: !py<int>) -> !py<int> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %n4 = py.constant.constant #py<4> : !py<int>
  %first = py.binop.mult %x, %n3 : !py<int>, !py<int> -> !py<int>
  %second = py.binop.mult %first, %y : !py<int>, !py<int> -> !py<int>
  %r = py.binop.mult %second, %n4 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}
