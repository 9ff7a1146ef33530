// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.xori` that need the e-graph.

// ~(~x & y) = x | ~y
// CHECK-LABEL: @not_and(
// CHECK-NEXT:    %0 = arith.constant -1 : i32
// CHECK-NEXT:    %1 = arith.xori %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.ori %arg0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @not_and(%x: i32, %y: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %not = arith.xori %x, %ones : i32
  %and = arith.andi %not, %y : i32
  %r = arith.xori %and, %ones : i32
  return %r : i32
}

// ~(~x | y) = x & ~y
// CHECK-LABEL: @not_or(
// CHECK-NEXT:    %0 = arith.constant -1 : i32
// CHECK-NEXT:    %1 = arith.xori %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.andi %arg0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @not_or(%x: i32, %y: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %not = arith.xori %x, %ones : i32
  %or = arith.ori %not, %y : i32
  %r = arith.xori %or, %ones : i32
  return %r : i32
}

// extui((a ^ 12) to i32) ^ 10 = extui((a ^ 6) to i32)
// CHECK-LABEL: @narrow_constant(
// CHECK-NEXT:    %0 = arith.constant 6 : i8
// CHECK-NEXT:    %1 = arith.xori %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.extui %1 : i8 to i32
// CHECK-NEXT:    return %2 : i32
func.func @narrow_constant(%a: i8) -> i32 {
  %c12 = arith.constant 12 : i8
  %c10 = arith.constant 10 : i32
  %xor = arith.xori %a, %c12 : i8
  %wide = arith.extui %xor : i8 to i32
  %r = arith.xori %wide, %c10 : i32
  return %r : i32
}

// (x << z) ^ (y << z) = (x ^ y) << z
// CHECK-LABEL: @factor_shl(
// CHECK-NEXT:    %0 = arith.xori %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.shli %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_shl(%x: i32, %y: i32, %z: i32) -> i32 {
  %shl = arith.shli %x, %z : i32
  %shl2 = arith.shli %y, %z : i32
  %r = arith.xori %shl, %shl2 : i32
  return %r : i32
}

// (x >> z) ^ (y >> z) = (x ^ y) >> z
// CHECK-LABEL: @factor_shrui(
// CHECK-NEXT:    %0 = arith.xori %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.shrui %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_shrui(%x: i32, %y: i32, %z: i32) -> i32 {
  %shr = arith.shrui %x, %z : i32
  %shr2 = arith.shrui %y, %z : i32
  %r = arith.xori %shr, %shr2 : i32
  return %r : i32
}

// shrsi(x, z) ^ shrsi(y, z) = shrsi(x ^ y, z)
// CHECK-LABEL: @factor_shrsi(
// CHECK-NEXT:    %0 = arith.xori %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.shrsi %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_shrsi(%x: i32, %y: i32, %z: i32) -> i32 {
  %shr = arith.shrsi %x, %z : i32
  %shr2 = arith.shrsi %y, %z : i32
  %r = arith.xori %shr, %shr2 : i32
  return %r : i32
}

// (x & z) ^ (y & z) = (x ^ y) & z
// CHECK-LABEL: @factor_and(
// CHECK-NEXT:    %0 = arith.xori %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.andi %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_and(%x: i32, %y: i32, %z: i32) -> i32 {
  %and = arith.andi %x, %z : i32
  %and2 = arith.andi %y, %z : i32
  %r = arith.xori %and, %and2 : i32
  return %r : i32
}

// ((x << 8) ^ extui(a to i32)) - x = (x * 255) + extui(a to i32)
// CHECK-LABEL: @disjoint_or(
// CHECK-NEXT:    %0 = arith.constant 255 : i32
// CHECK-NEXT:    %1 = arith.extui %arg1 : i8 to i32
// CHECK-NEXT:    %2 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.addi %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @disjoint_or(%x: i32, %a: i8) -> i32 {
  %c8 = arith.constant 8 : i32
  %shl = arith.shli %x, %c8 : i32
  %wide = arith.extui %a : i8 to i32
  %xor = arith.xori %shl, %wide : i32
  %r = arith.subi %xor, %x : i32
  return %r : i32
}

// ((x << 4) ^ 3) + 5 = (x << 4) ^ 8
// CHECK-LABEL: @flip_known_bits(
// CHECK-NEXT:    %0 = arith.constant 4 : i32
// CHECK-NEXT:    %1 = arith.constant 8 : i32
// CHECK-NEXT:    %2 = arith.shli %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.xori %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @flip_known_bits(%x: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  %shl = arith.shli %x, %c4 : i32
  %xor = arith.xori %shl, %c3 : i32
  %r = arith.addi %xor, %c5 : i32
  return %r : i32
}

// (x - (x & y)) ^ x = x & y
// CHECK-LABEL: @three_gates(
// CHECK-NEXT:    %0 = arith.andi %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @three_gates(%x: i32, %y: i32) -> i32 {
  %and = arith.andi %x, %y : i32
  %diff = arith.subi %x, %and : i32
  %r = arith.xori %diff, %x : i32
  return %r : i32
}

