// RUN: kirin-opt %s --saturate --check-rewrites | FileCheck %s

// Equality saturation. The rules that need it are shown in the files of their dialects.

func.func private @more() -> i1

// No greedy rule sees that the two uses of %x cancel.
// CHECK-LABEL: func @across_three_statements(
// CHECK-NEXT:    %0 = arith.xori %arg1, %arg2 : i8
// CHECK-NEXT:    return %0 : i8
func.func @across_three_statements(%x: i8, %y: i8, %z: i8) -> i8 {
  %xy = arith.xori %x, %y : i8
  %xyz = arith.xori %xy, %z : i8
  %r = arith.xori %xyz, %x : i8
  return %r : i8
}

// CHECK-LABEL: func @gate_that_changes_nothing(
// CHECK-NEXT:    %0 = arith.andi %arg0, %arg1 : i8
// CHECK-NEXT:    %1 = arith.xori %0, %arg0 : i8
// CHECK-NEXT:    return %1 : i8
func.func @gate_that_changes_nothing(%x: i8, %y: i8) -> i8 {
  %both = arith.andi %x, %y : i8
  %only_x = arith.xori %both, %x : i8
  %r = arith.andi %x, %only_x : i8
  return %r : i8
}

// CHECK-LABEL: func @odd_number_has_no_equal_halves(
// CHECK-NEXT:    %0 = arith.constant false
// CHECK-NEXT:    return %0 : i1
func.func @odd_number_has_no_equal_halves(%x: i32) -> i1 {
  %c5 = arith.constant 5 : i32
  %rest = arith.subi %c5, %x : i32
  %r = arith.cmpi eq, %rest, %x : i32
  return %r : i1
}

// CHECK-LABEL: func @flags_keep_twins_apart(
// CHECK-NEXT:    %0 = arith.subf %arg0, %arg1 : f32
// CHECK-NEXT:    %1 = arith.subf %arg0, %arg1 fastmath<reassoc,contract> : f32
// CHECK-NEXT:    return %0, %1 : f32, f32
func.func @flags_keep_twins_apart(%x: f32, %y: f32) -> (f32, f32) {
  %plain = arith.subf %x, %y : f32
  %negated = arith.negf %y : f32
  %flagged = arith.addf %x, %negated fastmath<reassoc,contract> : f32
  return %plain, %flagged : f32, f32
}

// CHECK-LABEL: func @freeze_is_not_dropped(
// CHECK-NEXT:    %0 = bit.freeze %arg0 : i8
// CHECK-NEXT:    return %0 : i8
func.func @freeze_is_not_dropped(%x: i8) -> i8 {
  %frozen = bit.freeze %x : i8
  %r = bit.freeze %frozen : i8
  return %r : i8
}

// Nothing is folded at these types.
// CHECK-LABEL: func @float_types_without_a_meaning(
// CHECK-NEXT:    %0 = arith.constant 1.5 : f8E5M2
// CHECK-NEXT:    %1 = arith.constant 60 : i8
// CHECK-NEXT:    %2 = arith.constant 2.0 : f8E8M0FNU
// CHECK-NEXT:    %3 = arith.addf %0, %0 : f8E5M2
// CHECK-NEXT:    %4 = arith.extf %3 : f8E5M2 to f32
// CHECK-NEXT:    %5 = arith.bitcast %1 : i8 to f8E5M2
// CHECK-NEXT:    %6 = arith.scaling_extf %0, %2 : f8E5M2, f8E8M0FNU to f32
// CHECK-NEXT:    return %3, %4, %5, %6 : f8E5M2, f32, f8E5M2, f32
func.func @float_types_without_a_meaning() -> (f8E5M2, f32, f8E5M2, f32) {
  %a = arith.constant 1.5 : f8E5M2
  %bits = arith.constant 60 : i8
  %scale = arith.constant 2.0 : f8E8M0FNU
  %sum = arith.addf %a, %a : f8E5M2
  %wide = arith.extf %sum : f8E5M2 to f32
  %cast = arith.bitcast %bits : i8 to f8E5M2
  %scaled = arith.scaling_extf %a, %scale : f8E5M2, f8E8M0FNU to f32
  return %sum, %wide, %cast, %scaled : f8E5M2, f32, f8E5M2, f32
}

// %x would change only if it were not 1.
// CHECK-LABEL: func @constant_around_a_loop(
// CHECK-NEXT:    %0 = arith.constant 1 : i100
// CHECK-NEXT:    cf.br ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %1 = call @more() : () -> i1
// CHECK-NEXT:    cf.cond_br %1, ^bb1, ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return %0 : i100
func.func @constant_around_a_loop(%n: i100) -> i100 {
  %one = arith.constant 1 : i100
  cf.br ^head(%one : i100)
^head(%x: i100):
  %same = arith.cmpi eq, %x, %one : i100
  cf.cond_br %same, ^latch(%x : i100), ^latch(%n : i100)
^latch(%y: i100):
  %again = call @more() : () -> i1
  %square = arith.muli %y, %y : i100
  cf.cond_br %again, ^head(%square : i100), ^exit
^exit:
  return %square : i100
}
