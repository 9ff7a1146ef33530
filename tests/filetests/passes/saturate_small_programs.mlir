// RUN: kirin-opt %s --saturate --validate --check-rewrites --allow-unregistered-dialect | FileCheck %s

// Shapes that a C front end leaves, which take several rules and analyses together.

// A speculatable arm becomes a select, and that an idiom.
// CHECK-LABEL: func @small_arm(
// CHECK-NEXT:    %0 = math.absi %arg0 : i32
// CHECK-NEXT:    "x.use"(%0) : (i32) -> ()
// CHECK-NEXT:    return
func.func @small_arm(%x: i32) {
  %c0 = arith.constant 0 : i32
  %negative = arith.cmpi slt, %x, %c0 : i32
  cf.cond_br %negative, ^turn, ^join(%x : i32)
^turn:
  %turned = arith.subi %c0, %x : i32
  cf.br ^join(%turned : i32)
^join(%r: i32):
  "x.use"(%r) : (i32) -> ()
  return
}

// CHECK-LABEL: func @arm_that_may_trap(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.constant 9 : i32
// CHECK-NEXT:    %2 = arith.cmpi slt, %arg0, %0 : i32
// CHECK-NEXT:    cf.cond_br %2, ^bb1, ^bb2(%arg0 : i32)
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %3 = arith.divsi %1, %arg1 : i32
// CHECK-NEXT:    cf.br ^bb2(%3 : i32)
// CHECK-NEXT:  ^bb2(%4: i32):
// CHECK-NEXT:    "x.use"(%4) : (i32) -> ()
// CHECK-NEXT:    return
func.func @arm_that_may_trap(%x: i32, %y: i32) {
  %c0 = arith.constant 0 : i32
  %c9 = arith.constant 9 : i32
  %negative = arith.cmpi slt, %x, %c0 : i32
  cf.cond_br %negative, ^turn, ^join(%x : i32)
^turn:
  %turned = arith.divsi %c9, %y : i32
  cf.br ^join(%turned : i32)
^join(%r: i32):
  "x.use"(%r) : (i32) -> ()
  return
}

// Tests of one value against constants become a switch.
// CHECK-LABEL: func @chain_of_tests(
// CHECK-NEXT:    cf.switch %arg0 : i8, [
// CHECK-NEXT:      default: ^bb3,
// CHECK-NEXT:      3: ^bb1,
// CHECK-NEXT:      40: ^bb1,
// CHECK-NEXT:      9: ^bb2
// CHECK-NEXT:    ]
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    "x.hit"() : () -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    "x.other"() : () -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    return
func.func @chain_of_tests(%b: i8) {
  %c3 = arith.constant 3 : i32
  %c9 = arith.constant 9 : i32
  %c40 = arith.constant 40 : i32
  %wide = arith.extui %b : i8 to i32
  %is_3 = arith.cmpi eq, %wide, %c3 : i32
  cf.cond_br %is_3, ^hit, ^second
^second:
  %not_40 = arith.cmpi ne, %wide, %c40 : i32
  cf.cond_br %not_40, ^third, ^hit
^third:
  %is_9 = arith.cmpi eq, %wide, %c9 : i32
  cf.cond_br %is_9, ^other, ^end
^hit:
  "x.hit"() : () -> ()
  cf.br ^end
^other:
  "x.other"() : () -> ()
  cf.br ^end
^end:
  return
}

// Jump threading, for `if (c && ask())`.
// CHECK-LABEL: func @joined_condition(
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb3
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %0 = "x.ask"() : () -> i1
// CHECK-NEXT:    cf.cond_br %0, ^bb2, ^bb3
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    "x.work"() : () -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    return
func.func @joined_condition(%c: i1) {
  %c0 = arith.constant 0 : i32
  cf.cond_br %c, ^ask, ^join(%c0 : i32)
^ask:
  %answer = "x.ask"() : () -> i1
  %wide = arith.extui %answer : i1 to i32
  cf.br ^join(%wide : i32)
^join(%both: i32):
  %holds = arith.cmpi ne, %both, %c0 : i32
  cf.cond_br %holds, ^work, ^end
^work:
  "x.work"() : () -> ()
  cf.br ^end
^end:
  return
}

