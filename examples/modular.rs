//! Arithmetic modulo a number that is part of the type, as in `!mod.int<7>`. It has constants of its own type, a
//! statement with a region, a rewrite that inlines that region, and a cost model under which a sum beats a product.
//!
//! It has no lowering rule, and still runs as machine code.
//!
//! Run it with `cargo run --example modular`,
//! or with `cargo run -p kirin-jit-tests --example modular_jit` for the JIT too.

#![allow(unexpected_cfgs, reason = "only one of the two packages that build this has the feature `jit`")]

use std::fmt;

use kirin_fold::prelude::*;

#[dialect(
    name = "mod",
    statements(Literal, Add, Mul, Neg, UnlessZero, Yield),
    types(Modulus),
    folders(ADD, MUL, NEG),
    rewrites(UNLESS_ZERO)
)]
struct Modular;

/// `!mod.int<7>`: the numbers from 0 to 6.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Modulus(u32);

impl fmt::Display for Modulus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.0)
    }
}

impl CustomType for Modulus {
    const NAME: &'static str = "mod.int";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        let start = parser.mark();
        match parser.list("<", ">", Parser::integer)?[..] {
            [modulus] if modulus >= 2 => Ok(Self(modulus)),
            _ => Err(parser.error_at(start, "expected one modulus of at least 2")),
        }
    }

    fn storage(&self) -> Option<Type> {
        Some(Type::int(64))
    }

    fn holds(&self, datum: &Datum) -> bool {
        matches!(datum, Datum::Int(int) if int.width() == 64 && int.is_below(self.0))
    }

    fn samples() -> Vec<Self> {
        vec![Self(2), Self(6), Self(7)]
    }

    fn sample_values(&self) -> Vec<Datum> {
        (0..self.0.min(8)).map(|number| Int::new(64, number.into()).into()).collect()
    }
}

impl Modulus {
    fn as_int(self) -> Int {
        Int::new(64, self.0.into())
    }

    /// A modulus has 32 bits, so no sum or product has wrapped around.
    fn reduce(self, number: Int) -> Option<Int> {
        let (_, remainder) = number.div_rem(&self.as_int(), UNSIGNED)?;
        Some(remainder)
    }
}

