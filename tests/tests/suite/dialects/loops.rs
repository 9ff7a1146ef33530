//! The `loop` dialect.

use kirin_core::interp::Interpreter;
use kirin_core::{Group, Ir, Source, dialect};
use kirin_fold::{Optimizer, Pass};
use kirin_loop::{Builder, Data, DataError, For, Hints, Kernel, Kernels, Loop};
use kirin_tests::{assert_refused, assert_round_trip, count, optimize, parse};

fn read(body: &str) -> Result<Ir, String> {
    let source = Source::new("f.loopir", format!("function f:\n{body}"));
    kirin_loop::read(&Group::new().with::<Loop>().with::<Twice>(), &source).map_err(|error| error.to_string())
}

fn optimized(body: &str) -> Ir {
    let mut ir = read(body).unwrap();
    assert_round_trip(&ir);
    let optimizer = Optimizer::new(ir.group()).with_rewrite_checks(true);
    for pass in [Pass::Saturate, Pass::LoopInvariantCodeMotion] {
        optimizer.run(pass, &mut ir).unwrap();
    }
    assert_round_trip(&ir);
    ir
}

/// The result as JSON, or the error's message. The passes must not change it.
#[track_caller]
fn run(body: &str, input: &str) -> String {
    let input = Data::from_json(&Source::new("input.json", input)).unwrap();
    let [plain, optimized] = [read(body).unwrap(), optimized(body)].map(|ir| {
        let results = kirin_loop::run(&mut Interpreter::new(&ir), &input);
        results.map_or_else(|error| error.message().into(), |all| all.field("f").unwrap().to_json().unwrap())
    });
    assert_eq!(plain, optimized);
    plain
}

static TWICE: Kernels = Kernels::new(&[Kernel::function("my.twice", 1, |x| Ok((2.0 * x[0].as_float()?).into()))]);

#[dialect(name = "twice", requires(Loop), tables(TWICE))]
struct Twice;

/// `body`, for each `%x` at `%i` of the input `%xs`.
fn for_each(before: &str, body: &str) -> String {
    format!(
        "%xs = load_input [key=:xs]\n{before}\n%x = loop_start (:xs) [axis=:xs, index=:i]\n{body}\nloop_end [axis=:xs]\n"
    )
}

fn map(body: &str) -> String {
    for_each("%out = array_init", &format!("{body}\narray_push (:out, :y)"))
}

#[test]
fn kernels_compute_as_kumi_does() {
    let cases = "core.add 1 2 = 3; core.sub 1 0.5 = 0.5; core.mul:numeric 4 -2 = -8; core.div 7 2 = 3.5; core.mod -7 3 = 2; \
        core.mod 7.5 -2 = -0.5; core.pow 2 70 = 1180591620717411303424; core.pow 2 -1 = 0.5; core.pow -1 5 = -1; core.abs -3 = 3; \
        core.min 1 0.5 = 0.5; core.max 1 0.5 = 1; core.clamp 9 0 5 = 5; core.eq 1 1.0 = true; core.neq \"a\" 1 = true; \
        core.lt \"a\" \"b\" = true; core.lte 2 2.0 = true; core.gt 9007199254740993 9007199254740992.0 = true; core.gte 1 2 = false; \
        core.and true false = false; core.or false true = true; core.not true = false; core.sqrt 4 = 2.0; core.exp 0 = 1.0; \
        core.log 0 = \"-Infinity\"; core.sin 0 = 0.0; core.cos 0 = 1.0; core.tanh 0 = 0.0; core.length \"né\" = 2; \
        core.array_size [1,2] = 2; core.at [1,2] -1 = 2; core.at [1] 1 = null; core.concat \"a\" \"b\" = \"ab\"; core.upcase \"a\" = \"A\"; \
        core.downcase \"A\" = \"a\"; core.to_float \"1.5\" = 1.5; core.to_integer -2.7 = -2; core.to_string 1e20 = \"1.0e+20\"; \
        agg.sum [1,2] = 3; agg.count [5,5] = 2; agg.min [2,1] = 1; agg.max [] = null; agg.any [false,true] = true; agg.all [] = true; \
        agg.join [\"a\",\"b\"] = \"ab\"; my.twice 2 = 4.0";
    for (call, expected) in cases.split("; ").map(|case| case.split_once(" = ").unwrap()) {
        let (kernel, values) = call.split_once(' ').unwrap();
        let (constants, names): (String, Vec<_>) = values
            .split(' ')
            .enumerate()
            .map(|(n, value)| (format!("%c{n} = constant [value={value}]\n"), format!(":c{n}")))
            .unzip();
        assert_eq!(
            run(&format!("{constants}%r = kernel_call ({}) [fn=:{kernel}]", names.join(", ")), "{}"),
            expected,
            "{call}"
        );
    }
}

