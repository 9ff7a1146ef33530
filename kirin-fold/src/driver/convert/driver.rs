//! The driver of a conversion: one walk in dominance order, which gives each illegal statement to its rules.
//!
//! Definitions are converted before their uses, so a rule finds its operands converted. What a rule builds goes to the
//! front of the worklist, and is converted in turn. Casts keep the IR well typed meanwhile, and cancel at the end. No
//! single step is rolled back: if any fails, the whole IR is restored.

use std::sync::Mutex;

use kirin_core::__engine::{IrInternals, Side, StmtRefInternals, ValueId, ValueInternals};
use kirin_core::builtin::UnrealizedConversionCast as Cast;
use kirin_core::{Block, DominatorTree, Error, Ir, Location, Position, Result, Statement, Stmt, StmtRef, Type, Value};
use rustc_hash::FxHashSet;

use super::conversion::Conversion;
use super::structure;
use crate::analysis::facts::{FactCache, LentFacts};
use crate::driver::optimizer::Optimizer;
use crate::driver::report::Report;
use crate::graph::insert::insert_plan;
use crate::graph::{Graph, NodeId};
use crate::rule::casts::reconcile_casts;
use crate::rule::context::{Answers, Context};
use crate::rule::lowering::Lowering;
use crate::rule::matcher::{Cursor, Pattern};
use crate::rule::rewriter::Rewriter;
use crate::rule::set::{Body, Rule};

/// How often what a rule built may be lowered in turn.
const GENERATIONS: u32 = 64;

impl Conversion {
    /// Converts all of `ir`; or else nothing, with an error for each statement that is left illegal.
    pub fn apply(&self, optimizer: &Optimizer, ir: &mut Ir) -> Result<Report> {
        let optimizer = self.tables.with_rules(optimizer, ir.group(), &self.rule_sets(ir.group()));
        let checkpoint = ir.checkpoint();
        let mut report = Report::default();
        if let Err(error) = Driver::run(self, &optimizer, ir, &mut report) {
            ir.restore(checkpoint);
            return Err(error);
        }
        Ok(report)
    }
}

/// A statement on the worklist.
struct Pending {
    stmt: Stmt,
    /// How many lowerings have led to it.
    generation: u32,
}

pub(crate) struct Driver<'a> {
    ir: &'a mut Ir,
    lowering: Lowering,
    facts: &'a mut dyn LentFacts,
}

/// What came of giving a statement to one rule.
pub(crate) enum Attempt {
    Lowered,
    Unmatched,
    Declined,
}

/// The statements in the regions of `parent`, each after those that dominate it and before those that it holds.
fn list_in_dominance_order(parent: StmtRef<'_>, into: &mut Vec<Pending>) {
    let ir = parent.ir();
    for region in parent.regions() {
        let mut blocks: Vec<Block> =
            DominatorTree::new(ir, region).preorder().iter().map(|&(block, _)| block).collect();
        // Unreachable blocks must become legal too.
        if blocks.len() < ir.blocks(region).count() {
            let reached: FxHashSet<Block> = blocks.iter().copied().collect();
            blocks.extend(ir.blocks(region).filter(|block| !reached.contains(block)));
        }
        for stmt in blocks.into_iter().flat_map(|block| ir.stmts(block)) {
            into.push(Pending { stmt: stmt.id(), generation: 0 });
            if !stmt.is_isolated() {
                list_in_dominance_order(stmt, into);
            }
        }
    }
}

impl<'a> Driver<'a> {
    pub fn new(conversion: &Conversion, facts: &'a mut dyn LentFacts, ir: &'a mut Ir) -> Self {
        Self { ir, lowering: Lowering::new(conversion.types.clone()), facts }
    }

    /// Converts `ir` and the functions in it, and reports all their errors together.
    fn run(conversion: &Conversion, optimizer: &Optimizer, ir: &mut Ir, report: &mut Report) -> Result<()> {
        let mut errors =
            Driver::new(conversion, &mut FactCache::new(&optimizer.facts), ir).walk(conversion, optimizer, report)?;
        for nested in ir.nested_mut() {
            if let Err(error) = Driver::run(conversion, optimizer, nested, report) {
                errors.push(error);
            }
        }
        match errors.into_iter().reduce(Error::and) {
            Some(all) => Err(all),
            None => Ok(()),
        }
    }

