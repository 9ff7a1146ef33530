//! `py.sequence`: tuples, lists, indexing and slices.

use super::declare::prelude::*;
use crate::fast_path::{item, literal_of};
use crate::infer::item_type;
pub use crate::primitives::Tuple;
use crate::syntax::Arguments;
use crate::value::{Items, ListStorage, position_in};

python_dialect! {
    /// The `py.sequence` dialect.
    Sequence = "py.sequence",
    statements(Tuple, List, Slice, GetItem, Len, Append, Pop, ToTuple, ToList),
    folders(GET_ITEM, LEN),
    tables(LOWERING, TYPES, JULIA)
}

type Operands = meaning::Variadic<PyValue>;

operation! {
    /// `[a, b]`. Each run makes a new list, so two are never merged.
    #[statement(meaning = |meaning::Variadic(items): Operands| PyValue::List(crate::List::new(items)))]
    List(..items)
}

operation! {
    /// `start:stop:step`.
    #[statement(pure, format = "$start, $stop, $step : type($start), type($stop), type($step) -> type($result)")]
    #[statement(meaning = |start: PyValue, stop: PyValue, step: PyValue| PyValue::Slice([start, stop, step].into()))]
    Slice: |this| [this.start, this.stop, this.step], {
        /// The first index, or `None`.
        #[operand(PyType)]
        pub start: Value,
        /// The index to stop before, or `None`.
        #[operand(PyType)]
        pub stop: Value,
        /// The step, or `None`.
        #[operand(PyType)]
        pub step: Value,
    }
}

/// The position that the constant `index` means among `length` items, if it is in range.
fn position(index: Option<PyValue>, length: usize) -> Option<usize> {
    let PyValue::Int(index) = index? else { return None };
    position_in(length, index)
}

/// The type of the item at `index` of a tuple that surely has one there.
fn sure_item(tuple: &PyType, index: Option<PyValue>) -> Option<&PyType> {
    let PyType::Tuple(items, rest) = tuple else { return None };
    let counts_from_start = matches!(index, Some(PyValue::Int(0..)));
    // From the end, an item is known only if the length is.
    if !counts_from_start && **rest != PyType::Bottom {
        return None;
    }
    Some(&items[position(index, items.len())?])
}

operation! {
    /// `object[index]`.
    #[statement(name = "getitem", meaning = Self::meaning)]
    #[statement(pure_if = |this, lookup| kinds::all(lookup.ty(this.object), |ty| sure_item(ty, known(lookup, this.index)).is_some()))]
    #[statement(format = "$object, $index attr-dict : type($object), type($index) -> type($result)")]
    GetItem: |this| [this.object, this.index], {
        /// What is indexed.
        #[operand(PyType)]
        pub object: Value,
        /// An index or a slice.
        #[operand(PyType)]
        pub index: Value,
    }
}

