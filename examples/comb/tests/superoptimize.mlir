// RUN: comb-opt %s --superoptimize --verify-each | FileCheck %s

// No rule says this. It follows from the meanings.
// CHECK-LABEL: @adder(
// CHECK-NEXT:    %[[R:.*]] = comb.add %arg0, %arg1 : i8
// CHECK-NEXT:    hw.output %[[R]]
hw.module @adder(%a: i8, %b: i8) -> i8 {
  %either = comb.or %a, %b : i8
  %both = comb.and %a, %b : i8
  %r = comb.add %either, %both : i8
  hw.output %r : i8
}
