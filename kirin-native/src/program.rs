//! The functions and other symbols of a module, and of the modules in it.

use std::collections::HashMap;

use kirin_core::builtin::Module;
use kirin_core::traits::{Callable, Return, Yield};
use kirin_core::{Block, DominatorTree, Ir, Region, StmtRef, Symbol, Text, Type, Values};

/// A statement that stands directly in a module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Definition<'ir> {
    /// The statement.
    pub stmt: StmtRef<'ir>,
    /// The names of the inner modules around it, and then its own. What has none is named by its position.
    pub path: Vec<Text>,
    /// What it is as a function, if it is one.
    pub function: Option<Function<'ir>>,
}

/// A function of any dialect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function<'ir> {
    /// The types of its arguments.
    pub inputs: Vec<Type>,
    /// The types of its results.
    pub results: Vec<Type>,
    /// The IR of its body.
    pub ir: &'ir Ir,
    /// Its body, which has no block if it is only declared.
    pub body: Region,
}

impl<'ir> Function<'ir> {
    fn of(stmt: StmtRef<'ir>) -> Option<Self> {
        let body = stmt.as_trait::<dyn Callable>()?.body();
        let ir = stmt.body();
        if let Some(signature) = stmt.attribute::<Type>("function_type").as_ref().and_then(Type::as_function) {
            return Some(Self { inputs: signature.inputs().to_vec(), results: signature.results().to_vec(), ir, body });
        }
        let types = |values: Values<'_>| values.map(|value| ir.ty(value).clone()).collect();
        let exit = ir.blocks(body).filter_map(|block| ir.last_stmt(block)).find(|&last| Self::is_exit(last));
        let results = exit.map(|exit| types(exit.operands())).unwrap_or_default();
        Some(Self { inputs: types(ir.arguments(ir.entry_block(body)?)), results, ir, body })
    }

    /// Whether a terminator of a function's body returns its operands.
    pub fn is_exit(terminator: StmtRef<'_>) -> bool {
        terminator.has_trait::<Return>() || terminator.has_trait::<Yield>()
    }

    /// Whether it has no body.
    pub fn is_declaration(&self) -> bool {
        self.ir.entry_block(self.body).is_none()
    }

    /// The blocks that can be reached, each after those that dominate it.
    pub fn blocks(&self) -> Vec<Block> {
        DominatorTree::new(self.ir, self.body).preorder().iter().map(|&(block, _)| block).collect()
    }
}

/// All that a module defines or declares, by number.
#[derive(Debug, Default)]
pub struct Program<'ir> {
    definitions: Vec<Definition<'ir>>,
    numbers: HashMap<Vec<Text>, usize>,
}

impl<'ir> Program<'ir> {
    /// The program of a module.
    pub fn new(ir: &'ir Ir) -> Self {
        let mut program = Self::default();
        program.add_children(ir.root(), &[]);
        program
    }

    fn add_children(&mut self, module: StmtRef<'ir>, scope: &[Text]) {
        for (position, stmt) in module.children().enumerate() {
            // No symbol of a file is likely to have this name, and none is harmed if one does: it is only looked up by
            // path.
            let name = stmt.symbol_name().unwrap_or_else(|| format!("<{position}>").as_str().into());
            let path = [scope, &[name]].concat();
            if stmt.is::<Module>() {
                self.add_children(stmt, &path);
            } else {
                self.numbers.insert(path.clone(), self.definitions.len());
                self.definitions.push(Definition { stmt, path, function: Function::of(stmt) });
            }
        }
    }

    /// All of them, in the order of the text.
    pub fn definitions(&self) -> &[Definition<'ir>] {
        &self.definitions
    }

    /// The number of what `symbol` means inside the definition `user`, or else in the outermost module.
    pub fn resolve(&self, user: Option<usize>, symbol: &Symbol) -> Option<usize> {
        let mut path = user.map(|user| self.definitions[user].path.clone()).unwrap_or_default();
        path.pop();
        path.push(symbol.root().clone());
        path.extend_from_slice(symbol.nested());
        self.numbers.get(&path).copied()
    }
}
