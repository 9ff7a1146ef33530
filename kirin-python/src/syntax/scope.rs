//! Scope analysis: which names a piece of source binds, and which it shares with the functions inside it.
//!
//! One walk in source order finds the free variables of each function, and decides for closure conversion which
//! variables need a cell. A closure may copy a variable unless it can be assigned after the capture: later in the
//! source, in a later iteration of a loop around both, or through `nonlocal`. Only those variables get cells.

use std::collections::{BTreeMap, BTreeSet};

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};

use super::parse::{NESTING, first_operand};

type Set = BTreeSet<String>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    /// In order, and perhaps more than once.
    pub bound: Vec<String>,
    /// What it names, also in the functions inside it. Of a function, only what is not its own.
    pub mentioned: Set,
    /// What a function inside it names.
    pub captured: Set,
    /// What may be assigned after a function has captured it, so that its value cannot be copied.
    pub cells: Set,
    /// Those of the `cells` that are needed even where functions capture by value: what is captured before it is first
    /// assigned, or is `nonlocal` in a function inside.
    pub late_bound: Set,
    /// Of a function: each name that only imports bind, with the paths that they bind it to.
    pub imports: BTreeMap<String, Vec<String>>,
    /// What `:=` assigns.
    pub walrus_targets: Set,
    /// What it, or a function inside it, declares `nonlocal` or `global`.
    pub shared: Set,
    /// What it declares so itself.
    declared: Set,
    /// What is bound otherwise than by an import.
    assigned: Set,
    /// Whether the target of a comprehension is being visited. Its names belong to the comprehension.
    is_in_target: bool,
    /// How many expressions are being visited.
    depth: usize,
}

impl Scope {
    pub fn of_stmt(stmt: &Stmt) -> Self {
        let mut scope = Self::default();
        scope.visit_stmt(stmt);
        scope.imports.clear();
        scope
    }

    pub fn of_expr(expr: &Expr) -> Self {
        let mut scope = Self::default();
        scope.visit_expr(expr);
        scope
    }

    pub fn of_function(parameters: Option<&ast::Parameters>, body: &[Stmt], result: Option<&Expr>) -> Self {
        Self::default().of_inner_function(parameters, body, result)
    }

    fn of_inner_function(&self, parameters: Option<&ast::Parameters>, body: &[Stmt], result: Option<&Expr>) -> Self {
        let mut scope = Self { depth: self.depth, ..Self::default() };
        for parameter in parameters.into_iter().flatten() {
            scope.bind(parameter.name());
        }
        scope.visit_body(body);
        if let Some(result) = result {
            scope.visit_expr(result);
        }
        scope.bound.retain(|name| !scope.declared.contains(name));
        scope.imports.retain(|name, _| !scope.declared.contains(name) && !scope.assigned.contains(name));
        for name in &scope.bound {
            scope.mentioned.remove(name);
            scope.shared.remove(name);
        }
        scope
    }

    fn bind(&mut self, name: &str) {
        if self.captured.contains(name) && !self.assigned.contains(name) {
            self.late_bound.insert(name.into());
        }
        self.assigned.insert(name.into());
        self.note_store(name);
    }

    fn import(&mut self, name: String, path: String) {
        if self.captured.contains(&name) {
            self.late_bound.insert(name.clone());
        }
        self.note_store(&name);
        let paths = self.imports.entry(name).or_default();
        if !paths.contains(&path) {
            paths.push(path);
        }
    }

    fn note_store(&mut self, name: &str) {
        if self.captured.contains(name) {
            self.cells.insert(name.into());
        }
        self.bound.push(name.into());
    }

    /// Visits a function inside this scope.
    fn visit_function(&mut self, parameters: Option<&ast::Parameters>, body: &[Stmt], result: Option<&Expr>) {
        // Defaults are evaluated where the function is defined.
        for default in parameters.into_iter().flatten().filter_map(|parameter| parameter.default()) {
            self.visit_expr(default);
        }
        let inner = self.of_inner_function(parameters, body, result);
        self.captured.extend(inner.mentioned.iter().cloned());
        self.mentioned.extend(inner.mentioned);
        self.cells.extend(inner.shared.iter().cloned());
        self.late_bound.extend(inner.shared.iter().cloned());
        self.shared.extend(inner.shared);
    }

