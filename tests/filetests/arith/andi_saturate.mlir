// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.andi` that need the e-graph.

// ~x & ~y = ~(x | y)
// CHECK-LABEL: @de_morgan(
// CHECK-NEXT:    %0 = arith.constant -1 : i32
// CHECK-NEXT:    %1 = arith.ori %arg0, %arg1 : i32
// CHECK-NEXT:    %2 = arith.xori %1, %0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @de_morgan(%x: i32, %y: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %not = arith.xori %x, %ones : i32
  %not2 = arith.xori %y, %ones : i32
  %r = arith.andi %not, %not2 : i32
  return %r : i32
}

// extui((a & 12) to i32) & 10 = extui((a & 8) to i32)
// CHECK-LABEL: @narrow_constant(
// CHECK-NEXT:    %0 = arith.constant 8 : i8
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.extui %1 : i8 to i32
// CHECK-NEXT:    return %2 : i32
func.func @narrow_constant(%a: i8) -> i32 {
  %c12 = arith.constant 12 : i8
  %c10 = arith.constant 10 : i32
  %and = arith.andi %a, %c12 : i8
  %wide = arith.extui %and : i8 to i32
  %r = arith.andi %wide, %c10 : i32
  return %r : i32
}

// ~(~x & 12) + 12 = (x | -13) + 12
// CHECK-LABEL: @de_morgan_constant(
// CHECK-NEXT:    %0 = arith.constant -13 : i32
// CHECK-NEXT:    %1 = arith.constant 12 : i32
// CHECK-NEXT:    %2 = arith.ori %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.addi %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @de_morgan_constant(%x: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %c12 = arith.constant 12 : i32
  %not = arith.xori %x, %ones : i32
  %and = arith.andi %not, %c12 : i32
  %not2 = arith.xori %and, %ones : i32
  %r = arith.addi %not2, %c12 : i32
  return %r : i32
}

// (x << z) & (y << z) = (x & y) << z
// CHECK-LABEL: @factor_shl(
// CHECK-NEXT:    %0 = arith.andi %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.shli %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_shl(%x: i32, %y: i32, %z: i32) -> i32 {
  %shl = arith.shli %x, %z : i32
  %shl2 = arith.shli %y, %z : i32
  %r = arith.andi %shl, %shl2 : i32
  return %r : i32
}

// (x >> z) & (y >> z) = (x & y) >> z
// CHECK-LABEL: @factor_shrui(
// CHECK-NEXT:    %0 = arith.andi %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.shrui %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_shrui(%x: i32, %y: i32, %z: i32) -> i32 {
  %shr = arith.shrui %x, %z : i32
  %shr2 = arith.shrui %y, %z : i32
  %r = arith.andi %shr, %shr2 : i32
  return %r : i32
}

// shrsi(x, z) & shrsi(y, z) = shrsi(x & y, z)
// CHECK-LABEL: @factor_shrsi(
// CHECK-NEXT:    %0 = arith.andi %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.shrsi %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_shrsi(%x: i32, %y: i32, %z: i32) -> i32 {
  %shr = arith.shrsi %x, %z : i32
  %shr2 = arith.shrsi %y, %z : i32
  %r = arith.andi %shr, %shr2 : i32
  return %r : i32
}

// (x | z) & (y | z) = (x & y) | z
// CHECK-LABEL: @factor_or(
// CHECK-NEXT:    %0 = arith.andi %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.ori %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_or(%x: i32, %y: i32, %z: i32) -> i32 {
  %or = arith.ori %x, %z : i32
  %or2 = arith.ori %y, %z : i32
  %r = arith.andi %or, %or2 : i32
  return %r : i32
}

// ((x | y) ^ x) & y = (x | y) ^ x
// CHECK-LABEL: @three_gates(
// CHECK-NEXT:    %0 = arith.ori %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.xori %0, %arg0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @three_gates(%x: i32, %y: i32) -> i32 {
  %or = arith.ori %x, %y : i32
  %xor = arith.xori %or, %x : i32
  %r = arith.andi %xor, %y : i32
  return %r : i32
}

