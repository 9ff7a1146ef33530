//! A pass of our own, which gives each value its shape.

use kirin_fold::prelude::*;
use kirin_fold::{CustomPass, PassContext, Scope};

/// A statement whose result's type follows from those of its operands.
pub trait InferShape {
    /// `None` if they do not fit each other.
    fn infer(&self, ir: &Ir) -> Option<Type>;
}

pub fn pass() -> CustomPass {
    // A function's signature is part of the module that holds it.
    CustomPass::new(
        "infer-shapes",
        "Give each value its shape, once calls are inlined",
        Scope::Module,
        |module, context| {
            for function in module.root().children().map(StmtRef::id).collect::<Vec<_>>() {
                if let Some((inputs, results)) = infer(module.body_mut(function), context) {
                    module.set_signature(function, inputs, results)?;
                }
            }
            Ok(())
        },
    )
}

/// Infers the shapes in one function, and returns its new signature.
/// One pass suffices, since definitions come before their uses.
fn infer(ir: &mut Ir, context: &mut PassContext<'_>) -> Option<(Vec<Type>, Vec<Type>)> {
    let block = ir.single_block(ir.root().as_trait::<dyn traits::Callable>()?.body())?;
    for id in ir.stmts(block).map(StmtRef::id).collect::<Vec<_>>() {
        let stmt = ir.stmt(id);
        let Some(rule) = stmt.as_trait::<dyn InferShape>() else { continue };
        let Some(result) = stmt.results().next() else { continue };
        match rule.infer(ir) {
            None => context.emit(stmt.error("the shapes of its operands do not fit")),
            Some(ty) if ty != *ir.ty(result) => {
                context.changed("gave a shape", stmt.location());
                ir.set_type(result, ty);
            }
            Some(_) => {}
        }
    }
    let types = |values: kirin_core::Values<'_>| values.map(|value| ir.ty(value).clone()).collect();
    Some((types(ir.arguments(block)), types(ir.last_stmt(block)?.operands())))
}
