//! The body of a rule, in which an `if` without `else` and a `?` decline.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprClosure, ExprIf, ReturnType, Stmt};

use super::branches::unify;

/// Whether `tokens` hold one that is written `text`, at any depth.
pub fn contains(tokens: TokenStream, text: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => contains(group.stream(), text),
        other => other.to_string() == text,
    })
}

/// The statements of the body, and the span at which a wrong result is reported.
pub fn expand(closure: &ExprClosure, has_patterns: bool) -> (TokenStream, Span) {
    let (leading, last) = match &*closure.body {
        Expr::Block(block) if block.label.is_none() && block.attrs.is_empty() => split(&block.block.stmts),
        other => (&[][..], Some(other)),
    };
    let span = match &closure.output {
        ReturnType::Type(_, ty) => ty.span(),
        ReturnType::Default => {
            last.map(Spanned::span).or(leading.last().map(Spanned::span)).unwrap_or(closure.body.span())
        }
    };
    // A body with `return` or a stated type says for itself what it gives.
    let has = |text| contains(closure.body.to_token_stream(), text);
    let is_type_inferred = has_patterns && matches!(closure.output, ReturnType::Default) && !has("return");
    let may_decline = is_type_inferred && has("?");
    let unified = if is_type_inferred { last.and_then(unify) } else { None };
    let last = unified.as_ref().or(last);
    let answer = match last.and_then(guard) {
        Some(guarded) => guarded,
        None if may_decline => quote_spanned!(span=> ::core::option::Option::Some(#last)),
        None => quote!(#last),
    };
    (quote!(#(#leading)* #answer), span)
}

/// The statements of a block, and its tail expression.
fn split(statements: &[Stmt]) -> (&[Stmt], Option<&Expr>) {
    match statements {
        [leading @ .., Stmt::Expr(last, None)] => (leading, Some(last)),
        all => (all, None),
    }
}

/// `expr` as an `Option`, if it is a chain of `if`s with no `else` at its end.
fn guard(expr: &Expr) -> Option<TokenStream> {
    let Expr::If(ExprIf { if_token, cond, then_branch, else_branch, .. }) = expr else { return None };
    let otherwise = match else_branch {
        None => quote!(::core::option::Option::None),
        Some((_, next)) => guard(next)?,
    };
    let (leading, last) = split(&then_branch.stmts);
    let answer = match last {
        Some(last) => guard(last).unwrap_or_else(|| quote!(::core::option::Option::Some(#last))),
        None => quote!(),
    };
    let if_token = syn::Ident::new("if", if_token.span.resolved_at(Span::mixed_site()));
    Some(quote!(#if_token #cond { #(#leading)* #answer } else { #otherwise }))
}
