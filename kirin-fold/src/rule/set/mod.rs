//! All the rules of a group, indexed by statement, and how they are tried.

mod index;
mod keywords;
mod named;
mod needs;
mod profile;
mod rule;

use std::ops::ControlFlow;
use std::sync::OnceLock;

use kirin_core::__engine::{Condition, GroupInternals, IdVec};
use kirin_core::Group;

use super::context::Context;
use super::matcher::Cursor;
use super::pattern::Found;
use index::{Candidates, positions};
use named::{Carried, Listed, RuleList};
pub use named::{RuleSet, Rules};
use needs::Needs;
use profile::Profile;
pub use rule::Rule;
pub(crate) use rule::{Body, RuleId};

#[derive(Clone, Default)]
pub(crate) struct KindRules {
    /// For the greedy driver: the folds that do not explore, then the meaning.
    pub folds: Candidates,
    pub explorations: Candidates,
    pub rewrites: Vec<RuleId>,
    /// Every rule, in order, switched off or not.
    pub all: Vec<RuleId>,
}

#[derive(Clone)]
pub(crate) struct RuleTable {
    group: Group,
    pub rules: IdVec<RuleId, Rule>,
    pub by_kind: Vec<KindRules>,
    /// How many definitions deep a greedy rule looks.
    pub depth: usize,
    /// The rules that have a sibling.
    pub with_several_roots: Vec<RuleId>,
    /// The dialects and names of the statements that have folds but are not in the group.
    pub strays: Vec<(&'static str, &'static str)>,
}

impl RuleTable {
    pub fn new(group: &Group) -> Self {
        let mut list = RuleList::default();
        for (dialect, rules) in group.extensions::<Carried>() {
            list.begin_dialect(dialect);
            rules.list(&mut list);
        }
        let dialects: Vec<&str> = group.dialect_names().collect();
        for kind in group.kinds() {
            let has_no_effect = matches!(kind.info.pure, Condition::Always | Condition::If(_));
            if has_no_effect && kind.info.meaning.is_some() {
                list.begin_dialect(dialects[kind.dialect]);
                list.push(kind.info, Body::Meaning);
            }
        }
        // `kirin-core` declares the cast, but knows nothing of rules.
        list.begin_dialect("builtin");
        super::casts::CANCEL.list(&mut list);
        Self::of_list(group, &list)
    }

    /// The rules of one set, without the meanings.
    pub fn of_sets(group: &Group, sets: &[RuleSet]) -> Self {
        let mut list = RuleList::default();
        for set in sets {
            list.begin_dialect(set.name());
            set.list(&mut list);
        }
        Self::of_list(group, &list)
    }

    fn of_list(group: &Group, list: &RuleList) -> Self {
        let mut table = Self {
            group: group.clone(),
            rules: IdVec::default(),
            by_kind: group.kinds().iter().map(|_| KindRules::default()).collect(),
            depth: 0,
            with_several_roots: Vec::new(),
            strays: Vec::new(),
        };
        table.rules.storage().reserve_exact(list.entries.len());
        let dialects: Vec<&str> = group.dialect_names().collect();
        // Folds come first, then meanings, then rewrites, each as they were listed.
        let rank = |listed: &Listed| match listed.body {
            Body::Fold(_) => 0,
            Body::Meaning => 1,
            Body::Rewrite(_) => 2,
        };
        for wanted in 0..=2 {
            for listed in list.entries.iter().filter(|listed| rank(listed) == wanted) {
                table.add(listed, &dialects);
            }
        }
        table
    }

    fn add(&mut self, listed: &Listed, dialects: &[&'static str]) {
        let &Listed { statement, body, dialect, .. } = listed;
        let Some(kind) = self.group.kind_of(statement) else {
            let stray = (dialect, statement.name);
            if matches!(body, Body::Fold(_)) && !self.strays.contains(&stray) {
                self.strays.push(stray);
            }
            return;
        };
        let index = self.rules.next_id();
        let lists = &mut self.by_kind[usize::from(kind)];
        lists.all.push(index);
        match body {
            Body::Rewrite(_) => lists.rewrites.push(index),
            Body::Meaning => lists.folds.push(index),
            Body::Fold(fold) if fold.header().explores => {
                lists.explorations.push(index);
                if fold.has_sibling() {
                    self.with_several_roots.push(index);
                }
            }
            Body::Fold(fold) => {
                lists.folds.push(index);
                for part in fold.parts() {
                    self.depth = self.depth.max(part.depth());
                }
            }
        }
        self.rules.push(Rule {
            name: OnceLock::new(),
            statement_dialect: dialects[self.group.kind(kind).dialect],
            statement,
            number: lists.all.len() as u32,
            index,
            dialect,
            kind,
            body,
            sets: listed.sets.clone(),
        });
    }

    fn needs(&self, index: RuleId) -> Needs {
        let rule = &self.rules[index];
        match rule.body {
            Body::Fold(fold) => Needs::of_fold(&self.group, rule.statement, fold),
            Body::Meaning => Needs::of_meaning(rule.statement),
            Body::Rewrite(_) => unreachable!("rewrites are not candidates"),
        }
    }

    /// Switches off the rules that `is_chosen` picks, and tells how many those are.
    pub fn disable(&mut self, is_chosen: impl Fn(&Rule) -> bool) -> usize {
        let keeps = |index: RuleId| !is_chosen(&self.rules[index]);
        for lists in &mut self.by_kind {
            lists.folds.retain(keeps);
            lists.explorations.retain(keeps);
            lists.rewrites.retain(|&rule| keeps(rule));
        }
        self.with_several_roots.retain(|&rule| keeps(rule));
        self.rules.entries().iter().filter(|rule| is_chosen(rule)).count()
    }

    /// Runs each candidate whose needs the root meets, in both orders if it commutes. After each that leaves an answer
    /// or a mistake, `answered` is called with its index.
    #[inline(never)]
    pub fn try_each<T>(
        &self,
        context: &Context<'_>,
        candidates: &Candidates,
        allows: impl Fn(RuleId) -> bool,
        mut answered: impl FnMut(RuleId) -> ControlFlow<T>,
    ) -> Option<T> {
        let written = Cursor::new(context, context.root);
        let profile = Profile::new(context.graph, written.ids);
        for chunk in candidates.chunks(|rule| self.needs(rule)) {
            let mut selection = chunk.select(&profile);
            if selection.swapped != 0 && !written.has_second_order() {
                selection.swapped = 0;
            }
            if selection.written | selection.swapped == 0 {
                continue;
            }
            let selection = chunk.narrow(selection, &written);
            let mut found = Found::new(&written);
            for position in positions(selection.written | selection.swapped) {
                let index = chunk.rules[position];
                if !allows(index) {
                    continue;
                }
                let rule = &self.rules[index];
                let mut is_done = false;
                if selection.written >> position & 1 == 1 {
                    is_done = rule.run_in(&mut found, &written).is_break();
                }
                if selection.swapped >> position & 1 == 1 && !is_done {
                    is_done = rule.run_in(&mut found, &written.in_second_order()).is_break();
                }
                if (is_done || !context.answers.complete.borrow().is_empty())
                    && let ControlFlow::Break(outcome) = answered(index)
                {
                    return Some(outcome);
                }
            }
        }
        None
    }
}
