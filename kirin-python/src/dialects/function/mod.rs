//! `py.function`: functions as values.
//!
//! A nested `def` or a `lambda` becomes a private function that takes its closure, a tuple of arguments, and a tuple
//! with the names of the last ones. Once the closure is known, the folds here and the inliner leave none of that.

mod lower;

use std::fmt;
use std::sync::Arc;

use kirin_core::interp::{ControlFrame, Flow};
use kirin_core::meaning::Variadic;
use kirin_core::{Result, SymbolTable};
use kirin_dialects::func;

use super::declare::prelude::*;
use crate::julia;
use crate::lower::signature::{Parameter, bind};
use crate::primitives::{Tuple, sized};
use crate::value::function::Callable;

python_dialect! {
    /// The `py.function` dialect.
    Functions = "py.function", statements(Closure, Captured, Call, Bind), folders(CAPTURED, BIND), rewrites(EXAMPLES, CALL), tables(lower::LOWERING, TYPES, JULIA)
}

/// How many parameters the function of a [`Closure`] has.
const ARITY: usize = 3;

/// A function as a value. Each run makes a new one, which equals no other, so two are never merged.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(
    format = "$function (($captures : type($captures)))? attr-dict -> type($result)",
    implements(traits::SymbolUser)
)]
#[statement(check_type = |this, lookup| infer::check_typed(lookup, &this.captures, &[this.result]))]
#[statement(meaning = |this: &Self, Variadic(captures): Variadic<PyValue>| {
    PyValue::Object(Arc::new(Callable { symbol: this.function.clone(), captures: PyValue::tuple(captures) }))
})]
pub struct Closure {
    /// A function of three parameters.
    #[attribute]
    pub function: Symbol,
    /// What [`Captured`] reads there.
    #[operand(PyType)]
    pub captures: Vec<Value>,
    /// The result.
    #[result(= PyType::Any, allocates)]
    pub result: Value,
}

impl traits::SymbolUser for Closure {
    fn check_symbols(&self, _: StmtRef<'_>, symbols: &SymbolTable<'_>) -> Result<(), String> {
        let function = if self.function.nested().is_empty() { symbols.get(&self.function) } else { None };
        let signature = function.and_then(StmtRef::cast::<func::Func>).map(|function| function.signature);
        let is_python = |types: &[Type], count| {
            types.len() == count && types.iter().all(|ty| ty.downcast_ref::<PyType>().is_some())
        };
        let fits = signature
            .as_ref()
            .and_then(Type::as_function)
            .is_some_and(|own| is_python(own.inputs(), ARITY) && is_python(own.results(), 1));
        if !fits {
            return Err(format!("`{}` is not a function of three Python values here", self.function));
        }
        Ok(())
    }
}

operation! {
    /// One of the captures of a [`Closure`].
    #[statement(pure, meaning = |this: &Self, closure: PyValue| {
        let captured = closure.downcast_ref().and_then(|Callable { captures, .. }| captures.item_at(this.index));
        captured.ok_or_else(|| Fault::undefined("it is no closure with such a capture"))
    })]
    #[statement(pinned)]
    Captured(value) {
        /// Which.
        #[attribute]
        pub index: i64,
    }
}

static CAPTURED: StaticFolder<Captured> = folder![
    // captured(closure(c0, c1, ..), i) = ci
    #[rule(name = "of_closure")]
    |closure @ Closure(..), Op(read)| closure.captures.get(usize::try_from(read.index).ok()?).copied()
];

operation! {
    /// A call of a value.
    #[statement(format = "$callee($arguments, $keywords) attr-dict : type($callee), type($arguments), type($keywords) -> type($result)")]
    #[statement(implements(Control), traits(traits::CallsValue))]
    Call: |this| [this.callee, this.arguments, this.keywords], {
        /// What a [`Closure`] gave.
        #[operand(PyType)]
        pub callee: Value,
        /// A tuple of all the arguments.
        #[operand(PyType)]
        pub arguments: Value,
        /// A tuple with the names of the last ones.
        #[operand(PyType)]
        pub keywords: Value,
    }
}

impl Control for Call {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let callee: PyValue = frame.decide(self.callee)?;
        match (callee.downcast_ref(), callee.type_name()) {
            (Some(Callable { symbol, .. }), _) => Ok(Flow::Call(symbol.clone().into(), 0)),
            (None, "type") => {
                Err(Fault::raised("NotImplementedError: calling a class through a variable is not supported"))
            }
            (None, name) => Err(Fault::raised(format!("TypeError: '{name}' object is not callable"))),
        }
    }
}

// call(closure(@f, ..), arguments, keywords) = func.call @f(the closure, arguments, keywords)
static CALL: Rewrites<Call> = Rewrites::new(&[Rewrite::new("known_callee", |call, ir| {
    let Some(closure) = ir.defining_stmt(call.callee).and_then(StmtRef::cast::<Closure>) else { return Ok(()) };
    let direct =
        func::Call::new(closure.function, [call.callee, call.arguments, call.keywords], [ir.ty(call.result).clone()]);
    ir.replace_with(direct)?;
    Ok(())
})]);

/// The parameters of a function, written as in a `def` but with the defaults left out: `a, /, b=, *, c`.
#[derive(Clone)]
pub struct Parameters(Arc<[Parameter]>);

impl fmt::Debug for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Parameter::write_all(&self.0))
    }
}

