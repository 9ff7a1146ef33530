//! A statement that gives no results.

use std::borrow::Cow;
use std::fmt;

/// Why a statement gave no results: undefined behaviour, a trap, or a limit of the interpreter.
///
/// ```
/// # use kirin_core::prelude::*;
/// fn divide(a: Int, b: Int) -> Result<Int, Fault> {
///     let (quotient, _) = a.div_rem(&b, UNSIGNED).ok_or_else(|| Fault::undefined("division by zero"))?;
///     Ok(quotient)
/// }
///
/// let fault = divide(Int::new(8, 1), Int::zero(8)).unwrap_err();
/// assert_eq!(fault.to_string(), "undefined behaviour: division by zero");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<(FaultKind, Cow<'static, str>)>);

/// The sorts of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// Undefined behaviour: a rewrite may do anything instead.
    Undefined,
    /// A failure that the program is defined to have, such as a failed assertion. A rewrite must keep it.
    Raised,
    /// The statement has no implementation, or none for these values.
    Unsupported,
    /// The interpreter's fuel is spent.
    OutOfFuel,
    /// Calls are nested deeper than the interpreter allows.
    TooDeep,
}

impl Fault {
    /// A fault of any kind.
    #[cold]
    pub fn new(kind: FaultKind, message: impl Into<Cow<'static, str>>) -> Self {
        Self(Box::new((kind, message.into())))
    }

    /// Undefined behaviour.
    pub fn undefined(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(FaultKind::Undefined, message)
    }

    /// A defined failure.
    pub fn raised(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(FaultKind::Raised, message)
    }

    /// Something that cannot be run.
    pub fn unsupported(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(FaultKind::Unsupported, message)
    }

    /// Which sort this is.
    pub fn kind(&self) -> FaultKind {
        let (kind, _) = *self.0;
        kind
    }

    /// What happened.
    pub fn message(&self) -> &str {
        let (_, message) = &*self.0;
        message
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.kind() == FaultKind::Undefined {
            f.write_str("undefined behaviour: ")?;
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for Fault {}
