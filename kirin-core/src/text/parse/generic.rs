//! Reads a statement in the generic form:
//! `"name"(operands)[successors] <properties> (regions) {attributes} : signature`.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lists::Lists;
use super::parser::Parser;
use super::token::Mark;
use crate::dialect::group::UNKNOWN_KIND;
use crate::source::error::counted;
use crate::statement::contents::{Contents, add_attributes};
use crate::statement::field::{self, Arity, Side};
use crate::statement::info::{StatementInfo, UNKNOWN, flag};
use crate::{Attr, Attributes, Dictionary, Operand, Region, Result, Stmt, Successor, Text, Value};

/// The properties of the generic form that say which values belong to which field, by [`Side`].
pub(in crate::text) const SEGMENT_NAMES: [&str; 2] = ["operandSegmentSizes", "resultSegmentSizes"];

/// What older releases of MLIR called them.
const OLD_SEGMENT_NAMES: [&str; 2] = ["operand_segment_sizes", "result_segment_sizes"];

/// Whether the generic form needs `operandSegmentSizes`. The arguments of each successor field count as a field.
pub(in crate::text) fn has_operand_segments(info: &StatementInfo) -> bool {
    info.operands.iter().filter(|field| field.arity != Arity::One).count() + info.successors.len() > 1
}

/// The names of statements that have been read in quotes. What a name means depends only on its text and the group.
#[derive(Default)]
pub(super) struct GenericNames<'a> {
    names: Vec<GenericName>,
    /// The position of each, by its text with the quotes.
    positions: FxHashMap<&'a [u8], usize>,
}

struct GenericName {
    kind: u16,
    name: Arc<str>,
    /// If it is unknown, the attributes of a statement that has nothing but this name. All such statements share them.
    bare: Attributes,
    /// Their id in the IR that was last given them.
    interned: Option<Interned>,
    /// What each use of it is warned of.
    warning: Option<Box<str>>,
}

#[derive(Clone, Copy)]
struct Interned {
    owner: u32,
    id: u32,
}

/// What stands before the attribute dictionary.
struct Generic<'a> {
    /// Its position among the [`GenericNames`].
    name: usize,
    lists: Box<Lists<'a>>,
    successors: Vec<Successor>,
    /// Those that the statement declares.
    properties: Dictionary,
    unknown_properties: Option<Attr>,
    regions: Vec<Option<Region>>,
}

impl<'a> Parser<'a> {
    #[inline(never)]
    pub(super) fn generic_statement(&mut self) -> Result<Stmt> {
        let mut generic = Generic {
            name: self.generic_name()?,
            lists: self.take_lists(),
            successors: Vec::new(),
            properties: Dictionary::EMPTY,
            unknown_properties: None,
            regions: Vec::new(),
        };
        self.read_operand_list(&mut generic.lists.names)?;
        if self.peek("[") {
            generic.successors = self.list("[", "]", |parser| Ok(Successor::new(parser.block_reference()?, [])))?;
        }
        if self.eat_inline("<") {
            self.properties(&mut generic)?;
        }
        if self.eat_inline("(") {
            generic.regions = self.separated(|parser| parser.region(&[]).map(Some))?;
            self.expect(")")?;
        }
        let stmt = self.generic_tail(&mut generic)?;
        self.recycle_lists(generic.lists);
        Ok(stmt)
    }

    /// Reads the name of the current statement, and gives its position among the [`GenericNames`].
    #[inline]
    fn generic_name(&mut self) -> Result<usize> {
        let start = self.mark();
        let end = self.string_end(self.at)?;
        let written = &self.text.as_bytes()[self.at..end];
        let position = match self.generic_names.positions.get(written) {
            Some(&position) => position,
            None => self.new_generic_name(written)?,
        };
        self.seek(end);
        let name = &self.generic_names.names[position];
        self.current.kind = name.kind;
        if let Some(warning) = &name.warning {
            self.warn(start, warning.to_string());
        }
        Ok(position)
    }

    /// Works out what the name that is next means, and remembers that.
    #[inline(never)]
    fn new_generic_name(&mut self, written: &'a [u8]) -> Result<usize> {
        let start = self.mark();
        let text = self.string()?;
        let name: Arc<str> = match std::str::from_utf8(text.as_bytes()) {
            Ok(name) if !name.is_empty() && !name.contains('\0') => name.into(),
            _ => return Err(self.error_at(start, "the name of a statement must be text, and not empty")),
        };
        let kind = self.group.kind_named(&name).unwrap_or(UNKNOWN_KIND);
        let mut bare = Attributes::default();
        let mut warning = None;
        if kind == UNKNOWN_KIND {
            if !self.group.allows_unknown() {
                return Err(self.error_at(start, self.unknown_statement(&name)));
            }
            bare.set_unknown(name.clone(), None);
            warning = self.unknown_statement_warning(&name).map(Box::from);
        }
        let position = self.generic_names.names.len();
        self.generic_names.names.push(GenericName { kind, name, bare, interned: None, warning });
        self.generic_names.positions.insert(written, position);
        Ok(position)
    }

