//! The `agg.` kernels.

use std::cmp::Ordering;

use super::numbers::{add, extreme};
use super::strings::concat;
use super::{Kernel, Kernels};
use crate::Data;

/// Kumi skips null, which an empty inner array gives.
fn extreme_present(total: &Data, next: &Data, side: Ordering) -> super::Outcome {
    if next.is_null() {
        Ok(total.clone())
    } else if total.is_null() {
        Ok(next.clone())
    } else {
        extreme(total, next, side)
    }
}

pub static REDUCERS: Kernels = Kernels::new(&[
    Kernel::reducer("agg.sum", || 0.into(), add),
    Kernel::reducer("agg.count", || 0.into(), |count, _| add(count, &1.into())),
    Kernel::reducer("agg.min", || Data::NULL, |a, b| extreme_present(a, b, Ordering::Less)),
    Kernel::reducer("agg.max", || Data::NULL, |a, b| extreme_present(a, b, Ordering::Greater)),
    Kernel::reducer("agg.any", || false.into(), |a, b| Ok((a.as_boolean()? | b.as_boolean()?).into())),
    Kernel::reducer("agg.all", || true.into(), |a, b| Ok((a.as_boolean()? & b.as_boolean()?).into())),
    Kernel::reducer("agg.join", || "".into(), concat),
]);
