//! An ordered list of rules for one kind of statement.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::panic::Location;

use kirin_core::Statement;

use crate::rule::matcher::{Cursor, MISFIT, Matcher, Pattern, Patterns};
use crate::rule::pattern::{Found, Step};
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
#[expect(clippy::large_enum_variant, reason = "it is built in constants, where nothing can be boxed")]
pub enum Entry<S: 'static> {
    Rule(Closure<S>),
    Splice(StaticFolder<S>),
}

type Run<S> = for<'a> fn(Site<S>, &Found<'a>, &Cursor<'a>) -> ControlFlow<()>;

/// One closure of a folder.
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
    /// The least and the most operands that they take together.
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
        assert!(M::OPERANDS.0 < MISFIT.0, "a `Rest` here has a matcher that is not for exactly one operand");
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
        for part in self.signature.parts.iter().flatten() {
            match part {
                Part::Matcher(describe) => describe(&mut patterns),
                Part::Steps(steps) => patterns.add_steps(steps),
            }
        }
        patterns.0
    }

    fn run(&self, operands: Cursor<'_>) -> ControlFlow<()> {
        let (_, most) = self.signature.operands;
        if operands.left() > most {
            return ControlFlow::Continue(());
        }
        // Leading patterns are run here, so that the generated code needs no closure for them.
        match self.signature.parts[0] {
            Some(Part::Steps(steps)) => operands.run(steps, &mut |found, cursor| (self.run)(Site::NEW, found, cursor)),
            _ => (self.run)(Site::NEW, &Found::new(operands.context), &operands),
        }
    }
}

/// What `folder!` calls.
pub const fn from_entries<S: Statement>(entries: &'static [Entry<S>]) -> StaticFolder<S> {
    StaticFolder { entries }
}
