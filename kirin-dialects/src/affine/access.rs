//! `affine.load` and `affine.store`.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_core::memory::{Access, Subscript};
use kirin_fold::prelude::*;

use super::AffineMap;
use super::applied::{Applied, Inputs, division_fault};
use super::scope::NEEDS_SYMBOLS;
use crate::memref::{MemRef, Window, check_rank, in_bounds, look_through_casts, subscripts_in};
use crate::mixed::numbers;

fn cell(map: &AffineMap, inputs: &[Option<Int>]) -> Result<Vec<i64>, Fault> {
    map.evaluate(&numbers(inputs)?).ok_or_else(division_fault)
}

/// Reads one cell.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, check = Self::check, check_type = Self::check_type, implements(Access), traits(NEEDS_SYMBOLS))]
#[statement(meaning = |this: &Self, window: Option<Window>, Variadic(at): Variadic<Option<Int>>| Window::defined(window)?.read(&cell(&this.map, &at)?))]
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
#[statement(syntax, check = Self::check, check_type = Self::check_type, implements(Access), traits(NEEDS_SYMBOLS))]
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

/// Reads `%memref[..] {..} : type`.
fn parse_place(parser: &mut Parser<'_>) -> Result<(Value, Applied, kirin_core::Dictionary, Type)> {
    let (memref, mut inputs) = (parser.operand()?, Inputs::default());
    let results = parser.list("[", "]", |parser| inputs.parse(parser))?;
    let (attributes, ty) = (parser.attr_dict()?, parser.expect(":").and_then(|()| parser.ty())?);
    let element = MemRef::element_of(&ty).ok_or_else(|| parser.statement_error(format!("`{ty}` is not a memref")))?;
    Ok((parser.resolve(memref, &ty)?, inputs.apply(results), attributes, element))
}

macro_rules! access {
    ($name:ident, $rules:ident, $position:literal) => {
        impl $name {
            pub(super) fn applied(&self) -> Applied {
                Applied::new(&self.map, &self.operands)
            }

            fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
                self.applied().check_roles(stmt.ir())
            }

            fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
                check_rank(lookup, self.memref, self.map.results().len()).and_then(|()| self.applied().check_count())
            }

            fn print_place(&self, printer: &mut Printer<'_>) {
                let indices = self.applied().inline_texts(printer).join(", ");
                printer
                    .text(" ")
                    .operand(self.memref)
                    .text("[")
                    .text(&indices)
                    .text("]")
                    .attr_dict(&["map"])
                    .text(" : ")
                    .type_of(self.memref);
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

        static $rules: Rewrites<$name> = Rewrites::new(&[
            Rewrite::new("of_cast", |_, ir| look_through_casts(ir, $position)),
            Rewrite::new("simplify", |this, ir| {
                let Some(new) = this.applied().simplified(ir) else { return Ok(()) };
                let operands = ir.current().operands().take($position + 1).chain(new.operands);
                let draft = ir.current().to_draft().with_operands(operands).with_attribute("map", &new.map);
                ir.replace_with(draft).map(drop)
            }),
        ]);
    };
}

access!(Load, LOAD, 0);
access!(Store, STORE, 1);

impl Syntax for Load {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let (memref, at, attributes, _) = parse_place(parser)?;
        Ok(Self::new(memref, at.map, at.operands).with_attributes(&attributes))
    }

    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        self.applied().has_inline_form(stmt.ir())
    }

    fn print(&self, printer: &mut Printer<'_>) {
        self.print_place(printer);
    }
}

impl Syntax for Store {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let value = parser.operand()?;
        let (memref, at, attributes, element) = parser.expect(",").and_then(|()| parse_place(parser))?;
        Ok(Self::new(parser.resolve(value, &element)?, memref, at.map, at.operands).with_attributes(&attributes))
    }

    fn can_print(&self, stmt: StmtRef<'_>) -> bool {
        self.applied().has_inline_form(stmt.ir())
    }

    fn print(&self, printer: &mut Printer<'_>) {
        self.print_place(printer.text(" ").operand(self.value).text(","));
    }
}

pub(super) static RULES: RuleSet = RuleSet::new("affine.access", &[&LOAD, &STORE]);
