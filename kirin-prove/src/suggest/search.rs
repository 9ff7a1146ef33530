//! Bottom-up enumeration of terms of up to two statements that agree with an expression on sample inputs.
//!
//! Of the inner terms that have the same values on all samples, only the first is kept (observational equivalence). That may miss
//! a rule, but admits no wrong one: each candidate is proved afterwards.

use std::ops::ControlFlow;
use std::rc::Rc;

use kirin_core::{Datum, Int, SIGNED, Type};
use kirin_fold::__prover::Sampler;
use rustc_hash::{FxHashMap, FxHashSet};

use super::term::{Evaluation, Expression, Operation, Term, refines, width};

const SAMPLES: usize = 40;

/// How many terms of two statements are tried for one expression.
const MOST_TRIES: usize = 150_000;

/// Inputs, and what the expression gives on each.
pub struct Samples {
    rows: Vec<Row>,
}

struct Row {
    leaves: Vec<Datum>,
    wanted: Evaluation,
}

impl Samples {
    /// The constants that are `named` vary too.
    pub fn new(expression: &Expression, named: &[bool], sampler: &mut Sampler) -> Self {
        let mut samples = Self { rows: Vec::new() };
        let constants: Vec<&Int> = expression.leaves.iter().filter_map(|leaf| leaf.constant.as_ref()).collect();
        for row in 0..SAMPLES {
            sampler.restart(row as u64);
            let leaves = expression.leaves.iter().enumerate().map(|(index, leaf)| {
                // A comparison with a constant changes only next to it.
                let near = constants.get((row + index) % 8).zip(width(&leaf.ty));
                let near = near.map(|(near, width)| {
                    Datum::from(near.resize(width, SIGNED) + Int::new(width, (row / 8) as i128 - 2))
                });
                match (&leaf.constant, near) {
                    (Some(fixed), _) if named.get(index) != Some(&true) => fixed.clone().into(),
                    (_, Some(near)) if leaf.ty.holds(&near) => near,
                    _ => sampler.value(&leaf.ty, false).unwrap_or_default(),
                }
            });
            samples.add(expression, leaves.collect());
        }
        // Those on which it gives a rare value tell most.
        let mut counts = FxHashMap::<Option<Datum>, usize>::default();
        for row in &samples.rows {
            *counts.entry(row.wanted.clone().ok()).or_default() += 1;
        }
        samples.rows.sort_by_key(|row| {
            (row.wanted.as_ref().is_ok_and(Datum::is_poison) || row.wanted.is_err(), counts[&row.wanted.clone().ok()])
        });
        samples
    }

    fn add(&mut self, expression: &Expression, leaves: Vec<Datum>) {
        let wanted = expression.term.evaluate(&leaves);
        self.rows.push(Row { leaves, wanted });
    }

    pub fn accept(&self, term: &Term) -> bool {
        self.rows.iter().all(|Row { leaves, wanted }| refines(wanted, &term.evaluate(leaves)))
    }
}

/// A term, with its value on each of the first samples.
struct Entry {
    term: Term,
    ty: Type,
    values: Vec<Datum>,
}

