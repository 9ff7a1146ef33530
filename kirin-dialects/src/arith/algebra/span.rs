//! Half-open intervals of integers that may wrap around, like LLVM's `ConstantRange`.

use super::*;

/// The numbers from `start` up to but without `end`, wrapping around. It is neither empty nor full, so the two differ.
#[derive(Clone)]
pub struct Span {
    pub start: Int,
    pub end: Int,
}

impl Span {
    /// The `x` for which `predicate(x, bound)` holds, unless those are all or none.
    pub fn satisfying(predicate: IntPredicate, bound: Int) -> Option<Self> {
        // The least value is also one past the greatest.
        let least = Int::least(bound.width(), predicate.is_signed());
        let next = &bound + bound.like(1);
        let span = match predicate.orders() {
            Orders::LESS => Self { start: least, end: bound },
            Orders::EQUAL => Self { start: bound, end: next },
            Orders::AT_MOST => Self { start: least, end: next },
            Orders::GREATER => Self { start: next, end: least },
            Orders::DIFFERENT => Self { start: next, end: bound },
            _ => Self { start: bound, end: least },
        };
        (span.start != span.end).then_some(span)
    }

    /// All the other numbers.
    pub fn complement(self) -> Self {
        Self { start: self.end, end: self.start }
    }

    /// The `x` for which `x + c` is in this span.
    pub fn minus(&self, c: &Int) -> Self {
        Self { start: &self.start - c, end: &self.end - c }
    }

    /// How many numbers it holds.
    pub fn size(&self) -> Int {
        &self.end - &self.start
    }

    /// Whether it holds every number but `end`.
    pub fn is_all_but_one(&self) -> bool {
        (&self.start - &self.end).is_one()
    }

    pub fn contains(&self, number: &Int) -> bool {
        (number - &self.start).is_less(&self.size(), UNSIGNED)
    }

    /// The numbers that are in both, if they form one span.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let start = match (self.contains(&other.start), other.contains(&self.start)) {
            (true, false) => &other.start,
            (false, true) => &self.start,
            _ if self.start == other.start => &self.start,
            // They are disjoint, or overlap at both ends.
            _ => return None,
        };
        let size = (&self.end - start).lesser(&(&other.end - start), UNSIGNED);
        Some(Self { start: start.clone(), end: size + start })
    }

    /// The one comparison that tells whether `x` is in this span, if there is one.
    pub fn to_comparison(&self, x: Any) -> Option<Draft<CmpI>> {
        let compare = |orders: Orders, is_signed, bound: &Int| {
            Some(CmpI::new(orders.predicate(is_signed)?, x, x.like(bound.clone())))
        };
        if self.size().is_one() {
            return compare(Orders::EQUAL, UNSIGNED, &self.start);
        }
        if self.is_all_but_one() {
            return compare(Orders::DIFFERENT, UNSIGNED, &self.end);
        }
        // One bound is enough if the other lies outside what `x` can be.
        for is_signed in [UNSIGNED, SIGNED] {
            let splits_range = |bound| {
                x.range().least(is_signed).is_less(bound, is_signed)
                    && !x.range().most(is_signed).is_less(bound, is_signed)
            };
            match (splits_range(&self.start), splits_range(&self.end)) {
                (true, false) => return compare(Orders::AT_LEAST, is_signed, &self.start),
                (false, true) => return compare(Orders::LESS, is_signed, &self.end),
                _ => {}
            }
        }
        None
    }
}
