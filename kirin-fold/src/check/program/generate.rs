//! Generates statements around one of the rule's kind.
//!
//! Each is inserted before an *anchor*, a statement that is there already. Its operands are mostly values in scope, so that neighbours
//! share some and not others; the rest are constants, new arguments of the function, and results of new statements.

use kirin_core::__engine::{DialectInfo, GroupInternals, StatementInfo, flag};
use kirin_core::{Block, Constant, Datum, Dialect, Draft, FloatFormat, Group, Int, Ir, Position, Stmt, Type, Value};

use super::Program;
use crate::check::Checker;
use crate::check::choices::Random;
use crate::check::dialect::{AnyConstant, CheckDialect, Function, Observe, Return};
use crate::check::signature::{Search, Signature, Wish};
use crate::dead_code;
use crate::rule::set::{Body, Rule};

/// How many signatures are tried for a statement that must suit a neighbour.
const TRIALS: usize = 16;
/// How many statements one program gets, beside constants and terminators; and the most that mutations may bring it to.
const FUEL: usize = 10;
const MOST_STATEMENTS: usize = 60;

type Kind = &'static StatementInfo;

/// The kinds of statement that stand around the rule's.
pub(super) struct Neighbours {
    pub root: Kind,
    /// Those that its patterns name, or that it has cast a statement to.
    sought: Vec<Kind>,
    /// Those of its statement's dialect, and of its own.
    pub near: Vec<Kind>,
    /// Those of the dialects that these require too.
    related: Vec<Kind>,
    runnable: Vec<Kind>,
    /// The names of all those dialects.
    pub dialects: Vec<&'static str>,
}

impl Neighbours {
    pub fn new(checker: &Checker, rule: &Rule) -> Self {
        let group = &checker.group;
        let own = group.kind(rule.kind);
        let all: Vec<&DialectInfo> = group.dialects().collect();
        let is_near = |dialect: &DialectInfo| dialect.name == all[own.dialect].name || dialect.name == rule.dialect;
        let mut dialects = Vec::new();
        let mut pending: Vec<&DialectInfo> = all.iter().copied().filter(|dialect| is_near(dialect)).collect();
        while let Some(dialect) = pending.pop() {
            if !dialects.contains(&dialect.name) {
                dialects.push(dialect.name);
                pending.extend(dialect.requires.iter().map(|required| required()));
            }
        }

        let mut neighbours = Self {
            root: own.info,
            sought: Vec::new(),
            near: Vec::new(),
            related: Vec::new(),
            runnable: Vec::new(),
            dialects,
        };
        for (kind, _) in group.kinds().iter().zip(&checker.runnable).filter(|&(_, &is_runnable)| is_runnable) {
            let dialect = all[kind.dialect];
            if kind.info.has(flag::CONSTANT | flag::POISON | flag::ISOLATED)
                || dialect.name == CheckDialect::info().name
            {
                continue;
            }
            neighbours.runnable.push(kind.info);
            if neighbours.dialects.contains(&dialect.name) {
                neighbours.related.push(kind.info);
            }
            if is_near(dialect) {
                neighbours.near.push(kind.info);
            }
        }
        if let Body::Fold(fold) = rule.body {
            let mut named = Vec::new();
            fold.patterns().iter().for_each(|pattern| pattern.add_kinds(&mut named));
            neighbours.add_sought(named);
        }
        neighbours
    }

    pub fn add_sought(&mut self, kinds: Vec<Kind>) {
        for kind in kinds {
            if self.runnable.iter().any(|other| other.is(kind)) && !self.sought.iter().any(|known| known.is(kind)) {
                self.sought.push(kind);
            }
        }
    }

    /// A kind that can stand in the middle of any block.
    fn pick(&self, random: &mut Random) -> Option<Kind> {
        let is_free = |kind: &Kind| !kind.has(flag::TERMINATOR) && kind.parents.is_empty();
        (0..4).find_map(|_| {
            let kind = match random.below(10) {
                0..=4 if !self.sought.is_empty() => random.pick(&self.sought),
                0 | 5 => Some(&self.root),
                1..=3 | 6 | 7 => random.pick(&self.near),
                _ => random.pick(&self.related),
            };
            kind.copied().filter(is_free)
        })
    }
}

