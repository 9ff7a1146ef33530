// RUN: kirin-opt %s --canonicalize --disable-rule by_lane | FileCheck %s

// On constants a rule always answers before the meaning does. With that rule off, the meaning folds them.

// CHECK-LABEL: func @select(
// CHECK-NEXT:    %0 = bit.constant dense<[12, 5, 1, 100]> : vector<4xi8>
// CHECK-NEXT:    return %0 : vector<4xi8>
func.func @select() -> vector<4xi8> {
  %c = bit.constant dense<[true, false, false, true]> : vector<4xi1>
  %a = bit.constant dense<[12, -23, 7, 100]> : vector<4xi8>
  %b = bit.constant dense<[3, 5, 1, 2]> : vector<4xi8>
  %r = bit.select %c, %a, %b : vector<4xi8>
  return %r : vector<4xi8>
}
