//! What the parameters of a rule say, read from Rust's own syntax for patterns.

use proc_macro2::Span;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Error, Expr, ExprLit, Ident, Lit, LitInt, Member, Pat, PatIdent, PatStruct, PatTuple, PatTupleStruct, Path, Result,
    Type,
};

use super::fields::{is_rust_pattern, is_variant};

/// The matchers that a table of patterns tests for itself. Any other costs its rule a closure.
pub const CONSTANTS: [&str; 9] =
    ["Const", "ConstOrPoison", "Zero", "Zeros", "One", "Ones", "Poison", "AnyPoison", "Splat"];

pub enum Parameter {
    Pattern(Pattern),
    Typed(Pat, Type),
    /// `Op(name)`: the statement itself.
    Op(Pat),
    /// `name @ Build`.
    Build(Ident, Path),
    /// `Sibling(pattern)`: a second root.
    Sibling(Path, Pattern),
}

pub struct Pattern {
    /// What stands before each `@`.
    pub names: Vec<PatIdent>,
    pub is_sole: bool,
    pub kind: Kind,
}

pub enum Kind {
    Any,
    /// A matcher, and the pattern that its value is bound to.
    Matcher {
        path: Path,
        value: Option<Pat>,
        is_constant: bool,
    },
    /// An integer without a name.
    Number(LitInt),
    Compound(Compound),
    /// In a field, a pattern for a value that is no operand.
    Rust(Pat),
    /// Any number of operands, each of which matches the pattern.
    Rest(Option<Box<Pattern>>),
}

/// `T(..)` or `T { .. }`, where `T` is a statement or a matcher.
pub struct Compound {
    pub path: Path,
    pub parts: Vec<Pattern>,
    /// The field of each part, unless they go by position.
    pub members: Option<Vec<Member>>,
}

impl Compound {
    /// If not, its parts can only be patterns for the operands of a statement.
    pub fn may_be_matcher(&self) -> bool {
        let parts = match &self.parts[..] {
            [leading @ .., Pattern { kind: Kind::Rest(None), names, .. }] if names.is_empty() => leading,
            all => all,
        };
        self.members.is_some() || !parts.iter().any(Pattern::needs_operand)
    }
}

pub fn is_name(ident: &Ident) -> bool {
    !ident.unraw().to_string().starts_with(char::is_uppercase)
}

fn only_field(call: &PatTupleStruct) -> Result<&Pat> {
    if call.elems.len() != 1 {
        return Err(Error::new_spanned(&call.path, "this takes one pattern in its parentheses"));
    }
    Ok(&call.elems[0])
}