// 0 <= x && x < 40 is one unsigned comparison.
// CHECK-LABEL: func @two_bounds(
// CHECK-NEXT:    %0 = arith.constant 40 : i32
// CHECK-NEXT:    %1 = arith.cmpi ult, %arg0, %0 : i32
// CHECK-NEXT:    cf.cond_br %1, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    "x.work"() : () -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return
func.func @two_bounds(%x: i32) {
  %c0 = arith.constant 0 : i32
  %c40 = arith.constant 40 : i32
  %natural = arith.cmpi sge, %x, %c0 : i32
  cf.cond_br %natural, ^second, ^end
^second:
  %below = arith.cmpi slt, %x, %c40 : i32
  cf.cond_br %below, ^work, ^end
^work:
  "x.work"() : () -> ()
  cf.br ^end
^end:
  return
}

// The product is hoisted, and the extension sunk.
// CHECK-LABEL: func @common_to_both_arms(
// CHECK-NEXT:    %0 = arith.muli %arg0, %arg1 : i32
// CHECK-NEXT:    cf.cond_br %arg2, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %1 = "x.left"(%0) : (i32) -> i8
// CHECK-NEXT:    cf.br ^bb3(%1 : i8)
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    %2 = "x.right"(%0) : (i32) -> i8
// CHECK-NEXT:    cf.br ^bb3(%2 : i8)
// CHECK-NEXT:  ^bb3(%3: i8):
// CHECK-NEXT:    %4 = arith.extui %3 : i8 to i32
// CHECK-NEXT:    "x.use"(%4) : (i32) -> ()
// CHECK-NEXT:    return
func.func @common_to_both_arms(%x: i32, %y: i32, %c: i1) {
  cf.cond_br %c, ^left, ^right
^left:
  %xy = arith.muli %x, %y : i32
  %a = "x.left"(%xy) : (i32) -> i8
  %wide_a = arith.extui %a : i8 to i32
  cf.br ^join(%wide_a : i32)
^right:
  %yx = arith.muli %y, %x : i32
  %b = "x.right"(%yx) : (i32) -> i8
  %wide_b = arith.extui %b : i8 to i32
  cf.br ^join(%wide_b : i32)
^join(%r: i32):
  "x.use"(%r) : (i32) -> ()
  return
}

// Only the low byte is demanded, so the mask goes, and with it the flags that relied on it.
// CHECK-LABEL: func @undemanded_bits(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.constant 1 : i32
// CHECK-NEXT:    %2 = arith.constant 3 : i32
// CHECK-NEXT:    %3 = scf.for %arg2 = %0 to %arg1 step %1 iter_args(%arg3 = %arg0) -> (i32) : i32 {
// CHECK-NEXT:      %4 = arith.muli %arg3, %2 : i32
// CHECK-NEXT:      %5 = arith.addi %4, %arg2 : i32
// CHECK-NEXT:      scf.yield %5 : i32
// CHECK-NEXT:    }
// CHECK-NEXT:    %6 = arith.trunci %3 : i32 to i8
// CHECK-NEXT:    return %6 : i8
func.func @undemanded_bits(%x: i32, %n: i32) -> i8 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c255 = arith.constant 255 : i32
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %x) -> i32 : i32 {
    %low = arith.andi %sum, %c255 : i32
    %thrice = arith.muli %low, %c3 overflow<nsw, nuw> : i32
    %next = arith.addi %thrice, %i : i32
    scf.yield %next : i32
  }
  %r = arith.trunci %end : i32 to i8
  return %r : i8
}
