//! Verifies a statement with all that is inside it, in one walk.
//!
//! Blocks are visited in preorder of the dominator tree. A value becomes visible where it is defined, and goes out of
//! sight when the walk leaves the subtree of its block. So the visible values are exactly those whose definitions
//! dominate the statement at hand, and checking dominance is one lookup for each operand.

use rustc_hash::FxHashSet;

use super::passed::PassedChecks;
use super::{check_field_types, check_structure};
use crate::entity::{IdVec, ValueId};
use crate::ir::Decoded;
use crate::source::error::counted;
use crate::statement::info::flag;
use crate::traits::NoTerminator;
use crate::{Block, DominatorTree, Error, Ir, Region, Result, StmtRef, SymbolTable, Values, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Checks {
    Structure,
    StructureAndTypes,
}

pub(super) fn verify(start: StmtRef<'_>, checks: Checks) -> Result<()> {
    let ir = start.ir();
    let mut verifier = Verifier::new(ir);
    // Whether values from further out dominate `start` is for the verification of its parents to say.
    for around in start.ancestors() {
        if let Some(region) = around.parent_region() {
            verifier.reveal_region(region);
        }
    }
    for operand in start.operands() {
        if ir.has_value(operand) {
            verifier.reveal(operand.id);
        }
    }
    verifier.lone_statement(start, &Context { symbols: None, depth: 0, checks })
}

/// What is handed down to nested statements.
#[derive(Clone, Copy)]
struct Context<'a, 's> {
    symbols: Option<&'s SymbolTable<'a>>,
    depth: usize,
    checks: Checks,
}

/// Verifies the statements of one IR.
struct Verifier<'a> {
    ir: &'a Ir,
    /// Whether it may be used at the statement being checked. A deleted value never may.
    is_visible: IdVec<ValueId, bool>,
    /// The visible values, in the reverse of the order in which they go out of sight.
    scope: Vec<ValueId>,
    passed: PassedChecks,
}

impl<'a> Verifier<'a> {
    fn new(ir: &'a Ir) -> Self {
        let count = ir.value_capacity();
        Self {
            ir,
            is_visible: IdVec::filled(count, false),
            scope: Vec::with_capacity(count),
            passed: PassedChecks::default(),
        }
    }

    /// A verifier for closed statements, which have no values of `ir`.
    fn without_values(ir: &'a Ir) -> Self {
        Self { ir, is_visible: IdVec::default(), scope: Vec::new(), passed: PassedChecks::default() }
    }

    #[inline]
    fn reveal(&mut self, value: ValueId) {
        if !self.is_visible[value] {
            self.is_visible[value] = true;
            self.scope.push(value);
        }
    }

    #[inline]
    fn reveal_arguments(&mut self, block: Block) {
        for &argument in self.ir.arguments(block).ids() {
            self.reveal(argument);
        }
    }

    #[inline]
    fn reveal_results(&mut self, stmt: StmtRef<'a>) {
        for result in stmt.result_ids() {
            self.reveal(result);
        }
    }

    fn reveal_region(&mut self, region: Region) {
        let ir = self.ir;
        for block in ir.blocks(region) {
            self.reveal_arguments(block);
            for stmt in ir.stmts(block) {
                self.reveal_results(stmt);
            }
        }
    }

    /// Hides the values that were revealed since `scope` had the length `mark`.
    fn hide_from(&mut self, mark: usize) {
        for &value in &self.scope[mark..] {
            self.is_visible[value] = false;
        }
        self.scope.truncate(mark);
    }

    /// [`Verifier::statement`], for the callers that are not worth a copy of it.
    #[inline(never)]
    fn lone_statement(&mut self, stmt: StmtRef<'a>, context: &Context<'a, '_>) -> Result<()> {
        self.statement(&stmt.decode(), context)
    }

    #[inline(always)]
    fn statement(&mut self, decoded: &Decoded<'a>, context: &Context<'a, '_>) -> Result<()> {
        let stmt = decoded.stmt;
        if !decoded.operands.iter().all(|&operand| self.sees(operand)) {
            return Err(self.hidden_operand(stmt));
        }
        if decoded.has_structure() {
            stmt.check_targets()?;
        }
        if context.checks == Checks::StructureAndTypes {
            check_field_types(decoded, Some(&mut self.passed))?;
        }
        // Regions come first, so that a statement's own check can rely on them.
        if decoded.has_structure() {
            self.structure(stmt, context)?;
        }
        check_structure(decoded)?;
        if decoded.kind.symbol_user.is_some() { check_symbols(decoded, context) } else { Ok(()) }
    }

