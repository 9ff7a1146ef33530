//! Draws the attributes of a signature, with its types in view.
//!
//! Nothing says what an attribute stands for. So each is offered numbers in the roles that they have in tensor
//! dialects, spelled in each way that its field accepts, and the statement's own rules tell which role it has.

use kirin_core::__engine::{AttrField, Presence};
use kirin_core::text::Parser;
use kirin_core::{Attr, Constant, Datum, Dim, Group, Int, Source, Type};

use super::Search;
use super::types::Mark;

/// A way to choose an attribute.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strategy {
    /// One of its `samples`.
    Sample,
    /// One of its `samples_for` the types.
    Offered,
    Absent,
    /// A type of the scene, or a constant of one.
    OfScene,
    /// The numbers of another attribute of the scene.
    Seen,
    /// The permutation that undoes those.
    Inverse,
    /// Those plus the numbers of another, as where one slice ends and the next begins.
    Sum,
    Axis,
    /// A number up to some size.
    Bound,
    Permutation,
    /// Some axes, in order.
    Axes,
    /// For each axis, a position on it.
    Point,
    /// For each axis, a length that fits.
    Extent,
    /// For each axis, a step or a padding.
    Steps,
    /// The shape of one of the types.
    Shape,
    RelatedShape,
    /// A few small numbers.
    Short,
    /// How many axes of the highest rank go with each of the lowest.
    Groups,
}

use Strategy::*;

const FOR_NUMBERS: &[Strategy] = &[Axis, Bound, Seen, Sum];
const FOR_LISTS: &[Strategy] =
    &[Permutation, Axes, Point, Extent, Steps, Shape, RelatedShape, Short, Seen, Inverse, Sum];

/// How numbers are written as an attribute.
#[derive(Clone)]
enum Spelling {
    /// One number of this type.
    Number(Type),
    Array(Type),
    /// `array<i64: ..>`, of this width.
    Integers(u32),
    /// `dense<[..]>`.
    Dense(Type),
    /// The numbers are the lengths of runs of axes, as in `[[0, 1], [2]]`.
    Runs,
    /// The attribute's own syntax, with what stands before, between and after the numbers.
    Text(&'static str, &'static str, &'static str),
}

impl Spelling {
    fn spell(&self, numbers: &[i64], field: &AttrField, group: &Group) -> Option<Attr> {
        let lane = |ty: &Type, number: i64| Some(Datum::from(Int::new(ty.int_width()?, number.into())));
        let constant = |ty: &Type, number: i64| Some(Attr::Constant(Constant::new(ty.clone(), lane(ty, number)?)));
        let attr = match self {
            Self::Number(ty) => {
                let [number] = numbers[..] else { return None };
                constant(ty, number)?
            }
            Self::Array(ty) => Attr::Array(numbers.iter().map(|&number| constant(ty, number)).collect::<Option<_>>()?),
            Self::Integers(width) => Attr::Integers(*width, numbers.into()),
            Self::Dense(ty) => {
                let length = numbers.len() as u64;
                let lanes = numbers.iter().map(|&number| lane(ty, number)).collect::<Option<_>>()?;
                let tensor = Type::tensor([Dim::Fixed(length)], ty.clone());
                Attr::Constant(Constant::new(tensor, Datum::from_lanes(vec![length], lanes)))
            }
            Self::Runs => {
                let mut axes = 0..;
                let mut runs = Vec::new();
                for &length in numbers {
                    let run: Vec<i64> = axes.by_ref().take(length.clamp(0, 8) as usize).collect();
                    runs.push(kirin_core::Attribute::to_attr(&run));
                }
                Attr::Array(runs.into())
            }
            Self::Text(open, between, close) => {
                let numbers: Vec<String> = numbers.iter().map(i64::to_string).collect();
                let source = Source::new("", format!("{open}{}{close}", numbers.join(between)));
                (field.parse)(&mut Parser::new(group, &source, ..).ok()?).ok()?
            }
        };
        (field.accepts)(&attr).then_some(attr)
    }

