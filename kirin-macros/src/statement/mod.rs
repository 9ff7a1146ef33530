//! `#[derive(Statement)]`: `ast` reads the declaration, `valid` checks it, and `expand` writes the code, with the help
//! of `constructor` and `format`.

mod ast;
mod constructor;
mod expand;
mod format;
mod valid;

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

pub fn derive(input: &DeriveInput) -> TokenStream {
    let error = match try_derive(input) {
        Ok(code) => return code,
        Err(error) => error.to_compile_error(),
    };
    if !input.generics.params.is_empty() {
        return error;
    }
    let stand_in = stand_in(input);
    let constructors = ast::Statement::fields_only(input).map(|statement| constructor::stand_ins(&statement));
    quote!(#error #stand_in #constructors)
}

fn try_derive(input: &DeriveInput) -> syn::Result<TokenStream> {
    let statement = ast::Statement::parse(input)?;
    valid::check(&statement)?;
    expand::statement(&statement)
}

/// An implementation that keeps one mistake from causing errors wherever the statement is named.
fn stand_in(input: &DeriveInput) -> TokenStream {
    let ident = &input.ident;
    let name = ident.to_string();
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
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
