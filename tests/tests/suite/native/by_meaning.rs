//! Lowering by meaning.

use kirin_core::meaning::{FaultKind, Variadic};
use kirin_dialects::arith::ShLI;
use kirin_dialects::by_meaning::{self, ByMeaning};
use kirin_fold::prelude::*;
use kirin_fold::{Conversion, Lowerings};
use kirin_prove::Validator;
use kirin_tests::random::cases;
use kirin_tests::{assert_round_trip, count, group, parse_in};

#[dialect(
    name = "t",
    statements(Sum, Scale, Checked, Double, Unwrap, Escapes, Formats, Loops, Peeks, Prints, Repeat, Yield),
    types(Celsius),
    tables(OWN)
)]
struct Test;

/// Stored as an `f32`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Celsius;

impl std::fmt::Display for Celsius {
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Ok(())
    }
}

impl CustomType for Celsius {
    const NAME: &'static str = "t.celsius";

    fn parse(_: &mut Parser<'_>) -> Result<Self, Error> {
        Ok(Self)
    }

    fn storage(&self) -> Option<Type> {
        Some(kirin_core::FloatFormat::F32.into())
    }
}

#[derive(Statement)]
#[statement(pure, elementwise, format = "$inputs : type($result)")]
#[statement(meaning = |inputs: Variadic<Int>| inputs.0.into_iter().reduce(|a, b| a.checked_add(&b, SIGNED).unwrap_or(a)))]
struct Sum {
    #[operand(T: IntLike, at_least = 1)]
    inputs: Vec<Value>,
    #[result(T)]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, format = "$input by $factor : type($result)")]
#[statement(meaning = |this: &Self, x: Float| x * Float::new(x.format(), this.factor as f64))]
struct Scale {
    #[operand(T: Celsius)]
    input: Value,
    #[attribute]
    factor: i64,
    #[result(T)]
    result: Value,
}

macro_rules! unary {
    ($name:ident, $($keys:tt)*) => {
        #[derive(Statement)]
        #[statement(format = "$input : type($input)", $($keys)*)]
        struct $name {
            #[operand(T: IntLike)]
            input: Value,
            #[result(T)]
            result: Value,
        }
    };
}

unary!(
    Checked,
    elementwise,
    meaning =
        |x: Int| x.like(100).div_rem(&x, SIGNED).map(|(quotient, _)| quotient).ok_or(Fault::raised("no quotient"))
);
unary!(Double, pure, meaning = |x: Int| &x + &x);
unary!(Unwrap, pure, meaning = |x: Int| x.like([3, 1, 4, 1][(&x & x.like(3)).below(4).unwrap() as usize]));
const ESCAPING_LINE: u32 = line!() + 1;
unary!(Escapes, pure, meaning = |x: Int| Some(x.like(x.to_i128()? / 3)));
unary!(Formats, meaning = |x: Int| if x.is_zero() { Ok(x) } else { Err(Fault::raised(format!("{x}"))) });
unary!(Loops, pure, meaning = odd_part);
unary!(Peeks, pure, meaning = |x: Option<Int>| x.unwrap_or(Int::zero(8)));
unary!(Prints, meaning = |x: Int| x);

fn odd_part(mut x: Int) -> Int {
    while !x.is_zero() && (&x & x.like(1)).is_zero() {
        x = x.shift_right_unsigned(1);
    }
    x
}

static DOUBLE: StaticFolder<Double> = folder![|x| if x.width() == 8 {
    ShLI::new(x, x.number(1))
}];
static OWN: Lowerings = Lowerings(&RuleSet::new("t", &[&DOUBLE]));

/// Applies its body to `start` until that gives 100 or more.
#[derive(Statement)]
#[statement(format = "$start : type($start) $body", implements(Control), traits(traits::SingleBlock))]
struct Repeat {
    #[operand(T: Integer)]
    start: Value,
    #[result(T)]
    result: Value,
    #[region(takes(start), yields(result))]
    body: Region,
}

impl Control for Repeat {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let current: Int =
            frame.decide(frame.yielded().and_then(|last| last.operands().next()).unwrap_or(self.start))?;
        if current.is_zero() {
            return Err(Fault::raised("it would never end"));
        }
        if !current.is_below(100) {
            frame.set_datum(self.result, current.into());
            return Ok(Flow::Next);
        }
        let ir = frame.stmt().ir();
        frame.set_datum(ir.arguments(ir.entry_block(self.body).unwrap()).next().unwrap(), current.into());
        Ok(Flow::Enter(self.body))
    }
}

