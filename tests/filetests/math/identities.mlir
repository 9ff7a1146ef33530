// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of the `math` dialect.

// CHECK-LABEL: @absf_poison(
// CHECK-NEXT:    %0 = ub.poison : f32
// CHECK-NEXT:    return %0 : f32
func.func @absf_poison() -> f32 {
  %poison = ub.poison : f32
  %r = math.absf %poison : f32
  return %r : f32
}

// absf(absf(f)) = absf(f)
// CHECK-LABEL: @absf_twice(
// CHECK-NEXT:    %0 = math.absf %arg0 : f32
// CHECK-NEXT:    return %0 : f32
func.func @absf_twice(%f: f32) -> f32 {
  %abs = math.absf %f : f32
  %r = math.absf %abs : f32
  return %r : f32
}

// absf(negf(f)) = absf(f)
// CHECK-LABEL: @absf_negated(
// CHECK-NEXT:    %0 = math.absf %arg0 : f32
// CHECK-NEXT:    return %0 : f32
func.func @absf_negated(%f: f32) -> f32 {
  %neg = arith.negf %f : f32
  %r = math.absf %neg : f32
  return %r : f32
}

// CHECK-LABEL: @absi_poison(
// CHECK-NEXT:    %0 = ub.poison : i32
// CHECK-NEXT:    return %0 : i32
func.func @absi_poison() -> i32 {
  %poison = ub.poison : i32
  %r = math.absi %poison : i32
  return %r : i32
}

// absi(absi(x)) = absi(x)
// CHECK-LABEL: @absi_twice(
// CHECK-NEXT:    %0 = math.absi %arg0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @absi_twice(%x: i32) -> i32 {
  %abs = math.absi %x : i32
  %r = math.absi %abs : i32
  return %r : i32
}

// absi(-x) = absi(x)
// CHECK-LABEL: @absi_negated(
// CHECK-NEXT:    %0 = math.absi %arg0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @absi_negated(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %neg = arith.subi %c0, %x : i32
  %r = math.absi %neg : i32
  return %r : i32
}

// ctpop(~x & (x + -1)) = cttz(x)
// CHECK-LABEL: @ctpop_below_lowest(
// CHECK-NEXT:    %0 = math.cttz %arg0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @ctpop_below_lowest(%x: i32) -> i32 {
  %ones = arith.constant -1 : i32
  %not = arith.xori %x, %ones : i32
  %sum = arith.addi %x, %ones : i32
  %and = arith.andi %not, %sum : i32
  %r = math.ctpop %and : i32
  return %r : i32
}

// ctpop((x & -x) + -1) = cttz(x)
// CHECK-LABEL: @ctpop_lowest_less_one(
// CHECK-NEXT:    %0 = math.cttz %arg0 : i32
// CHECK-NEXT:    return %0 : i32
func.func @ctpop_lowest_less_one(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %ones = arith.constant -1 : i32
  %neg = arith.subi %c0, %x : i32
  %and = arith.andi %x, %neg : i32
  %sum = arith.addi %and, %ones : i32
  %r = math.ctpop %sum : i32
  return %r : i32
}