    /// Gives an error for each statement that is left illegal.
    fn walk(&mut self, conversion: &Conversion, optimizer: &Optimizer, report: &mut Report) -> Result<Vec<Error>> {
        let mut errors = Vec::new();
        let mut pending = Vec::new();
        list_in_dominance_order(self.ir.root(), &mut pending);
        pending.reverse();
        let root = self.ir.root().id();
        structure::convert_blocks(self.ir, &mut self.lowering, root)?;
        while let Some(Pending { stmt, generation }) = pending.pop() {
            if !self.ir.has_stmt(stmt) || self.ir.stmt(stmt).parent_block().is_none() {
                continue;
            }
            let view = self.ir.stmt(stmt);
            let is_illegal = conversion.is_illegal(view);
            let rules = &optimizer.rules.by_kind[usize::from(view.kind())].all;
            let has_own_lowering =
                conversion.takes_dialect_lowerings && !rules.is_empty() && !conversion.is_exempt(view);
            if !is_illegal && !has_own_lowering {
                structure::convert(self.ir, &mut self.lowering, stmt)?;
                continue;
            }
            if generation == GENERATIONS {
                let message = "it is lowered again and again; its rules must lead to legal statements";
                return Err(self.ir.stmt(stmt).error(message));
            }
            let first_new = self.ir.stmt_capacity();
            if let Some(refusal) = self.lower(optimizer, stmt, report)? {
                if !is_illegal {
                    structure::convert(self.ir, &mut self.lowering, stmt)?;
                    continue;
                }
                if let Err(error) = self.fall_back(conversion, stmt, refusal) {
                    errors.push(error);
                    continue;
                }
            }
            // A parent is converted before what it holds, although it is made after that.
            let mut new = self.ir.stmts_since(first_new);
            if self.lowering.changes_types() {
                new.sort_by_cached_key(|&new| self.ir.stmt(new).ancestors().count());
            }
            // A rewrite may have changed the statement in place, so that is visited again too.
            let next = new.into_iter().chain([stmt]).rev();
            pending.extend(next.map(|stmt| Pending { stmt, generation: generation + 1 }));
        }
        if self.lowering.changes_types() {
            reconcile_casts(self.ir)?;
        }
        Ok(errors)
    }

    /// Tries the rules in order. If none applies, it gives the error that says why.
    fn lower(&mut self, optimizer: &Optimizer, stmt: Stmt, report: &mut Report) -> Result<Option<Error>> {
        let kind = self.ir.stmt(stmt).kind();
        let origin = self.ir.stmt(stmt).origin();
        let mut reasons = Vec::new();
        for &index in &optimizer.rules.by_kind[usize::from(kind)].all {
            let rule = &optimizer.rules.rules[index];
            match self.attempt(rule, stmt)? {
                Attempt::Lowered => {
                    report.record(rule, optimizer.explains.then(|| self.ir.locate(origin)));
                    return Ok(None);
                }
                Attempt::Unmatched => reasons.push(format!("the patterns of {rule} do not match")),
                Attempt::Declined => reasons.push(format!("{rule} declined")),
            }
        }
        let view = self.ir.stmt(stmt);
        let types = self.lowering.flat(view.operands().map(|operand| self.ir.ty(operand)))?;
        let types = types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
        let mut error = if reasons.is_empty() {
            view.error("it is illegal, and there is no rule to lower it")
        } else {
            view.error(format!("it is illegal, and no rule lowered it; its converted operands are ({types})"))
        };
        for reason in reasons {
            error = error.with_note(reason, Location::UNKNOWN);
        }
        Ok(Some(error))
    }

    /// Gives `stmt` to the conversion's fallback. `refusal` says why no rule has lowered it.
    fn fall_back(&mut self, conversion: &Conversion, stmt: Stmt, refusal: Error) -> Result<()> {
        let Some(fallback) = &conversion.fallback else { return Err(refusal) };
        let location = self.ir.stmt(stmt).location();
        match self.rewrite(&**fallback, stmt).map_err(|error| error.at(location))? {
            Attempt::Lowered => Ok(()),
            _ => Err(refusal),
        }
    }

