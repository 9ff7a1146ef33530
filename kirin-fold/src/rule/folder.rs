//! An ordered list of rules for one kind of statement.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::panic::Location;

use kirin_core::__private::StatementInfo;
use kirin_core::{Extension, Statement};

use crate::rule::matcher::{Cursor, MISFIT, Matcher, Operands, Pattern, Patterns};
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
pub enum Entry<S: 'static> {
    Rule(Closure<S>),
    Splice(StaticFolder<S>),
}

type Run<S> = for<'a> fn(Site<'a, S>, Operands<'a, S>) -> ControlFlow<()>;

pub struct Closure<S> {
    header: Header,
    describers: Describers,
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
type Describers = [Option<fn(&mut Patterns)>; MOST_PARAMETERS];

/// The parameters of a rule.
#[allow(missing_docs, reason = "plumbing for generated code")]
pub struct Signature<S> {
    operands: (usize, usize),
    describers: Describers,
    length: usize,
    statement: PhantomData<fn() -> S>,
}

#[allow(missing_docs, reason = "plumbing for generated code")]
impl<S> Signature<S> {
    pub const EMPTY: Self =
        Self { operands: (0, 0), describers: [None; MOST_PARAMETERS], length: 0, statement: PhantomData };

    #[track_caller]
    pub const fn with<'a, M: Matcher<'a, S>>(mut self) -> Self {
        assert!(self.length < MOST_PARAMETERS, "a rule has at most 8 parameters; put some in a tuple");
        assert!(
            M::OPERANDS.0 < MISFIT.0,
            "an `Of` here does not fit its statement; give it one matcher for each operand"
        );
        self.operands = (self.operands.0 + M::OPERANDS.0, self.operands.1.saturating_add(M::OPERANDS.1));
        self.describers[self.length] = Some(M::describe);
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
            "this rule has too few matchers; add `_: Any` for each operand that it ignores"
        );
        assert!(
            signature.operands.0 <= S::OPERANDS.1,
            "this rule has more matchers than the statement has operands; remove some"
        );
        let header = Header { name, is_exact, explores, location: Location::caller() };
        Self::Rule(Closure { header, describers: signature.describers, run })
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
        self.describers.iter().flatten().flat_map(|&describe| Patterns::of(describe)).collect()
    }

    fn run(&self, operands: Cursor<'_>) -> ControlFlow<()> {
        (self.run)(Site::new(operands.context), operands.typed())
    }
}

/// A folder as a dialect hands it over, with what is spliced into it written out.
pub(crate) struct FolderContents {
    pub statement: &'static StatementInfo,
    pub rules: Vec<&'static dyn AnyRule>,
}

/// What `folder!` calls.
pub const fn from_entries<S: Statement>(entries: &'static [Entry<S>]) -> StaticFolder<S> {
    StaticFolder { entries }
}

impl<S: Statement> StaticFolder<S> {
    fn collect(self, rules: &mut Vec<&'static dyn AnyRule>) {
        for entry in self.entries {
            match entry {
                Entry::Rule(rule) => rules.push(rule),
                Entry::Splice(folder) => folder.collect(rules),
            }
        }
    }
}

impl<S: Statement> Extension for StaticFolder<S> {
    fn contents(&'static self) -> Box<dyn std::any::Any> {
        let mut rules = Vec::new();
        self.collect(&mut rules);
        Box::new(FolderContents { statement: S::info(), rules })
    }
}
