// RUN: kirin-opt %s --allow-unregistered-dialect --symbol-dce | FileCheck %s --implicit-check-not=dead

// CHECK: func.func private @by_module
// CHECK: func.func private @by_type
// CHECK: func.func private @by_call
module attributes {a.entry = @by_module} {
  func.func private @by_module()
  func.func private @by_type()
  func.func private @dead_ping() {
    call @dead_pong() : () -> ()
    return
  }
  func.func private @dead_pong() {
    call @dead_ping() : () -> ()
    return
  }
  func.func private @by_call()
  func.func @main(%x: !a.ref<@by_type>) {
    call @by_call() : () -> ()
    return
  }
  module @inner {
    func.func private @dead_inside()
  }
}
