// Most of this cancels: try --canonicalize --cse, then --saturate.
func.func @checksum(%a: i32, %b: i32, %key: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  %c8 = arith.constant 8 : i32
  %0 = arith.addi %a, %c3 : i32
  %1 = arith.addi %0, %c5 : i32
  %2 = arith.subi %1, %c8 : i32
  %3 = arith.xori %2, %key : i32
  %4 = arith.xori %3, %b : i32
  %5 = arith.xori %4, %key : i32
  return %5 : i32
}
