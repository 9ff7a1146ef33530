// RUN: comb-opt %s --find-cycles --verify-diagnostics

hw.module @latch(%a: i1, %b: i1) -> i1 {
  // expected-error @+1 {{combinational cycle}}
  %x = comb.and %y, %a : i1
  // expected-note @+1 {{through this}}
  %y = comb.or %x, %b : i1
  hw.output %x : i1
}

hw.module @cut(%clock: i1, %a: i1) -> i1 {
  %q = hw.reg %d, %clock : i1
  %d = comb.xor %q, %a : i1
  hw.output %q : i1
}
