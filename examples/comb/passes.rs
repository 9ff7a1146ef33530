//! Passes that report on a module, and change nothing.

use std::collections::HashMap;

use kirin_core::Severity;
use kirin_fold::prelude::*;
use kirin_fold::{CustomPass, Scope};

use crate::comb::{Add, And, ICmp, Mux, Or, Xor};
use crate::hw::{Module, Reg};

/// A graph region admits any cycle, but only one through a register is a circuit.
pub fn find_cycles() -> CustomPass {
    CustomPass::new("find-cycles", "Report cycles that no register cuts", Scope::Function, |ir, context| {
        // A search in depth, with a stack of its own since a netlist can be deep.
        let mut is_on_path = HashMap::new();
        for start in ir.root().children() {
            if is_on_path.contains_key(&start.id()) {
                continue;
            }
            is_on_path.insert(start.id(), true);
            let mut path = vec![(start, start.operands())];
            while let Some((stmt, operands)) = path.last_mut() {
                let Some(operand) = operands.next() else {
                    is_on_path.insert(stmt.id(), false);
                    path.pop();
                    continue;
                };
                let Some(driver) = ir.defining_stmt(operand).filter(|driver| !driver.is::<Reg>()) else { continue };
                match is_on_path.get(&driver.id()) {
                    Some(false) => {}
                    Some(true) => {
                        let others = path.iter().map(|step| step.0).skip_while(|&step| step != driver).skip(1);
                        let error = driver.error("it is in a combinational cycle");
                        context
                            .emit(others.fold(error, |error, step| error.with_note("through this", step.location())));
                    }
                    None => {
                        is_on_path.insert(driver.id(), true);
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
    let per_bit = match () {
        _ if stmt.is::<And>() || stmt.is::<Or>() || stmt.is::<Xor>() => joins,
        _ if stmt.is::<Add>() => 5 * joins,
        _ if stmt.is::<Mux>() || stmt.is::<ICmp>() => 3,
        _ => 0,
    };
    per_bit * bits(stmt.ir(), last)
}

fn bits(ir: &Ir, value: Value) -> usize {
    ir.ty(value).int_width().unwrap_or(0) as usize
}
