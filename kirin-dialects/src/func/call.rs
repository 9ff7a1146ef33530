//! Calls, and functions as values.

use kirin_core::interp::{Control, ControlFrame, Flow};
use kirin_core::traits::{self, SymbolUser};
use kirin_core::{Dictionary, FunctionType, Object, SymbolTable};
use kirin_fold::prelude::*;

use super::function::with_signature;
use crate::support::signature::expect_types;

/// Runs `check` on the signature of the function called `name`.
fn check_against(
    symbols: &SymbolTable<'_>,
    name: &Symbol,
    check: impl FnOnce(&FunctionType) -> Result<(), String>,
) -> Result<(), String> {
    if name.nested().is_empty()
        && let Some(function) = symbols.get(name)
        && let Some(outcome) = with_signature(function, check)
    {
        return outcome;
    }
    Err(format!("`{name}` is not a function here"))
}

fn check_call(
    lookup: &dyn Lookup,
    arguments: &[Value],
    results: &[Value],
    callee: &FunctionType,
) -> Result<(), String> {
    expect_types(lookup, "it passes", arguments.iter().copied(), callee.inputs())?;
    expect_types(lookup, "it gives", results.iter().copied(), callee.results())
}

/// Calls a function by its name.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, implements(traits::Call, SymbolUser))]
pub struct Call {
    /// The function.
    #[attribute]
    pub callee: Symbol,
    /// Its arguments.
    #[operand]
    pub arguments: Vec<Value>,
    /// Its results.
    #[result]
    pub results: Vec<Value>,
    /// The attributes of each argument, or nothing.
    #[attribute(name = "arg_attrs", default)]
    pub argument_attributes: Vec<Dictionary>,
    /// The attributes of each result, or nothing.
    #[attribute(name = "res_attrs", default)]
    pub result_attributes: Vec<Dictionary>,
    /// Keeps the inliner away.
    #[attribute(unit)]
    pub no_inline: bool,
}

impl traits::Call for Call {
    fn callee(&self) -> &Symbol {
        &self.callee
    }

    fn may_inline(&self) -> bool {
        !self.no_inline
    }
}

impl SymbolUser for Call {
    fn check_symbols(&self, stmt: StmtRef<'_>, symbols: &SymbolTable<'_>) -> Result<(), String> {
        check_against(symbols, &self.callee, |callee| check_call(stmt.ir(), &self.arguments, &self.results, callee))
    }
}

impl Syntax for Call {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        let mut call = Self::new(parser.symbol()?, Vec::<Value>::new(), []);
        parser.call_tail(&mut call)?;
        Ok(call)
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let stmt = printer.stmt();
        printer.text(" ").symbol(&self.callee).text("(").operands(stmt.operands()).text(")").attr_dict(&["callee"]);
        printer.text(" : ").signature(stmt.operands(), stmt.results());
    }
}

/// A function as a value.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, format = "attr-dict $value : type($result)", implements(SymbolUser))]
#[statement(traits(traits::AnyTypes::new(0)))]
#[statement(check_type = Self::check_type, meaning = |function: &Self| Object::new(function.value.clone()))]
pub struct Constant {
    /// The function.
    #[attribute]
    pub value: Symbol,
    /// A value of its type.
    #[result]
    pub result: Value,
}

impl Constant {
    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        if lookup.ty(self.result).as_function().is_none() {
            return Err(format!("its type is not that of `{}`", self.value));
        }
        Ok(())
    }
}

impl SymbolUser for Constant {
    fn check_symbols(&self, stmt: StmtRef<'_>, symbols: &SymbolTable<'_>) -> Result<(), String> {
        let is_own = |signature: &FunctionType| stmt.ir().ty(self.result).as_function() == Some(signature);
        check_against(symbols, &self.value, |signature| {
            if is_own(signature) { Ok(()) } else { Err(format!("its type is not that of `{}`", self.value)) }
        })
    }
}

/// Calls a function value.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, check_type = Self::check_type, implements(Control))]
#[statement(traits(traits::AnyTypes::new(0), traits::CallsValue))]
pub struct CallIndirect {
    /// The function.
    #[operand]
    pub callee: Value,
    /// Its arguments.
    #[operand]
    pub arguments: Vec<Value>,
    /// Its results.
    #[result]
    pub results: Vec<Value>,
    /// The attributes of each argument, or nothing.
    #[attribute(name = "arg_attrs", default)]
    pub argument_attributes: Vec<Dictionary>,
    /// The attributes of each result, or nothing.
    #[attribute(name = "res_attrs", default)]
    pub result_attributes: Vec<Dictionary>,
}

impl CallIndirect {
    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let callee = lookup.ty(self.callee).as_function().ok_or("its callee must be a function")?;
        check_call(lookup, &self.arguments, &self.results, callee)
    }
}

impl Control for CallIndirect {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let callee = frame.decide::<Datum>(self.callee)?.downcast_ref::<Symbol>().cloned();
        let callee = callee.ok_or_else(|| Fault::unsupported("its callee is not a function"))?;
        // The arguments start at operand 1.
        Ok(Flow::Call(callee.into(), 1))
    }
}

impl Syntax for CallIndirect {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        let callee = parser.operand()?;
        let names = parser.list("(", ")", Parser::operand)?;
        let attributes = parser.attr_dict()?;
        parser.expect(":")?;
        let (inputs, results) = parser.signature()?;
        let arguments = parser.resolve_all(&names, &inputs)?;
        let callee = parser.resolve(callee, &Type::function(inputs, results.clone()))?;
        Ok(Self::new(callee, arguments, results).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.text(" ").operand(self.callee).text("(").operands(self.arguments.iter().copied()).text(")");
        printer.attr_dict(&[]).text(" : ").type_of(self.callee);
    }
}

// call_indirect (constant @f)(%x)  =>  call @f(%x)
pub(super) static CALL_INDIRECT: Rewrites<CallIndirect> = Rewrites::new(&[Rewrite::new("known_callee", |call, ir| {
    let Some(function) = ir.defining_stmt(call.callee).and_then(StmtRef::cast::<Constant>) else { return Ok(()) };
    let CallIndirect { arguments, results, argument_attributes, result_attributes, .. } = call.clone();
    let results = results.iter().map(|&result| ir.ty(result).clone());
    let no_inline = false;
    let direct = Call::new_with(function.value, arguments, results, argument_attributes, result_attributes, no_inline);
    let direct = direct.with_attributes(ir.current().extra_attributes());
    ir.replace_with(direct)?;
    Ok(())
})]);