pub fn number_matcher(number: &LitInt) -> Result<Path> {
    let value: i128 = number.base10_parse()?;
    Ok(syn::parse_quote_spanned!(number.span()=> ::kirin_fold::Number<{ #value }>))
}

impl Parameter {
    /// Whether it neither tests nor shows anything of the operands.
    pub fn is_blind(&self) -> bool {
        match self {
            Self::Pattern(Pattern { names, is_sole: false, kind: Kind::Any }) => names.is_empty(),
            Self::Build(..) => true,
            _ => false,
        }
    }

    pub fn parse(pat: &Pat) -> Result<Self> {
        Ok(match pat {
            Pat::Type(typed) => Self::Typed((*typed.pat).clone(), (*typed.ty).clone()),
            Pat::TupleStruct(call) if call.path.is_ident("Op") => Self::Op(only_field(call)?.clone()),
            Pat::TupleStruct(call) if call.path.is_ident("Sibling") => match Pattern::parse(only_field(call)?)? {
                pattern @ Pattern { kind: Kind::Compound(_), is_sole: false, .. } => {
                    Self::Sibling(call.path.clone(), pattern)
                }
                _ => {
                    return Err(Error::new_spanned(
                        &call.elems,
                        "a sibling is a statement, as in `Sibling(Mul(x, b))`",
                    ));
                }
            },
            other => match Pattern::parse(other)? {
                Pattern { kind: Kind::Matcher { path, value: Some(Pat::Ident(name)), .. }, .. }
                    if path.is_ident("Build") =>
                {
                    Self::Build(name.ident, path)
                }
                pattern => Self::Pattern(pattern),
            },
        })
    }
}

impl Pattern {
    fn new(kind: Kind) -> Self {
        Self { names: Vec::new(), is_sole: false, kind }
    }

    fn matcher(path: &Path, value: Option<&Pat>) -> Self {
        let is_constant = path.segments.len() == 1 && CONSTANTS.iter().any(|name| path.segments[0].ident == name);
        if path.is_ident("Any") {
            return Self::new(Kind::Any);
        }
        Self::new(Kind::Matcher { path: path.clone(), value: value.cloned(), is_constant })
    }

    fn statement(path: Path, operands: impl IntoIterator<Item = Pat>) -> Result<Self> {
        let parts = operands.into_iter().map(|operand| Self::parse(&operand)).collect::<Result<_>>()?;
        Ok(Self::new(Kind::Compound(Compound { path, parts, members: None })))
    }

    fn with_fields(pat: &PatStruct) -> Result<Self> {
        let mut parts = Vec::new();
        for field in &pat.fields {
            let inner = &*field.pat;
            parts.push(if is_rust_pattern(inner) { Self::new(Kind::Rust(inner.clone())) } else { Self::parse(inner)? });
        }
        let members = Some(pat.fields.iter().map(|field| field.member.clone()).collect());
        Ok(Self::new(Kind::Compound(Compound { path: pat.path.clone(), parts, members })))
    }

    /// Whether it can match nothing but operands. A name or an integer suits any field.
    pub fn needs_operand(&self) -> bool {
        self.is_sole || !matches!(self.kind, Kind::Any | Kind::Number(_) | Kind::Rust(_))
    }

    /// Where it is written, if it matches only integers.
    pub fn integer_span(&self) -> Option<Span> {
        match &self.kind {
            Kind::Number(number) => Some(number.span()),
            Kind::Matcher { path, .. } if path.is_ident("Splat") => Some(path.span()),
            _ => None,
        }
    }

    fn parse(pat: &Pat) -> Result<Self> {
        Ok(match pat {
            Pat::Wild(_) => Self::new(Kind::Any),
            Pat::Rest(_) => Self::new(Kind::Rest(None)),
            Pat::Paren(inner) => Self::parse(&inner.pat)?,
            Pat::Ident(name) if name.subpat.is_none() && !is_name(&name.ident) => {
                Self::matcher(&name.ident.clone().into(), None)
            }
            Pat::Ident(name) => {
                let mut pattern = match &name.subpat {
                    Some((_, inner)) => Self::parse(inner)?,
                    None => Self::new(Kind::Any),
                };
                let name = PatIdent { subpat: None, ..name.clone() };
                match &mut pattern.kind {
                    Kind::Matcher { value: value @ None, .. } => *value = Some(Pat::Ident(name)),
                    Kind::Number(number) => {
                        let path = number_matcher(number)?;
                        pattern.kind = Kind::Matcher { path, value: Some(Pat::Ident(name)), is_constant: true };
                    }
                    _ => pattern.names.push(name),
                }
                pattern
            }
            Pat::Path(path) if is_variant(&path.path) => {
                let message = "this stands where an operand does; match an attribute by its name, as in `Cmp { predicate: Eq, lhs, rhs }`";
                return Err(Error::new_spanned(path, message));
            }
            Pat::Path(path) => Self::matcher(&path.path, None),
            Pat::Struct(fields) => Self::with_fields(fields)?,
            Pat::TupleStruct(call) if call.path.is_ident("Sole") => {
                Self { is_sole: true, ..Self::parse(only_field(call)?)? }
            }
            Pat::TupleStruct(call) if call.path.is_ident("Rest") => {
                Self::new(Kind::Rest(Some(Box::new(Self::parse(only_field(call)?)?))))
            }
            // No statement is generic.
            Pat::TupleStruct(call)
                if call.path.is_ident("Splat") || call.path.segments.iter().any(|part| !part.arguments.is_none()) =>
            {
                Self::matcher(&call.path, Some(pat))
            }
            Pat::TupleStruct(call) => Self::statement(call.path.clone(), call.elems.clone())?,
            Pat::Slice(pieces) => {
                let cast = syn::parse_quote_spanned!(pieces.bracket_token.span.join()=> ::kirin_core::builtin::UnrealizedConversionCast);
                Self::statement(cast, pieces.elems.clone())?
            }
            Pat::Lit(ExprLit { lit: Lit::Int(number), .. }) if number.suffix().is_empty() => {
                Self::new(Kind::Number(number.clone()))
            }
            Pat::Lit(_) => {
                return Err(Error::new_spanned(
                    pat,
                    "only a plain integer is a pattern; for another constant, test `Splat::<T>(c)`",
                ));
            }
            Pat::Or(_) => {
                return Err(Error::new_spanned(pat, "alternatives cannot stand here; write a `matcher!` for them"));
            }
            _ => {
                let forms = "a pattern is a name, `_`, a matcher, `Statement(..)`, `name @ pattern` or `..`";
                return Err(Error::new_spanned(pat, forms));
            }
        })
    }

    /// Lists the names that it binds, and whether each stands alone.
    fn list_names<'a>(&'a self, list: &mut Vec<(&'a Ident, bool)>) {
        list.extend(self.names.iter().map(|name| (&name.ident, matches!(self.kind, Kind::Any))));
        match &self.kind {
            // The name of a field is the user's own, whatever it sounds like.
            Kind::Compound(Compound { parts, members: Some(_), .. }) => {
                for part in parts {
                    let first = list.len();
                    part.list_names(list);
                    for (_, is_alone) in list[first..].iter_mut().take(part.names.len()) {
                        *is_alone = false;
                    }
                }
            }
            Kind::Compound(Compound { parts, .. }) => {
                for part in parts {
                    part.list_names(list);
                }
            }
            Kind::Rest(Some(each)) => each.list_names(list),
            Kind::Matcher { value: Some(Pat::Ident(name)), .. } => list.push((&name.ident, false)),
            _ => {}
        }
    }
}

/// Calls `rename` on each name that an ordinary Rust pattern binds.
pub fn each_name(pat: &mut Pat, rename: &mut impl FnMut(&mut Ident)) {
    match pat {
        Pat::Ident(name) if is_name(&name.ident) => {
            rename(&mut name.ident);
            if let Some((_, inner)) = &mut name.subpat {
                each_name(inner, rename);
            }
        }
        Pat::Paren(inner) => each_name(&mut inner.pat, rename),
        Pat::Tuple(PatTuple { elems, .. }) | Pat::TupleStruct(PatTupleStruct { elems, .. }) => {
            for inner in elems {
                each_name(inner, rename);
            }
        }
        Pat::Struct(fields) => {
            for field in &mut fields.fields {
                let before = field.pat.to_token_stream().to_string();
                each_name(&mut field.pat, rename);
                // The shorthand `S { x }` must become `S { x: renamed }`.
                if field.pat.to_token_stream().to_string() != before {
                    field.colon_token.get_or_insert_default();
                }
            }
        }
        _ => {}
    }
}

/// The name that `pat` is, if it binds a whole value that cannot change afterwards.
pub fn plain_name(pat: &Pat) -> Option<&Ident> {
    match pat {
        Pat::Ident(PatIdent { ident, by_ref: None, mutability: None, subpat: None, .. }) if is_name(ident) => {
            Some(ident)
        }
        _ => None,
    }
}

/// Refuses `zero` for `Zero`, which would match anything.
pub fn check_names(parameters: &[Parameter], body: &Expr) -> Result<()> {
    let mut names = Vec::new();
    for parameter in parameters {
        if let Parameter::Pattern(pattern) | Parameter::Sibling(_, pattern) = parameter {
            pattern.list_names(&mut names);
        }
    }
    for &(name, _) in names.iter().filter(|(_, is_alone)| *is_alone) {
        let text = name.unraw().to_string();
        let is_used = names.iter().filter(|(other, _)| *other == name).count() > 1
            || super::body::contains(body.to_token_stream(), &name.to_string());
        let meant =
            CONSTANTS.iter().find(|matcher| matcher.to_lowercase() == text.replace('_', "") && !text.starts_with('_'));
        if let Some(matcher) = meant
            && !is_used
        {
            let message =
                format!("`{name}` is a name, so it matches anything; write `{matcher}` for the matcher, or `_`");
            return Err(Error::new_spanned(name, message));
        }
    }
    Ok(())
}
