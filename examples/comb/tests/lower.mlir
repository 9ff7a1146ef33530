// RUN: comb-opt %s --verify-roundtrip --convert-comb-to-arith --verify-each | FileCheck %s --implicit-check-not=comb.

// CHECK-LABEL: @shift(
// CHECK-NEXT:    %[[Q:.*]] = hw.reg %[[D:.*]], %arg0
// CHECK:         arith.shrui %[[Q]]
// CHECK:         arith.trunci
// CHECK:         arith.shli
// CHECK:         arith.ori
// CHECK:         arith.cmpi ne
// CHECK:         %[[D]] = arith.select
hw.module @shift(%clock: i1, %in: i1, %stop: i8) -> i8 {
  %q = hw.reg %d, %clock : i8
  %kept = comb.extract %q from 1 : i8 -> i7
  %shifted = comb.concat %in, %kept : i1, i7
  %go = comb.icmp ne %q, %stop : i8
  %d = comb.mux %go, %shifted, %q : i8
  hw.output %q : i8
}

// CHECK-LABEL: @sum(
// CHECK-NEXT:    %[[AB:.*]] = arith.addi %arg0, %arg1
// CHECK-NEXT:    arith.addi %[[AB]], %arg2
hw.module @sum(%a: i8, %b: i8, %c: i8) -> i8 {
  %r = comb.add %a, %b, %c : i8
  hw.output %r : i8
}
