//! Draws the types of a signature: those of the scene, their relatives, and new ones.

use std::rc::Rc;

use kirin_core::__engine::Field;
use kirin_core::{Dim, FloatFormat, Type};
use rustc_hash::FxHashMap;

use super::Search;
use super::attributes::Strategy;
use crate::check::samples::buffers::is_buffer_field;
use crate::check::samples::{Samples, parse_type};

const HIGHEST_RANK: usize = 4;

pub(in crate::check) fn accepts(field: &Field, ty: &Type) -> bool {
    match &field.constraint {
        Some(constraint) => (constraint.accepts)(ty),
        // Its marks say that it is no number.
        None => !is_buffer_field(field) || (ty.element().storage().bit_width().is_none() && !ty.element().is_index()),
    }
}

/// The text of a user's type that has a list of sizes in MLIR's manner, as in `!toy.matrix<2x3>` or `memref<?x4xf32>`.
struct SizedText {
    /// What comes before the `<`.
    name: String,
    dims: Vec<Dim>,
    /// What follows the sizes and their last `x`.
    rest: String,
}

fn split_at_sizes(ty: &Type) -> Option<SizedText> {
    if ty.bit_width().is_some() || ty.is_index() {
        return None;
    }
    let text = ty.to_string();
    let (name, mut rest) = text.split_once('<')?;
    let mut dims = Vec::new();
    let mut has_cross = false;
    loop {
        let length = rest.find(|next: char| !next.is_ascii_digit() && next != '?')?;
        match &rest[..length] {
            "" => break,
            "?" => dims.push(Dim::Dynamic),
            digits => dims.push(Dim::Fixed(digits.parse().ok()?)),
        }
        rest = &rest[length..];
        let Some(next) = rest.strip_prefix('x') else { break };
        has_cross = true;
        rest = next;
    }
    has_cross.then(|| SizedText { name: name.to_owned(), dims, rest: rest.to_owned() })
}

/// The sizes of a vector or a tensor, or of a user's type that is written like one.
pub(in crate::check) fn shape_of(ty: &Type) -> Option<Vec<Dim>> {
    if ty.is_shaped() { ty.dims().map(Vec::from) } else { split_at_sizes(ty).map(|text| text.dims) }
}

/// What the program at hand has, and what new types in it are like.
#[derive(Default)]
pub(super) struct Scene {
    pub types: Vec<Type>,
    /// The numbers of its attributes.
    pub lists: Vec<Vec<i64>>,
    /// How those were chosen, with the address of each field.
    pub strategies: Vec<(usize, Strategy)>,
    /// The usual shape and element, if a value that may be shaped should be.
    shaped: Option<Type>,
}

/// How much a scene held.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    types: usize,
    lists: usize,
    pub strategies: usize,
}

impl Scene {
    pub fn mark(&self) -> Mark {
        Mark { types: self.types.len(), lists: self.lists.len(), strategies: self.strategies.len() }
    }

    pub fn go_back(&mut self, mark: Mark) {
        self.types.truncate(mark.types);
        self.lists.truncate(mark.lists);
        self.strategies.truncate(mark.strategies);
    }
}

/// The types that one field accepts.
struct Accepted {
    unshaped: Vec<Type>,
    /// One for each element, rank, and sort of shape.
    shaped: Vec<Type>,
}

/// The types that there are to draw from, and what has been worked out about them.
pub(super) struct Shapes {
    unshaped: Vec<Type>,
    /// Those that a field gets only if it takes no other.
    pub avoided: Vec<Type>,
    /// The only shapes to try, if a user has named them.
    chosen: Option<Vec<Type>>,
    /// By the address of the field.
    accepted: FxHashMap<usize, Rc<Accepted>>,
    dims: FxHashMap<Type, Option<Vec<Dim>>>,
    resized: FxHashMap<(Type, Vec<Dim>), Option<Type>>,
}

impl Shapes {
    pub fn new(samples: &Samples) -> Self {
        Self {
            unshaped: samples.types.clone(),
            avoided: Vec::new(),
            chosen: samples.has_chosen_shapes.then(|| samples.shapes.clone()),
            accepted: FxHashMap::default(),
            dims: FxHashMap::default(),
            resized: FxHashMap::default(),
        }
    }

    pub fn dims(&mut self, ty: &Type) -> Option<Vec<Dim>> {
        if ty.is_shaped() || ty.is_index() || ty.bit_width().is_some() {
            return ty.dims().map(Vec::from);
        }
        self.dims.entry(ty.clone()).or_insert_with(|| shape_of(ty)).clone()
    }

