// RUN: kirin-opt %s --saturate | FileCheck %s

// The rules of `arith.select` that need the e-graph.

// ((x == 5) ? x : y) = ((x == 5) ? 5 : y), so only one of them is computed.
// CHECK-LABEL: @equal_in_arm(
// CHECK-NEXT:    %0 = arith.constant 5 : i32
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg0, %0 : i32
// CHECK-NEXT:    %2 = arith.select %1, %arg0, %arg1 : i32
// CHECK-NEXT:    return %2, %2 : i32, i32
func.func @equal_in_arm(%x: i32, %y: i32) -> (i32, i32) {
  %c5 = arith.constant 5 : i32
  %eq = arith.cmpi eq, %x, %c5 : i32
  %left = arith.select %eq, %x, %y : i32
  %right = arith.select %eq, %c5, %y : i32
  return %left, %right : i32, i32
}

// ((x == 5) ? (x * 3) : y) = ((x == 5) ? 15 : y)
// CHECK-LABEL: @equal_inside_arm(
// CHECK-NEXT:    %0 = arith.constant 5 : i32
// CHECK-NEXT:    %1 = arith.constant 15 : i32
// CHECK-NEXT:    %2 = arith.cmpi eq, %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.select %2, %1, %arg1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @equal_inside_arm(%x: i32, %y: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c3 = arith.constant 3 : i32
  %eq = arith.cmpi eq, %x, %c5 : i32
  %product = arith.muli %x, %c3 : i32
  %r = arith.select %eq, %product, %y : i32
  return %r : i32
}

// ((x <u 8) ? (x & 7) : y) = ((x <u 8) ? x : y)
// CHECK-LABEL: @guarded_if_true(
// CHECK-NEXT:    %0 = arith.constant 8 : i32
// CHECK-NEXT:    %1 = arith.cmpi ult, %arg0, %0 : i32
// CHECK-NEXT:    %2 = arith.select %1, %arg0, %arg1 : i32
// CHECK-NEXT:    return %2 : i32
func.func @guarded_if_true(%x: i32, %y: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %c7 = arith.constant 7 : i32
  %ult = arith.cmpi ult, %x, %c8 : i32
  %and = arith.andi %x, %c7 : i32
  %r = arith.select %ult, %and, %y : i32
  return %r : i32
}

// ((x >=u 8) ? y : (x & 7)) = ((x >=u 8) ? y : x)
// CHECK-LABEL: @guarded_if_false(
// CHECK-NEXT:    %0 = arith.constant 8 : i32
// CHECK-NEXT:    %1 = arith.cmpi uge, %arg0, %0 : i32
// CHECK-NEXT:    %2 = arith.select %1, %arg1, %arg0 : i32
// CHECK-NEXT:    return %2 : i32
func.func @guarded_if_false(%x: i32, %y: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %c7 = arith.constant 7 : i32
  %uge = arith.cmpi uge, %x, %c8 : i32
  %and = arith.andi %x, %c7 : i32
  %r = arith.select %uge, %y, %and : i32
  return %r : i32
}

// ((x >=u 8) ? (x >> 3) : 0) = x >> 3
// CHECK-LABEL: @true_arm_covers(
// CHECK-NEXT:    %0 = arith.constant 3 : i32
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @true_arm_covers(%x: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %c3 = arith.constant 3 : i32
  %c0 = arith.constant 0 : i32
  %uge = arith.cmpi uge, %x, %c8 : i32
  %shr = arith.shrui %x, %c3 : i32
  %r = arith.select %uge, %shr, %c0 : i32
  return %r : i32
}

// ((x <u 8) ? 0 : (x >> 3)) = x >> 3
// CHECK-LABEL: @false_arm_covers(
// CHECK-NEXT:    %0 = arith.constant 3 : i32
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @false_arm_covers(%x: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %c3 = arith.constant 3 : i32
  %c0 = arith.constant 0 : i32
  %ult = arith.cmpi ult, %x, %c8 : i32
  %shr = arith.shrui %x, %c3 : i32
  %r = arith.select %ult, %c0, %shr : i32
  return %r : i32
}

// (c ? (x + z) : (y + z)) = (c ? x : y) + z
// CHECK-LABEL: @factor_arms(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT:    %1 = arith.addi %0, %arg3 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_arms(%c: i1, %x: i32, %y: i32, %z: i32) -> i32 {
  %sum = arith.addi %x, %z : i32
  %sum2 = arith.addi %y, %z : i32
  %r = arith.select %c, %sum, %sum2 : i32
  return %r : i32
}

// ((x >s 5) ? (x + -5) : 0) = maxsi(x, 5) + -5
// CHECK-LABEL: @factor_addend(
// CHECK-NEXT:    %0 = arith.constant 5 : i32
// CHECK-NEXT:    %1 = arith.constant -5 : i32
// CHECK-NEXT:    %2 = arith.maxsi %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.addi %2, %1 : i32
// CHECK-NEXT:    return %3 : i32
func.func @factor_addend(%x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %cm5 = arith.constant -5 : i32
  %c0 = arith.constant 0 : i32
  %sgt = arith.cmpi sgt, %x, %c5 : i32
  %sum = arith.addi %x, %cm5 : i32
  %r = arith.select %sgt, %sum, %c0 : i32
  return %r : i32
}

// ((x >u y) ? (x - y) : 0) = maxui(x, y) - y
// CHECK-LABEL: @factor_difference(
// CHECK-NEXT:    %0 = arith.maxui %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.subi %0, %arg1 : i32
// CHECK-NEXT:    return %1 : i32
func.func @factor_difference(%x: i32, %y: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %ugt = arith.cmpi ugt, %x, %y : i32
  %diff = arith.subi %x, %y : i32
  %r = arith.select %ugt, %diff, %c0 : i32
  return %r : i32
}

