//! Globals. One is allocated when code that uses it is first compiled, and its descriptor is then a constant.

use kirin_core::meaning::Fault;
use kirin_core::{Result, StmtRef, Symbol, memory};

use super::translator::{Pieces, Translator};
use crate::layout::Layout;
use crate::mirror::Mirror;
use crate::runtime::{Global, Runtime};

/// The global that the definition of this number declares, allocated unless it already is.
fn get_or_allocate(
    runtime: &mut Runtime,
    number: usize,
    declaration: &dyn memory::Global,
    layout: &Layout,
) -> Result<Global, Fault> {
    if let Some(known) = runtime.globals.get(&number) {
        return Ok(known.clone());
    }
    let datum = declaration.allocate()?;
    let global = if *layout == Layout::Boxed {
        Global::Boxed(datum)
    } else {
        let mut bytes = vec![0; layout.size()];
        Mirror::default().encode(&mut runtime.heap, layout, &datum, &mut bytes)?;
        Global::Bytes(bytes)
    };
    runtime.keeps_buffers |= matches!(layout, Layout::MemRef(_, element) if matches!(**element, Layout::MemRef(..)));
    runtime.globals.insert(number, global.clone());
    Ok(global)
}

impl Translator<'_, '_, '_> {
    pub fn global(&mut self, stmt: StmtRef<'_>, name: &Symbol) -> Result<Pieces> {
        let result = stmt.single_result()?;
        let layout = self.layout(result);
        let program = self.unit.program;
        let no_global = || stmt.error(format!("the JIT cannot run it: `{name}` is no global"));
        let number = program.resolve(Some(self.number), name).ok_or_else(no_global)?;
        let declaration = program.definitions()[number].stmt.as_trait::<dyn memory::Global>().ok_or_else(no_global)?;

        let global = get_or_allocate(&mut self.unit.runtime.borrow_mut(), number, &*declaration, &layout);
        let pieces = match global {
            Ok(Global::Bytes(bytes)) if bytes.len() == layout.size() => self.constant_pieces(&layout.pieces(), &bytes),
            Ok(Global::Boxed(datum)) if layout == Layout::Boxed => {
                self.set_boxed(result, datum);
                Vec::new()
            }
            Ok(_) => return Err(stmt.error(format!("the JIT cannot run it: `{name}` has another type"))),
            // As in the interpreter, it is a fault only if the statement runs.
            Err(fault) => self.ask_host(&[], &layout.pieces(), move |_, _, _| Err(fault.clone())),
        };
        Ok(vec![pieces])
    }
}
