//! The flags that loosen float arithmetic, and what a float statement may give.

use std::fmt;
use std::ops::{BitAnd, BitOr};

use kirin_core::meaning::{AnySign, Either};
use kirin_core::prelude::*;

/// `#arith.fastmath<nnan,ninf>`: what a float statement may assume.
///
/// `nnan` and `ninf` make it poison if an operand or the result is such a value, and `nsz` leaves the sign of a zero
/// result open, at each of its uses. The other flags allow results that are only close; no rule of `arith` relies on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FastMath(u8);

/// The keyword of each bit, from the lowest up, and then those for all and for none.
const NAMES: [&str; 9] = ["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "fast", "none"];

/// What a statement may give: on the left one float, or `None` for poison; on the right a zero of either sign.
pub(crate) type Allowed = Either<Option<Float>, AnySign>;

impl FastMath {
    /// IEEE 754, strictly.
    pub const NONE: Self = Self(0);
    /// Sums and products may be regrouped.
    pub const REASSOC: Self = Self(1);
    /// There are no NaNs.
    pub const NNAN: Self = Self(2);
    /// There are no infinities.
    pub const NINF: Self = Self(4);
    /// The sign of a zero does not matter.
    pub const NSZ: Self = Self(8);
    /// A division may use the reciprocal.
    pub const ARCP: Self = Self(16);
    /// Statements may be fused.
    pub const CONTRACT: Self = Self(32);
    /// Functions may be approximated.
    pub const AFN: Self = Self(64);
    /// All of them.
    pub const FAST: Self = Self(127);

    /// Whether it has every flag of `flags`.
    pub fn contains(self, flags: Self) -> bool {
        self & flags == flags
    }

    /// Whether the flags rule out `float`.
    pub(crate) fn forbids(self, float: Float) -> bool {
        (self.contains(Self::NNAN) && float.is_nan()) || (self.contains(Self::NINF) && float.is_infinite())
    }

    /// What a statement may give where IEEE 754 gives `result`.
    pub(crate) fn allow(self, inputs: &[Float], result: Float) -> Allowed {
        if inputs.iter().any(|&input| self.forbids(input)) || self.forbids(result) {
            Either::Left(None)
        } else if self.contains(Self::NSZ) && result.is_zero() {
            Either::Right(AnySign(result))
        } else {
            Either::Left(Some(result))
        }
    }
}

impl BitAnd for FastMath {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for FastMath {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Display for FastMath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NONE => f.write_str("<none>"),
            Self::FAST => f.write_str("<fast>"),
            _ => {
                let set: Vec<&str> =
                    (0..7).filter(|&bit| self.contains(Self(1 << bit))).map(|bit| NAMES[bit]).collect();
                write!(f, "<{}>", set.join(","))
            }
        }
    }
}

impl CustomAttr for FastMath {
    const NAME: &'static str = "arith.fastmath";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        parser.expect("<")?;
        let mut flags = Self::NONE;
        for position in parser.separated(|parser| parser.keyword(&NAMES))? {
            let flag = match NAMES[position] {
                "fast" => Self::FAST,
                "none" => Self::NONE,
                _ => Self(1 << position),
            };
            flags = flags | flag;
        }
        parser.expect(">")?;
        Ok(flags)
    }

    /// Every mix of the flags that change a meaning.
    fn samples() -> Vec<Self> {
        // `nnan`, `ninf` and `nsz` are the three bits above the lowest.
        let mixes = (0..8).map(|bits| Self(bits << 1));
        let others = [Self::REASSOC, Self::REASSOC | Self::NSZ, Self::ARCP, Self::CONTRACT, Self::AFN, Self::FAST];
        mixes.chain(others).collect()
    }
}

/// Tells the rule checker that a statement's flags allow a result that is only close.
pub(crate) const APPROXIMATE: traits::Approximate = traits::Approximate(|stmt| {
    let loose = FastMath::REASSOC | FastMath::ARCP | FastMath::CONTRACT | FastMath::AFN;
    stmt.attribute::<FastMath>("fastmath").is_some_and(|flags| flags & loose != FastMath::NONE)
});
