//! `py.base`: names, calls and returns, and what variables and branches need.

use kirin_dialects::{arith, cf, func};

use super::constant::{Constant, Constants};
use super::declare::prelude::*;
use crate::julia;
pub use crate::library::BuiltinFunction;
use crate::lower::Local;
pub use crate::primitives::{Builtin, Check, Contract, Defined, Raise, Test, Unbound};
use crate::syntax::PREVIOUS_LINK;

/// The `py.base` dialect.
#[dialect(
    name = "py.base",
    requires(Constants, func::FuncDialect, cf::Cf),
    constants(Constant, arith::Constant),
    statements(Check, Unbound, Defined, Test, Builtin, Raise),
    folders(CHECK, DEFINED),
    rewrites(EXAMPLES, super::type_tests::IS_INSTANCE),
    tables(LOWERING, TYPES, JULIA)
)]
#[derive(Clone, Copy, Debug)]
pub struct Base;

static CHECK: StaticFolder<Check> = folder![
    // check(x, T) = x, if the type of x is a subtype of T
    #[rule(name = "known_to_hold")]
    |x, Op(check)| if kinds::all(x.ty(), |ty| ty.is_subtype_of(&check.contract.0)) {
        x
    },
];

static DEFINED: StaticFolder<Defined> = folder![
    // defined(x) = x, if the type of x rules out that it is unbound
    #[rule(name = "known_to_be")]
    |x| if kinds::all(x.ty(), |ty| !matches!(ty, PyType::Any | PyType::Var(_) | PyType::Unbound)) {
        x
    },
];

/// Lowers the links of an [`ExprKind::Chain`] in turn, each with a variable that holds the value of the one before.
fn chain(lowering: &mut Lowering<'_>, links: &[Expr]) -> Result<Option<Value>, Error> {
    let mut value = None;
    for link in links {
        let shadowed = lowering.declare([(PREVIOUS_LINK.to_owned(), Local { value, ..Local::default() })]);
        value = Some(lowering.expr(link)?);
        lowering.release(shadowed);
    }
    Ok(value)
}

static LOWERING: Lowerings = Lowerings::new(|table| {
    table.expression(|lowering, expr| match &expr.kind {
        ExprKind::Name(name) => lowering.load(name).map(Some),
        ExprKind::Chain(links) => chain(lowering, links),
        ExprKind::Call(function, arguments) => crate::lower::call(lowering, function, arguments),
        ExprKind::Attribute(object, name) => match lowering.path(expr) {
            Some(path) => {
                Err(lowering.error(format!("NameError: `{path}` is not defined, or is not supported as a value")))
            }
            None => {
                let operands = [lowering.expr(object)?, lowering.constant(&name[..].into())?];
                lowering.builtin("_attribute", operands).map(Some)
            }
        },
        _ => Ok(None),
    });
    table.statement(|lowering, stmt| match &stmt.kind {
        StmtKind::Pass | StmtKind::Expr(Expr { kind: ExprKind::Constant(_) | ExprKind::Ellipsis, .. }) => Ok(true),
        StmtKind::Expr(expr) => {
            lowering.expr(expr)?;
            Ok(true)
        }
        StmtKind::Import(names) => {
            lowering.import(names)?;
            Ok(true)
        }
        StmtKind::Return(result) => {
            let result = match result {
                Some(result) => lowering.expr(result)?,
                None => lowering.constant(&PyValue::None)?,
            };
            lowering.insert(func::Return::new([result]))?;
            Ok(true)
        }
        _ => Ok(false),
    });
});

static TYPES: Table<PyType> = Table::new(INFER, |table| {
    infer::result(table, |check: &Check, typing| {
        let contract = check.contract.0.instantiate(&[], &[])?;
        let narrowed = typing.operands[0].meet(&contract);
        if narrowed == PyType::Bottom { None } else { Some(narrowed) }
    });
    infer::result(table, |_: &Defined, typing| {
        Some(PyType::union(typing.operands[0].members().iter().filter(|ty| **ty != PyType::Unbound).cloned()))
    });
    infer::result(table, |call: &Builtin, typing| {
        *typing.stored = typing.stored.join(&(call.function.row().stored)(typing.operands));
        Some((call.function.row().result)(typing.operands))
    });
    infer::result(table, |_: &Raise, _| Some(PyType::Bottom));
    infer::result(table, |_: &Test, _| Some(PyType::Any));
    infer::result(table, |_: &arith::Select, typing| Some(typing.operands[1].join(&typing.operands[2])));
});

static JULIA: Emitters = Emitters::new(|table| {
    table.on(|check: &Check, out| {
        Ok(format!(
            "Py.check({}, {}, {})",
            out.value(check.value),
            julia::contract(&check.contract.0),
            julia::string(&check.name.to_str_lossy())
        ))
    });
    table.on(|read: &Defined, out| {
        Ok(format!("Py.defined({}, {})", out.value(read.value), julia::string(&read.name.to_str_lossy())))
    });
    table.on(|call: &Builtin, out| Ok(out.call(format_args!("Py.Library.var\"{}\"", call.function.row().name))));
    table.on(|raise: &Raise, out| {
        Ok(out.call(format_args!("Py.raiser({})", julia::string(&raise.class.to_str_lossy()))))
    });
    table.call::<Unbound>("Py.unbound");
    table.call::<Test>("Py.truth");
    table.on(|call: &func::Call, out| Ok(out.call(out.function_name(call.callee.root())?)));
    table.on(|_: &func::Return, out| Ok(out.call("return ")));
    table.on(|branch: &cf::Br, out| Ok(out.jump(&branch.target)));
    table.on(|branch: &cf::CondBr, out| {
        let condition = out.value(branch.condition);
        Ok(format!("if {condition}; {}; else {}; end", out.jump(&branch.if_true), out.jump(&branch.if_false)))
    });
    // Simplifying branches leaves these two behind.
    table.call::<arith::Select>("Base.ifelse");
    table.on(|constant: &arith::Constant, _| {
        constant
            .value
            .splat::<bool>()
            .map(|bit| bit.to_string())
            .ok_or_else(|| Error::new("of `arith.constant`, only `i1` can be written as Julia"))
    });
});

static EXAMPLES: kirin_fold::Examples = kirin_fold::Examples::new(include_str!("base_examples.mlir"));
