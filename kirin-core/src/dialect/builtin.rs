//! The `builtin` dialect, which every group has.

use crate::text::{Parser, Printer, RegionStyle};
use crate::traits::{GraphRegions, Lint, NoTerminator, SingleBlock, SymbolScope};
use crate::{Draft, Region, Result, Statement, StmtRef, Syntax, Text, Value, dialect};

/// The `builtin` dialect.
#[dialect(name = "builtin", statements(Module, UnrealizedConversionCast))]
#[derive(Clone, Copy, Debug)]
pub struct Builtin;

/// A container of functions and other modules: the root of every file.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(isolated, syntax, check = Self::check, traits(SingleBlock, NoTerminator, GraphRegions, SymbolScope))]
#[statement(implements(Lint))]
pub struct Module {
    /// The name, if it has one.
    #[attribute(name = "sym_name")]
    pub name: Option<Text>,
    /// One block, without arguments.
    #[region]
    pub body: Region,
}

impl Module {
    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        match stmt.body().entry_block(self.body) {
            Some(block) if stmt.body().arguments(block).is_empty() => Ok(()),
            _ => Err("its body must be one block without arguments".into()),
        }
    }
}

impl Lint for Module {
    fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let is_visibility = |text: Text| ["public", "private", "nested"].iter().any(|known| text == **known);
        for (name, value) in stmt.extra_attributes().entries() {
            if *name == *"sym_visibility" {
                if !crate::Attribute::from_attr(value).is_some_and(is_visibility) {
                    return Err("MLIR rejects a visibility other than public, private and nested".into());
                }
            } else if !name.as_bytes().contains(&b'.') {
                return Err(format!("MLIR rejects the attribute {name} without a dialect's name in front"));
            }
        }
        Ok(())
    }
}

impl Syntax for Module {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let name = if parser.peek("@") { Some(parser.symbol_name()?) } else { None };
        let attributes = parser.attr_dict_with_keyword()?;
        let body = parser.region(&[])?;
        parser.ensure_block(body);
        Ok(Self::new(name).with_attributes(&attributes).with_regions([body]))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        if let Some(name) = &self.name {
            printer.text(" ").symbol_name(name);
        }
        printer.attr_dict_with_keyword(&["sym_name"]).text(" ").region(self.body, RegionStyle::BARE);
    }
}

/// A conversion between types that a lowering has left for later.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, format = "($inputs : type($inputs))? to type($outputs) attr-dict", implements(Lint))]
pub struct UnrealizedConversionCast {
    /// The values to convert.
    #[operand]
    pub inputs: Vec<Value>,
    /// What they become.
    #[result]
    pub outputs: Vec<Value>,
}

impl Lint for UnrealizedConversionCast {
    fn lint(&self, _: StmtRef<'_>) -> Result<(), String> {
        if self.outputs.is_empty() { Err("MLIR rejects a cast without results".into()) } else { Ok(()) }
    }
}
