//! The `py.*` dialects. Each owns its statements, their rules, and its tables for lowering, inference and Julia.
//!
//! A statement that may raise, or that reads or makes a list, has effects. Most become pure once their operands' types
//! show that they do neither.

#[macro_use]
mod declare;

pub mod assert;
pub mod assign;
pub mod base;
pub mod binop;
pub mod boolop;
pub mod builtin;
pub mod cmp;
pub mod constant;
pub mod flow;
pub mod function;
pub mod iterable;
mod kernel;
pub mod sequence;
mod type_tests;
pub mod unary;
pub mod unpack;

/// Every `py.*` dialect.
#[kirin_core::dialect(
    name = "py",
    requires(
        base::Base,
        unary::Unary,
        binop::BinOp,
        assert::Assertions,
        assign::Assign,
        unpack::Unpacking,
        boolop::BoolOp,
        cmp::Cmp,
        flow::Flow,
        iterable::Iterable,
        sequence::Sequence,
        builtin::Builtins,
        function::Functions
    ),
    tables(GROUPS)
)]
#[derive(Clone, Copy, Debug)]
pub struct Python;

/// Python Kirin's groups differ in their passes and in the form of their IR, but not in what a kernel may say.
static GROUPS: crate::Lowerings = crate::Lowerings::new(|table| {
    for name in ["basic", "basic_no_opt", "structural", "structural_no_opt", "python_basic", "python_no_opt"] {
        table.decorator(name, || kirin_core::Group::new().with::<Python>().with::<kernel::Kernel>());
    }
});