    #[inline(always)]
    fn sees(&self, value: ValueId) -> bool {
        self.is_visible.get(value) == Some(&true)
    }

    /// The error for a statement with an operand that is not visible.
    #[cold]
    fn hidden_operand(&self, stmt: StmtRef<'a>) -> Error {
        if let Err(dangling) = stmt.check_references() {
            return dangling;
        }
        let index = stmt.operands().take_while(|operand| self.sees(operand.id)).count();
        let error = stmt.error(format_args!("operand {index} is not defined on every path that leads here"));
        match self.ir.defining_stmt(stmt.operands().at(index)) {
            Some(definition) => error.with_note("it is defined here", definition.location()),
            None => error,
        }
    }

    /// Verifies the successors and the regions.
    #[inline(never)]
    fn structure(&mut self, stmt: StmtRef<'a>, context: &Context<'a, '_>) -> Result<()> {
        for (index, (target, passed)) in stmt.successors().enumerate() {
            check_successor(stmt, index, target, passed, context.checks)?;
        }
        if context.depth > limits::NESTING {
            return Err(stmt.error(format_args!("regions are nested more than {} deep", limits::NESTING)));
        }
        if stmt.has_regions() { self.regions(stmt, context) } else { Ok(()) }
    }

    #[inline(never)]
    fn regions(&mut self, stmt: StmtRef<'a>, outer: &Context<'a, '_>) -> Result<()> {
        let table;
        let symbols = if stmt.entry().is_symbol_scope {
            table = SymbolTable::new(stmt);
            table.check_unique()?;
            Some(&table)
        } else if stmt.is_unknown() {
            // It may be a symbol table, in which case what is visible inside it is unknown too.
            None
        } else {
            outer.symbols
        };
        let context = Context { symbols, depth: outer.depth + 1, checks: outer.checks };

        let mut nested;
        let verifier = if std::ptr::eq(stmt.body(), self.ir) {
            self
        } else {
            nested = Self::new(stmt.body());
            &mut nested
        };
        for region in stmt.regions() {
            verifier.region(stmt, region, &context)?;
        }
        Ok(())
    }

    fn region(&mut self, parent: StmtRef<'a>, region: Region, context: &Context<'a, '_>) -> Result<()> {
        let ir = self.ir;
        let outer = self.scope.len();
        if parent.is_graph_region(region) {
            self.reveal_region(region);
        }
        match ir.single_block(region) {
            Some(block) => self.block(parent, block, context)?,
            None => self.control_flow_graph(parent, region, context)?,
        }
        self.hide_from(outer);
        Ok(())
    }

    fn control_flow_graph(&mut self, parent: StmtRef<'a>, region: Region, context: &Context<'a, '_>) -> Result<()> {
        let ir = self.ir;
        let tree = DominatorTree::new(ir, region);
        // For each block on the path from the entry, the length of `scope` before it.
        let mut marks = Vec::with_capacity(tree.preorder().len());
        for &(block, depth) in tree.preorder() {
            if let Some(&mark) = marks.get(depth as usize) {
                self.hide_from(mark);
                marks.truncate(depth as usize);
            }
            marks.push(self.scope.len());
            self.block(parent, block, context)?;
        }
        if tree.preorder().len() == ir.blocks(region).count() {
            return Ok(());
        }

        // Everything dominates a block that nothing reaches.
        self.reveal_region(region);
        let reachable: FxHashSet<Block> = tree.preorder().iter().map(|&(block, _)| block).collect();
        for block in ir.blocks(region) {
            if !reachable.contains(&block) {
                self.block(parent, block, context)?;
            }
        }
        Ok(())
    }

    fn block(&mut self, parent: StmtRef<'a>, block: Block, context: &Context<'a, '_>) -> Result<()> {
        self.reveal_arguments(block);
        if parent.entry().is_symbol_scope {
            self.definitions(block, context)?;
        } else {
            let mut next = self.ir.first_stmt(block);
            while let Some(stmt) = next {
                let decoded = stmt.decode();
                check_position(&decoded)?;
                self.statement(&decoded, context)?;
                for result in decoded.results() {
                    self.reveal(result);
                }
                next = decoded.next();
            }
        }
        check_terminator(self.ir, parent, block)
    }

