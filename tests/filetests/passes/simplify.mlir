// RUN: kirin-opt %s --simplify | FileCheck %s
// RUN: kirin-opt %s --saturate --max-rounds 0 | FileCheck %s

// Merging the two products lets what compares them fold.
// CHECK-LABEL: func @merged_then_folded(
// CHECK-NEXT:    %[[ZERO:.*]] = arith.constant 0 : i32
// CHECK-NEXT:    return %[[ZERO]]
func.func @merged_then_folded(%x: i32, %y: i32) -> i32 {
  %a = arith.muli %x, %y : i32
  %b = arith.muli %y, %x : i32
  %r = arith.xori %a, %b : i32
  return %r : i32
}

// CHECK-LABEL: func @flattened(
// CHECK-NEXT:    %[[CHOSEN:.*]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT:    return %[[CHOSEN]]
func.func @flattened(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^first, ^second
^first:
  return %x : i32
^second:
  return %y : i32
}

// CHECK-LABEL: func @promoted(
// CHECK-NEXT:    return %arg0
func.func @promoted(%x: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  %r = memref.load %cell[] : memref<i32>
  return %r : i32
}

// Only the e-graph reassociates far enough to cancel the key.
// CHECK-LABEL: func @left_to_saturation(
// CHECK-COUNT-3: arith.xori
func.func @left_to_saturation(%a: i32, %b: i32, %key: i32) -> i32 {
  %0 = arith.xori %a, %key : i32
  %1 = arith.xori %0, %b : i32
  %2 = arith.xori %1, %key : i32
  return %2 : i32
}
