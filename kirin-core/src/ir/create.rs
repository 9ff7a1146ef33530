//! Makes statements from drafts.

use smallvec::SmallVec;

use super::order::Gap;
use super::{Block, Ir, NONE, Region, Stmt, StmtData, Value};
use crate::dialect::group::UNKNOWN_KIND;
use crate::entity::{Id, StmtId, ValueId};
use crate::statement::contents::Contents;
use crate::statement::info::flag;
use crate::statement::typing::infer_results;
use crate::{Attributes, Constant, Draft, Error, Operand, Position, Result, Statement, Successor, Type};

impl Ir {
    /// Makes a statement that is in no block yet; [`Ir::move_stmt`] places it. Its operands must be values.
    pub fn create<S>(&mut self, draft: Draft<S>) -> Result<Stmt> {
        let mut contents = draft.contents;
        self.make(&mut contents, NONE, None)
    }

    /// Makes a statement at `position`, after the constants and statements that its operands describe.
    /// After an error the IR is as it was.
    pub fn insert<S>(&mut self, position: Position, draft: Draft<S>) -> Result<Stmt> {
        let mut contents = draft.contents;
        self.all_or_nothing(position, |ir, gap, location| ir.make_at(gap, &mut contents, location))
    }

    /// Like [`Ir::insert`], but returns the new statement's struct.
    pub fn build<S: Statement>(&mut self, position: Position, draft: Draft<S>) -> Result<S> {
        let stmt = self.insert(position, draft)?;
        Ok(S::read(&self.stmt(stmt).parts()))
    }

    /// Gives a value at `position`: the first result of a new statement, or a new constant.
    ///
    /// A constant is made by the dialect of the statement beside `position` if that can hold it, and otherwise by the
    /// first in the group that can.
    pub fn emit(&mut self, position: Position, operand: impl Into<Operand>) -> Result<Value> {
        let operand = operand.into();
        let beside = match (position, &operand) {
            (Position::Before(stmt) | Position::After(stmt), Operand::Constant(constant)) => {
                let kind = self.stmt(stmt).kind();
                if self.group.constant_holder(Some(kind), constant).is_some() { Some(kind) } else { None }
            }
            _ => None,
        };
        self.all_or_nothing(position, |ir, gap, location| ir.make_operand(gap, operand, beside, location))
    }

    /// Makes a statement without regions or successors, whose structure the caller has checked.
    #[inline]
    pub(crate) fn insert_checked(
        &mut self,
        before: Stmt,
        kind: u16,
        attributes: Attributes,
        operands: &[ValueId],
        result_types: &[Type],
    ) -> Stmt {
        let &StmtData { block, location, .. } = self.stmt_data(before);
        let id = self.allocate(kind, attributes, operands, result_types, location);
        self.link_stmt(id, Gap { block, next: before.id });
        Stmt { owner: self.owner, id }
    }

    /// Runs `make` with the location that new statements take, and deletes what it made if it fails.
    fn all_or_nothing<T>(&mut self, at: Position, make: impl FnOnce(&mut Self, Gap, u32) -> Result<T>) -> Result<T> {
        let gap = self.gap(at)?;
        let beside = match at {
            Position::Before(stmt) | Position::After(stmt) => stmt.id,
            Position::Start(block) | Position::End(block) => self.regions[self.parent_region(block).id].parent,
        };
        let location = self.stmts.get(beside).map_or(NONE, |data| data.location);
        let first_new = self.stmts.next_id();
        let journal_length = self.journal.as_ref().map_or(0, |journal| journal.changes.len());
        let outcome = make(self, gap, location);
        if outcome.is_err() {
            for id in self.stmts.ids_from(first_new).rev() {
                self.erase(id);
            }
            if let Some(journal) = &mut self.journal {
                journal.changes.truncate(journal_length);
            }
        }
        outcome
    }

    /// Stores the draft's own location, if it has one, and otherwise gives `default`.
    #[inline]
    fn take_location(&mut self, contents: &mut Contents, default: u32) -> u32 {
        match contents.location.take() {
            Some(own) => self.store_location(own),
            None => default,
        }
    }

