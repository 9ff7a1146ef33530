//! Turns what a rule returns into a plan.
//!
//! A draft is staged after its operands, so a plan's steps are in an order in which they can be built. Each step is
//! checked as the verifier would check it, so a driver need not check again. Drafts are large, and are read in place.

mod constants;
mod results;
mod typing;

use kirin_core::__engine::{
    Attributes, Condition, Contents, GroupInternals, Id, IdRange, Parts, StatementInfo, Types, ValueId, ValueInternals,
    ValuesInternals, check_types, contents_mut, flag, infer_results,
};
use kirin_core::{Constant, Lookup, Operand, Type, Value, Values};
use smallvec::SmallVec;
use typing::checked_result_type;

use super::plan::{Plan, PlanStep, Refusal, StagedValue};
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
            Operand::Number(number) => {
                self.stage_constant(Constant::new(Type::int(number.width()), number.clone()), user)
            }
            Operand::Result(draft) => match self.fold_or_stage(contents_mut(draft), user)?.next() {
                Some(first) => Ok(first),
                None => Err(Refusal::Wrong("it used a statement without results as an operand".into())),
            },
            _ => Err(Refusal::Wrong("it used a value that it did not match or build".into())),
        }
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
        let mut operands = match contents.operands.len() {
            count @ ..=4 => SmallVec::from_buf_and_len([ValueId::NONE; 4], count),
            count => SmallVec::from_elem(ValueId::NONE, count),
        };
        let mut has_numbers = false;
        for (id, operand) in operands.iter_mut().zip(&mut contents.operands) {
            match operand {
                Operand::Number(_) => has_numbers = true,
                _ => *id = self.operand(operand, Some(kind))?,
            }
        }
        if has_numbers {
            self.stage_numbers(kind, contents, &mut operands)?;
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

    /// Stages the operands that are bare numbers, whose types follow from those of the others.
    #[inline(never)]
    fn stage_numbers(&mut self, kind: u16, contents: &Contents, operands: &mut [ValueId]) -> Result<(), Refusal> {
        for (position, operand) in contents.operands.iter().enumerate() {
            let Operand::Number(number) = operand else { continue };
            let type_of =
                |&id: &ValueId| if id == ValueId::NONE { None } else { Some(self.ty(self.value(id)).clone()) };
            let types: SmallVec<[Option<Type>; 4]> = operands.iter().map(type_of).collect();
            let constant =
                contents.typed_number(position, number, &types).map_err(|message| self.faulty(kind, &message))?;
            operands[position] = self.stage_constant(constant, Some(kind))?;
        }
        Ok(())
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
