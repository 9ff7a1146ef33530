//! One function of the module, and those that are defined inside it.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use kirin_core::prelude::*;
use kirin_core::{Location, Result};
use kirin_dialects::func::{Func, Return};

use super::groups::Vocabulary;
use super::signature::Parameter;
use super::{Globals, Local, Lowering, annotation};
use crate::primitives::{Check, Contract};
use crate::syntax::{Expr, ExprKind, Function, Scope};
use crate::{PyType, PyValue};

/// Writes a body from the function's arguments. It may give the result.
type Fill<'a> = Box<dyn FnOnce(&mut Lowering<'_>, &[Value]) -> Result<Option<Value>> + Send + Sync + 'a>;

/// A function that is yet to be lowered.
pub(super) struct Pending<'a> {
    pub name: String,
    pub location: Location,
    pub parameters: Vec<Parameter>,
    pub vocabulary: Arc<Vocabulary>,
    pub imports: HashMap<String, Vec<String>>,
    pub renamed: Arc<HashMap<String, String>>,
    pub fill: Fill<'a>,
}

impl Globals {
    pub(super) fn pending<'a>(&self, name: &str, location: &Location, fill: Fill<'a>) -> Pending<'a> {
        Pending {
            name: name.into(),
            location: location.clone(),
            parameters: Vec::new(),
            vocabulary: self.whole.clone(),
            imports: HashMap::new(),
            renamed: Arc::default(),
            fill,
        }
    }

    /// Adds a function and those inside it, or else gives all the errors in them and adds nothing. `written` has the names of
    /// those that the whole module shares.
    pub(super) fn define(&self, module: &mut Ir, function: Pending<'_>, written: &mut BTreeSet<String>) -> Result<()> {
        let (mut pending, mut errors, mut added) = (VecDeque::from([function]), Vec::new(), Vec::new());
        let mut values = Vec::new();
        while let Some(Pending { name, location, parameters, vocabulary, imports, renamed, fill }) = pending.pop_front()
        {
            let inputs = vec![Type::from(PyType::Any); parameters.len()];
            let signature = Type::function(inputs.clone(), vec![PyType::Any.into()]);
            let attributes = parameters.iter().filter(|_| added.is_empty()).map(Parameter::to_attributes).collect();
            let visibility = if added.is_empty() { "public" } else { "private" };
            let draft = Func::new_with(name[..].into(), signature, visibility.into(), attributes, Vec::new(), false);
            let end = module.body_block().map(Position::End).ok_or_else(|| Error::new("the module has no block"))?;
            added.push(module.insert(end, draft.with_location(location.clone()))?);
            let ir = module.body_mut(added[added.len() - 1]);
            let region = ir.root().regions().next().ok_or_else(|| Error::new("the function has no body"))?;
            let entry = ir.append_block(region, inputs);
            let (arguments, (slots, locals, loops, named, inner)): (Vec<Value>, _) =
                (ir.arguments(entry).collect(), Default::default());
            let (block, errors) = (Some(entry), &mut errors);
            let mut lowering = Lowering {
                ir,
                globals: self,
                vocabulary,
                imports,
                renamed,
                name,
                region,
                block,
                location,
                slots,
                locals,
                loops,
                named,
                inner,
                errors,
                shared: (written, &mut values),
            };
            let outcome = fill(&mut lowering, &arguments).and_then(|result| lowering.finish(result));
            pending.extend(lowering.inner);
            errors.extend(outcome.err());
        }
        errors.sort_by_key(|error: &Error| error.location().line_and_column());
        let Some(error) = errors.into_iter().reduce(Error::and) else { return Ok(()) };
        values.iter().for_each(|name| _ = written.remove(name));
        added.into_iter().try_for_each(|function| module.delete(function)).and(Err(error))
    }
}

