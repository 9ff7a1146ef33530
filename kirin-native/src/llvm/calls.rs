//! The calling convention, which is MLIR's: scalars are passed as C passes them, and a memref as the fields of its
//! descriptor. Several results are one struct.

use kirin_core::{Attr, Dictionary, Error, Result, Signedness, StmtRef, Symbol, Type};
use kirin_dialects::memref::MemRef;

use super::function::Writer;
use super::module::{Module, blame};
use super::types::{Operand, global_name, list, llvm_type};
use crate::program::{Definition, Function};

/// The parameters that stand for one of type `ty`: each type, with the indices of its field if `ty` is a memref.
fn parameters(ty: &Type) -> Result<Vec<(String, Option<String>)>> {
    let whole = llvm_type(ty)?;
    let Some(memref) = ty.downcast_ref::<MemRef>() else { return Ok(vec![(whole, None)]) };
    let field = |ty: &str, path: String| (ty.to_string(), Some(path));
    let Some(sizes) = memref.sizes() else { return Ok(vec![field("i64", "0".into()), field("ptr", "1".into())]) };
    let mut fields = vec![field("ptr", "0".into()), field("ptr", "1".into()), field("i64", "2".into())];
    for array in [3, 4] {
        fields.extend((0..sizes.len()).map(|dim| field("i64", format!("{array}, {dim}"))));
    }
    Ok(fields)
}

fn result_type(results: &[Type]) -> Result<String> {
    let types = results.iter().map(llvm_type).collect::<Result<Vec<_>>>()?;
    Ok(match &types[..] {
        [] => "void".into(),
        [only] => only.clone(),
        _ => format!("{{ {} }}", list(types)),
    })
}

/// C expects a narrow integer to be extended, and what MLIR compiled neither expects nor does that. So we extend what
/// we give, and assume nothing of what we get.
fn extension(ty: &Type, attributes: Option<&Dictionary>) -> &'static str {
    let has = |name| attributes.is_some_and(|attributes| attributes.get(name).is_some());
    match ty.storage().int_width() {
        Some(..32) if has("llvm.signext") => " signext",
        Some(width @ ..32)
            if width == 1 || has("llvm.zeroext") || ty.storage().signedness() == Some(Signedness::Unsigned) =>
        {
            " zeroext"
        }
        Some(..32) => " signext",
        _ => "",
    }
}

fn extensions(types: &[Type], attributes: Option<Vec<Dictionary>>) -> Vec<&'static str> {
    let attributes = attributes.unwrap_or_default();
    types.iter().enumerate().map(|(position, ty)| extension(ty, attributes.get(position))).collect()
}

/// The definition or declaration of a function, and its wrapper for C if it asks for one.
pub(super) fn function<'ir>(module: &mut Module<'ir>, number: usize, function: &Function<'ir>) -> Result<String> {
    let stmt = module.program.definitions()[number].stmt;
    let has_c_interface = stmt.attribute::<Attr>("llvm.emit_c_interface").is_some();
    let mut writer = Writer::new(module, number, function.ir);
    let text = match (function.is_declaration(), has_c_interface) {
        (true, false) => writer.declaration(function),
        (true, true) => writer.call_of_c_interface(function),
        (false, false) => writer.definition(stmt, function),
        (false, true) => writer.definition(stmt, function).and_then(|text| Ok(text + &writer.c_interface(function)?)),
    };
    text.map_err(blame(stmt))
}

