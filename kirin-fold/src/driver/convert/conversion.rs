//! What a user says of a conversion: its rules, what is illegal, and what types become.

use std::sync::Arc;

use kirin_core::{Datum, Dialect, Statement, StmtRef, Type};

use crate::driver::optimizer::RuleTableCache;
use crate::rule::lowering::TypeMapping;
use crate::rule::set::RuleSet;

type Test = Arc<dyn Fn(StmtRef<'_>) -> bool + Send + Sync>;
type ValueMapping = Arc<dyn Fn(&Datum, &Type) -> Vec<Datum> + Send + Sync>;

/// A pass that lowers statements to others, and types to other types.
///
/// Each illegal statement is given to its rules in order, folds first. A fold's patterns match the converted operands: one that
/// became several values is matched as `[a, b]`. Its answer is the converted results, one after another. `Op(..)` is the old
/// statement, as is what a rewrite gets; that asks for [`converted`](crate::Rewriter::converted) operands, and may replace the
/// statement by converted values. What a rule builds is converted in turn.
///
/// Functions, calls, returns, branches and statements with the trait [`AnyTypes`](kirin_core::traits::AnyTypes) change their types
/// in place. Around any other, `builtin.unrealized_conversion_cast` bridges the two types.
#[derive(Clone)]
pub struct Conversion {
    pub(crate) rules: RuleSet,
    pub(crate) help: &'static str,
    illegal: Vec<Test>,
    exceptions: Vec<Test>,
    pub(crate) types: Option<TypeMapping>,
    pub(crate) values: Option<ValueMapping>,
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

    /// Says which types a type becomes: one, several or none. `None` keeps it. What `mapping` gives is mapped in turn, and so are
    /// the parts of a function type.
    #[must_use]
    pub fn with_types(self, mapping: impl Fn(&Type) -> Option<Vec<Type>> + Send + Sync + 'static) -> Self {
        Self { types: Some(Arc::new(mapping)), ..self }
    }

    /// Says which values a value becomes, whose type changes, so that the rules can be checked. Poison becomes poison without
    /// a call. Without this, a value stays as it is.
    #[must_use]
    pub fn with_values(self, mapping: impl Fn(&Datum, &Type) -> Vec<Datum> + Send + Sync + 'static) -> Self {
        Self { values: Some(Arc::new(mapping)), ..self }
    }

    pub(crate) fn is_illegal(&self, stmt: StmtRef<'_>) -> bool {
        self.illegal.iter().any(|test| test(stmt))
            && !self.exceptions.iter().any(|test| test(stmt))
            && !stmt.has_unknown_properties()
    }
}

kirin_core::__engine::opaque_debug!([] Conversion;);
