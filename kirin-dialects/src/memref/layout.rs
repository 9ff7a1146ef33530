//! Layouts by strides.

use std::fmt;

use kirin_core::Result;
use kirin_core::prelude::*;

use crate::support::maps::{AffineMap, Term};

/// `strided<[..], offset: ..>`: a cell lies at the offset plus each index times its stride. `None` is `?`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Strided {
    /// Where the first cell lies.
    pub offset: Option<i64>,
    /// How far apart the cells of each dimension lie.
    pub strides: Vec<Option<i64>>,
}

/// The product of two numbers that may be dynamic. Zero times anything is zero.
pub(super) fn times(a: Option<i64>, b: Option<i64>) -> Option<i64> {
    if a == Some(0) || b == Some(0) { Some(0) } else { a?.checked_mul(b?) }
}

/// The numbers, as a list in which none is dynamic.
pub(super) fn all_known(numbers: &[i64]) -> Vec<Option<i64>> {
    numbers.iter().copied().map(Some).collect()
}

/// Whether two lists can be the same when the program runs.
pub(super) fn agree(a: &[Option<i64>], b: &[Option<i64>]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_none() || b.is_none() || a == b)
}

impl Strided {
    /// The row-major layout, in which rows follow each other.
    pub(super) fn dense(sizes: &[Option<i64>]) -> Self {
        let mut strides = vec![Some(1); sizes.len()];
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = strides[dim].and_then(|stride| sizes[dim]?.checked_mul(stride));
        }
        Self { offset: Some(0), strides }
    }

    /// [`Self::dense`], for sizes that are all known.
    pub(super) fn dense_known(sizes: &[i64]) -> Self {
        Self::dense(&all_known(sizes))
    }

    /// The offset, then each of `sizes`, then each stride: the order of the results of `extract_strided_metadata`.
    pub(super) fn metadata(&self, sizes: &[Option<i64>]) -> Vec<Option<i64>> {
        [&[self.offset], sizes, &self.strides].concat()
    }

    /// The strides of a map that is linear in its dimensions: `d0 * s0 + d1 * 2 + s1` is `strided<[?, 2], offset: ?>`.
    pub(super) fn of_map(map: &AffineMap) -> Option<Self> {
        let [address] = map.results() else { return None };
        let mut layout = Self { offset: Some(address.constant), strides: vec![Some(0); map.dims()] };
        for (term, factor) in &address.terms {
            match term {
                Term::Dim(index) => layout.strides[*index] = Some(*factor),
                Term::Divided(_, parts) if parts.iter().any(|part| part.has_dims()) => return None,
                // (d + c) * s has the stride s, and adds c * s to the offset.
                Term::Product(parts) if parts.iter().any(|part| part.has_dims()) => {
                    let scaled = parts.iter().find(|part| part.has_dims())?;
                    let [(Term::Dim(index), _)] = scaled.terms[..] else { return None };
                    layout.strides[index] = None;
                    if scaled.constant != 0 {
                        layout.offset = None;
                    }
                }
                _ => layout.offset = None,
            }
        }
        Some(layout)
    }
}

impl fmt::Display for Strided {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |entry: &Option<i64>| entry.map_or("?".into(), |number| number.to_string());
        let offset = if self.offset == Some(0) { String::new() } else { format!(", offset: {}", show(&self.offset)) };
        write!(f, "<[{}]{offset}>", self.strides.iter().map(show).collect::<Vec<_>>().join(", "))
    }
}

impl CustomAttr for Strided {
    const NAME: &'static str = "strided";
    const IS_KEYWORD: bool = true;

    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.expect("<")?;
        let mut layout = Self { strides: parser.list("[", "]", parse_entry)?, offset: Some(0) };
        if parser.eat(",") {
            parser.expect("offset")?;
            parser.expect(":")?;
            layout.offset = parse_entry(parser)?;
        }
        parser.expect(">")?;
        Ok(layout)
    }
}

/// Reads a stride or an offset.
fn parse_entry(parser: &mut Parser<'_>) -> Result<Option<i64>> {
    if parser.eat("?") {
        return Ok(None);
    }
    let start = parser.mark();
    let number = parser.integer()?;
    if number == i64::MIN {
        parser.warn(start, "MLIR rejects a stride or an offset of -2^63, which is how it stores `?`");
    }
    Ok(Some(number))
}
