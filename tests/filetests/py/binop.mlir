// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rules of `py.binop`.

// CHECK-LABEL: func @add_zero(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @add_zero(%x: !py<int>) -> !py<int> {
  %n0 = py.constant.constant #py<0> : !py<int>
  %r = py.binop.add %x, %n0 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// Adding 0.0 would change -0.0; adding -0.0 changes nothing.
// CHECK-LABEL: func @add_negative_zero(
// CHECK-NEXT:    return %arg0 : !py<float>
func.func @add_negative_zero(%f: !py<float>) -> !py<float> {
  %minus_0_0 = py.constant.constant #py<float(-0.0)> : !py<float>
  %r = py.binop.add %f, %minus_0_0 : !py<float>, !py<float> -> !py<float>
  return %r : !py<float>
}

// CHECK-LABEL: func @add_cancel_sub(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @add_cancel_sub(%x: !py<int>, %y: !py<int>) -> !py<int> {
  %diff = py.binop.sub %x, %y : !py<int>, !py<int> -> !py<int>
  %r = py.binop.add %diff, %y : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @add_constant_last(
// CHECK-NEXT:    %0 = py.constant.constant #py<3> : !py<int>
// CHECK-NEXT:    %1 = py.binop.add %arg0, %0 : !py<int>, !py<int> -> !py<int>
// CHECK-NEXT:    return %1 : !py<int>
func.func @add_constant_last(%x: !py<int>) -> !py<int> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.add %n3, %x : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @add_merge_constants(
// CHECK-NEXT:    %0 = py.constant.constant #py<7> : !py<int>
// CHECK-NEXT:    %1 = py.binop.add %arg0, %0 : !py<int>, !py<int> -> !py<int>
// CHECK-NEXT:    return %1 : !py<int>
func.func @add_merge_constants(%x: !py<int>) -> !py<int> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %n4 = py.constant.constant #py<4> : !py<int>
  %sum = py.binop.add %x, %n3 : !py<int>, !py<int> -> !py<int>
  %r = py.binop.add %sum, %n4 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @sub_zero(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @sub_zero(%x: !py<int>) -> !py<int> {
  %n0 = py.constant.constant #py<0> : !py<int>
  %r = py.binop.sub %x, %n0 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @sub_same(
// CHECK-NEXT:    %0 = py.constant.constant #py<0> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @sub_same(%x: !py<int>) -> !py<int> {
  %r = py.binop.sub %x, %x : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @sub_cancel_add(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @sub_cancel_add(%x: !py<int>, %y: !py<int>) -> !py<int> {
  %sum = py.binop.add %x, %y : !py<int>, !py<int> -> !py<int>
  %r = py.binop.sub %sum, %y : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @mult_one(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @mult_one(%x: !py<int>) -> !py<int> {
  %n1 = py.constant.constant #py<1> : !py<int>
  %r = py.binop.mult %x, %n1 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @mult_float_one(
// CHECK-NEXT:    return %arg0 : !py<float>
func.func @mult_float_one(%f: !py<float>) -> !py<float> {
  %n1_0 = py.constant.constant #py<float(1.0)> : !py<float>
  %r = py.binop.mult %f, %n1_0 : !py<float>, !py<float> -> !py<float>
  return %r : !py<float>
}

// CHECK-LABEL: func @mult_zero(
// CHECK-NEXT:    %0 = py.constant.constant #py<0> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @mult_zero(%x: !py<int>) -> !py<int> {
  %n0 = py.constant.constant #py<0> : !py<int>
  %r = py.binop.mult %x, %n0 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @mult_constant_last(
// CHECK-NEXT:    %0 = py.constant.constant #py<3> : !py<int>
// CHECK-NEXT:    %1 = py.binop.mult %arg0, %0 : !py<int>, !py<int> -> !py<int>
// CHECK-NEXT:    return %1 : !py<int>
func.func @mult_constant_last(%x: !py<int>) -> !py<int> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.mult %n3, %x : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @mult_merge_constants(
// CHECK-NEXT:    %0 = py.constant.constant #py<12> : !py<int>
// CHECK-NEXT:    %1 = py.binop.mult %arg0, %0 : !py<int>, !py<int> -> !py<int>
// CHECK-NEXT:    return %1 : !py<int>
func.func @mult_merge_constants(%x: !py<int>) -> !py<int> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %n4 = py.constant.constant #py<4> : !py<int>
  %product = py.binop.mult %x, %n3 : !py<int>, !py<int> -> !py<int>
  %r = py.binop.mult %product, %n4 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @div_one(
// CHECK-NEXT:    return %arg0 : !py<float>
func.func @div_one(%f: !py<float>) -> !py<float> {
  %n1 = py.constant.constant #py<1> : !py<int>
  %r = py.binop.div %f, %n1 : !py<float>, !py<int> -> !py<float>
  return %r : !py<float>
}

// CHECK-LABEL: func @floordiv_neutral(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @floordiv_neutral(%x: !py<int>) -> !py<int> {
  %n1 = py.constant.constant #py<1> : !py<int>
  %r = py.binop.floordiv %x, %n1 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @mod_one(
// CHECK-NEXT:    %0 = py.constant.constant #py<0> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @mod_one(%x: !py<int>) -> !py<int> {
  %n1 = py.constant.constant #py<1> : !py<int>
  %r = py.binop.mod %x, %n1 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @pow_neutral(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @pow_neutral(%x: !py<int>) -> !py<int> {
  %n1 = py.constant.constant #py<1> : !py<int>
  %r = py.binop.pow %x, %n1 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @lshift_neutral(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @lshift_neutral(%x: !py<int>) -> !py<int> {
  %n0 = py.constant.constant #py<0> : !py<int>
  %r = py.binop.lshift %x, %n0 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @rshift_neutral(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @rshift_neutral(%x: !py<int>) -> !py<int> {
  %n0 = py.constant.constant #py<0> : !py<int>
  %r = py.binop.rshift %x, %n0 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @bitand_same(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @bitand_same(%x: !py<int>) -> !py<int> {
  %r = py.binop.bitand %x, %x : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @bitand_zero(
// CHECK-NEXT:    %0 = py.constant.constant #py<0> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @bitand_zero(%x: !py<int>) -> !py<int> {
  %n0 = py.constant.constant #py<0> : !py<int>
  %r = py.binop.bitand %x, %n0 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @bitor_neutral(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @bitor_neutral(%x: !py<int>) -> !py<int> {
  %n0 = py.constant.constant #py<0> : !py<int>
  %r = py.binop.bitor %x, %n0 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @bitor_same(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @bitor_same(%x: !py<int>) -> !py<int> {
  %r = py.binop.bitor %x, %x : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @bitxor_neutral(
// CHECK-NEXT:    return %arg0 : !py<int>
func.func @bitxor_neutral(%x: !py<int>) -> !py<int> {
  %n0 = py.constant.constant #py<0> : !py<int>
  %r = py.binop.bitxor %x, %n0 : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}

// CHECK-LABEL: func @bitxor_same(
// CHECK-NEXT:    %0 = py.constant.constant #py<0> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @bitxor_same(%x: !py<int>) -> !py<int> {
  %r = py.binop.bitxor %x, %x : !py<int>, !py<int> -> !py<int>
  return %r : !py<int>
}
