//! Makes a rule for some constants into one for many, as Hydra does.
//!
//! The constants become names. Each constant of the answer becomes a formula of those that has its value. Random values of the names
//! show where that is right and where it is wrong, and the precondition is the conjunction that keeps the most of the first and none of
//! the second. A counterexample of the solver is one more wrong case.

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
const MOST_CONDITIONS: usize = 3;
const MOST_PROOFS: usize = 12;

/// A proved form of the rule with as many names as can be.
pub fn generalize(specific: &Rule) -> Option<Rule> {
    let leaves = &specific.old.leaves;
    let nameable: Vec<usize> =
        (0..leaves.len()).filter(|&index| leaves[index].constant.as_ref().is_some_and(|own| own.width() > 1)).collect();
    let mut subsets: Vec<usize> = (1..1 << nameable.len()).collect();
    subsets.sort_by_key(|subset| subset.count_zeros());
    subsets.into_iter().find_map(|subset| {
        let names = Vec::from_iter((0..nameable.len()).filter(|bit| subset >> bit & 1 == 1).map(|bit| nameable[bit]));
        let named = (0..leaves.len()).map(|index| names.contains(&index)).collect();
        Generalizer::new(Rule { named, ..specific.clone() }, names).run()
    })
}

/// One value of the names, with inputs: each is a value of every leaf, with what the old side gives on it.
struct Case(Vec<(Vec<Datum>, Result<Datum, Failure>)>);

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
        for (leaves, wanted) in &self.0 {
            match (wanted, answer.evaluate(leaves)) {
                (Err(Failure::Undefined), _) | (Ok(Datum::Poison), Ok(_)) => {}
                (Ok(wanted), Ok(given)) if *wanted == given => label = Label::Right,
                _ => return Label::Wrong,
            }
        }
        label
    }

    fn meets(&self, condition: &Condition) -> bool {
        let (leaves, _) = &self.0[0];
        condition.holds(&|leaf| number_of(&leaves[leaf]))
    }
}

struct Generalizer {
    rule: Rule,
    names: Vec<usize>,
    /// Each with its label in each case.
    answers: Vec<(Term, Vec<Label>)>,
    /// Each with whether each case meets it.
    conditions: Vec<(Condition, Vec<bool>)>,
}

impl Generalizer {
    fn new(rule: Rule, names: Vec<usize>) -> Self {
        let mut this = Self { rule, names, answers: Vec::new(), conditions: Vec::new() };
        this.answers = this.spellings(&this.rule.new).into_iter().map(|answer| (answer, Vec::new())).collect();
        // 0 and -1 are what many rules are about. A precondition would only say so again, in a roundabout way.
        if !this.names.iter().any(|&name| this.original(name).is_zero() || this.original(name).is_ones()) {
            for &name in &this.names {
                let alike = this.names_like(&Term::Leaf(name));
                if alike[0] == name {
                    let conditions = Condition::all(&alike, &|leaf| this.original(leaf));
                    this.conditions.extend(conditions.into_iter().map(|condition| (condition, Vec::new())));
                }
            }
        }
        let mut random = Rng::with_seed(0);
        let mut seen = FxHashSet::default();
        for _ in 0..CASES {
            let case = this.draw(&mut random);
            let (leaves, _) = &case.0[0];
            if seen.insert(Vec::from_iter(this.names.iter().map(|&name| leaves[name].clone()))) {
                this.add(&case);
            }
        }
        this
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
        for (original, index) in
            originals.iter().zip((0..leaves.len()).filter(|&index| leaves[index].constant.is_some()))
        {
            constants.push(match (style, constants.last()) {
                _ if !self.rule.named[index] => original.clone(),
                (0 | 1, _) if original.is_below(original.width()) => {
                    original.like(random.u32(..original.width()).into())
                }
                (2, Some(last)) if last.width() == original.width() => last.clone(),
                _ => telling_number(random, original.width(), &originals, &constants),
            });
        }
        let inputs = (0..INPUTS).map(|_| {
            let mut fixed = constants.iter().cloned();
            let mut drawn = Vec::new();
            for leaf in leaves {
                let constant = leaf.constant.as_ref().and_then(|_| fixed.next());
                drawn.push(
                    constant
                        .unwrap_or_else(|| telling_number(random, width(&leaf.ty).unwrap_or(1), &constants, &drawn)),
                );
            }
            drawn.into_iter().map(Datum::from).collect()
        });
        self.case(inputs)
    }

    fn case(&self, inputs: impl IntoIterator<Item = Vec<Datum>>) -> Case {
        let with_outcome = |leaves: Vec<Datum>| {
            let is_possible = self.rule.old.leaves.iter().zip(&leaves).all(|(leaf, datum)| leaf.ty.holds(datum));
            let outcome = if is_possible { self.rule.old.term.evaluate(&leaves) } else { Err(Failure::Undefined) };
            (leaves, outcome)
        };
        Case(inputs.into_iter().map(with_outcome).collect())
    }

    fn add(&mut self, case: &Case) {
        for (answer, labels) in &mut self.answers {
            labels.push(case.label(answer));
        }
        for (condition, met) in &mut self.conditions {
            met.push(case.meets(condition));
        }
    }

    /// A few conditions that exclude each wrong case, chosen greedily, and how many right cases they keep.
    fn precondition(&self, labels: &[Label]) -> Option<(usize, Vec<Condition>)> {
        let mut left = labels.to_vec();
        let mut chosen = Vec::new();
        let count = |left: &[Label], met: &[bool], label, is_met| {
            left.iter().zip(met).filter(|&(&own, &met)| own == label && met == is_met).count()
        };
        while left.contains(&Label::Wrong) {
            // One that computes must do a good deal better than a plain one, or it would be chosen for a few odd cases.
            let merit = |(condition, met): &&(Condition, Vec<bool>)| {
                count(&left, met, Label::Right, true).pow(2)
                    * count(&left, met, Label::Wrong, false)
                    * if condition.is_plain() { 3 } else { 2 }
            };
            let best @ (condition, met) =
                self.conditions.iter().min_by_key(|condition| std::cmp::Reverse(merit(condition)))?;
            if merit(&best) == 0 || chosen.len() == MOST_CONDITIONS {
                return None;
            }
            chosen.push(condition.clone());
            for (label, _) in left.iter_mut().zip(met).filter(|(_, met)| !**met) {
                *label = Label::Vacuous;
            }
        }
        Some((left.iter().filter(|&&label| label == Label::Right).count(), chosen))
    }

    fn run(mut self) -> Option<Rule> {
        for _ in 0..MOST_PROOFS {
            let mut likely = Vec::from_iter(&self.answers);
            likely.sort_by_key(|(_, labels)| {
                std::cmp::Reverse(labels.iter().filter(|&&label| label == Label::Right).count())
            });
            let rules =
                likely.into_iter().take(4).filter_map(|(answer, labels)| Some((self.precondition(labels)?, answer)));
            let ((kept, precondition), answer) =
                rules.min_by_key(|((kept, precondition), _)| (std::cmp::Reverse(*kept), precondition.len()))?;
            // What holds of hardly any other constants is no more general.
            if kept < LEAST_RIGHT_CASES {
                return None;
            }
            let rule = Rule { new: answer.clone(), precondition, ..self.rule.clone() };
            match rule.prove() {
                Verdict::Proved => return Some(without_needless_conditions(rule)),
                Verdict::Refuted(leaves) => self.add(&self.case([leaves])),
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
