//! What the functions of an LLVM module share: names, globals, and the declarations of what they call.

use std::collections::{BTreeMap, HashSet};

use kirin_core::{Attr, Error, Result, StmtRef, Symbol, Type};
use kirin_dialects::by_meaning::control_obstacle;
use kirin_dialects::memref::{Global, MemRef};

use super::types::{array, global_name, llvm_type, quoted};
use crate::program::{Definition, Program};

/// Puts the statement's name and place on an error that has neither.
pub(super) fn blame(stmt: StmtRef<'_>) -> impl Fn(Error) -> Error {
    move |error| {
        if error.location().source().is_some() || error.notes().next().is_some() {
            error
        } else {
            stmt.error(error.message())
        }
    }
}

pub(super) fn refuse(stmt: StmtRef<'_>) -> Error {
    let advice = match control_obstacle(stmt) {
        Some(obstacle) => format!("{obstacle}; give it a lowering rule"),
        None => "give it a meaning on integers and floats, or a lowering rule".into(),
    };
    stmt.error("it cannot be written as LLVM").with_note(advice, kirin_core::Location::UNKNOWN)
}

/// Whether LLVM or we may call a function of this name. A private `sin` or `free` must not stand in its way.
fn is_of_the_c_library(name: &str) -> bool {
    const RUNTIME: &str = "abort calloc free malloc memcmp memcpy memmove memset write";
    const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs floor fma fmax \
        fmaximum fmin fminimum fmod ldexp log log10 log1p log2 pow round roundeven sin sincos sinh sqrt tan tanh trunc";
    let is_form_of =
        |function: &str| name.strip_prefix(function).is_some_and(|suffix| ["", "f", "l", "f128"].contains(&suffix));
    name.starts_with("__")
        || RUNTIME.split(' ').any(|function| function == name)
        || MATH.split_whitespace().any(is_form_of)
}

/// The name of a definition in the one scope that LLVM has.
fn linkage_name(definition: &Definition<'_>) -> Result<Vec<u8>> {
    let parts: Vec<&[u8]> = definition.path.iter().map(|part| part.as_bytes()).collect();
    let mut name = parts.join(&b'.');
    let is_defined = match &definition.function {
        Some(function) => !function.is_declaration(),
        None => definition.stmt.attribute::<Attr>("initial_value").is_some(),
    };
    if !is_defined {
        // It is found by its own name, whichever module declares it.
        name = parts.last().map(|last| last.to_vec()).unwrap_or_default();
    } else if definition.stmt.is_private() && is_of_the_c_library(&String::from_utf8_lossy(&name)) {
        name.extend(b".private");
    }
    if name.is_empty() || name.contains(&0) || (is_defined && name.starts_with(b"llvm.")) {
        let message = "LLVM has no name that is empty or holds a zero byte, and keeps `llvm.` for itself";
        return Err(definition.stmt.error(message));
    }
    Ok(name)
}

/// The type of a function before it was lowered.
fn original_signature(definition: &Definition<'_>, original: &Program<'_>) -> Option<Type> {
    let (root, nested) = definition.path.split_first()?;
    let symbol = nested.iter().cloned().fold(Symbol::new(root.clone()), Symbol::join);
    let number = original.resolve(None, &symbol)?;
    let function = original.definitions()[number].function.as_ref()?;
    Some(Type::function(function.inputs.clone(), function.results.clone()))
}

pub(super) struct Module<'ir> {
    pub program: Program<'ir>,
    /// By definition, without the `@` and the quotes.
    pub names: Vec<Vec<u8>>,
    /// The signature of each function as the user wrote it, with the signs of its integers.
    pub signatures: Vec<Option<Type>>,
    taken: HashSet<String>,
    /// What is written after all definitions, by name.
    extras: BTreeMap<String, String>,
}

impl<'ir> Module<'ir> {
    pub fn new(program: Program<'ir>, original: &Program<'_>) -> Result<Self> {
        let mut module =
            Self { program, names: Vec::new(), signatures: Vec::new(), taken: HashSet::new(), extras: BTreeMap::new() };
        for definition in module.program.definitions() {
            let name = linkage_name(definition)?;
            if !module.taken.insert(global_name(&name)) {
                let message = format!("an LLVM module has one scope, in which {} is taken", global_name(&name));
                return Err(definition.stmt.error(message));
            }
            module.names.push(name);
            module.signatures.push(original_signature(definition, original));
        }
        Ok(module)
    }

    pub fn name(&self, number: usize) -> String {
        global_name(&self.names[number])
    }

    /// Declares `name`, unless the program has it.
    pub fn declare(&mut self, name: &str, result: &str, parameters: &str) {
        if !self.taken.contains(name) {
            self.extras.insert(name.into(), format!("declare {result} {name}({parameters})\n"));
        }
    }

    /// The name of a new constant that holds `bytes`.
    pub fn string(&mut self, bytes: &[u8]) -> String {
        let mut name = format!("@.message.{}", self.extras.len());
        while self.taken.contains(&name) {
            name.push('_');
        }
        self.extras
            .insert(name.clone(), format!("{name} = private constant [{} x i8] c{}\n", bytes.len(), quoted(bytes)));
        name
    }

    /// The definition of this number, which is no function.
    pub fn global(&self, number: usize) -> Result<String> {
        let stmt = self.program.definitions()[number].stmt;
        let global = stmt.cast::<Global>().ok_or_else(|| refuse(stmt))?;
        let Some(memref) = global.ty.downcast_ref::<MemRef>().filter(|memref| memref.layout().is_none()) else {
            return Err(stmt.error("a global with a layout cannot be written as LLVM"));
        };
        let count =
            memref.sizes().into_iter().flatten().flatten().fold(1u64, |count, &size| count.saturating_mul(size as u64));
        let element = llvm_type(memref.element()).map_err(blame(stmt))?;
        let cells = match &global.initial_value {
            None => String::new(),
            Some(Attr::Constant(cells)) => {
                format!(" {}", array(memref.element(), cells.datum(), count).map_err(blame(stmt))?)
            }
            Some(_) => " zeroinitializer".into(),
        };
        let linkage = match &global.initial_value {
            None => "external ",
            Some(_) if stmt.is_private() => "internal ",
            Some(_) => "",
        };
        let kind = if global.is_constant { "constant" } else { "global" };
        let alignment = super::memory::alignment_suffix(global.alignment);
        Ok(format!("{} = {linkage}{kind} [{count} x {element}]{cells}{alignment}\n", self.name(number)))
    }

    pub fn finish(self) -> String {
        self.extras.into_values().collect()
    }
}
