//! Memrefs. Only [`Translator::address`] makes the address of a cell, and it trusts nothing but the heap's record. So a
//! view may hold any numbers, as poison may.

use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData, types};
use kirin_core::meaning::Fault;
use kirin_core::{Datum, Error, Result, StmtRef, Value};
use kirin_dialects::memref::{Load, MemRef, ReinterpretCast, StaticList, Store, Window};

use super::translator::{Pieces, Translator};
use super::{load_pieces, store_pieces};
use crate::heap::Record;
use crate::layout::{Descriptor, Layout, MOST_UNRANKED_DIMS, words};
use crate::mirror::read_only;
use crate::runtime::Runtime;

type View = Descriptor<clif::Value>;

/// Why an access has failed. `details` are the ticket, the cell's place in its buffer, the subscripts and the sizes.
fn describe_access(runtime: &Runtime, details: &[i64], writes: bool) -> Fault {
    let (ticket, cell) = (details[0], details[1]);
    let (subscripts, sizes) = details[2..].split_at(details.len() / 2 - 1);
    if ticket != 0 && subscripts.iter().zip(sizes).any(|(subscript, &size)| !(0..size).contains(subscript)) {
        return Fault::undefined(format!("the index {subscripts:?} is out of bounds for the sizes {sizes:?}"));
    }
    match runtime.heap.get(ticket) {
        Err(fault) => fault,
        Ok(buffer) if cell as u64 >= buffer.length() => {
            Fault::undefined(format!("the index {cell} is out of bounds for a buffer of {}", buffer.length()))
        }
        Ok(buffer) if writes && !buffer.cells.is_writable() => read_only(),
        Ok(_) => Fault::undefined("the buffer has cells of another type"),
    }
}

impl<'a> Translator<'_, 'a, '_> {
    fn memref_type(&mut self, value: Value) -> Result<(&'a MemRef, Rc<Layout>)> {
        match (self.ir.ty(value).downcast_ref(), self.layout(value)) {
            (Some(ty), Layout::MemRef(_, element)) => Ok((ty, element)),
            _ => {
                Err(Error::new(format!("the JIT takes no `{}` for a memref", self.ir.ty(value)))
                    .at(self.location.clone()))
            }
        }
    }

    /// The descriptor of a memref, with what its type says as constants.
    fn view(&mut self, memref: Value) -> Result<View> {
        let (ty, _) = self.memref_type(memref)?;
        let mut view = View::from_words(&self.values[&memref], ty.sizes().map(<[_]>::len));
        self.use_known(&mut view.sizes, ty.sizes().unwrap_or_default());
        if let Some(layout) = ty.strided() {
            self.use_known(&mut view.strides, &layout.strides);
            if let Some(offset) = layout.offset {
                view.offset = self.word(offset);
            }
        }
        Ok(view)
    }

    /// Replaces each word by a constant, where its number is known.
    fn use_known(&mut self, words: &mut [clif::Value], known: &[Option<i64>]) {
        for (word, known) in words.iter_mut().zip(known) {
            if let Some(number) = known {
                *word = self.word(*number);
            }
        }
    }