#[derive(Statement)]
#[statement(name = "constant", constant, format = "$value")]
struct Literal {
    #[attribute]
    value: Constant,
    #[result(Modulus = value.ty())]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, commutative, format = "$lhs, $rhs : type($result)")]
#[statement(meaning = |ResultType(ty): ResultType<Modulus>, a: Int, b: Int| ty.reduce(a + b))]
struct Add {
    #[operand(T: Modulus)]
    lhs: Value,
    #[operand(T)]
    rhs: Value,
    #[result(T)]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, commutative, format = "$lhs, $rhs : type($result)")]
#[statement(meaning = |ResultType(ty): ResultType<Modulus>, a: Int, b: Int| ty.reduce(a * b))]
struct Mul {
    #[operand(T: Modulus)]
    lhs: Value,
    #[operand(T)]
    rhs: Value,
    #[result(T)]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, format = "$input : type($result)")]
#[statement(meaning = |ResultType(ty): ResultType<Modulus>, a: Int| ty.reduce(ty.as_int() - a))]
struct Neg {
    #[operand(T: Modulus)]
    input: Value,
    #[result(T)]
    result: Value,
}

/// Gives zero if `guard` is zero, and otherwise what `body` yields.
#[derive(Statement)]
#[statement(pure_if_regions_are, format = "$guard : type($result) $body")]
#[statement(traits(traits::SingleBlock), implements(Control))]
struct UnlessZero {
    #[operand(T: Modulus)]
    guard: Value,
    #[result(T)]
    result: Value,
    #[region(takes(), yields(result))]
    body: Region,
}

impl Control for UnlessZero {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let guard: Int = frame.decide(self.guard)?;
        if guard.is_zero() {
            frame.set_datum(self.result, guard.into());
            return Ok(Flow::Next);
        }
        frame.run_one_region(|_| Ok(self.body))
    }
}

#[derive(Statement)]
#[statement(pure, terminator, format = "$value : type($value)", traits(traits::Yield), parents(UnlessZero))]
struct Yield {
    #[operand(Modulus)]
    value: Value,
}

static ADD: StaticFolder<Add> = folder![
    #[rule(name = "zero", exact)]
    |x, Zero| x,
    #[rule(name = "inverse")]
    |x, Neg(x)| x.number(0),
    // a * b + a * d = a * (b + d)
    #[rule(name = "factor", exact, explore)]
    |Mul(a, b), Mul(a, d)| Mul::new(a, Add::new(b, d)),
];

static MUL: StaticFolder<Mul> = folder![
    #[rule(name = "one", exact)]
    |x, One| x,
    #[rule(name = "zero")]
    |_, zero @ Zero| zero,
    #[rule(name = "double", exact, explore)]
    |x, Splat(n)| if n == 2 {
        Add::new(x, x)
    },
];

static NEG: StaticFolder<Neg> = folder![
    #[rule(name = "twice", exact)]
    |Neg(x)| x,
];

// If the guard is a constant, the statement is that zero, or else its body.
static UNLESS_ZERO: Rewrites<UnlessZero> = Rewrites::new(&[Rewrite::new("decided", |this, ir| {
    let Some(guard) = ir.constant(this.guard).and_then(Constant::splat::<Int>) else { return Ok(()) };
    if guard.is_zero() {
        return ir.replace_with_values(&[this.guard]);
    }
    let Some(block) = ir.entry_block(this.body) else { return Ok(()) };
    let yielded = ir.inline(block, &[])?;
    ir.replace_with_values(&yielded)
})]);

fn cost(candidate: &Candidate<'_>) -> u64 {
    if candidate.cast::<Mul>().is_some() { 10 } else { 1 }
}

/// `4 * x + 5 * x`, which is `x + x` modulo 7.
const PROGRAM: &str = "
func.func @f(%x: !mod.int<7>) -> !mod.int<7> {
  %three = mod.constant 3 : !mod.int<7>
  %four = mod.neg %three : !mod.int<7>
  %result = mod.unless_zero %four : !mod.int<7> {
    %five = mod.constant 5 : !mod.int<7>
    %a = mod.mul %x, %four : !mod.int<7>
    %b = mod.mul %five, %x : !mod.int<7>
    %sum = mod.add %a, %b : !mod.int<7>
    mod.yield %sum : !mod.int<7>
  }
  return %result : !mod.int<7>
}";

fn before_and_after() -> Result<[Ir; 2], Error> {
    let group = kirin_dialects::all().with::<Modular>();
    let before = Ir::parse(&group, PROGRAM)?;
    let mut after = Ir::parse(&group, PROGRAM)?;
    Optimizer::new(&group).with_cost_model(cost).run(Pass::Saturate, &mut after)?;
    Ok([before, after])
}

fn run(ir: &Ir, x: i128) -> Result<Datum, Error> {
    Ok(Interpreter::new(ir).call("f", [Datum::from(Int::new(64, x))])?.remove(0))
}

#[cfg(feature = "jit")]
fn run_compiled(ir: &Ir, x: u64) -> Result<u64, Error> {
    Ok(kirin_jit::Jit::new(ir)?.function::<fn(u64) -> u64>("f")?.call(x)?)
}

fn main() -> Result<(), Error> {
    for ir in before_and_after()? {
        println!("// f(6) = {}\n{ir}", run(&ir, 6)?);
        println!("{}", kirin_native::to_llvm(&ir)?);
        #[cfg(feature = "jit")]
        println!("// compiled, f(6) = {}\n", run_compiled(&ir, 6)?);
    }
    Ok(())
}

#[test]
fn becomes_one_sum_with_the_same_results() {
    kirin_fold::check::<Modular>().unwrap();
    let [before, after] = before_and_after().unwrap();
    let text = after.to_string();
    assert!(text.contains("mod.add %arg0, %arg0") && text.matches("= mod.").count() == 1, "{text}");
    for x in 0..7 {
        let double = Datum::from(Int::new(64, 2 * x % 7));
        assert_eq!([run(&before, x).unwrap(), run(&after, x).unwrap()], [double.clone(), double]);
    }
}

#[test]
fn runs_natively_with_no_lowering_rule() {
    for ir in before_and_after().unwrap() {
        assert!(kirin_native::to_llvm(&ir).unwrap().contains("urem i64"));
        #[cfg(feature = "jit")]
        for x in 0..7 {
            assert_eq!(run_compiled(&ir, x).unwrap(), 2 * x % 7);
        }
    }
}

#[test]
fn a_constant_must_be_below_its_modulus() {
    let group = Group::new().with::<Modular>();
    Ir::parse(&group, "%six = mod.constant 6 : !mod.int<7>").unwrap();
    let error = Ir::parse(&group, "%seven = mod.constant 7 : !mod.int<7>").unwrap_err();
    assert!(error.message().ends_with("its value is not one of type `!mod.int<7>`"), "{error}");
}

#[test]
fn an_operand_must_be_modular() {
    let text = "func.func @f(%x: i8) { %y = mod.neg %x : i8  return }";
    let error = Ir::parse(&kirin_dialects::all().with::<Modular>(), text).unwrap_err();
    assert_eq!(error.message(), "`mod.neg`: operand `input` must be `!mod.int`, but is `i8`");
}
