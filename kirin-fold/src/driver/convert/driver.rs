//! One walk in dominance order, which gives each illegal statement to its rules.

use kirin_core::__engine::{IrInternals, StmtRefInternals, ValueId, ValueInternals};
use kirin_core::DominatorTree;
use kirin_core::builtin::UnrealizedConversionCast as Cast;
use kirin_core::{Block, Error, Ir, Position, Result, Stmt, StmtRef, Type, Value};
use rustc_hash::FxHashSet;

use super::{Conversion, structure};
use crate::Optimizer;
use crate::Rewriter;
use crate::analysis::facts::{FactCache, LentFacts};
use crate::driver::report::Report;
use crate::graph::insert::insert_plan;
use crate::graph::{Graph, NodeId};
use crate::rule::context::{Answers, Context};
use crate::rule::lowering::Lowering;
use crate::rule::matcher::{Cursor, Pattern};
use crate::rule::set::{Body, Rule};

/// How often what a rule built may be lowered in turn.
const GENERATIONS: u32 = 64;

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
fn list(parent: StmtRef<'_>, into: &mut Vec<(Stmt, u32)>) {
    let ir = parent.ir();
    for region in parent.regions() {
        let mut blocks: Vec<Block> =
            DominatorTree::new(ir, region).preorder().iter().map(|&(block, _)| block).collect();
        if blocks.len() < ir.blocks(region).count() {
            let reached: FxHashSet<Block> = blocks.iter().copied().collect();
            blocks.extend(ir.blocks(region).filter(|block| !reached.contains(block)));
        }
        for stmt in blocks.into_iter().flat_map(|block| ir.stmts(block)) {
            into.push((stmt.id(), 0));
            if !stmt.is_isolated() {
                list(stmt, into);
            }
        }
    }
}

impl<'a> Driver<'a> {
    pub fn new(conversion: &Conversion, facts: &'a mut dyn LentFacts, ir: &'a mut Ir) -> Self {
        Self { ir, lowering: Lowering::new(conversion.types.clone()), facts }
    }

    pub(super) fn run(conversion: &Conversion, optimizer: &Optimizer, ir: &mut Ir, report: &mut Report) -> Result<()> {
        let mut errors =
            Driver::new(conversion, &mut FactCache::new(&optimizer.facts), ir).walk(conversion, optimizer, report)?;
        for nested in ir.nested_mut() {
            errors.extend(Driver::run(conversion, optimizer, nested, report).err());
        }
        errors.into_iter().reduce(Error::and).map_or(Ok(()), Err)
    }

    /// Gives an error for each statement that is left illegal.
    fn walk(&mut self, conversion: &Conversion, optimizer: &Optimizer, report: &mut Report) -> Result<Vec<Error>> {
        let (mut pending, mut errors) = (Vec::new(), Vec::new());
        list(self.ir.root(), &mut pending);
        pending.reverse();
        let root = self.ir.root().id();
        structure::convert_blocks(self.ir, &mut self.lowering, root)?;
        while let Some((stmt, generation)) = pending.pop() {
            if !self.ir.has_stmt(stmt) || self.ir.stmt(stmt).parent_block().is_none() {
                continue;
            }
            if !conversion.is_illegal(self.ir.stmt(stmt)) {
                structure::convert(self.ir, &mut self.lowering, stmt)?;
                continue;
            }
            if generation == GENERATIONS {
                return Err(self
                    .ir
                    .stmt(stmt)
                    .error("it is lowered again and again; its rules must lead to legal statements"));
            }
            let first_new = self.ir.stmt_capacity();
            match self.lower(optimizer, stmt, report)? {
                None => {
                    // Whatever holds a statement is converted before it, and is made after it.
                    let mut new = self.ir.stmts_since(first_new);
                    if self.lowering.changes_types() {
                        new.sort_by_cached_key(|&new| self.ir.stmt(new).ancestors().count());
                    }
                    pending.extend(new.into_iter().chain([stmt]).rev().map(|new| (new, generation + 1)));
                }
                Some(error) => errors.push(error),
            }
        }
        if self.lowering.changes_types() {
            crate::rule::casts::reconcile_casts(self.ir)?;
        }
        Ok(errors)
    }

