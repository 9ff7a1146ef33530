//! Limits on the size of values.

use super::exception::memory_error;
use super::{Outcome, PyValue};

/// How large a result may be. Past it is `MemoryError`, raised before the result is computed.
#[derive(Clone, Copy)]
pub(crate) enum SizeLimit {
    /// At compile time: 4096 bits, 256 elements or bytes.
    Folding,
    /// At run time: 2^26 bits, 2^24 elements, 2^27 bytes.
    Running,
}

impl SizeLimit {
    pub(super) fn check_bits(self, bits: u64) -> Outcome<()> {
        self.check(bits, 4096, 1 << 26)
    }

    pub(super) fn check_elements(self, count: usize) -> Outcome<()> {
        self.check(count as u64, 256, 1 << 24)
    }

    pub(super) fn check_bytes(self, count: usize) -> Outcome<()> {
        self.check(count as u64, 256, 1 << 27)
    }

    fn check(self, size: u64, when_folding: u64, when_running: u64) -> Outcome<()> {
        let max = match self {
            Self::Folding => when_folding,
            Self::Running => when_running,
        };
        if size <= max { Ok(()) } else { Err(memory_error()) }
    }
}

impl PyValue {
    /// Whether this is an immutable value within `limit`, counting the elements at every depth together.
    pub(crate) fn fits(&self, limit: SizeLimit) -> bool {
        let mut pending = vec![self.clone()];
        let mut elements = 0;
        while let Some(value) = pending.pop() {
            let fits = match &value {
                Self::Unbound => false,
                Self::List(list) => list.is_frozen(),
                Self::BigInt(int) => limit.check_bits(int.get().bits()).is_ok(),
                Self::Range(range) => limit.check_bits(range.bits()).is_ok(),
                Self::Str(text) => limit.check_bytes(text.len()).is_ok(),
                _ => true,
            };
            elements += value.child_count();
            if !fits || limit.check_elements(elements).is_err() {
                return false;
            }
            pending.extend(value.children());
        }
        true
    }
}
