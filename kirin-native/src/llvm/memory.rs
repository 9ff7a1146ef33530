//! Memrefs, as MLIR's descriptors: the pointer to free, the aligned pointer, the offset, the sizes and the strides. An
//! unranked one is its rank, and a pointer to a descriptor.

use kirin_core::{Error, Result, StmtRef, Type, Value};
use kirin_dialects::memref::{
    AtomicRmw, GenericAtomicRmw, GetGlobal, MemRef, ReinterpretCast, StaticList, Strided, View,
};

use super::function::Writer;
use super::module::refuse;
use super::types::{Operand, llvm_type};

pub(super) fn alignment_suffix(alignment: Option<i64>) -> String {
    match alignment {
        Some(bytes @ 1..=0x1_0000_0000) if bytes.count_ones() == 1 => format!(", align {bytes}"),
        _ => String::new(),
    }
}

/// The fields of a ranked descriptor.
struct Descriptor {
    allocated: Operand,
    aligned: Operand,
    offset: Operand,
    sizes: Vec<Operand>,
    strides: Vec<Operand>,
}

impl<'ir> Writer<'_, 'ir> {
    fn memref_type(&self, value: Value) -> Result<&'ir MemRef> {
        self.ir.ty(value).downcast_ref().ok_or_else(|| Error::new(format!("`{}` is no memref", self.ir.ty(value))))
    }

    /// The fields of a memref, with what its type says as constants. Of an unranked one it gives no dimension.
    fn descriptor(&mut self, memref: Value) -> Result<Descriptor> {
        let ty = self.memref_type(memref)?;
        let mut value = self.get(memref)?;
        if ty.sizes().is_none() {
            let pointer = self.extract(&value, "ptr", 1);
            value = self.emit("{ ptr, ptr, i64 }", format_args!("load {{ ptr, ptr, i64 }}, {pointer}"));
        }
        let layout = ty.strided().unwrap_or(Strided { offset: None, strides: Vec::new() });
        let mut field =
            |known: Option<i64>, path: String| known.map_or_else(|| self.extract(&value, "i64", path), Operand::index);
        let offset = field(layout.offset, "2".into());
        let sizes =
            ty.sizes().into_iter().flatten().enumerate().map(|(dim, &size)| field(size, format!("3, {dim}"))).collect();
        let strides =
            layout.strides.iter().enumerate().map(|(dim, &stride)| field(stride, format!("4, {dim}"))).collect();
        Ok(Descriptor {
            allocated: self.extract(&value, "ptr", 0),
            aligned: self.extract(&value, "ptr", 1),
            offset,
            sizes,
            strides,
        })
    }

    fn pack(&mut self, descriptor: &Descriptor, ty: &Type) -> Result<Operand> {
        let mut value = Operand::new(llvm_type(ty)?, "poison");
        for (position, field) in
            [&descriptor.allocated, &descriptor.aligned, &descriptor.offset].into_iter().enumerate()
        {
            value = self.insert(&value, field, position);
        }
        for (dim, (size, stride)) in descriptor.sizes.iter().zip(&descriptor.strides).enumerate() {
            value = self.insert(&value, size, format_args!("3, {dim}"));
            value = self.insert(&value, stride, format_args!("4, {dim}"));
        }
        Ok(value)
    }

    /// The address of a cell. `operands` are a memref and its subscripts.
    pub fn address(&mut self, operands: &[Value]) -> Result<Operand> {
        let Descriptor { aligned, mut offset, strides, .. } = self.descriptor(operands[0])?;
        for (subscript, stride) in self.get_all(operands[1..].iter().copied())?.iter().zip(&strides) {
            let step = self.index_operation("mul", subscript, stride);
            offset = self.index_operation("add", &offset, &step);
        }
        let element = llvm_type(self.memref_type(operands[0])?.element())?;
        Ok(self.emit("ptr", format_args!("getelementptr inbounds {element}, {aligned}, {offset}")))
    }

    pub fn memory(&mut self, stmt: StmtRef<'ir>, opcode: &str) -> Result<Vec<Operand>> {
        let operands: Vec<Value> = stmt.operands().collect();
        match opcode {
            "memref.store" | "vector.store" => {
                let value = self.get(operands[0])?;
                let address = self.address(&operands[1..])?;
                let suffix = self.access_suffix(stmt, operands[1], operands[0])?;
                self.line(format_args!("store {value}, {address}{suffix}"));
            }
            "memref.dealloc" => {
                let allocated = self.descriptor(operands[0])?.allocated;
                self.call_external("", "void", "free", &[allocated]);
            }
            "memref.extract_strided_metadata" => {
                let Descriptor { allocated, aligned, offset, sizes, strides } = self.descriptor(operands[0])?;
                let base = Descriptor {
                    allocated,
                    aligned,
                    offset: Operand::index(0),
                    sizes: Vec::new(),
                    strides: Vec::new(),
                };
                let base = self.pack(&base, &MemRef::new([], Type::INDEX).into())?;
                return Ok([vec![base, offset], sizes, strides].concat());
            }
            _ if let Ok(result) = stmt.single_result() => {
                return Ok(vec![self.memory_value(stmt, opcode, &operands, result)?]);
            }
            _ => return Err(refuse(stmt)),
        }
        Ok(Vec::new())
    }

    /// The statements that have one result.
    fn memory_value(&mut self, stmt: StmtRef<'ir>, opcode: &str, operands: &[Value], result: Value) -> Result<Operand> {
        let ty = self.ir.ty(result);
        let llvm = llvm_type(ty)?;
        let descriptor = match opcode {
            "memref.load" | "vector.load" => {
                let address = self.address(operands)?;
                let suffix = self.access_suffix(stmt, operands[0], result)?;
                return Ok(self.emit(&llvm, format_args!("load {llvm}, {address}{suffix}")));
            }
            "memref.cast" | "memref.memory_space_cast" => return self.cast_memref(operands[0], result),
            "memref.dim" => return self.dim(operands[0], operands[1]),
            "memref.rank" => {
                return Ok(match self.memref_type(operands[0])?.sizes() {
                    Some(sizes) => Operand::index(sizes.len() as i64),
                    None => self.extract(&self.get(operands[0])?, "i64", 0),
                });
            }
            "memref.extract_aligned_pointer_as_index" => {
                let aligned = self.descriptor(operands[0])?.aligned;
                return Ok(self.emit("i64", format_args!("ptrtoint {aligned} to i64")));
            }
            _ if let Some(atomic) = stmt.cast::<AtomicRmw>() => return self.atomic(&atomic, &operands[1..]),
            _ if let Some(atomic) = stmt.cast::<GenericAtomicRmw>() => {
                return self.compare_and_swap(stmt, &atomic, operands);
            }
            "memref.alloc" | "memref.alloca" => self.allocate(stmt, result, opcode == "memref.alloca")?,
            _ if let Some(global) = stmt.cast::<GetGlobal>() => {
                self.lay_out(self.address_of(&global.name)?, result, &[])?
            }
            _ if let Some(view) = stmt.cast::<View>() => {
                let source = self.descriptor(view.source)?;
                let shift = self.get(view.byte_shift)?;
                let start = self.emit("ptr", format_args!("getelementptr i8, {}, {shift}", source.aligned));
                Descriptor { allocated: source.allocated, ..self.lay_out(start, result, &view.sizes)? }
            }
            _ if let Some(cast) = stmt.cast::<ReinterpretCast>() => Descriptor {
                offset: self.entries(&cast.static_offsets, &cast.offsets)?.remove(0),
                sizes: self.entries(&cast.static_sizes, &cast.sizes)?,
                strides: self.entries(&cast.static_strides, &cast.strides)?,
                ..self.descriptor(cast.source)?
            },
            _ => return Err(refuse(stmt)),
        };
        self.pack(&descriptor, ty)
    }

    /// The alignment and hints of a load or store of `value`.
    fn access_suffix(&self, stmt: StmtRef<'_>, memref: Value, value: Value) -> Result<String> {
        let memref = self.memref_type(memref)?;
        let mut alignment = stmt.attribute::<i64>("alignment");
        let ty = self.ir.ty(value);
        if ty != memref.element() {
            // The lanes of a vector are packed, and the cells of a buffer are not.
            let width = ty.element().bit_width().filter(|width| width.is_power_of_two() && *width >= 8);
            let is_in_a_row =
                memref.strided().is_some_and(|layout| layout.strides.last().is_none_or(|&stride| stride == Some(1)));
            let Some(width) = width.filter(|_| is_in_a_row && ty.dims().is_some_and(|dims| dims.len() <= 1)) else {
                return Err(Error::new(
                    "only a vector of one dimension, from cells of whole bytes in a row, can be written as LLVM",
                ));
            };
            alignment = alignment.or(Some(i64::from(width / 8).min(8)));
        }
        let hint = if stmt.attribute("nontemporal") == Some(true) { ", !nontemporal !{i32 1}" } else { "" };
        Ok(alignment_suffix(alignment) + hint)
    }

    fn entries(&self, list: &StaticList, dynamic: &[Value]) -> Result<Vec<Operand>> {
        let mut dynamic = self.get_all(dynamic.iter().copied())?.into_iter();
        let entries: Option<Vec<Operand>> =
            list.entries().map(|entry| entry.map(Operand::index).or_else(|| dynamic.next())).collect();
        entries.ok_or_else(|| Error::new("it has too few operands for its type"))
    }

    /// A descriptor for the type of `result`, at `start`. `given` are the dynamic sizes, and then the symbols of its
    /// layout.
    fn lay_out(&mut self, start: Operand, result: Value, given: &[Value]) -> Result<Descriptor> {
        let ty = self.memref_type(result)?;
        let (Some(sizes), Some(layout)) = (ty.sizes(), ty.strided()) else {
            return Err(Error::new("its result has no strides"));
        };
        let rank = sizes.len();
        let mut numbers: Vec<Option<i64>> = [sizes, &[layout.offset]].concat();
        let has_strides = ty.layout().is_some();
        if has_strides {
            let is_spelled_out = ty.layout().and_then(<Strided as kirin_core::Attribute>::from_attr).is_some();
            if !is_spelled_out && layout.strides.iter().chain([&layout.offset]).any(Option::is_none) {
                return Err(Error::new("write a layout that has symbols as `strided<..>`"));
            }
            numbers.extend(&layout.strides);
        }
        let mut sizes = self.entries(&numbers.into_iter().collect(), given)?;
        let mut strides = sizes.split_off(rank);
        let offset = strides.remove(0);
        if !has_strides {
            strides = vec![Operand::index(1); rank];
            for dim in (1..rank).rev() {
                strides[dim - 1] = self.index_operation("mul", &strides[dim], &sizes[dim]);
            }
        }
        Ok(Descriptor { allocated: start.clone(), aligned: start, offset, sizes, strides })
    }

    /// How many cells a buffer needs for this view.
    fn cell_count(&mut self, descriptor: &Descriptor, is_dense: bool) -> Operand {
        let mut count = self.index_operation("add", &descriptor.offset, &Operand::index(1));
        for (size, stride) in descriptor.sizes.iter().zip(&descriptor.strides) {
            if is_dense {
                count = self.index_operation("mul", &count, size);
            } else {
                let last = self.index_operation("add", size, &Operand::index(-1));
                let reach = self.index_operation("mul", &last, stride);
                let reach = self.call_external("", "i64", "llvm.smax.i64", &[reach, Operand::index(0)]);
                count = self.index_operation("add", &count, &reach);
            }
        }
        count
    }

    fn allocate(&mut self, stmt: StmtRef<'_>, result: Value, is_on_stack: bool) -> Result<Descriptor> {
        let ty = self.memref_type(result)?;
        let element = llvm_type(ty.element())?;
        let view = self.lay_out(Operand::new("ptr", "null"), result, &stmt.operands().collect::<Vec<_>>())?;
        let count = self.cell_count(&view, ty.layout().is_none());
        let asked = stmt.attribute::<i64>("alignment").filter(|&bytes| !alignment_suffix(Some(bytes)).is_empty());
        // A vector is aligned to its size, which may be more than `malloc` promises.
        let row = super::types::row_type(ty.element());
        let bits = row.lane_count().unwrap_or(1).saturating_mul(row.element().bit_width().unwrap_or(64).into());
        let natural = if row.is_vector() { bits.div_ceil(8).next_power_of_two() as i64 } else { 16 };
        let alignment = natural.max(asked.unwrap_or(1));
        if is_on_stack {
            let suffix = alignment_suffix(asked.map(|_| alignment));
            let start = self.emit("ptr", format_args!("alloca {element}, {count}{suffix}"));
            return Ok(Descriptor { allocated: start.clone(), aligned: start, ..view });
        }
        let end = self.emit("ptr", format_args!("getelementptr {element}, ptr null, {count}"));
        let bytes = self.emit("i64", format_args!("ptrtoint {end} to i64"));
        let slack = if alignment > 16 { alignment } else { 0 };
        let bytes = self.index_operation("add", &bytes, &Operand::index(slack));
        let allocated = self.call_external("", "ptr", "malloc", &[bytes]);
        let mut aligned = allocated.clone();
        if slack > 0 {
            let beyond = self.emit("ptr", format_args!("getelementptr i8, {allocated}, i64 {}", alignment - 1));
            aligned = self.call_external("", "ptr", "llvm.ptrmask.p0.i64", &[beyond, Operand::index(-alignment)]);
        }
        Ok(Descriptor { allocated, aligned, ..view })
    }

    fn cast_memref(&mut self, source: Value, result: Value) -> Result<Operand> {
        let value = self.get(source)?;
        let ty = llvm_type(self.ir.ty(result))?;
        Ok(match (self.memref_type(source)?.sizes(), self.memref_type(result)?.sizes()) {
            (Some(sizes), None) => {
                let pointer = self.spill(&value);
                let with_rank = self.insert(&Operand::new(ty, "poison"), &Operand::index(sizes.len() as i64), 0);
                self.insert(&with_rank, &pointer, 1)
            }
            (None, Some(_)) => {
                let pointer = self.extract(&value, "ptr", 1);
                self.emit(&ty, format_args!("load {ty}, {pointer}"))
            }
            _ if value.ty == ty => value,
            _ => return Err(Error::new("its types differ in rank")),
        })
    }

    fn dim(&mut self, memref: Value, dim: Value) -> Result<Operand> {
        let dim = self.get(dim)?;
        if self.memref_type(memref)?.sizes().is_none() {
            let pointer = self.extract(&self.get(memref)?, "ptr", 1);
            let address = self.emit(
                "ptr",
                format_args!("getelementptr {{ ptr, ptr, i64, [0 x i64] }}, {pointer}, i32 0, i32 3, {dim}"),
            );
            return Ok(self.emit("i64", format_args!("load i64, {address}")));
        }
        let mut chosen = Operand::new("i64", "poison");
        for (position, size) in self.descriptor(memref)?.sizes.iter().enumerate() {
            let is_meant = self.emit("i1", format_args!("icmp eq {dim}, {position}"));
            chosen = self.emit("i64", format_args!("select {is_meant}, {size}, {chosen}"));
        }
        Ok(chosen)
    }
}