// (x + shrsi(x, 31)) ^ shrsi(x, 31) = absi(x)
// CHECK-LABEL: @magnitude(
// CHECK-NEXT:    %0 = math.absi %arg0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @magnitude(%x: i32) -> i32 {
  %c31 = arith.constant 31 : i32
  %shr = arith.shrsi %x, %c31 : i32
  %sum = arith.addi %x, %shr : i32
  %r = arith.xori %sum, %shr : i32
  return %r : i32
}

// ((x | 12) ^ 10) ^ x = (x & 12) ^ 6
// CHECK-LABEL: @set_as_flip(
// CHECK-NEXT:    %0 = arith.constant 12 : i32
// CHECK-NEXT:    %1 = arith.constant 6 : i32
// CHECK-NEXT:    %2 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.xori %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @set_as_flip(%x: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %or = arith.ori %x, %c12 : i32
  %xor = arith.xori %or, %c10 : i32
  %r = arith.xori %xor, %x : i32
  return %r : i32
}

// ((x ^ 12) ^ y) ^ 10 = (y ^ 6) ^ x
// CHECK-LABEL: @reassociate(
// CHECK-NEXT:    %0 = arith.constant 6 : i32
// CHECK-NEXT:    %1 = arith.xori %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.xori %1, %arg0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @reassociate(%x: i32, %y: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %xor = arith.xori %x, %c12 : i32
  %xor2 = arith.xori %xor, %y : i32
  %r = arith.xori %xor2, %c10 : i32
  return %r : i32
}

// (c ? (x ^ 5) : 12) ^ 3 = (c ? (x ^ 6) : 15)
// CHECK-LABEL: @into_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 6 : i32
// CHECK-NEXT:    %1 = arith.constant 15 : i32
// CHECK-NEXT:    %2 = arith.xori %arg1, %0 : i32
// CHECK-NEXT:    %3 = arith.select %arg0, %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @into_constant_arms(%c: i1, %x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c12 = arith.constant 12 : i32
  %c3 = arith.constant 3 : i32
  %xor = arith.xori %x, %c5 : i32
  %picked = arith.select %c, %xor, %c12 : i32
  %r = arith.xori %picked, %c3 : i32
  return %r : i32
}

// (c ? x : (x ^ y)) ^ x = (c ? 0 : y)
// CHECK-LABEL: @into_both_arms(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.select %arg0, %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @into_both_arms(%c: i1, %x: i32, %y: i32) -> i32 {
  %xor = arith.xori %x, %y : i32
  %picked = arith.select %c, %x, %xor : i32
  %r = arith.xori %picked, %x : i32
  return %r : i32
}

// CHECK-LABEL: @gate_and_complement(
// CHECK-NEXT:    %0 = arith.constant -1 : i8
// CHECK-NEXT:    %1 = arith.xori %arg1, %0 : i8
// CHECK-NEXT:    %2 = arith.ori %arg0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @gate_and_complement(%x: i8, %y: i8) -> i8 {
  %or = arith.ori %x, %y : i8
  %cm1 = arith.constant -1 : i8
  %xor = arith.xori %x, %cm1 : i8
  %r = arith.xori %or, %xor : i8
  return %r : i8
}

// CHECK-LABEL: @any_two_gates(
// CHECK-NEXT:    %0 = arith.constant -1 : i8
// CHECK-NEXT:    %1 = arith.xori %arg1, %0 : i8
// CHECK-NEXT:    %2 = arith.xori %1, %arg0 : i8
// CHECK-NEXT:    return %2 : i8
func.func @any_two_gates(%x: i8, %y: i8) -> i8 {
  %and = arith.andi %x, %y : i8
  %cm1 = arith.constant -1 : i8
  %xor = arith.xori %and, %cm1 : i8
  %or = arith.ori %x, %y : i8
  %r = arith.xori %xor, %or : i8
  return %r : i8
}

// CHECK-LABEL: @not_shift(
// CHECK-NEXT:    %0 = arith.constant 4 : i8
// CHECK-NEXT:    %1 = arith.shrui %0, %arg0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @not_shift(%y: i8) -> i8 {
  %cm5 = arith.constant -5 : i8
  %shr = arith.shrsi %cm5, %y : i8
  %cm1 = arith.constant -1 : i8
  %r = arith.xori %shr, %cm1 : i8
  return %r : i8
}

// CHECK-LABEL: @of_same_choice(
// CHECK-NEXT:    %0 = arith.xori %arg1, %arg2 : i8
// CHECK-NEXT:    return %0 : i8
func.func @of_same_choice(%c: i1, %x: i8, %y: i8) -> i8 {
  %select = arith.select %c, %x, %y : i8
  %select_2 = arith.select %c, %y, %x : i8
  %r = arith.xori %select, %select_2 : i8
  return %r : i8
}
