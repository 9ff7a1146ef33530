// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.subi` that need the e-graph.

// ~(x - ~y) = -2 - (x + y)
// CHECK-LABEL: @subtract_complement(
// CHECK-NEXT:    %0 = arith.constant -2 : i32
// CHECK-NEXT:    %1 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT:    %2 = arith.subi %0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @subtract_complement(%x: i32, %y: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %not = arith.xori %y, %ones : i32
  %diff = arith.subi %x, %not : i32
  %r = arith.xori %diff, %ones : i32
  return %r : i32
}

// ~(x - y) - y = -1 - x
// CHECK-LABEL: @from_complement(
// CHECK-NEXT:    %0 = arith.constant -1 : i32
// CHECK-NEXT:    %1 = arith.subi %0, %arg0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @from_complement(%x: i32, %y: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %diff = arith.subi %x, %y : i32
  %not = arith.xori %diff, %ones : i32
  %r = arith.subi %not, %y : i32
  return %r : i32
}

// (255 - extui(a to i32)) ^ 5 = extui((a ^ -6) to i32)
// CHECK-LABEL: @no_borrow(
// CHECK-NEXT:    %0 = arith.constant -6 : i8
// CHECK-NEXT:    %1 = arith.xori %arg0, %0 : i8
// CHECK-NEXT:    %2 = arith.extui %1 : i8 to i32
// CHECK-NEXT:    return %2 : i32
func.func @no_borrow(%a: i8) -> i32 {
  %c255 = arith.constant 255 : i32
  %c5 = arith.constant 5 : i32
  %wide = arith.extui %a : i8 to i32
  %diff = arith.subi %c255, %wide : i32
  %r = arith.xori %diff, %c5 : i32
  return %r : i32
}

// (x * z) - (y * z) = (x - y) * z
// CHECK-LABEL: @factor_mul(
// CHECK-NEXT:    %0 = arith.subi %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.muli %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_mul(%x: i32, %y: i32, %z: i32) -> i32 {
  %product = arith.muli %x, %z : i32
  %product2 = arith.muli %y, %z : i32
  %r = arith.subi %product, %product2 : i32
  return %r : i32
}

// (x << z) - (y << z) = (x - y) << z
// CHECK-LABEL: @factor_shl(
// CHECK-NEXT:    %0 = arith.subi %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.shli %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_shl(%x: i32, %y: i32, %z: i32) -> i32 {
  %shl = arith.shli %x, %z : i32
  %shl2 = arith.shli %y, %z : i32
  %r = arith.subi %shl, %shl2 : i32
  return %r : i32
}

// x + (((x + y) - z) - z) = ((x - z) << 1) + y
// CHECK-LABEL: @subtract_from_addend(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.subi %arg0, %arg2 : i32
// CHECK-NEXT:    %2 = arith.shli %1, %0 : i32
// CHECK-NEXT:    %3 = arith.addi %2, %arg1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @subtract_from_addend(%x: i32, %y: i32, %z: i32) -> i32 {
  %sum = arith.addi %x, %y : i32
  %diff = arith.subi %sum, %z : i32
  %diff2 = arith.subi %diff, %z : i32
  %r = arith.addi %x, %diff2 : i32
  return %r : i32
}

// x - (x + y) = -y
// CHECK-LABEL: @subtract_sum(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.subi %0, %arg1 : i32
// CHECK-NEXT:    return %1 : i32
func.func @subtract_sum(%x: i32, %y: i32) -> i32 {
  %sum = arith.addi %x, %y : i32
  %r = arith.subi %x, %sum : i32
  return %r : i32
}

// (x - (y + y)) - y = x - (y * 3)
// CHECK-LABEL: @gather_subtrahends(
// CHECK-NEXT:    %0 = arith.constant 3 : i32
// CHECK-NEXT:    %1 = arith.muli %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.subi %arg0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @gather_subtrahends(%x: i32, %y: i32) -> i32 {
  %sum = arith.addi %y, %y : i32
  %diff = arith.subi %x, %sum : i32
  %r = arith.subi %diff, %y : i32
  return %r : i32
}

