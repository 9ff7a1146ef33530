// RUN: kirin-opt %s --canonicalize | FileCheck %s

// Statements on constants fold by their meanings.

// CHECK-LABEL: @addf(
// CHECK-NEXT:    %0 = arith.constant 9.500000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @addf() -> f32 {
  %c7_5 = arith.constant 7.5 : f32
  %c2 = arith.constant 2.0 : f32
  %r = arith.addf %c7_5, %c2 : f32
  return %r : f32
}

// CHECK-LABEL: @subf(
// CHECK-NEXT:    %0 = arith.constant 5.500000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @subf() -> f32 {
  %c7_5 = arith.constant 7.5 : f32
  %c2 = arith.constant 2.0 : f32
  %r = arith.subf %c7_5, %c2 : f32
  return %r : f32
}

// CHECK-LABEL: @mulf(
// CHECK-NEXT:    %0 = arith.constant 1.500000e+01 : f32
// CHECK-NEXT:    return %0 : f32
func.func @mulf() -> f32 {
  %c7_5 = arith.constant 7.5 : f32
  %c2 = arith.constant 2.0 : f32
  %r = arith.mulf %c7_5, %c2 : f32
  return %r : f32
}

// CHECK-LABEL: @divf(
// CHECK-NEXT:    %0 = arith.constant 3.750000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @divf() -> f32 {
  %c7_5 = arith.constant 7.5 : f32
  %c2 = arith.constant 2.0 : f32
  %r = arith.divf %c7_5, %c2 : f32
  return %r : f32
}

// CHECK-LABEL: @remf(
// CHECK-NEXT:    %0 = arith.constant 1.500000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @remf() -> f32 {
  %c7_5 = arith.constant 7.5 : f32
  %c2 = arith.constant 2.0 : f32
  %r = arith.remf %c7_5, %c2 : f32
  return %r : f32
}

// CHECK-LABEL: @maximumf(
// CHECK-NEXT:    %0 = arith.constant 7.500000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @maximumf() -> f32 {
  %c7_5 = arith.constant 7.5 : f32
  %c2 = arith.constant 2.0 : f32
  %r = arith.maximumf %c7_5, %c2 : f32
  return %r : f32
}

// CHECK-LABEL: @minimumf(
// CHECK-NEXT:    %0 = arith.constant 2.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @minimumf() -> f32 {
  %c7_5 = arith.constant 7.5 : f32
  %c2 = arith.constant 2.0 : f32
  %r = arith.minimumf %c7_5, %c2 : f32
  return %r : f32
}

// CHECK-LABEL: @maxnumf(
// CHECK-NEXT:    %0 = arith.constant 7.500000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @maxnumf() -> f32 {
  %c7_5 = arith.constant 7.5 : f32
  %c2 = arith.constant 2.0 : f32
  %r = arith.maxnumf %c7_5, %c2 : f32
  return %r : f32
}

// CHECK-LABEL: @minnumf(
// CHECK-NEXT:    %0 = arith.constant 2.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @minnumf() -> f32 {
  %c7_5 = arith.constant 7.5 : f32
  %c2 = arith.constant 2.0 : f32
  %r = arith.minnumf %c7_5, %c2 : f32
  return %r : f32
}

// CHECK-LABEL: @addui_extended(
// CHECK-NEXT:    %0 = arith.constant 100 : i8
// CHECK-NEXT:    %1 = arith.constant true
// CHECK-NEXT:    return %0, %1 : i8, i1
func.func @addui_extended() -> (i8, i1) {
  %cm100 = arith.constant -100 : i8
  %cm56 = arith.constant -56 : i8
  %sum, %carry = arith.addui_extended %cm100, %cm56 : i8, i1
  return %sum, %carry : i8, i1
}

// CHECK-LABEL: @mulsi_extended(
// CHECK-NEXT:    %0 = arith.constant -32 : i8
// CHECK-NEXT:    %1 = arith.constant 21 : i8
// CHECK-NEXT:    return %0, %1 : i8, i8
func.func @mulsi_extended() -> (i8, i8) {
  %cm100 = arith.constant -100 : i8
  %cm56 = arith.constant -56 : i8
  %low, %high = arith.mulsi_extended %cm100, %cm56 : i8
  return %low, %high : i8, i8
}

