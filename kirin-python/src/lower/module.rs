//! A file's top level: its constants and functions.

use std::collections::HashMap;
use std::sync::Arc;

use kirin_core::interp::Interpreter;
use kirin_core::prelude::*;
use kirin_core::{FromDatum, Location, Result, Source, StatementKind};
use kirin_dialects::func::{Func, Return};

use super::call::Parameter;
use super::flow::assigned_names;
use super::{Local, Lowering, LoweringTable, PythonCall, annotation};
use crate::primitives::{Check, Contract};
use crate::syntax::{self, Expr, ExprKind, Function, StmtKind, read_expression, read_module};
use crate::{PyType, PyValue};

/// The name of a function that evaluates one expression. No Python function can have it.
const EXPRESSION: &str = "<expression>";

pub(super) struct Globals {
    group: Group,
    pub table: LoweringTable,
    pub constants: HashMap<String, PyValue>,
    pub functions: HashMap<String, Vec<Parameter>>,
    pub statements: HashMap<&'static str, StatementKind>,
}

/// Reads a Python file into a module of `group`, with one `func.func` for each `def`.
///
/// Assignments at the top level are evaluated now, and cannot call the file's functions. Syntax that no dialect of the
/// group has a rule for is refused by name.
pub fn lower(group: &Group, source: &Arc<Source>) -> Result<Ir> {
    let (stmts, mut globals) = (read_module(source)?, Globals::new(group));
    let mut definitions: Vec<(&Function, &Location, Vec<Parameter>)> = Vec::new();
    let mut latest = HashMap::new();
    for stmt in &stmts {
        match &stmt.kind {
            StmtKind::Function(function) => {
                globals.constants.remove(&function.name);
                latest.insert(&function.name[..], definitions.len());
                definitions.push((function, &stmt.location, globals.parameters(function)?));
            }
            StmtKind::Assign(..) | StmtKind::AugmentedAssign(..) => globals.execute(stmt)?,
            StmtKind::Pass | StmtKind::Expr(Expr { kind: ExprKind::Constant(_), .. }) => {}
            StmtKind::If(arms, otherwise) if is_main_guard(arms) && otherwise.is_empty() => {}
            other => {
                let place = if matches!(other, StmtKind::Other(_)) { "" } else { " outside a function" };
                return Err(Error::new(format!("{}{place} is not supported", other.name())).at(stmt.location.clone()));
            }
        }
    }
    let is_final = |(index, (function, ..)): &(usize, &(&Function, _, _))| {
        latest[&function.name[..]] == *index && !globals.constants.contains_key(&function.name)
    };
    let definitions: Vec<_> =
        definitions.iter().enumerate().filter(is_final).map(|(_, definition)| definition).collect();
    globals.functions =
        definitions.iter().map(|(function, _, parameters)| (function.name.clone(), parameters.clone())).collect();
    let mut module = Ir::new(group);
    definitions.into_iter().try_for_each(|(function, location, parameters)| {
        globals.function(&mut module, function, location, parameters)
    })?;
    Ok(module)
}

fn is_main_guard(arms: &[(Expr, Vec<syntax::Stmt>)]) -> bool {
    let [(Expr { kind: ExprKind::Compare(left, rest), .. }, _)] = arms else { return false };
    matches!((&left.kind, &rest[..]), (ExprKind::Name(name), [(crate::CompareOp::Eq, Expr { kind: ExprKind::Constant(main), .. })])
        if name == "__name__" && *main == "__main__".into())
}

/// Adds a function that evaluates the expression in `source`, which may call those that `module` has.
pub(crate) fn lower_expression(module: &mut Ir, source: &Arc<Source>) -> Result<Symbol> {
    let (expr, mut globals) = (read_expression(source)?, Globals::new(module.group()));
    let functions = module.root().children().filter_map(StmtRef::cast::<Func>);
    globals.functions =
        functions.map(|function| (function.name.to_str_lossy().into_owned(), Parameter::all_of(&function))).collect();
    let name = (0..)
        .map(|count| EXPRESSION.to_owned() + &"'".repeat(count))
        .find(|name| !globals.functions.contains_key(name))
        .unwrap_or_default();
    globals.define(module, &name, &expr.location, &[], &[], |lowering| lowering.expr(&expr).map(Some))?;
    Ok(name[..].into())
}

impl Globals {
    fn new(group: &Group) -> Self {
        let statements = group.statements_with::<PythonCall>().map(|(kind, name)| (name.0, kind)).collect();
        Self {
            group: group.clone(),
            table: LoweringTable::of(group),
            constants: HashMap::new(),
            functions: HashMap::new(),
            statements,
        }
    }

