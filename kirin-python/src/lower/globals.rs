//! What the names at the top level of a file stand for, and the options that the file is read with.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use kirin_core::prelude::*;

use super::signature::Parameter;
use super::vocabulary::Vocabulary;
use crate::PyValue;

/// What a name stands for at the top level of a file.
#[derive(Clone)]
pub(super) enum Global {
    Constant(PyValue),
    Function(Vec<Parameter>),
    /// What was imported.
    Path(String),
    /// A group of dialects, which can decorate functions.
    Group(Arc<Vocabulary>),
    /// Something that is not supported made it, or may have changed it.
    Unknown(Error),
}

/// How [`lower_with`](crate::lower_with) reads a file. Start from `Options::default()` and set fields.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whether an argument that breaks its parameter's annotation raises `TypeError`. Inference can then rely on
    /// annotations, but a check of a list looks at every item.
    pub checks_annotations: bool,
    /// Whether a function that has or needs something unsupported is accepted, and raises when it is called.
    pub defers_refusals: bool,
}

/// The top level of the file that is being lowered.
pub(super) struct Globals {
    pub group: Group,
    pub options: Options,
    /// The vocabulary of all of `group`, which a function without a decorator has.
    pub whole: Arc<Vocabulary>,
    /// The vocabulary of each decorator of `whole`, made when it is first used.
    pub decorated: Vec<OnceLock<Arc<Vocabulary>>>,
    pub names: HashMap<String, Global>,
    /// The modules that `*` was imported from.
    pub starred: Vec<String>,
}

impl Globals {
    pub fn new(group: &Group, options: Options) -> Self {
        let whole = Vocabulary::of(group);
        let decorated = vec![OnceLock::new(); whole.table.decorators.len()];
        Self {
            group: group.clone(),
            options,
            whole: whole.into(),
            decorated,
            names: HashMap::new(),
            starred: Vec::new(),
        }
    }
}
