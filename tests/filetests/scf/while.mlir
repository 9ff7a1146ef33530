// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `scf.while`.

func.func private @use(i32)
func.func private @read() -> i32
func.func private @more() -> i1

// CHECK-LABEL: func @never_repeats(
// CHECK-NEXT:    call @use(%arg0) : (i32) -> ()
// CHECK-NEXT:    return %arg0 : i32
func.func @never_repeats(%x: i32) -> i32 {
  %false = arith.constant false
  %r = scf.while (%before = %x) : (i32) -> i32 {
    func.call @use(%before) : (i32) -> ()
    scf.condition(%false) %before : i32
  } do {
  ^body(%after: i32):
    %next = func.call @read() : () -> i32
    scf.yield %next : i32
  }
  return %r : i32
}

// What the condition passes on comes from outside.
// CHECK-LABEL: func @known_passed(
// CHECK-NEXT:    scf.while : () -> () {
// CHECK-NEXT:      %0 = func.call @more() : () -> i1
// CHECK-NEXT:      scf.condition(%0)
// CHECK-NEXT:    } do {
// CHECK-NEXT:      func.call @use(%arg0) : (i32) -> ()
// CHECK-NEXT:      scf.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    return %arg0 : i32
func.func @known_passed(%x: i32) -> i32 {
  %r = scf.while : () -> i32 {
    %again = func.call @more() : () -> i1
    scf.condition(%again) %x : i32
  } do {
  ^body(%after: i32):
    func.call @use(%after) : (i32) -> ()
    scf.yield
  }
  return %r : i32
}

// The body yields the initial value again.
// CHECK-LABEL: func @known_carried(
// CHECK-NEXT:    scf.while : () -> () {
// CHECK-NEXT:      func.call @use(%arg0) : (i32) -> ()
// CHECK-NEXT:      %0 = func.call @more() : () -> i1
// CHECK-NEXT:      scf.condition(%0)
// CHECK-NEXT:    } do {
// CHECK-NEXT:      scf.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @known_carried(%x: i32) {
  scf.while (%before = %x) : (i32) -> () {
    func.call @use(%before) : (i32) -> ()
    %again = func.call @more() : () -> i1
    scf.condition(%again)
  } do {
    scf.yield %x : i32
  }
  return
}

// Nothing uses the value that goes round the loop.
// CHECK-LABEL: func @unused_values(
// CHECK-NEXT:    scf.while : () -> () {
// CHECK-NEXT:      %0 = func.call @more() : () -> i1
// CHECK-NEXT:      scf.condition(%0)
// CHECK-NEXT:    } do {
// CHECK-NEXT:      %1 = func.call @read() : () -> i32
// CHECK-NEXT:      scf.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @unused_values(%x: i32) {
  %unused = scf.while (%before = %x) : (i32) -> i32 {
    %again = func.call @more() : () -> i1
    scf.condition(%again) %before : i32
  } do {
  ^body(%after: i32):
    %next = func.call @read() : () -> i32
    scf.yield %next : i32
  }
  return
}
