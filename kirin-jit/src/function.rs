//! A compiled function, and the passing of arguments and results.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;

use kirin_core::interp::Failure;
use kirin_core::meaning::Fault;
use kirin_core::{Datum, Location, Type};
use kirin_dialects::memref::MemRef;
use kirin_native::Definition;

use crate::compile::Compiled;
use crate::layout::{Descriptor, Layout};
use crate::mirror::Mirror;
use crate::runtime::{Runtime, out_of_fuel};
use crate::values::{Argument, Passed, Reader, Results};

/// The most stack that a run may take.
const MOST_STACK: usize = 1 << 30;

#[derive(Clone, Copy)]
pub struct Limits {
    pub fuel: u64,
    pub max_depth: usize,
}

/// A function in machine code, with the signature `S`.
pub struct Function<S> {
    entry: Entry,
    signature: PhantomData<S>,
}

impl<S> std::fmt::Debug for Function<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Function").finish_non_exhaustive()
    }
}

impl<S> Function<S> {
    pub(crate) fn new(entry: Entry) -> Self {
        Self { entry, signature: PhantomData }
    }
}

/// In place of a signature: the function takes and gives the interpreter's values.
#[derive(Clone, Copy, Debug)]
pub struct Dynamic;

impl Function<Dynamic> {
    /// Runs it, as [`Interpreter::call`](kirin_core::interp::Interpreter::call) does. Buffers are copied in and out,
    /// and poison becomes some value.
    pub fn call(&self, arguments: impl IntoIterator<Item = Datum>) -> Result<Vec<Datum>, Failure> {
        self.entry.call_on_data(arguments.into_iter().collect())
    }
}

macro_rules! call {
    ($($ty:ident)*) => {
        impl<R: Results, $($ty),*> Function<fn($($ty),*) -> R> {
            /// Runs it. Slices are lent, not copied.
            #[allow(non_snake_case, clippy::too_many_arguments)]
            pub fn call(&self, $($ty: impl Argument<$ty>),*) -> Result<R, Failure> {
                self.entry.call(&[$($ty.pass()),*])
            }
        }
    };
}

for_each_arity!(call);

pub struct Entry {
    compiled: Compiled,
    runtime: Rc<RefCell<Runtime>>,
    limits: Limits,
    location: Location,
    input_types: Vec<Type>,
    inputs: Vec<Layout>,
    results: Vec<Layout>,
}

/// Ends a run, however it is left.
struct Run<'a> {
    runtime: &'a RefCell<Runtime>,
    last_older_ticket: i64,
    /// The tickets of the slices.
    lent: Vec<i64>,
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        let mut runtime = self.runtime.borrow_mut();
        for &ticket in &self.lent {
            runtime.heap.free(ticket);
        }
        runtime.end_run(self.last_older_ticket);
    }
}

impl Entry {
    pub fn new(compiled: Compiled, definition: &Definition<'_>, runtime: Rc<RefCell<Runtime>>, limits: Limits) -> Self {
        let (input_types, result_types) =
            definition.function.clone().map(|function| (function.inputs, function.results)).unwrap_or_default();
        let [inputs, results] = [&input_types, &result_types].map(|types| types.iter().map(Layout::of).collect());
        Self { compiled, runtime, limits, location: definition.stmt.location(), input_types, inputs, results }
    }

    fn failure(&self, fault: Fault) -> Failure {
        Failure::new(fault, vec![self.location.clone()])
    }

