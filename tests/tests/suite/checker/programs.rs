//! Rules on memory, on regions and on objects, with the default settings and no examples.

use kirin_core::memory::Buffer;
use kirin_dialects::{arith, memref, scf};
use kirin_fold::prelude::*;
use kirin_fold::{Checker, Examples, Outcome, Verdict, check};

/// The verdicts, by the names of the rules.
fn outcomes(group: &Group, rules: &RuleSet) -> Vec<(String, Outcome)> {
    let report = Checker::new(group).with_rules(rules).run();
    for verdict in report.verdicts().iter().filter(|verdict| verdict.outcome() != Outcome::Passed) {
        assert!(verdict.detail().starts_with("it changes what the program does"), "{verdict}");
    }
    let name = |verdict: &Verdict| verdict.name().rsplit('/').next().unwrap().to_owned();
    report.verdicts().iter().map(|verdict| (name(verdict), verdict.outcome())).collect()
}

/// A rule whose name starts with `right` must pass, and any other be wrong.
#[track_caller]
fn assert_judged(group: &Group, rules: &RuleSet, count: usize) {
    let outcomes = outcomes(group, rules);
    assert_eq!(outcomes.len(), count);
    for (name, outcome) in &outcomes {
        assert_eq!(*outcome, if name.starts_with("right") { Outcome::Passed } else { Outcome::Wrong }, "{name}");
    }
}

/// Its buffers have no type of their own.
#[dialect(name = "ram", statements(Make, Get, Put), constants(arith::Constant), requires(arith::Arith))]
struct Ram;

#[derive(Statement)]
#[statement(meaning = || Buffer::new(8))]
struct Make {
    #[result(allocates)]
    row: Value,
}

#[derive(Statement)]
#[statement(meaning = |row: Buffer, at: Int| row.read(at.to_i128().unwrap_or(-1)))]
struct Get {
    #[operand(reads)]
    row: Value,
    #[operand(= Type::INDEX, subscript)]
    at: Value,
    #[result(= Type::int(8), loaded)]
    value: Value,
}

#[derive(Statement)]
#[statement(meaning = |row: Buffer, at: Int, value: Option<Int>| row.write(at.to_i128().unwrap_or(-1), value))]
struct Put {
    #[operand(writes)]
    row: Value,
    #[operand(= Type::INDEX, subscript)]
    at: Value,
    #[operand(= Type::int(8), stored)]
    value: Value,
}

/// Forwards the first store above that `is_source`, past those that `is_harmless`.
fn forward(
    ir: &mut Rewriter<'_>,
    is_source: impl Fn(&Put) -> bool,
    is_harmless: impl Fn(&Put) -> bool,
) -> Result<(), Error> {
    let mut above = ir.current().prev();
    while let Some(put) = above.and_then(StmtRef::cast::<Put>) {
        if is_source(&put) {
            return ir.replace_with_values(&[put.value]);
        }
        above = above.and_then(StmtRef::prev).filter(|_| is_harmless(&put));
    }
    Ok(())
}

#[test]
fn stores_are_forwarded_only_to_their_cell() {
    static GET: Rewrites<Get> = Rewrites::new(&[
        Rewrite::new("right", |get, ir| forward(ir, |put| (put.row, put.at) == (get.row, get.at), |_| false)),
        Rewrite::new("any_cell", |get, ir| forward(ir, |put| put.row == get.row, |_| false)),
        Rewrite::new("any_buffer", |get, ir| forward(ir, |put| put.at == get.at, |_| false)),
        Rewrite::new("past_an_alias", |get, ir| {
            forward(ir, |put| (put.row, put.at) == (get.row, get.at), |put| put.row != get.row)
        }),
    ]);
    static PUT: Rewrites<Put> = Rewrites::new(&[
        Rewrite::new("right_dead_store", |put, ir| match ir.current().next().and_then(StmtRef::cast::<Put>) {
            Some(next) if (next.row, next.at) == (put.row, put.at) => ir.replace_with_values(&[]),
            _ => Ok(()),
        }),
        Rewrite::new("live_store", |put, ir| match ir.current().next().and_then(StmtRef::cast::<Put>) {
            Some(next) if next.row == put.row => ir.replace_with_values(&[]),
            _ => Ok(()),
        }),
    ]);
    static FOLD: StaticFolder<Get> = folder![
        #[rule(name = "first_is_zero")]
        |_, Zero| Constant::new(Type::int(8), Int::new(8, 0))
    ];
    static RULES: RuleSet = RuleSet::new("ram", &[&GET, &PUT, &FOLD]);
    assert_judged(&Group::new().with::<Ram>(), &RULES, 7);
}