    fn accepted_by(&mut self, field: &'static Field) -> Rc<Accepted> {
        let probe = || {
            let cubes = (0..=HIGHEST_RANK).flat_map(|rank| {
                let dims = vec![Dim::Fixed(2); rank];
                [Type::tensor(dims.clone(), Type::I1), Type::vector(dims, Type::I1)]
            });
            let shapes = self.chosen.clone().unwrap_or_else(|| cubes.collect());
            let elements = self.unshaped.iter().filter(|ty| ty.storage().bit_width().is_some() || ty.is_index());
            let shaped = elements.flat_map(|element| shapes.iter().map(|shape| shape.with_element(element.clone())));
            let accepted = self.unshaped.iter().filter(|ty| accepts(field, ty)).cloned();
            let (avoided, preferred): (Vec<Type>, Vec<Type>) = accepted.partition(|ty| self.avoided.contains(ty));
            Rc::new(Accepted {
                unshaped: if preferred.is_empty() { avoided } else { preferred },
                shaped: shaped.filter(|ty| accepts(field, ty)).collect(),
            })
        };
        self.accepted.entry(std::ptr::from_ref(field).addr()).or_insert_with(probe).clone()
    }
}

impl Search {
    /// Starts a program that has these `types`, and whose values are shaped only where they must be.
    pub fn start_scene(&mut self, types: Vec<Type>) {
        self.scene = Scene { types, ..Scene::default() };
    }

    /// Starts a program whose values are shaped where they can be, mostly with one rank and one element that
    /// `field` accepts.
    pub fn start_shaped_scene(&mut self, field: Option<&'static Field>) {
        self.scene = Scene::default();
        let Some(accepted) = field.map(|field| self.shapes.accepted_by(field)) else { return };
        // Narrow elements hide a wrong lane, and exotic ones are slow.
        let usual = [Type::int(8), Type::int(32), Type::int(64), FloatFormat::F32.into(), FloatFormat::F64.into()];
        let wants_usual = !self.random.one_in(4);
        let rank = [0, 1, 2, 2, 2, 3, 3, 3, 4, 4][self.random.below(10)];
        let wants_vector = self.random.one_in(8);
        let shaped = self.best_of(&accepted.shaped, |ty| {
            let has_rank = ty.dims().is_some_and(|dims| dims.len() == rank);
            [usual.contains(ty.element()) == wants_usual, has_rank, ty.is_vector() == wants_vector]
        });
        self.scene.shaped = shaped.map(|ty| self.with_new_sizes(&ty));
    }

    /// One of the `types` that pass the most important of some tests.
    fn best_of<const N: usize>(&mut self, types: &[Type], tests: impl Fn(&Type) -> [bool; N]) -> Option<Type> {
        let best = types.iter().map(&tests).max()?;
        let fitting: Vec<&Type> = types.iter().filter(|ty| tests(ty) == best).collect();
        self.random.pick(&fitting).map(|&ty| ty.clone())
    }

    /// With sizes that are all equal, which hides no wrong lane behind a type error; or all different; or mixed.
    fn with_new_sizes(&mut self, ty: &Type) -> Type {
        let rank = ty.dims().map_or(0, <[Dim]>::len);
        let mut sizes: Vec<u64> = match self.random.below(3) {
            0 => vec![if rank < HIGHEST_RANK { 2 + self.random.below(2) as u64 } else { 2 }; rank],
            1 if rank < HIGHEST_RANK => vec![2, 3, 4, if rank < 3 { 5 } else { 1 }],
            1 => vec![2, 3, 4, if self.random.one_in(4) { 5 } else { 1 }],
            _ => (0..rank).map(|_| [1, 2, 2, 3][self.random.below(4)]).collect(),
        };
        self.random.shuffle(&mut sizes);
        let dims = sizes.into_iter().take(rank).map(Dim::Fixed).collect();
        self.resized(ty, dims).unwrap_or_else(|| ty.clone())
    }

    fn resized(&mut self, ty: &Type, dims: Vec<Dim>) -> Option<Type> {
        if self.shapes.chosen.is_some() || dims.len() > HIGHEST_RANK {
            return None;
        }
        if ty.is_shaped() {
            let element = ty.element().clone();
            return Some(if ty.is_vector() { Type::vector(dims, element) } else { Type::tensor(dims, element) });
        }
        let group = &self.group;
        let parse = |(ty, dims): &(Type, Vec<Dim>)| {
            let SizedText { name, rest, .. } = split_at_sizes(ty)?;
            let size = |dim: &Dim| if let Dim::Fixed(size) = dim { size.to_string() } else { "?".to_owned() };
            let sizes = dims.iter().map(size).collect::<Vec<_>>().join("x");
            let cross = if dims.is_empty() || rest.starts_with(['>', ',']) { "" } else { "x" };
            parse_type(group, &format!("{name}<{sizes}{cross}{rest}"))
        };
        self.shapes.resized.entry((ty.clone(), dims)).or_insert_with_key(parse).clone()
    }