// CHECK-LABEL: @mului_extended(
// CHECK-NEXT:    %0 = arith.constant -32 : i8
// CHECK-NEXT:    %1 = arith.constant 121 : i8
// CHECK-NEXT:    return %0, %1 : i8, i8
func.func @mului_extended() -> (i8, i8) {
  %cm100 = arith.constant -100 : i8
  %cm56 = arith.constant -56 : i8
  %low, %high = arith.mului_extended %cm100, %cm56 : i8
  return %low, %high : i8, i8
}

// CHECK-LABEL: @extui(
// CHECK-NEXT:    %0 = arith.constant 253 : i32
// CHECK-NEXT:    return %0 : i32
func.func @extui() -> i32 {
  %cm3 = arith.constant -3 : i8
  %r = arith.extui %cm3 : i8 to i32
  return %r : i32
}

// CHECK-LABEL: @extsi(
// CHECK-NEXT:    %0 = arith.constant -3 : i32
// CHECK-NEXT:    return %0 : i32
func.func @extsi() -> i32 {
  %cm3 = arith.constant -3 : i8
  %r = arith.extsi %cm3 : i8 to i32
  return %r : i32
}

// CHECK-LABEL: @trunci(
// CHECK-NEXT:    %0 = arith.constant 44 : i8
// CHECK-NEXT:    return %0 : i8
func.func @trunci() -> i8 {
  %c300 = arith.constant 300 : i32
  %r = arith.trunci %c300 : i32 to i8
  return %r : i8
}

// CHECK-LABEL: @index_cast(
// CHECK-NEXT:    %0 = arith.constant -3 : index
// CHECK-NEXT:    return %0 : index
func.func @index_cast() -> index {
  %cm3 = arith.constant -3 : i8
  %r = arith.index_cast %cm3 : i8 to index
  return %r : index
}

// CHECK-LABEL: @index_castui(
// CHECK-NEXT:    %0 = arith.constant 253 : index
// CHECK-NEXT:    return %0 : index
func.func @index_castui() -> index {
  %cm3 = arith.constant -3 : i8
  %r = arith.index_castui %cm3 : i8 to index
  return %r : index
}

// CHECK-LABEL: @negf(
// CHECK-NEXT:    %0 = arith.constant 2.500000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @negf() -> f32 {
  %cm2_5 = arith.constant -2.5 : f32
  %r = arith.negf %cm2_5 : f32
  return %r : f32
}

// CHECK-LABEL: @cmpf(
// CHECK-NEXT:    %0 = arith.constant true
// CHECK-NEXT:    return %0 : i1
func.func @cmpf() -> i1 {
  %c1_5 = arith.constant 1.5 : f32
  %c2_5 = arith.constant 2.5 : f32
  %r = arith.cmpf olt, %c1_5, %c2_5 : f32
  return %r : i1
}

// CHECK-LABEL: @extf(
// CHECK-NEXT:    %0 = arith.constant 2.500000e+00 : f64
// CHECK-NEXT:    return %0 : f64
func.func @extf() -> f64 {
  %c2_5 = arith.constant 2.5 : f32
  %r = arith.extf %c2_5 : f32 to f64
  return %r : f64
}

// CHECK-LABEL: @truncf(
// CHECK-NEXT:    %0 = arith.constant 2.500000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @truncf() -> f32 {
  %c2_5 = arith.constant 2.5 : f64
  %r = arith.truncf %c2_5 : f64 to f32
  return %r : f32
}

// CHECK-LABEL: @sitofp(
// CHECK-NEXT:    %0 = arith.constant -3.000000e+00 : f32
// CHECK-NEXT:    return %0 : f32
func.func @sitofp() -> f32 {
  %cm3 = arith.constant -3 : i8
  %r = arith.sitofp %cm3 : i8 to f32
  return %r : f32
}

// CHECK-LABEL: @uitofp(
// CHECK-NEXT:    %0 = arith.constant 2.530000e+02 : f32
// CHECK-NEXT:    return %0 : f32
func.func @uitofp() -> f32 {
  %cm3 = arith.constant -3 : i8
  %r = arith.uitofp %cm3 : i8 to f32
  return %r : f32
}