// (x - y) - z = (x - z) - y, so only one of them is computed.
// CHECK-LABEL: @subtract_from_minuend(
// CHECK-NEXT:    %0 = arith.subi %arg0, %arg2 : i32
// CHECK-NEXT:    %1 = arith.subi %0, %arg1 : i32
// CHECK-NEXT:    return %1, %1 : i32, i32
func.func @subtract_from_minuend(%x: i32, %y: i32, %z: i32) -> (i32, i32) {
  %diff = arith.subi %x, %y : i32
  %left = arith.subi %diff, %z : i32
  %diff3 = arith.subi %x, %z : i32
  %right = arith.subi %diff3, %y : i32
  return %left, %right : i32, i32
}

// z + ((x + x) - (y - z)) = ((x + z) << 1) - y
// CHECK-LABEL: @subtract_difference(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.addi %arg0, %arg2 : i32
// CHECK-NEXT:    %2 = arith.shli %1, %0 : i32
// CHECK-NEXT:    %3 = arith.subi %2, %arg1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @subtract_difference(%x: i32, %y: i32, %z: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  %diff = arith.subi %y, %z : i32
  %diff2 = arith.subi %sum, %diff : i32
  %r = arith.addi %z, %diff2 : i32
  return %r : i32
}

// x - (y - z) = x + (z - y), so only one of them is computed.
// CHECK-LABEL: @turn_difference(
// CHECK-NEXT:    %0 = arith.subi %arg2, %arg1 : i32
// CHECK-NEXT:    %1 = arith.addi %arg0, %0 : i32
// CHECK-NEXT:    return %1, %1 : i32, i32
func.func @turn_difference(%x: i32, %y: i32, %z: i32) -> (i32, i32) {
  %diff = arith.subi %y, %z : i32
  %left = arith.subi %x, %diff : i32
  %diff3 = arith.subi %z, %y : i32
  %right = arith.addi %x, %diff3 : i32
  return %left, %right : i32, i32
}

// (x * (y + 1)) - x = x * y
// CHECK-LABEL: @one_time_less(
// CHECK-NEXT:    %0 = arith.muli %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @one_time_less(%x: i32, %y: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %sum = arith.addi %y, %c1 : i32
  %product = arith.muli %x, %sum : i32
  %r = arith.subi %product, %x : i32
  return %r : i32
}

// x - (x * (1 - y)) = x * y
// CHECK-LABEL: @less_a_multiple(
// CHECK-NEXT:    %0 = arith.muli %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @less_a_multiple(%x: i32, %y: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %diff = arith.subi %c1, %y : i32
  %product = arith.muli %x, %diff : i32
  %r = arith.subi %x, %product : i32
  return %r : i32
}

// x - (divui(x, 10) * 10) = remui(x, 10)
// CHECK-LABEL: @unsigned_remainder(
// CHECK-NEXT:    %0 = arith.constant 10 : i32
// CHECK-NEXT:    %1 = arith.remui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @unsigned_remainder(%x: i32) -> i32 {
  %c10 = arith.constant 10 : i32
  %quotient = arith.divui %x, %c10 : i32
  %product = arith.muli %quotient, %c10 : i32
  %r = arith.subi %x, %product : i32
  return %r : i32
}

// x - (divsi(x, 10) * 10) = remsi(x, 10)
// CHECK-LABEL: @signed_remainder(
// CHECK-NEXT:    %0 = arith.constant 10 : i32
// CHECK-NEXT:    %1 = arith.remsi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @signed_remainder(%x: i32) -> i32 {
  %c10 = arith.constant 10 : i32
  %quotient = arith.divsi %x, %c10 : i32
  %product = arith.muli %quotient, %c10 : i32
  %r = arith.subi %x, %product : i32
  return %r : i32
}

// (x ^ shrsi(x, 31)) - shrsi(x, 31) = absi(x)
// CHECK-LABEL: @magnitude(
// CHECK-NEXT:    %0 = math.absi %arg0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @magnitude(%x: i32) -> i32 {
  %c31 = arith.constant 31 : i32
  %shr = arith.shrsi %x, %c31 : i32
  %xor = arith.xori %x, %shr : i32
  %r = arith.subi %xor, %shr : i32
  return %r : i32
}

