//! An ordered list of rules for one kind of statement.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::panic::Location;

use kirin_core::Statement;

use crate::rule::matcher::{Cursor, MISFIT, Matcher, Pattern, Patterns};
use crate::rule::pattern::{Found, MatcherInfo, Part, Table, check_integer_operand};
use crate::rule::site::Site;

/// The fold rules of the statement `S`, in order. Write one with [`folder!`](crate::folder!), and list it in a
/// dialect's `folders(..)`.
///
/// ```
#[doc = example_setup!()]
/// static ADD: StaticFolder<AddI> = folder![|x, Zero| x, |SubI(x, y), y| x];
///
/// let after = apply(&ADD, "%d = arith.subi %x, %y : i8  %r = arith.addi %d, %y : i8");
/// assert!(after.contains("return %arg0"));
/// ```
pub struct StaticFolder<S: 'static> {
    pub(super) entries: &'static [Entry<S>],
}

impl<S> Clone for StaticFolder<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for StaticFolder<S> {}

#[allow(missing_docs, reason = "plumbing for generated code")]
pub enum Entry<S: 'static> {
    Rule(Closure<S>),
    Splice(StaticFolder<S>),
}

type Run<S> = for<'a> fn(Site<S>, &Found<'a>, &Cursor<'a>) -> ControlFlow<()>;

/// One closure of a folder.
pub struct Closure<S> {
    fold: Fold,
    run: Run<S>,
}

/// All of a closure that does not depend on the type of its statement.
pub(crate) struct Fold {
    header: Header,
    parts: [Option<Part>; MOST_PARAMETERS],
    most_operands: usize,
    sees_operands: bool,
}

/// What the user said about a rule, and where.
#[derive(Clone, Copy)]
pub(crate) struct Header {
    /// Empty if the rule has none.
    pub name: &'static str,
    pub is_exact: bool,
    pub explores: bool,
    pub location: &'static Location<'static>,
}

const MOST_PARAMETERS: usize = 8;

/// The parameters of a rule.
#[allow(missing_docs, reason = "plumbing for generated code")]
pub struct Signature<S> {
    /// The least and the most operands that they take together.
    least_operands: usize,
    most_operands: usize,
    parts: [Option<Part>; MOST_PARAMETERS],
    length: usize,
    /// If not, both orders of the operands give the same answer.
    sees_operands: bool,
    statement: PhantomData<fn() -> S>,
}

#[allow(missing_docs, reason = "plumbing for generated code")]
impl<S> Signature<S> {
    pub const EMPTY: Self = Self {
        least_operands: 0,
        most_operands: 0,
        parts: [None; MOST_PARAMETERS],
        length: 0,
        sees_operands: true,
        statement: PhantomData,
    };

    #[track_caller]
    pub const fn with<'a, M: Matcher<'a, S>>(self) -> Self {
        assert!(M::OPERANDS.0 < MISFIT.0, "a `Rest` here has a matcher that is not for exactly one operand");
        self.with_matcher(MatcherInfo::of::<S, M>())
    }

    #[track_caller]
    pub(super) const fn with_matcher(self, matcher: &'static MatcherInfo) -> Self {
        self.with_part(Part::Matcher(matcher), matcher.operands)
    }

    #[track_caller]
    pub const fn with_table(self, table: &'static Table, operands: (usize, usize)) -> Self {
        self.with_part(Part::Table(table), operands)
    }

    /// Says that every pattern is `_`, and that there is no `Op`.
    pub const fn blind(self) -> Self {
        Self { sees_operands: false, ..self }
    }

    #[track_caller]
    const fn with_part(mut self, part: Part, (least, most): (usize, usize)) -> Self {
        assert!(self.length < MOST_PARAMETERS, "a rule has at most 8 typed parameters; put some in a tuple");
        self.least_operands += least;
        self.most_operands = self.most_operands.saturating_add(most);
        self.parts[self.length] = Some(part);
        self.length += 1;
        self
    }
}

