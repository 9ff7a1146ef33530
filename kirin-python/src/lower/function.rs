//! One function of the module, and those that are defined inside it.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use kirin_core::prelude::*;
use kirin_core::{Location, Result};
use kirin_dialects::func::{Func, Return};

use super::globals::Globals;
use super::signature::Parameter;
use super::vocabulary::Vocabulary;
use super::{Local, Lowering, annotation};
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

    /// Adds a function and those inside it, or else gives all the errors in them and adds nothing. `shared` has the
    /// names of those that the whole module shares.
    pub(super) fn define(&self, module: &mut Ir, function: Pending<'_>, shared: &mut BTreeSet<String>) -> Result<()> {
        let mut pending = VecDeque::from([function]);
        let mut errors = Vec::new();
        let mut added = Vec::new();
        let mut newly_shared = Vec::new();
        while let Some(Pending { name, location, parameters, vocabulary, imports, renamed, fill }) = pending.pop_front()
        {
            // Only the outermost function can be called from outside, so only it describes its parameters.
            let (visibility, attributes) = if added.is_empty() {
                ("public", parameters.iter().map(Parameter::to_attributes).collect())
            } else {
                ("private", Vec::new())
            };
            let inputs = vec![Type::from(PyType::Any); parameters.len()];
            let signature = Type::function(inputs.clone(), vec![PyType::Any.into()]);
            let draft = Func::new_with(name[..].into(), signature, visibility.into(), attributes, Vec::new(), false);
            let end = module.body_block().map(Position::End).ok_or_else(|| Error::new("the module has no block"))?;
            let function = module.insert(end, draft.with_location(location.clone()))?;
            added.push(function);

            let ir = module.body_mut(function);
            let region = ir.root().regions().next().ok_or_else(|| Error::new("the function has no body"))?;
            let entry = ir.append_block(region, inputs);
            let arguments: Vec<Value> = ir.arguments(entry).collect();
            let mut lowering = Lowering {
                ir,
                globals: self,
                vocabulary,
                imports,
                renamed,
                name,
                region,
                block: Some(entry),
                location,
                slots: HashMap::new(),
                locals: Vec::new(),
                loops: Vec::new(),
                walrus_slots: Vec::new(),
                inner: Vec::new(),
                errors: &mut errors,
                shared,
                newly_shared: &mut newly_shared,
            };
            let outcome = fill(&mut lowering, &arguments).and_then(|result| lowering.finish(result));
            pending.extend(lowering.inner);
            if let Err(error) = outcome {
                errors.push(error);
            }
        }

        errors.sort_by_key(|error: &Error| error.location().line_and_column());
        let Some(error) = errors.into_iter().reduce(Error::and) else { return Ok(()) };
        for name in &newly_shared {
            shared.remove(name);
        }
        for function in added {
            module.delete(function)?;
        }
        Err(error)
    }
}

impl Lowering<'_> {
    /// Returns `result`, or `None`, if the end of the body can be reached.
    fn finish(&mut self, result: Option<Value>) -> Result<()> {
        if self.block.is_some() {
            let result = match result {
                Some(result) => result,
                None => self.constant(&PyValue::None)?,
            };
            self.insert(Return::new([result]))?;
        }
        Ok(())
    }

    /// Has a private function with `count` parameters written later, and gives its name.
    pub(crate) fn define_inner(&mut self, name: &str, count: usize, fill: Fill<'static>) -> Symbol {
        // Two nested functions may have one name, so all but the first are numbered.
        let symbol = match self.inner.len() {
            0 => format!("{}.{name}", self.name),
            number => format!("{}.{name}.{number}", self.name),
        };
        self.define_named(symbol, count, fill)
    }

    /// The same, but once for the whole module.
    pub(crate) fn define_shared(&mut self, name: String, count: usize, fill: Fill<'static>) -> Symbol {
        if !self.shared.insert(name.clone()) {
            return name[..].into();
        }
        self.newly_shared.push(name.clone());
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
        self.walrus_slots = scope.walrus_targets.iter().filter_map(|name| self.slots.get(name).copied()).collect();
        Ok(())
    }

    /// Lowers the body of `function`, whose parameters have `values`.
    pub(crate) fn function_body(
        &mut self,
        function: &Function,
        values: &[Value],
        captured: Vec<(String, Local)>,
    ) -> Result<()> {
        if let Some(what) = function.unsupported {
            self.errors.push(Error::new(format!("{what} is not supported")).at(self.location.clone()));
        }
        let location = self.location.clone();
        let mut given = HashMap::new();
        for (parameter, &(mut value)) in function.parameters.iter().zip(values) {
            self.location = parameter.location.clone();
            if self.globals.options.checks_annotations
                && let Some(declared) = &parameter.annotation
            {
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
