// RUN: kirin-opt %s --mem2reg --check-rewrites | FileCheck %s

// A private allocation of one cell becomes values.

// CHECK-LABEL: func @across_branches(
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : i32)
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    cf.br ^bb2(%arg2 : i32)
// CHECK-NEXT:  ^bb2(%0: i32):
// CHECK-NEXT:    return %0 : i32
func.func @across_branches(%c: i1, %x: i32, %y: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  cf.cond_br %c, ^change, ^join
^change:
  memref.store %y, %cell[] : memref<i32>
  cf.br ^join
^join:
  %r = memref.load %cell[] : memref<i32>
  return %r : i32
}

func.func private @fill(memref<i32>)

// CHECK-LABEL: func @cell_that_escapes_stays(
// CHECK-NEXT:    %0 = memref.alloca() : memref<i32>
// CHECK-NEXT:    call @fill(%0) : (memref<i32>) -> ()
// CHECK-NEXT:    %1 = memref.load %0[] : memref<i32>
// CHECK-NEXT:    return %1 : i32
func.func @cell_that_escapes_stays() -> i32 {
  %cell = memref.alloca() : memref<i32>
  call @fill(%cell) : (memref<i32>) -> ()
  %r = memref.load %cell[] : memref<i32>
  return %r : i32
}
