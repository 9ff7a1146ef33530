// RUN: not kirin-opt %s --pass-pipeline='builtin.module(func.func(inline))' 2>&1 | FileCheck %s --check-prefix=MODULE -DPASS=inline
// RUN: not kirin-opt %s --pass-pipeline='builtin.module(any(symbol-dce))' 2>&1 | FileCheck %s --check-prefix=MODULE -DPASS=symbol-dce
// RUN: not kirin-opt %s --pass-pipeline='builtin.module(func.func(func.func(cse)))' 2>&1 | FileCheck %s --check-prefix=NEVER
// RUN: kirin-opt %s --pass-pipeline='builtin.module(func.func(convert-scf-to-cf, sccp))' | FileCheck %s

// MODULE: `[[PASS]]` runs on a module, so it cannot be nested under `func.func`
// NEVER: `cse` would never run

// Conversions and constant propagation can work on one function, as in MLIR.
// CHECK-LABEL: @f
// CHECK:         %[[FOUR:.*]] = arith.constant 4
// CHECK-NOT:     scf.
// CHECK:         return %[[FOUR]]
func.func @f() -> i8 {
  %two = arith.constant 2 : i8
  %r = scf.execute_region -> i8 {
    %four = arith.addi %two, %two : i8
    scf.yield %four : i8
  }
  return %r : i8
}
