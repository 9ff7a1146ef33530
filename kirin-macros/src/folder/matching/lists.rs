//! Fills the table of a run of patterns: a list for the operands of each statement in them.

use std::collections::VecDeque;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Ident, Index, Member, Pat, Path, Result};

use super::super::fields;
use super::super::pattern::{Compound, Kind, Pattern, number_matcher};
use super::super::table::{List, Nested, Table, option};
use super::names::decline_unless;
use super::{Layer, Matching, OperandName};
use crate::hygiene::local;

/// A pattern `T(..)` or `T { .. }` whose parts are still to be added.
struct Queued<'a> {
    slot: u8,
    depth: u8,
    pattern: &'a Pattern,
    compound: &'a Compound,
    /// For a sibling, the slot of the operand that it shares with the root.
    shared: Option<u8>,
}

/// The locals through which the rule's code reads the fields of what may be a statement or a matcher.
struct Opened<'a> {
    kind: Ident,
    value: Ident,
    members: Option<&'a [Member]>,
}

impl Opened<'_> {
    /// The field for the pattern at `position`, as a place.
    fn place(&self, position: usize) -> TokenStream {
        let value = &self.value;
        let member = match self.members {
            Some(members) => members[position].clone(),
            None => Member::Unnamed(Index::from(position)),
        };
        quote!(#value.#member)
    }

    /// What a name for that field is bound to.
    fn bound(&self, position: usize, found: &Ident, slot: u8) -> TokenStream {
        let kind = &self.kind;
        let place = self.place(position);
        match self.members {
            Some(_) => quote!({
                use ::kirin_fold::__private::AsField as _;
                (&#place).as_field_of(&#kind).bound(#found)
            }),
            None => quote!(#kind.item(&#place, #found, #slot)),
        }
    }
}

impl<'a> Matching<'a> {
    /// Adds one table for neighbouring patterns. If `is_closed`, no operand may follow them.
    pub(super) fn add_run(
        &mut self,
        patterns: &[&'a Pattern],
        sibling: Option<&'a Pattern>,
        is_closed: bool,
    ) -> Result<()> {
        if patterns.is_empty() && sibling.is_none() {
            return Ok(());
        }
        let mut table = Table::new(self.tables.len(), local(&format!("found{}", self.layers.len())));
        self.layers.push(Layer::Table(table.index));
        let mut queue = VecDeque::new();
        table.outermost = self.add_list(&mut table, patterns, is_closed, None, 0, &mut queue)?;
        self.add_queued(&mut table, &mut queue)?;
        if let Some(pattern @ Pattern { kind: Kind::Compound(compound), .. }) = sibling {
            let shared = Some(shared_slot(&table, compound)?);
            queue.push_back(Queued { slot: table.new_slot()?, depth: 1, pattern, compound, shared });
            self.add_queued(&mut table, &mut queue)?;
        }
        self.tables.push(table);
        Ok(())
    }

    /// Goes breadth first: all of one statement's operands are tested before any is looked into, since that is cheaper.
    fn add_queued(&mut self, table: &mut Table, queue: &mut VecDeque<Queued<'a>>) -> Result<()> {
        while let Some(queued) = queue.pop_front() {
            let Queued { slot, depth, pattern, compound, shared } = queued;
            let Compound { path, parts, members } = compound;
            let span = if pattern.names.is_empty() && members.is_none() { None } else { Some(table.new_span()?) };
            let may_be_matcher = compound.may_be_matcher();
            let opened = if may_be_matcher { Some(self.open(table, compound, slot, span)) } else { None };
            if let Some(span) = span {
                self.bind_whole(table, &queued, span, opened.as_ref());
            }

            let parts: Vec<&Pattern> = parts.iter().collect();
            let operands = self.add_list(table, &parts, true, opened.as_ref(), depth, queue)?;
            let arity = if members.is_some() { quote!((0, usize::MAX)) } else { operands.arity() };
            let span = option(span);
            let mut definition = quote_spanned! {path.span()=>
                ::kirin_fold::__private::Definition::new::<#path, _>(#slot, #depth, #arity, #span, #may_be_matcher)
            };
            if let Some(shared) = shared {
                definition.extend(quote_spanned!(path.span()=> .sharing(#shared)));
            }
            if members.is_none() {
                definition.extend(operands.integer_checks.clone());
            }
            table.nested.push(Nested { definition, operands, fields: fields::describe(compound) });
        }
        Ok(())
    }

    fn open(&mut self, table: &Table, compound: &'a Compound, slot: u8, span: Option<u8>) -> Opened<'a> {
        let [kind, value] = ["_kind", "_value"].map(|name| local(&format!("{name}{}", self.layers.len())));
        self.layers.push(Layer::Open {
            kind: kind.clone(),
            value: value.clone(),
            found: table.found.clone(),
            slot,
            span: if compound.members.is_some() { span } else { None },
            path: compound.path.clone(),
        });
        Opened { kind, value, members: compound.members.as_deref() }
    }

    /// Binds the names in `name @ T(..)`.
    fn bind_whole(&mut self, table: &Table, queued: &Queued<'a>, span: u8, opened: Option<&Opened<'_>>) {
        let Queued { slot, pattern, compound: Compound { path, .. }, shared, .. } = queued;
        let found = &table.found;
        let statement = local(&format!("statement{}_{span}", table.index));
        let (read, whole) = match opened {
            _ if shared.is_some() => (quote!(#found.statement::<#path>(#span)), quote!(#found.sibling(#statement))),
            Some(Opened { kind, .. }) => {
                (quote!(#kind.statement(#found, #span)), quote!(#kind.whole(#found, #slot, #statement)))
            }
            None => (quote!(#found.statement::<#path>(#span)), quote!(#found.made(#slot, #statement))),
        };
        let holder = if self.is_boxed { quote!(::std::boxed::Box::new(#read)) } else { quote!(&#read) };
        for name in &pattern.names {
            self.bindings.extend(quote!(let #statement = #holder;));
            self.bind_operand(table, name, &whole);
        }
    }

    /// The list for the parts of one statement or matcher, which is `depth` definitions deep. Compound parts go
    /// to `queue`.
    fn add_list(
        &mut self,
        table: &mut Table,
        patterns: &[&'a Pattern],
        is_closed: bool,
        opened: Option<&Opened<'_>>,
        depth: u8,
        queue: &mut VecDeque<Queued<'a>>,
    ) -> Result<List> {
        let mut list = table.new_list(is_closed);
        let found = table.found.clone();
        for (position, &pattern) in patterns.iter().enumerate() {
            if let Kind::Rest(each) = &pattern.kind {
                self.add_rest(table, &mut list, pattern, each.as_deref(), &patterns[position + 1..])?;
                continue;
            }
            let slot = table.new_slot()?;
            list.count += 1;
            let field = match opened {
                Some(opened) if !pattern.needs_operand() => Some(opened.bound(position, &found, slot)),
                _ => None,
            };
            self.add_names(table, &mut list, slot, pattern, field.as_ref());
            if pattern.is_sole {
                list.tests.push(quote!(::kirin_fold::__private::Test::Sole(#slot)));
            }
            if let Some(span) = pattern.integer_span()
                && list.rests.is_empty()
            {
                list.integer_checks.extend(quote_spanned!(span=> .with_integer_at(#position)));
            }
            match &pattern.kind {
                Kind::Compound(compound) => {
                    queue.push_back(Queued { slot, depth: depth + 1, pattern, compound, shared: None });
                }
                Kind::Number(number) => {
                    self.add_constant(table, &mut list, slot, &number_matcher(number)?, None);
                    if let Some(field) = field {
                        let is_equal =
                            quote_spanned!(number.span()=> ::kirin_fold::__private::is_number(&#field, #number));
                        self.guards.extend(decline_unless(&quote!(#found.has_both(#slot, #slot) || #is_equal)));
                    }
                }
                Kind::Matcher { path, value, is_constant: true } => {
                    self.add_constant(table, &mut list, slot, path, value.as_ref());
                }
                Kind::Matcher { path, value, is_constant: false } => {
                    self.add_matcher(table, &mut list, slot, path, value.as_ref());
                }
                Kind::Rust(pat) if let Some(opened) = opened => self.add_rust_pattern(pat, &opened.place(position)),
                _ => {}
            }
        }
        Ok(list)
    }

    /// Adds a `..` or a `Rest(each)`, which the patterns `later` follow.
    fn add_rest(
        &mut self,
        table: &mut Table,
        list: &mut List,
        pattern: &Pattern,
        each: Option<&'a Pattern>,
        later: &[&Pattern],
    ) -> Result<()> {
        let span = table.new_span()?;
        let found = &table.found;
        let mut each_table = None;
        if let Some(each) = each {
            each_table = Some(Self::of_each(each, Vec::new())?.first_table());
            self.rests.push((quote!(#found.rest(#span)), each));
        }
        let is_last = list.is_closed && !later.iter().any(|later| matches!(later.kind, Kind::Rest(_)));
        let after = list.count;
        let leaves = option(is_last.then_some(later.len()));
        let each = option(each_table);
        list.rests.push(quote! {
            ::kirin_fold::__private::RestPattern { after: #after, span: #span, leaves: #leaves, each: #each }
        });
        for name in &pattern.names {
            self.operands.push(OperandName { name: name.clone(), value: quote!(#found.operands(#span)), slot: None });
        }
        Ok(())
    }

    fn add_constant(&mut self, table: &Table, list: &mut List, slot: u8, path: &Path, pat: Option<&Pat>) {
        list.tests.push(quote_spanned!(path.span()=> ::kirin_fold::__private::Test::constant::<#path>(#slot)));
        let value = local("constant");
        let found = &table.found;
        // The test cannot tell a `Splat` of one kind of lane from one of another.
        if pat.is_some() || path.segments[0].ident == "Splat" {
            self.bindings.extend(quote! {
                let ::core::option::Option::Some(#value) = #found.get::<#path>(#slot) else {
                    return ::core::ops::ControlFlow::Continue(());
                };
            });
        }
        match pat {
            Some(Pat::Ident(name)) => self.bind_operand(table, name, &quote!(#value)),
            Some(pat) => self.bind(pat, &quote!(#value), false),
            None => {}
        }
    }

    fn add_matcher(&mut self, table: &Table, list: &mut List, slot: u8, path: &Path, pat: Option<&Pat>) {
        list.matchers.push(quote_spanned!(path.span()=> ::kirin_fold::__private::SlotMatcher::new::<#path>(#slot)));
        let value = local(&format!("value{}", self.layers.len()));
        self.layers.push(Layer::AtSlot { value: value.clone(), found: table.found.clone(), slot, path: path.clone() });
        let Some(pat) = pat else { return };
        match pat {
            Pat::Ident(name) => self.bind_operand(table, name, &quote!(#value)),
            _ => self.bind(pat, &quote!(#value), false),
        }
        self.taken.push(value);
    }

    fn add_rust_pattern(&mut self, pat: &Pat, place: &TokenStream) {
        // A variant that is not in scope would be a new name, and match anything.
        let variants = fields::bare_variants(pat);
        self.guards.extend(quote!(#(let _ = #variants;)*));
        match pat {
            Pat::Lit(text) if matches!(text.lit, syn::Lit::Str(_)) => {
                self.guards.extend(decline_unless(&quote!(#place == *#text)));
            }
            _ if fields::is_slice(pat) => self.bind(pat, &quote!(#place[..]), false),
            _ => self.bind(pat, &quote!(::core::clone::Clone::clone(&#place)), false),
        }
    }
}

/// The slot of a name of the root's patterns that is also an operand of `sibling`.
fn shared_slot(table: &Table, sibling: &Compound) -> Result<u8> {
    for name in sibling.parts.iter().filter(|part| !matches!(part.kind, Kind::Rest(_))).flat_map(|part| &part.names) {
        if let Some(named) = table.slots.iter().find(|named| named.name == name.ident) {
            return Ok(named.slot);
        }
    }
    let message =
        "a sibling is found through an operand that it shares; repeat a name, as in `|x, a, Sibling(Mul(x, b))|`";
    Err(Error::new_spanned(&sibling.path, message))
}
