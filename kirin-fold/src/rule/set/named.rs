//! Named sets of rules, which nest, and the flat list that a set, a folder or some rewrites come to.

use std::any::Any;
use std::sync::Arc;

use kirin_core::__engine::StatementInfo;
use kirin_core::{Extension, Statement};

use super::rule::Body;
use crate::rule::folder::{Entry, StaticFolder};
use crate::rule::rewrite::Rewrites;

/// Folders, rewrites and other sets under one name. Its rules keep the order in which they are listed.
///
/// List it in a dialect's `folders(..)`, or run it alone with [`Optimizer::with_rules`](crate::Optimizer::with_rules).
/// [`Optimizer::without_rule`](crate::Optimizer::without_rule) takes its name.
///
/// ```
#[doc = example_setup!()]
/// static ADD: StaticFolder<AddI> = folder![|x, Zero| x];
/// static MUL: StaticFolder<MulI> = folder![|x, One| x];
/// static NEUTRAL: RuleSet = RuleSet::new("neutral", &[&ADD, &MUL]);
///
/// let optimizer = Optimizer::new(&kirin_dialects::all()).with_rules(&NEUTRAL);
/// let names: Vec<&str> = optimizer.rules().iter().map(|rule| rule.name()).collect();
/// assert_eq!(names, ["arith.addi/1", "arith.muli/1"]);
/// ```
#[derive(Clone, Copy)]
pub struct RuleSet {
    name: &'static str,
    members: &'static [&'static dyn Rules],
}

/// What a [`RuleSet`] can hold: a [`StaticFolder`](crate::StaticFolder), [`Rewrites`](crate::Rewrites), or another set.
pub trait Rules: Sync {
    #[doc(hidden)]
    fn list(&self, list: &mut RuleList);
}

/// Rules in order. No other crate can name this, and so none can implement [`Rules`].
#[derive(Default)]
pub struct RuleList {
    pub(crate) entries: Vec<Listed>,
    /// Those of the rules that are pushed next.
    dialect: &'static str,
    sets: Arc<[&'static str]>,
}

pub(crate) struct Listed {
    pub statement: &'static StatementInfo,
    pub body: Body,
    /// The dialect that lists it.
    pub dialect: &'static str,
    /// The names of the sets that it is in.
    pub sets: Arc<[&'static str]>,
}

/// What a dialect's rules are found as, among its extensions.
pub(super) type Carried = &'static dyn Rules;

impl RuleList {
    /// Has the rules that follow count as listed by `dialect`.
    pub(super) fn begin_dialect(&mut self, dialect: &'static str) {
        self.dialect = dialect;
    }

    pub(crate) fn push(&mut self, statement: &'static StatementInfo, body: Body) {
        self.entries.push(Listed { statement, body, dialect: self.dialect, sets: self.sets.clone() });
    }
}

impl RuleSet {
    /// A set of `members`.
    pub const fn new(name: &'static str, members: &'static [&'static dyn Rules]) -> Self {
        Self { name, members }
    }

    /// The name that it was given.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

impl Rules for RuleSet {
    fn list(&self, list: &mut RuleList) {
        let inner = list.sets.iter().copied().chain([self.name]).collect();
        let outer = std::mem::replace(&mut list.sets, inner);
        for member in self.members {
            member.list(list);
        }
        list.sets = outer;
    }
}

impl Extension for RuleSet {
    fn contents(&'static self) -> Box<dyn Any> {
        Box::<Carried>::new(self)
    }
}

impl<S: Statement> Rules for StaticFolder<S> {
    fn list(&self, list: &mut RuleList) {
        for entry in self.entries {
            match entry {
                Entry::Rule(rule) => list.push(S::INFO, Body::Fold(rule)),
                Entry::Splice(folder) => folder.list(list),
            }
        }
    }
}

impl<S: Statement> Extension for StaticFolder<S> {
    fn contents(&'static self) -> Box<dyn Any> {
        Box::<Carried>::new(self)
    }
}

impl<S: Statement> Rules for Rewrites<S> {
    fn list(&self, list: &mut RuleList) {
        for rewrite in self.0 {
            list.push(S::INFO, Body::Rewrite(rewrite));
        }
    }
}

impl<S: Statement> Extension for Rewrites<S> {
    fn contents(&'static self) -> Box<dyn Any> {
        Box::<Carried>::new(self)
    }
}

impl std::fmt::Debug for RuleSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RuleSet").field("name", &self.name).finish_non_exhaustive()
    }
}
