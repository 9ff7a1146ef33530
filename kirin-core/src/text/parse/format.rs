//! Reads a statement by its format string, which MLIR calls a declarative assembly format.
//!
//! The steps of the format gather what the text says of each field. Then the types that it leaves out are worked out,
//! the operands are resolved, and the statement is made.

use super::names::OperandName;
use super::parser::Parser;
use crate::attr::field::{AttrField, Presence};
use crate::entity::ValueId;
use crate::statement::contents::{Contents, add_attributes, check_attributes};
use crate::statement::field::{self, Arity, Field, Side, TypeScope};
use crate::statement::info::{Item, StatementInfo, Step, flag};
use crate::{Attr, Attributes, Error, Operand, Region, Result, Stmt, Successor, Type, Value};

/// Something that the text gives for the field at a position.
struct InField<T> {
    field: u8,
    item: T,
}

/// A type that the text gives for a value of an operand or result field.
struct WrittenType {
    side: Side,
    field: u8,
    ty: Type,
}

/// What is known of one statement's fields. The parser uses one again and again, so that a statement allocates nothing.
#[derive(Default)]
pub(super) struct Fields<'a> {
    names: Vec<InField<OperandName<'a>>>,
    types: Vec<WrittenType>,
    attributes: Attributes,
    regions: Vec<InField<Region>>,
    successors: Vec<InField<Successor>>,
    /// What `names` stand for, once they are resolved.
    operands: Vec<ValueId>,
    results: Vec<Type>,
}

impl Fields<'_> {
    fn operand_count(&self, field: usize) -> usize {
        self.names.iter().filter(|name| usize::from(name.field) == field).count()
    }
}

/// The types that the text gives for one field.
#[inline]
fn written_types(types: &[WrittenType], side: Side, field: usize) -> impl Iterator<Item = &Type> {
    let is_of_field = move |written: &&WrittenType| written.side == side && usize::from(written.field) == field;
    types.iter().filter(is_of_field).map(|written| &written.ty)
}

/// Puts `items` in the order of their fields, which need not be that of the format.
#[inline]
fn sort_by_field<T>(items: &mut [InField<T>]) {
    if !items.is_sorted_by_key(|item| item.field) {
        items.sort_by_key(|item| item.field);
    }
}

impl<'a> Parser<'a> {
    #[inline(never)]
    pub(super) fn formatted(&mut self, info: &'static StatementInfo, steps: &[Step]) -> Result<Stmt> {
        let mut fields = self.spare_fields.take().unwrap_or_default();
        self.steps(info, steps, &mut fields)?;
        let stmt = self.assemble(info, &mut fields)?;
        fields.names.clear();
        fields.types.clear();
        fields.operands.clear();
        fields.results.clear();
        debug_assert!(fields.attributes.is_empty() && fields.regions.is_empty() && fields.successors.is_empty());
        self.spare_fields = Some(fields);
        Ok(stmt)
    }

    #[inline(always)]
    fn steps(&mut self, info: &StatementInfo, steps: &[Step], fields: &mut Fields<'a>) -> Result<()> {
        for step in steps {
            match step.item {
                Item::Literal(token) if self.peek(token) => self.seek(self.at + token.len()),
                Item::Operand(field) if info.is_fixed(Side::Operands) => {
                    fields.names.push(InField { field, item: self.operand_inline()? });
                }
                Item::TypeOf(side, field) if info.is_fixed(side) => {
                    fields.types.push(WrittenType { side, field, ty: self.ty()? });
                }
                Item::Attribute(index) => self.attribute_field(info, index.into(), &mut fields.attributes)?,
                Item::AttrDict(_) if !self.peek("{") => {}
                Item::Optional([Step { item: Item::Literal(token), .. }, ..]) if !self.peek(token) => {}
                _ => self.other_step(info, &step.item, fields)?,
            }
        }
        Ok(())
    }

