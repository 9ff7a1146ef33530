//! The pieces from which a statement's text is written.

use std::fmt::{Display, Write};

use super::display::{Entries, Name};
use super::file::Hole;
use super::names::{Names, push_number};
use crate::{Attr, Block, Dictionary, Region, StmtRef, Successor, Text, Type, Value};

/// Writes MLIR text. Its methods can be chained.
///
/// ```
/// # use kirin_core::prelude::*;
/// # #[derive(Statement)]
/// # #[statement(syntax)]
/// # struct Put { #[operand] value: Value }
/// # #[dialect(name = "io", statements(Put))]
/// # struct Io;
/// impl Syntax for Put {
///     fn print(&self, printer: &mut Printer<'_>) {
///         printer.text(" ").operand(self.value).text(" as ").type_of(self.value);
///     }
/// #   fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
/// #       let name = parser.operand()?;
/// #       parser.expect("as")?;
/// #       let ty = parser.ty()?;
/// #       Ok(Self::new(parser.resolve(name, &ty)?))
/// #   }
/// }
///
/// let group = Group::new().with::<Io>().allow_unknown(true);
/// let ir = Ir::parse(&group, r#"%0 = "os.read"() : () -> i8  "io.put"(%0) : (i8) -> ()"#)?;
/// assert!(ir.to_text().contains("io.put %0 as i8"));
/// # Ok::<(), Error>(())
/// ```
pub struct Printer<'a> {
    pub(in crate::text) out: String,
    /// The names of each IR that is open, innermost last.
    pub(in crate::text) names: Vec<Names<'a>>,
    pub(in crate::text) stmt: StmtRef<'a>,
    pub(in crate::text) indent: usize,
    pub(in crate::text) is_generic: bool,
    /// Whether the statement around is written in the generic form, so that it has no default dialect for MLIR.
    pub(super) is_inside_generic: bool,
    /// Whether every statement gets a `loc(..)`, and not just those that the input gave one.
    pub(in crate::text) has_locations: bool,
    /// The functions that were left out, if they are to be.
    pub(super) holes: Option<Vec<Hole<'a>>>,
}

/// Which parts of a region its statement's syntax has already said, or implies.
#[derive(Clone, Copy, Debug)]
pub struct RegionStyle {
    entry_header: bool,
    empty_terminator: bool,
}

impl RegionStyle {
    /// Everything is written.
    pub const FULL: Self = Self { entry_header: true, empty_terminator: true };
    /// The entry block's label and arguments are left out.
    pub const BARE: Self = Self { entry_header: false, empty_terminator: true };

    /// Also leaves out a final terminator that has no operands, attributes or written location.
    #[must_use]
    pub const fn with_implied_terminator(self) -> Self {
        Self { empty_terminator: false, ..self }
    }
}