// CHECK-LABEL: @fptosi(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    return %0 : i32
func.func @fptosi() -> i32 {
  %c7_5 = arith.constant 7.5 : f32
  %r = arith.fptosi %c7_5 : f32 to i32
  return %r : i32
}

// CHECK-LABEL: @fptoui(
// CHECK-NEXT:    %0 = arith.constant 7 : i32
// CHECK-NEXT:    return %0 : i32
func.func @fptoui() -> i32 {
  %c7_5 = arith.constant 7.5 : f32
  %r = arith.fptoui %c7_5 : f32 to i32
  return %r : i32
}

// CHECK-LABEL: @bitcast(
// CHECK-NEXT:    %0 = arith.constant 1065353216 : i32
// CHECK-NEXT:    return %0 : i32
func.func @bitcast() -> i32 {
  %c1 = arith.constant 1.0 : f32
  %r = arith.bitcast %c1 : f32 to i32
  return %r : i32
}

// CHECK-LABEL: @addi(
// CHECK-NEXT:    %0 = arith.constant -20 : i8
// CHECK-NEXT:    return %0 : i8
func.func @addi() -> i8 {
  %cm23 = arith.constant -23 : i8
  %c3 = arith.constant 3 : i8
  %r = arith.addi %cm23, %c3 : i8
  return %r : i8
}

// CHECK-LABEL: @xori(
// CHECK-NEXT:    %0 = arith.constant -22 : i8
// CHECK-NEXT:    return %0 : i8
func.func @xori() -> i8 {
  %cm23 = arith.constant -23 : i8
  %c3 = arith.constant 3 : i8
  %r = arith.xori %cm23, %c3 : i8
  return %r : i8
}

// CHECK-LABEL: @ceildivui(
// CHECK-NEXT:    %0 = arith.constant 78 : i8
// CHECK-NEXT:    return %0 : i8
func.func @ceildivui() -> i8 {
  %cm23 = arith.constant -23 : i8
  %c3 = arith.constant 3 : i8
  %r = arith.ceildivui %cm23, %c3 : i8
  return %r : i8
}

// CHECK-LABEL: @ceildivsi(
// CHECK-NEXT:    %0 = arith.constant -7 : i8
// CHECK-NEXT:    return %0 : i8
func.func @ceildivsi() -> i8 {
  %cm23 = arith.constant -23 : i8
  %c3 = arith.constant 3 : i8
  %r = arith.ceildivsi %cm23, %c3 : i8
  return %r : i8
}

// CHECK-LABEL: @floordivsi(
// CHECK-NEXT:    %0 = arith.constant -8 : i8
// CHECK-NEXT:    return %0 : i8
func.func @floordivsi() -> i8 {
  %cm23 = arith.constant -23 : i8
  %c3 = arith.constant 3 : i8
  %r = arith.floordivsi %cm23, %c3 : i8
  return %r : i8
}

// CHECK-LABEL: @remui(
// CHECK-NEXT:    %0 = arith.constant 2 : i8
// CHECK-NEXT:    return %0 : i8
func.func @remui() -> i8 {
  %cm23 = arith.constant -23 : i8
  %c3 = arith.constant 3 : i8
  %r = arith.remui %cm23, %c3 : i8
  return %r : i8
}

// CHECK-LABEL: @remsi(
// CHECK-NEXT:    %0 = arith.constant -2 : i8
// CHECK-NEXT:    return %0 : i8
func.func @remsi() -> i8 {
  %cm23 = arith.constant -23 : i8
  %c3 = arith.constant 3 : i8
  %r = arith.remsi %cm23, %c3 : i8
  return %r : i8
}

// Scalars are folded sooner, by their known bits or their ranges. Lanes that differ take the meaning.

