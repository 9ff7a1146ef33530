//! The types and values that are tried.

pub(super) mod buffers;

use std::borrow::Cow;

use kirin_core::__engine::GroupInternals;
use kirin_core::__prover::TypeInternals;
use kirin_core::text::Parser;
use kirin_core::{
    Attr, Constant, Datum, Dim, Float, FloatFormat, Group, Int, SIGNED, Signedness, Source, Type, UNSIGNED,
};
use rustc_hash::FxHashMap;

use crate::check::choices::Random;
use buffers::bare_buffers;

/// The widest integers of which every value is tried.
pub(in crate::check) const SMALL_WIDTH: u32 = 4;

/// What may follow the name of a user's type that has no samples. Those that it can read are tried.
const USUAL_PARAMETERS: [&str; 9] = ["", "<i32>", "<2>", "<3>", "<4>", "<4xi32>", "<2x3>", "<2x3xi32>", "<4, i32>"];

pub(in crate::check) struct Samples {
    /// The scalar types, the narrowest integers first.
    pub types: Vec<Type>,
    /// Shaped types, whose element type is replaced.
    pub shapes: Vec<Type>,
    /// Whether a user has named the `shapes`, so that no others are tried.
    pub has_chosen_shapes: bool,
    pub most_operands: usize,
    /// How many cases with wide types a subject gets at least.
    pub cases: usize,
    /// For each of `types`: all its values if they are few, and otherwise its edges.
    lanes: FxHashMap<Type, Vec<Datum>>,
    /// See [`bare_buffers`].
    pub bare_buffers: FxHashMap<Type, Type>,
    /// By kind of statement and field.
    pub attributes: Vec<Vec<Vec<Attr>>>,
}

/// The values that `ty` lists, or else the edges of its storage that are values of it.
fn usual_lanes(ty: &Type) -> Vec<Datum> {
    let listed = ty.listed_values();
    if listed.is_empty() { edges(ty.storage()).into_iter().filter(|lane| ty.holds(lane)).collect() } else { listed }
}

/// Whether `ty` lists some of its values, and does not say which other numbers of its storage are values too.
pub(in crate::check) fn is_loosely_stored(ty: &Type) -> bool {
    let edges = edges(ty.storage());
    !ty.lists_all_values()
        && !ty.listed_values().is_empty()
        && !edges.is_empty()
        && edges.iter().all(|edge| ty.holds(edge))
}

/// The type that `text` is, if a dialect of `group` reads it.
pub(in crate::check) fn parse_type(group: &Group, text: &str) -> Option<Type> {
    let source = Source::new("", text);
    let ty = Parser::new(group, &source, ..).ok()?.ty().ok()?;
    (ty.as_opaque().is_none() && ty.to_string().len() + 2 >= text.len()).then_some(ty)
}

/// `width` bits whose top ones lie halfway between two floats of a narrower format, or next to that. A number that is
/// rounded twice goes wrong only there. The format has one of the `widths`, if any are given.
fn near_a_tie(width: u32, widths: &[u32], random: &mut Random) -> Option<Int> {
    let mut formats = FloatFormat::ALL.to_vec();
    formats.retain(|format| format.precision() < width && (widths.is_empty() || widths.contains(&format.width())));
    let below = width - random.pick(&formats)?.precision() - 1;
    let kept = Int::from_bits(width, random.next().into()).shift_left(below + 1) | Int::min_signed(width);
    Some((kept | Int::new(width, 1).shift_left(below)) + Int::new(width, random.below(3) as i128 - 1))
}

/// A float of the sort that `roll`, which is below 8, stands for. `None` asks for an edge instead.
fn random_float(format: FloatFormat, roll: usize, noise: u128, widths: &[u32], random: &mut Random) -> Option<Float> {
    match roll {
        // Many bit patterns of the x87 format are no numbers.
        0 if format == FloatFormat::F80 => Some(Float::new(format, f64::from_bits(noise as u64))),
        0 => Some(Float::from_bits(format, noise)),
        1 => Some(Float::new(format, f64::from(noise as i16) / 8.0)),
        2 | 3 => {
            let tie = near_a_tie(format.precision(), widths, random)?;
            let scale = Float::from_int(format, &Int::min_signed(format.precision()), UNSIGNED);
            Some(Float::from_int(format, &tie, UNSIGNED) / scale)
        }
        _ => None,
    }
}

