// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.cmpi`.

// CHECK-LABEL: @poison(
// CHECK-NEXT:    %0 = ub.poison : i1
// CHECK-NEXT:    return %0 : i1
func.func @poison(%x: i32) -> i1 {
  %poison = ub.poison : i32
  %r = arith.cmpi slt, %x, %poison : i32
  return %r : i1
}

// (x <=s x) = true
// CHECK-LABEL: @same(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    return %0 : i1
func.func @same(%x: i32) -> i1 {
  %r = arith.cmpi sle, %x, %x : i32
  return %r : i1
}

// (5 <s x) = (x >s 5)
// CHECK-LABEL: @constant_last(
// CHECK-NEXT:    %0 = arith.constant 5 : i32
// CHECK-NEXT:    %1 = arith.cmpi sgt, %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @constant_last(%x: i32) -> i1 {
  %c5 = arith.constant 5 : i32
  %r = arith.cmpi slt, %c5, %x : i32
  return %r : i1
}

// (x <u 0) = false
// CHECK-LABEL: @extreme(
// CHECK-NEXT:    %0 = arith.constant false
// CHECK-NEXT:    return %0 : i1
func.func @extreme(%x: i32) -> i1 {
  %c0 = arith.constant 0 : i32
  %r = arith.cmpi ult, %x, %c0 : i32
  return %r : i1
}

// (c != false) = c
// CHECK-LABEL: @bit(
// CHECK-NEXT:    return %arg0 : i1
func.func @bit(%c: i1) -> i1 {
  %false = arith.constant false
  %r = arith.cmpi ne, %c, %false : i1
  return %r : i1
}

// (extui(c to i32) != 0) = c
// CHECK-LABEL: @unsigned_bit(
// CHECK-NEXT:    return %arg0 : i1
func.func @unsigned_bit(%c: i1) -> i1 {
  %c0 = arith.constant 0 : i32
  %wide = arith.extui %c : i1 to i32
  %r = arith.cmpi ne, %wide, %c0 : i32
  return %r : i1
}

// (extsi(c to i32) <s 0) = c
// CHECK-LABEL: @signed_bit(
// CHECK-NEXT:    return %arg0 : i1
func.func @signed_bit(%c: i1) -> i1 {
  %c0 = arith.constant 0 : i32
  %wide = arith.extsi %c : i1 to i32
  %r = arith.cmpi slt, %wide, %c0 : i32
  return %r : i1
}

// (extui(a to i32) <s extui(b to i32)) = (a <u b)
// CHECK-LABEL: @narrow_unsigned(
// CHECK-NEXT:    %0 = arith.cmpi ult, %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i1
func.func @narrow_unsigned(%a: i8, %b: i8) -> i1 {
  %wide = arith.extui %a : i8 to i32
  %wide2 = arith.extui %b : i8 to i32
  %r = arith.cmpi slt, %wide, %wide2 : i32
  return %r : i1
}

// (extsi(a to i32) <s extsi(b to i32)) = (a <s b)
// CHECK-LABEL: @narrow_signed(
// CHECK-NEXT:    %0 = arith.cmpi slt, %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i1
func.func @narrow_signed(%a: i8, %b: i8) -> i1 {
  %wide = arith.extsi %a : i8 to i32
  %wide2 = arith.extsi %b : i8 to i32
  %r = arith.cmpi slt, %wide, %wide2 : i32
  return %r : i1
}

// ((x & 15) <u 16) = true
// CHECK-LABEL: @decided_by_range(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    return %0 : i1
func.func @decided_by_range(%x: i32) -> i1 {
  %c15 = arith.constant 15 : i32
  %c16 = arith.constant 16 : i32
  %and = arith.andi %x, %c15 : i32
  %r = arith.cmpi ult, %and, %c16 : i32
  return %r : i1
}

// (x <u 1) = (x == 0)
// CHECK-LABEL: @at_the_edge(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @at_the_edge(%x: i32) -> i1 {
  %c1 = arith.constant 1 : i32
  %r = arith.cmpi ult, %x, %c1 : i32
  return %r : i1
}

// (extsi(a to i32) <s 10) = (a <s 10)
// CHECK-LABEL: @narrow_constant(
// CHECK-NEXT:    %0 = arith.constant 10 : i8
// CHECK-NEXT:    %1 = arith.cmpi slt, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @narrow_constant(%a: i8) -> i1 {
  %c10 = arith.constant 10 : i32
  %wide = arith.extsi %a : i8 to i32
  %r = arith.cmpi slt, %wide, %c10 : i32
  return %r : i1
}

// ((x & y) <=u x) = true
// CHECK-LABEL: @ordered_left(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    return %0 : i1
func.func @ordered_left(%x: i32, %y: i32) -> i1 {
  %and = arith.andi %x, %y : i32
  %r = arith.cmpi ule, %and, %x : i32
  return %r : i1
}

