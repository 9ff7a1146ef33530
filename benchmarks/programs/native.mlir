// Textbook programs for the JIT's benchmark. Each public function takes a size, and gives a checksum.

// The steps that all numbers below n take to reach 1.
func.func @collatz(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %three = arith.constant 3 : i64
  %total = scf.for %start = %one to %n step %one iter_args(%before = %zero) -> i64 : i64 {
    %end:2 = scf.while (%x = %start, %steps = %before) : (i64, i64) -> (i64, i64) {
      %goes_on = arith.cmpi ne, %x, %one : i64
      scf.condition(%goes_on) %x, %steps : i64, i64
    } do {
    ^body(%x: i64, %steps: i64):
      %parity = arith.remui %x, %two : i64
      %is_even = arith.cmpi eq, %parity, %zero : i64
      %half = arith.divui %x, %two : i64
      %triple = arith.muli %x, %three : i64
      %grown = arith.addi %triple, %one : i64
      %next = arith.select %is_even, %half, %grown : i64
      %more = arith.addi %steps, %one : i64
      scf.yield %next, %more : i64, i64
    }
    scf.yield %end#1 : i64
  }
  return %total : i64
}

// The sum of gcd(i, j) for i and j below n, by Euclid's algorithm.
func.func @gcds(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %total = scf.for %i = %one to %n step %one iter_args(%outer = %zero) -> i64 : i64 {
    %row = scf.for %j = %one to %n step %one iter_args(%sum = %outer) -> i64 : i64 {
      %end:2 = scf.while (%a = %i, %b = %j) : (i64, i64) -> (i64, i64) {
        %goes_on = arith.cmpi ne, %b, %zero : i64
        scf.condition(%goes_on) %a, %b : i64, i64
      } do {
      ^body(%a: i64, %b: i64):
        %rest = arith.remsi %a, %b : i64
        scf.yield %b, %rest : i64, i64
      }
      %next = arith.addi %sum, %end#0 : i64
      scf.yield %next : i64
    }
    scf.yield %row : i64
  }
  return %total : i64
}

// The iterations that an n by n picture takes, with at most 100 for a point.
func.func @mandelbrot(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %most = arith.constant 100 : i64
  %origin = arith.constant 0.0 : f64
  %radius = arith.constant 2.0 : f64
  %span = arith.constant 4.0 : f64
  %side = arith.sitofp %n : i64 to f64
  %pitch = arith.divf %span, %side : f64
  %total = scf.for %row = %zero to %n step %one iter_args(%outer = %zero) -> i64 : i64 {
    %y = arith.sitofp %row : i64 to f64
    %up = arith.mulf %y, %pitch : f64
    %ci = arith.subf %up, %radius : f64
    %line = scf.for %column = %zero to %n step %one iter_args(%sum = %outer) -> i64 : i64 {
      %x = arith.sitofp %column : i64 to f64
      %along = arith.mulf %x, %pitch : f64
      %cr = arith.subf %along, %radius : f64
      %end:3 = scf.while (%zr = %origin, %zi = %origin, %count = %zero) : (f64, f64, i64) -> (f64, f64, i64) {
        %rr = arith.mulf %zr, %zr : f64
        %ii = arith.mulf %zi, %zi : f64
        %norm = arith.addf %rr, %ii : f64
        %is_near = arith.cmpf ole, %norm, %span : f64
        %has_time = arith.cmpi slt, %count, %most : i64
        %goes_on = arith.andi %is_near, %has_time : i1
        %real = arith.subf %rr, %ii : f64
        %ri = arith.mulf %zr, %zi : f64
        scf.condition(%goes_on) %real, %ri, %count : f64, f64, i64
      } do {
      ^body(%real: f64, %ri: f64, %count: i64):
        %zr = arith.addf %real, %cr : f64
        %imaginary = arith.addf %ri, %ri : f64
        %zi = arith.addf %imaginary, %ci : f64
        %more = arith.addi %count, %one : i64
        scf.yield %zr, %zi, %more : f64, f64, i64
      }
      %next = arith.addi %sum, %end#2 : i64
      scf.yield %next : i64
    }
    scf.yield %line : i64
  }
  return %total : i64
}

// The nth number of Marsaglia's generator.
func.func @xorshift(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %first = arith.constant 13 : i64
  %second = arith.constant 7 : i64
  %third = arith.constant 17 : i64
  %last = scf.for %i = %zero to %n step %one iter_args(%x = %one) -> i64 : i64 {
    %a = arith.shli %x, %first : i64
    %y = arith.xori %x, %a : i64
    %b = arith.shrui %y, %second : i64
    %z = arith.xori %y, %b : i64
    %c = arith.shli %z, %third : i64
    %next = arith.xori %z, %c : i64
    scf.yield %next : i64
  }
  return %last : i64
}

