//! Checks that IR is well formed.

mod lint;
mod nesting;

use super::DominatorTree;

use crate::entity::{IdVec, ValueId};
use crate::source::error::counted;
use crate::statement::typing::check_types;
use crate::traits::{GraphRegions, NoTerminator, SingleBlock, SymbolScope, SymbolUser};
use crate::{Block, Ir, Region, Result, StmtRef, SymbolTable, Value, limits};

impl StmtRef<'_> {
    /// Checks the structure of this statement alone, and runs its own `check`.
    pub fn check(self) -> Result<()> {
        self.check_references()?;
        self.check_structure()
    }

    #[inline]
    fn check_structure(self) -> Result<()> {
        if self.has_structure() && self.has_trait::<SingleBlock>() {
            let body = self.body();
            if self.regions().any(|region| body.blocks(region).nth(1).is_some()) {
                return Err(self.error("each of its regions can have only one block"));
            }
        }
        // The root of a nested IR sees neither its parent nor its operands; it is checked from outside.
        if self != self.ir().root() {
            nesting::check_parent(self)?;
        }
        if self.is_partial() {
            return Ok(());
        }
        if self.has_structure() {
            nesting::check_regions(self)?;
        }
        self.info().check.map_or(Ok(()), |check| check(self).map_err(|message| self.error(message)))
    }

    /// Checks the types of this statement alone against its fields' constraints, and runs its own `check_type`.
    pub fn check_type(self) -> Result<()> {
        self.check_references()?;
        self.check_field_types()
    }

    /// Runs [`StmtRef::check`] on this statement and all inside it, and checks dominance, terminators, the arguments of
    /// successors, isolation and symbols.
    pub fn verify(self) -> Result<()> {
        Verifier::run(self, false)
    }

    /// Does what [`StmtRef::verify`] does, and runs [`StmtRef::check_type`] on each statement too.
    pub fn verify_type(self) -> Result<()> {
        Verifier::run(self, true)
    }

    /// Whether a value may be used above its definition in `region`, which is one of this statement's.
    pub(crate) fn is_graph_region(self, region: Region) -> bool {
        (self.is_unknown() || self.has_trait::<GraphRegions>()) && self.body().single_block(region).is_some()
    }

    #[inline]
    fn check_references(self) -> Result<()> {
        let ir = self.ir();
        if self.operands().all(|operand| ir.has_value(operand))
            && (!self.has_structure() || self.successors().all(|(block, _)| ir.has_block(block)))
        {
            return Ok(());
        }
        Err(self.error("it refers to a value or block that was deleted or dropped"))
    }

    fn check_field_types(self) -> Result<()> {
        // The parser has fitted the constants of built-in types to them.
        let is_custom = |&result: &Value| self.ir().ty(result).hooks().is_some();
        let custom = self.is_constant().then(|| self.ir().constant(self.results().find(is_custom)?)).flatten();
        if let Some(constant) = custom.filter(|constant| !constant.is_well_typed()) {
            return Err(self.error(format_args!("its value is not one of type `{}`", constant.ty())));
        }
        if self.is_partial() {
            return Ok(());
        }
        check_types(&self.parts(), self.ir()).map_err(|message| self.error(message))
    }
}

impl Ir {
    /// [`StmtRef::verify`] on the root.
    pub fn verify(&self) -> Result<()> {
        self.root().verify()
    }

    /// [`StmtRef::verify_type`] on the root.
    pub fn verify_type(&self) -> Result<()> {
        self.root().verify_type()
    }
}

/// What is handed down to nested statements.
#[derive(Clone, Copy)]
struct Context<'a, 's> {
    symbols: Option<&'s SymbolTable<'a>>,
    depth: usize,
    with_types: bool,
}

/// Verifies the statements of one IR.
struct Verifier<'a> {
    ir: &'a Ir,
    /// Whether it may be used at the statement being checked.
    is_visible: IdVec<ValueId, bool>,
    /// The visible values, in the order in which they go out of sight.
    scope: Vec<Value>,
}

