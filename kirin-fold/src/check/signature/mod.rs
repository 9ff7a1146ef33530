//! Searches for *signatures*: the counts, types and attributes with which a kind of statement is well typed.
//!
//! Type rules are opaque functions, so this is trial and error. Three things make it quick. Types come first, and
//! attributes are chosen with those in view. Both are often taken from the *scene*, which is what the program at hand
//! has already, since neighbours must agree. And each attribute remembers the ways of choosing it that have worked.

mod attributes;
mod types;

use attributes::AttributeMemory;
use kirin_core::__engine::{
    Arity, Contents, Field, GroupInternals, Sealed, Side, StatementInfo, TypeScope, check_types,
};
use kirin_core::{Constant, Draft, Group, Lookup, Type, Value};
use rustc_hash::FxHashMap;
use types::{Scene, Shapes};
pub(super) use types::{accepts, shape_of};

use super::Checker;
use super::choices::Random;
use crate::graph::evaluate::numbered_parts;

/// The most lanes of a value. A meaning is run on each.
const MOST_LANES: u64 = 150;
/// How many signatures [`Search::find_or_recall`] tries at a time, and after how many of its failures it mostly
/// gives up.
const TRIALS: usize = 200;
const MOST_FAILURES: usize = 100;

#[derive(Clone)]
pub(super) struct Signature {
    /// With its attributes, and the sizes of its fields.
    pub contents: Contents,
    pub operands: Vec<Type>,
    pub results: Vec<Type>,
}

impl Signature {
    pub fn draft(&self, operands: Vec<Value>) -> Draft {
        self.contents.clone().finish().with_operands(operands).with_result_types(self.results.iter().cloned())
    }

    /// Whether the statement's type rules hold, which may not look at constants, regions or successors.
    pub fn is_well_typed(&self) -> bool {
        let Contents { info, attributes, .. } = &self.contents;
        check_types(&numbered_parts(info, self.operands.len(), self.results.len(), attributes), self).is_ok()
    }
}

impl Sealed for Signature {}

/// The operands are numbered from 0, and then the results.
impl Lookup for Signature {
    fn ty(&self, value: Value) -> &Type {
        match value.index().checked_sub(self.operands.len()) {
            Some(result) => &self.results[result],
            None => &self.operands[value.index()],
        }
    }

    fn constant(&self, _: Value) -> Option<&Constant> {
        None
    }
}

/// What is asked of a signature.
#[derive(Clone, Default)]
pub(super) struct Wish {
    /// For each operand field, its operands, with their types where those are known. If this is empty, the counts
    /// are free.
    pub operands: Vec<Vec<Option<Type>>>,
    /// The type of some operand.
    pub takes: Option<Type>,
    /// The type of some result.
    pub gives: Option<Type>,
}

/// An operand or a result, during one trial.
struct Slot {
    field: &'static Field,
    ty: Option<Type>,
    /// The earlier slot whose type it must have.
    like: Option<usize>,
}

pub(super) struct Search {
    group: Group,
    random: Random,
    shapes: Shapes,
    scene: Scene,
    /// By the address of the field.
    attributes: FxHashMap<usize, AttributeMemory>,
    /// What [`Search::find_or_recall`] has found, and how often it has not.
    found: Vec<Signature>,
    failures: usize,
}

impl Search {
    pub fn new(checker: &Checker, seed: u64) -> Self {
        Self {
            group: checker.group.clone(),
            random: Random(seed),
            shapes: Shapes::new(&checker.samples),
            scene: Scene::default(),
            attributes: FxHashMap::default(),
            found: Vec::new(),
            failures: 0,
        }
    }

    /// Leaves out the types of the dialects other than these, for a field that accepts any that is left.
    pub fn prefer_types_of(&mut self, dialects: &[&str]) {
        let others = self.group.dialects().filter(|dialect| !dialects.contains(&dialect.name));
        self.shapes.avoided = others.flat_map(|dialect| dialect.types).flat_map(|entry| (entry.samples)()).collect();
    }

    /// Any signature. Where they prove hard to find, it is mostly one that was found before.
    pub fn find_or_recall(&mut self, info: &'static StatementInfo) -> Option<Signature> {
        let is_hard = self.failures > MOST_FAILURES + self.found.len();
        if !is_hard || self.random.one_in(32) {
            let signature = self.find(info, &Wish::default(), TRIALS);
            self.failures += usize::from(signature.is_none());
            self.found.extend(signature.clone());
            if signature.is_some() {
                return signature;
            }
        }
        let signature = self.random.pick(&self.found).filter(|signature| signature.contents.info.is(info))?.clone();
        self.scene.types.extend(signature.operands.iter().chain(&signature.results).cloned());
        Some(signature)
    }

    /// A signature that meets `wish`, if one of so many `trials` does. It joins the scene.
    pub fn find(&mut self, info: &'static StatementInfo, wish: &Wish, trials: usize) -> Option<Signature> {
        let may_have = |fields: &[Field], ty: &Option<Type>| {
            ty.as_ref().is_none_or(|ty| fields.iter().any(|field| accepts(field, ty)))
        };
        if !may_have(info.operands, &wish.takes) || !may_have(info.results, &wish.gives) {
            return None;
        }
        for _ in 0..trials {
            let before = self.scene.mark();
            if let Some(signature) = self.try_once(info, wish) {
                self.learn(before);
                return Some(signature);
            }
            self.scene.go_back(before);
        }
        None
    }

