//! Buffers that live as long as the program.

use kirin_core::prelude::*;
use kirin_core::traits::SymbolUser;
use kirin_core::{Dim, Result, SymbolTable, memory};

use super::{MemRef, Window};

/// Declares or defines a buffer of known sizes, in a module.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, check = Self::check, implements(memory::Global, traits::Lint))]
pub struct Global {
    /// Its name.
    #[attribute(name = "sym_name")]
    pub name: Text,
    /// Its type.
    #[attribute(name = "type")]
    pub ty: Type,
    /// What it holds at first: a tensor, or `unit` for poison. One without is defined elsewhere.
    #[attribute]
    pub initial_value: Option<Attr>,
    /// `public`, `private` or `nested`.
    #[attribute(name = "sym_visibility", default = Text::from("public"))]
    pub visibility: Text,
    /// Whether it is never written.
    #[attribute(name = "constant", unit)]
    pub is_constant: bool,
    /// What its address is a multiple of, in bytes.
    #[attribute(no_parameter)]
    pub alignment: Option<i64>,
}

/// The type of the initial value of a global of type `ty`.
fn tensor_for(ty: &Type) -> Result<Type, String> {
    let tensor = ty.downcast_ref::<MemRef>().and_then(|memref| {
        let dims = memref.sizes()?.iter().map(|size| Some(Dim::Fixed((*size)? as u64))).collect::<Option<Vec<_>>>()?;
        Some(Type::tensor(dims, memref.element().clone()))
    });
    tensor.ok_or_else(|| format!("`{ty}` must be a memref of known sizes"))
}

impl Global {
    fn check(&self, _: StmtRef<'_>) -> Result<(), String> {
        self.tensor()?;
        Ok(())
    }

    /// Its initial value, if that is a tensor, or why its attributes do not fit each other.
    fn tensor(&self) -> Result<Option<&Constant>, String> {
        let ty = tensor_for(&self.ty)?;
        match &self.initial_value {
            None | Some(Attr::Unit) => Ok(None),
            Some(Attr::Constant(value)) if value.ty().dims() == ty.dims() && value.ty().element() == ty.element() => {
                Ok(Some(value))
            }
            Some(_) => Err(format!("its initial value must be a `{ty}`")),
        }
    }
}

impl traits::Lint for Global {
    fn lint(&self, _: StmtRef<'_>) -> Result<(), String> {
        if !["public", "private", "nested"].iter().any(|&known| self.visibility == *known) {
            return Err(format!("MLIR knows no visibility {}", self.visibility));
        }
        super::lint_alignment(self.alignment)
    }
}

impl memory::Global for Global {
    fn is_writable(&self) -> bool {
        !self.is_constant
    }

    fn allocate(&self) -> Result<Datum, Fault> {
        let value = self.tensor().map_err(Fault::unsupported)?;
        let is_known = self.initial_value.is_some() && !value.is_some_and(Constant::is_opaque);
        let ty = match self.ty.downcast_ref::<MemRef>() {
            Some(ty) if is_known => ty,
            _ => return Err(Fault::unsupported(format!("the contents of {} are not known", self.name))),
        };
        let sizes = ty.sizes().into_iter().flatten().flatten().copied().collect();
        match value.map(Constant::datum) {
            Some(Datum::Lanes(lanes)) => Ok(Window::from_list(ty, lanes.shape(), lanes.values()).into()),
            splat => Window::allocate(ty, sizes, &[], splat.cloned().unwrap_or_default()).map(Datum::from),
        }
    }
}

impl Syntax for Global {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let visibility = if parser.peek("\"") { parser.string()? } else { "public".into() };
        let is_constant = parser.eat("constant");
        let name = parser.symbol_name()?;
        parser.expect(":")?;
        let ty = parser.ty()?;
        let tensor = tensor_for(&ty).map_err(|message| parser.statement_error(message))?;
        let value = if !parser.eat("=") {
            None
        } else if parser.eat("uninitialized") {
            Some(Attr::Unit)
        } else {
            Some(Attr::Constant(parser.elements(tensor)?))
        };
        Ok(Self::new_with(name, ty, value, visibility, is_constant).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        if self.visibility != *"public" {
            printer.text(" ").display(&self.visibility);
        }
        printer
            .text(if self.is_constant { " constant " } else { " " })
            .symbol_name(&self.name)
            .text(" : ")
            .display(&self.ty);
        if let Some(Attr::Constant(value)) = &self.initial_value {
            // Its type follows from the global's.
            printer.text(" = ").text(value.to_string().trim_end_matches(&format!(" : {}", value.ty())));
        } else if self.initial_value.is_some() {
            printer.text(" = uninitialized");
        }
        printer.attr_dict(&["sym_name", "type", "initial_value", "sym_visibility", "constant"]);
    }
}

/// The buffer of a [`Global`].
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, format = "$name : type($result) attr-dict", implements(SymbolUser, memory::GetGlobal))]
pub struct GetGlobal {
    /// The global.
    #[attribute]
    pub name: Symbol,
    /// Its buffer.
    #[result(MemRef)]
    pub result: Value,
}

impl memory::GetGlobal for GetGlobal {
    fn global(&self) -> &Symbol {
        &self.name
    }
}

impl SymbolUser for GetGlobal {
    fn check_symbols(&self, stmt: StmtRef<'_>, symbols: &SymbolTable<'_>) -> Result<(), String> {
        let symbol = symbols.get(&self.name);
        match symbol.and_then(StmtRef::cast::<Global>) {
            Some(global) if global.ty == *stmt.ir().ty(self.result) => Ok(()),
            Some(global) => Err(format!("`{}` has the type `{}`", self.name, global.ty)),
            None if symbol.is_some_and(StmtRef::is_unknown) => Ok(()),
            None => Err(format!("`{}` is not a global here", self.name)),
        }
    }
}
