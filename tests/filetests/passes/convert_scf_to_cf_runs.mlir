// RUN: kirin-opt %s --convert-scf-to-cf | FileCheck %s --implicit-check-not=scf.
// RUN: kirin-opt %s --convert-scf-to-cf --run 'trips(100, 127, 20)' | FileCheck %s --check-prefix=NEAR-THE-END
// RUN: kirin-opt %s --convert-scf-to-cf --run 'trips(5, 5, 1)' | FileCheck %s --check-prefix=NONE

// The counter would wrap around after 120.
// NEAR-THE-END: {{^}}2{{$}}
// NONE: {{^}}0{{$}}
// CHECK-LABEL: @trips
// CHECK:         cf.cond_br %{{.*}}, ^[[BODY:bb[0-9]+]]({{.*}}), ^[[END:bb[0-9]+]](
// CHECK-NEXT:  ^[[BODY]](
// CHECK:         cf.cond_br %{{.*}}, ^[[BODY]]({{.*}}), ^[[END]](
func.func @trips(%low: i8, %high: i8, %step: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %r = scf.for %i = %low to %high step %step iter_args(%n = %zero) -> i8 : i8 {
    %next = arith.addi %n, %one : i8
    scf.yield %next : i8
  }
  return %r : i8
}

// CHECK-LABEL: @wide_case
// CHECK:         cf.switch %{{.*}} : i64
// CHECK:           4294967296: ^
func.func @wide_case(%key: index, %c: i1) {
  scf.index_switch %key
  case 4294967296 {
    scf.if %c {
    }
    scf.yield
  }
  default {
  }
  return
}
