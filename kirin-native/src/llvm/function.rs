//! The body of a function: its blocks, its branches, and the choice of a writer for each statement.

use std::collections::HashMap;
use std::fmt::Display;

use kirin_core::builtin::UnrealizedConversionCast;
use kirin_core::traits::{Call, Jump};
use kirin_core::{Block, Error, Ir, Result, StmtRef, Value};
use kirin_dialects::cf::{Assert, CondBr, Switch};

use super::module::{Module, blame, refuse};
use super::types::{Operand, constant, list, llvm_type};
use crate::program::Function;
use crate::subset::opcode;

pub(super) struct Writer<'a, 'ir> {
    pub module: &'a mut Module<'ir>,
    /// The function's number.
    pub number: usize,
    pub ir: &'ir Ir,
    values: HashMap<Value, Operand>,
    /// The instructions that were written since the last block of the program began.
    pub text: String,
    /// The LLVM block that is being written.
    pub label: String,
    names_used: usize,
    /// What each argument of a block is given, and from where.
    incoming: HashMap<Value, Vec<String>>,
}

impl<'a, 'ir> Writer<'a, 'ir> {
    pub fn new(module: &'a mut Module<'ir>, number: usize, ir: &'ir Ir) -> Self {
        Self {
            module,
            number,
            ir,
            values: HashMap::new(),
            text: String::new(),
            label: "entry".into(),
            names_used: 0,
            incoming: HashMap::new(),
        }
    }

    pub fn fresh(&mut self, prefix: &str) -> String {
        self.names_used += 1;
        format!("{prefix}{}", self.names_used - 1)
    }

    /// Writes an instruction that has no result.
    pub fn line(&mut self, instruction: impl Display) {
        self.text += &format!("  {instruction}\n");
    }

    /// Writes an instruction whose result has the type `ty`.
    pub fn emit(&mut self, ty: &str, instruction: impl Display) -> Operand {
        let name = self.fresh("%v");
        self.line(format_args!("{name} = {instruction}"));
        Operand::new(ty, name)
    }

    pub fn extract(&mut self, aggregate: &Operand, ty: &str, path: impl Display) -> Operand {
        self.emit(ty, format_args!("extractvalue {aggregate}, {path}"))
    }

    pub fn insert(&mut self, aggregate: &Operand, field: &Operand, path: impl Display) -> Operand {
        self.emit(&aggregate.ty, format_args!("insertvalue {aggregate}, {field}, {path}"))
    }

    /// A pointer to a copy of `value` on the stack.
    pub fn spill(&mut self, value: &Operand) -> Operand {
        let room = self.emit("ptr", format_args!("alloca {}", value.ty));
        self.line(format_args!("store {value}, {room}"));
        room
    }

    /// An `add` or a `mul`, unless it changes nothing or is of constants. A stack buffer of constant size must look so.
    pub fn index_operation(&mut self, name: &str, a: &Operand, b: &Operand) -> Operand {
        let neutral = i64::from(name == "mul");
        match (a.text.parse::<i64>(), b.text.parse::<i64>()) {
            (Ok(a), Ok(b)) => Operand::index(if name == "mul" { a.wrapping_mul(b) } else { a.wrapping_add(b) }),
            (Ok(a), _) if a == neutral => b.clone(),
            (_, Ok(b)) if b == neutral => a.clone(),
            _ => self.emit("i64", format_args!("{name} nsw {a}, {}", b.text)),
        }
    }

    /// Writes a call. If `result` is `void`, the operand that it gives has no text.
    pub fn emit_call(&mut self, flags: &str, result: &str, callee: &str, arguments: &[Operand]) -> Operand {
        let call = format!("call{flags} {result} {callee}({})", list(arguments));
        if result != "void" {
            return self.emit(result, call);
        }
        self.line(call);
        Operand::new(result, "")
    }

    pub fn start_block(&mut self, label: String) {
        self.text += &format!("{label}:\n");
        self.label = label;
    }

    pub fn get(&self, value: Value) -> Result<Operand> {
        self.values
            .get(&value)
            .cloned()
            .ok_or_else(|| Error::new("it uses a value that is defined below it, or outside its function"))
    }

    pub fn get_all(&self, values: impl IntoIterator<Item = Value>) -> Result<Vec<Operand>> {
        values.into_iter().map(|value| self.get(value)).collect()
    }

    pub fn set(&mut self, value: Value, operand: Operand) {
        self.values.insert(value, operand);
    }

    /// Calls an intrinsic, or a function of the C library. `flags` may be those of fast math.
    pub fn call_external(&mut self, flags: &str, result: &str, name: &str, arguments: &[Operand]) -> Operand {
        let name = format!("@{name}");
        self.module.declare(&name, result, &list(arguments.iter().map(|argument| &argument.ty)));
        self.emit_call(flags, result, &name, arguments)
    }

    /// The text of all blocks. The arguments of the first are set by now.
    pub fn body(&mut self, function: &Function<'ir>) -> Result<String> {
        let blocks = function.blocks();
        let mut texts = Vec::new();
        for (position, &block) in blocks.iter().enumerate() {
            if position > 0 {
                self.label = label(block);
                for argument in self.ir.arguments(block) {
                    let name = self.fresh("%v");
                    self.set(argument, Operand::new(llvm_type(self.ir.ty(argument))?, name));
                }
            }
            for stmt in self.ir.stmts(block) {
                self.statement(stmt).map_err(blame(stmt))?;
            }
            if !self.ir.last_stmt(block).is_some_and(StmtRef::is_terminator) {
                return Err(Error::new("one of its blocks has no terminator"));
            }
            texts.push(std::mem::take(&mut self.text));
        }
        let mut body = format!("entry:\n{}", texts[0]);
        for (&block, text) in blocks.iter().zip(&texts).skip(1) {
            body += &format!("{}:\n", label(block));
            for argument in self.ir.arguments(block) {
                let phi = &self.values[&argument];
                body += &format!("  {} = phi {} {}\n", phi.text, phi.ty, list(&self.incoming[&argument]));
            }
            body += text;
        }
        Ok(body)
    }

