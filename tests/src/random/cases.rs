//! Functions of numbers with arguments for them, on which a back end or a lowering must agree with the interpreter.

use fastrand::Rng;
use kirin_core::prelude::*;
use kirin_core::{FloatFormat, Source};

use super::{FLOAT_PREDICATES, Generator, PREDICATES, int, views};

/// A module with a function `@f`, and the arguments of some calls.
pub struct Case {
    /// The module.
    pub text: String,
    /// The calls.
    pub calls: Vec<Vec<Datum>>,
}

impl Case {
    /// Whether `actual` may stand for `expected`. Which NaN a statement gives is open, and so is the zero that `minnumf` gives.
    pub fn agrees(&self, expected: &[Datum], actual: &[Datum]) -> bool {
        let lane_agrees = |expected: &Datum, actual: &Datum| match (expected, actual) {
            (Datum::Float(a), Datum::Float(b)) if a.is_nan() => b.is_nan(),
            (Datum::Float(a), Datum::Float(b)) if a.is_zero() && self.text.contains("numf") => b.is_zero(),
            _ => actual.refines(expected),
        };
        let value_agrees = |(expected, actual): (&Datum, &Datum)| {
            (0..expected.lanes().len().max(actual.lanes().len()))
                .all(|index| lane_agrees(expected.lane(index), actual.lane(index)))
        };
        expected.len() == actual.len() && expected.iter().zip(actual).all(value_agrees)
    }
}

fn float(rng: &mut Rng, format: FloatFormat) -> Float {
    const EDGES: [f64; 14] = [
        0.0,
        1.0,
        0.5,
        2.5,
        3.5,
        127.9,
        128.0,
        255.5,
        1e-40,
        1e-6,
        2147483648.0,
        9223372036854775808.0,
        f64::INFINITY,
        f64::NAN,
    ];
    let magnitude = match rng.u8(..4) {
        0 => Float::new(format, rng.f64() * 10.0) / Float::new(format, 3.0),
        // These lie halfway between two values of a narrower format.
        1 => Float::new(format, 1.0 + f64::from(rng.u8(..4)) / 2f64.powi([8, 11, 24][rng.usize(..3)])),
        _ => Float::new(format, EDGES[rng.usize(..EDGES.len())]),
    };
    if rng.bool() { -magnitude } else { magnitude }
}

fn value(rng: &mut Rng, ty: &Type) -> Datum {
    if let Some((shape, count)) = ty.static_shape().zip(ty.lane_count()).filter(|_| ty.is_shaped()) {
        return Datum::from_lanes(shape, (0..count).map(|_| value(rng, ty.element())).collect());
    }
    match ty.float_format() {
        Some(format) => float(rng, format).into(),
        None => int(rng, ty.int_width().unwrap()).into(),
    }
}

/// A function of `%a`, `%b` and `%c`, which returns the `%r` of `body`.
fn case(rng: &mut Rng, inputs: &[&str], result: &str, body: &str) -> Case {
    let parameters = Vec::from_iter(inputs.iter().zip(["%a", "%b", "%c"]).map(|(ty, name)| format!("{name}: {ty}")));
    let text = format!("func.func @f({}) -> {result} {{\n  {body}\n  return %r : {result}\n}}", parameters.join(", "));
    let parse = |text: &&str| Parser::new(&Group::new(), &Source::new("type", *text), ..).unwrap().ty().unwrap();
    let types: Vec<Type> = inputs.iter().map(parse).collect();
    Case { text, calls: (0..16).map(|_| types.iter().map(|ty| value(rng, ty)).collect()).collect() }
}

/// `ty` with lanes of type `element`.
fn with_element(ty: &str, element: &str) -> String {
    match ty.rsplit_once('x').filter(|_| ty.starts_with("vector")) {
        Some((shape, _)) => format!("{shape}x{element}>"),
        None => element.into(),
    }
}