#[allow(missing_docs, reason = "plumbing for generated code")]
impl<S: Statement> Signature<S> {
    #[track_caller]
    pub const fn with_integer_at(self, position: usize) -> Self {
        check_integer_operand(S::INFO, position);
        self
    }
}

impl<S: Statement> Entry<S> {
    /// A wrong number of matchers stops compilation, at the caller.
    #[track_caller]
    pub const fn rule(
        (name, is_exact, explores): (&'static str, bool, bool),
        signature: Signature<S>,
        run: Run<S>,
    ) -> Self {
        let Signature { least_operands, most_operands, parts, sees_operands, .. } = signature;
        let (least_of_statement, most_of_statement) = S::OPERANDS;
        assert!(
            most_operands >= least_of_statement,
            "this rule has too few matchers; add `_` for each operand that it ignores"
        );
        assert!(
            least_operands <= most_of_statement,
            "this rule has more matchers than the statement has operands; remove some"
        );
        let header = Header { name, is_exact, explores, location: Location::caller() };
        let fold = Fold { header, parts, most_operands, sees_operands };
        Self::Rule(Closure { fold, run })
    }
}

/// A rule, whatever its statement.
pub(crate) trait AnyRule: Sync {
    fn fold(&self) -> &Fold;

    /// Runs the rule's own code: what a leading table has left to match, and the body.
    fn call<'a>(&self, found: &Found<'a>, left: &Cursor<'a>) -> ControlFlow<()>;
}

impl<S> AnyRule for Closure<S> {
    fn fold(&self) -> &Fold {
        &self.fold
    }

    fn call<'a>(&self, found: &Found<'a>, left: &Cursor<'a>) -> ControlFlow<()> {
        (self.run)(Site::NEW, found, left)
    }
}

impl dyn AnyRule {
    pub fn header(&self) -> Header {
        self.fold().header
    }

    pub fn sees_operands(&self) -> bool {
        self.fold().sees_operands
    }

    /// Its parameters.
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        self.fold().parts.iter().map_while(|part| *part)
    }

    pub fn has_sibling(&self) -> bool {
        self.parts().any(|part| matches!(part, Part::Table(table) if table.sibling().is_some()))
    }

    pub fn patterns(&self) -> Vec<Pattern> {
        let mut patterns = Patterns::default();
        for part in self.parts() {
            patterns.add_part(part);
        }
        patterns.0
    }

    #[inline(always)]
    pub fn run<'a>(&self, found: &mut Found<'a>, operands: &Cursor<'a>) -> ControlFlow<()> {
        let fold = self.fold();
        if operands.left() > fold.most_operands {
            return ControlFlow::Continue(());
        }
        // Leading patterns are run here, so that the generated code needs no closure for them.
        match fold.parts[0] {
            Some(Part::Table(table)) => found.run(table, operands, &mut |found, left| self.call(found, left)),
            _ => self.call(found, operands),
        }
    }
}

/// What `folder!` calls.
pub const fn from_entries<S: Statement>(entries: &'static [Entry<S>]) -> StaticFolder<S> {
    StaticFolder { entries }
}

/// A [`RuleSet`](crate::RuleSet) that gives the same folder to each of several statements. In it, the statement is
/// called `This`.
///
/// ```
/// use kirin_dialects::arith::{AndI, MaxUI, OrI};
/// use kirin_fold::prelude::*;
///
/// static IDEMPOTENT: RuleSet = for_each!([AndI, OrI, MaxUI], folder![|x, x| x, |inner @ This(x, _), x| inner]);
///
/// let report = kirin_fold::Checker::new(&kirin_dialects::all()).with_rules(&IDEMPOTENT).run();
/// assert!(report.is_clean() && report.verdicts().len() == 6);
/// ```
#[macro_export]
macro_rules! for_each {
    ([$($statement:ty),* $(,)?], $folder:expr $(,)?) => {
        $crate::RuleSet::new("for_each", &[$(&const {
            #[allow(dead_code)]
            type This = $statement;
            $folder as $crate::StaticFolder<$statement>
        }),*])
    };
}
