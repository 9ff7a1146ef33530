//! Reads and writes a statement by its format string, which MLIR calls a declarative assembly format.

use smallvec::SmallVec;

use super::{OperandName, Parser, Printer, RegionStyle};
use crate::attr::field::Presence;
use crate::entity::ValueId;
use crate::statement::contents::{Contents, add_attributes, check_attributes};
use crate::statement::field::{self, Arity, Field, Side, TypeScope};
use crate::statement::info::{Item, StatementInfo, flag};
use crate::statement::parts::Parts;
use crate::statement::typing::Types;
use crate::{Attr, Attributes, Operand, Region, Result, Stmt, Successor, Type, Value};

/// A type that the text gives for a value of an operand or result field.
struct WrittenType {
    side: Side,
    field: u8,
    ty: Type,
}

/// What a format has read so far. Each entry has the position of its field.
#[derive(Default)]
struct Read<'a> {
    operands: SmallVec<[(u8, OperandName<'a>); 3]>,
    types: SmallVec<[WrittenType; 2]>,
    attributes: Attributes,
    regions: Vec<(u8, Region)>,
    successors: Vec<(u8, Successor)>,
}

impl Read<'_> {
    #[inline]
    fn written_types(&self, side: Side, field: usize) -> impl Iterator<Item = &Type> {
        let is_of_field = move |written: &&WrittenType| written.side == side && usize::from(written.field) == field;
        self.types.iter().filter(is_of_field).map(|written| &written.ty)
    }
}

impl<'a> Parser<'a> {
    pub(super) fn formatted(&mut self, info: &'static StatementInfo, items: &[Item]) -> Result<Stmt> {
        let mut read = Read::default();
        self.items(info, items, &mut read)?;
        self.assemble(info, read)
    }

    fn items(&mut self, info: &StatementInfo, items: &[Item], read: &mut Read<'a>) -> Result<()> {
        for item in items {
            match *item {
                Item::Space => {}
                Item::Literal(token) => self.expect(token)?,
                Item::Operand(index) => self.repeat(&info.operands[usize::from(index)], "%", |parser| {
                    read.operands.push((index, parser.operand()?));
                    Ok(())
                })?,
                Item::Region(index) => self.repeat(&info.regions[usize::from(index)], "{", |parser| {
                    read.regions.push((index, parser.region(&[])?));
                    Ok(())
                })?,
                Item::Successor(index) => self.repeat(&info.successors[usize::from(index)], "^", |parser| {
                    read.successors.push((index, parser.successor()?));
                    Ok(())
                })?,
                Item::Attribute(index) => {
                    let field = &info.attributes[usize::from(index)];
                    // An optional attribute that does not accept `[]` is absent where that is written.
                    let is_refused_list =
                        matches!(field.presence, Presence::Optional) && self.peek("[") && !self.is_at(field.parse);
                    let value = if is_refused_list
                        && self.is_at(|parser| parser.expect("[").and_then(|()| parser.expect("]")))
                    {
                        self.list("[", "]", Self::attr)?;
                        None
                    } else {
                        field.stored((field.parse)(self)?)
                    };
                    read.attributes.set_declared(index.into(), value);
                }
                Item::SymbolName(index) => {
                    read.attributes.set_declared(index.into(), Some(Attr::Text(self.symbol_name()?)))
                }
                Item::TypeOf(side, index) => {
                    let arity = info.fields(side)[usize::from(index)].arity;
                    let mut is_next = arity == Arity::One || self.is_at_type();
                    while is_next {
                        read.types.push(WrittenType { side, field: index, ty: self.ty()? });
                        is_next = arity == Arity::Variadic && self.eat(",");
                    }
                }
                Item::AttrDict => add_attributes(info, &mut read.attributes, self.attr_dict()?.entries()),
                Item::Optional(group) if self.is_at_group(info, group) => self.items(info, group, read)?,
                Item::Optional(_) => {}
            }
        }
        Ok(())
    }

    /// Reads as many of something that starts with `sigil` as the field takes.
    #[inline]
    fn repeat(&mut self, field: &Field, sigil: &str, mut one: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut is_next = field.arity == Arity::One || self.peek(sigil);
        while is_next {
            one(self)?;
            is_next = field.arity == Arity::Variadic && self.eat_comma_before(sigil);
        }
        Ok(())
    }

    /// Whether `read` succeeds here. Nothing is consumed.
    fn is_at<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> bool {
        let start = self.at;
        let warnings = self.warnings.len();
        let succeeds = read(self).is_ok();
        self.at = start;
        self.warnings.truncate(warnings);
        succeeds
    }

