// A loop of four integer statements, for what the interpreter spends on each trip.
func.func @mix(%trips: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %shift = arith.constant 29 : i64
  %factor = arith.constant 6364136223846793005 : i64
  %last = scf.for %trip = %zero to %trips step %one iter_args(%state = %factor) -> i64 : i64 {
    %product = arith.muli %state, %factor : i64
    %sum = arith.addi %product, %trip : i64
    %high = arith.shrui %sum, %shift : i64
    %next = arith.xori %sum, %high : i64
    scf.yield %next : i64
  }
  return %last : i64
}
