// RUN: not kirin-opt %s --verify-diagnostics 2>&1 | FileCheck %s

// CHECK: unexpected.mlir:[[@LINE+4]]:3: error: unexpected error:
// CHECK: unexpected.mlir:[[@LINE+2]]:{{[0-9]+}}: error: expected remark "never" was not produced
func.func @f(%x: i8) -> i16 {
  // expected-remark {{never}}
  return %x : i8
}
