//! Writes whole statements.

use std::fmt;

use super::file::Hole;
use super::names::{Names, Scopes};
use super::output::Output;
use super::printer::Printer;
use crate::builtin::Module;
use crate::ir::Decoded;
use crate::statement::info::Form;
use crate::{Ir, Statement, StmtRef, Value};

/// What the statement around a region means for those in it.
pub(super) struct Around<'a> {
    pub stmt: StmtRef<'a>,
    /// The dialect whose name is left out, because MLIR would supply it.
    implied_dialect: Option<usize>,
    /// Whether that goes for a module.
    implies_module: bool,
}

impl<'a> Around<'a> {
    /// For the regions of `stmt`, which `is_generic` if it is written in that form.
    pub fn new(stmt: StmtRef<'a>, is_generic: bool) -> Self {
        let kind = stmt.entry();
        let implied_dialect = if kind.has_default_dialect && !is_generic { Some(kind.dialect) } else { None };
        Self { stmt, implied_dialect, implies_module: stmt.is::<Module>() && !is_generic }
    }

    /// For `stmt` itself, when it is written with nothing around it.
    pub fn alone(stmt: StmtRef<'a>) -> Self {
        Self { stmt, implied_dialect: None, implies_module: true }
    }
}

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
            stmt_is_generic: false,
            has_locations: false,
            holes: None,
        }
    }

    /// [`Printer::statement_inline`], for the callers that are not worth a copy of it.
    #[inline(never)]
    pub(super) fn statement(&mut self, stmt: StmtRef<'a>, around: &Around<'a>) {
        self.statement_inline(&stmt.decode(), around);
    }

    /// Writes a statement of the innermost IR, and leaves it as the printer's.
    #[inline(always)]
    pub(super) fn statement_inline(&mut self, decoded: &Decoded<'a>, around: &Around<'a>) {
        let stmt = decoded.stmt;
        let is_nested = decoded.has_structure() && !std::ptr::eq(stmt.body(), stmt.ir());
        if is_nested && self.leave_hole(stmt, around) {
            return;
        }
        self.stmt = stmt;
        self.result_names(decoded);
        if is_nested {
            self.names.enter(stmt.body());
        }
        if !self.try_own_syntax(decoded, around) {
            self.generic(decoded);
        }
        if is_nested {
            self.names.leave();
        }
        if self.has_locations || decoded.may_have_annotation() {
            self.location(stmt);
        }
    }

    /// Leaves `stmt` to be written later, if it is a function and those are left out. Tells whether it did.
    #[inline(never)]
    fn leave_hole(&mut self, stmt: StmtRef<'a>, around: &Around<'a>) -> bool {
        let Some(holes) = &mut self.holes else { return false };
        if !stmt.is_closed() || stmt.entry().is_symbol_scope {
            return false;
        }
        let counters = self.names.innermost.counters;
        holes.push(Hole { offset: self.out.len(), stmt, parent: around.stmt, indent: self.indent, counters });
        true
    }

    /// Writes `%name = ` or `%name:2 = `, if there are results.
    #[inline(always)]
    fn result_names(&mut self, decoded: &Decoded<'a>) {
        let Some(first) = decoded.results().get(0) else { return };
        match self.names.innermost.value_word(first) {
            Some(word) if std::ptr::eq(self.names.innermost.ir, decoded.stmt.ir()) => self.out.push_word(word, false),
            _ => self.long_result_names(decoded.stmt),
        }
        self.text(" = ");
    }

    #[inline(never)]
    fn long_result_names(&mut self, stmt: StmtRef<'a>) {
        let results = stmt.results();
        if results.len() == 1 {
            self.any_operand(results.at(0));
            return;
        }
        match self.names.find(stmt.ir().owner()) {
            Some(names) => {
                names.push_long_group(&mut self.out, results.at(0).id);
            }
            None => self.out.push_str("%<missing>"),
        }
        self.out.push_str(":");
        self.out.push_number(results.len() as u64);
    }

    /// Writes the statement in its own syntax, if it has one that can express it. Otherwise nothing is written.
    #[inline(always)]
    fn try_own_syntax(&mut self, decoded: &Decoded<'a>, around: &Around<'a>) -> bool {
        let stmt = decoded.stmt;
        let form = &decoded.kind.info.form;
        if matches!(form, Form::Generic) || self.is_generic || stmt.is_partial() {
            return false;
        }
        if decoded.has_attributes() && decoded.attributes().unknown().is_some() {
            return false;
        }
        self.stmt_is_generic = false;
        let start = self.out.len();
        self.name(decoded, around);
        let is_written = match *form {
            Form::Format(steps) => {
                self.formatted(decoded, steps);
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

    /// Starts a statement in its own syntax.
    #[inline(always)]
    fn name(&mut self, decoded: &Decoded<'a>, around: &Around<'a>) {
        let kind = decoded.kind;
        let is_module = kind.info.is(Module::info());
        let is_implied = if is_module { around.implies_module } else { around.implied_dialect == Some(kind.dialect) };
        if is_implied {
            self.out.push_str(kind.info.name);
        } else if let Some(packed) = &kind.packed_name {
            self.out.push_start_of(packed, kind.name.len());
        } else {
            self.out.push_str(&kind.name);
        }
    }

    /// Writes the `loc(..)` that the input gave, or else, if each statement gets one, one that says where it stood.
    #[inline(never)]
    fn location(&mut self, stmt: StmtRef<'a>) {
        if let Some(annotation) = stmt.annotation() {
            self.text(" ").text(annotation);
        } else if self.has_locations {
            self.display(format_args!(" loc({})", stmt.location().to_mlir()));
        }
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
        printer.statement(*self, &Around::alone(*self));
        f.write_str(&printer.out.into_string())
    }
}

impl fmt::Debug for StmtRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({:?})", self.name(), self.id())
    }
}
