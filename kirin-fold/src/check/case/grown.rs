//! Builds the statements of a case bottom-up, for those whose types follow from their operands and attributes.
//!
//! The definitions that the patterns name come first. Then a search finds a signature that takes their types, and last
//! come the operands that may be anything.

use kirin_core::__engine::{Field, StatementInfo, flag};
use kirin_core::{Type, Value};

use super::Builder;
use super::statement::Built;
use crate::check::signature::Wish;
use crate::rule::matcher::Pattern;

/// How many signatures are tried for one statement.
const TRIALS: usize = 40;

impl Builder<'_> {
    /// Builds a statement. If `wanted` is given, a result has that type.
    pub(super) fn grow(
        &mut self,
        info: &'static StatementInfo,
        patterns: Option<&[Pattern]>,
        wanted: Option<&Type>,
    ) -> Option<Built> {
        let shares = self.distribute_patterns(info.operands, patterns)?;
        // The types of the variables that are known so far.
        let mut bound: Vec<(u8, Type)> = Vec::new();
        if let ([result], Some(wanted)) = (info.results, wanted) {
            bound.extend(result.variable.map(|variable| (variable, wanted.clone())));
        }
        let mut defined: Vec<Vec<Option<Value>>> = Vec::new();
        for (field, share) in info.operands.iter().zip(&shares) {
            let mut values = Vec::new();
            for pattern in share {
                if pattern.depth() == 0 {
                    values.push(None);
                    continue;
                }
                let known = bound.iter().find(|(variable, _)| field.variable == Some(*variable));
                let value = match known {
                    Some((_, ty)) => self.operand(pattern, ty)?,
                    None => self.operand_of_any_type(pattern, field)?,
                };
                bound.extend(field.variable.map(|variable| (variable, self.ir.ty(value).clone())));
                values.push(Some(value));
            }
            defined.push(values);
        }

        let mut wish = Wish { gives: wanted.cloned(), ..Wish::default() };
        for (values, share) in defined.iter_mut().zip(&shares) {
            for (value, pattern) in values.iter_mut().zip(share) {
                *value = value.or(self.named_by(pattern));
            }
            wish.operands.push(values.iter().map(|value| value.map(|value| self.ir.ty(value).clone())).collect());
        }
        let signature = self.search.as_mut()?.find(info, &wish, TRIALS)?;
        let mut operands = Vec::new();
        for ((value, pattern), ty) in
            defined.into_iter().flatten().zip(shares.iter().flatten()).zip(&signature.operands)
        {
            operands.push(value.or_else(|| self.operand(pattern, ty))?);
        }
        let stmt = self.add(signature.draft(operands))?;
        self.types.extend(signature.operands);
        let mut results = self.ir.stmt(stmt).results();
        let wanted_result = match wanted {
            Some(ty) => results.find(|&result| self.ir.ty(result) == ty),
            None => results.get(self.choices.below(results.len())),
        };
        Some(Built { stmt, wanted_result })
    }

    /// The value that the name of `pattern` already stands for.
    fn named_by(&self, pattern: &Pattern) -> Option<Value> {
        let Pattern::Repeated(name, _) = pattern else { return None };
        self.named.iter().find(|(own, _)| own == name).map(|&(_, value)| value)
    }

    fn operand_of_any_type(&mut self, pattern: &Pattern, field: &'static Field) -> Option<Value> {
        if let Some(value) = self.named_by(pattern) {
            return Some(value);
        }
        match pattern {
            Pattern::Def(info, inner) if !info.has(flag::CONSTANT | flag::POISON) => {
                self.grow(info, Some(&inner[..]).filter(|inner| !inner.is_empty()), None)?.wanted_result
            }
            Pattern::Repeated(name, inner) => {
                let value = self.operand_of_any_type(inner, field)?;
                self.named.push((name.clone(), value));
                Some(value)
            }
            Pattern::OneOf(alternatives) => {
                let chosen = self.choices.pick(alternatives)?;
                let names = self.named.len();
                let value = self.operand_of_any_type(chosen, field);
                self.named.truncate(names);
                value
            }
            _ => {
                let ty = self.search.as_mut()?.draw_type(field, &[])?;
                self.operand(pattern, &ty)
            }
        }
    }
}
