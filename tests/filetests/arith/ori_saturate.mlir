// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.ori` that need the e-graph.

// ~x | ~y = ~(x & y)
// CHECK-LABEL: @de_morgan(
// CHECK-NEXT:    %0 = arith.constant -1 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %arg1 : i32
// CHECK-NEXT:    %2 = arith.xori %1, %0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @de_morgan(%x: i32, %y: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %not = arith.xori %x, %ones : i32
  %not2 = arith.xori %y, %ones : i32
  %r = arith.ori %not, %not2 : i32
  return %r : i32
}

// extui((a | 12) to i32) | 10 = extui((a | 14) to i32)
// CHECK-LABEL: @narrow_constant(
// CHECK-NEXT:    %0 = arith.constant 14 : i8
// CHECK-NEXT:    %1 = arith.ori %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.extui %1 : i8 to i32
// CHECK-NEXT:    return %2 : i32
func.func @narrow_constant(%a: i8) -> i32 {
  %c12 = arith.constant 12 : i8
  %c10 = arith.constant 10 : i32
  %or = arith.ori %a, %c12 : i8
  %wide = arith.extui %or : i8 to i32
  %r = arith.ori %wide, %c10 : i32
  return %r : i32
}

// ~(~x | 12) = x & -13
// CHECK-LABEL: @de_morgan_constant(
// CHECK-NEXT:    %0 = arith.constant -13 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @de_morgan_constant(%x: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %c12 = arith.constant 12 : i32
  %not = arith.xori %x, %ones : i32
  %or = arith.ori %not, %c12 : i32
  %r = arith.xori %or, %ones : i32
  return %r : i32
}

// (x << z) | (y << z) = (x | y) << z
// CHECK-LABEL: @factor_shl(
// CHECK-NEXT:    %0 = arith.ori %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.shli %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_shl(%x: i32, %y: i32, %z: i32) -> i32 {
  %shl = arith.shli %x, %z : i32
  %shl2 = arith.shli %y, %z : i32
  %r = arith.ori %shl, %shl2 : i32
  return %r : i32
}

// (x >> z) | (y >> z) = (x | y) >> z
// CHECK-LABEL: @factor_shrui(
// CHECK-NEXT:    %0 = arith.ori %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.shrui %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_shrui(%x: i32, %y: i32, %z: i32) -> i32 {
  %shr = arith.shrui %x, %z : i32
  %shr2 = arith.shrui %y, %z : i32
  %r = arith.ori %shr, %shr2 : i32
  return %r : i32
}

// shrsi(x, z) | shrsi(y, z) = shrsi(x | y, z)
// CHECK-LABEL: @factor_shrsi(
// CHECK-NEXT:    %0 = arith.ori %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.shrsi %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_shrsi(%x: i32, %y: i32, %z: i32) -> i32 {
  %shr = arith.shrsi %x, %z : i32
  %shr2 = arith.shrsi %y, %z : i32
  %r = arith.ori %shr, %shr2 : i32
  return %r : i32
}

// (x & z) | (y & z) = (x | y) & z
// CHECK-LABEL: @factor_and(
// CHECK-NEXT:    %0 = arith.ori %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.andi %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_and(%x: i32, %y: i32, %z: i32) -> i32 {
  %and = arith.andi %x, %z : i32
  %and2 = arith.andi %y, %z : i32
  %r = arith.ori %and, %and2 : i32
  return %r : i32
}

// ((x | y) ^ x) | y = y
// CHECK-LABEL: @three_gates(
// CHECK-NEXT:    return %arg1 : i32
func.func @three_gates(%x: i32, %y: i32) -> i32 {
  %or = arith.ori %x, %y : i32
  %xor = arith.xori %or, %x : i32
  %r = arith.ori %xor, %y : i32
  return %r : i32
}

// (x + 5) | (-6 - x) = -1
// CHECK-LABEL: @complementary_sums(
// CHECK-NEXT:    %0 = arith.constant -1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @complementary_sums(%x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %cm6 = arith.constant -6 : i32
  %sum = arith.addi %x, %c5 : i32
  %diff = arith.subi %cm6, %x : i32
  %r = arith.ori %sum, %diff : i32
  return %r : i32
}

// (((x | 4) << 4) | 3) + 5 = (x << 4) | 72
// CHECK-LABEL: @disjoint_sum(
// CHECK-NEXT:    %0 = arith.constant 4 : i32
// CHECK-NEXT:    %1 = arith.constant 72 : i32
// CHECK-NEXT:    %2 = arith.shli %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.ori %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @disjoint_sum(%x: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  %or = arith.ori %x, %c4 : i32
  %shl = arith.shli %or, %c4 : i32
  %or2 = arith.ori %shl, %c3 : i32
  %r = arith.addi %or2, %c5 : i32
  return %r : i32
}

// ((x << 8) | extui(a to i32)) ^ extui(a to i32) = x << 8
// CHECK-LABEL: @disjoint_xor(
// CHECK-NEXT:    %0 = arith.constant 8 : i32
// CHECK-NEXT:    %1 = arith.shli %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @disjoint_xor(%x: i32, %a: i8) -> i32 {
  %c8 = arith.constant 8 : i32
  %shl = arith.shli %x, %c8 : i32
  %wide = arith.extui %a : i8 to i32
  %or = arith.ori %shl, %wide : i32
  %r = arith.xori %or, %wide : i32
  return %r : i32
}

