//! `scf.execute_region`.

use kirin_core::Result;
use kirin_core::text::RegionStyle;
use kirin_core::traits::RunOnce;
use kirin_fold::prelude::*;

use super::choice::simplify_results;
use super::terminators::Yield;
use crate::cf::Br;
use crate::func::Func;
use crate::support::regions::{inline, parse_result_types, terminator};

/// Runs its region once. The region may have several blocks.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, syntax)]
#[statement(traits(RUN_ONCE, traits::AnyTypes::new(0), traits::RegionFlow::Choice))]
pub struct ExecuteRegion {
    /// What the region yields.
    #[result]
    pub results: Vec<Value>,
    /// Keeps the region apart from the code around it.
    #[attribute(unit)]
    pub no_inline: bool,
    /// The region, which has no arguments.
    #[region(takes(), yields(results))]
    pub body: Region,
}

impl ExecuteRegion {
    /// Whether its blocks may move to the parent. An unknown terminator may leave the region, and would then leave
    /// another.
    fn can_inline(&self, ir: &Ir) -> bool {
        !self.no_inline && !ir.blocks(self.body).filter_map(|block| ir.last_stmt(block)).any(StmtRef::is_unknown)
    }

    fn exits<'a>(&self, ir: &'a Ir) -> impl Iterator<Item = StmtRef<'a>> + use<'a> {
        ir.blocks(self.body).filter_map(|block| ir.last_stmt(block)).filter(|last| last.is::<Yield>())
    }
}

impl Syntax for ExecuteRegion {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let types = parse_result_types(parser)?;
        let draft = Self::new_with(types, parser.eat("no_inline"));
        Ok(draft.with_regions([parser.region(&[])?]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        if !self.results.is_empty() {
            printer.text(" -> ").result_types_of(self.results.iter().copied());
        }
        printer
            .text(if self.no_inline { " no_inline " } else { " " })
            .region(self.body, RegionStyle::BARE)
            .attr_dict(&["no_inline"]);
    }
}

pub(super) static EXECUTE: Rewrites<ExecuteRegion> = Rewrites::new(&[
    Rewrite::new("one_block", |this, ir| match terminator(ir, this.body) {
        Some(last) if last.is::<Yield>() && !this.no_inline => inline(ir, this.body, &[]),
        _ => Ok(()),
    }),
    Rewrite::new("results", |_, ir| simplify_results(ir)),
    Rewrite::new("into_blocks", into_blocks),
]);

/// Inlines the region's blocks into a parent that may have several: a function, or another `execute_region`.
fn into_blocks(this: &ExecuteRegion, ir: &mut Rewriter<'_>) -> Result<()> {
    let stmt = ir.current();
    let takes_blocks = stmt.parent_stmt().is_some_and(|parent| parent.is::<Func>() || parent.is::<ExecuteRegion>());
    if !takes_blocks || !this.can_inline(ir) {
        return Ok(());
    }
    // Splitting a block moves all that follows. So the later regions go first, and each statement moves once.
    let mut pending = vec![(stmt.id(), this.clone())];
    for later in std::iter::successors(stmt.next(), |stmt| stmt.next()) {
        if let Some(other) = later.cast::<ExecuteRegion>()
            && other.can_inline(ir)
            && ir.blocks(other.body).nth(1).is_some()
        {
            pending.push((later.id(), other));
        }
    }
    for (stmt, execute) in pending.iter().rev() {
        inline_blocks(ir, *stmt, execute)?;
    }
    Ok(())
}

/// `A; %r = execute_region { ^entry: .. yield %v }; B  =>  A; br ^entry  ^entry: .. br ^tail(%v)  ^tail(%r): B`
fn inline_blocks(ir: &mut Ir, stmt: Stmt, this: &ExecuteRegion) -> Result<()> {
    let Some(head) = ir.stmt(stmt).parent_block() else { return Ok(()) };
    let Some(entry) = ir.entry_block(this.body) else { return Ok(()) };
    let location = ir.stmt(stmt).location();
    let exits: Vec<Stmt> = this.exits(ir).map(StmtRef::id).collect();
    let tail = ir.split_block(stmt)?;
    let types: Vec<Type> = this.results.iter().map(|&result| ir.ty(result).clone()).collect();
    let results: Vec<Value> = types.into_iter().map(|ty| ir.add_argument(tail, ty)).collect();
    for exit in exits {
        let jump = Br::new(Successor::new(tail, ir.stmt(exit).operands()));
        let jump = ir.insert(Position::Before(exit), jump)?;
        ir.replace_by(exit, jump)?;
    }
    // Each goes right after `head`, so the last goes first.
    let blocks: Vec<Block> = ir.blocks(this.body).collect();
    for block in blocks.into_iter().rev() {
        ir.move_block(block, head)?;
    }
    ir.insert(Position::End(head), Br::new(Successor::new(entry, [])).with_location(location))?;
    ir.replace(stmt, &results)
}

const RUN_ONCE: RunOnce = RunOnce::new(|types| ExecuteRegion::new(types).erase(), |values| Yield::new(values).erase());
