//! Loads, stores and prefetches whose indices are a map.

use kirin_core::Result;
use kirin_core::meaning::{OperandTypes, Variadic};
use kirin_core::memory::{Access, Subscript, Untouched};
use kirin_core::text::OperandName;
use kirin_fold::prelude::*;

use super::AffineMap;
use super::applied::{Applied, division_fault};
use super::lower::LEGALIZE;
use super::scope::NEEDS_SYMBOLS;
use crate::memref::{MemRef, PrefetchHints, Window, check_rank, in_bounds, look_through_casts, subscripts_in};
use crate::support::mixed::numbers;
use crate::vector;

/// The indices that `map` gives for these inputs.
pub(super) fn cell(map: &AffineMap, inputs: &[Option<Int>]) -> Result<Vec<i64>, Fault> {
    map.evaluate(&numbers(inputs)?).ok_or_else(division_fault)
}

/// Reads one cell.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, check = Self::check, check_type = Self::check_type, implements(Access, traits::Lint))]
#[statement(traits(NEEDS_SYMBOLS, LEGALIZE))]
#[statement(meaning = |this: &Self, window: Option<Window>, Variadic(at): Variadic<Option<Int>>| {
    Window::defined(window)?.read(&cell(&this.map, &at)?)
})]
pub struct Load {
    /// The buffer.
    #[operand(T: MemRef, reads)]
    pub memref: Value,
    /// One result for each dimension of the buffer.
    #[attribute]
    pub map: AffineMap,
    /// The map's dimensions, then its symbols.
    #[operand(= Type::INDEX)]
    pub operands: Vec<Value>,
    /// What the cell holds.
    #[result(= MemRef::element_of(T), loaded)]
    pub result: Value,
}

/// Writes one cell.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, check = Self::check, check_type = Self::check_type, implements(Access, traits::Lint))]
#[statement(traits(NEEDS_SYMBOLS, LEGALIZE))]
#[statement(meaning = |this: &Self, value: Option<Datum>, window: Option<Window>, Variadic(at): Variadic<Option<Int>>| {
    Window::defined(window)?.write(&cell(&this.map, &at)?, value)
})]
pub struct Store {
    /// What the cell is to hold.
    #[operand(= MemRef::element_of(T), stored)]
    pub value: Value,
    /// The buffer.
    #[operand(T: MemRef, writes)]
    pub memref: Value,
    /// One result for each dimension of the buffer.
    #[attribute]
    pub map: AffineMap,
    /// The map's dimensions, then its symbols.
    #[operand(= Type::INDEX)]
    pub operands: Vec<Value>,
}

/// Reads the cells from one on, along the last dimensions, as a vector.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, implements(traits::Lint), traits(NEEDS_SYMBOLS, LEGALIZE))]
#[statement(check_type = |this, lookup| {
    this.check_type(lookup)?;
    vector::check_access(lookup, this.memref, this.result)
})]
#[statement(meaning = |this: &Self, ResultType(ty): ResultType, window: Option<Window>, Variadic(at): Variadic<Option<Int>>| {
    vector::read(&Window::defined(window)?, &cell(&this.map, &at)?, &ty)
})]
pub struct VectorLoad {
    /// The buffer.
    #[operand(MemRef, reads)]
    pub memref: Value,
    /// The first cell.
    #[attribute]
    pub map: AffineMap,
    /// The map's dimensions, then its symbols.
    #[operand(= Type::INDEX)]
    pub operands: Vec<Value>,
    /// The vector.
    #[result]
    pub result: Value,
}