    fn try_once(&mut self, info: &'static StatementInfo, wish: &Wish) -> Option<Signature> {
        let mut contents = Contents::new(info);
        let mut slots = self.operand_slots(&mut contents, wish);
        let operand_count = slots.len();
        self.add_result_slots(&mut contents, &mut slots);
        self.place(&wish.takes, &mut slots[..operand_count])?;
        self.place(&wish.gives, &mut slots[operand_count..])?;
        self.draw_free_types(&mut slots)?;

        let given: Vec<Type> = slots.iter().filter_map(|slot| slot.ty.clone()).collect();
        for (index, field) in info.attributes.iter().enumerate() {
            contents.set_declared(index, self.draw_attribute(field, &given)?);
        }
        let mut types = computed_types(&contents, &slots)?;
        if types.iter().any(|ty| ty.lane_count().is_some_and(|lanes| lanes > MOST_LANES)) {
            return None;
        }
        self.scene.types.extend(types.iter().cloned());
        let results = types.split_off(operand_count);
        let signature = Signature { contents, operands: types, results };
        // The rules of a statement with regions or successors may read those, so they are left to the verifier.
        let has_structure = !info.regions.is_empty() || !info.successors.is_empty();
        (has_structure || signature.is_well_typed()).then_some(signature)
    }

    fn count(&mut self, field: &Field) -> usize {
        match field.arity {
            Arity::One => 1,
            Arity::Optional => self.random.below(2),
            Arity::Variadic => field.least + [0, 0, 1, 1, 1, 2, 2, 3][self.random.below(8)],
        }
    }

    fn operand_slots(&mut self, contents: &mut Contents, wish: &Wish) -> Vec<Slot> {
        let mut slots = Vec::new();
        for (index, field) in contents.info.operands.iter().enumerate() {
            let known = wish.operands.get(index).cloned().unwrap_or_else(|| vec![None; self.count(field)]);
            contents.record_segment(Side::Operands, known.len());
            for ty in known {
                slots.push(Slot { field, ty, like: sharing_a_variable(&slots, field) });
            }
        }
        slots
    }

    /// A list of results often has the types of the last list of operands, as in a loop.
    fn add_result_slots(&mut self, contents: &mut Contents, slots: &mut Vec<Slot>) {
        let last_list = contents.info.operands.iter().rfind(|field| field.arity == Arity::Variadic);
        let is_of_list = |slot: &Slot| last_list.is_some_and(|list| std::ptr::eq(slot.field, list));
        let listed: Vec<usize> = (0..slots.len()).filter(|&index| is_of_list(&slots[index])).collect();
        for field in contents.info.results {
            let is_mirrored = field.arity == Arity::Variadic && last_list.is_some() && !self.random.one_in(4);
            let count = if is_mirrored { listed.len().max(field.least) } else { self.count(field) };
            contents.record_segment(Side::Results, count);
            for index in 0..count {
                let mirrored = if is_mirrored { listed.get(index).copied() } else { None };
                slots.push(Slot { field, ty: None, like: sharing_a_variable(slots, field).or(mirrored) });
            }
        }
    }

    /// Gives one of `slots` the type, if there is one.
    fn place(&mut self, ty: &Option<Type>, slots: &mut [Slot]) -> Option<()> {
        let Some(ty) = ty else { return Some(()) };
        let open: Vec<usize> =
            (0..slots.len()).filter(|&index| slots[index].ty.is_none() && accepts(slots[index].field, ty)).collect();
        slots[*self.random.pick(&open)?].ty = Some(ty.clone());
        Some(())
    }

    /// Gives a type to each slot whose type is not computed.
    fn draw_free_types(&mut self, slots: &mut [Slot]) -> Option<()> {
        for index in (0..slots.len()).rev() {
            if let Some(earlier) = slots[index].like
                && slots[earlier].ty.is_none()
            {
                slots[earlier].ty = slots[index].ty.clone();
            }
        }
        let mut own: Vec<Type> = slots.iter().filter_map(|slot| slot.ty.clone()).collect();
        for index in 0..slots.len() {
            let Slot { field, like, .. } = slots[index];
            if slots[index].ty.is_some() || field.computed.is_some() {
                continue;
            }
            let ty = match like.and_then(|earlier| slots[earlier].ty.clone()) {
                Some(ty) => ty,
                None => {
                    // The constraint of a variable stands on only one of its fields.
                    let shares = |other: &&Slot| field.variable.is_some() && other.field.variable == field.variable;
                    let binder = slots.iter().filter(shares).find(|other| other.field.constraint.is_some());
                    self.draw_type(binder.map_or(field, |binder| binder.field), &own)?
                }
            };
            own.push(ty.clone());
            slots[index].ty = Some(ty);
        }
        Some(())
    }
}

fn sharing_a_variable(slots: &[Slot], field: &Field) -> Option<usize> {
    slots.iter().position(|slot| field.variable.is_some() && slot.field.variable == field.variable)
}

/// The type of each slot, unless one that is computed has none, or another than was asked for.
fn computed_types(contents: &Contents, slots: &[Slot]) -> Option<Vec<Type>> {
    let mut scope = TypeScope::new(contents.info, &contents.attributes);
    for slot in slots {
        if let Some(ty) = &slot.ty {
            scope.bind(slot.field, ty);
        }
    }
    let mut types = Vec::new();
    for slot in slots {
        let Some(ty) = &slot.ty else {
            types.push(scope.type_of(slot.field)?);
            continue;
        };
        if slot.field.computed.is_some() && !scope.type_of(slot.field)?.is_compatible_with(ty) {
            return None;
        }
        types.push(ty.clone());
    }
    Some(types)
}
