//! A lowered module, from which functions are compiled.

use std::cell::RefCell;
use std::rc::Rc;

use kirin_core::{Error, Ir, Result, Symbol};
use kirin_native::{Backend, Program};
use rustc_hash::FxHashMap;

use crate::binding::{Binding, Closure};
use crate::compile::compile;
use crate::function::{Dynamic, Entry, Function, Limits};
use crate::runtime::Runtime;
use crate::signature::Signature;
use crate::values::Expected;

/// Compiles the functions of a module to machine code. Those of one `Jit` share its globals, and may outlive it.
pub struct Jit {
    lowered: Ir,
    runtime: Rc<RefCell<Runtime>>,
    /// By the number of the declaration.
    bindings: FxHashMap<usize, Binding>,
    limits: Limits,
}

impl std::fmt::Debug for Jit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Jit").finish_non_exhaustive()
    }
}

impl Jit {
    /// Lowers a copy of `ir`, and runs no optimization on it. As in the interpreter, there is no limit on fuel, and
    /// calls nest 128 deep.
    pub fn new(ir: &Ir) -> Result<Self> {
        if cfg!(any(target_endian = "big", not(target_pointer_width = "64"))) {
            return Err(Error::new("the JIT needs a little-endian machine of 64 bits"));
        }
        ir.verify()?;
        ir.verify_type()?;
        let lowered = kirin_native::lower(ir, Backend::Hosted)?;
        Ok(Self {
            lowered,
            runtime: Rc::default(),
            bindings: FxHashMap::default(),
            limits: Limits { fuel: u64::MAX, max_depth: 128 },
        })
    }

    /// Sets how many statements of the lowered program each call may run.
    #[must_use]
    pub fn with_fuel(mut self, fuel: u64) -> Self {
        self.limits.fuel = fuel;
        self
    }

    /// Sets how many calls may be under way at once, the first included. The stack is grown to fit, up to a gigabyte.
    #[must_use]
    pub fn with_max_depth(mut self, max_depth: usize) -> Self {
        self.limits.max_depth = max_depth;
        self
    }

    /// Lets `closure` stand for a function that has no body. If it panics, the call ends in a failure.
    pub fn bind<C: Closure<Parameters>, Parameters>(mut self, name: impl Into<Symbol>, closure: C) -> Result<Self> {
        let program = Program::new(&self.lowered);
        let number = find(&program, &name.into(), Some([C::PARAMETERS, C::RESULTS]))?;
        let definition = &program.definitions()[number];
        if !definition.function.as_ref().is_some_and(kirin_native::Function::is_declaration) {
            return Err(definition.stmt.error("it has a body, so it cannot be bound to a closure"));
        }
        self.bindings.insert(number, closure.into_binding());
        Ok(self)
    }

    /// Compiles a function, and all that it calls. It must have the signature `S`, such as `fn(i64, &[f64]) -> f64`.
    pub fn function<S: Signature>(&self, name: impl Into<Symbol>) -> Result<Function<S::Closed>> {
        self.entry(&name.into(), Some([S::PARAMETERS, S::RESULTS])).map(Function::new)
    }

    /// Compiles a function of any signature, to be called on the interpreter's values.
    pub fn dynamic_function(&self, name: impl Into<Symbol>) -> Result<Function<Dynamic>> {
        self.entry(&name.into(), None).map(Function::new)
    }

    fn entry(&self, name: &Symbol, signature: Option<[&[Expected]; 2]>) -> Result<Entry> {
        let program = Program::new(&self.lowered);
        let number = find(&program, name, signature)?;
        if self.runtime.try_borrow_mut().is_err() {
            return Err(Error::new("a bound closure cannot compile with the JIT that is running it"));
        }
        let compiled = compile(&program, number, &self.runtime, &self.bindings)?;
        Ok(Entry::new(compiled, &program.definitions()[number], self.runtime.clone(), self.limits))
    }
}

/// The number of a function, which must have these parameters and results if they are given.
fn find(program: &Program<'_>, name: &Symbol, signature: Option<[&[Expected]; 2]>) -> Result<usize> {
    let missing = || Error::new(format!("there is no function `{name}`"));
    let number = program.resolve(None, name).ok_or_else(missing)?;
    let definition = &program.definitions()[number];
    let function = definition.function.as_ref().ok_or_else(missing)?;
    if let Some([parameters, results]) = signature {
        let blame = |message: String| definition.stmt.error(message);
        Expected::compare(parameters, &function.inputs, "takes").map_err(blame)?;
        Expected::compare(results, &function.results, "gives").map_err(blame)?;
    }
    Ok(number)
}
