//! Turns a format string into the items that the parser and printer interpret.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, LitStr, Result};

use super::ast::{Arity, Field, Role, Statement};
use crate::keys;

enum Item<'a> {
    Space,
    Literal(String),
    Field(&'a Field<'a>),
    SymbolName(&'a Field<'a>),
    TypeOf(&'a Field<'a>),
    AttrDict,
    Optional(Vec<Item<'a>>),
}

struct Reader<'a> {
    statement: &'a Statement<'a>,
    literal: &'a LitStr,
}

pub fn expand(statement: &Statement<'_>, literal: &LitStr) -> Result<TokenStream> {
    let reader = Reader { statement, literal };
    let mut items = reader.items(&literal.value())?;
    reader.check(&items)?;
    // As in MLIR, the attribute dictionary goes before the last `:`, or else at the end.
    if !items.iter().any(|item| matches!(item, Item::AttrDict)) {
        let colon =
            items.windows(2).rposition(|pair| matches!(pair, [Item::Space, Item::Literal(text)] if text == ":"));
        let starts_with_colon = matches!(items.first(), Some(Item::Literal(text)) if text == ":");
        items.insert(colon.unwrap_or(if starts_with_colon { 0 } else { items.len() }), Item::AttrDict);
    }
    if !matches!(items.first(), Some(Item::Literal(text)) if text == "(") {
        items.insert(0, Item::Space);
    }
    let attributes = statement.with_role(Role::Attribute);
    let unmentioned: Vec<u8> =
        attributes.filter(|field| !mentions(&items, field)).map(|field| field.index as u8).collect();
    Ok(steps(&items, &unmentioned))
}

fn word_length(text: &str) -> usize {
    text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(text.len())
}

/// The inside of `( .. )?`, if `text` starts with one, and what follows it.
fn optional_group(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix('(')?;
    let mut depth = 0;
    for (at, letter) in rest.char_indices() {
        match letter {
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            ')' => return Some((&rest[..at], rest[at + 1..].strip_prefix('?')?)),
            _ => {}
        }
    }
    None
}

