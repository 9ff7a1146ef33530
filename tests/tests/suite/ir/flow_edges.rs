//! The edges that a statement declares must be the ones that its `Control` takes, with the same values.

use std::cell::RefCell;
use std::collections::BTreeSet;

use kirin_core::interp::{Frame, Table};
use kirin_core::prelude::*;
use kirin_core::traits::{Loop, RegionFlow, RegionPoint, RunOnce, Selector, Yield};
use kirin_dialects::{affine, cf, memref, scf};
use kirin_fold::{Optimizer, Pass};
use kirin_tests::random::{Effects, Generator, seeds};
use kirin_tests::{count, group, parse_in};

thread_local!(static TAKEN: RefCell<BTreeSet<(String, usize)>> = const { RefCell::new(BTreeSet::new()) });

/// The position of the edge that the statement's `Selector` picks, if it has one.
fn selected(source: StmtRef<'_>, frame: &Frame<'_, '_>) -> Option<usize> {
    let Selector(cases) = source.get_trait()?;
    let key = frame.get(source.operands().next()?).as_int()?;
    let cases = cases(source);
    let named = cases.iter().position(|case| case.as_ref() == Some(key));
    named.or_else(|| cases.iter().position(Option::is_none))
}

/// Runs one step, and compares it with the edges that start where control was.
fn checked_step<S: Control>(statement: &S, frame: &mut Frame<'_, '_>) -> Result<Flow, Fault> {
    let stmt = frame.stmt();
    let source = frame.yielded().unwrap_or(stmt);
    let edges: Vec<_> = source.flow_edges().collect();
    let selected = selected(source, frame);
    let mut promised: Vec<Vec<(Value, Datum)>> = Vec::new();
    for edge in &edges {
        promised
            .push(edge.pairs().filter_map(|(receiver, passed)| Some((receiver, frame.get(passed?).clone()))).collect());
    }

    let flow = statement.step(frame)?;
    let taken = match flow {
        Flow::Jump(position) => Some(position),
        Flow::Enter(region) => edges.iter().position(|edge| edge.target == stmt.ir().entry_block(region)),
        _ => edges.iter().position(|edge| edge.target.is_none()),
    };
    let Some(taken) = taken.filter(|&taken| selected.is_none_or(|selected| selected == taken)) else {
        return Err(Fault::unsupported(format!("`{}` took an edge that it does not declare", stmt.name())));
    };
    // The interpreter itself passes the arguments of a successor.
    if !matches!(flow, Flow::Jump(_)) && promised[taken].iter().any(|(receiver, datum)| frame.get(*receiver) != datum) {
        return Err(Fault::unsupported(format!("`{}` passed other values than it declares", stmt.name())));
    }
    TAKEN.with_borrow_mut(|all| all.insert((format!("{} from {}", stmt.name(), source.name()), taken)));
    Ok(flow)
}

static CHECKED: Table = Table::new("main", |table| {
    table.on(checked_step::<scf::If>);
    table.on(checked_step::<scf::For>);
    table.on(checked_step::<scf::While>);
    table.on(checked_step::<scf::IndexSwitch>);
    table.on(checked_step::<affine::If>);
    table.on(checked_step::<affine::For>);
    table.on(checked_step::<memref::AllocaScope>);
    table.on(checked_step::<cf::CondBr>);
    table.on(checked_step::<cf::Switch>);
    table.on(checked_step::<Repeat>);
    table.on(checked_step::<Swapping>);
});

#[dialect(name = "own", statements(Repeat, Swapping, Until), tables(CHECKED))]
struct Own;

const DO_WHILE: RegionFlow = RegionFlow::Edges {
    edges: &[
        (RegionPoint::Parent, RegionPoint::Region(0)),
        (RegionPoint::Region(0), RegionPoint::Parent),
        (RegionPoint::Region(0), RegionPoint::Region(0)),
    ],
    skipped_operands: 0,
};

/// A loop that tests at its end, which is none of the shapes that have a name.
#[derive(Statement)]
#[statement(implements(Control), traits(Loop, DO_WHILE))]
struct Repeat {
    #[operand]
    initial: Vec<Value>,
    #[result]
    results: Vec<Value>,
    #[region]
    body: Region,
}

/// It declares the same, but starts with its operands reversed.
#[derive(Statement)]
#[statement(implements(Control), traits(Loop, DO_WHILE))]
struct Swapping {
    #[operand]
    initial: Vec<Value>,
    #[result]
    results: Vec<Value>,
    #[region]
    body: Region,
}

const DONE_OR_AGAIN: Selector = Selector(|_| vec![Some(Int::new(1, 1)), Some(Int::new(1, 0))]);

#[derive(Statement)]
#[statement(pure, terminator, traits(Yield, DONE_OR_AGAIN))]
struct Until {
    #[operand]
    is_done: Value,
    #[operand]
    values: Vec<Value>,
}

fn repeat(frame: &mut dyn ControlFrame<'_>, body: Region, mut passed: Vec<Value>) -> Result<Flow, Fault> {
    let stmt = frame.stmt();
    if let Some(terminator) = frame.yielded() {
        let until = terminator.cast::<Until>().unwrap();
        passed = until.values;
        if frame.decide(until.is_done)? {
            frame.assign(&mut stmt.results(), &mut passed.into_iter());
            return Ok(Flow::Next);
        }
    }
    let entry = stmt.ir().entry_block(body).unwrap();
    frame.assign(&mut stmt.ir().arguments(entry), &mut passed.into_iter());
    Ok(Flow::Enter(body))
}

