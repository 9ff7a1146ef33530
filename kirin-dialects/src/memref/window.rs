//! A memref while the program runs.

use std::fmt;
use std::sync::Arc;

use kirin_core::memory::Buffer;
use kirin_core::prelude::*;
use kirin_core::{BufferView, FromDatum, Object};

use super::{MemRef, Strided};
use crate::support::maps::{AffineExpr, AffineMap, Term};

/// The most cells that one statement goes through, and that are displayed.
const MOST_COPIED: u128 = 1 << 24;
const MOST_SHOWN: u128 = 1 << 20;

/// The value of a memref: the cells of a [`Buffer`] that an offset, sizes and strides pick.
/// It displays as a nested list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub(super) buffer: Buffer,
    pub(super) offset: i64,
    pub(super) sizes: Arc<[i64]>,
    pub(super) strides: Arc<[i64]>,
}

impl Window {
    /// The buffer that it shows a part of.
    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    /// The size of each dimension.
    pub fn sizes(&self) -> &[i64] {
        &self.sizes
    }

    /// The address of its first cell in the buffer.
    pub fn offset(&self) -> i64 {
        self.offset
    }

    /// For each dimension, how far a step along it moves in the buffer.
    pub fn strides(&self) -> &[i64] {
        &self.strides
    }

    /// A view of `buffer`, with a size and a stride for each dimension. Each access to it is checked.
    pub fn new(buffer: Buffer, offset: i64, dims: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let (sizes, strides): (Vec<i64>, Vec<i64>) = dims.into_iter().unzip();
        Self { buffer, offset, sizes: sizes.into(), strides: strides.into() }
    }

    /// A new buffer of one dimension that holds `cells`.
    pub fn from_cells(cells: impl IntoIterator<Item: Into<Datum>>) -> Self {
        let buffer: Buffer = cells.into_iter().map(Into::into).collect();
        let size = buffer.length() as i64;
        Self::new(buffer, 0, [(size, 1)])
    }

    /// What its cells hold, in row-major order.
    pub fn cells(&self) -> Result<Vec<Datum>, Fault> {
        self.addresses()?.map(|address| self.buffer.read(address)).collect()
    }

    /// A new buffer for a value of type `ty`, each cell of which holds `blank`. `symbols` are those of its layout.
    pub fn allocate(ty: &MemRef, sizes: Vec<i64>, symbols: &[i64], blank: Datum) -> Result<Self, Fault> {
        if sizes.iter().any(|&size| size < 0) {
            return Err(Fault::undefined("a size is negative"));
        }
        let dense = Strided::dense_known(&sizes);
        // Cells that a layout scatters in another way than by known strides may as well lie in a row.
        let is_known = |layout: &Strided| layout.strides.iter().all(Option::is_some);
        let layout = bind_symbols(ty, symbols).filter(is_known).unwrap_or(dense);
        let offset = layout.offset.unwrap_or(0);
        let strides = layout.strides.into_iter().collect::<Option<Arc<[i64]>>>().ok_or_else(too_large)?;
        // The highest address of any cell.
        let mut last = offset;
        for (size, &stride) in sizes.iter().zip(strides.iter()) {
            let reach = (size - 1).checked_mul(stride).ok_or_else(too_large)?;
            last = last.checked_add(reach.max(0)).ok_or_else(too_large)?;
        }
        Ok(Self { buffer: Buffer::filled(last.max(0) as u64 + 1, blank), offset, sizes: sizes.into(), strides })
    }

    /// A new buffer that holds `items`, which are in row-major order.
    /// If a cell is a vector, `shape` ends in that of the vector.
    pub(super) fn from_list(ty: &MemRef, shape: &[u64], items: &[Datum]) -> Option<Self> {
        let inner = ty.element().static_shape().unwrap_or_default();
        let sizes = shape.strip_suffix(&inner[..])?.iter().map(|&size| size as i64).collect();
        let window = Self::allocate(ty, sizes, &[], Datum::Poison).ok()?;
        let cells = items.chunks(inner.iter().product::<u64>().max(1) as usize);
        for (address, cell) in window.addresses().ok()?.zip(cells) {
            let cell = if inner.is_empty() { cell[0].clone() } else { Datum::from_lanes(inner.clone(), cell.to_vec()) };
            window.buffer.write(address, cell).ok()?;
        }
        ty.admits(&window).then_some(window)
    }

