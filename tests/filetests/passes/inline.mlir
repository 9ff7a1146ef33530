// RUN: kirin-opt %s --inline --allow-unregistered-dialect --check-rewrites | FileCheck %s

// Calls are replaced by the bodies of their callees, and a private callee that is left unused goes.

// CHECK-NOT: @square(
func.func private @square(%x: i32) -> i32 {
  %r = arith.muli %x, %x : i32
  return %r : i32
}

// CHECK-LABEL: func @direct_call(
// CHECK-NEXT:    %0 = arith.muli %arg0, %arg0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @direct_call(%x: i32) -> i32 {
  %r = call @square(%x) : (i32) -> i32
  return %r : i32
}

// CHECK-NOT: @identity(
func.func private @identity(%x: i8) -> i8 {
  return %x : i8
}

// CHECK-LABEL: func @call_of_a_known_function_value(
// CHECK-NEXT:    return %arg0 : i8
func.func @call_of_a_known_function_value(%x: i8) -> i8 {
  %callee = constant @identity : (i8) -> i8
  %r = call_indirect %callee(%x) : (i8) -> i8
  return %r : i8
}

// CHECK-LABEL: private @leaf(
// CHECK-NEXT:    return
func.func private @leaf() {
  return
}

// CHECK-LABEL: private @marked(
// CHECK-NEXT:    return
func.func private @marked() attributes {no_inline} {
  return
}

// CHECK-LABEL: private @ping(
// CHECK-NEXT:    call @pong() : () -> ()
// CHECK-NEXT:    return
func.func private @ping() {
  call @leaf() : () -> ()
  call @pong() : () -> ()
  return
}

// CHECK-LABEL: private @pong(
// CHECK-NEXT:    call @ping() : () -> ()
// CHECK-NEXT:    return
func.func private @pong() {
  call @ping() : () -> ()
  return
}

// CHECK-LABEL: func @recursive_and_marked_calls_stay(
// CHECK-NEXT:    call @ping() : () -> ()
// CHECK-NEXT:    call @marked() : () -> ()
// CHECK-NEXT:    call @leaf() {no_inline} : () -> ()
// CHECK-NEXT:    call @recursive_and_marked_calls_stay() : () -> ()
// CHECK-NEXT:    return
func.func @recursive_and_marked_calls_stay() {
  call @ping() : () -> ()
  call @marked() : () -> ()
  call @leaf() {no_inline} : () -> ()
  call @recursive_and_marked_calls_stay() : () -> ()
  return
}

// CHECK-LABEL: func @unknown(
// CHECK-NEXT:    "t.op"() : () -> ()
// CHECK-NEXT:    return
func.func @unknown() {
  "t.op"() : () -> ()
  return
}

// An unknown statement may care what it stands in, so it is inlined only at its own depth.
// CHECK-LABEL: func @calls_unknown(
// CHECK-NEXT:    "t.op"() : () -> ()
// CHECK-NEXT:    scf.if %arg0 {
// CHECK-NEXT:      func.call @unknown() : () -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @calls_unknown(%c: i1) {
  call @unknown() : () -> ()
  scf.if %c {
    func.call @unknown() : () -> ()
  }
  return
}

// CHECK-LABEL: private @kernel(
// CHECK-NEXT:    return
func.func private @kernel() {
  return
}

// An attribute names the callee, so it is kept.
// CHECK-LABEL: func @names_its_callee(
// CHECK-NEXT:    "t.launch"() {kernels = [@kernel]} : () -> ()
// CHECK-NEXT:    return
func.func @names_its_callee() {
  call @kernel() : () -> ()
  "t.launch"() {kernels = [@kernel]} : () -> ()
  return
}
