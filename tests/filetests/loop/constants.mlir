// RUN: kirin-opt %s --canonicalize | FileCheck %s

// Statements on constants fold by their meanings.

// CHECK-LABEL: func @kernel_call(
// CHECK-NEXT:    %0 = loop.constant #loop<4> : !loop<integer>
// CHECK-NEXT:    return %0 : !loop<integer>
func.func @kernel_call() -> !loop<integer> {
  %one = loop.constant #loop<1> : !loop<integer>
  %three = loop.constant #loop<3> : !loop<integer>
  %r = loop.kernel_call <"core.add">(%one, %three) : (!loop<integer>, !loop<integer>) -> !loop<integer>
  return %r : !loop<integer>
}

// CHECK-LABEL: func @make_object(
// CHECK-NEXT:    %0 = loop.constant #loop<{"a" = 3}> : !loop<any>
// CHECK-NEXT:    return %0 : !loop<any>
func.func @make_object() -> !loop<any> {
  %three = loop.constant #loop<3> : !loop<integer>
  %r = loop.make_object ["a"](%three) : (!loop<integer>)
  return %r : !loop<any>
}

// CHECK-LABEL: func @load_field(
// CHECK-NEXT:    %0 = loop.constant #loop<3> : !loop<integer>
// CHECK-NEXT:    return %0 : !loop<integer>
func.func @load_field() -> !loop<any> {
  %object = loop.constant #loop<{"a" = 3}> : !loop<any>
  %r = loop.load_field %object["a"] : !loop<any>
  return %r : !loop<any>
}

// CHECK-LABEL: func @load_input(
// CHECK-NEXT:    %0 = loop.constant #loop<3> : !loop<integer>
// CHECK-NEXT:    return %0 : !loop<integer>
func.func @load_input() -> !loop<any> {
  %object = loop.constant #loop<{"a" = 3}> : !loop<any>
  %r = loop.load_input %object["a"] : !loop<any>
  return %r : !loop<any>
}

// CHECK-LABEL: func @array_len(
// CHECK-NEXT:    %0 = loop.constant #loop<3> : !loop<integer>
// CHECK-NEXT:    return %0 : !loop<integer>
func.func @array_len() -> !loop<any> {
  %array = loop.constant #loop<[10, 20, 30]> : !loop<any>
  %r = loop.array_len %array : !loop<any>
  return %r : !loop<any>
}

// CHECK-LABEL: func @index_read(
// CHECK-NEXT:    %0 = loop.constant #loop<20> : !loop<integer>
// CHECK-NEXT:    return %0 : !loop<integer>
func.func @index_read() -> !loop<any> {
  %array = loop.constant #loop<[10, 20, 30]> : !loop<any>
  %one = loop.constant #loop<1> : !loop<integer>
  %r = loop.index_read %array[%one] : !loop<any>, !loop<integer>
  return %r : !loop<any>
}

// CHECK-LABEL: func @shift_read(
// CHECK-NEXT:    %0 = loop.constant #loop<30> : !loop<integer>
// CHECK-NEXT:    return %0 : !loop<integer>
func.func @shift_read() -> !loop<any> {
  %array = loop.constant #loop<[10, 20, 30]> : !loop<any>
  %one = loop.constant #loop<1> : !loop<integer>
  %three = loop.constant #loop<3> : !loop<integer>
  %r = loop.shift_read wrap %array[%one], %three {offset = 2 : i64} : !loop<any>, !loop<integer>, !loop<integer>
  return %r : !loop<any>
}

// CHECK-LABEL: func @shift_in_bounds(
// CHECK-NEXT:    %0 = loop.constant #loop<false> : !loop<boolean>
// CHECK-NEXT:    return %0 : !loop<boolean>
func.func @shift_in_bounds() -> !loop<any> {
  %one = loop.constant #loop<1> : !loop<integer>
  %three = loop.constant #loop<3> : !loop<integer>
  %r = loop.shift_in_bounds %one, %three {offset = 2 : i64} : !loop<integer>, !loop<integer>
  return %r : !loop<any>
}
