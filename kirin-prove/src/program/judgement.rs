//! What the validator says.

use std::fmt;

use kirin_core::{Location, Symbol};

/// What was shown of one function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Judgement {
    /// It holds on all arguments.
    Proved,
    /// It holds on the arguments on which the old version's loops and recursions are short. There are such arguments.
    ProvedUpTo {
        /// How often one may go round.
        trips: usize,
    },
    /// Arguments on which it does not hold, and what each version does.
    Refuted(String),
    /// It was only tested.
    NotProved {
        /// Why there is no proof.
        reason: String,
        /// On how many sampled arguments it held.
        samples: usize,
    },
}

impl Judgement {
    pub(super) fn not_proved(reason: impl ToString, samples: usize) -> Self {
        Self::NotProved { reason: reason.to_string(), samples }
    }
}

/// A function, and what was shown of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Refinement {
    /// Its name in its module.
    pub function: Symbol,
    /// Where the old version stands.
    pub location: Location,
    /// What was shown.
    pub judgement: Judgement,
}

impl fmt::Display for Refinement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.function)?;
        match &self.judgement {
            Judgement::Proved => f.write_str("proved"),
            Judgement::ProvedUpTo { trips } => write!(f, "proved for loops of up to {trips} trips"),
            Judgement::Refuted(counterexample) => write!(f, "refuted: {counterexample}"),
            Judgement::NotProved { reason, samples } => {
                write!(f, "not proved ({reason}); it held on {samples} sampled arguments")
            }
        }
    }
}
