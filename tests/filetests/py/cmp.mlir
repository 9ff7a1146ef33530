// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rules of `py.cmp`.

// CHECK-LABEL: func @eq_same(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @eq_same(%x: !py<int>) -> !py<bool> {
  %r = py.cmp.eq %x, %x : !py<int>, !py<int> -> !py<bool>
  return %r : !py<bool>
}

// CHECK-LABEL: func @ne_same(
// CHECK-NEXT:    %0 = py.constant.constant #py<False> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @ne_same(%x: !py<int>) -> !py<bool> {
  %r = py.cmp.ne %x, %x : !py<int>, !py<int> -> !py<bool>
  return %r : !py<bool>
}

// CHECK-LABEL: func @lt_same(
// CHECK-NEXT:    %0 = py.constant.constant #py<False> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @lt_same(%x: !py<int>) -> !py<bool> {
  %r = py.cmp.lt %x, %x : !py<int>, !py<int> -> !py<bool>
  return %r : !py<bool>
}

// CHECK-LABEL: func @lte_same(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @lte_same(%x: !py<int>) -> !py<bool> {
  %r = py.cmp.lte %x, %x : !py<int>, !py<int> -> !py<bool>
  return %r : !py<bool>
}

// CHECK-LABEL: func @gt_same(
// CHECK-NEXT:    %0 = py.constant.constant #py<False> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @gt_same(%x: !py<int>) -> !py<bool> {
  %r = py.cmp.gt %x, %x : !py<int>, !py<int> -> !py<bool>
  return %r : !py<bool>
}

// CHECK-LABEL: func @gte_same(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @gte_same(%x: !py<int>) -> !py<bool> {
  %r = py.cmp.gte %x, %x : !py<int>, !py<int> -> !py<bool>
  return %r : !py<bool>
}

// CHECK-LABEL: func @is_both_none(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @is_both_none(%p: !py<None>, %q: !py<None>) -> !py<bool> {
  %r = py.cmp.is %p, %q : !py<None>, !py<None> -> !py<bool>
  return %r : !py<bool>
}

// CHECK-LABEL: func @is_other_types(
// CHECK-NEXT:    %0 = py.constant.constant #py<False> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @is_other_types(%x: !py<int>) -> !py<bool> {
  %none = py.constant.constant #py<None> : !py<None>
  %r = py.cmp.is %x, %none : !py<int>, !py<None> -> !py<bool>
  return %r : !py<bool>
}

// CHECK-LABEL: func @is_not_both_none(
// CHECK-NEXT:    %0 = py.constant.constant #py<False> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @is_not_both_none(%p: !py<None>, %q: !py<None>) -> !py<bool> {
  %r = py.cmp.is_not %p, %q : !py<None>, !py<None> -> !py<bool>
  return %r : !py<bool>
}

// CHECK-LABEL: func @is_not_other_types(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @is_not_other_types(%x: !py<int>) -> !py<bool> {
  %none = py.constant.constant #py<None> : !py<None>
  %r = py.cmp.is_not %x, %none : !py<int>, !py<None> -> !py<bool>
  return %r : !py<bool>
}

// type(x) == int
// CHECK-LABEL: func @eq_known_classes(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @eq_known_classes(%x: !py<int>) -> !py<bool> {
  %int_name = py.constant.constant #py<"int"> : !py<str>
  %own = py.base.builtin "type" (%x : !py<int>) -> !py<Any>
  %class = py.base.builtin "_class" (%int_name : !py<str>) -> !py<Any>
  %r = py.cmp.eq %own, %class : !py<Any>, !py<Any> -> !py<bool>
  return %r : !py<bool>
}

// type(x) != int
// CHECK-LABEL: func @ne_known_classes(
// CHECK-NEXT:    %0 = py.constant.constant #py<False> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @ne_known_classes(%x: !py<int>) -> !py<bool> {
  %int_name = py.constant.constant #py<"int"> : !py<str>
  %own = py.base.builtin "type" (%x : !py<int>) -> !py<Any>
  %class = py.base.builtin "_class" (%int_name : !py<str>) -> !py<Any>
  %r = py.cmp.ne %own, %class : !py<Any>, !py<Any> -> !py<bool>
  return %r : !py<bool>
}

// type(x) is int
// CHECK-LABEL: func @is_known_classes(
// CHECK-NEXT:    %0 = py.constant.constant #py<True> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @is_known_classes(%x: !py<int>) -> !py<bool> {
  %int_name = py.constant.constant #py<"int"> : !py<str>
  %own = py.base.builtin "type" (%x : !py<int>) -> !py<Any>
  %class = py.base.builtin "_class" (%int_name : !py<str>) -> !py<Any>
  %r = py.cmp.is %own, %class : !py<Any>, !py<Any> -> !py<bool>
  return %r : !py<bool>
}

// type(x) is not int
// CHECK-LABEL: func @is_not_known_classes(
// CHECK-NEXT:    %0 = py.constant.constant #py<False> : !py<bool>
// CHECK-NEXT:    return %0 : !py<bool>
func.func @is_not_known_classes(%x: !py<int>) -> !py<bool> {
  %int_name = py.constant.constant #py<"int"> : !py<str>
  %own = py.base.builtin "type" (%x : !py<int>) -> !py<Any>
  %class = py.base.builtin "_class" (%int_name : !py<str>) -> !py<Any>
  %r = py.cmp.is_not %own, %class : !py<Any>, !py<Any> -> !py<bool>
  return %r : !py<bool>
}
