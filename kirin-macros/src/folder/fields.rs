//! The fields of a pattern `T { .. }`. Each is a pattern for an operand, or an ordinary Rust pattern for a value of
//! another type.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{ExprLit, Ident, Lit, Member, Pat, Path};

use super::pattern::{CONSTANTS, Compound, Kind, is_name};
use super::table::option;

/// Whether `path` is written as an enum's variant is: `Kind::And`, or `Some`.
pub fn is_variant(path: &Path) -> bool {
    let owner = path.segments.iter().rev().nth(1);
    owner.is_some_and(|owner| !is_name(&owner.ident)) || ["Some", "Ok", "Err"].iter().any(|name| path.is_ident(name))
}

/// Whether, in a field, `pat` is left to Rust. A name and an integer are not, since they also suit an operand.
pub fn is_rust_pattern(pat: &Pat) -> bool {
    match pat {
        Pat::Wild(_) | Pat::Lit(ExprLit { lit: Lit::Int(_), .. }) => false,
        Pat::Ident(name) => match &name.subpat {
            Some((_, inner)) => is_rust_pattern(inner),
            None => !is_name(&name.ident) && name.ident != "Any" && CONSTANTS.iter().all(|own| name.ident != own),
        },
        Pat::Paren(inner) => is_rust_pattern(&inner.pat),
        Pat::Or(either) => either.cases.iter().all(is_rust_pattern),
        Pat::Path(path) => path.path.segments.iter().all(|segment| segment.arguments.is_none()),
        Pat::TupleStruct(call) => is_variant(&call.path),
        Pat::Struct(fields) => is_variant(&fields.path),
        _ => true,
    }
}

/// The alternatives that `pat` has at its top, without their names and parentheses.
fn cases(pat: &Pat) -> Vec<&Pat> {
    match pat {
        Pat::Ident(name) if let Some((_, inner)) = &name.subpat => cases(inner),
        Pat::Paren(inner) => cases(&inner.pat),
        Pat::Or(either) => either.cases.iter().flat_map(cases).collect(),
        other => vec![other],
    }
}

pub fn is_slice(pat: &Pat) -> bool {
    cases(pat).iter().all(|case| matches!(case, Pat::Slice(_)))
}

/// The variants and constants that `pat` names without a path.
pub fn bare_variants(pat: &Pat) -> Vec<&Ident> {
    let mut variants = Vec::new();
    for case in cases(pat) {
        match case {
            Pat::Ident(name) if !is_name(&name.ident) && name.ident != "None" => variants.push(&name.ident),
            Pat::TupleStruct(call) => variants.extend(call.elems.iter().flat_map(bare_variants)),
            _ => {}
        }
    }
    variants
}

/// If `pat` only lists keywords, a function that tells whether a statement has one of them. The index of rules
/// calls it.
fn keyword_test(path: &Path, member: &Member, pat: &Pat) -> Option<TokenStream> {
    let keywords = cases(pat);
    let is_keyword =
        |case: &&Pat| matches!(case, Pat::Ident(_) | Pat::Path(_) | Pat::Lit(ExprLit { lit: Lit::Bool(_), .. }));
    if !keywords.iter().all(is_keyword) {
        return None;
    }
    Some(quote! {
        |parts| match ::kirin_fold::__private::read::<#path, _>(parts) {
            ::core::option::Option::Some(statement) => ::core::matches!(statement.#member, #(#keywords)|*),
            ::core::option::Option::None => true,
        }
    })
}

/// A `FieldPattern` for each part of `compound`, if they are named.
pub fn describe(compound: &Compound) -> Option<Vec<TokenStream>> {
    let path = &compound.path;
    let mut fields = Vec::new();
    for (member, part) in compound.members.as_ref()?.iter().zip(&compound.parts) {
        let name = match member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(position) => position.index.to_string(),
        };
        let needs_operand = part.needs_operand();
        let test = option(if let Kind::Rust(pat) = &part.kind { keyword_test(path, member, pat) } else { None });
        fields.push(quote_spanned! {member.span()=>
            ::kirin_fold::__private::FieldPattern::new::<#path, _>(#name, #needs_operand, #test)
        });
    }
    Some(fields)
}
