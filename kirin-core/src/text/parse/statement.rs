//! Reads one statement, in its own syntax or in the generic one.

use smallvec::SmallVec;

use super::parser::{Current, Parser};
use super::scope::OperandName;
use super::token::Mark;
use crate::Text;
use crate::entity::{Id, IdRange, ValueId};
use crate::source::error::counted;
use crate::statement::contents::{Contents, add_attributes};
use crate::statement::field::{self, Arity, Side};
use crate::statement::info::{Form, StatementInfo};
use crate::statement::info::{UNKNOWN, flag};
use crate::{Attr, Block, Dictionary, Error, Location, Operand, Result, Stmt, Successor, Value};

/// The properties of the generic form that say which values belong to which field.
pub(in crate::text) const SEGMENT_NAMES: [&str; 2] = ["operandSegmentSizes", "resultSegmentSizes"];

/// What older releases of MLIR called them.
const OLD_SEGMENT_NAMES: [&str; 2] = ["operand_segment_sizes", "result_segment_sizes"];

/// Whether the generic form needs `operandSegmentSizes`. The arguments of each successor field count as a field.
pub(in crate::text) fn has_operand_segments(info: &StatementInfo) -> bool {
    info.operands.iter().filter(|field| field.arity != Arity::One).count() + info.successors.len() > 1
}

