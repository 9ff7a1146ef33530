//! `py.unpack`: assignment to several targets.

use super::declare::prelude::*;
use super::sequence::Tuple;

python_dialect! {
    /// The `py.unpack` dialect.
    Unpacking = "py.unpack", statements(Unpack), folders(UNPACK), tables(LOWERING, TYPES, JULIA)
}

/// The items of an iterable, which must have exactly as many as there are results.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$value attr-dict : type($value) (-> type($results))?")]
#[statement(check_type = |this, lookup| infer::check_typed(lookup, &[this.value], &this.results))]
#[statement(pure_if = |this, lookup| kinds::all(lookup.ty(this.value), |ty| fixed_items(ty).is_some_and(|items| items.len() == this.results.len())))]
#[statement(meaning = |this: &Self, value: PyValue| -> Outcome<_> { Ok(meaning::Variadic(value.unpack(this.results.len())?)) })]
pub struct Unpack {
    /// The iterable.
    #[operand(PyType)]
    pub value: Value,
    /// The name of each target, or `_` for one that has none.
    #[attribute(default)]
    pub names: Vec<Text>,
    /// The items.
    #[result(= PyType::Any)]
    pub results: Vec<Value>,
}

fn fixed_items(ty: &PyType) -> Option<&[PyType]> {
    match ty {
        PyType::Tuple(items, rest) if **rest == PyType::Bottom => Some(items),
        _ => None,
    }
}

static UNPACK: StaticFolder<Unpack> = folder![
    // unpack((a, b, ..)) = a, b, ..
    #[rule(name = "of_tuple")]
    |Tuple(items @ ..), Op(unpack)| if items.len() == unpack.results.len() {
        items
    },
];

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.target(|lowering, target, value| {
        let (ExprKind::Tuple(targets) | ExprKind::List(targets)) = &target.kind else { return Ok(false) };
        let names =
            targets.iter().map(|target| if let ExprKind::Name(name) = &target.kind { &name[..] } else { "_" }.into());
        let draft = Unpack::new_with(value, names.collect(), vec![PyType::Any.into(); targets.len()]);
        let items: Vec<Value> = lowering.insert(draft)?.results().collect();
        for (target, item) in targets.iter().zip(items) {
            lowering.assign(target, item)?;
        }
        Ok(true)
    });
});

static TYPES: Table<PyType> = Table::new(INFER, |table| {
    infer::results(table, |unpack: &Unpack, typing| {
        let count = unpack.results.len();
        let at = |index: usize| {
            by_member(&typing.operands[0], PyType::Any, |member| match member {
                PyType::Tuple(items, rest)
                    if items.len() == count || (items.len() < count && **rest != PyType::Bottom) =>
                {
                    Some(items.get(index).unwrap_or(rest).clone())
                }
                PyType::List(_) | PyType::Str | PyType::Range | PyType::Class(_) => Some(member.item()),
                _ => None,
            })
        };
        (0..count).map(at).collect::<Option<Vec<_>>>()
    });
});

static JULIA: Emitters = Emitters::new(|table| {
    table.on(|unpack: &Unpack, out| {
        let count = unpack.results.len();
        Ok(format!("Py.unpack({}, {count}){}", out.value(unpack.value), if count == 1 { "[1]" } else { "" }))
    });
});
