//! Writes whole files. The functions are left out at first, and filled in a batch at a time, on the group's threads.

use std::fmt;

use rustc_hash::FxHashSet;

use super::names::{Counters, Names, Scopes};
use super::output::Output;
use super::printer::Printer;
use super::statement::Around;
use crate::text::parse::mentions::references;
use crate::{Ir, StmtRef};

/// About how many statements are held as text at once.
const BATCH: usize = 1 << 16;

/// The place of a function in the text around it.
pub(super) struct Hole<'a> {
    pub offset: usize,
    pub stmt: StmtRef<'a>,
    pub parent: StmtRef<'a>,
    pub indent: usize,
    pub counters: Counters,
}

/// A function, with the text between it and the one before.
struct Piece<'a, 't> {
    before: &'t str,
    hole: &'t Hole<'a>,
}

/// How the whole file is written.
#[derive(Clone, Copy)]
struct Style {
    is_generic: bool,
    has_locations: bool,
}

/// The text of `pieces`, one after another.
fn fill(pieces: &[Piece<'_, '_>], style: Style) -> String {
    let mut out = Output::default();
    for &Piece { before, hole } in pieces {
        let mut printer = Printer {
            out,
            names: Scopes::new(Names::none(hole.stmt.ir(), hole.counters)),
            stmt: hole.parent,
            indent: hole.indent,
            is_generic: style.is_generic,
            stmt_is_generic: false,
            has_locations: style.has_locations,
            holes: None,
        };
        printer.text(before).statement(hole.stmt, &Around::new(hole.parent, false));
        out = printer.out;
    }
    out.into_string()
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
        fmt::from_fn(|f| self.write_file(f, Style { is_generic: f.alternate(), has_locations: true }))
    }

    fn write_file(&self, f: &mut fmt::Formatter<'_>, style: Style) -> fmt::Result {
        if self.remarks.aliases.is_empty() {
            return self.write_statements(f, style);
        }
        let mut text = String::new();
        self.write_statements(&mut text, style)?;
        // An alias can mention only those above it, so one pass from the last finds all that are needed.
        let mut mentioned: FxHashSet<&str> = references(&text).collect();
        let mut definitions = Vec::new();
        for (name, value) in self.remarks.aliases.iter().rev() {
            if mentioned.contains(name.as_str()) {
                mentioned.extend(references(value));
                definitions.push((name, value));
            }
        }
        for (name, value) in definitions.into_iter().rev() {
            writeln!(f, "{name} = {value}")?;
        }
        f.write_str(&text)
    }

    fn write_statements(&self, out: &mut dyn fmt::Write, style: Style) -> fmt::Result {
        let mut printer = Printer::for_stmt(self.root(), style.is_generic);
        printer.has_locations = style.has_locations;
        printer.holes = Some(Vec::new());
        printer.statement(self.root(), &Around::alone(self.root()));
        printer.text("\n").text(&self.remarks.metadata);
        let holes = printer.holes.unwrap_or_default();
        let frame = printer.out.into_string();

        let mut written = 0;
        let mut batch = Vec::new();
        let mut batch_size = 0;
        for (index, hole) in holes.iter().enumerate() {
            batch.push(Piece { before: &frame[written..hole.offset], hole });
            written = hole.offset;
            // A few huge functions still make one batch, so that they are written in parallel.
            batch_size += hole.stmt.body().stmt_capacity().min(BATCH / 16);
            if batch_size >= BATCH || index + 1 == holes.len() {
                for text in self.group().executor().share(&mut batch, &|pieces| fill(pieces, style)) {
                    out.write_str(&text)?;
                }
                batch.clear();
                batch_size = 0;
            }
        }
        out.write_str(&frame[written..])
    }
}

impl fmt::Display for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_file(f, Style { is_generic: f.alternate(), has_locations: false })
    }
}

impl fmt::Debug for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text())
    }
}
