// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `cf.switch`.

func.func private @use(i32)

// CHECK-LABEL: func @decided(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    return
func.func @decided() {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c7 = arith.constant 7 : i32
  cf.switch %c7 : i32, [default: ^no, 7: ^yes]
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}

// Case 3 goes where the default goes.
// CHECK-LABEL: func @needless_cases(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    cf.switch %arg0 : i32, [
// CHECK-NEXT:      default: ^bb2,
// CHECK-NEXT:      7: ^bb1,
// CHECK-NEXT:      9: ^bb1
// CHECK-NEXT:    ]
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @needless_cases(%x: i32) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  cf.switch %x : i32, [default: ^no, 3: ^no, 7: ^yes, 9: ^yes]
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}

// CHECK-LABEL: func @thread(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    cf.switch %arg0 : i32, [
// CHECK-NEXT:      default: ^bb2,
// CHECK-NEXT:      3: ^bb1,
// CHECK-NEXT:      7: ^bb1
// CHECK-NEXT:    ]
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @thread(%x: i32) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  cf.switch %x : i32, [default: ^no, 3: ^hop, 7: ^yes]
^hop:
  cf.br ^yes
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}
