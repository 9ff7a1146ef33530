//! `Debug` for the public types that hold closures or whole programs, which would not be readable.

use crate::interp::{Analysis, Caller, Domain, Frame, Implementations, Interpreter, Lattice, Table};
use crate::text::{Parser, Printer};
use crate::{Draft, Operand, Source, SymbolTable, Walk};

/// Implements `Debug` as the type's name alone.
#[doc(hidden)]
#[macro_export]
macro_rules! __opaque_debug {
    ($([$($generics:tt)*] $name:ident $(<$($argument:tt),*>)?;)*) => {$(
        impl<$($generics)*> ::core::fmt::Debug for $name $(<$($argument),*>)? {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

__opaque_debug! {
    [L: Lattice] Analysis<'_, L>;
    [V] Caller<'_, '_, V>;
    [V] Frame<'_, '_, V>;
    [V] Implementations<V>;
    [V: Domain] Interpreter<'_, V>;
    [V] Table<V>;
    [S] Draft<S>;
    [] Operand;
    [] Source;
    [] SymbolTable<'_>;
    [] Walk<'_>;
    [] Parser<'_>;
    [] Printer<'_>;
}