/// Writes a vector to the cells from one on, along the last dimensions.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, implements(traits::Lint), traits(NEEDS_SYMBOLS, LEGALIZE))]
#[statement(check_type = |this, lookup| {
    this.check_type(lookup)?;
    vector::check_access(lookup, this.memref, this.value)
})]
#[statement(meaning = |this: &Self, OperandTypes(types): OperandTypes, value: Option<Datum>, window: Option<Window>, Variadic(at): Variadic<Option<Int>>| {
    vector::write(&Window::defined(window)?, &cell(&this.map, &at)?, &types[0], &value.into())
})]
pub struct VectorStore {
    /// The vector.
    #[operand]
    pub value: Value,
    /// The buffer.
    #[operand(MemRef, writes)]
    pub memref: Value,
    /// The first cell.
    #[attribute]
    pub map: AffineMap,
    /// The map's dimensions, then its symbols.
    #[operand(= Type::INDEX)]
    pub operands: Vec<Value>,
}

/// A hint that a cell will soon be accessed.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, implements(traits::Lint), traits(NEEDS_SYMBOLS, LEGALIZE, Untouched))]
#[statement(check_type = |this, lookup| {
    this.check_type(lookup)?;
    this.hints().check()
})]
#[statement(meaning = |_: Variadic<Option<Datum>>| ())]
pub struct Prefetch {
    /// The buffer.
    #[operand(MemRef, inspects)]
    pub memref: Value,
    /// The cell.
    #[attribute]
    pub map: AffineMap,
    /// The map's dimensions, then its symbols.
    #[operand(= Type::INDEX)]
    pub operands: Vec<Value>,
    /// Whether the access will be a write.
    #[attribute(name = "isWrite")]
    pub is_write: bool,
    /// From 0, for data that is used once, to 3, for data to keep in the cache.
    #[attribute(name = "localityHint")]
    pub locality: i32,
    /// Whether it is data, and not instructions.
    #[attribute(name = "isDataCache")]
    pub is_data: bool,
}

impl Prefetch {
    pub(super) fn hints(&self) -> PrefetchHints {
        PrefetchHints { is_write: self.is_write, locality: self.locality, is_data: self.is_data }
    }
}

/// `%memref[..] {..} : type`, as it was read.
struct Place {
    memref: Value,
    at: Applied,
    attributes: kirin_core::Dictionary,
    element: Type,
}

impl Place {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        let memref = parser.operand()?;
        let at = Applied::parse_inline(parser)?;
        Self::parse_rest(parser, memref, at)
    }

    fn parse_rest<'a>(parser: &mut Parser<'a>, memref: OperandName<'a>, at: Applied) -> Result<Self> {
        let attributes = parser.attr_dict()?;
        parser.expect(":")?;
        let ty = parser.ty()?;
        let element =
            MemRef::element_of(&ty).ok_or_else(|| parser.statement_error(format!("`{ty}` is not a memref")))?;
        Ok(Self { memref: parser.resolve(memref, &ty)?, at, attributes, element })
    }
}

fn print_place(printer: &mut Printer<'_>, memref: Value, at: &Applied) {
    at.print_access(printer, memref);
    printer.attr_dict(&["map"]).text(" : ").type_of(memref);
}

/// What the statements with one memref and one map share. `$position` is that of the memref among the operands.
macro_rules! mapped {
    ($name:ident, $rules:ident, $position:literal) => {
        impl $name {
            pub(super) fn applied(&self) -> Applied {
                Applied::new(&self.map, &self.operands)
            }

            fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
                check_rank(lookup, self.memref, self.map.results().len())?;
                self.applied().check_count()
            }
        }

        static $rules: Rewrites<$name> = Rewrites::new(&[
            Rewrite::new("of_cast", |_, ir| look_through_casts(ir, $position)),
            // load %m[apply (d0 + 1)(%i), %c2]  =>  load %m[%i + 1, 2]
            Rewrite::new("simplify", |this, ir| {
                let Some(new) = this.applied().simplified(ir) else { return Ok(()) };
                let operands = ir.current().operands().take($position + 1).chain(new.operands);
                let draft = ir.current().to_draft().with_operands(operands).with_attribute("map", &new.map);
                ir.replace_with(draft)?;
                Ok(())
            }),
        ]);
    };
}

