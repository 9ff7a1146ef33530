//! Reads the functions of a module ahead, on other threads.
//!
//! Where a function starts is only a guess: at a line that begins as the first one did. A stretch that was read ahead counts
//! only if the parser comes to its very start. So the IR and the first error are those of reading in order.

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
    /// Where each starts, with the parser that read it. The nearest is last.
    stretches: Vec<(usize, Box<Parser<'a>>)>,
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
        let is_worthwhile = self.group.executor().has_threads() && self.aliases.later.is_none();
        if !is_worthwhile || self.depth == 0 || std::mem::replace(&mut self.ahead.was_tried, true) {
            return;
        }
        let line = self.text[..first].rfind('\n').map_or(0, |newline| newline + 1);
        let opening =
            ["\n", &self.text[line..self.run_end(first, |byte| byte.is_ascii_graphic() && byte != b'(')]].concat();
        let size = ((self.text.len() - self.at) / JOBS).max(LEAST_STRETCH);
        let next = |&start: &usize| {
            let from = self.text.ceil_char_boundary(start + size);
            Some(from + self.text[from..].find(&opening)? + 1 + (first - line))
        };
        let starts: Vec<usize> = std::iter::successors(Some(self.at), next).chain([self.text.len()]).collect();
        let mut ranges: Vec<_> = starts.windows(2).map(|ends| ends[0]..ends[1]).collect();
        if ranges.len() > 1 {
            let share = limits::ALIAS_EXPANSION / ranges.len();
            let read = |range: &mut std::ops::Range<usize>| Some((range.start, self.stretch(range.clone(), share)?));
            let runs = self.group.executor().share(&mut ranges, &|run| Vec::from_iter(run.iter_mut().filter_map(read)));
            self.ahead.stretches = runs.into_iter().flatten().rev().collect();
        }
    }

    /// Reads the statements that start in `range`, whose aliases may add `expansion` bytes.
    fn stretch(&self, range: std::ops::Range<usize>, expansion: usize) -> Option<Box<Self>> {
        let mut parser = Box::new(Self::new(self.group, self.source, range.start..self.text.len()).ok()?);
        (parser.depth, parser.default_dialect, parser.ahead.was_tried) = (self.depth, self.default_dialect, true);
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
            parser.scope.ir.last_stmt(block).filter(|&stmt| stands_alone(stmt))?;
        }
        parser.aliases.expansion -= spent;
        (parser.at > range.start).then_some(parser)
    }

    /// Puts the statements that start here at the end of `block`, if they were read ahead.
    pub(super) fn catch_up(&mut self, block: Block) -> bool {
        while let Some((start, other)) = self.ahead.stretches.pop_if(|(start, _)| *start <= self.at) {
            if start == self.at && self.adopt(other, block) {
                return true;
            }
        }
        false
    }

    #[inline(never)]
    fn adopt(&mut self, other: Box<Self>, block: Block) -> bool {
        let expansion = self.aliases.expansion + other.aliases.expansion;
        let is_alike = (self.depth, self.default_dialect) == (other.depth, other.default_dialect);
        if !is_alike || expansion > limits::ALIAS_EXPANSION {
            return false;
        }
        (self.at, self.aliases.expansion) = (other.at, expansion);
        self.aliases.mentions.extend(other.aliases.mentions);
        self.opaque_symbols.extend(other.opaque_symbols);
        self.nested_symbols.extend(other.nested_symbols);
        self.warnings.extend(other.warnings);
        self.distinct_uses.extend(other.distinct_uses);
        self.scope.ir.append_module(block, other.scope.ir);
        true
    }
}
