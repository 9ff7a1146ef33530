//! Counts of bits.

use kirin_fold::prelude::*;

use crate::support::lanes::Bits;

/// Declares a statement whose meaning is the method `$count` of [`Int`].
macro_rules! count {
    ($(#[$meta:meta])* $name:ident, $count:ident) => {
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(pure, elementwise, format = "$input : type($input)")]
        #[statement(meaning = |Bits(bits): Bits| bits.$count().resize(64, UNSIGNED))]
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
    Count, ctpop
}

count! {
    /// The number of zeros above the highest set bit: the width, for 0.
    Clz, ctlz
}

count! {
    /// The number of zeros below the lowest set bit: the width, for 0.
    Ctz, cttz
}
