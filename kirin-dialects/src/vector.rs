//! The loads and stores of MLIR's `vector` dialect, which those of `affine` are lowered to. Its other statements are
//! unknown here.

use kirin_core::meaning::{OperandTypes, Variadic};
use kirin_core::prelude::*;
use kirin_core::{PartialDialect, limits};

use crate::memref::{MemRef, MemRefDialect, Window, check_rank};
use crate::support::mixed::numbers;

/// The `vector` dialect.
#[dialect(name = "vector", requires(MemRefDialect), statements(Load, Store), tables(PARTIAL))]
#[derive(Clone, Copy, Debug)]
pub struct Vector;

/// The statements of `vector` that are not declared here pass through without a warning.
static PARTIAL: PartialDialect = PartialDialect;

/// Reads the cells from one on, along the last dimensions, as a vector.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$memref[$indices] attr-dict : type($memref), type($result)")]
#[statement(check_type = |this, lookup| check_types(lookup, this.memref, &this.indices, this.result))]
#[statement(meaning = Self::meaning)]
pub struct Load {
    /// The buffer.
    #[operand(MemRef, reads)]
    pub memref: Value,
    /// The first cell.
    #[operand(= Type::INDEX)]
    pub indices: Vec<Value>,
    /// The vector.
    #[result]
    pub result: Value,
    /// A hint that the cells will not be used again soon.
    #[attribute(default)]
    pub nontemporal: bool,
    /// What the first address is a multiple of, in bytes.
    #[attribute(no_parameter)]
    pub alignment: Option<i64>,
}

impl Load {
    fn meaning(
        OperandTypes(types): OperandTypes,
        ResultType(ty): ResultType,
        window: Option<Window>,
        Variadic(at): Variadic<Option<Int>>,
    ) -> Result<Datum, Fault> {
        let window = Window::defined(window)?;
        let memref_type = &types[0];
        let start = numbers(&at)?;
        if holds_vectors(memref_type, &ty) { window.read(&start) } else { read(&window, &start, &ty) }
    }
}

/// Writes a vector to the cells from one on, along the last dimensions.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$value, $memref[$indices] attr-dict : type($memref), type($value)")]
#[statement(check_type = |this, lookup| check_types(lookup, this.memref, &this.indices, this.value))]
#[statement(meaning = Self::meaning)]
pub struct Store {
    /// The vector.
    #[operand]
    pub value: Value,
    /// The buffer.
    #[operand(MemRef, writes)]
    pub memref: Value,
    /// The first cell.
    #[operand(= Type::INDEX)]
    pub indices: Vec<Value>,
    /// A hint that the cells will not be used again soon.
    #[attribute(default)]
    pub nontemporal: bool,
    /// What the first address is a multiple of, in bytes.
    #[attribute(no_parameter)]
    pub alignment: Option<i64>,
}

impl Store {
    fn meaning(
        OperandTypes(types): OperandTypes,
        value: Option<Datum>,
        window: Option<Window>,
        Variadic(at): Variadic<Option<Int>>,
    ) -> Result<(), Fault> {
        let window = Window::defined(window)?;
        let vector_type = &types[0];
        let memref_type = &types[1];
        let start = numbers(&at)?;
        if holds_vectors(memref_type, vector_type) {
            return window.write(&start, value);
        }
        write(&window, &start, vector_type, &value.into())
    }
}

/// Whether each cell of the buffer is a whole vector of that type.
fn holds_vectors(memref: &Type, vector: &Type) -> bool {
    vector.is_vector() && MemRef::element_of(memref).as_ref() == Some(vector)
}

fn check_types(lookup: &dyn Lookup, memref: Value, indices: &[Value], vector: Value) -> Result<(), String> {
    check_rank(lookup, memref, indices.len())?;
    if holds_vectors(lookup.ty(memref), lookup.ty(vector)) {
        return Ok(());
    }
    check_access(lookup, memref, vector)
}

/// Checks that the lanes of `vector` have the type of the buffer's cells.
pub(crate) fn check_access(lookup: &dyn Lookup, memref: Value, vector: Value) -> Result<(), String> {
    let ty = lookup.ty(vector);
    if ty.is_vector() && MemRef::element_of(lookup.ty(memref)).as_ref() == Some(ty.element()) {
        return Ok(());
    }
    Err(format!("`{ty}` must be a vector of the cells of `{}`", lookup.ty(memref)))
}

/// Whether a [`Load`] or [`Store`] can be built for these values, and MLIR accepts it.
pub(crate) fn can_access(ir: &Ir, memref: Value, vector: Value) -> bool {
    let Some(layout) = MemRef::of(ir, memref).and_then(MemRef::strided) else { return false };
    let strides = layout.strides;
    let ty = ir.ty(vector);
    let is_contiguous = strides.last().is_none_or(|&stride| stride == Some(1)) || ty.lane_count() == Some(1);
    let fits_rank = ty.dims().is_some_and(|dims| dims.len() <= strides.len());
    // Another dialect called `vector` may have taken the place of this one.
    let is_in_group = ir.group().name_of::<Load>().is_some();
    is_in_group && is_contiguous && fits_rank
}

/// The indices of the cell of each lane of a vector of type `ty` that starts at `start`.
fn cells(start: &[i64], ty: &Type) -> Result<Vec<Vec<i64>>, Fault> {
    let (Some(shape), Some(count)) = (ty.static_shape(), ty.lane_count()) else {
        return Err(Fault::unsupported("the length of a scalable vector is not known"));
    };
    if count > limits::FOLDED_LANES || shape.len() > start.len() {
        return Err(Fault::unsupported("the vector is too large, or has more dimensions than the buffer"));
    }
    let mut cells = Vec::new();
    for lane in 0..count {
        // Lanes are in row-major order, and the vector's dimensions are the buffer's last ones.
        let mut cell = start.to_vec();
        let mut rest = lane;
        for (index, size) in cell.iter_mut().rev().zip(shape.iter().rev()) {
            *index = index.saturating_add((rest % size) as i64);
            rest /= size;
        }
        cells.push(cell);
    }
    Ok(cells)
}

/// Reads a vector of type `ty`, one cell for each lane, from `start` on.
pub(crate) fn read(window: &Window, start: &[i64], ty: &Type) -> Result<Datum, Fault> {
    let lanes = cells(start, ty)?.iter().map(|cell| window.read(cell)).collect::<Result<_, _>>()?;
    Ok(Datum::from_lanes(ty.static_shape().unwrap_or_default(), lanes))
}

/// Writes a `vector` of type `ty`, one lane to each cell, from `start` on.
pub(crate) fn write(window: &Window, start: &[i64], ty: &Type, vector: &Datum) -> Result<(), Fault> {
    for (lane, cell) in cells(start, ty)?.iter().enumerate() {
        window.write(cell, vector.lane(lane).clone())?;
    }
    Ok(())
}
