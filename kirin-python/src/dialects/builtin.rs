//! `py.builtin`: `abs`, `min`, `max`, `int`, `float` and `bool`.

use super::declare::prelude::*;

python_dialect! {
    /// The `py.builtin` dialect.
    Builtins = "py.builtin", statements(Abs, Min, Max, ToInt, ToFloat, ToBool), folders(TO_INT, TO_FLOAT, TO_BOOL), tables(TYPES, JULIA)
}

operation! {
    /// `abs(value)`.
    #[statement(traits(PythonCall("abs")), pure_if = |this, lookup| is::<Numbers>(lookup, this.value))]
    #[statement(meaning = |value: PyValue| -> Outcome { Ok(value.abs()?) })]
    Abs(value)
}

macro_rules! extremum {
    ($(#[$meta:meta])* $name:ident = $text:literal, $is_max:literal) => {
        operation! {
            $(#[$meta])*
            #[statement(traits(PythonCall($text)))]
            #[statement(pure_if = |this, lookup| this.items.len() > 1 && this.items.iter().all(|&item| is::<Numbers>(lookup, item)))]
            #[statement(meaning = |meaning::Variadic(items): meaning::Variadic<PyValue>| -> Outcome {
                Ok(PyValue::extremum(&items, $is_max)?)
            })]
            $name(..items)
        }
    };
}

extremum! {
    /// `min(a, b)`, or `min(iterable)`.
    Min = "min", false
}

extremum! {
    /// `max(a, b)`, or `max(iterable)`.
    Max = "max", true
}

macro_rules! conversion {
    ($(#[$meta:meta])* $name:ident = $text:literal, $folder:ident, $already:ident, $safe:ident, $meaning:expr) => {
        operation! {
            $(#[$meta])*
            #[statement(name = $text, traits(PythonCall($text)), pure_if = |this, lookup| is::<$safe>(lookup, this.value), meaning = $meaning)]
            $name(value)
        }

        static $folder: StaticFolder<$name> = folder![
            #[rule(name = "already", exact)]
            |x: Typed<$already>| x
        ];
    };
}

conversion! {
    /// `int(value)`.
    ToInt = "int", TO_INT, Ints, Integral, |value: PyValue| -> Outcome { Ok(value.to_int()?) }
}

conversion! {
    /// `float(value)`.
    ToFloat = "float", TO_FLOAT, Floats, Floats, |value: PyValue| -> Outcome { Ok(value.to_float()?) }
}

conversion! {
    /// `bool(value)`.
    ToBool = "bool", TO_BOOL, Bools, FixedTruth, |value: PyValue| value.is_true()
}

fn one_of(operands: &[PyType]) -> Option<PyType> {
    match operands {
        [] => None,
        [iterable] => super::iterable::items(iterable),
        several => Some(PyType::union(several.to_vec())),
    }
}

fn converted(operands: &[PyType], result: PyType) -> Option<PyType> {
    result.instantiate(&[PyType::union([PyType::Bool, PyType::Int, PyType::Float, PyType::Str])], operands)
}

static TYPES: Table<PyType> = Table::new(INFER, |table| {
    infer::result(table, |_: &Abs, typing| super::unary::numeric(&typing.operands[0], true));
    infer::result(table, |_: &Min, typing| one_of(typing.operands));
    infer::result(table, |_: &Max, typing| one_of(typing.operands));
    infer::result(table, |_: &ToInt, typing| converted(typing.operands, PyType::Int));
    infer::result(table, |_: &ToFloat, typing| converted(typing.operands, PyType::Float));
    infer::result(table, |_: &ToBool, _| Some(PyType::Bool));
});

static JULIA: Emitters = Emitters::new(|table| {
    table.call::<Abs>("Py.abs");
    table.call::<Min>("Py.min");
    table.call::<Max>("Py.max");
    table.call::<ToInt>("Py.int");
    table.call::<ToFloat>("Py.float");
    table.call::<ToBool>("Py.bool");
});
