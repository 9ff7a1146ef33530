//! Writes whole statements.

use std::fmt;

use super::file::Hole;
use super::names::{Names, Scopes};
use super::output::Output;
use super::printer::Printer;
use crate::builtin::Module;
use crate::statement::info::Form;
use crate::{Ir, StmtRef, Value};

impl<'a> Printer<'a> {
    /// A printer that knows the names of everything that `stmt` can mention.
    pub(super) fn for_stmt(stmt: StmtRef<'a>, is_generic: bool) -> Self {
        let mut names = Names::new(stmt.ir(), Default::default());
        if let Some(outermost) = stmt.ancestors().last()
            && outermost != stmt.ir().root()
        {
            names.number(outermost);
        }
        Self {
            out: Output::default(),
            names: Scopes::new(names),
            stmt,
            indent: 0,
            is_generic,
            is_inside_generic: false,
            has_locations: false,
            holes: None,
        }
    }

    pub(super) fn statement(&mut self, stmt: StmtRef<'a>) {
        if let Some(holes) = &mut self.holes
            && stmt.is_closed()
            && !stmt.entry().is_symbol_scope
        {
            let counters = self.names.innermost.counters;
            holes.push(Hole { offset: self.out.len(), stmt, parent: self.stmt, indent: self.indent, counters });
            return;
        }
        let parent = std::mem::replace(&mut self.stmt, stmt);
        let is_inside_generic = self.is_inside_generic;
        self.result_names(stmt);
        let is_nested = stmt.has_structure() && !std::ptr::eq(stmt.body(), stmt.ir());
        if is_nested {
            self.names.enter(stmt.body());
        }
        if !self.try_own_syntax(stmt, parent) {
            self.generic();
        }
        if is_nested {
            self.names.leave();
        }
        if self.has_locations || stmt.annotation().is_some() {
            self.location(stmt);
        }
        self.is_inside_generic = is_inside_generic;
        self.stmt = parent;
    }

    /// Writes `%name = ` or `%name:2 = `, if there are results.
    #[inline(always)]
    fn result_names(&mut self, stmt: StmtRef<'a>) {
        let results = stmt.result_ids();
        let Some(first) = results.get(0) else { return };
        match self.names.find(stmt.ir().owner()) {
            Some(names) => names.push_group(&mut self.out, first),
            None => self.out.push_str("%<missing>"),
        }
        if results.len() > 1 {
            self.text(":").display(results.len());
        }
        self.text(" = ");
    }

    /// Writes the statement in its own syntax, if it has one that can express it. Otherwise nothing is written.
    #[inline(always)]
    fn try_own_syntax(&mut self, stmt: StmtRef<'a>, parent: StmtRef<'a>) -> bool {
        if stmt.is_unknown() || self.is_generic || stmt.is_partial() || stmt.has_unknown_properties() {
            return false;
        }
        let start = self.out.len();
        self.name(stmt, parent);
        let is_written = match stmt.info().form {
            Form::Format(steps) => {
                self.formatted(&stmt.parts(), steps, false);
                true
            }
            // A syntax of a statement's own may rely on what its check ensures.
            Form::Custom { try_print, .. } => stmt.check().is_ok() && try_print(self),
            Form::Generic => false,
        };
        if !is_written {
            self.out.truncate(start);
        }
        is_written
    }

    /// Starts a statement in its own syntax. Its dialect is left out only where MLIR would supply it.
    #[inline(always)]
    fn name(&mut self, stmt: StmtRef<'a>, parent: StmtRef<'a>) {
        let kind = stmt.entry();
        let is_implied = if stmt.is::<Module>() {
            parent.is::<Module>()
        } else {
            let around = parent.entry();
            kind.dialect == around.dialect && around.has_default_dialect && parent != stmt
        };
        let is_inside_generic = std::mem::take(&mut self.is_inside_generic);
        if is_implied && !is_inside_generic {
            self.out.push_str(kind.info.name);
        } else if let Some(packed) = &kind.packed_name {
            self.out.push_start_of(packed, kind.name.len());
        } else {
            self.out.push_str(&kind.name);
        }
    }

    /// Writes the `loc(..)` that the input gave, or else one that says where the statement stood.
    #[inline(never)]
    fn location(&mut self, stmt: StmtRef<'a>) {
        match stmt.annotation() {
            Some(annotation) => self.text(" ").text(annotation),
            None => self.display(format_args!(" loc({})", stmt.location().to_mlir())),
        };
    }
}

impl Ir {
    /// The names that the text of this IR gives to `values`.
    pub fn value_names(&self, values: impl IntoIterator<Item = Value>) -> Vec<String> {
        let mut printer = Printer::for_stmt(self.root(), false);
        values.into_iter().map(|value| printer.name_of(value)).collect()
    }
}

/// `{:#}` gives the generic form. This numbers all the values of the statement's IR, so it takes time linear in those.
impl fmt::Display for StmtRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::for_stmt(*self, f.alternate());
        printer.statement(*self);
        f.write_str(&printer.out.into_string())
    }
}

impl fmt::Debug for StmtRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({:?})", self.name(), self.id())
    }
}
