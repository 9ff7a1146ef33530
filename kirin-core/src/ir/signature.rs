//! Changing a function's type together with its body.

use super::Ir;
use crate::traits::Callable;
use crate::{Attr, Attribute, Dictionary, Result, Stmt, Type};

impl Ir {
    /// Gives a function other argument and result types: its `function_type` attribute, the arguments of its entry block, and
    /// the lengths of its `arg_attrs` and `res_attrs`. Arguments are added or removed at the end. Calls and returns stay as
    /// they are.
    ///
    /// It is refused, and nothing changes, if an argument that would be removed is used.
    #[track_caller]
    pub fn set_signature(&mut self, function: Stmt, inputs: Vec<Type>, results: Vec<Type>) -> Result<()> {
        let view = self.stmt(function);
        let callable = view.as_trait::<dyn Callable>().filter(|_| view.attribute::<Type>("function_type").is_some());
        let body = callable.ok_or_else(|| view.error("it is not `Callable`, with a `function_type`"))?.body();
        if function == self.root().id() {
            return Err(view.error("its signature must be set through the IR that holds it"));
        }
        let ir = self.body_mut(function);
        if let Some(entry) = ir.entry_block(body) {
            ir.remove_arguments(entry, |index| index >= inputs.len())?;
            for (index, ty) in inputs.iter().cloned().enumerate() {
                match ir.arguments(entry).get(index) {
                    Some(argument) => ir.set_type(argument, ty),
                    None => drop(ir.add_argument(entry, ty)),
                }
            }
        }
        for (name, count) in [("arg_attrs", inputs.len()), ("res_attrs", results.len())] {
            if let Some(mut list) =
                self.stmt(function).attribute::<Vec<Dictionary>>(name).filter(|list| !list.is_empty())
            {
                list.resize(count, Dictionary::EMPTY);
                self.set_attribute(function, name, Some(list.to_attr()))?;
            }
        }
        self.set_attribute(function, "function_type", Some(Attr::Type(Type::function(inputs, results))))
    }
}
