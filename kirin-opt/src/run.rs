//! `--run` and `--input`: call functions, in the interpreter or the JIT.

use std::io::Write;
use std::sync::Arc;

use kirin_core::interp::Interpreter;
use kirin_core::text::Parser;
use kirin_core::traits::{Callable, Return};
use kirin_core::{Datum, Error, Ir, Result, Source, StmtRef, Symbol, SymbolTable, Type, Values};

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
    let mut interpreter = Interpreter::new(ir).with_fuel(arguments.fuel.unwrap_or(u64::MAX));
    if let Some(depth) = arguments.max_depth.or(usual_depth) {
        interpreter = interpreter.with_max_depth(depth);
    }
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

/// The types that a function takes and gives.
struct Signature {
    inputs: Vec<Type>,
    /// The operand types of each of its returns.
    returns: Vec<Vec<Type>>,
}

impl Signature {
    /// `None` unless `function` is callable and has a body.
    fn of(function: StmtRef<'_>) -> Option<Self> {
        let ir = function.body();
        let entry = ir.entry_block(function.as_trait::<dyn Callable>()?.body())?;
        let types = |values: Values<'_>| values.map(|value| ir.ty(value).clone()).collect();
        let mut returns = Vec::new();
        for stmt in function.walk() {
            // The returns of a nested function are in another IR.
            if std::ptr::eq(stmt.ir(), ir) && stmt.has_trait::<Return>() {
                returns.push(types(stmt.operands()));
            }
        }
        Some(Self { inputs: types(ir.arguments(entry)), returns })
    }

    /// The types of a return that can have given `results`. They are empty if the function has no return.
    fn types_of(&self, results: &[Datum]) -> Option<&[Type]> {
        if self.returns.is_empty() {
            return Some(&[]);
        }
        let hold_results = |types: &[Type]| types.iter().zip(results).all(|(ty, datum)| ty.holds(datum));
        self.returns.iter().map(Vec::as_slice).find(|types| hold_results(types))
    }
}

/// Runs `call`, which is written `f(3, -4)`, and gives the results as a line.
pub fn call(ir: &mut Ir, call: &str, arguments: &Arguments, is_python: bool, log: &mut dyn Write) -> Result<String> {
    if is_python || python::is_python(ir) {
        if arguments.jit {
            return Err(Error::new("--jit cannot run Python, whose values have no static type; leave it out"));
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
    let Some(signature) = SymbolTable::new(ir.root()).get(&name).and_then(Signature::of) else {
        return Err(parser.error_at(start, format!("there is no function `{name}` with a body")));
    };
    let arguments = parse_arguments(&mut parser, &name, &signature.inputs)?;
    parser.expect_end()?;

    let results = run(name, arguments.clone())?;
    let Some(result_types) = signature.types_of(&results) else {
        let message = "a result is not a value of its type, so some statement's meaning or type rules are wrong; try --check-rules";
        return Err(parser.error_at(start, message));
    };
    let mut text = show_results(&results, result_types);
    for (index, argument) in arguments.iter().enumerate() {
        if shows_buffers && matches!(argument, Datum::Object(_)) {
            text += &format!("%arg{index} = {argument}\n");
        }
    }
    Ok(text)
}

/// Reads `(3, -4)`, as literals of the types `inputs`.
fn parse_arguments(parser: &mut Parser<'_>, function: &Symbol, inputs: &[Type]) -> Result<Vec<Datum>> {
    let mut types = inputs.iter();
    parser.list("(", ")", |parser| {
        let Some(ty) = types.next() else {
            let message = format!("this argument is one too many: `{function}` takes {}", inputs.len());
            return Err(parser.error_at(parser.mark(), message));
        };
        parser.literal(ty)
    })
}

/// A line with one result, or with a tuple of any other number. A result without a type is shown as an `index`.
fn show_results(results: &[Datum], types: &[Type]) -> String {
    let mut shown = Vec::new();
    for (position, result) in results.iter().enumerate() {
        shown.push(show(result, types.get(position).unwrap_or(&Type::INDEX)));
    }
    match &shown[..] {
        [only] => format!("{only}\n"),
        all => format!("({})\n", all.join(", ")),
    }
}
