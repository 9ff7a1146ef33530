//! Makes a rule for some constants into one for many, as Hydra does.
//!
//! The constants become names. Each constant of the answer becomes a formula of those that has its value. Random values
//! of the names show where that is right and where it is wrong, and the precondition is the conjunction that keeps the
//! most of the first and none of the second. A counterexample of the solver is one more wrong case.

use std::cmp::Reverse;

use fastrand::Rng;
use kirin_core::{Datum, Int};
use rustc_hash::FxHashSet;

use super::formula::{Condition, Formula};
use super::rule::Rule;
use super::term::{Leaf, Term, is_plain, number_of};
use crate::superoptimize::constants::telling_number;
use crate::superoptimize::operation::{Failure, width};
use crate::superoptimize::proof::Verdict;

/// How many values of the names are drawn, and how many inputs for each.
const CASES: usize = 400;
const INPUTS: usize = 12;
const LEAST_RIGHT_CASES: usize = 5;
const MOST_SPELLINGS: usize = 48;
/// For how many spellings a precondition is looked for.
const LIKELY_ANSWERS: usize = 4;
const MOST_CONDITIONS: usize = 3;
const MOST_PROOFS: usize = 12;

/// A proved form of the rule with as many names as can be.
pub fn generalize(specific: &Rule) -> Option<Rule> {
    let leaves = &specific.old.leaves;
    let nameable: Vec<usize> =
        (0..leaves.len()).filter(|&index| leaves[index].constant.as_ref().is_some_and(|own| own.width() > 1)).collect();
    let mut subsets: Vec<usize> = (1..1 << nameable.len()).collect();
    subsets.sort_by_key(|subset| subset.count_zeros());
    for subset in subsets {
        let names = Vec::from_iter((0..nameable.len()).filter(|bit| subset >> bit & 1 == 1).map(|bit| nameable[bit]));
        let named = (0..leaves.len()).map(|index| names.contains(&index)).collect();
        if let Some(rule) = Generalizer::new(Rule { named, ..specific.clone() }, names).run() {
            return Some(rule);
        }
    }
    None
}

/// A value of every leaf, with what the old side gives on it.
struct Example {
    leaves: Vec<Datum>,
    wanted: Result<Datum, Failure>,
}

/// One value of the names.
struct Case {
    /// At least one. They differ only in the inputs.
    examples: Vec<Example>,
}

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Right,
    Wrong,
    /// The old side never gives a value.
    Vacuous,
}

impl Case {
    fn label(&self, answer: &Term) -> Label {
        let mut label = Label::Vacuous;
        for Example { leaves, wanted } in &self.examples {
            match (wanted, answer.evaluate(leaves)) {
                (Err(Failure::Undefined), _) | (Ok(Datum::Poison), Ok(_)) => {}
                (Ok(wanted), Ok(given)) if *wanted == given => label = Label::Right,
                _ => return Label::Wrong,
            }
        }
        label
    }

    /// The value of a leaf that is a constant.
    fn constant(&self, leaf: usize) -> Int {
        number_of(&self.examples[0].leaves[leaf])
    }
}

/// One way to write the rule's answer.
struct Answer {
    term: Term,
    /// By case.
    labels: Vec<Label>,
}

/// A condition that may become a part of the precondition.
struct Candidate {
    condition: Condition,
    /// By case.
    is_met: Vec<bool>,
}

impl Candidate {
    /// How well it keeps the right cases and excludes the wrong ones.
    fn merit(&self, labels: &[Label]) -> usize {
        let mut kept = 0;
        let mut excluded = 0;
        for (label, is_met) in labels.iter().zip(&self.is_met) {
            match (label, is_met) {
                (Label::Right, true) => kept += 1,
                (Label::Wrong, false) => excluded += 1,
                _ => {}
            }
        }
        // One that computes must do a good deal better than a plain one, or it would be chosen for a few odd cases.
        let weight = if self.condition.is_plain() { 3 } else { 2 };
        kept * kept * excluded * weight
    }
}

/// Conditions that together exclude each wrong case of an answer.
struct Precondition {
    conditions: Vec<Condition>,
    /// How many right cases meet them.
    kept: usize,
}

