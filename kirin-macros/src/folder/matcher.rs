//! `matcher!`: a matcher that is any of several patterns.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Ident, Lifetime, Pat, Result, Token};

use super::matching::{Matching, local};
use super::pattern::{Kind, Parameter, Pattern, check_names};

struct Case {
    parameter: Parameter,
    guard: Option<Expr>,
    result: Expr,
}

fn cases(input: ParseStream<'_>) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    while !input.is_empty() {
        let parameters = match Pat::parse_multi(input)? {
            pat if input.parse::<Option<Token![:]>>()?.is_some() => vec![Parameter::Typed(pat, input.parse()?)],
            Pat::Or(alternatives) => alternatives.cases.iter().map(Parameter::parse).collect::<Result<_>>()?,
            pat => vec![Parameter::parse(&pat)?],
        };
        let guard: Option<Expr> =
            if input.parse::<Option<Token![if]>>()?.is_some() { Some(input.parse()?) } else { None };
        input.parse::<Token![=>]>()?;
        let result: Expr = input.parse()?;
        check_names(&parameters, &syn::parse_quote!((#result, #guard)))?;
        cases.extend(parameters.into_iter().map(|parameter| Case {
            parameter,
            guard: guard.clone(),
            result: result.clone(),
        }));
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(cases)
}

/// The code that tries one case, and the function that describes it.
fn case(Case { parameter, guard, result }: &Case) -> Result<(TokenStream, TokenStream)> {
    let [cursor, then, next, matched] = ["cursor", "then", "next", "matched"].map(local);
    let matching = Matching::of_case(parameter)?;
    let (answer, describe) = match parameter {
        Parameter::Typed(_, ty) => (quote!(#result), quote!(<#ty as ::kirin_fold::Matcher<'_, ()>>::describe)),
        _ => {
            let steps = matching.first_steps();
            (quote!(::core::option::Option::<Self>::from(#result)), quote!(|patterns| patterns.add_steps(#steps)))
        }
    };
    let guard = guard.iter();
    let code = matching.around(&quote! {
        let #matched = ::kirin_fold::__private::call(|| -> ::core::option::Option<Self> {
            #(if #guard {} else { return ::core::option::Option::None; })*
            #answer
        });
        match #matched {
            ::core::option::Option::Some(#matched) => #then(#matched, #cursor),
            ::core::option::Option::None => ::core::ops::ControlFlow::Continue(()),
        }
    });
    let code = match parameter {
        Parameter::Pattern(Pattern { kind: Kind::Statement(path, _), .. }) => {
            quote!(if #next.has::<#path>() { #code?; })
        }
        _ => quote!(#code?;),
    };
    Ok((code, describe))
}

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let whole = |input: ParseStream<'_>| {
        let name: Ident = input.parse()?;
        input.parse::<Token![<]>()?;
        let lifetime: Lifetime = input.parse()?;
        input.parse::<Token![>]>()?;
        let inside;
        syn::braced!(inside in input);
        Ok((name, lifetime, cases(&inside)?))
    };
    let (name, lifetime, cases) = whole.parse2(input)?;
    let (tries, describers): (Vec<_>, Vec<_>) = cases.iter().map(case).collect::<Result<_>>()?;
    let [site, cursor, then, next, operands] = ["site", "cursor", "then", "next", "operands"].map(local);
    let private = quote!(::kirin_fold::__private);
    let flow = quote!(::core::ops::ControlFlow<()>);
    Ok(quote! {
        // Not generic over the statement, so that the cases are compiled once.
        impl<#lifetime> #private::Cases<#lifetime> for #name<#lifetime> {
            fn each_case(
                #cursor: &#private::Cursor<#lifetime>,
                #then: &mut dyn FnMut(Self, &#private::Cursor<#lifetime>) -> #flow,
            ) -> #flow {
                let (#site, #next) = (#private::Site::<()>::NEW, #cursor.peek());
                #(#tries)*
                ::core::ops::ControlFlow::Continue(())
            }
        }

        #[diagnostic::do_not_recommend]
        impl<#lifetime, __Statement> ::kirin_fold::Matcher<#lifetime, __Statement> for #name<#lifetime> {
            const OPERANDS: (usize, usize) = (1, 1);

            fn each(
                #operands: ::kirin_fold::Operands<#lifetime, __Statement>,
                #then: impl FnMut(Self, ::kirin_fold::Operands<#lifetime, __Statement>) -> #flow,
            ) -> #flow {
                #private::each_case(#operands, #then)
            }

            fn describe(patterns: &mut ::kirin_fold::Patterns) {
                patterns.one_of(&[#(#describers),*]);
            }
        }
    })
}