    /// Reads an item that most statements do not have.
    #[inline(never)]
    fn other_step(&mut self, info: &StatementInfo, item: &Item, fields: &mut Fields<'a>) -> Result<()> {
        match *item {
            Item::Literal(token) => self.expect(token),
            Item::Operand(field) => self.items(info.operands, field, "%", Self::operand, &mut fields.names),
            Item::Region(field) => {
                self.items(info.regions, field, "{", |parser| parser.region(&[]), &mut fields.regions)
            }
            Item::Successor(field) => self.items(info.successors, field, "^", Self::successor, &mut fields.successors),
            Item::TypeOf(side, field) => self.types_of_field(info, side, field, &mut fields.types),
            Item::Attribute(index) => self.attribute_field(info, index.into(), &mut fields.attributes),
            Item::SymbolName(index) => self.symbol_field(index.into(), &mut fields.attributes),
            Item::AttrDict(_) => self.other_attributes(info, &mut fields.attributes),
            Item::Optional(group) => self.optional_group(info, group, fields),
            Item::End => Ok(()),
        }
    }

    #[inline(never)]
    fn optional_group(&mut self, info: &StatementInfo, group: &[Step], fields: &mut Fields<'a>) -> Result<()> {
        if self.is_at_group(info, group) { self.steps(info, group, fields) } else { Ok(()) }
    }

    /// Reads as many of something that starts with `sigil` as a field takes.
    #[inline(always)]
    fn items<T>(
        &mut self,
        declared: &[Field],
        field: u8,
        sigil: &str,
        read: impl Fn(&mut Self) -> Result<T>,
        items: &mut Vec<InField<T>>,
    ) -> Result<()> {
        let arity = declared[usize::from(field)].arity;
        let mut is_next = arity == Arity::One || self.peek(sigil);
        while is_next {
            items.push(InField { field, item: read(self)? });
            is_next = arity == Arity::Variadic && self.eat_comma_before(sigil);
        }
        Ok(())
    }

    #[inline(never)]
    fn types_of_field(
        &mut self,
        info: &StatementInfo,
        side: Side,
        field: u8,
        types: &mut Vec<WrittenType>,
    ) -> Result<()> {
        let arity = info.fields(side)[usize::from(field)].arity;
        let mut is_next = arity == Arity::One || self.is_at_type();
        while is_next {
            types.push(WrittenType { side, field, ty: self.ty()? });
            is_next = arity == Arity::Variadic && self.eat(",");
        }
        Ok(())
    }

    #[inline(never)]
    fn attribute_field(&mut self, info: &StatementInfo, index: usize, attributes: &mut Attributes) -> Result<()> {
        let field = &info.attributes[index];
        if self.peek("[") && self.is_at_absent_list(field) {
            self.list("[", "]", Self::attr)?;
            attributes.set_declared(index, None);
            return Ok(());
        }
        let value = (field.parse)(self)?;
        attributes.set_declared(index, field.stored(value));
        Ok(())
    }

    /// Whether `[]` is next, for an optional attribute that does not accept it. The attribute is then absent.
    #[inline(never)]
    fn is_at_absent_list(&mut self, field: &AttrField) -> bool {
        matches!(field.presence, Presence::Optional)
            && !self.is_at(field.parse)
            && self.is_at(|parser| {
                parser.expect("[")?;
                parser.expect("]")
            })
    }

    #[inline(never)]
    fn symbol_field(&mut self, index: usize, attributes: &mut Attributes) -> Result<()> {
        attributes.set_declared(index, Some(Attr::Text(self.symbol_name()?)));
        Ok(())
    }