mapped!(Load, LOAD, 0);
mapped!(Store, STORE, 1);
mapped!(VectorLoad, VECTOR_LOAD, 0);
mapped!(VectorStore, VECTOR_STORE, 1);
mapped!(Prefetch, PREFETCH, 0);

/// What the accesses of a single cell share: the passes over memory can ask them for their subscripts.
macro_rules! one_cell {
    ($($name:ident),*) => {$(
        impl $name {
            fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
                self.applied().check_roles(stmt.ir())
            }
        }

        impl Access for $name {
            fn subscripts(&self, ir: &Ir) -> Vec<Subscript> {
                subscripts_in(ir, self.memref, self.applied().subscripts(ir), self.map.to_attr(), &self.operands)
            }

            fn is_in_bounds(&self, ir: &Ir) -> bool {
                in_bounds(ir, self.memref, &self.subscripts(ir))
            }
        }
    )*};
}

one_cell!(Load, Store);

impl Syntax for Load {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let Place { memref, at, attributes, .. } = Place::parse(parser)?;
        Ok(Self::new(memref, at.map, at.operands).with_attributes(&attributes))
    }

    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        self.applied().has_inline_form(stmt.ir())
    }

    fn print(&self, printer: &mut Printer<'_>) {
        print_place(printer, self.memref, &self.applied());
    }
}

impl Syntax for Store {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let value = parser.operand()?;
        parser.expect(",")?;
        let Place { memref, at, attributes, element } = Place::parse(parser)?;
        Ok(Self::new(parser.resolve(value, &element)?, memref, at.map, at.operands).with_attributes(&attributes))
    }

    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        self.applied().has_inline_form(stmt.ir())
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.text(" ").operand(self.value).text(",");
        print_place(printer, self.memref, &self.applied());
    }
}

impl Syntax for VectorLoad {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let Place { memref, at, attributes, .. } = Place::parse(parser)?;
        parser.expect(",")?;
        Ok(Self::new(memref, at.map, at.operands, parser.ty()?).with_attributes(&attributes))
    }

    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        self.applied().has_inline_form(stmt.ir())
    }

    fn print(&self, printer: &mut Printer<'_>) {
        print_place(printer, self.memref, &self.applied());
        printer.text(", ").type_of(self.result);
    }
}

impl Syntax for VectorStore {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let value = parser.operand()?;
        parser.expect(",")?;
        let Place { memref, at, attributes, .. } = Place::parse(parser)?;
        parser.expect(",")?;
        let ty = parser.ty()?;
        Ok(Self::new(parser.resolve(value, &ty)?, memref, at.map, at.operands).with_attributes(&attributes))
    }

    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        self.applied().has_inline_form(stmt.ir())
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.text(" ").operand(self.value).text(",");
        print_place(printer, self.memref, &self.applied());
        printer.text(", ").type_of(self.value);
    }
}

impl Syntax for Prefetch {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let memref = parser.operand()?;
        let at = Applied::parse_inline(parser)?;
        let PrefetchHints { is_write, locality, is_data } = PrefetchHints::parse(parser)?;
        let Place { memref, at, attributes, .. } = Place::parse_rest(parser, memref, at)?;
        Ok(Self::new(memref, at.map, at.operands, is_write, locality, is_data).with_attributes(&attributes))
    }

    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        self.applied().has_inline_form(stmt.ir())
    }

    fn print(&self, printer: &mut Printer<'_>) {
        self.applied().print_access(printer, self.memref);
        self.hints().print(printer);
        printer.attr_dict(&["map", "isWrite", "localityHint", "isDataCache"]).text(" : ").type_of(self.memref);
    }
}

pub(super) static RULES: RuleSet =
    RuleSet::new("affine.access", &[&LOAD, &STORE, &VECTOR_LOAD, &VECTOR_STORE, &PREFETCH]);
