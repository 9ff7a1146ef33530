//! The code that matches a list of parameters and binds their names.
//!
//! Neighbouring patterns become one constant table, which a shared function runs. Only a typed parameter and a user's
//! matcher, whose values no table can hold, cost a closure.

use std::collections::VecDeque;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, Member, Pat, PatIdent, Result};

use super::pattern::{Kind, Parameter, Pattern, each_name, plain_name};
use super::table::{List, Source, Table, option};

pub fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// One call whose closure holds the rest of the matching.
enum Layer {
    Table(usize),
    Typed { value: Ident, ty: syn::Type },
    AtSlot { value: Ident, found: Ident, slot: u8, path: syn::Path },
}

#[derive(Default)]
pub struct Matching<'a> {
    layers: Vec<Layer>,
    tables: Vec<Table>,
    /// Whether the caller has run the first layer, if that is a table.
    has_first_run: bool,
    /// Whether the statements that it reads are boxed, because they outlive it, as those inside a `Rest` do.
    is_boxed: bool,
    bindings: TokenStream,
    /// The values of layers that `bindings` takes.
    taken: Vec<Ident>,
    /// The names that are bound, and whether by a typed parameter.
    bound: Vec<(Ident, bool)>,
    /// Where those of them come from that the index of rules can follow.
    sources: Vec<(Ident, Source)>,
    /// The pairs of those that `bindings` compares, until they go to their tables.
    compared: Vec<(Source, Source)>,
    /// Names for plain operands. They are bound last, so that a matcher's value is preferred.
    operands: Vec<OperandName>,
    repeated: Vec<Ident>,
    rests: Vec<(TokenStream, &'a Pattern)>,
}

struct OperandName {
    name: PatIdent,
    value: TokenStream,
    source: Option<Source>,
}

/// A statement pattern whose operands are still to be added.
struct Queued<'a> {
    slot: u8,
    depth: u8,
    pattern: &'a Pattern,
}

/// The names that a struct pattern gives to whole fields of the matcher at `slot`.
fn field_sources(pat: &Pat, table: usize, slot: u8) -> Vec<(Ident, Source)> {
    let Pat::Struct(pat) = pat else { return Vec::new() };
    let mut sources = Vec::new();
    for field in &pat.fields {
        if let Member::Named(member) = &field.member
            && let Some(name) = plain_name(&field.pat)
        {
            sources.push((name.clone(), Source { table, slot, field: Some(member.to_string()) }));
        }
    }
    sources
}

