//! Calls of functions, and of statements that are marked as callable.

use kirin_core::prelude::*;
use kirin_core::{Dictionary, FloatFormat, FromDatum, Result, StatementKind};
use kirin_dialects::func::{Call, Func};

use super::Lowering;
use crate::primitives::Tuple;
use crate::primitives::{Check, Contract};
use crate::syntax::{Arguments, Expr, ExprKind};
use crate::{PyType, PyValue};

/// Makes a statement callable from Python by this name: `#[statement(traits(PythonCall("name")))]`.
///
/// Operands are given by position or by their fields' names, and attributes by name, as constants. An operand declared
/// with a [`PyType`] is checked: at once if its type is known, and otherwise when the call runs. Several results make a
/// tuple, and no result gives `None`.
#[derive(Clone, Copy, Debug)]
pub struct PythonCall(pub &'static str);

/// A parameter of a function. It is kept in the argument's attributes, so that IR can be called as its source could.
#[derive(Clone)]
pub(crate) struct Parameter {
    pub name: Text,
    pub default: Option<Constant>,
    pub is_positional: bool,
    pub is_keyword: bool,
}

impl Parameter {
    pub fn to_attributes(&self) -> Dictionary {
        let entries = [
            ("py.name", Some(self.name.to_attr())),
            ("py.default", self.default.as_ref().map(Constant::to_attr)),
            ("py.keyword_only", (!self.is_positional).then_some(Attr::Unit)),
            ("py.positional_only", (!self.is_keyword).then_some(Attr::Unit)),
        ];
        entries.into_iter().filter_map(|(name, attr)| Some((name.into(), attr?))).collect()
    }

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
}

pub(crate) fn call(lowering: &mut Lowering<'_>, name: &str, arguments: &Arguments) -> Result<Value> {
    let globals = lowering.globals;
    match (globals.functions.get(name), globals.statements.get(name)) {
        _ if lowering.slots.contains_key(name) || globals.constants.contains_key(name) => {
            Err(lowering.error(format!("calling a variable is not supported; on `{name}` it would raise TypeError")))
        }
        (Some(parameters), _) => call_function(lowering, name, parameters, arguments),
        (None, Some(&kind)) => call_statement(lowering, name, kind, arguments),
        (None, None) => {
            Err(lowering.error(format!("NameError: the function `{name}` is not defined here, or is not supported")))
        }
    }
}

fn call_function(
    lowering: &mut Lowering<'_>,
    name: &str,
    parameters: &[Parameter],
    arguments: &Arguments,
) -> Result<Value> {
    let (given, taken) =
        (arguments.positional.len(), parameters.iter().filter(|parameter| parameter.is_positional).count());
    if given > taken {
        let noun = if taken == 1 { "argument" } else { "arguments" };
        return Err(
            lowering.error(format!("TypeError: {name}() takes {taken} positional {noun}, but is given {given}"))
        );
    }
    let mut values: Vec<Option<Value>> = lowering.exprs(&arguments.positional)?.into_iter().map(Some).collect();
    values.resize(parameters.len(), None);
    for (keyword, expr) in &arguments.keywords {
        let position = parameters.iter().position(|parameter| parameter.is_keyword && parameter.name == keyword[..]);
        let position =
            position.ok_or_else(|| lowering.error(format!("TypeError: {name}() has no parameter '{keyword}'")))?;
        if values[position].replace(lowering.expr(expr)?).is_some() {
            return Err(lowering.error(format!("TypeError: {name}() is given '{keyword}' twice")));
        }
    }
    let operands = values.into_iter().zip(parameters).map(|(value, parameter)| {
        let missing = || format!("TypeError: {name}() is missing the argument '{}'", parameter.name.to_str_lossy());
        value
            .map(Operand::from)
            .or(parameter.default.clone().map(|default| crate::primitives::Constant::new(default).into()))
            .ok_or_else(missing)
    });
    let operands: Vec<Operand> = operands.collect::<Result<_, _>>().map_err(|message| lowering.error(message))?;
    lowering.emit(Call::new(name.into(), operands, [PyType::Any.into()]))
}

fn call_statement(
    lowering: &mut Lowering<'_>,
    name: &str,
    kind: StatementKind,
    arguments: &Arguments,
) -> Result<Value> {
    let mut positional = lowering.exprs(&arguments.positional)?.into_iter();
    let mut fields: Vec<Vec<Value>> =
        kind.operands().map(|(_, count)| positional.by_ref().take(*count.end()).collect()).collect();
    if positional.next().is_some() {
        return Err(lowering.error(format!("TypeError: {name}() is given too many arguments")));
    }
    let mut attributes = Dictionary::EMPTY;
    for (keyword, expr) in &arguments.keywords {
        match kind.operands().position(|(field, count)| field == keyword && *count.end() == 1) {
            Some(position) if fields[position].is_empty() => fields[position].push(lowering.expr(expr)?),
            Some(_) => return Err(lowering.error(format!("TypeError: {name}() is given '{keyword}' twice"))),
            None if kind.attributes().any(|field| field == keyword) => {
                drop(attributes.insert(&keyword[..], attribute(lowering, expr)?))
            }
            None => return Err(lowering.error(format!("TypeError: {name}() has no parameter '{keyword}'"))),
        }
    }
    for (index, ((field, count), values)) in kind.operands().zip(&mut fields).enumerate() {
        if values.len() < *count.start() {
            return Err(lowering.error(format!("TypeError: {name}() is missing the argument '{field}'")));
        }
        let Some(wanted) = kind.operand_type(index).and_then(|ty| ty.downcast_ref::<PyType>().cloned()) else {
            continue;
        };
        for value in values {
            let actual = PyType::of(lowering.ir.ty(*value));
            if actual.meet(&wanted) == PyType::Bottom {
                return Err(lowering.error(format!(
                    "TypeError: '{field}' of {name}() must be {}, not {}",
                    wanted.name(),
                    actual.name()
                )));
            }
            if !actual.is_subtype_of(&wanted) {
                *value = lowering.emit(Check::new(*value, Contract(wanted.clone()), field.into()))?;
            }
        }
    }
    match lowering.insert(kind.draft(fields).with_attributes(&attributes))?.results().collect::<Vec<_>>()[..] {
        [] => lowering.constant(&PyValue::None),
        [only] => Ok(only),
        ref several => lowering.emit(Tuple::new(several.to_vec())),
    }
}

/// The attribute that a constant expression stands for: an `i64`, an `f64`, a `bool`, a text, or a list of them.
fn attribute(lowering: &Lowering<'_>, expr: &Expr) -> Result<Attr> {
    fn convert(value: &PyValue) -> Option<Attr> {
        match value {
            PyValue::Bool(bit) => Some(bit.to_attr()),
            PyValue::Int(int) => Some(int.to_attr()),
            PyValue::Float(float) => Some(Constant::new(FloatFormat::F64.into(), Float::from(*float)).to_attr()),
            PyValue::Str(text) => Some(Text::from(&**text).to_attr()),
            PyValue::Tuple(items) => items.iter().map(convert).collect::<Option<_>>().map(Attr::Array),
            _ => None,
        }
    }
    let is_local = matches!(&expr.kind, ExprKind::Name(name) if lowering.slots.contains_key(name));
    let value = (!is_local)
        .then(|| lowering.globals.evaluate(expr).ok())
        .flatten()
        .and_then(|datum| PyValue::from_datum(&datum));
    value.as_ref().and_then(convert).ok_or_else(|| {
        Error::new("TypeError: this argument must be a constant number, bool, str or tuple").at(expr.location.clone())
    })
}