fn count_right(labels: &[Label]) -> usize {
    labels.iter().filter(|&&label| label == Label::Right).count()
}

struct Generalizer {
    rule: Rule,
    names: Vec<usize>,
    answers: Vec<Answer>,
    candidates: Vec<Candidate>,
}

impl Generalizer {
    fn new(rule: Rule, names: Vec<usize>) -> Self {
        let mut this = Self { rule, names, answers: Vec::new(), candidates: Vec::new() };
        for term in this.spellings(&this.rule.new) {
            this.answers.push(Answer { term, labels: Vec::new() });
        }
        for condition in this.conditions() {
            this.candidates.push(Candidate { condition, is_met: Vec::new() });
        }

        let mut random = Rng::with_seed(0);
        let mut seen = FxHashSet::default();
        for _ in 0..CASES {
            let case = this.draw(&mut random);
            if seen.insert(Vec::from_iter(this.names.iter().map(|&name| case.constant(name)))) {
                this.add(&case);
            }
        }
        this
    }

    /// The conditions that hold of the original constants.
    fn conditions(&self) -> Vec<Condition> {
        // 0 and -1 are what many rules are about. A precondition would only say so again, in a roundabout way.
        if self.names.iter().any(|&name| self.original(name).is_zero() || self.original(name).is_ones()) {
            return Vec::new();
        }
        let mut conditions = Vec::new();
        for &name in &self.names {
            // Once for each type.
            let alike = self.names_like(&Term::Leaf(name));
            if alike[0] == name {
                conditions.extend(Condition::all(&alike, &|leaf| self.original(leaf)));
            }
        }
        conditions
    }

    fn original(&self, leaf: usize) -> Int {
        self.rule.old.leaves[leaf].constant.clone().unwrap_or(Int::zero(1))
    }

    /// The names that have the type of `term`.
    fn names_like(&self, term: &Term) -> Vec<usize> {
        self.names.iter().copied().filter(|&name| self.rule.old.leaves[name].ty == *self.rule.old.ty(term)).collect()
    }

    /// `term`, with its numbers written in each way that gives their values; the plainest first.
    fn spellings(&self, term: &Term) -> Vec<Term> {
        match term {
            Term::Number(ty, number) => {
                // With some constants left fixed, a long formula would only be a roundabout way to write those.
                let is_fixed = |(leaf, is_named): (&Leaf, &bool)| {
                    !is_named && leaf.constant.as_ref().is_some_and(|own| !is_plain(own))
                };
                let size = if self.rule.old.leaves.iter().zip(&self.rule.named).any(is_fixed) { 1 } else { 2 };
                let formulas = Formula::all(&self.names_like(term), size)
                    .into_iter()
                    .filter(|formula| formula.evaluate(&|leaf| self.original(leaf)) == *number);
                let mut all =
                    Vec::from_iter(formulas.map(|formula| Term::Computed(ty.clone(), formula)).take(MOST_SPELLINGS));
                all.insert(if is_plain(number) { 0 } else { all.len() }, term.clone());
                all
            }
            Term::Apply(operation, operands) => {
                // Each list has its rank: the sum of the positions of its spellings.
                let mut lists = vec![(0, Vec::new())];
                for operand in operands.iter() {
                    let spellings = self.spellings(operand);
                    let mut longer = Vec::new();
                    for (rank, list) in &lists {
                        for (position, spelling) in spellings.iter().enumerate() {
                            longer.push((rank + position, [&list[..], std::slice::from_ref(spelling)].concat()));
                        }
                    }
                    longer.sort_by_key(|&(rank, _)| rank);
                    longer.truncate(2 * MOST_SPELLINGS);
                    lists = longer;
                }
                lists.into_iter().map(|(_, list)| Term::Apply(operation.clone(), list.into())).collect()
            }
            _ => vec![term.clone()],
        }
    }