    /// Tries the rules in order. If none applies, it gives the error that says why.
    fn lower(&mut self, optimizer: &Optimizer, stmt: Stmt, report: &mut Report) -> Result<Option<Error>> {
        let (view, mut reasons) = (self.ir.stmt(stmt), Vec::new());
        let (kind, origin) = (view.kind(), view.origin());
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
        let error = view.error(match reasons.is_empty() {
            true => "it is illegal, and there is no rule to lower it".into(),
            false => format!("it is illegal, and no rule lowered it; its converted operands are ({types})"),
        });
        Ok(Some(
            reasons.into_iter().fold(error, |error, reason| error.with_note(reason, kirin_core::Location::UNKNOWN)),
        ))
    }

    pub fn attempt(&mut self, rule: &Rule, stmt: Stmt) -> Result<Attempt> {
        let origin = self.ir.stmt(stmt).origin();
        let attempt = match rule.body {
            Body::Rewrite(rewrite) => {
                let (before, first_new) = (self.ir.stamp().any, self.ir.stmt_capacity());
                let mut rewriter = Rewriter {
                    ir: self.ir,
                    stmt,
                    facts: std::sync::Mutex::new(&mut *self.facts),
                    lowering: Some(&mut self.lowering),
                };
                rewrite.run(&mut rewriter).map(|()| {
                    // Asking for converted operands adds casts, and is no answer.
                    let casts = self
                        .ir
                        .stmts_since(first_new)
                        .into_iter()
                        .filter(|&new| self.ir.stmt(new).is::<Cast>())
                        .count() as u64;
                    if self.ir.stamp().any > before + casts { Attempt::Lowered } else { Attempt::Declined }
                })
            }
            _ => self.fold(rule, stmt),
        };
        attempt.map_err(|error| {
            error.at(self.ir.locate(origin)).with_note(format!("in the rule {rule}"), kirin_core::Location::UNKNOWN)
        })
    }

    fn fold(&mut self, rule: &Rule, stmt: Stmt) -> Result<Attempt> {
        let operands: Vec<Value> = self.ir.stmt(stmt).parts().values(kirin_core::__engine::Side::Operands).collect();
        self.facts.cache().set_watching(false);
        let patterns = if let (Body::Fold(fold), true) = (rule.body, self.lowering.changes_types()) {
            fold.patterns()
        } else {
            Vec::new()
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
        let mut straight = Cursor::new(&context, context.root);
        straight.ids = &ids;
        context.facts.set_watching(true);
        let _ = [Some(straight), straight.swapped()].into_iter().flatten().try_for_each(|operands| rule.run(operands));
        if let Some(mistake) = answers.mistake.take() {
            return Err(rule.blame(&mistake, self.ir.stmt(stmt).location()));
        }
        let Some(mut plan) = answers.complete.take().pop() else {
            return Ok(if answers.matches_left.get() == usize::MAX { Attempt::Unmatched } else { Attempt::Declined });
        };
        self.facts.cache().set_watching(false);
        let values: Vec<Value> = insert_plan(self.ir, stmt, &mut plan, None)?.into_iter().flatten().collect();
        self.lowering.replace(self.ir, stmt, &values).map(|()| Attempt::Lowered)
    }

    /// What a fold's pattern sees of an operand: its converted value, or else a cast of all of them.
    fn operand(&mut self, user: Stmt, operand: Value, wants_pieces: bool) -> Result<Value> {
        match self.lowering.pieces(self.ir, operand)?[..] {
            [only] if !wants_pieces => Ok(only),
            ref pieces
                if self
                    .ir
                    .defining_stmt(operand)
                    .is_some_and(|cast| cast.is::<Cast>() && cast.operands().eq(pieces.iter().copied())) =>
            {
                Ok(operand)
            }
            ref pieces => {
                self.ir.emit(Position::Before(user), Cast::new(pieces.iter().copied(), [self.ir.ty(operand).clone()]))
            }
        }
    }
}

/// Whether the pattern is written `[..]`.
fn wants_pieces(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Def(info, _) => info.is(<Cast as kirin_core::Statement>::INFO),
        Pattern::Repeated(_, inner) => wants_pieces(inner),
        Pattern::Rest(inner) | Pattern::Optional(inner) => inner.iter().any(wants_pieces),
        _ => false,
    }
}
