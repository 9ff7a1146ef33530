// RUN: kirin-opt %s --convert-scf-to-cf --check-rewrites | FileCheck %s

// Each statement of `scf` becomes branches.

func.func private @use_index(index)
func.func private @effect()
func.func private @read() -> i32
func.func private @more() -> i1

// CHECK-LABEL: func @if(
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %0 = call @read() : () -> i32
// CHECK-NEXT:    cf.br ^bb3(%0 : i32)
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    cf.br ^bb3(%arg1 : i32)
// CHECK-NEXT:  ^bb3(%1: i32):
// CHECK-NEXT:    return %1 : i32
func.func @if(%c: i1, %x: i32) -> i32 {
  %r = scf.if %c -> i32 {
    %y = func.call @read() : () -> i32
    scf.yield %y : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @for(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1 = arith.constant 1 : index
// CHECK-NEXT:    %2 = arith.cmpi slt, %0, %arg0 : index
// CHECK-NEXT:    cf.cond_br %2, ^bb1(%0 : index), ^bb2
// CHECK-NEXT:  ^bb1(%3: index):
// CHECK-NEXT:    call @use_index(%3) : (index) -> ()
// CHECK-NEXT:    %4 = arith.subi %arg0, %3 : index
// CHECK-NEXT:    %5 = arith.cmpi ult, %1, %4 : index
// CHECK-NEXT:    %6 = arith.addi %3, %1 : index
// CHECK-NEXT:    cf.cond_br %5, ^bb1(%6 : index), ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return
func.func @for(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    func.call @use_index(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func @while(
// CHECK-NEXT:    cf.br ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %0 = call @more() : () -> i1
// CHECK-NEXT:    cf.cond_br %0, ^bb2, ^bb3
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    cf.br ^bb1
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    return
func.func @while() {
  scf.while : () -> () {
    %again = func.call @more() : () -> i1
    scf.condition(%again)
  } do {
    func.call @effect() : () -> ()
    scf.yield
  }
  return
}

// CHECK-LABEL: func @execute_region(
// CHECK-NEXT:    cf.br ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %0 = call @read() : () -> i32
// CHECK-NEXT:    cf.br ^bb2(%0 : i32)
// CHECK-NEXT:  ^bb2(%1: i32):
// CHECK-NEXT:    return %1 : i32
func.func @execute_region() -> i32 {
  %r = scf.execute_region -> i32 {
    %x = func.call @read() : () -> i32
    scf.yield %x : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @index_switch(
// CHECK-NEXT:    %0 = arith.index_cast %arg0 : index to i64
// CHECK-NEXT:    cf.switch %0 : i64, [
// CHECK-NEXT:      default: ^bb2,
// CHECK-NEXT:      7: ^bb1
// CHECK-NEXT:    ]
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    cf.br ^bb3(%arg1 : i32)
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    cf.br ^bb3(%arg2 : i32)
// CHECK-NEXT:  ^bb3(%1: i32):
// CHECK-NEXT:    return %1 : i32
func.func @index_switch(%n: index, %x: i32, %y: i32) -> i32 {
  %r = scf.index_switch %n -> i32
  case 7 {
    scf.yield %x : i32
  }
  default {
    scf.yield %y : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @parallel(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1 = arith.constant 1 : index
// CHECK-NEXT:    %2 = arith.cmpi slt, %0, %arg0 : index
// CHECK-NEXT:    cf.cond_br %2, ^bb1(%0 : index), ^bb2
// CHECK-NEXT:  ^bb1(%3: index):
// CHECK-NEXT:    call @use_index(%3) : (index) -> ()
// CHECK-NEXT:    %4 = arith.subi %arg0, %3 : index
// CHECK-NEXT:    %5 = arith.cmpi ult, %1, %4 : index
// CHECK-NEXT:    %6 = arith.addi %3, %1 : index
// CHECK-NEXT:    cf.cond_br %5, ^bb1(%6 : index), ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return
func.func @parallel(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    func.call @use_index(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func @forall(
// CHECK-NEXT:    %0 = arith.constant 0 : index
// CHECK-NEXT:    %1 = arith.constant 1 : index
// CHECK-NEXT:    %2 = arith.cmpi slt, %0, %arg0 : index
// CHECK-NEXT:    cf.cond_br %2, ^bb1(%0 : index), ^bb2
// CHECK-NEXT:  ^bb1(%3: index):
// CHECK-NEXT:    call @use_index(%3) : (index) -> ()
// CHECK-NEXT:    %4 = arith.subi %arg0, %3 : index
// CHECK-NEXT:    %5 = arith.cmpi ult, %1, %4 : index
// CHECK-NEXT:    %6 = arith.addi %3, %1 : index
// CHECK-NEXT:    cf.cond_br %5, ^bb1(%6 : index), ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return
func.func @forall(%n: index) {
  scf.forall (%i) in (%n) {
    func.call @use_index(%i) : (index) -> ()
  }
  return
}
