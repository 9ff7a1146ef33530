//! Writes a statement by its format string.
//!
//! A space is held back until something follows it, so the steps hand on whether one is due.

use super::printer::Printer;
use super::region::RegionStyle;
use crate::attr::field::Presence;
use crate::entity::{Id, ValueId};
use crate::ir::Decoded;
use crate::statement::field::{Side, range};
use crate::statement::info::{Item, Step};
use crate::{Attr, Block, Value};

/// The value of a field, where each field of its side is one value.
#[inline(always)]
fn fixed_value(decoded: &Decoded<'_>, side: Side, index: u8) -> ValueId {
    let value = match side {
        Side::Operands => decoded.operands.get(usize::from(index)).copied(),
        Side::Results => decoded.results().get(index.into()),
    };
    value.unwrap_or(Id::NONE)
}

/// Whether the first field of an optional group is there.
#[inline(always)]
fn is_present(decoded: &Decoded<'_>, group: &[Step]) -> bool {
    for step in group {
        match step.item {
            Item::Attribute(index) | Item::SymbolName(index) => {
                return decoded.has_attributes() && decoded.attributes().declared(index.into()).is_some();
            }
            Item::Literal(_) | Item::AttrDict(_) | Item::Optional(_) | Item::End => {}
            ref field => return has_items(decoded, field),
        }
    }
    false
}

#[inline(never)]
fn has_items(decoded: &Decoded<'_>, field: &Item) -> bool {
    let parts = decoded.stmt.parts();
    match *field {
        Item::Operand(index) => !parts.field(Side::Operands, index.into()).is_empty(),
        Item::TypeOf(side, index) => !parts.field(side, index.into()).is_empty(),
        Item::Region(index) => parts.region_field(index.into()).next().is_some(),
        Item::Successor(index) => !parts.edge_field(index.into()).is_empty(),
        _ => false,
    }
}

impl Printer<'_> {
    #[inline(always)]
    pub(super) fn formatted(&mut self, decoded: &Decoded<'_>, steps: &[Step]) {
        self.steps(decoded, steps, false);
    }

    #[inline(never)]
    fn optional_group(&mut self, decoded: &Decoded<'_>, group: &[Step], is_space_due: bool) -> bool {
        self.steps(decoded, group, is_space_due)
    }

    #[inline(always)]
    fn steps(&mut self, decoded: &Decoded<'_>, steps: &[Step], mut is_space_due: bool) -> bool {
        let info = decoded.kind.info;
        // The values of an isolated statement are named outside the IR of its regions, which is the innermost by now.
        let has_words = std::ptr::eq(self.names.innermost.ir, decoded.stmt.ir());
        for step in steps {
            is_space_due |= step.follows_space;
            match step.item {
                Item::Literal(token) => {
                    if is_space_due {
                        self.text(" ");
                    }
                    self.text(token);
                    is_space_due = false;
                }
                Item::Operand(index)
                    if has_words
                        && info.is_fixed(Side::Operands)
                        && let Some(word) =
                            self.names.innermost.value_word(fixed_value(decoded, Side::Operands, index)) =>
                {
                    self.out.push_word(word, is_space_due);
                    is_space_due = false;
                }
                Item::TypeOf(side, index)
                    if has_words
                        && info.is_fixed(side)
                        && let Some(word) = self.names.innermost.type_word(fixed_value(decoded, side, index)) =>
                {
                    self.out.push_word(word, is_space_due);
                    is_space_due = false;
                }
                Item::AttrDict(unmentioned) => {
                    let has_extra = decoded.has_attributes() && !decoded.attributes().extra().is_empty();
                    if has_extra || !unmentioned.is_empty() {
                        self.unmentioned_attributes(unmentioned);
                    }
                }
                Item::Optional(group) => {
                    if is_present(decoded, group) {
                        is_space_due = self.optional_group(decoded, group, is_space_due);
                    }
                }
                Item::End => {}
                ref field => is_space_due = self.field(decoded, field, is_space_due),
            }
        }
        is_space_due
    }

    #[inline(never)]
    fn unmentioned_attributes(&mut self, positions: &[u8]) {
        self.dictionary(" ", positions.iter().map(|&index| index.into()));
    }

    /// Writes any field. It may have nothing to write, and then the space stays due.
    #[inline(always)]
    fn field(&mut self, decoded: &Decoded<'_>, field: &Item, is_space_due: bool) -> bool {
        let before = self.out.len();
        if is_space_due {
            self.text(" ");
        }
        let start = self.out.len();
        match *field {
            Item::Attribute(index) => self.attribute_field(decoded, index.into()),
            Item::Successor(index) => self.successor_field(decoded, index.into()),
            _ => self.other_field(decoded, field),
        }
        if self.out.len() > start {
            return false;
        }
        self.out.truncate(before);
        is_space_due
    }

    #[inline(always)]
    fn attribute_field(&mut self, decoded: &Decoded<'_>, index: usize) {
        let field = &decoded.kind.info.attributes[index];
        if let Some(attr) = decoded.attributes().declared(index) {
            (field.print)(attr, self);
        } else if let Presence::Default(default) = field.presence {
            (field.print)(&default(), self);
        }
    }

    #[inline(never)]
    fn successor_field(&mut self, decoded: &Decoded<'_>, index: usize) {
        let edges = decoded.stmt.edges();
        let owner = decoded.stmt.ir().owner();
        let own_edges = &edges[range(decoded.kind.info.successors, index, edges.len(), &[])];
        self.separated(own_edges, |printer, edge| {
            let arguments = decoded.operands[edge.arguments()].iter().map(|&id| Value::from_raw(owner, id));
            printer.edge(Block::from_raw(owner, edge.block), arguments)
        });
    }

    #[inline(never)]
    fn other_field(&mut self, decoded: &Decoded<'_>, field: &Item) {
        let parts = decoded.stmt.parts();
        match *field {
            Item::Operand(index) => {
                self.operands(parts.field(Side::Operands, index.into()));
            }
            Item::TypeOf(side, index) => {
                self.types_of(parts.field(side, index.into()));
            }
            Item::Region(index) => {
                let regions = parts.region_field(index.into());
                self.separated(regions, |printer, region| printer.region(region, RegionStyle::FULL));
            }
            Item::SymbolName(index) => {
                if let Some(Attr::Text(name)) = parts.attributes.declared(index.into()) {
                    self.symbol_name(name);
                }
            }
            _ => {}
        }
    }
}
