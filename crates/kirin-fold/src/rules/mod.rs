//! All the rules of a group, indexed by statement, and how they are tried.

mod rule;

use std::ops::ControlFlow;

use kirin_core::__private::methods::*;
use kirin_core::__private::{Condition, StatementInfo};
use kirin_core::{Group, Value};

pub(crate) use rule::Body;
pub use rule::Rule;

use crate::context::Context;
use crate::folder::FolderContents;
use crate::graph::{Graph, kind_bit};
use crate::matcher::{Cursor, Pattern};
use crate::rewrite::RewriteContents;

/// What one operand is, or what it must be one of, as bits. The rest of the bits stand for kinds of statement, several to a bit.
type Traits = u64;
const CONSTANT: Traits = 1;
const POISON: Traits = 2;
const ANYTHING: Traits = 4;

/// The traits of the first three operands, then those of all together.
type Profile = [Traits; 4];

/// A rule, with what it needs of the operands, so that most rules are passed over without a call.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub rule: u32,
    needs: Profile,
}

#[derive(Clone, Default)]
pub(crate) struct KindRules {
    /// For the greedy driver: the folds that do not explore, then the meaning.
    pub folds: Vec<Candidate>,
    pub explorations: Vec<Candidate>,
    pub rewrites: Vec<u32>,
}

pub(crate) struct RuleSet {
    pub rules: Vec<Rule>,
    pub by_kind: Vec<KindRules>,
    /// How many definitions deep a greedy rule looks.
    pub depth: usize,
}

impl RuleSet {
    pub fn new(group: &Group) -> Self {
        let folds = group.extensions::<FolderContents>().flat_map(|(dialect, folder)| {
            folder.rules.into_iter().map(move |rule| (dialect, folder.statement, Body::Fold(rule)))
        });
        let has_no_effect = |info: &StatementInfo| matches!(info.pure, Condition::Always | Condition::If(_));
        let foldable = group.kinds().iter().filter(|kind| kind.info.meaning.is_some() && has_no_effect(kind.info));
        let dialects: Vec<&str> = group.dialect_names().collect();
        let meanings = foldable.map(|kind| (dialects[kind.dialect], kind.info, Body::Meaning));
        let rewrites = group.extensions::<RewriteContents>().flat_map(|(dialect, list)| {
            list.rewrites.into_iter().map(move |rewrite| (dialect, list.statement, Body::Rewrite(rewrite)))
        });

        let mut set = Self { rules: Vec::new(), by_kind: vec![KindRules::default(); group.kinds().len()], depth: 0 };
        let mut counts = vec![0; group.kinds().len()];
        for (dialect, info, body) in folds.chain(meanings).chain(rewrites) {
            let Some(kind) = group.kind_of(info) else { continue };
            counts[usize::from(kind)] += 1;
            let name = match body.header() {
                None => "meaning".to_owned(),
                Some(header) if header.name.is_empty() => counts[usize::from(kind)].to_string(),
                Some(header) => header.name.to_owned(),
            };
            let (name, index) = (format!("{}/{name}", group.kind(kind).name).into(), set.rules.len() as u32);
            set.add(group, Rule { name, index, dialect, kind, body });
        }
        set
    }

    fn add(&mut self, group: &Group, rule: Rule) {
        let (index, lists) = (rule.index, &mut self.by_kind[usize::from(rule.kind)]);
        let info = group.kind(rule.kind).info;
        match rule.body {
            Body::Rewrite(_) => lists.rewrites.push(index),
            Body::Meaning => lists
                .folds
                .push(Candidate { rule: index, needs: needs(group, info, &[const { Pattern::ConstantOrPoison }; 3]) }),
            Body::Fold(fold) => {
                let patterns = fold.patterns();
                let candidate = Candidate { rule: index, needs: needs(group, info, &patterns) };
                if rule.explores() {
                    lists.explorations.push(candidate);
                } else {
                    lists.folds.push(candidate);
                    self.depth = patterns.iter().map(Pattern::depth).fold(self.depth, usize::max);
                }
            }
        }
        self.rules.push(rule);
    }

