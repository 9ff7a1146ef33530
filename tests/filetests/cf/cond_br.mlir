// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `cf.cond_br`.

func.func private @use(i32)
func.func private @effect()

// CHECK-LABEL: func @constant(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    return
func.func @constant() {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %true = arith.constant true
  cf.cond_br %true, ^yes, ^no
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}

// CHECK-LABEL: func @negated(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    cf.cond_br %arg0, ^bb2, ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @negated(%c: i1) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  cf.cond_br %not, ^yes, ^no
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}

// CHECK-LABEL: func @same_target(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT:    return %0 : i32
func.func @same_target(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^join(%x : i32), ^join(%y : i32)
^join(%r: i32):
  return %r : i32
}

// CHECK-LABEL: func @unreachable_way(
// CHECK-NEXT:    return %arg1 : i32
func.func @unreachable_way(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^never, ^always
^never:
  ub.unreachable
^always:
  return %x : i32
}

// CHECK-LABEL: func @thread(
// CHECK-NEXT:    cf.cond_br %arg0, ^bb2, ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    cf.br ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return
func.func @thread(%c: i1) {
  cf.cond_br %c, ^hop, ^work
^hop:
  cf.br ^end
^work:
  call @effect() : () -> ()
  cf.br ^end
^end:
  return
}

// Once its constant is hoisted, ^other only jumps, and both ways lead to ^join.
// CHECK-LABEL: func @block_of_only_a_constant(
// CHECK-NEXT:    %0 = arith.constant 5 : i8
// CHECK-NEXT:    %1 = arith.select %arg0, %arg1, %0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @block_of_only_a_constant(%c: i1, %x: i8) -> i8 {
  cf.cond_br %c, ^join(%x : i8), ^other
^other:
  %five = arith.constant 5 : i8
  cf.br ^join(%five : i8)
^join(%r: i8):
  return %r : i8
}
