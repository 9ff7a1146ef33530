//! The transfer functions that carry known bits and ranges forward through the integer statements.
//!
//! Each fact is computed where it is natural, bits for logic and ranges for division, and converted for the other.

/// Adds a transfer function of the two operands' facts for each statement.
macro_rules! of_operands {
    ($table:ident, $fact:ty: $($statement:ty => |$a:ident, $b:ident| $result:expr;)*) => {$(
        $table.on(|stmt: $statement, facts| {
            let $a: $fact = facts.of(stmt.lhs);
            let $b: $fact = facts.of(stmt.rhs);
            $result
        });
    )*};
}

mod known_bits;
mod ranges;

pub(super) use known_bits::KNOWN_BITS;
pub(super) use ranges::RANGES;
