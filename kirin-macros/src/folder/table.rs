//! A table of patterns, as it is gathered and then written as a constant `Table` of `kirin_fold`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Error, Ident, Result};

// The capacity of `kirin_fold`'s `Found`.
const MAX_OPERANDS: u8 = 24;
const MAX_SPANS: u8 = 6;

/// The table of one run of neighbouring patterns.
pub struct Table {
    /// Its position among the tables of its rule.
    pub index: usize,
    /// The local that holds its match.
    pub found: Ident,
    pub outermost: List,
    pub nested: Vec<Nested>,
    pub fields: Vec<(String, u8)>,
    /// The first slot of each name.
    pub slots: Vec<NamedSlot>,
    slot_count: u8,
    span_count: u8,
}

/// The patterns for the operands of one statement.
#[derive(Default)]
pub struct List {
    pub first: u8,
    pub count: u8,
    pub is_closed: bool,
    pub tests: Vec<TokenStream>,
    pub matchers: Vec<TokenStream>,
    pub rests: Vec<TokenStream>,
    /// Calls that stop compilation where a pattern for integers stands for an operand that is a float.
    pub integer_checks: TokenStream,
}

/// A pattern `T(..)` or `T { .. }`.
pub struct Nested {
    pub definition: TokenStream,
    pub operands: List,
    pub fields: Option<Vec<TokenStream>>,
}

pub struct NamedSlot {
    pub name: Ident,
    pub slot: u8,
    /// The code that reads it.
    pub value: TokenStream,
    /// Whether it may be a field that is no operand, so that the slot is empty.
    pub is_field: bool,
}

/// Takes the next of `most` numbers, of which `count` are in use.
fn allocate(count: &mut u8, most: u8, what: &str) -> Result<u8> {
    if *count == most {
        let message = format!("these patterns have more than {most} {what}; move some to a `matcher!`");
        return Err(Error::new(Span::call_site(), message));
    }
    *count += 1;
    Ok(*count - 1)
}

/// `value` as an expression. A user may have given the variants' names to something else.
pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

impl Table {
    pub fn new(index: usize, found: Ident) -> Self {
        Self {
            index,
            found,
            outermost: List::default(),
            nested: Vec::new(),
            fields: Vec::new(),
            slots: Vec::new(),
            slot_count: 0,
            span_count: 0,
        }
    }

    /// An empty list, whose slots are those that are allocated next.
    pub fn new_list(&self, is_closed: bool) -> List {
        List { first: self.slot_count, is_closed, ..List::default() }
    }

    pub fn new_slot(&mut self) -> Result<u8> {
        allocate(&mut self.slot_count, MAX_OPERANDS, "operands")
    }

    pub fn new_span(&mut self) -> Result<u8> {
        allocate(&mut self.span_count, MAX_SPANS, "named statements and `..`")
    }
}

impl List {
    /// The least and the greatest number of operands that it takes.
    pub fn arity(&self) -> TokenStream {
        let least = usize::from(self.count);
        if self.rests.is_empty() { quote!((#least, #least)) } else { quote!((#least, usize::MAX)) }
    }
}

// All are struct literals, since only what those borrow lives as long as the constant.
impl ToTokens for Table {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let outermost = &self.outermost;
        let nested = self.nested.iter().map(|Nested { definition, operands, fields }| {
            let fields = option(fields.as_ref().map(|fields| quote!(&[#(#fields),*])));
            quote!(::kirin_fold::__private::Nested { definition: #definition, operands: #operands, fields: #fields })
        });
        let fields = self.fields.iter().map(|(name, slot)| quote!((#name, #slot)));
        tokens.extend(quote! {
            const {
                &::kirin_fold::__private::Table {
                    outermost: #outermost,
                    nested: &[#(#nested),*],
                    fields: &[#(#fields),*],
                }
            }
        });
    }
}

impl ToTokens for List {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { first, count, is_closed, tests, matchers, rests, .. } = self;
        tokens.extend(quote! {
            ::kirin_fold::__private::List {
                first: #first,
                count: #count,
                is_closed: #is_closed,
                tests: &[#(#tests),*],
                matchers: &[#(#matchers),*],
                rests: &[#(#rests),*],
            }
        });
    }
}
