// RUN: kirin-opt %s --canonicalize | FileCheck %s

// Statements on constants fold by their meanings.

// CHECK-LABEL: @add(
// CHECK-NEXT:    %0 = index.constant 26
// CHECK-NEXT:    return %0 : index
func.func @add() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.add %c23, %c3
  return %r : index
}

// CHECK-LABEL: @sub(
// CHECK-NEXT:    %0 = index.constant 20
// CHECK-NEXT:    return %0 : index
func.func @sub() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.sub %c23, %c3
  return %r : index
}

// CHECK-LABEL: @mul(
// CHECK-NEXT:    %0 = index.constant 69
// CHECK-NEXT:    return %0 : index
func.func @mul() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.mul %c23, %c3
  return %r : index
}

// CHECK-LABEL: @and(
// CHECK-NEXT:    %0 = index.constant 3
// CHECK-NEXT:    return %0 : index
func.func @and() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.and %c23, %c3
  return %r : index
}

// CHECK-LABEL: @or(
// CHECK-NEXT:    %0 = index.constant 23
// CHECK-NEXT:    return %0 : index
func.func @or() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.or %c23, %c3
  return %r : index
}

// CHECK-LABEL: @xor(
// CHECK-NEXT:    %0 = index.constant 20
// CHECK-NEXT:    return %0 : index
func.func @xor() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.xor %c23, %c3
  return %r : index
}

// CHECK-LABEL: @maxs(
// CHECK-NEXT:    %0 = index.constant 23
// CHECK-NEXT:    return %0 : index
func.func @maxs() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.maxs %c23, %c3
  return %r : index
}

// CHECK-LABEL: @maxu(
// CHECK-NEXT:    %0 = index.constant 23
// CHECK-NEXT:    return %0 : index
func.func @maxu() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.maxu %c23, %c3
  return %r : index
}

// CHECK-LABEL: @mins(
// CHECK-NEXT:    %0 = index.constant 3
// CHECK-NEXT:    return %0 : index
func.func @mins() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.mins %c23, %c3
  return %r : index
}

// CHECK-LABEL: @minu(
// CHECK-NEXT:    %0 = index.constant 3
// CHECK-NEXT:    return %0 : index
func.func @minu() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.minu %c23, %c3
  return %r : index
}

// CHECK-LABEL: @divs(
// CHECK-NEXT:    %0 = index.constant 7
// CHECK-NEXT:    return %0 : index
func.func @divs() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.divs %c23, %c3
  return %r : index
}

// CHECK-LABEL: @divu(
// CHECK-NEXT:    %0 = index.constant 7
// CHECK-NEXT:    return %0 : index
func.func @divu() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.divu %c23, %c3
  return %r : index
}

// CHECK-LABEL: @ceildivs(
// CHECK-NEXT:    %0 = index.constant 8
// CHECK-NEXT:    return %0 : index
func.func @ceildivs() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.ceildivs %c23, %c3
  return %r : index
}

// CHECK-LABEL: @ceildivu(
// CHECK-NEXT:    %0 = index.constant 8
// CHECK-NEXT:    return %0 : index
func.func @ceildivu() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.ceildivu %c23, %c3
  return %r : index
}

// CHECK-LABEL: @floordivs(
// CHECK-NEXT:    %0 = index.constant 7
// CHECK-NEXT:    return %0 : index
func.func @floordivs() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.floordivs %c23, %c3
  return %r : index
}

// CHECK-LABEL: @rems(
// CHECK-NEXT:    %0 = index.constant 2
// CHECK-NEXT:    return %0 : index
func.func @rems() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.rems %c23, %c3
  return %r : index
}

// CHECK-LABEL: @remu(
// CHECK-NEXT:    %0 = index.constant 2
// CHECK-NEXT:    return %0 : index
func.func @remu() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.remu %c23, %c3
  return %r : index
}

// CHECK-LABEL: @shl(
// CHECK-NEXT:    %0 = index.constant 184
// CHECK-NEXT:    return %0 : index
func.func @shl() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.shl %c23, %c3
  return %r : index
}

// CHECK-LABEL: @shrs(
// CHECK-NEXT:    %0 = index.constant 2
// CHECK-NEXT:    return %0 : index
func.func @shrs() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.shrs %c23, %c3
  return %r : index
}

// CHECK-LABEL: @shru(
// CHECK-NEXT:    %0 = index.constant 2
// CHECK-NEXT:    return %0 : index
func.func @shru() -> index {
  %c23 = index.constant 23
  %c3 = index.constant 3
  %r = index.shru %c23, %c3
  return %r : index
}

// CHECK-LABEL: @casts(
// CHECK-NEXT:    %0 = index.constant -3
// CHECK-NEXT:    return %0 : index
func.func @casts() -> index {
  %cm3 = arith.constant -3 : i8
  %r = index.casts %cm3 : i8 to index
  return %r : index
}

// CHECK-LABEL: @castu(
// CHECK-NEXT:    %0 = index.constant 253
// CHECK-NEXT:    return %0 : index
func.func @castu() -> index {
  %cm3 = arith.constant -3 : i8
  %r = index.castu %cm3 : i8 to index
  return %r : index
}

// CHECK-LABEL: @cmp(
// CHECK-NEXT:    %0 = index.bool.constant true
// CHECK-NEXT:    return %0 : i1
func.func @cmp() -> i1 {
  %c3 = index.constant 3
  %c5 = index.constant 5
  %r = index.cmp slt(%c3, %c5)
  return %r : i1
}
