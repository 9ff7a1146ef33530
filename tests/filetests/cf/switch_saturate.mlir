// RUN: kirin-opt %s --saturate | FileCheck %s

// The rewrites of `cf.switch` that only saturation tries.

func.func private @use(i32)
func.func private @effect()
func.func private @other_effect()

// The constant that case 3 passes decides the branch in ^join.
// CHECK-LABEL: func @thread_decided(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    cf.switch %arg0 : i32, [
// CHECK-NEXT:      default: ^bb1,
// CHECK-NEXT:      3: ^bb2,
// CHECK-NEXT:      7: ^bb3
// CHECK-NEXT:    ]
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    cf.cond_br %arg1, ^bb2, ^bb3
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @thread_decided(%x: i32, %c: i1) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %true = arith.constant true
  cf.switch %x : i32, [default: ^join(%c : i1), 3: ^join(%true : i1), 7: ^no]
^join(%flag: i1):
  cf.cond_br %flag, ^yes, ^no
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}

// A switch of 64 cases or more itself redirects the branches that pass it a constant.
// CHECK-LABEL: func @thread_sources(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    cf.br ^bb3
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @other_effect() : () -> ()
// CHECK-NEXT:    cf.switch %arg1 : i32, [
// CHECK-NEXT:      default: ^bb4,
// CHECK-NEXT:      1: ^bb3,
// CHECK-NEXT:      2: ^bb3,
// CHECK-NEXT:      3: ^bb3,
// CHECK-NEXT:      4: ^bb3,
// CHECK-NEXT:      5: ^bb3,
// CHECK-NEXT:      6: ^bb3,
// CHECK-NEXT:      7: ^bb3,
// CHECK-NEXT:      8: ^bb3,
// CHECK-NEXT:      9: ^bb3,
// CHECK-NEXT:      10: ^bb3,
// CHECK-NEXT:      11: ^bb3,
// CHECK-NEXT:      12: ^bb3,
// CHECK-NEXT:      13: ^bb3,
// CHECK-NEXT:      14: ^bb3,
// CHECK-NEXT:      15: ^bb3,
// CHECK-NEXT:      16: ^bb3,
// CHECK-NEXT:      17: ^bb3,
// CHECK-NEXT:      18: ^bb3,
// CHECK-NEXT:      19: ^bb3,
// CHECK-NEXT:      20: ^bb3,
// CHECK-NEXT:      21: ^bb3,
// CHECK-NEXT:      22: ^bb3,
// CHECK-NEXT:      23: ^bb3,
// CHECK-NEXT:      24: ^bb3,
// CHECK-NEXT:      25: ^bb3,
// CHECK-NEXT:      26: ^bb3,
// CHECK-NEXT:      27: ^bb3,
// CHECK-NEXT:      28: ^bb3,
// CHECK-NEXT:      29: ^bb3,
// CHECK-NEXT:      30: ^bb3,
// CHECK-NEXT:      31: ^bb3,
// CHECK-NEXT:      32: ^bb3,
// CHECK-NEXT:      33: ^bb3,
// CHECK-NEXT:      34: ^bb3,
// CHECK-NEXT:      35: ^bb3,
// CHECK-NEXT:      36: ^bb3,
// CHECK-NEXT:      37: ^bb3,
// CHECK-NEXT:      38: ^bb3,
// CHECK-NEXT:      39: ^bb3,
// CHECK-NEXT:      40: ^bb3,
// CHECK-NEXT:      41: ^bb3,
// CHECK-NEXT:      42: ^bb3,
// CHECK-NEXT:      43: ^bb3,
// CHECK-NEXT:      44: ^bb3,
// CHECK-NEXT:      45: ^bb3,
// CHECK-NEXT:      46: ^bb3,
// CHECK-NEXT:      47: ^bb3,
// CHECK-NEXT:      48: ^bb3,
// CHECK-NEXT:      49: ^bb3,
// CHECK-NEXT:      50: ^bb3,
// CHECK-NEXT:      51: ^bb3,
// CHECK-NEXT:      52: ^bb3,
// CHECK-NEXT:      53: ^bb3,
// CHECK-NEXT:      54: ^bb3,
// CHECK-NEXT:      55: ^bb3,
// CHECK-NEXT:      56: ^bb3,
// CHECK-NEXT:      57: ^bb3,
// CHECK-NEXT:      58: ^bb3,
// CHECK-NEXT:      59: ^bb3,
// CHECK-NEXT:      60: ^bb3,
// CHECK-NEXT:      61: ^bb3,
// CHECK-NEXT:      62: ^bb3,
// CHECK-NEXT:      63: ^bb3,
// CHECK-NEXT:      64: ^bb3
// CHECK-NEXT:    ]
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb4:
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @thread_sources(%c: i1, %x: i32) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  cf.cond_br %c, ^left, ^right
^left:
  call @effect() : () -> ()
  cf.br ^join(%c3 : i32)
