//! A file's top level: its imports, constants and functions.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use kirin_core::interp::Interpreter;
use kirin_core::prelude::*;
use kirin_core::{FromDatum, Location, Result, Source};
use kirin_dialects::func::Func;

use super::Lowering;
use super::definitions::Definitions;
use super::globals::{Global, Globals, Options};
use super::signature::Parameter;
use super::vocabulary::{Vocabulary, is_for_annotations};
use crate::PyValue;
use crate::primitives::Tuple;
use crate::syntax::{self, Expr, ExprKind, Function, Scope, StmtKind, read_expression, read_module};

/// The name of a function that evaluates one expression. No Python function can have it.
const EXPRESSION: &str = "<expression>";

/// How many statements one of the top level may run.
const FUEL: u64 = 1 << 24;

/// Reads a Python file into a module of `group`, with one `func.func` for each `def`.
///
/// Statements at the top level are run now, and cannot call the file's functions. Syntax that no dialect of the group
/// has a rule for is refused by name, all in one error: see [`Error::into_each`].
pub fn lower(group: &Group, source: &Arc<Source>) -> Result<Ir> {
    lower_with(group, source, Options::default())
}

/// [`lower`], with options.
pub fn lower_with(group: &Group, source: &Arc<Source>, options: Options) -> Result<Ir> {
    let stmts = read_module(source)?;
    let mut globals = Globals::new(group, options);
    let mut definitions = Definitions::default();
    let mut errors = Vec::new();
    // The names that some function declares `global` or `nonlocal`.
    let rebound: BTreeSet<&String> =
        stmts.iter().flat_map(|stmt| stmt.scope.iter().flat_map(|scope| &scope.shared)).collect();
    for stmt in &stmts {
        definitions.keep_for_kernels(&mut globals, stmt);
        let outcome = match (globals.group_definition(stmt), definition(stmt)) {
            (Err(error), _) => Err(error),
            (Ok(Some((name, group))), _) => {
                globals.names.insert(name.clone(), Global::Group(group));
                Ok(())
            }
            (Ok(None), Some((name, function))) => {
                definitions.add(&mut globals, name, function, &stmt.location);
                Ok(())
            }
            (Ok(None), None) => globals.execute(stmt),
        };
        if let Err(error) = outcome {
            globals.forget(stmt, &rebound, &error);
            errors.push(error);
        }
    }
    let mut module = Ir::new(group);
    errors.extend(definitions.lower(&globals, &mut module)?);
    if options.defers_refusals {
        return Ok(module);
    }
    let mut errors: Vec<Error> = errors.into_iter().flat_map(Error::into_each).collect();
    errors.sort_by_key(|error| error.location().line_and_column());
    match errors.into_iter().reduce(Error::and) {
        Some(error) => Err(error),
        None => Ok(module),
    }
}

/// The function that `stmt` defines, by `def` or by naming a `lambda`.
fn definition(stmt: &syntax::Stmt) -> Option<(&String, &Function)> {
    match &stmt.kind {
        StmtKind::Function(function) => Some((&function.name, function)),
        StmtKind::Assign(targets, Expr { kind: ExprKind::Lambda(function), .. }) => {
            if let [Expr { kind: ExprKind::Name(name), .. }] = &targets[..] { Some((name, function)) } else { None }
        }
        _ => None,
    }
}

/// Whether the only arm is `if __name__ == "__main__":`.
fn is_main_guard(arms: &[(Expr, Vec<syntax::Stmt>)]) -> bool {
    let [(Expr { kind: ExprKind::Compare(left, rest), .. }, _)] = arms else { return false };
    let [(crate::CompareOp::Eq, right)] = &rest[..] else { return false };
    let (ExprKind::Name(name), ExprKind::Constant(main)) = (&left.kind, &right.kind) else { return false };
    name == "__name__" && *main == "__main__".into()
}

