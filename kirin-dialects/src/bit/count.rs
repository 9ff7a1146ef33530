//! Counts of bits.

use kirin_fold::prelude::*;

use crate::support::lanes::Bits;

/// Declares a statement whose meaning is the method `$count` of [`Int`].
macro_rules! count {
    ($(#[$meta:meta])* $name:ident, $count:ident) => {
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(pure, elementwise, format = "$input : type($input)")]
        #[statement(meaning = |Bits(bits): Bits| Int::new(64, bits.$count().into()))]
        $(#[$meta])*
        pub struct $name {
            /// The bits.
            #[operand(T: BitsLike)]
            pub input: Value,
            /// An `index` for each lane.
            #[result(= T.with_element(Type::INDEX))]
            pub result: Value,
        }
    };
}

count! {
    /// The number of bits that are set.
    Count, count_ones
}

count! {
    /// The number of zeros above the highest set bit: the width, for 0.
    Clz, leading_zeros
}

count! {
    /// The number of zeros below the lowest set bit: the width, for 0.
    Ctz, trailing_zeros
}
