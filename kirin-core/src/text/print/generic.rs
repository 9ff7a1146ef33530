//! Writes a statement in the generic form.

use super::display::is_plain_in_string;
use super::printer::Printer;
use super::region::RegionStyle;
use crate::ir::Decoded;
use crate::statement::field::{self, Side};
use crate::text::parse::generic::{SEGMENT_NAMES, has_operand_segments};
use crate::traits::NoProperties;
use crate::{Attr, Dictionary, StmtRef, Text, Values};

impl Printer<'_> {
    #[inline(never)]
    pub(super) fn generic(&mut self, decoded: &Decoded<'_>) {
        let stmt = self.stmt;
        let attributes = decoded.attributes();
        let operands = Values::from_ids(stmt.ir().owner(), decoded.operands);
        self.stmt_is_generic = true;
        self.quoted(stmt.name()).text("(").operands(operands.clone()).text(")");
        if decoded.has_structure() && stmt.successors().len() > 0 {
            self.text("[").separated(stmt.successors(), |printer, (block, _)| printer.block_name(block)).text("]");
        }

        // The declared attributes are properties, unless the statement says that they go in the dictionary.
        let declared = decoded.kind.info.attributes.len();
        let in_dictionary = if declared > 0 && stmt.has_trait::<NoProperties>() { declared } else { 0 };
        if !stmt.is_unknown() {
            self.known_properties(in_dictionary..declared);
        } else if let Some(properties) = attributes.properties() {
            self.text(" <").display(properties).text(">");
        }

        if decoded.has_structure() && stmt.has_regions() {
            self.text(" (");
            self.separated(stmt.regions(), |printer, region| printer.region(region, RegionStyle::FULL));
            self.text(")");
        }
        if in_dictionary > 0 || !attributes.extra().is_empty() {
            self.dictionary(" ", 0..in_dictionary);
        }
        self.text(" : ").signature(operands, stmt.results());
    }

    #[inline]
    fn quoted(&mut self, name: &str) -> &mut Self {
        if name.bytes().all(is_plain_in_string) {
            self.text("\"").text(name).text("\"")
        } else {
            self.display(Text::from(name))
        }
    }

    /// Writes the properties of a declared statement, with the attributes of the fields at `positions` among them.
    #[inline(never)]
    fn known_properties(&mut self, positions: std::ops::Range<usize>) {
        let stmt = self.stmt;
        let mut entries = self.declared(positions);
        if let Some(Attr::Dictionary(unknown)) = stmt.attributes().properties() {
            entries.extend_from_slice(unknown.entries());
        }
        if !stmt.is_partial() {
            add_segments(stmt, &mut entries);
        }
        if !entries.is_empty() {
            self.text(" <").display(Dictionary::from_iter(entries)).text(">");
        }
    }
}

/// Adds the properties that say which values belong to which field.
fn add_segments(stmt: StmtRef<'_>, entries: &mut Vec<(Text, Attr)>) {
    let info = stmt.info();
    let mut add = |name: &str, sizes: Vec<i64>| entries.push((name.into(), Attr::Integers(32, sizes.into())));
    let sizes_of =
        |side: Side| (0..info.fields(side).len()).map(move |index| stmt.parts().field(side, index).len() as i64);

    // The arguments of each successor field count as one more field of operands.
    let mut argument_totals = Vec::new();
    for (field, range) in field::ranges(info.successors, stmt.successors().len(), &[]) {
        let sizes: Vec<i64> = range.map(|index| stmt.edges()[index].arguments().len() as i64).collect();
        argument_totals.push(sizes.iter().sum());
        if let Some(name) = field.segments {
            add(name, sizes);
        }
    }
    if has_operand_segments(info) {
        add(SEGMENT_NAMES[Side::Operands as usize], sizes_of(Side::Operands).chain(argument_totals).collect());
    }
    if info.needs_segments(Side::Results) {
        add(SEGMENT_NAMES[Side::Results as usize], sizes_of(Side::Results).collect());
    }
}
