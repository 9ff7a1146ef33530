//! Builds a small program on which a rule's matchers may match.

mod grown;
mod operand;
mod statement;
mod symbolic;

use symbolic::Forks;
pub use symbolic::Limits;

use kirin_core::__engine::{GroupInternals, StatementInfo, flag};
use kirin_core::{Datum, Dim, Draft, Ir, Position, Stmt, StmtRef, Type, Value};

use super::Checker;
use super::choices::Choices;
use super::signature::Search;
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
    pub is_grown: bool,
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
    /// For a proof: these scalar types, and symbolic constants.
    Symbolic(&'a [Type], &'a std::cell::Cell<Limits>),
    /// Integers of at most this width, at least one being of just that width; other scalars only where none will do.
    Narrow(u32),
    Everything,
}

pub(super) struct Builder<'a> {
    checker: &'a Checker,
    choices: &'a mut Choices,
    palette: Palette<'a>,
    /// Finds the types and attributes, if the case is grown bottom-up.
    search: Option<&'a mut Search>,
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

impl Case {
    /// `None` if the choices do not make a well-typed program. Without `patterns` the operands are arbitrary. With a
    /// `search` the case is grown bottom-up.
    pub fn build(
        checker: &Checker,
        kind: u16,
        patterns: Option<&[Pattern]>,
        palette: Palette<'_>,
        choices: &mut Choices,
        search: Option<&mut Search>,
    ) -> Option<Self> {
        let shapes = &checker.samples.shapes;
        let is_grown = search.is_some();
        let is_shaped = matches!(palette, Palette::Everything) && choices.below(3) == 0;
        let shape = if is_shaped { choices.pick(shapes).cloned() } else { None };
        let open_shape = match shape.as_ref().and_then(Type::dims) {
            Some(dims) => dims.iter().map(|dim| if let Dim::Fixed(size) = dim { *size } else { 2 }).collect(),
            None => vec![2, 2],
        };
        let ir = Ir::new(&checker.group);
        let mut builder = Builder {
            checker,
            choices,
            palette,
            search,
            forks: Forks::default(),
            ir,
            shape,
            types: Vec::new(),
            values: Vec::new(),
            lanes: Vec::new(),
            named: Vec::new(),
            variables: Vec::new(),
            has_chosen_poison: false,
        };
        // A sibling stands above the root, so that it runs with the statements that compute the operands.
        let mut patterns = patterns;
        let mut sibling_results = Vec::new();
        if let Some([operands @ .., Pattern::Sibling(info, inner)]) = patterns {
            let sibling = builder.statement(info, Some(inner), None)?.stmt;
            sibling_results.extend(builder.ir.stmt(sibling).results());
            patterns = Some(operands);
        }
        let root = builder.root(checker.group.kind(kind).info, patterns)?;
        let widths: Vec<u32> = builder.widths();
        if matches!(palette, Palette::Narrow(width) if width > 1 && !widths.contains(&width)) {
            return None;
        }
        let results: Vec<Value> = builder.ir.stmt(root).results().collect();
        // One of several results may be unused, which lets more rules answer.
        let unused = if results.len() > 1 { builder.choices.below(results.len() + 1).checked_sub(1) } else { None };
        let used = results.iter().enumerate().filter(|&(index, _)| Some(index) != unused).map(|(_, &result)| result);
        let used = used.chain(sibling_results);
        let user = builder.ir.insert(Position::After(root), Draft::unknown("check.use").with_operands(used)).ok()?;
        let Builder { ir, variables, has_chosen_poison, forks, .. } = builder;
        Some(Self { ir, root, user, variables, widths, has_chosen_poison, open_shape, is_grown, forks })
    }

    /// Smaller cases make better counterexamples.
    pub fn size(&self) -> u64 {
        let values = self.ir.root().children().flat_map(|stmt| stmt.operands()).map(|value| self.ir.ty(value));
        let lanes = |ty: &Type| if ty.is_shaped() { 200 + 20 * ty.lane_count().unwrap_or(4) } else { 0 };
        values.map(|ty| u64::from(ty.element().bit_width().unwrap_or(8)) + lanes(ty)).sum()
    }

    /// The program, one indented line a statement.
    pub fn listing(&self) -> String {
        self.listing_of(&self.ir)
    }

    /// The same for an edited copy of its IR.
    pub fn listing_of(&self, ir: &Ir) -> String {
        let line = |stmt: StmtRef<'_>| {
            if stmt.id() == self.user {
                format!("    return {}\n", ir.value_names(stmt.operands()).join(", "))
            } else {
                format!("    {stmt}\n")
            }
        };
        ir.root().children().map(line).collect()
    }

    /// Each operand and result, with repeats.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.ir.root().children().flat_map(|stmt| stmt.operands().chain(stmt.results()))
    }

    /// The statements that compute the root's operands. Those from the index `first_new` on, which a rule built, are
    /// left out.
    pub fn operand_stmts(&self, first_new: usize) -> impl Iterator<Item = StmtRef<'_>> {
        let above = self.ir.root().children().take_while(|stmt| stmt.id() != self.root);
        above.filter(move |stmt| stmt.id().index() < first_new)
    }
}

impl Builder<'_> {
    fn widths(&self) -> Vec<u32> {
        self.types.iter().filter_map(|ty| ty.element().storage().bit_width()).collect()
    }

    fn root(&mut self, info: &'static StatementInfo, patterns: Option<&[Pattern]>) -> Option<Stmt> {
        if !info.has(flag::CONSTANT) {
            return Some(self.statement(info, patterns, None)?.stmt);
        }
        let ty = self.pick_type(info.results.first()?)?;
        let value = self.some_constant(&ty, false).and_then(|constant| self.constant(constant, Some(info)))?;
        Some(self.ir.defining_stmt(value)?.id())
    }

    /// How many values a variadic field or a `..` gets, beyond those that it must have.
    fn spare_count(&mut self) -> usize {
        let asked = self.checker.samples.most_operands;
        let most = match self.palette {
            Palette::Symbolic(_, limits) => {
                let most = asked.min(Limits::VARIADIC);
                limits.update(|limits| Limits { variadic: Some(most), ..limits });
                most
            }
            Palette::Narrow(_) => asked.min(3),
            Palette::Everything if self.search.is_some() => asked.min(3),
            Palette::Everything => asked,
        };
        self.choices.below(most + 1)
    }

    fn end(&self) -> Option<Position> {
        self.ir.body_block().map(Position::End)
    }
}
