//! Structural type conversion: functions, calls, returns, branches and loops only pass values on, so they need no rule.
//!
//! Such a statement is rebuilt on the pieces of its operands, and blocks get the pieces of their arguments. Casts give
//! the old values to the uses that are not converted yet.

use std::sync::Arc;

use kirin_core::__engine::{Arity, Contents, Field, Side, StmtRefInternals, contents};
use kirin_core::traits::{AnyTypes, Call, Callable, Return, Yield};
use kirin_core::{
    Attribute, Block, Dictionary, Ir, Operand, Position, Result, Stmt, StmtRef, Type, Value, ValueMap, Values,
};

use crate::rule::lowering::Lowering;

/// The type of a function.
fn signature(stmt: StmtRef<'_>) -> Option<Type> {
    let ty = stmt.attribute::<Type>("function_type")?;
    (ty.as_function().is_some() && stmt.as_trait::<dyn Callable>().is_some()).then_some(ty)
}

/// Whether the entry arguments and the exits of its regions are converted.
fn converts_regions(stmt: StmtRef<'_>) -> bool {
    stmt.has_trait::<AnyTypes>() || signature(stmt).is_some()
}

/// Whether its operands and results are converted.
fn converts_values(stmt: StmtRef<'_>) -> bool {
    let leaves = |parent| stmt.has_trait::<Yield>() && converts_regions(parent);
    let returns = || stmt.has_trait::<Return>() && stmt.ancestors().any(|around| signature(around).is_some());
    stmt.has_trait::<AnyTypes>()
        || stmt.as_trait::<dyn Call>().is_some()
        || stmt.parent_stmt().is_some_and(leaves)
        || returns()
}

/// Whether a value of this field can become values of `types`.
fn can_change(stmt: StmtRef<'_>, field: &Field, types: &[Type]) -> bool {
    let info = stmt.info();
    // The fields with the same type variable must change with it.
    let has_same_variable = |other: &&Field| field.variable.is_some() && other.variable == field.variable;
    let mut sharing = info.operands.iter().chain(info.results).filter(has_same_variable);
    let fits = |field: &Field| {
        let accepts = field.constraint.as_ref().is_none_or(|constraint| types.iter().all(constraint.accepts));
        accepts
            && field.computed.is_none()
            && (types.len() == 1 || (field.arity == Arity::Variadic && field.variable.is_none()))
    };
    fits(field) && sharing.all(fits)
}

/// Converts a legal statement, and the arguments of its blocks.
pub(super) fn convert(ir: &mut Ir, lowering: &mut Lowering, stmt: Stmt) -> Result<()> {
    if !lowering.changes_types() {
        return Ok(());
    }
    if !ir.stmt(stmt).is_isolated() {
        convert_blocks(ir, lowering, stmt)?;
    }
    if let Some(old) = signature(ir.stmt(stmt))
        && let (Some(function), Some([new])) = (old.as_function(), lowering.changed(&old)?.as_deref())
    {
        for (name, types) in [("arg_attrs", function.inputs()), ("res_attrs", function.results())] {
            if let Some(list) = spread(ir.stmt(stmt), lowering, name, types)? {
                ir.set_attribute(stmt, name, Some(list.to_attr()))?;
            }
        }
        ir.set_attribute(stmt, "function_type", Some(new.to_attr()))?;
    }
    let view = ir.stmt(stmt);
    if view.is_unknown() {
        return Ok(());
    }
    if view.successors().len() > 0 {
        let mut successors = view.to_successors();
        for successor in &mut successors {
            if lowering.converted_blocks.contains(&successor.block) {
                successor.arguments = pieces(ir, lowering, &successor.arguments)?.into();
            }
        }
        ir.set_successors(stmt, &successors)?;
    }
    if converts_values(ir.stmt(stmt)) { rebuild(ir, lowering, stmt) } else { Ok(()) }
}

/// The pieces of all of `values`, one after another.
fn pieces(ir: &mut Ir, lowering: &mut Lowering, values: &[Value]) -> Result<Vec<Value>> {
    let mut all = Vec::new();
    for &value in values {
        all.extend(lowering.pieces(ir, value)?);
    }
    Ok(all)
}

/// The attribute `name`, which has a dictionary for each value of `types`, with each entry repeated for its pieces.
fn spread(stmt: StmtRef<'_>, lowering: &mut Lowering, name: &str, types: &[Type]) -> Result<Option<Vec<Dictionary>>> {
    let Some(list) = stmt.attribute::<Vec<Dictionary>>(name) else { return Ok(None) };
    if list.is_empty() || list.len() != types.len() {
        return Ok(None);
    }
    let mut repeated = Vec::new();
    for (entry, ty) in list.into_iter().zip(types) {
        repeated.extend(std::iter::repeat_n(entry, lowering.flat([ty])?.len()));
    }
    Ok(Some(repeated))
}

/// An operand or a result of a statement that is rebuilt.
struct Slot {
    value: Value,
    /// The types of its pieces, if it changes and its field allows that.
    becomes: Option<Arc<[Type]>>,
}

