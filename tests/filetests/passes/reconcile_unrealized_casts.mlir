// RUN: kirin-opt %s --canonicalize | FileCheck %s
// RUN: kirin-opt %s --reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: @chain
// CHECK-NEXT:    return %arg0, %arg1
func.func @chain(%a: i8, %b: i8) -> (i8, i8) {
  %whole = builtin.unrealized_conversion_cast %a, %b : i8, i8 to i16
  %float = builtin.unrealized_conversion_cast %whole : i16 to f16
  %p, %q = builtin.unrealized_conversion_cast %float : f16 to i8, i8
  return %p, %q : i8, i8
}

// CHECK-LABEL:   @crossed
// CHECK-COUNT-2:   unrealized_conversion_cast
func.func @crossed(%a: i16) -> i16 {
  %p, %q = builtin.unrealized_conversion_cast %a : i16 to i8, i8
  %r = builtin.unrealized_conversion_cast %q, %p : i8, i8 to i16
  return %r : i16
}
