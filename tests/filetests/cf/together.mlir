// RUN: kirin-opt %s --canonicalize --allow-unregistered-dialect --check-rewrites | FileCheck %s

// The rewrites of branches, and the merging of blocks that follows them.

// CHECK-LABEL: func @constant_branch_leaves_one_block(
// CHECK-NEXT:    return %arg0 : i32
func.func @constant_branch_leaves_one_block(%x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  cf.cond_br %true, ^a(%x : i32), ^b
^a(%v: i32):
  cf.br ^end(%v : i32)
^b:
  cf.br ^end(%y : i32)
^end(%r: i32):
  return %r : i32
}

// CHECK-LABEL: func @empty_blocks_become_a_select(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT:    return %0 : i32
func.func @empty_blocks_become_a_select(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^a, ^b
^a:
  cf.br ^end(%x : i32)
^b:
  cf.br ^end(%y : i32)
^end(%r: i32):
  return %r : i32
}

// CHECK-LABEL: func @repeated_condition(
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %0 = "t.read"() : () -> i32
// CHECK-NEXT:    return %0 : i32
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return %arg1 : i32
func.func @repeated_condition(%c: i1, %y: i32) -> i32 {
  cf.cond_br %c, ^again, ^no
^again:
  %v = "t.read"() : () -> i32
  cf.cond_br %c, ^yes, ^no
^yes:
  return %v : i32
^no:
  return %y : i32
}

// CHECK-LABEL: func @repeated_switch(
// CHECK-NEXT:    cf.switch %arg0 : i32, [
// CHECK-NEXT:      default: ^bb1,
// CHECK-NEXT:      1: ^bb2
// CHECK-NEXT:    ]
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %0 = "t.read"() : () -> i32
// CHECK-NEXT:    return %0 : i32
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return %arg1 : i32
func.func @repeated_switch(%x: i32, %y: i32) -> i32 {
  cf.switch %x : i32, [default: ^again, 1: ^one]
^again:
  %v = "t.read"() : () -> i32
  cf.switch %x : i32, [default: ^other, 1: ^one, 2: ^other]
^other:
  return %v : i32
^one:
  return %y : i32
}

// CHECK-LABEL: func @unused_and_redundant_block_arguments(
// CHECK-NEXT:    cf.br ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %0 = "t.read"() : () -> i1
// CHECK-NEXT:    cf.cond_br %0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return %arg0 : i32
func.func @unused_and_redundant_block_arguments(%x: i32, %y: i32) -> i32 {
  cf.br ^loop(%x, %y : i32, i32)
^loop(%same: i32, %dead: i32):
  %more = arith.addi %dead, %same : i32
  %again = "t.read"() : () -> i1
  cf.cond_br %again, ^loop(%same, %more : i32, i32), ^end
^end:
  return %same : i32
}
