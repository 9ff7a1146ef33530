// Programs for the rule checker, for the rewrites that it seldom reaches with those that it generates.

// return_at_once, narrow_arguments
^entry(%c: i1, %a: i8, %b: i8):
  %wide_a = arith.extui %a : i8 to i32
  %wide_b = arith.extui %b : i8 to i32
  cf.cond_br %c, ^left, ^right
^left:
  check.observe %a : i8
  cf.br ^join(%wide_a : i32)
^right:
  check.observe %b : i8
  cf.br ^join(%wide_b : i32)
^join(%x: i32):
  check.return %x : i32

// -----
// narrow_arguments
^entry(%flag: i32, %c: i1, %a: i8, %b: i8):
  %wide_a = arith.extsi %a : i8 to i32
  %wide_b = arith.extsi %b : i8 to i32
  cf.switch %flag : i32, [default: ^other, 1: ^join(%wide_a : i32), 2: ^join(%wide_b : i32)]
^other:
  cf.cond_br %c, ^join(%wide_b : i32), ^exit
^join(%x: i32):
  check.observe %x : i32
  check.return
^exit:
  check.return

// -----
// unreachable_way
^entry(%c: i1, %x: i8):
  cf.cond_br %c, ^never, ^always(%x : i8)
^never:
  ub.unreachable
^always(%y: i8):
  check.return %y : i8

// -----
// to_switch
^entry(%x: i8):
  %c1 = arith.constant 1 : i8
  %c2 = arith.constant 2 : i8
  %c3 = arith.constant 3 : i8
  %is_1 = arith.cmpi eq, %x, %c1 : i8
  cf.cond_br %is_1, ^yes, ^second
^second:
  %is_2 = arith.cmpi eq, %x, %c2 : i8
  cf.cond_br %is_2, ^no, ^third
^third:
  %is_3 = arith.cmpi eq, %x, %c3 : i8
  cf.cond_br %is_3, ^yes, ^default
^default:
  check.return
^yes:
  check.observe %c1 : i8
  check.return
^no:
  check.observe %c2 : i8
  check.return

// -----
// gather_cases
^entry(%x: i8):
  %c2 = arith.constant 2 : i8
  cf.switch %x : i8, [default: ^again, 1: ^yes, 3: ^yes]
^again:
  %is_2 = arith.cmpi eq, %x, %c2 : i8
  cf.cond_br %is_2, ^yes, ^no
^yes:
  check.observe %x : i8
  check.return
^no:
  check.return

// -----
// thread_sources, which is for wide switches
^entry(%c: i1, %x: i8):
  %c3 = arith.constant 3 : i8
  cf.cond_br %c, ^left, ^right
^left:
  check.observe %c : i1
  cf.br ^join(%c3 : i8)
^right:
  check.observe %x : i8
  cf.br ^join(%x : i8)
^join(%flag: i8):
  cf.switch %flag : i8, [
    default: ^no,
    1: ^yes, 2: ^yes, 3: ^yes, 4: ^yes, 5: ^yes, 6: ^yes, 7: ^yes, 8: ^yes, 9: ^yes, 10: ^yes, 11: ^yes,
    12: ^yes, 13: ^yes, 14: ^yes, 15: ^yes, 16: ^yes, 17: ^yes, 18: ^yes, 19: ^yes, 20: ^yes, 21: ^yes, 22: ^yes,
    23: ^yes, 24: ^yes, 25: ^yes, 26: ^yes, 27: ^yes, 28: ^yes, 29: ^yes, 30: ^yes, 31: ^yes, 32: ^yes, 33: ^yes,
    34: ^yes, 35: ^yes, 36: ^yes, 37: ^yes, 38: ^yes, 39: ^yes, 40: ^yes, 41: ^yes, 42: ^yes, 43: ^yes, 44: ^yes,
    45: ^yes, 46: ^yes, 47: ^yes, 48: ^yes, 49: ^yes, 50: ^yes, 51: ^yes, 52: ^yes, 53: ^yes, 54: ^yes, 55: ^yes,
    56: ^yes, 57: ^yes, 58: ^yes, 59: ^yes, 60: ^yes, 61: ^yes, 62: ^yes, 63: ^yes, 64: ^yes
  ]
^yes:
  check.observe %c3 : i8
  check.return
^no:
  check.return
