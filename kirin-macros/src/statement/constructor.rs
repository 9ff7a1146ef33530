//! Writes `new`, and `new_with` for a statement with attributes that have defaults.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Ident;
use syn::spanned::Spanned;

use super::ast::{Arity, Field, Role, Statement};
use crate::hygiene::local;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bodies {
    Real,
    Empty,
}

pub fn expand(statement: &Statement<'_>) -> TokenStream {
    constructors(statement, Bodies::Real)
}

/// The same signatures with empty bodies, which cannot cause errors of their own.
pub fn stand_ins(statement: &Statement<'_>) -> TokenStream {
    let constructors = constructors(statement, Bodies::Empty);
    quote!(const _: () = { use ::kirin_core::__private as __kirin; #constructors };)
}

/// The words of `StatementInfo::constructor`.
pub fn describe(statement: &Statement<'_>) -> String {
    let known: Vec<&Ident> = statement.with_role(Role::Operand).filter_map(|field| field.variable.as_ref()).collect();
    let mut words = vec![statement.input.ident.to_string()];
    for field in statement.fields.iter().filter(|field| !is_defaulted(field) && !field.no_parameter) {
        match field.role {
            Role::Operand => words.push("$".into()),
            Role::Result if statement.is_inferable(field, &known) => {}
            Role::Result => words.push(":".into()),
            Role::Attribute if field.arity == Arity::One => words.push(format!("{}={}", field.ident, field.index)),
            _ => words.push("?".into()),
        }
    }
    words.join(" ")
}

fn is_defaulted(field: &Field<'_>) -> bool {
    field.default.is_some() || field.is_unit
}

fn constructors(statement: &Statement<'_>, bodies: Bodies) -> TokenStream {
    let doc = "Describes this statement, to be inserted or returned from a rule.";
    let mut functions = constructor(statement, bodies, quote!(new), doc, is_defaulted);
    if statement.fields.iter().any(is_defaulted) {
        let doc = "Like `new`, but also takes the attributes that have defaults.";
        functions.extend(constructor(statement, bodies, quote!(new_with), doc, |_| false));
    }
    let ident = &statement.input.ident;
    quote! {
        #[allow(dead_code, clippy::new_ret_no_self, clippy::too_many_arguments)]
        impl #ident { #functions }
    }
}

/// What a draft holds from the start. Pushing a field afterwards costs more time and more code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Empty,
    Operands,
    OperandsAndResult,
}

/// How many operands a draft holds inline.
const INLINE_OPERANDS: usize = 3;

impl Start {
    /// The operands bind the type variables `known`.
    fn of(statement: &Statement<'_>, known: &[&Ident]) -> Self {
        let is_single = |field: &Field<'_>| field.arity == Arity::One && !field.no_parameter;
        let operands: Vec<_> = statement.with_role(Role::Operand).collect();
        if !(1..=INLINE_OPERANDS).contains(&operands.len()) || !operands.iter().all(|field| is_single(field)) {
            return Self::Empty;
        }
        match statement.with_role(Role::Result).collect::<Vec<_>>()[..] {
            [result] if is_single(result) && statement.is_inferable(result, known) => Self::OperandsAndResult,
            _ => Self::Operands,
        }
    }

    fn covers(self, role: Role) -> bool {
        match role {
            Role::Operand => self != Self::Empty,
            Role::Result => self == Self::OperandsAndResult,
            _ => false,
        }
    }

    fn expand(self, statement: &Statement<'_>) -> TokenStream {
        let info = quote!(<Self as ::kirin_core::Statement>::info());
        let function = match self {
            Self::Empty => return quote!(__kirin::Contents::new(#info)),
            Self::Operands => quote!(with_operands),
            Self::OperandsAndResult => quote!(with_inferred_result),
        };
        let names = statement.with_role(Role::Operand).map(|field| field.ident);
        let mut operands: Vec<_> = names.map(|name| quote!(::core::convert::Into::into(#name))).collect();
        let count = operands.len();
        operands.resize(INLINE_OPERANDS, quote!(__kirin::Contents::no_operand()));
        quote!(__kirin::Contents::#function(#info, [#(#operands),*], #count))
    }
}

/// The parameters are the fields in their order, without those that `skip` picks or that can be worked out.
fn constructor(
    statement: &Statement<'_>,
    bodies: Bodies,
    name: TokenStream,
    doc: &str,
    skip: impl Fn(&Field<'_>) -> bool,
) -> TokenStream {
    let draft = local("draft");
    let certain_operands = statement.with_role(Role::Operand).filter(|field| field.least() > 0);
    let mut known: Vec<&Ident> = certain_operands.filter_map(|field| field.variable.as_ref()).collect();
    let mut parameters = Vec::new();
    let mut steps = Vec::new();
    let start = if bodies == Bodies::Real { Start::of(statement, &known) } else { Start::Empty };
    for field in statement.fields.iter().filter(|field| !skip(field) && !field.no_parameter) {
        let &Field { ident, ty, index, .. } = field;
        let items = if field.arity == Arity::One { quote!([#ident]) } else { quote!(#ident) };
        let each = quote!(::core::iter::IntoIterator::into_iter(#items));
        let many = |item: TokenStream| match field.arity {
            Arity::One => item,
            Arity::Optional => quote!(__kirin::Option<#item>),
            Arity::Variadic => quote!(impl ::core::iter::IntoIterator<Item = #item>),
        };
        let (parameter, step) = match (field.role, field.arity) {
            (Role::Operand, Arity::Optional) => {
                (Some(many(quote!(::kirin_core::Operand))), quote!(#draft.push_operands(#items);))
            }
            (Role::Operand, _) => (
                Some(many(quote!(impl ::core::convert::Into<::kirin_core::Operand>))),
                quote!(#draft.push_operands(#items);),
            ),
            (Role::Result, Arity::One) if statement.is_inferable(field, &known) => {
                (None, quote!(#draft.push_inferred_result();))
            }
            (Role::Result, arity) => {
                if arity == Arity::One
                    && let Some(variable) = &field.variable
                {
                    known.push(variable);
                }
                (Some(many(quote!(::kirin_core::Type))), quote!(#draft.push_results(#items);))
            }
            (Role::Attribute, _) if field.is_unit => (Some(quote!(#ty)), quote!(#draft.set_unit(#index, #ident);)),
            (Role::Attribute, arity) => {
                let item = field.item;
                let value = if arity == Arity::One { quote!(__kirin::Some(#ident)) } else { quote!(#ident) };
                let to_attr = quote_spanned!(item.span()=> <#item as ::kirin_core::Attribute>::to_attr);
                (Some(quote!(#ty)), quote_spanned!(item.span()=> #draft.set_field(#index, #value, #to_attr);))
            }
            (Role::Region, Arity::One) => (None, quote!(#draft.push_regions(1);)),
            (Role::Region, Arity::Optional) => (Some(quote!(bool)), quote!(#draft.push_regions(#ident as usize);)),
            (Role::Region, Arity::Variadic) => (Some(quote!(usize)), quote!(#draft.push_regions(#ident);)),
            (Role::Successor, _) => (
                Some(many(quote!(::kirin_core::Successor))),
                quote!(::core::iter::Extend::extend(&mut #draft.successors, #each);),
            ),
        };
        if let Some(parameter) = parameter {
            parameters.push(quote!(#ident: #parameter));
        }
        if bodies == Bodies::Real && !start.covers(field.role) {
            steps.push(step);
        }
    }
    let visibility = &statement.input.vis;
    let start = start.expand(statement);
    quote! {
        #[doc = #doc]
        #[allow(unused_variables)]
        #visibility fn #name(#(#parameters),*) -> ::kirin_core::Draft<Self> {
            #[allow(unused_mut)]
            let mut #draft = #start;
            #(#steps)*
            #draft.finish()
        }
    }
}
