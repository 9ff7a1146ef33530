//! The statements that lowering writes whichever rule is running. Their dialects list them, and hold their rules.

use kirin_core::FromDatum;
use kirin_core::meaning::{Borrowed, Either, IsFolding, Output, SlowPath, Variadic};
use kirin_core::prelude::*;

use crate::fast_path::on_values;
use crate::library::BuiltinFunction;
use crate::types::kinds::FixedTruth;
use crate::{PyType, PyValue};

/// An immutable value. `0.0`, `-0.0`, `1`, `1.0` and `True` are five constants.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(constant, format = "attr-dict $value", check_type = Self::check_type)]
pub struct Constant {
    /// The value; see [`PyValue::to_constant`].
    #[attribute]
    pub value: kirin_core::Constant,
    /// The result.
    #[result(= value.ty())]
    pub result: Value,
}

impl Constant {
    fn check_type(&self, _: &dyn Lookup) -> Result<(), String> {
        match self.value.ty().downcast_ref::<PyType>().and(PyValue::from_datum(self.value.datum())) {
            Some(_) => Ok(()),
            None => Err("its value must be a Python constant".into()),
        }
    }
}

/// The type that a [`Check`] asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contract(pub PyType);

impl Attribute for Contract {
    fn to_attr(&self) -> Attr {
        Attr::Type(self.0.clone().into())
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        Type::from_attr(attr)?.downcast_ref().cloned().map(Self)
    }

    fn samples() -> Vec<Self> {
        PyType::samples().into_iter().map(Self).collect()
    }
}

operation! {
    /// Its operand, or a `TypeError` if that is not of the type that an annotation promised.
    #[statement(meaning = Self::meaning)]
    Check(value) {
        /// The type.
        #[attribute]
        pub contract: Contract,
        /// The parameter's name.
        #[attribute]
        pub name: Text,
    }
}

impl Check {
    #[inline(always)]
    fn meaning(&self, value: PyValue) -> Result<PyValue, Fault> {
        if self.contract.0.contains(&value) { Ok(value) } else { Err(self.breach(&value)) }
    }

    #[cold]
    fn breach(&self, value: &PyValue) -> Fault {
        let name = self.name.to_str_lossy();
        let wanted = self.contract.0.name();
        Fault::raised(format!("TypeError: '{name}' must be {wanted}, not {}", PyType::of_value(value).name()))
    }
}

/// What a local variable holds before it is assigned.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, format = ": type($result)", meaning = || PyValue::Unbound)]
pub struct Unbound {
    /// The marker.
    #[result(= PyType::Unbound)]
    pub result: Value,
}

operation! {
    /// Its operand, or an `UnboundLocalError` if that is [`Unbound`].
    #[statement(meaning = |this: &Self, value: PyValue| match value {
        PyValue::Unbound => Err(Fault::raised(format!("UnboundLocalError: '{}' is read before it is assigned", this.name.to_str_lossy()))),
        value => Ok(value),
    })]
    Defined(value) {
        /// The variable's name.
        #[attribute]
        pub name: Text,
    }
}

/// The truth of a value, as a branch takes it.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$value : type($value)", meaning = Self::meaning)]
#[statement(pure_if = |test, lookup| FixedTruth::accepts(lookup.ty(test.value)))]
pub struct Test {
    /// The value.
    #[operand(PyType)]
    pub value: Value,
    /// Its truth.
    #[result(= Type::I1)]
    pub result: Value,
}

impl Test {
    #[inline(always)]
    fn meaning(&self, operands: Borrowed<'_>) -> impl Output + use<> {
        match operands.get(0).and_then(Datum::as_bit) {
            Some(bit) => Either::Left(bit),
            None => {
                Either::Right(SlowPath(|operands: Borrowed<'_>| on_values(operands, |[value]| Ok(value.is_true()))))
            }
        }
    }
}

/// `value`, unless it is being folded and would be too large a constant.
pub(crate) fn sized(value: PyValue, folding: IsFolding) -> Result<PyValue, Fault> {
    if folding.0 && !value.fits(folding.into()) {
        Err(Fault::unsupported("it is too large to fold"))
    } else {
        Ok(value)
    }
}

operation! {
    /// `(a, b)`.
    #[statement(pure, meaning = |Variadic(items): Variadic<PyValue>, folding: IsFolding| sized(PyValue::tuple(items), folding))]
    Tuple(..items)
}

operation! {
    /// A call of a built-in function or method that is no statement of its own.
    #[statement(format = "$function (($arguments : type($arguments)))? attr-dict -> type($result)", check = Self::check)]
    #[statement(pure_if = |this, _| matches!(this.function.row().name, "type" | "_class") && this.fits(this.arguments.len()), meaning = Self::meaning)]
    Builtin: |this| this.arguments, {
        /// Which.
        #[attribute]
        pub function: BuiltinFunction,
        /// Its arguments, all by position. A method's first is its object.
        #[operand(PyType)]
        pub arguments: Vec<Value>,
    }
}

impl Builtin {
    fn check(&self, _: StmtRef<'_>) -> Result<(), String> {
        if !self.fits(self.arguments.len()) {
            return Err(format!("its parameters are ({})", self.function.row().parameters));
        }
        Ok(())
    }

    /// Whether the function takes `count` arguments.
    pub(crate) fn fits(&self, count: usize) -> bool {
        self.function.row().arity().contains(&count)
    }

    fn meaning(&self, Variadic(arguments): Variadic<PyValue>, folding: IsFolding) -> Result<PyValue, Fault> {
        // The rule checker tries any number of them.
        if folding.0 && !self.fits(arguments.len()) {
            return Err(Fault::raised("TypeError"));
        }
        sized((self.function.row().meaning)(&arguments, folding.into())?, folding)
    }
}

/// Raises an exception. It never gives its result, which only serves to end the function.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$class (($arguments : type($arguments)))? attr-dict -> type($result)", meaning = Self::meaning)]
pub struct Raise {
    /// The name of its class.
    #[attribute]
    pub class: Text,
    /// What that is called with.
    #[operand(PyType)]
    pub arguments: Vec<Value>,
    /// Nothing.
    #[result(= PyType::Any)]
    pub result: Value,
}

impl Raise {
    fn meaning(&self, Variadic(arguments): Variadic<PyValue>) -> Result<PyValue, Fault> {
        let class = self.class.to_str_lossy();
        Err(Fault::raised(match &arguments[..] {
            [] => class.into_owned(),
            [only] => format!("{class}: {}", only.to_text()),
            _ => format!("{class}: {}", PyValue::tuple(arguments)),
        }))
    }
}