    /// The first of `spellings` in which `field` takes one of `probes`.
    fn find(spellings: &[Self], probes: &[&[i64]], field: &AttrField, group: &Group) -> Option<Self> {
        let is_taken = |spelling: &&Self| probes.iter().any(|probe| spelling.spell(probe, field, group).is_some());
        spellings.iter().find(is_taken).cloned()
    }
}

/// What is known of one attribute field.
pub(super) struct AttributeMemory {
    samples: Vec<Attr>,
    number: Option<Spelling>,
    list: Option<Spelling>,
    all: Vec<Strategy>,
    /// Those that have given a valid statement.
    valid: Vec<Strategy>,
    /// Those that have made the rule answer.
    fruitful: Vec<Strategy>,
}

impl AttributeMemory {
    fn new(field: &AttrField, group: &Group) -> Self {
        let samples = (field.samples)();
        let mut all = vec![Sample];
        if matches!(field.presence, Presence::Optional | Presence::Unit) {
            all.push(Absent);
        }
        let mut memory = Self { samples, number: None, list: None, all, valid: Vec::new(), fruitful: Vec::new() };
        if field.samples_are_all {
            return memory;
        }

        let types = [Type::int(64), Type::int(32), Type::INDEX];
        let mut numbers = types.clone().map(Spelling::Number).to_vec();
        let mut lists = [types.clone().map(Spelling::Array), types.map(Spelling::Dense)].concat();
        lists.extend([Spelling::Integers(64), Spelling::Integers(32), Spelling::Runs]);
        if memory.samples.iter().all(|sample| matches!(sample, Attr::Custom(_))) {
            let brackets = [("<", ", ", ">"), ("[", ", ", "]"), ("<[", ", ", "]>"), ("<", "x", ">"), ("(", ", ", ")")];
            lists.extend(brackets.map(|(open, between, close)| Spelling::Text(open, between, close)));
            numbers.extend([Spelling::Text("<", "", ">"), Spelling::Text("", "", "")]);
        }
        memory.number = Spelling::find(&numbers, &[&[0], &[1], &[2]], field, group);
        memory.list = Spelling::find(&lists, &[&[1, 0], &[0, 1], &[1, 1], &[2, 0, 1], &[1, 1, 1, 1]], field, group);
        match memory.list {
            Some(Spelling::Runs) => memory.all.extend([Groups, Seen]),
            Some(_) => memory.all.extend(FOR_LISTS),
            None => {}
        }
        if memory.number.is_some() {
            memory.all.extend(FOR_NUMBERS);
        }
        memory.all.extend([Offered, OfScene]);
        memory
    }
}

fn add(strategies: &mut Vec<Strategy>, strategy: Strategy) {
    if !strategies.contains(&strategy) {
        strategies.push(strategy);
    }
}

impl Search {
    /// A value for `field`, or that it is absent. `None` if the strategy that was drawn has none.
    pub fn draw_attribute(&mut self, field: &'static AttrField, types: &[Type]) -> Option<Option<Attr>> {
        let address = std::ptr::from_ref(field).addr();
        let memory = self.attributes.entry(address).or_insert_with(|| AttributeMemory::new(field, &self.group));
        let strategies = match self.random.below(8) {
            0..=2 if !memory.fruitful.is_empty() => &memory.fruitful,
            0..=5 if !memory.valid.is_empty() => &memory.valid,
            _ => &memory.all,
        };
        let strategy = *self.random.pick(strategies)?;
        self.scene.strategies.push((address, strategy));
        let attr = match strategy {
            Absent => return Some(None),
            Sample => self.random.pick(&memory.samples)?.clone(),
            Offered => self.random.pick(&(field.samples_for)(types))?.clone(),
            OfScene => self.attribute_of_scene(field, types)?,
            _ => {
                let spellings = [memory.number.clone(), memory.list.clone()];
                let numbers = self.numbers(strategy, types)?;
                let attr =
                    spellings.iter().flatten().find_map(|spelling| spelling.spell(&numbers, field, &self.group))?;
                self.scene.lists.push(numbers);
                attr
            }
        };
        Some(Some(attr))
    }

