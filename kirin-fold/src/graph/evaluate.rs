//! Constant evaluation: runs a statement's meaning on operands that are all known.
//!
//! The folder, the staging of drafts, the dataflow solver and the guards all go through [`evaluate`]. It is the
//! interpreter's own code that runs, so what it gives is what the program would.

use kirin_core::__engine::{
    Attributes, Bound, Chooser, Contents, Id, IdRange, Parts, Sealed, StatementInfo, Types, ValueId, ValuesInternals,
    check_types, contents_of, infer_results,
};
use kirin_core::{Constant, Datum, Lookup, Operand, Type, Value, Values};
use smallvec::SmallVec;

/// Takes the first of what a meaning allows, and notes in its field whether there was a choice.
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

/// What a meaning gave for constant operands.
pub(crate) struct Evaluated {
    pub results: std::iter::Skip<smallvec::IntoIter<[Datum; 4]>>,
    /// Whether the meaning allows no other results. If it does, these only refine the statement.
    pub is_unique: bool,
}

/// Runs `meaning` on `operands`. `None` if it faults, which is left to happen when the program runs.
#[inline]
pub(crate) fn evaluate(meaning: &Bound, operands: impl IntoIterator<Item = Datum>) -> Option<Evaluated> {
    let mut chooser = FirstChoice(false);
    let results = meaning.apply(operands, Some(&mut chooser)).ok()?;
    let FirstChoice(has_chosen) = chooser;
    Some(Evaluated { results, is_unique: !has_chosen })
}

/// Whether `ty` leaves its shape open. An evaluated splat is one lane, which cannot say what the shape is.
pub(crate) fn has_open_shape(ty: &Type) -> bool {
    ty.is_shaped() && ty.lane_count().is_none()
}

/// The parts of a statement that is in no graph. Its values are numbered from 0: the operands, and then the results.
#[inline]
pub(crate) fn numbered_parts<'a>(
    info: &'static StatementInfo,
    operands: usize,
    results: usize,
    attributes: &'a Attributes,
) -> Parts<'a> {
    let values = |first, count| Values::from_range(0, IdRange::new(ValueId::new(first), count));
    Parts::new(info, values(0, operands), values(operands, results), attributes)
}

/// The types and constants of the values of [`numbered_parts`].
struct DraftValues<'a> {
    operands: &'a [Constant],
    result_types: &'a Types,
}

impl Sealed for DraftValues<'_> {}

impl Lookup for DraftValues<'_> {
    fn ty(&self, value: Value) -> &Type {
        match self.constant(value) {
            Some(operand) => operand.ty(),
            None => &self.result_types[value.index() - self.operands.len()],
        }
    }

    fn constant(&self, value: Value) -> Option<&Constant> {
        self.operands.get(value.index())
    }
}

/// The constant that an operand of a draft comes to. `known` says which values are constant.
pub(crate) fn evaluate_operand(operand: &Operand, known: &impl Fn(Value) -> Option<Constant>) -> Option<Constant> {
    match operand {
        Operand::Value(value) => known(*value),
        Operand::Constant(constant) if constant.is_well_typed() => Some(constant.clone()),
        Operand::Number(number) => Some(Constant::new(Type::int(number.width()), number.clone())),
        Operand::Result(draft) => evaluate_draft(contents_of(draft), known)?.into_iter().next(),
        _ => None,
    }
}

/// The results of a draft, if it is valid and pure, and its meaning gives exactly these.
pub(crate) fn evaluate_draft(
    contents: &Contents,
    known: &impl Fn(Value) -> Option<Constant>,
) -> Option<SmallVec<[Constant; 1]>> {
    let Contents { info, operands, attributes, results, .. } = contents;
    let mut inputs = SmallVec::<[Constant; 3]>::new();
    for operand in operands {
        let input = evaluate_operand(operand, known)?;
        if input.is_opaque() {
            return None;
        }
        inputs.push(input);
    }
    for (position, operand) in operands.iter().enumerate() {
        let Operand::Number(number) = operand else { continue };
        let type_of = |index: usize| {
            let is_open = index >= position && matches!(operands[index], Operand::Number(_));
            if is_open { None } else { Some(inputs[index].ty().clone()) }
        };
        let types: SmallVec<[Option<Type>; 4]> = (0..inputs.len()).map(type_of).collect();
        inputs[position] = contents.typed_number(position, number, &types).ok()?;
    }
    if contents.check_structure().is_err() || inputs.is_empty() {
        return None;
    }

    // A meaning may rely on its statement's type rules, and nothing has verified the draft yet.
    let types = infer_results(info, attributes, inputs.iter().map(Constant::ty), results).ok()?;
    let parts = numbered_parts(info, inputs.len(), types.len(), attributes);
    let lookup = DraftValues { operands: &inputs, result_types: &types };
    if check_types(&parts, &lookup).is_err() || !info.pure.holds(&parts, &lookup) {
        return None;
    }

    let evaluated = evaluate(&Bound::new(&parts, &lookup)?, inputs.iter().map(|input| input.datum().clone()))?;
    if !evaluated.is_unique || types.iter().any(has_open_shape) {
        return None;
    }
    let mut constants = SmallVec::new();
    for (ty, datum) in types.iter().zip(evaluated.results) {
        constants.push(ty.constant(datum)?);
    }
    Some(constants)
}
