//! Reads the `key`, `key = value` and `key(a, b)` lists that all the attributes share.

use proc_macro2::{Span, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Error, Ident, Meta, Result, Token};

/// A key that was found, with the input that follows it.
pub struct Key<'a> {
    pub name: Ident,
    input: ParseStream<'a>,
}

impl Key<'_> {
    /// Reads `= value`.
    pub fn value<T: Parse>(&self) -> Result<T> {
        if self.input.parse::<Option<Token![=]>>()?.is_none() {
            return Err(self.error(format!("`{0}` needs a value: write `{0} = ..`", self.name)));
        }
        self.input.parse()
    }

    /// Reads `= value`, if it is there.
    pub fn optional_value<T: Parse>(&self) -> Result<Option<T>> {
        if self.input.peek(Token![=]) { Ok(Some(self.value()?)) } else { Ok(None) }
    }

    /// Reads `(a, b)`.
    pub fn list<T: Parse>(&self) -> Result<Vec<T>> {
        if !self.input.peek(syn::token::Paren) {
            return Err(self.error(format!("`{0}` needs a list: write `{0}(..)`", self.name)));
        }
        let items;
        syn::parenthesized!(items in self.input);
        Ok(items.parse_terminated(T::parse, Token![,])?.into_iter().collect())
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(self.name.span(), message)
    }
}

/// Calls `read` for each key in `tokens`. A key that is not in `known`, or comes twice, is an error.
pub fn parse(tokens: TokenStream, known: &[&str], mut read: impl FnMut(&str, &Key<'_>) -> Result<()>) -> Result<()> {
    let keys = |input: ParseStream<'_>| {
        let mut seen = Vec::new();
        while !input.is_empty() {
            let key = Key { name: Ident::parse_any(input)?, input };
            let name = key.name.to_string();
            if !known.contains(&name.as_str()) {
                return Err(unknown(key.name.span(), "key", &name, known));
            }
            if seen.contains(&name) {
                return Err(key.error(format!("`{name}` is given twice; remove one")));
            }
            read(&name, &key)?;
            if input.peek(Token![=]) || input.peek(syn::token::Paren) {
                return Err(key.error(format!("`{name}` takes no value; write just `{name}`")));
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
            seen.push(name);
        }
        Ok(())
    };
    keys.parse2(tokens)
}

/// What stands in the parentheses of an attribute, if it has any.
pub fn arguments(attribute: &Attribute) -> Result<TokenStream> {
    match &attribute.meta {
        Meta::Path(_) => Ok(TokenStream::new()),
        meta => Ok(meta.require_list()?.tokens.clone()),
    }
}

/// The keys of every attribute called `name`, as one list.
pub fn gather(attributes: &[Attribute], name: &str) -> Result<TokenStream> {
    let mut tokens = TokenStream::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(name)) {
        let ends_in_comma = tokens.clone().into_iter().last().is_none_or(|last| last.to_string() == ",");
        if !ends_in_comma {
            tokens.extend(quote::quote!(,));
        }
        tokens.extend(arguments(attribute)?);
    }
    Ok(tokens)
}

/// Says that `found` is no `noun`, and names the one that was probably meant, or else all of them.
pub fn unknown(span: Span, noun: &str, found: &str, known: &[&str]) -> Error {
    let closest = known.iter().map(|name| (strsim::osa_distance(found, name), name)).min();
    let advice = match closest {
        Some((distance, name)) if distance <= (found.len() / 3).max(1) => format!("did you mean `{name}`?"),
        Some(_) => format!("use one of `{}`", known.join("`, `")),
        None => "remove it".to_owned(),
    };
    Error::new(span, format!("there is no {noun} `{found}`; {advice}"))
}

/// `CondBr` as `cond_br`.
pub fn snake_case(ident: &Ident) -> String {
    let mut name = String::new();
    let mut follows_lowercase = false;
    for letter in ident.unraw().to_string().chars() {
        if letter.is_uppercase() && follows_lowercase {
            name.push('_');
        }
        follows_lowercase = letter.is_lowercase() || letter.is_numeric();
        name.extend(letter.to_lowercase());
    }
    name
}

/// Checks that a name can stand in MLIR text without quotes.
pub fn check_name(literal: &syn::LitStr) -> Result<()> {
    let name = literal.value();
    let is_word = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.$".contains(letter));
    if is_word && name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
        return Ok(());
    }
    Err(Error::new(literal.span(), "a name starts with a letter, and has only letters, digits, `_`, `$` and `.`"))
}
