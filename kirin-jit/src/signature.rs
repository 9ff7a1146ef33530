//! Function pointer types, as the way to spell a signature.

use crate::values::{Expected, Parameter, Results, Scalar};

/// A type such as `fn(i64, &[f64], &mut [f64]) -> f64`: its parameters are [`Scalar`]s and slices of them, and it gives
/// [`Results`].
///
/// With more than six parameters, write each slice as `&'static [T]` or `&'static mut [T]`. It still takes one of any
/// lifetime.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a signature that compiled code can have",
    note = "write `fn(..) -> ..` with up to twelve numbers and slices of numbers; with more than six, write each slice as `&'static [T]`"
)]
pub trait Signature {
    /// The same with no lifetime left open.
    type Closed;
    #[doc(hidden)]
    const PARAMETERS: &'static [Expected];
    #[doc(hidden)]
    const RESULTS: &'static [Expected];
}

// To Rust, `fn(&[T])` is generic over the lifetime, and so no `fn(A)`. Each mix of numbers and slices needs an
// implementation.
macro_rules! mixes {
    ([$($ty:ident: $written:ty => $closed:ty,)*]) => {
        #[doc(hidden)]
        #[diagnostic::do_not_recommend]
        impl<R: Results, $($ty: Scalar),*> Signature for fn($($written),*) -> R {
            type Closed = fn($($closed),*) -> R;
            const PARAMETERS: &'static [Expected] = &[$(<$closed as Parameter>::EXPECTED),*];
            const RESULTS: &'static [Expected] = R::ALL_EXPECTED;
        }
    };
    ([$($done:tt)*] $next:ident $($rest:ident)*) => {
        mixes!([$($done)* $next: $next => $next,] $($rest)*);
        mixes!([$($done)* $next: &[$next] => &'static [$next],] $($rest)*);
        mixes!([$($done)* $next: &mut [$next] => &'static mut [$next],] $($rest)*);
    };
}

macro_rules! signatures {
    ($a:ident $b:ident $c:ident $d:ident $e:ident $f:ident $($more:ident)+) => {
        signatures!(@closed $a $b $c $d $e $f $($more)+);
    };
    (@closed $($ty:ident)*) => {
        #[doc(hidden)]
        #[diagnostic::do_not_recommend]
        impl<R: Results, $($ty: Parameter),*> Signature for fn($($ty),*) -> R {
            type Closed = Self;
            const PARAMETERS: &'static [Expected] = &[$($ty::EXPECTED),*];
            const RESULTS: &'static [Expected] = R::ALL_EXPECTED;
        }
    };
    ($($ty:ident)*) => {
        mixes!([] $($ty)*);
    };
}

for_each_arity!(signatures);
