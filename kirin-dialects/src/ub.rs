//! The `ub` dialect: poison and undefined behaviour, as LLVM has them.

use kirin_fold::prelude::*;

/// The `ub` dialect.
#[dialect(name = "ub", statements(Poison, Unreachable), attributes(PoisonAttr))]
#[derive(Clone, Copy, Debug)]
pub struct Ub;

/// `#ub.poison`: the only sort of poison that has a meaning here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PoisonAttr;

impl std::fmt::Display for PoisonAttr {
    /// It has no parameters, so nothing follows its name.
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Ok(())
    }
}

impl CustomAttr for PoisonAttr {
    const NAME: &'static str = "ub.poison";

    fn parse(_: &mut Parser<'_>) -> Result<Self, Error> {
        Ok(Self)
    }
}

/// A value that a rewrite may replace by any other.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(poison, format = "attr-dict (<$value>)? : type($result)")]
pub struct Poison {
    /// The sort of poison.
    #[attribute(default)]
    pub value: PoisonAttr,
    /// Poison, in every lane.
    #[result]
    pub result: Value,
}

/// Ends a block that must never be reached.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(terminator, format = "", meaning = || Err::<(), _>(Fault::undefined("`ub.unreachable` was reached")))]
pub struct Unreachable {}
