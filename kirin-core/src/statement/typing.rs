//! Infers and checks the types of operands and results, from the constraints on a statement's fields.
//!
//! There is no unification. The first field that names a type variable binds it, and later ones must be compatible with
//! that. Computed types come last, once every variable is bound. A `UNIFORM` statement, whose values all have one type,
//! takes a fast path.

#![allow(missing_docs, reason = "plumbing for generated code")]

use smallvec::SmallVec;

use super::field::{Field, Side, TypeScope, mismatch};
use super::info::{StatementInfo, flag};
use super::parts::Parts;
use crate::{Attributes, Lookup, Type};

pub type Types = SmallVec<[Type; 2]>;

/// Completes `given`, the result types that a builder named, from the types of the operands.
#[inline]
pub fn infer_results<'a>(
    info: &StatementInfo,
    attributes: &'a Attributes,
    operands: impl ExactSizeIterator<Item = &'a Type> + Clone,
    given: &'a [Option<Type>],
) -> Result<Types, String> {
    let mut types = Types::new();
    if info.has(flag::UNIFORM)
        && let [None] = given
        && let Some(ty) = operands.clone().next()
        && ty.hooks().is_none()
    {
        types.push(ty.clone());
        return Ok(types);
    }
    if given.iter().any(Option::is_none) {
        return infer_from_fields(info, attributes, operands, given);
    }
    for ty in given.iter().flatten() {
        types.push(ty.clone());
    }
    Ok(types)
}

fn infer_from_fields<'a>(
    info: &StatementInfo,
    attributes: &'a Attributes,
    operands: impl ExactSizeIterator<Item = &'a Type> + Clone,
    given: &'a [Option<Type>],
) -> Result<Types, String> {
    let mut scope = TypeScope::new(info, attributes);
    let mut unbound = operands.clone();
    for (field, range) in info.ranges(Side::Operands, operands.len(), attributes) {
        for ty in unbound.by_ref().take(range.len()) {
            scope.bind(field, ty);
        }
    }
    for (field, range) in info.ranges(Side::Results, given.len(), attributes) {
        for ty in given[range].iter().flatten() {
            scope.bind(field, ty);
        }
    }

    let mut types = Types::new();
    for (field, range) in info.ranges(Side::Results, given.len(), attributes) {
        for ty in &given[range] {
            if let Some(ty) = ty {
                types.push(ty.clone());
                continue;
            }
            let Some(mut inferred) = scope.type_of(field) else {
                let no_type = || format!("these operands give result `{}` no type", field.name);
                return Err(scope.why_untyped(field).unwrap_or_else(no_type));
            };
            if inferred.hooks().is_some() && field.variable.is_some() {
                inferred = cover_operands(info, attributes, &mut operands.clone(), field, inferred);
            }
            types.push(inferred);
        }
    }
    Ok(types)
}

/// Widens `ty` to cover the operands that share the variable of `result`, since their custom types may differ.
fn cover_operands(
    info: &StatementInfo,
    attributes: &Attributes,
    operands: &mut dyn ExactSizeIterator<Item = &Type>,
    result: &Field,
    mut ty: Type,
) -> Type {
    for (field, range) in info.ranges(Side::Operands, operands.len(), attributes) {
        for operand in (&mut *operands).take(range.len()) {
            if field.variable == result.variable
                && let Some(common) = ty.common(operand)
            {
                ty = common;
            }
        }
    }
    ty
}

/// Holds each operand and result to its field's constraint, then runs the statement's own `check_type`.
#[inline]
pub fn check_types(parts: &Parts<'_>, lookup: &(impl Lookup + Sized)) -> Result<(), String> {
    if !(parts.info.has(flag::UNIFORM) && has_one_accepted_type(parts, lookup)) {
        check_each_field(parts, lookup)?;
    }
    match parts.info.check_type {
        Some(check) => check(parts, lookup),
        None => Ok(()),
    }
}

