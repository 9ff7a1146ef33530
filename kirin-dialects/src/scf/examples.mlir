// Programs for the rule checker, for the rewrites that it seldom reaches with those that it generates.

// few_trips, to_loops
^entry(%n: index, %initial: index):
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %sum = scf.parallel (%i, %j) = (%c2, %c0) to (%c3, %n) step (%c1, %c1) init (%initial) -> index {
    %term = arith.addi %i, %j : index
    scf.reduce(%term : index) {
    ^combine(%a: index, %b: index):
      %total = arith.addi %a, %b : index
      scf.reduce.return %total : index
    }
  }

// -----
// The same, without a reduction.
^entry(%n: index):
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.parallel (%i, %j) = (%c1, %c1) to (%n, %c3) step (%c1, %c3) {
    check.observe %i, %j : index, index
  }

// -----
// constants, few_trips, to_loops
^entry(%n: index):
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.forall (%i, %j) = (%c1, 0) to (2, %n) step (1, %c3) {
    check.observe %i, %j : index, index
  }

// -----
// known_passed, known_carried, unused_values: a loop that ends
^entry(%n: i8, %x: i8):
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %last:4 = scf.while (%i = %c0, %kept = %x, %idle = %n) : (i8, i8, i8) -> (i8, i8, i8, i8) {
    %goes_on = arith.cmpi ult, %i, %n : i8
    scf.condition(%goes_on) %i, %kept, %idle, %x : i8, i8, i8, i8
  } do {
  ^body(%j: i8, %same: i8, %unused: i8, %outer: i8):
    check.observe %j, %same, %outer : i8, i8, i8
    %next = arith.addi %j, %c1 : i8
    scf.yield %next, %x, %j : i8, i8, i8
  }
  check.return %last#0, %last#1, %last#3 : i8, i8, i8
