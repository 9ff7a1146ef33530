//! LLVM judges the meanings: wherever ours gives a defined value, LLVM's constant folder must give the same.

use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;
use kirin_core::FloatFormat;
use kirin_core::interp::Interpreter;
use kirin_core::prelude::*;
use kirin_tests::parse;
use kirin_tests::random::{FLOAT_PREDICATES, PREDICATES, int};

/// A statement on `%a`, `%b` and `%c` that defines `%r`, and LLVM instructions that do the same.
struct Pair {
    inputs: Vec<Type>,
    result: Type,
    ours: String,
    theirs: String,
}

fn pair(inputs: &[&Type], result: &Type, ours: impl Into<String>, theirs: impl Into<String>) -> Pair {
    Pair {
        inputs: inputs.iter().map(|&ty| ty.clone()).collect(),
        result: result.clone(),
        ours: ours.into(),
        theirs: theirs.into(),
    }
}

/// `T` stands for the type, and `W` for one that holds any product or funnel.
fn integer_pairs(width: u32) -> Vec<Pair> {
    let (t, wide, index) = (&Type::int(width), &Type::int(2 * width + 64), &Type::INDEX);
    let binary = |name: &str, theirs: String| pair(&[t, t], t, format!("%r = {name} %a, %b : T"), theirs);
    let mut pairs = Vec::new();
    for (name, theirs) in [
        ("arith.addi", "add"),
        ("arith.subi", "sub"),
        ("arith.muli", "mul"),
        ("arith.divui", "udiv"),
        ("arith.divsi", "sdiv"),
        ("arith.remui", "urem"),
        ("arith.remsi", "srem"),
        ("arith.andi", "and"),
        ("arith.ori", "or"),
        ("arith.xori", "xor"),
        ("arith.shli", "shl"),
        ("arith.shrui", "lshr"),
        ("arith.shrsi", "ashr"),
        ("bit.and", "and"),
        ("bit.or", "or"),
        ("bit.xor", "xor"),
    ] {
        pairs.push(binary(name, format!("%r = {theirs} T %a, %b")));
    }
    for (name, theirs) in [("minsi", "smin"), ("maxsi", "smax"), ("minui", "umin"), ("maxui", "umax")] {
        pairs.push(binary(&format!("arith.{name}"), format!("%r = call T @llvm.{theirs}(T %a, T %b)")));
    }
    // A quotient is rounded up if the remainder has the divisor's sign, and down if it has the other.
    for (name, extend, test, step) in
        [("ceildivui", "zext", "sgt", "add"), ("ceildivsi", "sext", "sgt", "add"), ("floordivsi", "sext", "slt", "sub")]
    {
        let theirs = format!(
            "%x = {extend} T %a to W; %y = {extend} T %b to W; %q = sdiv W %x, %y; %m = srem W %x, %y; %s = mul W %m, %y; \
             %t = icmp {test} W %s, 0; %o = zext i1 %t to W; %w = {step} W %q, %o; %r = trunc W %w to T"
        );
        pairs.push(binary(&format!("arith.{name}"), theirs));
    }
    for (name, extend) in [("mului", "zext"), ("mulsi", "sext")] {
        let theirs = format!(
            "%x = {extend} T %a to W; %y = {extend} T %b to W; %p = mul W %x, %y; %h = lshr W %p, {width}; %r = trunc W %h to T"
        );
        pairs.push(pair(&[t, t], t, format!("%l, %r = arith.{name}_extended %a, %b : T"), theirs));
    }
    let overflows = |name: &str| {
        format!("%p = call {{T, i1}} @llvm.{name}.with.overflow(T %a, T %b); %r = extractvalue {{T, i1}} %p, 1")
    };
    pairs.push(pair(&[t, t], &Type::I1, "%s, %r = arith.addui_extended %a, %b : T, i1", overflows("uadd")));
    // Where a flag leaves a value defined, LLVM must see no overflow.
    for (name, (flag, sign)) in
        ["add", "sub", "mul"].into_iter().flat_map(|name| [(name, ("nsw", 's')), (name, ("nuw", 'u'))])
    {
        let ours = format!("%s = arith.{name}i %a, %b overflow<{flag}> : T %r = arith.cmpi ne, %s, %s : T");
        pairs.push(pair(&[t, t], &Type::I1, ours, overflows(&format!("{sign}{name}"))));
    }
    for predicate in PREDICATES {
        pairs.push(pair(
            &[t, t],
            &Type::I1,
            format!("%r = arith.cmpi {predicate}, %a, %b : T"),
            format!("%r = icmp {predicate} T %a, %b"),
        ));
    }
    for predicate in ["eq", "ne"] {
        pairs.push(pair(
            &[t, t],
            &Type::I1,
            format!("%r = bit.cmp {predicate} %a, %b : T"),
            format!("%r = icmp {predicate} T %a, %b"),
        ));
    }
    for dialect in ["arith", "bit"] {
        pairs.push(pair(
            &[&Type::I1, t, t],
            t,
            format!("%r = {dialect}.select %a, %b, %c : T"),
            "%r = select i1 %a, T %b, T %c",
        ));
    }
    for (name, cast, extend) in [("extui", "index_castui", "zext"), ("extsi", "index_cast", "sext")] {
        pairs.push(pair(&[t], wide, format!("%r = arith.{name} %a : T to W"), format!("%r = {extend} T %a to W")));
        pairs.push(pair(
            &[t],
            index,
            format!("%r = arith.{cast} %a : T to index"),
            format!("%w = {extend} T %a to W; %r = trunc W %w to i64"),
        ));
        pairs.push(pair(
            &[index],
            t,
            format!("%r = arith.{cast} %a : index to T"),
            format!("%w = {extend} i64 %a to W; %r = trunc W %w to T"),
        ));
    }
    pairs.push(pair(&[wide], t, "%r = arith.trunci %a : W to T", "%r = trunc W %a to T"));
    for (name, call) in [("count", "ctpop(T %a)"), ("clz", "ctlz(T %a, i1 false)"), ("ctz", "cttz(T %a, i1 false)")] {
        pairs.push(pair(
            &[t],
            index,
            format!("%r = bit.{name} %a : T"),
            format!("%n = call T @llvm.{call}; %w = zext T %n to W; %r = trunc W %w to i64"),
        ));
    }
    let funnel = format!(
        "%x = zext T %a to W; %y = zext T %b to W; %h = shl W %x, {width}; %j = or W %h, %y; %n = zext i64 %c to W; \
         %m = call W @llvm.umin(W %n, W {})",
        2 * width
    );
    pairs.push(pair(
        &[t, t, index],
        t,
        "%r = bit.shl %a:%b, %c : T",
        format!("{funnel}; %s = shl W %j, %m; %t = lshr W %s, {width}; %r = trunc W %t to T"),
    ));
    pairs.push(pair(
        &[t, t, index],
        t,
        "%r = bit.shr %a:%b, %c : T",
        format!("{funnel}; %s = lshr W %j, %m; %r = trunc W %s to T"),
    ));
    let spell = |text: &str| text.replace('T', &t.to_string()).replace('W', &wide.to_string());
    pairs.into_iter().map(|pair| Pair { ours: spell(&pair.ours), theirs: spell(&pair.theirs), ..pair }).collect()
}