/// Each statement of `arith`, `math`, `index` and `bit` that has a meaning, at many types.
pub fn statements() -> Vec<Case> {
    let rng = &mut Rng::with_seed(1);
    let mut cases = Vec::new();
    for ty in ["i1", "i7", "i8", "i32", "i33", "i64", "i100", "i128", "i200", "vector<3xi16>", "vector<2x2xi5>"] {
        integer_statements(rng, ty, &mut cases);
    }
    for ty in ["f16", "bf16", "f32", "f64", "f80", "f128", "vector<3xf32>", "vector<2x2xf64>"] {
        float_statements(rng, ty, &mut cases);
    }
    let index = "index";
    for name in
        "add sub mul and or xor divs divu ceildivs ceildivu floordivs rems remu maxs maxu mins minu shl shrs shru"
            .split(' ')
    {
        cases.push(case(rng, &[index, index], index, &format!("%r = index.{name} %a, %b")));
    }
    cases.push(case(rng, &[index, index], "i1", "%r = index.cmp slt(%a, %b)"));
    cases.push(case(rng, &[], index, "%r = index.sizeof"));
    for (name, ty) in [("casts", "i8"), ("castu", "i8"), ("casts", "i100"), ("castu", "i64")] {
        cases.push(case(rng, &[index], ty, &format!("%r = index.{name} %a : index to {ty}")));
        cases.push(case(rng, &[ty], index, &format!("%r = index.{name} %a : {ty} to index")));
    }
    cases
}

fn integer_statements(rng: &mut Rng, ty: &str, cases: &mut Vec<Case>) {
    let [bit, index, wide, double] = ["i1", "index", "i256", "f64"].map(|element| with_element(ty, element));
    let mut add = |inputs: &[&str], result: &str, body: String| cases.push(case(rng, inputs, result, &body));
    let arith = "addi subi muli divui divsi remui remsi ceildivui ceildivsi floordivsi andi ori xori shli shrui shrsi minsi maxsi minui maxui";
    for name in arith
        .split(' ')
        .map(|name| format!("arith.{name}"))
        .chain(["math.ipowi", "bit.and", "bit.or", "bit.xor"].map(String::from))
    {
        add(&[ty, ty], ty, format!("%r = {name} %a, %b : {ty}"));
    }
    for flagged in [
        "addi %a, %b overflow<nsw>",
        "muli %a, %b overflow<nsw, nuw>",
        "shli %a, %b overflow<nuw>",
        "divsi %a, %b exact",
    ] {
        add(&[ty, ty], ty, format!("%r = arith.{flagged} : {ty}"));
    }
    for name in ["mulsi", "mului"] {
        add(&[ty, ty], ty, format!("%low, %r = arith.{name}_extended %a, %b : {ty}"));
    }
    add(&[ty, ty], &bit, format!("%sum, %r = arith.addui_extended %a, %b : {ty}, {bit}"));
    for predicate in PREDICATES {
        add(&[ty, ty], &bit, format!("%r = arith.cmpi {predicate}, %a, %b : {ty}"));
    }
    for name in ["absi", "ctlz", "cttz", "ctpop"] {
        add(&[ty], ty, format!("%r = math.{name} %a : {ty}"));
    }
    for name in ["count", "clz", "ctz"] {
        add(&[ty], &index, format!("%r = bit.{name} %a : {ty}"));
    }
    for (name, to) in [
        ("extui", &wide),
        ("extsi", &wide),
        ("index_cast", &index),
        ("index_castui", &index),
        ("sitofp", &double),
        ("uitofp", &double),
    ] {
        add(&[ty], to, format!("%r = arith.{name} %a : {ty} to {to}"));
    }
    for (name, from) in [("trunci", &wide), ("index_cast", &index), ("fptosi", &double), ("fptoui", &double)] {
        add(&[from], ty, format!("%r = arith.{name} %a : {from} to {ty}"));
    }
    add(&["i1", ty, ty], ty, format!("%r = arith.select %a, %b, %c : {ty}"));
    add(&[&bit, ty, ty], ty, format!("%r = bit.select %a, %b, %c : {bit}, {ty}"));
    for name in ["shl", "shr"] {
        add(&[ty, "index"], ty, format!("%r = bit.{name} %a, %b : {ty}"));
        add(&[ty, ty, "index"], ty, format!("%r = bit.{name} %a:%b, %c : {ty}"));
    }
}

