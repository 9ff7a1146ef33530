// RUN: kirin-opt %s --dce --allow-unregistered-dialect --check-rewrites | FileCheck %s

// Dead code elimination.

func.func private @effect()

// An unknown statement may have a side effect.
// CHECK-LABEL: func @keeps_effects(
// CHECK-NEXT:    %0 = "t.read"() : () -> i8
// CHECK-NEXT:    return
func.func @keeps_effects(%x: i8) {
  %quotient = arith.divui %x, %x : i8
  %sum = arith.addi %quotient, %quotient : i8
  %read = "t.read"() : () -> i8
  return
}

// CHECK-LABEL: func @unreachable_block(
// CHECK-NEXT:    return
func.func @unreachable_block() {
  return
^unreachable:
  call @effect() : () -> ()
  return
}

// CHECK-LABEL: func @buffer_that_is_never_read(
// CHECK-NEXT:    return
func.func @buffer_that_is_never_read(%i: index, %x: i32) {
  %m = memref.alloc() : memref<8xi32>
  memref.store %x, %m[%i] : memref<8xi32>
  memref.dealloc %m : memref<8xi32>
  return
}
