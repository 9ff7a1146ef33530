//! The code that matches a list of parameters and binds their names.
//!
//! Neighbouring patterns become one constant table, which a shared function runs. A user's matcher gives values that no
//! table can hold, so the rule's own code runs it afterwards, in a closure.
//!
//! A macro cannot tell whether the `T` of `T(x, y)` or `T { x, y }` is a statement or a matcher. So it writes the table
//! for the one and the closure for the other, and `T`'s type turns one of the two into nothing.

mod lists;
mod names;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Ident, PatIdent, Result};

use super::pattern::{Parameter, Pattern};
use super::table::Table;
use crate::hygiene::local;

/// One call whose closure holds the rest of the matching.
enum Layer {
    Table(usize),
    Typed {
        value: Ident,
        ty: syn::Type,
    },
    AtSlot {
        value: Ident,
        found: Ident,
        slot: u8,
        path: syn::Path,
    },
    /// Takes apart what may be a statement or a matcher. Only one whose fields are named has a `span`.
    Open {
        kind: Ident,
        value: Ident,
        found: Ident,
        slot: u8,
        span: Option<u8>,
        path: syn::Path,
    },
}

#[derive(Default)]
pub struct Matching<'a> {
    layers: Vec<Layer>,
    tables: Vec<Table>,
    /// Whether the caller has run the first layer, if that is a table.
    has_first_run: bool,
    /// Whether the statements that it reads are boxed, because they outlive it, as those inside a `Rest` do.
    is_boxed: bool,
    /// The tests that need no name, which come before the `bindings`.
    guards: TokenStream,
    bindings: TokenStream,
    /// The values of layers that `bindings` takes.
    taken: Vec<Ident>,
    /// The names that are bound, and whether by a typed parameter.
    bound: Vec<(Ident, bool)>,
    /// The slots of those of them that stand for just what is in a slot.
    sources: Vec<(Ident, u8)>,
    /// Names for plain operands and fields. They are bound last, so that a matcher's value is preferred.
    operands: Vec<OperandName>,
    repeated: Vec<Ident>,
    rests: Vec<(TokenStream, &'a Pattern)>,
}

struct OperandName {
    name: PatIdent,
    value: TokenStream,
    slot: Option<u8>,
}

impl<'a> Matching<'a> {
    pub fn of_rule(parameters: &'a [Parameter]) -> Result<Self> {
        Self::of_parameters(parameters, true)
    }

    pub fn of_case(parameter: &'a Parameter) -> Result<Self> {
        Self::of_parameters(std::slice::from_ref(parameter), false)
    }

    /// If `is_closed`, no operand may follow the parameters.
    fn of_parameters(parameters: &'a [Parameter], is_closed: bool) -> Result<Self> {
        let mut matching = Self { has_first_run: true, ..Self::default() };
        let site = local("site");
        let cursor = local("cursor");
        // The patterns since the last typed parameter, which will share one table.
        let mut run = Vec::new();
        let mut sibling = None;
        for parameter in parameters {
            match parameter {
                Parameter::Pattern(pattern) => run.push(pattern),
                Parameter::Op(pat) => matching.bind(pat, &quote!(#site.statement(#cursor)), false),
                Parameter::Build(name, path) => matching.bindings.extend(quote!(let #name: #path = #cursor.build();)),
                Parameter::Sibling(keyword, _) if sibling.is_some() => {
                    return Err(Error::new_spanned(
                        keyword,
                        "a rule has one sibling; a third joins when it fires again",
                    ));
                }
                Parameter::Sibling(_, pattern) => sibling = Some(pattern),
                Parameter::Typed(pat, ty) => {
                    matching.add_run(&std::mem::take(&mut run), None, false)?;
                    let value = local(&format!("value{}", matching.layers.len()));
                    matching.taken.push(value.clone());
                    matching.bind(pat, &quote!(#value), true);
                    matching.layers.push(Layer::Typed { value, ty: ty.clone() });
                }
            }
        }
        matching.add_run(&run, sibling, is_closed)?;
        matching.bind_the_rest()?;
        Ok(matching)
    }

    /// The matching of one operand of a `Rest`, inside a pattern that has bound `bound`.
    fn of_each(pattern: &'a Pattern, bound: Vec<(Ident, bool)>) -> Result<Self> {
        let mut each = Self { bound, is_boxed: true, ..Self::default() };
        each.add_run(&[pattern], None, true)?;
        each.bind_the_rest()?;
        Ok(each)
    }

    /// The calls that tell a `Signature` of the parameters.
    pub fn signature(&self) -> TokenStream {
        let mut calls = TokenStream::new();
        for (position, layer) in self.layers.iter().enumerate() {
            match layer {
                &Layer::Table(index) => {
                    let table = &self.tables[index];
                    let arity = table.outermost.arity();
                    calls.extend(quote!(.with_table(#table, #arity)));
                    if position == 0 {
                        calls.extend(table.outermost.integer_checks.clone());
                    }
                }
                Layer::Typed { ty, .. } => calls.extend(quote_spanned!(ty.span()=> .with::<#ty>())),
                Layer::AtSlot { .. } | Layer::Open { .. } => {}
            }
        }
        calls
    }

    /// Notes that the value of a case has what `name` is bound to as its `field`.
    pub fn export(&mut self, field: String, name: &Ident) {
        if let Some(&(_, slot)) = self.sources.iter().find(|(own, _)| own == name) {
            self.tables[0].fields.push((field, slot));
        }
    }

    /// The table of a matching that has one pattern.
    pub fn first_table(&self) -> TokenStream {
        self.tables[0].to_token_stream()
    }

    /// The matching, with `innermost` where all names are bound. It reads the locals `cursor` and `site`.
    pub fn around(&self, innermost: &TokenStream) -> TokenStream {
        let site = local("site");
        let cursor = local("cursor");
        let Self { guards, bindings, .. } = self;
        // The innermost closure owns its own value. It runs many times with those of the others.
        let owned = match self.layers.last() {
            Some(Layer::Typed { value, .. } | Layer::AtSlot { value, .. }) => Some(value),
            _ => None,
        };
        let cloned = self.taken.iter().filter(|&value| Some(value) != owned);
        let mut inner =
            quote!({ #guards #(let #cloned = ::core::clone::Clone::clone(&#cloned);)* #bindings #innermost });
        for (position, layer) in self.layers.iter().enumerate().rev() {
            inner = match layer {
                Layer::Table(_) if self.has_first_run && position == 0 => inner,
                &Layer::Table(index) => {
                    let table = &self.tables[index];
                    let found = &table.found;
                    quote!(#cursor.run(#table, &mut |#found, #cursor| #inner))
                }
                Layer::Typed { value, ty } => {
                    quote_spanned!(ty.span()=> #site.each::<#ty>(#cursor, |#value, #cursor| #inner))
                }
                Layer::AtSlot { value, found, slot, path } => {
                    quote_spanned!(path.span()=> #found.each::<#path>(#slot, #cursor, &mut |#value, #cursor| #inner))
                }
                Layer::Open { kind, value, found, slot, span: None, path } => quote_spanned! {path.span()=>
                    #found.open_tuple::<#path, _>(#slot, #cursor, |#kind, #value, #cursor| #inner)
                },
                Layer::Open { kind, value, found, slot, span: Some(span), path } => quote_spanned! {path.span()=>
                    #found.open_struct::<#path, _>(#slot, #span, #cursor, |#kind, #value, #cursor| #inner)
                },
            };
        }
        inner
    }
}
