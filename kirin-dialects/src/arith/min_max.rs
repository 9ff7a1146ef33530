//! The lesser and the greater of two integers.

use kirin_fold::prelude::*;

use super::IntPredicate;

/// Declares the statement that gives its left operand if `$predicate` holds, with its rules. `$opposite` gives the other.
macro_rules! extremum {
    ($(#[$meta:meta])* $name:ident, $folder:ident, $predicate:ident, $opposite:ident) => {
        binary! {
            $(#[$meta])*
            #[statement(commutative, cost = 2, meaning = Self::pick)]
            $name
        }

        impl $name {
            pub(super) const PREDICATE: IntPredicate = IntPredicate::$predicate;

            pub(super) fn pick(a: Int, b: Int) -> Int {
                if Self::PREDICATE.holds(&a, &b) { a } else { b }
            }
        }

        pub(super) static $folder: StaticFolder<$name> = folder![
            ..poison_in_poison_out(),
            #[rule(name = "same", exact)]
            |x: Any, y: Any| (x == y).then_some(x),
            #[rule(name = "never_picked", exact)]
            |x: Any, c: Const| c.all(|c: Int| $name::PREDICATE.always_holds_against(&c)).then_some(x),
            #[rule(name = "always_picked")]
            |_: Any, c: Const| c.all(|c: Int| $opposite::PREDICATE.always_holds_against(&c)).then_some(c),
            #[rule(name = "twice", exact)]
            |x: Any, Def(inner): Def<$name>| (inner.lhs == x).then_some(inner.result),
            #[rule(name = "absorb")]
            |x: Any, Def(inner): Def<$opposite>| (inner.lhs == x).then_some(x),
            #[rule(name = "merge_constants", exact)]
            |Of(_, (x, a)): Of<$name, (Any, Const)>, b: Const| Some($name::new(x, a.zip(b, $name::pick)?)),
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
