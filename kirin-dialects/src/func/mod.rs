//! The `func` dialect: functions, calls and returns.

mod call;
mod function;

use kirin_fold::prelude::*;

pub use call::{Call, CallIndirect, Constant};
pub use function::{Func, Return};

/// The `func` dialect.
#[dialect(name = "func", statements(Func, Return, Call, CallIndirect, Constant), rewrites(call::CALL_INDIRECT))]
#[derive(Clone, Copy, Debug)]
pub struct FuncDialect;
