//! Turns what a rule returns into a plan, and checks that the plan is valid in place of the rule's root.

use kirin_core::__engine::{
    Attributes, Condition, Contents, GroupInternals, Id, IdRange, Parts, StatementInfo, Types, ValueId, ValueInternals,
    ValuesInternals, check_types, contents_mut, contents_of, flag, infer_results,
};
use kirin_core::{Constant, Datum, Dim, Lookup, Operand, Type, Value, Values};
use smallvec::SmallVec;

use super::evaluate::{evaluate_draft, evaluate_operand};
use super::plan::{Plan, PlanStep, Refusal, StagedValue};
use super::typing::checked_result_type;
use super::{Graph, NodeId};

/// Adds to a plan.
pub struct Stager<'a> {
    graph: Graph<'a>,
    root: NodeId,
    /// The graph's owner, and the index of the first staged value.
    owner: u32,
    first_staged: usize,
    /// In a conversion, the types that the answer must have in place of those of the root's results.
    converted: Option<&'a [Type]>,
    pub(crate) plan: &'a mut Plan,
}

/// The kind and attributes of a statement that holds a constant.
type Holder = (u16, Attributes);

impl<'a> Stager<'a> {
    #[inline]
    pub(crate) fn new(graph: Graph<'a>, root: NodeId, converted: Option<&'a [Type]>, plan: &'a mut Plan) -> Self {
        Self { graph, root, owner: graph.owner(), first_staged: graph.value_capacity(), converted, plan }
    }

    #[inline]
    fn staged(&self, value: Value) -> Option<StagedValue> {
        self.plan.staged.get(value.index().checked_sub(self.first_staged)?).copied()
    }

    #[inline]
    pub(crate) fn value(&self, id: ValueId) -> Value {
        Value::from_raw(self.owner, id)
    }

    #[inline]
    fn next_value(&self) -> ValueId {
        ValueId::new(self.first_staged + self.plan.staged.len())
    }

    /// Adds a step, and gives the ids of its results.
    #[inline(always)]
    fn push(&mut self, step: PlanStep) -> IdRange<ValueId> {
        let results = IdRange::new(self.next_value(), step.types.len());
        let position = self.plan.steps.len() as u32;
        self.plan.steps.push(step);
        for result in 0..results.len() as u32 {
            self.plan.staged.push(StagedValue { step: position, result });
        }
        results
    }

    fn push_constant(&mut self, constant: Constant, (kind, attributes): Holder) -> ValueId {
        let value = self.next_value();
        let types = only(constant.ty().clone());
        self.push(PlanStep { kind, attributes, operands: SmallVec::new(), types, constant: Some(constant) });
        value
    }

