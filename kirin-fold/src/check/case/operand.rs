//! Builds an operand that matches a pattern.

use kirin_core::__engine::{Contents, StatementInfo, StmtRefInternals, flag};
use kirin_core::__prover::trace;
use kirin_core::{Constant, Datum, Type, Value};

use super::{Builder, Palette, Variable};
use crate::check::choices::Random;
use crate::check::dialect::emit_constant;
use crate::check::samples::{is_all_poison, shaped};
use crate::rule::matcher::Pattern;

impl Builder<'_> {
    pub(super) fn operand(&mut self, pattern: &Pattern, ty: &Type) -> Option<Value> {
        match self.palette {
            Palette::Symbolic(..) if !matches!(pattern, Pattern::Repeated(..) | Pattern::OneOf(_)) => {
                self.symbolic_operand(pattern, ty)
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
                let is_reusable = |&value: &Value| {
                    self.ir.ty(value) == ty && self.ir.defining_stmt(value).is_some_and(|stmt| stmt.info().is(info))
                };
                let existing = self.values.iter().copied().find(is_reusable);
                if existing.is_some() && is_random && self.choices.below(8) == 0 {
                    return existing;
                }
                let patterns = if inner.is_empty() { None } else { Some(&inner[..]) };
                self.statement(info, patterns, Some(ty))?.wanted_result
            }
            Pattern::Repeated(name, inner) => match self.named.iter().find(|(own, _)| own == name) {
                Some(&(_, value)) => {
                    self.forks.has_second_view |= inner.depth() > 0;
                    Some(value).filter(|&value| self.ir.ty(value) == ty)
                }
                None => {
                    let value = self.operand(inner, ty)?;
                    self.named.push((name.clone(), value));
                    Some(value)
                }
            },
            Pattern::OneOf(alternatives) => {
                let case = self.choices.below(alternatives.len());
                let names = self.named.len();
                // The names of a matcher's case are its own, each time that it is used.
                let was_in_case = std::mem::replace(&mut self.forks.is_in_case, true);
                let value = self.operand(alternatives.get(case)?, ty)?;
                self.forks.cases.push((value, case));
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
            // A deep pattern may have many such matchers, which must all be met at once.
            Pattern::Sampled(sampler) if is_random && self.choices.below(2) == 0 => {
                self.operand(&Pattern::Exactly(*sampler), ty)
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
                let reusable: Vec<Value> =
                    self.values.iter().copied().filter(|&value| self.ir.ty(value) == ty).collect();
                let may_have_facts = is_random && self.search.is_none();
                let has_facts = matches!(pattern, Pattern::Known) || (may_have_facts && self.choices.below(2) == 0);
                match self.choices.below(reusable.len() + 1) {
                    0 => self.variable(ty, has_facts),
                    choice => Some(reusable[choice - 1]),
                }
            }
        }
    }

    pub(super) fn variable(&mut self, ty: &Type, has_facts: bool) -> Option<Value> {
        let value = self.ir.add_argument(self.ir.body_block()?, ty.clone());
        let count = match self.choices.random() {
            _ if !has_facts || self.checker.facts.sites.is_empty() => 0,
            Some(random) => 1 + random.below(3),
            None => 2,
        };
        let witnesses = (0..count).map(|_| self.lane(ty.element())).collect::<Option<_>>()?;
        self.variables.push(Variable { value, witnesses });
        self.values.push(value);
        Some(value)
    }

    fn lane(&mut self, ty: &Type) -> Option<Datum> {
        let samples = &self.checker.samples;
        let widths = self.widths();
        let lane = match self.choices.random() {
            Some(random) if self.search.is_some() => samples.plain_lane(ty, -2, 4, random)?,
            Some(random) => samples.random_lane(ty, &self.lanes, &widths, random)?,
            None if let Palette::Symbolic(_, limits) = self.palette => {
                // Whether the type holds it is a condition of the path, so the tracer must see that.
                let tracer = trace::tracer();
                tracer.set_watching(true);
                let lane = limits.get().any_value(ty);
                tracer.set_watching(false);
                lane?
            }
            None => self.choices.pick(&samples.lanes(ty))?.clone(),
        };
        self.lanes.push(lane.clone());
        Some(lane)
    }

    pub(super) fn some_constant(&mut self, ty: &Type, may_be_poison: bool) -> Option<Constant> {
        let mut random = self.choices.random().map(|random| Random(random.next()));
        let may_be_poison = may_be_poison && ty.element().has_poison();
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

    /// The value of `constant`, held by a statement of this `kind` if one is given. Equal constants are one value.
    pub(super) fn constant(&mut self, constant: Constant, kind: Option<&'static StatementInfo>) -> Option<Value> {
        let end = self.end()?;
        if let Some(info) = kind {
            let mut contents = Contents::new(info);
            contents.push_results([constant.ty().clone()]);
            if info.has(flag::CONSTANT) {
                contents.set_declared(0, Some(kirin_core::Attr::Constant(constant)));
            }
            let value = self.ir.emit(end, contents.finish::<()>()).ok()?;
            self.ir.defining_stmt(value)?.check_type().ok()?;
            return Some(value);
        }
        // Comparing symbolic constants would branch.
        if !matches!(self.palette, Palette::Symbolic(..))
            && let Some(&existing) = self.values.iter().find(|&&value| self.ir.constant(value) == Some(&constant))
        {
            return Some(existing);
        }
        let value = emit_constant(&mut self.ir, end, constant)?;
        self.values.push(value);
        Some(value)
    }
}
