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
        Err(crate::Exception::new("AssertionError", message.map(|message| message.to_text()).unwrap_or_default())
            .into())
    }
}

static ASSERT: Rewrites<Assert> = Rewrites::new(&[Rewrite::new("holds", |assert, ir| {
    if assert.known_outcome(ir) == Some(true) { ir.replace_with_values(&[]) } else { Ok(()) }
})]);

const EXCEPTIONS: &str = "ArithmeticError AssertionError AttributeError BaseException Exception FloatingPointError IndexError \
    KeyError LookupError MemoryError NameError NotImplementedError OverflowError RecursionError RuntimeError StopIteration \
    TypeError ValueError ZeroDivisionError";

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.statement(|lowering, stmt| {
        let StmtKind::Raise(raised) = &stmt.kind else { return Ok(false) };
        let (class, arguments) = match &raised.kind {
            ExprKind::Call(class, arguments) if arguments.keywords.is_empty() => (&**class, &arguments.positional[..]),
            _ => (raised, &[][..]),
        };
        let class = lowering.path(class).filter(|class| EXCEPTIONS.split(' ').any(|known| known == class));
        let class =
            class.ok_or_else(|| lowering.error("raising anything but a built-in exception is not supported"))?;
        let arguments = lowering.exprs(arguments)?;
        let never = lowering.emit(super::base::Raise::new(class[..].into(), arguments))?;
        lowering.insert(kirin_dialects::func::Return::new([never])).map(|_| true)
    });
    table.statement(|lowering, stmt| {
        let StmtKind::Assert(test, message) = &stmt.kind else { return Ok(false) };
        let condition = lowering.expr(test)?;
        // The message is evaluated only if it is needed.
        let holds = message
            .as_ref()
            .filter(|message| !super::boolop::is_harmless(lowering, message))
            .map(|_| lowering.fork(condition, false, None))
            .transpose()?;
        let condition = if holds.is_some() { lowering.constant(&false.into())? } else { condition };
        let message = message.as_ref().map(|message| lowering.expr(message)).transpose()?;
        lowering.insert(Assert::new(condition, message.map(Into::into)))?;
        let failed = lowering.suspend(None);
        lowering.join(failed.into_iter().chain(holds)).map(|_| true)
    });
});

static TYPES: Table<PyType> = Table::new(INFER, |table| infer::results(table, |_: &Assert, _| Some([])));

static JULIA: Emitters = Emitters::new(|table| table.call::<Assert>("Py.assert"));
