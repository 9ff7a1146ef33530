//! Builds a small program on which a rule's matchers may match.

use kirin_core::__private::methods::*;
use kirin_core::__private::{
    Arity, Contents, Field, IdRange, Parts, Presence, Side, StatementInfo, TypeScope, ValueId, check_types, flag,
};
use kirin_core::{Constant, Datum, Dim, Draft, Ir, Lookup, Position, Stmt, Type, Value, Values};

use super::choices::Choices;
use super::samples::{is_all_poison, shaped};
use super::{AnyConstant, Checker};
use crate::rule::matcher::{Name, Pattern};

/// The statement under test, below those that define its operands and above one that uses its results.
pub(super) struct Case {
    pub ir: Ir,
    pub root: Stmt,
    pub user: Stmt,
    pub variables: Vec<Variable>,
    /// The widths of the types in it.
    pub widths: Vec<u32>,
    /// Whether a constant is poison that need not have been.
    pub has_chosen_poison: bool,
}

/// An input that the rule cannot see into.
pub(super) struct Variable {
    pub value: Value,
    /// What is known of it is what is known of these together. Nothing is known if there are none.
    pub witnesses: Vec<Datum>,
}

/// The types from which a round picks.
#[derive(Clone, Copy)]
pub(super) enum Palette {
    /// Integers of at most this width, at least one being of just that width; other scalars only where none will do.
    Narrow(u32),
    Everything,
}

pub(super) struct Builder<'a> {
    checker: &'a Checker,
    choices: &'a mut Choices,
    palette: Palette,
    ir: Ir,
    /// A vector or tensor whose shape most types take.
    shape: Option<Type>,
    types: Vec<Type>,
    /// The values that an operand can repeat.
    values: Vec<Value>,
    lanes: Vec<Datum>,
    named: Vec<(Name, Value)>,
    variables: Vec<Variable>,
    has_chosen_poison: bool,
}

/// The types of a statement that is not built yet: operands, then results.
struct Planned(Vec<Type>);

impl kirin_core::__private::Sealed for Planned {}

impl Lookup for Planned {
    fn ty(&self, value: Value) -> &Type {
        &self.0[value.index()]
    }

    fn constant(&self, _: Value) -> Option<&Constant> {
        None
    }
}

impl Case {
    /// `None` if the choices do not make a well-typed program. Without `patterns` the operands are arbitrary.
    pub fn build(
        checker: &Checker,
        kind: u16,
        patterns: Option<&[Pattern]>,
        palette: Palette,
        choices: &mut Choices,
    ) -> Option<Self> {
        let shapes = |index: usize| match index {
            0 | 1 => Some(Type::vector([Dim::Fixed(2)], Type::I1)),
            2 => Some(Type::tensor([Dim::Fixed(3)], Type::I1)),
            3 => Some(Type::tensor([Dim::Dynamic], Type::I1)),
            _ => None,
        };
        let shape = matches!(palette, Palette::Everything).then(|| shapes(choices.below(12))).flatten();
        let (types, values, lanes, named, variables, has_chosen_poison) = Default::default();
        let ir = Ir::new(&checker.group);
        let mut builder =
            Builder { checker, choices, palette, ir, shape, types, values, lanes, named, variables, has_chosen_poison };
        let root = builder.root(checker.group.kind(kind).info, patterns)?;
        let widths: Vec<u32> = builder.widths();
        if matches!(palette, Palette::Narrow(width) if width > 1 && !widths.contains(&width)) {
            return None;
        }
        let results: Vec<Value> = builder.ir.stmt(root).results().collect();
        let unused = if results.len() > 1 { builder.choices.below(results.len() + 1).checked_sub(1) } else { None };
        let used = results.iter().enumerate().filter(|&(index, _)| Some(index) != unused).map(|(_, &result)| result);
        let user = builder.ir.insert(Position::After(root), Draft::unknown("check.use").with_operands(used)).ok()?;
        let Builder { ir, variables, has_chosen_poison, .. } = builder;
        Some(Self { ir, root, user, variables, widths, has_chosen_poison })
    }

    /// Smaller cases make better counterexamples.
    pub fn size(&self) -> u64 {
        let values = self.ir.root().children().flat_map(|stmt| stmt.operands()).map(|value| self.ir.ty(value));
        values.map(|ty| u64::from(ty.element().bit_width().unwrap_or(8)) + 200 * u64::from(ty.is_shaped())).sum()
    }