fn float_pairs(format: FloatFormat) -> Vec<Pair> {
    let (t, mut pairs) = (&Type::from(format), Vec::new());
    let ours = llvm_type(t);
    let binary = |name: &str, theirs: String| pair(&[t, t], t, format!("%r = arith.{name}f %a, %b : {t}"), theirs);
    for name in ["add", "sub", "mul", "div", "rem"] {
        pairs.push(binary(name, format!("%r = f{name} {ours} %a, %b")));
    }
    for name in ["maximum", "minimum", "maxnum", "minnum"] {
        pairs.push(binary(name, format!("%r = call {ours} @llvm.{name}({ours} %a, {ours} %b)")));
    }
    pairs.push(pair(&[t], t, format!("%r = arith.negf %a : {t}"), format!("%r = fneg {ours} %a")));
    for name in FLOAT_PREDICATES {
        pairs.push(pair(
            &[t, t],
            &Type::I1,
            format!("%r = arith.cmpf {name}, %a, %b : {t}"),
            format!("%r = fcmp {name} {ours} %a, %b"),
        ));
    }
    let mut cast = |name: &str, theirs: &str, from: &Type, to: &Type| {
        let theirs = format!("%r = {theirs} {} %a to {}", llvm_type(from), llvm_type(to));
        pairs.push(pair(&[from], to, format!("%r = {name} %a : {from} to {to}"), theirs));
    };
    for wider in FloatFormat::ALL.iter().filter(|wider| wider.width() > format.width()).map(|&wider| Type::from(wider))
    {
        cast("arith.extf", "fpext", t, &wider);
        cast("arith.truncf", "fptrunc", &wider, t);
    }
    for int in [8, 32, 64, 200].map(Type::int) {
        for (name, from, to) in [("sitofp", &int, t), ("uitofp", &int, t), ("fptosi", t, &int), ("fptoui", t, &int)] {
            cast(&format!("arith.{name}"), name, from, to);
        }
    }
    cast("arith.bitcast", "bitcast", t, &Type::int(format.width()));
    cast("bit.cast", "bitcast", &Type::int(format.width()), t);
    pairs
}

