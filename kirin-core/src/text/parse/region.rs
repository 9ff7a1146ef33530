//! Reads regions and blocks.

use std::sync::Arc;

use smallvec::SmallVec;

use super::names::OperandName;
use super::parser::{Current, DefaultPrefix, Parser};
use super::scope::Scope;
use crate::entity::IdRange;
use crate::statement::info::flag;
use crate::{Block, Draft, Ir, Location, Position, Region, Result, Type};

/// An argument of a region's entry block, which a statement's syntax names before the region.
#[derive(Clone, Debug)]
pub struct Argument<'a> {
    name: OperandName<'a>,
    ty: Type,
    location: Option<Arc<str>>,
}

impl<'a> Argument<'a> {
    /// An argument called `name`.
    pub fn new(name: OperandName<'a>, ty: Type) -> Self {
        Self { name, ty, location: None }
    }

    /// Its type.
    pub fn ty(&self) -> &Type {
        &self.ty
    }
}

/// The last block of `region`, which is given one if it has none.
fn last_block(ir: &mut Ir, region: Region) -> Block {
    let last = ir.blocks(region).last();
    last.unwrap_or_else(|| ir.append_block(region, []))
}

impl<'a> Parser<'a> {
    /// Reads `%name: type`.
    pub fn argument(&mut self) -> Result<Argument<'a>> {
        let name = self.new_name()?;
        self.expect(":")?;
        Ok(Argument::new(name, self.ty()?))
    }

    /// Reads a `loc(..)`, if one is next, as the location of `argument`.
    pub fn argument_location(&mut self, argument: Option<&mut Argument<'a>>) -> Result<()> {
        let location = self.trailing_location()?;
        if let Some(argument) = argument {
            argument.location = location;
        }
        Ok(())
    }

    /// Reads `{ .. }`. If `arguments` are given, they are those of the entry block, which then has no label.
    pub fn region(&mut self, arguments: &[Argument<'a>]) -> Result<Region> {
        self.expect("{")?;
        let kind = self.group.kind(self.current.kind);
        let has_default = kind.has_default_dialect || &*kind.name == "builtin.module";
        let of_parent = if has_default { &kind.name[..kind.name.len() - kind.info.name.len()] } else { "" };
        let outer_dialect = self.default_dialect;
        let in_mlir = if self.current.is_generic { outer_dialect.in_mlir } else { of_parent };
        self.default_dialect = DefaultPrefix { in_mlir, of_parent };
        let region = self.in_body(|parser| parser.nested(|parser| parser.blocks(arguments)));
        self.default_dialect = outer_dialect;
        region
    }

    /// A region without blocks, for one that the text leaves out.
    pub fn empty_region(&mut self) -> Region {
        self.in_body(|parser| parser.scope.ir.create_region())
    }

    /// Whether a region of the current statement has no blocks.
    pub fn is_empty(&mut self, region: Region) -> bool {
        let scope = self.current.nested.as_deref().unwrap_or(&self.scope);
        scope.ir.entry_block(region).is_none()
    }

    /// Gives `region` a block if it has none, and returns its last.
    pub fn ensure_block(&mut self, region: Region) -> Block {
        self.in_body(|parser| last_block(&mut parser.scope.ir, region))
    }

    /// Ends the last block of `region` with `terminator`, unless it ends with one already.
    pub fn ensure_terminator<S>(&mut self, region: Region, terminator: Draft<S>) -> Result<()> {
        let start = self.current.start;
        self.in_body(|parser| {
            let ir = &mut parser.scope.ir;
            let block = last_block(ir, region);
            if !ir.last_stmt(block).is_some_and(|last| last.is_terminator()) {
                let location = Location::new(parser.source, start);
                ir.insert(Position::End(block), terminator.with_location(location))?;
            }
            Ok(())
        })
    }

    /// Runs `read` in the scope that holds the current statement's regions.
    fn in_body<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut current = std::mem::take(&mut self.current);
        let is_isolated = self.group.kind(current.kind).info.has(flag::ISOLATED);
        if is_isolated {
            self.enter_isolated(&mut current);
        }
        let result = read(self);
        if is_isolated {
            self.leave_isolated(&mut current);
        }
        self.current = current;
        result
    }

    #[inline(never)]
    fn enter_isolated(&mut self, statement: &mut Current<'a>) {
        let mut scope = statement.nested.take().unwrap_or_else(|| {
            Box::new(Scope::new(Ir::with_root(self.group.clone(), statement.kind, Some(self.source.clone()))))
        });
        std::mem::swap(&mut self.scope, &mut scope);
        self.outer.push(scope);
    }

    #[inline(never)]
    fn leave_isolated(&mut self, statement: &mut Current<'a>) {
        let mut scope = self.outer.pop().expect("the scope around was put aside on entering");
        std::mem::swap(&mut self.scope, &mut scope);
        statement.nested = Some(scope);
    }

    #[inline(never)]
    fn blocks(&mut self, arguments: &[Argument<'a>]) -> Result<Region> {
        let region = self.scope.ir.create_region();
        if self.scope.regions.is_empty() && !self.outer.is_empty() {
            self.scope.reserve_for_function();
        }
        self.scope.open_region(region);
        if !arguments.is_empty() || !self.peek("}") {
            let mut block = self.scope.ir.append_block(region, []);
            self.define_arguments(block, arguments)?;
            if self.peek("^") {
                if !arguments.is_empty() {
                    return Err(self.error_at(self.mark(), "the entry block has named arguments, so it takes no label"));
                }
                self.block_header(Some(block))?;
            }
            while !self.peek("}") {
                match self.byte(0) {
                    b'^' => block = self.block_header(None)?,
                    _ if self.is_at_end() => return Err(self.expected("`}`")),
                    _ => self.statement_inline(block)?,
                }
            }
        }
        self.close_region()?;
        self.expect("}")?;
        Ok(region)
    }

    /// Reads `^label(%a: i32):`. It names `entry`, if that is given.
    #[inline(never)]
    fn block_header(&mut self, entry: Option<Block>) -> Result<Block> {
        let block = self.define_block(entry)?;
        if self.peek("(") {
            self.block_arguments(block)?;
        }
        self.expect_inline(":")?;
        Ok(block)
    }

    #[inline(never)]
    fn block_arguments(&mut self, block: Block) -> Result<()> {
        let mut arguments: SmallVec<[Argument<'a>; 4]> = SmallVec::new();
        self.each_in_list("(", ")", |parser| {
            let mut argument = parser.argument()?;
            argument.location = parser.trailing_location()?;
            arguments.push(argument);
            Ok(())
        })?;
        self.define_arguments(block, &arguments)
    }

    #[inline(never)]
    fn define_arguments(&mut self, block: Block, arguments: &[Argument<'a>]) -> Result<()> {
        for argument in arguments {
            let value = self.scope.ir.add_argument(block, argument.ty.clone());
            if let Some(location) = &argument.location {
                self.scope.ir.remarks.argument_locations.insert(value.index(), location.clone());
            }
            self.define(&argument.name, IdRange::new(value.id, 1))?;
        }
        Ok(())
    }
}