// (x <=u (x | y)) = true
// CHECK-LABEL: @ordered_right(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    return %0 : i1
func.func @ordered_right(%x: i32, %y: i32) -> i1 {
  %or = arith.ori %x, %y : i32
  %r = arith.cmpi ule, %x, %or : i32
  return %r : i1
}

// (minsi(x, y) == x) = (y >=s x)
// CHECK-LABEL: @extremum_left(
// CHECK-NEXT:    %0 = arith.cmpi sge, %arg1, %arg0 : i32
// CHECK-NEXT:    return %0 : i1
func.func @extremum_left(%x: i32, %y: i32) -> i1 {
  %min = arith.minsi %x, %y : i32
  %r = arith.cmpi eq, %min, %x : i32
  return %r : i1
}

// (x <s maxsi(x, y)) = (y >s x)
// CHECK-LABEL: @extremum_right(
// CHECK-NEXT:    %0 = arith.cmpi sgt, %arg1, %arg0 : i32
// CHECK-NEXT:    return %0 : i1
func.func @extremum_right(%x: i32, %y: i32) -> i1 {
  %max = arith.maxsi %x, %y : i32
  %r = arith.cmpi slt, %x, %max : i32
  return %r : i1
}

// (minsi(x, 9) <s 5) = (x <s 5)
// CHECK-LABEL: @beaten_operand(
// CHECK-NEXT:    %0 = arith.constant 5 : i32
// CHECK-NEXT:    %1 = arith.cmpi slt, %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @beaten_operand(%x: i32) -> i1 {
  %c9 = arith.constant 9 : i32
  %c5 = arith.constant 5 : i32
  %min = arith.minsi %x, %c9 : i32
  %r = arith.cmpi slt, %min, %c5 : i32
  return %r : i1
}

// ((x + 5) <u x) = (x >=u -5)
// CHECK-LABEL: @sum_left(
// CHECK-NEXT:    %0 = arith.constant -5 : i32
// CHECK-NEXT:    %1 = arith.cmpi uge, %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @sum_left(%x: i32) -> i1 {
  %c5 = arith.constant 5 : i32
  %sum = arith.addi %x, %c5 : i32
  %r = arith.cmpi ult, %sum, %x : i32
  return %r : i1
}

// (x <u (x + 5)) = (x <u -5)
// CHECK-LABEL: @sum_right(
// CHECK-NEXT:    %0 = arith.constant -5 : i32
// CHECK-NEXT:    %1 = arith.cmpi ult, %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @sum_right(%x: i32) -> i1 {
  %c5 = arith.constant 5 : i32
  %sum = arith.addi %x, %c5 : i32
  %r = arith.cmpi ult, %x, %sum : i32
  return %r : i1
}

// ((x & 15) == x) = (x <=u 15)
// CHECK-LABEL: @fits_mask(
// CHECK-NEXT:    %0 = arith.constant 15 : i32
// CHECK-NEXT:    %1 = arith.cmpi ule, %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @fits_mask(%x: i32) -> i1 {
  %c15 = arith.constant 15 : i32
  %and = arith.andi %x, %c15 : i32
  %r = arith.cmpi eq, %and, %x : i32
  return %r : i1
}

// ((x + y) == x) = (y == 0)
// CHECK-LABEL: @unchanged_left(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg1, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @unchanged_left(%x: i32, %y: i32) -> i1 {
  %sum = arith.addi %x, %y : i32
  %r = arith.cmpi eq, %sum, %x : i32
  return %r : i1
}

// (x == (x ^ y)) = (y == 0)
// CHECK-LABEL: @unchanged_right(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg1, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @unchanged_right(%x: i32, %y: i32) -> i1 {
  %xor = arith.xori %x, %y : i32
  %r = arith.cmpi eq, %x, %xor : i32
  return %r : i1
}

// ((x + y) == (x + z)) = (y == z)
// CHECK-LABEL: @same_addend(
// CHECK-NEXT:    %0 = arith.cmpi eq, %arg1, %arg2 : i32
// CHECK-NEXT:    return %0 : i1
func.func @same_addend(%x: i32, %y: i32, %z: i32) -> i1 {
  %sum = arith.addi %x, %y : i32
  %sum2 = arith.addi %x, %z : i32
  %r = arith.cmpi eq, %sum, %sum2 : i32
  return %r : i1
}

// ((x ^ y) == (x ^ z)) = (y == z)
// CHECK-LABEL: @same_flips(
// CHECK-NEXT:    %0 = arith.cmpi eq, %arg1, %arg2 : i32
// CHECK-NEXT:    return %0 : i1
func.func @same_flips(%x: i32, %y: i32, %z: i32) -> i1 {
  %xor = arith.xori %x, %y : i32
  %xor2 = arith.xori %x, %z : i32
  %r = arith.cmpi eq, %xor, %xor2 : i32
  return %r : i1
}

