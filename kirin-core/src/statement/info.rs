//! The static description of a kind of statement, which the derive writes and everything else interprets.

#![allow(missing_docs, reason = "plumbing for generated code")]

use std::any::Any;
use std::ops::Range;

use super::evaluation::{Evaluator, MeaningTypes};
use super::field::{Arity, Field, RegionTypes, Side, needs_segments, ranges};
use super::parts::Parts;
use crate::attr::field::AttrField;
use crate::text::{Parser, Printer};
use crate::{Attr, Attribute, Attributes, Draft, Lookup, Result, StmtRef};

/// The traits that passes ask about for every statement, as bits.
pub mod flag {
    pub const COMMUTATIVE: u16 = 1;
    pub const TERMINATOR: u16 = 2;
    pub const ISOLATED: u16 = 4;
    pub const CONSTANT: u16 = 8;
    pub const POISON: u16 = 16;
    pub const ELEMENTWISE: u16 = 32;
    /// It has an operand, and every operand and result field is one value of one type variable, as in most arithmetic.
    pub const UNIFORM: u16 = 64;
    /// Commutative, with one variadic field of operands, which may stand in any order.
    pub const UNORDERED: u16 = 128;
    /// Every operand field is one value.
    pub const FIXED_OPERANDS: u16 = 256;
    /// Every result field is one value.
    pub const FIXED_RESULTS: u16 = 512;
}

/// What a field has to do with memory, as bits.
pub mod mark {
    pub const READS: u16 = 1;
    pub const WRITES: u16 = 2;
    pub const FREES: u16 = 4;
    pub const ALLOCATES: u16 = 8;
    pub const VIEWED: u16 = 16;
    pub const INSPECTS: u16 = 32;
    pub const STORED: u16 = 64;
    pub const LOADED: u16 = 128;
    pub const SUBSCRIPT: u16 = 256;
    pub const EFFECTS: u16 = READS | WRITES | FREES | ALLOCATES;
}