/// An integer of the sort that `roll`, which is below 8, stands for. `None` asks for an edge instead.
fn random_int(
    width: u32,
    roll: usize,
    noise: u128,
    others: &[Datum],
    widths: &[u32],
    random: &mut Random,
) -> Option<Int> {
    if roll > 5 {
        return None;
    }
    if roll == 5 {
        return Some(near_a_tie(width - 1, widths, random)?.resize(width, UNSIGNED));
    }
    let one = Int::new(width, 1);
    let nudge = Int::new(width, random.below(3) as i128 - 1);
    let other = random.pick(others).and_then(Datum::as_int).map(|other| other.resize(width, SIGNED));
    Some(match (roll, other) {
        (0, _) => Int::from_bits(width, noise),
        // Near a width, or twice that.
        (1, _) => one.like((*random.pick(widths).unwrap_or(&width) << random.below(2)).into()) + nudge,
        // Near another value, or its negation.
        (2 | 3, Some(other)) => (if random.one_in(2) { -other } else { other }) + nudge,
        // A power of two or its negation, or one less.
        _ => {
            let power = one.shift_left(random.below(width as usize) as u32);
            (if random.one_in(3) { -power } else { power }) - one.like(random.below(2) as i128)
        }
    })
}

fn edges(ty: &Type) -> Vec<Datum> {
    if let Some(format) = ty.float_format() {
        let sign = 1u128 << (format.width() - 1);
        let fraction = format.precision() - 1;
        let nan = Float::nan(format);
        let infinity = Float::new(format, f64::INFINITY);
        let ordinary = [0.0, 1.0, 2.0, 0.5, 3.0, 0.1, 255.0, 256.0, 2.5].map(|value| Float::new(format, value));
        let mut edges = vec![nan.to_bits(), infinity.to_bits(), nan.to_bits() | 5, infinity.to_bits() | 1, 1, sign - 1];
        // The x87 format stores its leading bit, so there the pattern below infinity is no number.
        edges.push(infinity.to_bits() - if format == FloatFormat::F80 { 2 << fraction } else { 1 });
        let positive = ordinary.into_iter().chain(edges.into_iter().map(|bits| Float::from_bits(format, bits)));
        return positive.flat_map(|float| [float.into(), (-float).into()]).collect();
    }
    let Some(width) = ty.int_width() else { return Vec::new() };
    if width <= SMALL_WIDTH {
        return (0..1 << width).map(|value| Int::new(width, value).into()).collect();
    }
    let least = Int::min_signed(width);
    let one = Int::new(width, 1);
    let small = (0..=9).chain([-1, -2, i128::from(width) - 1, width.into()]).map(|value| Int::new(width, value));
    small.chain([&least - &one, &least + &one, least]).map(Datum::from).collect()
}

impl Samples {
    pub fn new(group: &Group) -> Self {
        let mut types: Vec<Type> = [1, 2, 3, 4, 7, 8, 12, 16, 32, 33, 64, 128, 129, 256].map(Type::int).into();
        types.extend([Type::INDEX, Type::integer(8, Signedness::Signed), Type::integer(32, Signedness::Unsigned)]);
        types.extend(FloatFormat::ALL.iter().map(|&format| Type::from(format)));
        for entry in group.dialects().flat_map(|dialect| dialect.types) {
            let mut own = (entry.samples)();
            if own.is_empty() {
                let guess = |parameters| parse_type(group, &format!("!{}{parameters}", entry.name));
                for ty in USUAL_PARAMETERS.into_iter().filter_map(guess) {
                    if !own.contains(&ty) {
                        own.push(ty);
                    }
                }
            }
            types.extend(own);
        }
        let bare_buffers = bare_buffers(group, &mut types);
        let lanes = types.iter().map(|ty| (ty.clone(), usual_lanes(ty))).collect();
        let attributes =
            group.kinds().iter().map(|kind| kind.info.attributes.iter().map(|field| (field.samples)()).collect());
        let [two, three] = [2, 3].map(Dim::Fixed);
        let tensors = [&[three][..], &[two, two], &[two, three], &[Dim::Dynamic], &[Dim::Dynamic, two]];
        let tensors = tensors.map(|dims| Type::tensor(dims.iter().copied(), Type::I1));
        let shapes =
            [Type::vector([two], Type::I1), Type::vector([two, two], Type::I1), Type::unranked_tensor(Type::I1)];
        let shapes = shapes.into_iter().chain(tensors).collect();
        let attributes = attributes.collect();
        Self {
            types,
            shapes,
            has_chosen_shapes: false,
            most_operands: 6,
            cases: 2_000,
            lanes,
            bare_buffers,
            attributes,
        }
    }

