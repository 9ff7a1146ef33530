//! Rewrites that cost as much as a statement is wide must not fire once for each of its parts.

use std::sync::atomic::{AtomicUsize, Ordering};

use kirin_core::interp::{Analysis, Domain, Lattice};
use kirin_core::{Datum, Type};
use kirin_tests::{assert_gives, opt};

const N: usize = 300;

/// `form` for each `{i}` below `N`, with `{j}` one more.
fn each(form: &str, between: &str) -> String {
    let one = |i: usize| form.replace("{i}", &i.to_string()).replace("{j}", &(i + 1).to_string());
    (0..N).map(one).collect::<Vec<_>>().join(between)
}

/// What canonicalizing leaves, once it is known that the rules whose names start with `prefix` fired only a few times.
#[track_caller]
fn settled(prefix: &str, text: &str) -> String {
    let outcome = opt(&["--canonicalize", "--check-rewrites", "--stats"], text);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let lines = outcome.stderr.lines().filter_map(|line| line.trim().split_once("  "));
    let firings: usize =
        lines.filter(|(_, rule)| rule.starts_with(prefix)).map(|(count, _)| count.parse::<usize>().unwrap()).sum();
    assert!((1..=4).contains(&firings), "{}", outcome.stderr);
    outcome.stdout
}

/// A loop that shifts `%first` into a register of copies of `%y`, and gives its last value.
fn shift_register(first: &str) -> String {
    let types = each("i32", ", ");
    format!(
        "func.func @f(%x: i32, %y: i32, %n: index) -> i32 {{
           %zero = arith.constant 0 : index  %one = arith.constant 1 : index
           %r:{N} = scf.for %i = %zero to %n step %one iter_args({}) -> ({types}) {{
             %a0 = arith.ori {first}, {first} : i32
             scf.yield {} : {types}
           }}
           return %r#2 : i32
         }}",
        each("%a{j} = %y", ", "),
        each("%a{i}", ", "),
    )
}

#[test]
fn a_chain_of_carried_copies_is_decided_at_once() {
    assert!(!settled("scf.for/", &shift_register("%y")).contains("scf.for"));

    let left = settled("scf.for/", &shift_register("%x"));
    assert!(left.contains("-> (i32, i32, i32)"), "{left}");
    assert_gives(&left, "f(1, 2, 2)", "2");
    assert_gives(&left, "f(1, 2, 3)", "1");
}

#[test]
fn a_chain_of_unneeded_values_leaves_a_while_at_once() {
    let types = each("i32", ", ");
    let text = format!(
        "func.func @f(%x: i32, %y: i32) -> i32 {{
           %r:{N} = scf.while ({}) : ({types}) -> ({types}) {{
             %goes_on = arith.cmpi slt, %a0, %x : i32
             scf.condition(%goes_on) {} : {types}
           }} do {{
           ^bb0({}):
             %b0 = arith.muli %b1, %y : i32
             scf.yield {} : {types}
           }}
           return %r#2 : i32
         }}",
        each("%a{i} = %y", ", "),
        each("%a{i}", ", "),
        each("%b{j}: i32", ", "),
        each("%b{i}", ", "),
    );
    let left = settled("scf.while/", &text);
    assert!(left.contains("(i32, i32, i32) -> (i32, i32, i32)"), "{left}");
    assert_gives(&left, "f(100, 2)", "32");
}

#[test]
fn a_switch_waits_for_its_cases_to_fall_through() {
    let text = format!(
        "func.func @f(%y: i32) -> i32 {{
           cf.switch %y : i32, [default: ^exit, {}]
           {}
           ^s{N}: %m = arith.muli %y, %y : i32  return %m : i32
           ^exit: return %y : i32
         }}",
        each("{i}: ^s{i}", ", "),
        each("^s{i}: cf.br ^s{j}", "\n"),
    );
    let left = settled("cf.switch/", &text);
    assert_gives(&left, "f(7)", "49");
    assert_gives(&left, "f(-7)", "-7");
}