impl Program {
    pub(super) const NAME: &str = "check.main";

    /// A function that only returns.
    pub(super) fn empty(group: &Group) -> Option<Self> {
        let mut module = Ir::new(group);
        let function = module.insert(Position::End(module.body_block()?), Function::new(Self::NAME.into())).ok()?;
        let body = module.body_mut(function);
        let region = body.root().regions().next()?;
        let entry = body.append_block(region, []);
        body.insert(Position::End(entry), Return::new(None::<Value>)).ok()?;
        Some(Self { module, function })
    }

    /// Removes unused arguments and the blocks that no rule would see, and tells whether the rest is valid and of a fair size.
    pub(super) fn finish(&mut self) -> bool {
        let ir = self.body_mut();
        let Some(entry) = entry_of(ir).filter(|_| dead_code::remove_unreachable_blocks(ir).is_ok()) else {
            return false;
        };
        let is_unused: Vec<bool> = ir.arguments(entry).map(|argument| !ir.is_used(argument)).collect();
        ir.remove_arguments(entry, |index| is_unused[index]).is_ok()
            && self.body().own_stmts().count() <= MOST_STATEMENTS
            && self.module.verify_type().is_ok()
    }
}

/// The first block of a function.
pub(super) fn entry_of(function: &Ir) -> Option<Block> {
    function.entry_block(function.root().regions().next()?)
}

pub(super) struct Generator<'a> {
    pub checker: &'a Checker,
    /// The function.
    pub ir: &'a mut Ir,
    pub search: &'a mut Search,
    pub random: &'a mut Random,
    pub neighbours: &'a Neighbours,
    fuel: usize,
}

impl<'a> Generator<'a> {
    pub fn new(
        checker: &'a Checker,
        ir: &'a mut Ir,
        search: &'a mut Search,
        random: &'a mut Random,
        neighbours: &'a Neighbours,
    ) -> Self {
        let mut types = Vec::new();
        for value in ir.own_stmts().flat_map(|stmt| stmt.operands()) {
            if !types.contains(ir.ty(value)) {
                types.push(ir.ty(value).clone());
            }
        }
        if types.is_empty() {
            // With few types, statements fit together often.
            let usual = [
                Type::int(8),
                Type::int(8),
                Type::int(32),
                Type::int(64),
                Type::INDEX,
                Type::I1,
                FloatFormat::F32.into(),
            ];
            let tried: Vec<&Type> = usual.iter().filter(|ty| checker.samples.types.contains(ty)).collect();
            types.extend(random.pick(&tried).map(|&ty| ty.clone()));
        }
        search.start_scene(types);
        Self { checker, ir, search, random, neighbours, fuel: FUEL }
    }

    /// Fills a function that only returns.
    pub fn function(&mut self) -> Option<()> {
        let entry = entry_of(self.ir)?;
        let exit = self.ir.last_stmt(entry)?.id();
        let root = self.neighbours.root;
        if !root.successors.is_empty() {
            return self.branches(exit);
        }
        let count = self.random.below(4);
        let last = self.sequence(exit, count);
        // A statement that needs a certain parent comes with that.
        let kind = self.random.pick(root.parents).map_or(root, |parent| parent());
        let last = last.filter(|_| !self.random.one_in(4));
        let on_last = last.and_then(|last| self.statement_on(exit, kind, Some(last), 2 * TRIALS));
        let made = on_last.or_else(|| {
            let signature = self.search.find_or_recall(kind)?;
            self.statement(exit, &signature, None)
        })?;
        let count = self.random.below(5).saturating_sub(1);
        let result = self.ir.stmt(made).results().next();
        self.sequence_on(exit, count, result);
        self.observe_unused(exit);
        Some(())
    }

    /// Inserts up to `count` statements, of which each often takes a result of the one before. Gives the last such result.
    pub fn sequence(&mut self, anchor: Stmt, count: usize) -> Option<Value> {
        self.sequence_on(anchor, count, None)
    }

