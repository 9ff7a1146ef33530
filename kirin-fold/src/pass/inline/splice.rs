//! Puts a copy of a function's body in the place of one call.

use kirin_core::__private::methods::*;
use kirin_core::traits::{Call, Callable, Jump, NeedsTopLevel, Return, RunOnce, SingleBlock};
use kirin_core::{Block, Draft, Ir, Position, Region, Result, Stmt, StmtRef, Successor, Type, Value, ValueMap, limits};

use super::stack::{CalleeStack, CallerStack};

/// A function that can be inlined.
pub(super) struct Template {
    /// A copy, since the function and its caller cannot be borrowed from their module at once.
    ir: Ir,
    body: Region,
    pub size: usize,
    depth: usize,
    /// An unknown statement may be valid only for where it stands, so its copy must stand at the same depth in a
    /// function of the same kind.
    has_unknown: bool,
    /// The values that must stay at the top level of a function.
    top_level: Vec<Value>,
    stack: CalleeStack,
}

/// The terminators of `region` that leave the function.
fn exits(ir: &Ir, region: Region) -> impl Iterator<Item = StmtRef<'_>> {
    ir.blocks(region).filter_map(|block| ir.last_stmt(block)).filter(|last| last.has_trait::<Return>())
}

fn depth(stmt: StmtRef<'_>) -> usize {
    stmt.children().map(depth).max().map_or(0, |inner| inner + 1)
}

impl Template {
    pub fn new(function: StmtRef<'_>) -> Option<Self> {
        let callable = function
            .as_trait::<dyn Callable>()
            .filter(|callable| callable.may_inline() && !function.has_unknown_properties())?;
        let (original, position) = (function.body(), function.regions().position(|region| region == callable.body())?);
        original.entry_block(callable.body())?;
        // Neither an unknown terminator nor a return from deep inside can be made to leave just the copy.
        let is_obstacle = |stmt: StmtRef<'_>| match stmt.parent_region() == Some(callable.body()) {
            true => stmt.is_unknown() && stmt.next().is_none(),
            false => stmt.has_trait::<Return>() && original.has_stmt(stmt.id()),
        };
        if function.walk().without_self().any(is_obstacle) {
            return None;
        }
        let ir = original.clone();
        let body = ir.root().regions().nth(position)?;
        let has_unknown = ir.root().walk().any(StmtRef::is_unknown);
        let own = ir.root().walk().filter(|stmt| ir.has_stmt(stmt.id()));
        let top_level = own.filter_map(|stmt| Some(stmt.get_trait::<NeedsTopLevel>()?.0(stmt))).flatten().collect();
        let stack = CalleeStack::of(&ir, body);
        Some(Self { top_level, stack, has_unknown, size: ir.root().walk().count(), depth: depth(ir.root()), body, ir })
    }

    /// The casts that make the call's types the callee's; `None` if its dialect lacks one.
    fn casts(&self, call: StmtRef<'_>) -> Option<Vec<Cast>> {
        let (ir, dialect, mut casts) = (call.ir(), call.as_trait::<dyn Call>()?, Vec::new());
        let parameters = Some(self.ir.arguments(self.ir.entry_block(self.body)?))
            .filter(|own| own.len() == call.operands().len())?;
        for (index, (argument, parameter)) in call.operands().zip(parameters).enumerate() {
            let (given, taken) = (ir.ty(argument), self.ir.ty(parameter));
            if !taken.is_compatible_with(given) {
                casts.push(Cast::Argument(index, dialect.cast(argument, given, taken)?));
            }
        }
        let returns: Vec<_> = exits(&self.ir, self.body).map(StmtRef::operands).collect();
        returns.iter().all(|values| values.len() == call.results().len()).then_some(())?;
        for (index, result) in call.results().enumerate() {
            let mut given = returns.iter().filter_map(|values| values.get(index)).map(|value| self.ir.ty(value));
            if !given.clone().all(|given| given.is_compatible_with(ir.ty(result))) {
                let first = given.next().filter(|&first| given.all(|other| other == first))?;
                casts.push(Cast::Result(result, first.clone(), dialect.cast(result, first, ir.ty(result))?));
            }
        }
        Some(casts)
    }

    /// Tells whether the call could be replaced.
    pub fn splice(&self, ir: &mut Ir, call: Stmt, stack: &mut CallerStack) -> Result<bool> {
        let view = ir.stmt(call);
        let Some(casts) = self.casts(view) else { return Ok(false) };
        let fits = (!self.has_unknown
            || view.parent_stmt().is_some_and(|parent| parent.name() == self.ir.root().name()))
            && self.keeps_top_level(view)
            && stack.admits(&self.stack, view)
            && view.ancestors().count() + self.depth < limits::NESTING / 2;
        let is_straight = self.ir.single_block(self.body).is_some() && exits(&self.ir, self.body).next().is_some();
        let needs_region = view.parent_stmt().is_some_and(StmtRef::has_trait::<SingleBlock>);
        let (jump, run_once) = (ir.group().find_trait::<Jump>(), ir.group().find_trait::<RunOnce>());
        if !fits || !(is_straight || if needs_region { run_once.is_some() } else { jump.is_some() }) {
            return Ok(false);
        }

        casts.into_iter().try_for_each(|cast| cast.insert(ir, call))?;
        let (view, first_new) = (ir.stmt(call), ir.stmt_capacity());
        let (arguments, caller): (Vec<Value>, _) = (view.operands().collect(), view.location());
        let results: Vec<Type> = view.results().map(|result| ir.ty(result).clone()).collect();
        let mut copies = ValueMap::new();
        let copy = ir.import_region(&self.ir, self.body, &mut copies)?;
        for stmt in ir.stmts_since(first_new) {
            ir.set_location(stmt, ir.stmt(stmt).location().called_from(&caller));
        }
        stack.hoist(&self.stack, ir, call, &copies)?;
        let blocks: Vec<Block> = ir.blocks(copy).collect();
        let exits: Vec<Stmt> = exits(ir, copy).map(StmtRef::id).collect();
        let values = match (run_once.filter(|_| needs_region), jump) {
            _ if is_straight => {
                ir.inline_block(blocks[0], Position::Before(call), &arguments)?;
                let values = ir.stmt(exits[0]).operands().collect();
                ir.delete(exits[0]).map(|()| values)?
            }
            (Some(run_once), _) => {
                replace_exits(ir, &exits, |values| run_once.finish(values))?;
                let parameters: Vec<Value> = ir.arguments(blocks[0]).collect();
                parameters
                    .into_iter()
                    .zip(arguments)
                    .try_for_each(|(parameter, argument)| ir.replace_uses(parameter, argument))?;
                ir.remove_arguments(blocks[0], |_| true)?;
                let wrapper = ir.insert(Position::Before(call), run_once.build(results).with_regions([copy]))?;
                ir.stmt(wrapper).results().collect()
            }
            (None, jump) => {
                let (Some(Jump(jump)), Some(head)) = (jump, ir.stmt(call).parent_block()) else { return Ok(false) };
                let tail = ir.split_block(call)?;
                replace_exits(ir, &exits, |values| jump(Successor::new(tail, values)))?;
                blocks[1..].iter().rev().try_for_each(|&block| ir.move_block(block, head))?;
                ir.inline_block(blocks[0], Position::End(head), &arguments)?;
                results.into_iter().map(|ty| ir.add_argument(tail, ty)).collect::<Vec<_>>()
            }
        };
        ir.replace(call, &values).map(|()| true)
    }
}

