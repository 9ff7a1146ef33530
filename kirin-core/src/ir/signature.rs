//! Changing a function's type together with its body.

use super::Ir;
use crate::traits::Callable;
use crate::{Attr, Attribute, Dictionary, Result, Stmt, Type};

impl Ir {
    /// Gives a function other argument and result types: its `function_type` attribute, the arguments of its entry
    /// block, and the lengths of its `arg_attrs` and `res_attrs`. Arguments are added or removed at the end. Calls and
    /// returns stay as they are.
    ///
    /// It is refused, and nothing changes, if an argument that would be removed is used.
    #[track_caller]
    pub fn set_signature(&mut self, function: Stmt, inputs: Vec<Type>, results: Vec<Type>) -> Result<()> {
        let view = self.stmt(function);
        let body = match view.as_trait::<dyn Callable>() {
            Some(callable) if view.attribute::<Type>("function_type").is_some() => callable.body(),
            _ => return Err(view.error("it is not `Callable`, with a `function_type`")),
        };
        if function == self.root().id() {
            return Err(view.error("its signature must be set through the IR that holds it"));
        }
        let ir = self.body_mut(function);
        if let Some(entry) = ir.entry_block(body) {
            ir.remove_arguments(entry, |index| index >= inputs.len())?;
            for (index, ty) in inputs.iter().cloned().enumerate() {
                if let Some(argument) = ir.arguments(entry).get(index) {
                    ir.set_type(argument, ty);
                } else {
                    ir.add_argument(entry, ty);
                }
            }
        }
        for (name, count) in [("arg_attrs", inputs.len()), ("res_attrs", results.len())] {
            if let Some(mut list) = self.stmt(function).attribute::<Vec<Dictionary>>(name)
                && !list.is_empty()
            {
                list.resize(count, Dictionary::EMPTY);
                self.set_attribute(function, name, Some(list.to_attr()))?;
            }
        }
        self.set_attribute(function, "function_type", Some(Attr::Type(Type::function(inputs, results))))
    }
}
