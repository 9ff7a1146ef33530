// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `scf.if`.

func.func private @effect()
func.func private @other_effect()

// CHECK-LABEL: func @constant(
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    return
func.func @constant() {
  %true = arith.constant true
  scf.if %true {
    func.call @effect() : () -> ()
  } else {
    func.call @other_effect() : () -> ()
  }
  return
}

// CHECK-LABEL: func @negated(
// CHECK-NEXT:    scf.if %arg0 {
// CHECK-NEXT:      func.call @other_effect() : () -> ()
// CHECK-NEXT:    } else {
// CHECK-NEXT:      func.call @effect() : () -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @negated(%c: i1) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %not {
    func.call @effect() : () -> ()
  } else {
    func.call @other_effect() : () -> ()
  }
  return
}

// CHECK-LABEL: func @empty_else(
// CHECK-NEXT:    scf.if %arg0 {
// CHECK-NEXT:      func.call @effect() : () -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @empty_else(%c: i1) {
  scf.if %c {
    func.call @effect() : () -> ()
  } else {
  }
  return
}

// Both arms give the same value from outside.
// CHECK-LABEL: func @results(
// CHECK-NEXT:    scf.if %arg0 {
// CHECK-NEXT:      func.call @effect() : () -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return %arg1 : i32
func.func @results(%c: i1, %x: i32) -> i32 {
  %r = scf.if %c -> i32 {
    func.call @effect() : () -> ()
    scf.yield %x : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @to_select(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT:    return %0 : i32
func.func @to_select(%c: i1, %x: i32, %y: i32) -> i32 {
  %r = scf.if %c -> i32 {
    scf.yield %x : i32
  } else {
    scf.yield %y : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @merge_neighbours(
// CHECK-NEXT:    scf.if %arg0 {
// CHECK-NEXT:      func.call @effect() : () -> ()
// CHECK-NEXT:      func.call @other_effect() : () -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @merge_neighbours(%c: i1) {
  scf.if %c {
    func.call @effect() : () -> ()
  }
  scf.if %c {
    func.call @other_effect() : () -> ()
  }
  return
}
