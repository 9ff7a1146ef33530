//! Finds the leftmost match of a pattern, and of those the longest.
//!
//! This is backtracking over the pieces, with each state visited once. A state is a piece, an offset, and the spans
//! that back-references ahead will need.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use kirin_core::{Error, Result};

use super::pattern::{Pattern, Piece};
use crate::regex::Regex;

/// The values of FileCheck's variables. They are bytes, since `.` matches one byte.
pub type Variables = HashMap<String, Vec<u8>>;

/// A piece whose variable has been looked up.
enum ResolvedPiece<'a> {
    Text(&'a [u8]),
    Regex(&'a Regex),
    BackReference(&'a Range<usize>),
}

struct Search<'a> {
    steps: Vec<ResolvedPiece<'a>>,
    input: &'a [u8],
    ignores_case: bool,
    /// Each back-reference's step, and the steps that it repeats.
    back_references: Vec<(usize, &'a Range<usize>)>,
    /// Where each step starts on the path that is being tried, and last where the match ends.
    path: Vec<usize>,
    visited: HashSet<(usize, usize, Vec<usize>)>,
}

impl Pattern {
    /// The first match in `input`, whose ends count as those of lines. It defines its variables.
    pub fn find(&self, input: &[u8], variables: &mut Variables) -> Result<Option<Range<usize>>> {
        let Some(path) = Search::new(self, input, variables)?.leftmost() else { return Ok(None) };
        for (name, pieces) in &self.definitions {
            variables.insert(name.clone(), input[path[pieces.start]..path[pieces.end]].to_vec());
        }
        Ok(Some(path[0]..path[self.pieces.len()]))
    }
}

impl<'a> Search<'a> {
    fn new(pattern: &'a Pattern, input: &'a [u8], variables: &'a Variables) -> Result<Self> {
        let mut steps = Vec::new();
        let mut back_references = Vec::new();
        for piece in &pattern.pieces {
            steps.push(match piece {
                Piece::Text(text) => ResolvedPiece::Text(text.as_bytes()),
                Piece::Regex(regex) => ResolvedPiece::Regex(regex),
                Piece::Variable(name) => match variables.get(name) {
                    Some(value) => ResolvedPiece::Text(value),
                    None => return Err(Error::new(format!("the variable `{name}` is not defined"))),
                },
                Piece::BackReference(repeated) => {
                    back_references.push((steps.len(), repeated));
                    ResolvedPiece::BackReference(repeated)
                }
            });
        }
        let path = vec![0; steps.len() + 1];
        Ok(Self { steps, input, ignores_case: pattern.ignores_case, back_references, path, visited: HashSet::new() })
    }

    fn has_text_at(&self, text: &[u8], at: usize) -> bool {
        match self.input.get(at..at + text.len()) {
            Some(found) if self.ignores_case => found.eq_ignore_ascii_case(text),
            Some(found) => found == text,
            None => false,
        }
    }

    /// Whether the step can start at `at`, as far as its text tells.
    fn may_start(&self, step: usize, at: usize) -> bool {
        match self.steps.get(step) {
            Some(ResolvedPiece::Text(text)) => self.has_text_at(text, at),
            _ => true,
        }
    }

    /// The path of the leftmost match.
    fn leftmost(mut self) -> Option<Vec<usize>> {
        // A `CHECK-NOT` usually has some text that is nowhere in the input.
        for step in 1..self.steps.len() {
            if !(0..=self.input.len()).any(|at| self.may_start(step, at)) {
                return None;
            }
        }
        // The states that one start has visited led to no match, so the next start need not try them again.
        for start in 0..=self.input.len() {
            if self.may_start(0, start)
                && let Some(path) = self.longest_from(start)
            {
                return Some(path);
            }
        }
        None
    }

    fn longest_from(&mut self, start: usize) -> Option<Vec<usize>> {
        let last = self.steps.len();
        let mut longest: Option<Vec<usize>> = None;
        let mut pending = vec![(0, start)];
        while let Some((step, at)) = pending.pop() {
            self.path[step] = at;
            if step == last {
                // Of two paths to one end, the first is the one that POSIX prefers.
                if longest.as_ref().is_none_or(|longest| at > longest[last]) {
                    longest = Some(self.path.clone());
                }
                continue;
            }
            for end in self.ends(step, at).into_iter().rev() {
                if self.may_start(step + 1, end) {
                    pending.push((step + 1, end));
                }
            }
        }
        longest
    }

    /// Where the step can end if it starts at `at`, the preferred first. [`Self::may_start`] has been asked.
    fn ends(&mut self, step: usize, at: usize) -> Vec<usize> {
        match self.steps[step] {
            ResolvedPiece::Text(text) => vec![at + text.len()],
            ResolvedPiece::BackReference(repeated) => {
                let text = &self.input[self.path[repeated.start]..self.path[repeated.end]];
                if self.input[at..].starts_with(text) { vec![at + text.len()] } else { Vec::new() }
            }
            ResolvedPiece::Regex(regex) => {
                let is_choice = matches!(regex, Regex::Alternatives(_) | Regex::Repetition { .. });
                if is_choice && !self.visited.insert((step, at, self.needed_offsets(step))) {
                    return Vec::new();
                }
                let mut ends = regex.ends(self.input, at);
                // LLVM gives each part the most that it can, but with a back-reference it takes the first alternative.
                if self.back_references.is_empty() {
                    ends.sort_unstable_by(|left, right| right.cmp(left));
                }
                ends
            }
        }
    }

    /// The offsets of the path before `step` on which the rest of the match depends.
    fn needed_offsets(&self, step: usize) -> Vec<usize> {
        let mut offsets = Vec::new();
        for &(reference, repeated) in &self.back_references {
            for bound in [repeated.start, repeated.end] {
                if bound < step && step < reference {
                    offsets.push(self.path[bound]);
                }
            }
        }
        offsets
    }
}