    #[inline(never)]
    fn other_attributes(&mut self, info: &StatementInfo, attributes: &mut Attributes) -> Result<()> {
        add_attributes(info, attributes, self.attr_dict()?.entries());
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

    /// Whether the text has the optional `group` here.
    #[inline]
    fn is_at_group(&mut self, info: &StatementInfo, group: &[Step]) -> bool {
        let Some((first, rest)) = group.split_first() else { return false };
        match first.item {
            Item::Literal(token) => self.peek(token) && self.is_token_of_group(info, token, rest),
            _ => self.is_at_field(info, &first.item),
        }
    }

    /// Whether `token`, which is next, is followed by the `rest` of its group. A `:` or `,` may as well belong to what
    /// comes after the group, so an operand after it decides.
    #[inline(never)]
    fn is_token_of_group(&mut self, info: &StatementInfo, token: &str, rest: &[Step]) -> bool {
        let Some(&Item::Operand(index)) = rest.first().map(|step| &step.item) else { return true };
        let is_list = info.operands[usize::from(index)].arity == Arity::Variadic;
        let closing = match rest.get(1).map(|step| &step.item) {
            Some(&Item::Literal(closing @ ("]" | ")"))) if is_list => Some(closing),
            _ => None,
        };
        self.is_at(|parser| {
            parser.expect(token)?;
            // A list in brackets may be empty.
            if !closing.is_some_and(|closing| parser.peek(closing)) {
                parser.operand()?;
            }
            Ok(())
        })
    }

    #[inline(never)]
    fn is_at_field(&mut self, info: &StatementInfo, item: &Item) -> bool {
        match *item {
            Item::Operand(_) => self.peek("%"),
            Item::Region(_) => self.peek("{"),
            Item::Successor(_) => self.peek("^"),
            Item::SymbolName(_) => self.peek("@"),
            Item::Attribute(index) => self.is_at(info.attributes[usize::from(index)].parse),
            _ => self.is_at_type(),
        }
    }

    /// Makes the statement from all that its format has read.
    #[inline(always)]
    fn assemble(&mut self, info: &'static StatementInfo, fields: &mut Fields<'a>) -> Result<Stmt> {
        check_attributes(info, &fields.attributes).map_err(|message| self.statement_error(message))?;
        sort_by_field(&mut fields.names);
        match &fields.types[..] {
            // One written type serves every operand and result.
            [WrittenType { ty, .. }] if info.has(flag::UNIFORM) => {
                for name in &fields.names {
                    fields.operands.push(self.resolve_id(&name.item, ty)?);
                }
                if info.results.len() == 1 && info.regions.is_empty() && info.successors.is_empty() {
                    return Ok(self.make_unchecked(&mut fields.attributes, &fields.operands, std::slice::from_ref(ty)));
                }
                for _ in info.results {
                    fields.results.push(ty.clone());
                }
            }
            _ => self.resolve_fields(info, fields)?,
        }
        if !info.regions.is_empty() {
            return self.make_checked(info, fields);
        }
        if !info.successors.is_empty() {
            return self.make_branch(info, fields);
        }
        Ok(self.make_unchecked(&mut fields.attributes, &fields.operands, &fields.results))
    }

    /// Works out the type of each operand and result, and resolves the operands.
    #[inline(never)]
    fn resolve_fields(&mut self, info: &'static StatementInfo, fields: &mut Fields<'a>) -> Result<()> {
        if !info.is_fixed(Side::Operands) {
            for (index, field) in info.operands.iter().enumerate() {
                if field.least > 0 && field.arity == Arity::Variadic {
                    self.check_count(field, fields.operand_count(index))?;
                }
            }
        }
        let Fields { names, types, attributes, operands, results, .. } = fields;
        let mut scope = TypeScope::new(info, attributes);
        for WrittenType { side, field, ty } in &*types {
            scope.bind(&info.fields(*side)[usize::from(*field)], ty);
        }

        let mut unresolved = &names[..];
        for (index, field) in info.operands.iter().enumerate() {
            let mut written = written_types(types, Side::Operands, index);
            let mut next_written = written.next();
            let is_written = next_written.is_some();
            while let [name, rest @ ..] = unresolved
                && usize::from(name.field) == index
            {
                unresolved = rest;
                if let Some(ty) = next_written {
                    operands.push(self.resolve_id(&name.item, ty)?);
                    next_written = written.next();
                } else if !is_written && let Some(ty) = scope.type_of(field) {
                    operands.push(self.resolve_shared(&name.item, &ty)?);
                } else {
                    return Err(self.untyped_operand(&scope, &name.item));
                }
            }
            if next_written.is_some() {
                return Err(self.statement_error(format!("there are more types than `{}` has values", field.name)));
            }
        }

        for (index, field) in info.results.iter().enumerate() {
            let before = results.len();
            for ty in written_types(types, Side::Results, index) {
                results.push(ty.clone());
            }
            if field.arity == Arity::One && results.len() == before {
                let Some(ty) = scope.type_of(field) else { return Err(self.untyped_result(&scope, field)) };
                results.push(ty);
            }
            self.check_count(field, results.len() - before)?;
        }
        drop(scope);
        if info.needs_segments(Side::Operands) || info.needs_segments(Side::Results) {
            record_segments(info, fields);
        }
        Ok(())
    }

    #[inline]
    fn check_count(&self, field: &Field, count: usize) -> Result<()> {
        if field.allows(count) { Ok(()) } else { Err(self.too_few(field, count)) }
    }

    #[cold]
    fn too_few(&self, field: &Field, count: usize) -> Error {
        self.statement_error(format!("`{}` needs at least {} values, but has {count}", field.name, field.least))
    }

    #[cold]
    fn untyped_operand(&self, scope: &TypeScope<'_>, operand: &OperandName<'_>) -> Error {
        match scope.broken_constraint() {
            Some(message) => self.statement_error(message),
            None => self.error_at(operand.mark(), format!("no type is given for `{}`", operand.name)),
        }
    }

    #[cold]
    fn untyped_result(&self, scope: &TypeScope<'_>, field: &Field) -> Error {
        let no_type = || format!("no type for `{}` follows from these types", field.name);
        self.statement_error(scope.why_untyped(field).unwrap_or_else(no_type))
    }

    /// Makes the current statement from its operands, results and attributes, which the format has fitted to
    /// their fields.
    #[inline(always)]
    fn make_unchecked(&mut self, attributes: &mut Attributes, operands: &[ValueId], results: &[Type]) -> Stmt {
        let ir = &mut self.scope.ir;
        let attributes = if attributes.is_empty() { 0 } else { ir.intern_attributes(std::mem::take(attributes)) };
        let id = ir.allocate_interned(self.current.kind, attributes, operands, results, self.current.start as u32);
        Stmt::from_raw(ir.owner(), id)
    }

    #[inline(never)]
    fn make_branch(&mut self, info: &'static StatementInfo, fields: &mut Fields<'a>) -> Result<Stmt> {
        if info.has(flag::ISOLATED) || !field::fits(info.successors, fields.successors.len(), &[]) {
            return self.make_checked(info, fields);
        }
        sort_by_field(&mut fields.successors);
        let own = fields.operands.len();
        for successor in &fields.successors {
            for argument in &successor.item.arguments {
                fields.operands.push(argument.id);
            }
        }
        let stmt = self.make_unchecked(&mut fields.attributes, &fields.operands, &fields.results);
        self.scope.ir.add_successors(stmt.id, own, fields.successors.iter().map(|successor| &successor.item));
        fields.successors.clear();
        Ok(stmt)
    }

    /// Makes the current statement as a draft is made, with every check of its structure.
    #[inline(never)]
    fn make_checked(&mut self, info: &'static StatementInfo, fields: &mut Fields<'a>) -> Result<Stmt> {
        sort_by_field(&mut fields.regions);
        sort_by_field(&mut fields.successors);
        let owner = self.scope.ir.owner();
        self.finish(&mut Contents {
            operands: fields.operands.iter().map(|&id| Operand::Value(Value::from_raw(owner, id))).collect(),
            results: fields.results.drain(..).map(Some).collect(),
            attributes: std::mem::take(&mut fields.attributes),
            regions: fields.regions.drain(..).map(|region| Some(region.item)).collect(),
            successors: fields.successors.drain(..).map(|successor| successor.item).collect(),
            ..Contents::new(info)
        })
    }
}

/// Notes the size of each field, on the sides where the total cannot tell them.
#[inline(never)]
fn record_segments(info: &StatementInfo, fields: &mut Fields<'_>) {
    if info.needs_segments(Side::Operands) {
        let sizes = (0..info.operands.len()).map(|index| fields.operand_count(index) as u32).collect();
        fields.attributes.set_segments(Side::Operands as usize, sizes);
    }
    if info.needs_segments(Side::Results) {
        let size = |(index, field): (usize, &Field)| match field.arity {
            Arity::One => 1,
            _ => written_types(&fields.types, Side::Results, index).count() as u32,
        };
        let sizes = info.results.iter().enumerate().map(size).collect();
        fields.attributes.set_segments(Side::Results as usize, sizes);
    }
}