    /// Makes a statement at `gap`, after the constants and statements that its operands describe.
    fn make_at(&mut self, gap: Gap, contents: &mut Contents, location: u32) -> Result<Stmt> {
        let location = self.take_location(contents, location);
        if !contents.operands.iter().all(|operand| matches!(operand, Operand::Value(_))) {
            self.make_operands(gap, contents, location)?;
        }
        let block = Block { owner: self.owner, id: gap.block };
        if contents.regions.iter().flatten().any(|&region| self.encloses(region, block)) {
            return Err(Error::new("a statement cannot be placed inside its own region"));
        }
        let stmt = self.make(contents, location, None)?;
        self.link_stmt(stmt.id, gap);
        Ok(stmt)
    }

    /// Turns each operand of `contents` into a value. Numbers come last, since their types follow from those of
    /// the others.
    fn make_operands(&mut self, gap: Gap, contents: &mut Contents, location: u32) -> Result<()> {
        let user = self.group.kind_of(contents.info).filter(|&kind| kind != UNKNOWN_KIND);
        for operand in &mut contents.operands {
            if !matches!(operand, Operand::Value(_) | Operand::Number(_)) {
                let described = std::mem::replace(operand, Contents::no_operand());
                *operand = self.make_operand(gap, described, user, location)?.into();
            }
        }
        for position in 0..contents.operands.len() {
            let Operand::Number(number) = &contents.operands[position] else { continue };
            let type_of = |operand: &Operand| {
                if let Operand::Value(value) = *operand { Some(self.ty(value).clone()) } else { None }
            };
            let types: Vec<Option<Type>> = contents.operands.iter().map(type_of).collect();
            let constant = contents.typed_number(position, number, &types);
            let constant = constant.map_err(|message| Error::new(message).at(self.locate(location)))?;
            contents.operands[position] = self.make_operand(gap, constant.into(), user, location)?.into();
        }
        Ok(())
    }

    fn make_operand(&mut self, gap: Gap, operand: Operand, user: Option<u16>, location: u32) -> Result<Value> {
        let id = match operand {
            Operand::Value(value) => return Ok(value),
            Operand::Number(number) => {
                return self.make_operand(gap, Constant::new(Type::int(number.width()), number).into(), user, location);
            }
            Operand::Result(mut draft) => self.make_at(gap, &mut draft.contents, location)?.id,
            Operand::Constant(constant) => {
                let (kind, attributes) = match self.group.constant_holder(user, &constant) {
                    Some(holder) if constant.is_well_typed() => holder,
                    _ => {
                        let advice = "list a `constant` statement that takes its type in the dialect's `constants(..)`";
                        let message = format!("no statement can hold the constant `{constant}`; {advice}");
                        return Err(Error::new(message).at(self.locate(location)));
                    }
                };
                let id = self.allocate(kind, attributes, &[], std::slice::from_ref(constant.ty()), location);
                self.link_stmt(id, gap);
                id
            }
        };
        self.view(id).results().next().ok_or_else(|| self.view(id).error("it has no result to use as an operand"))
    }

    /// Makes a detached statement. `nested` holds the regions of an isolated one, if they were built apart.
    ///
    /// It takes the attributes and the location out of `contents`, which is borrowed only because it is large.
    pub(crate) fn make(&mut self, contents: &mut Contents, location: u32, nested: Option<Box<Ir>>) -> Result<Stmt> {
        let location = self.take_location(contents, location);
        let info = contents.info;
        let kind = match self.group.kind_of(info) {
            Some(kind) if kind != UNKNOWN_KIND || self.group.allows(&contents.attributes) => kind,
            _ => return Err(self.not_in_group(contents, location)),
        };
        contents.check_structure().map_err(|message| self.refusal(kind, location, &message))?;

        let mut operands: SmallVec<[ValueId; 8]> = SmallVec::new();
        for operand in &contents.operands {
            let Operand::Value(value) = operand else {
                let message = "a detached statement takes only values as operands; use `insert`";
                return Err(self.refusal(kind, location, message));
            };
            self.value_data(*value);
            operands.push(value.id);
        }
        let operand_types = operands.iter().map(|&id| self.types[self.values[id].ty].ty());
        let types = infer_results(info, &contents.attributes, operand_types, &contents.results)
            .map_err(|message| self.refusal(kind, location, &message))?;
        self.push_successor_arguments(&contents.successors, &mut operands);

        if !contents.regions.is_empty() && !nested.as_deref().unwrap_or(self).are_detached(&contents.regions) {
            let message = "a region that it is given must be detached; see `take_region`";
            return Err(self.refusal(kind, location, message));
        }
        let nested = match nested {
            None if info.has(flag::ISOLATED) => {
                let isolated = self.isolate(kind, &mut contents.regions);
                Some(isolated.map_err(|error| self.refusal(kind, location, error.message()))?)
            }
            nested => nested,
        };

        // Nothing can fail from here on.
        let id = self.allocate(kind, std::mem::take(&mut contents.attributes), &operands, &types, location);
        self.add_successors(id, contents.operands.len(), &contents.successors);
        match nested {
            Some(mut nested) => {
                nested.fill_regions(StmtId::ROOT, &contents.regions);
                self.set_nested(id, nested);
            }
            None => self.fill_regions(id, &contents.regions),
        }
        Ok(Stmt { owner: self.owner, id })
    }