// (x + 5) & (-6 - x) = 0
// CHECK-LABEL: @complementary_sums(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @complementary_sums(%x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %cm6 = arith.constant -6 : i32
  %sum = arith.addi %x, %c5 : i32
  %diff = arith.subi %cm6, %x : i32
  %r = arith.andi %sum, %diff : i32
  return %r : i32
}

// ((x | 3) & 6) | 8 = (x & 6) | 10
// CHECK-LABEL: @mask_before_or(
// CHECK-NEXT:    %0 = arith.constant 6 : i32
// CHECK-NEXT:    %1 = arith.constant 10 : i32
// CHECK-NEXT:    %2 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.ori %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @mask_before_or(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c6 = arith.constant 6 : i32
  %c8 = arith.constant 8 : i32
  %or = arith.ori %x, %c3 : i32
  %and = arith.andi %or, %c6 : i32
  %r = arith.ori %and, %c8 : i32
  return %r : i32
}

// ((x ^ 12) & 10) ^ 8 = x & 10
// CHECK-LABEL: @mask_before_xor(
// CHECK-NEXT:    %0 = arith.constant 10 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @mask_before_xor(%x: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %c8 = arith.constant 8 : i32
  %xor = arith.xori %x, %c12 : i32
  %and = arith.andi %xor, %c10 : i32
  %r = arith.xori %and, %c8 : i32
  return %r : i32
}

// ((x << 4) & 240) | ((y & 15) << 4) = ((x | y) & 15) << 4
// CHECK-LABEL: @mask_before_shift(
// CHECK-NEXT:    %0 = arith.constant 15 : i32
// CHECK-NEXT:    %1 = arith.constant 4 : i32
// CHECK-NEXT:    %2 = arith.ori %arg0, %arg1 : i32
// CHECK-NEXT:    %3 = arith.andi %2, %0 : i32
// CHECK-NEXT:    %4 = arith.shli %3, %1 : i32
// CHECK-NEXT:    return %4 : i32
func.func @mask_before_shift(%x: i32, %y: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  %c240 = arith.constant 240 : i32
  %c15 = arith.constant 15 : i32
  %shl = arith.shli %x, %c4 : i32
  %and = arith.andi %shl, %c240 : i32
  %and2 = arith.andi %y, %c15 : i32
  %shl2 = arith.shli %and2, %c4 : i32
  %r = arith.ori %and, %shl2 : i32
  return %r : i32
}

// extsi(a to i32) & 255 = extui(a to i32)
// CHECK-LABEL: @narrow_mask(
// CHECK-NEXT:    %0 = arith.extui %arg0 : i8 to i32
// CHECK-NEXT:    return %0 : i32
func.func @narrow_mask(%a: i8) -> i32 {
  %c255 = arith.constant 255 : i32
  %wide = arith.extsi %a : i8 to i32
  %r = arith.andi %wide, %c255 : i32
  return %r : i32
}

// (x >=u 10) & (x <u 20) = ((x + -10) <u 10)
// CHECK-LABEL: @one_span(
// CHECK-NEXT:    %0 = arith.constant -10 : i32
// CHECK-NEXT:    %1 = arith.constant 10 : i32
// CHECK-NEXT:    %2 = arith.addi %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.cmpi ult, %2, %1 : i32
// CHECK-NEXT:    return %3 : i1
func.func @one_span(%x: i32) -> i1 {
  %c10 = arith.constant 10 : i32
  %c20 = arith.constant 20 : i32
  %uge = arith.cmpi uge, %x, %c10 : i32
  %ult = arith.cmpi ult, %x, %c20 : i32
  %r = arith.andi %uge, %ult : i1
  return %r : i1
}

// ((x & 12) & y) & 10 = (y & 8) & x
// CHECK-LABEL: @reassociate(
// CHECK-NEXT:    %0 = arith.constant 8 : i32
// CHECK-NEXT:    %1 = arith.andi %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.andi %1, %arg0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @reassociate(%x: i32, %y: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %and = arith.andi %x, %c12 : i32
  %and2 = arith.andi %and, %y : i32
  %r = arith.andi %and2, %c10 : i32
  return %r : i32
}

