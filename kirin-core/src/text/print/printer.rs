//! The pieces from which a statement's text is written.

use std::fmt::{Display, Write};

use super::display::{Entries, Name, is_bare_word};
use super::file::Hole;
use super::names::Scopes;
use super::output::Output;
use crate::types::{Compound, Custom};
use crate::{Attr, Block, Datum, Dictionary, StmtRef, Successor, Symbol, Text, Type, Value};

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
    pub(super) out: Output,
    pub(super) names: Scopes<'a>,
    pub(super) stmt: StmtRef<'a>,
    pub(super) indent: usize,
    pub(super) is_generic: bool,
    /// Whether `stmt` is written in the generic form, so that for MLIR its regions have no default dialect.
    pub(super) stmt_is_generic: bool,
    /// Whether every statement gets a `loc(..)`, and not just those that the input gave one.
    pub(super) has_locations: bool,
    /// The functions that were left out, if they are to be.
    pub(super) holes: Option<Vec<Hole<'a>>>,
}

impl<'a> Printer<'a> {
    /// The statement that is being written.
    #[inline]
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
        // Only a faulty `Display` can fail to write to memory.
        write!(self.out, "{value}").unwrap_or_default();
        self
    }

    /// Starts a new line, indented like the statement.
    #[inline]
    pub fn newline(&mut self) -> &mut Self {
        self.out.push_line(self.indent);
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
            if index > 0 {
                self.text(", ");
            }
            write(self, item);
        }
        self
    }

    /// Writes the name of a value.
    #[inline]
    pub fn operand(&mut self, value: Value) -> &mut Self {
        let names = &self.names.innermost;
        match names.value_word(value.id) {
            Some(word) if names.ir.owner() == value.owner() => self.out.push_word(word, false),
            _ => self.any_operand(value),
        }
        self
    }

    #[inline(never)]
    pub(super) fn any_operand(&mut self, value: Value) {
        let Some(names) = self.names.find(value.owner()) else {
            self.out.push_str("%<missing>");
            return;
        };
        match names.value_word(value.id) {
            Some(word) => self.out.push_word(word, false),
            None => names.push_long_name(&mut self.out, value.id),
        }
    }

    /// What [`Printer::operand`] would write.
    pub fn name_of(&mut self, value: Value) -> String {
        let start = self.out.len();
        let name = self.operand(value).out.since(start).to_owned();
        self.out.truncate(start);
        name
    }

    /// Writes the names of values, with commas between them.
    #[inline]
    pub fn operands(&mut self, values: impl IntoIterator<Item = Value>) -> &mut Self {
        self.separated(values, Self::operand)
    }

    /// Writes a type, as [`Printer::display`] does but faster.
    #[inline]
    pub fn ty(&mut self, ty: &Type) -> &mut Self {
        match ty.int_width() {
            Some(width) if ty.is_signless_int() => {
                self.out.push_str("i");
                self.out.push_number(width.into());
                self
            }
            _ => self.other_type(ty),
        }
    }

    #[inline(never)]
    fn other_type(&mut self, ty: &Type) -> &mut Self {
        if ty.is_index() {
            return self.text("index");
        }
        if let Some(format) = ty.float_format() {
            return self.text(format.name());
        }
        match ty.as_compound() {
            Some(Compound::Opaque(text) | Compound::Custom(Custom { text: Some(text), .. })) => self.text(text),
            _ => self.display(ty),
        }
    }

    /// Writes the type of a value.
    #[inline]
    pub fn type_of(&mut self, value: Value) -> &mut Self {
        let names = &self.names.innermost;
        match names.type_word(value.id) {
            Some(word) if names.ir.owner() == value.owner() => self.out.push_word(word, false),
            _ => self.any_type_of(value),
        }
        self
    }

    #[inline(never)]
    pub(super) fn any_type_of(&mut self, value: Value) {
        let ir = self.names.ir(value.owner());
        if ir.has_value(value) {
            self.ty(ir.ty(value));
        } else {
            self.text("<missing>");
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
        let mut values = values.into_iter().peekable();
        let Some(first) = values.next() else { return self.text("()") };
        if values.peek().is_none() {
            let ty = self.names.ir(first.owner()).ty(first);
            if ty.as_function().is_none() {
                return self.ty(ty);
            }
        }
        self.text("(").type_of(first);
        for value in values {
            self.text(", ").type_of(value);
        }
        self.text(")")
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
        match self.names.ir(value.owner()).remarks.argument_locations.get(&value.index()) {
            Some(location) => self.text(" ").text(location),
            None => self,
        }
    }

    /// Writes an attribute, as [`Printer::display`] does but faster.
    pub(crate) fn attr(&mut self, attr: &Attr) {
        if let Attr::Constant(constant) = attr
            && let Datum::Int(int) = constant.datum()
            && constant.ty().is_signless_int()
            && *constant.ty() != Type::I1
            && let Some((width @ 1.., bits)) = int.as_word()
        {
            let number = (bits << (64 - width)) as i64 >> (64 - width);
            if number < 0 {
                self.text("-");
            }
            self.out.push_number(number.unsigned_abs());
            self.text(" : ").ty(constant.ty());
        } else {
            self.other_attr(attr);
        }
    }

    #[inline(never)]
    fn other_attr(&mut self, attr: &Attr) {
        match attr {
            Attr::Symbol(symbol) => self.symbol(symbol),
            _ => self.display(attr),
        };
    }

    /// Writes `@name`, in quotes if it needs them.
    pub fn symbol_name(&mut self, name: &Text) -> &mut Self {
        self.text("@");
        if !is_bare_word(name.as_bytes()) {
            return self.display(Name(name));
        }
        self.out.push_ascii(name.as_bytes());
        self
    }

    /// Writes `@name` or `@outer::@inner`.
    pub fn symbol(&mut self, symbol: &Symbol) -> &mut Self {
        self.symbol_name(symbol.root());
        for name in symbol.nested() {
            self.text("::").symbol_name(name);
        }
        self
    }

    #[inline]
    pub(super) fn block_name(&mut self, block: Block) -> &mut Self {
        match self.names.find(block.owner()) {
            Some(names) => names.push_block(&mut self.out, block.id),
            None => self.out.push_str("^<missing>"),
        }
        self
    }

    /// Writes `^label` or `^label(%a : i32)`.
    pub fn successor(&mut self, successor: &Successor) -> &mut Self {
        self.edge(successor.block, successor.arguments.iter().copied())
    }

    #[inline]
    pub(super) fn edge(&mut self, target: Block, arguments: impl ExactSizeIterator<Item = Value> + Clone) -> &mut Self {
        self.block_name(target);
        if arguments.len() > 0 {
            self.text("(").operands(arguments.clone()).text(" : ").types_of(arguments).text(")");
        }
        self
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
        if self.stmt.attributes_id() != 0 {
            let fields = self.stmt.info().attributes;
            let attributes = self.stmt.attributes();
            let is_left =
                |&index: &usize| attributes.declared(index).is_some() && !written.contains(&fields[index].name);
            self.dictionary(prefix, (0..fields.len()).filter(is_left));
        }
        self
    }

    /// The attributes that are there, of the fields at `positions`.
    pub(super) fn declared(&self, positions: impl Iterator<Item = usize>) -> Vec<(Text, Attr)> {
        let fields = self.stmt.info().attributes;
        let attributes = self.stmt.attributes();
        let mut entries = Vec::new();
        for index in positions {
            if let Some(attr) = attributes.declared(index) {
                entries.push((fields[index].name.into(), attr.clone()));
            }
        }
        entries
    }

    /// Writes `prefix` and a dictionary of the statement's extra attributes and those of the fields at `positions`, if
    /// it has any.
    #[inline]
    pub(super) fn dictionary(&mut self, prefix: &str, positions: impl Iterator<Item = usize> + Clone) {
        let attributes = self.stmt.attributes();
        if !attributes.extra().is_empty() || positions.clone().any(|index| attributes.declared(index).is_some()) {
            self.entries(prefix, self.declared(positions), &[]);
        }
    }

    #[inline(never)]
    pub(super) fn entries(&mut self, prefix: &str, mut entries: Vec<(Text, Attr)>, written: &[&str]) {
        entries.extend_from_slice(self.stmt.extra_attributes().entries());
        entries.retain(|(name, _)| !written.iter().any(|written| *name == **written));
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        if !entries.is_empty() {
            self.text(prefix).display(Entries(&entries));
        }
    }
}
