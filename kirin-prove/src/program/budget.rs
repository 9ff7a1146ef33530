//! The work that is allowed, and why a function cannot be followed.

use std::cell::Cell;
use std::fmt;

use kirin_core::{Datum, Type};

/// What running one statement on small values counts as. The unit is a step of the solver.
pub const STATEMENT: u64 = 8;

/// Why a function cannot be followed. Whatever the model cannot express must end in one of these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stuck {
    Budget,
    Unmodelled(String),
}

impl Stuck {
    pub fn because(reason: impl Into<String>) -> Self {
        Self::Unmodelled(reason.into())
    }
}

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Budget => f.write_str("budget"),
            Self::Unmodelled(reason) => f.write_str(reason),
        }
    }
}

/// Counts work. Where the size of a task is known, it is paid for before it is done.
pub struct Budget {
    limit: Cell<u64>,
    spent: Cell<u64>,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit: limit.into(), spent: 0.into() }
    }

    pub fn restart(&self, limit: u64) {
        self.limit.set(limit);
        self.spent.set(0);
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Counts work that cannot be stopped. The next [`Budget::spend`] notices if it was too much.
    pub fn record(&self, work: u64) {
        self.spent.set(self.spent.get().saturating_add(work));
    }

    pub fn spend(&self, work: u64) -> Result<(), Stuck> {
        self.record(work);
        if self.spent.get() > self.limit.get() { Err(Stuck::Budget) } else { Ok(()) }
    }
}

/// What computing with one lane of this many bits counts as. Long multiplication is quadratic.
fn cost_of_width(width: u32) -> u64 {
    let words = u64::from(width / 64);
    1 + words + words * words / 16
}

/// What making or reading one lane of a value of this type counts as.
pub fn cost_of_lane(ty: &Type) -> u64 {
    cost_of_width(ty.element().storage().bit_width().unwrap_or(0))
}

/// What reading a value counts as.
pub fn cost_of(datum: &Datum) -> u64 {
    let lanes = datum.lanes();
    let width = lanes.iter().find_map(Datum::as_int).map_or(0, |int| int.width());
    lanes.len() as u64 * cost_of_width(width)
}
