//! Values of compiled code as the interpreter has them, and back.
//!
//! A buffer is copied. The copy and the original are a pair, so that memrefs which share a buffer on one side share one
//! on the other, and changes can be carried back.

use std::rc::Rc;

use kirin_core::meaning::Fault;
use kirin_core::memory::Buffer;
use kirin_core::{Datum, FromDatum};
use kirin_dialects::memref::Window;
use rustc_hash::FxHashMap;

use crate::heap::Heap;
use crate::layout::{Descriptor, Layout};

#[derive(Default)]
pub struct Mirror {
    /// By ticket.
    buffers: FxHashMap<i64, Buffer>,
    #[allow(clippy::mutable_key_type, reason = "a buffer is hashed by its address")]
    descriptors: FxHashMap<Buffer, Descriptor<i64>>,
    /// The tickets, in the order in which their pairs were made.
    order: Vec<i64>,
}

fn is_freed(buffer: &Buffer) -> bool {
    buffer.length() > 0 && buffer.read(0).is_err()
}

fn ill_typed() -> Fault {
    Fault::unsupported("a value is not of its type")
}

impl Mirror {
    fn pair(&mut self, descriptor: &Descriptor<i64>, buffer: &Buffer) {
        self.buffers.insert(descriptor.ticket, buffer.clone());
        self.descriptors.insert(buffer.clone(), descriptor.clone());
        self.order.push(descriptor.ticket);
    }

    /// The value in `bytes`. `layout` is not boxed.
    pub fn decode(&mut self, heap: &Heap, layout: &Layout, bytes: &[u8]) -> Result<Datum, Fault> {
        Ok(match layout {
            Layout::Scalar(lane) => lane.decode(bytes),
            Layout::Vector(lane, shape) => {
                Datum::from_lanes(shape.clone(), bytes.chunks(lane.size()).map(|bytes| lane.decode(bytes)).collect())
            }
            Layout::MemRef(rank, _) => {
                let descriptor = Descriptor::decode(bytes, *rank);
                if descriptor.ticket == 0 {
                    return Ok(Datum::Poison);
                }
                if !self.buffers.contains_key(&descriptor.ticket) {
                    // A freed buffer gets one cell, so that its copy is seen to be freed too.
                    let length = heap.get(descriptor.ticket).map_or(1, |allocation| allocation.length());
                    self.pair(&descriptor, &Buffer::new(length));
                    self.copy_out(heap, descriptor.ticket)?;
                }
                let dims = descriptor.sizes.into_iter().zip(descriptor.strides);
                Window::new(self.buffers[&descriptor.ticket].clone(), descriptor.offset, dims).into()
            }
            Layout::Boxed => return Err(ill_typed()),
        })
    }

    /// Writes `datum` to `bytes`, with zeros for poison. `layout` is not boxed.
    pub fn encode(&mut self, heap: &mut Heap, layout: &Layout, datum: &Datum, bytes: &mut [u8]) -> Result<(), Fault> {
        match layout {
            Layout::Scalar(lane) => lane.encode(datum, bytes).ok_or_else(ill_typed),
            Layout::Vector(lane, shape) if datum.shape().is_none_or(|own| own == shape) => {
                let mut lanes = bytes.chunks_mut(lane.size()).enumerate();
                lanes.try_for_each(|(index, bytes)| lane.encode(datum.lane(index), bytes)).ok_or_else(ill_typed)
            }
            Layout::MemRef(..) if datum.is_poison() => {
                bytes.fill(0);
                Ok(())
            }
            Layout::MemRef(rank, element) => {
                let window = Window::from_datum(datum).ok_or_else(ill_typed)?;
                let first = self.descriptor(heap, window.buffer(), element)?;
                Descriptor::of_window(&window, first).encode(*rank, bytes).ok_or_else(ill_typed)
            }
            _ => Err(ill_typed()),
        }
    }

    fn descriptor(&mut self, heap: &mut Heap, buffer: &Buffer, element: &Rc<Layout>) -> Result<Descriptor<i64>, Fault> {
        if let Some(known) = self.descriptors.get(buffer) {
            return Ok(known.clone());
        }
        let descriptor = heap.allocate(buffer.length(), element)?;
        self.pair(&descriptor, buffer);
        self.copy_in(heap, descriptor.ticket)?;
        Ok(descriptor)
    }

    /// Carries what compiled code has done to its buffers over to the interpreter's.
    pub fn update_buffers(&mut self, heap: &Heap) -> Result<(), Fault> {
        self.order.clone().into_iter().try_for_each(|ticket| self.copy_out(heap, ticket))
    }

    /// The other direction.
    pub fn update_heap(&mut self, heap: &mut Heap) -> Result<(), Fault> {
        self.order.clone().into_iter().try_for_each(|ticket| self.copy_in(heap, ticket))
    }

    fn copy_out(&mut self, heap: &Heap, ticket: i64) -> Result<(), Fault> {
        let buffer = self.buffers[&ticket].clone();
        let Ok(allocation) = heap.get(ticket) else {
            _ = buffer.free();
            return Ok(());
        };
        let mut bytes = vec![0; allocation.element.size()];
        for index in 0..allocation.length() {
            allocation.cells.read(index as usize * bytes.len(), &mut bytes);
            buffer.write(index.into(), self.decode(heap, &allocation.element, &bytes)?)?;
        }
        Ok(())
    }

    fn copy_in(&mut self, heap: &mut Heap, ticket: i64) -> Result<(), Fault> {
        let buffer = self.buffers[&ticket].clone();
        if is_freed(&buffer) {
            heap.free(ticket);
        }
        let Ok(allocation) = heap.get(ticket) else { return Ok(()) };
        let cells = allocation.cells.clone();
        let element = allocation.element.clone();
        let [mut old, mut new] = [(); 2].map(|()| vec![0; element.size()]);
        for index in 0..buffer.length() {
            self.encode(heap, &element, &buffer.read(index.into())?, &mut new)?;
            let offset = index as usize * new.len();
            cells.read(offset, &mut old);
            if old != new {
                if !cells.is_writable() {
                    return Err(read_only());
                }
                cells.write(offset, &new);
            }
        }
        Ok(())
    }
}

pub fn read_only() -> Fault {
    Fault::undefined("the buffer is a slice that is lent for reading only")
}
