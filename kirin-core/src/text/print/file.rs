//! Writes whole files. The functions are left out at first, and filled in a batch at a time, on the group's threads.

use std::fmt;

use rustc_hash::FxHashSet;

use super::names::{Counters, Names};
use super::printer::Printer;
use crate::text::parse::mentions::references;
use crate::{Ir, StmtRef};

/// About how many statements are held as text at once.
const BATCH: usize = 1 << 16;

/// The place of a function in the text around it.
pub(in crate::text) struct Hole<'a> {
    pub offset: usize,
    pub stmt: StmtRef<'a>,
    pub parent: StmtRef<'a>,
    pub indent: usize,
    pub counters: Counters,
}

impl<'a> Printer<'a> {
    /// Writes the text from `start` on, with `holes` filled, up to the last of them.
    fn filled(&self, holes: &[(usize, &Hole<'a>)]) -> String {
        let mut printer = Printer { out: String::new(), names: Vec::new(), holes: None, ..*self };
        for &(start, hole) in holes {
            printer.names = vec![Names::none(hole.stmt.ir(), hole.counters)];
            (printer.stmt, printer.indent) = (hole.parent, hole.indent);
            printer.text(&self.out[start..hole.offset]).statement(hole.stmt);
        }
        printer.out
    }
}

impl Ir {
    /// The whole file as MLIR text, ending in a newline. `Display` writes the same without holding all of it.
    pub fn to_text(&self) -> String {
        self.to_string()
    }

    /// Like [`Ir::to_text`], with every statement in the generic form. `Display` gives it for `{:#}`.
    pub fn to_generic_text(&self) -> String {
        format!("{self:#}")
    }

    /// Displays as the IR does, with a `loc(..)` after every statement.
    pub fn located(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.write_file(f, true))
    }

    fn write_file(&self, f: &mut fmt::Formatter<'_>, has_locations: bool) -> fmt::Result {
        let is_generic = f.alternate();
        if self.remarks.aliases.is_empty() {
            return self.write_statements(f, is_generic, has_locations);
        }
        let (mut text, mut definitions) = (String::new(), Vec::new());
        self.write_statements(&mut text, is_generic, has_locations)?;
        let mut mentioned: FxHashSet<&str> = references(&text).collect();
        for (name, value) in self.remarks.aliases.iter().rev() {
            if mentioned.contains(name.as_str()) {
                mentioned.extend(references(value));
                definitions.push((name, value));
            }
        }
        definitions.iter().rev().try_for_each(|(name, value)| writeln!(f, "{name} = {value}"))?;
        f.write_str(&text)
    }

    fn write_statements(&self, out: &mut dyn fmt::Write, is_generic: bool, has_locations: bool) -> fmt::Result {
        let mut frame =
            Printer { has_locations, holes: Some(Vec::new()), ..Printer::for_stmt(self.root(), is_generic) };
        frame.statement(self.root());
        frame.text("\n").text(&self.remarks.metadata);
        let (mut start, mut batch, mut size) = (0, Vec::new(), 0);
        let mut holes = frame.holes.iter().flatten().peekable();
        while let Some(hole) = holes.next() {
            batch.push((std::mem::replace(&mut start, hole.offset), hole));
            size += hole.stmt.body().stmt_capacity().min(BATCH / 16);
            if size >= BATCH || holes.peek().is_none() {
                let texts = self.group().executor().share(&mut batch, &|holes| frame.filled(holes));
                texts.iter().try_for_each(|text| out.write_str(text))?;
                (batch, size) = (Vec::new(), 0);
            }
        }
        out.write_str(&frame.out[start..])
    }
}

impl fmt::Display for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_file(f, false)
    }
}

impl fmt::Debug for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text())
    }
}
