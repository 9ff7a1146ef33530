// RUN: kirin-opt %s --allow-unregistered-dialect --symbol-dce | FileCheck %s --implicit-check-not=dead --implicit-check-not=outside
// RUN: kirin-opt %s --allow-unregistered-dialect --pass-pipeline='builtin.module(builtin.module(symbol-dce))' \
// RUN:   | FileCheck %s --check-prefix=INNER --implicit-check-not=dead_private

// CHECK: func.func @main
func.func @main() {
  "t.use"() {of = @library::@used} : () -> ()
  return
}

// What only a dead function leads to is dead too, in another module as well.
func.func nested @dead_user() {
  "t.use"() {of = @library::@dead_in_turn} : () -> ()
  return
}

// This one only shares its name with a symbol that is used.
// CHECK-NOT: func.func nested @used(i8)
func.func nested @used(i8)

// CHECK:      module @library
// CHECK-NEXT:   func.func nested @used()
module @library attributes {sym_visibility = "private"} {
  func.func nested @used()
  func.func nested @dead_in_turn()
  func.func private @dead_private()
}

// A pass on the inner module cannot tell who uses its nested symbols.
// INNER:      module @open
// INNER-NEXT:   @for_outside
// INNER-NEXT: }
// CHECK:      module @open
// CHECK-NEXT: }
module @open {
  func.func nested @for_outside()
  func.func private @dead_private()
}

module @dead_module attributes {sym_visibility = "nested"} {
  func.func @dead_with_it() { return }
}
