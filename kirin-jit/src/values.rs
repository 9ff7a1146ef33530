//! The Rust types that can be passed to compiled code, and that it can give back.

use kirin_core::meaning::Fault;
use kirin_core::{FloatFormat, Type};

use crate::heap::Heap;
use crate::layout::{Descriptor, Lane, Layout, little_endian};
use crate::machine::{Loan, Plain};

/// What a Rust type stands for.
#[derive(Clone, Copy, Debug)]
pub struct Expected {
    lane: Lane,
    is_memref: bool,
    name: &'static str,
}

impl Expected {
    fn accepts(&self, ty: &Type) -> bool {
        match Layout::of(ty) {
            Layout::MemRef(_, element) => self.is_memref && *element == Layout::Scalar(self.lane),
            layout => !self.is_memref && layout == Layout::Scalar(self.lane),
        }
    }

    /// Says how `types` differ from what is `expected`, if they do.
    pub fn compare(expected: &[Self], types: &[Type], verb: &str) -> Result<(), String> {
        if expected.len() == types.len() && expected.iter().zip(types).all(|(expected, ty)| expected.accepts(ty)) {
            return Ok(());
        }
        let in_rust =
            expected.iter().map(|own| if own.is_memref { format!("[{}]", own.name) } else { own.name.into() });
        let in_rust = Vec::from_iter(in_rust).join(", ");
        let in_ir = Vec::from_iter(types.iter().map(Type::to_string)).join(", ");
        Err(format!("it {verb} ({in_ir}), but the Rust signature says ({in_rust})"))
    }
}

/// A Rust number that stands for a type of its width: `bool` for `i1`, `i64` or `usize` for `i64` or `index`, and so
/// on. A type with a storage is passed as that.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a number that compiled code can take or give")]
pub trait Scalar: Plain {
    #[doc(hidden)]
    const EXPECTED: Expected;
    #[doc(hidden)]
    fn to_pattern(self) -> u128;
    #[doc(hidden)]
    fn from_pattern(bits: u128) -> Self;
}

macro_rules! scalar {
    ($ty:ident, $lane:expr, $to:expr, $from:expr) => {
        impl Scalar for $ty {
            const EXPECTED: Expected = Expected { lane: $lane, is_memref: false, name: stringify!($ty) };

            fn to_pattern(self) -> u128 {
                $to(self)
            }

            fn from_pattern(bits: u128) -> Self {
                $from(bits)
            }
        }

        impl Argument<$ty> for $ty {
            fn pass<'a>(self) -> Passed<'a> {
                Passed::Bits(self.to_pattern())
            }
        }
    };
    ($($ty:ident)*) => { $(scalar!($ty, Lane::Int($ty::BITS), |number| number as u128, |bits| bits as $ty);)* };
}

scalar!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
scalar!(bool, Lane::Int(1), u128::from, |bits| bits != 0);
scalar!(f32, Lane::Float(FloatFormat::F32), |float: f32| float.to_bits().into(), |bits| f32::from_bits(bits as u32));
scalar!(f64, Lane::Float(FloatFormat::F64), |float: f64| float.to_bits().into(), |bits| f64::from_bits(bits as u64));

/// A parameter in a signature: a number or a slice.
pub trait Parameter {
    const EXPECTED: Expected;
}

impl<T: Scalar> Parameter for T {
    const EXPECTED: Expected = T::EXPECTED;
}

impl<T: Scalar> Parameter for &[T] {
    const EXPECTED: Expected = Expected { is_memref: true, ..T::EXPECTED };
}

impl<T: Scalar> Parameter for &mut [T] {
    const EXPECTED: Expected = <&[T]>::EXPECTED;
}

pub enum Passed<'a> {
    Bits(u128),
    /// With its sizes, if they are given.
    Slice(Loan<'a>, Option<Vec<usize>>),
}

/// What can be passed for a parameter of type `P`.
///
/// A slice may be a reference to a `Vec` or an array too. Its cells are in row-major order. If the memref has several
/// dynamic sizes, pass all its sizes with it: `(&cells, [rows, columns])`.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be passed for a parameter of type `{P}`")]
pub trait Argument<P> {
    #[doc(hidden)]
    fn pass<'a>(self) -> Passed<'a>
    where
        Self: 'a;
}

impl<T: Scalar, S: AsRef<[T]> + ?Sized> Argument<&'static [T]> for &S {
    fn pass<'a>(self) -> Passed<'a>
    where
        Self: 'a,
    {
        Passed::Slice(Loan::shared(self.as_ref()), None)
    }
}

