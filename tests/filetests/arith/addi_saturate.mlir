// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.addi` that need the e-graph.

// (x + 3) + x = (x * 2) + 3, so only one of them is computed.
// CHECK-LABEL: @expand_once(
// CHECK-NEXT:    %0 = arith.constant 3 : i32
// CHECK-NEXT:    %1 = arith.addi %arg0, %arg0 : i32
// CHECK-NEXT:    %2 = arith.addi %1, %0 : i32
// CHECK-NEXT:    return %2, %2 : i32, i32
func.func @expand_once(%x: i32) -> (i32, i32) {
  %c3 = arith.constant 3 : i32
  %c2 = arith.constant 2 : i32
  %sum = arith.addi %x, %c3 : i32
  %left = arith.addi %sum, %x : i32
  %product = arith.muli %x, %c2 : i32
  %right = arith.addi %product, %c3 : i32
  return %left, %right : i32, i32
}

// (x * 5) + (x + 3) = (x * 6) + 3
// CHECK-LABEL: @expand(
// CHECK-NEXT:    %0 = arith.constant 6 : i32
// CHECK-NEXT:    %1 = arith.constant 3 : i32
// CHECK-NEXT:    %2 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.addi %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @expand(%x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c3 = arith.constant 3 : i32
  %product = arith.muli %x, %c5 : i32
  %sum = arith.addi %x, %c3 : i32
  %r = arith.addi %product, %sum : i32
  return %r : i32
}

// x + x = x * 2, so only one of them is computed.
// CHECK-LABEL: @double(
// CHECK-NEXT:    %0 = arith.addi %arg0, %arg0 : i32
// CHECK-NEXT:    return %0, %0 : i32, i32
func.func @double(%x: i32) -> (i32, i32) {
  %c2 = arith.constant 2 : i32
  %left = arith.addi %x, %x : i32
  %right = arith.muli %x, %c2 : i32
  return %left, %right : i32, i32
}

// ~(x + y) + y = ~x
// CHECK-LABEL: @add_complement(
// CHECK-NEXT:    %0 = arith.constant -1 : i32
// CHECK-NEXT:    %1 = arith.xori %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @add_complement(%x: i32, %y: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %sum = arith.addi %x, %y : i32
  %not = arith.xori %sum, %ones : i32
  %r = arith.addi %not, %y : i32
  return %r : i32
}

// ((x << 8) + extui(a to i32)) >> 12 = (x << 8) >> 12
// CHECK-LABEL: @disjoint_or(
// CHECK-NEXT:    %0 = arith.constant 8 : i32
// CHECK-NEXT:    %1 = arith.constant 12 : i32
// CHECK-NEXT:    %2 = arith.shli %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.shrui %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @disjoint_or(%x: i32, %a: i8) -> i32 {
  %c8 = arith.constant 8 : i32
  %c12 = arith.constant 12 : i32
  %shl = arith.shli %x, %c8 : i32
  %wide = arith.extui %a : i8 to i32
  %sum = arith.addi %shl, %wide : i32
  %r = arith.shrui %sum, %c12 : i32
  return %r : i32
}

// (x | 4) + -4 = x & -5
// CHECK-LABEL: @clear_known_ones(
// CHECK-NEXT:    %0 = arith.constant -5 : i32
// CHECK-NEXT:    %1 = arith.andi %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @clear_known_ones(%x: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  %cm4 = arith.constant -4 : i32
  %or = arith.ori %x, %c4 : i32
  %r = arith.addi %or, %cm4 : i32
  return %r : i32
}

// (x * z) + (y * z) = (x + y) * z
// CHECK-LABEL: @factor_mul(
// CHECK-NEXT:    %0 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.muli %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_mul(%x: i32, %y: i32, %z: i32) -> i32 {
  %product = arith.muli %x, %z : i32
  %product2 = arith.muli %y, %z : i32
  %r = arith.addi %product, %product2 : i32
  return %r : i32
}

// (x << z) + (y << z) = (x + y) << z
// CHECK-LABEL: @factor_shl(
// CHECK-NEXT:    %0 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.shli %0, %arg2 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_shl(%x: i32, %y: i32, %z: i32) -> i32 {
  %shl = arith.shli %x, %z : i32
  %shl2 = arith.shli %y, %z : i32
  %r = arith.addi %shl, %shl2 : i32
  return %r : i32
}

// ((x + x) - y) + x = (x * 3) - y
// CHECK-LABEL: @add_to_minuend(
// CHECK-NEXT:    %0 = arith.constant 3 : i32
// CHECK-NEXT:    %1 = arith.muli %arg0, %0 : i32
// CHECK-NEXT:    %2 = arith.subi %1, %arg1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @add_to_minuend(%x: i32, %y: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  %diff = arith.subi %sum, %y : i32
  %r = arith.addi %diff, %x : i32
  return %r : i32
}

