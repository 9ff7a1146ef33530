// RUN: kirin-opt %s --saturate | FileCheck %s

// The rewrites of `cf.br` that only saturation tries.

func.func private @use(i32)
func.func private @effect()
func.func private @other_effect()

// The constant that ^left passes decides the branch in ^join.
// CHECK-LABEL: func @thread_decided(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    cf.br ^bb3
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @other_effect() : () -> ()
// CHECK-NEXT:    cf.cond_br %arg1, ^bb3, ^bb4
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb4:
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @thread_decided(%c: i1, %d: i1) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %true = arith.constant true
  cf.cond_br %c, ^left, ^right
^left:
  call @effect() : () -> ()
  cf.br ^join(%true : i1)
^right:
  call @other_effect() : () -> ()
  cf.br ^join(%d : i1)
^join(%flag: i1):
  cf.cond_br %flag, ^yes, ^no
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}

// ^join only branches on what it is passed, so its predecessors can.
// CHECK-LABEL: func @branch_at_once(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    cf.cond_br %arg1, ^bb3, ^bb4
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @other_effect() : () -> ()
// CHECK-NEXT:    cf.cond_br %arg2, ^bb3, ^bb4
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb4:
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @branch_at_once(%c: i1, %d: i1, %e: i1) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  cf.cond_br %c, ^left, ^right
^left:
  call @effect() : () -> ()
  cf.br ^join(%d : i1)
^right:
  call @other_effect() : () -> ()
  cf.br ^join(%e : i1)
^join(%flag: i1):
  cf.cond_br %flag, ^yes, ^no
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}

// Both predecessors pass an extension, so the block takes the narrow value.
// CHECK-LABEL: func @narrow_arguments(
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    cf.br ^bb3(%arg1 : i8)
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @other_effect() : () -> ()
// CHECK-NEXT:    cf.br ^bb3(%arg2 : i8)
// CHECK-NEXT:  ^bb3(%0: i8):
// CHECK-NEXT:    %1 = arith.extui %0 : i8 to i32
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @narrow_arguments(%c: i1, %a: i8, %b: i8) {
  %wide_a = arith.extui %a : i8 to i32
  %wide_b = arith.extui %b : i8 to i32
  cf.cond_br %c, ^left, ^right
^left:
  call @effect() : () -> ()
  cf.br ^join(%wide_a : i32)
^right:
  call @other_effect() : () -> ()
  cf.br ^join(%wide_b : i32)
^join(%x: i32):
  call @use(%x) : (i32) -> ()
  return
}

// CHECK-LABEL: func @return_at_once(
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    return %arg1 : i32
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @other_effect() : () -> ()
// CHECK-NEXT:    return %arg2 : i32
func.func @return_at_once(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  call @effect() : () -> ()
  cf.br ^join(%x : i32)
^right:
  call @other_effect() : () -> ()
  cf.br ^join(%y : i32)
^join(%r: i32):
  return %r : i32
}