    /// The program, one indented line a statement.
    pub fn listing(&self) -> String {
        let line = |stmt: kirin_core::StmtRef<'_>| match stmt.id() == self.user {
            true => format!("    return {}\n", self.ir.value_names(stmt.operands()).join(", ")),
            false => format!("    {stmt}\n"),
        };
        self.ir.root().children().map(line).collect()
    }
}

impl Builder<'_> {
    fn widths(&self) -> Vec<u32> {
        self.types.iter().filter_map(|ty| ty.element().storage().bit_width()).collect()
    }

    fn root(&mut self, info: &'static StatementInfo, patterns: Option<&[Pattern]>) -> Option<Stmt> {
        if !info.has(flag::CONSTANT) {
            return Some(self.statement(info, patterns, None)?.0);
        }
        let ty = self.pick_type(info.results.first()?)?;
        let value = self.some_constant(&ty, false).and_then(|constant| self.constant(constant, Some(info)))?;
        Some(self.ir.defining_stmt(value)?.id())
    }

    fn end(&self) -> Option<Position> {
        self.ir.body_block().map(Position::End)
    }

    fn pick_type(&mut self, field: &Field) -> Option<Type> {
        let accepts = |ty: &Type| field.constraint.as_ref().is_none_or(|constraint| (constraint.accepts)(ty));
        let all = &self.checker.samples.types;
        let options: Vec<Type> = match self.palette {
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
                vec![shaped.filter(|_| !accepts(&lane) || self.choices.below(8) > 0).unwrap_or(lane)]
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
            Arity::Variadic => field.least + self.choices.below(4),
        }
    }

    /// The patterns of each operand field.
    fn share_out(&mut self, fields: &[Field], patterns: Option<&[Pattern]>) -> Option<Vec<Vec<Pattern>>> {
        let Some(patterns) = patterns.filter(|patterns| !matches!(patterns, [Pattern::SomePoison])) else {
            let mut shares: Vec<Vec<Pattern>> =
                fields.iter().map(|field| vec![Pattern::Any; self.count(field)]).collect();
            let poisoned = patterns.map(|_| self.choices.below(shares.iter().map(Vec::len).sum()));
            poisoned
                .and_then(|index| shares.iter_mut().flatten().nth(index))
                .into_iter()
                .for_each(|share| *share = Pattern::Poison);
            return Some(shares);
        };
        // `None` is the place of an absent optional operand.
        let mut places: Vec<Option<&Pattern>> = Vec::new();
        for pattern in patterns {
            match pattern {
                Pattern::Optional(inner) if self.choices.below(2) == 1 => places.extend(inner.iter().map(Some)),
                Pattern::Optional(_) => places.push(None),
                Pattern::Rest(inner) => places.extend(std::iter::repeat_n(inner.first(), self.choices.below(4))),
                single => places.push(Some(single)),
            }
        }
        let mut places = places.into_iter();
        let shares = fields.iter().enumerate().map(|(index, field)| {
            let later = fields[index + 1..].iter().filter(|field| field.arity == Arity::One).count();
            let spare = places.len().saturating_sub(later);
            let count = if field.arity == Arity::Variadic { spare } else { spare.min(1) };
            Some(places.by_ref().take(count).flatten().cloned().collect())
                .filter(|share: &Vec<_>| field.allows(share.len()))
        });
        shares.collect::<Option<_>>().filter(|_| places.flatten().next().is_none())
    }

    fn attributes(&mut self, contents: &mut Contents) -> Option<()> {
        let samples = &self.checker.samples.attributes[usize::from(self.checker.group.kind_of(contents.info)?)];
        for (index, (field, samples)) in contents.info.attributes.iter().zip(samples).enumerate() {
            let may_be_absent = matches!(field.presence, Presence::Optional | Presence::Unit);
            contents.set_declared(
                index,
                samples.get(self.choices.below(samples.len() + usize::from(may_be_absent))).cloned(),
            );
        }
        contents
            .info
            .attributes
            .iter()
            .zip(samples)
            .all(|(field, samples)| !samples.is_empty() || !matches!(field.presence, Presence::Required))
            .then_some(())
    }

    /// Builds a statement. If `wanted` is given, a result has that type, and is returned too.
    fn statement(
        &mut self,
        info: &'static StatementInfo,
        patterns: Option<&[Pattern]>,
        wanted: Option<&Type>,
    ) -> Option<(Stmt, Option<Value>)> {
        let mut contents = Contents::new(info);
        let shares = self.share_out(info.operands, patterns)?;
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
        self.attributes(&mut contents)?;
        let target = wanted.map(|ty| (operand_count + self.choices.below(fields.len() - operand_count), ty));
        let types = Planned(self.plan_types(&contents, &fields, target)?);
        let values = |first, count| Values::from_range(0, IdRange::new(ValueId::new(first), count));
        let (inputs, outputs) = (values(0, operand_count), values(operand_count, fields.len() - operand_count));
        let parts = Parts::new(info, inputs, outputs, &contents.attributes);
        if !(info.regions.is_empty() && info.successors.is_empty()) || check_types(&parts, &types).is_err() {
            return None;
        }
        // Definitions come first, so that any other operand can repeat one.
        let mut order: Vec<(usize, &Pattern)> = shares.iter().flatten().enumerate().collect();
        order.sort_by_key(|(_, pattern)| pattern.depth() == 0);
        let mut operands = vec![None; operand_count];
        for (index, pattern) in order {
            operands[index] = Some(self.operand(pattern, &types.0[index])?);
        }
        let draft: Draft = contents.finish();
        let draft = draft
            .with_operands(operands.into_iter().flatten())
            .with_result_types(types.0[operand_count..].iter().cloned());
        let stmt = self.ir.insert(self.end()?, draft).ok().filter(|&stmt| self.ir.stmt(stmt).check_type().is_ok())?;
        self.values.extend(self.ir.stmt(stmt).results());
        Some((stmt, target.and_then(|(index, _)| self.ir.stmt(stmt).results().get(index - operand_count))))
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
            let fixed =
                target.filter(|&(index, _)| fields.get(index).is_some_and(|field| field.variable == binder.variable));
            bound.push((binder, fixed.map(|(_, ty)| ty.clone()).or_else(|| self.pick_type(binder))?));
        }
        let mut scope = TypeScope::new(info.variables, &contents.attributes);
        bound.iter().for_each(|(binder, ty)| scope.bind(binder, ty));
        let type_at = |(index, field): (usize, &&Field)| match target {
            Some((position, ty)) if position == index => Some(ty.clone()),
            _ => scope.type_of(field).or_else(|| self.pick_type(field)),
        };
        let mut types: Vec<Type> = fields.iter().enumerate().map(type_at).collect::<Option<_>>()?;
        if fields.iter().any(|field| field.is_named) {
            let (picked, mut scope) = (types.clone(), TypeScope::new(info.variables, &contents.attributes));
            fields.iter().zip(&picked).for_each(|(field, ty)| scope.bind(field, ty));
            for (field, ty) in fields.iter().zip(&mut types).filter(|(field, _)| field.computed.is_some()) {
                *ty = scope.type_of(field)?;
            }
        }
        target.is_none_or(|(index, ty)| types.get(index) == Some(ty)).then_some(types)
    }

    fn operand(&mut self, pattern: &Pattern, ty: &Type) -> Option<Value> {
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
                self.operand(chosen, ty).inspect(|_| self.named.truncate(names))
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

    fn variable(&mut self, ty: &Type, has_facts: bool) -> Option<Value> {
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
            None => self.choices.pick(&samples.lanes(ty))?.clone(),
        };
        self.lanes.push(lane.clone());
        Some(lane)
    }

    fn some_constant(&mut self, ty: &Type, may_be_poison: bool) -> Option<Constant> {
        let mut random = self.choices.random().map(|random| super::choices::Random(random.next()));
        let odds = if random.is_some() { 4 } else { 2 };
        let mut lane = || {
            if may_be_poison && self.choices.below(odds) == 1 { Some(Datum::Poison) } else { self.lane(ty.element()) }
        };
        let datum = match &mut random {
            Some(random) => shaped(ty, random, |_| lane())?,
            None => lane()?,
        };
        self.has_chosen_poison |= is_all_poison(&datum);
        ty.constant(datum)
    }

    /// The value of `constant`, held by a statement of the kind `holder` if that is given. Equal constants are one value.
    fn constant(&mut self, constant: Constant, holder: Option<&'static StatementInfo>) -> Option<Value> {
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
        if let Some(&twin) = self.values.iter().find(|&&value| self.ir.constant(value) == Some(&constant)) {
            return Some(twin);
        }
        let value =
            self.ir.emit(end, constant.clone()).or_else(|_| self.ir.emit(end, AnyConstant::new(constant))).ok()?;
        self.values.push(value);
        Some(value)
    }
}