impl<'a> Parser<'a> {
    /// Reads a statement, and puts it at the end of `block`; or several, if they were read ahead.
    pub(in crate::text) fn statement(&mut self, block: Block) -> Result<()> {
        if self.catch_up(block) {
            return Ok(());
        }
        let mut names: SmallVec<[(OperandName<'a>, u32); 1]> = SmallVec::new();
        let first = self.mark();
        if self.peek("%") {
            while names.is_empty() || self.eat(",") {
                names.push((self.new_name()?, if self.eat(":") { self.integer()? } else { 1 }));
            }
            self.expect("=")?;
        }
        self.current = Current { kind: 0, start: self.at, is_generic: self.peek("\""), nested: None };
        let stmt = if self.current.is_generic { self.generic_statement()? } else { self.custom_statement()? };
        self.scope.ir.append(stmt, block);
        if let Some(annotation) = self.trailing_location()? {
            let location = Location { annotation: Some(annotation), ..self.scope.ir.stmt(stmt).location() };
            self.scope.ir.set_location(stmt, location);
        }
        self.name_results(stmt, &names, first)?;
        if self.scope.ir.stmt(stmt).is_closed() {
            self.read_ahead(first.0);
        }
        Ok(())
    }

    #[inline]
    fn name_results(&mut self, stmt: Stmt, names: &[(OperandName<'a>, u32)], mark: Mark) -> Result<()> {
        let results = self.scope.ir.stmt(stmt).results();
        let named: u64 = names.iter().map(|&(_, count)| u64::from(count)).sum();
        if !names.is_empty() && (named != results.len() as u64 || names.iter().any(|&(_, count)| count == 0)) {
            return Err(self.error_at(
                mark,
                format!("the statement has {}, but the text names {named}", counted(results.len(), "result")),
            ));
        }
        let mut next = results.get(0).map_or(0, |value| value.index());
        for &(name, count) in names {
            self.define(name, IdRange::new(ValueId::new(next), count as usize))?;
            next += count as usize;
        }
        Ok(())
    }

    fn custom_statement(&mut self) -> Result<Stmt> {
        let name = self.peek_word().ok_or_else(|| self.expected("a statement"))?;
        self.current.kind = match self.group.kind_named(name) {
            Some(kind) => kind,
            None => self.kind_of_short_name(name)?,
        };
        self.seek(self.at + name.len());
        let info = self.group.kind(self.current.kind).info;
        match info.form {
            Form::Format(items) => self.formatted(info, items),
            Form::Custom { parse, .. } => parse(self).and_then(|draft| self.finish(draft.contents)),
            Form::Generic => Err(self.statement_error("it has no syntax of its own; write it in the generic form")),
        }
    }

    /// The kind of the statement that is next, whose name leaves out its dialect.
    fn kind_of_short_name(&mut self, name: &str) -> Result<u16> {
        let in_dialect = |prefix: &str| self.group.kind_named(&[prefix, name].concat());
        if let Some(kind) = in_dialect(self.default_dialect.in_mlir) {
            return Ok(kind);
        }
        let Some(kind) = in_dialect(self.default_dialect.of_parent).or_else(|| in_dialect("builtin.")) else {
            return Err(self.error_at(self.mark(), self.unknown_syntax(name)));
        };
        self.warn(self.mark(), format!("MLIR rejects `{name}` here; write `{}`", self.group.kind(kind).name));
        Ok(kind)
    }

    /// An error at the current statement's name.
    #[cold]
    pub fn statement_error(&self, message: impl std::fmt::Display) -> Error {
        self.error_at(Mark(self.current.start), format!("`{}`: {message}", self.group.kind(self.current.kind).name))
    }

    pub(in crate::text) fn finish(&mut self, mut contents: Contents) -> Result<Stmt> {
        let nested = self.current.nested.take().map(|mut scope| {
            scope.ir.shrink_to_fit();
            Box::new(scope.ir)
        });
        self.scope.ir.make(&mut contents, self.current.start as u32, nested)
    }

    fn generic_statement(&mut self) -> Result<Stmt> {
        let mut generic = self.generic_head()?;
        if self.eat("(") {
            generic.contents.regions = self.separated(|parser| parser.region(&[]).map(Some))?;
            self.expect(")")?;
        }
        self.generic_tail(generic)
    }

    /// Reads up to the regions. It is apart, like the tail, to keep the frames small that nested regions pile up.
    #[inline(never)]
    fn generic_head(&mut self) -> Result<Box<Generic<'a>>> {
        let (start, name) = (self.mark(), self.string()?);
        let name = std::str::from_utf8(name.as_bytes()).ok().filter(|name| !name.is_empty() && !name.contains('\0'));
        let name = name.ok_or_else(|| self.error_at(start, "the name of a statement must be text, and not empty"))?;
        self.current.kind = self.group.kind_named(name).unwrap_or_default();
        if self.current.kind == 0 && !self.group.allows_unknown() {
            return Err(self.error_at(start, self.unknown_statement(name)));
        }
        if self.current.kind == 0 {
            self.warn_of_unknown_statement(start, name);
        }
        let mut contents = Contents::new(self.group.kind(self.current.kind).info);
        let operands = self.list("(", ")", Self::operand)?;
        let blocks = if self.peek("[") { self.list("[", "]", Self::block_reference)? } else { Vec::new() };
        contents.successors = blocks.into_iter().map(|block| Successor::new(block, [])).collect();
        let mut properties = None;
        if self.eat("<") {
            properties = Some(self.attr()?);
            self.expect(">")?;
        }
        let properties = match properties {
            properties if self.current.kind == 0 => {
                contents.attributes.set_unknown(name.into(), properties);
                Dictionary::EMPTY
            }
            Some(Attr::Dictionary(properties)) => self.known_properties(&mut contents, name, properties),
            Some(_) => return Err(self.statement_error("its properties must be a dictionary")),
            None => Dictionary::EMPTY,
        };
        Ok(Box::new(Generic { contents, operands, properties }))
    }

    /// Sets aside the properties that the statement does not declare, since they may change its meaning. That makes it an
    /// unknown statement, unless others rely on it for their structure.
    fn known_properties(&mut self, contents: &mut Contents, name: &str, properties: Dictionary) -> Dictionary {
        let info = contents.info;
        let segments = || {
            SEGMENT_NAMES
                .into_iter()
                .chain(OLD_SEGMENT_NAMES)
                .chain(info.successors.iter().filter_map(|field| field.segments))
        };
        let is_known = |(name, _): &(Text, Attr)| {
            // MLIR writes a module's visibility as a property.
            info.attribute_index(name.as_bytes()).is_some()
                || segments().chain(["sym_visibility"]).any(|own| *name == *own)
        };
        if properties.entries().iter().all(is_known) {
            return properties;
        }
        if info.regions.is_empty() && !info.has(flag::TERMINATOR) {
            (self.current.kind, contents.info) = (0, &UNKNOWN);
            contents.attributes.set_unknown(name.into(), Some(Attr::Dictionary(properties)));
            return Dictionary::EMPTY;
        }
        let (known, unknown): (Vec<_>, Vec<_>) = properties.entries().iter().cloned().partition(is_known);
        contents.attributes.set_unknown(name.into(), Some(Attr::Dictionary(unknown.into_iter().collect())));
        known.into_iter().collect()
    }

    /// The box keeps the frame of the caller, which recurses, small.
    #[inline(never)]
    fn generic_tail(&mut self, generic: Box<Generic<'a>>) -> Result<Stmt> {
        let Generic { mut contents, operands, properties } = *generic;
        let extra = self.attr_dict()?;
        self.expect(":")?;
        let (type_start, ty) = (self.mark(), self.ty()?);
        let signature =
            ty.as_function().ok_or_else(|| self.error_at(type_start, "expected `(operands) -> results`"))?;
        let operands = self.resolve_all(&operands, signature.inputs())?;
        contents.results = signature.results().iter().cloned().map(Some).collect();
        let attributes = extra.entries().iter().chain(properties.entries()).cloned().collect();
        let is_lenient = self.group.allows_unknown() && self.group.is_fallback(self.current.kind);
        if !is_lenient || !contents.regions.is_empty() || contents.attributes.unknown().is_some() {
            return self.generic_end(contents, operands, attributes);
        }
        // A release that lacked the dialect passed any statement of this name through, and what it wrote must open.
        let mut unknown = Contents { info: &UNKNOWN, ..contents.clone() };
        let mistake = match self.generic_end(contents, operands.clone(), attributes) {
            Ok(stmt) => match self.scope.ir.stmt(stmt).check_type() {
                Ok(()) => return Ok(stmt),
                Err(mistake) => self.scope.ir.delete(stmt).map(|()| mistake)?,
            },
            Err(mistake) => mistake,
        };
        self.warn(
            Mark(self.current.start),
            format!("{}; it is passed through as an unknown statement", mistake.message()),
        );
        let name = &*self.group.kind(std::mem::take(&mut self.current.kind)).name;
        unknown.attributes.set_unknown(name.into(), (!properties.is_empty()).then_some(Attr::Dictionary(properties)));
        self.generic_end(unknown, operands, extra)
    }

    fn generic_end(
        &mut self,
        mut contents: Contents,
        mut operands: Vec<Value>,
        mut attributes: Dictionary,
    ) -> Result<Stmt> {
        if self.current.kind != 0 {
            distribute(&mut contents, &mut operands, &mut attributes)
                .map_err(|message| self.statement_error(message))?;
        }
        contents.operands = operands.into_iter().map(Operand::Value).collect();
        add_attributes(contents.info, &mut contents.attributes, attributes.entries());
        self.finish(contents)
    }
}

struct Generic<'a> {
    contents: Contents,
    operands: Vec<OperandName<'a>>,
    properties: Dictionary,
}

/// Takes a list of sizes out of `attributes`. There must be `count` of them, and they must add up to `total`.
fn take_sizes(attributes: &mut Dictionary, name: &str, count: usize, total: usize) -> Result<Vec<usize>, String> {
    let sizes = match attributes.remove(name) {
        Some(Attr::Integers(32, sizes)) => sizes.iter().map(|&size| usize::try_from(size).ok()).collect(),
        _ => None,
    };
    let fit = |sizes: &Vec<usize>| sizes.len() == count && sizes.iter().sum::<usize>() == total;
    sizes.filter(fit).ok_or_else(|| {
        format!("`{name}` must be an `array<i32: ..>` of {}, adding up to {total}", counted(count, "size"))
    })
}

/// Shares the generic form's flat lists out among the fields, and moves successors' arguments out of `operands`.
fn distribute(contents: &mut Contents, operands: &mut Vec<Value>, attributes: &mut Dictionary) -> Result<(), String> {
    let info = contents.info;
    for (old, new) in OLD_SEGMENT_NAMES.into_iter().zip(SEGMENT_NAMES) {
        if attributes.get(new).is_none()
            && let Some(sizes) = attributes.remove(old)
        {
            attributes.insert(new, sizes);
        }
    }
    if field::needs_segments(info.results) {
        let sizes = take_sizes(attributes, SEGMENT_NAMES[1], info.results.len(), contents.results.len())?;
        sizes.into_iter().for_each(|size| contents.record_segment(Side::Results, size));
    }
    let own = info.operands.len();
    let field_sizes = if has_operand_segments(info) {
        let sizes = take_sizes(attributes, SEGMENT_NAMES[0], own + info.successors.len(), operands.len())?;
        sizes[..own].iter().for_each(|&size| contents.record_segment(Side::Operands, size));
        sizes[own..].to_vec()
    } else {
        info.successors.iter().map(|_| operands.len().saturating_sub(own)).collect()
    };
    if !field::fits(info.successors, contents.successors.len(), &[]) {
        return Err(format!("it cannot have {}", counted(contents.successors.len(), "successor")));
    }
    let mut arguments = operands.drain(operands.len() - field_sizes.iter().sum::<usize>()..);
    for ((field, range), total) in field::ranges(info.successors, contents.successors.len(), &[]).zip(field_sizes) {
        let sizes = match field.segments {
            Some(name) => take_sizes(attributes, name, range.len(), total)?,
            None if range.is_empty() && total > 0 => {
                return Err(format!("`{}` has arguments, but no block", field.name));
            }
            None => vec![total],
        };
        for (successor, size) in contents.successors[range].iter_mut().zip(sizes) {
            successor.arguments = arguments.by_ref().take(size).collect();
        }
    }
    Ok(())
}
