//! What a draft holds, and the checks that it makes a whole statement.

#![allow(missing_docs, reason = "plumbing for generated code")]

use smallvec::SmallVec;

use super::field::{self, Field, Side, TypeScope};
use super::info::StatementInfo;
use crate::attr::field::Presence;
use crate::{Attr, Attributes, Constant, Draft, Int, Location, Operand, Region, Successor, Text, Type};

#[derive(Clone)]
pub struct Contents {
    pub info: &'static StatementInfo,
    pub operands: SmallVec<[Operand; 3]>,
    /// `None` where the type is to be inferred.
    pub results: SmallVec<[Option<Type>; 1]>,
    pub attributes: Attributes,
    /// `None` for a new, empty region.
    pub regions: Vec<Option<Region>>,
    pub successors: Vec<Successor>,
    pub location: Option<Location>,
}

impl Contents {
    #[inline]
    pub fn new(info: &'static StatementInfo) -> Self {
        Self {
            info,
            operands: SmallVec::new(),
            results: SmallVec::new(),
            attributes: Attributes::default(),
            regions: Vec::new(),
            successors: Vec::new(),
            location: None,
        }
    }

    /// With the first `count` of `operands`, for a statement whose operand fields all hold one value. The others must
    /// be [`Contents::no_operand`]. It is compiled once, and builds its result in place.
    #[inline(never)]
    pub fn with_operands(info: &'static StatementInfo, operands: [Operand; 3], count: usize) -> Self {
        Self { operands: SmallVec::from_buf_and_len(operands, count), ..Self::new(info) }
    }

    /// The same, with one result whose type is inferred.
    #[inline(never)]
    pub fn with_inferred_result(info: &'static StatementInfo, operands: [Operand; 3], count: usize) -> Self {
        Self {
            info,
            operands: SmallVec::from_buf_and_len(operands, count),
            results: SmallVec::from_buf([None]),
            attributes: Attributes::default(),
            regions: Vec::new(),
            successors: Vec::new(),
            location: None,
        }
    }

    #[inline]
    pub fn no_operand() -> Operand {
        Operand::Value(crate::Value::from_raw(0, crate::entity::Id::NONE))
    }

    #[inline]
    pub fn finish<S>(self) -> Draft<S> {
        Draft::from_contents(self)
    }

    pub fn push_operands(&mut self, field: impl IntoIterator<Item: Into<Operand>>) {
        let before = self.operands.len();
        for operand in field {
            self.operands.push(operand.into());
        }
        self.record_segment(Side::Operands, self.operands.len() - before);
    }

    /// The constant for `number`, as the operand at `position`. `types` has those of the other operands, where they
    /// are known.
    #[cold]
    pub fn typed_number(&self, position: usize, number: &Int, types: &[Option<Type>]) -> Result<Constant, String> {
        self.check_structure()?;
        let mut scope = TypeScope::new(self.info, &self.attributes);
        let mut own_field = None;
        for (side, types) in [(Side::Operands, types), (Side::Results, &self.results[..])] {
            for (field, range) in self.info.ranges(side, types.len(), &self.attributes) {
                if side == Side::Operands && range.contains(&position) {
                    own_field = Some(field);
                }
                for ty in types[range].iter().flatten() {
                    scope.bind(field, ty);
                }
            }
        }
        let ty = own_field.and_then(|field| scope.type_of(field)).unwrap_or_else(|| Type::int(number.width()));
        match ty.constant(number.clone().into()) {
            Some(constant) if constant.is_well_typed() => Ok(constant),
            _ => Err(format!("a number of {} bits is no constant of type `{ty}`", number.width())),
        }
    }

    /// Adds values to the last field of the operands.
    pub fn extend_operands(&mut self, values: &[crate::Value]) {
        self.operands.extend(values.iter().copied().map(Operand::Value));
        if let [earlier @ .., last] = self.attributes.segments(Side::Operands as usize) {
            let sizes = [earlier, &[last + values.len() as u32]].concat();
            self.attributes.set_segments(Side::Operands as usize, sizes);
        }
    }

    #[inline]
    pub fn push_inferred_result(&mut self) {
        self.results.push(None);
        self.record_segment(Side::Results, 1);
    }

    pub fn push_regions(&mut self, count: usize) {
        self.regions.resize(self.regions.len() + count, None);
    }

    pub fn push_results(&mut self, field: impl IntoIterator<Item = Type>) {
        let before = self.results.len();
        for ty in field {
            self.results.push(Some(ty));
        }
        self.record_segment(Side::Results, self.results.len() - before);
    }

    /// Notes the size of the field that was just pushed, if the total cannot tell it: MLIR's `operandSegmentSizes`.
    #[inline]
    pub fn record_segment(&mut self, side: Side, size: usize) {
        if self.info.needs_segments(side) {
            self.push_segment(side, size);
        }
    }