    /// The values of a scalar type that an exhaustive round tries.
    pub fn lanes(&self, ty: &Type) -> Cow<'_, [Datum]> {
        match self.lanes.get(ty) {
            Some(lanes) => Cow::Borrowed(lanes),
            None => Cow::Owned(usual_lanes(ty)),
        }
    }

    /// A value of a scalar type, often an edge or a relative of one of `others`. `widths` are worth shifting by.
    pub fn random_lane(&self, ty: &Type, others: &[Datum], widths: &[u32], random: &mut Random) -> Option<Datum> {
        if ty.bit_width().is_none() {
            let listed = ty.listed_values();
            if !listed.is_empty() {
                return random.pick(&listed).cloned();
            }
            if self.cell_type(ty).is_some() {
                return self.random_view(ty, None, random);
            }
        }
        let noise = u128::from(random.next()) << 64 | u128::from(random.next());
        let roll = random.below(8);
        let storage = ty.storage();
        let drawn = if let Some(format) = storage.float_format() {
            random_float(format, roll, noise, widths, random).map(Datum::from)
        } else if let Some(width) = storage.int_width()
            && width > SMALL_WIDTH
        {
            random_int(width, roll, noise, others, widths, random).map(Datum::from)
        } else {
            None
        };
        match drawn {
            Some(lane) if ty.holds(&lane) => Some(lane),
            _ => random.pick(&self.lanes(ty)).cloned(),
        }
    }

    /// Whether a value of `ty` can be drawn.
    pub fn has_values(&self, ty: &Type) -> bool {
        self.cell_type(ty).is_some_and(|cell| self.has_values(&cell)) || self.has_constants(ty)
    }

    /// Whether one that is no buffer can.
    pub fn has_constants(&self, ty: &Type) -> bool {
        (!ty.is_shaped() || ty.lane_count().is_some()) && !self.lanes(ty.element()).is_empty()
    }

    /// A whole number from `least` up to `most`, if that is a value of the scalar type. Sums and products of those are
    /// exact, and drown in no NaN or infinity.
    pub fn plain_lane(&self, ty: &Type, least: i128, most: i128, random: &mut Random) -> Option<Datum> {
        let number = least + random.below((most - least + 1) as usize) as i128;
        match Constant::number(ty, number) {
            Some(number) if ty.holds(number.datum()) && ty.listed_values().is_empty() => Some(number.datum().clone()),
            _ => self.random_lane(ty, &[], &[], random),
        }
    }
}

/// A value of type `ty` whose lanes `lane` makes. They are all alike if the shape is unknown, and sometimes otherwise.
pub(in crate::check) fn shaped(
    ty: &Type,
    open_shape: Option<&[u64]>,
    random: &mut Random,
    mut lane: impl FnMut(&mut Random) -> Option<Datum>,
) -> Option<Datum> {
    let fits = |shape: &&[u64]| ty.is_shaped() && ty.dims().is_none_or(|dims| dims.len() == shape.len());
    let open = open_shape.filter(fits).map(|shape| (shape.to_vec(), shape.iter().product()));
    match ty.static_shape().zip(ty.lane_count()).or(open) {
        Some((shape, count)) if !random.one_in(4) => {
            Some(Datum::from_lanes(shape, (0..count).map(|_| lane(random)).collect::<Option<_>>()?))
        }
        _ => lane(random),
    }
}

pub(in crate::check) fn is_all_poison(datum: &Datum) -> bool {
    datum.lanes().iter().all(Datum::is_poison)
}

/// Seeded values of any type, for running whole functions.
#[allow(missing_docs, reason = "plumbing for the prover")]
pub struct Sampler {
    samples: Samples,
    random: Random,
    /// The values since the last restart, to which later ones may be related.
    earlier: Vec<Datum>,
}

#[allow(missing_docs, reason = "plumbing for the prover")]
impl Sampler {
    pub fn new(group: &Group) -> Self {
        Self { samples: Samples::new(group), random: Random(0), earlier: Vec::new() }
    }

    pub fn restart(&mut self, seed: u64) {
        self.random = Random(seed);
        self.earlier.clear();
    }

    /// `None` for a type that has no samples.
    pub fn value(&mut self, ty: &Type, may_be_poison: bool) -> Option<Datum> {
        let Self { samples, random, earlier } = self;
        let datum = shaped(ty, None, random, |random| {
            if may_be_poison && ty.has_poison() && random.one_in(8) {
                return Some(Datum::Poison);
            }
            samples.random_lane(ty.element(), earlier, &[], random)
        })?;
        earlier.push(datum.clone());
        Some(datum)
    }
}