    /// The address of a cell, after checking that it can be read, or written.
    fn address(&mut self, memref: Value, subscripts: &[clif::Value], writes: bool) -> Result<clif::Value> {
        let (ty, element) = self.memref_type(memref)?;
        let view = self.view(memref)?;
        let number =
            self.unit.runtime.borrow_mut().heap.number_of(&element).map_err(|fault| Error::new(fault.to_string()))?;
        let origin = self.unit.runtime.borrow().heap.origin();

        // Where nothing is freed the record cannot change, so Cranelift may read it once, outside any loop.
        let mut flags = MemFlagsData::trusted();
        if !self.unit.effects.may_free[self.number] {
            flags = flags.with_readonly().with_can_move();
        }
        let [origin, number, none] = [origin, number, 0].map(|number| self.word(number));
        let record = self.builder.ins().iadd(view.record, origin);
        let fields = [Record::KEY, Record::START, if writes { Record::WRITABLE } else { Record::READABLE }];
        let [key, start, length] = fields.map(|field| self.builder.ins().load(types::I64, flags, record, field));
        let expected = self.builder.ins().iadd(view.ticket, number);
        let is_live = self.builder.ins().icmp(IntCC::Equal, key, expected);
        let length = self.builder.ins().select(is_live, length, none);

        let mut conditions = Vec::new();
        let mut cell = view.offset;
        if let ([subscript], [size], None) = (subscripts, &view.sizes[..], ty.layout()) {
            cell = *subscript;
            let limit = self.builder.ins().umin(*size, length);
            conditions.push(self.builder.ins().icmp(IntCC::UnsignedLessThan, cell, limit));
        } else {
            for ((&subscript, &size), &stride) in subscripts.iter().zip(&view.sizes).zip(&view.strides) {
                conditions.push(self.builder.ins().icmp(IntCC::UnsignedLessThan, subscript, size));
                let step = self.builder.ins().imul(subscript, stride);
                cell = self.builder.ins().iadd(cell, step);
            }
            conditions.push(self.builder.ins().icmp(IntCC::UnsignedLessThan, cell, length));
        }
        self.require(
            &conditions,
            &[&[view.ticket, cell], subscripts, &view.sizes].concat(),
            move |runtime, details| describe_access(runtime, details, writes),
        );
        let size = self.word(element.size() as i64);
        let offset = self.builder.ins().imul(cell, size);
        Ok(self.builder.ins().iadd(start, offset))
    }

    /// The addresses of what a load or store of `value` touches, with the layout at each. `place` is a memref and its
    /// subscripts.
    fn addresses(
        &mut self,
        place: &[Value],
        value: Value,
        writes: bool,
    ) -> Result<Option<(Vec<clif::Value>, Rc<Layout>)>> {
        let (_, element) = self.memref_type(place[0])?;
        let first = self.pieces_of(place[1..].iter().copied());
        let (shape, count) = match self.layout(value) {
            layout if layout == *element => return Ok(Some((vec![self.address(place[0], &first, writes)?], element))),
            Layout::Vector(lane, shape) if Layout::Scalar(lane) == *element && shape.len() <= first.len() => {
                (shape.clone(), shape.iter().product())
            }
            _ => return Ok(None),
        };
        let mut addresses = Vec::new();
        for mut rest in 0..count {
            // The dimensions of a vector are the buffer's last ones.
            let mut subscripts = first.clone();
            for (subscript, size) in subscripts.iter_mut().rev().zip(shape.iter().rev()) {
                let step = self.word((rest % size) as i64);
                *subscript = self.builder.ins().iadd(*subscript, step);
                rest /= size;
            }
            addresses.push(self.address(place[0], &subscripts, writes)?);
        }
        Ok(Some((addresses, element)))
    }

