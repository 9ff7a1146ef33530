//! Statements with any number of operands, as hardware dialects have them.

use kirin_core::meaning::Variadic;
use kirin_dialects::{arith, ub};
use kirin_fold::prelude::*;
use kirin_tests::{count, group, optimize_in};

#[dialect(
    name = "v",
    statements(And, Or, Not, Concat),
    requires(arith::Arith),
    constants(arith::Constant, ub::Poison),
    folders(AND, OR, CONCAT)
)]
struct Wires;

macro_rules! gate {
    ($name:ident, $operator:tt) => {
        #[derive(Statement)]
        #[statement(pure, commutative, format = "$inputs : type($result)")]
        #[statement(meaning = |Variadic(all): Variadic<Int>| all.into_iter().reduce(|a, b| a $operator b))]
        struct $name {
            #[operand(T: Integer, at_least = 1)]
            inputs: Vec<Value>,
            #[result(T)]
            result: Value,
        }
    };
}

gate!(And, &);
gate!(Or, |);

#[derive(Statement)]
#[statement(pure, format = "$input : type($result)", meaning = |a: Int| !a)]
struct Not {
    #[operand(T: Integer)]
    input: Value,
    #[result(T)]
    result: Value,
}

fn concatenated(types: &[Type]) -> Option<Type> {
    types.iter().map(Type::int_width).sum::<Option<u32>>().map(Type::int)
}

#[derive(Statement)]
#[statement(pure, format = "$inputs : type($inputs)")]
#[statement(meaning = |Variadic(all): Variadic<Int>| all.into_iter().reduce(|high, low| {
    let width = high.width() + low.width();
    high.resize(width, false).shift_left(low.width()) | low.resize(width, false)
}))]
struct Concat {
    #[operand(Signless, at_least = 1)]
    inputs: Vec<Value>,
    #[result(= concatenated(inputs))]
    result: Value,
}

struct Signless;

impl TypeConstraint for Signless {
    fn expected() -> String {
        "a signless integer".into()
    }

    fn accepts(ty: &Type) -> bool {
        Integer::accepts(ty) && !ty.is_index()
    }
}

static AND: StaticFolder<And> = folder![
    |x| x,
    |zero @ Zero, ..| zero,
    |x, x, rest @ ..| And::new([x].into_iter().chain(rest)),
    |x, Not(x), ..| x.number(0),
    |a @ Const, b @ Const, rest @ ..| And::new(rest.into_iter().map(Operand::from).chain([And::new([a, b]).into()])),
    |Sole(And(inner @ ..)), rest @ ..| And::new(rest.into_iter().chain(inner)),
    |Rest(Not(inputs))| if inputs.len() > 1 {
        Not::new(Or::new(inputs))
    },
];

static OR: StaticFolder<Or> = folder![
    |ones: Ones, _: Rest<Any>| ones,
    |Rest(all): Rest<Def<Not>>| (all.len() > 2).then(|| Not::new(And::new(all.iter().map(|Def(not)| not.input)))),
    |x: Any, And(y, ..)| (x == y).then_some(x),
];

static CONCAT: StaticFolder<Concat> =
    folder![|before @ .., Concat(inner @ ..), after @ ..| Concat::new([before, inner, after].concat())];

fn optimized(body: &str, ty: &str, passes: &[Pass]) -> Ir {
    let text = format!("func.func @f(%a: i8, %b: i8, %c: i8, %d: i8) -> {ty} {{ {body} return %r : {ty} }}");
    optimize_in(&group().with::<Wires>(), &text, passes)
}

#[track_caller]
fn assert_has(body: &str, ty: &str, line: &str) {
    for pass in [Pass::Canonicalize, Pass::Saturate] {
        let text = optimized(body, ty, &[pass]).to_string().replace("%arg", "");
        assert!(text.contains(line), "{pass:?}: {text}");
    }
}

#[test]
fn any_operand_of_a_commutative_statement_can_match() {
    assert_has(
        "%z = arith.constant 0 : i8  %r = v.and %a, %b, %c, %d, %a, %b, %z, %c : i8",
        "i8",
        "arith.constant 0 :",
    );
    assert_has("%n = v.not %b : i8  %r = v.and %a, %n, %c, %b : i8", "i8", "arith.constant 0 :");
    assert_has("%r = v.and %a, %b, %c, %d, %c : i8", "i8", "v.and 2, 0, 1, 3 :");
    assert_has("%m = arith.constant -1 : i8  %r = v.or %a, %b, %m, %c : i8", "i8", "arith.constant -1 :");
    assert_has("%t = v.and %b, %c, %a : i8  %r = v.or %t, %a : i8", "i8", "return 0 :");
    let constants = "%p = arith.constant 6 : i8  %q = arith.constant 3 : i8  %r = v.and %p, %a, %b, %q : i8";
    assert_has(constants, "i8", "constant 2 : i8\n    %1 = v.and 0, 1, %0 :");
}

#[test]
fn rests_of_nested_patterns() {
    let nots = "%p = v.not %a : i8  %q = v.not %b : i8  %s = v.not %c : i8";
    assert_has(&format!("{nots} %r = v.and %p, %q, %s : i8"), "i8", "v.or 0, 1, 2 :");
    assert_has(&format!("{nots} %r = v.or %p, %q, %s : i8"), "i8", "v.and 0, 1, 2 :");
    assert_has(&format!("{nots} %r = v.and %p, %d, %s : i8"), "i8", "v.and %0, 3, %1 :");
}

#[test]
fn a_rest_on_each_side_keeps_the_order() {
    let body = "%t = v.concat %b, %c : i8, i8  %r = v.concat %a, %t, %d : i8, i16, i8";
    assert_has(body, "i32", "v.concat 0, 1, 2, 3 : i8, i8, i8, i8");
}

#[test]
fn every_order_is_one_statement() {
    let body = "%p = v.or %a, %b, %c : i8  %q = v.or %c, %a, %b : i8  %s = v.or %c, %a, %d : i8
        %r = v.concat %p, %q, %s : i8, i8, i8";
    assert_eq!(count(&optimized(body, "i24", &[Pass::Cse]), "v.or"), 2);
}

#[test]
fn counts_and_computed_types_are_verified() {
    let refusal = |text: &str| Ir::parse(&group().with::<Wires>(), text).unwrap_err().to_string();
    assert!(refusal(r#"%r = "v.and"() : () -> i8"#).contains("(at least 1 inputs), but it was given 0"));
    let wrong = r#"%x = arith.constant 1 : i8  %r = "v.concat"(%x, %x) : (i8, i8) -> i8"#;
    assert!(refusal(wrong).contains("must be `i16`"), "{}", refusal(wrong));
}

#[test]
fn a_wide_statement_is_searched_within_a_budget() {
    let names: Vec<String> = (0..3000).map(|index| format!("%v{index}")).collect();
    let body = format!(
        r#"{} = "io.read"() : () -> ({})  %r = v.and {} : i8"#,
        names.join(", "),
        ["i8"; 3000].join(", "),
        names.join(", ")
    );
    assert_eq!(count(&optimized(&body, "i8", &[Pass::Canonicalize]), "v.and"), 1);
}

#[test]
fn the_checker_tries_variadic_rules() {
    kirin_fold::check::<Wires>().unwrap();
}
