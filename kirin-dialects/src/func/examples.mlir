// Programs for the rule checker, for the rewrites that it seldom reaches with those that it generates.

// known_callee
func.func @indirect(%x: i8, %y: i8) -> (i8, i8) {
  %callee = func.constant @swap : (i8, i8) -> (i8, i8)
  %swapped:2 = func.call_indirect %callee(%x, %y) : (i8, i8) -> (i8, i8)
  return %swapped#0, %swapped#1 : i8, i8
}

func.func private @swap(%x: i8, %y: i8) -> (i8, i8) {
  return %y, %x : i8, i8
}
