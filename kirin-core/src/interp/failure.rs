//! A run that ended without results.

use std::fmt;

use crate::meaning::Fault;
use crate::source::error::counted;
use crate::{Error, Location};

/// How many calls are shown at each end of a long stack trace.
const SHOWN_CALLS: usize = 8;

/// A [`Fault`], with the stack trace that led to it.
#[derive(Clone)]
pub struct Failure {
    pub(super) fault: Fault,
    pub(super) trace: Vec<Location>,
}

impl Failure {
    /// A failure at the first location of `trace`, for another way of running programs.
    pub fn new(fault: Fault, trace: Vec<Location>) -> Self {
        Self { fault, trace }
    }

    /// What went wrong.
    pub fn fault(&self) -> &Fault {
        &self.fault
    }

    /// The statement at which it went wrong, then each call that led there.
    pub fn trace(&self) -> &[Location] {
        &self.trace
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let mut trace = failure.trace.into_iter();
        let mut error = Error::new(failure.fault.to_string()).at(trace.next().unwrap_or_default());
        let hidden = SHOWN_CALLS..trace.len().saturating_sub(SHOWN_CALLS);
        for (index, call) in trace.enumerate() {
            if !hidden.contains(&index) {
                error = error.with_note("called from here", call);
            } else if index == hidden.start {
                error = error.with_note(counted(hidden.len(), "more call").to_string(), Location::UNKNOWN);
            }
        }
        error
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Error::from(self.clone()).fmt(f)
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}