    fn is_at_type(&mut self) -> bool {
        self.peek("!") || self.peek("(") || self.is_at(Self::ty)
    }

    #[inline]
    fn is_at_group(&mut self, info: &StatementInfo, group: &[Item]) -> bool {
        let mut items = group.iter().filter(|item| !matches!(item, Item::Space));
        match (items.next(), items.next()) {
            // A `:` or `,` may as well belong to what follows the group, so the operand after it decides.
            (Some(Item::Literal(token)), Some(Item::Operand(index))) => {
                let is_list = info.operands[usize::from(*index)].arity == Arity::Variadic;
                let closing = match items.next() {
                    Some(&Item::Literal(closing @ ("]" | ")"))) if is_list => Some(closing),
                    _ => None,
                };
                self.peek(token)
                    && self.is_at(|parser| {
                        parser.expect(token)?;
                        // A list in brackets may be empty.
                        if !closing.is_some_and(|closing| parser.peek(closing)) {
                            parser.operand()?;
                        }
                        Ok(())
                    })
            }
            (Some(Item::Literal(token)), _) => self.peek(token),
            (Some(Item::Operand(_)), _) => self.peek("%"),
            (Some(Item::Region(_)), _) => self.peek("{"),
            (Some(Item::Successor(_)), _) => self.peek("^"),
            (Some(Item::SymbolName(_)), _) => self.peek("@"),
            (Some(Item::Attribute(index)), _) => self.is_at(info.attributes[usize::from(*index)].parse),
            _ => self.is_at_type(),
        }
    }

    /// Makes the current statement, which has no regions and no successors.
    #[inline]
    fn allocate(&mut self, attributes: Attributes, operands: &[ValueId], results: &[Type]) -> Stmt {
        let id = self.scope.ir.allocate(self.current.kind, attributes, operands, results, self.current.start as u32);
        Stmt::from_raw(self.scope.ir.owner(), id)
    }

    fn check_count(&self, field: &Field, count: usize) -> Result<()> {
        if field.allows(count) {
            return Ok(());
        }
        Err(self.statement_error(format!("`{}` needs at least {} values, but has {count}", field.name, field.least)))
    }

    /// Works out the types that the text leaves out, and makes the statement.
    #[inline(never)]
    fn assemble(&mut self, info: &'static StatementInfo, mut read: Read<'a>) -> Result<Stmt> {
        check_attributes(info, &read.attributes).map_err(|message| self.statement_error(message))?;
        if !read.operands.is_sorted_by_key(|&(field, _)| field) {
            read.operands.sort_by_key(|&(field, _)| field);
        }
        for (index, field) in info.operands.iter().enumerate().filter(|(_, field)| field.arity == Arity::Variadic) {
            self.check_count(field, read.operands.iter().filter(|&&(own, _)| usize::from(own) == index).count())?;
        }
        // The fast path: one written type serves every operand and result.
        if info.has(flag::UNIFORM)
            && info.regions.is_empty()
            && info.successors.is_empty()
            && let [WrittenType { ty, .. }] = &read.types[..]
        {
            let mut operands = SmallVec::<[ValueId; 4]>::new();
            for &(_, name) in &read.operands {
                operands.push(self.resolve(name, ty)?.id);
            }
            let results = Types::from_elem(ty.clone(), info.results.len());
            return Ok(self.allocate(read.attributes, &operands, &results));
        }
        let mut scope = TypeScope::new(info, &read.attributes);
        for WrittenType { side, field, ty } in &read.types {
            scope.bind(&info.fields(*side)[usize::from(*field)], ty);
        }
        let no_type = |parser: &Self, field: &Field| {
            let no_type = || format!("no type for `{}` follows from these types", field.name);
            parser.statement_error(scope.broken_constraint().unwrap_or_else(no_type))
        };

        let mut operands = SmallVec::<[ValueId; 4]>::new();
        let mut results = Types::new();
        let mut sizes: [SmallVec<[u32; 4]>; 2] = Default::default();
        for (index, field) in info.operands.iter().enumerate() {
            let mut written = read.written_types(Side::Operands, index).peekable();
            let before = operands.len();
            let is_written = written.peek().is_some();
            for &(_, name) in read.operands.iter().filter(|&&(own, _)| usize::from(own) == index) {
                let ty = if is_written { written.next().cloned() } else { scope.type_of(field) };
                let Some(ty) = ty else {
                    return Err(match scope.broken_constraint() {
                        Some(message) => self.statement_error(message),
                        None => self.error_at(name.mark, format!("no type is given for `{}`", name.name)),
                    });
                };
                operands.push(self.resolve(name, &ty)?.id);
            }
            if written.next().is_some() {
                return Err(self.statement_error(format!("there are more types than `{}` has values", field.name)));
            }
            sizes[Side::Operands as usize].push((operands.len() - before) as u32);
        }
        for (index, field) in info.results.iter().enumerate() {
            let before = results.len();
            results.extend(read.written_types(Side::Results, index).cloned());
            if field.arity == Arity::One && results.len() == before {
                results.push(scope.type_of(field).ok_or_else(|| no_type(self, field))?);
            }
            self.check_count(field, results.len() - before)?;
            sizes[Side::Results as usize].push((results.len() - before) as u32);
        }
        drop(scope);
        for side in [Side::Operands, Side::Results] {
            if field::needs_segments(info.fields(side)) {
                read.attributes.set_segments(side as usize, sizes[side as usize].to_vec());
            }
        }

        if info.regions.is_empty() && info.successors.is_empty() {
            return Ok(self.allocate(read.attributes, &operands, &results));
        }
        let ir = &self.scope.ir;
        read.regions.sort_by_key(|&(field, _)| field);
        read.successors.sort_by_key(|&(field, _)| field);
        let contents = Contents {
            operands: operands.iter().map(|&id| Operand::Value(Value::from_raw(ir.owner(), id))).collect(),
            results: results.into_iter().map(Some).collect(),
            attributes: read.attributes,
            regions: read.regions.into_iter().map(|(_, region)| Some(region)).collect(),
            successors: read.successors.into_iter().map(|(_, successor)| successor).collect(),
            ..Contents::new(info)
        };
        self.finish(contents)
    }
}

