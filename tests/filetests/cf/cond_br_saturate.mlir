// RUN: kirin-opt %s --saturate | FileCheck %s

// The rewrites of `cf.cond_br` that only saturation tries.

func.func private @use(i32)
func.func private @effect()
func.func private @more() -> i1

// The constant that the first way passes decides the branch in ^join.
// CHECK-LABEL: func @thread_decided(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    cf.cond_br %arg0, ^bb2, ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %2 = call @more() : () -> i1
// CHECK-NEXT:    cf.cond_br %2, ^bb2, ^bb3
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @thread_decided(%c: i1) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %true = arith.constant true
  cf.cond_br %c, ^join(%true : i1), ^ask
^ask:
  %answer = call @more() : () -> i1
  cf.br ^join(%answer : i1)
^join(%flag: i1):
  cf.cond_br %flag, ^yes, ^no
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}

// A chain of tests of one value against constants is a switch.
// CHECK-LABEL: func @to_switch(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    cf.switch %arg0 : i32, [
// CHECK-NEXT:      default: ^bb1,
// CHECK-NEXT:      1: ^bb2,
// CHECK-NEXT:      2: ^bb3,
// CHECK-NEXT:      7: ^bb2
// CHECK-NEXT:    ]
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @to_switch(%x: i32) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c7 = arith.constant 7 : i32
  %is_1 = arith.cmpi eq, %x, %c1 : i32
  cf.cond_br %is_1, ^yes, ^second
^second:
  %is_2 = arith.cmpi eq, %x, %c2 : i32
  cf.cond_br %is_2, ^no, ^third
^third:
  %is_7 = arith.cmpi eq, %x, %c7 : i32
  cf.cond_br %is_7, ^yes, ^default
^default:
  return
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}

// A small arm runs either way, and its result is selected.
// CHECK-LABEL: func @to_select(
// CHECK-NEXT:    %0 = arith.addi %arg1, %arg2 : i32
// CHECK-NEXT:    %1 = arith.select %arg0, %0, %arg1 : i32
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @to_select(%c: i1, %x: i32, %y: i32) {
  cf.cond_br %c, ^add, ^join(%x : i32)
^add:
  %sum = arith.addi %x, %y : i32
  cf.br ^join(%sum : i32)
^join(%r: i32):
  call @use(%r) : (i32) -> ()
  return
}

// `c && d` takes one branch.
// CHECK-LABEL: func @merge_conditions(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    %2 = arith.constant false
// CHECK-NEXT:    %3 = arith.select %arg0, %arg1, %2 : i1
// CHECK-NEXT:    cf.cond_br %3, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @merge_conditions(%c: i1, %d: i1) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  cf.cond_br %c, ^second, ^no
^second:
  cf.cond_br %d, ^yes, ^no
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}

// Both predecessors pass an extension, so the block takes the narrow value.
// CHECK-LABEL: func @narrow_arguments(
// CHECK-NEXT:    cf.cond_br %arg0, ^bb2(%arg2 : i8), ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    cf.cond_br %arg1, ^bb2(%arg3 : i8), ^bb1
// CHECK-NEXT:  ^bb2(%0: i8):
// CHECK-NEXT:    %1 = arith.extui %0 : i8 to i32
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @narrow_arguments(%c: i1, %d: i1, %a: i8, %b: i8) {
  %wide_a = arith.extui %a : i8 to i32
  %wide_b = arith.extui %b : i8 to i32
  cf.cond_br %c, ^join(%wide_a : i32), ^work
^work:
  call @effect() : () -> ()
  cf.cond_br %d, ^join(%wide_b : i32), ^work
^join(%x: i32):
  call @use(%x) : (i32) -> ()
  return
}
