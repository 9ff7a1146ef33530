// RUN: kirin-opt %s --saturate | FileCheck %s

// A callee may take stack once it is inlined, so a scope around a call stays.

func.func private @effect()

// CHECK-LABEL: func @scope_around_a_call(
// CHECK-NEXT:    memref.alloca_scope {
// CHECK-NEXT:      func.call @effect() : () -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    memref.alloca_scope {
// CHECK-NEXT:      func.call_indirect %arg0() : () -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    return
func.func @scope_around_a_call(%callee: () -> ()) {
  memref.alloca_scope {
    func.call @effect() : () -> ()
  }
  memref.alloca_scope {
    func.call_indirect %callee() : () -> ()
  }
  call @effect() : () -> ()
  return
}
