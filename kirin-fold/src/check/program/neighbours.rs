//! Chooses the kinds of statement that are generated around the rule's.

use kirin_core::__engine::{DialectInfo, GroupInternals, StatementInfo, flag};
use kirin_core::Dialect;

use crate::check::Checker;
use crate::check::choices::Random;
use crate::check::dialect::CheckDialect;
use crate::rule::set::{Body, Rule};

pub(super) type Kind = &'static StatementInfo;

/// The kinds of statement that stand around the rule's.
pub(super) struct Neighbours {
    pub root: Kind,
    /// Those that its patterns name, or that it has cast a statement to.
    sought: Vec<Kind>,
    /// Those of its statement's dialect, and of its own.
    pub near: Vec<Kind>,
    /// Those of the dialects that these require too.
    related: Vec<Kind>,
    runnable: Vec<Kind>,
    /// The names of all those dialects.
    pub dialects: Vec<&'static str>,
}

impl Neighbours {
    pub fn new(checker: &Checker, rule: &Rule) -> Self {
        let group = &checker.group;
        let own = group.kind(rule.kind);
        let all: Vec<&DialectInfo> = group.dialects().collect();
        let is_near = |dialect: &DialectInfo| dialect.name == all[own.dialect].name || dialect.name == rule.dialect;
        let mut dialects = Vec::new();
        let mut pending: Vec<&DialectInfo> = all.iter().copied().filter(|dialect| is_near(dialect)).collect();
        while let Some(dialect) = pending.pop() {
            if !dialects.contains(&dialect.name) {
                dialects.push(dialect.name);
                pending.extend(dialect.requires.iter().map(|required| required()));
            }
        }

        let mut neighbours = Self {
            root: own.info,
            sought: Vec::new(),
            near: Vec::new(),
            related: Vec::new(),
            runnable: Vec::new(),
            dialects,
        };
        for (kind, &is_runnable) in group.kinds().iter().zip(&checker.runnable) {
            let dialect = all[kind.dialect];
            if !is_runnable
                || kind.info.has(flag::CONSTANT | flag::POISON | flag::ISOLATED)
                || dialect.name == CheckDialect::info().name
            {
                continue;
            }
            neighbours.runnable.push(kind.info);
            if neighbours.dialects.contains(&dialect.name) {
                neighbours.related.push(kind.info);
            }
            if is_near(dialect) {
                neighbours.near.push(kind.info);
            }
        }
        if let Body::Fold(fold) = rule.body {
            let mut named = Vec::new();
            for pattern in fold.patterns() {
                pattern.add_kinds(&mut named);
            }
            neighbours.add_sought(named);
        }
        neighbours
    }

    pub fn add_sought(&mut self, kinds: Vec<Kind>) {
        for kind in kinds {
            if self.runnable.iter().any(|other| other.is(kind)) && !self.sought.iter().any(|known| known.is(kind)) {
                self.sought.push(kind);
            }
        }
    }

    /// A kind that can stand in the middle of any block.
    pub fn pick(&self, random: &mut Random) -> Option<Kind> {
        for _ in 0..4 {
            let kind = match random.below(10) {
                0..=4 if !self.sought.is_empty() => random.pick(&self.sought),
                0 | 5 => Some(&self.root),
                1..=3 | 6 | 7 => random.pick(&self.near),
                _ => random.pick(&self.related),
            };
            if let Some(&kind) = kind
                && !kind.has(flag::TERMINATOR)
                && kind.parents.is_empty()
            {
                return Some(kind);
            }
        }
        None
    }
}
