//! `#[derive(Statement)]`.

mod ast;
mod constructor;
mod expand;
mod format;
mod valid;

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

pub fn derive(input: &DeriveInput) -> TokenStream {
    let expanded = ast::Statement::parse(input).and_then(|statement| {
        valid::check(&statement)?;
        expand::statement(&statement)
    });
    expanded.unwrap_or_else(|error| {
        let (error, stand_in) = (error.to_compile_error(), stand_in(input));
        let constructors = ast::Statement::fields_only(input)
            .filter(|_| !stand_in.is_empty())
            .map(|statement| constructor::stand_ins(&statement));
        quote!(#error #stand_in #constructors)
    })
}

/// An implementation that keeps one mistake from causing errors wherever the statement is named.
fn stand_in(input: &DeriveInput) -> TokenStream {
    let (ident, name) = (&input.ident, input.ident.to_string());
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    if !input.generics.params.is_empty() {
        return TokenStream::new();
    }
    quote! {
        impl #parameters ::kirin_core::Statement for #ident #arguments #bounds {
            const NAME: &'static str = #name;
            const OPERANDS: (usize, usize) = (0, usize::MAX);
            const INFO: &'static ::kirin_core::__private::StatementInfo = &::kirin_core::__private::UNKNOWN;
            fn read(_: &::kirin_core::__private::Parts<'_>) -> Self { ::core::unreachable!() }
            fn duplicate(&self) -> Self { ::core::unreachable!() }
        }
    }
}