impl<'a> Reader<'a> {
    fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(self.literal.span(), message)
    }

    fn items(&self, mut text: &str) -> Result<Vec<Item<'a>>> {
        let mut items = Vec::new();
        while let Some(first) = text.chars().next() {
            let (item, rest) = if first.is_whitespace() {
                (Item::Space, text.trim_start())
            } else if let Some(rest) = text.strip_prefix("attr-dict") {
                (Item::AttrDict, rest)
            } else if let Some(rest) = text.strip_prefix("type(") {
                let misuse = || self.error("`type(..)` takes one operand or result, as in `type($result)`");
                let (field, rest) = self.field(rest.strip_prefix('$').ok_or_else(misuse)?)?;
                if !matches!(field.role, Role::Operand | Role::Result) {
                    return Err(misuse());
                }
                (Item::TypeOf(field), rest.strip_prefix(')').ok_or_else(misuse)?)
            } else if let Some(Ok((field, rest))) = text.strip_prefix("@$").map(|rest| self.field(rest))
                && is_string(field.item)
            {
                (Item::SymbolName(field), rest)
            } else if let Some(rest) = text.strip_prefix('$') {
                let (field, rest) = self.field(rest)?;
                (Item::Field(field), rest)
            } else if let Some((inside, rest)) = optional_group(text) {
                (Item::Optional(self.items(inside)?), rest)
            } else {
                let length = if text.starts_with("->") { 2 } else { word_length(text).max(first.len_utf8()) };
                (Item::Literal(text[..length].to_owned()), &text[length..])
            };
            items.push(item);
            text = rest;
        }
        Ok(items)
    }

    fn field<'t>(&self, text: &'t str) -> Result<(&'a Field<'a>, &'t str)> {
        let (name, rest) = text.split_at(word_length(text));
        let field = self.statement.fields.iter().find(|field| field.name() == name).ok_or_else(|| {
            let names: Vec<String> = self.statement.fields.iter().map(|field| format!("${}", field.name())).collect();
            keys::unknown(
                self.literal.span(),
                "field",
                &format!("${name}"),
                &names.iter().map(String::as_str).collect::<Vec<_>>(),
            )
        })?;
        Ok((field, rest))
    }

    /// Checks that the text says enough to rebuild the statement.
    fn check(&self, items: &[Item<'a>]) -> Result<()> {
        let mut written = Vec::new();
        let mut typed = Vec::new();
        self.collect(items, false, &mut written, &mut typed)?;
        let has_dictionary = items.iter().any(|item| matches!(item, Item::AttrDict));
        let is_among = |fields: &[&Field<'_>], field: &Field<'_>| fields.iter().any(|other| other.ident == field.ident);
        let known: Vec<_> = typed
            .iter()
            .filter(|field| field.arity == Arity::One)
            .filter_map(|field| field.variable.as_ref())
            .collect();
        for field in &self.statement.fields {
            let name = field.name();
            let may_be_omitted =
                field.role == Role::Result || field.is_omissible() || (field.role == Role::Attribute && has_dictionary);
            if !may_be_omitted && !is_among(&written, field) {
                return Err(self.error(format!("the format leaves out `{name}`; add `${name}`")));
            }
            let needs_type = match field.role {
                Role::Result if field.arity != Arity::One => true,
                Role::Operand if self.statement.is_named(field) => true,
                Role::Operand | Role::Result => !self.statement.is_inferable(field, &known),
                _ => false,
            };
            if needs_type && !is_among(&typed, field) {
                return Err(self.error(format!("the format does not tell the type of `{name}`; add `type(${name})`")));
            }
        }
        Ok(())
    }

    /// Lists the fields that are written, and those whose types are.
    fn collect(
        &self,
        items: &[Item<'a>],
        in_group: bool,
        written: &mut Vec<&'a Field<'a>>,
        typed: &mut Vec<&'a Field<'a>>,
    ) -> Result<()> {
        for item in items {
            let (field, list) = match item {
                Item::Field(field) | Item::SymbolName(field) => (*field, &mut *written),
                Item::TypeOf(field) => (*field, &mut *typed),
                Item::Optional(group) => {
                    if !group.iter().any(|item| matches!(item, Item::Field(_) | Item::SymbolName(_) | Item::TypeOf(_)))
                    {
                        return Err(self.error("an optional group needs a field, which decides whether it is written"));
                    }
                    self.collect(group, true, written, typed)?;
                    continue;
                }
                Item::AttrDict if in_group => {
                    return Err(self.error("`attr-dict` is always optional; move it out of the group"));
                }
                _ => continue,
            };
            let name = field.name();
            let is_value = !matches!(item, Item::TypeOf(_));
            let may_be_absent = field.is_omissible() || field.arity != Arity::One;
            let problem = if list.iter().any(|other| other.ident == field.ident) {
                format!("the format has `${name}` twice; remove one")
            } else if is_value && field.role == Role::Result {
                format!("a result is named before the `=`; write `type(${name})` for its type")
            } else if in_group && !may_be_absent {
                format!("`{name}` is always there; move it out of the optional group")
            } else if !in_group && field.is_omissible() && field.default.is_none() {
                format!("`{name}` may be absent; put it in an optional group, as in `(keyword ${name})?`")
            } else {
                list.push(field);
                continue;
            };
            return Err(self.error(problem));
        }
        Ok(())
    }
}

/// Whether `items` write the value of `field`.
fn mentions(items: &[Item<'_>], field: &Field<'_>) -> bool {
    items.iter().any(|item| match item {
        Item::Field(own) | Item::SymbolName(own) => own.ident == field.ident,
        Item::Optional(group) => mentions(group, field),
        _ => false,
    })
}

/// A step for each item. A space is part of the step after it, so that the parser need not visit it.
fn steps(items: &[Item<'_>], unmentioned: &[u8]) -> TokenStream {
    let mut steps = Vec::new();
    let mut follows_space = false;
    for (position, item) in items.iter().enumerate() {
        if matches!(item, Item::Space) {
            follows_space = true;
            if position + 1 < items.len() {
                continue;
            }
        }
        let item = variant(item, unmentioned);
        steps.push(quote!(__kirin::Step { follows_space: #follows_space, item: __kirin::Item::#item }));
        follows_space = false;
    }
    quote!(&[#(#steps),*])
}

fn variant(item: &Item<'_>, unmentioned: &[u8]) -> TokenStream {
    match item {
        Item::Space => quote!(End),
        Item::Literal(text) => quote!(Literal(#text)),
        Item::SymbolName(field) => {
            let index = field.index as u8;
            quote!(SymbolName(#index))
        }
        Item::AttrDict => quote!(AttrDict(&[#(#unmentioned),*])),
        Item::Optional(group) => {
            let group = steps(group, unmentioned);
            quote!(Optional(#group))
        }
        Item::TypeOf(field) => {
            let side = field.role.side();
            let index = field.index as u8;
            quote!(TypeOf(#side, #index))
        }
        Item::Field(field) => {
            let index = field.index as u8;
            match field.role {
                Role::Attribute => quote!(Attribute(#index)),
                Role::Region => quote!(Region(#index)),
                Role::Successor => quote!(Successor(#index)),
                Role::Operand | Role::Result => quote!(Operand(#index)),
            }
        }
    }
}

fn is_string(ty: &syn::Type) -> bool {
    let syn::Type::Path(ty) = ty else { return false };
    ty.path.segments.last().is_some_and(|name| name.ident == "Text" || name.ident == "String")
}