    /// Holds a stack buffer in registers, if it is one cell that is only loaded and stored. Says whether it does.
    pub fn promote(&mut self, alloca: StmtRef<'_>) -> bool {
        let Ok(buffer) = alloca.single_result() else { return false };
        let Ok((ty, element)) = self.memref_type(buffer) else { return false };
        let is_first = |subscripts: &[Value]| {
            subscripts
                .iter()
                .all(|&index| self.ir.constant(index).is_some_and(|known| known.datum().as_i64() == Some(0)))
        };
        let is_plain_access = |user: StmtRef<'_>| {
            user.cast().is_some_and(|load: Load| is_first(&load.indices))
                || user.cast().is_some_and(|store: Store| store.value != buffer && is_first(&store.indices))
        };
        let is_one_cell =
            ty.layout().is_none() && ty.sizes().is_some_and(|sizes| sizes.iter().all(|&size| size == Some(1)));
        if !is_one_cell || !self.ir.uses(buffer).all(|user| is_plain_access(user.stmt)) {
            return false;
        }
        let variables = element.pieces().into_iter().map(|piece| self.builder.declare_var(piece)).collect();
        self.variables.insert(buffer, variables);
        true
    }

    /// Sets the registers of a promoted buffer.
    fn assign(&mut self, buffer: Value, pieces: &[clif::Value]) {
        for (&variable, &piece) in self.variables[&buffer].iter().zip(pieces) {
            self.builder.def_var(variable, piece);
        }
    }

    /// A statement of `memref` or `vector` with no boxed value. `None` if it must call its meaning.
    pub fn memory(&mut self, stmt: StmtRef<'_>, opcode: &str) -> Result<Option<Pieces>> {
        let operands: Vec<Value> = stmt.operands().collect();
        let pieces = match (opcode, stmt.single_result()) {
            ("memref.alloca", Ok(buffer)) if self.variables.contains_key(&buffer) => {
                let (_, element) = self.memref_type(buffer)?;
                let zeros = self.zeros(&element.pieces());
                self.assign(buffer, &zeros);
                Vec::new()
            }
            ("memref.load", _) if let Some(variables) = self.variables.get(&operands[0]) => {
                variables.iter().map(|&variable| self.builder.use_var(variable)).collect()
            }
            ("memref.store", _) if self.variables.contains_key(&operands[1]) => {
                self.assign(operands[1], &self.pieces_of([operands[0]]));
                Vec::new()
            }
            ("memref.load" | "vector.load", Ok(result)) => {
                let Some((addresses, cell)) = self.addresses(&operands, result, false)? else { return Ok(None) };
                addresses
                    .into_iter()
                    .flat_map(|address| load_pieces(self.builder, address, 0, &cell.pieces()))
                    .collect()
            }
            ("memref.store" | "vector.store", _) => {
                let Some((addresses, cell)) = self.addresses(&operands[1..], operands[0], true)? else {
                    return Ok(None);
                };
                for (address, pieces) in
                    addresses.into_iter().zip(self.values[&operands[0]].chunks(cell.pieces().len()))
                {
                    store_pieces(self.builder, address, pieces);
                }
                Vec::new()
            }
            ("memref.alloc" | "memref.alloca", Ok(result)) => {
                self.allocate(&operands, result, opcode == "memref.alloca")?
            }
            ("memref.dealloc", _) => {
                let ticket = self.view(operands[0])?.ticket;
                self.ask_host(&[ticket], &[], |runtime, input, _| match words(input).next() {
                    Some(0) | None => Err(Fault::undefined("the memref is poison")),
                    Some(ticket) if runtime.heap.free(ticket) => Ok(()),
                    Some(_) => Err(Fault::undefined("the buffer is freed twice")),
                })
            }
            ("memref.rank", _) => {
                let view = self.view(operands[0])?;
                vec![self.rank(&view)]
            }
            ("memref.dim", _) => vec![self.dim(operands[0], operands[1])?],
            ("memref.cast" | "memref.memory_space_cast", Ok(result)) => {
                let view = self.view(operands[0])?;
                self.retype(view, result)?
            }
            (_, Ok(result)) if let Some(cast) = stmt.cast::<ReinterpretCast>() => {
                let view = View {
                    offset: self.entries(&cast.static_offsets, &cast.offsets)[0],
                    rank: None,
                    sizes: self.entries(&cast.static_sizes, &cast.sizes),
                    strides: self.entries(&cast.static_strides, &cast.strides),
                    ..self.view(cast.source)?
                };
                self.retype(view, result)?
            }
            ("memref.extract_strided_metadata", _) => {
                let view = self.view(operands[0])?;
                let base = vec![view.record, view.ticket, self.word(0)];
                let mut results = vec![base, vec![view.offset]];
                results.extend(view.sizes.iter().chain(&view.strides).map(|&number| vec![number]));
                return Ok(Some(results));
            }
            _ => return Ok(None),
        };
        Ok(Some(vec![pieces]))
    }

    fn entries(&mut self, list: &StaticList, dynamic: &[Value]) -> Vec<clif::Value> {
        let mut dynamic = self.pieces_of(dynamic.iter().copied()).into_iter();
        list.entries().filter_map(|entry| entry.map(|number| self.word(number)).or_else(|| dynamic.next())).collect()
    }

    fn rank(&mut self, view: &View) -> clif::Value {
        view.rank.unwrap_or_else(|| self.word(view.sizes.len() as i64))
    }

    fn dim(&mut self, memref: Value, dim: Value) -> Result<clif::Value> {
        let view = self.view(memref)?;
        if view.rank.is_none()
            && let Some(known) = self.ir.constant(dim).and_then(|known| known.datum().as_i64())
            && let Ok(position) = usize::try_from(known)
            && let Some(&size) = view.sizes.get(position)
        {
            return Ok(size);
        }
        let dim = self.values[&dim][0];
        let rank = self.rank(&view);
        let exists = self.builder.ins().icmp(IntCC::UnsignedLessThan, dim, rank);
        self.require(&[exists], &[dim], |_, details| Fault::undefined(format!("there is no dimension {}", details[0])));
        let mut chosen = self.word(0);
        for (position, &size) in view.sizes.iter().enumerate() {
            let is_meant = self.compare_with(IntCC::Equal, dim, position as u128);
            chosen = self.builder.ins().select(is_meant, size, chosen);
        }
        Ok(chosen)
    }

    /// The pieces of `view` as the value `result`, whose type must admit its sizes.
    fn retype(&mut self, mut view: View, result: Value) -> Result<Vec<clif::Value>> {
        let (ty, _) = self.memref_type(result)?;
        let [rank, zero] = [self.rank(&view), self.word(0)];
        let too_many =
            || Error::new(format!("in the JIT an unranked memref has at most {MOST_UNRANKED_DIMS} dimensions"));
        let Some(declared) = ty.sizes() else {
            return Ok(view.into_unranked(rank, zero).ok_or_else(|| too_many().at(self.location.clone()))?.to_words());
        };
        view.rank = None;
        view.sizes.resize(declared.len(), zero);
        view.strides.resize(declared.len(), zero);
        let mut conditions = vec![self.compare_with(IntCC::Equal, rank, declared.len() as u128)];
        for (&size, declared) in view.sizes.iter().zip(declared) {
            conditions.push(match declared {
                Some(declared) => self.compare_with(IntCC::Equal, size, *declared as u128),
                None => self.compare_with(IntCC::SignedGreaterThanOrEqual, size, 0),
            });
        }
        let ty = ty.clone();
        self.require(&conditions, &view.sizes, move |_, sizes| {
            Fault::undefined(format!("the sizes {sizes:?} are not those of a `memref{ty}`"))
        });
        Ok(view.to_words())
    }

    /// `operands` are the dynamic sizes, and then the symbols of the layout.
    fn allocate(&mut self, operands: &[Value], result: Value, is_on_stack: bool) -> Result<Vec<clif::Value>> {
        let (ty, element) = self.memref_type(result)?;
        let ty = ty.clone();
        let output = self.layout(result).pieces();
        Ok(self.ask_host(&self.pieces_of(operands.iter().copied()), &output, move |runtime, input, output| {
            let mut given = words(input);
            let sizes: Vec<i64> =
                ty.sizes().into_iter().flatten().filter_map(|size| size.or_else(|| given.next())).collect();
            // The interpreter's buffers take no memory until they are written, so one of them can say how this is laid
            // out.
            let window = Window::allocate(&ty, sizes, &Vec::from_iter(given), Datum::Poison)?;
            let first = runtime.heap.allocate(window.buffer().length(), &element)?;
            if is_on_stack {
                runtime.frame.stack_buffers.push(first.ticket);
            }
            Descriptor::of_window(&window, first).encode(Some(window.sizes().len()), output);
            Ok(())
        }))
    }
}
