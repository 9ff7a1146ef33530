// RUN: kirin-opt %s --canonicalize --allow-unregistered-dialect --check-rewrites | FileCheck %s

// The rewrites of `scf`, where one makes way for another.

// CHECK-LABEL: func @negated_if_with_an_unused_result(
// CHECK-NEXT:    %0 = scf.if %arg0 -> (i32) {
// CHECK-NEXT:      %1 = "t.read"() : () -> i32
// CHECK-NEXT:      scf.yield %1 : i32
// CHECK-NEXT:    } else {
// CHECK-NEXT:      scf.yield %arg1 : i32
// CHECK-NEXT:    }
// CHECK-NEXT:    return %0 : i32
func.func @negated_if_with_an_unused_result(%c: i1, %x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %r, %unused = scf.if %not -> (i32, i32) {
    scf.yield %x, %x : i32, i32
  } else {
    %v = "t.read"() : () -> i32
    scf.yield %v, %y : i32, i32
  }
  return %r : i32
}

// CHECK-LABEL: func @if_inside_an_if_on_the_same_condition(
// CHECK-NEXT:    scf.if %arg0 {
// CHECK-NEXT:      %0 = "t.read"() : () -> i32
// CHECK-NEXT:    }
// CHECK-NEXT:    return %arg1 : i32
func.func @if_inside_an_if_on_the_same_condition(%c: i1, %x: i32, %y: i32) -> i32 {
  scf.if %c {
    scf.if %c {
      %v = "t.read"() : () -> i32
    } else {
      "t.use"(%y) : (i32) -> ()
    }
  } else {
  }
  return %x : i32
}

// CHECK-LABEL: func @neighbours_on_opposite_conditions(
// CHECK-NEXT:    %0 = arith.cmpi slt, %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = scf.if %0 -> (i32) {
// CHECK-NEXT:      scf.yield %arg0 : i32
// CHECK-NEXT:    } else {
// CHECK-NEXT:      %2 = "t.read"() : () -> i32
// CHECK-NEXT:      "t.use"(%2) : (i32) -> ()
// CHECK-NEXT:      scf.yield %2 : i32
// CHECK-NEXT:    }
// CHECK-NEXT:    return %1 : i32
func.func @neighbours_on_opposite_conditions(%x: i32, %y: i32) -> i32 {
  %less = arith.cmpi slt, %x, %y : i32
  %rest = arith.cmpi sge, %x, %y : i32
  %r = scf.if %less -> i32 {
    scf.yield %x : i32
  } else {
    %v = "t.read"() : () -> i32
    scf.yield %v : i32
  }
  scf.if %rest {
    "t.use"(%r) : (i32) -> ()
  }
  return %r : i32
}

// CHECK-LABEL: func @loop_between_equal_bounds(
// CHECK-NEXT:    return %arg0 : i32
func.func @loop_between_equal_bounds(%x: i32, %y: i32, %n: index) -> i32 {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> i32 {
    %product = arith.muli %a, %y : i32
    scf.yield %product : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @one_trip_whatever_the_step(
// CHECK-NEXT:    %0 = arith.muli %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @one_trip_whatever_the_step(%x: i32, %y: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %c1 step %n iter_args(%a = %x) -> i32 {
    %product = arith.muli %a, %y : i32
    scf.yield %product : i32
  }
  return %r : i32
}

// Without `nsw` the end could wrap, and the loop would not run.
// CHECK-LABEL: func @one_trip_from_an_unknown_start(
// CHECK-NEXT:    %0 = arith.muli %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
func.func @one_trip_from_an_unknown_start(%x: i32, %y: i32, %n: index) -> i32 {
  %c1 = arith.constant 1 : index
  %end = arith.addi %n, %c1 overflow<nsw> : index
  %r = scf.for %i = %n to %end step %c1 iter_args(%a = %x) -> i32 {
    %product = arith.muli %a, %y : i32
    scf.yield %product : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @carried_values_that_add_nothing(
// CHECK-NEXT:    %0 = "t.read"() : () -> index
// CHECK-NEXT:    %1 = scf.for %arg3 = %arg2 to %0 step %arg2 iter_args(%arg4 = %arg0) -> (i32) {
// CHECK-NEXT:      %2 = arith.addi %arg4, %arg1 : i32
// CHECK-NEXT:      scf.yield %2 : i32
// CHECK-NEXT:    }
// CHECK-NEXT:    return %1 : i32
func.func @carried_values_that_add_nothing(%x: i32, %y: i32, %n: index) -> i32 {
  %end = "t.read"() : () -> index
  %r:4 = scf.for %i = %n to %end step %n
      iter_args(%a = %x, %twin = %x, %fixed = %y, %dead = %y) -> (i32, i32, i32, i32) {
    %sum = arith.addi %twin, %fixed : i32
    %product = arith.muli %dead, %a : i32
    scf.yield %sum, %sum, %fixed, %product : i32, i32, i32, i32
  }
  return %r#1 : i32
}

// CHECK-LABEL: func @while_knows_its_condition(
// CHECK-NEXT:    %0 = arith.constant false
// CHECK-NEXT:    scf.while : () -> () {
// CHECK-NEXT:      %1 = "t.read"() : () -> i32
// CHECK-NEXT:      %2 = arith.cmpi ne, %1, %arg1 : i32
// CHECK-NEXT:      scf.condition(%2)
// CHECK-NEXT:    } do {
// CHECK-NEXT:      "t.use"(%0) : (i1) -> ()
// CHECK-NEXT:      scf.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    return %arg0 : i32
func.func @while_knows_its_condition(%x: i32, %y: i32) -> i32 {
  %r:2 = scf.while (%fixed = %y) : (i32) -> (i32, i32) {
    %v = "t.read"() : () -> i32
    %differs = arith.cmpi ne, %v, %fixed : i32
    scf.condition(%differs) %v, %fixed : i32, i32
  } do {
  ^body(%w: i32, %same: i32):
    %equal = arith.cmpi eq, %w, %same : i32
    "t.use"(%equal) : (i1) -> ()
    scf.yield %same : i32
  }
  return %x : i32
}

// CHECK-LABEL: func @while_that_may_never_end_stays(
// CHECK-NEXT:    scf.while : () -> () {
// CHECK-NEXT:      scf.condition(%arg0)
// CHECK-NEXT:    } do {
// CHECK-NEXT:      scf.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    return %arg1 : i32
func.func @while_that_may_never_end_stays(%c: i1, %x: i32) -> i32 {
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  return %x : i32
}

// CHECK-LABEL: func @region_of_branches_becomes_a_select(
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT:    return %0 : i32
func.func @region_of_branches_becomes_a_select(%c: i1, %x: i32, %y: i32) -> i32 {
  %r = scf.execute_region -> i32 {
    cf.cond_br %c, ^a, ^b
  ^a:
    scf.yield %x : i32
  ^b:
    scf.yield %y : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @region_marked_no_inline_stays(
// CHECK-NEXT:    %0 = scf.execute_region -> i32 no_inline {
// CHECK-NEXT:      %1 = "t.read"() : () -> i32
// CHECK-NEXT:      scf.yield %1 : i32
// CHECK-NEXT:    }
// CHECK-NEXT:    return %0 : i32
func.func @region_marked_no_inline_stays() -> i32 {
  %r = scf.execute_region -> i32 no_inline {
    %v = "t.read"() : () -> i32
    scf.yield %v : i32
  }
  return %r : i32
}