impl GetItem {
    #[inline(always)]
    fn meaning(&self, operands: Borrowed<'_>) -> impl Output + use<> {
        if let Some((list, index)) = list_and_index(operands) {
            let items = list.read();
            // Each class of item has an exit of its own, on which the class need not be tested again.
            match &*items {
                Items::Ints(ints) if let Some(&int) = item(ints, index) => {
                    drop(items);
                    return Either::Left(Either::Left(Scalar::Int(int)));
                }
                Items::Floats(floats) if let Some(&float) = item(floats, index) => {
                    drop(items);
                    return Either::Left(Either::Left(Scalar::Float(float)));
                }
                Items::Bools(bits) if let Some(&bit) = item(bits, index) => {
                    drop(items);
                    return Either::Left(Either::Left(Scalar::Bool(bit)));
                }
                Items::Values(values) if let Some(value) = item(values, index) => {
                    if let PyValue::List(inner) = value
                        && let Some(object) = inner.as_object()
                    {
                        let object = object.clone();
                        drop(items);
                        return Either::Left(Either::Right(object));
                    }
                    if let Some(scalar) = Scalar::of_value(value) {
                        return Either::Left(Either::Left(scalar));
                    }
                    if let Some(object) = literal_of(value) {
                        drop(items);
                        return Either::Left(Either::Right(object));
                    }
                }
                _ => {}
            }
        }
        Either::Right(SlowPath(|operands: Borrowed<'_>| on_values(operands, |[object, index]| object.get_item(&index))))
    }
}

static GET_ITEM: StaticFolder<GetItem> = folder![
    // (x0, x1, ..)[i] = xi
    #[rule(name = "of_tuple")]
    |tuple @ Tuple(..), Splat(index): Literal| tuple.items[position(Some(index), tuple.items.len())?],
];

operation! {
    /// `len(value)`.
    #[statement(traits(PythonCall("len")), meaning = Self::meaning)]
    #[statement(pure_if = |this, lookup| kinds::all(lookup.ty(this.value), |ty| matches!(ty, PyType::Str | PyType::Tuple(..))))]
    Len(value)
}

impl Len {
    #[inline(always)]
    fn meaning(&self, operands: Borrowed<'_>) -> impl Output + use<> {
        match operands.get(0).and_then(ListStorage::of) {
            Some(list) => Either::Left(Scalar::Int(list.read().len() as i64)),
            None => Either::Right(SlowPath(|operands: Borrowed<'_>| on_values(operands, |[value]| value.length()))),
        }
    }
}

static LEN: StaticFolder<Len> = folder![
    // len(x) = n, if the type of x is a tuple of exactly n items
    #[rule(name = "of_fixed_tuple")]
    |ty: Type| match PyType::of(&ty) {
        PyType::Tuple(items, rest) if **rest == PyType::Bottom => Some(answer(items.len() as i64)),
        _ => None,
    },
];

operation! {
    /// `list.append(item)`. It gives `None`.
    #[statement(meaning = |list: PyValue, item: PyValue| -> Outcome { Ok(list.append(&item).map(|()| PyValue::None)?) })]
    #[statement(format = "$list, $item attr-dict : type($list), type($item) -> type($result)")]
    Append: |this| [this.list, this.item], {
        /// The list.
        #[operand(PyType)]
        pub list: Value,
        /// Its new last item.
        #[operand(PyType)]
        pub item: Value,
    }
}

operation! {
    /// `list.pop(index)`.
    #[statement(meaning = |list: PyValue, index: PyValue| -> Outcome { Ok(list.pop(Some(&index))?) })]
    #[statement(format = "$list, $index attr-dict : type($list), type($index) -> type($result)")]
    Pop: |this| [this.list, this.index], {
        /// The list.
        #[operand(PyType)]
        pub list: Value,
        /// Which item to take out.
        #[operand(PyType)]
        pub index: Value,
    }
}

operation! {
    /// `tuple(value)`.
    #[statement(traits(PythonCall("tuple")), meaning = |value: PyValue, folding: IsFolding| -> Outcome { Ok(value.to_tuple(folding.into())?) })]
    #[statement(pure_if = |this, lookup| is::<Tuples>(lookup, this.value))]
    ToTuple(value)
}

operation! {
    /// `list(value)`.
    #[statement(traits(PythonCall("list")), meaning = |value: PyValue, folding: IsFolding| -> Outcome { Ok(value.to_list(folding.into())?) })]
    ToList(value)
}

fn method_call(object: &Expr, name: &str, argument: &Expr) -> ExprKind {
    let method =
        Expr { kind: ExprKind::Attribute(object.clone().into(), name.into()), location: object.location.clone() };
    ExprKind::Call(method.into(), Arguments { positional: vec![argument.clone()], keywords: Vec::new() })
}

/// Python Kirin has no methods, so its kernels append by the name of the statement.
fn is_kirin_append(path: &str) -> bool {
    path.starts_with("kirin.dialects.py.") && path.ends_with(".Append")
}

fn call_slice(lowering: &mut Lowering<'_>, arguments: &Arguments) -> Result<Draft<Slice>, Error> {
    let none = lowering.constant(&PyValue::None)?;
    match lowering.exprs(&arguments.positional)?[..] {
        _ if !arguments.keywords.is_empty() => Err(lowering.error("TypeError: slice() takes no keyword arguments")),
        [stop] => Ok(Slice::new(none, stop, none)),
        [start, stop] => Ok(Slice::new(start, stop, none)),
        [start, stop, step] => Ok(Slice::new(start, stop, step)),
        _ => Err(lowering.error("TypeError: slice() takes 1 to 3 arguments")),
    }
}

/// A new list of `items`, of which some are starred: `[a, *b]` appends `a`, then extends by `b`.
fn list_with_starred(lowering: &mut Lowering<'_>, items: &[Expr]) -> Result<Value, Error> {
    let list = lowering.emit(List::new(None::<Value>))?;
    for item in items {
        if let ExprKind::Starred(more) = &item.kind {
            lowering.expr_of(&[list], |names| method_call(&names[0], "extend", more))?;
        } else {
            let item = lowering.expr(item)?;
            lowering.emit(Append::new(list, item))?;
        }
    }
    Ok(list)
}

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.expression(|lowering, expr| {
        let draft = match &expr.kind {
            ExprKind::Tuple(items) | ExprKind::List(items)
                if items.iter().any(|item| matches!(item.kind, ExprKind::Starred(_))) =>
            {
                let list = list_with_starred(lowering, items)?;
                if let ExprKind::List(_) = expr.kind {
                    return Ok(Some(list));
                }
                ToTuple::new(list).erase()
            }
            ExprKind::Tuple(items) => Tuple::new(lowering.exprs(items)?).erase(),
            ExprKind::List(items) => List::new(lowering.exprs(items)?).erase(),
            ExprKind::Slice(parts) => {
                Slice::new(lowering.expr(&parts[0])?, lowering.expr(&parts[1])?, lowering.expr(&parts[2])?).erase()
            }
            ExprKind::Subscript(object, index) => GetItem::new(lowering.expr(object)?, lowering.expr(index)?).erase(),
            ExprKind::Call(function, arguments) if lowering.path(function).as_deref() == Some("slice") => {
                call_slice(lowering, arguments)?.erase()
            }
            ExprKind::Call(function, arguments) if arguments.keywords.is_empty() => {
                match (&function.kind, &arguments.positional[..]) {
                    (_, [list, item]) if lowering.path(function).is_some_and(|path| is_kirin_append(&path)) => {
                        Append::new(lowering.expr(list)?, lowering.expr(item)?).erase()
                    }
                    (ExprKind::Name(name), []) if name == "list" && !lowering.is_defined(name) => {
                        List::new(None::<Value>).erase()
                    }
                    (ExprKind::Name(name), []) if name == "tuple" && !lowering.is_defined(name) => {
                        Tuple::new(None::<Value>).erase()
                    }
                    (ExprKind::Attribute(list, name), [item]) if name == "append" => {
                        Append::new(lowering.expr(list)?, lowering.expr(item)?).erase()
                    }
                    (ExprKind::Attribute(list, name), [index]) if name == "pop" => {
                        Pop::new(lowering.expr(list)?, lowering.expr(index)?).erase()
                    }
                    (ExprKind::Attribute(list, name), []) if name == "pop" => {
                        Pop::new(lowering.expr(list)?, lowering.constant(&PyValue::Int(-1))?).erase()
                    }
                    _ => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        lowering.emit(draft).map(Some)
    });
});

/// The type of `object[index]`, where the index may be known to be `constant`.
fn subscript_type(object: &PyType, index: &PyType, constant: Option<PyValue>) -> Option<PyType> {
    let slice_type = |object: &PyType| {
        let item = item_type(object)?;
        Some(if let PyType::Tuple(..) = object { PyType::variadic_tuple(item) } else { object.clone() })
    };
    by_member(object, PyType::Any, |object| {
        if let PyType::Class(_) = object {
            return Some(PyType::Any);
        }
        by_member(index, item_type(object)?.join(&slice_type(object)?), |index| match index {
            PyType::Bool | PyType::Int => {
                Some(sure_item(object, constant.clone()).cloned().unwrap_or_else(|| object.item()))
            }
            PyType::Slice => slice_type(object),
            _ => None,
        })
    })
}

static TYPES: Table<PyType> = Table::new(INFER, |table| {
    let list_of = |name: &str| PyType::list(PyType::var(name));
    infer::result(table, |_: &Tuple, typing| Some(PyType::tuple(typing.operands.to_vec())));
    infer::result(table, |_: &List, typing| Some(PyType::list(PyType::union(typing.operands.to_vec()))));
    infer::result(table, |_: &Slice, _| Some(PyType::Slice));
    infer::result(table, |get: &GetItem, typing| {
        subscript_type(&typing.operands[0], &typing.operands[1], known(typing.ir, get.index))
    });
    infer::result(table, |_: &Len, typing| item_type(&typing.operands[0]).map(|_| PyType::Int));
    infer::result(table, move |_: &Append, typing| {
        *typing.stored = typing.stored.join(&typing.operands[1]);
        PyType::None.instantiate(&[list_of("T")], typing.operands)
    });
    infer::result(table, move |_: &Pop, typing| {
        PyType::var("T").instantiate(&[list_of("T"), PyType::Int.join(&PyType::Bool)], typing.operands)
    });
    infer::result(table, |_: &ToTuple, typing| item_type(&typing.operands[0]).map(PyType::variadic_tuple));
    infer::result(table, |_: &ToList, typing| item_type(&typing.operands[0]).map(PyType::list));
});

static JULIA: Emitters = Emitters::new(|table| {
    table.call::<Tuple>("Py.tuple");
    table.call::<List>("Py.list");
    table.call::<Slice>("Py.slice");
    table.call::<GetItem>("Py.getitem");
    table.call::<Len>("Py.len");
    table.call::<Append>("Py.append");
    table.call::<Pop>("Py.pop");
    table.call::<ToTuple>("Py.to_tuple");
    table.call::<ToList>("Py.to_list");
});
