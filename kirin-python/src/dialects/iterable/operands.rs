//! The arguments of the built-ins that loop. As in any call, all are evaluated from left to right before the first item
//! is asked for.

use kirin_core::Result;

use super::source::Iterable;
use crate::dialects::cmp::Is;
use crate::dialects::declare::prelude::*;
use crate::lower::signature::{Parameter, bind};
use crate::syntax::Arguments;

/// What is called on each item.
pub(super) enum Callee<'e> {
    /// Nothing: the item stands for itself.
    Identity,
    /// A built-in or a function of the file, which need be no value.
    Named(&'e Expr),
    Value(Value),
    /// A value that may turn out to be `None`, which is then [`Callee::Identity`].
    Optional(Value),
}

impl<'e> Callee<'e> {
    pub fn of(lowering: &mut Lowering<'_>, expr: &'e Expr) -> Result<Self> {
        if lowering.path(expr).is_some() || lowering.function(expr).is_some() {
            Ok(Self::Named(expr))
        } else {
            lowering.expr(expr).map(Self::Value)
        }
    }

    /// A `key=`, or the test of a `filter`: a function of one argument, or `None`.
    pub fn optional(lowering: &mut Lowering<'_>, expr: &'e Expr) -> Result<Self> {
        if let ExprKind::Constant(PyValue::None) = expr.kind {
            return Ok(Self::Identity);
        }
        match Self::of(lowering, expr)? {
            Self::Value(function) if !matches!(expr.kind, ExprKind::Lambda(_)) => Ok(Self::Optional(function)),
            callee => Ok(callee),
        }
    }

    pub fn call(&self, lowering: &mut Lowering<'_>, arguments: &[Value]) -> Result<Value> {
        let call = |function: Expr, positional| {
            ExprKind::Call(function.into(), Arguments { positional, keywords: Vec::new() })
        };
        match *self {
            Self::Identity => Ok(arguments[0]),
            Self::Named(function) => lowering.expr_of(arguments, |names| call(function.clone(), names)),
            Self::Value(function) => {
                lowering.expr_of(&[&[function], arguments].concat(), |mut names| call(names.remove(0), names))
            }
            Self::Optional(function) => {
                let none = lowering.constant(&PyValue::None)?;
                let is_none = lowering.emit(Is::new(function, none))?;
                let without = lowering.fork(is_none, false, Some(arguments[0]))?;
                let result = Self::Value(function).call(lowering, arguments)?;
                Ok(lowering.join_value(result, [without])?.unwrap_or(result))
            }
        }
    }
}

/// The evaluated arguments of such a built-in. None takes more than one of each sort.
pub(super) struct Operands<'e> {
    pub items: Iterable<'e>,
    /// The parameter `fn` or `key`.
    pub function: Callee<'e>,
    /// Any other: `start`, `reverse`, `default` and so on.
    pub value: Option<Value>,
}

impl<'e> Operands<'e> {
    /// Evaluates a call of `name`. Its `parameters` are written as in a `def`, with `=` after those that may be left
    /// out.
    pub fn evaluate(lowering: &mut Lowering<'_>, name: &str, parameters: &str, given: &'e Arguments) -> Result<Self> {
        Self::evaluate_after(lowering, None, name, parameters, given.all(), given.names())
    }

    /// The same where the `items` may be no parameter. The last of `exprs` are given by `keywords`.
    pub fn evaluate_after(
        lowering: &mut Lowering<'_>,
        mut items: Option<Iterable<'e>>,
        name: &str,
        parameters: &str,
        exprs: Vec<&'e Expr>,
        keywords: Vec<&str>,
    ) -> Result<Self> {
        let parameters = Parameter::read_all(parameters);
        // Binding the positions of the arguments tells which parameter each is for, before any is evaluated.
        let positions = Vec::from_iter(0..exprs.len());
        let bound = bind(name, &parameters, &positions, &keywords).map_err(|message| lowering.error(message))?;
        let mut roles = vec![String::new(); exprs.len()];
        for (parameter, position) in parameters.iter().zip(bound) {
            match position {
                Some(position) => roles[position] = parameter.name.to_str_lossy().into_owned(),
                None if parameter.default.is_none() => return Err(lowering.error(parameter.missing(name))),
                None => {}
            }
        }

        let mut function = Callee::Identity;
        let mut value = None;
        for (expr, role) in exprs.into_iter().zip(roles) {
            match &role[..] {
                "iterable" | "collection" | "data" | "values" | "lst" => {
                    items = Some(Iterable::evaluate(lowering, expr)?)
                }
                "fn" => function = Callee::of(lowering, expr)?,
                "key" => function = Callee::optional(lowering, expr)?,
                // Python Kirin's hints of a type, which are ignored as annotations are.
                "elem" | "elem_type" => {}
                _ => value = Some(lowering.expr(expr)?),
            }
        }
        let items = items.ok_or_else(|| lowering.error(format!("TypeError: {name}() is missing its items")))?;
        Ok(Self { items, function, value })
    }

    pub fn value_or(&self, lowering: &mut Lowering<'_>, default: PyValue) -> Result<Value> {
        match self.value {
            Some(value) => Ok(value),
            None => lowering.constant(&default),
        }
    }
}