    /// Verifies the statements of a block of a module. One function's fault says nothing about the next, so all
    /// are reported.
    #[inline(never)]
    fn definitions(&mut self, block: Block, context: &Context<'a, '_>) -> Result<()> {
        let ir = self.ir;
        let mut functions = verify_functions(ir, block, context).into_iter();
        let mut faults: Option<Error> = None;
        for stmt in ir.stmts(block) {
            check_position(&stmt.decode())?;
            let outcome = if stmt.is_closed() {
                functions.next().expect("each closed statement has an outcome")
            } else {
                self.lone_statement(stmt, context)
            };
            if let Err(error) = outcome {
                let all = match faults.take() {
                    Some(earlier) => earlier.and(error),
                    None => error,
                };
                if !stmt.is_isolated() {
                    return Err(all);
                }
                faults = Some(all);
            }
            self.reveal_results(stmt);
        }
        match faults {
            Some(all) => Err(all),
            None => Ok(()),
        }
    }
}

/// The outcome of each closed statement of `block`, in order. They are verified on the group's threads.
fn verify_functions<'a>(ir: &'a Ir, block: Block, context: &Context<'a, '_>) -> Vec<Result<()>> {
    let mut functions: Vec<StmtRef<'a>> = ir.stmts(block).filter(|stmt| stmt.is_closed()).collect();
    let runs = ir.group().executor().share(&mut functions, &|run| {
        let mut verifier = Verifier::without_values(ir);
        Vec::from_iter(run.iter().map(|&function| verifier.lone_statement(function, context)))
    });
    runs.into_iter().flatten().collect()
}

#[inline(never)]
fn check_symbols(decoded: &Decoded<'_>, context: &Context<'_, '_>) -> Result<()> {
    let stmt = decoded.stmt;
    let (Some(interface), Some(symbols)) = (decoded.kind.symbol_user, context.symbols) else { return Ok(()) };
    if stmt.is_partial() {
        return Ok(());
    }
    interface.check(&decoded.parts(), |user| user.check_symbols(stmt, symbols)).map_err(|message| stmt.error(message))
}

/// Checks that nothing follows a terminator or a branch.
#[inline(always)]
fn check_position(decoded: &Decoded<'_>) -> Result<()> {
    let is_branch = || decoded.has_structure() && !decoded.stmt.edges().is_empty();
    if decoded.next().is_some() && (decoded.kind.info.has(flag::TERMINATOR) || is_branch()) {
        return Err(decoded.stmt.error("it must be the last statement of its block"));
    }
    Ok(())
}

fn check_terminator(ir: &Ir, parent: StmtRef<'_>, block: Block) -> Result<()> {
    let last = ir.last_stmt(block);
    if last.is_some_and(|last| last.is_terminator() || last.is_unknown()) {
        return Ok(());
    }
    let is_only_block = ir.single_block(ir.parent_region(block)).is_some();
    if is_only_block && (parent.is_unknown() || parent.has_trait::<NoTerminator>()) {
        return Ok(());
    }
    match last {
        Some(last) => Err(last.error("it ends its block, but is not a terminator")),
        None => Err(parent.error("it has an empty block, which needs at least a terminator")),
    }
}

#[inline]
fn check_successor(stmt: StmtRef<'_>, index: usize, target: Block, passed: Values<'_>, checks: Checks) -> Result<()> {
    let ir = stmt.ir();
    let region = ir.parent_region(target);
    if Some(region) != stmt.parent_region() {
        return Err(stmt.error(format!("successor {index} is in another region")));
    }
    if ir.entry_block(region) == Some(target) {
        return Err(stmt.error("the entry block of a region cannot be branched to"));
    }
    if stmt.is_unknown() {
        return Ok(());
    }
    let arguments = ir.arguments(target);
    if passed.len() != arguments.len() {
        let taken = counted(arguments.len(), "argument");
        return Err(stmt.error(format!("successor {index} takes {taken}, but is given {}", passed.len())));
    }
    if checks == Checks::StructureAndTypes {
        for (value, argument) in passed.zip(arguments) {
            let given = ir.ty(value);
            let taken = ir.ty(argument);
            if !given.is_compatible_with(taken) {
                return Err(stmt.error(format!("successor {index} takes `{taken}`, but is given `{given}`")));
            }
        }
    }
    Ok(())
}