    /// Reads the properties, after their `<`.
    #[inline(never)]
    fn properties(&mut self, generic: &mut Generic<'a>) -> Result<()> {
        let properties = self.attr()?;
        self.expect(">")?;
        match properties {
            _ if self.current.kind == UNKNOWN_KIND => generic.unknown_properties = Some(properties),
            Attr::Dictionary(properties) => self.sort_out_properties(generic, properties),
            _ => return Err(self.statement_error("its properties must be a dictionary")),
        }
        Ok(())
    }

    /// Sets aside the properties that the statement does not declare, since they may change its meaning. That makes it
    /// an unknown statement, unless others rely on it for their structure.
    fn sort_out_properties(&mut self, generic: &mut Generic<'a>, properties: Dictionary) {
        let info = self.group.kind(self.current.kind).info;
        let is_known = |(name, _): &(Text, Attr)| is_known_property(info, name);
        if properties.entries().iter().all(is_known) {
            generic.properties = properties;
        } else if info.regions.is_empty() && !info.has(flag::TERMINATOR) {
            self.current.kind = UNKNOWN_KIND;
            generic.unknown_properties = Some(Attr::Dictionary(properties));
        } else {
            let (known, unknown): (Vec<_>, Vec<_>) = properties.entries().iter().cloned().partition(is_known);
            generic.properties = known.into_iter().collect();
            generic.unknown_properties = Some(Attr::Dictionary(unknown.into_iter().collect()));
        }
    }

    /// Reads what follows the regions, and makes the statement. It is apart to keep the frames small that nested
    /// regions pile up.
    #[inline(never)]
    fn generic_tail(&mut self, generic: &mut Generic<'a>) -> Result<Stmt> {
        let extra = self.attr_dict()?;
        self.expect_inline(":")?;
        let Lists { inputs, results, .. } = &mut *generic.lists;
        if self.peek("(") {
            self.read_signature(inputs, results)?;
        } else {
            self.read_function_type("expected `(operands) -> results`", inputs, results)?;
        }
        self.resolve_lists(&mut generic.lists)?;
        if self.current.kind == UNKNOWN_KIND && generic.regions.is_empty() {
            Ok(self.make_unknown(generic, extra))
        } else {
            self.make_generic(generic, extra)
        }
    }

    /// Makes an unknown statement without regions. It takes any number of everything, so there is nothing to check.
    #[inline(always)]
    fn make_unknown(&mut self, generic: &mut Generic<'a>, extra: Dictionary) -> Stmt {
        let ir = &mut self.scope.ir;
        let name = &mut self.generic_names.names[generic.name];
        let attributes = if generic.unknown_properties.is_none() && extra.is_empty() {
            let id = match name.interned {
                Some(Interned { owner, id }) if owner == ir.owner() => id,
                _ => ir.intern_borrowed_attributes(&name.bare),
            };
            name.interned = Some(Interned { owner: ir.owner(), id });
            id
        } else {
            let mut attributes = Attributes::default();
            attributes.set_unknown(name.name.clone(), generic.unknown_properties.take());
            attributes.set_extra(extra);
            ir.intern_attributes(attributes)
        };
        let Lists { operands, results, .. } = &*generic.lists;
        let id = ir.allocate_interned(UNKNOWN_KIND, attributes, operands, results, self.current.start as u32);
        ir.add_successors(id, operands.len(), &generic.successors);
        Stmt::from_raw(ir.owner(), id)
    }

    #[inline(never)]
    fn make_generic(&mut self, generic: &mut Generic<'a>, extra: Dictionary) -> Result<Stmt> {
        // A release that lacked the dialect passed any statement of this name through, and what it wrote must open.
        let may_pass_through = self.group.allows_unknown()
            && self.group.is_fallback(self.current.kind)
            && generic.regions.is_empty()
            && generic.unknown_properties.is_none();
        let outcome = self.make_declared(generic, &extra);
        if !may_pass_through {
            return outcome;
        }
        let mistake = match outcome {
            Ok(stmt) => {
                let Err(mistake) = self.scope.ir.stmt(stmt).check_type() else { return Ok(stmt) };
                self.scope.ir.delete(stmt)?;
                mistake
            }
            Err(mistake) => mistake,
        };
        let warning = format!("{}; it is passed through as an unknown statement", mistake.message());
        self.warn(Mark(self.current.start), warning);
        self.current.kind = UNKNOWN_KIND;
        let properties = std::mem::take(&mut generic.properties);
        if !properties.is_empty() {
            generic.unknown_properties = Some(Attr::Dictionary(properties));
        }
        self.make_declared(generic, &extra)
    }

