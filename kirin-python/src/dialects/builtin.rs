//! `py.builtin`: `abs`, `min`, `max`, `int`, `float` and `bool`; and the calls of the other built-ins, of methods and
//! of `math`.

use super::declare::prelude::*;
use crate::library::{self, BuiltinFunction};
use crate::syntax::Arguments;

python_dialect! {
    /// The `py.builtin` dialect.
    Builtins = "py.builtin", statements(Abs, Min, Max, ToInt, ToFloat, ToBool), folders(TO_INT, TO_FLOAT, TO_BOOL), tables(LOWERING, TYPES, JULIA)
}

operation! {
    /// `abs(value)`.
    #[statement(traits(PythonCall("abs")), pure_if = |this, lookup| is::<Numbers>(lookup, this.value))]
    #[statement(meaning = |value: PyValue| -> Outcome { Ok(value.abs()?) })]
    Abs(value)
}

/// The meaning of `min` and `max`, with a fast path for two machine ints.
#[inline(always)]
fn pick(operands: Borrowed<'_>, count: usize, is_max: bool) -> impl Output + use<> {
    if count == 2
        && let Some((a, b)) = both(operands, Datum::as_i64)
    {
        return Either::Left(Scalar::Int(if is_max { a.max(b) } else { a.min(b) }));
    }
    Either::Right(SlowPath(move |operands: Borrowed<'_>| pick_in_general(operands, is_max)))
}

fn pick_in_general(operands: Borrowed<'_>, is_max: bool) -> Outcome<Datum> {
    if has_poison(operands) {
        return Ok(Datum::Poison);
    }
    let items: Vec<PyValue> = (0..).map_while(|index| operands.get(index)).filter_map(PyValue::from_datum).collect();
    Ok(PyValue::extremum(&items, is_max)?.into())
}

macro_rules! extremum {
    ($(#[$meta:meta])* $name:ident = $text:literal, $is_max:literal) => {
        operation! {
            $(#[$meta])*
            #[statement(traits(PythonCall($text)))]
            #[statement(pure_if = |this, lookup| this.items.len() > 1 && this.items.iter().all(|&item| is::<Numbers>(lookup, item)))]
            #[statement(meaning = |this: &Self, operands: Borrowed<'_>| pick(operands, this.items.len(), $is_max))]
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

/// Lowers a call of a function or method of the [`library`]; `None` for any other.
fn call(lowering: &mut Lowering<'_>, function: &Expr, arguments: &Arguments) -> Result<Option<Value>, Error> {
    let (object, name) = match (lowering.path(function), &function.kind) {
        (Some(path), _) if path == "int" && arguments.all().len() == 2 => (None, "_int".into()),
        (Some(path), _) if arguments.all().is_empty() && matches!(&*path, "int" | "float" | "bool") => {
            let zero = match &*path {
                "int" => PyValue::Int(0),
                "float" => PyValue::Float(0.0),
                _ => PyValue::Bool(false),
            };
            return lowering.constant(&zero).map(Some);
        }
        (Some(path), _) if !path.starts_with(['_', '.']) && !lowering.is_statement(&path) => (None, path),
        (None, ExprKind::Attribute(object, name)) => (Some(&**object), format!(".{name}")),
        _ => return Ok(None),
    };
    let standard_name = library::standard_name(&name);
    let Some(builtin) = BuiltinFunction::named(&standard_name) else { return Ok(None) };
    // These two take an iterator, and so belong to `py.iterable`.
    if matches!(&*name, ".extend" | "math.fsum")
        && arguments.positional.iter().any(|items| super::iterable::is_lazy(lowering, items))
    {
        return Ok(None);
    }
    let values = lowering.exprs(object.into_iter().chain(arguments.all()))?;
    // Python Kirin's statements take any operand by name.
    let parameters = builtin.row().parameters;
    let parameters = if standard_name == name { parameters } else { parameters.trim_end_matches(", /") };
    lowering.call_builtin(builtin, parameters, values, arguments).map(Some)
}

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.expression(|lowering, expr| match &expr.kind {
        ExprKind::Call(function, arguments) => call(lowering, function, arguments),
        ExprKind::Joined(parts) => {
            let texts = lowering.exprs(parts)?;
            let Some((&first, rest)) = texts.split_first() else { return lowering.constant(&"".into()).map(Some) };
            let mut joined = first;
            for &next in rest {
                joined = lowering.emit(super::binop::Add::new(joined, next))?;
            }
            Ok(Some(joined))
        }
        ExprKind::Formatted(parts, conversion) => {
            let value = lowering.expr(&parts[0])?;
            let spec = lowering.expr(&parts[1])?;
            let value = match conversion {
                None => value,
                Some('r') => lowering.builtin("repr", [value])?,
                Some('a') => lowering.builtin("ascii", [value])?,
                Some(_) => lowering.builtin("str", [value])?,
            };
            lowering.builtin("format", [value, spec]).map(Some)
        }
        _ => {
            let Some(path) = lowering.path(expr) else { return Ok(None) };
            if crate::value::class::NAMES.contains(&&*path) {
                let name = lowering.constant(&path[..].into())?;
                return lowering.builtin("_class", [name]).map(Some);
            }
            let Some(value) = library::constant(&path) else { return Ok(None) };
            lowering.constant(&value).map(Some)
        }
    });
});

/// The type of `min` or `max` of these operands.
fn one_of(operands: &[PyType]) -> Option<PyType> {
    match operands {
        [] => None,
        [iterable] => infer::item_type(iterable),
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
