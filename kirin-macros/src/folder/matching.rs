//! The code that matches a list of parameters and binds their names.
//!
//! Neighbouring patterns become one constant table of steps, which a shared function runs. Only a typed parameter and a user's
//! matcher, whose values no table can hold, cost a closure.

use std::collections::VecDeque;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Ident, Pat, PatIdent, Result};

use super::pattern::{Kind, Parameter, Pattern, each_name};

// The capacity of `kirin_fold`'s `Found`.
const MAX_OPERANDS: u8 = 24;
const MAX_SPANS: u8 = 6;

pub fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// One call whose closure holds the rest of the matching.
enum Layer {
    Steps { found: Ident, steps: TokenStream },
    Typed { value: Ident, ty: syn::Type },
    AtSlot { value: Ident, found: Ident, slot: u8, path: syn::Path },
}

#[derive(Default)]
pub struct Matching<'a> {
    layers: Vec<Layer>,
    /// Whether the caller has run the first layer, if that is a table of steps.
    is_rule: bool,
    /// Whether the statements that it reads are boxed, because they outlive it, as those inside a `Rest` do.
    is_boxed: bool,
    signature: TokenStream,
    bindings: TokenStream,
    /// The names that are bound, and whether by a typed parameter.
    bound: Vec<(Ident, bool)>,
    /// Names for plain operands. They are bound last, so that a matcher's value is preferred.
    operands: Vec<(PatIdent, TokenStream)>,
    repeated: Vec<Ident>,
    rests: Vec<(TokenStream, &'a Pattern)>,
}

