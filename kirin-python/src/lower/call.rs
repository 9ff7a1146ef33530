//! Calls of functions, and of statements that are marked as callable.

use kirin_core::prelude::*;
use kirin_core::{Dictionary, FloatFormat, Result, StatementKind};
use kirin_dialects::func::Call;

use super::Lowering;
use super::signature::{Parameter, bind};
use crate::library::BuiltinFunction;
use crate::primitives::{Builtin, Check, Contract, Tuple};
use crate::syntax::{Arguments, Expr, ExprKind};
use crate::{PyType, PyValue};

/// The call of a function of the file, or of a statement; `None` if `function` is neither.
pub(crate) fn call(lowering: &mut Lowering<'_>, function: &Expr, arguments: &Arguments) -> Result<Option<Value>> {
    if let Some((name, parameters)) = lowering.function(function) {
        let values = lowering.exprs(arguments.all())?;
        let values = lowering.complete(name, parameters, &values, arguments)?;
        return lowering.emit(Call::new(name.into(), values, [PyType::Any.into()])).map(Some);
    }
    let Some(path) = lowering.path(function) else { return Ok(None) };
    let kind = lowering.vocabulary.statement(&path).ok_or_else(|| {
        lowering.error(format!("NameError: the function `{path}` is not defined here, or is not supported"))
    })?;
    call_statement(lowering, &path, kind, arguments).map(Some)
}

impl Lowering<'_> {
    /// A value for each parameter, from those of `arguments` and the defaults.
    fn complete(
        &mut self,
        name: &str,
        parameters: &[Parameter],
        values: &[Value],
        arguments: &Arguments,
    ) -> Result<Vec<Value>> {
        let bound = bind(name, parameters, values, &arguments.names()).map_err(|message| self.error(message))?;
        let mut complete = Vec::with_capacity(parameters.len());
        for (value, parameter) in bound.into_iter().zip(parameters) {
            complete.push(match (value, &parameter.default) {
                (Some(value), _) => value,
                (None, Some(default)) => self.emit(crate::primitives::Constant::new(default.clone()))?,
                (None, None) => return Err(self.error(parameter.missing(name))),
            });
        }
        Ok(complete)
    }

    /// A built-in on values that are in the order of its parameters.
    pub(crate) fn builtin(&mut self, name: &str, values: impl IntoIterator<Item = Value>) -> Result<Value> {
        let function =
            BuiltinFunction::named(name).ok_or_else(|| self.error(format!("there is no built-in `{name}`")))?;
        self.emit(Builtin::new(function, values))
    }

    /// A built-in with these `parameters` on `values`, the last of which are those of `arguments`.
    pub(crate) fn call_builtin(
        &mut self,
        function: BuiltinFunction,
        parameters: &str,
        mut values: Vec<Value>,
        arguments: &Arguments,
    ) -> Result<Value> {
        let row = function.row();
        let given = values.len();
        if !parameters.starts_with('*') || !arguments.keywords.is_empty() {
            let mut parameters = Parameter::read_all(parameters);
            parameters.truncate(given.clamp(*row.arity().start(), *row.arity().end()));
            values = self.complete(row.name.trim_start_matches(['.', '_']), &parameters, &values, arguments)?;
        }
        self.emit(Builtin::new(function, values))
    }
}

/// Binds `arguments` to the operands and attributes of a statement of this `kind`, and checks the operands' types.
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
                attributes.insert(&keyword[..], attribute(lowering, expr)?);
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
    let results: Vec<Value> = lowering.insert(kind.draft(fields).with_attributes(&attributes))?.results().collect();
    match results[..] {
        [] => lowering.constant(&PyValue::None),
        [only] => Ok(only),
        _ => lowering.emit(Tuple::new(results)),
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
    let value = if is_local { None } else { lowering.globals.evaluate(expr, &lowering.renamed).ok() };
    value.as_ref().and_then(convert).ok_or_else(|| {
        Error::new("TypeError: this argument must be a constant number, bool, str or tuple").at(expr.location.clone())
    })
}