    /// A type that `field` accepts. The statement's `own` types so far are the likeliest to matter.
    pub fn draw_type(&mut self, field: &'static Field, own: &[Type]) -> Option<Type> {
        for _ in 0..6 {
            let near = if own.is_empty() || self.random.one_in(3) { &self.scene.types } else { own };
            let Some(near) = self.random.pick(near).cloned() else { break };
            let drawn = match self.random.below(8) {
                0..=2 => Some(near),
                3..=6 => self.relative(&near),
                _ => break,
            };
            if let Some(ty) = drawn.filter(|ty| accepts(field, ty)) {
                return Some(ty);
            }
        }
        self.new_type(field)
    }

    /// A type of the scene.
    pub fn draw_any_type(&mut self) -> Option<Type> {
        self.random.pick(&self.scene.types).cloned()
    }

    fn new_type(&mut self, field: &'static Field) -> Option<Type> {
        let accepted = self.shapes.accepted_by(field);
        let usual = self.scene.shaped.clone();
        if accepted.shaped.is_empty() || (usual.is_none() && !accepted.unshaped.is_empty()) {
            return self.random.pick(&accepted.unshaped).cloned();
        }
        if let Some(usual) = &usual
            && accepts(field, usual)
            && !self.random.one_in(4)
        {
            return Some(usual.clone());
        }
        let other = self.best_of(&accepted.shaped, |ty| {
            let is_like = |test: fn(&Type, &Type) -> bool| usual.as_ref().is_some_and(|usual| test(usual, ty));
            [is_like(|a, b| a.element() == b.element()), is_like(|a, b| a.is_vector() == b.is_vector())]
        })?;
        let resized = self.with_new_sizes(&other);
        Some(if accepts(field, &resized) { resized } else { other })
    }

    /// A type with a related shape, or the type of the elements. One that has no shape is its own relative.
    pub fn relative(&mut self, ty: &Type) -> Option<Type> {
        let Some(dims) = self.shapes.dims(ty) else { return Some(ty.clone()) };
        if ty.is_shaped() && self.random.one_in(12) {
            return Some(ty.element().clone());
        }
        let dims = self.related_shape(dims, !ty.is_shaped());
        self.resized(ty, dims)
    }

    /// What a transposition, a product, a reduction, a broadcast, a reshape or a slice might make of a shape.
    pub(super) fn related_shape(&mut self, mut dims: Vec<Dim>, may_be_dynamic: bool) -> Vec<Dim> {
        let rank = dims.len();
        let axis = self.random.below(rank);
        let size = match self.random.pick(&dims) {
            _ if may_be_dynamic && self.random.one_in(3) => Dim::Dynamic,
            Some(&size) if self.random.one_in(2) => size,
            _ => Dim::Fixed(1 + self.random.below(4) as u64),
        };
        match (self.random.below(8), &dims[axis.min(rank)..]) {
            (_, []) => dims.push(size),
            (0, _) => self.random.shuffle(&mut dims),
            (1, _) if rank > 1 => {
                dims.swap(rank - 2, rank - 1);
                dims[rank - 1 - self.random.below(2)] = size;
            }
            (2, _) => _ = dims.remove(axis),
            (3, _) => dims.insert(self.random.below(rank + 1), size),
            (4, &[a, b, ..]) => {
                let merged = if let (Dim::Fixed(a), Dim::Fixed(b)) = (a, b) { Dim::Fixed(a * b) } else { Dim::Dynamic };
                dims.splice(axis..axis + 2, [merged]);
            }
            (4 | 5, &[Dim::Fixed(whole), ..]) => {
                let factor = [2, 3, 1].into_iter().find(|factor| whole % factor == 0).unwrap_or(1);
                dims.splice(axis..=axis, [Dim::Fixed(whole / factor), Dim::Fixed(factor)]);
            }
            (4 | 5, _) => dims.insert(axis, size),
            (6, _) => {
                for dim in &mut dims {
                    if let Dim::Fixed(size) = dim {
                        *size = 1 + self.random.below(*size as usize) as u64;
                    }
                }
            }
            _ => dims[axis] = size,
        }
        dims
    }
}
