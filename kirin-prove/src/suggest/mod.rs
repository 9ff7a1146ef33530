//! Finds the rules that a program is missing, as a peephole superoptimizer does.
//!
//! `gather` harvests the program's small expressions. For each, `search` enumerates cheaper terms that agree with it on samples, and
//! `prove` gives those to the solver. A counterexample joins the samples, as in counterexample-guided inductive synthesis (CEGIS).
//! A proved rule is then generalized over its constants and its width, and proved again; `print` writes it.

mod constructor;
mod gather;
mod print;
mod prove;
mod search;
mod term;

use std::cmp::Reverse;
use std::fmt;
use std::ops::ControlFlow;
use std::rc::Rc;

use gather::Found;
use kirin_core::__engine::{Attributes, GroupInternals, Presence, StatementInfo};
use kirin_core::{Group, Ir, Type};
use kirin_fold::__prover::Sampler;
use prove::{Rule, Verdict};
use rustc_hash::{FxHashMap, FxHashSet};
use search::{Samples, Search};
use term::{Expression, Operation, Term};

/// A rule that is proved at all of these is written for every type.
const WIDTHS: [u32; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 32, 64];

/// How many terms are given to the solver for one expression, and how many ways of writing one's constants are tried.
const MOST_PROOFS: usize = 8;
const MOST_SPELLINGS: usize = 256;

/// A proved rule that would make a program smaller. It displays as a comment and the closure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suggestion {
    /// The struct whose folder it belongs in.
    pub statement: &'static str,
    /// The rule, as it is written in `folder![..]`.
    pub closure: String,
    /// The scalar types at which it is proved.
    pub proved_at: String,
    /// At how many places it applies.
    pub occurrences: usize,
    /// How many statements it would save there.
    pub savings: usize,
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { statement, closure, proved_at, occurrences, savings } = self;
        let times = if *occurrences == 1 { "time" } else { "times" };
        write!(f, "// {statement}: occurs {occurrences} {times}, saves {savings}; proved at {proved_at}\n{closure}")
    }
}

/// Looks for a cheaper form of each expression of up to four pure statements on scalar integers in `ir`. The rules that are
/// proved come back, those that save most first.
///
/// Run the passes first, or most of what is found will be rules that exist.
pub fn suggest_rules(ir: &Ir) -> Vec<Suggestion> {
    let mut found = Found::of(ir);
    let mut sampler = Sampler::new(ir.group());
    let mut all: Vec<Suggestion> = Vec::new();
    // The roots of the sites that a rule already improves.
    let mut claimed = FxHashSet::default();
    let mut palettes = FxHashMap::default();
    found.expressions.sort_by_key(|(_, sites)| sites[0].stmts.len());
    for (expression, sites) in &mut found.expressions {
        // What holds a smaller expression that has a rule would only repeat that.
        sites.retain(|site| !site.stmts.iter().any(|stmt| claimed.contains(stmt)));
        let Some(limit) = sites.iter().map(|site| site.dying).max() else { continue };
        let (types, dialects) = vocabulary(ir.group(), expression);
        let palette =
            palettes.entry((types, dialects)).or_insert_with_key(|key| palette(ir.group(), &found.operations, key));
        let Some(rule) = improve(expression, limit, palette, &mut sampler) else { continue };
        let savings: Vec<usize> =
            sites.iter().map(|site| site.dying.saturating_sub(expression.size(&rule.new))).collect();
        claimed.extend(sites.iter().zip(&savings).filter(|(_, saved)| **saved > 0).map(|(site, _)| site.stmts[0]));
        let Some(new) = written(&rule, sites.len(), savings.iter().sum()) else { continue };
        match all.iter_mut().find(|old| (old.statement, &old.closure) == (new.statement, &new.closure)) {
            Some(old) => {
                old.occurrences += new.occurrences;
                old.savings += new.savings;
            }
            None => all.push(new),
        }
    }
    all.sort_by_key(|suggestion| Reverse((suggestion.savings, suggestion.occurrences)));
    all
}

/// The types of an expression, and its dialects by position.
type Vocabulary = (Vec<Type>, Vec<usize>);

fn dialect(group: &Group, info: &StatementInfo) -> Option<usize> {
    group.kind_of(info).map(|kind| group.kind(kind).dialect)
}

fn vocabulary(group: &Group, expression: &Expression) -> Vocabulary {
    let mut types = Vec::new();
    let mut dialects = Vec::new();
    for part in expression.term.parts() {
        let ty = expression.ty(part);
        if !types.contains(ty) {
            types.push(ty.clone());
        }
        if let Term::Apply(operation, _) = part
            && let Some(own) = dialect(group, operation.info)
            && !dialects.contains(&own)
        {
            dialects.push(own);
        }
    }
    (types, dialects)
}

