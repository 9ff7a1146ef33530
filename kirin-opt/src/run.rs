//! `--run` and `--input`: call functions, in the interpreter or the JIT.

use std::io::Write;
use std::sync::Arc;

use kirin_core::interp::Interpreter;
use kirin_core::text::Parser;
use kirin_core::traits::Callable;
use kirin_core::{Datum, Ir, Result, Source, StmtRef, Symbol, SymbolTable, Type};

use crate::Arguments;
use crate::features::{jit, loops, python};

/// CPython's recursion limit.
const PYTHON_DEPTH: usize = 1000;

/// The most lanes of a splat that are written out.
const SHOWN_LANES: u64 = 1 << 12;

/// An interpreter with the limits that the flags give.
fn interpreter<'ir>(
    ir: &'ir Ir,
    arguments: &Arguments,
    usual_depth: Option<usize>,
    log: &'ir mut dyn Write,
) -> Interpreter<'ir> {
    let interpreter = Interpreter::new(ir).with_fuel(arguments.fuel.unwrap_or(u64::MAX));
    let interpreter = match arguments.max_depth.or(usual_depth) {
        Some(depth) => interpreter.with_max_depth(depth),
        None => interpreter,
    };
    if !arguments.trace {
        return interpreter;
    }
    interpreter.with_trace(move |stmt, values, depth| {
        let shown =
            stmt.operands().zip(values).map(|(operand, value)| value.display(stmt.ir().ty(operand)).to_string());
        let place = stmt.location();
        let name = stmt.name();
        let shown = shown.collect::<Vec<_>>().join(", ");
        writeln!(log, "{:indent$}{place}: {name}({shown})", "", indent = 2 * depth.min(32)).unwrap_or_default();
    })
}

fn show(datum: &Datum, ty: &Type) -> String {
    let is_splat = datum.shape().is_none() && !datum.is_poison();
    match ty.static_shape().zip(ty.lane_count()) {
        Some((shape, count)) if is_splat && count <= SHOWN_LANES => {
            Datum::from_lanes(shape, vec![datum.clone(); count as usize]).display(ty).to_string()
        }
        _ => datum.display(ty).to_string(),
    }
}

/// The types of a function's arguments, and of what each of its returns gives.
fn signature(function: StmtRef<'_>) -> Option<(Vec<Type>, Vec<Vec<Type>>)> {
    let ir = function.body();
    let body = function.as_trait::<dyn Callable>()?.body();
    let types = |values: kirin_core::Values<'_>| values.map(|value| ir.ty(value).clone()).collect();
    let exits =
        function.walk().filter(|stmt| std::ptr::eq(stmt.ir(), ir) && stmt.has_trait::<kirin_core::traits::Return>());
    Some((types(ir.arguments(ir.entry_block(body)?)), exits.map(|exit| types(exit.operands())).collect()))
}

/// Runs `call`, which is written `f(3, -4)`, and gives the results as a line.
pub fn call(ir: &mut Ir, call: &str, arguments: &Arguments, is_python: bool, log: &mut dyn Write) -> Result<String> {
    if is_python || python::is_python(ir) {
        if arguments.jit {
            return Err(kirin_core::Error::new(
                "--jit cannot run Python, whose values have no static type; leave it out",
            ));
        }
        let function = python::prepare_call(ir, call)?;
        return Ok(python::evaluate_call(&mut interpreter(ir, arguments, Some(PYTHON_DEPTH), log), function)? + "\n");
    }
    call_with_literals(ir, call, arguments.show_buffers, |function, values| {
        if arguments.jit {
            return jit::call(ir, function, values, arguments);
        }
        Ok(interpreter(ir, arguments, None, log).call(function, values)?)
    })
}

/// Runs every function of a loop program on the JSON in `input`, and gives the results as a line.
pub fn all(ir: &Ir, input: &Arc<Source>, arguments: &Arguments, log: &mut dyn Write) -> Result<String> {
    Ok(loops::run(&mut interpreter(ir, arguments, None, log), input)? + "\n")
}

fn call_with_literals(
    ir: &Ir,
    call: &str,
    shows_buffers: bool,
    run: impl FnOnce(Symbol, Vec<Datum>) -> Result<Vec<Datum>>,
) -> Result<String> {
    let source = Source::new("--run", call);
    let mut parser = Parser::new(ir.group(), &source, ..)?;
    let start = parser.mark();
    let name = if parser.peek("@") { parser.symbol()? } else { Symbol::new(parser.word_or_string()?) };
    let signature = SymbolTable::new(ir.root()).get(&name).and_then(signature);
    let (inputs, exits) =
        signature.ok_or_else(|| parser.error_at(start, format!("there is no function `{name}` with a body")))?;
    let mut types = inputs.iter();
    let arguments =
        parser.list("(", ")", |parser| match types.next() {
            Some(ty) => parser.literal(ty),
            None => Err(parser
                .error_at(parser.mark(), format!("this argument is one too many: `{name}` takes {}", inputs.len()))),
        })?;
    parser.expect_end()?;
    let results = run(name, arguments.clone())?;
    let mut buffers = String::new();
    for (index, argument) in arguments.iter().enumerate() {
        if shows_buffers && matches!(argument, Datum::Object(_)) {
            buffers += &format!("%arg{index} = {argument}\n");
        }
    }
    let outputs = exits.iter().find(|types| types.iter().zip(&results).all(|(ty, datum)| ty.holds(datum)));
    if outputs.is_none() && !exits.is_empty() {
        let message = "a result is not a value of its type, so some statement's meaning is wrong; try --check-rules";
        return Err(parser.error_at(start, message));
    }
    let shown: Vec<String> = results
        .iter()
        .zip(outputs.into_iter().flatten().chain(std::iter::repeat(&Type::INDEX)))
        .map(|(datum, ty)| show(datum, ty))
        .collect();
    Ok(if let [only] = &shown[..] { format!("{only}\n") } else { format!("({})\n", shown.join(", ")) } + &buffers)
}
