//! A stable sort whose comparison may raise.
//!
//! A short run is sorted with the same comparisons as in CPython: its longest ascending or strictly descending prefix
//! is taken as it is or reversed, and the rest is added by binary insertion. So the order is CPython's even where a NaN
//! makes `<` no total order. Longer runs are merge sorted. Both put an item ahead of an earlier one only if it is
//! strictly less, which makes them stable.

use crate::value::Outcome;

/// Up to this length CPython sorts by insertion alone.
const MAX_INSERTION_SORT: usize = 63;

/// Sorts the positions in `order`, where `is_less` compares the items at two of them.
pub(super) fn sort(order: &mut [usize], is_less: &impl Fn(usize, usize) -> Outcome<bool>) -> Outcome<()> {
    if order.len() <= MAX_INSERTION_SORT {
        return insertion_sort(order, is_less);
    }
    let middle = order.len() / 2;
    sort(&mut order[..middle], is_less)?;
    sort(&mut order[middle..], is_less)?;
    merge(order, middle, is_less)
}

/// Merges the sorted runs before and after `middle`.
fn merge(order: &mut [usize], middle: usize, is_less: &impl Fn(usize, usize) -> Outcome<bool>) -> Outcome<()> {
    // Only the first run is copied: writing never overtakes reading in the second, and what is left of that is in
    // place.
    let first_run = order[..middle].to_vec();
    let mut read = middle;
    let mut write = 0;
    for left in first_run {
        while read < order.len() && is_less(order[read], left)? {
            order[write] = order[read];
            write += 1;
            read += 1;
        }
        order[write] = left;
        write += 1;
    }
    debug_assert_eq!(write, read);
    Ok(())
}

fn insertion_sort(order: &mut [usize], is_less: &impl Fn(usize, usize) -> Outcome<bool>) -> Outcome<()> {
    if order.len() < 2 {
        return Ok(());
    }
    let is_descending = is_less(order[1], order[0])?;
    let mut prefix = 2;
    while prefix < order.len() && is_less(order[prefix], order[prefix - 1])? == is_descending {
        prefix += 1;
    }
    if is_descending {
        order[..prefix].reverse();
    }

    for next in prefix..order.len() {
        let mut low = 0;
        let mut high = next;
        while low < high {
            let middle = low.midpoint(high);
            if is_less(order[next], order[middle])? {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        order[low..=next].rotate_right(1);
    }
    Ok(())
}
