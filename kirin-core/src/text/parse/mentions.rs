//! Records the symbols that text refers to, where what is read from it does not show them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::parser::Parser;
use super::token::{is_name_byte, is_word_byte, run_end};
use crate::ir::HiddenSymbols;
use crate::traits::SymbolScope;
use crate::{Attr, Ir, Result, Source, Symbol, Text};

/// Each `@symbol`, `#alias` and `!alias` of `text` that is in no string or comment, with its sigil.
pub fn references(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at;
            at = match bytes[at..] {
                [] => return None,
                [b'"', ..] => string_end(bytes, at),
                [b'/', b'/', ..] => run_end(bytes, at, |byte| byte != b'\n' && byte != b'\r'),
                [b'@', b'"', ..] => string_end(bytes, at + 1),
                [b'@', ..] => run_end(bytes, at + 1, is_word_byte),
                [b'#' | b'!', ..] => run_end(bytes, at + 1, is_name_byte),
                _ => at + 1,
            };
            if matches!(bytes[start], b'@' | b'#' | b'!') {
                return Some(&text[start..at]);
            }
        }
    })
}

/// The offset just past the string that starts at `quote`, or the end of the text if it is not closed.
fn string_end(bytes: &[u8], quote: usize) -> usize {
    let mut at = quote + 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => return at + 1,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    bytes.len()
}

impl Parser<'_> {
    /// Runs `read`, and records the symbols in what it reads.
    pub(super) fn hiding_symbols<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.at;
        let outcome = read(self)?;
        self.record_symbols(start..self.at);
        Ok(outcome)
    }

    fn record_symbols(&mut self, range: std::ops::Range<usize>) {
        let text = self.text.get(range).unwrap_or_default();
        if !text.contains('@') {
            return;
        }
        let resume = self.at;
        for symbol in references(text).filter(|name| name.starts_with('@')) {
            self.at = symbol.as_ptr().addr() - self.text.as_ptr().addr();
            if let Ok(name) = self.symbol_name() {
                self.opaque_symbols.insert(name);
            }
        }
        self.at = resume;
    }
}

impl Ir {
    /// Hands the recorded symbols to this module and those inside it.
    pub(super) fn share_symbols(&mut self, symbols: &Arc<HiddenSymbols>) {
        if self.root().has_trait::<SymbolScope>() {
            self.remarks.symbols = Some(symbols.clone());
        }
        for nested in self.nested_mut() {
            nested.share_symbols(symbols);
        }
    }

    /// The names of symbols in text that is kept as it was read: unknown types, aliases and locations. Who uses them is
    /// not known, so a pass must keep every symbol with such a name.
    pub fn opaque_symbols(&self) -> impl Iterator<Item = &Text> {
        self.remarks.symbols.iter().flat_map(|symbols| &symbols.opaque)
    }

    /// The names that the file uses from outside their module, as `f` in `@inner::@f`.
    pub fn symbols_named_across_modules(&self) -> impl Iterator<Item = &Text> {
        self.remarks.symbols.iter().flat_map(|symbols| &symbols.nested)
    }

    /// Both of those: the names whose users a walk of the module does not find.
    pub(crate) fn hidden_symbols(&self) -> FxHashSet<Text> {
        self.opaque_symbols().chain(self.symbols_named_across_modules()).cloned().collect()
    }

    /// Each part of each symbol in the attributes of the first `most` statements of a walk from `stmt`.
    pub(crate) fn symbols_named_in(&self, stmt: crate::Stmt, most: usize) -> FxHashSet<Text> {
        let mut names = FxHashSet::default();
        for inner in self.stmt(stmt).walk().take(most) {
            let references = inner.symbol_references();
            names.extend(references.opaque_names);
            for symbol in &references.symbols {
                names.extend(std::iter::once(symbol.root()).chain(symbol.nested()).cloned());
            }
        }
        names
    }
}

/// The symbols that the attributes of a statement name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SymbolReferences {
    /// The references that are attributes themselves, or stand in arrays and dictionaries.
    pub symbols: Vec<Symbol>,
    /// The names in attributes of other dialects, for which it is not known in which module to look.
    pub opaque_names: Vec<Text>,
}

impl crate::StmtRef<'_> {
    /// The symbols that its own attributes name.
    pub fn symbol_references(self) -> SymbolReferences {
        let mut references = SymbolReferences::default();
        let mut pending: smallvec::SmallVec<[&Attr; 4]> = self.attributes().all().collect();
        while let Some(attr) = pending.pop() {
            match attr {
                Attr::Symbol(symbol) => references.symbols.push(symbol.clone()),
                Attr::Array(items) => pending.extend(items.iter()),
                Attr::Dictionary(entries) => pending.extend(entries.entries().iter().map(|(_, item)| item)),
                // One that a program built has not been through the reader.
                Attr::Custom(_) | Attr::Opaque(_) => {
                    let text = attr.to_string();
                    if text.contains('@')
                        && let Ok(mut parser) = Parser::new(self.ir().group(), &Source::new("", text), ..)
                    {
                        parser.record_symbols(0..parser.text.len());
                        references.opaque_names.extend(parser.opaque_symbols);
                    }
                }
                _ => {}
            }
        }
        references
    }
}
