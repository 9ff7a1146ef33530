//! Turns what a rule returns into a plan, and checks that the plan is valid in place of the rule's root.

use kirin_core::__engine::{
    Attributes, Contents, GroupInternals, Id, IdRange, Parts, ValueId, ValueInternals, ValuesInternals, check_types,
    contents, flag, infer_results,
};
use kirin_core::{Constant, Datum, Dim, Lookup, Operand, Type, Value, Values};
use smallvec::SmallVec;

use super::evaluate::{evaluate_draft, evaluate_operand};
use super::plan::{Plan, PlanStep, Refusal, StagedValue};
use super::{Graph, NodeId};

/// Adds to a plan.
pub struct Stager<'a> {
    pub(crate) graph: Graph<'a>,
    pub(crate) root: NodeId,
    /// In a conversion, the types that the answer must have in place of those of the root's results.
    pub(crate) converted: Option<&'a [Type]>,
    pub(crate) plan: &'a mut Plan,
}

impl Stager<'_> {
    fn staged(&self, value: Value) -> Option<&StagedValue> {
        self.plan.staged.get(value.index().checked_sub(self.graph.value_capacity())?)
    }

    pub(crate) fn value(&self, index: ValueId) -> Value {
        Value::from_raw(self.graph.owner(), index)
    }

    fn next_value(&self) -> ValueId {
        ValueId::new(self.graph.value_capacity() + self.plan.staged.len())
    }

    /// Adds a step, and gives the indices of its results.
    fn push(&mut self, step: PlanStep) -> IdRange<ValueId> {
        let first = self.next_value();
        let position = self.plan.steps.len() as u32;
        self.plan.staged.extend(step.types.iter().map(|ty| StagedValue { ty: ty.clone(), step: position }));
        let results = IdRange::new(first, step.types.len());
        self.plan.steps.push(step);
        results
    }

    /// Stages a constant, which the dialect of the statement kind `user` must hold, or else that of the root.
    pub(crate) fn constant(&mut self, mut constant: Constant, user: Option<u16>) -> Result<ValueId, Refusal> {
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
        let (kind, attributes) = materialized.ok_or(Refusal::Declined)?;
        let types = [constant.ty().clone()].into_iter().collect();
        let value = self.next_value();
        self.push(PlanStep { kind, attributes, operands: SmallVec::new(), types, constant: Some(constant) });
        Ok(value)
    }

    pub(crate) fn operand(&mut self, operand: Operand, user: Option<u16>) -> Result<ValueId, Refusal> {
        match operand {
            Operand::Constant(constant) => self.constant(constant, user),
            Operand::Result(draft) => self
                .fold_or_stage(contents(*draft), user)?
                .next()
                .ok_or_else(|| Refusal::Wrong("it used a statement without results as an operand".into())),
            Operand::Value(value) if self.is_known(value) => Ok(value.raw()),
            _ => Err(Refusal::Wrong("it used a value that it did not match or build".into())),
        }
    }

    /// The kind and attributes of a statement that holds `constant`. It is of the user's dialect, or else of the root's. A
    /// conversion is leaving the root's dialect, so there any other will do too.
    fn materialize(&self, constant: &Constant, user: Option<u16>) -> Option<(u16, Attributes)> {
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

    /// The type of the answer's value at `index`.
    fn expected(&self, index: usize) -> Option<&Type> {
        match self.converted {
            Some(types) => types.get(index),
            None => self.graph.results(self.root).get(index).map(|result| self.graph.ty(result)),
        }
    }

    pub(crate) fn expected_count(&self) -> usize {
        match self.converted {
            Some(types) => types.len(),
            None => self.graph.results(self.root).len(),
        }
    }

    fn known_constant(&self, value: Value) -> Option<Constant> {
        if self.is_known(value) { Lookup::constant(self, value).cloned() } else { None }
    }

    pub(crate) fn evaluate(&self, operand: &Operand) -> Option<Constant> {
        evaluate_operand(operand, &|value| self.known_constant(value))
    }

    /// Stages a statement; or its results, if they are constants that some statement can hold.
    fn fold_or_stage(&mut self, contents: Contents, user: Option<u16>) -> Result<IdRange<ValueId>, Refusal> {
        let can_hold = |constant: &Constant| constant.is_well_typed() && self.materialize(constant, user).is_some();
        let results = match evaluate_draft(&contents, &|value| self.known_constant(value)) {
            Some(results) if results.iter().all(can_hold) => results,
            _ => return self.statement(contents),
        };
        let values = IdRange::new(self.next_value(), results.len());
        for constant in results {
            self.constant(constant, user)?;
        }
        Ok(values)
    }

    /// Whether `value` is of the graph, or has been staged.
    fn is_known(&self, value: Value) -> bool {
        value.owner() == self.graph.owner() && value.raw() < self.next_value()
    }

    /// Stages a statement, and gives the indices of its results.
    pub(crate) fn statement(&mut self, contents: Contents) -> Result<IdRange<ValueId>, Refusal> {
        let group = self.graph.group();
        let info = contents.info;
        let kind = group.kind_of(info).ok_or(Refusal::Declined)?;
        let wrong =
            |message: String| Refusal::Wrong(format!("it built a faulty `{}`: {message}", group.kind(kind).name));
        if !(contents.regions.is_empty() && contents.successors.is_empty()) || info.has(flag::TERMINATOR) {
            return Err(wrong("only a rewrite can build regions and terminators".into()));
        }
        contents.check_structure().map_err(wrong)?;
        let Contents { operands, attributes, results, .. } = contents;
        let operands = operands.into_iter().map(|operand| self.operand(operand, Some(kind)));
        let operands: SmallVec<[ValueId; 4]> = operands.collect::<Result<_, _>>()?;
        let operand_types = operands.iter().map(|&index| self.ty(self.value(index)));
        let types = infer_results(info, &attributes, operand_types, &results).map_err(wrong)?;
        let held = if info.has(flag::CONSTANT) { attributes.read::<Constant>(0) } else { None };
        let constant = match held {
            Some(constant) if !constant.is_opaque() => Some(constant),
            None if info.has(flag::POISON) => types.first().cloned().map(Constant::poison),
            _ => None,
        };
        let results = self.push(PlanStep { kind, attributes, operands, types, constant });
        let parts = self.last_parts(results.clone());
        check_types(&parts, self).map_err(wrong)?;
        // Extraction may put a node anywhere that its operands allow.
        if self.graph.ir().is_none() && !(info.pure.holds(&parts, self) && info.speculatable.holds(&parts, self)) {
            return Err(Refusal::Declined);
        }
        Ok(results)
    }

    /// The statement that was staged last, whose results are `results`.
    pub(crate) fn last_parts(&self, results: IdRange<ValueId>) -> Parts<'_> {
        let step = &self.plan.steps[self.plan.steps.len() - 1];
        let owner = self.graph.owner();
        let info = self.graph.group().kind(step.kind).info;
        Parts::new(info, Values::from_ids(owner, &step.operands), Values::from_range(owner, results), &step.attributes)
    }

    /// Remembers a refusal until the rule returns.
    pub(crate) fn postpone(&mut self, refusal: Refusal) {
        self.plan.refusal.get_or_insert(refusal);
    }

    /// The result of the root that the next replacement is for.
    fn next_result(&self) -> Result<Value, Refusal> {
        let results = self.graph.results(self.root);
        results.get(self.plan.results.len()).ok_or_else(|| self.miscount())
    }

    fn miscount(&self) -> Refusal {
        Refusal::Wrong(format!(
            "it must give one value for each result, and the statement has {}",
            self.expected_count()
        ))
    }

    /// Fails with the refusal that was postponed, if there is one.
    fn take_postponed(&mut self) -> Result<(), Refusal> {
        match self.plan.refusal.take() {
            Some(refusal) => Err(refusal),
            None => Ok(()),
        }
    }

    /// Gives what replaces the next result; a draft replaces as many as it has.
    pub(crate) fn give(&mut self, operand: Operand) -> Result<(), Refusal> {
        self.take_postponed()?;
        if let Operand::Result(draft) = operand {
            let results = self.fold_or_stage(contents(*draft), None)?;
            self.plan.results.extend(results.map(Some));
        } else {
            let value = self.operand(operand, None)?;
            self.plan.results.push(Some(value));
        }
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
        self.give(constant.into())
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
    pub(crate) fn validate(&mut self) -> Result<(), Refusal> {
        self.take_postponed()?;
        let results = self.graph.results(self.root);
        if self.expected_count() != self.plan.results.len() {
            return Err(self.miscount());
        }
        for (position, index) in self.plan.results.iter().enumerate() {
            let Some(new) = index.map(|index| self.value(index)) else { continue };
            let expected = self.expected(position).ok_or_else(|| self.miscount())?;
            let actual = self.ty(new);
            if !expected.is_compatible_with(actual) {
                return Err(Refusal::Wrong(format!(
                    "it gave a value of type `{actual}` for a result of type `{expected}`"
                )));
            }
        }
        // In a graph region a statement can be among its own operands.
        let staged_operands = self.plan.steps.iter().flat_map(|step| &step.operands);
        let mut used = self.plan.results.iter().flatten().chain(staged_operands);
        if self.graph.ir().is_some() && used.any(|&index| results.clone().any(|result| result == self.value(index))) {
            return Err(Refusal::Declined);
        }
        Ok(())
    }
}

impl kirin_core::__engine::Sealed for Stager<'_> {}

impl Lookup for Stager<'_> {
    fn ty(&self, value: Value) -> &Type {
        match self.staged(value) {
            Some(staged) => &staged.ty,
            None => self.graph.ty(value),
        }
    }

    fn constant(&self, value: Value) -> Option<&Constant> {
        match self.staged(value) {
            Some(staged) => self.plan.steps[staged.step as usize].constant.as_ref(),
            None => self.graph.constant(value),
        }
    }
}