#[test]
fn shifts_wrap_clamp_and_know_their_bounds() {
    let shift =
        |instruction: &str| run(&map(&format!("%n = array_len (:xs)\n%y = {instruction}")), r#"{"xs": [1, 2, 3]}"#);
    assert_eq!(shift("shift_read (:xs, :i, :n) [offset=1, policy=:wrap]"), "[3,1,2]");
    assert_eq!(shift("shift_read (:xs, :i, :n) [offset=-1, policy=:clamp]"), "[2,3,3]");
    assert_eq!(shift("shift_in_bounds (:i, :n) [offset=1]"), "[false,true,true]");
}

#[test]
fn a_reducer_can_start_from_its_first_element() {
    let body = for_each(
        "%m = acc_init [fn=:agg.max, init=nil, nil_init=true]",
        "acc_step (:m, :x) [fn=:agg.max, nil_init=true]",
    );
    assert_eq!(run(&body, r#"{"xs": [-3, -1, -2]}"#), "-1");
    assert_eq!(run(&body, r#"{"xs": []}"#), "null");
}

#[test]
fn objects_and_tuples_fold_to_their_fields() {
    let make = |keys: &str| {
        format!("%a = load_input [key=:a]\n%b = ref (:a)\n%o = make_object (:a, :b) [keys=[{keys}]] [] -> hash\n")
    };
    assert_eq!(run(&make(":_0, :_1"), r#"{"a": 1}"#), "[1,1]");
    assert_eq!(run(&make(r#":z, :"a \"b""#), r#"{"a": 1}"#), r#"{"z":1,"a \"b":1}"#);
    let ir = optimized(&(make(":p, :q") + "%r = load_field (:o) [field=:q]"));
    assert_eq!(count(&ir, "loop.make_object") + count(&ir, "loop.ref") + count(&ir, "loop.load_field"), 0);
}

#[test]
fn bad_input_is_reported_with_its_path() {
    let body = map("%p = load_field (:x) [field=:price]\n%y = kernel_call (:p, :p) [fn=:core.sub]");
    assert_eq!(
        run(&body, r#"{"xs": [{"price": 1}, {}]}"#),
        "`f` failed: at $.xs[1] in the input: the key \"price\" is missing"
    );
    assert_eq!(
        run(&body, r#"{"xs": [{"price": "1"}]}"#),
        "`f` failed: at $.xs[0].price in the input: expected a number, found a string"
    );
    assert_eq!(run(&body, r#"{"xs": 1}"#), "at $.xs in the input: expected an array, found an integer");
    let error = Data::from_json(&Source::new("input.json", "{\n  \"é\": ,}")).unwrap_err();
    assert!(error.to_string().starts_with("input.json:2:"), "{error}");
}

#[test]
fn bad_listings_are_refused_at_their_line() {
    let cases = [
        ("loop_end [axis=:a]".into(), "2:1: error: `loop_end` for `a` has no `loop_start`"),
        (
            for_each("", "loop_end [axis=:other]"),
            "5:1: error: `loop_end` names `other`, but the open loop is over `xs`",
        ),
        (for_each("", "") + "%r = ref (:x)", "7:1: error: a value is used outside the loop"),
        (
            "%a = array_init\n%x = loop_start (:a) [axis=:a, index=:i]".into(),
            "3:1: error: the loop over `a` has no `loop_end`",
        ),
        ("%r = kernel_call () [fn=:core.to_roman]".into(), "2:1: error: there is no kernel `core.to_roman`"),
        ("%r = ref (:nothing)".into(), "2:11: error: `nothing` is not defined"),
        (format!("%r = constant [value={}]", "[".repeat(100_000)), "error: a value is nested more than"),
    ];
    for (body, message) in cases {
        let error = read(&body).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn only_proven_types_fold() {
    let times_zero = |value: &str| {
        map(&format!("%z = constant [value=0]\n%y = kernel_call (:{value}, :z) [fn=:core.mul] [] -> integer"))
    };
    assert_eq!(count(&optimized(&times_zero("i")), "loop.kernel_call"), 0);
    assert_eq!(run(&times_zero("x"), r#"{"xs": [-1.5, 2]}"#), "[-0.0,0]");
}

#[test]
fn reads_of_what_changes_stay_in_place() {
    let body = map("%before = array_len (:out)\narray_push (:out, :before)\n%y = array_len (:out)");
    assert_eq!(run(&body, r#"{"xs": [0, 0]}"#), "[0,1,2,3]");
    let body = for_each(
        "%out = array_init\n%s = acc_init [fn=:agg.sum, init=0]",
        "array_push (:out, :s)\nacc_step (:s, :x) [fn=:agg.sum]\nacc_step (:s, :x) [fn=:agg.sum]\narray_push (:out, :s)",
    );
    assert_eq!(run(&body, r#"{"xs": [1, 2]}"#), "[0,2,2,6]");
}

#[test]
fn invariant_work_leaves_the_loop_without_failing_early() {
    let body = map("%k = load_input [key=:k]\n%y = kernel_call (:k, :k) [fn=:core.mul]");
    let ir = optimized(&body);
    assert_eq!(ir.root().walk().find(|stmt| stmt.is::<For>()).unwrap().children().count(), 2);
    assert_eq!(run(&body, r#"{"xs": []}"#), "[]");
}

#[test]
fn the_builder_keeps_hints() {
    let mut ir = Ir::new(&Group::new().with::<Loop>());
    let mut builder = Builder::new(&mut ir, "f").unwrap();
    let value = builder.load_input("a", Hints::new().with_axes(["rows"]).with_dtype("decimal")).unwrap();
    assert!(builder.array_push(value, value, Hints::new()).is_err());
    builder.finish(value).unwrap();
    assert!(ir.to_string().contains(r#"{loop.axes = ["rows"], loop.dtype = "decimal"}"#), "{ir}");
}

#[test]
fn the_builder_refuses_an_ill_formed_statement_and_goes_on() {
    let mut ir = Ir::new(&Group::new().with::<Loop>());
    let mut builder = Builder::new(&mut ir, "f").unwrap();
    let a = builder.load_input("a", Hints::new()).unwrap();
    let errors = [
        (builder.kernel_call("core.add", &[a], Hints::new()), "is 2, not 1"),
        (builder.make_object(&[a, a], &["k", "k"], Hints::new()), "a different key"),
        (builder.acc_init("core.add", Data::NULL, false, Hints::new()), "not a reducer"),
    ];
    for (outcome, message) in errors {
        assert!(outcome.unwrap_err().message().contains(message), "{message}");
    }
    builder.finish(a).unwrap();
    ir.verify_type().unwrap();
}

#[test]
fn an_accumulator_without_init_starts_as_its_reducer_does() {
    for (kernel, of_two, of_none) in [("sum", "7", "0"), ("count", "2", "0"), ("max", "4", "null")] {
        let body =
            for_each(&format!("%t = acc_init [fn=:agg.{kernel}]"), &format!("acc_step (:t, :x) [fn=:agg.{kernel}]"));
        assert_eq!([run(&body, r#"{"xs": [3, 4]}"#), run(&body, r#"{"xs": []}"#)], [of_two, of_none]);
    }
}

#[test]
fn a_type_that_is_not_proven_is_refused() {
    for instruction in ["kernel_call (:a, :a) [fn=:core.add]", "select (:a, :a, :a)"] {
        let ir = read(&format!("%a = load_input [key=:a]\n%r = {instruction}\n%s = load_input [key=:s]")).unwrap();
        let text = ir.to_string().replace("-> !loop<any>\n", "-> !loop<integer>\n");
        let error = Ir::parse(ir.group(), &text).unwrap_err();
        assert!(error.message().contains("do not prove"), "{error}");
    }
}

#[test]
fn an_object_lists_its_fields_in_order() {
    let object = Data::object([("b", Data::from(1_i64 << 40)), ("a", Data::NULL)]);
    assert_eq!(object.as_object().unwrap().map(|(key, _)| key).collect::<Vec<_>>(), ["b", "a"]);
    assert!(Data::NULL.as_object().is_err());
}

#[test]
fn json_is_written_on_one_line_with_its_keys_in_order() {
    let numbers = [i128::MIN.into(), 1e21.into(), (-0.0).into(), f64::NAN.into(), f64::NEG_INFINITY.into()];
    let empty = Data::array(vec![Data::array(Vec::new()), Data::object(None::<(&str, Data)>), Data::NULL, true.into()]);
    let data = Data::object([("z\"", Data::array(numbers.into())), ("a", "é\n\u{1}".into()), ("", empty)]);
    assert_eq!(
        data.to_json().unwrap(),
        r#"{"z\"":[-170141183460469231731687303715884105728,1e+21,-0.0,"NaN","-Infinity"],"a":"é\n\u0001","":[[],{},null,true]}"#
    );
    let failed = Data::array(vec![1.into(), DataError::new("lost at line 3 column 4").into()]);
    assert_eq!(failed.to_json().unwrap_err().message(), "lost at line 3 column 4");
}

/// A function of `%in`, whose `body` starts on line 2 and defines `%r`.
fn function(name: &str, body: &str) -> String {
    format!("func.func @{name}(%in: !loop<any>) -> !loop<any> {{\n{body}\nreturn %r : !loop<any> }}")
}

/// The input's key is what replacing the bad byte would give.
fn run_on_replacement_key(ir: &Ir) -> kirin_core::Result<String> {
    kirin_loop::run(&mut Interpreter::new(ir), &Data::object([("\u{FFFD}", 7.into())]))?.to_json()
}

#[test]
fn a_name_that_is_not_utf8_opens_and_prints_but_does_not_run() {
    let object = r#"%r = loop.make_object ["\FF", "\FE"](%c, %c) : (!loop<integer>, !loop<integer>)"#;
    for (text, line) in [
        (function("f", r#"%r = loop.load_input %in["\FF"] : !loop<any>"#), 2),
        (function("f", r#"%r = loop.load_field %in["\FF"] : !loop<any>"#), 2),
        (function("f", &format!("%c = loop.constant #loop<1> : !loop<integer>\n{object}")), 3),
        (function(r#""\FF""#, "%r = loop.ref %in : !loop<any>"), 1),
    ] {
        for passes in [&[][..], &[Pass::Canonicalize, Pass::Cse], &[Pass::Saturate]] {
            let ir = optimize(&text, passes);
            assert!(ir.to_string().contains(r#""\FF""#), "{ir}");
            let error = run_on_replacement_key(&ir).unwrap_err();
            assert!(error.message().contains(r#"the name "\FF" is not UTF-8"#), "{error}");
            assert_eq!(error.location().line_and_column().unwrap().0, line, "{error}");
        }
    }
}

#[test]
fn folds_keep_apart_keys_that_are_not_utf8() {
    let load = |object: &str| {
        let body = format!(
            r#"%one = loop.constant #loop<1> : !loop<integer>
            %o = {object}
            %r = loop.load_field %o["\FE"] : !loop<any>"#
        );
        optimize(&function("f", &body), &[Pass::Canonicalize])
    };
    let both = load(r#"loop.make_object ["\FF", "\FE"](%one, %in) : (!loop<integer>, !loop<any>)"#);
    assert_eq!(run_on_replacement_key(&both).unwrap(), "{\"f\":{\"\u{FFFD}\":7}}");
    for other in [
        r#"loop.make_object ["\FF"](%one) : (!loop<integer>)"#,
        r#"loop.constant #loop<{"\EF\BF\BD" = 1}> : !loop<any>"#,
    ] {
        assert_eq!(count(&load(other), "loop.load_field"), 1, "{other}");
    }
}

#[test]
fn other_text_that_is_not_utf8() {
    let hinted = parse(&function("f", r#"%r = loop.array_len %in {loop.dtype = "\FF"} : !loop<any>"#));
    assert!(hinted.to_string().contains(r#"loop.dtype = "\FF""#), "{hinted}");
    let call = |kernel: &str| {
        function("f", &format!(r#"%r = loop.kernel_call #loop.kernel<"{kernel}">(%in) : (!loop<any>) -> !loop<any>"#))
    };

    assert_refused(&call(r"core.\FF"), r#"there is no kernel `"core.\FF"`"#);
    assert_refused(&function("f", r#"%r = loop.constant #loop<"\FF"> : !loop<any>"#), "this is not UTF-8");
}
