// RUN: kirin-opt %s --split-input-file --allow-unregistered-dialect --check-rewrites --canonicalize --cse | FileCheck %s
// RUN: kirin-opt %s --split-input-file --allow-unregistered-dialect --dce | FileCheck %s --check-prefix=DCE

// In a module, a value may be used above its definition.

// CHECK-LABEL: module @rules_work_around_a_register
// CHECK-NOT:     arith.ori
// CHECK:         arith.muli
// CHECK-NOT:     arith.{{muli|ori}}
module @rules_work_around_a_register {
  %state = "t.reg"(%next) : (i8) -> i8
  %next = arith.addi %a, %b : i8
  %a = arith.muli %kept, %in : i8
  %b = arith.muli %in, %state : i8
  %kept = arith.ori %state, %zero : i8
  %unused = arith.muli %next, %next : i8
  %zero = arith.constant 0 : i8
  %in = "t.in"() : () -> i8
}

// -----

// CHECK-LABEL: module @cycle_that_nothing_needs
// DCE-LABEL:   module @cycle_that_nothing_needs
// DCE-NEXT:    }
module @cycle_that_nothing_needs {
  %a = arith.addi %b, %b : i8
  %b = arith.muli %a, %a : i8
}
