// RUN: kirin-opt %s --check-rewrites --saturate | FileCheck %s
// RUN: kirin-opt %s --convert-scf-to-cf | FileCheck %s --check-prefix=LOWERED --implicit-check-not='scf.if %%'

// A property that a statement does not declare may change its meaning, so no rule touches the statement.

// CHECK-LABEL:   func @own_rules(
// CHECK-COUNT-2:   <{saturating}>
// CHECK:           <{uniform}>
func.func @own_rules() -> (i8, i8) {
  %one = arith.constant 1 : i8
  %true = arith.constant true
  %a = "arith.addi"(%one, %one) <{saturating}> : (i8, i8) -> i8
  %b = "arith.addi"(%one, %one) <{saturating}> : (i8, i8) -> i8
  "scf.if"(%true) <{uniform}> ({ scf.yield }, {}) : (i1) -> ()
  return %a, %b : i8, i8
}

func.func private @effect()

// CHECK-LABEL:   func @rewrites_of_neighbours(
// CHECK:           <{uniform}>
// CHECK:           <{far}>
// LOWERED-LABEL: func @rewrites_of_neighbours(
// LOWERED:         <{uniform}>
func.func @rewrites_of_neighbours(%c: i1, %d: i1) {
  "scf.if"(%c) <{uniform}> ({
    func.call @effect() : () -> ()
    scf.yield
  }, {}) : (i1) -> ()
  scf.if %c {
    func.call @effect() : () -> ()
  }
  cf.cond_br %d, ^hop, ^work
^hop:
  "cf.br"()[^end] <{far}> : () -> ()
^work:
  call @effect() : () -> ()
  cf.br ^end
^end:
  return
}
