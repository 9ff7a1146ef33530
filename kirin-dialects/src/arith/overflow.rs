//! The flags that turn an integer overflow into poison.

use std::fmt;
use std::ops::BitAnd;

use kirin_fold::prelude::*;

/// `#arith.overflow<nsw, nuw>`: which overflows make a result poison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Overflow {
    /// No signed wrap.
    pub nsw: bool,
    /// No unsigned wrap.
    pub nuw: bool,
}

/// One of `Int`'s operations that give `None` if they wrap around. The flag is `is_signed`.
type Checked = fn(&Int, &Int, bool) -> Option<Int>;

impl Overflow {
    /// The result wraps around.
    pub const NONE: Self = Self { nsw: false, nuw: false };
    /// Signed overflow is poison.
    pub const NSW: Self = Self { nsw: true, nuw: false };
    /// Unsigned overflow is poison.
    pub const NUW: Self = Self { nsw: false, nuw: true };
    /// Either overflow is poison.
    pub const BOTH: Self = Self { nsw: true, nuw: true };

    /// Whether no flag is set.
    pub fn wraps(self) -> bool {
        self == Self::NONE
    }

    /// Those of the flags that the operation `checked` on `a` and `b` does not violate.
    fn kept_by(self, a: &Int, b: &Int, checked: Checked) -> Self {
        Self { nsw: self.nsw && checked(a, b, SIGNED).is_some(), nuw: self.nuw && checked(a, b, UNSIGNED).is_some() }
    }

    /// The same for two constants. No flag is kept if their lanes differ.
    pub(super) fn kept_by_constants(self, a: Const<'_>, b: Const<'_>, checked: Checked) -> Self {
        match (a.constant().splat(), b.constant().splat()) {
            (Some(a), Some(b)) => self.kept_by(&a, &b, checked),
            _ => Self::NONE,
        }
    }

    /// The result `wrapped` of an operation on `a` and `b`, or poison if that breaks a promise of these flags.
    #[inline(always)]
    pub(super) fn apply(self, a: &Int, b: &Int, wrapped: Int, checked: Checked) -> Option<Int> {
        let is_poison =
            (self.nsw && checked(a, b, SIGNED).is_none()) || (self.nuw && checked(a, b, UNSIGNED).is_none());
        if is_poison { None } else { Some(wrapped) }
    }
}

impl BitAnd for Overflow {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self { nsw: self.nsw && other.nsw, nuw: self.nuw && other.nuw }
    }
}

impl fmt::Display for Overflow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::NONE => "<none>",
            Self::NSW => "<nsw>",
            Self::NUW => "<nuw>",
            Self::BOTH => "<nsw, nuw>",
        })
    }
}

impl CustomAttr for Overflow {
    const NAME: &'static str = "arith.overflow";
    const SAMPLES_ARE_ALL: bool = true;

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        parser.expect("<")?;
        const KEYWORDS: [&str; 3] = ["none", "nsw", "nuw"];
        let mut flags = Self::NONE;
        loop {
            let keyword = KEYWORDS[parser.keyword(&KEYWORDS)?];
            flags.nsw |= keyword == "nsw";
            flags.nuw |= keyword == "nuw";
            if !parser.eat(",") {
                break;
            }
        }
        parser.expect(">")?;
        Ok(flags)
    }

    fn samples() -> Vec<Self> {
        vec![Self::NONE, Self::NSW, Self::NUW, Self::BOTH]
    }
}
