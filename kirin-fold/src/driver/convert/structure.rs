//! Converts the types of the statements that only hand values on.

use kirin_core::__engine::{Arity, Contents, Field, Side, StmtRefInternals, contents};
use kirin_core::traits::{AnyTypes, Call, Callable, Return, Yield};
use kirin_core::{Attribute, Block, Dictionary, Ir, Operand, Position, Result, Stmt, StmtRef, Type, Value};

use crate::rule::lowering::Lowering;

fn signature(stmt: StmtRef<'_>) -> Option<Type> {
    stmt.attribute::<Type>("function_type")
        .filter(|ty| ty.as_function().is_some() && stmt.as_trait::<dyn Callable>().is_some())
}

/// Whether the entry arguments and the exits of its regions are converted.
fn converts_regions(stmt: StmtRef<'_>) -> bool {
    stmt.has_trait::<AnyTypes>() || signature(stmt).is_some()
}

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
    let mut sharing = info
        .operands
        .iter()
        .chain(info.results)
        .filter(|other| field.variable.is_some() && other.variable == field.variable);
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
                successor.arguments = pieces(ir, lowering, &successor.arguments)?;
            }
        }
        ir.set_successors(stmt, &successors)?;
    }
    if converts_values(ir.stmt(stmt)) { rebuild(ir, lowering, stmt) } else { Ok(()) }
}

fn pieces(ir: &mut Ir, lowering: &mut Lowering, values: &[Value]) -> Result<Vec<Value>> {
    values.iter().try_fold(Vec::new(), |mut all, &value| {
        all.extend(lowering.pieces(ir, value)?);
        Ok(all)
    })
}

/// A list with attributes for each value of `types`, with each entry repeated for its pieces.
fn spread(stmt: StmtRef<'_>, lowering: &mut Lowering, name: &str, types: &[Type]) -> Result<Option<Vec<Dictionary>>> {
    let Some(list) =
        stmt.attribute::<Vec<Dictionary>>(name).filter(|list| !list.is_empty() && list.len() == types.len())
    else {
        return Ok(None);
    };
    let repeated = list.into_iter().zip(types).map(|(entry, ty)| Ok(vec![entry; lowering.flat([ty])?.len()]));
    repeated.collect::<Result<Vec<_>>>().map(|lists| Some(lists.concat()))
}

/// Replaces the statement by one on converted values, as far as its fields allow.
fn rebuild(ir: &mut Ir, lowering: &mut Lowering, stmt: Stmt) -> Result<()> {
    let view = ir.stmt(stmt);
    let (mut fields, mut has_changes) = (Vec::new(), false);
    for side in [Side::Operands, Side::Results] {
        for (index, field) in view.info().fields(side).iter().enumerate() {
            let mut values = Vec::new();
            for value in view.parts().field(side, index) {
                let changed = lowering.changed(ir.ty(value))?.filter(|types| can_change(view, field, types));
                has_changes |= changed.is_some();
                values.push((value, changed));
            }
            fields.push((side, values));
        }
    }
    if !has_changes {
        return Ok(());
    }
    let old: Contents = contents(view.to_draft());
    let mut new = Contents { operands: Default::default(), results: Default::default(), ..old };
    new.forget_segments();
    let types = |values: kirin_core::Values<'_>| values.map(|value| ir.ty(value).clone()).collect::<Vec<_>>();
    let lists = [("arg_attrs", types(view.operands())), ("res_attrs", types(view.results()))];
    let lists = lists
        .map(|(name, types)| Ok((name, spread(view, lowering, name, &types)?)))
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    let (regions, is_isolated): (Vec<_>, _) = (view.regions().collect(), view.is_isolated());
    let mut results = Vec::new();
    for (side, values) in fields {
        if side == Side::Operands {
            let each = values
                .into_iter()
                .map(|(value, changed)| changed.map_or(Ok(vec![value]), |_| pieces(ir, lowering, &[value])));
            new.push_operands(each.collect::<Result<Vec<_>>>()?.concat().into_iter().map(Operand::from));
        } else {
            let own = |(value, changed): &(Value, Option<std::sync::Arc<[Type]>>)| {
                changed.as_deref().map_or(vec![ir.ty(*value).clone()], <[Type]>::to_vec)
            };
            new.push_results(values.iter().flat_map(own).collect::<Vec<_>>());
            results.extend(values);
        }
    }
    let body = is_isolated.then(|| ir.stmt(stmt).body().checkpoint());
    for (place, region) in new.regions.iter_mut().zip(regions) {
        *place = Some(match &body {
            Some(body) => ir.import_region(body, region, &mut kirin_core::ValueMap::new())?,
            None => ir.take_region(region),
        });
    }
    let draft = lists
        .into_iter()
        .filter_map(|(name, list)| Some((name, list?)))
        .fold(new.finish::<()>(), |draft, (name, list)| draft.with_attribute(name, &list));
    let new = ir.insert(Position::Before(stmt), draft)?;
    let (mut left, mut values) = (ir.stmt(new).results().collect::<Vec<_>>().into_iter(), Vec::new());
    for (old, changed) in results {
        let own: Vec<Value> = left.by_ref().take(changed.as_ref().map_or(1, |types| types.len())).collect();
        let ty = [ir.ty(old).clone()];
        values.extend(if changed.is_some() { lowering.bridge(ir, Position::Before(stmt), &ty, &own)? } else { own });
    }
    ir.replace(stmt, &values)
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
    let mut kept = if converts_regions(view) { 0 } else { usize::MAX };
    if let (Some(any), Some(first), Some(field)) =
        (view.get_trait::<AnyTypes>(), view.operands().next(), view.info().operands.first())
    {
        let changes = lowering.changed(ir.ty(first))?.is_some_and(|types| can_change(view, field, &types));
        kept = if changes { 0 } else { any.counters() };
    }
    let blocks = view.regions().flat_map(|region| ir.blocks(region).enumerate());
    let blocks: Vec<(usize, Block)> = blocks.filter(|&(_, block)| has_known_branches(ir, block)).collect();
    for (index, block) in blocks {
        let old: Vec<Value> = ir.arguments(block).skip(if index == 0 { kept } else { 0 }).collect();
        let (types, count): (Vec<Type>, _) =
            (old.iter().map(|&value| ir.ty(value).clone()).collect(), ir.arguments(block).len());
        let converted = lowering.flat(&types)?;
        if converted != types {
            lowering.converted_blocks.insert(block);
            let new: Vec<Value> = converted.into_iter().map(|ty| ir.add_argument(block, ty)).collect();
            let bridged = lowering.bridge(ir, Position::Start(block), &types, &new)?;
            old.iter().zip(bridged).try_for_each(|(&old, new)| ir.replace_uses(old, new))?;
            ir.remove_arguments(block, |index| (count - old.len()..count).contains(&index))?;
        }
    }
    Ok(())
}
