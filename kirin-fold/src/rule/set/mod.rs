//! All the rules of a group, indexed by statement, and how they are tried.

mod index;
mod named;
mod rule;

use std::ops::ControlFlow;

use kirin_core::__engine::{Condition, GroupInternals, IdVec, StatementInfo};
use kirin_core::Group;

use super::context::Context;
use super::matcher::{Cursor, Pattern};
use index::{Candidates, Selected, needs, profile};
use named::Listed;
use named::RuleList;
pub use named::{RuleSet, Rules};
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
    pub rules: IdVec<RuleId, Rule>,
    pub by_kind: Vec<KindRules>,
    /// How many definitions deep a greedy rule looks.
    pub depth: usize,
    /// The dialects and names of the statements that have folds but are not in the group.
    pub strays: Vec<(&'static str, &'static str)>,
}

impl RuleTable {
    pub fn new(group: &Group) -> Self {
        let listed = group
            .extensions::<RuleList>()
            .flat_map(|(dialect, list)| list.entries.into_iter().map(move |rule| (dialect, rule)));
        let has_no_effect = |info: &StatementInfo| matches!(info.pure, Condition::Always | Condition::If(_));
        let foldable = group.kinds().iter().filter(|kind| kind.info.meaning.is_some() && has_no_effect(kind.info));
        let dialects: Vec<&str> = group.dialect_names().collect();
        let meanings = foldable.map(|kind| {
            (dialects[kind.dialect], Listed { statement: kind.info, body: Body::Meaning, sets: Vec::new() })
        });
        // `kirin-core` declares the cast, but knows nothing of rules.
        let casts = RuleList::of(&super::casts::CANCEL).entries.into_iter().map(|rule| ("builtin", rule));
        Self::of_listed(group, listed.chain(meanings).chain(casts).collect())
    }

    /// The rules of one set, without the meanings.
    pub fn of_set(group: &Group, set: &RuleSet) -> Self {
        Self::of_listed(group, RuleList::of(set).entries.into_iter().map(|rule| (set.name(), rule)).collect())
    }

    fn of_listed(group: &Group, mut listed: Vec<(&'static str, Listed)>) -> Self {
        // The sort is stable, so the rules of one sort stay as they were listed.
        listed.sort_by_key(|(_, rule)| match rule.body {
            Body::Fold(_) => 0,
            Body::Meaning => 1,
            Body::Rewrite(_) => 2,
        });
        let mut set = Self {
            rules: IdVec::default(),
            by_kind: vec![KindRules::default(); group.kinds().len()],
            depth: 0,
            strays: Vec::new(),
        };
        let mut counts = vec![0; group.kinds().len()];
        for (dialect, Listed { statement, body, sets }) in listed {
            let Some(kind) = group.kind_of(statement) else {
                let stray = (dialect, statement.name);
                if matches!(body, Body::Fold(_)) && !set.strays.contains(&stray) {
                    set.strays.push(stray);
                }
                continue;
            };
            counts[usize::from(kind)] += 1;
            let name = match body.header() {
                None => "meaning".to_owned(),
                Some(header) if header.name.is_empty() => counts[usize::from(kind)].to_string(),
                Some(header) => header.name.to_owned(),
            };
            let name = format!("{}/{name}", group.kind(kind).name).into();
            let index = set.rules.next_id();
            set.add(group, Rule { name, index, dialect, kind, body, sets });
        }
        set
    }

    fn add(&mut self, group: &Group, rule: Rule) {
        let index = rule.index;
        let lists = &mut self.by_kind[usize::from(rule.kind)];
        let info = group.kind(rule.kind).info;
        lists.all.push(index);
        match rule.body {
            Body::Rewrite(_) => lists.rewrites.push(index),
            Body::Meaning => lists.folds.push(index, needs(group, info, &[const { Pattern::ConstantOrPoison }; 3])),
            Body::Fold(fold) => {
                let patterns = fold.patterns();
                let needs = needs(group, info, &patterns);
                if rule.explores() {
                    lists.explorations.push(index, needs);
                } else {
                    lists.folds.push(index, needs);
                    self.depth = patterns.iter().map(Pattern::depth).fold(self.depth, usize::max);
                }
            }
        }
        self.rules.push(rule);
    }

    /// Switches off the rules that `is_chosen` picks, and tells how many those are.
    pub fn disable(&mut self, is_chosen: impl Fn(&Rule) -> bool) -> usize {
        let keeps = |index: RuleId| !is_chosen(&self.rules[index]);
        for lists in &mut self.by_kind {
            lists.folds.retain(keeps);
            lists.explorations.retain(keeps);
            lists.rewrites.retain(|&rule| keeps(rule));
        }
        self.rules.entries().iter().filter(|rule| is_chosen(rule)).count()
    }

    /// Runs each candidate whose needs the root meets, in both orders if it commutes. After each that leaves an answer
    /// or a mistake, `answered` is called with its index.
    #[inline]
    pub fn try_each<T>(
        &self,
        context: &Context<'_>,
        candidates: &Candidates,
        allows: impl Fn(RuleId) -> bool,
        mut answered: impl FnMut(RuleId) -> ControlFlow<T>,
    ) -> Option<T> {
        let written = Cursor::new(context, context.root);
        let swapped = written.swapped();
        let profile = profile(context.graph, written.ids);
        let selected = candidates.chunks().iter().flat_map(|chunk| chunk.select(&profile, swapped.is_some()));
        for Selected { rule: index, fits_written, fits_swapped } in selected.filter(|selected| allows(selected.rule)) {
            let rule = &self.rules[index];
            let mut is_done = fits_written && rule.run(written).is_break();
            if !is_done
                && fits_swapped
                && let Some(swapped) = swapped
            {
                is_done = rule.run(swapped).is_break();
            }
            if (is_done || !context.answers.complete.borrow().is_empty())
                && let ControlFlow::Break(outcome) = answered(index)
            {
                return Some(outcome);
            }
        }
        None
    }
}