// ((x <s y) ? z : w) = ((x >=s y) ? w : z), so only one of them is computed.
// CHECK-LABEL: @negate_comparison(
// CHECK-NEXT:    %0 = arith.cmpi sge, %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.select %0, %arg3, %arg2 : i32
// CHECK-NEXT:    return %1, %1 : i32, i32
func.func @negate_comparison(%x: i32, %y: i32, %z: i32, %w: i32) -> (i32, i32) {
  %slt = arith.cmpi slt, %x, %y : i32
  %left = arith.select %slt, %z, %w : i32
  %sge = arith.cmpi sge, %x, %y : i32
  %right = arith.select %sge, %w, %z : i32
  return %left, %right : i32, i32
}

// ((x <s 0) ? -x : x) = absi(x)
// CHECK-LABEL: @magnitude_if_true(
// CHECK-NEXT:    %0 = math.absi %arg0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @magnitude_if_true(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %slt = arith.cmpi slt, %x, %c0 : i32
  %neg = arith.subi %c0, %x : i32
  %r = arith.select %slt, %neg, %x : i32
  return %r : i32
}

// ((x >s 0) ? x : -x) = absi(x)
// CHECK-LABEL: @magnitude_if_false(
// CHECK-NEXT:    %0 = math.absi %arg0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @magnitude_if_false(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %sgt = arith.cmpi sgt, %x, %c0 : i32
  %neg = arith.subi %c0, %x : i32
  %r = arith.select %sgt, %x, %neg : i32
  return %r : i32
}

// (c ? extui(a to i32) : extui(b to i32)) = extui((c ? a : b) to i32)
// CHECK-LABEL: @narrow_arms(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg2 : i8
// CHECK-NEXT:    %1 = arith.extui %0 : i8 to i32
// CHECK-NEXT:    return %1 : i32
func.func @narrow_arms(%c: i1, %a: i8, %b: i8) -> i32 {
  %wide = arith.extui %a : i8 to i32
  %wide2 = arith.extui %b : i8 to i32
  %r = arith.select %c, %wide, %wide2 : i32
  return %r : i32
}

// (c ? extui(a to i32) : 10) = extui((c ? a : 10) to i32), so only one of them is computed.
// CHECK-LABEL: @narrow_if_true(
// CHECK-NEXT:    %0 = arith.constant 10 : i8
// CHECK-NEXT:    %1 = arith.select %arg0, %arg1, %0 : i8
// CHECK-NEXT:    %2 = arith.extui %1 : i8 to i32
// CHECK-NEXT:    return %2, %2 : i32, i32
func.func @narrow_if_true(%c: i1, %a: i8) -> (i32, i32) {
  %c10 = arith.constant 10 : i32
  %c102 = arith.constant 10 : i8
  %wide = arith.extui %a : i8 to i32
  %left = arith.select %c, %wide, %c10 : i32
  %picked2 = arith.select %c, %a, %c102 : i8
  %right = arith.extui %picked2 : i8 to i32
  return %left, %right : i32, i32
}

// (c ? 10 : extui(a to i32)) = extui((c ? 10 : a) to i32), so only one of them is computed.
// CHECK-LABEL: @narrow_if_false(
// CHECK-NEXT:    %0 = arith.constant 10 : i8
// CHECK-NEXT:    %1 = arith.select %arg0, %0, %arg1 : i8
// CHECK-NEXT:    %2 = arith.extui %1 : i8 to i32
// CHECK-NEXT:    return %2, %2 : i32, i32
func.func @narrow_if_false(%c: i1, %a: i8) -> (i32, i32) {
  %c10 = arith.constant 10 : i32
  %c102 = arith.constant 10 : i8
  %wide = arith.extui %a : i8 to i32
  %left = arith.select %c, %c10, %wide : i32
  %picked2 = arith.select %c, %c102, %a : i8
  %right = arith.extui %picked2 : i8 to i32
  return %left, %right : i32, i32
}

// ((x >=u 10) ? (x <u 20) : false) = ((x + -10) <u 10)
// CHECK-LABEL: @one_span_if_true(
// CHECK-NEXT:    %0 = arith.constant -10 : i32
// CHECK-NEXT:    %1 = arith.constant 10 : i32
// CHECK-NEXT:    %2 = arith.addi %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.cmpi ult, %2, %1 : i32
// CHECK-NEXT:    return %3 : i1
func.func @one_span_if_true(%x: i32) -> i1 {
  %c10 = arith.constant 10 : i32
  %c20 = arith.constant 20 : i32
  %false = arith.constant false
  %uge = arith.cmpi uge, %x, %c10 : i32
  %ult = arith.cmpi ult, %x, %c20 : i32
  %r = arith.select %uge, %ult, %false : i1
  return %r : i1
}

// ((x <u 10) ? true : (x >=u 20)) = ((x + -20) <u -10)
// CHECK-LABEL: @one_span_if_false(
// CHECK-NEXT:    %0 = arith.constant -20 : i32
// CHECK-NEXT:    %1 = arith.constant -10 : i32
// CHECK-NEXT:    %2 = arith.addi %arg0, %0 : i32
// CHECK-NEXT:    %3 = arith.cmpi ult, %2, %1 : i32
// CHECK-NEXT:    return %3 : i1
func.func @one_span_if_false(%x: i32) -> i1 {
  %c10 = arith.constant 10 : i32
  %c20 = arith.constant 20 : i32
  %true = arith.constant true
  %ult = arith.cmpi ult, %x, %c10 : i32
  %uge = arith.cmpi uge, %x, %c20 : i32
  %r = arith.select %ult, %true, %uge : i1
  return %r : i1
}
