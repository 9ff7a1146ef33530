// RUN: kirin-opt %s --canonicalize | FileCheck %s

// The rewrites of `cf.br`.

func.func private @effect()
func.func private @other_effect()

// A jump to a block that only jumps goes straight to the end.
// CHECK-LABEL: func @thread(
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    cf.br ^bb3
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    call @other_effect() : () -> ()
// CHECK-NEXT:    cf.cond_br %arg1, ^bb3, ^bb2
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    call @effect() : () -> ()
// CHECK-NEXT:    cf.cond_br %arg1, ^bb3, ^bb4
// CHECK-NEXT:  ^bb4:
// CHECK-NEXT:    return
func.func @thread(%c: i1, %d: i1) {
  cf.cond_br %c, ^work, ^other
^work:
  call @effect() : () -> ()
  cf.br ^hop
^other:
  call @other_effect() : () -> ()
  cf.cond_br %d, ^hop, ^other
^hop:
  cf.br ^end
^end:
  call @effect() : () -> ()
  cf.cond_br %d, ^end, ^exit
^exit:
  return
}
