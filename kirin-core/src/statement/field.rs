//! The fields of a statement that hold values, regions and successors: how many each takes, and of what types.

#![allow(missing_docs, reason = "plumbing for generated code")]

use std::ops::Range;

use super::info::StatementInfo;
use super::typing::Types;
use crate::{Attributes, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Variadic,
}

/// An operand, result, region or successor field.
pub struct Field {
    pub name: &'static str,
    pub arity: Arity,
    pub variable: Option<u8>,
    pub constraint: Option<Constraint>,
    pub computed: Option<Compute<Type>>,
    /// For a list of successors, the property of the generic form that counts the arguments of each.
    pub segments: Option<&'static str>,
    /// The fewest values that a variadic field may have.
    pub least: usize,
    /// What it has to do with memory, as bits of [`mark`](super::info::mark).
    pub marks: u16,
    /// Whether a computed type names this field, for the types of its values.
    pub is_named: bool,
}

impl Field {
    pub const fn new(name: &'static str, arity: Arity) -> Self {
        Self {
            name,
            arity,
            variable: None,
            constraint: None,
            computed: None,
            segments: None,
            least: 0,
            marks: 0,
            is_named: false,
        }
    }

    #[inline]
    pub fn allows(&self, count: usize) -> bool {
        match self.arity {
            Arity::One => count == 1,
            Arity::Optional => count <= 1,
            Arity::Variadic => count >= self.least,
        }
    }
}

/// A user's `= expr`. It gives `None` if there is no such type, and an error if it also says why.
pub type Compute<T> = fn(&TypeScope<'_>) -> Option<Result<T, String>>;

/// One or more of the types that a region takes or yields.
pub enum TypeSource {
    /// Those of the values of a field.
    Field(Side, usize),
    Computed(Compute<Types>),
}

/// What `#[region(takes(..), yields(..))]` says of the region field at `index`.
pub struct RegionTypes {
    pub index: usize,
    pub takes: Option<&'static [TypeSource]>,
    pub yields: Option<&'static [TypeSource]>,
}

pub struct Constraint {
    pub expected: fn() -> String,
    pub accepts: fn(&Type) -> bool,
    pub has_only_floats: bool,
}

impl Constraint {
    pub const fn of<C: crate::TypeConstraint>() -> Self {
        Self { expected: C::expected, accepts: C::accepts, has_only_floats: C::HAS_ONLY_FLOATS }
    }
}

/// Operand fields or result fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Operands,
    Results,
}

/// How many type variables a scope holds without allocating.
const INLINE_VARIABLES: usize = 4;

/// The type of a variable, and the field that bound it.
#[derive(Clone, Copy)]
pub(super) struct Binding<'a> {
    pub ty: &'a Type,
    pub binder: &'static Field,
}

/// What a computed type can depend on.
pub struct TypeScope<'a> {
    info: &'a StatementInfo,
    variables: [Option<Binding<'a>>; INLINE_VARIABLES],
    /// The variables after those, as far as any is bound.
    more_variables: Vec<Option<Binding<'a>>>,
    named: Vec<(&'static str, &'a Type)>,
    pub attributes: &'a Attributes,
}

impl<'a> TypeScope<'a> {
    #[inline]
    pub fn new(info: &'a StatementInfo, attributes: &'a Attributes) -> Self {
        Self { info, variables: [None; INLINE_VARIABLES], more_variables: Vec::new(), named: Vec::new(), attributes }
    }