    /// Stages a constant, which the dialect of the statement kind `user` must hold, or else that of the root.
    fn stage_constant(&mut self, mut constant: Constant, user: Option<u16>) -> Result<ValueId, Refusal> {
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

    /// Stages what `operand` describes, and may leave it empty.
    #[inline(always)]
    pub(crate) fn operand(&mut self, operand: &mut Operand, user: Option<u16>) -> Result<ValueId, Refusal> {
        match *operand {
            Operand::Value(value) if self.is_known(value) => Ok(value.raw()),
            _ => self.new_operand(operand, user),
        }
    }

    fn new_operand(&mut self, operand: &mut Operand, user: Option<u16>) -> Result<ValueId, Refusal> {
        match operand {
            Operand::Constant(constant) => self.stage_constant(constant.clone(), user),
            Operand::Result(draft) => match self.fold_or_stage(contents_mut(draft), user)?.next() {
                Some(first) => Ok(first),
                None => Err(Refusal::Wrong("it used a statement without results as an operand".into())),
            },
            _ => Err(Refusal::Wrong("it used a value that it did not match or build".into())),
        }
    }

    /// A statement that holds `constant`. It is of the user's dialect, or else of the root's. A conversion is leaving the
    /// root's dialect, so there any other will do too.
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

    #[inline]
    fn known_constant(&self, value: Value) -> Option<&Constant> {
        if self.is_known(value) { Lookup::constant(self, value) } else { None }
    }

    pub(crate) fn evaluate(&self, operand: &Operand) -> Option<Constant> {
        evaluate_operand(operand, &|value| self.known_constant(value).cloned())
    }

    /// Whether all that a draft starts from is constant.
    fn has_constant_leaves(&self, contents: &Contents) -> bool {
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

    /// Stages a statement; or its results, if they are constants that some statement can hold.
    #[inline]
    fn fold_or_stage(&mut self, contents: &mut Contents, user: Option<u16>) -> Result<IdRange<ValueId>, Refusal> {
        if self.has_constant_leaves(contents)
            && let Some(results) = self.fold(contents, user)
        {
            return Ok(results);
        }
        self.statement(contents)
    }

    /// Stages the results of a draft as constants, either all or none.
    #[inline(never)]
    fn fold(&mut self, contents: &Contents, user: Option<u16>) -> Option<IdRange<ValueId>> {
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

    /// Whether `value` is of the graph, or has been staged.
    #[inline]
    fn is_known(&self, value: Value) -> bool {
        value.owner() == self.owner && value.raw() < self.next_value()
    }

    /// Stages a statement, and gives the ids of its results. It may leave `contents` empty.
    pub(crate) fn statement(&mut self, contents: &mut Contents) -> Result<IdRange<ValueId>, Refusal> {
        let info = contents.info;
        let Some(kind) = self.graph.group().kind_of(info) else { return Err(Refusal::Declined) };
        if !(contents.regions.is_empty() && contents.successors.is_empty()) || info.has(flag::TERMINATOR) {
            return Err(self.faulty(kind, "only a rewrite can build regions and terminators"));
        }
        if let Err(message) = contents.check_structure() {
            return Err(self.faulty(kind, &message));
        }
        let mut operands: SmallVec<[ValueId; 4]> = SmallVec::from_elem(ValueId::NONE, contents.operands.len());
        for (id, operand) in operands.iter_mut().zip(&mut contents.operands) {
            *id = self.operand(operand, Some(kind))?;
        }

        let operand_types = operands.iter().map(|&id| self.ty(self.value(id)));
        let Some(ty) = checked_result_type(info, &contents.attributes, operand_types, &contents.results) else {
            return self.infer_and_push(kind, contents, operands);
        };
        let results = self.push_statement(kind, contents, operands, only(ty));
        if let Some(check) = info.check_type
            && let Err(message) = check(&self.last_parts(results.clone()), self)
        {
            return Err(self.faulty(kind, &message));
        }
        if !matches!((info.pure, info.speculatable), (Condition::Always, Condition::Always)) {
            self.check_movable(&self.last_parts(results.clone()))?;
        }
        Ok(results)
    }

    /// Stages a statement of any form, whose operands have been staged.
    #[inline(never)]
    fn infer_and_push(
        &mut self,
        kind: u16,
        contents: &mut Contents,
        operands: SmallVec<[ValueId; 4]>,
    ) -> Result<IdRange<ValueId>, Refusal> {
        let operand_types = operands.iter().map(|&id| self.ty(self.value(id)));
        let types = infer_results(contents.info, &contents.attributes, operand_types, &contents.results)
            .map_err(|message| self.faulty(kind, &message))?;
        let results = self.push_statement(kind, contents, operands, types);
        let parts = self.last_parts(results.clone());
        check_types(&parts, self).map_err(|message| self.faulty(kind, &message))?;
        self.check_movable(&parts)?;
        Ok(results)
    }

    #[inline(always)]
    fn push_statement(
        &mut self,
        kind: u16,
        contents: &mut Contents,
        operands: SmallVec<[ValueId; 4]>,
        types: Types,
    ) -> IdRange<ValueId> {
        let info = contents.info;
        let is_constant = info.has(flag::CONSTANT | flag::POISON);
        let constant = if is_constant { held(info, &contents.attributes, types.first()) } else { None };
        let attributes = std::mem::take(&mut contents.attributes);
        self.push(PlanStep { kind, attributes, operands, types, constant })
    }

    /// Extraction may put a node of an e-graph anywhere that its operands allow.
    fn check_movable(&self, parts: &Parts<'_>) -> Result<(), Refusal> {
        let info = parts.info;
        if self.graph.ir().is_none() && !(info.pure.holds(parts, self) && info.speculatable.holds(parts, self)) {
            return Err(Refusal::Declined);
        }
        Ok(())
    }

    #[cold]
    fn faulty(&self, kind: u16, message: &str) -> Refusal {
        Refusal::Wrong(format!("it built a faulty `{}`: {message}", self.graph.group().kind(kind).name))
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

    #[cold]
    fn miscount(&self) -> Refusal {
        Refusal::Wrong(format!(
            "it must give one value for each result, and the statement has {}",
            self.expected_count()
        ))
    }

    /// Fails with the refusal that was postponed, if there is one.
    #[inline]
    fn check_postponed(&self) -> Result<(), Refusal> {
        match &self.plan.refusal {
            Some(refusal) => Err(refusal.clone()),
            None => Ok(()),
        }
    }

    /// Gives what replaces the next result; a draft replaces as many as it has.
    pub(crate) fn give(&mut self, operand: &mut Operand) -> Result<(), Refusal> {
        if let Operand::Result(draft) = operand {
            return self.give_draft(contents_mut(draft));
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
        if self.plan.results.len() != self.converted.map_or(old.len(), <[Type]>::len) {
            return Err(self.miscount());
        }
        for (position, &new) in self.plan.results.iter().enumerate() {
            let Some(new) = new else { continue };
            let expected = match (self.converted, old.get(position)) {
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

#[inline]
fn only(ty: Type) -> Types {
    // The second place is only padding.
    Types::from_buf_and_len([ty, Type::I1], 1)
}

/// The constant that a constant or poison statement stands for, unless that is opaque.
fn held(info: &StatementInfo, attributes: &Attributes, ty: Option<&Type>) -> Option<Constant> {
    let declared = if info.has(flag::CONSTANT) { attributes.read::<Constant>(0) } else { None };
    match declared {
        Some(constant) if !constant.is_opaque() => Some(constant),
        None if info.has(flag::POISON) => ty.cloned().map(Constant::poison),
        _ => None,
    }
}

impl kirin_core::__engine::Sealed for Stager<'_> {}

impl Lookup for Stager<'_> {
    #[inline(always)]
    fn ty(&self, value: Value) -> &Type {
        match self.staged(value) {
            Some(staged) => &self.plan.steps[staged.step as usize].types[staged.result as usize],
            None => self.graph.ty(value),
        }
    }

    #[inline]
    fn constant(&self, value: Value) -> Option<&Constant> {
        match self.staged(value) {
            Some(staged) => self.plan.steps[staged.step as usize].constant.as_ref(),
            None => self.graph.constant(value),
        }
    }
}
