//! Stages constants, and folds the new statements whose operands are all constant.

use kirin_core::__engine::{Attributes, Contents, GroupInternals, IdRange, ValueId, contents_of};
use kirin_core::{Constant, Lookup, Operand, Value};
use smallvec::SmallVec;

use super::{Stager, only};
use crate::graph::evaluate::{evaluate_draft, evaluate_operand};
use crate::graph::plan::{PlanStep, Refusal};

/// The kind and attributes of a statement that holds a constant.
type Holder = (u16, Attributes);

impl Stager<'_> {
    fn push_constant(&mut self, constant: Constant, (kind, attributes): Holder) -> ValueId {
        let value = self.next_value();
        let types = only(constant.ty().clone());
        self.push(PlanStep { kind, attributes, operands: SmallVec::new(), types, constant: Some(constant) });
        value
    }

    /// Stages a constant, which the dialect of the statement kind `user` must hold, or else that of the root.
    pub(super) fn stage_constant(&mut self, mut constant: Constant, user: Option<u16>) -> Result<ValueId, Refusal> {
        if !constant.is_well_typed() {
            // Lanes are a value of a type whose shape is not known, but no constant of it.
            if constant.ty().holds(constant.datum()) {
                return Err(Refusal::Declined);
            }
            return Err(Refusal::Wrong(format!(
                "it made a constant of type `{}` from {:?}",
                constant.ty(),
                constant.datum()
            )));
        }
        let mut materialized = self.materialize(&constant, user);
        if materialized.is_none() && constant.datum().shape().is_some() && constant.datum().has_poison() {
            // Few dialects can write a partly poisoned constant, and any value refines a poison lane.
            constant = constant.without_poison().ok_or(Refusal::Declined)?;
            materialized = self.materialize(&constant, user);
            self.plan.is_inexact = true;
        }
        let holder = materialized.ok_or(Refusal::Declined)?;
        Ok(self.push_constant(constant, holder))
    }

    /// A statement that holds `constant`. It is of the user's dialect, or else of the root's. A conversion is leaving
    /// the root's dialect, so there any other will do too.
    fn materialize(&self, constant: &Constant, user: Option<u16>) -> Option<Holder> {
        let in_dialect_of = |kind| self.graph.group().constant_holder(kind, constant);
        if user.is_some()
            && let Some(found) = in_dialect_of(user)
        {
            return Some(found);
        }
        match in_dialect_of(Some(self.graph.kind(self.root))) {
            None if self.converted.is_some() => in_dialect_of(None),
            found => found,
        }
    }

    #[inline]
    fn known_constant(&self, value: Value) -> Option<&Constant> {
        if self.is_known(value) { Lookup::constant(self, value) } else { None }
    }

    pub(crate) fn evaluate(&self, operand: &Operand) -> Option<Constant> {
        evaluate_operand(operand, &|value| self.known_constant(value).cloned())
    }

    /// Whether all that a draft starts from is constant.
    pub(super) fn has_constant_leaves(&self, contents: &Contents) -> bool {
        // Most drafts fail by a value, so those are looked at before any other draft.
        for operand in &contents.operands {
            if let Operand::Value(value) = *operand
                && self.known_constant(value).is_none()
            {
                return false;
            }
        }
        contents.operands.iter().all(|operand| match operand {
            Operand::Result(draft) => self.has_constant_leaves(contents_of(draft)),
            _ => true,
        })
    }

    /// Stages the results of a draft as constants, either all or none.
    #[inline(never)]
    pub(super) fn fold(&mut self, contents: &Contents, user: Option<u16>) -> Option<IdRange<ValueId>> {
        let results = evaluate_draft(contents, &|value| self.known_constant(value).cloned())?;
        let values = IdRange::new(self.next_value(), results.len());
        let step_count = self.plan.steps.len();
        let value_count = self.plan.staged.len();
        for constant in results {
            let holder = if constant.is_well_typed() { self.materialize(&constant, user) } else { None };
            let Some(holder) = holder else {
                self.plan.steps.truncate(step_count);
                self.plan.staged.truncate(value_count);
                return None;
            };
            self.push_constant(constant, holder);
        }
        Some(values)
    }
}
