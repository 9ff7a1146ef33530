//! `#[derive(Attribute)]`, for an enum of keywords.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Fields, LitStr, Result, Type};

use crate::keys;

pub fn derive(input: &DeriveInput) -> TokenStream {
    expand(input).unwrap_or_else(Error::into_compile_error)
}

fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let advice = "only an enum of plain variants can derive `Attribute`; implement `CustomAttr` instead";
    let Data::Enum(data) = &input.data else { return Err(Error::new_spanned(&input.ident, advice)) };
    let mut repr: Type = syn::parse_quote!(i64);
    keys::parse(keys::gather(&input.attrs, "attribute")?, &["repr"], |_, key| {
        repr = key.value()?;
        Ok(())
    })?;
    let mut keywords = Vec::new();
    for variant in &data.variants {
        if !matches!(variant.fields, Fields::Unit) {
            return Err(Error::new_spanned(&variant.fields, advice));
        }
        let mut keyword = LitStr::new(&keys::snake_case(&variant.ident), variant.ident.span());
        keys::parse(keys::gather(&variant.attrs, "attribute")?, &["name"], |_, key| {
            keyword = key.value()?;
            Ok(())
        })?;
        keys::check_name(&keyword)?;
        if keywords.contains(&keyword.value()) {
            return Err(Error::new(
                keyword.span(),
                format!("two variants are written `{}`; rename one", keyword.value()),
            ));
        }
        keywords.push(keyword.value());
    }
    let ident = &input.ident;
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let paths = variants.iter().map(|variant| format!("{ident}::{variant}"));
    Ok(quote! {
        const _: () = {
            use ::kirin_core::__private as __kirin;

            #[automatically_derived]
            impl ::kirin_core::Attribute for #ident {
                fn to_attr(&self) -> ::kirin_core::Attr {
                    __kirin::to_attr(match self { #(Self::#variants => Self::#variants as #repr),* })
                }

                #[inline]
                fn from_attr(attr: &::kirin_core::Attr) -> __kirin::Option<Self> {
                    match <#repr as ::kirin_core::Attribute>::from_attr(attr)? {
                        #(number if number == Self::#variants as #repr => __kirin::Some(Self::#variants),)*
                        _ => __kirin::None,
                    }
                }

                fn parse(parser: &mut ::kirin_core::text::Parser<'_>) -> ::kirin_core::Result<Self> {
                    let position = parser.keyword(&[#(#keywords),*])?;
                    __kirin::Ok(::core::clone::Clone::clone(&[#(Self::#variants),*][position]))
                }

                fn print(&self, printer: &mut ::kirin_core::text::Printer<'_>) {
                    printer.text(match self { #(Self::#variants => #keywords),* });
                }

                const FIELD: __kirin::AttrField = __kirin::AttrField { variants: &[#(#paths),*], ..__kirin::AttrField::of::<Self>() };

                const SAMPLES_ARE_ALL: bool = true;

                fn samples() -> __kirin::Vec<Self> {
                    ::std::vec![#(Self::#variants),*]
                }
            }
        };
    })
}
