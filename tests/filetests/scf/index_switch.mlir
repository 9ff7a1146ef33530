// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `scf.index_switch`.

func.func private @effect()

// CHECK-LABEL: func @decided(
// CHECK-NEXT:    return %arg0 : i32
func.func @decided(%x: i32, %y: i32) -> i32 {
  %c7 = arith.constant 7 : index
  %r = scf.index_switch %c7 -> i32
  case 7 {
    scf.yield %x : i32
  }
  default {
    scf.yield %y : i32
  }
  return %r : i32
}

// Every case gives the same value from outside.
// CHECK-LABEL: func @results(
// CHECK-NEXT:    scf.index_switch %arg0
// CHECK-NEXT:    case 7 {
// CHECK-NEXT:      func.call @effect() : () -> ()
// CHECK-NEXT:      scf.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    default {
// CHECK-NEXT:      scf.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    return %arg1 : i32
func.func @results(%n: index, %x: i32) -> i32 {
  %r = scf.index_switch %n -> i32
  case 7 {
    func.call @effect() : () -> ()
    scf.yield %x : i32
  }
  default {
    scf.yield %x : i32
  }
  return %r : i32
}
