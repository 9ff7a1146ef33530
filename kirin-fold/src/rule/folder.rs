//! An ordered list of rules for one kind of statement.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::panic::Location;

use kirin_core::{Extension, Statement};

use crate::rule::matcher::{Cursor, MISFIT, Matcher, Pattern, Patterns};
use crate::rule::pattern::{Found, Step};
use crate::rule::set::{Body, RuleList, Rules};
use crate::rule::site::Site;

/// The fold rules of the statement `S`, in order. Write one with [`folder!`](crate::folder!), and list it in a
/// dialect's `folders(..)`.
pub struct StaticFolder<S: 'static> {
    entries: &'static [Entry<S>],
}

impl<S> Clone for StaticFolder<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for StaticFolder<S> {}

#[allow(missing_docs, reason = "plumbing for generated code")]
#[expect(clippy::large_enum_variant, reason = "it is built in constants, where nothing can be boxed")]
pub enum Entry<S: 'static> {
    Rule(Closure<S>),
    Splice(StaticFolder<S>),
}

type Run<S> = for<'a> fn(Site<S>, &Found<'a>, &Cursor<'a>) -> ControlFlow<()>;

pub struct Closure<S> {
    header: Header,
    signature: Signature<S>,
    run: Run<S>,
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
/// A typed parameter, or a run of patterns.
#[derive(Clone, Copy)]
enum Part {
    Matcher(fn(&mut Patterns)),
    Steps(&'static [Step]),
}

/// The parameters of a rule.
#[allow(missing_docs, reason = "plumbing for generated code")]
pub struct Signature<S> {
    operands: (usize, usize),
    parts: [Option<Part>; MOST_PARAMETERS],
    length: usize,
    statement: PhantomData<fn() -> S>,
}

#[allow(missing_docs, reason = "plumbing for generated code")]
impl<S> Signature<S> {
    pub const EMPTY: Self =
        Self { operands: (0, 0), parts: [None; MOST_PARAMETERS], length: 0, statement: PhantomData };

    #[track_caller]
    pub const fn with<'a, M: Matcher<'a, S>>(self) -> Self {
        assert!(
            M::OPERANDS.0 < MISFIT.0,
            "an `Of` here does not fit its statement; give it one matcher for each operand"
        );
        self.with_part(Part::Matcher(M::describe), M::OPERANDS)
    }

    #[track_caller]
    pub const fn with_steps(self, steps: &'static [Step], operands: (usize, usize)) -> Self {
        self.with_part(Part::Steps(steps), operands)
    }

    #[track_caller]
    const fn with_part(mut self, part: Part, (least, most): (usize, usize)) -> Self {
        assert!(self.length < MOST_PARAMETERS, "a rule has at most 8 typed parameters; put some in a tuple");
        self.operands = (self.operands.0 + least, self.operands.1.saturating_add(most));
        self.parts[self.length] = Some(part);
        self.length += 1;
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
        assert!(
            signature.operands.1 >= S::OPERANDS.0,
            "this rule has too few matchers; add `_` for each operand that it ignores"
        );
        assert!(
            signature.operands.0 <= S::OPERANDS.1,
            "this rule has more matchers than the statement has operands; remove some"
        );
        let header = Header { name, is_exact, explores, location: Location::caller() };
        Self::Rule(Closure { header, signature, run })
    }
}

/// A rule, whatever its statement.
pub(crate) trait AnyRule: Sync {
    fn header(&self) -> Header;
    fn patterns(&self) -> Vec<Pattern>;
    fn run(&self, operands: Cursor<'_>) -> ControlFlow<()>;
}

impl<S: Statement> AnyRule for Closure<S> {
    fn header(&self) -> Header {
        self.header
    }

    fn patterns(&self) -> Vec<Pattern> {
        let mut patterns = Patterns::default();
        self.signature.parts.iter().flatten().for_each(|part| match part {
            Part::Matcher(describe) => describe(&mut patterns),
            Part::Steps(steps) => patterns.add_steps(steps),
        });
        patterns.0
    }

    fn run(&self, operands: Cursor<'_>) -> ControlFlow<()> {
        match self.signature.parts[0] {
            _ if operands.left() > self.signature.operands.1 => ControlFlow::Continue(()),
            Some(Part::Steps(steps)) => operands.run(steps, &mut |found, cursor| (self.run)(Site::NEW, found, cursor)),
            _ => (self.run)(Site::NEW, &Found::new(operands.context), &operands),
        }
    }
}

/// What `folder!` calls.
pub const fn from_entries<S: Statement>(entries: &'static [Entry<S>]) -> StaticFolder<S> {
    StaticFolder { entries }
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
    fn contents(&'static self) -> Box<dyn std::any::Any> {
        Box::new(RuleList::of(self))
    }
}