    /// Notes that the strategies since `mark` have given a valid statement.
    pub(super) fn learn(&mut self, mark: Mark) {
        // Nearly any list is valid for a rank below 2.
        let ranks = self.scene.types.iter().filter_map(|ty| ty.dims().map(<[Dim]>::len));
        if ranks.max().is_some_and(|rank| rank < 2) {
            return;
        }
        for (address, strategy) in &self.scene.strategies[mark.strategies..] {
            if let Some(memory) = self.attributes.get_mut(address) {
                add(&mut memory.valid, *strategy);
            }
        }
    }

    /// Notes that the rule has answered on this scene. Later ones vary it: they often choose attributes alike, for
    /// other types.
    pub fn keep_scene(&mut self) {
        for (address, strategy) in &self.scene.strategies {
            if let Some(memory) = self.attributes.get_mut(address) {
                add(&mut memory.fruitful, *strategy);
            }
        }
    }

    fn attribute_of_scene(&mut self, field: &AttrField, types: &[Type]) -> Option<Attr> {
        let near = if types.is_empty() { &self.scene.types } else { types };
        let near = self.random.pick(near)?.clone();
        let ty = if self.random.one_in(2) { self.relative(&near)? } else { near };
        let number = self.random.below(7) as i128 - 2;
        let constants = [&ty, ty.element()].map(|ty| Constant::number(ty, number).map(Attr::Constant));
        constants.into_iter().flatten().chain([Attr::Type(ty.clone())]).find(|attr| (field.accepts)(attr))
    }

    fn numbers(&mut self, strategy: Strategy, types: &[Type]) -> Option<Vec<i64>> {
        let shapes: Vec<Vec<Dim>> = types.iter().filter_map(|ty| self.shapes.dims(ty)).collect();
        let dims = match shapes.first() {
            Some(first) if self.random.one_in(2) => first.clone(),
            _ => self.random.pick(&shapes).cloned().unwrap_or_else(|| vec![Dim::Fixed(4); 1 + self.random.below(3)]),
        };
        let sizes = |dims: &[Dim]| -> Vec<i64> {
            dims.iter().map(|dim| if let Dim::Fixed(size) = dim { *size as i64 } else { 3 }).collect()
        };
        let shape = sizes(&dims);
        let rank = shape.len() as i64;
        let random = &mut self.random;
        let seen = random.pick(&self.scene.lists).cloned();
        let other = random.pick(&self.scene.lists).cloned();
        let mut below = |count: i64| random.below(count.max(0) as usize) as i64;
        Some(match strategy {
            Seen => seen?,
            Inverse => {
                let seen = seen?;
                let position = |axis| seen.iter().position(|&own| own == axis).map(|position| position as i64);
                (0..seen.len() as i64).map(position).collect::<Option<_>>()?
            }
            Sum => seen?.iter().zip(other?).map(|(a, b)| a + b).collect(),
            Axis => vec![below(rank)],
            Bound => {
                let size = *shape.get(below(rank) as usize)?;
                vec![below(size + 1)]
            }
            Permutation => {
                let mut axes: Vec<i64> = (0..rank).collect();
                if !random.one_in(8) {
                    random.shuffle(&mut axes);
                }
                axes
            }
            Axes => (0..rank).filter(|_| below(2) == 0).collect(),
            Point => {
                let is_origin = below(5) == 0;
                shape.iter().map(|&size| if is_origin || below(2) == 0 { 0 } else { below(size) }).collect()
            }
            Extent => shape.iter().map(|&size| if below(3) == 0 { size } else { 1 + below(size) }).collect(),
            Steps => {
                let least = below(2);
                shape.iter().map(|_| least + below(3) / 2).collect()
            }
            Shape => shape,
            Short => (0..below(4)).map(|_| below(4)).collect(),
            Groups => {
                let ranks = || shapes.iter().map(Vec::len);
                let mut lengths = vec![1; ranks().min()?];
                for _ in lengths.len()..ranks().max()? {
                    let group = random.below(lengths.len());
                    if let Some(length) = lengths.get_mut(group) {
                        *length += 1;
                    }
                }
                lengths
            }
            RelatedShape => sizes(&self.related_shape(dims, false)),
            Sample | Offered | Absent | OfScene => return None,
        })
    }
}