// How many primes are below n.
func.func @sieve(%n: i64) -> i64 {
  %none = arith.constant 0 : i64
  %another = arith.constant 1 : i64
  %yes = arith.constant true
  %no = arith.constant false
  %one = index.constant 1
  %two = index.constant 2
  %size = arith.index_cast %n : i64 to index
  %is_prime = memref.alloc(%size) : memref<?xi1>
  scf.for %i = %two to %size step %one {
    memref.store %yes, %is_prime[%i] : memref<?xi1>
  }
  %total = scf.for %i = %two to %size step %one iter_args(%count = %none) -> i64 {
    %is_next = memref.load %is_prime[%i] : memref<?xi1>
    %next = scf.if %is_next -> i64 {
      %square = arith.muli %i, %i : index
      scf.for %multiple = %square to %size step %i {
        memref.store %no, %is_prime[%multiple] : memref<?xi1>
      }
      %more = arith.addi %count, %another : i64
      scf.yield %more : i64
    } else {
      scf.yield %count : i64
    }
    scf.yield %next : i64
  }
  memref.dealloc %is_prime : memref<?xi1>
  return %total : i64
}

// The trace of the square of an n by n matrix, all of which is computed.
func.func @matrix_product(%n: i64) -> i64 {
  %nothing = arith.constant 0.0 : f64
  %size = arith.index_cast %n : i64 to index
  %a = memref.alloc(%size, %size) : memref<?x?xf64>
  %product = memref.alloc(%size, %size) : memref<?x?xf64>
  affine.for %i = 0 to %size {
    affine.for %j = 0 to %size {
      %mixed = arith.xori %i, %j : index
      %whole = arith.index_cast %mixed : index to i64
      %cell = arith.sitofp %whole : i64 to f64
      affine.store %cell, %a[%i, %j] : memref<?x?xf64>
    }
  }
  affine.for %i = 0 to %size {
    affine.for %j = 0 to %size {
      %cell = affine.for %k = 0 to %size iter_args(%sum = %nothing) -> f64 {
        %x = affine.load %a[%i, %k] : memref<?x?xf64>
        %y = affine.load %a[%k, %j] : memref<?x?xf64>
        %term = arith.mulf %x, %y : f64
        %next = arith.addf %sum, %term : f64
        affine.yield %next : f64
      }
      affine.store %cell, %product[%i, %j] : memref<?x?xf64>
    }
  }
  %trace = affine.for %i = 0 to %size iter_args(%sum = %nothing) -> f64 {
    %cell = affine.load %product[%i, %i] : memref<?x?xf64>
    %next = arith.addf %sum, %cell : f64
    affine.yield %next : f64
  }
  memref.dealloc %a : memref<?x?xf64>
  memref.dealloc %product : memref<?x?xf64>
  %result = arith.fptosi %trace : f64 to i64
  return %result : i64
}

// Numbers that look random, with this many bits.
func.func private @scramble(%cells: memref<?xi64>, %seed: i64, %bits: i64) {
  %zero = index.constant 0
  %factor = arith.constant 6364136223846793005 : i64
  %width = arith.constant 64 : i64
  %dropped = arith.subi %width, %bits : i64
  %size = memref.dim %cells, %zero : memref<?xi64>
  affine.for %i = 0 to %size iter_args(%state = %seed) -> i64 {
    %scaled = arith.muli %state, %factor : i64
    %next = arith.addi %scaled, %seed : i64
    %cell = arith.shrui %next, %dropped : i64
    affine.store %cell, %cells[%i] : memref<?xi64>
    affine.yield %next : i64
  }
  return
}

// The median of n numbers.
func.func @insertion_sort(%n: i64) -> i64 {
  %zero = index.constant 0
  %one = index.constant 1
  %seed = arith.constant 1 : i64
  %bits = arith.constant 30 : i64
  %size = arith.index_cast %n : i64 to index
  %cells = memref.alloc(%size) : memref<?xi64>
  call @scramble(%cells, %seed, %bits) : (memref<?xi64>, i64, i64) -> ()
  cf.br ^next(%one : index)
^next(%i: index):
  %is_left = arith.cmpi slt, %i, %size : index
  cf.cond_br %is_left, ^take, ^done
^take:
  %taken = memref.load %cells[%i] : memref<?xi64>
  cf.br ^look(%i : index)
^look(%gap: index):
  %is_first = arith.cmpi eq, %gap, %zero : index
  cf.cond_br %is_first, ^put, ^compare
^compare:
  %before = arith.subi %gap, %one : index
  %neighbour = memref.load %cells[%before] : memref<?xi64>
  %is_larger = arith.cmpi sgt, %neighbour, %taken : i64
  cf.cond_br %is_larger, ^move, ^put
^move:
  memref.store %neighbour, %cells[%gap] : memref<?xi64>
  cf.br ^look(%before : index)
^put:
  memref.store %taken, %cells[%gap] : memref<?xi64>
  %following = arith.addi %i, %one : index
  cf.br ^next(%following : index)
^done:
  %middle = arith.shrui %size, %one : index
  %result = memref.load %cells[%middle] : memref<?xi64>
  memref.dealloc %cells : memref<?xi64>
  return %result : i64
}