#[inline]
fn has_one_accepted_type(parts: &Parts<'_>, lookup: &impl Lookup) -> bool {
    let ty = lookup.ty(parts.value(Side::Operands, 0));
    parts.values(Side::Operands).skip(1).all(|operand| lookup.ty(operand) == ty)
        && parts.results.clone().all(|result| lookup.ty(result) == ty)
        && accepts_uniform(parts.info, ty)
}

/// Whether every operand and result of a `UNIFORM` statement may have the type `ty`.
#[inline]
pub fn accepts_uniform(info: &StatementInfo, ty: &Type) -> bool {
    for fields in [info.operands, info.results] {
        for field in fields {
            if let Some(constraint) = &field.constraint {
                return (constraint.accepts)(ty);
            }
        }
    }
    false
}

fn check_each_field(parts: &Parts<'_>, lookup: &impl Lookup) -> Result<(), String> {
    let typed = |side| parts.values_with_fields(side).map(|(field, value)| (field, lookup.ty(value)));
    if parts.info.is_fixed(Side::Operands) && parts.info.is_fixed(Side::Results) {
        let operands = parts.info.operands.iter().zip(parts.operands.clone().map(|value| lookup.ty(value)));
        let results = parts.info.results.iter().zip(parts.results.clone().map(|value| lookup.ty(value)));
        return check_fields(parts.info, parts.attributes, operands, results);
    }
    check_fields(parts.info, parts.attributes, typed(Side::Operands), typed(Side::Results))
}

/// Holds the type of each operand and result to what its field declares.
#[inline(always)]
pub(crate) fn check_fields<'a>(
    info: &'a StatementInfo,
    attributes: &'a Attributes,
    operands: impl Iterator<Item = (&'static Field, &'a Type)> + Clone,
    results: impl Iterator<Item = (&'static Field, &'a Type)> + Clone,
) -> Result<(), String> {
    let mut scope = TypeScope::new(info, attributes);
    let operands_are_computed = bind_fields(Side::Operands, operands.clone(), &mut scope)?;
    let results_are_computed = bind_fields(Side::Results, results.clone(), &mut scope)?;
    if operands_are_computed {
        check_computed(Side::Operands, operands, &scope)?;
    }
    if results_are_computed {
        check_computed(Side::Results, results, &scope)?;
    }
    Ok(())
}

/// Holds the types of one side to their constraints and variables, and tells whether any is computed.
#[inline(always)]
fn bind_fields<'a>(
    side: Side,
    types: impl Iterator<Item = (&'static Field, &'a Type)>,
    scope: &mut TypeScope<'a>,
) -> Result<bool, String> {
    let mut has_computed = false;
    for (field, ty) in types {
        if let Some(constraint) = &field.constraint
            && !(constraint.accepts)(ty)
        {
            return Err(mismatch(side, field, &(constraint.expected)(), ty));
        }
        if let Some(index) = field.variable
            && let Some(bound) = scope.binding(index)
            && !bound.ty.is_compatible_with(ty)
        {
            return Err(differs(side, field, bound.ty, Some(bound.binder), ty));
        }
        scope.bind(field, ty);
        has_computed |= field.computed.is_some();
    }
    Ok(has_computed)
}

#[inline(always)]
fn check_computed<'a>(
    side: Side,
    types: impl Iterator<Item = (&'static Field, &'a Type)>,
    scope: &TypeScope<'_>,
) -> Result<(), String> {
    for (field, ty) in types {
        let Some(compute) = field.computed else { continue };
        match scope.compute(compute) {
            Some(expected) if expected.is_compatible_with(ty) => {}
            Some(expected) => return Err(differs(side, field, &expected, None, ty)),
            None => {
                let no_type = || mismatch(side, field, "a type that follows from the other fields (none does)", ty);
                return Err(scope.why_untyped(field).unwrap_or_else(no_type));
            }
        }
    }
    Ok(())
}

/// The message for a value whose type is not the `expected` one, which may come from the field `binder`.
#[cold]
fn differs(side: Side, field: &Field, expected: &Type, binder: Option<&Field>, actual: &Type) -> String {
    let expected = match binder {
        Some(binder) => format!("`{expected}`, the type of `{}`", binder.name),
        None => format!("`{expected}`"),
    };
    mismatch(side, field, &expected, actual)
}
