//! `folder!`.
//!
//! A closure's parameters become nested calls of their matchers, with its body innermost. Each call names one
//! parameter's type, so an error lands on that parameter.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprClosure, Ident, LitStr, Pat, PatType, Result, Token};

use crate::keys;

#[derive(Default)]
struct Options {
    name: Option<LitStr>,
    exact: bool,
    explore: bool,
}

pub fn expand(input: TokenStream) -> TokenStream {
    match entries.parse2(input) {
        Ok(entries) => quote!(::kirin_fold::__private::from_entries(const { &[#(#entries),*] })),
        Err(error) => error.into_compile_error(),
    }
}

fn entries(input: ParseStream<'_>) -> Result<Vec<TokenStream>> {
    let (mut entries, mut names) = (Vec::new(), Vec::new());
    while !input.is_empty() {
        let attributes = input.call(Attribute::parse_outer)?;
        if let Some(other) =
            attributes.iter().find(|attribute| !attribute.path().is_ident("rule") || input.peek(Token![..]))
        {
            return Err(Error::new_spanned(
                other,
                "only `#[rule(..)]` can stand here, before a closure; write comments with `//`",
            ));
        }
        if input.parse::<Option<Token![..]>>()?.is_some() {
            let folder: Expr = input.parse()?;
            entries.push(quote_spanned!(folder.span()=> ::kirin_fold::__private::Entry::Splice(#folder)));
        } else {
            let options = options(&attributes)?;
            if let Some(name) = &options.name {
                if names.contains(&name.value()) {
                    return Err(Error::new(
                        name.span(),
                        "an earlier rule of this folder has the same name; rename one",
                    ));
                }
                names.push(name.value());
            }
            match input.parse()? {
                Expr::Closure(closure) => entries.push(rule(&options, &closure)?),
                other => {
                    return Err(Error::new_spanned(
                        other,
                        "a rule is a closure; to splice in a folder, put `..` before it",
                    ));
                }
            }
        }
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(entries)
}

fn options(attributes: &[Attribute]) -> Result<Options> {
    let mut options = Options::default();
    keys::parse(keys::gather(attributes, "rule")?, &["name", "exact", "explore"], |name, key| {
        match name {
            "name" => keys::check_name(options.name.insert(key.value()?))?,
            "exact" => options.exact = true,
            _ => options.explore = true,
        }
        Ok(())
    })?;
    Ok(options)
}

fn parameters(closure: &ExprClosure) -> Result<Vec<&PatType>> {
    let typed = closure.inputs.iter().map(|input| match input {
        Pat::Type(typed) => Ok(typed),
        other => Err(Error::new_spanned(other, "this parameter needs a matcher as its type, as in `x: Any`")),
    });
    typed.collect()
}

fn rule(options: &Options, closure: &ExprClosure) -> Result<TokenStream> {
    let parameters = parameters(closure)?;
    let local = |name: &str| Ident::new(name, Span::mixed_site());
    let (site, cursor) = (local("site"), local("cursor"));
    let matched: Vec<Ident> = (0..parameters.len()).map(|index| local(&format!("matched{index}"))).collect();
    let bindings = parameters.iter().zip(&matched).map(|(parameter, matched)| {
        let pattern = &parameter.pat;
        quote!(let #pattern = ::core::clone::Clone::clone(&#matched);)
    });
    let (output, body) = (&closure.output, &closure.body);
    let answer_span = match (output, &**body) {
        (syn::ReturnType::Type(_, ty), _) => ty.span(),
        (_, Expr::Block(block)) => block.block.stmts.last().map_or(body.span(), Spanned::span),
        _ => body.span(),
    };
    let statements = match &**body {
        Expr::Block(block) if block.label.is_none() && block.attrs.is_empty() => {
            block.block.stmts.iter().map(|stmt| quote!(#stmt)).collect()
        }
        other => quote!(#other),
    };
    let answer = quote_spanned!(answer_span=> ::kirin_fold::__private::call(|| #output { #(#bindings)* #statements }));
    let answer_name = Ident::new("answer", answer_span);
    let finish = quote_spanned!(answer_span=> #site.finish(#answer_name));
    let mut matching = quote!({ if #site.begin(#cursor) { let #answer_name = #answer; #finish } else { ::core::ops::ControlFlow::Continue(()) } });
    for (parameter, matched) in parameters.iter().zip(&matched).rev() {
        let ty = &parameter.ty;
        matching = quote_spanned!(ty.span()=> #site.each::<#ty>(#cursor, |#matched, #cursor| #matching));
    }
    let signature = parameters.iter().map(|PatType { ty, .. }| quote_spanned!(ty.span()=> .with::<#ty>()));
    let Options { name, exact, explore } = options;
    let name = name.as_ref().map(LitStr::value).unwrap_or_default();
    Ok(quote_spanned! {closure.or1_token.span=>
        ::kirin_fold::__private::Entry::rule(
            (#name, #exact, #explore),
            ::kirin_fold::__private::Signature::EMPTY #(#signature)*,
            |#site, #cursor| #matching,
        )
    })
}