#[test]
fn regions_in_a_row_are_opened_together() {
    let region = "%v{j} = scf.execute_region -> i32 {
          %is_less = arith.cmpi slt, %v{i}, %y : i32
          cf.cond_br %is_less, ^double, ^keep
          ^double: %twice = arith.addi %v{i}, %v{i} : i32  scf.yield %twice : i32
          ^keep: scf.yield %v{i} : i32
        }";
    let text = format!("func.func @f(%v0: i32, %y: i32) -> i32 {{ {}\nreturn %v{N} : i32 }}", each(region, "\n"));
    assert_gives(&settled("scf.execute_region/", &text), "f(3, 100)", "192");
}

#[test]
fn tables_that_are_in_use_outlive_those_that_are_freed() {
    let ty = format!("tensor<{N}xi32>");
    let text = format!(
        "func.func @f() -> ({ty}, {ty}) {{ %v0 = arith.constant dense<[{}]> : {ty}\n{}\nreturn %v1, %v{N} : {ty}, {ty} }}",
        each("{i}", ", "),
        each(&format!("%v{{j}} = arith.addi %v{{i}}, %v0 : {ty}"), "\n"),
    );
    let folded = opt(&["--canonicalize"], &text).stdout;
    assert!(!folded.contains("addi"));
    assert_eq!(kirin_tests::run(&folded, "f()"), kirin_tests::run(&text, "f()"));
}

#[test]
fn a_wide_switch_threads_all_its_sources_at_once() {
    let text = format!(
        "func.func @f(%first: i32, %bad: i32) -> i32 {{
           cf.br ^top(%first : i32)
           ^top(%state: i32): cf.switch %state : i32, [default: ^exit, {}]
           {}
           ^exit: return %first : i32
         }}",
        each("{i}: ^s{i}", ", "),
        each(
            r#"^s{i}: %k{i} = arith.constant {j} : i32  %ok{i} = arith.cmpi ne, %bad, %k{i} : i32
                      cf.assert %ok{i}, "at {j}"  cf.br ^top(%k{i} : i32)"#,
            "\n"
        ),
    );
    let outcome = opt(&["--saturate", "--stats"], &text);
    assert!(outcome.stderr.contains(" 1  cf.switch/thread_sources"), "{}", outcome.stderr);
    assert_eq!(kirin_tests::run(&outcome.stdout, "f(290, 290)"), "290");
    assert!(kirin_tests::run(&outcome.stdout, "f(290, 295)").contains("at 295"));
}

static JOINS: AtomicUsize = AtomicUsize::new(0);

/// Whether a value may come from outside.
#[derive(Clone, Debug, PartialEq)]
struct Taint(u8);

impl Domain for Taint {
    fn from_datum(_: Datum, _: &Type) -> Self {
        Self(1)
    }
    fn to_datum(&self) -> Option<Datum> {
        None
    }
}

impl Lattice for Taint {
    fn bottom() -> Self {
        Self(0)
    }
    fn top() -> Self {
        Self(2)
    }
    fn join(&self, other: &Self) -> Self {
        JOINS.fetch_add(1, Ordering::Relaxed);
        Self(self.0.max(other.0))
    }
}

#[test]
fn an_analysis_shifts_a_change_through_a_loop_without_a_sweep_for_each_step() {
    let types = each("i32", ", ");
    let ir = kirin_tests::parse(&format!(
        "func.func @f(%a0: i32, %again: i1) -> i32 {{
           %zero = arith.constant 0 : i32
           cf.br ^top({} : {types})
           ^top({}): cf.cond_br %again, ^top({} : {types}), ^exit
           ^exit: return %a{N} : i32
         }}",
        each("%zero", ", "),
        each("%a{j}: i32", ", "),
        each("%a{i}", ", "),
    ));
    let function = ir.root().children().next().unwrap().id();
    assert_eq!(Analysis::<Taint>::new(&ir).run().results(function).unwrap(), [Taint::top()]);
    assert!(JOINS.load(Ordering::Relaxed) < 20 * N, "{JOINS:?}");
}
