//! `#[dialect]`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Error, LitStr, Path, Result};

use crate::keys;

const KEYS: [&str; 10] =
    ["name", "statements", "types", "attributes", "constants", "requires", "folders", "rewrites", "facts", "tables"];

#[derive(Default)]
struct Options {
    name: Option<LitStr>,
    statements: Vec<Path>,
    types: Vec<Path>,
    attributes: Vec<Path>,
    constants: Vec<Path>,
    requires: Vec<Path>,
    extensions: Vec<Path>,
}

pub fn expand(arguments: TokenStream, item: &DeriveInput) -> TokenStream {
    // After an error the struct is still a dialect, so that naming it elsewhere causes no more.
    let info = match parse(arguments, item) {
        Ok(options) => info(&options),
        Err(error) => {
            let error = error.to_compile_error();
            quote!(#error ::core::unreachable!())
        }
    };
    let ident = &item.ident;
    let (parameters, generics, bounds) = item.generics.split_for_impl();
    quote! {
        #item

        #[automatically_derived]
        impl #parameters ::kirin_core::Dialect for #ident #generics #bounds {
            fn info() -> &'static ::kirin_core::__private::DialectInfo { #info }
        }
    }
}

fn parse(arguments: TokenStream, item: &DeriveInput) -> Result<Options> {
    if !item.generics.params.is_empty() {
        return Err(Error::new_spanned(&item.generics, "a dialect cannot be generic"));
    }
    let mut options = Options::default();
    keys::parse(arguments, &KEYS, |name, key| {
        let list = match name {
            "name" => {
                options.name = Some(key.value()?);
                return Ok(());
            }
            "statements" => &mut options.statements,
            "types" => &mut options.types,
            "attributes" => &mut options.attributes,
            "constants" => &mut options.constants,
            "requires" => &mut options.requires,
            _ => &mut options.extensions,
        };
        for path in key.list::<Path>()? {
            let text = |path: &Path| quote!(#path).to_string();
            if list.iter().any(|earlier| text(earlier) == text(&path)) {
                return Err(Error::new_spanned(path, "this is listed twice; remove one"));
            }
            list.push(path);
        }
        Ok(())
    })?;
    let Some(name) = &options.name else {
        return Err(Error::new(Span::call_site(), "a dialect needs a name: add `name = \"..\"`"));
    };
    keys::check_name(name)?;
    Ok(options)
}

fn info(options: &Options) -> TokenStream {
    let each = |paths: &[Path], entry: fn(&Path) -> TokenStream| {
        let entries = paths.iter().map(entry);
        quote!(&[#(#entries),*])
    };
    let statement: fn(&Path) -> TokenStream =
        |path| quote_spanned!(path.span()=> __kirin::StatementEntry::of::<#path>());
    let name = &options.name;
    let constants = each(&options.constants, statement);
    let count = options.statements.len();
    // One call for each statement, with its span, so that a repeated name is an error at that statement.
    let mut statements = quote!(__kirin::StatementList::<#count>::EMPTY);
    for path in &options.statements {
        statements = quote_spanned!(path.span()=> __kirin::StatementList::and::<#path>(#statements));
    }
    let types = options.types.iter().map(|path| quote_spanned!(path.span()=> __kirin::TypeEntry::of::<#path>(#name)));
    let attributes =
        options.attributes.iter().map(|path| quote_spanned!(path.span()=> __kirin::AttrEntry::of::<#path>(#name)));
    let requires = each(&options.requires, |path| quote_spanned!(path.span()=> <#path as ::kirin_core::Dialect>::info));
    let extensions = each(&options.extensions, |path| quote_spanned!(path.span()=> &#path));
    quote! {
        use ::kirin_core::__private as __kirin;
        static __KIRIN_DIALECT: __kirin::DialectInfo = __kirin::DialectInfo {
            name: #name,
            statements: &#statements.entries,
            constants: #constants,
            types: &[#(#types),*],
            attributes: &[#(#attributes),*],
            requires: #requires,
            extensions: #extensions,
        };
        &__KIRIN_DIALECT
    }
}
