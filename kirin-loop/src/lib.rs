//! Kumi's loop IR as the `loop` dialect.
//!
//! ```
//! use kirin_core::interp::Interpreter;
//! use kirin_core::{Group, Ir, Source};
//! use kirin_loop::{Builder, Data, Hints, Loop};
//!
//! let mut ir = Ir::new(&Group::new().with::<Loop>());
//! let mut builder = Builder::new(&mut ir, "total")?;
//! let prices = builder.load_input("prices", Hints::new())?;
//! let sum = builder.acc_init("agg.sum", Data::from(0), false, Hints::new().with_dtype("float"))?;
//! let (price, _index) = builder.loop_start(prices, "prices", Hints::new())?;
//! builder.acc_step(sum, price, "agg.sum", false, Hints::new())?;
//! builder.loop_end("prices", Hints::new())?;
//! let total = builder.acc_load(sum, Hints::new())?;
//! builder.finish(total)?;
//!
//! let input = Data::from_json(&Source::new("input.json", r#"{"prices": [1.5, 2]}"#))?;
//! assert_eq!(kirin_loop::run(&mut Interpreter::new(&ir), &input)?.to_json()?, r#"{"total":3.5}"#);
//! # Ok::<(), kirin_core::Error>(())
//! ```

mod builder;
mod cell;
mod control;
mod data;
mod hints;
mod json;
mod kernel;
mod key;
mod literal;
mod reader;
mod rules;
mod run;
mod state;
mod types;
mod values;

pub use builder::Builder;
pub use control::{For, Yield};
pub use data::{Data, DataError};
pub use hints::Hints;
pub use kernel::{Kernel, Kernels};
pub use reader::read;
pub use run::run;
pub use state::{AccInit, AccLoad, AccStep, ArrayInit, ArrayLoad, ArrayPush};
pub use types::LoopType;
pub use values::{
    ArrayLen, Constant, IndexRead, KernelCall, LoadField, LoadInput, MakeObject, Policy, Ref, Select, ShiftInBounds,
    ShiftRead,
};

/// The `loop` dialect.
#[kirin_core::dialect(
    name = "loop",
    requires(kirin_dialects::func::FuncDialect),
    statements(
        Constant,
        LoadInput,
        LoadField,
        KernelCall,
        Select,
        MakeObject,
        Ref,
        ArrayLen,
        IndexRead,
        ShiftRead,
        ShiftInBounds,
        For,
        Yield,
        ArrayInit,
        ArrayPush,
        ArrayLoad,
        AccInit,
        AccStep,
        AccLoad,
    ),
    types(LoopType),
    attributes(Data, Kernel),
    folders(rules::KERNEL_CALL, rules::SELECT, rules::REF, rules::LOAD_FIELD),
    tables(kernel::CORE, kernel::REDUCERS)
)]
#[derive(Clone, Copy, Debug)]
pub struct Loop;
