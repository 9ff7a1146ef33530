// RUN: kirin-opt %s --canonicalize='top-down=0 test-convergence=True max-iterations=0x10 max-num-rewrites=-1' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SUM-GONE,ARGUMENT-GONE
// RUN: kirin-opt %s --canonicalize=region-simplify=aggressive | FileCheck %s --check-prefixes=CHECK,SUM-GONE,ARGUMENT-GONE
// RUN: kirin-opt %s --canonicalize=region-simplify=disabled | FileCheck %s --check-prefixes=CHECK,SUM-GONE,ARGUMENT-KEPT
// RUN: kirin-opt %s --canonicalize='disable-patterns=arith.addi disable-patterns=arith.subi,arith.muli' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SUM-KEPT,ARGUMENT-GONE
// RUN: kirin-opt %s --canonicalize=enable-patterns=arith.addi/zero | FileCheck %s --check-prefixes=CHECK,SUM-GONE
// RUN: kirin-opt %s --canonicalize=enable-patterns=arith.muli | FileCheck %s --check-prefixes=CHECK,SUM-KEPT
// RUN: kirin-opt %s --canonicalize=disable-patterns=Nope 2>&1 | FileCheck %s --check-prefix=UNKNOWN --implicit-check-not=warning
// RUN: not kirin-opt %s --canonicalize=region-simplify=true 2>&1 | FileCheck %s --check-prefix=LEVEL
// RUN: not kirin-opt %s --canonicalize=top-down=2 2>&1 | FileCheck %s --check-prefix=SWITCH

// UNKNOWN: warning: `canonicalize`: there is no rule `Nope`
// LEVEL: it is `disabled`, `normal` or `aggressive`
// SWITCH: the option `top-down` of `canonicalize` cannot be `2`

// CHECK-LABEL: @sum
// SUM-GONE-NEXT: return %arg0
// SUM-KEPT:      arith.addi
func.func @sum(%x: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %r = arith.addi %x, %zero : i8
  return %r : i8
}

// CHECK-LABEL: @argument
// ARGUMENT-GONE: {{^}} ^bb1:
// ARGUMENT-KEPT: ^bb1(%{{.*}}: i8):
func.func @argument(%x: i8) {
  cf.br ^loop(%x : i8)
^loop(%same: i8):
  %again = func.call @again() : () -> i1
  cf.cond_br %again, ^loop(%same : i8), ^end
^end:
  return
}
func.func private @again() -> i1