    /// Adds a function with these `locals`, the first of which are its parameters. `fill` may give its result.
    fn define(
        &self,
        module: &mut Ir,
        name: &str,
        location: &Location,
        parameters: &[Parameter],
        locals: &[&str],
        fill: impl FnOnce(&mut Lowering<'_>) -> Result<Option<Value>>,
    ) -> Result<()> {
        let inputs = vec![Type::from(PyType::Any); parameters.len()];
        let (signature, attributes) =
            (Type::function(inputs.clone(), vec![PyType::Any.into()]), parameters.iter().map(Parameter::to_attributes));
        let draft = Func::new_with(name.into(), signature, "public".into(), attributes.collect(), Vec::new(), false);
        let end = module.body_block().map(Position::End).ok_or_else(|| Error::new("the module has no block"))?;
        let function = module.insert(end, draft.with_location(location.clone()))?;
        let ir = module.body_mut(function);
        let region = ir.root().regions().next().ok_or_else(|| Error::new("the function has no body"))?;
        let (entry, mut slots) = (ir.append_block(region, inputs), HashMap::new());
        for &name in locals {
            let next = slots.len();
            slots.entry(name.to_owned()).or_insert(next);
        }
        let mut locals = vec![Local::default(); slots.len()];
        locals.iter_mut().zip(ir.arguments(entry)).for_each(|(local, argument)| local.value = Some(argument));
        let mut lowering = Lowering {
            ir,
            globals: self,
            region,
            block: Some(entry),
            location: location.clone(),
            slots,
            locals,
            loops: Vec::new(),
        };
        let result = fill(&mut lowering)?;
        if lowering.block.is_some() {
            let result = result.map_or_else(|| lowering.constant(&PyValue::None), Ok)?;
            lowering.insert(Return::new([result]))?;
        }
        Ok(())
    }

    fn function(
        &self,
        module: &mut Ir,
        function: &Function,
        location: &Location,
        parameters: &[Parameter],
    ) -> Result<()> {
        let mut names: Vec<&str> = function.parameters.iter().map(|parameter| &parameter.name[..]).collect();
        assigned_names(&function.body, &mut names);
        self.define(module, &function.name, location, parameters, &names, |lowering| {
            for (index, parameter) in function.parameters.iter().enumerate() {
                lowering.location = parameter.location.clone();
                if lowering.slots[&parameter.name] != index {
                    return Err(lowering.error(format!("SyntaxError: two parameters are called '{}'", parameter.name)));
                }
                let Some(declared) = parameter.annotation.as_ref().map(annotation::read).transpose()? else { continue };
                // `limit: int = None` means that `None` is allowed too.
                let is_optional =
                    matches!(parameter.default, Some(Expr { kind: ExprKind::Constant(PyValue::None), .. }));
                let (contract, value) = (
                    PyType::union([declared].into_iter().chain(is_optional.then_some(PyType::None))),
                    lowering.load(&parameter.name)?,
                );
                let checked = lowering.emit(Check::new(value, Contract(contract), parameter.name[..].into()))?;
                lowering.store(&parameter.name, checked)?;
            }
            lowering.location = location.clone();
            lowering.body(&function.body).map(|()| None)
        })
    }

    fn run(
        &self,
        location: &Location,
        locals: &[&str],
        fill: impl FnOnce(&mut Lowering<'_>) -> Result<Value>,
    ) -> Result<Datum> {
        let mut module = Ir::new(&self.group);
        self.define(&mut module, EXPRESSION, location, &[], locals, |lowering| fill(lowering).map(Some))?;
        // There are no loops in an expression, but a statement may call anything.
        Ok(Interpreter::new(&module).with_fuel(1 << 24).call(EXPRESSION, [])?.pop().unwrap_or_default())
    }

    /// The value of an expression of constants.
    pub fn evaluate(&self, expr: &Expr) -> Result<Datum> {
        self.run(&expr.location, &[], |lowering| lowering.expr(expr))
    }

    fn parameters(&self, function: &Function) -> Result<Vec<Parameter>> {
        let parameters = function.parameters.iter().map(|parameter| {
            let default = parameter.default.as_ref().map(|default| {
                let constant = PyValue::from_datum(&self.evaluate(default)?).and_then(|value| value.to_constant());
                constant.ok_or_else(|| Error::new("a mutable default is not supported").at(default.location.clone()))
            });
            let syntax::Parameter { is_positional, is_keyword, .. } = *parameter;
            Ok(Parameter { name: parameter.name[..].into(), default: default.transpose()?, is_positional, is_keyword })
        });
        parameters.collect()
    }

    /// Runs an assignment at the top level.
    fn execute(&mut self, stmt: &syntax::Stmt) -> Result<()> {
        let mut names = Vec::new();
        assigned_names(std::slice::from_ref(stmt), &mut names);
        let values = self.run(&stmt.location, &names, |lowering| {
            for (&name, old) in names.iter().filter_map(|name| Some((name, self.constants.get(*name)?))) {
                let old = lowering.constant(old)?;
                lowering.store(name, old)?;
            }
            lowering.body(std::slice::from_ref(stmt))?;
            let values = names.iter().map(|name| lowering.load(name)).collect::<Result<Vec<_>>>()?;
            lowering.emit(crate::primitives::Tuple::new(values))
        })?;
        let values = PyValue::from_datum(&values)
            .and_then(|values| values.frozen().and_then(|values| values.unpack(names.len())).ok());
        let values = values.ok_or_else(|| Error::new("this value cannot be a constant").at(stmt.location.clone()))?;
        self.constants.extend(names.into_iter().map(str::to_owned).zip(values));
        Ok(())
    }
}