/// What an answer may be built from: the statements of these dialects on these types, those that the program has first.
fn palette(group: &Group, seen: &[Rc<Operation>], (types, dialects): &Vocabulary) -> Vec<Rc<Operation>> {
    let mut all = seen.to_vec();
    for info in group.kinds().iter().map(|kind| kind.info).filter(|info| info.operands.len() <= 2) {
        let mut choices = vec![Attributes::default()];
        for (index, field) in
            info.attributes.iter().enumerate().filter(|(_, field)| matches!(field.presence, Presence::Required))
        {
            let with = |mut own: Attributes, sample| {
                own.set_declared(index, Some(sample));
                own
            };
            let samples = || if field.samples_are_all { (field.samples)() } else { Vec::new() };
            choices = choices
                .iter()
                .flat_map(|own| samples().into_iter().map(|sample| with(own.clone(), sample)))
                .take(32)
                .collect();
        }
        for (attributes, ty) in choices.iter().flat_map(|attributes| types.iter().map(move |ty| (attributes, ty))) {
            let new = |result: &Type| {
                Operation::new(info, attributes.clone(), vec![ty.clone(); info.operands.len()], Some(result.clone()))
            };
            all.extend(types.iter().filter_map(new).filter(|new| !seen.contains(new)));
        }
    }
    let is_known = |own: &Operation| own.operands().iter().chain([own.result()]).all(|ty| types.contains(ty));
    all.retain(|own| {
        own.is_speculatable() && is_known(own) && dialect(group, own.info).is_some_and(|own| dialects.contains(&own))
    });
    all
}

/// A proved rule with fewer than `limit` statements in its answer, and as many constants named as can be.
fn improve(old: &Expression, limit: usize, palette: &[Rc<Operation>], sampler: &mut Sampler) -> Option<Rule> {
    let samples = Samples::new(old, &[], sampler);
    let search = Search::new(old, palette.iter().collect(), &samples);
    let specific = synthesize(old, limit, &search, &samples)?;
    Some(generalize(&specific, &search, sampler).unwrap_or(specific))
}

/// The first candidate that is proved, for the constants that the expression has.
fn synthesize(old: &Expression, limit: usize, search: &Search<'_>, samples: &Samples) -> Option<Rule> {
    let mut counterexamples: Vec<Vec<_>> = Vec::new();
    let mut proofs = 0;
    let mut proved = None;
    _ = search.run(samples, limit, |new| {
        if counterexamples.iter().all(|leaves| term::refines(&old.term.evaluate(leaves), &new.evaluate(leaves))) {
            let rule = Rule { old: old.clone(), new, named: vec![false; old.leaves.len()] };
            proofs += 1;
            match rule.prove() {
                Verdict::Proved => proved = Some(rule),
                Verdict::Refuted(leaves) => counterexamples.push(leaves),
                Verdict::Open => {}
            }
        }
        if proved.is_some() || proofs == MOST_PROOFS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    proved
}

/// A form of the rule that is proved for any value of as many of its constants as can be.
fn generalize(specific: &Rule, search: &Search<'_>, sampler: &mut Sampler) -> Option<Rule> {
    let old = &specific.old;
    let count = old.leaves.len();
    let spellings = search.spellings(&specific.new, MOST_SPELLINGS);
    let mut subsets = Vec::new();
    for bits in 1..1usize << count {
        let named: Vec<bool> = (0..count).map(|index| bits >> index & 1 == 1).collect();
        if old.leaves.iter().zip(&named).all(|(leaf, is_named)| !is_named || leaf.constant.is_some()) {
            subsets.push(named);
        }
    }
    subsets.sort_by_key(|named| named.iter().filter(|is_named| !**is_named).count());
    for named in subsets {
        let samples = Samples::new(old, &named, sampler);
        for new in spellings.iter().filter(|new| samples.accept(new)).take(MOST_PROOFS) {
            let rule = Rule { old: old.clone(), new: new.clone(), named: named.clone() };
            if matches!(rule.prove(), Verdict::Proved) {
                return Some(rule);
            }
        }
    }
    None
}

fn written(rule: &Rule, occurrences: usize, savings: usize) -> Option<Suggestion> {
    let Term::Apply(root, _) = &rule.old.term else { return None };
    let holds_at = |&width: &u32| rule.at_width(width).is_some_and(|own| matches!(own.prove(), Verdict::Proved));
    let general = if WIDTHS.iter().all(holds_at) { print::closure(rule, true) } else { None };
    let mut types: Vec<String> = rule.old.term.parts().into_iter().map(|part| rule.old.ty(part).to_string()).collect();
    types.sort_unstable();
    types.dedup();
    let proved_at = if general.is_some() { "i1 to i8, i12, i16, i32 and i64".into() } else { types.join(" with ") };
    let closure = general.or_else(|| print::closure(rule, false))?;
    Some(Suggestion { statement: print::struct_name(root), closure, proved_at, occurrences, savings })
}