impl<'a> Verifier<'a> {
    fn new(ir: &'a Ir) -> Self {
        Self { ir, is_visible: IdVec::filled(ir.value_capacity(), false), scope: Vec::new() }
    }

    fn run(start: StmtRef<'a>, with_types: bool) -> Result<()> {
        let mut verifier = Self::new(start.ir());
        // Whether values from further out dominate `start` is for the verification of its parents to say.
        std::iter::successors(start.parent_region(), |&region| start.ir().parent_stmt(region)?.parent_region())
            .for_each(|region| verifier.reveal_region(region));
        start.operands().filter(|&operand| start.ir().has_value(operand)).for_each(|operand| verifier.reveal(operand));
        verifier.statement(start, Context { symbols: None, depth: 0, with_types })
    }

    #[inline]
    fn reveal(&mut self, value: Value) {
        if !std::mem::replace(&mut self.is_visible[value.id], true) {
            self.scope.push(value);
        }
    }

    fn reveal_region(&mut self, region: Region) {
        let ir = self.ir;
        for block in ir.blocks(region) {
            ir.arguments(block).chain(ir.stmts(block).flat_map(StmtRef::results)).for_each(|value| self.reveal(value));
        }
    }

    fn hide_from(&mut self, mark: usize) {
        self.scope.drain(mark..).for_each(|value| self.is_visible[value.id] = false);
    }

    fn statement(&mut self, stmt: StmtRef<'a>, context: Context<'a, '_>) -> Result<()> {
        stmt.check_references()?;
        if let Some((index, hidden)) = stmt.operands().enumerate().find(|(_, value)| !self.is_visible[value.id]) {
            let error = stmt.error(format_args!("operand {index} is not defined on every path that leads here"));
            return Err(match self.ir.defining_stmt(hidden) {
                Some(definition) => error.with_note("it is defined here", definition.location()),
                None => error,
            });
        }
        if context.with_types {
            stmt.check_field_types()?;
        }
        // Regions come first, so that a statement's own check can rely on them.
        if stmt.has_structure() {
            self.successors(stmt, context)?;
            self.regions(stmt, context)?;
        }
        stmt.check_structure()?;
        match context.symbols.and_then(|symbols| Some((symbols, stmt.as_trait::<dyn SymbolUser>()?))) {
            Some((symbols, user)) => user.check_symbols(stmt, symbols).map_err(|message| stmt.error(message)),
            None => Ok(()),
        }
    }

    fn successors(&self, stmt: StmtRef<'a>, context: Context<'a, '_>) -> Result<()> {
        let ir = self.ir;
        for (index, (block, passed)) in stmt.successors().enumerate() {
            let region = ir.parent_region(block);
            if Some(region) != stmt.parent_region() {
                return Err(stmt.error(format_args!("successor {index} is in another region")));
            }
            if ir.entry_block(region) == Some(block) {
                return Err(stmt.error("the entry block of a region cannot be branched to"));
            }
            if stmt.is_unknown() {
                continue;
            }
            let (given, taken) = (passed.len(), ir.arguments(block).len());
            if given != taken {
                return Err(stmt.error(format_args!(
                    "successor {index} takes {}, but is given {given}",
                    counted(taken, "argument")
                )));
            }
            let mut types = passed.zip(ir.arguments(block)).map(|(given, taken)| (ir.ty(given), ir.ty(taken)));
            if let Some((given, taken)) =
                types.find(|(given, taken)| context.with_types && !given.is_compatible_with(taken))
            {
                return Err(stmt.error(format_args!("successor {index} takes `{taken}`, but is given `{given}`")));
            }
        }
        Ok(())
    }

