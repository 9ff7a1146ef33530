//! Rust closures that stand for declared functions.

use std::cell::RefCell;
use std::rc::Rc;

use kirin_core::meaning::Fault;

use crate::values::{Expected, Owned, Reader, Scalar};

/// Reads a closure's arguments, calls it, and writes its results.
pub type Binding = Rc<dyn Fn(Reader<'_>, &mut [u8]) -> Result<(), Fault>>;

/// What a closure returns: nothing, a number or a tuple of numbers; or a `Result` of those with a [`Fault`].
#[diagnostic::on_unimplemented(message = "a bound closure cannot return `{Self}`")]
pub trait Returned {
    const ALL_EXPECTED: &'static [Expected];
    fn write(self, bytes: &mut &mut [u8]) -> Result<(), Fault>;
}

impl<T: Scalar> Returned for T {
    const ALL_EXPECTED: &'static [Expected] = &[T::EXPECTED];

    fn write(self, bytes: &mut &mut [u8]) -> Result<(), Fault> {
        if let Some(room) = bytes.split_off_mut(..size_of::<T>()) {
            room.copy_from_slice(&self.to_pattern().to_le_bytes()[..size_of::<T>()]);
        }
        Ok(())
    }
}

impl<T: Returned> Returned for Result<T, Fault> {
    const ALL_EXPECTED: &'static [Expected] = T::ALL_EXPECTED;

    fn write(self, bytes: &mut &mut [u8]) -> Result<(), Fault> {
        self?.write(bytes)
    }
}

/// A closure that [`Jit::bind`](crate::Jit::bind) takes. Its parameters are [`Owned`]. It returns nothing, a [`Scalar`]
/// or a tuple of them, or a `Result` of those with a [`Fault`].
#[diagnostic::on_unimplemented(
    message = "this closure cannot stand for a function",
    note = "give each parameter a type: a number, or a `Vec` of numbers for a memref"
)]
pub trait Closure<Parameters>: 'static {
    #[doc(hidden)]
    const PARAMETERS: &'static [Expected];
    #[doc(hidden)]
    const RESULTS: &'static [Expected];
    #[doc(hidden)]
    fn into_binding(self) -> Binding;
}

macro_rules! closures {
    ($($ty:ident)*) => {
        impl<$($ty: Scalar),*> Returned for ($($ty,)*) {
            const ALL_EXPECTED: &'static [Expected] = &[$($ty::EXPECTED),*];

            #[allow(non_snake_case)]
            fn write(self, _bytes: &mut &mut [u8]) -> Result<(), Fault> {
                let ($($ty,)*) = self;
                $($ty.write(_bytes)?;)*
                Ok(())
            }
        }

        impl<Body: FnMut($($ty),*) -> R + 'static, R: Returned, $($ty: Owned),*> Closure<($($ty,)*)> for Body {
            const PARAMETERS: &'static [Expected] = &[$($ty::EXPECTED),*];
            const RESULTS: &'static [Expected] = R::ALL_EXPECTED;

            fn into_binding(self) -> Binding {
                let body = RefCell::new(self);
                Rc::new(move |mut _reader, mut bytes| body.borrow_mut()($($ty::read(&mut _reader)?),*).write(&mut bytes))
            }
        }
    };
}

for_each_arity!(closures);
