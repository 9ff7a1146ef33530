// Programs for the rule checker, for the rewrites that it seldom reaches with those that it generates.

// known_callee, of_closure
func.func @outer(%x: !py<Any>, %y: !py<Any>) -> (!py<Any>, !py<Any>) {
  %closure = py.function.closure @inner (%x, %y : !py<Any>, !py<Any>) -> !py<Any>
  %empty = py.constant.constant #py<()> : !py<tuple[]>
  %result = py.function.call %closure(%empty, %empty) : !py<Any>, !py<tuple[]>, !py<tuple[]> -> !py<Any>
  %second = py.function.captured %closure {index = 1 : i64} : !py<Any> -> !py<Any>
  return %result, %second : !py<Any>, !py<Any>
}

func.func private @inner(%closure: !py<Any>, %arguments: !py<Any>, %keywords: !py<Any>) -> !py<Any> {
  %first = py.function.captured %closure {index = 0 : i64} : !py<Any> -> !py<Any>
  return %first : !py<Any>
}