/// Calls `visit` on each choice of operands for `operation` from `pools`, one for each operand.
fn each_choice<'a>(
    pools: &[Vec<&'a Entry>],
    chosen: &mut Vec<&'a Entry>,
    visit: &mut dyn FnMut(&[&'a Entry]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let Some(pool) = pools.get(chosen.len()) else { return visit(chosen) };
    for entry in pool {
        chosen.push(entry);
        let flow = each_choice(pools, chosen, visit);
        chosen.pop();
        flow?;
    }
    ControlFlow::Continue(())
}

/// Visits each of `operations` on one of `main` and any of `others`.
fn each_application<'a>(
    operations: &[&Rc<Operation>],
    main: &'a [Entry],
    others: &'a [Entry],
    mut visit: impl FnMut(&Rc<Operation>, &[&'a Entry]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    for operation in operations {
        let places =
            if operation.commutes() && operation.operands().len() == 2 { 1 } else { operation.operands().len() };
        for place in 0..places {
            let pool = |(index, ty): (usize, &Type)| {
                if index == place { main } else { others }.iter().filter(|entry| entry.ty == *ty).collect()
            };
            let pools: Vec<Vec<&Entry>> = operation.operands().iter().enumerate().map(pool).collect();
            each_choice(&pools, &mut Vec::new(), &mut |chosen| visit(operation, chosen))?;
        }
    }
    ControlFlow::Continue(())
}

fn applied(operation: &Rc<Operation>, operands: &[&Entry]) -> Term {
    Term::Apply(operation.clone(), operands.iter().map(|operand| operand.term.clone()).collect())
}

pub struct Search<'a> {
    expression: &'a Expression,
    operations: Vec<&'a Rc<Operation>>,
    inputs: Vec<Entry>,
    /// The inputs and the plainest constants, then the other constants.
    atoms: Vec<Entry>,
    plain: usize,
    /// The ways in which each constant can be written, the simplest first.
    spellings: FxHashMap<(Type, Datum), Vec<Term>>,
}

impl<'a> Search<'a> {
    pub fn new(expression: &'a Expression, operations: Vec<&'a Rc<Operation>>, samples: &Samples) -> Self {
        let input = |index: usize| {
            let values = samples.rows.iter().map(|row| row.leaves[index].clone()).collect();
            Entry { term: Term::Leaf(index), ty: expression.leaves[index].ty.clone(), values }
        };
        let inputs = || {
            (0..expression.leaves.len())
                .filter(|&index| expression.leaves[index].constant.is_none())
                .map(input)
                .collect()
        };
        let mut search = Self {
            expression,
            operations,
            inputs: inputs(),
            atoms: inputs(),
            plain: 0,
            spellings: FxHashMap::default(),
        };
        for leaf in (0..expression.leaves.len()).map(Term::Leaf) {
            if expression.is_constant(&leaf) {
                search.add_constant(leaf);
            }
        }
        for part in expression.term.parts() {
            let ty = expression.ty(part);
            let Some(width) = width(ty) else { continue };
            for number in [0, 1, -1] {
                search.add_constant(Term::Number(ty.clone(), Int::new(width, number)));
            }
        }
        search.plain = search.atoms.len();
        let constants = &search.atoms[search.inputs.len()..];
        let mut derived = Vec::new();
        let narrow: Vec<_> =
            search.operations.iter().copied().filter(|operation| operation.operands().len() <= 2).collect();
        _ = each_application(&narrow, constants, constants, |operation, operands| {
            if operands.iter().any(|operand| matches!(operand.term, Term::Leaf(_))) {
                derived.push(applied(operation, operands));
            }
            ControlFlow::Continue(())
        });
        for term in derived {
            search.add_constant(term);
        }
        // What it gives on all zeros or all ones is often its mask or its offset.
        for number in [0, -1] {
            let leaves = expression
                .leaves
                .iter()
                .map(|leaf| leaf.constant.clone().or(width(&leaf.ty).map(|width| Int::new(width, number))).into());
            if let Ok(Datum::Int(given)) = expression.term.evaluate(&leaves.collect::<Vec<_>>()) {
                search.add_constant(Term::Number(expression.ty(&expression.term).clone(), given));
            }
        }
        search
    }

    fn constant(&self, term: &Term) -> Option<(Type, Datum)> {
        let leaves: Vec<Datum> = self.expression.leaves.iter().map(|leaf| leaf.constant.clone().into()).collect();
        let ty = self.expression.ty(term);
        Some((ty.clone(), term.evaluate(&leaves).ok().filter(|value| !value.is_poison() && ty.holds(value))?))
    }

    fn add_constant(&mut self, term: Term) {
        let Some((ty, value)) = self.constant(&term) else { return };
        let spellings = self.spellings.entry((ty.clone(), value.clone())).or_default();
        if spellings.is_empty() {
            self.atoms.push(Entry { term: term.clone(), ty, values: vec![value; SAMPLES] });
        }
        if !spellings.contains(&term) {
            spellings.push(term);
        }
    }

    /// `term`, with its constants written in each way that is known.
    pub fn spellings(&self, term: &Term, most: usize) -> Vec<Term> {
        match term {
            _ if self.expression.is_constant(term) => {
                self.constant(term).and_then(|key| self.spellings.get(&key).cloned()).unwrap_or_default()
            }
            Term::Apply(operation, operands) => {
                let lists = operands.iter().fold(vec![Vec::new()], |heads: Vec<Vec<Term>>, operand| {
                    let tails = self.spellings(operand, most);
                    heads
                        .iter()
                        .flat_map(|head| tails.iter().map(move |tail| head.iter().chain([tail]).cloned().collect()))
                        .take(most)
                        .collect()
                });
                lists.into_iter().map(|list| Term::Apply(operation.clone(), list.into())).collect()
            }
            _ => vec![term.clone()],
        }
    }

    /// Offers each term of fewer than `limit` statements that fits `samples`, the smallest first.
    pub fn run(
        &self,
        samples: &Samples,
        limit: usize,
        mut offer: impl FnMut(Term) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let ty = self.expression.ty(&self.expression.term);
        let fits = |given: &dyn Fn(usize) -> Evaluation| {
            (0..SAMPLES).all(|row| refines(&samples.rows[row].wanted, &given(row)))
        };
        let at = |operation: &Operation, operands: &[&Entry], row: usize| {
            operation.apply(operands.iter().map(|operand| operand.values[row].clone()))
        };
        for atom in &self.atoms {
            if atom.ty == *ty && fits(&|row| Ok(atom.values[row].clone())) {
                offer(atom.term.clone())?;
            }
        }
        // The operations that can be the root.
        let mut last: Vec<_> = self.operations.iter().copied().filter(|own| own.result() == ty).collect();
        let mut tries = 0;
        last.sort_by_key(|operation| operation.operands().len());
        let mut finish = |main: &[Entry], others: &[Entry]| {
            each_application(&last, main, others, |operation, operands| {
                tries += 1;
                if tries >= MOST_TRIES {
                    return ControlFlow::Break(());
                }
                if fits(&|row| at(operation, operands, row)) {
                    offer(applied(operation, operands))?;
                }
                ControlFlow::Continue(())
            })
        };
        if limit > 1 {
            finish(&self.inputs, &self.atoms)?;
        }
        if limit > 2 {
            let mut inner = Vec::new();
            let mut seen = FxHashSet::from_iter(self.atoms.iter().map(|atom| atom.values.clone()));
            // With one input there are few terms, so each may have any constant.
            let others = &self.atoms[..if self.inputs.len() == 1 { self.atoms.len() } else { self.plain }];
            let narrow: Vec<_> =
                self.operations.iter().copied().filter(|operation| operation.operands().len() <= 2).collect();
            each_application(&narrow, &self.inputs, others, |operation, operands| {
                let values = (0..SAMPLES).map(|row| at(operation, operands, row).ok()).collect::<Option<Vec<_>>>();
                if let Some(values) = values
                    && !values.iter().all(Datum::is_poison)
                    && seen.insert(values.clone())
                {
                    inner.push(Entry { term: applied(operation, operands), ty: operation.result().clone(), values });
                }
                ControlFlow::Continue(())
            })?;
            finish(&inner, &self.atoms[..self.plain])?;
            finish(&inner, &self.atoms[self.plain..])?;
        }
        ControlFlow::Continue(())
    }
}