impl Lowering<'_> {
    fn finish(&mut self, result: Option<Value>) -> Result<()> {
        if self.block.is_some() {
            let result = result.map_or_else(|| self.constant(&PyValue::None), Ok)?;
            self.insert(Return::new([result]))?;
        }
        Ok(())
    }

    /// Has a private function with `count` parameters written later, and gives its name.
    pub(crate) fn define_inner(&mut self, name: &str, count: usize, fill: Fill<'static>) -> Symbol {
        let taken = self.inner.len();
        self.define_named(
            format!("{}.{name}{}", self.name, if taken == 0 { String::new() } else { format!(".{taken}") }),
            count,
            fill,
        )
    }

    /// The same, but once for the whole module.
    pub(crate) fn define_shared(&mut self, name: String, count: usize, fill: Fill<'static>) -> Symbol {
        if !self.shared.0.insert(name.clone()) {
            return name[..].into();
        }
        self.shared.1.push(name.clone());
        self.define_named(name, count, fill)
    }

    fn define_named(&mut self, name: String, count: usize, fill: Fill<'static>) -> Symbol {
        let symbol = name[..].into();
        self.inner.push(Pending {
            name,
            location: self.location.clone(),
            parameters: Parameter::read_all(&vec!["_"; count].join(", ")),
            vocabulary: self.vocabulary.clone(),
            imports: self.imports.clone(),
            renamed: self.renamed.clone(),
            fill,
        });
        symbol
    }

    /// Declares the variables of `scope`. Those that are `given` start with a value.
    pub(super) fn enter(&mut self, scope: &Scope, given: &HashMap<&str, Value>) -> Result<()> {
        let cells = if self.captures_by_value() { &scope.late_bound } else { &scope.cells };
        for name in &scope.bound {
            if !self.slots.contains_key(name) {
                let mut local = self.variable(given.get(&name[..]).copied(), cells.contains(name))?;
                local.is_late_bound = scope.late_bound.contains(name);
                local.is_import = scope.imports.contains_key(name);
                self.declare([(name.clone(), local)]);
            }
        }
        self.imports.extend(scope.imports.clone());
        self.named = scope.named.iter().filter_map(|name| self.slots.get(name).copied()).collect();
        Ok(())
    }

    /// Lowers the body of `function`, whose parameters have `values`.
    pub(crate) fn function_body(
        &mut self,
        function: &Function,
        values: &[Value],
        captured: Vec<(String, Local)>,
    ) -> Result<()> {
        self.errors.extend(
            function.obstacle.map(|what| Error::new(format!("{what} is not supported")).at(self.location.clone())),
        );
        let (location, mut given) = (self.location.clone(), HashMap::new());
        for (parameter, &(mut value)) in function.parameters.iter().zip(values) {
            self.location = parameter.location.clone();
            if let Some(declared) = parameter.annotation.as_ref().filter(|_| self.globals.options.checks_annotations) {
                // `limit: int = None` means that `None` is allowed too.
                let is_optional =
                    matches!(parameter.default, Some(Expr { kind: ExprKind::Constant(PyValue::None), .. }));
                let contract = PyType::union(
                    [annotation::read(self, declared)].into_iter().chain(is_optional.then_some(PyType::None)),
                );
                value = self.emit(Check::new(value, Contract(contract), parameter.name[..].into()))?;
            }
            if given.insert(&parameter.name[..], value).is_some() {
                return Err(self.error(format!("SyntaxError: two parameters are called '{}'", parameter.name)));
            }
        }
        self.location = location;
        self.declare(captured);
        self.enter(&function.scope, &given)?;
        self.body(&function.body)
    }

    /// The group that the decorator of `function` names; without one, that of the function around it.
    fn vocabulary_of(&self, function: &Function) -> Result<Arc<Vocabulary>> {
        let mut vocabulary = self.vocabulary.clone();
        for decorator in &function.decorators {
            vocabulary = self.globals.decorator(decorator, &|expr| self.global_path(expr))?;
        }
        Ok(vocabulary)
    }

    /// Goes on with that group, in a nested function.
    pub(crate) fn decorate(&mut self, function: &Function) {
        match self.vocabulary_of(function) {
            Ok(vocabulary) => self.vocabulary = vocabulary,
            Err(error) => self.errors.push(error),
        }
    }

    /// Whether the nested `function` is a kernel of Python Kirin, or is defined in one.
    pub(crate) fn is_kernel(&self, function: &Function) -> bool {
        // A bad decorator is reported with the function's body.
        self.vocabulary_of(function).is_ok_and(|vocabulary| vocabulary.table.captures_by_value)
    }
}