    /// A value of type `ty`, as [`CustomType::sample_view`] asks for. The strides that it chooses keep the cells apart.
    pub(super) fn sample(
        ty: &MemRef,
        number: &mut dyn FnMut() -> u64,
        buffer: &mut dyn FnMut(u64) -> Datum,
    ) -> Option<Self> {
        let declared = match ty.sizes() {
            Some(sizes) => sizes.to_vec(),
            None => vec![None; number() as usize % 3],
        };
        let sizes: Vec<i64> = declared.iter().map(|size| size.unwrap_or_else(|| number() as i64)).collect();
        let layout = promised_layout(ty, &sizes);

        // How far the cells reach below and above the first.
        // A stride that is open steps over all that is placed so far.
        let mut below = 0i64;
        let mut above = 0i64;
        let mut strides = vec![0; sizes.len()];
        let mut order: Vec<usize> = (0..sizes.len()).rev().collect();
        order.sort_by_key(|&dim| layout.strides[dim].is_none());
        for dim in order {
            strides[dim] = match layout.strides[dim] {
                Some(stride) => stride,
                None => above.checked_add(below)?.checked_add(1 + number() as i64 % 3)?,
            };
            let reach = strides[dim].checked_mul((sizes[dim] - 1).max(0))?;
            below = below.checked_sub(reach.min(0))?;
            above = above.checked_add(reach.max(0))?;
        }

        let offset = match layout.offset {
            Some(offset) => offset,
            None => below.checked_add(number() as i64)?,
        };
        let length = offset.checked_add(above)?.max(0) as u64 + 1;
        let buffer = Buffer::from_datum(&buffer(length))?;
        Some(Self { buffer, offset, sizes: sizes.into(), strides: strides.into() })
    }

    /// Whether it has the offset and strides that `ty` promises. A cast, for one, does not check them.
    fn has_layout_of(&self, ty: &MemRef) -> bool {
        let promised = promised_layout(ty, &self.sizes);
        let fits = |promised: Option<i64>, actual: i64| promised.is_none_or(|promised| promised == actual);
        let strides_fit =
            promised.strides.iter().zip(&*self.strides).all(|(&promised, &actual)| fits(promised, actual));
        ty.sizes().is_none() || (strides_fit && fits(promised.offset, self.offset))
    }

    pub(super) fn into_view(self, ty: &MemRef) -> BufferView {
        let cells = u64::try_from(self.count()).unwrap_or(u64::MAX);
        let mut layout = format!("sizes {:?}", self.sizes);
        if cells > 0 {
            // The stride of a dimension of size 1 picks no cell, so it is no part of the view.
            let mut strides = self.strides.to_vec();
            for (stride, &size) in strides.iter_mut().zip(self.sizes()) {
                if size == 1 {
                    *stride = 0;
                }
            }
            layout += &format!(", strides {strides:?}, offset {}", self.offset);
        }
        let fits_type = self.has_layout_of(ty);
        let mut view = BufferView::new(self.buffer, layout, cells);
        view.fits_type = fits_type;
        view
    }

    /// The window, where poison is undefined behaviour.
    pub(crate) fn defined(window: Option<Self>) -> Result<Self, Fault> {
        window.ok_or_else(|| Fault::undefined("the memref is poison"))
    }

    /// Another window on the same buffer, as a value of type `ty`.
    pub(super) fn reshaped(&self, ty: &MemRef, offset: i64, sizes: Vec<i64>, strides: Vec<i64>) -> Result<Self, Fault> {
        let window = Self { buffer: self.buffer.clone(), offset, sizes: sizes.into(), strides: strides.into() };
        if !ty.admits(&window) || window.sizes.iter().any(|&size| size < 0) {
            return Err(Fault::undefined(format!("the sizes {:?} are not those of a `memref{ty}`", window.sizes)));
        }
        Ok(window)
    }