// CHECK-LABEL: func @muli(
// CHECK-NEXT:    %0 = arith.constant dense<[36, -115, 7, -56]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @muli() -> vector<4xi8> {
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[3, 5, 1, 2]> : vector<4xi8>
  %r = arith.muli %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @andi(
// CHECK-NEXT:    %0 = arith.constant dense<[0, 1, 1, 0]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @andi() -> vector<4xi8> {
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[3, 5, 1, 2]> : vector<4xi8>
  %r = arith.andi %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @ori(
// CHECK-NEXT:    %0 = arith.constant dense<[15, -19, 7, 102]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @ori() -> vector<4xi8> {
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[3, 5, 1, 2]> : vector<4xi8>
  %r = arith.ori %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @shli(
// CHECK-NEXT:    %0 = arith.constant dense<[96, 32, 14, -112]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @shli() -> vector<4xi8> {
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[3, 5, 1, 2]> : vector<4xi8>
  %r = arith.shli %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @shrui(
// CHECK-NEXT:    %0 = arith.constant dense<[1, 7, 3, 25]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @shrui() -> vector<4xi8> {
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[3, 5, 1, 2]> : vector<4xi8>
  %r = arith.shrui %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @shrsi(
// CHECK-NEXT:    %0 = arith.constant dense<[1, -1, 3, 25]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @shrsi() -> vector<4xi8> {
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[3, 5, 1, 2]> : vector<4xi8>
  %r = arith.shrsi %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @minsi(
// CHECK-NEXT:    %0 = arith.constant dense<[12, -23, 1, -2]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @minsi() -> vector<4xi8> {
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[30, 5, 1, -2]> : vector<4xi8>
  %r = arith.minsi %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @maxsi(
// CHECK-NEXT:    %0 = arith.constant dense<[30, 5, 7, 100]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @maxsi() -> vector<4xi8> {
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[30, 5, 1, -2]> : vector<4xi8>
  %r = arith.maxsi %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @minui(
// CHECK-NEXT:    %0 = arith.constant dense<[12, 5, 1, 100]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @minui() -> vector<4xi8> {
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[30, 5, 1, -2]> : vector<4xi8>
  %r = arith.minui %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @maxui(
// CHECK-NEXT:    %0 = arith.constant dense<[30, -23, 7, -2]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @maxui() -> vector<4xi8> {
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[30, 5, 1, -2]> : vector<4xi8>
  %r = arith.maxui %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @divui(
// CHECK-NEXT:    %0 = arith.constant dense<[4, 46, 7, 50]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @divui() -> vector<4xi8> {
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[3, 5, 1, 2]> : vector<4xi8>
  %r = arith.divui %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @divsi(
// CHECK-NEXT:    %0 = arith.constant dense<[4, -4, 7, 50]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @divsi() -> vector<4xi8> {
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[3, 5, 1, 2]> : vector<4xi8>
  %r = arith.divsi %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @cmpi(
// CHECK-NEXT:    %0 = arith.constant dense<[false, true, false, false]> : vector<4xi1>
// CHECK-NEXT:    return %0 : vector<4xi1>
func.func @cmpi() -> vector<4xi1> {
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[3, 5, 1, 2]> : vector<4xi8>
  %r = arith.cmpi slt, %a, %b : vector<4xi8>
  return %r : vector<4xi1>
}

// CHECK-LABEL: func @select(
// CHECK-NEXT:    %0 = arith.constant dense<[12, 5, 1, 100]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @select() -> vector<4xi8> {
  %c = arith.constant dense<[true, false, false, true]> : vector<4xi1>
  %a = arith.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = arith.constant dense<[3, 5, 1, 2]> : vector<4xi8>
  %r = arith.select %c, %a, %b : vector<4xi1>, vector<4xi8>
  return %r : vector<4xi8>
}

// A subtrahend without poison would be negated and added. `arith` has no poison lanes, so that lane becomes 0.
// CHECK-LABEL: func @subi(
// CHECK-NEXT:    %0 = arith.constant dense<[9, 0]> : vector<2xi8>
// CHECK-NEXT:    return %0 : vector<2xi8>
func.func @subi() -> vector<2xi8> {
  %a = arith.constant dense<[12, -23]> : vector<2xi8>
  %b = bit.constant dense<[3, poison]> : vector<2xi8>
  %r = arith.subi %a, %b : vector<2xi8>
  return %r : vector<2xi8>
}