    #[cold]
    fn not_in_group(&self, contents: &Contents, location: u32) -> Error {
        let name = contents.attributes.unknown().map_or(contents.info.name, |unknown| &unknown.name);
        Error::new(format!("the statement `{name}` is not in the group {:?}", self.group)).at(self.locate(location))
    }

    /// The error for a statement of this kind that cannot be made.
    #[cold]
    fn refusal(&self, kind: u16, location: u32, message: &str) -> Error {
        Error::new(format!("`{}`: {message}", self.group.kind(kind).name)).at(self.locate(location))
    }

    /// Whether no statement holds any of the regions, and none is given twice.
    fn are_detached(&self, regions: &[Option<Region>]) -> bool {
        let mut given: SmallVec<[Region; 4]> = regions.iter().flatten().copied().collect();
        given.sort_unstable();
        let is_attached = given.iter().any(|&region| self.parent_stmt(region).is_some());
        let is_repeated = given.windows(2).any(|pair| pair[0] == pair[1]);
        !is_attached && !is_repeated
    }

    /// Checks the handles in `successors`, and adds all their arguments to `operands`.
    #[inline]
    #[track_caller]
    pub(super) fn push_successor_arguments(&self, successors: &[Successor], operands: &mut SmallVec<[ValueId; 8]>) {
        for successor in successors {
            self.block_data(successor.block);
            for &argument in &successor.arguments {
                self.value_data(argument);
                operands.push(argument.id);
            }
        }
    }

    /// Gives a statement its regions, with a new and empty one for each that is missing.
    #[inline]
    fn fill_regions(&mut self, stmt: StmtId, regions: &[Option<Region>]) {
        for region in regions {
            let region = region.unwrap_or_else(|| self.create_region());
            self.adopt_regions(stmt, &[region.id]);
        }
    }

    pub(super) fn set_nested(&mut self, stmt: StmtId, mut nested: Box<Ir>) {
        nested.is_nested = true;
        self.structure_mut(stmt).nested = Some(nested);
        self.mirror_header(stmt);
    }

    /// Copies the attributes and location of an isolated statement to the root of its IR.
    pub(super) fn mirror_header(&mut self, stmt: StmtId) {
        let view = self.view(stmt);
        if view.structure().nested.is_some() {
            let attributes = view.attributes().clone();
            let location = view.location();
            let nested = self.body_mut(view.id());
            nested.replace_attributes(StmtId::ROOT, attributes);
            nested.stmts[StmtId::ROOT].location = nested.store_location(location);
        }
    }

    /// Moves the statements of `module` to the end of `block`. They have no values, and no regions but isolated ones.
    pub(crate) fn append_module(&mut self, block: Block, mut module: Ir) {
        for old in module.root().children().map(|stmt| stmt.id().id).collect::<Vec<_>>() {
            let view = module.view(old);
            let location = self.store_location(view.location());
            let id = self.allocate(view.kind(), view.attributes().clone(), &[], &[], location);
            let structure = view.data().structure as usize;
            if let Some(nested) = module.structures[structure].nested.take() {
                self.structure_mut(id).nested = Some(nested);
            }
            self.link_stmt(id, Gap { block: block.id, next: Id::NONE });
        }
    }
}
