//! How compiled code holds a value: as machine values, its *pieces*. In memory they follow one another with no padding.

use std::rc::Rc;

use cranelift_codegen::ir::{self as clif, types};
use kirin_core::{Datum, Float, FloatFormat, Int, Type, UNSIGNED};
use kirin_dialects::by_meaning::lowered_type;
use kirin_dialects::memref::{MemRef, Window};

/// A number or a vector that would have more pieces is boxed.
const MOST_PIECES: u64 = 256;

/// An unranked memref has room for this many dimensions.
pub const MOST_UNRANKED_DIMS: usize = 8;

/// An integer of this width, or a float. The bits of a piece above the width are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Int(u32),
    Float(FloatFormat),
}

impl Lane {
    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Float(format) => format.width(),
        }
    }

    /// The type of its pieces. A float that the machine has no arithmetic for is held as its bits.
    pub fn piece(self) -> clif::Type {
        match (self, self.width()) {
            (Self::Float(FloatFormat::F32), _) => types::F32,
            (Self::Float(FloatFormat::F64), _) => types::F64,
            (_, ..=8) => types::I8,
            (_, ..=16) => types::I16,
            (_, ..=32) => types::I32,
            (_, 65..=128) => types::I128,
            _ => types::I64,
        }
    }

    pub fn piece_count(self) -> usize {
        self.width().div_ceil(self.piece().bits()).max(1) as usize
    }

    pub fn size(self) -> usize {
        self.piece_count() * self.piece().bytes() as usize
    }

    pub fn decode(self, bytes: &[u8]) -> Datum {
        let mut bits = Int::from_bits(self.width(), little_endian(&bytes[..bytes.len().min(16)]));
        for (position, chunk) in (0..).zip(bytes.chunks(16)).skip(1) {
            bits = bits | Int::from_bits(self.width(), little_endian(chunk)).shift_left(128 * position);
        }
        match self {
            Self::Int(_) => bits.into(),
            Self::Float(format) => Float::with_bits(format, &bits).into(),
        }
    }

    /// Poison becomes zero. `None` if `datum` is no such number.
    pub fn encode(self, datum: &Datum, bytes: &mut [u8]) -> Option<()> {
        if datum.is_poison() {
            bytes.fill(0);
            return Some(());
        }
        let bits = datum.to_bits().filter(|bits| bits.width() == self.width())?;
        for (position, chunk) in (0..).zip(bytes.chunks_mut(16)) {
            let part = if self.width() <= 128 {
                bits.to_u128()
            } else {
                bits.shift_right_unsigned(128 * position).resize(128, UNSIGNED).to_u128()
            };
            chunk.copy_from_slice(&part?.to_le_bytes()[..chunk.len()]);
        }
        Some(())
    }
}

/// The number that up to 16 bytes hold.
pub fn little_endian(bytes: &[u8]) -> u128 {
    let mut all = [0; 16];
    all[..bytes.len()].copy_from_slice(bytes);
    u128::from_le_bytes(all)
}

pub fn words(bytes: &[u8]) -> impl Iterator<Item = i64> {
    bytes.chunks(8).map(|word| little_endian(word) as i64)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    Scalar(Lane),
    /// Lane by lane, with this shape.
    Vector(Lane, Vec<u64>),
    /// The words of a [`Descriptor`], with this rank if the type has one, for cells of this layout.
    MemRef(Option<usize>, Rc<Layout>),
    /// No piece: the value is a `Datum` in the runtime's frame, and only meanings compute on it.
    Boxed,
}

impl Layout {
    pub fn of(ty: &Type) -> Self {
        let ty = lowered_type(ty);
        if let Some(memref) = ty.downcast_ref::<MemRef>() {
            return match Self::of(memref.element()) {
                Self::Boxed => Self::Boxed,
                element => Self::MemRef(memref.sizes().map(<[_]>::len), Rc::new(element)),
            };
        }
        let lane = match (ty.element().float_format(), ty.element().int_width()) {
            (Some(format), _) => Lane::Float(format),
            (_, Some(width)) => Lane::Int(width),
            _ => return Self::Boxed,
        };
        let fits = |lanes: u64| (1..=MOST_PIECES).contains(&lanes.saturating_mul(lane.piece_count() as u64));
        match ty.static_shape().zip(ty.lane_count()) {
            _ if !ty.is_shaped() && fits(1) => Self::Scalar(lane),
            Some((shape, count)) if ty.is_vector() && fits(count) => Self::Vector(lane, shape),
            _ => Self::Boxed,
        }
    }

