//! Infers and checks the types of operands and results, from the constraints on a statement's fields.
//!
//! There is no unification. The first field that names a type variable binds it, and later ones must be compatible with that.
//! Computed types come last, once every variable is bound. A `UNIFORM` statement, whose values all have one type, takes a fast
//! path.

#![allow(missing_docs, reason = "plumbing for generated code")]

use smallvec::SmallVec;

use super::field::{Field, Side, TypeScope, mismatch};
use super::info::{StatementInfo, flag};
use super::parts::Parts;
use crate::{Attributes, CustomType, Lookup, Type};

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
                return Err(scope.broken_constraint().unwrap_or_else(no_type));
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
pub(crate) fn accepts_uniform(info: &StatementInfo, ty: &Type) -> bool {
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
    let mut scope = TypeScope::new(parts.info, parts.attributes);
    let operands_are_computed = bind_fields(parts, Side::Operands, lookup, &mut scope)?;
    let results_are_computed = bind_fields(parts, Side::Results, lookup, &mut scope)?;
    if operands_are_computed {
        check_computed(parts, Side::Operands, lookup, &scope)?;
    }
    if results_are_computed {
        check_computed(parts, Side::Results, lookup, &scope)?;
    }
    Ok(())
}

/// Holds the values of one side to their constraints and variables, and tells whether any has a computed type.
#[inline(always)]
fn bind_fields<'a>(
    parts: &Parts<'_>,
    side: Side,
    lookup: &'a impl Lookup,
    scope: &mut TypeScope<'a>,
) -> Result<bool, String> {
    let mut has_computed = false;
    for (field, value) in parts.values_with_fields(side) {
        let ty = lookup.ty(value);
        if let Some(constraint) = &field.constraint
            && !(constraint.accepts)(ty)
        {
            return Err(mismatch(side, field, &(constraint.expected)(), ty));
        }
        if let Some(index) = field.variable
            && let Some(bound) = scope.binding(index)
            && !bound.ty.is_compatible_with(ty)
        {
            return Err(mismatch(side, field, &format!("`{}`, the type of `{}`", bound.ty, bound.binder.name), ty));
        }
        scope.bind(field, ty);
        has_computed |= field.computed.is_some();
    }
    Ok(has_computed)
}

#[inline(always)]
fn check_computed(parts: &Parts<'_>, side: Side, lookup: &impl Lookup, scope: &TypeScope<'_>) -> Result<(), String> {
    for (field, value) in parts.values_with_fields(side) {
        let Some(compute) = field.computed else { continue };
        let ty = lookup.ty(value);
        match scope.compute(compute) {
            Some(expected) if expected.is_compatible_with(ty) => {}
            Some(expected) => return Err(mismatch(side, field, &format!("`{expected}`"), ty)),
            None => return Err(mismatch(side, field, "a type that follows from the other fields (none does)", ty)),
        }
    }
    Ok(())
}

/// What the expression in `#[result(= ..)]` may give.
#[diagnostic::on_unimplemented(
    message = "a computed type must be a `Type`, a `&Type`, an `Option<Type>` or a `CustomType`"
)]
pub trait IntoType {
    fn into_type(self) -> Option<Type>;
}

impl IntoType for Type {
    #[inline]
    fn into_type(self) -> Option<Type> {
        Some(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: CustomType> IntoType for T {
    fn into_type(self) -> Option<Type> {
        Some(self.into())
    }
}

impl IntoType for &Type {
    #[inline]
    fn into_type(self) -> Option<Type> {
        Some(self.clone())
    }
}

impl IntoType for Option<Type> {
    fn into_type(self) -> Option<Type> {
        self
    }
}
