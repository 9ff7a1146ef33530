// RUN: comb-opt %s --count-gates --verify-diagnostics

// expected-remark @+1 {{16 gates, 8 flip-flops}}
hw.module @parity(%clock: i1, %a: i8, %b: i8) -> i8 {
  %q = hw.reg %d, %clock : i8
  %d = comb.xor %q, %a, %b : i8
  hw.output %q : i8
}
