// RUN: kirin-opt %s --canonicalize | FileCheck %s

// Statements on constants fold by their meanings.

// CHECK-LABEL: func @add(
// CHECK-NEXT:    %0 = py.constant.constant #py<17> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @add() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.add %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @sub(
// CHECK-NEXT:    %0 = py.constant.constant #py<11> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @sub() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.sub %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @mult(
// CHECK-NEXT:    %0 = py.constant.constant #py<42> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @mult() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.mult %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @div(
// CHECK-NEXT:    %0 = py.constant.constant #py<float(4.666666666666667e+00)> : !py<float>
// CHECK-NEXT:    return %0 : !py<float>
func.func @div() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.div %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @floordiv(
// CHECK-NEXT:    %0 = py.constant.constant #py<4> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @floordiv() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.floordiv %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @mod(
// CHECK-NEXT:    %0 = py.constant.constant #py<2> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @mod() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.mod %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @pow(
// CHECK-NEXT:    %0 = py.constant.constant #py<2744> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @pow() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.pow %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @lshift(
// CHECK-NEXT:    %0 = py.constant.constant #py<112> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @lshift() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.lshift %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @rshift(
// CHECK-NEXT:    %0 = py.constant.constant #py<1> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @rshift() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.rshift %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @bitand(
// CHECK-NEXT:    %0 = py.constant.constant #py<2> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @bitand() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.bitand %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @bitor(
// CHECK-NEXT:    %0 = py.constant.constant #py<15> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @bitor() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.bitor %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @bitxor(
// CHECK-NEXT:    %0 = py.constant.constant #py<13> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @bitxor() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.binop.bitxor %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @eq(
// CHECK-NEXT:    %0 = py.constant.constant #py<False> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @eq() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.cmp.eq %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @ne(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @ne() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.cmp.ne %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @lt(
// CHECK-NEXT:    %0 = py.constant.constant #py<False> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @lt() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.cmp.lt %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @lte(
// CHECK-NEXT:    %0 = py.constant.constant #py<False> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @lte() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.cmp.lte %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @gt(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @gt() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.cmp.gt %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @gte(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @gte() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.cmp.gte %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @is(
// CHECK-NEXT:    %0 = py.constant.constant #py<False> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @is() -> !py<Any> {
  %yes = py.constant.constant #py<True> : !py<bool>
  %no = py.constant.constant #py<False> : !py<bool>
  %r = py.cmp.is %yes, %no : !py<bool>, !py<bool> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @is_not(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @is_not() -> !py<Any> {
  %yes = py.constant.constant #py<True> : !py<bool>
  %no = py.constant.constant #py<False> : !py<bool>
  %r = py.cmp.is_not %yes, %no : !py<bool>, !py<bool> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @in(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @in() -> !py<Any> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %items = py.constant.constant #py<(3, 4)> : !py<tuple[int, int]>
  %r = py.cmp.in %n3, %items : !py<int>, !py<tuple[int, int]> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @not_in(
// CHECK-NEXT:    %0 = py.constant.constant #py<False> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @not_in() -> !py<Any> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %items = py.constant.constant #py<(3, 4)> : !py<tuple[int, int]>
  %r = py.cmp.not_in %n3, %items : !py<int>, !py<tuple[int, int]> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @uadd(
// CHECK-NEXT:    %0 = py.constant.constant #py<1> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @uadd() -> !py<Any> {
  %yes = py.constant.constant #py<True> : !py<bool>
  %r = py.unary.uadd %yes : !py<bool> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @usub(
// CHECK-NEXT:    %0 = py.constant.constant #py<-1> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @usub() -> !py<Any> {
  %yes = py.constant.constant #py<True> : !py<bool>
  %r = py.unary.usub %yes : !py<bool> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @invert(
// CHECK-NEXT:    %0 = py.constant.constant #py<-2> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @invert() -> !py<Any> {
  %yes = py.constant.constant #py<True> : !py<bool>
  %r = py.unary.invert %yes : !py<bool> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @not(
// CHECK-NEXT:    %0 = py.constant.constant #py<False> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @not() -> !py<Any> {
  %yes = py.constant.constant #py<True> : !py<bool>
  %r = py.unary.not %yes : !py<bool> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @abs(
// CHECK-NEXT:    %0 = py.constant.constant #py<3> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @abs() -> !py<Any> {
  %minus_3 = py.constant.constant #py<-3> : !py<int>
  %r = py.builtin.abs %minus_3 : !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @bool(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @bool() -> !py<Any> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.builtin.bool %n3 : !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @float(
// CHECK-NEXT:    %0 = py.constant.constant #py<float(3.000000e+00)> : !py<float>
// CHECK-NEXT:    return %0 : !py<float>
func.func @float() -> !py<Any> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.builtin.float %n3 : !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @int(
// CHECK-NEXT:    %0 = py.constant.constant #py<2> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @int() -> !py<Any> {
  %n2_5 = py.constant.constant #py<float(2.5)> : !py<float>
  %r = py.builtin.int %n2_5 : !py<float> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @max(
// CHECK-NEXT:    %0 = py.constant.constant #py<14> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @max() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.builtin.max %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @min(
// CHECK-NEXT:    %0 = py.constant.constant #py<3> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @min() -> !py<Any> {
  %n14 = py.constant.constant #py<14> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.builtin.min %n14, %n3 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @builtin(
// CHECK-NEXT:    %0 = py.constant.constant #py<97> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @builtin() -> !py<Any> {
  %a_name = py.constant.constant #py<"a"> : !py<str>
  %r = py.base.builtin "ord" (%a_name : !py<str>) -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @tuple(
// CHECK-NEXT:    %0 = py.constant.constant #py<(3, 4)> : !py<tuple[int, int]>
// CHECK-NEXT:    return %0 : !py<tuple[int, int]>
func.func @tuple() -> !py<Any> {
  %n3 = py.constant.constant #py<3> : !py<int>
  %n4 = py.constant.constant #py<4> : !py<int>
  %r = py.sequence.tuple %n3, %n4 : !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @getitem(
// CHECK-NEXT:    %0 = py.constant.constant #py<4> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @getitem() -> !py<Any> {
  %items = py.constant.constant #py<(3, 4)> : !py<tuple[int, int]>
  %n1 = py.constant.constant #py<1> : !py<int>
  %r = py.sequence.getitem %items, %n1 : !py<tuple[int, int]>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @len(
// CHECK-NEXT:    %0 = py.constant.constant #py<3> : !py<int>
// CHECK-NEXT:    return %0 : !py<int>
func.func @len() -> !py<Any> {
  %abc_name = py.constant.constant #py<"abc"> : !py<str>
  %r = py.sequence.len %abc_name : !py<str> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @to_tuple(
// CHECK-NEXT:    %0 = py.constant.constant #py<("a", "b", "c")> : !py<tuple[str, str, str]>
// CHECK-NEXT:    return %0 : !py<tuple[str, str, str]>
func.func @to_tuple() -> !py<Any> {
  %abc_name = py.constant.constant #py<"abc"> : !py<str>
  %r = py.sequence.to_tuple %abc_name : !py<str> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @slice(
// CHECK-NEXT:    %0 = py.constant.constant #py<slice(1, 3, None)> : !py<slice>
// CHECK-NEXT:    return %0 : !py<slice>
func.func @slice() -> !py<Any> {
  %n1 = py.constant.constant #py<1> : !py<int>
  %n3 = py.constant.constant #py<3> : !py<int>
  %none = py.constant.constant #py<None> : !py<None>
  %r = py.sequence.slice %n1, %n3, %none : !py<int>, !py<int>, !py<None> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @iter(
// CHECK-NEXT:    %0 = py.constant.constant #py<(3, 4)> : !py<tuple[int, int]>
// CHECK-NEXT:    return %0 : !py<tuple[int, int]>
func.func @iter() -> !py<Any> {
  %items = py.constant.constant #py<(3, 4)> : !py<tuple[int, int]>
  %r = py.iterable.iter %items : !py<tuple[int, int]> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @range(
// CHECK-NEXT:    %0 = py.constant.constant #py<range(0, 10, 2)> : !py<range>
// CHECK-NEXT:    return %0 : !py<range>
func.func @range() -> !py<Any> {
  %n0 = py.constant.constant #py<0> : !py<int>
  %n10 = py.constant.constant #py<10> : !py<int>
  %n2 = py.constant.constant #py<2> : !py<int>
  %r = py.iterable.range %n0, %n10, %n2 : !py<int>, !py<int>, !py<int> -> !py<Any>
  return %r : !py<Any>
}

// CHECK-LABEL: func @test(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    return %0 : i1
func.func @test() -> i1 {
  %n3 = py.constant.constant #py<3> : !py<int>
  %r = py.base.test %n3 : !py<int>
  return %r : i1
}

// CHECK-LABEL: func @next(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    %1 = py.constant.constant #py<4> : !py<int>
// CHECK-NEXT:    %2 = py.constant.constant #py<2> : !py<int>
// CHECK-NEXT:    return %0, %1, %2 : i1, !py<int>, !py<int>
func.func @next() -> (i1, !py<Any>, !py<int>) {
  %n1 = py.constant.constant #py<1> : !py<int>
  %items = py.constant.constant #py<(3, 4)> : !py<tuple[int, int]>
  %found, %item, %next = py.iterable.next %items[%n1] : !py<tuple[int, int]>, !py<int> -> !py<Any>, !py<int>
  return %found, %item, %next : i1, !py<Any>, !py<int>
}

// CHECK-LABEL: func @unpack(
// CHECK-NEXT:    %0 = py.constant.constant #py<3> : !py<int>
// CHECK-NEXT:    %1 = py.constant.constant #py<4> : !py<int>
// CHECK-NEXT:    return %0, %1 : !py<int>, !py<int>
func.func @unpack() -> (!py<Any>, !py<Any>) {
  %items = py.constant.constant #py<(3, 4)> : !py<tuple[int, int]>
  %first, %second = py.unpack.unpack %items : !py<tuple[int, int]> -> !py<Any>, !py<Any>
  return %first, %second : !py<Any>, !py<Any>
}
