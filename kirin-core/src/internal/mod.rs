//! What the other crates of Kirin need beyond the API, in one module for each audience. All of it changes
//! between releases.

#![allow(missing_docs, reason = "the items are documented where they are defined")]

/// Writes a trait that hands on the crate-private methods of the same names, so that no public type has them in sight.
macro_rules! expose {
    ($name:ident $(<$lifetime:lifetime>)? for $ty:ty {
        $(fn $method:ident $(<$generic:ident>)? ($($parameter:ident: $kind:ty),*) $(-> $output:ty)?;)*
    }) => {
        pub trait $name $(<$lifetime>)?: Sized {
            $(fn $method $(<$generic>)? ($($parameter: $kind),*) $(-> $output)?;)*
        }

        impl $(<$lifetime>)? $name $(<$lifetime>)? for $ty {
            $(#[inline]
            #[track_caller]
            fn $method $(<$generic>)? ($($parameter: $kind),*) $(-> $output)? {
                Self::$method($($parameter),*)
            })*
        }
    };
}

pub mod engine;
pub mod generated;
pub mod prover;
