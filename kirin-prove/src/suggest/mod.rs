//! Finds the rules that a program is missing.
//!
//! `gather` harvests the program's small expressions, and the superoptimizer's search finds a cheaper form of each.
//! `generalize` gives its constants names, and it is proved again at each width. `print` writes it.

mod constructor;
mod formula;
mod gather;
mod generalize;
mod print;
mod rule;
mod term;

use std::cmp::Reverse;
use std::fmt;

use gather::Found;
use kirin_core::Ir;
use kirin_fold::Optimizer;
use rule::Rule;
use rustc_hash::{FxHashMap, FxHashSet};
use term::Term;

use crate::superoptimize::catalog::Catalog;
use crate::superoptimize::proof::Verdict;

/// A rule that is proved at all of these is written for every type.
const WIDTHS: [u32; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 32, 64];

/// A proved rule that would make a program smaller. It displays as it stands in `folder![..]`, under two lines of
/// comment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suggestion {
    /// The struct whose folder it belongs in.
    pub statement: &'static str,
    /// A name that no other suggestion for that struct has.
    pub name: String,
    /// What it says, as an equation.
    pub identity: String,
    /// Its closure.
    pub closure: String,
    /// Whether the two sides are proved equal, poison too.
    pub is_exact: bool,
    /// The scalar types at which it is proved.
    pub proved_at: String,
    /// At how many places it applies.
    pub occurrences: usize,
    /// How many statements it would save there.
    pub savings: usize,
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { statement, name, identity, closure, is_exact, proved_at, occurrences, savings } = self;
        let times = if *occurrences == 1 { "time" } else { "times" };
        writeln!(
            f,
            "// {statement}: occurs {occurrences} {times}, saves {savings}; proved at {proved_at}\n// {identity}"
        )?;
        write!(f, "#[rule(name = {name:?}{})]\n{closure}", if *is_exact { ", exact" } else { "" })
    }
}

/// A suggestion, with the rule that it was written from.
struct Draft {
    rule: Rule,
    /// Whether it is written for every width.
    is_general: bool,
    suggestion: Suggestion,
}

/// Looks for a cheaper form of each expression of up to four pure statements on scalar integers in `ir`. The rules that
/// are proved come back, those that save most first.
///
/// Run the passes first, or most of what is found will be rules that exist.
pub fn suggest_rules(ir: &Ir) -> Vec<Suggestion> {
    let optimizer = Optimizer::new(ir.group());
    let mut catalog = Catalog::new(ir.group(), &optimizer);
    let mut found = Found::of(ir, &mut catalog);
    let mut drafts: Vec<Draft> = Vec::new();
    // The roots of the sites that a rule already improves.
    let mut claimed = FxHashSet::default();
    found.expressions.sort_by_key(|(_, sites)| sites[0].stmts.len());
    for (expression, sites) in &mut found.expressions {
        // What holds a smaller expression that has a rule would only repeat that.
        sites.retain(|site| !site.stmts.iter().any(|stmt| claimed.contains(stmt)));
        let Some(limit) = sites.iter().map(|site| site.dying).max() else { continue };
        let position = match drafts.iter().position(|draft| draft.rule.covers(expression, draft.is_general)) {
            Some(position) => position,
            None => {
                let Some(specific) = Rule::find(expression, limit, ir.group(), &mut catalog) else { continue };
                let general = generalize::generalize(&specific).and_then(draft);
                let Some(new) = general.or_else(|| draft(specific)) else { continue };
                drafts.push(new);
                drafts.len() - 1
            }
        };
        let Draft { rule, suggestion, .. } = &mut drafts[position];
        let new_size = rule.old.size(&rule.new);
        for site in sites.iter().filter(|site| site.dying > new_size) {
            claimed.insert(site.stmts[0]);
            suggestion.occurrences += 1;
            suggestion.savings += site.dying - new_size;
        }
    }
    let mut all = without_covered(drafts);
    all.sort_by_key(|suggestion| Reverse((suggestion.savings, suggestion.occurrences)));
    make_names_unique(&mut all);
    all
}

/// Numbers the second and later suggestions that have one name in one folder.
fn make_names_unique(suggestions: &mut [Suggestion]) {
    let mut counts = FxHashMap::<_, usize>::default();
    for suggestion in suggestions {
        let count = counts.entry((suggestion.statement, suggestion.name.clone())).or_default();
        *count += 1;
        if *count > 1 {
            suggestion.name += &format!("_{count}");
        }
    }
}

/// Gives the places of a rule that names no constant to a later one that covers it.
fn without_covered(mut drafts: Vec<Draft>) -> Vec<Suggestion> {
    let mut kept = Vec::new();
    drafts.reverse();
    while let Some(Draft { rule, is_general, suggestion }) = drafts.pop() {
        let covers = |later: &&mut Draft| {
            let has_same_text =
                (later.suggestion.statement, &later.suggestion.closure) == (suggestion.statement, &suggestion.closure);
            has_same_text
                || (!rule.named.contains(&true)
                    && later.is_general >= is_general
                    && later.rule.covers(&rule.old, later.is_general))
        };
        match drafts.iter_mut().find(covers) {
            Some(later) => {
                later.suggestion.occurrences += suggestion.occurrences;
                later.suggestion.savings += suggestion.savings;
            }
            None => kept.push(suggestion),
        }
    }
    kept
}

/// The rule at each of [`WIDTHS`], if it is proved at all of them.
fn proved_at_each_width(rule: &Rule) -> Option<Vec<Rule>> {
    let mut rules = Vec::new();
    for width in WIDTHS {
        let resized = rule.at_width(width)?;
        if !matches!(resized.prove(), Verdict::Proved) {
            return None;
        }
        rules.push(resized);
    }
    Some(rules)
}

fn draft(rule: Rule) -> Option<Draft> {
    let Term::Apply(root, _) = &rule.old.term else { return None };
    let general = proved_at_each_width(&rule).zip(print::closure(&rule, true));
    let is_general = general.is_some();
    let (closure, is_exact, proved_at) = match general {
        Some((rules, closure)) => (closure, rules.iter().all(Rule::is_exact), "i1 to i8, i12, i16, i32 and i64".into()),
        None => {
            let mut types: Vec<String> =
                rule.old.term.parts().into_iter().map(|part| rule.old.ty(part).to_string()).collect();
            types.sort_unstable();
            types.dedup();
            (print::closure(&rule, false)?, rule.is_exact(), types.join(" with "))
        }
    };
    // The patterns match statements with flags too, which have more poison than the answer.
    let may_have_flags =
        |part: &Term| matches!(part, Term::Apply(operation, _) if !operation.info().adding_poison.is_empty());
    let suggestion = Suggestion {
        statement: constructor::struct_name(root),
        name: print::name(&rule),
        identity: print::identity(&rule),
        closure,
        is_exact: is_exact && !rule.old.term.parts().into_iter().any(may_have_flags),
        proved_at,
        occurrences: 0,
        savings: 0,
    };
    Some(Draft { rule, is_general, suggestion })
}
