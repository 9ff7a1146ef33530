//! Two small passes: one sinks pure statements to their only use, and one reports loads that a store in their loop may
//! alias.

use kirin_fold::alias::{AliasAnalysis, Effect};
use kirin_fold::cfg::{self, DominatorWalk};
use kirin_fold::prelude::*;
use kirin_fold::{CustomPass, Loops, PassContext, Scope};

/// The statement before which `stmt` should go, if it should move.
fn sink_target(ir: &Ir, stmt: StmtRef<'_>, walk: &DominatorWalk, loops: &Loops) -> Option<Stmt> {
    if !stmt.is_pure() || stmt.is_terminator() || stmt.has_structure() || stmt.is_pinned_by_unknown() {
        return None;
    }
    let mut uses = stmt.results().flat_map(|result| ir.uses(result));
    let (Some(only), None) = (uses.next(), uses.next()) else { return None };
    let from = stmt.parent_block()?;
    let to = only.stmt.parent_block()?;
    if from == to || !loops.dominance().is_reachable(to) || walk.enclosure(from) != walk.enclosure(to) {
        return None;
    }
    // Comparing depths would let a statement move from one loop into its sibling.
    let own_loops = loops.around(stmt);
    if loops.around(only.stmt).iter().any(|around| !own_loops.contains(around)) {
        return None;
    }
    Some(only.stmt.id())
}

/// Whether every cycle of branches is a natural loop, so that `Loops` knows it.
fn is_reducible(ir: &Ir) -> bool {
    let mut regions = ir.own_stmts().flat_map(StmtRef::own_regions);
    regions.all(|region| cfg::DominatorTree::new(ir, region).is_reducible())
}

fn sink(ir: &mut Ir, context: &mut PassContext<'_>) -> Result<(), Error> {
    if !is_reducible(ir) {
        return Ok(());
    }
    let walk = DominatorWalk::new(ir);
    let loops = context.analysis::<Loops>(ir);
    // Users go first, so that a whole chain sinks in one run.
    for id in walk.stmts().rev() {
        if let Some(user) = sink_target(ir, ir.stmt(id), &walk, &loops) {
            context.changed("sank a statement", ir.stmt(id).location());
            ir.move_stmt(id, Position::Before(user))?;
        }
    }
    Ok(())
}

fn report_aliased_loads(ir: &mut Ir, context: &mut PassContext<'_>) -> Result<(), Error> {
    let loops = context.analysis::<Loops>(ir);
    let aliases = AliasAnalysis::new(ir, context.callee_effects());
    let accesses = ir.own_stmts().filter_map(|stmt| Some((stmt, aliases.cell_access(stmt)?.access)));
    let (loads, stores): (Vec<_>, Vec<_>) = accesses.partition(|(_, access)| access.effect == Effect::Read);
    for (load, read) in loads {
        let Some(&outermost) = loops.around(load).last() else { continue };
        for &(store, write) in &stores {
            if loops.around(store).contains(&outermost) && aliases.may_alias_across_trips(read, write) {
                let when = if aliases.may_alias(read, write) { "" } else { " on another trip" };
                let warning = load.warning(format!("a store in its loop may alias it{when}"));
                context.emit(warning.with_note("the store", store.location()));
                break;
            }
        }
    }
    Ok(())
}

const PROGRAM: &str = "
func.func @structured(%a: memref<9xi32>, %x: i32, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %own = memref.alloca() : memref<i32>
  memref.store %x, %own[] : memref<i32>
  %stays = arith.muli %x, %x : i32
  scf.for %i = %c0 to %c8 step %c1 {
    %v = memref.load %a[%i] : memref<9xi32>
    %quiet = memref.load %own[] : memref<i32>
    %next = arith.addi %i, %c1 : index
    %sum = arith.addi %v, %stays : i32
    %quotient = arith.divui %sum, %quiet : i32
    scf.if %c {
      memref.store %quotient, %a[%next] : memref<9xi32>
    }
  }
  return
}
func.func @branches(%a: memref<i32>, %b: memref<i32>, %x: i32) -> i32 {
  %late = arith.muli %x, %x : i32
  %stays = arith.addi %x, %x : i32
  cf.br ^loop
^loop:
  %v = memref.load %a[] : memref<i32>
  memref.store %stays, %b[] : memref<i32>
  %again = arith.cmpi ult, %v, %x : i32
  cf.cond_br %again, ^loop, ^exit
^exit:
  return %late : i32
}";

fn main() {
    let sinking = CustomPass::new("sink-to-use", "Sink pure statements to their only use", Scope::Function, sink);
    let reporting = CustomPass::new("aliased-loads", "Report aliased loads", Scope::Function, report_aliased_loads);
    let tool =
        kirin_opt::Tool::new(kirin_dialects::all()).with_pass(sinking).with_pass(reporting.with_callee_effects());
    let mut output = Vec::new();
    let mut errors = Vec::new();
    let flags = ["--sink-to-use", "--aliased-loads", "--verify-each", "--stats"];
    let status = tool.run(flags, &mut PROGRAM.as_bytes(), &mut output, &mut errors);
    let errors = String::from_utf8_lossy(&errors);
    println!("{}{errors}", String::from_utf8_lossy(&output));
    assert_eq!(status, 0);
    assert!(errors.contains("4  sank a statement"));
    assert_eq!(errors.matches("a store in its loop may alias it").count(), 2);
    assert_eq!(errors.matches("on another trip").count(), 1);
}

#[test]
fn it_runs() {
    main();
}
