//! The lesser and the greater of two integers.

use kirin_fold::prelude::*;

use super::IntPredicate;

/// Declares the statement that gives its left operand if `$predicate` holds, with its rules. `$opposite` gives the
/// other.
macro_rules! extremum {
    ($(#[$meta:meta])* $name:ident, $folder:ident, $predicate:ident, $opposite:ident) => {
        binary! {
            $(#[$meta])*
            #[statement(commutative, cost = 2, meaning = Self::pick)]
            $name
        }

        impl $name {
            pub(super) const PREDICATE: IntPredicate = IntPredicate::$predicate;

            #[inline]
            fn pick(a: Int, b: Int) -> Int {
                let pick = if Self::PREDICATE.orders().less { Int::lesser } else { Int::greater };
                pick(&a, &b, Self::PREDICATE.is_signed())
            }
        }

        static $folder: StaticFolder<$name> = folder![
            ..poison_in_poison_out(),
            #[rule(name = "same", exact)]
            |x, x| x,
            // min(x, c) = x, if c is the greatest value of the type; and likewise for max.
            #[rule(name = "never_picked", exact)]
            |x, c @ Const| if c.all(|c: Int| $name::PREDICATE.always_holds_against(&c)) { x },
            // min(x, c) = c, if c is the least value of the type.
            #[rule(name = "always_picked")]
            |_, c @ Const| if c.all(|c: Int| $opposite::PREDICATE.always_holds_against(&c)) { c },
            // min(x, min(x, y)) = min(x, y)
            #[rule(name = "twice", exact)]
            |x, inner @ $name(x, _)| inner,
            // min(x, max(x, y)) = x
            #[rule(name = "absorb")]
            |x, $opposite(x, _)| x,
            // min(min(x, a), b) = min(x, min(a, b))
            #[rule(name = "merge_constants", exact)]
            |$name(x, a @ Const), b @ Const| $name::new(x, $name::new(a, b)),
        ];
    };
}

extremum! {
    /// The lesser, as signed numbers.
    #[statement(name = "minsi")]
    MinSI, MIN_SIGNED, Sle, MaxSI
}

extremum! {
    /// The greater, as signed numbers.
    #[statement(name = "maxsi")]
    MaxSI, MAX_SIGNED, Sge, MinSI
}

extremum! {
    /// The lesser, as unsigned numbers.
    #[statement(name = "minui")]
    MinUI, MIN_UNSIGNED, Ule, MaxUI
}

extremum! {
    /// The greater, as unsigned numbers.
    #[statement(name = "maxui")]
    MaxUI, MAX_UNSIGNED, Uge, MinUI
}

pub(super) static RULES: RuleSet =
    RuleSet::new("arith.min_max", &[&MIN_SIGNED, &MAX_SIGNED, &MIN_UNSIGNED, &MAX_UNSIGNED]);
