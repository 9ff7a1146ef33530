//! Building statements one after another, with their regions.

use super::{Ir, Position};
use crate::{Block, Draft, Location, Operand, Region, Result, Statement, Stmt, Type, Value};

/// Inserts statements at one place, each after the one before. [`Ir::at`] gives one.
pub struct Builder<'a> {
    ir: &'a mut Ir,
    position: Position,
    /// For the statements of regions that have no parent yet, and so no location to take.
    location: Option<Location>,
}

/// A statement `S` with the code that builds its regions, for [`Builder::build`]. Any [`Draft`] converts to one.
#[must_use = "nothing is built until it is given to `Builder::build`"]
pub struct Recipe<'a, S>(Box<Prepare<'a, S>>);

type Prepare<'a, S> = dyn FnOnce(&mut Builder<'_>) -> Result<Draft<S>> + 'a;

impl<'a, S> Recipe<'a, S> {
    /// `prepare` makes the regions, with [`Builder::region`], and gives the draft that holds them.
    pub fn new(prepare: impl FnOnce(&mut Builder<'_>) -> Result<Draft<S>> + 'a) -> Self {
        Self(Box::new(prepare))
    }
}

impl<S: 'static> From<Draft<S>> for Recipe<'_, S> {
    fn from(draft: Draft<S>) -> Self {
        Self::new(|_| Ok(draft))
    }
}

impl Ir {
    /// A builder that inserts at `position`.
    #[track_caller]
    pub fn at(&mut self, position: Position) -> Builder<'_> {
        // `Start` and `After` would put each statement before the last one, so they are turned into `Before` or `End`.
        let before = |next: Option<Stmt>, block: Block| next.map_or(Position::End(block), Position::Before);
        let position = match position {
            Position::Start(block) => before(self.first_stmt(block).map(|first| first.id()), block),
            Position::After(stmt) => {
                let stmt = self.stmt(stmt);
                stmt.parent_block().map_or(position, |block| before(stmt.next().map(|next| next.id()), block))
            }
            other => other,
        };
        Builder { ir: self, position, location: None }
    }
}

impl Builder<'_> {
    /// Inserts a statement, and gives its struct.
    pub fn build<'r, S: Statement>(&mut self, recipe: impl Into<Recipe<'r, S>>) -> Result<S> {
        let draft = recipe.into().0(self)?;
        let draft = self.located(draft);
        self.ir.build(self.position, draft)
    }

    /// The value of a constant or of a draft's first result, which it inserts.
    pub fn value(&mut self, operand: impl Into<Operand>) -> Result<Value> {
        let operand = match operand.into() {
            Operand::Result(draft) => self.located(*draft).into(),
            other => other,
        };
        self.ir.emit(self.position, operand)
    }

    /// A detached region of one block. `fill` gets a builder at its end, and its arguments.
    pub fn region<T>(
        &mut self,
        arguments: impl IntoIterator<Item = Type>,
        fill: impl FnOnce(&mut Builder<'_>, &[Value]) -> Result<T>,
    ) -> Result<(Region, T)> {
        let location = self.location.clone().or_else(|| match self.position {
            Position::Before(stmt) | Position::After(stmt) => Some(self.ir.stmt(stmt).location()),
            Position::Start(block) | Position::End(block) => {
                Some(self.ir.parent_stmt(self.ir.parent_region(block))?.location())
            }
        });
        let region = self.ir.create_region();
        let block = self.ir.append_block(region, arguments);
        let arguments: Vec<Value> = self.ir.arguments(block).collect();
        match fill(&mut Builder { ir: self.ir, position: Position::End(block), location }, &arguments) {
            Ok(outcome) => Ok((region, outcome)),
            // Nothing may go on using the values from outside.
            Err(error) => {
                self.ir.delete_blocks(&[block])?;
                Err(error)
            }
        }
    }

    /// The types of `values`.
    pub fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.ir.ty(value).clone()).collect()
    }

    /// The IR that it builds in.
    pub fn ir(&mut self) -> &mut Ir {
        self.ir
    }

    fn located<S>(&self, mut draft: Draft<S>) -> Draft<S> {
        if draft.contents.location.is_none() {
            draft.contents.location = self.location.clone();
        }
        draft
    }
}

crate::__opaque_debug!([] Builder<'_>; [S] Recipe<'_, S>;);
