//! Builds a small program on which a rule's matchers may match.

mod operand;
mod statement;
mod unknown;

use unknown::Forks;
pub use unknown::Limits;

use kirin_core::__engine::{
    Arity, Contents, Field, GroupInternals, Id, IdRange, Parts, Presence, Side, StatementInfo, StmtRefInternals,
    TypeScope, ValueId, ValuesInternals, check_types, flag,
};
use kirin_core::{Constant, Datum, Dim, Draft, Ir, Lookup, Position, Stmt, Type, Value, Values};

use super::choices::Choices;
use super::samples::{is_all_poison, shaped};
use super::{AnyConstant, Checker};
use crate::rule::matcher::{Name, Pattern};

/// The statement under test, below those that define its operands and above one that uses its results.
pub(super) struct Case {
    pub ir: Ir,
    pub root: Stmt,
    pub user: Stmt,
    pub variables: Vec<Variable>,
    /// The widths of the types in it.
    pub widths: Vec<u32>,
    /// Whether a constant is poison that need not have been.
    pub has_chosen_poison: bool,
    /// The shape of the values whose type leaves it open.
    pub open_shape: Vec<u64>,
    pub forks: Forks,
}

/// An input that the rule cannot see into.
pub(super) struct Variable {
    pub value: Value,
    /// What is known of it is what is known of these together. Nothing is known if there are none.
    pub witnesses: Vec<Datum>,
}

/// The types from which a round picks.
#[derive(Clone, Copy)]
pub(super) enum Palette<'a> {
    /// For a proof: these scalar types, and constants that are unknowns.
    Unknowns(&'a [Type], &'a std::cell::Cell<Limits>),
    /// Integers of at most this width, at least one being of just that width; other scalars only where none will do.
    Narrow(u32),
    Everything,
}

pub(super) struct Builder<'a> {
    checker: &'a Checker,
    choices: &'a mut Choices,
    palette: Palette<'a>,
    forks: Forks,
    ir: Ir,
    /// A vector or tensor whose shape most types take.
    shape: Option<Type>,
    types: Vec<Type>,
    /// The values that an operand can repeat.
    values: Vec<Value>,
    lanes: Vec<Datum>,
    named: Vec<(Name, Value)>,
    variables: Vec<Variable>,
    has_chosen_poison: bool,
}

/// The types of a statement that is not built yet: operands, then results.
struct Planned(Vec<Type>);

impl kirin_core::__engine::Sealed for Planned {}

impl Lookup for Planned {
    fn ty(&self, value: Value) -> &Type {
        &self.0[value.index()]
    }

    fn constant(&self, _: Value) -> Option<&Constant> {
        None
    }
}

impl Case {
    /// `None` if the choices do not make a well-typed program. Without `patterns` the operands are arbitrary.
    pub fn build(
        checker: &Checker,
        kind: u16,
        patterns: Option<&[Pattern]>,
        palette: Palette<'_>,
        choices: &mut Choices,
    ) -> Option<Self> {
        let shapes = &checker.samples.shapes;
        let is_shaped = matches!(palette, Palette::Everything) && choices.below(3) == 0;
        let shape = is_shaped.then(|| choices.pick(shapes).cloned()).flatten();
        let open_shape = match shape.as_ref().and_then(Type::dims) {
            Some(dims) => dims.iter().map(|dim| if let Dim::Fixed(size) = dim { *size } else { 2 }).collect(),
            None => vec![2, 2],
        };
        let (types, values, lanes, named, variables, has_chosen_poison) = Default::default();
        let ir = Ir::new(&checker.group);
        let mut builder = Builder {
            checker,
            choices,
            palette,
            forks: Forks::default(),
            ir,
            shape,
            types,
            values,
            lanes,
            named,
            variables,
            has_chosen_poison,
        };
        let root = builder.root(checker.group.kind(kind).info, patterns)?;
        let widths: Vec<u32> = builder.widths();
        if matches!(palette, Palette::Narrow(width) if width > 1 && !widths.contains(&width)) {
            return None;
        }
        let results: Vec<Value> = builder.ir.stmt(root).results().collect();
        let unused = if results.len() > 1 { builder.choices.below(results.len() + 1).checked_sub(1) } else { None };
        let used = results.iter().enumerate().filter(|&(index, _)| Some(index) != unused).map(|(_, &result)| result);
        let user = builder.ir.insert(Position::After(root), Draft::unknown("check.use").with_operands(used)).ok()?;
        let Builder { ir, variables, has_chosen_poison, forks, .. } = builder;
        Some(Self { ir, root, user, variables, widths, has_chosen_poison, open_shape, forks })
    }

    /// Smaller cases make better counterexamples.
    pub fn size(&self) -> u64 {
        let values = self.ir.root().children().flat_map(|stmt| stmt.operands()).map(|value| self.ir.ty(value));
        values.map(|ty| u64::from(ty.element().bit_width().unwrap_or(8)) + 200 * u64::from(ty.is_shaped())).sum()
    }

    /// The program, one indented line a statement.
    pub fn listing(&self) -> String {
        let line = |stmt: kirin_core::StmtRef<'_>| match stmt.id() == self.user {
            true => format!("    return {}\n", self.ir.value_names(stmt.operands()).join(", ")),
            false => format!("    {stmt}\n"),
        };
        self.ir.root().children().map(line).collect()
    }
}

impl Builder<'_> {
    fn widths(&self) -> Vec<u32> {
        self.types.iter().filter_map(|ty| ty.element().storage().bit_width()).collect()
    }

    fn root(&mut self, info: &'static StatementInfo, patterns: Option<&[Pattern]>) -> Option<Stmt> {
        if !info.has(flag::CONSTANT) {
            return Some(self.statement(info, patterns, None)?.0);
        }
        let ty = self.pick_type(info.results.first()?)?;
        let value = self.some_constant(&ty, false).and_then(|constant| self.constant(constant, Some(info)))?;
        Some(self.ir.defining_stmt(value)?.id())
    }

    /// How many values a variadic field or a `..` gets, beyond those that it must have.
    fn spare_count(&mut self) -> usize {
        let asked = self.checker.samples.most_operands;
        let most = match self.palette {
            Palette::Unknowns(_, limits) => {
                let most = asked.min(Limits::VARIADIC);
                limits.update(|limits| Limits { variadic: Some(most), ..limits });
                most
            }
            Palette::Narrow(_) => asked.min(3),
            Palette::Everything => asked,
        };
        self.choices.below(most + 1)
    }

    fn end(&self) -> Option<Position> {
        self.ir.body_block().map(Position::End)
    }
}
