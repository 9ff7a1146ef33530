// RUN: kirin-opt %s --verify-each --verify-roundtrip --mlir-print-local-scope \
// RUN:   --pass-pipeline='builtin.module(func.func(canonicalize{top-down=true}, cse), inline)' | FileCheck %s
// RUN: kirin-opt %s --cse --saturate=max-rounds=1 --mlir-print-ir-after-all 2>&1 | FileCheck %s --check-prefix=ALL
// RUN: kirin-opt %s --cse --saturate --mlir-print-ir-after-change 2>&1 | FileCheck %s --check-prefix=CHANGE
// RUN: kirin-opt %s --inline --mlir-print-debuginfo | kirin-opt | FileCheck %s --check-prefix=PLACES
// RUN: not kirin-opt %s --pass-pipeline='builtin.module(cse, nope)' 2>&1 | FileCheck %s --check-prefix=NO-PASS
// RUN: not kirin-opt %s --saturate=max-rounds=x 2>&1 | FileCheck %s --check-prefix=NO-NUMBER
// RUN: not kirin-opt %s --pass-pipeline='func.func(cse)' 2>&1 | FileCheck %s --check-prefix=NO-FUNCTION
// RUN: kirin-opt %s --cse --mlir-timing 2>&1 | FileCheck %s --check-prefix=TIMING

// ALL: IR Dump After cse
// ALL: IR Dump After saturate
// CHANGE-NOT: IR Dump After cse
// CHANGE: IR Dump After saturate
// NO-PASS: pipeline:1:21: {{.*}}there is no pass `nope`
// NO-NUMBER: the option `max-rounds` of `saturate` cannot be `x`
// NO-FUNCTION: the pipeline is for `func.func`, but the input is a `builtin.module`
// TIMING: cse: {{[0-9.]+}} ms

// PLACES: arith.addi {{.*}} loc(callsite("{{.*}}pipeline.mlir":[[@LINE+3]]:{{[0-9]+}} at "caller":7:1))
func.func private @square(%x: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %same = arith.addi %x, %zero : i8
  %r = arith.muli %same, %x : i8 loc("callee":1:2)
  return %r : i8
}

// CHECK-LABEL: @main
// CHECK-NEXT:    arith.muli %[[X:[a-z0-9]+]], %[[X]] : i8 loc(callsite("callee":1:2 at "caller":7:1))
// The nested module is not on the pipeline's path.
// CHECK:       module @inner
// CHECK:         arith.subi
func.func @main(%x: i8) -> i8 {
  %r = call @square(%x) : (i8) -> i8 loc("caller":7:1)
  return %r : i8
}

module @inner {
  func.func @untouched(%x: i8) -> i8 {
    %r = arith.subi %x, %x : i8
    return %r : i8
  }
}
