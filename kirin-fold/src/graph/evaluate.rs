//! Works out statements that are only described, where all their operands are constant.

use kirin_core::__engine::{
    Bound, Chooser, Contents, Id, IdRange, Parts, Sealed, Types, ValueId, ValuesInternals, check_types, contents_of,
    infer_results,
};
use kirin_core::{Constant, Datum, Lookup, Operand, Type, Value, Values};
use smallvec::SmallVec;

/// Takes the first of what a meaning allows, and notes whether there was a choice.
#[derive(Debug)]
pub struct FirstChoice(pub bool);

impl Chooser for FirstChoice {
    fn index_below(&mut self, count: usize) -> usize {
        self.0 |= count > 1;
        0
    }

    fn any_value(&mut self, _: &Type, first: Datum) -> Datum {
        self.0 = true;
        first
    }
}

/// The operands of one statement, numbered from 0, and then its results.
struct Alone<'a>(&'a [Constant], &'a Types);

impl Sealed for Alone<'_> {}

impl Lookup for Alone<'_> {
    fn ty(&self, value: Value) -> &Type {
        self.constant(value).map_or_else(|| &self.1[value.index() - self.0.len()], Constant::ty)
    }

    fn constant(&self, value: Value) -> Option<&Constant> {
        self.0.get(value.index())
    }
}

/// `known` says which values are constant.
pub(crate) fn operand(operand: &Operand, known: &impl Fn(Value) -> Option<Constant>) -> Option<Constant> {
    match operand {
        Operand::Value(value) => known(*value),
        Operand::Constant(constant) => Some(constant.clone()).filter(Constant::is_well_typed),
        Operand::Result(draft) => statement(contents_of(draft), known)?.into_iter().next(),
        _ => None,
    }
}

/// The results, if the statement is pure and its meaning gives exactly these.
pub(crate) fn statement(
    contents: &Contents,
    known: &impl Fn(Value) -> Option<Constant>,
) -> Option<SmallVec<[Constant; 1]>> {
    let Contents { info, operands, attributes, results, .. } = contents;
    let mut inputs = SmallVec::<[Constant; 3]>::new();
    for input in operands {
        inputs.push(operand(input, known).filter(|constant| !constant.is_opaque())?);
    }
    contents.check_structure().ok().filter(|()| !inputs.is_empty())?;
    let types = infer_results(info, attributes, inputs.iter().map(Constant::ty), results).ok()?;
    let values = |first, count| Values::from_range(0, IdRange::new(ValueId::new(first), count));
    let parts = Parts::new(info, values(0, inputs.len()), values(inputs.len(), types.len()), attributes);
    let (alone, mut choice) = (Alone(&inputs, &types), FirstChoice(false));
    check_types(&parts, &alone).ok().filter(|()| info.pure.holds(&parts, &alone))?;
    let data =
        Bound::new(&parts, &alone)?.apply(inputs.iter().map(|input| input.datum().clone()), Some(&mut choice)).ok()?;
    // One lane cannot say what the shape is, where the type leaves that open.
    let constant =
        |(ty, datum): (&Type, _)| ty.constant(datum).filter(|_| !ty.is_shaped() || ty.lane_count().is_some());
    types.iter().zip(data).map(constant).collect::<Option<_>>().filter(|_| !choice.0)
}
