//! Parameters, and which argument of a call goes to which.

use kirin_core::Dictionary;
use kirin_core::prelude::*;
use kirin_dialects::func::Func;

use crate::{PyValue, syntax};

/// A parameter of a function. It is kept in the argument's attributes, so that IR can be called as its source could.
#[derive(Clone)]
pub(crate) struct Parameter {
    pub name: Text,
    pub default: Option<Constant>,
    /// Whether it can be given by position.
    pub is_positional: bool,
    /// Whether it can be given by name.
    pub is_keyword: bool,
}

impl Parameter {
    /// With `None` for its default, if it has one.
    pub fn of(parameter: &syntax::Parameter) -> Self {
        Self {
            name: parameter.name[..].into(),
            default: parameter.default.as_ref().and(PyValue::None.to_constant()),
            is_positional: parameter.is_positional,
            is_keyword: parameter.is_keyword,
        }
    }

    /// Reads names, perhaps with a number or `None` for a default, and the marks `/` and `*`.
    /// A `?` after a name is dropped.
    pub fn read_all(text: &str) -> Vec<Self> {
        let mut all = Vec::<Self>::new();
        let mut is_positional = true;
        for word in text.split(", ").filter(|word| !word.is_empty()) {
            let (name, default) = match word.split_once('=') {
                Some((name, default)) => (name, read_default(default).to_constant()),
                None => (word, None),
            };
            match name {
                "/" => {
                    for earlier in &mut all {
                        earlier.is_keyword = false;
                    }
                }
                "*" => is_positional = false,
                _ => {
                    all.push(Self { name: name.trim_end_matches('?').into(), default, is_positional, is_keyword: true })
                }
            }
        }
        all
    }

    /// What [`Parameter::read_all`] reads. A default is only marked, by `=`.
    pub fn write_all(all: &[Self]) -> String {
        let mut words: Vec<String> = all
            .iter()
            .map(|own| own.name.to_str_lossy().into_owned() + if own.default.is_some() { "=" } else { "" })
            .collect();
        if let Some(first) = all.iter().position(|own| !own.is_positional) {
            words.insert(first, "*".into());
        }
        if let Some(last) = all.iter().rposition(|own| !own.is_keyword) {
            words.insert(last + 1, "/".into());
        }
        words.join(", ")
    }

    pub fn to_attributes(&self) -> Dictionary {
        let entries = [
            ("py.name", Some(self.name.to_attr())),
            ("py.default", self.default.as_ref().map(Constant::to_attr)),
            ("py.keyword_only", (!self.is_positional).then_some(Attr::Unit)),
            ("py.positional_only", (!self.is_keyword).then_some(Attr::Unit)),
        ];
        entries.into_iter().filter_map(|(name, attr)| Some((name.into(), attr?))).collect()
    }

    /// Reads back what [`Parameter::to_attributes`] wrote for each argument of `function`.
    pub fn all_of(function: &Func) -> Vec<Self> {
        let count = function.signature.as_function().map_or(0, |signature| signature.inputs().len());
        let read = |attributes: &Dictionary| Self {
            name: attributes.get("py.name").and_then(Text::from_attr).unwrap_or_default(),
            default: attributes.get("py.default").and_then(Constant::from_attr),
            is_positional: attributes.get("py.keyword_only").is_none(),
            is_keyword: attributes.get("py.positional_only").is_none(),
        };
        (0..count).map(|index| read(function.argument_attributes.get(index).unwrap_or(&Dictionary::EMPTY))).collect()
    }

    pub fn missing(&self, function: &str) -> String {
        format!("TypeError: {function}() is missing the argument '{}'", self.name.to_str_lossy())
    }
}

/// A number, or else `None`.
fn read_default(text: &str) -> PyValue {
    if let Ok(int) = text.parse() {
        PyValue::Int(int)
    } else if let Ok(float) = text.parse() {
        PyValue::Float(float)
    } else {
        PyValue::None
    }
}

/// The argument of each parameter, if it gets one. The last of `arguments` are given by `keywords`.
pub(crate) fn bind<T: Clone>(
    function: &str,
    parameters: &[Parameter],
    arguments: &[T],
    keywords: &[impl AsRef<str>],
) -> Result<Vec<Option<T>>, String> {
    let (positional, named) = arguments.split_at(arguments.len().saturating_sub(keywords.len()));
    let given = positional.len();
    let taken = parameters.iter().filter(|parameter| parameter.is_positional).count();
    if given > taken {
        let noun = if taken == 1 { "argument" } else { "arguments" };
        return Err(format!("TypeError: {function}() takes {taken} positional {noun}, but is given {given}"));
    }
    let mut bound: Vec<Option<T>> = positional.iter().cloned().map(Some).collect();
    bound.resize(parameters.len(), None);
    for (keyword, argument) in keywords.iter().map(AsRef::as_ref).zip(named) {
        let position = parameters.iter().position(|parameter| parameter.is_keyword && parameter.name == *keyword);
        let position = position.ok_or_else(|| format!("TypeError: {function}() has no parameter '{keyword}'"))?;
        if bound[position].replace(argument.clone()).is_some() {
            return Err(format!("TypeError: {function}() is given '{keyword}' twice"));
        }
    }
    Ok(bound)
}
