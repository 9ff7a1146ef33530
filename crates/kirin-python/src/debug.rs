//! `Debug` for the public types that hold closures or whole programs, which would not be readable.

use std::fmt;

use crate::julia::{Emitter, EmitterTable};
use crate::{Lowering, LoweringTable};

macro_rules! by_name {
    ($($ty:ty),*) => {$(
        impl fmt::Debug for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($ty))
            }
        }
    )*};
}

by_name!(Emitter<'_>, EmitterTable, Lowering<'_>, LoweringTable);