/// The table of one run of patterns, as it is written.
struct Table {
    found: Ident,
    steps: Vec<TokenStream>,
    slots: Vec<(Ident, u8)>,
    operands: u8,
    spans: u8,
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

/// The least and the greatest number of operands that the patterns take.
fn count(patterns: &[&Pattern]) -> TokenStream {
    let least = patterns.iter().filter(|pattern| !matches!(pattern.kind, Kind::Rest(_))).count();
    if least == patterns.len() { quote!((#least, #least)) } else { quote!((#least, usize::MAX)) }
}

impl<'a> Matching<'a> {
    pub fn of_rule(parameters: &'a [Parameter]) -> Result<Self> {
        Self { is_rule: true, ..Self::default() }.with(parameters)
    }

    pub fn of_case(parameter: &'a Parameter) -> Result<Self> {
        Self::default().with(std::slice::from_ref(parameter))
    }

    fn with(mut self, parameters: &'a [Parameter]) -> Result<Self> {
        let site = local("site");
        let cursor = local("cursor");
        // The patterns since the last typed parameter, which will share one table.
        let mut run = Vec::new();
        for parameter in parameters {
            match parameter {
                Parameter::Pattern(pattern) => run.push(pattern),
                Parameter::Op(pat) => self.bind(pat, &quote!(#site.statement(#cursor)), false),
                Parameter::Build(name, path) => self.bindings.extend(quote!(let #name: #path = #cursor.build();)),
                Parameter::Typed(pat, ty) => {
                    self.add_run(&std::mem::take(&mut run), false)?;
                    let value = local(&format!("value{}", self.layers.len()));
                    self.bind(pat, &quote!(::core::clone::Clone::clone(&#value)), true);
                    self.signature.extend(quote_spanned!(ty.span()=> .with::<#ty>()));
                    self.layers.push(Layer::Typed { value, ty: ty.clone() });
                }
            }
        }
        self.add_run(&run, self.is_rule)?;
        self.bind_the_rest()?;
        Ok(self)
    }

    /// The calls that tell a `Signature` of the parameters.
    pub fn signature(&self) -> &TokenStream {
        &self.signature
    }

    fn decline_unless(&mut self, condition: &TokenStream) {
        self.bindings.extend(quote!(if !(#condition) { return ::core::ops::ControlFlow::Continue(()); }));
    }

    /// Binds `pat` to `value`, and compares each name in it that is bound already.
    fn bind(&mut self, pat: &Pat, value: &TokenStream, is_typed: bool) {
        let mut pat = pat.clone();
        let mut repeats = Vec::new();
        let mut warnings = TokenStream::new();
        each_name(&mut pat, &mut |name| match self.bound.iter().find(|(earlier, _)| earlier == name) {
            None => self.bound.push((name.clone(), is_typed)),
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
        self.layers.push(Layer::Steps { found: found.clone(), steps: TokenStream::new() });
        let mut table = Table { found: found.clone(), steps: Vec::new(), slots: Vec::new(), operands: 0, spans: 0 };
        // All of one statement's operands are tested before any is looked into, since that is cheaper.
        let mut nested = VecDeque::new();
        self.add_list(&mut table, patterns, is_closed, &mut nested)?;
        while let Some((slot, pattern)) = nested.pop_front() {
            let Kind::Statement(path, operands) = &pattern.kind else { continue };
            let operands: Vec<&Pattern> = operands.iter().collect();
            let mut span = quote!(None);
            if !pattern.names.is_empty() {
                let index = allocate(&mut table.spans, MAX_SPANS, "named statements and `..`")?;
                span = quote!(Some(#index));
                let read = quote!(#found.statement::<#path>(#index));
                let holder = if self.is_boxed { quote!(::std::boxed::Box::new(#read)) } else { quote!(&#read) };
                for name in &pattern.names {
                    let statement = local(&format!("statement{position}_{index}"));
                    self.bindings.extend(quote!(let #statement = #holder;));
                    self.bind_operand(&table, name, &quote!(#found.made(#slot, #statement)));
                }
            }
            let count = count(&operands);
            table.steps.push(quote_spanned! {path.span()=>
                ::kirin_fold::__private::Step::open::<#path>(#slot, #count, ::core::option::Option::#span)
            });
            self.add_list(&mut table, &operands, true, &mut nested)?;
        }
        let steps = table.steps;
        let count = count(patterns);
        let steps = quote!(const { &[#(#steps),*] });
        self.signature.extend(quote!(.with_steps(#steps, #count)));
        self.layers[position] = Layer::Steps { found, steps };
        Ok(())
    }

    /// Binds a name to a view of an operand, unless the table compares it with one that is bound.
    fn bind_operand(&mut self, table: &Table, name: &PatIdent, value: &TokenStream) {
        let is_repeated = table.slots.iter().any(|(own, _)| *own == name.ident);
        if !(is_repeated && self.bound.iter().any(|(earlier, _)| *earlier == name.ident)) {
            self.bind(&Pat::Ident(name.clone()), value, false);
        }
    }

    /// Adds the steps for the operands of one statement, and queues the statement patterns among them in `nested`.
    fn add_list(
        &mut self,
        table: &mut Table,
        patterns: &[&'a Pattern],
        is_closed: bool,
        nested: &mut VecDeque<(u8, &'a Pattern)>,
    ) -> Result<()> {
        let step = quote!(::kirin_fold::__private::Step);
        let found = table.found.clone();
        let mut last_rest = quote!(None);
        for (index, &pattern) in patterns.iter().enumerate() {
            if let Kind::Rest(each) = &pattern.kind {
                let span = allocate(&mut table.spans, MAX_SPANS, "named statements and `..`")?;
                let later = &patterns[index + 1..];
                let is_last = is_closed && !later.iter().any(|later| matches!(later.kind, Kind::Rest(_)));
                let left = later.len();
                let mut steps = quote!(&[]);
                let leaves = if is_last { quote!(Some(#left)) } else { quote!(None) };
                if let Some(each) = each {
                    steps = Self::of_each(each, Vec::new())?.first_steps();
                    self.rests.push((quote!(#found.rest(#span)), each));
                }
                table
                    .steps
                    .push(quote!(#step::Rest { span: #span, leaves: ::core::option::Option::#leaves, each: #steps }));
                last_rest = quote!(Some(#span));
                for name in &pattern.names {
                    self.operands.push((name.clone(), quote!(#found.operands(#span))));
                }
                continue;
            }
            let slot = allocate(&mut table.operands, MAX_OPERANDS, "operands")?;
            table.steps.push(quote!(#step::Take(#slot)));
            let own_name = match &pattern.kind {
                Kind::Matcher { value: Some(Pat::Ident(name)), .. } => Some(name),
                _ => None,
            };
            for name in pattern.names.iter().chain(own_name) {
                match table.slots.iter().find(|(earlier, _)| *earlier == name.ident) {
                    Some((_, first)) => {
                        table.steps.push(quote!(#step::Same(#slot, #first)));
                        self.repeated.push(name.ident.clone());
                    }
                    None => {
                        table.slots.push((name.ident.clone(), slot));
                        if !matches!(pattern.kind, Kind::Statement(..))
                            && own_name.is_none_or(|own| own.ident != name.ident)
                        {
                            self.operands.push((name.clone(), quote!(#found.any(#slot))));
                        }
                    }
                }
            }
            if pattern.is_sole {
                table.steps.push(quote!(#step::Sole(#slot)));
            }
            match &pattern.kind {
                Kind::Statement(..) => nested.push_back((slot, pattern)),
                Kind::Matcher { path, value, is_constant } => {
                    self.add_matcher(table, slot, path, value.as_ref(), *is_constant)
                }
                _ => {}
            }
        }
        table.steps.push(quote!(#step::End { is_closed: #is_closed, rest: ::core::option::Option::#last_rest }));
        Ok(())
    }

    fn add_matcher(&mut self, table: &mut Table, slot: u8, path: &syn::Path, pat: Option<&Pat>, is_constant: bool) {
        let value = if is_constant { local("constant") } else { local(&format!("value{}", self.layers.len())) };
        let found = &table.found;
        let span = path.span();
        let kind = Ident::new(if is_constant { "constant" } else { "matcher" }, span);
        table.steps.push(quote_spanned!(span=> ::kirin_fold::__private::Step::#kind::<#path>(#slot)));
        // The step cannot tell a `Splat` of one kind of lane from one of another.
        if is_constant && (pat.is_some() || path.segments[0].ident == "Splat") {
            self.bindings.extend(quote! {
                let ::core::option::Option::Some(#value) = #found.get::<#path>(#slot) else {
                    return ::core::ops::ControlFlow::Continue(());
                };
            });
        } else if !is_constant {
            self.layers.push(Layer::AtSlot { value: value.clone(), found: found.clone(), slot, path: path.clone() });
        }
        let value = if is_constant { quote!(#value) } else { quote!(::core::clone::Clone::clone(&#value)) };
        match pat {
            Some(Pat::Ident(name)) => self.bind_operand(table, name, &value),
            Some(pat) => self.bind(pat, &value, false),
            None => {}
        }
    }

    /// The matching of one operand of a `Rest`, inside a pattern that has bound `bound`.
    fn of_each(pattern: &'a Pattern, bound: Vec<(Ident, bool)>) -> Result<Self> {
        let mut each = Self { bound, is_boxed: true, ..Self::default() };
        each.add_run(&[pattern], true)?;
        each.bind_the_rest()?;
        Ok(each)
    }

    pub fn first_steps(&self) -> TokenStream {
        if let Some(Layer::Steps { steps, .. }) = self.layers.first() { steps.clone() } else { quote!(&[]) }
    }

    fn bind_the_rest(&mut self) -> Result<()> {
        for (name, value) in std::mem::take(&mut self.operands) {
            self.bind(&Pat::Ident(name), &value, false);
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
        let mut inner = quote!({ #bindings #innermost });
        for (index, layer) in self.layers.iter().enumerate().rev() {
            inner = match layer {
                Layer::Steps { .. } if self.is_rule && index == 0 => inner,
                Layer::Steps { found, steps } => quote!(#cursor.run(#steps, &mut |#found, #cursor| #inner)),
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
