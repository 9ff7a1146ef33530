//! `matcher!`: a matcher that is any of several patterns.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Ident, Lifetime, Member, Pat, Result, Token};

use super::alternatives::alternatives;
use super::matching::Matching;
use super::pattern::{Parameter, check_names};
use crate::hygiene::local;

const NO_OPERAND: &str = "a case must match an operand";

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
            pat => alternatives(&pat)?.iter().map(Parameter::parse).collect::<Result<_>>()?,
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

/// Tells `matching` which fields of `result` are just names, if that is a literal `Self { .. }` or `Self(..)`.
fn export_fields(matching: &mut Matching<'_>, result: &Expr) {
    let mut fields = Vec::new();
    match result {
        Expr::Struct(literal) if literal.path.is_ident("Self") => {
            for field in literal.fields.iter().filter(|field| field.attrs.is_empty()) {
                if let Member::Named(member) = &field.member {
                    fields.push((member.unraw().to_string(), &field.expr));
                }
            }
        }
        Expr::Call(call) if matches!(&*call.func, Expr::Path(name) if name.path.is_ident("Self")) => {
            fields.extend(call.args.iter().enumerate().map(|(position, value)| (position.to_string(), value)));
        }
        _ => {}
    }
    for (field, value) in fields {
        if let Expr::Path(value) = value
            && let Some(name) = value.path.get_ident()
        {
            matching.export(field, name);
        }
    }
}

/// The code that goes on from a match of one case, and the `Part` that describes the case.
fn case(Case { parameter, guard, result }: &Case) -> Result<(TokenStream, TokenStream)> {
    let [cursor, then, matched] = ["cursor", "then", "matched"].map(local);
    let private = quote!(::kirin_fold::__private);
    let mut matching = Matching::of_case(parameter)?;
    export_fields(&mut matching, result);
    let (answer, part) = match parameter {
        Parameter::Typed(_, ty) => {
            (quote!(#result), quote!(#private::Part::Matcher(#private::MatcherInfo::of::<(), #ty>())))
        }
        Parameter::Pattern(_) => {
            let table = matching.first_table();
            (quote!(::core::option::Option::<Self>::from(#result)), quote!(#private::Part::Table(#table)))
        }
        Parameter::Op(pat) => return Err(syn::Error::new_spanned(pat, NO_OPERAND)),
        Parameter::Sibling(keyword, _) => return Err(syn::Error::new_spanned(keyword, NO_OPERAND)),
        Parameter::Build(name, _) => return Err(syn::Error::new_spanned(name, NO_OPERAND)),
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
    Ok((code, part))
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
    let (arms, parts): (Vec<_>, Vec<_>) = cases.iter().map(case).collect::<Result<_>>()?;
    let numbers = 0..arms.len();
    let [site, cursor, then, found, operands] = ["site", "cursor", "then", "found0", "operands"].map(local);
    let private = quote!(::kirin_fold::__private);
    let flow = quote!(::core::ops::ControlFlow<()>);
    Ok(quote! {
        // Not generic over the statement, so that the cases are compiled once.
        impl<#lifetime> #private::Cases<#lifetime> for #name<#lifetime> {
            const CASES: &'static [#private::Part] = &[#(#parts),*];

            fn each_case(
                #cursor: &#private::Cursor<#lifetime>,
                #then: &mut dyn FnMut(Self, &#private::Cursor<#lifetime>) -> #flow,
            ) -> #flow {
                let #site = #private::Site::<()>::NEW;
                #cursor.run_cases(<Self as #private::Cases>::CASES, &mut |#found, #cursor| match #found.case() {
                    #(#numbers => #arms,)*
                    _ => ::core::ops::ControlFlow::Continue(()),
                })
            }
        }

        #[diagnostic::do_not_recommend]
        impl<#lifetime, __Statement> ::kirin_fold::Matcher<#lifetime, __Statement> for #name<#lifetime> {
            const OPERANDS: (usize, usize) = (1, 1);
            const CASES: &'static [#private::Part] = <Self as #private::Cases<#lifetime>>::CASES;

            fn each(
                #operands: ::kirin_fold::Operands<#lifetime, __Statement>,
                #then: impl FnMut(Self, ::kirin_fold::Operands<#lifetime, __Statement>) -> #flow,
            ) -> #flow {
                #private::each_case(#operands, #then)
            }

            fn describe(patterns: &mut ::kirin_fold::Patterns) {
                patterns.add_cases(<Self as #private::Cases>::CASES);
            }
        }
    })
}
