// RUN: kirin-opt %s --sccp --allow-unregistered-dialect --check-rewrites --validate | FileCheck %s

// Sparse conditional constant propagation.

func.func private @more() -> i1

// %x would change only if it were not 1.
// CHECK-LABEL: func @constant_around_a_loop(
// CHECK-NEXT:    %0 = arith.constant 1 : i100
// CHECK-NEXT:    cf.br ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %1 = call @more() : () -> i1
// CHECK-NEXT:    cf.cond_br %1, ^bb1, ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return %0 : i100
func.func @constant_around_a_loop(%n: i100) -> i100 {
  %one = arith.constant 1 : i100
  cf.br ^head(%one : i100)
^head(%x: i100):
  %same = arith.cmpi eq, %x, %one : i100
  cf.cond_br %same, ^latch(%x : i100), ^latch(%n : i100)
^latch(%y: i100):
  %again = call @more() : () -> i1
  %square = arith.muli %y, %y : i100
  cf.cond_br %again, ^head(%square : i100), ^exit
^exit:
  return %square : i100
}

// Its one caller passes 6.
// CHECK-LABEL: private @private_half(
// CHECK-NEXT:    %0 = arith.constant 3 : i32
// CHECK-NEXT:    return %0 : i32
func.func private @private_half(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %r = arith.shrui %x, %c1 : i32
  return %r : i32
}

// Others may call it.
// CHECK-LABEL: func @public_half(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func @public_half(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %r = arith.shrui %x, %c1 : i32
  return %r : i32
}

// An attribute names it, so others may call it.
// CHECK-LABEL: private @named_half(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func private @named_half(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %r = arith.shrui %x, %c1 : i32
  return %r : i32
}

// Its callers pass different values.
// CHECK-LABEL: private @half_called_twice(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.shrui %arg0, %0 : i32
// CHECK-NEXT:    return %1 : i32
func.func private @half_called_twice(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %r = arith.shrui %x, %c1 : i32
  return %r : i32
}

// CHECK-LABEL: func @calls(
// CHECK-NEXT:    %0 = arith.constant 6 : i32
// CHECK-NEXT:    %1 = arith.constant 3 : i32
// CHECK-NEXT:    %2 = call @private_half(%0) : (i32) -> i32
// CHECK-NEXT:    %3 = call @public_half(%0) : (i32) -> i32
// CHECK-NEXT:    %4 = call @named_half(%0) : (i32) -> i32
// CHECK-NEXT:    %5 = call @half_called_twice(%0) : (i32) -> i32
// CHECK-NEXT:    %6 = call @half_called_twice(%5) : (i32) -> i32
// CHECK-NEXT:    "t.keep"() {what = @named_half} : () -> ()
// CHECK-NEXT:    return %1, %3, %4, %6 : i32, i32, i32, i32
func.func @calls() -> (i32, i32, i32, i32) {
  %c6 = arith.constant 6 : i32
  %private = call @private_half(%c6) : (i32) -> i32
  %public = call @public_half(%c6) : (i32) -> i32
  %named = call @named_half(%c6) : (i32) -> i32
  %once = call @half_called_twice(%c6) : (i32) -> i32
  %twice = call @half_called_twice(%once) : (i32) -> i32
  "t.keep"() {what = @named_half} : () -> ()
  return %private, %public, %named, %twice : i32, i32, i32, i32
}

// What is known of the lanes of %bound is not taken for a value of the next function.
// CHECK-LABEL: func @clamps_lanes(
// CHECK:         arith.select
func.func @clamps_lanes(%x: vector<2xi8>) -> vector<2xi8> {
  %bound = arith.constant dense<[3, 4]> : vector<2xi8>
  %zero = arith.constant dense<0> : vector<2xi8>
  %less = arith.cmpi ult, %x, %bound : vector<2xi8>
  %clamped = arith.select %less, %x, %zero : vector<2xi1>, vector<2xi8>
  return %clamped : vector<2xi8>
}

// CHECK-LABEL: func @square_may_be_large(
// CHECK:         arith.cmpi ult
func.func @square_may_be_large(%x: i8) -> i1 {
  %square = arith.muli %x, %x : i8
  %nine = arith.constant 9 : i8
  %less = arith.cmpi ult, %square, %nine : i8
  return %less : i1
}