/// Whether the first field of an optional group is there.
fn is_present(parts: &Parts<'_>, group: &[Item]) -> bool {
    for item in group {
        match *item {
            Item::Operand(index) => return !parts.field(Side::Operands, index.into()).is_empty(),
            Item::TypeOf(side, index) => return !parts.field(side, index.into()).is_empty(),
            Item::Attribute(index) | Item::SymbolName(index) => {
                return parts.attributes.declared(index.into()).is_some();
            }
            Item::Region(index) => return parts.region_field(index.into()).next().is_some(),
            Item::Successor(index) => return parts.successor_field(index.into()).next().is_some(),
            _ => {}
        }
    }
    false
}

fn mentions_attribute(items: &[Item], index: usize) -> bool {
    items.iter().any(|item| match item {
        Item::Attribute(own) | Item::SymbolName(own) => usize::from(*own) == index,
        Item::Optional(group) => mentions_attribute(group, index),
        _ => false,
    })
}

impl Printer<'_> {
    /// Writes `items`, which are part of `format`. A space is held back until something follows it.
    pub(super) fn formatted(&mut self, parts: &Parts<'_>, format: &[Item], items: &[Item], space_is_due: &mut bool) {
        for item in items {
            let before = self.out.len();
            match item {
                Item::Space => *space_is_due = true,
                Item::Optional(group) if is_present(parts, group) => self.formatted(parts, format, group, space_is_due),
                Item::Optional(_) => {}
                Item::AttrDict => self.dictionary(" ", |index| mentions_attribute(format, index)),
                _ => {
                    if *space_is_due {
                        self.out.push(' ');
                    }
                    let start = self.out.len();
                    self.item(parts, item);
                    if self.out.len() == start {
                        self.out.truncate(before);
                    } else {
                        *space_is_due = false;
                    }
                }
            }
        }
    }

    #[inline]
    fn item(&mut self, parts: &Parts<'_>, item: &Item) {
        match *item {
            Item::Literal(token) => self.text(token),
            Item::Operand(index) => self.operands(parts.field(Side::Operands, index.into())),
            Item::TypeOf(side, index) => self.types_of(parts.field(side, index.into())),
            Item::Region(index) => self.separated(parts.region_field(index.into()), |printer, region| {
                printer.region(region, RegionStyle::FULL)
            }),
            Item::Successor(index) => {
                self.separated(parts.successor_field(index.into()), |printer, successor| printer.successor(&successor))
            }
            Item::SymbolName(index) => match parts.attributes.read(index.into()) {
                Some(name) => self.symbol_name(&name),
                None => self,
            },
            Item::Attribute(index) => {
                let field = &parts.info.attributes[usize::from(index)];
                let print = |attr: &Attr, printer: &mut Self| (field.print)(attr, printer);
                match (parts.attributes.declared(index.into()), field.presence) {
                    (Some(attr), _) => print(attr, self),
                    (None, Presence::Default(default)) => print(&default(), self),
                    (None, _) => {}
                }
                self
            }
            Item::Space | Item::AttrDict | Item::Optional(_) => self,
        };
    }
}