fn replace_exits(ir: &mut Ir, exits: &[Stmt], build: impl Fn(Vec<Value>) -> Draft) -> Result<()> {
    exits.iter().try_for_each(|&exit| {
        ir.insert(Position::Before(exit), build(ir.stmt(exit).operands().collect()))?;
        ir.delete(exit)
    })
}

enum Cast {
    Argument(usize, Draft),
    /// The call's result gets the callee's type.
    Result(Value, Type, Draft),
}

impl Cast {
    fn insert(self, ir: &mut Ir, call: Stmt) -> Result<()> {
        match self {
            Self::Argument(index, draft) => {
                ir.emit(Position::Before(call), draft).map(|cast| ir.set_operand(call, index, cast))
            }
            Self::Result(result, ty, draft) => {
                let uses: Vec<(Stmt, usize)> = ir.uses(result).map(|found| (found.stmt.id(), found.index)).collect();
                ir.set_type(result, ty);
                let cast = ir.emit(Position::After(call), draft)?;
                uses.into_iter().for_each(|(user, index)| ir.set_operand(user, index, cast));
                Ok(())
            }
        }
    }
}

impl Template {
    /// Whether the values that need to be at the top level would still be, in a copy at `call`.
    fn keeps_top_level(&self, call: StmtRef<'_>) -> bool {
        let ir = call.ir();
        let is_top = |block: Option<Block>| {
            block.is_some_and(|block| ir.parent_stmt(ir.parent_region(block)) == Some(ir.root()))
        };
        let is_passed_from_top = |&value: &Value| match self.ir.definition(value) {
            kirin_core::Definition::Argument(block, index) if self.ir.entry_block(self.body) == Some(block) => call
                .operands()
                .get(index)
                .is_some_and(|given| ir.constant(given).is_some() || is_top(ir.defining_block(given))),
            _ => false,
        };
        is_top(call.parent_block()) || self.top_level.iter().all(is_passed_from_top)
    }
}
