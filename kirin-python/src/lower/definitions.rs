//! The functions of the top level. They are lowered at the end of the file, when all that they can name is known.
//!
//! Plain Python sees the last value of each global name. Python Kirin compiles a kernel at its `def`, so a kernel sees
//! the value of that moment. If the file goes on to bind such a name again, the old value is kept under another name.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use kirin_core::prelude::*;
use kirin_core::{Location, Result};

use super::function::Pending;
use super::globals::{Global, Globals};
use super::signature::Parameter;
use super::vocabulary::Vocabulary;
use crate::primitives::Raise;
use crate::syntax::{self, Function};

struct Definition<'a> {
    /// Its key in [`Globals::names`]; `None` once another function has replaced it.
    name: Option<String>,
    function: &'a Function,
    location: &'a Location,
    vocabulary: Arc<Vocabulary>,
    /// What is wrong with its defaults and decorators.
    refusals: Vec<Error>,
    /// The new key of each global that it names, and that was bound again after it.
    renamed: HashMap<String, String>,
}

#[derive(Default)]
pub(super) struct Definitions<'a> {
    all: Vec<Definition<'a>>,
    /// The position in `all` of the last function of each name.
    positions: HashMap<String, usize>,
    /// For each global, the positions of the kernels that see its present value.
    readers: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Definitions<'a> {
    pub fn add(&mut self, globals: &mut Globals, name: &str, function: &'a Function, location: &'a Location) {
        let mut refusals = Vec::new();
        let parameters = match globals.parameters(function) {
            Ok(parameters) => parameters,
            Err(error) => {
                refusals.push(error);
                function.parameters.iter().map(Parameter::of).collect()
            }
        };
        let mut vocabulary = globals.whole.clone();
        for decorator in &function.decorators {
            match globals.decorator(decorator, &|expr| globals.path(expr)) {
                Ok(group) => vocabulary = group,
                Err(error) => refusals.push(error),
            }
        }
        globals.names.insert(name.into(), Global::Function(parameters));

        let position = self.all.len();
        if let Some(replaced) = self.positions.insert(name.into(), position) {
            self.all[replaced].name = None;
        }
        if vocabulary.table.captures_by_value {
            // A kernel also reads a global where its own variable of that name is not assigned yet.
            for read in function.scope.mentioned.iter().chain(&function.scope.bound) {
                if globals.names.contains_key(read) {
                    self.readers.entry(read).or_default().push(position);
                }
            }
        }
        let renamed = HashMap::new();
        self.all.push(Definition { name: Some(name.into()), function, location, vocabulary, refusals, renamed });
    }

    /// Keeps the globals that `stmt` is about to bind again, where a kernel sees them.
    pub fn keep_for_kernels(&mut self, globals: &mut Globals, stmt: &syntax::Stmt) {
        for name in stmt.scope.iter().flat_map(|scope| &scope.bound) {
            let Some(readers) = self.readers.remove(&name[..]) else { continue };
            let Some(old) = globals.names.get(name).cloned() else { continue };
            // No Python name has a dot, and no function inside another starts with a digit.
            let new_name = format!("{name}.{}", self.all.len());
            if matches!(old, Global::Function(_))
                && let Some(position) = self.positions.remove(name)
            {
                self.all[position].name = Some(new_name.clone());
            }
            for reader in readers {
                self.all[reader].renamed.insert(name.clone(), new_name.clone());
            }
            globals.names.insert(new_name, old);
        }
    }

    /// Adds the functions to `module`, and gives their refusals. One that is refused raises when it is called.
    pub fn lower(self, globals: &Globals, module: &mut Ir) -> Result<Vec<Error>> {
        let mut errors = Vec::new();
        let mut shared = BTreeSet::new();
        for Definition { name, function, location, vocabulary, refusals, renamed } in self.all {
            let Some(name) = name else { continue };
            let Some((name, Global::Function(parameters))) = globals.names.get_key_value(&name) else { continue };
            let pending = |fill| Pending { parameters: parameters.clone(), ..globals.pending(name, location, fill) };
            let body = pending(Box::new(move |lowering, arguments| {
                lowering.errors.extend(refusals);
                lowering.function_body(function, arguments, Vec::new())?;
                Ok(None)
            }));
            let body = Pending { vocabulary, renamed: renamed.into(), ..body };
            if let Err(error) = globals.define(module, body, &mut shared) {
                let message = format!("`{name}` cannot run:\n{error}");
                let raises = pending(Box::new(move |lowering, _| {
                    let message = lowering.constant(&message[..].into())?;
                    lowering.emit(Raise::new("NotImplementedError".into(), [message])).map(Some)
                }));
                globals.define(module, raises, &mut shared)?;
                errors.push(error);
            }
        }
        Ok(errors)
    }
}