// (x - y) + (y - z) = x - z
// CHECK-LABEL: @subtract_from_addend(
// CHECK-NEXT:    %0 = arith.subi %arg0, %arg2 : i32
// CHECK-NEXT:    return %0 : i32
func.func @subtract_from_addend(%x: i32, %y: i32, %z: i32) -> i32 {
  %diff = arith.subi %x, %y : i32
  %diff2 = arith.subi %y, %z : i32
  %r = arith.addi %diff, %diff2 : i32
  return %r : i32
}

// (x * (y + -1)) + x = x * y
// CHECK-LABEL: @one_more_time(
// CHECK-NEXT:    %0 = arith.muli %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @one_more_time(%x: i32, %y: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %sum = arith.addi %y, %ones : i32
  %product = arith.muli %x, %sum : i32
  %r = arith.addi %product, %x : i32
  return %r : i32
}

// ((x + 12) + y) + 10 = (y + 22) + x
// CHECK-LABEL: @reassociate(
// CHECK-NEXT:    %0 = arith.constant 22 : i32
// CHECK-NEXT:    %1 = arith.addi %arg1, %0 : i32
// CHECK-NEXT:    %2 = arith.addi %1, %arg0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @reassociate(%x: i32, %y: i32) -> i32 {
  %c12 = arith.constant 12 : i32
  %c10 = arith.constant 10 : i32
  %sum = arith.addi %x, %c12 : i32
  %sum2 = arith.addi %sum, %y : i32
  %r = arith.addi %sum2, %c10 : i32
  return %r : i32
}

// (c ? (x + 5) : 12) + 3 = (c ? (x + 8) : 15)
// CHECK-LABEL: @into_constant_arms(
// CHECK-NEXT:    %0 = arith.constant 8 : i32
// CHECK-NEXT:    %1 = arith.constant 15 : i32
// CHECK-NEXT:    %2 = arith.addi %arg1, %0 : i32
// CHECK-NEXT:    %3 = arith.select %arg0, %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @into_constant_arms(%c: i1, %x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c12 = arith.constant 12 : i32
  %c3 = arith.constant 3 : i32
  %sum = arith.addi %x, %c5 : i32
  %picked = arith.select %c, %sum, %c12 : i32
  %r = arith.addi %picked, %c3 : i32
  return %r : i32
}

// (c ? x : -x) + x = (c ? (x + x) : 0)
// CHECK-LABEL: @into_both_arms(
// CHECK-NEXT:    %0 = arith.constant 0 : i32
// CHECK-NEXT:    %1 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %1, %0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @into_both_arms(%c: i1, %x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %neg = arith.subi %c0, %x : i32
  %picked = arith.select %c, %x, %neg : i32
  %r = arith.addi %picked, %x : i32
  return %r : i32
}

// CHECK-LABEL: @any_two_gates(
// CHECK-NEXT:    return %arg0 : i8
func.func @any_two_gates(%x: i8, %y: i8) -> i8 {
  %and = arith.andi %x, %y : i8
  %cm1 = arith.constant -1 : i8
  %xor = arith.xori %y, %cm1 : i8
  %and_2 = arith.andi %x, %xor : i8
  %r = arith.addi %and, %and_2 : i8
  return %r : i8
}

// CHECK-LABEL: @any_gate_and_input(
// CHECK-NEXT:    %0 = arith.ori %arg1, %arg0 : i8
// CHECK-NEXT:    return %0 : i8
func.func @any_gate_and_input(%x: i8, %y: i8) -> i8 {
  %cm1 = arith.constant -1 : i8
  %xor = arith.xori %y, %cm1 : i8
  %and = arith.andi %x, %xor : i8
  %r = arith.addi %and, %y : i8
  return %r : i8
}

// CHECK-LABEL: @of_same_choice(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg2 : i8
// CHECK-NEXT:    return %0 : i8
func.func @of_same_choice(%c: i1, %x: i8, %y: i8) -> i8 {
  %c0 = arith.constant 0 : i8
  %select = arith.select %c, %x, %c0 : i8
  %select_2 = arith.select %c, %c0, %y : i8
  %r = arith.addi %select, %select_2 : i8
  return %r : i8
}

// CHECK-LABEL: @of_condition(
// CHECK-NEXT:    %0 = arith.constant 6 : i8
// CHECK-NEXT:    %1 = arith.constant 5 : i8
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @of_condition(%c: i1) -> i8 {
  %ext = arith.extui %c : i1 to i8
  %c5 = arith.constant 5 : i8
  %r = arith.addi %ext, %c5 : i8
  return %r : i8
}