#[derive(Statement)]
#[statement(pure, terminator, format = "$value : type($value)", traits(traits::Yield))]
struct Yield {
    #[operand]
    value: Value,
}

fn lowered_by(conversion: &Conversion, ir: &Ir) -> Result<Ir, Error> {
    let mut lowered = ir.clone();
    conversion.apply(&Optimizer::new(ir.group()), &mut lowered)?;
    assert_round_trip(&lowered);
    Ok(lowered)
}

/// A function of one `%x` that returns `%r`, before and after it is lowered.
fn lower(ty: &str, body: &str) -> (Ir, Result<Ir, Error>) {
    let ir =
        parse_in(&group().with::<Test>(), &format!("func.func @f(%x: {ty}) -> {ty} {{\n{body}\nreturn %r : {ty} }}"));
    let lowered = lowered_by(&by_meaning::lower(), &ir);
    (ir, lowered)
}

/// Lowers a function of an `i8`, and compares it on every input.
fn lower_exactly(body: &str) -> Ir {
    let (ir, lowered) = lower("i8", body);
    let lowered = lowered.unwrap();
    assert!(!lowered.to_string().contains(" t."), "{lowered}");
    for x in 0..256 {
        match [&ir, &lowered].map(|ir| Interpreter::new(ir).call("f", [Int::new(8, x).into()])) {
            [Err(before), Err(after)] => {
                assert_eq!(after.fault().kind(), FaultKind::Raised);
                assert!(
                    after.fault().message().contains(before.fault().message())
                        && after.trace()[0].line_and_column() == before.trace()[0].line_and_column(),
                    "{after}"
                );
            }
            [before, after] => assert_eq!(before.unwrap(), after.unwrap(), "{x} in\n{lowered}"),
        }
    }
    lowered
}

fn assert_proved(before: &Ir, after: &Ir) {
    for refinement in Validator::new().run(before, after) {
        assert!(
            refinement.to_string().ends_with(" proved") && !refinement.to_string().contains("not proved"),
            "{refinement}\n{before}{after}"
        );
    }
}

#[test]
fn variadic_and_elementwise_statements() {
    lower_exactly("%y = t.double %x : i8  %r = t.sum %x, %y, %x : i8");
    let (ir, lowered) = lower("vector<2xi4>", "%r = t.sum %x, %x, %x : vector<2xi4>");
    let lowered = lowered.unwrap();
    for x in 0..16 {
        let lanes = Datum::from_lanes(vec![2], vec![Int::new(4, x).into(), Int::new(4, 3).into()]);
        let [before, after] = [&ir, &lowered].map(|ir| Interpreter::new(ir).call("f", [lanes.clone()]).unwrap());
        assert_eq!(before, after);
    }
}

#[test]
fn a_raised_fault_becomes_an_assertion() {
    assert_eq!(count(&lower_exactly("%r = t.checked %x : i8"), "cf.assert"), 1);
    let lowered = lower("vector<2x2xi8>", "%r = t.checked %x : vector<2x2xi8>").1.unwrap();
    let lanes = |lanes: [i128; 4]| Datum::from_lanes(vec![2, 2], lanes.map(|lane| Int::new(8, lane).into()).into());
    let run = |given| Interpreter::new(&lowered).call("f", [lanes(given)]);
    assert_eq!(run([1, 2, 4, 5]).unwrap(), [lanes([100, 50, 25, 20])]);
    assert_eq!(run([1, 2, 0, 5]).unwrap_err().fault().kind(), FaultKind::Raised);
}

#[test]
fn a_path_that_no_input_takes_is_not_run() {
    lower_exactly("%r = t.unwrap %x : i8");
}

#[test]
fn a_type_becomes_its_storage_in_signatures_loops_and_buffers() {
    let body = "%m = memref.alloca() : memref<!t.celsius>
      %y = affine.for %i = 0 to 3 iter_args(%t = %x) -> !t.celsius {
        %u = t.scale %t by 2 : !t.celsius
        affine.yield %u : !t.celsius
      }
      memref.store %y, %m[] : memref<!t.celsius>
      %r = memref.load %m[] : memref<!t.celsius>";
    let lowered = lower("!t.celsius", body).1.unwrap();
    assert!(!lowered.to_string().contains("t.celsius"), "{lowered}");
    let [argument, result] = [1.5, 12.0].map(|number| Datum::from(Float::new(kirin_core::FloatFormat::F32, number)));
    assert_eq!(Interpreter::new(&lowered).call("f", [argument]).unwrap(), [result]);
}

