// COALESCE(COALESCE(CASE WHEN quantity < 10 THEN price * 1 * quantity + 0
//                        ELSE price * quantity - COALESCE(discount, 0) * 2 END / quantity, -1), discount)
func.func @row(%price: !query.int, %quantity: !query.int, %discount: !query.int) -> !query.int {
  %none = query.constant -1 : !query.int
  %zero = query.constant 0 : !query.int
  %one = query.constant 1 : !query.int
  %two = query.constant 2 : !query.int
  %ten = query.constant 10 : !query.int
  %is_small = query.less %quantity, %ten
  %same = query.mul %price, %one
  %gross = query.mul %same, %quantity
  %small = query.add %gross, %zero
  %again = query.mul %price, %quantity
  %granted = query.coalesce %discount, %zero
  %doubled = query.mul %granted, %two
  %large = query.sub %again, %doubled
  %total = query.case %is_small then %small else %large
  %each = query.div %total, %quantity
  %known = query.coalesce %each, %none
  %result = query.coalesce %known, %discount
  return %result : !query.int
}

func.func @scan(%prices: memref<?x!query.int>, %quantities: memref<?x!query.int>, %discounts: memref<?x!query.int>,
                %results: memref<?x!query.int>) {
  %first = index.constant 0
  %rows = memref.dim %results, %first : memref<?x!query.int>
  affine.for %row = 0 to %rows {
    %price = memref.load %prices[%row] : memref<?x!query.int>
    %quantity = memref.load %quantities[%row] : memref<?x!query.int>
    %discount = memref.load %discounts[%row] : memref<?x!query.int>
    %result = func.call @row(%price, %quantity, %discount) : (!query.int, !query.int, !query.int) -> !query.int
    memref.store %result, %results[%row] : memref<?x!query.int>
  }
  return
}