// (x <u 10) | (x >=u 20) = ((x + -20) <u -10)
// CHECK-LABEL: @one_span(
// CHECK-NEXT:    %0 = arith.constant -20 : i32
// CHECK-NEXT:    %1 = arith.constant -10 : i32
// CHECK-NEXT:    %2 = arith.addi %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.cmpi ult, %2, %1 : i32
// CHECK-NEXT:    return %3 : i1
func.func @one_span(%x: i32) -> i1 {
  %c10 = arith.constant 10 : i32
  %c20 = arith.constant 20 : i32
  %ult = arith.cmpi ult, %x, %c10 : i32
  %uge = arith.cmpi uge, %x, %c20 : i32
  %r = arith.ori %ult, %uge : i1
  return %r : i1
}

// ((x & 12) | 3) & x = x & 15
// CHECK-LABEL: @set_before_and(
// CHECK-NEXT:    %0 = arith.constant 15 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @set_before_and(%x: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c3 = arith.constant 3 : i32
  %and = arith.andi %x, %c12 : i32
  %or = arith.ori %and, %c3 : i32
  %r = arith.andi %or, %x : i32
  return %r : i32
}

// ((x ^ 12) | 10) ^ 4 = x | 10
// CHECK-LABEL: @set_before_xor(
// CHECK-NEXT:    %0 = arith.constant 10 : i32
// CHECK-NEXT:    %1 = arith.ori %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @set_before_xor(%x: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %c4 = arith.constant 4 : i32
  %xor = arith.xori %x, %c12 : i32
  %or = arith.ori %xor, %c10 : i32
  %r = arith.xori %or, %c4 : i32
  return %r : i32
}

// ((x | 12) | y) | 10 = (y | 14) | x
// CHECK-LABEL: @reassociate(
// CHECK-NEXT:    %0 = arith.constant 14 : i32
// CHECK-NEXT:    %1 = arith.ori %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.ori %1, %arg0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @reassociate(%x: i32, %y: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %or = arith.ori %x, %c12 : i32
  %or2 = arith.ori %or, %y : i32
  %r = arith.ori %or2, %c10 : i32
  return %r : i32
}

// (c ? (x | 5) : 12) | 3 = (c ? (x | 7) : 15)
// CHECK-LABEL: @into_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    %1 = arith.constant 15 : i32
// CHECK-NEXT:    %2 = arith.ori %arg1, %0 : i32
// CHECK-NEXT:    %3 = arith.select %arg0, %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @into_constant_arms(%c: i1, %x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c12 = arith.constant 12 : i32
  %c3 = arith.constant 3 : i32
  %or = arith.ori %x, %c5 : i32
  %picked = arith.select %c, %or, %c12 : i32
  %r = arith.ori %picked, %c3 : i32
  return %r : i32
}

// (c ? x : (x & y)) | x = x
// CHECK-LABEL: @into_both_arms(
// CHECK-NEXT:    return %arg1 : i32
func.func @into_both_arms(%c: i1, %x: i32, %y: i32) -> i32 {
  %and = arith.andi %x, %y : i32
  %picked = arith.select %c, %x, %and : i32
  %r = arith.ori %picked, %x : i32
  return %r : i32
}

// CHECK-LABEL: @gate_and_complement(
// CHECK-NEXT:    %0 = arith.constant -1 : i8
// CHECK-NEXT:    %1 = arith.xori %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.ori %arg1, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @gate_and_complement(%x: i8, %y: i8) -> i8 {
  %and = arith.andi %x, %y : i8
  %cm1 = arith.constant -1 : i8
  %xor = arith.xori %x, %cm1 : i8
  %r = arith.ori %and, %xor : i8
  return %r : i8
}

// CHECK-LABEL: @any_two_gates(
// CHECK-NEXT:    %0 = arith.constant -1 : i8
// CHECK-NEXT:    %1 = arith.xori %arg1, %0 : i8
// CHECK-NEXT:    %2 = arith.xori %1, %arg0 : i8
// CHECK-NEXT:    return %2 : i8
func.func @any_two_gates(%x: i8, %y: i8) -> i8 {
  %and = arith.andi %x, %y : i8
  %or = arith.ori %x, %y : i8
  %cm1 = arith.constant -1 : i8
  %xor = arith.xori %or, %cm1 : i8
  %r = arith.ori %and, %xor : i8
  return %r : i8
}

// CHECK-LABEL: @any_gate_and_input(
// CHECK-NEXT:    %0 = arith.ori %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i8
func.func @any_gate_and_input(%x: i8, %y: i8) -> i8 {
  %cm1 = arith.constant -1 : i8
  %xor = arith.xori %x, %cm1 : i8
  %and = arith.andi %xor, %y : i8
  %r = arith.ori %and, %x : i8
  return %r : i8
}

// CHECK-LABEL: @decided_inside(
// CHECK-NEXT:    %0 = arith.andi %arg1, %arg2 : i8
// CHECK-NEXT:    %1 = arith.ori %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @decided_inside(%y: i8, %z: i8, %x: i8) -> i8 {
  %or = arith.ori %y, %z : i8
  %and = arith.andi %or, %x : i8
  %r = arith.ori %and, %y : i8
  return %r : i8
}

// CHECK-LABEL: @implied(
// CHECK-NEXT:    %0 = arith.cmpi ule, %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i1
func.func @implied(%x: i8, %y: i8) -> i1 {
  %c0 = arith.constant 0 : i8
  %cmp = arith.cmpi eq, %x, %c0 : i8
  %cmp_2 = arith.cmpi ule, %x, %y : i8
  %r = arith.ori %cmp, %cmp_2 : i1
  return %r : i1
}

// CHECK-LABEL: @of_same_choice(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg2 : i8
// CHECK-NEXT:    return %0 : i8
func.func @of_same_choice(%c: i1, %x: i8, %y: i8) -> i8 {
  %c0 = arith.constant 0 : i8
  %select = arith.select %c, %x, %c0 : i8
  %select_2 = arith.select %c, %c0, %y : i8
  %r = arith.ori %select, %select_2 : i8
  return %r : i8
}