    #[inline(always)]
    pub(super) fn binding(&self, index: u8) -> Option<Binding<'a>> {
        let index = usize::from(index);
        match self.variables.get(index) {
            Some(&binding) => binding,
            None => *self.more_variables.get(index - INLINE_VARIABLES)?,
        }
    }

    #[cold]
    fn later_variable(&mut self, index: u8) -> &mut Option<Binding<'a>> {
        self.more_variables.resize(usize::from(self.info.variables) - INLINE_VARIABLES, None);
        &mut self.more_variables[usize::from(index) - INLINE_VARIABLES]
    }

    #[inline]
    pub fn variable(&self, index: u8) -> Option<&'a Type> {
        Some(self.binding(index)?.ty)
    }

    /// Binds the field's variable, unless an earlier field did.
    #[inline(always)]
    pub fn bind(&mut self, field: &'static Field, ty: &'a Type) {
        if let Some(index) = field.variable {
            let is_inline = usize::from(index) < INLINE_VARIABLES;
            let variable = if is_inline { &mut self.variables[usize::from(index)] } else { self.later_variable(index) };
            variable.get_or_insert(Binding { ty, binder: field });
        }
        if field.is_named {
            self.named.push((field.name, ty));
        }
    }

    /// The types that were bound for a variadic field.
    pub fn types(&self, field: &str) -> Vec<Type> {
        self.named.iter().filter(|(name, _)| *name == field).map(|&(_, ty)| ty.clone()).collect()
    }

    /// The type that the field must have, if that follows from what is bound.
    #[inline(always)]
    pub fn type_of(&self, field: &Field) -> Option<Type> {
        match field.computed {
            Some(compute) => self.compute(compute),
            None => self.variable(field.variable?).cloned(),
        }
    }

    /// Runs a user's `= expr`. It may rely on the declared constraints, so it is not run where one is broken.
    #[inline]
    pub fn compute(&self, compute: Compute<Type>) -> Option<Type> {
        // Constraints bear only on what was bound, and many statements have nothing to bind.
        let has_bindings = self.info.variables > 0 || !self.named.is_empty();
        if has_bindings && self.broken_constraint().is_some() {
            return None;
        }
        let ty = compute(self)?.ok()?;
        let is_too_wide = ty.int_width().is_some_and(|width| width > crate::limits::INTEGER_WIDTH);
        if is_too_wide { None } else { Some(ty) }
    }

    /// Why `field` gets no type, if a constraint or the dialect says.
    #[cold]
    pub fn why_untyped(&self, field: &Field) -> Option<String> {
        self.broken_constraint().or_else(|| field.computed?(self)?.err())
    }

    /// The message for the first bound type that fails its field's constraint.
    pub fn broken_constraint(&self) -> Option<String> {
        for field in self.info.operands {
            if let Some((constraint, ty)) = self.refused_type(field) {
                return Some(mismatch(Side::Operands, field, &(constraint.expected)(), ty));
            }
        }
        for field in self.info.results {
            if let Some((constraint, ty)) = self.refused_type(field) {
                return Some(mismatch(Side::Results, field, &(constraint.expected)(), ty));
            }
        }
        None
    }

    /// The constraint of `field`, with the first bound type that fails it.
    #[inline(always)]
    fn refused_type<'f>(&self, field: &'f Field) -> Option<(&'f Constraint, &'a Type)> {
        let constraint = field.constraint.as_ref()?;
        if let Some(index) = field.variable
            && let Some(ty) = self.variable(index)
            && !(constraint.accepts)(ty)
        {
            return Some((constraint, ty));
        }
        for &(name, ty) in &self.named {
            if name == field.name && !(constraint.accepts)(ty) {
                return Some((constraint, ty));
            }
        }
        None
    }
}

/// The message for a value whose type is not the `expected` one.
#[cold]
pub(super) fn mismatch(side: Side, field: &Field, expected: &str, actual: &Type) -> String {
    let role = if side == Side::Operands { "operand" } else { "result" };
    format!("{role} `{}` must be {expected}, but is `{actual}`", field.name)
}

/// Whether the number of values does not tell which belong to which field.
#[inline]
pub fn needs_segments(fields: &[Field]) -> bool {
    fields.iter().filter(|field| field.arity != Arity::One).count() > 1
}

/// Whether `total` items can be shared out among `fields`.
#[inline]
pub fn fits(fields: &[Field], total: usize, segments: &[u32]) -> bool {
    let mut flexible = None;
    for field in fields {
        if field.arity == Arity::One {
            continue;
        }
        if flexible.is_some() {
            return segments_fit(fields, total, segments);
        }
        flexible = Some(field);
    }
    match flexible {
        Some(field) => total + 1 >= fields.len() && field.allows(total + 1 - fields.len()),
        None => total == fields.len(),
    }
}

fn segments_fit(fields: &[Field], total: usize, segments: &[u32]) -> bool {
    segments.len() == fields.len()
        && segments.iter().map(|&size| size as usize).sum::<usize>() == total
        && fields.iter().zip(segments).all(|(field, &size)| field.allows(size as usize))
}

/// How many of the `total` items the field at `index` has. [`fits`] must hold.
#[inline]
pub(super) fn size(fields: &[Field], index: usize, total: usize, segments: &[u32]) -> usize {
    if fields[index].arity == Arity::One {
        return 1;
    }
    match segments.get(index) {
        Some(&size) => size as usize,
        // Without segments every other field has one item, and this one has the rest.
        None => total + 1 - fields.len(),
    }
}

/// The positions, among the `total`, of the items of the field at `index`. [`fits`] must hold.
#[inline]
pub fn range(fields: &[Field], index: usize, total: usize, segments: &[u32]) -> Range<usize> {
    if index >= fields.len() {
        return 0..0;
    }
    let mut start = 0;
    for earlier in 0..index {
        start += size(fields, earlier, total, segments);
    }
    start..start + size(fields, index, total, segments)
}

/// Each field, with the positions of its items among the `total`. [`fits`] must hold.
#[inline]
pub fn ranges<'a>(
    fields: &'static [Field],
    total: usize,
    segments: &'a [u32],
) -> impl Iterator<Item = (&'static Field, Range<usize>)> + use<'a> {
    let mut end = 0;
    fields.iter().enumerate().map(move |(index, field)| {
        let start = end;
        end += size(fields, index, total, segments);
        (field, start..end)
    })
}
