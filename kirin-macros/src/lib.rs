//! The macros of Kirin. Use them through `kirin-core` and `kirin-fold`, where they are documented.

mod attribute;
mod dialect;
mod folder;
mod hygiene;
mod keys;
mod statement;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_derive(Statement, attributes(statement, operand, result, attribute, region, successor))]
pub fn derive_statement(input: TokenStream) -> TokenStream {
    statement::derive(&parse_macro_input!(input as DeriveInput)).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_derive(Attribute, attributes(attribute))]
pub fn derive_attribute(input: TokenStream) -> TokenStream {
    attribute::derive(&parse_macro_input!(input as DeriveInput)).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn dialect(arguments: TokenStream, item: TokenStream) -> TokenStream {
    dialect::expand(arguments.into(), &parse_macro_input!(item as DeriveInput)).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro]
pub fn folder(input: TokenStream) -> TokenStream {
    folder::expand(input.into()).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro]
pub fn matcher(input: TokenStream) -> TokenStream {
    folder::matcher::expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
