// RUN: kirin-opt %s --canonicalize --disable-rule same_value --disable-rule known_condition | FileCheck %s

// On constants a rule always answers before the meaning does. With that rule off, the meaning folds them.

// CHECK-LABEL: func @ref(
// CHECK-NEXT:    %0 = loop.constant #loop<3> : !loop<integer>
// CHECK-NEXT:    return %0 : !loop<integer>
func.func @ref() -> !loop<integer> {
  %three = loop.constant #loop<3> : !loop<integer>
  %r = loop.ref %three : !loop<integer>
  return %r : !loop<integer>
}

// CHECK-LABEL: func @select(
// CHECK-NEXT:    %0 = loop.constant #loop<3> : !loop<integer>
// CHECK-NEXT:    return %0 : !loop<integer>
func.func @select() -> !loop<integer> {
  %no = loop.constant #loop<false> : !loop<boolean>
  %one = loop.constant #loop<1> : !loop<integer>
  %three = loop.constant #loop<3> : !loop<integer>
  %r = loop.select %no, %one, %three : !loop<boolean>, !loop<integer>, !loop<integer> -> !loop<integer>
  return %r : !loop<integer>
}
