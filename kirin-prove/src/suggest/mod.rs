//! Finds the rules that a program is missing.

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
    let (mut found, mut sampler) = (Found::of(ir), Sampler::new(ir.group()));
    let (mut all, mut claimed, mut palettes) = (Vec::<Suggestion>::new(), FxHashSet::default(), FxHashMap::default());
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
                (old.occurrences, old.savings) = (old.occurrences + new.occurrences, old.savings + new.savings)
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
    let (mut types, mut dialects) = Vocabulary::default();
    for part in expression.term.parts() {
        types.extend(Some(expression.ty(part)).filter(|ty| !types.contains(ty)).cloned());
        let own = if let Term::Apply(operation, _) = part { dialect(group, operation.info) } else { None };
        dialects.extend(own.filter(|own| !dialects.contains(own)));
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
            let samples = || (field.samples)().into_iter().filter(|_| field.samples_are_all);
            choices =
                choices.iter().flat_map(|own| samples().map(|sample| with(own.clone(), sample))).take(32).collect();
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
    let rule = |new: Term, named: Vec<bool>| Rule { old: old.clone(), new, named };
    let (first, mut refuting) = (Samples::new(old, &[], sampler), Vec::<Vec<_>>::new());
    let (search, mut proofs, mut proved) = (Search::new(old, palette.iter().collect(), &first), 0, None);
    _ = search.run(&first, limit, |new| {
        if refuting.iter().all(|leaves| term::refines(&old.term.evaluate(leaves), &new.evaluate(leaves))) {
            let plain = rule(new, vec![false; old.leaves.len()]);
            proofs += 1;
            match plain.prove() {
                Verdict::Proved => proved = Some(plain),
                Verdict::Refuted(leaves) => refuting.push(leaves),
                Verdict::Open => {}
            }
        }
        if proved.is_some() || proofs == MOST_PROOFS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let (plain, count) = (proved?, old.leaves.len());
    let spellings = search.spellings(&plain.new, MOST_SPELLINGS);
    let subsets = (1..1usize << count).map(|bits| (0..count).map(|index| bits >> index & 1 == 1).collect::<Vec<_>>());
    let mut subsets: Vec<_> = subsets
        .filter(|named| old.leaves.iter().zip(named).all(|(leaf, is_named)| !is_named || leaf.constant.is_some()))
        .collect();
    subsets.sort_by_key(|named| named.iter().filter(|is_named| !**is_named).count());
    let general = subsets.into_iter().find_map(|named| {
        let samples = Samples::new(old, &named, sampler);
        let fitting = spellings.iter().filter(|new| samples.accept(new)).take(MOST_PROOFS);
        fitting.map(|new| rule(new.clone(), named.clone())).find(|rule| matches!(rule.prove(), Verdict::Proved))
    });
    Some(general.unwrap_or(plain))
}

fn written(rule: &Rule, occurrences: usize, savings: usize) -> Option<Suggestion> {
    let Term::Apply(root, _) = &rule.old.term else { return None };
    let holds_at = |&width: &u32| rule.at_width(width).is_some_and(|own| matches!(own.prove(), Verdict::Proved));
    let general = WIDTHS.iter().all(holds_at).then(|| print::closure(rule, true)).flatten();
    let mut types: Vec<String> = rule.old.term.parts().into_iter().map(|part| rule.old.ty(part).to_string()).collect();
    types.sort_unstable();
    types.dedup();
    let proved_at = if general.is_some() { "i1 to i8, i12, i16, i32 and i64".into() } else { types.join(" with ") };
    let closure = general.or_else(|| print::closure(rule, false))?;
    Some(Suggestion { statement: print::struct_name(root), closure, proved_at, occurrences, savings })
}