fn float_statements(rng: &mut Rng, ty: &str, cases: &mut Vec<Case>) {
    let [bit, word, half, single, quad] = ["i1", "i32", "f16", "f32", "f128"].map(|element| with_element(ty, element));
    let mut add = |inputs: &[&str], result: &str, body: String| cases.push(case(rng, inputs, result, &body));
    for name in "addf subf mulf divf remf maximumf minimumf maxnumf minnumf".split(' ') {
        add(&[ty, ty], ty, format!("%r = arith.{name} %a, %b : {ty}"));
    }
    add(&[ty, ty], ty, format!("%r = arith.addf %a, %b fastmath<nnan,ninf> : {ty}"));
    add(&[ty], ty, format!("%r = arith.negf %a : {ty}"));
    for predicate in FLOAT_PREDICATES {
        add(&[ty, ty], &bit, format!("%r = arith.cmpf {predicate}, %a, %b : {ty}"));
    }
    for name in "absf ceil floor round roundeven trunc".split(' ') {
        add(&[ty], ty, format!("%r = math.{name} %a : {ty}"));
    }
    for name in "isfinite isinf isnan isnormal".split(' ') {
        add(&[ty], &bit, format!("%r = math.{name} %a : {ty}"));
    }
    add(&[ty, ty], ty, format!("%r = math.copysign %a, %b : {ty}"));
    add(&[ty, ty, ty], ty, format!("%r = math.fma %a, %b, %c : {ty}"));
    add(&[ty, ty, ty], ty, format!("%r = math.clampf %a to [%b, %c] : {ty}"));
    add(&[ty, &word], ty, format!("%r = math.fpowi %a, %b : {ty}, {word}"));
    for name in ["fptosi", "fptoui"] {
        add(&[ty], &word, format!("%r = arith.{name} %a : {ty} to {word}"));
    }
    add(&[&word], ty, format!("%r = arith.sitofp %a : {word} to {ty}"));
    if !ty.contains("f128") {
        add(&[ty], &quad, format!("%r = arith.extf %a : {ty} to {quad}"));
    }
    if !ty.contains("f16") {
        let narrow = if ty.contains("f32") { &half } else { &single };
        for mode in ["", "to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"] {
            add(&[ty], narrow, format!("%r = arith.truncf %a {mode} : {ty} to {narrow}"));
        }
    }
    if !ty.contains("f80") && !ty.contains("f128") {
        let routines = "sqrt rsqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc";
        for name in routines.split(' ') {
            add(&[ty], ty, format!("%r = math.{name} %a : {ty} // a routine"));
        }
        for name in ["powf", "atan2"] {
            add(&[ty, ty], ty, format!("%r = math.{name} %a, %b : {ty} // a routine"));
        }
        add(&[ty], ty, format!("%sine, %r = math.sincos %a : {ty} // a routine"));
    }
}

/// A random program, which logs with `effect.log`.
pub fn program(seed: u64) -> Case {
    let mut generator = Generator::new(seed);
    let text = generator.function(6 + seed as usize % 50);
    Case { text, calls: (0..8).map(|_| generator.arguments()).collect() }
}

/// A random chain of views, of a buffer whose cells hold their addresses.
pub fn chain_of_views(seed: u64) -> Case {
    let views::Chain { text, results } = views::chain(seed);
    let buffer = format!("memref<{}xi32>", views::CELLS);
    let types = vec!["index"; results.len()].join(", ");
    let names = Vec::from_iter((0..results.len()).map(|position| format!("%r{position}"))).join(", ");
    let text = format!(
        "{}
        func.func @f(%zero: index) -> ({types}) {{
          %buffer = memref.alloca() : {buffer}
          affine.for %address = 0 to {} {{
            %cell = arith.index_cast %address : index to i32
            memref.store %cell, %buffer[%address] : {buffer}
          }}
          {names} = call @chain(%buffer, %zero) : ({buffer}, index) -> ({types})
          return {names} : {types}
        }}",
        text.replace("@f(", "@chain("),
        views::CELLS
    );
    Case { text, calls: vec![vec![Int::zero(64).into()]] }
}

/// Programs on buffers, globals and function values. Each takes one index.
pub fn memory_programs() -> Vec<Case> {
    let calls = || (0..5).map(|number| vec![Int::new(64, number).into()]).collect();
    include_str!("memory.mlir").split("// -----").map(|text| Case { text: text.into(), calls: calls() }).collect()
}
