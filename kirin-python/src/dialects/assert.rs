//! `py.assert`: `assert` and `raise`.

use super::declare::prelude::*;

python_dialect! {
    /// The `py.assert` dialect.
    Assertions = "py.assert", statements(Assert), rewrites(ASSERT), tables(LOWERING, TYPES, JULIA)
}

/// Raises `AssertionError` unless its condition is true.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$condition(, $message)? : type($condition)(, type($message))?", meaning = Self::meaning)]
pub struct Assert {
    /// What must be true.
    #[operand(PyType)]
    pub condition: Value,
    /// What the error says.
    #[operand(PyType)]
    pub message: Option<Value>,
}

impl Assert {
    /// Whether it holds, if its condition is a constant.
    pub(crate) fn known_outcome(&self, ir: &Ir) -> Option<bool> {
        known(ir, self.condition).map(|condition| condition.is_true())
    }

    fn meaning(condition: PyValue, meaning::Optional(message): meaning::Optional<PyValue>) -> Outcome<()> {
        if condition.is_true() {
            return Ok(());
        }
        let message = message.map(|message| message.to_text()).unwrap_or_default();
        Err(crate::Exception::new("AssertionError", message).into())
    }
}

static ASSERT: Rewrites<Assert> = Rewrites::new(&[Rewrite::new("holds", |assert, ir| {
    if assert.known_outcome(ir) == Some(true) { ir.replace_with_values(&[]) } else { Ok(()) }
})]);

const EXCEPTIONS: &str = "ArithmeticError AssertionError AttributeError BaseException Exception FloatingPointError IndexError \
    KeyError LookupError MemoryError NameError NotImplementedError OverflowError RecursionError RuntimeError StopIteration \
    TypeError ValueError ZeroDivisionError";

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.statement(lower_raise);
    table.statement(lower_assert);
});

fn lower_raise(lowering: &mut Lowering<'_>, stmt: &crate::syntax::Stmt) -> Result<bool, Error> {
    let StmtKind::Raise(raised) = &stmt.kind else { return Ok(false) };
    let (class, arguments) = match &raised.kind {
        ExprKind::Call(class, arguments) if arguments.keywords.is_empty() => (&**class, &arguments.positional[..]),
        _ => (raised, &[][..]),
    };
    let class = match lowering.path(class) {
        Some(class) if EXCEPTIONS.split(' ').any(|known| known == class) => class,
        _ => return Err(lowering.error("raising anything but a built-in exception is not supported")),
    };
    let arguments = lowering.exprs(arguments)?;
    let never = lowering.emit(super::base::Raise::new(class[..].into(), arguments))?;
    // This is never reached, but the block needs a terminator.
    lowering.insert(kirin_dialects::func::Return::new([never]))?;
    Ok(true)
}

fn lower_assert(lowering: &mut Lowering<'_>, stmt: &crate::syntax::Stmt) -> Result<bool, Error> {
    let StmtKind::Assert(test, message) = &stmt.kind else { return Ok(false) };
    let mut condition = lowering.expr(test)?;
    // A message that may raise or have a side effect is evaluated only where the condition is false.
    let mut holds = None;
    if let Some(message) = message
        && !super::boolop::is_harmless(lowering, message)
    {
        holds = Some(lowering.fork(condition, false, None)?);
        condition = lowering.constant(&false.into())?;
    }
    let message = message.as_ref().map(|message| lowering.expr(message)).transpose()?;
    lowering.insert(Assert::new(condition, message.map(Into::into)))?;
    let checked = lowering.suspend(None);
    lowering.join(checked.into_iter().chain(holds))?;
    Ok(true)
}

static TYPES: Table<PyType> = Table::new(INFER, |table| infer::results(table, |_: &Assert, _| Some([])));

static JULIA: Emitters = Emitters::new(|table| table.call::<Assert>("Py.assert"));
