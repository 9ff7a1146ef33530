//! POSIX extended regular expressions, as LLVM's tools read and match them.
//!
//! Rust's regex crates take the first alternative that matches, where POSIX takes the longest, and their syntax differs
//! too: here `\d` is a `d`. A test would then pass under one FileCheck and fail under the other.

mod syntax;

use std::collections::HashSet;

/// An expression over bytes, in which `.` and `[^..]` stop at the end of a line.
pub enum Regex {
    /// One byte of those that are marked.
    Class(Box<[bool; 256]>),
    Anchor(Anchor),
    Sequence(Vec<Regex>),
    Alternatives(Vec<Regex>),
    Repetition {
        body: Box<Regex>,
        min: usize,
        max: Option<usize>,
    },
}

#[derive(Clone, Copy)]
pub enum Anchor {
    LineStart,
    LineEnd,
    WordStart,
    WordEnd,
}

impl Anchor {
    fn holds(self, input: &[u8], at: usize) -> bool {
        let before = input[..at].last();
        let after = input.get(at);
        let is_word = |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        match self {
            Self::LineStart => matches!(before, None | Some(b'\n')),
            Self::LineEnd => matches!(after, None | Some(b'\n')),
            Self::WordStart => !is_word(before) && is_word(after),
            Self::WordEnd => is_word(before) && !is_word(after),
        }
    }
}

impl Regex {
    /// Whether it has a `*` or `+` of something that can match the empty text, as `(a?)*` has.
    pub fn has_empty_loop(&self) -> bool {
        match self {
            Self::Class(_) | Self::Anchor(_) => false,
            Self::Sequence(parts) | Self::Alternatives(parts) => parts.iter().any(Self::has_empty_loop),
            Self::Repetition { body, max, .. } => (max.is_none() && body.can_be_empty()) || body.has_empty_loop(),
        }
    }

    fn can_be_empty(&self) -> bool {
        match self {
            Self::Class(_) => false,
            Self::Anchor(_) => true,
            Self::Sequence(parts) => parts.iter().all(Self::can_be_empty),
            Self::Alternatives(branches) => branches.iter().any(Self::can_be_empty),
            Self::Repetition { body, min, .. } => *min == 0 || body.can_be_empty(),
        }
    }

    /// Every offset at which a match from `start` can end, in the order in which a backtracking matcher would
    /// find them.
    pub fn ends(&self, input: &[u8], start: usize) -> Vec<usize> {
        match self {
            Self::Class(class) => match input.get(start) {
                Some(&byte) if class[usize::from(byte)] => vec![start + 1],
                _ => Vec::new(),
            },
            Self::Anchor(anchor) if anchor.holds(input, start) => vec![start],
            Self::Anchor(_) => Vec::new(),
            Self::Sequence(parts) => {
                let mut ends = vec![start];
                for part in parts {
                    ends = without_repeats(ends.iter().flat_map(|&end| part.ends(input, end)));
                }
                ends
            }
            Self::Alternatives(branches) => {
                without_repeats(branches.iter().flat_map(|branch| branch.ends(input, start)))
            }
            Self::Repetition { body, min, max } => body.repeated_ends(*min, *max, input, start),
        }
    }

    fn repeated_ends(&self, min: usize, max: Option<usize>, input: &[u8], start: usize) -> Vec<usize> {
        let most = max.unwrap_or(usize::MAX);
        // Nearly every repetition is of one class, as in `.*`.
        if let Self::Class(class) = self {
            let length = input[start..].iter().take(most).take_while(|&&byte| class[usize::from(byte)]).count();
            return (start + min..=start + length).rev().collect();
        }

        // A depth-first search that lists an end after all that more repeats lead to from there.
        enum Task {
            Visit { at: usize, count: usize },
            List(usize),
        }
        let mut ends = Vec::new();
        let mut visited = HashSet::new();
        let mut tasks = vec![Task::Visit { at: start, count: 0 }];
        while let Some(task) = tasks.pop() {
            match task {
                Task::List(end) => ends.push(end),
                Task::Visit { at, count } => {
                    if !visited.insert((at, count)) {
                        continue;
                    }
                    if count >= min {
                        tasks.push(Task::List(at));
                    }
                    if count < most {
                        // Without an upper bound, all counts from `min` on are the same state.
                        let count = if max.is_some() { count + 1 } else { min.min(count + 1) };
                        tasks.extend(self.ends(input, at).into_iter().rev().map(|at| Task::Visit { at, count }));
                    }
                }
            }
        }
        without_repeats(ends.into_iter())
    }
}

fn without_repeats(offsets: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut offsets: Vec<usize> = offsets.collect();
    if offsets.len() > 1 {
        let mut seen = HashSet::new();
        offsets.retain(|&offset| seen.insert(offset));
    }
    offsets
}