    fn sequence_on(&mut self, anchor: Stmt, count: usize, mut last: Option<Value>) -> Option<Value> {
        for _ in 0..count {
            if self.random.one_in(8) {
                self.observe_any(anchor);
                continue;
            }
            for _ in 0..3 {
                let operand = last.filter(|_| self.random.one_in(2));
                let Some(kind) = self.neighbours.pick(self.random).filter(|_| self.fuel > 0) else { continue };
                if let Some(stmt) = self.statement_on(anchor, kind, operand, TRIALS) {
                    last = self.ir.stmt(stmt).results().next().or(last);
                    break;
                }
            }
        }
        last
    }

    /// A statement that takes `operand`, if that is given.
    fn statement_on(&mut self, anchor: Stmt, kind: Kind, operand: Option<Value>, trials: usize) -> Option<Stmt> {
        let wish = Wish { takes: operand.map(|operand| self.ir.ty(operand).clone()), ..Wish::default() };
        // Many rules are about a statement that undoes another, and so gives the type that the other took.
        let origin = operand.and_then(|operand| self.ir.defining_stmt(operand)?.operands().next());
        let mut signature = None;
        if let Some(origin) = origin.filter(|_| kind.is(self.neighbours.root) && self.random.one_in(2)) {
            let round_trip =
                Wish { takes: wish.takes.clone(), gives: Some(self.ir.ty(origin).clone()), ..Wish::default() };
            signature = self.search.find(kind, &round_trip, trials);
        }
        let signature = signature.or_else(|| self.search.find(kind, &wish, trials))?;
        self.statement(anchor, &signature, operand)
    }

    /// A statement with this signature, if it is valid. Some operand is `given`, if that has the type of one.
    fn statement(&mut self, anchor: Stmt, signature: &Signature, given: Option<Value>) -> Option<Stmt> {
        self.fuel = self.fuel.saturating_sub(1);
        let draft = self.draft(anchor, signature, given)?;
        if !signature.contents.info.regions.is_empty() {
            return self.with_regions(anchor, draft, signature.contents.info);
        }
        let stmt = self.ir.insert(Position::Before(anchor), draft).ok()?;
        self.keep_if_valid(stmt)
    }

    pub fn keep_if_valid(&mut self, stmt: Stmt) -> Option<Stmt> {
        if self.ir.stmt(stmt).verify_type().is_ok() {
            return Some(stmt);
        }
        self.ir.delete(stmt).ok()?;
        None
    }

    /// The statement of `signature` with operands.
    pub fn draft(&mut self, anchor: Stmt, signature: &Signature, given: Option<Value>) -> Option<Draft> {
        let fits = |&index: &usize| given.is_some_and(|given| *self.ir.ty(given) == signature.operands[index]);
        let places: Vec<usize> = (0..signature.operands.len()).filter(fits).collect();
        let place = self.random.pick(&places).copied();
        let mut operands = Vec::new();
        for (index, ty) in signature.operands.iter().enumerate() {
            operands.push(if place == Some(index) { given } else { self.operand(anchor, ty) }?);
        }
        Some(signature.draft(operands))
    }

    /// The values that are sure to be in scope at `anchor`, the nearest first.
    pub fn in_scope(&self, anchor: Stmt) -> Vec<Value> {
        let ir = &*self.ir;
        let mut values = Vec::new();
        for stmt in ir.stmt(anchor).ancestors() {
            let Some(block) = stmt.parent_block() else { break };
            values.extend(std::iter::successors(stmt.prev(), |stmt| stmt.prev()).flat_map(|above| above.results()));
            values.extend(ir.arguments(block));
            if let Some(entry) = ir.entry_block(ir.parent_region(block)).filter(|&entry| entry != block) {
                values.extend(ir.stmts(entry).flat_map(|above| above.results()).chain(ir.arguments(entry)));
            }
        }
        values
    }