    /// Switches off the rules that `is_chosen` picks, and tells how many those are.
    pub fn disable(&mut self, is_chosen: impl Fn(&Rule) -> bool) -> usize {
        let keeps = |index: u32| !is_chosen(&self.rules[index as usize]);
        for lists in &mut self.by_kind {
            lists.folds.retain(|candidate| keeps(candidate.rule));
            lists.explorations.retain(|candidate| keeps(candidate.rule));
            lists.rewrites.retain(|&rule| keeps(rule));
        }
        self.rules.iter().filter(|rule| is_chosen(rule)).count()
    }

    /// Runs each candidate whose needs the root meets, both ways round if it commutes. After each that leaves an answer
    /// or a mistake, `answered` is called with its index.
    #[inline]
    pub fn try_each<T>(
        &self,
        context: &Context<'_>,
        candidates: &[Candidate],
        mut answered: impl FnMut(u32) -> ControlFlow<T>,
    ) -> Option<T> {
        let straight = Cursor::new(context, context.root);
        let (swapped, profile) = (straight.swapped(), profile(context.graph, context.root));
        let mirrored = [profile[1], profile[0], profile[2], profile[3]];
        let meets =
            |has: &Profile, needs: &Profile| (0..4).fold(true, |meets, index| meets & (needs[index] & has[index] != 0));
        for candidate in candidates {
            let (first, second) =
                (meets(&profile, &candidate.needs), swapped.is_some() && meets(&mirrored, &candidate.needs));
            if !(first || second) {
                continue;
            }
            let rule = &self.rules[candidate.rule as usize];
            let is_done = first && rule.run(straight).is_break();
            let is_done = is_done || swapped.filter(|_| second).is_some_and(|operands| rule.run(operands).is_break());
            if (is_done || !context.answers.complete.borrow().is_empty())
                && let ControlFlow::Break(outcome) = answered(candidate.rule)
            {
                return Some(outcome);
            }
        }
        None
    }
}

#[inline]
fn profile(graph: Graph<'_>, root: u32) -> Profile {
    let mut profile = [ANYTHING; 4];
    for (index, operand) in graph.parts(root).operands.enumerate() {
        let traits = operand_traits(graph, operand);
        profile[3] |= traits;
        profile[index.min(3)] |= traits;
    }
    profile
}

#[inline]
fn operand_traits(graph: Graph<'_>, operand: Value) -> Traits {
    let kinds = match graph {
        Graph::Ir(ir) => ir.defining_stmt(operand).map_or(0, |stmt| kind_bit(stmt.kind())),
        Graph::Classes(classes) => classes.classes[operand.index()].kinds,
    };
    kinds
        | graph
            .constant(operand)
            .map_or(0, |constant| if constant.datum().is_poison() { CONSTANT | POISON } else { CONSTANT })
}

/// What `patterns` need of the operands whose positions are certain.
fn needs(group: &Group, info: &StatementInfo, patterns: &[Pattern]) -> Profile {
    let fixed = info.operands.iter().take_while(|field| field.arity == kirin_core::__private::Arity::One).count();
    let mut needs = [ANYTHING; 4];
    for (index, pattern) in patterns.iter().enumerate().take(fixed.min(3)) {
        match pattern {
            Pattern::SomePoison => needs[3] = POISON,
            Pattern::Optional(_) | Pattern::Rest(_) => break,
            _ => needs[index] = need(group, pattern),
        }
    }
    needs
}

fn need(group: &Group, pattern: &Pattern) -> Traits {
    match pattern {
        Pattern::Constant | Pattern::Exactly(_) | Pattern::ConstantOrPoison => CONSTANT,
        Pattern::Poison => POISON,
        Pattern::Def(info, _) => group.kind_of(info).map_or(0, kind_bit),
        Pattern::OneOf(alternatives) => alternatives.iter().fold(0, |all, pattern| all | need(group, pattern)),
        _ => ANYTHING,
    }
}
