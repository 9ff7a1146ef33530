//! The types and values that are tried.

use kirin_core::__engine::GroupInternals;
use kirin_core::{Attr, Datum, Dim, Float, FloatFormat, Group, Int, SIGNED, Signedness, Type};
use rustc_hash::FxHashMap;

use super::choices::Random;

/// The widest integers of which every value is tried.
pub(super) const SMALL_WIDTH: u32 = 4;

pub(super) struct Samples {
    /// The scalar types, the narrowest integers first.
    pub types: Vec<Type>,
    /// Shaped types, whose element type is replaced.
    pub shapes: Vec<Type>,
    pub most_operands: usize,
    /// How many cases with wide types a subject gets at least.
    pub cases: usize,
    /// For each of `types`: all its values if they are few, and otherwise its edges.
    lanes: FxHashMap<Type, Vec<Datum>>,
    /// The types that name their own values; no others are tried.
    listed: Vec<Type>,
    /// By kind of statement and field.
    pub attributes: Vec<Vec<Vec<Attr>>>,
}

/// The edges of the storage of `ty` that are values of `ty`.
fn usual_lanes(ty: &Type) -> Vec<Datum> {
    edges(ty.storage()).into_iter().filter(|lane| ty.holds(lane)).collect()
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
        let mut lanes: FxHashMap<_, _> = types.iter().map(|ty| (ty.clone(), usual_lanes(ty))).collect();
        let mut listed = Vec::new();
        for entry in group.dialects().flat_map(|dialect| dialect.types) {
            for ty in (entry.samples)() {
                let own = (entry.sample_values)(&ty).filter(|own| !own.is_empty());
                if own.is_some() {
                    listed.push(ty.clone());
                }
                lanes.insert(ty.clone(), own.unwrap_or_else(|| usual_lanes(&ty)));
                types.push(ty);
            }
        }
        let attributes =
            group.kinds().iter().map(|kind| kind.info.attributes.iter().map(|field| (field.samples)()).collect());
        let [two, three] = [2, 3].map(Dim::Fixed);
        let tensors = [&[three][..], &[two, two], &[two, three], &[Dim::Dynamic], &[Dim::Dynamic, two]];
        let tensors = tensors.map(|dims| Type::tensor(dims.iter().copied(), Type::I1));
        let shapes =
            [Type::vector([two], Type::I1), Type::vector([two, two], Type::I1), Type::unranked_tensor(Type::I1)];
        let shapes = shapes.into_iter().chain(tensors).collect();
        Self { types, shapes, most_operands: 6, cases: 2_000, lanes, listed, attributes: attributes.collect() }
    }

    /// The values of a scalar type that an exhaustive round tries.
    pub fn lanes(&self, ty: &Type) -> std::borrow::Cow<'_, [Datum]> {
        self.lanes.get(ty).map_or_else(|| usual_lanes(ty).into(), |lanes| lanes[..].into())
    }

    /// A value of a scalar type, often an edge or a relative of one of `others`. `widths` are worth shifting by.
    pub fn random_lane(&self, ty: &Type, others: &[Datum], widths: &[u32], random: &mut Random) -> Option<Datum> {
        let mut bits = || u128::from(random.next()) << 64 | u128::from(random.next());
        let noise = bits();
        let roll = random.below(8);
        let storage = if self.listed.contains(ty) { ty } else { ty.storage() };
        let drawn: Option<Datum> =
            match (storage.float_format(), storage.int_width().filter(|&width| width > SMALL_WIDTH)) {
                (Some(FloatFormat::F80), _) if roll == 0 => {
                    Some(Float::new(FloatFormat::F80, f64::from_bits(noise as u64)).into())
                }
                (Some(format), _) if roll == 0 => Some(Float::from_bits(format, noise).into()),
                (Some(format), _) if roll == 1 => Some(Float::new(format, f64::from(noise as i16) / 8.0).into()),
                (_, Some(width)) if roll < 5 => {
                    let one = Int::new(width, 1);
                    let nudge = Int::new(width, random.below(3) as i128 - 1);
                    let other = random.pick(others).and_then(Datum::as_int).map(|other| other.resize(width, SIGNED));
                    let value = match (roll, other) {
                        (0, _) => Int::from_bits(width, noise),
                        (1, _) => one.like((*random.pick(widths).unwrap_or(&width) << random.below(2)).into()) + nudge,
                        (2 | 3, Some(other)) => (if random.one_in(2) { -other } else { other }) + nudge,
                        _ => {
                            let power = one.shift_left(random.below(width as usize) as u32);
                            (if random.one_in(3) { -power } else { power }) - one.like(random.below(2) as i128)
                        }
                    };
                    Some(value.into())
                }
                _ => None,
            };
        drawn.filter(|lane| ty.holds(lane)).or_else(|| random.pick(&self.lanes(ty)).cloned())
    }
}

/// A value of type `ty` whose lanes `lane` makes. They are all alike if the shape is unknown, and sometimes otherwise.
pub(super) fn shaped(
    ty: &Type,
    open_shape: Option<&[u64]>,
    random: &mut Random,
    mut lane: impl FnMut(&mut Random) -> Option<Datum>,
) -> Option<Datum> {
    let fits = |shape: &&[u64]| ty.is_shaped() && ty.dims().is_none_or(|dims| dims.len() == shape.len());
    let open = open_shape.filter(fits).map(|shape| (shape.to_vec(), shape.iter().product()));
    match ty.static_shape().zip(ty.lane_count()).or(open) {
        Some((shape, count)) if !random.one_in(3) => {
            Some(Datum::from_lanes(shape, (0..count).map(|_| lane(random)).collect::<Option<_>>()?))
        }
        _ => lane(random),
    }
}

pub(super) fn is_all_poison(datum: &Datum) -> bool {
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