    /// Gives `stmt` to one rule.
    pub fn attempt(&mut self, rule: &Rule, stmt: Stmt) -> Result<Attempt> {
        let origin = self.ir.stmt(stmt).origin();
        let attempt = match rule.body {
            Body::Rewrite(rewrite) => self.rewrite(&|ir| rewrite.run(ir), stmt),
            Body::Fold(_) | Body::Meaning => self.fold(rule, stmt),
        };
        attempt.map_err(|error| {
            error.at(self.ir.locate(origin)).with_note(format!("in the rule {rule}"), Location::UNKNOWN)
        })
    }

    fn rewrite(&mut self, rewrite: &dyn Fn(&mut Rewriter<'_>) -> Result<()>, stmt: Stmt) -> Result<Attempt> {
        let edits_before = self.ir.stamp().any;
        let first_new = self.ir.stmt_capacity();
        let facts: Mutex<&mut dyn LentFacts> = Mutex::new(&mut *self.facts);
        rewrite(&mut Rewriter { ir: self.ir, stmt, facts, lowering: Some(&mut self.lowering) })?;
        // Asking for converted operands adds casts, and is no answer.
        let new = self.ir.stmts_since(first_new);
        let casts = new.iter().filter(|&&new| self.ir.stmt(new).is::<Cast>()).count() as u64;
        Ok(if self.ir.stamp().any > edits_before + casts { Attempt::Lowered } else { Attempt::Declined })
    }

    fn fold(&mut self, rule: &Rule, stmt: Stmt) -> Result<Attempt> {
        let operands: Vec<Value> = self.ir.stmt(stmt).parts().values(Side::Operands).collect();
        self.facts.cache().set_watching(false);
        let patterns = match rule.body {
            Body::Fold(fold) if self.lowering.changes_types() => fold.patterns(),
            _ => Vec::new(),
        };
        let mut ids: Vec<ValueId> = Vec::new();
        for (index, operand) in operands.into_iter().enumerate() {
            let pattern = patterns.get(index).or(patterns.last());
            ids.push(self.operand(stmt, operand, pattern.is_some_and(wants_pieces))?.raw());
        }
        let converted = Some(self.lowering.flat(self.ir.stmt(stmt).results().map(|result| self.ir.ty(result)))?);
        let answers = Answers { converted, wanted: 1.into(), matches_left: usize::MAX.into(), ..Answers::default() };
        let context =
            Context { graph: Graph::Ir(self.ir), root: NodeId::of(stmt), facts: self.facts.cache(), answers: &answers };
        // The patterns see the converted operands in place of the statement's own.
        let mut written = Cursor::new(&context, context.root);
        written.ids = &ids;
        context.facts.set_watching(true);
        rule.run_in_both_orders(written);
        if let Some(mistake) = answers.mistake.take() {
            return Err(rule.blame(&mistake, self.ir.stmt(stmt).location()));
        }
        let Some(mut plan) = answers.complete.take().pop() else {
            let has_body_run = answers.matches_left.get() != usize::MAX;
            return Ok(if has_body_run { Attempt::Declined } else { Attempt::Unmatched });
        };
        self.facts.cache().set_watching(false);
        let values: Vec<Value> = insert_plan(self.ir, stmt, &mut plan, None)?.into_iter().flatten().collect();
        self.lowering.replace(self.ir, stmt, &values)?;
        Ok(Attempt::Lowered)
    }

    /// What a fold's pattern sees of an operand: its converted value, or else a cast of all of them.
    fn operand(&mut self, user: Stmt, operand: Value, wants_pieces: bool) -> Result<Value> {
        let pieces = self.lowering.pieces(self.ir, operand)?;
        if !wants_pieces && let [only] = pieces[..] {
            return Ok(only);
        }
        let is_cast_of_pieces = |stmt: StmtRef<'_>| stmt.is::<Cast>() && stmt.operands().eq(pieces.iter().copied());
        if self.ir.defining_stmt(operand).is_some_and(is_cast_of_pieces) {
            return Ok(operand);
        }
        self.ir.emit(Position::Before(user), Cast::new(pieces.iter().copied(), [self.ir.ty(operand).clone()]))
    }
}

/// Whether the pattern is written `[..]`.
fn wants_pieces(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Def(info, _) => info.is(Cast::INFO),
        Pattern::Repeated(_, inner) => wants_pieces(inner),
        Pattern::Rest(inner) | Pattern::Optional(inner) => inner.iter().any(wants_pieces),
        _ => false,
    }
}
