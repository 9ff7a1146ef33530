//! The types that MLIR infers for views, and demands exactly.
//!
//! Our verifier accepts any type that a view can have when the program runs. So these serve the warnings, and the
//! rewrites, which must build only what MLIR accepts.

use kirin_core::Attribute;

use super::layout::times;
use super::{MemRef, Strided};
use crate::support::maps::AffineMap;

/// Whether MLIR takes the layout for the identity, as it does `strided<[1]>` and a map that ignores its symbols.
pub(super) fn has_identity_layout(ty: &MemRef) -> bool {
    let Some(layout) = ty.layout() else { return true };
    match AffineMap::from_attr(layout) {
        Some(map) => map.results() == AffineMap::identity(map.dims()).results(),
        None => Strided::from_attr(layout) == Some(Strided { offset: Some(0), strides: vec![Some(1)] }),
    }
}

/// The strides that MLIR reads off a type. Without a layout, it knows none further out than an empty dimension.
pub(super) fn layout(ty: &MemRef) -> Option<Strided> {
    if ty.layout().is_some() {
        return ty.strided();
    }
    let sizes: Vec<Option<i64>> = ty.sizes()?.iter().map(|size| size.filter(|&size| size > 0)).collect();
    Some(Strided::dense(&sizes))
}

/// The layout of a subview, before dimensions are dropped.
pub(super) fn subview(source: &MemRef, offsets: &[Option<i64>], steps: &[Option<i64>]) -> Option<Strided> {
    let outer = layout(source)?;
    let mut offset = outer.offset;
    for (&start, &stride) in offsets.iter().zip(&outer.strides) {
        offset = offset.zip(times(start, stride)).and_then(|(offset, shift)| offset.checked_add(shift));
    }
    let strides = steps.iter().zip(outer.strides).map(|(&step, stride)| times(step, stride)).collect();
    Some(Strided { offset, strides })
}

/// The strides that MLIR expects of a subview with `kept` of those in `full`, if it can tell which dimensions are
/// dropped. It goes by how often each stride occurs, and drops the earliest dimensions of size 1 that have a stride too
/// many.
pub(super) fn reduced_strides(
    sizes: &[Option<i64>],
    full: &[Option<i64>],
    kept: &[Option<i64>],
) -> Option<Vec<Option<i64>>> {
    let occurrences = |list: &[Option<i64>], stride| list.iter().filter(|&&entry| entry == stride).count();
    // If every dimension of size 1 is dropped, the strides need not tell which.
    let drops_all = occurrences(sizes, Some(1)) + kept.len() == sizes.len();
    let mut expected = Vec::new();
    for (dim, (&size, &stride)) in sizes.iter().zip(full).enumerate() {
        // How often the result would have this stride, if no further dimension were dropped.
        let left = occurrences(&expected, stride) + occurrences(&full[dim..], stride);
        if size != Some(1) || (!drops_all && left == occurrences(kept, stride)) {
            expected.push(stride);
        } else if !drops_all && left < occurrences(kept, stride) {
            return None;
        }
    }
    (expected.len() == kept.len()).then_some(expected)
}

/// The type of `source` with its dimensions split into `groups` of `sizes`.
pub(super) fn expanded(source: &MemRef, groups: &[Vec<i64>], sizes: &[Option<i64>]) -> Option<MemRef> {
    let result = source.resized(sizes.to_vec());
    if has_identity_layout(source) {
        return Some(result.with_layout(&AffineMap::identity(0)));
    }
    let outer = layout(source)?;
    let mut strides = vec![Some(1); sizes.len()];
    for (group, mut stride) in groups.iter().zip(outer.strides) {
        for &dim in group.iter().rev() {
            strides[dim as usize] = stride;
            stride = times(stride, sizes[dim as usize]);
        }
    }
    Some(result.with_layout(&Strided { strides, ..outer }))
}

/// The product of the `sizes` in each of `groups`. It is dynamic if one of them is, or if it overflows.
pub(super) fn collapsed_sizes(sizes: &[Option<i64>], groups: &[Vec<i64>]) -> Vec<Option<i64>> {
    let product = |group: &Vec<i64>| group.iter().try_fold(1i64, |all, &dim| all.checked_mul(sizes[dim as usize]?));
    groups.iter().map(product).collect()
}

/// The type of `source` with each of `groups` joined; `None` if the rows of one are known not to follow each other.
pub(super) fn collapsed(source: &MemRef, groups: &[Vec<i64>]) -> Option<MemRef> {
    let sizes = source.sizes()?;
    let result = source.resized(collapsed_sizes(sizes, groups));
    if has_identity_layout(source) {
        return Some(result.with_layout(&AffineMap::identity(0)));
    }
    let outer = layout(source)?;
    let mut strides = Vec::new();
    for group in groups {
        let first = *group.first()? as usize;
        let last = *group.last()? as usize;
        // The stride of a dimension of size 1 means nothing, and a dynamic size may be 1.
        let innermost = (first..=last).rfind(|&dim| sizes[dim] != Some(1)).unwrap_or(first);
        let stride = if sizes[innermost].is_some() || innermost == first { outer.strides[innermost] } else { None };
        let mut expected = stride;
        for dim in (first..last).rev() {
            expected = times(expected, sizes[dim + 1]);
            if sizes[dim] != Some(1) && expected.zip(outer.strides[dim]).is_some_and(|(a, b)| a != b) {
                return None;
            }
        }
        strides.push(stride);
    }
    Some(result.with_layout(&Strided { strides, ..outer }))
}

/// The message for a result of type `given`, unless that is the `expected` one.
pub(super) fn expect(given: &MemRef, expected: Option<MemRef>) -> Result<(), String> {
    match expected {
        Some(expected) if expected == *given => Ok(()),
        Some(expected) => Err(format!("MLIR needs its result to be a `memref{expected}`")),
        None => Err("MLIR rejects the layout of its source".into()),
    }
}