impl<T: Scalar, S: AsMut<[T]> + ?Sized> Argument<&'static mut [T]> for &mut S {
    fn pass<'a>(self) -> Passed<'a>
    where
        Self: 'a,
    {
        Passed::Slice(Loan::exclusive(self.as_mut()), None)
    }
}

macro_rules! with_sizes {
    ($($slice:ty),*) => {$(
        impl<T: Scalar, S: Argument<$slice>, const RANK: usize> Argument<$slice> for (S, [usize; RANK]) {
            fn pass<'a>(self) -> Passed<'a>
            where
                Self: 'a,
            {
                let (slice, sizes) = self;
                match slice.pass() {
                    Passed::Slice(loan, _) => Passed::Slice(loan, Some(sizes.into())),
                    bits => bits,
                }
            }
        }
    )*};
}

with_sizes!(&'static [T], &'static mut [T]);

/// The values that compiled code has written, one after another.
pub struct Reader<'a> {
    pub heap: &'a Heap,
    pub layouts: &'a [Layout],
    pub bytes: &'a [u8],
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(&'a Layout, &'a [u8]), Fault> {
        let next =
            self.layouts.split_off_first().and_then(|layout| Some((layout, self.bytes.split_off(..layout.size())?)));
        next.ok_or_else(|| Fault::unsupported("a value is missing"))
    }
}

/// A value that Rust gets from compiled code: a number, or a `Vec` with a copy of the cells of a memref, in row-major
/// order.
pub trait Owned: Sized + 'static {
    #[doc(hidden)]
    const EXPECTED: Expected;
    #[doc(hidden)]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Fault>;
}

impl<T: Scalar> Owned for T {
    const EXPECTED: Expected = T::EXPECTED;

    fn read(reader: &mut Reader<'_>) -> Result<Self, Fault> {
        let (_, bytes) = reader.next()?;
        Ok(T::from_pattern(little_endian(bytes)))
    }
}

impl<T: Scalar> Owned for Vec<T> {
    const EXPECTED: Expected = <&[T]>::EXPECTED;

    fn read(reader: &mut Reader<'_>) -> Result<Self, Fault> {
        let (Layout::MemRef(rank, _), bytes) = reader.next()? else {
            return Err(Fault::unsupported("a value is no memref"));
        };
        let view = Descriptor::decode(bytes, *rank);
        let allocation = reader.heap.get(view.ticket)?;
        let count = view.sizes.iter().fold(1usize, |count, &size| count.saturating_mul(size as usize));
        let mut cells = Vec::new();
        cells.try_reserve_exact(count).map_err(|_| crate::heap::too_large())?;
        let mut cell = vec![0; allocation.element.size().min(16)];
        for mut rest in 0..count as i64 {
            let mut address = view.offset;
            for (size, stride) in view.sizes.iter().zip(&view.strides).rev() {
                address = address.wrapping_add((rest % size).wrapping_mul(*stride));
                rest /= size;
            }
            if address as u64 >= allocation.length() {
                return Err(Fault::undefined("the view is out of bounds of its buffer"));
            }
            allocation.cells.read(address as usize * cell.len(), &mut cell);
            cells.push(T::from_pattern(little_endian(&cell)));
        }
        Ok(cells)
    }
}

/// The results of a function: `()`, one [`Owned`], or a tuple of them.
#[diagnostic::on_unimplemented(message = "compiled code cannot give `{Self}`")]
pub trait Results: Sized + 'static {
    #[doc(hidden)]
    const ALL_EXPECTED: &'static [Expected];
    #[doc(hidden)]
    fn read_all(reader: &mut Reader<'_>) -> Result<Self, Fault>;
}

impl<T: Owned> Results for T {
    const ALL_EXPECTED: &'static [Expected] = &[T::EXPECTED];

    fn read_all(reader: &mut Reader<'_>) -> Result<Self, Fault> {
        T::read(reader)
    }
}

macro_rules! results {
    ($($ty:ident)*) => {
        impl<$($ty: Owned),*> Results for ($($ty,)*) {
            const ALL_EXPECTED: &'static [Expected] = &[$($ty::EXPECTED),*];

            fn read_all(_reader: &mut Reader<'_>) -> Result<Self, Fault> {
                Ok(($($ty::read(_reader)?,)*))
            }
        }
    };
}

for_each_arity!(results);