/// The slots of each field on one side of `stmt`.
fn slots(stmt: StmtRef<'_>, lowering: &mut Lowering, side: Side) -> Result<Vec<Vec<Slot>>> {
    let mut fields = Vec::new();
    for (index, field) in stmt.info().fields(side).iter().enumerate() {
        let mut slots = Vec::new();
        for value in stmt.parts().field(side, index) {
            let becomes = lowering.changed(stmt.ir().ty(value))?.filter(|types| can_change(stmt, field, types));
            slots.push(Slot { value, becomes });
        }
        fields.push(slots);
    }
    Ok(fields)
}

/// Replaces the statement by one on converted values, as far as its fields allow.
fn rebuild(ir: &mut Ir, lowering: &mut Lowering, stmt: Stmt) -> Result<()> {
    let view = ir.stmt(stmt);
    let operands = slots(view, lowering, Side::Operands)?;
    let results = slots(view, lowering, Side::Results)?;
    if operands.iter().chain(&results).flatten().all(|slot| slot.becomes.is_none()) {
        return Ok(());
    }
    let types_of = |values: Values<'_>| values.map(|value| ir.ty(value).clone()).collect::<Vec<_>>();
    let operand_attributes = spread(view, lowering, "arg_attrs", &types_of(view.operands()))?;
    let result_attributes = spread(view, lowering, "res_attrs", &types_of(view.results()))?;
    let regions: Vec<_> = view.regions().collect();
    let is_isolated = view.is_isolated();

    let mut new = Contents { operands: Default::default(), results: Default::default(), ..contents(view.to_draft()) };
    new.forget_segments();
    for field in &operands {
        let mut values = Vec::new();
        for slot in field {
            match slot.becomes {
                Some(_) => values.extend(lowering.pieces(ir, slot.value)?),
                None => values.push(slot.value),
            }
        }
        new.push_operands(values.into_iter().map(Operand::from));
    }
    for field in &results {
        let mut types = Vec::new();
        for slot in field {
            match &slot.becomes {
                Some(pieces) => types.extend_from_slice(pieces),
                None => types.push(ir.ty(slot.value).clone()),
            }
        }
        new.push_results(types);
    }
    // The regions of an isolated statement are in an IR of their own, so they are copied and not moved.
    let body = is_isolated.then(|| ir.stmt(stmt).body().checkpoint());
    for (place, region) in new.regions.iter_mut().zip(regions) {
        *place = Some(match &body {
            Some(body) => ir.import_region(body, region, &mut ValueMap::new())?,
            None => ir.take_region(region),
        });
    }
    let mut draft = new.finish::<()>();
    for (name, list) in [("arg_attrs", operand_attributes), ("res_attrs", result_attributes)] {
        if let Some(list) = list {
            draft = draft.with_attribute(name, &list);
        }
    }
    let new = ir.insert(Position::Before(stmt), draft)?;

    // The users still expect the old types.
    let mut new_results = ir.stmt(new).results().collect::<Vec<_>>().into_iter();
    let mut replacements = Vec::new();
    for slot in results.iter().flatten() {
        match &slot.becomes {
            Some(types) => {
                let pieces: Vec<Value> = new_results.by_ref().take(types.len()).collect();
                let old_type = [ir.ty(slot.value).clone()];
                replacements.extend(lowering.bridge(ir, Position::Before(stmt), &old_type, &pieces)?);
            }
            None => replacements.extend(new_results.next()),
        }
    }
    ir.replace(stmt, &replacements)
}

/// Whether a conversion knows which arguments each branch to the block passes.
fn has_known_branches(ir: &Ir, block: Block) -> bool {
    ir.predecessors(block).all(|branch| !branch.stmt.is_unknown())
}

/// Converts the arguments of the blocks of `stmt`, which is the root if it is isolated.
pub(super) fn convert_blocks(ir: &mut Ir, lowering: &mut Lowering, stmt: Stmt) -> Result<()> {
    let view = ir.stmt(stmt);
    if !lowering.changes_types() || view.regions().len() == 0 {
        return Ok(());
    }
    // How many arguments of each entry block keep their types. Induction variables change only with the loop's bounds.
    let mut kept = if converts_regions(view) { 0 } else { usize::MAX };
    if let Some(any) = view.get_trait::<AnyTypes>() {
        let changes = match view.operands().next().zip(view.info().operands.first()) {
            Some((first, field)) => {
                lowering.changed(ir.ty(first))?.is_some_and(|types| can_change(view, field, &types))
            }
            None => false,
        };
        kept = if changes { 0 } else { any.counters() };
    }
    let blocks = view.regions().flat_map(|region| ir.blocks(region).enumerate());
    let blocks: Vec<(usize, Block)> = blocks.filter(|&(_, block)| has_known_branches(ir, block)).collect();
    for (index, block) in blocks {
        let old: Vec<Value> = ir.arguments(block).skip(if index == 0 { kept } else { 0 }).collect();
        let types: Vec<Type> = old.iter().map(|&value| ir.ty(value).clone()).collect();
        let count = ir.arguments(block).len();
        let converted = lowering.flat(&types)?;
        if converted != types {
            lowering.converted_blocks.insert(block);
            let new: Vec<Value> = converted.into_iter().map(|ty| ir.add_argument(block, ty)).collect();
            let bridged = lowering.bridge(ir, Position::Start(block), &types, &new)?;
            for (&old, new) in old.iter().zip(bridged) {
                ir.replace_uses(old, new)?;
            }
            ir.remove_arguments(block, |index| (count - old.len()..count).contains(&index))?;
        }
    }
    Ok(())
}
