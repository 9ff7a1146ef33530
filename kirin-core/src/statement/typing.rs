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
pub fn infer_results<'a>(
    info: &StatementInfo,
    attributes: &'a Attributes,
    operands: impl ExactSizeIterator<Item = &'a Type> + Clone,
    given: &'a [Option<Type>],
) -> Result<Types, String> {
    if info.has(flag::UNIFORM)
        && let [None] = given
        && let Some(ty) = operands.clone().next()
        && ty.hooks().is_none()
    {
        return Ok(smallvec::smallvec![ty.clone()]);
    }
    let operands_with_fields = || {
        let ranges = info.ranges(Side::Operands, operands.len(), attributes);
        ranges.flat_map(|(field, range)| range.map(move |_| field)).zip(operands.clone())
    };
    let mut scope = TypeScope::new(info, attributes);
    if given.iter().any(Option::is_none) {
        for (field, ty) in operands_with_fields() {
            scope.bind(field, ty);
        }
        for (field, range) in info.ranges(Side::Results, given.len(), attributes) {
            for ty in given[range].iter().flatten() {
                scope.bind(field, ty);
            }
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
            // Operands that share a variable may have different custom types, and the result must cover them all.
            if inferred.hooks().is_some() && field.variable.is_some() {
                for (operand_field, ty) in operands_with_fields() {
                    if operand_field.variable == field.variable
                        && let Some(common) = inferred.common(ty)
                    {
                        inferred = common;
                    }
                }
            }
            types.push(inferred);
        }
    }
    Ok(types)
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
    let binder = parts.info.operands.iter().chain(parts.info.results).find_map(|field| field.constraint.as_ref());
    parts.values(Side::Operands).skip(1).all(|operand| lookup.ty(operand) == ty)
        && parts.results.clone().all(|result| lookup.ty(result) == ty)
        && binder.is_some_and(|constraint| (constraint.accepts)(ty))
}

fn check_each_field(parts: &Parts<'_>, lookup: &impl Lookup) -> Result<(), String> {
    let mut scope = TypeScope::new(parts.info, parts.attributes);
    let mut computed: SmallVec<[(Side, &Field, &Type); 2]> = SmallVec::new();
    for side in [Side::Operands, Side::Results] {
        let mut values = parts.values(side);
        for (field, range) in parts.info.ranges(side, values.len(), parts.attributes) {
            for value in values.by_ref().take(range.len()) {
                let ty = lookup.ty(value);
                if let Some(constraint) = &field.constraint
                    && !(constraint.accepts)(ty)
                {
                    return Err(mismatch(side, field, &(constraint.expected)(), ty));
                }
                scope.bind(field, ty);
                let bound = field.variable.and_then(|index| scope.variables[usize::from(index)]);
                if let Some((expected, binder)) = bound
                    && !expected.is_compatible_with(ty)
                {
                    return Err(mismatch(side, field, &format!("`{expected}`, the type of `{binder}`"), ty));
                }
                if field.computed.is_some() {
                    computed.push((side, field, ty));
                }
            }
        }
    }
    for (side, field, ty) in computed {
        match scope.type_of(field) {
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
    fn into_type(self) -> Option<Type> {
        Some(self.clone())
    }
}

impl IntoType for Option<Type> {
    fn into_type(self) -> Option<Type> {
        self
    }
}