    pub fn statement(&mut self, stmt: StmtRef<'ir>) -> Result<()> {
        if stmt.is_terminator() {
            return self.terminator(stmt);
        }
        let results = if stmt.is_constant()
            && let Some(result) = stmt.results().next()
            && let Some(known) = self.ir.constant(result)
        {
            vec![constant(known.ty(), known.datum())?]
        } else if let Some(call) = stmt.as_trait::<dyn Call>() {
            self.call(stmt, call.callee())?
        } else {
            let opcode = opcode(stmt).ok_or_else(|| refuse(stmt))?;
            match opcode.split_once('.') {
                Some(("arith" | "math" | "bit", _)) => vec![self.arithmetic(stmt, opcode)?],
                Some(("memref" | "vector", _)) => self.memory(stmt, opcode)?,
                Some(("func", "constant")) => vec![self.function_address(stmt)?],
                Some(("func", "call_indirect")) => self.call_indirect(stmt)?,
                _ if let Some(assert) = stmt.cast::<Assert>() => self.assert(&assert)?,
                _ if stmt.is::<UnrealizedConversionCast>() => self.cast(stmt)?,
                _ => return Err(refuse(stmt)),
            }
        };
        for (result, operand) in stmt.results().zip(results) {
            self.set(result, operand);
        }
        Ok(())
    }

    /// A cast between types that LLVM does not tell apart.
    fn cast(&mut self, stmt: StmtRef<'_>) -> Result<Vec<Operand>> {
        let operands = self.get_all(stmt.operands())?;
        let types = stmt.results().map(|result| llvm_type(self.ir.ty(result).storage())).collect::<Result<Vec<_>>>()?;
        if operands.iter().map(|operand| &operand.ty).eq(&types) { Ok(operands) } else { Err(refuse(stmt)) }
    }

    /// Writes the message to standard error, and aborts.
    fn assert(&mut self, assert: &Assert) -> Result<Vec<Operand>> {
        let [passed, failed] = ["passed", "failed"].map(|prefix| self.fresh(prefix));
        let condition = self.get(assert.condition)?;
        self.line(format_args!("br {condition}, label %{passed}, label %{failed}"));
        self.start_block(failed);
        let message = [b"assertion failed: ", assert.message.as_bytes(), b"\n"].concat();
        let text = Operand::new("ptr", self.module.string(&message));
        self.call_external("", "i64", "write", &[Operand::new("i32", 2), text, Operand::index(message.len() as i64)]);
        self.call_external("", "void", "abort", &[]);
        self.line("unreachable");
        self.start_block(passed);
        Ok(Vec::new())
    }

    fn terminator(&mut self, stmt: StmtRef<'_>) -> Result<()> {
        if Function::is_exit(stmt) {
            return self.leave(stmt);
        }
        if stmt.has_trait::<Jump>() {
            return self.jump(stmt, 0);
        }
        // A phi takes one value from each block, so an edge with arguments gets a block of its own.
        let mut labels = Vec::new();
        for (block, arguments) in stmt.successors() {
            labels.push(if arguments.is_empty() { label(block) } else { self.fresh("edge") });
        }
        if let Some(branch) = stmt.cast::<CondBr>() {
            let weights = branch.weights.map(|weights| {
                format!(", !prof !{{!\"branch_weights\", i32 {}, i32 {}}}", weights.if_true, weights.if_false)
            });
            let condition = self.get(branch.condition)?;
            self.line(format_args!(
                "br {condition}, label %{}, label %{}{}",
                labels[0],
                labels[1],
                weights.unwrap_or_default()
            ));
        } else if let Some(switch) = stmt.cast::<Switch>() {
            let flag = self.get(switch.flag)?;
            let mut seen = std::collections::HashSet::new();
            let mut cases = String::new();
            for ((value, _), label) in switch.each_case().zip(&labels[1..]) {
                if seen.insert(value) {
                    cases += &format!(" {} {value}, label %{label}", flag.ty);
                }
            }
            self.line(format_args!("switch {flag}, label %{} [{cases} ]", labels[0]));
        } else if opcode(stmt) == Some("ub.unreachable") {
            self.line("unreachable");
        } else {
            return Err(refuse(stmt));
        }
        for (index, label) in labels.into_iter().enumerate() {
            let (_, arguments) = stmt.successor(index);
            if !arguments.is_empty() {
                self.start_block(label);
                self.jump(stmt, index)?;
            }
        }
        Ok(())
    }

    fn jump(&mut self, stmt: StmtRef<'_>, successor: usize) -> Result<()> {
        let (block, arguments) = stmt.successor(successor);
        for (argument, given) in self.ir.arguments(block).zip(self.get_all(arguments)?) {
            self.incoming.entry(argument).or_default().push(format!("[ {}, %{} ]", given.text, self.label));
        }
        self.line(format_args!("br label %{}", label(block)));
        Ok(())
    }
}

fn label(block: Block) -> String {
    format!("block{}", block.index())
}