    /// Makes the statement as the current kind declares it.
    fn make_declared(&mut self, generic: &Generic<'a>, extra: &Dictionary) -> Result<Stmt> {
        let mut contents = Contents::new(self.group.kind(self.current.kind).info);
        let is_unknown = contents.info.is(&UNKNOWN);
        if is_unknown || generic.unknown_properties.is_some() {
            let name = self.generic_names.names[generic.name].name.clone();
            contents.attributes.set_unknown(name, generic.unknown_properties.clone());
        }
        contents.results = generic.lists.results.iter().cloned().map(Some).collect();
        contents.regions.clone_from(&generic.regions);
        contents.successors.clone_from(&generic.successors);

        let mut operands: SmallVec<[Value; 4]> = self.values_of(&generic.lists).collect();
        let mut attributes = if extra.is_empty() {
            generic.properties.clone()
        } else {
            extra.entries().iter().chain(generic.properties.entries()).cloned().collect()
        };
        if !is_unknown {
            let own = distribute(&mut contents, &operands, &mut attributes);
            operands.truncate(own.map_err(|message| self.statement_error(message))?);
        }
        contents.operands = operands.into_iter().map(Operand::Value).collect();
        add_attributes(contents.info, &mut contents.attributes, attributes.entries());
        self.finish(&mut contents)
    }
}

fn is_known_property(info: &StatementInfo, name: &Text) -> bool {
    let successor_segments = info.successors.iter().filter_map(|field| field.segments);
    let mut segments = SEGMENT_NAMES.into_iter().chain(OLD_SEGMENT_NAMES).chain(successor_segments);
    // MLIR writes a module's visibility as a property.
    info.attribute_index(name.as_bytes()).is_some() || segments.any(|own| *name == *own) || *name == *"sym_visibility"
}

/// Takes a list of sizes out of `attributes`. There must be `count` of them, and they must add up to `total`.
fn take_sizes(attributes: &mut Dictionary, name: &str, count: usize, total: usize) -> Result<Vec<usize>, String> {
    if let Some(Attr::Integers(32, written)) = attributes.remove(name)
        && let Ok(sizes) = written.iter().map(|&size| usize::try_from(size)).collect::<Result<Vec<_>, _>>()
        && sizes.len() == count
        && sizes.iter().sum::<usize>() == total
    {
        return Ok(sizes);
    }
    Err(format!("`{name}` must be an `array<i32: ..>` of {}, adding up to {total}", counted(count, "size")))
}

/// Shares the generic form's flat lists out among the fields. The last `operands` are the arguments of the successors;
/// it gives the number of the others.
fn distribute(contents: &mut Contents, operands: &[Value], attributes: &mut Dictionary) -> Result<usize, String> {
    let info = contents.info;
    for (old, new) in OLD_SEGMENT_NAMES.into_iter().zip(SEGMENT_NAMES) {
        if attributes.get(new).is_none()
            && let Some(sizes) = attributes.remove(old)
        {
            attributes.insert(new, sizes);
        }
    }
    if info.needs_segments(Side::Results) {
        let name = SEGMENT_NAMES[Side::Results as usize];
        for size in take_sizes(attributes, name, info.results.len(), contents.results.len())? {
            contents.record_segment(Side::Results, size);
        }
    }

    // How many arguments each successor field has in all.
    let field_count = info.operands.len();
    let totals = if has_operand_segments(info) {
        let name = SEGMENT_NAMES[Side::Operands as usize];
        let mut sizes = take_sizes(attributes, name, field_count + info.successors.len(), operands.len())?;
        for size in sizes.drain(..field_count) {
            contents.record_segment(Side::Operands, size);
        }
        sizes
    } else {
        vec![operands.len().saturating_sub(field_count); info.successors.len()]
    };
    if !field::fits(info.successors, contents.successors.len(), &[]) {
        return Err(format!("it cannot have {}", counted(contents.successors.len(), "successor")));
    }

    let own = operands.len() - totals.iter().sum::<usize>();
    let mut arguments = operands[own..].iter().copied();
    for ((field, range), total) in field::ranges(info.successors, contents.successors.len(), &[]).zip(totals) {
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
    Ok(own)
}
