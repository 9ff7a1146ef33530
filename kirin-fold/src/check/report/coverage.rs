//! What a subject was judged on, for its verdict.

use std::collections::BTreeSet;
use std::fmt;

use kirin_core::__engine::StmtRefInternals;
use kirin_core::{Attr, Dim, Ir, Type};
use rustc_hash::FxHashSet;

use crate::check::signature::shape_of;

/// How many types are named.
const NAMED_TYPES: usize = 6;

#[derive(Default)]
pub(in crate::check) struct Coverage {
    programs: usize,
    /// In the order in which they were met.
    elements: Vec<Type>,
    types: FxHashSet<Type>,
    /// A scalar counts as rank 0.
    ranks: BTreeSet<usize>,
    /// Whether some value had more than one element.
    pub has_lanes: bool,
    attributes: FxHashSet<(&'static str, Attr)>,
}

/// Those of constants are left out.
fn attributes_in(ir: &Ir) -> Vec<(&'static str, Attr)> {
    let mut found = Vec::new();
    for stmt in ir.own_stmts().filter(|&stmt| stmt != ir.root() && !stmt.is_constant()) {
        for (index, field) in stmt.info().attributes.iter().enumerate() {
            found.extend(stmt.attributes().declared(index).map(|attr| (field.name, attr.clone())));
        }
    }
    found
}

impl Coverage {
    /// Adds a program on which the subject held.
    pub fn add(&mut self, ir: &Ir) {
        self.programs += 1;
        for stmt in ir.own_stmts().filter(|&stmt| stmt != ir.root()) {
            for value in stmt.operands().chain(stmt.results()) {
                self.add_type(ir.ty(value));
            }
        }
        self.attributes.extend(attributes_in(ir));
    }

    /// Whether `ir` has an attribute value that no program so far has had.
    pub fn would_gain_from(&self, ir: &Ir) -> bool {
        attributes_in(ir).iter().any(|attribute| !self.attributes.contains(attribute))
    }

    fn add_type(&mut self, ty: &Type) {
        if self.types.contains(ty) {
            return;
        }
        self.types.insert(ty.clone());
        if !self.elements.contains(ty.element()) {
            self.elements.push(ty.element().clone());
        }
        let dims = shape_of(ty).unwrap_or_default();
        self.has_lanes |= dims.iter().any(|&dim| dim != Dim::Fixed(1)) && !dims.contains(&Dim::Fixed(0));
        self.ranks.insert(dims.len());
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        let ranks: Vec<String> = self.ranks.iter().map(usize::to_string).collect();
        write!(f, "on {} program{}", self.programs, plural(self.programs))?;
        if !ranks.is_empty() {
            write!(f, "; rank{} {}", plural(ranks.len()), ranks.join(", "))?;
            let named: Vec<String> = self.elements.iter().take(NAMED_TYPES).map(Type::to_string).collect();
            write!(f, "; {}", named.join(", "))?;
        }
        if let Some(more @ 1..) = self.elements.len().checked_sub(NAMED_TYPES) {
            write!(f, " and {more} more type{}", plural(more))?;
        }
        write!(f, "; {} attribute value{}", self.attributes.len(), plural(self.attributes.len()))
    }
}
