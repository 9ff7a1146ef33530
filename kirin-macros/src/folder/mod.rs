//! `folder![..]`: turns each closure into a table of its patterns, and a function for its body.

mod alternatives;
mod body;
mod branches;
mod fields;
pub mod matcher;
mod matching;
mod pattern;
mod table;

use crate::hygiene::local;
use matching::Matching;
use pattern::Parameter;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, BinOp, Error, Expr, ExprClosure, Ident, LitStr, Pat, Result, Token};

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
    let mut entries = Vec::new();
    let mut names = Vec::new();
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
                Expr::Closure(closure) => entries.extend(rules(&options, &closure)?),
                // `|A(x) | B(x), y| ..` reads as a closure that ends after `A(x)`, and then as this.
                Expr::Binary(rest) if matches!(rest.op, BinOp::BitOr(_)) => {
                    return Err(Error::new_spanned(
                        rest,
                        "put alternatives in parentheses, as in `|(A(x) | B(x)), y|`",
                    ));
                }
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

/// One for each combination of the closure's alternatives.
fn rules(options: &Options, closure: &ExprClosure) -> Result<Vec<TokenStream>> {
    let combinations = alternatives::combinations(&closure.inputs)?;
    let mut rules = Vec::new();
    for (number, inputs) in (1..).zip(&combinations) {
        let name = match &options.name {
            Some(name) if combinations.len() > 1 => format!("{}/{number}", name.value()),
            Some(name) => name.value(),
            None => String::new(),
        };
        rules.push(rule(&name, options, inputs, closure)?);
    }
    Ok(rules)
}

fn rule(name: &str, options: &Options, inputs: &[Pat], closure: &ExprClosure) -> Result<TokenStream> {
    let parameters: Vec<Parameter> = inputs.iter().map(Parameter::parse).collect::<Result<_>>()?;
    pattern::check_names(&parameters, &closure.body)?;
    let matching = Matching::of_rule(&parameters)?;
    let site = local("site");
    let found = local("found0");
    let cursor = local("cursor");

    let has_patterns = parameters.iter().any(|parameter| !matches!(parameter, Parameter::Typed(..)));
    let output = &closure.output;
    let (statements, span) = body::expand(closure, has_patterns);
    let answer = Ident::new("answer", span);
    let finish = quote_spanned!(span=> ::kirin_fold::__private::finish(#cursor, #answer));
    let code = matching.around(&quote! {
        if !#cursor.begin() {
            return ::core::ops::ControlFlow::Continue(());
        }
        let #answer = ::kirin_fold::__private::call(|| #output { #statements });
        #finish
    });
    let exact = options.exact;
    // Only extraction can weigh what two roots gain together.
    let explore = options.explore || parameters.iter().any(|parameter| matches!(parameter, Parameter::Sibling(..)));
    let mut signature = matching.signature();
    if parameters.iter().all(Parameter::is_blind) {
        signature.extend(quote!(.blind()));
    }
    Ok(quote_spanned! {closure.or1_token.span=>
        ::kirin_fold::__private::Entry::rule(
            (#name, #exact, #explore),
            ::kirin_fold::__private::Signature::EMPTY #signature,
            |#site, #found, #cursor| #code,
        )
    })
}
