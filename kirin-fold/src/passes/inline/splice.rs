//! Puts a copy of a function's body in the place of one call.

use kirin_core::traits::{Call, Callable, Jump, NeedsTopLevel, Return, RunOnce, SingleBlock};
use kirin_core::{Block, Definition, Draft, Ir, Position, Region, Result, Stmt, StmtRef, Successor, Type, Value};
use kirin_core::{ValueMap, limits};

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

/// How the copy is joined to the code around the call.
enum Joint {
    /// The callee is one block, whose statements go before the call.
    Straight,
    /// The call's region can have only one block, so the copy becomes the region of a new statement.
    Wrapped(RunOnce),
    /// The call's block is split, and the copy's returns branch to the second half.
    Branches(Jump),
}

/// What makes a type of the call the callee's.
enum Cast {
    Argument { position: usize, cast: Draft },
    Result { result: Value, callee_type: Type, cast: Draft },
}

/// The terminators of `region` that leave the function.
fn returns(ir: &Ir, region: Region) -> impl Iterator<Item = StmtRef<'_>> {
    ir.blocks(region).filter_map(|block| ir.last_stmt(block)).filter(|last| last.has_trait::<Return>())
}

fn nesting_depth(stmt: StmtRef<'_>) -> usize {
    stmt.children().map(nesting_depth).max().map_or(0, |inner| inner + 1)
}

impl Template {
    pub fn new(function: StmtRef<'_>) -> Option<Self> {
        let callable = function.as_trait::<dyn Callable>()?;
        if !callable.may_inline() || function.has_unknown_properties() {
            return None;
        }
        let original = function.body();
        let position = function.regions().position(|region| region == callable.body())?;
        original.entry_block(callable.body())?;
        // Neither an unknown terminator nor a return from deep inside can be made to leave just the copy.
        for stmt in function.walk().without_self() {
            let is_obstacle = if stmt.parent_region() == Some(callable.body()) {
                stmt.is_unknown() && stmt.next().is_none()
            } else {
                stmt.has_trait::<Return>() && original.has_stmt(stmt.id())
            };
            if is_obstacle {
                return None;
            }
        }

        let ir = original.clone();
        let body = ir.root().regions().nth(position)?;
        let mut top_level = Vec::new();
        for stmt in ir.own_stmts() {
            if let Some(NeedsTopLevel(needed)) = stmt.get_trait() {
                top_level.extend(needed(stmt));
            }
        }
        let size = ir.root().walk().count();
        let has_unknown = ir.root().walk().any(StmtRef::is_unknown);
        let depth = nesting_depth(ir.root());
        let stack = CalleeStack::of(&ir, body);
        Some(Self { ir, body, size, depth, has_unknown, top_level, stack })
    }

    /// Tells whether the call could be replaced.
    pub fn splice(&self, ir: &mut Ir, call: Stmt, stack: &mut CallerStack) -> Result<bool> {
        let site = ir.stmt(call);
        if !self.fits_at(site) || !stack.admits(&self.stack, site) {
            return Ok(false);
        }
        let (Some(casts), Some(joint), Some(head)) = (self.casts(site), self.joint(site), site.parent_block()) else {
            return Ok(false);
        };
        for cast in casts {
            cast.insert(ir, call)?;
        }

        let mut copies = ValueMap::new();
        let copy = ir.import_region(&self.ir, self.body, &mut copies)?;
        add_call_site_to_locations(ir, copy, call);
        stack.hoist(&self.stack, ir, call, &copies)?;

        let arguments: Vec<Value> = ir.stmt(call).operands().collect();
        let result_types: Vec<Type> = ir.stmt(call).results().map(|result| ir.ty(result).clone()).collect();
        let blocks: Vec<Block> = ir.blocks(copy).collect();
        let exits: Vec<Stmt> = returns(ir, copy).map(StmtRef::id).collect();
        let results: Vec<Value> = match joint {
            Joint::Straight => {
                ir.inline_block(blocks[0], Position::Before(call), &arguments)?;
                let returned = ir.stmt(exits[0]).operands().collect();
                ir.delete(exits[0])?;
                returned
            }
            Joint::Wrapped(run_once) => {
                replace_exits(ir, &exits, |values| run_once.finish(values))?;
                let parameters: Vec<Value> = ir.arguments(blocks[0]).collect();
                for (parameter, argument) in parameters.into_iter().zip(arguments) {
                    ir.replace_uses(parameter, argument)?;
                }
                ir.remove_arguments(blocks[0], |_| true)?;
                let wrapper = ir.insert(Position::Before(call), run_once.build(result_types).with_regions([copy]))?;
                ir.stmt(wrapper).results().collect()
            }
            Joint::Branches(Jump(jump)) => {
                let tail = ir.split_block(call)?;
                replace_exits(ir, &exits, |values| jump(Successor::new(tail, values)))?;
                for &block in blocks[1..].iter().rev() {
                    ir.move_block(block, head)?;
                }
                ir.inline_block(blocks[0], Position::End(head), &arguments)?;
                result_types.into_iter().map(|ty| ir.add_argument(tail, ty)).collect()
            }
        };
        ir.replace(call, &results)?;
        Ok(true)
    }