fn llvm_type(ty: &Type) -> String {
    match ty.float_format() {
        Some(format) => ["half", "bfloat", "float", "double", "x86_fp80", "fp128"][format as usize].to_owned(),
        None => format!("i{}", ty.bit_width().unwrap()),
    }
}

fn input(rng: &mut Rng, ty: &Type, shift_range: u32) -> Datum {
    if let Some(format) = ty.float_format() {
        let edges = [0.0, -0.0, 1.0, -1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, f64::MAX, 5e-324, 6e-8, 65520.0];
        let (scale, third) = (Float::new(format, 2f64.powi(rng.i32(-30..70))), Float::new(format, 3.0));
        let ordinary = Float::new(format, rng.f64() - 0.4) / third * scale;
        return if rng.u8(..3) == 0 { Float::new(format, edges[rng.usize(..edges.len())]) } else { ordinary }.into();
    }
    if ty.is_index() && rng.bool() {
        return Int::new(64, rng.u32(..shift_range).into()).into();
    }
    int(rng, ty.bit_width().unwrap()).into()
}

/// An LLVM function that tells whether `pair` gives `expected` on `arguments`.
fn llvm_case(number: usize, pair: &Pair, arguments: &[Datum], expected: &Datum) -> String {
    let bits = |ty: &Type, datum: &Datum| format!("i{} {}", ty.bit_width().unwrap(), datum.to_bits().unwrap());
    let inputs = ["a", "b", "c"].iter().zip(&pair.inputs).zip(arguments);
    let inputs: String = inputs
        .map(|((name, ty), datum)| format!("%{name} = bitcast {} to {}\n", bits(ty, datum), llvm_type(ty)))
        .collect();
    let (ty, width) = (llvm_type(&pair.result), pair.result.bit_width().unwrap());
    let test = match expected {
        // Which NaN is left open.
        Datum::Float(nan) if nan.is_nan() => format!("%same = fcmp uno {ty} %r, %r"),
        _ => format!("%bits = bitcast {ty} %r to i{width}\n%same = icmp eq {}, %bits", bits(&pair.result, expected)),
    };
    format!("define i1 @case{number}() {{\n{inputs}{}\n{test}\nret i1 %same\n}}\n", pair.theirs.replace("; ", "\n"))
}

fn compare(pairs: impl IntoIterator<Item = Pair>) {
    let (mut rng, mut cases) = (Rng::with_seed(1), Vec::new());
    for pair in pairs {
        let parameters: Vec<String> =
            ["a", "b", "c"].iter().zip(&pair.inputs).map(|(name, ty)| format!("%{name}: {ty}")).collect();
        let ir = parse(&format!(
            "func.func @f({}) -> {1} {{ {2} return %r : {1} }}",
            parameters.join(", "),
            pair.result,
            pair.ours
        ));
        let before = cases.len();
        for _ in 0..60 {
            let arguments: Vec<Datum> =
                pair.inputs.iter().map(|ty| input(&mut rng, ty, 3 * pair.result.bit_width().unwrap())).collect();
            if let Ok([result]) = Interpreter::new(&ir).call("f", arguments.clone()).as_deref()
                && !result.is_poison()
            {
                cases.push(llvm_case(cases.len(), &pair, &arguments, result));
            }
        }
        assert!(cases.len() > before, "never defined: {}", pair.ours);
    }
    let mut llvm = Command::new("opt-22")
        .args(["-S", "-passes=instsimplify"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    llvm.stdin.take().unwrap().write_all(cases.concat().as_bytes()).unwrap();
    let folded = String::from_utf8(llvm.wait_with_output().unwrap().stdout).unwrap();
    let answers: Vec<&str> = folded.lines().filter_map(|line| line.trim().strip_prefix("ret i1 ")).collect();
    assert_eq!(answers.len(), cases.len());
    let wrong: Vec<&str> =
        cases.iter().zip(answers).filter(|(_, answer)| *answer != "true").map(|(case, _)| &case[..]).collect();
    assert!(wrong.is_empty(), "LLVM disagrees on {} cases:\n{}", wrong.len(), wrong[..wrong.len().min(5)].concat());
}

#[test]
#[ignore = "needs LLVM 22; .ci/check runs it"]
fn integer_meanings_are_llvms() {
    compare([1, 3, 8, 32, 64, 65, 128, 200].into_iter().flat_map(integer_pairs));
}

#[test]
#[ignore = "needs LLVM 22; .ci/check runs it"]
fn float_meanings_are_llvms() {
    compare(FloatFormat::ALL.iter().copied().flat_map(float_pairs));
}