#[test]
fn a_dialects_own_rule_wins_where_it_answers() {
    assert_eq!(count(&lower_exactly("%r = t.double %x : i8"), "arith.shli"), 1);
    assert_eq!(count(&lower("i16", "%r = t.double %x : i16").1.unwrap(), "arith.addi"), 1);
}

#[test]
fn control_becomes_branches() {
    let lowered = lower_exactly(
        "%r = t.repeat %x : i8 { ^body(%y: i8): %z = t.sum %y, %y : i8  %w = t.double %z : i8  t.yield %w : i8 }",
    );
    assert!(count(&lowered, "cf.cond_br") > 0, "{lowered}");
}

#[test]
fn what_cannot_be_traced_names_its_line_and_the_fix() {
    for (name, what, fix) in [
        ("escapes", format!("takes a plain number at {}:{ESCAPING_LINE}", file!()), "`div_rem`"),
        ("formats", "formats a number".into(), "a fixed message"),
        ("loops", "more than 4096 paths".into(), "`cttz`"),
        ("peeks", "tells poison from a value".into(), "`AnyValue`"),
        ("prints", "is not `pure`".into(), "a lowering rule"),
    ] {
        let error = lower("i8", &format!("%r = t.{name} %x : i8")).1.unwrap_err();
        assert_eq!(error.location().line_and_column().map(|(line, _)| line), Some(2));
        for part in [&format!("its meaning, at {}:", file!()), &what, fix] {
            assert!(error.to_string().contains(part), "no `{part}` in\n{error}");
        }
    }
}

/// `arith` and `math` have meanings of every sort, so they are lowered to themselves here, once.
#[test]
fn each_standard_statement_keeps_its_results() {
    static NO_RULES: RuleSet = RuleSet::new("again", &[]);
    let again = Conversion::new(&NO_RULES, "").with_illegal_if(|stmt| stmt.attribute::<Attr>("test.lower").is_some());
    let again = ByMeaning::default().complete(again);
    let mut rng = fastrand::Rng::with_seed(0);
    for case in
        cases::statements().into_iter().filter(|case| !case.text.contains("a routine") && !case.text.contains("powi"))
    {
        let ir = Ir::parse(&group(), &case.text).unwrap();
        let mut marked = ir.clone();
        for body in marked.nested_mut() {
            let first = body.root().children().next().unwrap().id();
            body.set_attribute(first, "test.lower", Some(Attr::Unit)).unwrap();
        }
        let lowered = lowered_by(&again, &marked).unwrap_or_else(|error| panic!("{error}\n{}", case.text));
        for mut arguments in case.calls.clone() {
            if let Some(argument) = arguments.get_mut(rng.usize(..8)) {
                *argument = Datum::Poison;
            }
            let Ok(expected) = Interpreter::new(&ir).call("f", arguments.clone()) else { continue };
            let actual = Interpreter::new(&lowered).call("f", arguments.clone());
            assert!(
                actual.as_ref().is_ok_and(|actual| case.agrees(&expected, actual)),
                "{arguments:?} gives {actual:?}, not {expected:?}\n{ir}{lowered}"
            );
        }
    }
}

#[test]
fn the_validator_proves_bit_lowered() {
    let mut text = String::new();
    for (number, ty) in ["i1", "i8", "i32", "f32"].into_iter().enumerate() {
        for (position, statement) in [
            "and %x, %y",
            "or %x, %y",
            "xor %x, %y",
            "select %c, %x, %y",
            "shl %x, %n",
            "shr %x, %n",
            "shl %x:%y, %n",
            "shr %x:%y, %n",
        ]
        .into_iter()
        .enumerate()
        {
            text += &format!(
                "func.func @f{number}_{position}(%c: i1, %x: {ty}, %y: {ty}, %n: index) -> {ty} {{ %r = bit.{statement} : {ty}  return %r : {ty} }}\n"
            );
        }
    }
    for name in ["count", "clz", "ctz"] {
        text += &format!("func.func @{name}(%x: i32) -> index {{ %r = bit.{name} %x : i32  return %r : index }}\n");
    }
    let ir = Ir::parse(&group(), &text).unwrap();
    for conversion in [by_meaning::lower(), kirin_dialects::bit::convert_to_arith()] {
        assert_proved(&ir, &lowered_by(&conversion, &ir).unwrap());
    }
}