// Levenshtein's distance between two words of n letters, with one row of the table.
func.func @edit_distance(%n: i64) -> i64 {
  %zero = index.constant 0
  %one = index.constant 1
  %edit = arith.constant 1 : i64
  %bits = arith.constant 2 : i64
  %other_seed = arith.constant 3 : i64
  %size = arith.index_cast %n : i64 to index
  %a = memref.alloc(%size) : memref<?xi64>
  %b = memref.alloc(%size) : memref<?xi64>
  %row = memref.alloc(%size) : memref<?xi64>
  call @scramble(%a, %edit, %bits) : (memref<?xi64>, i64, i64) -> ()
  call @scramble(%b, %other_seed, %bits) : (memref<?xi64>, i64, i64) -> ()
  scf.for %j = %zero to %size step %one {
    %column = arith.index_cast %j : index to i64
    %distance = arith.addi %column, %edit : i64
    memref.store %distance, %row[%j] : memref<?xi64>
  }
  %result = scf.for %i = %zero to %size step %one iter_args(%unused = %n) -> i64 {
    %x = memref.load %a[%i] : memref<?xi64>
    %corner = arith.index_cast %i : index to i64
    %edge = arith.addi %corner, %edit : i64
    %end:2 = scf.for %j = %zero to %size step %one iter_args(%left = %edge, %diagonal = %corner) -> (i64, i64) {
      %y = memref.load %b[%j] : memref<?xi64>
      %above = memref.load %row[%j] : memref<?xi64>
      %differs = arith.cmpi ne, %x, %y : i64
      %cost = arith.extui %differs : i1 to i64
      %replaced = arith.addi %diagonal, %cost : i64
      %nearer = arith.minsi %left, %above : i64
      %inserted = arith.addi %nearer, %edit : i64
      %best = arith.minsi %replaced, %inserted : i64
      memref.store %best, %row[%j] : memref<?xi64>
      scf.yield %best, %above : i64, i64
    }
    scf.yield %end#0 : i64
  }
  memref.dealloc %a : memref<?xi64>
  memref.dealloc %b : memref<?xi64>
  memref.dealloc %row : memref<?xi64>
  return %result : i64
}

func.func @fibonacci(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %is_small = arith.cmpi slt, %n, %two : i64
  %result = scf.if %is_small -> i64 {
    scf.yield %n : i64
  } else {
    %last = arith.subi %n, %one : i64
    %before = arith.subi %n, %two : i64
    %a = func.call @fibonacci(%last) : (i64) -> i64
    %b = func.call @fibonacci(%before) : (i64) -> i64
    %sum = arith.addi %a, %b : i64
    scf.yield %sum : i64
  }
  return %result : i64
}

func.func private @ackermann_of(%m: i64, %n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %is_lowest = arith.cmpi eq, %m, %zero : i64
  %result = scf.if %is_lowest -> i64 {
    %successor = arith.addi %n, %one : i64
    scf.yield %successor : i64
  } else {
    %is_first = arith.cmpi eq, %n, %zero : i64
    %inner = scf.if %is_first -> i64 {
      scf.yield %one : i64
    } else {
      %previous = arith.subi %n, %one : i64
      %value = func.call @ackermann_of(%m, %previous) : (i64, i64) -> i64
      scf.yield %value : i64
    }
    %lower = arith.subi %m, %one : i64
    %outer = func.call @ackermann_of(%lower, %inner) : (i64, i64) -> i64
    scf.yield %outer : i64
  }
  return %result : i64
}

func.func @ackermann(%n: i64) -> i64 {
  %three = arith.constant 3 : i64
  %result = call @ackermann_of(%three, %n) : (i64, i64) -> i64
  return %result : i64
}

// The ways to fill the remaining rows. The masks hold the free columns, and the squares that the diagonals attack.
func.func private @placements(%free: i64, %left: i64, %right: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %all = arith.constant -1 : i64
  %is_full = arith.cmpi eq, %free, %zero : i64
  %found = arith.extui %is_full : i1 to i64
  %attacked = arith.ori %left, %right : i64
  %safe = arith.xori %attacked, %all : i64
  %choices = arith.andi %free, %safe : i64
  %end:2 = scf.while (%open = %choices, %count = %found) : (i64, i64) -> (i64, i64) {
    %goes_on = arith.cmpi ne, %open, %zero : i64
    scf.condition(%goes_on) %open, %count : i64, i64
  } do {
  ^body(%open: i64, %count: i64):
    %negated = arith.subi %zero, %open : i64
    %queen = arith.andi %open, %negated : i64
    %still_free = arith.xori %free, %queen : i64
    %a = arith.ori %left, %queen : i64
    %b = arith.ori %right, %queen : i64
    %next_left = arith.shli %a, %one : i64
    %next_right = arith.shrui %b, %one : i64
    %below = func.call @placements(%still_free, %next_left, %next_right) : (i64, i64, i64) -> i64
    %more = arith.addi %count, %below : i64
    %rest = arith.xori %open, %queen : i64
    scf.yield %rest, %more : i64, i64
  }
  return %end#1 : i64
}

func.func @queens(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %beyond = arith.shli %one, %n : i64
  %free = arith.subi %beyond, %one : i64
  %result = call @placements(%free, %zero, %zero) : (i64, i64, i64) -> i64
  return %result : i64
}