    /// Visits `a + b + c ..` and the like from left to right, without recursion along it.
    fn visit_chain(&mut self, mut expr: &Expr) {
        let mut links = Vec::new();
        while let Some(operand) = first_operand(expr) {
            links.push(expr);
            expr = operand;
        }
        self.visit_expr(expr);
        for link in links.into_iter().rev() {
            match link {
                Expr::BinOp(node) => self.visit_expr(&node.right),
                Expr::Subscript(node) => self.visit_expr(&node.slice),
                Expr::Call(node) => self.visit_arguments(&node.arguments),
                _ => {}
            }
        }
    }

    /// The same for `a if p else b if q else ..`.
    fn visit_cases(&mut self, mut expr: &Expr) {
        while let Expr::If(case) = expr {
            self.visit_expr(&case.test);
            self.visit_expr(&case.body);
            expr = &case.orelse;
        }
        self.visit_expr(expr);
    }

    /// What a loop assigns, it assigns after each capture in it.
    fn visit_loop(&mut self, visit: impl FnOnce(&mut Self)) {
        let start = self.bound.len();
        visit(self);
        self.cells.extend(self.bound[start..].iter().filter(|name| self.captured.contains(*name)).cloned());
    }
}

impl<'a> Visitor<'a> for Scope {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::FunctionDef(node) => {
                // A function that captures by value finds itself without a cell.
                if !self.captured.contains(node.name.as_str()) {
                    self.assigned.insert(node.name.to_string());
                }
                self.visit_function(Some(&node.parameters), &node.body, None);
                self.bind(&node.name);
            }
            Stmt::ClassDef(node) => {
                self.shared.extend(Self::of_function(None, &node.body, None).shared);
                self.bind(&node.name);
            }
            Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) | Stmt::Global(ast::StmtGlobal { names, .. }) => {
                for set in [&mut self.declared, &mut self.shared, &mut self.mentioned] {
                    set.extend(names.iter().map(ToString::to_string));
                }
            }
            Stmt::Import(_) | Stmt::ImportFrom(_) => {
                for (name, path) in imported_names(stmt) {
                    self.import(name, path);
                }
            }
            Stmt::For(_) | Stmt::While(_) => self.visit_loop(|scope| visitor::walk_stmt(scope, stmt)),
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        // Anything deeper is refused: for its depth, or as a part of what is not supported.
        if self.depth > NESTING {
            return;
        }
        self.depth += 1;
        match expr {
            Expr::Name(name) if name.ctx.is_load() => {
                self.mentioned.insert(name.id.to_string());
            }
            Expr::Name(name) if !self.is_in_target => self.bind(&name.id),
            Expr::Lambda(node) => self.visit_function(node.parameters.as_deref(), &[], Some(&node.body)),
            Expr::Named(node) => {
                if let Some(name) = node.target.as_name_expr() {
                    self.walrus_targets.insert(name.id.to_string());
                }
                visitor::walk_expr(self, expr);
            }
            Expr::ListComp(_) | Expr::Generator(_) => self.visit_loop(|scope| visitor::walk_expr(scope, expr)),
            Expr::If(_) => self.visit_cases(expr),
            _ if first_operand(expr).is_some() => self.visit_chain(expr),
            _ => visitor::walk_expr(self, expr),
        }
        self.depth -= 1;
    }

    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        self.is_in_target = true;
        self.visit_expr(&clause.target);
        self.is_in_target = false;
        self.visit_expr(&clause.iter);
        for test in &clause.ifs {
            self.visit_expr(test);
        }
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
}

/// Each name that an import binds, with the dotted path of what it stands for. `from m import *` binds `*` to `m`.
pub(super) fn imported_names(stmt: &Stmt) -> Vec<(String, String)> {
    let mut names = Vec::new();
    match stmt {
        Stmt::Import(node) => {
            for alias in &node.names {
                let package = alias.name.split('.').next().unwrap_or_default();
                names.push(match &alias.asname {
                    Some(name) => (name.to_string(), alias.name.to_string()),
                    None => (package.into(), package.into()),
                });
            }
        }
        Stmt::ImportFrom(node) => {
            let module = ".".repeat(node.level as usize) + node.module.as_deref().unwrap_or_default();
            for alias in &node.names {
                let path = if &alias.name == "*" { module.clone() } else { format!("{module}.{}", alias.name) };
                names.push((alias.asname.as_ref().unwrap_or(&alias.name).to_string(), path));
            }
        }
        _ => {}
    }
    names
}