pub type Predicate = fn(&Parts<'_>, &dyn Lookup) -> bool;
pub type TypeCheck = fn(&Parts<'_>, &dyn Lookup) -> Result<(), String>;

#[derive(Clone, Copy)]
pub enum Condition {
    Never,
    Always,
    If(Predicate),
    /// It holds if it does for every statement in the regions.
    OfRegions,
}

impl Condition {
    /// Whether it holds, leaving regions aside.
    #[inline]
    pub fn holds(self, parts: &Parts<'_>, lookup: &dyn Lookup) -> bool {
        match self {
            Self::Never | Self::OfRegions => false,
            Self::Always => true,
            Self::If(predicate) => predicate(parts, lookup),
        }
    }
}

/// One piece of a format string, with the space before it, which only the printer heeds.
pub struct Step {
    pub follows_space: bool,
    pub item: Item,
}

/// What a piece of a format string stands for. A number is the position of a field among those of its kind.
pub enum Item {
    /// Nothing, after a space that ends a format or a group.
    End,
    Literal(&'static str),
    Operand(u8),
    Attribute(u8),
    /// An attribute that is a string, written as `@name`.
    SymbolName(u8),
    Region(u8),
    Successor(u8),
    TypeOf(Side, u8),
    /// The attribute dictionary, with the attributes that the format does not mention.
    AttrDict(&'static [u8]),
    /// Present if the first field in it is.
    Optional(&'static [Step]),
}

pub enum Form {
    Generic,
    Format(&'static [Step]),
    Custom {
        parse: fn(&mut Parser<'_>) -> Result<Draft>,
        /// Writes the printer's statement, or tells that the syntax cannot express it.
        try_print: fn(&mut Printer<'_>) -> bool,
    },
}

impl Form {
    pub const fn custom<S: crate::Syntax>() -> Self {
        Self::Custom {
            parse: |parser| S::parse(parser).map(Draft::erase),
            try_print: |printer| {
                let stmt = printer.stmt();
                let this = S::read(&stmt.parts());
                let can_print = this.can_print(stmt);
                if can_print {
                    this.print(printer);
                }
                can_print
            },
        }
    }
}

pub fn to_attr<T: Attribute>(value: T) -> Attr {
    value.to_attr()
}

/// A statement's meaning, whatever its Rust type.
pub trait AnyMeaning: Sync {
    fn bind(&self, parts: &Parts<'_>, types: MeaningTypes) -> Box<dyn Evaluator>;

    /// Whether it has the parameter `KeepSplats`.
    fn keeps_splats(&self) -> bool;

    /// Where the statement names it.
    fn location(&self) -> &'static std::panic::Location<'static>;
}

pub struct StatementInfo {
    pub name: &'static str,
    /// The struct's name, then a word for each parameter of `new`: `$` for operands, `:` for result types, `?` for
    /// regions and successors, and `field=position` for an attribute. Suggested rules are written from it.
    pub constructor: &'static str,
    pub flags: u16,
    /// Those of all its fields.
    pub marks: u16,
    pub operands: &'static [Field],
    pub results: &'static [Field],
    pub attributes: &'static [AttrField],
    pub regions: &'static [Field],
    pub successors: &'static [Field],
    pub region_types: &'static [RegionTypes],
    /// The statements that may hold it; any, if there are none.
    pub parents: &'static [fn() -> &'static StatementInfo],
    pub variables: u8,
    /// The positions of the attributes that only add poison.
    pub adding_poison: &'static [usize],
    pub pure: Condition,
    /// Asked only of a statement that is pure.
    pub speculatable: Condition,
    pub cost: u32,
    pub form: Form,
    pub check: Option<fn(StmtRef<'_>) -> Result<(), String>>,
    pub check_type: Option<TypeCheck>,
    pub meaning: Option<&'static dyn AnyMeaning>,
    pub traits: &'static [&'static (dyn Any + Sync)],
}

/// Describes every statement that no dialect declares.
pub static UNKNOWN: StatementInfo = StatementInfo {
    operands: &[Field::new("operands", Arity::Variadic)],
    results: &[Field::new("results", Arity::Variadic)],
    regions: &[Field::new("regions", Arity::Variadic)],
    successors: &[Field::new("successors", Arity::Variadic)],
    ..StatementInfo::EMPTY
};

impl StatementInfo {
    pub const EMPTY: Self = Self {
        name: "",
        constructor: "",
        flags: 0,
        marks: 0,
        operands: &[],
        results: &[],
        attributes: &[],
        regions: &[],
        successors: &[],
        region_types: &[],
        parents: &[],
        variables: 0,
        adding_poison: &[],
        pure: Condition::Never,
        speculatable: Condition::Always,
        cost: 1,
        form: Form::Generic,
        check: None,
        check_type: None,
        meaning: None,
        traits: &[],
    };

    #[inline]
    pub fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    #[inline]
    pub fn is(&self, other: &StatementInfo) -> bool {
        std::ptr::eq(self, other)
    }

    pub fn get_trait<T: Any>(&self) -> Option<&'static T> {
        self.traits.iter().find_map(|&entry| (entry as &dyn Any).downcast_ref())
    }

    #[inline]
    pub fn fields(&self, side: Side) -> &'static [Field] {
        match side {
            Side::Operands => self.operands,
            Side::Results => self.results,
        }
    }

    /// Whether every field of one side is one value, so that a field's position is that of its value.
    #[inline]
    pub fn is_fixed(&self, side: Side) -> bool {
        match side {
            Side::Operands => self.has(flag::FIXED_OPERANDS),
            Side::Results => self.has(flag::FIXED_RESULTS),
        }
    }

    /// Whether the number of values of one side does not tell which belong to which field.
    #[inline]
    pub fn needs_segments(&self, side: Side) -> bool {
        !self.is_fixed(side) && needs_segments(self.fields(side))
    }

    /// Whether an attribute that only adds poison is set.
    #[inline]
    pub fn adds_poison(&self, attributes: &Attributes) -> bool {
        self.adding_poison.iter().any(|&index| attributes.declared(index).is_some())
    }

    pub fn attribute_index(&self, name: &[u8]) -> Option<usize> {
        self.attributes.iter().position(|field| field.name.as_bytes() == name)
    }

    /// Each field of one side, with its share of the `total` values. [`fits`](super::field::fits) must hold.
    #[inline]
    pub fn ranges<'a>(
        &self,
        side: Side,
        total: usize,
        attributes: &'a Attributes,
    ) -> impl Iterator<Item = (&'static Field, Range<usize>)> + use<'a> {
        ranges(self.fields(side), total, attributes.segments(side as usize))
    }
}
