//! Writes whole statements.

use std::fmt;

use super::file::Hole;
use super::names::Names;
use super::printer::{Printer, RegionStyle};
use crate::builtin::Module;
use crate::statement::field::{self, Side};
use crate::statement::info::Form;

use crate::text::parse::statement::{SEGMENT_NAMES, has_operand_segments};
use crate::traits::{DefaultDialect, NoProperties, SymbolScope};
use crate::{Attr, Dictionary, Ir, StmtRef, Text, Value};

impl<'a> Printer<'a> {
    /// A printer that knows the names of everything that `stmt` can mention.
    pub(super) fn for_stmt(stmt: StmtRef<'a>, is_generic: bool) -> Self {
        let mut names = Names::new(stmt.ir(), Default::default());
        if let Some(detached) = stmt.ancestors().last().filter(|&top| top != stmt.ir().root()) {
            names.number(detached);
        }
        Self {
            out: String::new(),
            names: vec![names],
            stmt,
            indent: 0,
            is_generic,
            is_inside_generic: false,
            has_locations: false,
            holes: None,
        }
    }

    pub(super) fn statement(&mut self, stmt: StmtRef<'a>) {
        if let Some(holes) = self.holes.as_mut().filter(|_| stmt.is_closed() && !stmt.has_trait::<SymbolScope>()) {
            let counters = self.names[self.names.len() - 1].counters;
            return holes.push(Hole { offset: self.out.len(), stmt, parent: self.stmt, indent: self.indent, counters });
        }
        let parent = std::mem::replace(&mut self.stmt, stmt);
        let results = stmt.results();
        if let Some(first) = results.get(0) {
            self.names[self.scope_of(first.owner())].push_group(&mut self.out, first);
            if results.len() > 1 {
                self.text(":").display(results.len());
            }
            self.text(" = ");
        }
        let is_nested = stmt.has_structure() && !std::ptr::eq(stmt.body(), stmt.ir());
        if is_nested {
            self.names.push(Names::new(stmt.body(), self.names[self.names.len() - 1].counters));
        }
        let is_inside_generic = self.is_inside_generic;
        match stmt.info().form {
            _ if self.is_generic || stmt.is_partial() || stmt.has_unknown_properties() => self.generic(),
            Form::Format(items) => self.name(parent).formatted(&stmt.parts(), items, items, &mut false),
            // A syntax of a statement's own may rely on what its check ensures.
            Form::Custom { print, can_print, .. } if stmt.check().is_ok() && can_print(stmt) => {
                print(&stmt.parts(), self.name(parent))
            }
            _ => self.generic(),
        }
        self.is_inside_generic = is_inside_generic;
        if is_nested {
            self.names.pop();
        }
        if let Some(annotation) = stmt.annotation() {
            self.text(" ").text(annotation);
        } else if self.has_locations {
            self.display(format_args!(" loc({})", stmt.location().to_mlir()));
        }
        self.stmt = parent;
    }

    /// Starts a statement in its own syntax. Its dialect is left out only where MLIR would supply it.
    #[inline]
    fn name(&mut self, parent: StmtRef<'a>) -> &mut Self {
        let stmt = self.stmt;
        let kind = stmt.ir().group().kind(stmt.kind());
        let is_implied = if stmt.is::<Module>() {
            parent.is::<Module>()
        } else {
            let around = parent.ir().group().kind(parent.kind());
            kind.dialect == around.dialect && parent != stmt && parent.has_trait::<DefaultDialect>()
        };
        let is_inside_generic = std::mem::take(&mut self.is_inside_generic);
        self.text(if is_implied && !is_inside_generic { kind.info.name } else { &kind.name })
    }

    #[inline(never)]
    fn generic(&mut self) {
        let stmt = self.stmt;
        self.is_inside_generic = true;
        self.display(Text::from(stmt.name())).text("(").operands(stmt.operands()).text(")");
        if stmt.successors().len() > 0 {
            self.text("[").separated(stmt.successors(), |printer, (block, _)| printer.block_name(block)).text("]");
        }
        if let Some(properties) = self.properties() {
            self.text(" <").display(properties).text(">");
        }
        if stmt.regions().len() > 0 {
            self.text(" (")
                .separated(stmt.regions(), |printer, region| printer.region(region, RegionStyle::FULL))
                .text(")");
        }
        let has_properties = !stmt.has_trait::<NoProperties>();
        self.dictionary(" ", |_| has_properties);
        self.text(" : ").signature(stmt.operands(), stmt.results());
    }

    fn properties(&self) -> Option<Attr> {
        let (stmt, info) = (self.stmt, self.stmt.info());
        let mut entries = self.declared(|_| stmt.has_trait::<NoProperties>());
        match stmt.attributes().unknown().map(|unknown| &unknown.properties) {
            Some(Some(Attr::Dictionary(unknown))) if !stmt.is_unknown() => entries.extend_from_slice(unknown.entries()),
            Some(properties) => return properties.clone(),
            None => {}
        }
        let mut add = |name: &str, sizes: Vec<i64>| entries.push((name.into(), Attr::Integers(32, sizes.into())));
        let sizes_of =
            |side: Side| (0..info.fields(side).len()).map(move |index| stmt.parts().field(side, index).len() as i64);
        if !stmt.is_partial() {
            let mut operand_sizes: Vec<i64> = sizes_of(Side::Operands).collect();
            for (field, range) in field::ranges(info.successors, stmt.successors().len(), &[]) {
                let sizes: Vec<i64> = range.map(|index| stmt.successor(index).1.len() as i64).collect();
                operand_sizes.push(sizes.iter().sum());
                field.segments.into_iter().for_each(|name| add(name, sizes.clone()));
            }
            if has_operand_segments(info) {
                add(SEGMENT_NAMES[0], operand_sizes);
            }
            if field::needs_segments(info.results) {
                add(SEGMENT_NAMES[1], sizes_of(Side::Results).collect());
            }
        }
        (!entries.is_empty()).then(|| Attr::Dictionary(entries.into_iter().collect::<Dictionary>()))
    }
}

impl Ir {
    /// The names that the text of this IR gives to `values`.
    pub fn value_names(&self, values: impl IntoIterator<Item = Value>) -> Vec<String> {
        let mut printer = Printer::for_stmt(self.root(), false);
        values.into_iter().map(|value| std::mem::take(&mut printer.operand(value).out)).collect()
    }
}

/// `{:#}` gives the generic form. This numbers all the values of the statement's IR, so it takes time linear in those.
impl fmt::Display for StmtRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::for_stmt(*self, f.alternate());
        printer.statement(*self);
        f.write_str(&printer.out)
    }
}

impl fmt::Debug for StmtRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({:?})", self.name(), self.id())
    }
}