    fn push_segment(&mut self, side: Side, size: usize) {
        let mut sizes = self.attributes.segments(side as usize).to_vec();
        sizes.push(size as u32);
        self.attributes.set_segments(side as usize, sizes);
    }

    /// So that operands and results can be pushed anew.
    pub fn forget_segments(&mut self) {
        if self.attributes.has_segments() {
            self.attributes.set_segments(Side::Operands as usize, Vec::new());
            self.attributes.set_segments(Side::Results as usize, Vec::new());
        }
    }

    pub fn set_declared(&mut self, index: usize, value: Option<Attr>) {
        let stored = value.and_then(|value| self.info.attributes[index].stored(value));
        self.attributes.set_declared(index, stored);
    }

    pub fn set_field<T>(&mut self, index: usize, value: Option<T>, to_attr: fn(&T) -> Attr) {
        self.set_declared(index, value.as_ref().map(to_attr));
    }

    pub fn set_unit(&mut self, index: usize, is_set: bool) {
        self.set_declared(index, if is_set { Some(Attr::Unit) } else { None });
    }

    /// Checks that a struct can be read from the statement.
    pub fn check_structure(&self) -> Result<(), String> {
        self.check_values("operands", Side::Operands, self.operands.len())?;
        self.check_values("results", Side::Results, self.results.len())?;
        if !(self.info.regions.is_empty() && self.regions.is_empty()) {
            check_count("regions", self.info.regions, self.regions.len(), &[])?;
        }
        if !(self.info.successors.is_empty() && self.successors.is_empty()) {
            check_count("successors", self.info.successors, self.successors.len(), &[])?;
        }
        check_attributes(self.info, &self.attributes)
    }

    #[inline(always)]
    fn check_values(&self, role: &str, side: Side, count: usize) -> Result<(), String> {
        let fields = self.info.fields(side);
        if self.info.is_fixed(side) && count == fields.len() {
            return Ok(());
        }
        check_count(role, fields, count, self.attributes.segments(side as usize))
    }
}

/// Checks that `count` items can be shared out among `fields`.
#[inline]
pub(crate) fn check_count(role: &str, fields: &[Field], count: usize, segments: &[u32]) -> Result<(), String> {
    if field::fits(fields, count, segments) { Ok(()) } else { Err(wrong_count(role, fields, count)) }
}

#[cold]
fn wrong_count(role: &str, fields: &[Field], count: usize) -> String {
    let name = |field: &Field| match field.least {
        0 => field.name.to_owned(),
        least => format!("at least {least} {}", field.name),
    };
    let names: Vec<_> = fields.iter().map(name).collect();
    format!("its {role} are ({}), but it was given {count}", names.join(", "))
}

#[inline(always)]
pub(crate) fn check_attributes(info: &StatementInfo, attributes: &Attributes) -> Result<(), String> {
    for (index, field) in info.attributes.iter().enumerate() {
        let attr = attributes.declared(index);
        let is_valid = match attr {
            Some(attr) => (field.accepts)(attr),
            None => !matches!(field.presence, Presence::Required),
        };
        if !is_valid {
            return Err(wrong_attribute(field.name, attr));
        }
    }
    Ok(())
}

#[cold]
fn wrong_attribute(name: &str, attr: Option<&Attr>) -> String {
    match attr {
        Some(attr) => format!("attribute `{name}` cannot be `{attr}`"),
        None => format!("attribute `{name}` is missing"),
    }
}

/// Sets or removes an attribute by name, whether or not the statement declares it.
pub(crate) fn set_attribute(info: &StatementInfo, attributes: &mut Attributes, name: &str, value: Option<Attr>) {
    if let Some(index) = info.attribute_index(name.as_bytes()) {
        attributes.set_declared(index, value.and_then(|value| info.attributes[index].stored(value)));
        return;
    }
    let mut extra = attributes.extra().clone();
    match value {
        Some(value) => extra.insert(name, value),
        None => extra.remove(name),
    };
    attributes.set_extra(extra);
}

/// Adds the entries of an attribute dictionary, each to its field if it has one.
pub(crate) fn add_attributes(info: &StatementInfo, attributes: &mut Attributes, entries: &[(Text, Attr)]) {
    if entries.is_empty() {
        return;
    }
    let mut extra = Vec::new();
    for (name, value) in entries.iter().cloned() {
        match info.attribute_index(name.as_bytes()) {
            Some(index) => attributes.set_declared(index, info.attributes[index].stored(value)),
            None => extra.push((name, value)),
        }
    }
    attributes.set_extra(extra.into_iter().chain(attributes.extra().entries().iter().cloned()).collect());
}