    /// A value of type `ty` that is in scope at `anchor`.
    pub fn operand(&mut self, anchor: Stmt, ty: &Type) -> Option<Value> {
        let is_number = ty.element().storage().bit_width().is_some() || ty.is_index();
        let first_try = match self.random.below(16) {
            0..=3 if is_number => self.constant(anchor, ty),
            0..=9 => self.reused(anchor, ty),
            10..=12 => self.produced(anchor, ty),
            _ => self.argument(ty),
        };
        first_try
            .or_else(|| if self.random.one_in(2) { self.constant(anchor, ty) } else { None })
            .or_else(|| self.argument(ty))
            .or_else(|| self.reused(anchor, ty))
            .or_else(|| (0..4).find_map(|_| self.produced(anchor, ty)))
    }

    pub fn reused(&mut self, anchor: Stmt, ty: &Type) -> Option<Value> {
        let mut values = self.in_scope(anchor);
        values.retain(|&value| self.ir.ty(value) == ty);
        if self.random.one_in(2) {
            values.truncate(2);
        }
        self.random.pick(&values).copied()
    }

    /// A new argument of the function, if there are samples of the type.
    pub fn argument(&mut self, ty: &Type) -> Option<Value> {
        let entry = entry_of(self.ir).filter(|_| self.checker.samples.has_values(ty))?;
        Some(self.ir.add_argument(entry, ty.clone()))
    }

    /// Mostly a small number, which may well be a valid index or count.
    pub fn constant(&mut self, anchor: Stmt, ty: &Type) -> Option<Value> {
        let samples = &self.checker.samples;
        let lane = match self.random.below(32) {
            0 if ty.has_poison() => Datum::Poison,
            1..=5 => samples.random_lane(ty.element(), &[], &[], self.random)?,
            6..=15 => samples.plain_lane(ty.element(), 0, 1, self.random)?,
            _ => samples.plain_lane(ty.element(), 0, 4, self.random)?,
        };
        self.emit(anchor, ty.constant(lane).filter(|_| samples.has_constants(ty))?)
    }

    pub fn emit(&mut self, anchor: Stmt, constant: Constant) -> Option<Value> {
        let here = Position::Before(anchor);
        self.ir.emit(here, constant.clone()).or_else(|_| self.ir.emit(here, AnyConstant::new(constant))).ok()
    }

    /// The result of a new statement.
    pub fn produced(&mut self, anchor: Stmt, ty: &Type) -> Option<Value> {
        let wish = Wish { gives: Some(ty.clone()), ..Wish::default() };
        for _ in 0..4 {
            let Some(kind) = self.neighbours.pick(self.random).filter(|_| self.fuel > 0) else { continue };
            if let Some(signature) = self.search.find(kind, &wish, TRIALS) {
                let stmt = self.statement(anchor, &signature, None)?;
                return self.ir.stmt(stmt).results().find(|&result| self.ir.ty(result) == ty);
            }
        }
        None
    }

    /// A side effect that shows some value in scope, or else that it was reached.
    pub fn observe_any(&mut self, anchor: Stmt) {
        let values = self.in_scope(anchor);
        let nearest = &values[..values.len().min(4)];
        let value = self.random.pick(nearest).copied().filter(|_| !self.random.one_in(3));
        let mark = Constant::new(Type::int(8), Int::new(8, self.ir.stmt_capacity() as i128));
        let value = value.or_else(|| self.emit(anchor, mark));
        _ = self.ir.insert(Position::Before(anchor), Observe::new(value));
    }

    /// Shows most of the results above `anchor` in its block that nothing uses, and all that may have changed since they were made.
    pub fn observe_unused(&mut self, anchor: Stmt) {
        let ir = &*self.ir;
        let above =
            std::iter::successors(ir.stmt(anchor).prev(), |stmt| stmt.prev()).filter(|stmt| !stmt.is_constant());
        let may_change =
            |value: Value| ir.ty(value).element().storage().bit_width().is_none() && !ir.ty(value).is_index();
        let mut values: Vec<Value> = above.flat_map(|stmt| stmt.results()).collect();
        values.retain(|&value| (!ir.is_used(value) || may_change(value)) && !self.random.one_in(6));
        if !values.is_empty() {
            _ = self.ir.insert(Position::Before(anchor), Observe::new(values));
        }
    }
}