    fn regions(&mut self, stmt: StmtRef<'a>, context: Context<'a, '_>) -> Result<()> {
        if context.depth > limits::NESTING {
            return Err(stmt.error(format_args!("regions are nested more than {} deep", limits::NESTING)));
        }
        let table = stmt.has_trait::<SymbolScope>().then(|| SymbolTable::new(stmt));
        table.as_ref().map_or(Ok(()), SymbolTable::check_unique)?;
        // An unknown statement may be a symbol table, in which case what is visible inside it is unknown too.
        let symbols = table.as_ref().or(context.symbols.filter(|_| !stmt.is_unknown()));
        let context = Context { symbols, depth: context.depth + 1, ..context };
        let mut nested = (!std::ptr::eq(stmt.body(), self.ir)).then(|| Self::new(stmt.body()));
        let verifier = nested.as_mut().unwrap_or(self);
        stmt.regions().try_for_each(|region| verifier.region(stmt, region, context))
    }

    fn region(&mut self, parent: StmtRef<'a>, region: Region, context: Context<'a, '_>) -> Result<()> {
        let (ir, outer) = (self.ir, self.scope.len());
        if parent.is_graph_region(region) {
            self.reveal_region(region);
        }
        let tree = DominatorTree::new(ir, region);
        let mut marks = Vec::new();
        for &(block, depth) in tree.preorder() {
            if let Some(&mark) = marks.get(depth as usize) {
                self.hide_from(mark);
                marks.truncate(depth as usize);
            }
            marks.push(self.scope.len());
            self.block(parent, block, context)?;
        }
        if tree.preorder().len() < ir.blocks(region).count() {
            // Everything dominates a block that nothing reaches.
            self.reveal_region(region);
            let reachable: rustc_hash::FxHashSet<Block> = tree.preorder().iter().map(|&(block, _)| block).collect();
            let mut unreachable = ir.blocks(region).filter(|block| !reachable.contains(block));
            unreachable.try_for_each(|block| self.block(parent, block, context))?;
        }
        self.hide_from(outer);
        Ok(())
    }

    /// Verifies the closed statements of `block` on the group's threads. The outcome of the first comes last.
    fn functions(ir: &'a Ir, block: Block, context: Context<'a, '_>) -> Vec<Result<()>> {
        let mut functions: Vec<StmtRef<'a>> = ir.stmts(block).filter(|stmt| stmt.is_closed()).collect();
        let runs = ir.group().executor().share(&mut functions, &|run| {
            let mut verifier = Self { ir, is_visible: IdVec::default(), scope: Vec::new() };
            Vec::from_iter(run.iter().map(|&stmt| verifier.statement(stmt, context)))
        });
        runs.into_iter().flatten().rev().collect()
    }

    fn block(&mut self, parent: StmtRef<'a>, block: Block, context: Context<'a, '_>) -> Result<()> {
        let ir = self.ir;
        ir.arguments(block).for_each(|argument| self.reveal(argument));
        let mut broken: Option<crate::Error> = None;
        let mut ahead =
            if parent.has_trait::<SymbolScope>() { Self::functions(ir, block, context) } else { Vec::new() };
        for stmt in ir.stmts(block) {
            if (stmt.is_terminator() || (stmt.has_structure() && stmt.successors().len() > 0)) && stmt.next().is_some()
            {
                return Err(stmt.error("it must be the last statement of its block"));
            }
            let outcome = if stmt.is_closed() { ahead.pop() } else { None };
            if let Err(error) = outcome.unwrap_or_else(|| self.statement(stmt, context)) {
                let all = broken.take().into_iter().fold(error, |later, earlier| earlier.and(later));
                // One function's fault says nothing about the next.
                if !(stmt.is_isolated() && parent.has_trait::<SymbolScope>()) {
                    return Err(all);
                }
                broken = Some(all);
            }
            stmt.results().for_each(|result| self.reveal(result));
        }
        broken.map_or(Ok(()), Err)?;
        let is_optional = || {
            (parent.is_unknown() || parent.has_trait::<NoTerminator>())
                && ir.single_block(ir.parent_region(block)).is_some()
        };
        match ir.last_stmt(block) {
            Some(last) if last.is_terminator() || last.is_unknown() => Ok(()),
            _ if is_optional() => Ok(()),
            Some(last) => Err(last.error("it ends its block, but is not a terminator")),
            None => Err(parent.error("it has an empty block, which needs at least a terminator")),
        }
    }
}