// (c ? (x & 5) : 12) & 3 = (c ? (x & 1) : 0)
// CHECK-LABEL: @into_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant 0 : i32
// CHECK-NEXT:    %2 = arith.andi %arg1, %0 : i32
// CHECK-NEXT:    %3 = arith.select %arg0, %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @into_constant_arms(%c: i1, %x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c12 = arith.constant 12 : i32
  %c3 = arith.constant 3 : i32
  %and = arith.andi %x, %c5 : i32
  %picked = arith.select %c, %and, %c12 : i32
  %r = arith.andi %picked, %c3 : i32
  return %r : i32
}

// (c ? x : (x | y)) & x = x
// CHECK-LABEL: @into_both_arms(
// CHECK-NEXT:    return %arg1 : i32
func.func @into_both_arms(%c: i1, %x: i32, %y: i32) -> i32 {
  %or = arith.ori %x, %y : i32
  %picked = arith.select %c, %x, %or : i32
  %r = arith.andi %picked, %x : i32
  return %r : i32
}

// CHECK-LABEL: @gate_and_complement(
// CHECK-NEXT:    %0 = arith.constant -1 : i8
// CHECK-NEXT:    %1 = arith.xori %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.andi %arg1, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @gate_and_complement(%x: i8, %y: i8) -> i8 {
  %xor = arith.xori %x, %y : i8
  %cm1 = arith.constant -1 : i8
  %xor_2 = arith.xori %x, %cm1 : i8
  %r = arith.andi %xor, %xor_2 : i8
  return %r : i8
}

// CHECK-LABEL: @any_two_gates(
// CHECK-NEXT:    %0 = arith.xori %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i8
func.func @any_two_gates(%x: i8, %y: i8) -> i8 {
  %or = arith.ori %x, %y : i8
  %and = arith.andi %x, %y : i8
  %cm1 = arith.constant -1 : i8
  %xor = arith.xori %and, %cm1 : i8
  %r = arith.andi %or, %xor : i8
  return %r : i8
}

// CHECK-LABEL: @any_gate_and_input(
// CHECK-NEXT:    %0 = arith.andi %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i8
func.func @any_gate_and_input(%x: i8, %y: i8) -> i8 {
  %cm1 = arith.constant -1 : i8
  %xor = arith.xori %x, %cm1 : i8
  %or = arith.ori %xor, %y : i8
  %r = arith.andi %or, %x : i8
  return %r : i8
}

// CHECK-LABEL: @same_test(
// CHECK-NEXT:    %0 = arith.constant 0 : i8
// CHECK-NEXT:    %1 = arith.ori %arg0, %arg1 : i8
// CHECK-NEXT:    %2 = arith.cmpi eq, %1, %0 : i8
// CHECK-NEXT:    return %2 : i1
func.func @same_test(%x: i8, %y: i8) -> i1 {
  %c0 = arith.constant 0 : i8
  %cmp = arith.cmpi eq, %x, %c0 : i8
  %cmp_2 = arith.cmpi eq, %y, %c0 : i8
  %r = arith.andi %cmp, %cmp_2 : i1
  return %r : i1
}

// CHECK-LABEL: @implied(
// CHECK-NEXT:    %0 = arith.cmpi ugt, %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i1
func.func @implied(%x: i8, %y: i8) -> i1 {
  %c0 = arith.constant 0 : i8
  %cmp = arith.cmpi ne, %x, %c0 : i8
  %cmp_2 = arith.cmpi ugt, %x, %y : i8
  %r = arith.andi %cmp, %cmp_2 : i1
  return %r : i1
}

// CHECK-LABEL: @of_same_choice(
// CHECK-NEXT:    %0 = arith.constant 0 : i8
// CHECK-NEXT:    return %0 : i8
func.func @of_same_choice(%c: i1) -> i8 {
  %c12 = arith.constant 12 : i8
  %c40 = arith.constant 40 : i8
  %select = arith.select %c, %c12, %c40 : i8
  %c2 = arith.constant 2 : i8
  %c5 = arith.constant 5 : i8
  %select_2 = arith.select %c, %c2, %c5 : i8
  %r = arith.andi %select, %select_2 : i8
  return %r : i8
}
