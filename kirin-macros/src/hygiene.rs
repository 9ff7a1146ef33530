//! Keeps the names in generated code apart from the user's.

use proc_macro2::{Ident, Span};

/// A name for generated code, which the user's expressions cannot see.
pub fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}
