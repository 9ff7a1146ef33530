//! Infers and checks the types of operands and results, from the constraints on a statement's fields.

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
    if let (true, [None], Some(ty)) = (info.has(flag::UNIFORM), given, operands.clone().next())
        && ty.hooks().is_none()
    {
        return Ok(smallvec::smallvec![ty.clone()]);
    }
    let mut scope = TypeScope::new(info, attributes);
    if given.iter().any(Option::is_none) {
        let fields = info.ranges(Side::Operands, operands.len(), attributes);
        fields
            .flat_map(|(field, range)| range.map(move |_| field))
            .zip(operands.clone())
            .for_each(|(f, ty)| scope.bind(f, ty));
        for (field, range) in info.ranges(Side::Results, given.len(), attributes) {
            given[range].iter().flatten().for_each(|ty| scope.bind(field, ty));
        }
    }
    let mut types = Types::new();
    for (field, range) in info.ranges(Side::Results, given.len(), attributes) {
        for ty in &given[range] {
            let ty = ty.clone().or_else(|| {
                let inferred = scope.type_of(field)?;
                if inferred.hooks().is_none() || field.variable.is_none() {
                    return Some(inferred);
                }
                // The operands that share the variable may differ, and the result must cover them all.
                let fields = info
                    .ranges(Side::Operands, operands.len(), attributes)
                    .flat_map(|(own, range)| range.map(move |_| own));
                let sharing = fields.zip(operands.clone()).filter(|(own, _)| own.variable == field.variable);
                Some(sharing.fold(inferred, |all, (_, ty)| all.common(ty).unwrap_or(all)))
            });
            let Some(ty) = ty else {
                let no_type = || format!("these operands give result `{}` no type", field.name);
                return Err(scope.broken_constraint().unwrap_or_else(no_type));
            };
            types.push(ty);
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
    parts.info.check_type.map_or(Ok(()), |check| check(parts, lookup))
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
                if let Some(constraint) = field.constraint.as_ref().filter(|constraint| !(constraint.accepts)(ty)) {
                    return Err(mismatch(side, field, &(constraint.expected)(), ty));
                }
                scope.bind(field, ty);
                let bound = field.variable.and_then(|index| scope.variables[usize::from(index)]);
                if let Some((expected, binder)) = bound.filter(|(expected, _)| !expected.is_compatible_with(ty)) {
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
