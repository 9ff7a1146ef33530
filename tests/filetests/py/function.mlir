// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rules of `py.function`.

func.func private @inner(!py<Any>, !py<Any>, !py<Any>) -> !py<Any>

// CHECK-LABEL: func @captured_of_closure(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @captured_of_closure(%x: !py<int>) -> !py<Any> {
  %closure = py.function.closure @inner (%x : !py<int>) -> !py<Any>
  %r = py.function.captured %closure {index = 0 : i64} : !py<Any> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @call_known_callee(
// CHECK-NEXT:    %0 = py.constant.constant #py<()> : !py<tuple[]>
// CHECK-NEXT:    %1 = py.function.closure @inner (%arg0 : !py<int>) -> !py<Any>
// CHECK-NEXT:    %2 = call @inner(%1, %arg1, %0) : (!py<Any>, !py<Any>, !py<tuple[]>) -> !py<Any>
// CHECK-NEXT:    return %2 : !py<Any>
func.func @call_known_callee(%x: !py<int>, %arguments: !py<Any>) -> !py<Any> {
  %empty = py.constant.constant #py<()> : !py<tuple[]>
  %closure = py.function.closure @inner (%x : !py<int>) -> !py<Any>
  %r = py.function.call %closure(%arguments, %empty) : !py<Any>, !py<Any>, !py<tuple[]> -> !py<Any>
  return %r : !py<Any>
}

// The arguments are matched to the parameters ahead of the call.
// CHECK-LABEL: func @bind_known_call(
// CHECK-NEXT:    %0 = py.sequence.tuple %arg0, %arg1 : !py<int>, !py<int> -> !py<Any>
// CHECK-NEXT:    return %0 : !py<Any>
func.func @bind_known_call(%x: !py<int>, %y: !py<int>) -> !py<Any> {
  %empty = py.constant.constant #py<()> : !py<tuple[]>
  %pair = py.sequence.tuple %x, %y : !py<int>, !py<int> -> !py<tuple[int, int]>
  %r = py.function.bind "a, b" %pair, %empty : !py<tuple[int, int]>, !py<tuple[]> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @bind_constant_call(
// CHECK-NEXT:    %0 = py.constant.constant #py<(3, 4)> : !py<tuple[int, int]>
// CHECK-NEXT:    return %0 : !py<tuple[int, int]>
func.func @bind_constant_call() -> !py<Any> {
  %empty = py.constant.constant #py<()> : !py<tuple[]>
  %items = py.constant.constant #py<(3, 4)> : !py<tuple[int, int]>
  %r = py.function.bind "a, b" %items, %empty : !py<tuple[int, int]>, !py<tuple[]> -> !py<Any>
  return %r : !py<Any>
}
