// RUN: kirin-opt %s --canonicalize | FileCheck %s

// These statements have meanings that give no constant, whichever constants their operands are.

func.func private @callee()

// No constant stands for a function.
// CHECK-LABEL: func @function(
// CHECK-NEXT:    %0 = constant @callee : () -> ()
// CHECK-NEXT:    return %0 : () -> ()
func.func @function() -> (() -> ()) {
  %r = constant @callee : () -> ()
  return %r : () -> ()
}

// No constant stands for an unbound variable.
// CHECK-LABEL: func @unbound(
// CHECK-NEXT:    %0 = py.base.unbound : !py<Unbound>
// CHECK-NEXT:    return %0 : !py<Unbound>
func.func @unbound() -> !py<Unbound> {
  %r = py.base.unbound : !py<Unbound>
  return %r : !py<Unbound>
}

// The target decides it.
// CHECK-LABEL: func @size_of_index(
// CHECK-NEXT:    %0 = index.sizeof
// CHECK-NEXT:    return %0 : index
func.func @size_of_index() -> index {
  %r = index.sizeof
  return %r : index
}

// Only users' types have `@`, so it raises on every constant.
// CHECK-LABEL: func @matmult(
// CHECK-NEXT:    %0 = py.constant.constant #py<14> : !py<int>
// CHECK-NEXT:    %1 = py.constant.constant #py<3> : !py<int>
// CHECK-NEXT:    %2 = py.binop.matmult %0, %1 : !py<int>, !py<int> -> !py<Any>
// CHECK-NEXT:    return %2 : !py<Any>
func.func @matmult() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.matmult %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// No constant is a closure.
// CHECK-LABEL: func @captured(
// CHECK-NEXT:    %0 = py.constant.constant #py<3> : !py<int>
// CHECK-NEXT:    %1 = py.function.captured %0 {index = 0 : i64} : !py<int> -> !py<Any>
// CHECK-NEXT:    return %1 : !py<Any>
func.func @captured() -> !py<Any> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.function.captured %n3 {index = 0 : i64} : !py<int> -> !py<Any>
  return %r : !py<Any>
}