/// Adds a function that evaluates the expression in `source`, which may call those that `module` has.
pub(crate) fn lower_expression(module: &mut Ir, source: &Arc<Source>) -> Result<Symbol> {
    let (expr, scope) = read_expression(source)?;
    let mut globals = Globals::new(module.group(), Options::default());
    for function in module.root().children().filter_map(StmtRef::cast::<Func>) {
        let name = function.name.to_str_lossy().into_owned();

        globals.names.insert(name, Global::Function(Parameter::all_of(&function)));
    }
    let mut name = EXPRESSION.to_owned();
    while globals.names.contains_key(&name) {
        name.push('\'');
    }
    let fill = |lowering: &mut Lowering<'_>, _: &[Value]| {
        lowering.enter(&scope, &HashMap::new())?;
        lowering.expr(&expr).map(Some)
    };
    let pending = globals.pending(&name, &expr.location, Box::new(fill));
    let mut shared = globals.names.keys().cloned().collect();
    globals.define(module, pending, &mut shared)?;
    Ok(name[..].into())
}

impl Globals {
    /// Lowers a function of no parameters into a module of its own, and interprets it. `fill` gives its result.
    fn run(
        &self,
        location: &Location,
        fill: impl FnOnce(&mut Lowering<'_>) -> Result<Value> + Send + Sync,
    ) -> Result<PyValue> {
        let mut module = Ir::new(&self.group);
        let pending = self.pending(EXPRESSION, location, Box::new(|lowering, _| fill(lowering).map(Some)));
        self.define(&mut module, pending, &mut BTreeSet::new())?;
        let calls_file = |stmt: &StmtRef<'_>| {
            let Some(call) = stmt.cast::<kirin_dialects::func::Call>() else { return false };
            self.names.contains_key(&*call.callee.root().to_str_lossy())
        };
        if let Some(call) = module.root().walk().find(calls_file) {
            return Err(
                Error::new("calling a function of the file outside a function is not supported").at(call.location())
            );
        }
        let result = Interpreter::new(&module).with_fuel(FUEL).call(EXPRESSION, [])?.pop().unwrap_or_default();
        PyValue::from_datum(&result).ok_or_else(|| Error::new("this is no Python value").at(location.clone()))
    }

    /// The value of an expression of constants, some of which may have been `renamed`.
    pub fn evaluate(&self, expr: &Expr, renamed: &Arc<HashMap<String, String>>) -> Result<PyValue> {
        self.run(&expr.location, |lowering| {
            lowering.renamed = renamed.clone();
            lowering.expr(expr)
        })
    }

