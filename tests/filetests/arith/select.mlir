// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `arith.select`.

// (c ? x : x) = x
// CHECK-LABEL: @same(
// CHECK-NEXT:    return %arg1 : i32
func.func @same(%c: i1, %x: i32) -> i32 {
  %r = arith.select %c, %x, %x : i32
  return %r : i32
}

// (true ? x : y) = x
// CHECK-LABEL: @true(
// CHECK-NEXT:    return %arg0 : i32
func.func @true(%x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %r = arith.select %true, %x, %y : i32
  return %r : i32
}

// (false ? x : y) = y
// CHECK-LABEL: @false(
// CHECK-NEXT:    return %arg1 : i32
func.func @false(%x: i32, %y: i32) -> i32 {
  %false = arith.constant false
  %r = arith.select %false, %x, %y : i32
  return %r : i32
}

// CHECK-LABEL: @poison_condition(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @poison_condition(%x: i32, %y: i32) -> i32 {
  %poison = ub.poison : i1
  %r = arith.select %poison, %x, %y : i32
  return %r : i32
}

// CHECK-LABEL: @poison_if_true(
// CHECK-NEXT:    return %arg1 : i32
func.func @poison_if_true(%c: i1, %x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.select %c, %poison, %x : i32
  return %r : i32
}

// CHECK-LABEL: @poison_if_false(
// CHECK-NEXT:    return %arg1 : i32
func.func @poison_if_false(%c: i1, %x: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.select %c, %x, %poison : i32
  return %r : i32
}

// (~c ? x : y) = (c ? y : x)
// CHECK-LABEL: @negated_condition(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg2, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @negated_condition(%c: i1, %x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %r = arith.select %not, %x, %y : i32
  return %r : i32
}

// ((x == y) ? x : y) = y
// CHECK-LABEL: @equal_arms(
// CHECK-NEXT:    return %arg1 : i32
func.func @equal_arms(%x: i32, %y: i32) -> i32 {
  %eq = arith.cmpi eq, %x, %y : i32
  %r = arith.select %eq, %x, %y : i32
  return %r : i32
}

// (c ? (c ? x : y) : z) = (c ? x : z)
// CHECK-LABEL: @decided_if_true(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg3 : i32
// CHECK-NEXT:    return %0 : i32
func.func @decided_if_true(%c: i1, %x: i32, %y: i32, %z: i32) -> i32 {
  %picked = arith.select %c, %x, %y : i32
  %r = arith.select %c, %picked, %z : i32
  return %r : i32
}

// (c ? x : (c ? y : z)) = (c ? x : z)
// CHECK-LABEL: @decided_if_false(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg3 : i32
// CHECK-NEXT:    return %0 : i32
func.func @decided_if_false(%c: i1, %x: i32, %y: i32, %z: i32) -> i32 {
  %picked = arith.select %c, %y, %z : i32
  %r = arith.select %c, %x, %picked : i32
  return %r : i32
}

// (c ? c : d) = (c ? true : d)
// CHECK-LABEL: @itself_if_true(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    %1 = arith.select %arg0, %0, %arg1 : i1
// CHECK-NEXT:    return %1 : i1
func.func @itself_if_true(%c: i1, %d: i1) -> i1 {
  %r = arith.select %c, %c, %d : i1
  return %r : i1
}

// (c ? d : c) = (c ? d : false)
// CHECK-LABEL: @itself_if_false(
// CHECK-NEXT:    %0 = arith.constant false
// CHECK-NEXT:    %1 = arith.select %arg0, %arg1, %0 : i1
// CHECK-NEXT:    return %1 : i1
func.func @itself_if_false(%c: i1, %d: i1) -> i1 {
  %r = arith.select %c, %d, %c : i1
  return %r : i1
}

// (c ? 1 : 0) = extui(c to i32)
// CHECK-LABEL: @one_or_zero(
// CHECK-NEXT:    %0 = arith.extui %arg0 : i1 to i32
// CHECK-NEXT:    return %0 : i32
func.func @one_or_zero(%c: i1) -> i32 {
  %c1 = arith.constant 1 : i32
  %c0 = arith.constant 0 : i32
  %r = arith.select %c, %c1, %c0 : i32
  return %r : i32
}

// (c ? -1 : 0) = extsi(c to i32)
// CHECK-LABEL: @ones_or_zero(
// CHECK-NEXT:    %0 = arith.extsi %arg0 : i1 to i32
// CHECK-NEXT:    return %0 : i32
func.func @ones_or_zero(%c: i1) -> i32 {
  %ones = arith.constant -1 : i32
  %c0 = arith.constant 0 : i32
  %r = arith.select %c, %ones, %c0 : i32
  return %r : i32
}

// (c ? false : true) = ~c
// CHECK-LABEL: @false_or_true(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    %1 = arith.xori %arg0, %0 : i1
// CHECK-NEXT:    return %1 : i1
func.func @false_or_true(%c: i1) -> i1 {
  %false = arith.constant false
  %true = arith.constant true
  %r = arith.select %c, %false, %true : i1
  return %r : i1
}

// ((x <s y) ? x : y) = minsi(x, y)
// CHECK-LABEL: @extremum(
// CHECK-NEXT:    %0 = arith.minsi %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @extremum(%x: i32, %y: i32) -> i32 {
  %slt = arith.cmpi slt, %x, %y : i32
  %r = arith.select %slt, %x, %y : i32
  return %r : i32
}

// ((i <s 0) ? -1 : 0) = shrsi(i, 63)
// CHECK-LABEL: @sign_mask(
// CHECK-NEXT:    %0 = arith.constant 63 : index
// CHECK-NEXT:    %1 = arith.shrsi %arg0, %0 : index
// CHECK-NEXT:    return %1 : index
func.func @sign_mask(%i: index) -> index {
  %c0 = arith.constant 0 : index
  %ones = arith.constant -1 : index
  %slt = arith.cmpi slt, %i, %c0 : index
  %r = arith.select %slt, %ones, %c0 : index
  return %r : index
}
