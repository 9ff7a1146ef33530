//! Builds one statement of a case: its counts, attributes and types.

use kirin_core::__engine::{Arity, Contents, Field, GroupInternals, Presence, Side, StatementInfo, TypeScope};
use kirin_core::{Draft, FloatFormat, Stmt, Type, Value};

use super::{Builder, Limits, Palette};
use crate::check::signature::{Signature, accepts};
use crate::rule::matcher::Pattern;

pub(super) struct Built {
    pub stmt: Stmt,
    /// The result that has the type that was asked for, if one was.
    pub wanted_result: Option<Value>,
}

impl Builder<'_> {
    pub(super) fn pick_type(&mut self, field: &Field) -> Option<Type> {
        let accepts = |ty: &Type| accepts(field, ty);
        let all = &self.checker.samples.types;
        let options: Vec<Type> = match self.palette {
            Palette::Symbolic(types, limits) => {
                let options: Vec<Type> = types.iter().filter(|ty| accepts(ty)).cloned().collect();
                let takes_floats = FloatFormat::ALL.iter().any(|&format| accepts(&format.into()));
                limits.update(|limits| Limits {
                    takes_floats: limits.takes_floats || takes_floats,
                    needs_floats: limits.needs_floats || (options.is_empty() && takes_floats),
                    lacks_types: limits.lacks_types || (options.is_empty() && !takes_floats),
                    ..limits
                });
                options
            }
            Palette::Narrow(width) if all[..width as usize].iter().any(accepts) => {
                all[..width as usize].iter().filter(|ty| accepts(ty)).cloned().collect()
            }
            Palette::Narrow(_) => all.iter().filter(|ty| accepts(ty)).cloned().collect(),
            // Many rules ask for two types to be the same.
            Palette::Everything if self.choices.below(3) == 0 && self.types.iter().any(accepts) => {
                self.types.iter().filter(|ty| accepts(ty)).cloned().collect()
            }
            Palette::Everything => {
                let scalars: Vec<&Type> = all.iter().filter(|ty| accepts(ty)).collect();
                let lane = self.choices.pick(&scalars).copied().or_else(|| self.choices.pick(all))?.clone();
                let shaped = self.shape.as_ref().map(|shape| shape.with_element(lane.clone())).filter(accepts);
                match shaped {
                    Some(shaped) if !accepts(&lane) || self.choices.below(8) > 0 => vec![shaped],
                    _ => vec![lane],
                }
            }
        };
        let ty = self.choices.pick(&options)?.clone();
        self.types.push(ty.clone());
        Some(ty)
    }

    fn count(&mut self, field: &Field) -> usize {
        match field.arity {
            Arity::One => 1,
            Arity::Optional => self.choices.below(2),
            Arity::Variadic => field.least + self.spare_count(),
        }
    }

    /// The patterns of each operand field.
    pub(super) fn distribute_patterns(
        &mut self,
        fields: &[Field],
        patterns: Option<&[Pattern]>,
    ) -> Option<Vec<Vec<Pattern>>> {
        let Some(patterns) = patterns.filter(|patterns| !matches!(patterns, [Pattern::SomePoison])) else {
            let mut shares: Vec<Vec<Pattern>> =
                fields.iter().map(|field| vec![Pattern::Any; self.count(field)]).collect();
            // The only pattern that gets here asks for one poison operand.
            if patterns.is_some() {
                let index = self.choices.below(shares.iter().map(Vec::len).sum());
                if let Some(poisoned) = shares.iter_mut().flatten().nth(index) {
                    *poisoned = Pattern::Poison;
                }
            }
            return Some(shares);
        };
        // `None` is the place of an absent optional operand.
        let mut places: Vec<Option<&Pattern>> = Vec::new();
        for pattern in patterns {
            match pattern {
                Pattern::Optional(inner) if self.choices.below(2) == 1 => places.extend(inner.iter().map(Some)),
                Pattern::Optional(_) => places.push(None),
                Pattern::Rest(inner) => places.extend(std::iter::repeat_n(inner.first(), self.spare_count())),
                single => places.push(Some(single)),
            }
        }
        let mut places = places.into_iter();
        let mut shares = Vec::with_capacity(fields.len());
        for (index, field) in fields.iter().enumerate() {
            // Each later field that needs an operand is left one.
            let later = fields[index + 1..].iter().filter(|field| field.arity == Arity::One).count();
            let spare = places.len().saturating_sub(later);
            let count = if field.arity == Arity::Variadic { spare } else { spare.min(1) };
            let share: Vec<Pattern> = places.by_ref().take(count).flatten().cloned().collect();
            if !field.allows(share.len()) {
                return None;
            }
            shares.push(share);
        }
        let has_leftovers = places.flatten().next().is_some();
        if has_leftovers { None } else { Some(shares) }
    }

    fn attributes(&mut self, contents: &mut Contents, has_flags: bool) -> Option<()> {
        let samples = &self.checker.samples.attributes[usize::from(self.checker.group.kind_of(contents.info)?)];
        for (index, (field, samples)) in contents.info.attributes.iter().zip(samples).enumerate() {
            if let Palette::Symbolic(_, limits) = self.palette
                && !field.samples_are_all
            {
                limits.update(|limits| Limits { sampled: limits.sampled.or(Some(field.name)), ..limits });
            }
            let has_default = !matches!(field.presence, Presence::Required);
            if has_default && !has_flags && contents.info.adding_poison.contains(&index) {
                continue;
            }
            // Many rules ask that several attributes all have their defaults.
            if has_default && self.choices.random().is_some_and(|random| random.one_in(2)) {
                continue;
            }
            let may_be_absent = matches!(field.presence, Presence::Optional | Presence::Unit);
            contents.set_declared(
                index,
                samples.get(self.choices.below(samples.len() + usize::from(may_be_absent))).cloned(),
            );
        }
        let mut fields = contents.info.attributes.iter().zip(samples);
        let lacks_a_sample =
            fields.any(|(field, samples)| samples.is_empty() && matches!(field.presence, Presence::Required));
        if lacks_a_sample { None } else { Some(()) }
    }

    /// Builds a statement. If `wanted` is given, a result has that type.
    pub(super) fn statement(
        &mut self,
        info: &'static StatementInfo,
        patterns: Option<&[Pattern]>,
        wanted: Option<&Type>,
    ) -> Option<Built> {
        if !info.regions.is_empty() || !info.successors.is_empty() {
            return None;
        }
        if self.search.is_some() {
            return self.grow(info, patterns, wanted);
        }
        let mut contents = Contents::new(info);
        let shares = self.distribute_patterns(info.operands, patterns)?;
        let mut fields: Vec<&'static Field> = Vec::new();
        for (field, share) in info.operands.iter().zip(&shares) {
            contents.record_segment(Side::Operands, share.len());
            fields.extend(std::iter::repeat_n(field, share.len()));
        }
        let operand_count = fields.len();
        for field in info.results {
            let count = self.count(field);
            contents.record_segment(Side::Results, count);
            fields.extend(std::iter::repeat_n(field, count));
        }
        let flags = self.fork_of_flags(info);
        let wants_flags = flags.is_some_and(|(_, alternative)| alternative > 0);
        self.attributes(&mut contents, flags.is_none() || wants_flags)?;
        // The run without flags has been made.
        if wants_flags && !info.adds_poison(&contents.attributes) {
            return None;
        }
        let target = wanted.map(|ty| (operand_count + self.choices.below(fields.len() - operand_count), ty));
        let mut types = self.plan_types(&contents, &fields, target)?;
        let results = types.split_off(operand_count);
        let signature = Signature { contents, operands: types, results };
        if !signature.is_well_typed() {
            return None;
        }
        // Definitions come first, so that any other operand can repeat one.
        let mut order: Vec<(usize, &Pattern)> = shares.iter().flatten().enumerate().collect();
        let is_constant =
            |pattern: &Pattern| matches!(pattern, Pattern::Constant | Pattern::ConstantOrPoison | Pattern::Exactly(_));
        order.sort_by_key(|(_, pattern)| (!is_constant(pattern), pattern.depth() == 0));
        let mut operands = vec![None; operand_count];
        for (index, pattern) in order {
            operands[index] = Some(self.operand(pattern, &signature.operands[index])?);
        }
        let stmt = self.add(signature.draft(operands.into_iter().flatten().collect()))?;
        if let Some((fork, _)) = flags {
            self.forks.flags.push((stmt, fork));
        }
        let wanted_result = target.and_then(|(index, _)| self.ir.stmt(stmt).results().get(index - operand_count));
        Some(Built { stmt, wanted_result })
    }

    /// Puts a statement at the end of the case, if it is valid there.
    pub(super) fn add(&mut self, draft: Draft) -> Option<Stmt> {
        let stmt = self.ir.insert(self.end()?, draft).ok()?;
        self.ir.stmt(stmt).check_type().ok()?;
        self.values.extend(self.ir.stmt(stmt).results());
        Some(stmt)
    }

    /// A type for each of `fields`. `target` fixes the one at a position.
    fn plan_types(
        &mut self,
        contents: &Contents,
        fields: &[&'static Field],
        target: Option<(usize, &Type)>,
    ) -> Option<Vec<Type>> {
        let info = contents.info;
        let binders = info
            .operands
            .iter()
            .chain(info.results)
            .filter(|field| field.variable.is_some() && field.constraint.is_some());
        let mut bound = Vec::new();
        for binder in binders {
            let ty = match target {
                Some((index, ty)) if fields.get(index).is_some_and(|field| field.variable == binder.variable) => {
                    ty.clone()
                }
                _ => self.pick_type(binder)?,
            };
            bound.push((binder, ty));
        }
        let mut scope = TypeScope::new(info, &contents.attributes);
        for (binder, ty) in &bound {
            scope.bind(binder, ty);
        }
        let type_at = |(index, field): (usize, &&Field)| match target {
            Some((position, ty)) if position == index => Some(ty.clone()),
            _ => scope.type_of(field).or_else(|| self.pick_type(field)),
        };
        let mut types: Vec<Type> = fields.iter().enumerate().map(type_at).collect::<Option<_>>()?;
        if fields.iter().any(|field| field.is_named) {
            let picked = types.clone();
            let mut scope = TypeScope::new(info, &contents.attributes);
            for (field, ty) in fields.iter().zip(&picked) {
                scope.bind(field, ty);
            }
            for (field, ty) in fields.iter().zip(&mut types).filter(|(field, _)| field.computed.is_some()) {
                *ty = scope.type_of(field)?;
            }
        }
        if let Some((index, ty)) = target
            && types.get(index) != Some(ty)
        {
            return None;
        }
        Some(types)
    }
}
