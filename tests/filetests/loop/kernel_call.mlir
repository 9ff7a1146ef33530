// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The fold rules of `loop.kernel_call`.

// CHECK-LABEL: func @integer_identity_left(
// CHECK-NEXT:    return %arg0 : !loop<integer>
func.func @integer_identity_left(%x: !loop<integer>) -> !loop<integer> {
  %zero = loop.constant #loop<0> : !loop<integer>
  %r = loop.kernel_call <"core.add">(%zero, %x) : (!loop<integer>, !loop<integer>) -> !loop<integer>
  return %r : !loop<integer>
}

// CHECK-LABEL: func @integer_identity_right(
// CHECK-NEXT:    return %arg0 : !loop<integer>
func.func @integer_identity_right(%x: !loop<integer>) -> !loop<integer> {
  %zero = loop.constant #loop<0> : !loop<integer>
  %r = loop.kernel_call <"core.add">(%x, %zero) : (!loop<integer>, !loop<integer>) -> !loop<integer>
  return %r : !loop<integer>
}

// CHECK-LABEL: func @times_zero_left(
// CHECK-NEXT:    %0 = loop.constant #loop<0> : !loop<integer>
// CHECK-NEXT:    return %0 : !loop<integer>
func.func @times_zero_left(%x: !loop<integer>) -> !loop<integer> {
  %zero = loop.constant #loop<0> : !loop<integer>
  %r = loop.kernel_call <"core.mul">(%zero, %x) : (!loop<integer>, !loop<integer>) -> !loop<integer>
  return %r : !loop<integer>
}

// CHECK-LABEL: func @times_zero_right(
// CHECK-NEXT:    %0 = loop.constant #loop<0> : !loop<integer>
// CHECK-NEXT:    return %0 : !loop<integer>
func.func @times_zero_right(%x: !loop<integer>) -> !loop<integer> {
  %zero = loop.constant #loop<0> : !loop<integer>
  %r = loop.kernel_call <"core.mul">(%x, %zero) : (!loop<integer>, !loop<integer>) -> !loop<integer>
  return %r : !loop<integer>
}

// CHECK-LABEL: func @float_identity_left(
// CHECK-NEXT:    return %arg0 : !loop<float>
func.func @float_identity_left(%x: !loop<float>) -> !loop<float> {
  %one = loop.constant #loop<float(1.0)> : !loop<float>
  %r = loop.kernel_call <"core.mul">(%one, %x) : (!loop<float>, !loop<float>) -> !loop<float>
  return %r : !loop<float>
}

// CHECK-LABEL: func @float_identity_right(
// CHECK-NEXT:    return %arg0 : !loop<float>
func.func @float_identity_right(%x: !loop<float>) -> !loop<float> {
  %one = loop.constant #loop<float(1.0)> : !loop<float>
  %r = loop.kernel_call <"core.mul">(%x, %one) : (!loop<float>, !loop<float>) -> !loop<float>
  return %r : !loop<float>
}

// CHECK-LABEL: func @boolean_identity_left(
// CHECK-NEXT:    return %arg0 : !loop<boolean>
func.func @boolean_identity_left(%x: !loop<boolean>) -> !loop<boolean> {
  %yes = loop.constant #loop<true> : !loop<boolean>
  %r = loop.kernel_call <"core.and">(%yes, %x) : (!loop<boolean>, !loop<boolean>) -> !loop<boolean>
  return %r : !loop<boolean>
}

// CHECK-LABEL: func @boolean_identity_right(
// CHECK-NEXT:    return %arg0 : !loop<boolean>
func.func @boolean_identity_right(%x: !loop<boolean>) -> !loop<boolean> {
  %yes = loop.constant #loop<true> : !loop<boolean>
  %r = loop.kernel_call <"core.and">(%x, %yes) : (!loop<boolean>, !loop<boolean>) -> !loop<boolean>
  return %r : !loop<boolean>
}
