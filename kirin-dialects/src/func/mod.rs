//! The `func` dialect: functions, calls and returns.

mod call;
mod function;

use kirin_fold::prelude::*;

pub use call::{Call, CallIndirect, Constant};
pub use function::{Func, Return};

/// The `func` dialect.
#[dialect(
    name = "func",
    statements(Func, Return, Call, CallIndirect, Constant),
    rewrites(EXAMPLES, call::CALL_INDIRECT)
)]
#[derive(Clone, Copy, Debug)]
pub struct FuncDialect;

static EXAMPLES: kirin_fold::Examples = kirin_fold::Examples::new(include_str!("examples.mlir"));