impl Attribute for Parameters {
    fn to_attr(&self) -> Attr {
        Text::from(&*Parameter::write_all(&self.0)).to_attr()
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        Some(Self(Parameter::read_all(&Text::from_attr(attr)?.to_str_lossy()).into()))
    }

    fn samples() -> Vec<Self> {
        ["a", "a, b"].map(|text| Self(Parameter::read_all(text).into())).into()
    }
}

operation! {
    /// A tuple with the value of each parameter, from the arguments of a [`Call`]; or a `TypeError`.
    #[statement(format = "$parameters $arguments, $keywords (, $defaults)? attr-dict : type($arguments), type($keywords) (, type($defaults))? -> type($result)")]
    #[statement(meaning = Self::meaning)]
    Bind: |this| [this.arguments, this.keywords], {
        /// The function's parameters.
        #[attribute]
        pub parameters: Parameters,
        /// What the call passed.
        #[operand(PyType)]
        pub arguments: Value,
        /// The names of the last of those.
        #[operand(PyType)]
        pub keywords: Value,
        /// The defaults of the parameters that have one.
        #[operand(PyType)]
        pub defaults: Vec<Value>,
    }
}

impl Bind {
    fn meaning(
        &self,
        arguments: PyValue,
        keywords: PyValue,
        Variadic(defaults): Variadic<PyValue>,
        folding: IsFolding,
    ) -> Outcome {
        let PyValue::Tuple(arguments) = arguments else {
            return Err(Fault::raised("TypeError: the arguments must be a tuple"));
        };
        let values = self.values(&arguments, &keywords, &defaults).map_err(Fault::raised)?;
        sized(PyValue::tuple(values), folding)
    }

    /// The value of each parameter. It serves both for Python values, in a run, and for IR values, in a fold.
    fn values<T: Clone>(&self, arguments: &[T], keywords: &PyValue, defaults: &[T]) -> Result<Vec<T>, String> {
        let keywords: Vec<String> = if let PyValue::Tuple(names) = keywords {
            names.iter().map(PyValue::to_text).collect()
        } else {
            Vec::new()
        };
        let bound = bind("function", &self.parameters.0, arguments, &keywords)?;
        let mut defaults = defaults.iter();
        let mut values = Vec::with_capacity(bound.len());
        for (argument, parameter) in bound.into_iter().zip(&*self.parameters.0) {
            // A default is stepped over also where an argument takes its place.
            let default = if parameter.default.is_some() { defaults.next() } else { None };
            match argument.or_else(|| default.cloned()) {
                Some(value) => values.push(value),
                None => return Err(parameter.missing("function")),
            }
        }
        Ok(values)
    }
}

static BIND: StaticFolder<Bind> = folder![
    // bind((a, b, ..), constant keywords) = the same values, as a tuple in the order of the parameters
    #[rule(name = "known_call")]
    |Tuple(arguments @ ..), Splat(keywords): Literal, defaults @ .., Op(this)| {
        let values = this.values(&arguments, &keywords, &defaults).ok()?;
        Some(Tuple::new(values))
    },
    // The same, once the tuple of arguments has been folded to a constant.
    #[rule(name = "constant_call")]
    |Splat(arguments): Literal, Splat(keywords): Literal, defaults @ .., Op(this)| {
        let PyValue::Tuple(arguments) = arguments else { return None };
        let arguments: Vec<Operand> =
            arguments.iter().map(|item| item.to_constant().map(Operand::from)).collect::<Option<_>>()?;
        let defaults: Vec<Operand> = defaults.into_iter().map(Operand::from).collect();
        let values = this.values(&arguments, &keywords, &defaults).ok()?;
        Some(Tuple::new(values))
    },
];

static TYPES: Table<PyType> = Table::new(INFER, |table| {
    infer::result(table, |_: &Closure, _| Some(PyType::class("function")));
    infer::result(table, |_: &Captured, _| Some(PyType::Any));
    infer::result(table, |call: &Call, typing| {
        // A function from outside the module may store anything in a list. Its arguments do not bound which: it can
        // also get at one through a closure, through another list, or from an earlier call.
        let is_of_module = typing.ir.defining_stmt(call.callee).is_some_and(StmtRef::is::<Closure>);
        if !is_of_module {
            *typing.stored = PyType::Any;
        }
        Some(PyType::Any)
    });
    infer::result(table, |this: &Bind, typing| {
        let count = this.parameters.0.len();
        Some(match typing.operands {
            [passed @ PyType::Tuple(items, _), keywords, ..]
                if items.len() == count && *keywords == PyType::tuple([]) =>
            {
                passed.clone()
            }
            _ => PyType::tuple(vec![PyType::Any; count]),
        })
    });
});

static JULIA: Emitters = Emitters::new(|table| {
    table.on(|this: &Closure, out| {
        Ok(format!("Py.Closure({}, {})", out.function_name(this.function.root())?, out.call("Py.list")))
    });
    table
        .on(|this: &Captured, out| Ok(format!("{}.captures[{}]", out.value(this.value), this.index.saturating_add(1))));
    table.call::<Call>("Py.call");
    table.on(|this: &Bind, out| {
        Ok(out.call(format_args!("Py.binder({})", julia::string(&format!("{:?}", this.parameters)))))
    });
});

static EXAMPLES: kirin_fold::Examples = kirin_fold::Examples::new(include_str!("examples.mlir"));