impl<'ir> Writer<'_, 'ir> {
    /// The definition that is being written.
    fn own(&self) -> &Definition<'ir> {
        &self.module.program.definitions()[self.number]
    }

    fn argument_extensions(&self) -> Vec<&'static str> {
        let Some(signature) = self.module.signatures[self.number].as_ref().and_then(Type::as_function) else {
            return Vec::new();
        };
        extensions(signature.inputs(), self.own().stmt.attribute("arg_attrs"))
    }

    fn result_extensions(&self) -> Vec<&'static str> {
        let Some(signature) = self.module.signatures[self.number].as_ref().and_then(Type::as_function) else {
            return Vec::new();
        };
        extensions(signature.results(), self.own().stmt.attribute("res_attrs"))
    }

    fn declaration(&mut self, function: &Function<'_>) -> Result<String> {
        let extensions = self.argument_extensions();
        let mut all = Vec::new();
        for (position, ty) in function.inputs.iter().enumerate() {
            let extension = extensions.get(position).copied().unwrap_or_default();
            all.extend(parameters(ty)?.into_iter().map(|(ty, _)| ty + extension));
        }
        Ok(format!("declare {} {}({})\n", result_type(&function.results)?, self.module.name(self.number), list(all)))
    }

    /// The parameters of a definition, and the arguments that they make up.
    fn receive(&mut self, inputs: &[Type]) -> Result<(String, Vec<Operand>)> {
        let mut all = Vec::new();
        let mut arguments = Vec::new();
        for ty in inputs {
            let mut argument = Operand::new(llvm_type(ty)?, "poison");
            for (ty, field) in parameters(ty)? {
                let parameter = Operand::new(ty, self.fresh("%a"));
                argument = match field {
                    Some(path) => self.insert(&argument, &parameter, path),
                    None => parameter.clone(),
                };
                all.push(parameter);
            }
            arguments.push(argument);
        }
        Ok((list(all), arguments))
    }

    /// The result type of a definition, with its extension in front.
    fn extended_result(&self, function: &Function<'_>) -> Result<String> {
        let ty = result_type(&function.results)?;
        Ok(if let [extension] = self.result_extensions()[..] { format!("{extension} {ty}") } else { format!(" {ty}") })
    }

    fn definition(&mut self, stmt: StmtRef<'_>, function: &Function<'ir>) -> Result<String> {
        let (parameters, arguments) = self.receive(&function.inputs)?;
        let entry_arguments =
            self.ir.entry_block(function.body).into_iter().flat_map(|entry| function.ir.arguments(entry));
        for (argument, operand) in entry_arguments.zip(arguments) {
            self.set(argument, operand);
        }
        let body = self.body(function)?;
        let linkage = if stmt.is_private() { " internal" } else { "" };
        let inlining =
            if stmt.as_trait::<dyn kirin_core::traits::Callable>().is_some_and(|callable| !callable.may_inline()) {
                " noinline"
            } else {
                ""
            };
        // Without `nobuiltin`, LLVM would take a function called `abs` for that of C.
        let name = self.module.name(self.number);
        Ok(format!(
            "define{linkage}{} {name}({parameters}) nobuiltin{inlining} {{\n{body}}}\n",
            self.extended_result(function)?
        ))
    }

    fn c_interface_name(&self) -> String {
        let path = &self.own().path;
        global_name(&[b"_mlir_ciface_".as_slice(), path.last().map_or(&[][..], |name| name.as_bytes())].concat())
    }

    /// MLIR's wrapper for C: it takes each memref by pointer, and writes a result that is a struct through a first
    /// parameter.
    fn c_interface(&mut self, function: &Function<'_>) -> Result<String> {
        let result = result_type(&function.results)?;
        let mut parameters = Vec::from_iter(result.starts_with('{').then(|| Operand::new("ptr", "%result")));
        let mut arguments = Vec::new();
        for ty in &function.inputs {
            let llvm = llvm_type(ty)?;
            let parameter = Operand::new(if ty.is_memref() { "ptr" } else { &llvm }, self.fresh("%a"));
            arguments.push(if ty.is_memref() {
                self.emit(&llvm, format_args!("load {llvm}, {parameter}"))
            } else {
                parameter.clone()
            });
            parameters.push(parameter);
        }
        let returned = self.call_with(&self.module.name(self.number), &function.inputs, &arguments, &[], &result)?;
        let mut own_result = self.extended_result(function)?;
        if result.starts_with('{') {
            self.line(format_args!("store {returned}, ptr %result"));
            self.line("ret void");
            own_result = " void".into();
        } else {
            self.line(format_args!("ret {returned}"));
        }
        Ok(format!("\ndefine{own_result} {}({}) {{\n{}}}\n", self.c_interface_name(), list(parameters), self.text))
    }

    /// The other direction: a declared function calls a wrapper of that form, which C defines.
    fn call_of_c_interface(&mut self, function: &Function<'_>) -> Result<String> {
        let (parameters, arguments) = self.receive(&function.inputs)?;
        let result = result_type(&function.results)?;
        let room = result.starts_with('{').then(|| self.emit("ptr", format_args!("alloca {result}")));
        let mut passed = Vec::from_iter(room.clone());
        let extensions = self.argument_extensions().into_iter().chain(std::iter::repeat(""));
        for ((ty, argument), extension) in function.inputs.iter().zip(arguments).zip(extensions) {
            passed.push(if ty.is_memref() {
                self.spill(&argument)
            } else {
                Operand::new(argument.ty + extension, argument.text)
            });
        }
        let name = self.c_interface_name();
        let mut returned = self.call_external("", if room.is_some() { "void" } else { &result }, &name[1..], &passed);
        if let Some(room) = room {
            returned = self.emit(&result, format_args!("load {result}, {room}"));
        }
        self.line(format_args!("ret {returned}"));
        Ok(format!("define internal {result} {}({parameters}) {{\n{}}}\n", self.module.name(self.number), self.text))
    }

    fn callee(&self, symbol: &Symbol) -> Result<usize> {
        self.module
            .program
            .resolve(Some(self.number), symbol)
            .ok_or_else(|| Error::new(format!("there is no `{symbol}`")))
    }

    pub fn address_of(&self, symbol: &Symbol) -> Result<Operand> {
        Ok(Operand::new("ptr", self.module.name(self.callee(symbol)?)))
    }

    pub fn function_address(&self, stmt: StmtRef<'_>) -> Result<Operand> {
        self.address_of(&stmt.attribute("value").ok_or_else(|| Error::new("it names no function"))?)
    }

    pub fn call(&mut self, stmt: StmtRef<'_>, callee: &Symbol) -> Result<Vec<Operand>> {
        // A declaration has the extensions itself.
        self.call_statement(stmt, &self.module.name(self.callee(callee)?), 0, &[])
    }

    pub fn call_indirect(&mut self, stmt: StmtRef<'_>) -> Result<Vec<Operand>> {
        let callee = self.get_all(stmt.operands().take(1))?.remove(0);
        let extensions: Vec<&str> =
            stmt.operands().skip(1).map(|argument| extension(self.ir.ty(argument), None)).collect();
        self.call_statement(stmt, &callee.text, 1, &extensions)
    }

    fn call_statement(
        &mut self,
        stmt: StmtRef<'_>,
        callee: &str,
        skipped: usize,
        extensions: &[&str],
    ) -> Result<Vec<Operand>> {
        let inputs: Vec<Type> = stmt.operands().skip(skipped).map(|argument| self.ir.ty(argument).clone()).collect();
        let results: Vec<Type> = stmt.results().map(|result| self.ir.ty(result).clone()).collect();
        let arguments = self.get_all(stmt.operands().skip(skipped))?;
        let returned = self.call_with(callee, &inputs, &arguments, extensions, &result_type(&results)?)?;
        let mut values = Vec::new();
        for (position, ty) in results.iter().enumerate() {
            let mut value =
                if results.len() == 1 { returned.clone() } else { self.extract(&returned, &llvm_type(ty)?, position) };
            if is_unranked(ty) {
                value = self.move_descriptor(&value, Destination::Stack);
            }
            values.push(value);
        }
        Ok(values)
    }

    fn call_with(
        &mut self,
        callee: &str,
        inputs: &[Type],
        arguments: &[Operand],
        extensions: &[&str],
        result: &str,
    ) -> Result<Operand> {
        let mut passed = Vec::new();
        for (position, (ty, argument)) in inputs.iter().zip(arguments).enumerate() {
            for (ty, field) in parameters(ty)? {
                passed.push(match field {
                    Some(path) => self.extract(argument, &ty, path),
                    None => Operand::new(ty + extensions.get(position).copied().unwrap_or_default(), &argument.text),
                });
            }
        }
        Ok(self.emit_call("", result, callee, &passed))
    }

    /// Returns the operands of `exit`.
    pub fn leave(&mut self, exit: StmtRef<'_>) -> Result<()> {
        let types: Vec<Type> = exit.operands().map(|value| self.ir.ty(value).clone()).collect();
        if self.own().function.as_ref().is_some_and(|function| function.results != types) {
            return Err(Error::new("it gives other types than the function's first return does"));
        }
        let mut returned = Operand::new(result_type(&types)?, if types.is_empty() { "" } else { "poison" });
        for (position, (mut value, ty)) in self.get_all(exit.operands())?.into_iter().zip(&types).enumerate() {
            if is_unranked(ty) {
                value = self.move_descriptor(&value, Destination::Heap);
            }
            returned = if types.len() == 1 { value } else { self.insert(&returned, &value, position) };
        }
        self.line(format!("ret {returned}").trim_end());
        Ok(())
    }

    /// An unranked memref points to a descriptor on the stack. To return it, the callee copies that to the heap, and
    /// the caller back.
    fn move_descriptor(&mut self, unranked: &Operand, destination: Destination) -> Operand {
        let rank = self.extract(unranked, "i64", 0);
        let old = self.extract(unranked, "ptr", 1);
        // Two words for each dimension, after the two pointers and the offset.
        let for_dims = self.index_operation("mul", &rank, &Operand::index(16));
        let bytes = self.index_operation("add", &for_dims, &Operand::index(24));
        let new = if destination == Destination::Heap {
            self.call_external("", "ptr", "malloc", std::slice::from_ref(&bytes))
        } else {
            self.emit("ptr", format_args!("alloca i8, {bytes}, align 8"))
        };
        self.call_external(
            "",
            "void",
            "llvm.memcpy.p0.p0.i64",
            &[new.clone(), old.clone(), bytes, Operand::new("i1", false)],
        );
        if destination == Destination::Stack {
            self.call_external("", "void", "free", &[old]);
        }
        self.insert(unranked, &new, 1)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Destination {
    Heap,
    Stack,
}

fn is_unranked(ty: &Type) -> bool {
    ty.downcast_ref::<MemRef>().is_some_and(|memref| memref.sizes().is_none())
}
