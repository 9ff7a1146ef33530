// RUN: kirin-opt %s --saturate | FileCheck %s

// Logic on conditions.

// CHECK-LABEL: @gates_and(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    %1 = arith.andi %arg1, %arg2 : i1
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i1
// CHECK-NEXT:    return %2 : i1
func.func @gates_and(%a: i1, %b: i1, %c: i1) -> i1 {
  %true = arith.constant true
  %p = arith.ori %a, %b : i1
  %q = arith.select %a, %true, %c : i1
  %r = arith.andi %p, %q : i1
  return %r : i1
}

// CHECK-LABEL: @gates_or(
// CHECK-NEXT:    %0 = arith.constant false
// CHECK-NEXT:    %1 = arith.ori %arg1, %arg2 : i1
// CHECK-NEXT:    %2 = arith.select %arg0, %1, %0 : i1
// CHECK-NEXT:    return %2 : i1
func.func @gates_or(%a: i1, %b: i1, %c: i1) -> i1 {
  %false = arith.constant false
  %p = arith.andi %a, %b : i1
  %q = arith.select %a, %c, %false : i1
  %r = arith.ori %p, %q : i1
  return %r : i1
}

// CHECK-LABEL: @gates_xor(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg2 : i1
// CHECK-NEXT:    return %0 : i1
func.func @gates_xor(%a: i1, %b: i1, %c: i1) -> i1 {
  %false = arith.constant false
  %p = arith.andi %a, %b : i1
  %q = arith.select %a, %false, %c : i1
  %r = arith.xori %p, %q : i1
  return %r : i1
}

// CHECK-LABEL: @gates_and_then(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    %1 = arith.constant false
// CHECK-NEXT:    %2 = arith.select %arg1, %arg2, %1 : i1
// CHECK-NEXT:    %3 = arith.select %arg0, %0, %2 : i1
// CHECK-NEXT:    return %3 : i1
func.func @gates_and_then(%a: i1, %b: i1, %c: i1) -> i1 {
  %true = arith.constant true
  %false = arith.constant false
  %p = arith.select %a, %true, %b : i1
  %q = arith.select %a, %true, %c : i1
  %r = arith.select %p, %q, %false : i1
  return %r : i1
}

// CHECK-LABEL: @gates_or_else(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    %1 = arith.constant false
// CHECK-NEXT:    %2 = arith.select %arg1, %0, %arg2 : i1
// CHECK-NEXT:    %3 = arith.select %arg0, %2, %1 : i1
// CHECK-NEXT:    return %3 : i1
func.func @gates_or_else(%a: i1, %b: i1, %c: i1) -> i1 {
  %false = arith.constant false
  %true = arith.constant true
  %p = arith.select %a, %b, %false : i1
  %q = arith.select %a, %c, %false : i1
  %r = arith.select %p, %true, %q : i1
  return %r : i1
}

// CHECK-LABEL: @orders_and(
// CHECK-NEXT:    %0 = arith.cmpi slt, %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i1
func.func @orders_and(%x: i8, %y: i8) -> i1 {
  %p = arith.cmpi sle, %x, %y : i8
  %q = arith.cmpi ne, %x, %y : i8
  %r = arith.andi %p, %q : i1
  return %r : i1
}

// CHECK-LABEL: @orders_or(
// CHECK-NEXT:    %0 = arith.cmpi ule, %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i1
func.func @orders_or(%x: i8, %y: i8) -> i1 {
  %p = arith.cmpi ult, %x, %y : i8
  %q = arith.cmpi eq, %x, %y : i8
  %r = arith.ori %p, %q : i1
  return %r : i1
}

// CHECK-LABEL: @orders_xor(
// CHECK-NEXT:    %0 = arith.cmpi ne, %arg0, %arg1 : i8
// CHECK-NEXT:    return %0 : i1
func.func @orders_xor(%x: i8, %y: i8) -> i1 {
  %p = arith.cmpi sle, %x, %y : i8
  %q = arith.cmpi sge, %x, %y : i8
  %r = arith.xori %p, %q : i1
  return %r : i1
}

// CHECK-LABEL: @spans_xor(
// CHECK-NEXT:    %0 = arith.constant 5 : i8
// CHECK-NEXT:    %1 = arith.cmpi ne, %arg0, %0 : i8
// CHECK-NEXT:    return %1 : i1
func.func @spans_xor(%x: i8) -> i1 {
  %c4 = arith.constant 4 : i8
  %c6 = arith.constant 6 : i8
  %p = arith.cmpi sgt, %x, %c4 : i8
  %q = arith.cmpi slt, %x, %c6 : i8
  %r = arith.xori %p, %q : i1
  return %r : i1
}

// CHECK-LABEL: @mask_and(
// CHECK-NEXT:    %0 = arith.constant 0 : i8
// CHECK-NEXT:    %1 = arith.select %arg0, %arg1, %0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @mask_and(%c: i1, %x: i8) -> i8 {
  %m = arith.extsi %c : i1 to i8
  %r = arith.andi %m, %x : i8
  return %r : i8
}

// CHECK-LABEL: @mask_or(
// CHECK-NEXT:    %0 = arith.constant -1 : i8
// CHECK-NEXT:    %1 = arith.select %arg0, %0, %arg1 : i8
// CHECK-NEXT:    return %1 : i8
func.func @mask_or(%c: i1, %x: i8) -> i8 {
  %m = arith.extsi %c : i1 to i8
  %r = arith.ori %m, %x : i8
  return %r : i8
}

// CHECK-LABEL: @less_condition(
// CHECK-NEXT:    %0 = arith.constant 41 : i8
// CHECK-NEXT:    %1 = arith.constant 42 : i8
// CHECK-NEXT:    %2 = arith.select %arg0, %0, %1 : i8
// CHECK-NEXT:    return %2 : i8
func.func @less_condition(%c: i1) -> i8 {
  %c42 = arith.constant 42 : i8
  %m = arith.extui %c : i1 to i8
  %r = arith.subi %c42, %m : i8
  return %r : i8
}