    fn draw(&self, random: &mut Rng) -> Case {
        let leaves = &self.rule.old.leaves;
        let originals: Vec<Int> = leaves.iter().filter_map(|leaf| leaf.constant.clone()).collect();
        let mut constants: Vec<Int> = Vec::new();
        // Names are often all shift amounts, or all equal.
        let style = random.u8(..6);
        for (leaf, &is_named) in leaves.iter().zip(&self.rule.named) {
            let Some(original) = &leaf.constant else { continue };
            constants.push(match (style, constants.last()) {
                _ if !is_named => original.clone(),
                (0 | 1, _) if original.is_below(original.width()) => {
                    original.like(random.u32(..original.width()).into())
                }
                (2, Some(last)) if last.width() == original.width() => last.clone(),
                _ => telling_number(random, original.width(), &originals, &constants),
            });
        }
        Case { examples: (0..INPUTS).map(|_| self.draw_example(&constants, random)).collect() }
    }

    /// Random inputs, beside these values of the leaves that are constants.
    fn draw_example(&self, constants: &[Int], random: &mut Rng) -> Example {
        let mut fixed = constants.iter().cloned();
        let mut drawn = Vec::new();
        for leaf in &self.rule.old.leaves {
            match leaf.constant {
                Some(_) => drawn.extend(fixed.next()),
                None => drawn.push(telling_number(random, width(&leaf.ty).unwrap_or(1), constants, &drawn)),
            }
        }
        self.example(drawn.into_iter().map(Datum::from).collect())
    }

    fn example(&self, leaves: Vec<Datum>) -> Example {
        let is_possible = self.rule.old.leaves.iter().zip(&leaves).all(|(leaf, datum)| leaf.ty.holds(datum));
        let wanted = if is_possible { self.rule.old.term.evaluate(&leaves) } else { Err(Failure::Undefined) };
        Example { leaves, wanted }
    }

    fn add(&mut self, case: &Case) {
        for answer in &mut self.answers {
            answer.labels.push(case.label(&answer.term));
        }
        for candidate in &mut self.candidates {
            candidate.is_met.push(candidate.condition.holds(&|leaf| case.constant(leaf)));
        }
    }

    /// A few conditions for an answer with these labels, by greedy set cover of its wrong cases.
    fn precondition(&self, labels: &[Label]) -> Option<Precondition> {
        let mut left = labels.to_vec();
        let mut conditions = Vec::new();
        while left.contains(&Label::Wrong) {
            // Of equal ones this takes the first, which is the plainest.
            let best = self.candidates.iter().min_by_key(|candidate| Reverse(candidate.merit(&left)))?;
            if best.merit(&left) == 0 || conditions.len() == MOST_CONDITIONS {
                return None;
            }
            conditions.push(best.condition.clone());
            for (label, is_met) in left.iter_mut().zip(&best.is_met) {
                if !is_met {
                    *label = Label::Vacuous;
                }
            }
        }
        Some(Precondition { conditions, kept: count_right(&left) })
    }

    /// The rule that is right in the most cases so far, and wrong in none.
    fn best_rule(&self) -> Option<Rule> {
        let mut likely = Vec::from_iter(&self.answers);
        likely.sort_by_key(|answer| Reverse(count_right(&answer.labels)));
        let mut options = Vec::new();
        for answer in likely.into_iter().take(LIKELY_ANSWERS) {
            if let Some(precondition) = self.precondition(&answer.labels) {
                options.push((answer, precondition));
            }
        }
        let (answer, precondition) =
            options.into_iter().min_by_key(|(_, own)| (Reverse(own.kept), own.conditions.len()))?;
        // What holds of hardly any other constants is no more general.
        if precondition.kept < LEAST_RIGHT_CASES {
            return None;
        }
        Some(Rule { new: answer.term.clone(), precondition: precondition.conditions, ..self.rule.clone() })
    }

    fn run(mut self) -> Option<Rule> {
        for _ in 0..MOST_PROOFS {
            let rule = self.best_rule()?;
            match rule.prove() {
                Verdict::Proved => return Some(without_needless_conditions(rule)),
                Verdict::Refuted(leaves) => self.add(&Case { examples: vec![self.example(leaves)] }),
                Verdict::Open => return None,
            }
        }
        None
    }
}

/// A condition that was chosen later may imply an earlier one.
fn without_needless_conditions(mut rule: Rule) -> Rule {
    for position in (0..rule.precondition.len().saturating_sub(1)).rev() {
        let mut weaker = rule.clone();
        weaker.precondition.remove(position);
        if matches!(weaker.prove(), Verdict::Proved) {
            rule = weaker;
        }
    }
    rule
}
