//! Infers and checks the types of a new statement in one pass, if each of its fields holds one value.
//!
//! Most answers are made of such statements. This accepts no more than `infer_results` and `check_types` do together:
//! it wants equal types where they take compatible ones. Whatever it gives up on goes to those, which also word
//! the errors.

use kirin_core::__engine::{Arity, Attributes, Field, StatementInfo, TypeScope, accepts_uniform, flag};
use kirin_core::Type;

/// The type of the only result, if all fields meet their constraints. The statement's own `check_type` is not run.
#[inline(always)]
pub(super) fn checked_result_type<'a>(
    info: &'static StatementInfo,
    attributes: &'a Attributes,
    mut operands: impl ExactSizeIterator<Item = &'a Type>,
    given: &'a [Option<Type>],
) -> Option<Type> {
    let ([_], [given]) = (info.results, given) else { return None };
    if operands.len() != info.operands.len() {
        return None;
    }
    if !info.has(flag::UNIFORM) {
        return by_each_field(info, attributes, operands, given.as_ref());
    }
    let ty = operands.next()?;
    for other in operands {
        if other != ty {
            return None;
        }
    }
    if given.as_ref().is_some_and(|given| given != ty) || !accepts_uniform(info, ty) {
        return None;
    }
    Some(ty.clone())
}

#[inline(never)]
fn by_each_field<'a>(
    info: &'static StatementInfo,
    attributes: &'a Attributes,
    operands: impl Iterator<Item = &'a Type>,
    given: Option<&'a Type>,
) -> Option<Type> {
    let result = &info.results[0];
    let mut scope = TypeScope::new(info, attributes);
    for (field, ty) in info.operands.iter().zip(operands) {
        if field.computed.is_some() || !fits(&scope, field, ty) {
            return None;
        }
        scope.bind(field, ty);
    }
    let ty = match given {
        Some(given) if result.computed.is_none() => given.clone(),
        // A computed type could depend on the result's own.
        None if result.computed.is_none() || (result.variable.is_none() && !result.is_named) => {
            scope.type_of(result)?
        }
        _ => return None,
    };
    if fits(&scope, result, &ty) { Some(ty) } else { None }
}

/// Whether `field` holds one value, which may have the type `ty`.
#[inline]
fn fits(scope: &TypeScope<'_>, field: &Field, ty: &Type) -> bool {
    let bound = field.variable.and_then(|variable| scope.variable(variable));
    let is_accepted = field.constraint.as_ref().is_none_or(|constraint| (constraint.accepts)(ty));
    field.arity == Arity::One && is_accepted && bound.is_none_or(|bound| bound == ty)
}
