//! Sample values for the types of buffers.
//!
//! A type may say how its values are made, by `list_form` and `sample_view`. If it does not, and stands where a field's
//! marks ask for a buffer, it is tried as a bare [`Buffer`], with the cells that its dialect loads and stores.

use kirin_core::__engine::{Attributes, Field, GroupInternals, TypeScope, mark};
use kirin_core::__prover::{BufferInternals, TypeInternals};
use kirin_core::memory::Buffer;
use kirin_core::{Datum, Group, Type};
use rustc_hash::FxHashMap;

use super::Samples;
use crate::check::choices::Random;
use crate::check::dialect::AnyBuffer;
use crate::check::signature::accepts;

/// A buffer is filled with so many values, over and over.
const CELL_PATTERN: usize = 23;
/// A buffer has at least so many cells, which leaves room for another view to share it.
const LEAST_CELLS: u64 = 256;

pub(in crate::check) fn is_buffer_field(field: &Field) -> bool {
    field.marks & (mark::EFFECTS | mark::VIEWED | mark::INSPECTS) != 0
}

/// The types that are tried as bare buffers, each with the type of its cells. `types` gets [`AnyBuffer`], if a field
/// needs that.
pub(in crate::check) fn bare_buffers(group: &Group, types: &mut Vec<Type>) -> FxHashMap<Type, Type> {
    let mut bare = FxHashMap::default();
    let no_attributes = Attributes::default();
    for kind in group.kinds() {
        let fields = || kind.info.operands.iter().chain(kind.info.results);
        let Some(cell) = fields().find(|field| field.marks & (mark::LOADED | mark::STORED) != 0) else { continue };
        let Some(buffer) = fields().find(|field| is_buffer_field(field)) else { continue };
        // A computed type that needs no attribute and no other type is a constant.
        let scope = kind.info.attributes.is_empty().then(|| TypeScope::new(kind.info, &no_attributes));
        let fixed = |field: &Field| scope.as_ref()?.type_of(field);
        let usual = [Type::int(32), kirin_core::FloatFormat::F32.into()].into_iter().find(|ty| accepts(cell, ty));
        let Some(cell_type) = fixed(cell).or(usual) else { continue };

        if buffer.constraint.is_none() && buffer.computed.is_none() && !types.contains(&AnyBuffer.into()) {
            types.push(AnyBuffer.into());
        }
        let candidates = match buffer.computed {
            Some(_) => Vec::from_iter(fixed(buffer)),
            None => types.iter().filter(|ty| accepts(buffer, ty)).cloned().collect(),
        };
        for ty in candidates {
            if ty.cell_type().is_none() && ty.listed_values().is_empty() && ty.holds(&Buffer::new(1).into()) {
                bare.entry(ty).or_insert(cell_type.clone());
            }
        }
    }
    bare
}

impl Samples {
    /// The type of the cells, if `ty` is of buffers.
    pub fn cell_type(&self, ty: &Type) -> Option<Type> {
        ty.cell_type().or_else(|| self.bare_buffers.get(ty).cloned())
    }

    /// A value of a type of buffers, whose cells mostly differ. It shows the buffer `shared`, if that is large enough.
    pub fn random_view(&self, ty: &Type, shared: Option<&Buffer>, random: &mut Random) -> Option<Datum> {
        let cell_type = self.cell_type(ty)?;
        // Cells that hold indices should be valid ones.
        let most = if cell_type.is_index() { 3 } else { 99 };
        let cells: Vec<Datum> =
            (0..CELL_PATTERN).map(|_| self.plain_lane(cell_type.element(), 0, most, random)).collect::<Option<_>>()?;
        let mut buffer = |length: u64| match shared {
            Some(shared) if shared.length() >= length => shared.clone().into(),
            _ => {
                let buffer = Buffer::new(length.max(LEAST_CELLS));
                buffer.refill(cells.clone());
                buffer.into()
            }
        };
        if self.bare_buffers.contains_key(ty) {
            return Some(buffer(0));
        }
        let mut extent = || if random.one_in(24) { 0 } else { 1 + random.below(4) as u64 };
        ty.sample_view(&mut extent, &mut buffer, &cells)
    }
}