    fn start(&self) -> Result<Run<'_>, Failure> {
        match self.runtime.try_borrow_mut() {
            Ok(runtime) => {
                Ok(Run { runtime: &self.runtime, last_older_ticket: runtime.heap.last_ticket(), lent: Vec::new() })
            }
            Err(_) => Err(self
                .failure(Fault::unsupported("a bound closure cannot call a function of the JIT that is running it"))),
        }
    }

    /// Runs the code on the arguments in `area`, and leaves its results there.
    fn run(&self, area: &mut [u8]) -> Result<(), Failure> {
        let Compiled { code, entry, .. } = &self.compiled;
        let depth = self.limits.max_depth.min(MOST_STACK / code.frame_size).max(1);
        self.runtime.borrow_mut().max_depth = depth;
        if code.run(*entry, i64::try_from(self.limits.fuel).unwrap_or(i64::MAX), depth, area) >= 0 {
            return Ok(());
        }
        let mut runtime = self.runtime.borrow_mut();
        Err(match runtime.fault.take() {
            Some(fault) => Failure::new(fault, std::mem::take(&mut runtime.trace)),
            None => self.failure(out_of_fuel()),
        })
    }

    /// The signature is checked by now.
    fn call<R: Results>(&self, arguments: &[Passed<'_>]) -> Result<R, Failure> {
        let mut run = self.start()?;
        let mut area = vec![0; self.compiled.area_size];
        let mut rest = &mut area[..];
        for ((argument, layout), ty) in arguments.iter().zip(&self.inputs).zip(&self.input_types) {
            let bytes = rest.split_off_mut(..layout.size()).unwrap_or_default();
            match (argument, layout) {
                (Passed::Bits(bits), Layout::Scalar(_)) => bytes.copy_from_slice(&bits.to_le_bytes()[..layout.size()]),
                (Passed::Slice(loan, sizes), Layout::MemRef(rank, element)) => {
                    let adopted = self.runtime.borrow_mut().heap.adopt(loan.cells.clone(), element);
                    let first = adopted.map_err(|fault| self.failure(fault))?;
                    run.lent.push(first.ticket);
                    let count = loan.cells.size() / element.size();
                    let sizes = sizes.as_deref();
                    let encoded = row_major(first, ty, count, sizes).and_then(|view| view.encode(*rank, bytes));
                    if encoded.is_none() {
                        return Err(self.failure(misfit(count, sizes, ty)));
                    }
                }
                _ => return Err(self.failure(Fault::unsupported("an argument is not of its type"))),
            }
        }
        self.run(&mut area)?;
        let results =
            R::read_all(&mut Reader { heap: &self.runtime.borrow().heap, layouts: &self.results, bytes: &area });
        results.map_err(|fault| self.failure(fault))
    }

    fn call_on_data(&self, arguments: Vec<Datum>) -> Result<Vec<Datum>, Failure> {
        let _run = self.start()?;
        let mut area = vec![0; self.compiled.area_size];
        let mut mirror = Mirror::default();
        self.write_data(arguments, &mut mirror, &mut area).map_err(|fault| self.failure(fault))?;
        let outcome = self.run(&mut area);
        // What a run wrote before it failed is seen too.
        mirror.update_buffers(&self.runtime.borrow().heap).map_err(|fault| self.failure(fault))?;
        outcome?;
        self.read_data(&mut mirror, &area).map_err(|fault| self.failure(fault))
    }

    fn write_data(&self, arguments: Vec<Datum>, mirror: &mut Mirror, mut area: &mut [u8]) -> Result<(), Fault> {
        if arguments.len() != self.inputs.len() {
            return Err(Fault::unsupported(format!(
                "the function takes {} arguments, but is given {}",
                self.inputs.len(),
                arguments.len()
            )));
        }
        let mut runtime = self.runtime.borrow_mut();
        for ((argument, layout), ty) in arguments.into_iter().zip(&self.inputs).zip(&self.input_types) {
            if !ty.holds(&argument) {
                return Err(Fault::unsupported(format!("the argument {argument} is no `{ty}`")));
            }
            match layout {
                Layout::Boxed => runtime.passed.push(argument),
                _ => mirror.encode(
                    &mut runtime.heap,
                    layout,
                    &argument,
                    area.split_off_mut(..layout.size()).unwrap_or_default(),
                )?,
            }
        }
        Ok(())
    }

    fn read_data(&self, mirror: &mut Mirror, mut area: &[u8]) -> Result<Vec<Datum>, Fault> {
        let mut runtime = self.runtime.borrow_mut();
        let mut boxed = std::mem::take(&mut runtime.passed).into_iter();
        let read = |layout: &Layout| match layout {
            Layout::Boxed => Ok(boxed.next().unwrap_or_default()),
            _ => mirror.decode(&runtime.heap, layout, area.split_off(..layout.size()).unwrap_or_default()),
        };
        self.results.iter().map(read).collect()
    }
}

fn misfit(count: usize, sizes: Option<&[usize]>, ty: &Type) -> Fault {
    let how = match sizes {
        Some(sizes) => format!(", with the sizes {sizes:?},"),
        None => String::new(),
    };
    Fault::unsupported(format!("a slice of {count} cells{how} cannot be a `{ty}`"))
}

/// A view of type `ty` of all `count` cells from `first` on. If no sizes are given, one dynamic size is worked out.
fn row_major(first: Descriptor<i64>, ty: &Type, count: usize, given: Option<&[usize]>) -> Option<Descriptor<i64>> {
    let ty = ty.downcast_ref::<MemRef>()?;
    let declared = match ty.sizes() {
        Some(sizes) => sizes.to_vec(),
        None => vec![None; given.map_or(1, <[_]>::len)],
    };
    let sizes: Vec<i64> = match given {
        Some(sizes) => sizes.iter().map(|&size| i64::try_from(size).ok()).collect::<Option<_>>()?,
        None if declared.iter().filter(|size| size.is_none()).count() > 1 => return None,
        None => {
            let fixed = declared.iter().flatten().try_fold(1i64, |product, &size| product.checked_mul(size))?;
            declared.iter().map(|size| size.unwrap_or(count as i64 / fixed.max(1))).collect()
        }
    };
    let mut strides = vec![0; sizes.len()];
    let mut cells = 1i64;
    for dim in (0..sizes.len()).rev() {
        strides[dim] = cells;
        cells = cells.checked_mul(sizes[dim])?;
    }
    let agree = |promised: &[Option<i64>], actual: &[i64]| {
        promised.len() == actual.len()
            && promised.iter().zip(actual).all(|(promised, &actual)| promised.is_none_or(|promised| promised == actual))
    };
    let has_layout = ty.layout().is_none()
        || ty.strided().is_some_and(|layout| agree(&[layout.offset], &[0]) && agree(&layout.strides, &strides));
    (cells == count as i64 && agree(&declared, &sizes) && has_layout).then_some(Descriptor { sizes, strides, ..first })
}
