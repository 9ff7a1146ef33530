// RUN: kirin-opt %s --canonicalize | FileCheck %s

// Vectors fold lane by lane, with their poison.

// CHECK-LABEL: func @select_by_lane(
// CHECK-NEXT:    %0 = bit.constant dense<[0, 5, 1, 6]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @select_by_lane() -> vector<4xi8> {
  %c = bit.constant dense<[true, true, false, true]> : vector<4xi1>
  %a = bit.constant dense<[0, 5, poison, 6]> : vector<4xi8>
  %b = bit.constant dense<[poison, poison, 1, 3]> : vector<4xi8>
  %r = bit.select %c, %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @through_several_statements(
// CHECK-NEXT:    %0 = bit.constant dense<[0, poison, 2, 4]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @through_several_statements() -> vector<4xi8> {
  %a = bit.constant dense<[0, 5, poison, 6]> : vector<4xi8>
  %b = bit.constant dense<[poison, poison, 1, 3]> : vector<4xi8>
  %c = bit.constant dense<[true, true, false, true]> : vector<4xi1>
  %one = bit.constant 1 : index
  %and = bit.and %a, %b : vector<4xi8>
  %picked = bit.select %c, %and, %b : vector<4xi8>
  %r = bit.shl %picked, %one : vector<4xi8>
  return %r : vector<4xi8>
}