#[dialect(name = "toy", statements(Repeat, Next), requires(arith::Arith))]
struct Toy;

#[derive(Statement)]
#[statement(pure_if_regions_are, traits(traits::SingleBlock), implements(Control))]
struct Repeat {
    #[operand(= Type::INDEX)]
    count: Value,
    #[operand(T: AnyType)]
    start: Value,
    #[result(T)]
    result: Value,
    #[region(takes(Type::INDEX, T), yields(result))]
    body: Region,
}

#[derive(Statement)]
#[statement(pure, terminator, traits(traits::Yield), parents(Repeat))]
struct Next {
    #[operand]
    value: Value,
}

impl Control for Repeat {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let ir = frame.stmt().body();
        let arguments: Vec<Value> =
            ir.entry_block(self.body).into_iter().flat_map(|block| ir.arguments(block)).collect();
        let (trip, carried) = match frame.yielded().and_then(StmtRef::cast::<Next>) {
            None => (Int::new(64, 0), self.start),
            Some(next) => (frame.decide::<Int>(arguments[0])? + Int::new(64, 1), next.value),
        };
        let (is_done, carried) = (trip == frame.decide::<Int>(self.count)?, frame.datum(carried)?);
        frame.set_datum(arguments[0], trip.into());
        frame.set_datum(if is_done { self.result } else { arguments[1] }, carried);
        Ok(if is_done { Flow::Next } else { Flow::Enter(self.body) })
    }
}

fn number(ir: &Ir, value: Value) -> Option<i128> {
    ir.constant(value)?.splat::<Int>()?.to_i128()
}

fn unroll_once(this: &Repeat, ir: &mut Rewriter<'_>, trip: i128) -> Result<(), Error> {
    let Some(block) = ir.entry_block(this.body).filter(|_| number(ir, this.count) == Some(1)) else { return Ok(()) };
    let trip = ir.value(Constant::new(Type::INDEX, Int::new(64, trip)))?;
    let results = ir.inline(block, &[trip, this.start])?;
    ir.replace_with_values(&results)
}

#[test]
fn a_loop_is_dropped_only_if_it_never_runs() {
    static REPEAT: Rewrites<Repeat> = Rewrites::new(&[
        Rewrite::new("right_never", |this, ir| match number(ir, this.count) {
            Some(0) => ir.replace_with_values(&[this.start]),
            _ => Ok(()),
        }),
        Rewrite::new("dropped_once", |this, ir| match number(ir, this.count) {
            Some(0 | 1) => ir.replace_with_values(&[this.start]),
            _ => Ok(()),
        }),
        Rewrite::new("right_once", |this, ir| unroll_once(this, ir, 0)),
        Rewrite::new("counted_from_one", |this, ir| unroll_once(this, ir, 1)),
    ]);
    static FOLD: StaticFolder<Repeat> = folder![
        #[rule(name = "right_fold")]
        |Zero, x| x,
        #[rule(name = "fold_once")]
        |One, x| x
    ];
    static FOR: Rewrites<scf::For> = Rewrites::new(&[Rewrite::new("shorter_than_its_step", |this, ir| {
        match [this.lower, this.upper, this.step].map(|value| number(ir, value)) {
            [Some(lower), Some(upper), Some(step)] if !this.unsigned && upper - lower < step => {
                ir.replace_with_values(&this.initial)
            }
            _ => Ok(()),
        }
    })]);
    static RULES: RuleSet = RuleSet::new("toy", &[&REPEAT, &FOLD, &FOR]);
    assert_judged(&kirin_dialects::all().with::<Toy>(), &RULES, 7);
}

