//! What a user says of a conversion: its rules, what is illegal, and what types become.

use std::sync::Arc;

use kirin_core::{Datum, Dialect, Extension, Group, Result, Statement, StmtRef, Type};

use crate::driver::optimizer::RuleTableCache;
use crate::rule::lowering::TypeMapping;
use crate::rule::rewriter::Rewriter;
use crate::rule::set::RuleSet;

type Test = Arc<dyn Fn(StmtRef<'_>) -> bool + Send + Sync>;
type Fallback = Arc<dyn Fn(&mut Rewriter<'_>) -> Result<()> + Send + Sync>;
type ValueMapping = Arc<dyn Fn(&Datum, &Type) -> Vec<Datum> + Send + Sync>;

/// A dialect's own rules for lowering its statements to the standard dialects. List it in `tables(..)`.
///
/// They run only in a conversion [that asks for them](Conversion::with_dialect_lowerings), as lowering by meaning does.
#[derive(Clone, Copy, Debug)]
pub struct Lowerings(pub &'static RuleSet);

impl Extension for Lowerings {
    fn contents(&'static self) -> Box<dyn std::any::Any> {
        Box::new(*self)
    }
}

/// A pass that lowers statements to others, and types to other types.
///
/// Each illegal statement is given to its rules in order, folds first. A fold's patterns match the converted operands:
/// one that became several values is matched as `[a, b]`. Its answer is the converted results, one after another.
/// `Op(..)` is the old statement, as is what a rewrite gets; that asks for [`converted`](crate::Rewriter::converted)
/// operands, and may replace the statement by converted values. What a rule builds is converted in turn.
///
/// Functions, calls, returns, branches and statements with the trait [`AnyTypes`](kirin_core::traits::AnyTypes) change
/// their types in place. Around any other, `builtin.unrealized_conversion_cast` bridges the two types.
#[derive(Clone)]
pub struct Conversion {
    pub(crate) rules: RuleSet,
    pub(crate) help: &'static str,
    illegal: Vec<Test>,
    exceptions: Vec<Test>,
    pub(crate) types: Option<TypeMapping>,
    pub(crate) values: Option<ValueMapping>,
    pub(super) fallback: Option<Fallback>,
    pub(super) takes_dialect_lowerings: bool,
    pub(super) tables: Arc<RuleTableCache>,
}

impl Conversion {
    /// A conversion by these rules, with the set's name. No dialect should list them. Nothing is illegal yet.
    pub fn new(rules: &RuleSet, help: &'static str) -> Self {
        Self {
            rules: *rules,
            help,
            illegal: Vec::new(),
            exceptions: Vec::new(),
            types: None,
            values: None,
            fallback: None,
            takes_dialect_lowerings: false,
            tables: Arc::default(),
        }
    }

    /// Makes each `S` illegal.
    #[must_use]
    pub fn with_illegal<S: Statement>(self) -> Self {
        self.with_illegal_if(|stmt| stmt.is::<S>())
    }

    /// Makes the statements of `D` illegal.
    #[must_use]
    pub fn with_illegal_dialect<D: Dialect>(self) -> Self {
        self.with_illegal_if(|stmt| {
            !stmt.is_unknown() && stmt.name().strip_prefix(D::info().name).is_some_and(|rest| rest.starts_with('.'))
        })
    }

    /// Makes the statements illegal of which `test` holds.
    #[must_use]
    pub fn with_illegal_if(mut self, test: impl Fn(StmtRef<'_>) -> bool + Send + Sync + 'static) -> Self {
        self.illegal.push(Arc::new(test));
        self
    }

    /// Makes the statements legal of which `test` holds, whatever else is said.
    #[must_use]
    pub fn with_legal_if(mut self, test: impl Fn(StmtRef<'_>) -> bool + Send + Sync + 'static) -> Self {
        self.exceptions.push(Arc::new(test));
        self
    }

    /// Says which types a type becomes: one, several or none. `None` keeps it. What `mapping` gives is mapped in turn,
    /// and so are the parts of a function type.
    #[must_use]
    pub fn with_types(self, mapping: impl Fn(&Type) -> Option<Vec<Type>> + Send + Sync + 'static) -> Self {
        Self { types: Some(Arc::new(mapping)), ..self }
    }

    /// Says which values a value becomes, whose type changes, so that the rules can be checked. Poison becomes poison
    /// without a call. Without this, a value stays as it is.
    #[must_use]
    pub fn with_values(self, mapping: impl Fn(&Datum, &Type) -> Vec<Datum> + Send + Sync + 'static) -> Self {
        Self { values: Some(Arc::new(mapping)), ..self }
    }

    /// Gives an illegal statement to `lower` if no rule has lowered it. That is a rewrite for statements of any kind,
    /// and its error says why the statement is left.
    #[must_use]
    pub fn with_fallback(self, lower: impl Fn(&mut Rewriter<'_>) -> Result<()> + Send + Sync + 'static) -> Self {
        Self { fallback: Some(Arc::new(lower)), ..self }
    }

    /// Also tries the [`Lowerings`] of the group's dialects, after its own rules. A statement is then given to its
    /// rules even if it is not illegal, and stays if they decline.
    #[must_use]
    pub fn with_dialect_lowerings(self) -> Self {
        Self { takes_dialect_lowerings: true, tables: Arc::default(), ..self }
    }

    pub(crate) fn rule_sets(&self, group: &Group) -> Vec<RuleSet> {
        let mut sets = vec![self.rules];
        if self.takes_dialect_lowerings {
            sets.extend(group.extensions::<Lowerings>().map(|(_, Lowerings(rules))| *rules));
        }
        sets
    }

    pub(crate) fn is_illegal(&self, stmt: StmtRef<'_>) -> bool {
        self.illegal.iter().any(|test| test(stmt)) && !self.is_exempt(stmt)
    }

    pub(super) fn is_exempt(&self, stmt: StmtRef<'_>) -> bool {
        self.exceptions.iter().any(|test| test(stmt)) || stmt.has_unknown_properties()
    }
}

kirin_core::__engine::opaque_debug!([] Conversion;);