    fn address(&self, indices: &[i64]) -> Result<i128, Fault> {
        if indices.len() != self.sizes.len()
            || indices.iter().zip(self.sizes()).any(|(index, &size)| !(0..size).contains(index))
        {
            return Err(Fault::undefined(format!(
                "the index {indices:?} is out of bounds for the sizes {:?}",
                self.sizes
            )));
        }
        let steps =
            indices.iter().zip(self.strides.iter()).map(|(&index, &stride)| i128::from(index) * i128::from(stride));
        Ok(steps.fold(self.offset.into(), i128::saturating_add))
    }

    /// What a cell holds. An index out of bounds, or a freed buffer, is undefined behaviour.
    pub fn read(&self, indices: &[i64]) -> Result<Datum, Fault> {
        self.buffer.read(self.address(indices)?)
    }

    /// Sets a cell, with the faults of [`Window::read`].
    pub fn write(&self, indices: &[i64], value: impl Into<Datum>) -> Result<(), Fault> {
        self.buffer.write(self.address(indices)?, value)
    }

    /// The number of its cells.
    fn count(&self) -> u128 {
        self.sizes.iter().fold(1, |count, &size| count.saturating_mul(size as u128))
    }

    /// Where each cell lies, the last index varying fastest.
    pub(super) fn addresses(&self) -> Result<impl Iterator<Item = i128>, Fault> {
        if self.count() > MOST_COPIED {
            return Err(too_large());
        }
        Ok((0..self.count() as i128).map(|mut rest| {
            let mut address = i128::from(self.offset);
            for (&size, &stride) in self.sizes.iter().zip(self.strides.iter()).rev() {
                address += rest % i128::from(size) * i128::from(stride);
                rest /= i128::from(size);
            }
            address
        }))
    }
}

/// The layout of `ty` with the values of its symbols.
/// Those of `strided<..>` are its dynamic offset, and then its dynamic strides.
fn bind_symbols(ty: &MemRef, symbols: &[i64]) -> Option<Strided> {
    let mut layout = ty.strided()?;
    let Some(written) = ty.layout() else { return Some(layout) };
    match AffineMap::from_attr(written) {
        Some(map) if map.symbols() == symbols.len() => {
            let bind = |variable: &Term| match *variable {
                Term::Symbol(index) => AffineExpr::from(symbols[index]),
                _ => AffineExpr::of(variable.clone()),
            };
            let results = map.results().iter().map(|result| result.substitute(&bind, &|_| None));
            Strided::of_map(&AffineMap::new(map.dims(), 0, results))
        }
        Some(_) => Some(layout),
        None => {
            let entries = [&mut layout.offset].into_iter().chain(&mut layout.strides);
            for (entry, &symbol) in entries.filter(|entry| entry.is_none()).zip(symbols) {
                *entry = Some(symbol);
            }
            Some(layout)
        }
    }
}

/// The layout of a value of type `ty` with these sizes. Cells that it scatters otherwise than by strides lie in a row.
fn promised_layout(ty: &MemRef, sizes: &[i64]) -> Strided {
    match ty.strided() {
        Some(layout) if ty.layout().is_some() => layout,
        _ => Strided::dense_known(sizes),
    }
}

fn too_large() -> Fault {
    Fault::unsupported("the buffer is too large for the interpreter")
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count() == 0 {
            return f.write_str("[]");
        }
        let addresses = match self.addresses() {
            Ok(addresses) if self.count() <= MOST_SHOWN => addresses,
            _ => return f.write_str("[..]"),
        };
        let mut cells = Vec::new();
        for address in addresses {
            match self.buffer.read(address) {
                // A buffer may hold itself.
                Ok(Datum::Object(_)) => cells.push(Object::new("..").into()),
                Ok(cell) => cells.push(cell),
                Err(_) => return f.write_str("freed"),
            }
        }
        Datum::from_lanes(self.sizes.iter().map(|&size| size as u64).collect(), cells).fmt(f)
    }
}

impl From<Window> for Datum {
    fn from(window: Window) -> Self {
        Object::new(window).into()
    }
}

impl FromDatum for Window {
    fn from_datum(datum: &Datum) -> Option<Self> {
        datum.downcast_ref().cloned()
    }
}
