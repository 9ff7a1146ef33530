//! All that is `unsafe`: raw memory, running machine code, and being called by it.
//!
//! It rests on what `compile` promises of its code:
//!
//! 1. The code never traps, and takes no more stack than [`Code::frame_size`] for each call that it may nest.
//! 2. It touches only its own stack slots, the area that it is called with, the records of the heap, and cells that a
//!    record has just shown to be live and in bounds. It writes no cell that is lent for reading, and only 0 or 1 to a
//!    cell of one bit.
//! 3. It calls only its own functions, pure functions of floats, and [`call_host`].

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::rc::Rc;

use cranelift_jit::JITModule;
use cranelift_module::FuncId;

/// Bytes that compiled code has the address of. No reference to them is ever made.
pub struct Cells {
    start: NonNull<u8>,
    /// It becomes 0 when a loan ends.
    size: Cell<usize>,
    is_writable: bool,
    /// How they were allocated, unless they are lent.
    allocation: Option<Layout>,
}

impl Cells {
    /// `None` if there is no memory for them.
    pub fn zeroed(size: usize) -> Option<Self> {
        let layout = Layout::from_size_align(size.max(1), 16).ok()?;
        // SAFETY: the layout's size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        Some(Self { start, size: Cell::new(size), is_writable: true, allocation: Some(layout) })
    }

    pub fn address(&self) -> u64 {
        self.start.as_ptr().expose_provenance() as u64
    }

    pub fn size(&self) -> usize {
        self.size.get()
    }

    pub fn is_writable(&self) -> bool {
        self.is_writable
    }

    fn at(&self, offset: usize, length: usize) -> *mut u8 {
        assert!(offset.checked_add(length).is_some_and(|end| end <= self.size()), "the cells are out of bounds");
        self.start.as_ptr().wrapping_add(offset)
    }

    pub fn read(&self, offset: usize, into: &mut [u8]) {
        // SAFETY: `at` has checked the range. The bytes are initialized, since they were zeroed or are those of `Plain`
        // values, and `into` is a reference, so it is none of them.
        unsafe { self.at(offset, into.len()).copy_to_nonoverlapping(into.as_mut_ptr(), into.len()) }
    }

    /// `bytes` must be a value of the cell's type.
    pub fn write(&self, offset: usize, bytes: &[u8]) {
        assert!(self.is_writable, "the cells are lent for reading");
        // SAFETY: as in `read`; and the cells are our own, or lent exclusively.
        unsafe { self.at(offset, bytes.len()).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }
}

impl Drop for Cells {
    fn drop(&mut self) {
        if let Some(layout) = self.allocation {
            // SAFETY: `zeroed` got this pointer with this layout, and the heap has marked its record dead.
            unsafe { alloc::dealloc(self.start.as_ptr(), layout) }
        }
    }
}

/// A number with no padding, of which every pattern of bits that compiled code writes is a value.
pub trait Plain: Copy + 'static {}

macro_rules! plain {
    ($($ty:ty),*) => { $(impl Plain for $ty {})* };
}

plain!(bool, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f32, f64);

/// A slice that is lent as cells, for as long as this lives.
pub struct Loan<'a> {
    pub cells: Rc<Cells>,
    slice: PhantomData<&'a mut [u8]>,
}

impl<'a> Loan<'a> {
    pub fn shared<T: Plain>(slice: &'a [T]) -> Self {
        Self::new(size_of_val(slice), NonNull::from(slice).cast(), false)
    }

    pub fn exclusive<T: Plain>(slice: &'a mut [T]) -> Self {
        Self::new(size_of_val(slice), NonNull::from(slice).cast(), true)
    }

    fn new(size: usize, start: NonNull<u8>, is_writable: bool) -> Self {
        Self {
            cells: Rc::new(Cells { start, size: Cell::new(size), is_writable, allocation: None }),
            slice: PhantomData,
        }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.cells.size.set(0);
    }
}

/// Something that compiled code asks of Rust. It reads its input, fills its output, and says whether the run goes on.
/// It does not unwind.
pub struct Service {
    pub input_size: usize,
    pub output_size: usize,
    pub serve: Box<Serve>,
}

type Serve = dyn Fn(&[u8], &mut [u8]) -> bool;

/// # Safety
///
/// `area` must hold the service's input, initialized, with room for its output after it.
unsafe extern "C" fn call_host(service: &Service, area: *mut u8) -> u8 {
    // SAFETY: the caller's promise. The two ranges do not overlap, and the output is initialized before it becomes a
    // slice.
    let (input, output) = unsafe {
        let output = area.add(service.input_size);
        output.write_bytes(0, service.output_size);
        (
            std::slice::from_raw_parts(area, service.input_size),
            std::slice::from_raw_parts_mut(output, service.output_size),
        )
    };
    (service.serve)(input, output).into()
}

pub fn address_of_call_host() -> u64 {
    (call_host as *const ()).expose_provenance() as u64
}

/// Machine code, which is freed with this.
pub struct Code {
    pub module: ManuallyDrop<JITModule>,
    /// The code has their addresses.
    pub services: Vec<Rc<Service>>,
    /// The most bytes of stack that one of its functions takes.
    pub frame_size: usize,
}

/// The stack that is kept for meanings and closures.
const HOST_STACK: usize = 1 << 20;

impl Code {
    pub fn new(module: JITModule) -> Self {
        Self { module: ManuallyDrop::new(module), services: Vec::new(), frame_size: 0 }
    }

    /// Runs the finalized function `entry` on a stack with room for `depth` nested calls, and gives the fuel that is
    /// left.
    ///
    /// `area` must be as long as `compile` said, and hold arguments of the function's types.
    pub fn run(&self, entry: FuncId, fuel: i64, depth: usize, area: &mut [u8]) -> i64 {
        type Entry = extern "C" fn(i64, i64, *mut u8) -> i64;
        // SAFETY: an entry has this signature and the platform's convention, and its code lives as long as `self`.
        // Running it is sound by the promises at the top.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(self.module.get_finalized_function(entry)) };
        let stack = (depth + 2) * self.frame_size + HOST_STACK;
        stacker::maybe_grow(stack, stack, || entry(fuel, depth as i64, area.as_mut_ptr()))
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        // SAFETY: the module is not used again. None of its code is running, since `run` borrows `self`, and no address
        // of it is kept.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() }
    }
}
