//! Binds the names of patterns, and compares those that are repeated.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Ident, Pat, PatIdent, Result};

use super::super::pattern::{Kind, Pattern, each_name, plain_name};
use super::super::table::{List, NamedSlot, Table};
use super::{Matching, OperandName};
use crate::hygiene::local;

/// Code that gives up on this match unless `condition` holds.
pub(super) fn decline_unless(condition: &TokenStream) -> TokenStream {
    quote!(if !(#condition) { return ::core::ops::ControlFlow::Continue(()); })
}

impl Matching<'_> {
    /// Binds `pat` to `value`, and compares each name in it that is bound already. It declines if `pat` does not match.
    pub(super) fn bind(&mut self, pat: &Pat, value: &TokenStream, is_typed: bool) {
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
        self.bindings.extend(warnings);
        self.bindings.extend(if matches!(pat, Pat::Wild(_)) || plain_name(&pat).is_some() {
            quote!(let #pat = #value;)
        } else {
            quote! {
                #[allow(irrefutable_let_patterns, unused_parens)]
                let (#pat) = (#value) else { return ::core::ops::ControlFlow::Continue(()) };
            }
        });
        for is_same in &repeats {
            self.bindings.extend(decline_unless(is_same));
        }
    }

    /// Binds a name to a view of an operand, unless the table compares it with one that is bound.
    pub(super) fn bind_operand(&mut self, table: &Table, name: &PatIdent, value: &TokenStream) {
        let is_repeated = table.slots.iter().any(|named| named.name == name.ident);
        if !(is_repeated && self.bound.iter().any(|(earlier, _)| *earlier == name.ident)) {
            self.bind(&Pat::Ident(name.clone()), value, false);
        }
    }

    /// Notes the names of what is in `slot`, and tests it against the earlier slot of each that is repeated.
    /// `field` gives its value, if that need not be an operand.
    pub(super) fn add_names(
        &mut self,
        table: &mut Table,
        list: &mut List,
        slot: u8,
        pattern: &Pattern,
        field: Option<&TokenStream>,
    ) {
        let own_name = match &pattern.kind {
            Kind::Matcher { value: Some(Pat::Ident(name)), .. } => Some(name),
            _ => None,
        };
        let found = table.found.clone();
        let value = field.cloned().unwrap_or_else(|| quote!(#found.any(#slot)));
        for name in pattern.names.iter().chain(own_name) {
            if let Some(first) = table.slots.iter().find(|earlier| earlier.name == name.ident) {
                let NamedSlot { slot: first_slot, value: first_value, .. } = first;
                list.tests.push(quote!(::kirin_fold::__private::Test::Same(#slot, #first_slot)));
                if field.is_some() || first.is_field {
                    // The table can compare only operands.
                    let is_same = quote_spanned!(name.ident.span()=> #first_value == #value);
                    let condition = quote!(#found.has_both(#slot, #first_slot) || #is_same);
                    self.guards.extend(decline_unless(&condition));
                }
                self.repeated.push(name.ident.clone());
                continue;
            }
            let is_field = field.is_some();
            table.slots.push(NamedSlot { name: name.ident.clone(), slot, value: value.clone(), is_field });
            // The name of a statement or of a matcher's value is bound to that.
            if matches!(pattern.kind, Kind::Compound(_)) || own_name.is_some_and(|own| own.ident == name.ident) {
                continue;
            }
            self.operands.push(OperandName { name: name.clone(), value: value.clone(), slot: Some(slot) });
        }
    }

    pub(super) fn bind_the_rest(&mut self) -> Result<()> {
        for OperandName { name, value, slot } in std::mem::take(&mut self.operands) {
            let pat = Pat::Ident(name);
            if let Some(name) = plain_name(&pat)
                && !self.bound.iter().any(|(earlier, _)| earlier == name)
            {
                self.sources.extend(slot.map(|slot| (name.clone(), slot)));
            }
            self.bind(&pat, &value, false);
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
            self.bindings.extend(decline_unless(&quote!(#operands.all(&mut |#cursor| #matching))));
            self.bindings.extend(quote!(let #cursor = &#seen; #(let #names = #lists;)*));
            self.bound = each.bound;
        }
        Ok(())
    }
}
