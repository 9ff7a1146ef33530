// RUN: kirin-opt %s --split-input-file --verify-diagnostics

func.func @first(%x: i8) -> i16 {
  // expected-error @+1 {{it returns}}
  return %x : i8
}

func.func @second(%x: i8) -> i16 {
  return %x : i8
  // expected-error-re @above {{returns {{.*}}i8}}
}

// -----

// expected-note @below {{first defined here}}
func.func private @twice()
func.func private @twice() // expected-error {{defined twice}}

// -----

// expected-error @+1 {{expected}}
func.func @

// -----

// expected-warning @+1 {{MLIR rejects}}
module attributes {plain} {
}
