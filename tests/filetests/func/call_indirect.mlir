// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `func.call_indirect`.

func.func private @callee(i32) -> i32

// CHECK-LABEL: func @known_callee(
// CHECK-NEXT:    %0 = call @callee(%arg0) : (i32) -> i32
// CHECK-NEXT:    return %0 : i32
func.func @known_callee(%x: i32) -> i32 {
  %callee = constant @callee : (i32) -> i32
  %r = call_indirect %callee(%x) : (i32) -> i32
  return %r : i32
}
