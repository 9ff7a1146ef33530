//! Closure conversion: lowers nested functions, lambdas, functions used as values, and calls of values.

use kirin_core::Result;
use kirin_dialects::func;

use super::{ARITY, Bind, Call, Captured, Closure, Parameters};
use crate::dialects::declare::prelude::*;
use crate::dialects::unpack::Unpack;
use crate::lower::Local;
use crate::lower::signature::Parameter;
use crate::primitives::{self, Tuple};
use crate::syntax::Function;
use crate::value::function::AS_VALUE;

/// The positions of the arguments of a function that a [`Call`] enters.
const CLOSURE: usize = 0;
const ARGUMENTS: usize = 1;
const KEYWORDS: usize = 2;

/// The values of `parameters` in a function that a [`Call`] has entered with `given`.
fn bind_parameters(
    lowering: &mut Lowering<'_>,
    parameters: &[Parameter],
    given: &[Value],
    defaults: Vec<Value>,
) -> Result<Vec<Value>> {
    let draft = Bind::new(Parameters(parameters.into()), given[ARGUMENTS], given[KEYWORDS], defaults);
    let bound = lowering.emit(draft)?;
    let types = vec![PyType::Any.into(); parameters.len()];
    Ok(lowering.insert(Unpack::new(bound, types))?.results().collect())
}

/// Closure conversion of a nested `def` or a `lambda`: its body becomes a function of the module, and what it needs
/// from here is stored in a [`Closure`]. The captures are its defaults, then its free variables.
fn closure(lowering: &mut Lowering<'_>, function: &Function) -> Result<Value> {
    let mut captures = lowering.exprs(function.parameters.iter().filter_map(|parameter| parameter.default.as_ref()))?;
    for name in &function.scope.shared {
        if !lowering.local(name).is_some_and(|local| local.is_cell) {
            let message =
                format!("sharing `{name}`, which is no variable of a function around this one, is not supported");
            return Err(lowering.error(message));
        }
    }
    let is_kernel = lowering.is_kernel(function);
    let mut variables = Vec::new();
    let mut itself = None;
    for name in &function.scope.mentioned {
        let Some(mut local) = lowering.local(name) else { continue };
        if is_kernel && !local.is_late_bound && *name == function.name {
            itself = Some(name.clone());
            continue;
        }
        let mut value = lowering.local_value(local)?;
        if is_kernel && !local.is_late_bound && local.is_cell {
            // The function around is plain Python, but a kernel takes the value of this moment.
            value = lowering.builtin("_read", [value])?;
            local = Local { is_cell: false, may_be_unbound: true, ..local };
        }
        captures.push(value);
        variables.push((name.clone(), local));
    }
    let own = function.clone();
    let capture_count = captures.len() as i64;
    let fill = move |lowering: &mut Lowering<'_>, given: &[Value]| {
        let mut defaults = Vec::new();
        for index in 0..capture_count {
            defaults.push(lowering.emit(Captured::new(given[CLOSURE], index))?);
        }
        let captured = defaults.split_off(defaults.len() - variables.len());
        let parameters: Vec<Parameter> = own.parameters.iter().map(Parameter::of).collect();
        let values = bind_parameters(lowering, &parameters, given, defaults)?;

        for ((_, local), value) in variables.iter_mut().zip(captured) {
            local.may_be_unbound |= local.value.is_none();
            local.value = Some(value);
        }
        if let Some(name) = itself {
            variables.push((name, Local::holding(given[CLOSURE])));
        }
        lowering.decorate(&own);
        lowering.function_body(&own, &values, variables)?;
        Ok(None)
    };
    let symbol = lowering.define_inner(&function.name, ARITY, Box::new(fill));
    lowering.emit(Closure::new(symbol, captures))
}

/// A function of the file as a value: a closure, without captures, of a thunk that binds the arguments and calls it.
fn as_value(lowering: &mut Lowering<'_>, name: &str, parameters: &[Parameter]) -> Result<Value> {
    let callee = Symbol::from(name);
    let parameters = parameters.to_vec();
    let fill = move |lowering: &mut Lowering<'_>, given: &[Value]| {
        let mut defaults = Vec::new();
        for default in parameters.iter().filter_map(|parameter| parameter.default.clone()) {
            defaults.push(lowering.emit(primitives::Constant::new(default))?);
        }
        let values = bind_parameters(lowering, &parameters, given, defaults)?;
        lowering.emit(func::Call::new(callee, values, [PyType::Any.into()])).map(Some)
    };
    let symbol = lowering.define_shared(format!("{name}{AS_VALUE}"), ARITY, Box::new(fill));
    lowering.emit(Closure::new(symbol, None::<Value>))
}

pub(super) static LOWERING: Lowerings = Lowerings::new(|table| {
    table.expression(|lowering, expr| match &expr.kind {
        ExprKind::Lambda(function) => closure(lowering, function).map(Some),
        ExprKind::Call(callee, given)
            if !matches!(callee.kind, ExprKind::Attribute(..))
                && lowering.path(callee).is_none()
                && lowering.function(callee).is_none() =>
        {
            let callee = lowering.expr(callee)?;
            let values = lowering.exprs(given.all())?;
            let values = lowering.emit(Tuple::new(values))?;
            let names = given.names().into_iter().map(PyValue::from).collect();
            let keywords = lowering.constant(&PyValue::tuple(names))?;
            lowering.emit(Call::new(callee, values, keywords)).map(Some)
        }
        _ => match lowering.function(expr) {
            Some((name, parameters)) => as_value(lowering, name, parameters).map(Some),
            None => Ok(None),
        },
    });
    table.statement(|lowering, stmt| {
        let StmtKind::Function(function) = &stmt.kind else { return Ok(false) };
        let value = closure(lowering, function)?;
        lowering.store(&function.name, value)?;
        Ok(true)
    });
});
