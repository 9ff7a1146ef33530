// RUN: comb-opt %s --split-input-file --verify-diagnostics

hw.module @past_the_end(%a: i8) -> i4 {
  // expected-error @+1 {{it needs 10 bits, but its input has 8}}
  %r = comb.extract %a from 6 : i8 -> i4
  hw.output %r : i4
}

// -----

// expected-error @+1 {{differs from its output ports}}
hw.module @wrong_port(%a: i8) -> i4 {
  hw.output %a : i8
}

// -----

hw.module @one_input(%a: i8) -> i8 {
  // expected-error @+1 {{`inputs` needs at least 2 values, but has 1}}
  %r = comb.and %a : i8
  hw.output %r : i8
}

// -----

hw.module @too_wide(%a: i65536) {
  // expected-error @+1 {{no type for `result` follows from these types}}
  %r = comb.concat %a, %a : i65536, i65536
  hw.output
}
