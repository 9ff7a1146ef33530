//! Takes what replaces each result of the rule's root, and checks that the plan is valid in its place.

use kirin_core::__engine::{Contents, ValueId, ValueInternals, contents_mut};
use kirin_core::{Constant, Datum, Dim, Lookup, Operand, Type, Value};

use super::Stager;
use crate::graph::plan::Refusal;

impl Stager<'_> {
    /// The result that the answer's value at `index` replaces: one of the root's, or else of its sibling's.
    #[inline]
    fn replaced(&self, index: usize) -> Option<Value> {
        let own = self.graph.results(self.root);
        own.get(index).or_else(|| self.graph.results(self.plan.sibling?).get(index - own.len()))
    }

    /// The type of the answer's value at `index`.
    fn expected(&self, index: usize) -> Option<&Type> {
        match self.converted {
            Some(types) => types.get(index),
            None => self.replaced(index).map(|result| self.graph.ty(result)),
        }
    }

    pub(crate) fn expected_count(&self) -> usize {
        self.count_with(self.graph.results(self.root).len())
    }

    /// The same, if the root has `own` results.
    #[inline(always)]
    fn count_with(&self, own: usize) -> usize {
        match (self.converted, self.plan.sibling) {
            (Some(types), _) => types.len(),
            (None, None) => own,
            (None, Some(sibling)) => own + self.graph.results(sibling).len(),
        }
    }

    /// Remembers a refusal until the rule returns.
    pub(crate) fn postpone(&mut self, refusal: Refusal) {
        self.plan.refusal.get_or_insert(Box::new(refusal));
    }

    /// The result of the root that the next replacement is for.
    fn next_result(&self) -> Result<Value, Refusal> {
        self.replaced(self.plan.results.len()).ok_or_else(|| self.miscount())
    }

    #[cold]
    fn miscount(&self) -> Refusal {
        let owners = if self.plan.sibling.is_some() { "the two statements have" } else { "the statement has" };
        Refusal::Wrong(format!("it must give one value for each result, and {owners} {}", self.expected_count()))
    }

    /// Fails with the refusal that was postponed, if there is one.
    #[inline]
    fn check_postponed(&self) -> Result<(), Refusal> {
        match &self.plan.refusal {
            Some(refusal) => Err(Refusal::clone(refusal)),
            None => Ok(()),
        }
    }

    /// Gives what replaces the next result; a draft replaces as many as it has.
    pub(crate) fn give(&mut self, operand: &mut Operand) -> Result<(), Refusal> {
        match operand {
            Operand::Result(draft) => return self.give_draft(contents_mut(draft)),
            Operand::Number(number) => return self.give_datum(number.clone().into()),
            _ => {}
        }
        self.check_postponed()?;
        let value = self.operand(operand, None)?;
        self.plan.results.push(Some(value));
        Ok(())
    }

    pub(crate) fn give_draft(&mut self, contents: &mut Contents) -> Result<(), Refusal> {
        self.check_postponed()?;
        for result in self.fold_or_stage(contents, None)? {
            self.plan.results.push(Some(result));
        }
        Ok(())
    }

    pub(crate) fn give_constant(&mut self, constant: Constant) -> Result<(), Refusal> {
        self.check_postponed()?;
        let value = self.stage_constant(constant, None)?;
        self.plan.results.push(Some(value));
        Ok(())
    }

    /// Gives a constant of the next result's type.
    pub(crate) fn give_datum(&mut self, datum: Datum) -> Result<(), Refusal> {
        let ty = self.expected(self.plan.results.len()).ok_or_else(|| self.miscount())?;
        // One lane cannot say what the shape is, where the type leaves that open.
        let is_open = ty.is_shaped() && ty.dims().is_none_or(|dims| dims.contains(&Dim::Dynamic));
        let constant = ty.constant(datum).ok_or(Refusal::Declined)?;
        if is_open && !constant.datum().is_poison() {
            return Err(Refusal::Declined);
        }
        self.give_constant(constant)
    }

    /// Gives nothing for the next result, which must be unused.
    pub(crate) fn give_unused(&mut self) -> Result<(), Refusal> {
        let result = self.next_result()?;
        if self.converted.is_some() || self.graph.ir().is_some_and(|ir| ir.is_used(result)) {
            return Err(Refusal::Declined);
        }
        self.plan.results.push(None);
        Ok(())
    }

    /// Checks the finished plan against the root's results.
    #[inline(always)]
    pub(crate) fn validate(&self) -> Result<(), Refusal> {
        self.check_postponed()?;
        let old = self.graph.results(self.root);
        if self.plan.results.len() != self.count_with(old.len()) {
            return Err(self.miscount());
        }
        for (position, &new) in self.plan.results.iter().enumerate() {
            let Some(new) = new else { continue };
            let expected = match (self.converted, old.get(position).or_else(|| self.replaced(position))) {
                (Some(types), _) => &types[position],
                (None, Some(result)) => self.graph.ty(result),
                (None, None) => return Err(self.miscount()),
            };
            let actual = self.ty(self.value(new));
            if expected != actual && !expected.is_compatible_with(actual) {
                return Err(Refusal::Wrong(format!(
                    "it gave a value of type `{actual}` for a result of type `{expected}`"
                )));
            }
        }
        // In a graph region a statement can be among its own operands.
        if self.graph.ir().is_some() {
            for result in old {
                if self.uses(result.raw()) {
                    return Err(Refusal::Declined);
                }
            }
        }
        Ok(())
    }

    fn uses(&self, value: ValueId) -> bool {
        self.plan.results.contains(&Some(value)) || self.plan.steps.iter().any(|step| step.operands.contains(&value))
    }
}