^right:
  call @other_effect() : () -> ()
  cf.br ^join(%x : i32)
^join(%flag: i32):
  cf.switch %flag : i32, [
    default: ^no,
    1: ^yes, 2: ^yes, 3: ^yes, 4: ^yes, 5: ^yes, 6: ^yes, 7: ^yes, 8: ^yes,
    9: ^yes, 10: ^yes, 11: ^yes, 12: ^yes, 13: ^yes, 14: ^yes, 15: ^yes, 16: ^yes,
    17: ^yes, 18: ^yes, 19: ^yes, 20: ^yes, 21: ^yes, 22: ^yes, 23: ^yes, 24: ^yes,
    25: ^yes, 26: ^yes, 27: ^yes, 28: ^yes, 29: ^yes, 30: ^yes, 31: ^yes, 32: ^yes,
    33: ^yes, 34: ^yes, 35: ^yes, 36: ^yes, 37: ^yes, 38: ^yes, 39: ^yes, 40: ^yes,
    41: ^yes, 42: ^yes, 43: ^yes, 44: ^yes, 45: ^yes, 46: ^yes, 47: ^yes, 48: ^yes,
    49: ^yes, 50: ^yes, 51: ^yes, 52: ^yes, 53: ^yes, 54: ^yes, 55: ^yes, 56: ^yes,
    57: ^yes, 58: ^yes, 59: ^yes, 60: ^yes, 61: ^yes, 62: ^yes, 63: ^yes, 64: ^yes
  ]
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}

// No extension of an `i8` is 300.
// CHECK-LABEL: func @narrow_flag(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    cf.switch %arg0 : i8, [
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
func.func @narrow_flag(%a: i8) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %wide = arith.extui %a : i8 to i32
  cf.switch %wide : i32, [default: ^no, 3: ^yes, 7: ^yes, 300: ^yes]
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}

// The default only tests the same value again.
// CHECK-LABEL: func @gather_cases(
// CHECK-NEXT:    %0 = arith.constant 1 : i32
// CHECK-NEXT:    %1 = arith.constant 2 : i32
// CHECK-NEXT:    cf.switch %arg0 : i32, [
// CHECK-NEXT:      default: ^bb2,
// CHECK-NEXT:      3: ^bb1,
// CHECK-NEXT:      5: ^bb1,
// CHECK-NEXT:      7: ^bb1
// CHECK-NEXT:    ]
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @use(%0) : (i32) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
func.func @gather_cases(%x: i32) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c7 = arith.constant 7 : i32
  cf.switch %x : i32, [default: ^again, 3: ^yes, 5: ^yes]
^again:
  %is_7 = arith.cmpi eq, %x, %c7 : i32
  cf.cond_br %is_7, ^yes, ^no
^yes:
  call @use(%c1) : (i32) -> ()
  return
^no:
  call @use(%c2) : (i32) -> ()
  return
}

// Every way passes an extension, so the block takes the narrow value.
// CHECK-LABEL: func @narrow_arguments(
// CHECK-NEXT:    cf.switch %arg0 : i32, [
// CHECK-NEXT:      default: ^bb2,
// CHECK-NEXT:      3: ^bb1(%arg1 : i8),
// CHECK-NEXT:      7: ^bb1(%arg2 : i8)
// CHECK-NEXT:    ]
// CHECK-NEXT:  ^bb1(%0: i8):
// CHECK-NEXT:    %1 = arith.extui %0 : i8 to i32
// CHECK-NEXT:    call @use(%1) : (i32) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return
func.func @narrow_arguments(%x: i32, %a: i8, %b: i8) {
  %wide_a = arith.extui %a : i8 to i32
  %wide_b = arith.extui %b : i8 to i32
  cf.switch %x : i32, [default: ^exit, 3: ^join(%wide_a : i32), 7: ^join(%wide_b : i32)]
^join(%y: i32):
  call @use(%y) : (i32) -> ()
  return
^exit:
  return
}
