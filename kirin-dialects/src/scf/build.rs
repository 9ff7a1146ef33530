//! Loops and choices, built from closures for their bodies.

use kirin_core::{Builder, Operand, Recipe, Region, Result, Type, Value};

use super::{Condition, For, If, While, Yield};

/// Builds a region that yields the values that `fill` returns. Returns it with their types.
fn yielding(
    outer: &mut Builder<'_>,
    arguments: Vec<Type>,
    fill: impl FnOnce(&mut Builder<'_>, &[Value]) -> Result<Vec<Value>>,
) -> Result<(Region, Vec<Type>)> {
    outer.region(arguments, |inner, arguments| {
        let values = fill(inner, arguments)?;
        let exit = inner.build(Yield::new(values))?;
        Ok(inner.types(&exit.values))
    })
}

impl For {
    /// A loop whose body `body` builds from the induction variable. Give it to [`Builder::build`].
    pub fn build<'a>(
        lower: impl Into<Operand>,
        upper: impl Into<Operand>,
        step: impl Into<Operand>,
        body: impl FnOnce(&mut Builder<'_>, Value) -> Result<()> + 'a,
    ) -> Recipe<'a, Self> {
        Self::build_carrying(lower, upper, step, [], |inner, induction_variable, _| {
            body(inner, induction_variable)?;
            Ok(Vec::new())
        })
    }

    /// The same with loop-carried values: `body` also gets them, and returns those of the next iteration.
    pub fn build_carrying<'a>(
        lower: impl Into<Operand>,
        upper: impl Into<Operand>,
        step: impl Into<Operand>,
        initial: impl IntoIterator<Item = Value>,
        body: impl FnOnce(&mut Builder<'_>, Value, &[Value]) -> Result<Vec<Value>> + 'a,
    ) -> Recipe<'a, Self> {
        let lower = lower.into();
        let upper = upper.into();
        let step = step.into();
        let initial = Vec::from_iter(initial);
        Recipe::new(move |outer| {
            let lower = outer.value(lower)?;
            let types = outer.types(&initial);
            let arguments = [outer.types(&[lower]), types.clone()].concat();
            let (region, _) =
                yielding(outer, arguments, |inner, arguments| body(inner, arguments[0], &arguments[1..]))?;
            Ok(Self::new(lower, upper, step, initial, types).with_regions([region]))
        })
    }
}

impl If {
    /// A choice whose results are what its arms give. Give it to [`Builder::build`].
    pub fn build<'a>(
        condition: impl Into<Operand>,
        then: impl FnOnce(&mut Builder<'_>) -> Result<Vec<Value>> + 'a,
        otherwise: impl FnOnce(&mut Builder<'_>) -> Result<Vec<Value>> + 'a,
    ) -> Recipe<'a, Self> {
        let condition = condition.into();
        Recipe::new(move |outer| {
            let (then, types) = yielding(outer, Vec::new(), |inner, _| then(inner))?;
            let (otherwise, _) = yielding(outer, Vec::new(), |inner, _| otherwise(inner))?;
            Ok(Self::new(condition, types).with_regions([then, otherwise]))
        })
    }
}

impl While {
    /// A loop: `before` gives whether to go on, and the values for `after` or for the results; `after` gives the next
    /// values for `before`. Give it to [`Builder::build`].
    pub fn build<'a>(
        initial: impl IntoIterator<Item = Value>,
        before: impl FnOnce(&mut Builder<'_>, &[Value]) -> Result<(Value, Vec<Value>)> + 'a,
        after: impl FnOnce(&mut Builder<'_>, &[Value]) -> Result<Vec<Value>> + 'a,
    ) -> Recipe<'a, Self> {
        let initial = Vec::from_iter(initial);
        Recipe::new(move |outer| {
            let (first, types) = outer.region(outer.types(&initial), |inner, arguments| {
                let (condition, values) = before(inner, arguments)?;
                let exit = inner.build(Condition::new(condition, values))?;
                Ok(inner.types(&exit.values))
            })?;
            let (second, _) = yielding(outer, types.clone(), after)?;
            Ok(Self::new(initial, types).with_regions([first, second]))
        })
    }
}