    /// The name that `stmt` gives to a group of dialects, and that group.
    fn group_definition<'s>(&self, stmt: &'s syntax::Stmt) -> Result<Option<(&'s String, Arc<Vocabulary>)>> {
        let (name, group) = match &stmt.kind {
            StmtKind::Assign(targets, value) if let [Expr { kind: ExprKind::Name(name), .. }] = &targets[..] => {
                (name, self.group(value, &|expr| self.path(expr))?)
            }
            StmtKind::Function(function) if let [decorator] = &function.decorators[..] => {
                (&function.name, self.defined_group(decorator)?)
            }
            _ => return Ok(None),
        };
        Ok(group.map(|group| (name, group)))
    }

    /// The parameters of `function`, with their defaults evaluated.
    pub fn parameters(&self, function: &Function) -> Result<Vec<Parameter>> {
        let constant = |default: &Expr| {
            let refusal = || {
                Error::new("a default that is mutable, or no plain value, is not supported")
                    .at(default.location.clone())
            };
            self.evaluate(default, &Arc::default())?.to_constant().ok_or_else(refusal)
        };
        let mut parameters = Vec::new();
        for declared in &function.parameters {
            let default = declared.default.as_ref().map(constant).transpose()?;
            parameters.push(Parameter { default, ..Parameter::of(declared) });
        }
        Ok(parameters)
    }

    /// Whether `expr` makes a type, which only annotations can use.
    fn is_type(&self, expr: &Expr) -> bool {
        let path = self.path(expr);
        match &expr.kind {
            ExprKind::Subscript(generic, _) => self.is_type(generic),
            ExprKind::Call(maker, _) => self.path(maker).is_some_and(|path| path.starts_with("typing.")),
            ExprKind::Binary(left, crate::BinaryOp::BitOr, right) => self.is_type(left) || self.is_type(right),
            _ if path.as_deref().and_then(crate::library::constant).is_some() => false,
            _ => path.is_some_and(|path| is_for_annotations(&path) || crate::value::class::NAMES.contains(&&*path)),
        }
    }

    /// Runs a statement of the top level.
    fn execute(&mut self, stmt: &syntax::Stmt) -> Result<()> {
        let scope = stmt.scope.as_deref().cloned().unwrap_or_default();
        let refusal = |what: &str| Error::new(format!("{what} is not supported")).at(stmt.location.clone());
        match &stmt.kind {
            StmtKind::Pass | StmtKind::Expr(Expr { kind: ExprKind::Constant(_), .. }) => {}
            StmtKind::If(arms, otherwise) if is_main_guard(arms) && otherwise.is_empty() => {}
            StmtKind::Assign(_, value) if self.is_type(value) => {
                self.names.extend(scope.bound.into_iter().map(|name| (name, Global::Path("typing.Any".into()))));
            }
            StmtKind::Import(names) => {
                for (name, path) in names {
                    if !self.whole.can_import(path) {
                        return Err(refusal(&format!("importing `{path}`")));
                    }
                    if name == "*" {
                        self.import_all(path);
                    } else {
                        self.names.insert(name.clone(), Global::Path(path.clone()));
                    }
                }
            }
            StmtKind::Other(what) => return Err(refusal(what)),
            StmtKind::Return(_) => return Err(refusal("`return` outside a function")),
            _ => self.assign(stmt, &scope)?,
        }
        Ok(())
    }

    /// Runs `stmt` as a function that returns all the names that it binds, and makes those constants.
    fn assign(&mut self, stmt: &syntax::Stmt, scope: &Scope) -> Result<()> {
        let values = self.run(&stmt.location, |lowering| {
            let mut given = HashMap::new();
            for name in &scope.bound {
                // Only a plain assignment that does not read the name is sure not to need its old value.
                let needs_old_value = scope.mentioned.contains(name) || !matches!(stmt.kind, StmtKind::Assign(..));
                if needs_old_value && self.names.contains_key(name) {
                    given.insert(&name[..], lowering.load(name)?);
                }
            }
            lowering.enter(scope, &given)?;
            lowering.body(std::slice::from_ref(stmt))?;
            let values = scope.bound.iter().map(|name| lowering.load(name)).collect::<Result<Vec<_>>>()?;
            lowering.emit(Tuple::new(values))
        })?;
        let values = values.frozen().and_then(|values| values.unpack(scope.bound.len())).ok();
        let values = values.ok_or_else(|| Error::new("this value cannot be a constant").at(stmt.location.clone()))?;
        self.names.extend(scope.bound.iter().cloned().zip(values.into_iter().map(Global::Constant)));
        Ok(())
    }

    /// Gives up on all that `stmt`, which could not be run, may have assigned or changed. Through a function it can
    /// reach any list, and any of the names that are `rebound` there.
    fn forget(&mut self, stmt: &syntax::Stmt, rebound: &BTreeSet<&String>, cause: &Error) {
        let Some(scope) = &stmt.scope else { return };
        let calls = scope
            .mentioned
            .iter()
            .any(|name| matches!(self.names.get(name), Some(Global::Function(_) | Global::Unknown(_))));
        let is_exposed = |(name, global): &(&String, &Global)| {
            let is_mutable = matches!(global, Global::Constant(value) if value.has_list());
            (is_mutable && (calls || scope.mentioned.contains(*name))) || (calls && rebound.contains(name))
        };
        let exposed: Vec<String> = self.names.iter().filter(is_exposed).map(|(name, _)| name.clone()).collect();
        for name in exposed.into_iter().chain(scope.bound.iter().cloned()) {
            self.names.insert(name, Global::Unknown(cause.clone()));
        }
    }
}
