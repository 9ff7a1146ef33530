//! Builds an operand that matches a pattern.

use kirin_core::__prover::trace;

use super::*;

impl Builder<'_> {
    pub(super) fn operand(&mut self, pattern: &Pattern, ty: &Type) -> Option<Value> {
        match self.palette {
            Palette::Unknowns(..) if !matches!(pattern, Pattern::Repeated(..) | Pattern::OneOf(_)) => {
                self.unknown(pattern, ty)
            }
            _ => self.sample(pattern, ty),
        }
    }

    pub(super) fn sample(&mut self, pattern: &Pattern, ty: &Type) -> Option<Value> {
        let is_random = self.choices.random().is_some();
        match pattern {
            Pattern::Def(info, _) if info.has(flag::POISON) => self.constant(Constant::poison(ty.clone()), Some(info)),
            Pattern::Def(info, _) if info.has(flag::CONSTANT) => {
                let constant = self.some_constant(ty, false)?;
                self.constant(constant, Some(info))
            }
            Pattern::Def(info, inner) => {
                let is_twin = |&value: &Value| {
                    self.ir.ty(value) == ty && self.ir.defining_stmt(value).is_some_and(|stmt| stmt.info().is(info))
                };
                match self.values.iter().copied().find(is_twin).filter(|_| is_random && self.choices.below(8) == 0) {
                    None => self.statement(info, Some(&inner[..]).filter(|inner| !inner.is_empty()), Some(ty))?.1,
                    twin => twin,
                }
            }
            Pattern::Repeated(name, inner) => match self.named.iter().find(|(own, _)| own == name) {
                Some(&(_, value)) => Some(value).filter(|&value| self.ir.ty(value) == ty),
                None => self.operand(inner, ty).inspect(|&value| self.named.push((name.clone(), value))),
            },
            Pattern::OneOf(alternatives) => {
                let (chosen, names) = (self.choices.pick(alternatives)?, self.named.len());
                // The names of a matcher's case are its own, each time that it is used.
                let was_in_case = std::mem::replace(&mut self.forks.is_in_case, true);
                let value = self.operand(chosen, ty)?;
                self.forks.is_in_case = was_in_case;
                self.named.truncate(names);
                Some(value)
            }
            Pattern::Poison => self.constant(Constant::poison(ty.clone()), None),
            Pattern::Constant | Pattern::ConstantOrPoison => {
                let constant = self.some_constant(ty, matches!(pattern, Pattern::ConstantOrPoison))?;
                self.constant(constant, None)
            }
            Pattern::Exactly(sampler) => {
                let constant = self.choices.pick(&sampler(ty))?.clone();
                self.constant(constant, None)
            }
            Pattern::Sampled(sampler) => match self.choices.below(3) {
                0 => self.operand(&Pattern::Any, ty),
                1 => self.operand(&Pattern::Exactly(*sampler), ty),
                _ => self.operand(&Pattern::ConstantOrPoison, ty),
            },
            Pattern::Typed(accepts) if !accepts(ty) => None,
            _ if is_random && matches!(self.palette, Palette::Everything) && self.choices.below(8) == 0 => {
                self.operand(&Pattern::ConstantOrPoison, ty)
            }
            _ => {
                let twins: Vec<Value> = self.values.iter().copied().filter(|&value| self.ir.ty(value) == ty).collect();
                let has_facts = matches!(pattern, Pattern::Known) || (is_random && self.choices.below(2) == 0);
                let twin = self.choices.below(twins.len() + 1).checked_sub(1);
                twin.map(|index| twins[index]).or_else(|| self.variable(ty, has_facts))
            }
        }
    }

    pub(super) fn variable(&mut self, ty: &Type, has_facts: bool) -> Option<Value> {
        let value = self.ir.add_argument(self.ir.body_block()?, ty.clone());
        let count = match self.choices.random() {
            _ if !has_facts || self.checker.facts.tables.is_empty() => 0,
            Some(random) => 1 + random.below(3),
            None => 2,
        };
        let witnesses = (0..count).map(|_| self.lane(ty.element())).collect::<Option<_>>()?;
        self.variables.push(Variable { value, witnesses });
        self.values.push(value);
        Some(value)
    }

    fn lane(&mut self, ty: &Type) -> Option<Datum> {
        let (samples, widths) = (&self.checker.samples, self.widths());
        let lane = match self.choices.random() {
            Some(random) => samples.random_lane(ty, &self.lanes, &widths, random)?,
            None if matches!(self.palette, Palette::Unknowns(..)) => {
                let (lane, tracer) = (trace::unknown(ty.storage().int_width()?).into(), trace::tracer());
                tracer.set_watching(true);
                let lane = Some(lane).filter(|lane| ty.holds(lane));
                tracer.set_watching(false);
                lane?
            }
            None => self.choices.pick(&samples.lanes(ty))?.clone(),
        };
        self.lanes.push(lane.clone());
        Some(lane)
    }

    pub(super) fn some_constant(&mut self, ty: &Type, may_be_poison: bool) -> Option<Constant> {
        let mut random = self.choices.random().map(|random| crate::check::choices::Random(random.next()));
        let odds = if random.is_some() { 4 } else { 2 };
        let mut lane = || {
            if may_be_poison && self.choices.below(odds) == 1 { Some(Datum::Poison) } else { self.lane(ty.element()) }
        };
        let datum = match &mut random {
            Some(random) => shaped(ty, None, random, |_| lane())?,
            None => lane()?,
        };
        self.has_chosen_poison |= is_all_poison(&datum);
        ty.constant(datum)
    }

    /// The value of `constant`, held by a statement of the kind `holder` if that is given. Equal constants are one value.
    pub(super) fn constant(&mut self, constant: Constant, holder: Option<&'static StatementInfo>) -> Option<Value> {
        let end = self.end()?;
        if let Some(info) = holder {
            let mut contents = Contents::new(info);
            contents.push_results([constant.ty().clone()]);
            if info.has(flag::CONSTANT) {
                contents.set_declared(0, Some(kirin_core::Attr::Constant(constant)));
            }
            let value = self.ir.emit(end, contents.finish::<()>()).ok()?;
            return self.ir.defining_stmt(value)?.check_type().ok().map(|()| value);
        }
        let mut candidates = self.values.iter().filter(|_| !matches!(self.palette, Palette::Unknowns(..)));
        if let Some(&twin) = candidates.find(|&&value| self.ir.constant(value) == Some(&constant)) {
            return Some(twin);
        }
        let value =
            self.ir.emit(end, constant.clone()).or_else(|_| self.ir.emit(end, AnyConstant::new(constant))).ok()?;
        self.values.push(value);
        Some(value)
    }
}