    /// The lanes of a scalar or a vector, and how many there are.
    pub fn lanes(&self) -> Option<(Lane, usize)> {
        match self {
            Self::Scalar(lane) => Some((*lane, 1)),
            Self::Vector(lane, shape) => Some((*lane, shape.iter().product::<u64>() as usize)),
            _ => None,
        }
    }

    pub fn pieces(&self) -> Vec<clif::Type> {
        match (self, self.lanes()) {
            (_, Some((lane, count))) => vec![lane.piece(); count * lane.piece_count()],
            (Self::MemRef(rank, _), _) => vec![types::I64; Descriptor::<i64>::word_count(*rank)],
            _ => Vec::new(),
        }
    }

    pub fn size(&self) -> usize {
        match (self, self.lanes()) {
            (_, Some((lane, count))) => count * lane.size(),
            (Self::MemRef(rank, _), _) => 8 * Descriptor::<i64>::word_count(*rank),
            _ => 0,
        }
    }
}

/// A memref, as numbers or as values of compiled code. Only its first two words matter to safety, and all zeros are
/// poison.
#[derive(Clone, Debug)]
pub struct Descriptor<W> {
    /// Where the heap's record of its buffer is.
    pub record: W,
    /// Which of the buffers that have had that record.
    pub ticket: W,
    pub offset: W,
    /// If the type does not say it. There is then room for [`MOST_UNRANKED_DIMS`].
    pub rank: Option<W>,
    pub sizes: Vec<W>,
    pub strides: Vec<W>,
}

impl<W: Copy> Descriptor<W> {
    fn word_count(rank: Option<usize>) -> usize {
        3 + rank.map_or(1 + 2 * MOST_UNRANKED_DIMS, |rank| 2 * rank)
    }

    pub fn from_words(words: &[W], rank: Option<usize>) -> Self {
        let dims = &words[if rank.is_some() { 3 } else { 4 }..];
        let (sizes, strides) = dims.split_at(dims.len() / 2);
        Self {
            record: words[0],
            ticket: words[1],
            offset: words[2],
            rank: rank.is_none().then(|| words[3]),
            sizes: sizes.to_vec(),
            strides: strides.to_vec(),
        }
    }

    pub fn to_words(&self) -> Vec<W> {
        [&[self.record, self.ticket, self.offset], self.rank.as_slice(), &self.sizes, &self.strides].concat()
    }

    /// The same as an unranked memref, whose rank is `rank`.
    pub fn into_unranked(mut self, rank: W, zero: W) -> Option<Self> {
        if self.sizes.len() > MOST_UNRANKED_DIMS {
            return None;
        }
        self.sizes.resize(MOST_UNRANKED_DIMS, zero);
        self.strides.resize(MOST_UNRANKED_DIMS, zero);
        Some(Self { rank: Some(rank), ..self })
    }
}

impl Descriptor<i64> {
    /// The view that `window` is, of the buffer whose first cell is `first`.
    pub fn of_window(window: &Window, first: Self) -> Self {
        Self { offset: window.offset(), sizes: window.sizes().to_vec(), strides: window.strides().to_vec(), ..first }
    }

    pub fn decode(bytes: &[u8], rank: Option<usize>) -> Self {
        let mut descriptor = Self::from_words(&Vec::from_iter(words(bytes)), rank);
        if let Some(rank) = descriptor.rank.take() {
            descriptor.sizes.truncate(rank as usize);
            descriptor.strides.truncate(rank as usize);
        }
        descriptor
    }

    /// `None` if it does not have this rank.
    pub fn encode(self, rank: Option<usize>, bytes: &mut [u8]) -> Option<()> {
        let own_rank = self.sizes.len();
        let descriptor = match rank {
            Some(rank) => (rank == own_rank).then_some(self)?,
            None => self.into_unranked(own_rank as i64, 0)?,
        };
        for (word, chunk) in descriptor.to_words().into_iter().zip(bytes.chunks_mut(8)) {
            chunk.copy_from_slice(&word.to_le_bytes());
        }
        Some(())
    }
}
