//! Dense arrays, the private state of a `Control`, and the syntax of a function.

use kirin_core::Group;
use kirin_fold::prelude::*;
use kirin_prove::Validator;
use kirin_tests::{group, parse_in};

#[dialect(name = "own", statements(Lists, Repeat, Next, Kernel, Done))]
struct Own;

fn own() -> Group {
    group().with::<Own>()
}

#[derive(Statement)]
#[statement(pure, format = "$plain $dense")]
struct Lists {
    #[attribute]
    plain: Vec<i64>,
    #[attribute(dense_array)]
    dense: Vec<i64>,
    #[attribute(dense_array, default = vec![7])]
    narrow: Vec<u32>,
    #[result(= Type::I1)]
    result: Value,
}

#[test]
fn a_list_is_read_in_both_forms_and_written_in_its_own() {
    let canonical = parse_in(&own(), "%0 = own.lists [1, -2] array<i64: 3>");
    assert!(canonical.to_string().contains("own.lists [1, -2] array<i64: 3>\n"), "{canonical}");
    for text in [
        "%0 = own.lists array<i64: 1, -2> [3]",
        "%0 = own.lists [1, -2] [3] {narrow = array<i32: 7>}",
        r#"%0 = "own.lists"() <{plain = array<i64: 1, -2>, dense = [3], narrow = [7 : i32]}> : () -> i1"#,
    ] {
        assert_eq!(parse_in(&own(), text).to_string(), canonical.to_string());
    }

    let mut ir = Ir::new(&own());
    ir.insert(Position::End(ir.body_block().unwrap()), Lists::new_with(vec![], vec![], vec![u32::MAX])).unwrap();
    assert!(ir.to_string().contains("[] array<i64> {narrow = array<i32: -1>}"), "{ir}");
    let again = parse_in(&own(), &ir.to_string());
    assert_eq!(again.root().children().next().unwrap().cast::<Lists>().unwrap().narrow, [u32::MAX]);
    assert!(Ir::parse(&own(), "%0 = own.lists array<i32: 1> []").is_err());
}

/// Applies its body `count` times. No value tells how often it has.
#[derive(Statement)]
#[statement(pure_if_regions_are, format = "$count, $start : type($start) $body")]
#[statement(traits(traits::SingleBlock), implements(Control))]
struct Repeat {
    #[operand(= Type::int(2))]
    count: Value,
    #[operand(T: AnyType)]
    start: Value,
    #[result(T)]
    result: Value,
    #[region(takes(T), yields(result))]
    body: Region,
}

#[derive(Statement)]
#[statement(pure, terminator, format = "$value : type($value)", traits(traits::Yield))]
struct Next {
    #[operand]
    value: Value,
}

impl Control for Repeat {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let (left, carried) = match frame.yielded().and_then(StmtRef::cast::<Next>) {
            None => {
                assert!(frame.kept::<Int>(0).is_err(), "an earlier run has left its state");
                (frame.decide::<Int>(self.count)?, self.start)
            }
            Some(next) => (frame.kept::<Int>(0)?, next.value),
        };
        let ir = frame.stmt().body();
        let target = if left.is_zero() {
            Some(self.result)
        } else {
            ir.entry_block(self.body).and_then(|block| ir.arguments(block).next())
        };
        frame.assign(&mut target.into_iter(), &mut [carried].into_iter());
        frame.keep(0, &left - left.like(1));
        Ok(if left.is_zero() { Flow::Next } else { Flow::Enter(self.body) })
    }
}

/// Counts its calls: 1 + n f(n - 1).
const RECURSIVE: &str = "func.func @f(%n: i2) -> i8 {
    %one = arith.constant 1 : i8
    %step = arith.constant 1 : i2
    %r = own.repeat %n, %one : i8 {
    ^body(%sum: i8):
      %fewer = arith.subi %n, %step : i2
      %inner = func.call @f(%fewer) : (i2) -> i8
      %more = arith.addi %sum, %inner : i8
      own.next %more : i8
    }
    return %r : i8
}";

#[test]
fn each_run_of_a_statement_has_its_own_state() {
    let ir = parse_in(&own(), RECURSIVE);
    let calls = |n| Interpreter::new(&ir).call("f", [Int::new(2, n).into()]).unwrap().remove(0);
    assert_eq!([0, 1, 2, 3].map(calls), [1, 2, 5, 16].map(|count| Int::new(8, count).into()));
}

#[test]
fn the_validator_follows_private_state() {
    let function =
        |body: &str| parse_in(&own(), &format!("func.func @f(%n: i2, %x: i8) -> i8 {{ {body} return %r : i8 }}"));
    let doubling =
        function("%r = own.repeat %n, %x : i8 { ^body(%y: i8): %d = arith.addi %y, %y : i8  own.next %d : i8 }");
    let verdict = |extension: &str| {
        let shift = function(&format!("%k = arith.{extension} %n : i2 to i8  %r = arith.shli %x, %k : i8"));
        Validator::new().run(&doubling, &shift)[0].to_string()
    };
    assert!(verdict("extui").contains("proved"), "{}", verdict("extui"));
    assert!(!verdict("extsi").contains("proved"), "{}", verdict("extsi"));
}

#[derive(Statement)]
#[statement(syntax, isolated)]
struct Kernel {
    #[attribute]
    sym_name: Text,
    #[attribute]
    function_type: Type,
    #[region]
    body: Region,
}

impl Syntax for Kernel {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        parser.function(Self::new)
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.function(&self.sym_name, &self.function_type, self.body, &["sym_name", "function_type"]);
    }
}

#[derive(Statement)]
#[statement(terminator, format = "")]
struct Done {}

#[test]
fn a_function_like_statement_keeps_all_of_its_header() {
    for header in [
        "own.kernel @declared(i8 {own.mark}, f32) -> (i8, i1 {own.other = 1 : i8})",
        "own.kernel @odd(i8) attributes {arg_attrs = [{}, {}]}",
        "own.kernel @defined(%arg0: i8, %arg1: i1 {own.mark}) -> i8 attributes {fast} {\n    own.done\n  }",
    ] {
        let written = parse_in(&own(), header).to_string();
        assert!(written.contains(header), "{written}");
    }
}
