// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of selections, references and fields.

// CHECK-LABEL: func @select_known_condition(
// CHECK-NEXT:    return %arg0 : !loop<any>
func.func @select_known_condition(%x: !loop<any>, %y: !loop<any>) -> !loop<any> {
  %yes = loop.constant #loop<true> : !loop<boolean>
  %r = loop.select %yes, %x, %y : !loop<boolean>, !loop<any>, !loop<any> -> !loop<any>
  return %r : !loop<any>
}

// CHECK-LABEL: func @select_same(
// CHECK-NEXT:    return %arg1 : !loop<any>
func.func @select_same(%c: !loop<boolean>, %x: !loop<any>) -> !loop<any> {
  %r = loop.select %c, %x, %x : !loop<boolean>, !loop<any>, !loop<any> -> !loop<any>
  return %r : !loop<any>
}

// CHECK-LABEL: func @ref_same_value(
// CHECK-NEXT:    return %arg0 : !loop<any>
func.func @ref_same_value(%x: !loop<any>) -> !loop<any> {
  %r = loop.ref %x : !loop<any>
  return %r : !loop<any>
}

// CHECK-LABEL: func @load_field_of_object(
// CHECK-NEXT:    return %arg1 : !loop<any>
func.func @load_field_of_object(%x: !loop<any>, %y: !loop<any>) -> !loop<any> {
  %object = loop.make_object ["a", "b"](%x, %y) : (!loop<any>, !loop<any>)
  %r = loop.load_field %object["b"] : !loop<any>
  return %r : !loop<any>
}
