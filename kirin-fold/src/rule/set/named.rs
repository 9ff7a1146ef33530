//! Named sets of rules, which nest.

use kirin_core::__engine::StatementInfo;
use kirin_core::Extension;

use super::Body;

/// Folders, rewrites and other sets under one name. Its rules keep the order in which they are listed.
///
/// List it in a dialect's `folders(..)`, or run it alone with [`Optimizer::with_rules`](crate::Optimizer::with_rules).
/// [`Optimizer::without_rule`](crate::Optimizer::without_rule) takes its name.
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
    sets: Vec<&'static str>,
}

pub(crate) struct Listed {
    pub statement: &'static StatementInfo,
    pub body: Body,
    /// The names of the sets that it is in.
    pub sets: Vec<&'static str>,
}

impl RuleList {
    pub(crate) fn of(rules: &dyn Rules) -> Self {
        let mut list = Self::default();
        rules.list(&mut list);
        list
    }

    pub(crate) fn push(&mut self, statement: &'static StatementInfo, body: Body) {
        self.entries.push(Listed { statement, body, sets: self.sets.clone() });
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
        list.sets.push(self.name);
        for member in self.members {
            member.list(list);
        }
        list.sets.pop();
    }
}

impl Extension for RuleSet {
    fn contents(&'static self) -> Box<dyn std::any::Any> {
        Box::new(RuleList::of(self))
    }
}

impl std::fmt::Debug for RuleSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RuleSet").field("name", &self.name).finish_non_exhaustive()
    }
}