// 10 - (c ? 3 : 5) = (c ? 7 : 5)
// CHECK-LABEL: @from_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    %1 = arith.constant 5 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @from_constant_arms(%c: i1) -> i32 {
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  %c10 = arith.constant 10 : i32
  %picked = arith.select %c, %c3, %c5 : i32
  %r = arith.subi %c10, %picked : i32
  return %r : i32
}

// (c ? 12 : 25) - (3 - x) = (c ? 9 : 22) + x
// CHECK-LABEL: @of_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 9 : i32
// CHECK-NEXT:    %1 = arith.constant 22 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i32
// CHECK-NEXT:    %3 = arith.addi %2, %arg1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @of_constant_arms(%c: i1, %x: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c25 = arith.constant 25 : i32
  %c3 = arith.constant 3 : i32
  %picked = arith.select %c, %c12, %c25 : i32
  %diff = arith.subi %c3, %x : i32
  %r = arith.subi %picked, %diff : i32
  return %r : i32
}

// (c ? (x + 3) : 25) - (y + 3) = (c ? x : 22) - y
// CHECK-LABEL: @into_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 22 : i32
// CHECK-NEXT:    %1 = arith.select %arg0, %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.subi %1, %arg2 : i32
// CHECK-NEXT:    return %2 : i32
func.func @into_constant_arms(%c: i1, %x: i32, %y: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c25 = arith.constant 25 : i32
  %sum = arith.addi %x, %c3 : i32
  %picked = arith.select %c, %sum, %c25 : i32
  %sum2 = arith.addi %y, %c3 : i32
  %r = arith.subi %picked, %sum2 : i32
  return %r : i32
}

// (c ? x : (x + y)) - x = (c ? 0 : y)
// CHECK-LABEL: @into_both_arms(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.select %arg0, %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @into_both_arms(%c: i1, %x: i32, %y: i32) -> i32 {
  %sum = arith.addi %x, %y : i32
  %picked = arith.select %c, %x, %sum : i32
  %r = arith.subi %picked, %x : i32
  return %r : i32
}

// CHECK-LABEL: @any_two_gates(
// CHECK-NEXT:    %0 = arith.constant 0 : i8
// CHECK-NEXT:    %1 = arith.xori %arg0, %arg1 : i8
// CHECK-NEXT:    %2 = arith.subi %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @any_two_gates(%x: i8, %y: i8) -> i8 {
  %and = arith.andi %x, %y : i8
  %or = arith.ori %x, %y : i8
  %r = arith.subi %and, %or : i8
  return %r : i8
}

// CHECK-LABEL: @any_gate_and_input(
// CHECK-NEXT:    %0 = arith.constant 0 : i8
// CHECK-NEXT:    %1 = arith.andi %arg0, %arg1 : i8
// CHECK-NEXT:    %2 = arith.subi %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @any_gate_and_input(%x: i8, %y: i8) -> i8 {
  %cm1 = arith.constant -1 : i8
  %xor = arith.xori %y, %cm1 : i8
  %and = arith.andi %x, %xor : i8
  %r = arith.subi %and, %x : i8
  return %r : i8
}

// CHECK-LABEL: @of_same_choice(
// CHECK-NEXT:    %0 = arith.constant 10 : i8
// CHECK-NEXT:    %1 = arith.constant 35 : i8
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @of_same_choice(%c: i1) -> i8 {
  %c12 = arith.constant 12 : i8
  %c40 = arith.constant 40 : i8
  %select = arith.select %c, %c12, %c40 : i8
  %c2 = arith.constant 2 : i8
  %c5 = arith.constant 5 : i8
  %select_2 = arith.select %c, %c2, %c5 : i8
  %r = arith.subi %select, %select_2 : i8
  return %r : i8
}

// CHECK-LABEL: @input_less_any_gate(
// CHECK-NEXT:    %0 = arith.andi %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i8
func.func @input_less_any_gate(%x: i8, %y: i8) -> i8 {
  %cm1 = arith.constant -1 : i8
  %xor = arith.xori %y, %cm1 : i8
  %and = arith.andi %x, %xor : i8
  %r = arith.subi %x, %and : i8
  return %r : i8
}
