//! The standard dialects and `loop`, some of them beside MLIR and LLVM.

mod bit;
mod control_flow;
mod floats;
mod kernels;
mod legality;
mod llvm;
mod loops;
mod math;
mod memory_dialects;
mod memory_statements;
mod mlir;
mod views;
