// RUN: comb-opt %s --canonicalize --verify-each | FileCheck %s

// Rules see through uses that stand above their definitions.
// CHECK-LABEL: @counter(
// CHECK-SAME:    %[[CLOCK:.*]]: i1)
// CHECK-NEXT:    %[[TWO:.*]] = hw.constant 2 : i8
// CHECK-NEXT:    %[[Q:.*]] = hw.reg %[[D:.*]], %[[CLOCK]]
// CHECK-NEXT:    %[[D]] = comb.add %[[Q]], %[[TWO]] : i8
// CHECK-NEXT:    hw.output %[[Q]]
hw.module @counter(%clock: i1) -> i8 {
  %q = hw.reg %d, %clock : i8
  %d = comb.add %one, %q, %zero, %one : i8
  %one = hw.constant 1 : i8
  %zero = hw.constant 0 : i8
  hw.output %q : i8
}

// CHECK-LABEL: @complement(
// CHECK-NEXT:    %[[ZERO:.*]] = hw.constant 0 : i8
// CHECK-NEXT:    hw.output %[[ZERO]]
hw.module @complement(%a: i8, %b: i8) -> i8 {
  %ones = hw.constant -1 : i8
  %not = comb.xor %ones, %a : i8
  %r = comb.and %not, %b, %a : i8
  hw.output %r : i8
}

// CHECK-LABEL: @cancel(
// CHECK-NEXT:    hw.output %arg1
hw.module @cancel(%a: i8, %b: i8) -> i8 {
  %x = comb.xor %a, %b : i8
  %r = comb.xor %x, %a : i8
  hw.output %r : i8
}

// CHECK-LABEL: @straddle(
// CHECK-DAG:     %[[HIGH:.*]] = comb.extract %arg1 from 0 : i8 -> i2
// CHECK-DAG:     %[[LOW:.*]] = comb.extract %arg2 from 6 : i8 -> i2
// CHECK:         comb.concat %[[HIGH]], %[[LOW]] : i2, i2
hw.module @straddle(%a: i8, %b: i8, %c: i8) -> i4 {
  %all = comb.concat %a, %b, %c : i8, i8, i8
  %r = comb.extract %all from 6 : i24 -> i4
  hw.output %r : i4
}

// CHECK-LABEL: @rejoin(
// CHECK-NEXT:    hw.output %arg0
hw.module @rejoin(%a: i8) -> i8 {
  %high = comb.extract %a from 3 : i8 -> i5
  %low = comb.extract %a from 0 : i8 -> i3
  %r = comb.concat %high, %low : i5, i3
  hw.output %r : i8
}

// CHECK-LABEL: @muxes(
// CHECK-NEXT:    %[[R:.*]] = comb.mux %arg0, %arg2, %arg1
// CHECK-NEXT:    hw.output %[[R]]
hw.module @muxes(%c: i1, %a: i8, %b: i8, %unused: i8) -> i8 {
  %true = hw.constant true
  %not = comb.xor %c, %true : i1
  %inner = comb.mux %c, %b, %unused : i8
  %r = comb.mux %not, %a, %inner : i8
  hw.output %r : i8
}
