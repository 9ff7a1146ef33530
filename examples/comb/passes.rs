//! Passes that report on a module, and change nothing.

use std::collections::HashMap;

use kirin_core::Severity;
use kirin_fold::prelude::*;
use kirin_fold::{CustomPass, Scope};

use crate::comb::{Add, And, ICmp, Mux, Or, Xor};
use crate::hw::{Module, Reg};

/// How far the search has got with a statement.
enum Visit {
    OnPath,
    Finished,
}

/// A graph region admits any cycle, but only one through a register is a circuit.
pub fn find_cycles() -> CustomPass {
    CustomPass::new("find-cycles", "Report cycles that no register cuts", Scope::Function, |ir, context| {
        // A depth-first search, with an explicit stack since a netlist can be deep.
        // An edge back into the path closes a cycle.
        let mut visits = HashMap::new();
        for start in ir.root().children() {
            if visits.contains_key(&start.id()) {
                continue;
            }
            visits.insert(start.id(), Visit::OnPath);
            let mut path = vec![(start, start.operands())];
            while let Some((stmt, operands)) = path.last_mut() {
                let Some(operand) = operands.next() else {
                    visits.insert(stmt.id(), Visit::Finished);
                    path.pop();
                    continue;
                };
                let Some(driver) = ir.defining_stmt(operand).filter(|driver| !driver.is::<Reg>()) else { continue };
                match visits.get(&driver.id()) {
                    Some(Visit::Finished) => {}
                    Some(Visit::OnPath) => {
                        let mut error = driver.error("it is in a combinational cycle");
                        for (step, _) in path.iter().skip_while(|(step, _)| *step != driver).skip(1) {
                            error = error.with_note("through this", step.location());
                        }
                        context.emit(error);
                    }
                    None => {
                        visits.insert(driver.id(), Visit::OnPath);
                        path.push((driver, driver.operands()));
                    }
                }
            }
        }
        Ok(())
    })
}

pub fn count_gates() -> CustomPass {
    CustomPass::new("count-gates", "Estimate the size of each module", Scope::Function, |ir, context| {
        let module = ir.root();
        if module.is::<Module>() {
            let gates: usize = module.children().map(gates).sum();
            let flops: usize = module.children().filter_map(StmtRef::cast::<Reg>).map(|reg| bits(ir, reg.result)).sum();
            context.emit(module.error(format!("{gates} gates, {flops} flip-flops")).with_severity(Severity::Remark));
        }
        Ok(())
    })
}

/// A rough count of two-input gates. Concatenation and extraction are only wiring.
fn gates(stmt: StmtRef<'_>) -> usize {
    let Some(last) = stmt.operands().next_back() else { return 0 };
    let joins = stmt.operands().len() - 1;
    let per_bit = if stmt.is::<And>() || stmt.is::<Or>() || stmt.is::<Xor>() {
        joins
    } else if stmt.is::<Add>() {
        5 * joins
    } else if stmt.is::<Mux>() || stmt.is::<ICmp>() {
        3
    } else {
        0
    };
    per_bit * bits(stmt.ir(), last)
}

fn bits(ir: &Ir, value: Value) -> usize {
    ir.ty(value).int_width().unwrap_or(0) as usize
}