    fn fits_at(&self, call: StmtRef<'_>) -> bool {
        let is_directly_in_like_function =
            call.parent_stmt().is_some_and(|parent| parent.name() == self.ir.root().name());
        (!self.has_unknown || is_directly_in_like_function)
            && self.keeps_top_level(call)
            && call.ancestors().count() + self.depth < limits::NESTING / 2
    }

    /// Whether the values that need to be at the top level would still be, in a copy at `call`.
    fn keeps_top_level(&self, call: StmtRef<'_>) -> bool {
        let ir = call.ir();
        let is_top = |block: Block| ir.parent_stmt(ir.parent_region(block)) == Some(ir.root());
        if call.parent_block().is_some_and(is_top) {
            return true;
        }
        self.top_level.iter().all(|&value| match self.ir.definition(value) {
            Definition::Argument(block, index) if self.ir.entry_block(self.body) == Some(block) => {
                let is_fit = |given| ir.constant(given).is_some() || ir.defining_block(given).is_some_and(is_top);
                call.operands().get(index).is_some_and(is_fit)
            }
            _ => false,
        })
    }

    /// `None` if the group lacks the statement that it would take.
    fn joint(&self, call: StmtRef<'_>) -> Option<Joint> {
        let group = call.ir().group();
        if self.ir.single_block(self.body).is_some() && returns(&self.ir, self.body).next().is_some() {
            Some(Joint::Straight)
        } else if call.parent_stmt().is_some_and(StmtRef::has_trait::<SingleBlock>) {
            Some(Joint::Wrapped(*group.find_trait()?))
        } else {
            Some(Joint::Branches(*group.find_trait()?))
        }
    }

    /// The casts that make the call's types the callee's; `None` if its dialect lacks one.
    fn casts(&self, call: StmtRef<'_>) -> Option<Vec<Cast>> {
        let ir = call.ir();
        let dialect = call.as_trait::<dyn Call>()?;
        let parameters = self.ir.arguments(self.ir.entry_block(self.body)?);
        let returned: Vec<_> = returns(&self.ir, self.body).map(StmtRef::operands).collect();
        if parameters.len() != call.operands().len()
            || returned.iter().any(|values| values.len() != call.results().len())
        {
            return None;
        }
        let mut casts = Vec::new();
        for (position, (argument, parameter)) in call.operands().zip(parameters).enumerate() {
            let given = ir.ty(argument);
            let taken = self.ir.ty(parameter);
            if !taken.is_compatible_with(given) {
                casts.push(Cast::Argument { position, cast: dialect.cast(argument, given, taken)? });
            }
        }
        for (position, result) in call.results().enumerate() {
            let given: Vec<&Type> =
                returned.iter().filter_map(|values| values.get(position)).map(|value| self.ir.ty(value)).collect();
            if given.iter().all(|ty| ty.is_compatible_with(ir.ty(result))) {
                continue;
            }
            // One cast must serve every return.
            if given.iter().any(|&ty| ty != given[0]) {
                return None;
            }
            let cast = dialect.cast(result, given[0], ir.ty(result))?;
            casts.push(Cast::Result { result, callee_type: given[0].clone(), cast });
        }
        Some(casts)
    }
}

fn add_call_site_to_locations(ir: &mut Ir, copy: Region, call: Stmt) {
    let site = ir.stmt(call).location();
    let stmts = ir.blocks(copy).flat_map(|block| ir.stmts(block)).flat_map(StmtRef::walk);
    let own: Vec<Stmt> = stmts.map(StmtRef::id).filter(|&stmt| ir.has_stmt(stmt)).collect();
    for stmt in own {
        ir.set_location(stmt, ir.stmt(stmt).location().called_from(&site));
    }
}

fn replace_exits(ir: &mut Ir, exits: &[Stmt], build: impl Fn(Vec<Value>) -> Draft) -> Result<()> {
    for &exit in exits {
        ir.insert(Position::Before(exit), build(ir.stmt(exit).operands().collect()))?;
        ir.delete(exit)?;
    }
    Ok(())
}

impl Cast {
    fn insert(self, ir: &mut Ir, call: Stmt) -> Result<()> {
        match self {
            Self::Argument { position, cast } => {
                let converted = ir.emit(Position::Before(call), cast)?;
                ir.set_operand(call, position, converted);
            }
            Self::Result { result, callee_type, cast } => {
                let uses: Vec<(Stmt, usize)> = ir.uses(result).map(|found| (found.stmt.id(), found.index)).collect();
                ir.set_type(result, callee_type);
                let converted = ir.emit(Position::After(call), cast)?;
                for (user, index) in uses {
                    ir.set_operand(user, index, converted);
                }
            }
        }
        Ok(())
    }
}
