//! One rule of a group, of any sort.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use kirin_core::__engine::{Bound, StatementInfo};
use kirin_core::{Datum, Error, Location};
use smallvec::SmallVec;

use crate::graph::evaluate::{Evaluated, evaluate};
use crate::rule::context::Context;
use crate::rule::folder::{AnyRule, Header};
use crate::rule::matcher::Cursor;
use crate::rule::pattern::Found;
use crate::rule::rewrite::AnyRewrite;

/// How many orders of a statement's variadic operands one rule may try.
const ORDERS: u32 = 1 << 17;

kirin_core::__engine::ids! {
    /// The position of a rule in its `RuleTable`.
    pub(crate) RuleId;
}

/// A rule of a group: a fold, a rewrite, or the folding of a statement's constant operands by its meaning.
///
/// It displays as its name and `file:line`.
pub struct Rule {
    /// Joined at its first use, since most rules never fire.
    pub(super) name: OnceLock<Arc<str>>,
    pub(super) statement_dialect: &'static str,
    pub(super) statement: &'static StatementInfo,
    /// Its position among the rules of its statement, from 1.
    pub(super) number: u32,
    pub(crate) index: RuleId,
    /// The dialect that lists it.
    pub(crate) dialect: &'static str,
    pub(crate) kind: u16,
    pub(crate) body: Body,
    pub(super) sets: Arc<[&'static str]>,
}

/// Clones share one name, so that reports can compare it by its address.
impl Clone for Rule {
    fn clone(&self) -> Self {
        Self { name: self.shared_name().clone().into(), sets: self.sets.clone(), ..*self }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Body {
    Fold(&'static dyn AnyRule),
    Meaning,
    Rewrite(&'static dyn AnyRewrite),
}

impl Body {
    pub(super) fn header(self) -> Option<Header> {
        match self {
            Self::Fold(rule) => Some(rule.header()),
            Self::Rewrite(rewrite) => Some(rewrite.header()),
            Self::Meaning => None,
        }
    }
}

impl Rule {
    /// The statement's name, a `/`, and the rule's name or else its position from 1: `arith.addi/merge_constants`.
    pub fn name(&self) -> &str {
        self.shared_name()
    }

    #[inline]
    fn shared_name(&self) -> &Arc<str> {
        self.name.get_or_init(|| {
            let own = match self.body.header() {
                None => "meaning",
                Some(header) if header.name.is_empty() => &self.number.to_string(),
                Some(header) => header.name,
            };
            [self.statement_dialect, ".", self.statement.name, "/", own].concat().into()
        })
    }

    /// Where it is written. Folding by the meaning is written nowhere.
    pub fn location(&self) -> Option<&'static std::panic::Location<'static>> {
        self.body.header().map(|header| header.location)
    }

    /// Whether it claims that both sides are equal on all inputs, poison included.
    pub fn is_exact(&self) -> bool {
        self.body.header().is_none_or(|header| header.is_exact)
    }

    /// Whether it runs only in saturation.
    pub fn explores(&self) -> bool {
        self.body.header().is_some_and(|header| header.explores)
    }

    /// Whether it edits the IR directly, and so runs only in the greedy driver.
    pub fn is_rewrite(&self) -> bool {
        matches!(self.body, Body::Rewrite(_))
    }

    /// Whether `name` is its whole name, a part of that, or the name of a set that it is in.
    pub fn answers_to(&self, name: &str) -> bool {
        // The alternatives of one closure are numbered after a further `/`.
        let is_whole = self.name().strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        is_whole || self.name().split('/').chain(self.sets.iter().copied()).any(|part| part == name)
    }

    /// An error that blames this rule for what it did at `location`.
    pub(crate) fn blame(&self, mistake: &str, location: Location) -> Error {
        Error::new(format!("the rule {self} is wrong: {mistake}")).at(location)
    }

    /// Runs a fold or the meaning, in one order of the operands. Answers are left in the context.
    pub(crate) fn run(&self, operands: Cursor<'_>) -> ControlFlow<()> {
        self.run_in(&mut Found::new(&operands), &operands)
    }

    /// The same in the order given and then, if the statement commutes and the rule wants more, in the other.
    pub(crate) fn run_in_both_orders(&self, written: Cursor<'_>) {
        if self.run(written).is_continue()
            && let Some(swapped) = written.swapped()
        {
            _ = self.run(swapped);
        }
    }

    /// [`Rule::run`], with memory that the rules at one statement share.
    #[inline(always)]
    pub(super) fn run_in<'a>(&self, found: &mut Found<'a>, operands: &Cursor<'a>) -> ControlFlow<()> {
        match self.body {
            Body::Fold(rule) => {
                operands.context.answers.orders_left.set(ORDERS);
                rule.run(found, operands)
            }
            Body::Meaning if !operands.is_swapped() => fold_constants(operands.context),
            Body::Meaning | Body::Rewrite(_) => ControlFlow::Continue(()),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        if let Some(location) = self.location() {
            write!(f, " ({}:{})", location.file(), location.line())?;
        }
        Ok(())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Answers with the statement's results, if its operands are constants on which it does not fault.
#[inline(never)]
fn fold_constants(context: &Context<'_>) -> ControlFlow<()> {
    let Some(Evaluated { results, is_unique }) = evaluate_root(context) else { return ControlFlow::Continue(()) };
    context.clear_draft();
    context.conclude(|stager| {
        stager.plan.is_inexact = !is_unique;
        for datum in results {
            stager.give_datum(datum)?;
        }
        Ok(())
    })
}

fn evaluate_root(context: &Context<'_>) -> Option<Evaluated> {
    let graph = context.graph;
    let parts = graph.parts(context.root);
    let mut operands = SmallVec::<[Datum; 3]>::new();
    for value in parts.operands.clone() {
        operands.push(graph.constant(value)?.datum().clone());
    }
    evaluate(&Bound::new(&parts, &graph)?, operands)
}