impl Control for Repeat {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        repeat(frame, self.body, self.initial.clone())
    }
}

impl Control for Swapping {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        repeat(frame, self.body, self.initial.iter().rev().copied().collect())
    }
}

fn call(ir: &Ir, argument: i128) -> Result<i128, String> {
    let results =
        Interpreter::new(ir).call("f", [Int::new(64, argument).into()]).map_err(|failure| failure.to_string())?;
    Ok(results[0].as_int().unwrap().to_i128().unwrap())
}

const EVERY_SHAPE: &str = "
func.func @f(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %odd = arith.index_cast %n : index to i1
  %a = scf.if %odd -> index { scf.yield %n : index } else { scf.yield %c7 : index }
  scf.if %odd { scf.yield }
  %b:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %c1) -> (index, index) { scf.yield %y, %x : index, index }
  %c:2 = scf.while (%x = %c0) : (index) -> (index, index) {
    %more = arith.cmpi slt, %x, %n : index
    scf.condition(%more) %x, %b#1 : index, index
  } do {
  ^next(%x: index, %y: index):
    %up = arith.addi %x, %c1 : index
    scf.yield %up : index
  }
  %d = scf.index_switch %n -> index case 2 { scf.yield %c#0 : index } default { scf.yield %c#1 : index }
  %e = affine.if affine_set<()[s] : (s - 2 >= 0)>()[%n] -> index { affine.yield %d : index } else { affine.yield %c7 : index }
  %g:2 = affine.for %i = 0 to %n iter_args(%x = %e, %y = %c0) -> (index, index) { affine.yield %y, %x : index, index }
  %h = memref.alloca_scope -> index { memref.alloca_scope.return %g#0 : index }
  %key = arith.index_cast %n : index to i32
  cf.switch %key : i32, [default: ^test, 1: ^end(%h : index)]
^test:
  cf.cond_br %odd, ^end(%c1 : index), ^end(%c7 : index)
^end(%r: index):
  return %r : index
}";

#[test]
fn every_edge_of_the_shipped_statements_is_the_one_that_runs() {
    let ir = parse_in(&group().with::<Own>(), EVERY_SHAPE);
    for argument in 0..4 {
        call(&ir, argument).unwrap();
    }
    let taken = TAKEN.take();
    for stmt in ir.root().walk() {
        let owner = if stmt.has_trait::<Yield>() { stmt.parent_stmt().unwrap() } else { stmt };
        if owner.has_trait::<RegionFlow>() || stmt.has_trait::<Selector>() {
            for position in 0..stmt.flow_edges().count() {
                let edge = (format!("{} from {}", owner.name(), stmt.name()), position);
                assert!(taken.contains(&edge), "{edge:?} was never taken");
            }
        }
    }
    // A statement that runs its region once has no `Control` of its own. The program must hold every other.
    let shown: BTreeSet<&str> =
        ir.root().walk().filter(|stmt| stmt.has_trait::<RegionFlow>()).map(StmtRef::name).collect();
    let with_flow = group().statements_with::<RegionFlow>().count();
    assert_eq!(shown.len() + group().statements_with::<RunOnce>().count(), with_flow);
}

#[test]
fn random_programs_follow_their_edges() {
    let group = group().with::<Effects>().with::<Own>();
    let mut judged = 0;
    for seed in seeds() {
        let mut generator = Generator::new(seed);
        let ir = parse_in(&group, &generator.function(40));
        judged += generator.compare(&ir, &ir).unwrap();
    }
    assert!(judged > 0 && TAKEN.take().len() > 10);
}

/// Sums the numbers up to `%n` in a slot, and hands a constant round the loop.
const SUM: &str = r#"
func.func @f(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %slot = memref.alloca() : memref<index>
  memref.store %c0, %slot[] : memref<index>
  %r:2 = "own.repeat"(%c0, %c1) ({
  ^trip(%i: index, %step: index):
    %old = memref.load %slot[] : memref<index>
    %new = arith.addi %old, %i : index
    memref.store %new, %slot[] : memref<index>
    %next = arith.addi %i, %step : index
    %done = arith.cmpi sge, %i, %n : index
    "own.until"(%done, %next, %step) : (i1, index, index) -> ()
  }) : (index, index) -> (index, index)
  %sum = memref.load %slot[] : memref<index>
  %scaled = arith.muli %sum, %r#1 : index
  return %scaled : index
}"#;

#[test]
fn passes_follow_edges_of_any_shape() {
    let group = group().with::<Own>();
    let mut ir = parse_in(&group, SUM);
    for pass in [Pass::Cse, Pass::LoopInvariantCodeMotion, Pass::Mem2Reg, Pass::IntRangeOptimizations, Pass::Saturate] {
        Optimizer::new(&group).run(pass, &mut ir).unwrap();
        ir.verify_type().unwrap();
        assert_eq!([call(&ir, 0), call(&ir, 4)], [Ok(0), Ok(10)], "{pass:?}\n{ir}");
    }
    assert_eq!([count(&ir, "memref.load"), count(&ir, "arith.muli")], [0, 0], "{ir}");
}

#[test]
fn a_wrong_declaration_is_caught() {
    let ir = parse_in(&group().with::<Own>(), &SUM.replace("own.repeat", "own.swapping"));
    assert!(call(&ir, 4).unwrap_err().contains("passed other values than it declares"));
}
