//! How a Python type is written.

use std::fmt;

use kirin_core::prelude::*;

use super::PyType;

const WORDS: [(&str, PyType); 10] = [
    ("Any", PyType::Any),
    ("Bottom", PyType::Bottom),
    ("bool", PyType::Bool),
    ("int", PyType::Int),
    ("float", PyType::Float),
    ("str", PyType::Str),
    ("range", PyType::Range),
    ("slice", PyType::Slice),
    ("None", PyType::None),
    ("Unbound", PyType::Unbound),
];

impl PyType {
    /// The type as Python would write it, without the angle brackets of `Display`.
    pub fn name(&self) -> String {
        let list = |types: &[Self], separator: &str| types.iter().map(Self::name).collect::<Vec<_>>().join(separator);
        match self {
            Self::List(item) => format!("list[{}]", item.name()),
            Self::Tuple(items, rest) if **rest == Self::Bottom => format!("tuple[{}]", list(items, ", ")),
            Self::Tuple(items, rest) => {
                format!("tuple[{}{}*{}]", list(items, ", "), if items.is_empty() { "" } else { ", " }, rest.name())
            }
            Self::Union(members) => list(members, " | "),
            Self::Class(name) => format!("class {}", Text::from(&**name)),
            Self::Var(name) => format!("var {}", Text::from(&**name)),
            _ => WORDS.iter().find(|(_, ty)| ty == self).map_or("", |(word, _)| word).to_owned(),
        }
    }

    pub(super) fn parse_union(parser: &mut Parser<'_>) -> Result<Self, Error> {
        let mut members = vec![Self::parse_member(parser)?];
        while parser.eat("|") {
            members.push(Self::parse_member(parser)?);
        }
        Ok(Self::union(members))
    }

    fn parse_member(parser: &mut Parser<'_>) -> Result<Self, Error> {
        if let Some((_, ty)) = WORDS.into_iter().find(|(word, _)| parser.eat(word)) {
            return Ok(ty);
        }
        // Each part in the brackets, with whether a `*` marks it as the rest of a tuple.
        let parts =
            |parser: &mut Parser<'_>| parser.list("[", "]", |parser| Ok((parser.eat("*"), Self::parse_union(parser)?)));
        Ok(match parser.keyword(&["list", "tuple", "class", "var"]).map_err(|_| parser.expected("a Python type"))? {
            0 => Self::list(Self::union(parts(parser)?.into_iter().map(|(_, item)| item))),
            1 => {
                let mut parts = parts(parser)?.into_iter().peekable();
                let fixed =
                    std::iter::from_fn(|| parts.next_if(|(is_rest, _)| !is_rest)).map(|(_, item)| item).collect();
                Self::Tuple(fixed, Self::union(parts.map(|(_, item)| item)).into())
            }
            2 => Self::class(&parser.string()?.to_str_lossy()),
            _ => Self::var(&parser.string()?.to_str_lossy()),
        })
    }
}

impl fmt::Display for PyType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.name())
    }
}