/// Its type has neither samples nor sample values, so tables must come from its statements.
#[dialect(name = "rel", types(Table), statements(Scan, Filter, Join))]
struct Relations;

/// With so many columns.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Table(u32);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Rows(Vec<Vec<i64>>);

impl std::fmt::Display for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "<{}>", self.0)
    }
}

impl CustomType for Table {
    const NAME: &'static str = "rel.table";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        parser.list("<", ">", Parser::integer::<u32>).map(|columns| Self(columns.into_iter().sum()))
    }
}

impl std::fmt::Display for Rows {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

impl CustomAttr for Rows {
    const NAME: &'static str = "rel.rows";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        parser.list("[", "]", <Vec<i64>>::parse).map(Self)
    }
}

fn columns(ty: &Type) -> u32 {
    ty.downcast_ref::<Table>().map_or(0, |table| table.0)
}

#[derive(Statement)]
#[statement(pure, meaning = |op: &Self, ty: ResultType<Table>| {
    let row = |row: i64| (0..i64::from(ty.0.0)).map(|column| (op.seed % 7 + row * (column + 1)).rem_euclid(5)).collect();
    Rows((0..3).map(row).collect())
})]
struct Scan {
    #[attribute]
    seed: i64,
    #[result(Table)]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, meaning = |op: &Self, rows: Rows| Rows(rows.0.into_iter().filter(|row| row[op.column as usize] < op.bound).collect()))]
#[statement(check_type = |op, types| if op.column < columns(types.ty(op.input)) { Ok(()) } else { Err("no such column".into()) })]
struct Filter {
    #[operand(T: Table)]
    input: Value,
    #[attribute]
    column: u32,
    #[attribute]
    bound: i64,
    #[result(T)]
    result: Value,
}

#[derive(Statement)]
#[statement(pure, meaning = |a: Rows, b: Rows| Rows(a.0.iter().flat_map(|x| b.0.iter().map(move |y| [&x[..], y].concat())).collect()))]
struct Join {
    #[operand(A: Table)]
    left: Value,
    #[operand(B: Table)]
    right: Value,
    #[result(= Table(columns(A) + columns(B)))]
    result: Value,
}

/// Filters one side of the join below instead: the right one if `goes_right`, by the column that it gives.
fn push_down(
    filter: &Filter,
    ir: &mut Rewriter<'_>,
    place: fn(u32, u32, u32) -> Option<(bool, u32)>,
) -> Result<(), Error> {
    let Some(join) = ir.defining_stmt(filter.input).and_then(StmtRef::cast::<Join>) else { return Ok(()) };
    let [left, right] = [join.left, join.right].map(|side| columns(ir.ty(side)));
    match place(filter.column, left, right) {
        Some((false, column)) => {
            ir.replace_with(Join::new(Filter::new(join.left, column, filter.bound), join.right))?
        }
        Some((true, column)) => ir.replace_with(Join::new(join.left, Filter::new(join.right, column, filter.bound)))?,
        None => return Ok(()),
    };
    Ok(())
}

#[test]
fn a_filter_goes_only_through_its_own_side_of_a_join() {
    static FILTER: Rewrites<Filter> = Rewrites::new(&[
        Rewrite::new("right", |filter, ir| {
            push_down(filter, ir, |column, left, _| {
                Some(column.checked_sub(left).map_or((false, column), |own| (true, own)))
            })
        }),
        Rewrite::new("wrong_side", |filter, ir| {
            push_down(filter, ir, |column, left, right| (column < left.min(right)).then_some((true, column)))
        }),
    ]);
    static RULES: RuleSet = RuleSet::new("rel", &[&FILTER]);
    assert_judged(&Group::new().with::<Relations>(), &RULES, 2);
}

#[test]
fn equal_types_do_not_make_an_expansion_undo_a_collapse() {
    static EXPAND: Rewrites<memref::ExpandShape> = Rewrites::new(&[Rewrite::new("by_types", |this, ir| {
        // This branch is right, and fires far more often.
        if ir.ty(this.source) == ir.ty(this.result) {
            return ir.replace_with_values(&[this.source]);
        }
        match ir.defining_stmt(this.source).and_then(StmtRef::cast::<memref::CollapseShape>) {
            Some(inner) if inner.reassociation == this.reassociation && ir.ty(inner.source) == ir.ty(this.result) => {
                ir.replace_with_values(&[inner.source])
            }
            _ => Ok(()),
        }
    })]);
    static RULES: RuleSet = RuleSet::new("reshape", &[&EXPAND]);
    let is_found = |&seed: &u64| {
        let report = Checker::new(&kirin_dialects::all()).with_rules(&RULES).with_seed(seed).run();
        report.verdicts()[0].detail().starts_with("it changes what the program does")
    };
    assert_eq!((0..4).filter(is_found).count(), 4);
}

/// Wrong, and only for a constant that no sample is.
static RARE: Rewrites<arith::MulI> = Rewrites::new(&[Rewrite::new("rare", |mul, ir| match number(ir, mul.rhs) {
    Some(7_654_321) => ir.replace_with_values(&[mul.lhs]),
    _ => Ok(()),
})]);

#[test]
fn a_rewrite_that_never_fired_fails_and_asks_for_an_example() {
    #[dialect(name = "bare", requires(arith::Arith), rewrites(RARE))]
    struct Bare;
    #[dialect(name = "shown", requires(arith::Arith), rewrites(RARE, EXAMPLES))]
    struct Shown;
    static EXAMPLES: Examples =
        Examples::new("^entry(%x: i32): %c = arith.constant 7654321 : i32  %y = arith.muli %x, %c : i32");

    let bare = check::<Bare>().unwrap_err().to_string();
    assert!(
        bare.contains("it never fired; supply a program with a `arith.muli`") && bare.contains("`Examples`"),
        "{bare}"
    );
    assert!(check::<Shown>().unwrap_err().to_string().starts_with("wrong: arith.muli/rare"));

    let file_test = "// RUN: opt %s --canonicalize
        func.func private @use(i32)
        func.func @f() {
          %x = \"io.read\"() : () -> i32
          %c = arith.constant 7654321 : i32
          %y = arith.muli %x, %c : i32
          call @use(%y) : (i32) -> ()
          return
        }";
    let checker = Checker::new(&kirin_dialects::all().with::<Bare>()).only::<Bare>();
    assert_eq!(checker.with_examples(file_test).unwrap().run().verdicts()[0].outcome(), Outcome::Wrong);
    let error = Checker::new(&kirin_dialects::all()).with_examples("\n// -----\n^entry: arith.addi").unwrap_err();
    assert!(error.to_string().contains(":4:"), "{error}");
}

#[test]
fn a_rewrite_of_a_statement_without_a_meaning_is_only_listed() {
    #[dialect(name = "io", statements(Flush), rewrites(FLUSH))]
    struct Io;
    #[derive(Statement)]
    struct Flush {}
    static FLUSH: Rewrites<Flush> = Rewrites::new(&[Rewrite::new("gone", |_, ir| ir.replace_with_values(&[]))]);
    assert_eq!(check::<Io>().unwrap().untested().len(), 1);
}

#[test]
fn a_counterexample_is_shrunk() {
    static ADD: Rewrites<arith::AddI> =
        Rewrites::new(&[Rewrite::new("left", |add, ir| ir.replace_with_values(&[add.lhs]))]);
    static RULES: RuleSet = RuleSet::new("left", &[&ADD]);
    let report = Checker::new(&kirin_dialects::all()).with_rules(&RULES).run();
    let before = report.verdicts()[0].detail().split("  after\n").next().unwrap();
    assert!(before.contains("arith.addi") && before.lines().count() <= 8, "{report}");
}
