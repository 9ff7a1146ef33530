//! Reads the functions of a module ahead, on other threads.
//!
//! Where a function starts is only a guess: at a line that begins as the first one did. A stretch that was read ahead
//! counts only if the parser comes to its very start. So the IR and the first error are those of reading in order.

use std::ops::Range;

use super::aliases::Aliases;
use super::parser::Parser;
use super::token::is_word_start;
use crate::dialect::executor::JOBS;
use crate::{Block, StmtRef, limits};

/// The fewest bytes that are worth a job.
const LEAST_STRETCH: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Ahead<'a> {
    was_tried: bool,
    /// The nearest is last.
    stretches: Vec<Stretch<'a>>,
}

/// Statements that were read ahead.
struct Stretch<'a> {
    start: usize,
    /// It holds them, and stands at their end.
    parser: Box<Parser<'a>>,
}

impl Ahead<'_> {
    #[inline]
    pub fn has_stretches(&self) -> bool {
        !self.stretches.is_empty()
    }

    /// An alias can change what later text means.
    pub fn forget(&mut self) {
        self.stretches.clear();
    }
}

/// Whether the statement reads the same wherever it stands.
fn stands_alone(stmt: StmtRef<'_>) -> bool {
    stmt.is_closed() || (!stmt.has_structure() && stmt.operands().is_empty() && stmt.results().is_empty())
}

impl<'a> Parser<'a> {
    /// Reads the rest of the text in stretches, once. A function that starts at `first` has just been read.
    pub(super) fn read_ahead(&mut self, first: usize) {
        let is_worthwhile = self.group.executor().has_threads() && self.aliases.later.is_none() && self.depth > 0;
        if !is_worthwhile || self.ahead.was_tried {
            return;
        }
        self.ahead.was_tried = true;
        let mut ranges = self.guess_ranges(first);
        if ranges.len() < 2 {
            return;
        }
        let expansion = limits::ALIAS_EXPANSION / ranges.len();
        let runs = self.group.executor().share(&mut ranges, &|run| {
            Vec::from_iter(run.iter().filter_map(|range| self.stretch(range.clone(), expansion)))
        });
        self.ahead.stretches = runs.into_iter().flatten().rev().collect();
    }

    /// Cuts the rest of the text at lines that begin like the one that holds `first`.
    fn guess_ranges(&self, first: usize) -> Vec<Range<usize>> {
        let line = self.text[..first].rfind('\n').map_or(0, |newline| newline + 1);
        let name_end = self.run_end(first, |byte| byte.is_ascii_graphic() && byte != b'(');
        let opening = ["\n", &self.text[line..name_end]].concat();
        let size = ((self.text.len() - self.at) / JOBS).max(LEAST_STRETCH);
        let mut ranges = Vec::new();
        let mut start = self.at;
        loop {
            let from = self.text.ceil_char_boundary(start + size);
            let Some(distance) = self.text[from..].find(&opening) else { break };
            let end = from + distance + 1 + (first - line);
            ranges.push(start..end);
            start = end;
        }
        ranges.push(start..self.text.len());
        ranges
    }

    /// Reads the statements that start in `range`, whose aliases may add `expansion` bytes.
    fn stretch(&self, range: Range<usize>, expansion: usize) -> Option<Stretch<'a>> {
        let mut parser = Box::new(Self::new(self.group, self.source, range.start..self.text.len()).ok()?);
        parser.depth = self.depth;
        parser.default_dialect = self.default_dialect;
        parser.ahead.was_tried = true;
        let spent = limits::ALIAS_EXPANSION - expansion;
        parser.aliases = Aliases {
            defined: self.aliases.defined.clone(),
            later: Some(Default::default()),
            expansion: spent,
            ..Aliases::default()
        };
        let block = parser.scope.ir.body_block()?;
        while parser.at < range.end && (is_word_start(parser.byte(0)) || parser.peek("\"")) {
            parser.statement(block).ok()?;
            if !stands_alone(parser.scope.ir.last_stmt(block)?) {
                return None;
            }
        }
        parser.aliases.expansion -= spent;
        if parser.at > range.start { Some(Stretch { start: range.start, parser }) } else { None }
    }

    /// Puts the statements that start here at the end of `block`, if they were read ahead.
    pub(super) fn catch_up(&mut self, block: Block) -> bool {
        while let Some(stretch) = self.ahead.stretches.pop_if(|stretch| stretch.start <= self.at) {
            if stretch.start == self.at && self.adopt(stretch.parser, block) {
                return true;
            }
        }
        false
    }

    #[inline(never)]
    fn adopt(&mut self, other: Box<Self>, block: Block) -> bool {
        let expansion = self.aliases.expansion + other.aliases.expansion;
        let is_alike = self.depth == other.depth && self.default_dialect == other.default_dialect;
        if !is_alike || expansion > limits::ALIAS_EXPANSION {
            return false;
        }
        self.at = other.at;
        self.aliases.expansion = expansion;
        self.aliases.mentions.extend(other.aliases.mentions);
        self.opaque_symbols.extend(other.opaque_symbols);
        self.nested_symbols.extend(other.nested_symbols);
        self.warnings.extend(other.warnings);
        self.distinct_uses.extend(other.distinct_uses);
        self.scope.ir.append_module(block, other.scope.ir);
        true
    }
}