fn source_of<'s>(sources: &'s [(Ident, Source)], name: &Ident) -> Option<&'s Source> {
    sources.iter().find(|(own, _)| own == name).map(|(_, source)| source)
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
        for parameter in parameters {
            match parameter {
                Parameter::Pattern(pattern) => run.push(pattern),
                Parameter::Op(pat) => matching.bind(pat, &quote!(#site.statement(#cursor)), false, &[]),
                Parameter::Build(name, path) => matching.bindings.extend(quote!(let #name: #path = #cursor.build();)),
                Parameter::Typed(pat, ty) => {
                    matching.add_run(&std::mem::take(&mut run), false)?;
                    let value = local(&format!("value{}", matching.layers.len()));
                    matching.taken.push(value.clone());
                    matching.bind(pat, &quote!(#value), true, &[]);
                    matching.layers.push(Layer::Typed { value, ty: ty.clone() });
                }
            }
        }
        matching.add_run(&run, is_closed)?;
        matching.bind_the_rest()?;
        Ok(matching)
    }

    /// The calls that tell a `Signature` of the parameters.
    pub fn signature(&self) -> TokenStream {
        let mut calls = TokenStream::new();
        for layer in &self.layers {
            match layer {
                &Layer::Table(index) => {
                    let table = &self.tables[index];
                    let arity = table.outermost.arity();
                    calls.extend(quote!(.with_table(#table, #arity)));
                }
                Layer::Typed { ty, .. } => calls.extend(quote_spanned!(ty.span()=> .with::<#ty>())),
                Layer::AtSlot { .. } => {}
            }
        }
        calls
    }

    /// Notes that the value of a case has what `name` is bound to as its `field`.
    pub fn export(&mut self, field: &Ident, name: &Ident) {
        if let Some(source) = source_of(&self.sources, name) {
            self.tables[source.table].fields.push((field.to_string(), source.clone()));
        }
    }

    fn decline_unless(&mut self, condition: &TokenStream) {
        self.bindings.extend(quote!(if !(#condition) { return ::core::ops::ControlFlow::Continue(()); }));
    }

    /// Binds `pat` to `value`, and compares each name in it that is bound already. `sources` are of some of its names.
    fn bind(&mut self, pat: &Pat, value: &TokenStream, is_typed: bool, sources: &[(Ident, Source)]) {
        let mut pat = pat.clone();
        let mut repeats = Vec::new();
        let mut warnings = TokenStream::new();
        each_name(&mut pat, &mut |name| match self.bound.iter().find(|(earlier, _)| earlier == name) {
            None => {
                self.bound.push((name.clone(), is_typed));
                if let Some(source) = source_of(sources, name) {
                    self.sources.push((name.clone(), source.clone()));
                }
            }
            Some((_, true)) if is_typed => {
                let repeated = Ident::new("repeated_name", name.span());
                warnings.extend(quote! {{
                    #[deprecated(note = "typed parameters of one name are not compared; leave out their types, or rename one")]
                    fn #repeated() {}
                    #repeated();
                    let _ = &#name;
                }});
            }
            Some(_) => {
                if let Some(first) = source_of(&self.sources, name)
                    && let Some(second) = source_of(sources, name)
                    && first.table == second.table
                {
                    self.compared.push((first.clone(), second.clone()));
                }
                let again = local(&format!("again{}", repeats.len()));
                repeats.push(quote_spanned!(name.span()=> #name == #again));
                *name = again;
            }
        });
        self.bindings.extend(quote!(#warnings let #pat = #value;));
        for is_same in &repeats {
            self.decline_unless(is_same);
        }
    }

    /// Adds one table for neighbouring patterns. If `is_closed`, no operand may follow them.
    fn add_run(&mut self, patterns: &[&'a Pattern], is_closed: bool) -> Result<()> {
        if patterns.is_empty() {
            return Ok(());
        }
        let position = self.layers.len();
        let found = local(&format!("found{position}"));
        let mut table = Table::new(self.tables.len(), found.clone());
        self.layers.push(Layer::Table(table.index));
        // All of one statement's operands are tested before any is looked into, since that is cheaper.
        let mut queue = VecDeque::new();
        table.outermost = self.add_list(&mut table, patterns, is_closed, 0, &mut queue)?;
        while let Some(Queued { slot, depth, pattern }) = queue.pop_front() {
            let Kind::Statement(path, operands) = &pattern.kind else { continue };
            let span = if pattern.names.is_empty() { None } else { Some(table.new_span()?) };
            if let Some(span) = span {
                let read = quote!(#found.statement::<#path>(#span));
                let holder = if self.is_boxed { quote!(::std::boxed::Box::new(#read)) } else { quote!(&#read) };
                for name in &pattern.names {
                    let statement = local(&format!("statement{position}_{span}"));
                    self.bindings.extend(quote!(let #statement = #holder;));
                    self.bind_operand(&table, name, &quote!(#found.made(#slot, #statement)));
                }
            }
            let operands: Vec<&Pattern> = operands.iter().collect();
            let list = self.add_list(&mut table, &operands, true, depth, &mut queue)?;
            let arity = list.arity();
            let span = option(span);
            let definition = quote_spanned! {path.span()=>
                ::kirin_fold::__private::Definition::new::<#path>(#slot, #depth, #arity, #span)
            };
            table.nested.push((definition, list));
        }
        self.tables.push(table);
        Ok(())
    }

    /// Binds a name to a view of an operand, unless the table compares it with one that is bound.
    fn bind_operand(&mut self, table: &Table, name: &PatIdent, value: &TokenStream) {
        let is_repeated = table.slots.iter().any(|(own, _)| *own == name.ident);
        if !(is_repeated && self.bound.iter().any(|(earlier, _)| *earlier == name.ident)) {
            self.bind(&Pat::Ident(name.clone()), value, false, &[]);
        }
    }

    /// The list for the operands of one statement, which is `depth` definitions deep. Statement patterns go to `queue`.
    fn add_list(
        &mut self,
        table: &mut Table,
        patterns: &[&'a Pattern],
        is_closed: bool,
        depth: u8,
        queue: &mut VecDeque<Queued<'a>>,
    ) -> Result<List> {
        let mut list = table.new_list(is_closed);
        for (index, &pattern) in patterns.iter().enumerate() {
            if let Kind::Rest(each) = &pattern.kind {
                self.add_rest(table, &mut list, pattern, each.as_deref(), &patterns[index + 1..])?;
                continue;
            }
            let slot = table.new_slot()?;
            list.count += 1;
            self.add_names(table, &mut list, slot, pattern);
            if pattern.is_sole {
                list.tests.push(quote!(::kirin_fold::__private::Test::Sole(#slot)));
            }
            match &pattern.kind {
                Kind::Statement(..) => queue.push_back(Queued { slot, depth: depth + 1, pattern }),
                Kind::Matcher { path, value, is_constant: true } => {
                    list.tests
                        .push(quote_spanned!(path.span()=> ::kirin_fold::__private::Test::constant::<#path>(#slot)));
                    self.add_constant(table, slot, path, value.as_ref());
                }
                Kind::Matcher { path, value, is_constant: false } => {
                    list.matchers
                        .push(quote_spanned!(path.span()=> ::kirin_fold::__private::SlotMatcher::new::<#path>(#slot)));
                    self.add_matcher(table, slot, path, value.as_ref());
                }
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
            self.operands.push(OperandName { name: name.clone(), value: quote!(#found.operands(#span)), source: None });
        }
        Ok(())
    }

    /// Notes the names of the operand in `slot`, and tests it against the earlier slot of each that is repeated.
    fn add_names(&mut self, table: &mut Table, list: &mut List, slot: u8, pattern: &Pattern) {
        let own_name = match &pattern.kind {
            Kind::Matcher { value: Some(Pat::Ident(name)), .. } => Some(name),
            _ => None,
        };
        for name in pattern.names.iter().chain(own_name) {
            if let Some((_, first)) = table.slots.iter().find(|(earlier, _)| *earlier == name.ident) {
                list.tests.push(quote!(::kirin_fold::__private::Test::Same(#slot, #first)));
                self.repeated.push(name.ident.clone());
                continue;
            }
            table.slots.push((name.ident.clone(), slot));
            // The name of a statement or of a matcher's value is bound to that.
            if matches!(pattern.kind, Kind::Statement(..)) || own_name.is_some_and(|own| own.ident == name.ident) {
                continue;
            }
            let found = &table.found;
            let source = Some(Source { table: table.index, slot, field: None });
            self.operands.push(OperandName { name: name.clone(), value: quote!(#found.any(#slot)), source });
        }
    }

    fn add_constant(&mut self, table: &Table, slot: u8, path: &syn::Path, pat: Option<&Pat>) {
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
            Some(pat) => self.bind(pat, &quote!(#value), false, &[]),
            None => {}
        }
    }

    fn add_matcher(&mut self, table: &Table, slot: u8, path: &syn::Path, pat: Option<&Pat>) {
        let value = local(&format!("value{}", self.layers.len()));
        self.layers.push(Layer::AtSlot { value: value.clone(), found: table.found.clone(), slot, path: path.clone() });
        let Some(pat) = pat else { return };
        match pat {
            Pat::Ident(name) => self.bind_operand(table, name, &quote!(#value)),
            _ => self.bind(pat, &quote!(#value), false, &field_sources(pat, table.index, slot)),
        }
        self.taken.push(value);
    }

    /// The matching of one operand of a `Rest`, inside a pattern that has bound `bound`.
    fn of_each(pattern: &'a Pattern, bound: Vec<(Ident, bool)>) -> Result<Self> {
        let mut each = Self { bound, is_boxed: true, ..Self::default() };
        each.add_run(&[pattern], true)?;
        each.bind_the_rest()?;
        Ok(each)
    }

    /// The table of a matching that has one pattern.
    pub fn first_table(&self) -> TokenStream {
        self.tables[0].to_token_stream()
    }

    fn bind_the_rest(&mut self) -> Result<()> {
        for OperandName { name, value, source } in std::mem::take(&mut self.operands) {
            let pat = Pat::Ident(name);
            let sources = Vec::from_iter(plain_name(&pat).cloned().zip(source));
            self.bind(&pat, &value, false, &sources);
        }
        for (first, second) in std::mem::take(&mut self.compared) {
            self.tables[first.table].compared.push((first, second));
        }
        // A repeat is a use.
        let repeated = std::mem::take(&mut self.repeated);
        self.bindings.extend(quote!(#(let _ = &#repeated;)*));
        let cursor = local("cursor");
        let seen = local("seen");
        for (operands, pattern) in std::mem::take(&mut self.rests) {
            let each = Self::of_each(pattern, self.bound.clone())?;
            let names: Vec<&Ident> = each.bound[self.bound.len()..].iter().map(|(name, _)| name).collect();
            let lists: Vec<Ident> = (0..names.len()).map(|index| local(&format!("list{index}"))).collect();
            let matching = each.around(&quote!(#(#lists.push(#names);)* #seen.note(#cursor)));
            self.bindings.extend(quote!(#(let mut #lists = ::std::vec::Vec::new();)* let mut #seen = *#cursor;));
            self.decline_unless(&quote!(#operands.all(&mut |#cursor| #matching)));
            self.bindings.extend(quote!(let #cursor = &#seen; #(let #names = #lists;)*));
            self.bound = each.bound;
        }
        Ok(())
    }

    /// The matching, with `innermost` where all names are bound. It reads the locals `cursor` and `site`.
    pub fn around(&self, innermost: &TokenStream) -> TokenStream {
        let site = local("site");
        let cursor = local("cursor");
        let bindings = &self.bindings;
        // The innermost closure owns its own value. It runs many times with those of the others.
        let owned = match self.layers.last() {
            Some(Layer::Typed { value, .. } | Layer::AtSlot { value, .. }) => Some(value),
            _ => None,
        };
        let cloned = self.taken.iter().filter(|&value| Some(value) != owned);
        let mut inner = quote!({ #(let #cloned = ::core::clone::Clone::clone(&#cloned);)* #bindings #innermost });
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
            };
        }
        inner
    }
}