// ((x + 3) == 10) = (x == 7)
// CHECK-LABEL: @undo_add(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @undo_add(%x: i32) -> i1 {
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %sum = arith.addi %x, %c3 : i32
  %r = arith.cmpi eq, %sum, %c10 : i32
  return %r : i1
}

// ((10 - x) == 3) = (x == 7)
// CHECK-LABEL: @undo_sub(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @undo_sub(%x: i32) -> i1 {
  %c10 = arith.constant 10 : i32
  %c3 = arith.constant 3 : i32
  %diff = arith.subi %c10, %x : i32
  %r = arith.cmpi eq, %diff, %c3 : i32
  return %r : i1
}

// ((x ^ 12) == 10) = (x == 6)
// CHECK-LABEL: @undo_xor(
// CHECK-NEXT:    %0 = arith.constant 6 : i32
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @undo_xor(%x: i32) -> i1 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %xor = arith.xori %x, %c12 : i32
  %r = arith.cmpi eq, %xor, %c10 : i32
  return %r : i1
}

// ((x - y) == 0) = (x == y)
// CHECK-LABEL: @no_difference(
// CHECK-NEXT:    %0 = arith.cmpi eq, %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i1
func.func @no_difference(%x: i32, %y: i32) -> i1 {
  %c0 = arith.constant 0 : i32
  %diff = arith.subi %x, %y : i32
  %r = arith.cmpi eq, %diff, %c0 : i32
  return %r : i1
}

// ((x ^ y) == 0) = (x == y)
// CHECK-LABEL: @no_differing_bit(
// CHECK-NEXT:    %0 = arith.cmpi eq, %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i1
func.func @no_differing_bit(%x: i32, %y: i32) -> i1 {
  %c0 = arith.constant 0 : i32
  %xor = arith.xori %x, %y : i32
  %r = arith.cmpi eq, %xor, %c0 : i32
  return %r : i1
}

// (~x <s 10) = (x >s -11)
// CHECK-LABEL: @undo_complement(
// CHECK-NEXT:    %0 = arith.constant -11 : i32
// CHECK-NEXT:    %1 = arith.cmpi sgt, %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @undo_complement(%x: i32) -> i1 {
  %ones = arith.constant -1 : i32
  %c10 = arith.constant 10 : i32
  %not = arith.xori %x, %ones : i32
  %r = arith.cmpi slt, %not, %c10 : i32
  return %r : i1
}

// ((x >> 4) <u 3) = (x <u 48)
// CHECK-LABEL: @before_step(
// CHECK-NEXT:    %0 = arith.constant 48 : i32
// CHECK-NEXT:    %1 = arith.cmpi ult, %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i1
func.func @before_step(%x: i32) -> i1 {
  %c4 = arith.constant 4 : i32
  %c3 = arith.constant 3 : i32
  %shr = arith.shrui %x, %c4 : i32
  %r = arith.cmpi ult, %shr, %c3 : i32
  return %r : i1
}

// ((c ? 3 : 5) == 3) = c
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    return %arg0 : i1
func.func @of_constant_arms(%c: i1) -> i1 {
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  %picked = arith.select %c, %c3, %c5 : i32
  %r = arith.cmpi eq, %picked, %c3 : i32
  return %r : i1
}

// CHECK-LABEL: @of_left_amount(
// CHECK-NEXT:    %0 = arith.constant 3 : i8
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @of_left_amount(%x: i8) -> i1 {
  %c3 = arith.constant 3 : i8
  %shl = arith.shli %c3, %x : i8
  %c24 = arith.constant 24 : i8
  %r = arith.cmpi eq, %shl, %c24 : i8
  return %r : i1
}

// CHECK-LABEL: @of_unsigned_amount(
// CHECK-NEXT:    %0 = arith.constant 3 : i8
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @of_unsigned_amount(%x: i8) -> i1 {
  %c96 = arith.constant 96 : i8
  %shr = arith.shrui %c96, %x : i8
  %c12 = arith.constant 12 : i8
  %r = arith.cmpi eq, %shr, %c12 : i8
  return %r : i1
}

// CHECK-LABEL: @of_signed_amount(
// CHECK-NEXT:    %0 = arith.constant 3 : i8
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @of_signed_amount(%x: i8) -> i1 {
  %cm96 = arith.constant -96 : i8
  %shr = arith.shrsi %cm96, %x : i8
  %cm12 = arith.constant -12 : i8
  %r = arith.cmpi eq, %shr, %cm12 : i8
  return %r : i1
}

// CHECK-LABEL: @of_lossless_sum(
// CHECK-NEXT:    %0 = arith.constant 7 : i8
// CHECK-NEXT:    %1 = arith.cmpi slt, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @of_lossless_sum(%x: i8) -> i1 {
  %c3 = arith.constant 3 : i8
  %add = arith.addi %x, %c3 overflow<nsw> : i8
  %c10 = arith.constant 10 : i8
  %r = arith.cmpi slt, %add, %c10 : i8
  return %r : i1
}
