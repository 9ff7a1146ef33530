//! One function of the module, and those that are defined inside it.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use kirin_core::prelude::*;
use kirin_core::{Location, Result};
use kirin_dialects::func::{Func, Return};

use super::names::Vocabulary;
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
    pub imports: HashMap<String, String>,
    pub fill: Fill<'a>,
}

impl Globals {
    pub(super) fn pending<'a>(&self, name: &str, location: &Location, fill: Fill<'a>) -> Pending<'a> {
        let (vocabulary, imports) = (self.whole.clone(), HashMap::new());
        Pending { name: name.into(), location: location.clone(), parameters: Vec::new(), vocabulary, imports, fill }
    }

    /// Adds a function and those inside it, or else gives all the errors in them and adds nothing. `written` has the names of
    /// those that the whole module shares.
    pub(super) fn define(&self, module: &mut Ir, function: Pending<'_>, written: &mut BTreeSet<String>) -> Result<()> {
        let (mut pending, mut errors, mut added) = (VecDeque::from([function]), Vec::new(), Vec::new());
        let mut values = Vec::new();
        while let Some(Pending { name, location, parameters, vocabulary, imports, fill }) = pending.pop_front() {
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
        let (symbol, parameters) = (name[..].into(), Parameter::read_all(&vec!["_"; count].join(", ")));
        let (location, vocabulary, imports) = (self.location.clone(), self.vocabulary.clone(), self.imports.clone());
        self.inner.push(Pending { name, location, parameters, vocabulary, imports, fill });
        symbol
    }

    /// Declares the variables of `scope`. Those that are `given` start with a value.
    pub(super) fn enter(&mut self, scope: &Scope, given: &HashMap<&str, Value>) -> Result<()> {
        for name in &scope.bound {
            if !self.slots.contains_key(name) {
                let local = self.variable(given.get(&name[..]).copied(), scope.cells.contains(name))?;
                self.declare([(name.clone(), local)]);
            }
        }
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
        function
            .decorators
            .iter()
            .for_each(|decorator| self.decorate(decorator).unwrap_or_else(|error| self.errors.push(error)));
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

    /// Goes on with the group that `decorator` names. Its options are those of Python Kirin's passes, which are flags here.
    fn decorate(&mut self, decorator: &Expr) -> Result<()> {
        let named = match &decorator.kind {
            ExprKind::Call(named, options) if options.positional.is_empty() => named,
            _ => decorator,
        };
        let path = self.global_path(named).unwrap_or_default();
        let group =
            self.globals.whole.table.decorators.iter().rposition(|(name, _)| path.rsplit('.').next() == Some(name));
        let refusal = || {
            Error::new("this decorator is not supported: it names no group of dialects").at(decorator.location.clone())
        };
        let group = group.ok_or_else(refusal)?;
        let vocabulary = || Vocabulary::of(&self.globals.whole.table.decorators[group].1()).into();
        self.vocabulary = self.globals.decorated[group].get_or_init(vocabulary).clone();
        Ok(())
    }
}