impl<'a> Printer<'a> {
    /// The statement that is being written.
    pub fn stmt(&self) -> StmtRef<'a> {
        self.stmt
    }

    /// Writes `text` as it is.
    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    /// Writes a type, an attribute, a number or anything else that displays.
    pub fn display(&mut self, value: impl Display) -> &mut Self {
        // Only a faulty `Display` can fail to write to a string.
        write!(self.out, "{value}").unwrap_or_default();
        self
    }

    /// Starts a new line, indented like the statement.
    pub fn newline(&mut self) -> &mut Self {
        self.out.push('\n');
        (0..self.indent).for_each(|_| self.out.push_str("  "));
        self
    }

    /// Writes each item, with commas between them.
    #[inline]
    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            write(if index == 0 { self } else { self.text(", ") }, item);
        }
        self
    }

    /// The position in `names` of the IR with this stamp.
    #[inline]
    pub(in crate::text) fn scope_of(&self, owner: u32) -> usize {
        self.names.iter().rposition(|names| names.ir.owner() == owner).unwrap_or_default()
    }

    /// Writes the name of a value.
    #[inline]
    pub fn operand(&mut self, value: Value) -> &mut Self {
        self.names[self.scope_of(value.owner())].push_value(&mut self.out, value);
        self
    }

    /// Writes the names of values, with commas between them.
    #[inline]
    pub fn operands(&mut self, values: impl IntoIterator<Item = Value>) -> &mut Self {
        self.separated(values, Self::operand)
    }

    /// Writes the type of a value.
    #[inline]
    pub fn type_of(&mut self, value: Value) -> &mut Self {
        let ir = self.names[self.scope_of(value.owner())].ir;
        match ir.has_value(value).then(|| ir.ty(value)) {
            Some(ty) if ty.is_signless_int() => {
                push_number(&mut self.text("i").out, ty.int_width().unwrap_or_default());
                self
            }
            Some(ty) => self.display(ty),
            None => self.text("<missing>"),
        }
    }

    /// Writes the types of values, with commas between them.
    #[inline]
    pub fn types_of(&mut self, values: impl IntoIterator<Item = Value>) -> &mut Self {
        self.separated(values, Self::type_of)
    }

    /// Writes `%a, %b : i32, i64`.
    pub fn typed_operands(&mut self, values: &[Value]) -> &mut Self {
        self.operands(values.iter().copied()).text(" : ").types_of(values.iter().copied())
    }

    /// Writes what follows an arrow: the type of one value, or any number in parentheses.
    pub fn result_types_of(&mut self, values: impl IntoIterator<Item = Value>) -> &mut Self {
        let values: Vec<Value> = values.into_iter().collect();
        let ty = |value: Value| -> &Type { self.names[self.scope_of(value.owner())].ir.ty(value) };
        match values[..] {
            [only] if ty(only).as_function().is_none() => self.type_of(only),
            _ => self.text("(").types_of(values).text(")"),
        }
    }

    /// Writes `(operand types) -> result types`.
    pub fn signature(
        &mut self,
        operands: impl IntoIterator<Item = Value>,
        results: impl IntoIterator<Item = Value>,
    ) -> &mut Self {
        self.text("(").types_of(operands).text(") -> ").result_types_of(results)
    }

    /// Writes `%name: type`, then `attributes` if there are any, then the `loc(..)` that the input gave the argument.
    pub fn argument(&mut self, value: Value, attributes: &Dictionary) -> &mut Self {
        self.operand(value).text(": ").type_of(value);
        if !attributes.is_empty() {
            self.text(" ").display(attributes);
        }
        match self.names[self.scope_of(value.owner())].ir.remarks.argument_locations.get(&value.index()) {
            Some(location) => self.text(" ").text(location),
            None => self,
        }
    }

    /// Writes `@name`, in quotes if it needs them.
    pub fn symbol_name(&mut self, name: &Text) -> &mut Self {
        self.text("@").display(Name(name))
    }

    pub(in crate::text) fn block_name(&mut self, block: Block) -> &mut Self {
        self.names[self.scope_of(block.owner())].push_block(&mut self.out, block);
        self
    }

    /// Writes `^label` or `^label(%a : i32)`.
    pub fn successor(&mut self, successor: &Successor) -> &mut Self {
        self.block_name(successor.block);
        if successor.arguments.is_empty() {
            self
        } else {
            self.text("(").typed_operands(&successor.arguments).text(")")
        }
    }

    /// Writes ` {name = value}` for the statement's attributes but those in `written`, if there are any.
    pub fn attr_dict(&mut self, written: &[&str]) -> &mut Self {
        self.dictionary_without(" ", written)
    }

    /// Like [`Printer::attr_dict`], with the keyword `attributes` in front.
    pub fn attr_dict_with_keyword(&mut self, written: &[&str]) -> &mut Self {
        self.dictionary_without(" attributes ", written)
    }

    fn dictionary_without(&mut self, prefix: &str, written: &[&str]) -> &mut Self {
        let fields = self.stmt.info().attributes;
        self.dictionary(prefix, |index| written.contains(&fields[index].name));
        self
    }

    /// The declared attributes that are there, but those that `is_written` picks by position.
    pub(in crate::text) fn declared(&self, is_written: impl Fn(usize) -> bool) -> Vec<(Text, Attr)> {
        let (fields, attributes) = (self.stmt.info().attributes, self.stmt.attributes());
        let present = (0..fields.len()).filter_map(|index| Some((index, attributes.declared(index)?)));
        present
            .filter(|&(index, _)| !is_written(index))
            .map(|(index, attr)| (fields[index].name.into(), attr.clone()))
            .collect()
    }

    #[inline]
    pub(in crate::text) fn dictionary(&mut self, prefix: &str, is_written: impl Fn(usize) -> bool) {
        if self.stmt.attributes_id() != 0 {
            let mut entries = self.declared(is_written);
            entries.extend_from_slice(self.stmt.extra_attributes().entries());
            if !entries.is_empty() {
                entries.sort_by(|a, b| a.0.cmp(&b.0));
                self.text(prefix).display(Entries(&entries));
            }
        }
    }

    /// Writes `{ .. }`.
    pub fn region(&mut self, region: Region, style: RegionStyle) -> &mut Self {
        let ir = self.names[self.scope_of(region.owner())].ir;
        self.text("{");
        for (index, block) in ir.blocks(region).enumerate() {
            let arguments = ir.arguments(block);
            if index > 0 || (style.entry_header && (!arguments.is_empty() || ir.first_stmt(block).is_none())) {
                self.newline().block_name(block);
                if !arguments.is_empty() {
                    self.text("(")
                        .separated(arguments, |printer, value| printer.argument(value, &Dictionary::EMPTY))
                        .text(")");
                }
                self.text(":");
            }
            let is_implied = |stmt: StmtRef<'_>| {
                stmt.is_terminator()
                    && stmt.operands().is_empty()
                    && !stmt.has_structure()
                    && stmt.attributes_id() == 0
                    && stmt.annotation().is_none()
            };
            self.indent += 1;
            for stmt in ir.stmts(block).filter(|&stmt| style.empty_terminator || !is_implied(stmt)) {
                self.newline().statement(stmt);
            }
            self.indent -= 1;
        }
        self.newline().text("}")
    }
}

impl Printer<'_> {
    /// What [`Printer::operand`] would write.
    pub fn name_of(&mut self, value: Value) -> String {
        let start = self.out.len();
        self.operand(value).out.split_off(start)
    }
}
