//! Writes a statement by its format string.

use super::printer::Printer;
use super::region::RegionStyle;
use crate::attr::field::Presence;
use crate::statement::field::Side;
use crate::statement::info::{Item, Step};
use crate::statement::parts::Parts;
use crate::{Attr, Block};

/// Whether the first field of an optional group is there.
#[inline]
fn is_present(parts: &Parts<'_>, group: &[Step]) -> bool {
    for step in group {
        match step.item {
            Item::Attribute(index) | Item::SymbolName(index) => {
                return parts.attributes.declared(index.into()).is_some();
            }
            Item::Literal(_) | Item::AttrDict(_) | Item::Optional(_) | Item::End => {}
            ref field => return has_items(parts, field),
        }
    }
    false
}

#[inline(never)]
fn has_items(parts: &Parts<'_>, field: &Item) -> bool {
    match *field {
        Item::Operand(index) => !parts.field(Side::Operands, index.into()).is_empty(),
        Item::TypeOf(side, index) => !parts.field(side, index.into()).is_empty(),
        Item::Region(index) => parts.region_field(index.into()).next().is_some(),
        Item::Successor(index) => !parts.edge_field(index.into()).is_empty(),
        _ => false,
    }
}

impl Printer<'_> {
    /// Writes `steps`. A space is held back until something follows it, so this takes and gives whether one is due.
    pub(super) fn formatted(&mut self, parts: &Parts<'_>, steps: &[Step], mut is_space_due: bool) -> bool {
        for step in steps {
            is_space_due |= step.follows_space;
            match step.item {
                Item::Literal(token) => {
                    self.space(&mut is_space_due).text(token);
                }
                Item::Operand(index) if parts.info.is_fixed(Side::Operands) => {
                    self.space(&mut is_space_due).operand(parts.value(Side::Operands, index.into()));
                }
                Item::TypeOf(side, index) if parts.info.is_fixed(side) => {
                    self.space(&mut is_space_due).type_of(parts.value(side, index.into()));
                }
                Item::AttrDict(unmentioned) => {
                    if !parts.attributes.is_empty() {
                        self.dictionary(" ", unmentioned.iter().map(|&index| index.into()));
                    }
                }
                Item::Optional(group) => {
                    if is_present(parts, group) {
                        is_space_due = self.formatted(parts, group, is_space_due);
                    }
                }
                Item::End => {}
                ref field => {
                    let before = self.out.len();
                    let mut is_due_before = is_space_due;
                    let start = self.space(&mut is_due_before).out.len();
                    self.field(parts, field);
                    // A field may have nothing to write.
                    if self.out.len() == start {
                        self.out.truncate(before);
                    } else {
                        is_space_due = false;
                    }
                }
            }
        }
        is_space_due
    }

    /// Writes the space that is due, if one is.
    #[inline(always)]
    fn space(&mut self, is_due: &mut bool) -> &mut Self {
        if std::mem::take(is_due) {
            self.text(" ");
        }
        self
    }

    #[inline]
    fn field(&mut self, parts: &Parts<'_>, field: &Item) {
        match *field {
            Item::Attribute(index) => self.attribute_field(parts, index.into()),
            Item::Successor(index) => self.successor_field(parts, index.into()),
            _ => self.other_field(parts, field),
        }
    }

    #[inline]
    fn attribute_field(&mut self, parts: &Parts<'_>, index: usize) {
        let field = &parts.info.attributes[index];
        if let Some(attr) = parts.attributes.declared(index) {
            (field.print)(attr, self);
        } else if let Presence::Default(default) = field.presence {
            (field.print)(&default(), self);
        }
    }

    #[inline(never)]
    fn successor_field(&mut self, parts: &Parts<'_>, index: usize) {
        self.separated(parts.edge_field(index), |printer, edge| {
            printer.edge(Block::from_raw(parts.operands.owner, edge.block), parts.operands.slice(edge.arguments()))
        });
    }

    #[inline(never)]
    fn other_field(&mut self, parts: &Parts<'_>, field: &Item) {
        match *field {
            Item::Operand(index) => {
                self.operands(parts.field(Side::Operands, index.into()));
            }
            Item::TypeOf(side, index) => {
                self.types_of(parts.field(side, index.into()));
            }
            Item::Region(index) => {
                self.separated(parts.region_field(index.into()), |printer, region| {
                    printer.region(region, RegionStyle::FULL)
                });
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
