//! A map together with its operands, as MLIR's `AffineValueMap`: its value, its simplest form and its text.
//!
//! The simplest form is that of MLIR's `composeAffineMapAndOperands` and `canonicalizeMapAndOperands`. It is reached by
//! substituting for each input an expression of the same value, so the results keep theirs.

use std::collections::{BTreeSet, HashSet};

use kirin_core::Result;
use kirin_core::memory::Subscript;
use kirin_core::prelude::*;

use super::scope::{Role, role};
use super::{AffineExpr, AffineMap, Apply, For};
use crate::support::maps::{Interval, Term, parse_expr, show_expr};
use crate::support::mixed::{known_index, number, parse_index};

/// The most terms that composing may make of one map.
const MOST_COMPOSED: usize = 100;

/// The most results that splicing may give a map.
const MOST_SPLICED: usize = 16;

/// A map, applied to operands.
#[derive(Clone, PartialEq)]
pub(super) struct Applied {
    pub map: AffineMap,
    /// The dimensions, and then the symbols.
    pub operands: Vec<Value>,
}

/// Which of a map's results is taken.
#[derive(Clone, Copy)]
pub(super) enum Extremum {
    Least,
    Greatest,
}

/// Whether an input of a map is a dimension or a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
enum InputKind {
    Dim,
    Symbol,
}

/// The dimensions and symbols of a map that is being built.
#[derive(Default)]
pub(super) struct Inputs {
    dims: Vec<Value>,
    symbols: Vec<Value>,
}

impl Inputs {
    /// The variable that stands for `value`, which becomes an input unless it is one of this kind already.
    fn add(&mut self, value: Value, kind: InputKind) -> AffineExpr {
        let position_in = |list: &mut Vec<Value>| {
            if let Some(position) = list.iter().position(|&input| input == value) {
                return position;
            }
            list.push(value);
            list.len() - 1
        };
        match kind {
            InputKind::Dim => AffineExpr::dim(position_in(&mut self.dims)),
            InputKind::Symbol => AffineExpr::symbol(position_in(&mut self.symbols)),
        }
    }

    /// As [`Self::add`], but a constant becomes its number, and what can be a symbol becomes one.
    fn add_folded(&mut self, ir: &Ir, value: Value, kind: InputKind) -> AffineExpr {
        match known_index(ir, value) {
            // Multiples of a larger one might overflow.
            Some(number) if i32::try_from(number).is_ok() => number.into(),
            _ if kind == InputKind::Dim && role(ir, value) == Role::Symbol => self.add(value, InputKind::Symbol),
            _ => self.add(value, kind),
        }
    }

    /// As [`Self::add_folded`], but the result of an `affine.apply` becomes its expression.
    fn add_composed(&mut self, ir: &Ir, value: Value, kind: InputKind) -> AffineExpr {
        let Some(inner) = ir.defining_stmt(value).and_then(StmtRef::cast::<Apply>) else {
            return self.add_folded(ir, value, kind);
        };
        // MLIR lets nothing but `affine.apply` take a dimension in the place of a symbol.
        let is_misplaced =
            kind == InputKind::Symbol && inner.operands.iter().any(|&operand| role(ir, operand) == Role::Dim);
        if is_misplaced || inner.operands.contains(&value) {
            return self.add_folded(ir, value, kind);
        }
        let mut replacements = Vec::with_capacity(inner.operands.len());
        for (position, &operand) in inner.operands.iter().enumerate() {
            let kind = if position < inner.map.dims() { kind } else { InputKind::Symbol };
            replacements.push(self.add_folded(ir, operand, kind));
        }
        let Some(result) = inner.map.results().first() else { return AffineExpr::default() };
        result.substitute(&|variable| replacement(&inner.map, &replacements, variable), &|_| None)
    }

    /// Reads an expression of `%dim` and `symbol(%symbol)`.
    pub fn parse(&mut self, parser: &mut Parser<'_>) -> Result<AffineExpr> {
        parse_expr(parser, &mut |parser| {
            if !parser.eat("symbol") {
                return Ok(self.add(parse_index(parser)?, InputKind::Dim));
            }
            parser.expect("(")?;
            let value = parse_index(parser)?;
            parser.expect(")")?;
            Ok(self.add(value, InputKind::Symbol))
        })
    }

    pub fn apply(self, results: impl IntoIterator<Item = AffineExpr>) -> Applied {
        let map = AffineMap::new(self.dims.len(), self.symbols.len(), results);
        Applied { map, operands: [self.dims, self.symbols].concat() }
    }
}

/// The entry for `variable` in `replacements`, which has one for each input of `map`.
fn replacement(map: &AffineMap, replacements: &[AffineExpr], variable: &Term) -> AffineExpr {
    map.position(variable).and_then(|position| replacements.get(position).cloned()).unwrap_or_default()
}

pub(super) fn division_fault() -> Fault {
    Fault::undefined("the divisor of an affine expression is not positive")
}

impl Applied {
    pub fn new(map: &AffineMap, operands: &[Value]) -> Self {
        Self { map: map.clone(), operands: operands.to_vec() }
    }

    pub fn with_results(&self, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self::new(&AffineMap::new(self.map.dims(), self.map.symbols(), results), &self.operands)
    }

    pub fn operand(&self, variable: &Term) -> Option<Value> {
        self.operands.get(self.map.position(variable)?).copied()
    }

    pub fn check_count(&self) -> Result<(), String> {
        let taken = self.map.inputs();
        let given = self.operands.len();
        if taken == given { Ok(()) } else { Err(format!("its map takes {taken} operands, but is given {given}")) }
    }

    pub fn check_roles(&self, ir: &Ir) -> Result<(), String> {
        self.check_count()?;
        super::scope::check_roles(ir, &self.operands, self.map.dims())
    }

    pub fn inputs(&self, frame: &dyn ControlFrame<'_>) -> Result<Vec<i64>, Fault> {
        self.operands.iter().map(|&operand| frame.decide(operand).map(|int: Int| number(&int))).collect()
    }

    pub fn evaluate(&self, frame: &dyn ControlFrame<'_>) -> Result<Vec<i64>, Fault> {
        let results = self.map.evaluate_wide(&self.inputs(frame)?).ok_or_else(division_fault)?;
        // A result that overflows is poison, and these are bounds and conditions.
        let narrowed = |result| i64::try_from(result).map_err(|_| Fault::undefined("an affine expression overflows"));
        results.into_iter().map(narrowed).collect()
    }

    /// The one result, if it is a constant.
    pub fn as_constant(&self) -> Option<i64> {
        if let [only] = self.map.results() { only.as_constant() } else { None }
    }

    /// The operand that the one result is, if it is one.
    pub fn as_operand(&self) -> Option<Value> {
        if let [only] = self.map.results() { self.operand(only.as_term()?) } else { None }
    }

    /// The range of an expression of this map's inputs, by the bounds of the loops whose induction variables they are.
    pub fn range(&self, ir: &Ir, expr: &AffineExpr) -> Option<Interval> {
        expr.range(&|variable| For::range_of(ir, self.operand(variable)?))
    }

    /// Its results for alias analysis: a linear one as a sum, and any other as an opaque function of its inputs.
    pub fn subscripts(&self, ir: &Ir) -> Vec<Subscript> {
        let linear = |expr: &AffineExpr| {
            let add = |sum: Subscript, (term, factor): &(Term, i64)| {
                sum.plus(*factor, &crate::memref::subscript(ir, self.operand(term)?))
            };
            expr.terms.iter().try_fold(Subscript::constant(expr.constant), add)
        };
        let computed = |expr: &AffineExpr| {
            let alone = self.with_results([expr.clone()]).in_order_of_use();
            Subscript::computed(alone.map.to_attr(), alone.operands)
        };
        self.map.results().iter().map(|expr| linear(expr).unwrap_or_else(|| computed(expr))).collect()
    }

    /// The map with each input replaced by what `replace` makes of its operand. The new inputs are numbered as `order`
    /// visits the old ones. With an `ir`, the ranges of induction variables simplify the divisions.
    fn rebuilt(
        &self,
        order: &[usize],
        mut replace: impl FnMut(&mut Inputs, Value, InputKind) -> AffineExpr,
        ir: Option<&Ir>,
    ) -> Self {
        let mut inputs = Inputs::default();
        let mut replacements = vec![AffineExpr::default(); self.operands.len()];
        for &position in order {
            let kind = if position < self.map.dims() { InputKind::Dim } else { InputKind::Symbol };
            replacements[position] = replace(&mut inputs, self.operands[position], kind);
        }
        let new = inputs.apply([]);
        let of_variable = |variable: &Term| replacement(&self.map, &replacements, variable);
        let range = |variable: &Term| For::range_of(ir?, new.operand(variable)?);
        new.with_results(self.map.results().iter().map(|result| result.substitute(&of_variable, &range)))
    }

    /// The positions of the inputs that the results name, once for each mention, in the order of the text.
    fn used(&self) -> Vec<usize> {
        let mut used = Vec::new();
        for result in self.map.results() {
            result.walk_terms(&mut |term| used.extend(self.map.position(term)));
        }
        used.retain(|&position| position < self.operands.len());
        used
    }

    fn used_sorted(&self) -> Vec<usize> {
        Vec::from_iter(BTreeSet::from_iter(self.used()))
    }

    /// The same, with its inputs numbered as the text mentions them.
    fn in_order_of_use(&self) -> Self {
        self.rebuilt(&self.used(), Inputs::add, None)
    }

    /// With constants folded, the maps of `affine.apply` composed, and no input twice or unused.
    /// `None` if it is so already.
    pub fn simplified(&self, ir: &Ir) -> Option<Self> {
        let order = self.used_sorted();
        let mut new = self.rebuilt(&order, |inputs, value, kind| inputs.add_composed(ir, value, kind), Some(ir));
        if new.map.results().iter().any(|result| result.count(|_| true) > MOST_COMPOSED) {
            new = self.rebuilt(&order, |inputs, value, kind| inputs.add_folded(ir, value, kind), Some(ir));
        }
        // Terms may have cancelled, which leaves their inputs unused.
        let new = new.rebuilt(&new.used_sorted(), Inputs::add, None);
        (new != *self).then_some(new)
    }

    /// Without the results that cannot decide the extremum: `min(x, x + 1) = min(x)`.
    fn without_dominated(&self, ir: &Ir, taken: Extremum) -> Self {
        let dominates = |a: &AffineExpr, b: &AffineExpr| {
            self.range(ir, &(a.clone() - b.clone())).is_some_and(|difference| match taken {
                Extremum::Least => difference.most <= 0,
                Extremum::Greatest => difference.least >= 0,
            })
        };
        let mut kept: Vec<AffineExpr> = Vec::new();
        for result in self.map.results() {
            if !kept.iter().take(MOST_COMPOSED).any(|other| dominates(other, result)) {
                kept.retain(|other| !dominates(result, other));
                kept.push(result.clone());
            }
        }
        self.with_results(kept)
    }

    /// Flattens one nested extremum: `min(a, min(b, c)) = min(a, b, c)`.
    /// `nested` gives the map of an operand that is one.
    pub fn spliced(&self, nested: impl Fn(Value) -> Option<Self>) -> Option<Self> {
        let (position, inner) = self.map.results().iter().enumerate().find_map(|(position, result)| {
            let operand = self.operand(result.as_term()?)?;
            Some((position, nested(operand)?))
        })?;
        // The inputs of the inner map go after those of the outer.
        let dims = self.map.dims();
        let symbols = self.map.symbols();
        let shifted = |variable: &Term| match *variable {
            Term::Dim(index) => AffineExpr::dim(dims + index),
            Term::Symbol(index) => AffineExpr::symbol(symbols + index),
            _ => 0.into(),
        };
        let mut results = self.map.results().to_vec();
        let inner_results = inner.map.results().iter().map(|result| result.substitute(&shifted, &|_| None));
        results.splice(position..=position, inner_results);
        if results.len() > MOST_SPLICED {
            return None;
        }
        let (outer_dims, outer_symbols) = self.operands.split_at_checked(dims)?;
        let (inner_dims, inner_symbols) = inner.operands.split_at_checked(inner.map.dims())?;
        Some(Self {
            map: AffineMap::new(dims + inner.map.dims(), symbols + inner.map.symbols(), results),
            operands: [outer_dims, inner_dims, outer_symbols, inner_symbols].concat(),
        })
    }

    /// [`Self::simplified`], for a map of which the least or the greatest result is taken.
    pub fn simplified_extremum(&self, ir: &Ir, taken: Extremum) -> Self {
        self.simplified(ir).unwrap_or_else(|| self.without_dominated(ir, taken))
    }

    /// Reads `(dims)[symbols]` for `map`.
    pub fn parse_operands(parser: &mut Parser<'_>, map: AffineMap) -> Result<Self> {
        let start = parser.mark();
        let mut operands = parser.list("(", ")", parse_index)?;
        let dims = operands.len();
        if parser.peek("[") {
            operands.extend(parser.list("[", "]", parse_index)?);
        }
        if dims != map.dims() || operands.len() != map.inputs() {
            return Err(parser
                .error_at(start, format!("the map takes {} dimensions and {} symbols", map.dims(), map.symbols())));
        }
        Ok(Self { map, operands })
    }

    pub fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        let map = <AffineMap as Attribute>::parse(parser)?;
        Self::parse_operands(parser, map)
    }

    pub fn print_operands(&self, printer: &mut Printer<'_>) {
        let (dims, symbols) = self.operands.split_at(self.map.dims().min(self.operands.len()));
        printer.text("(").operands(dims.iter().copied()).text(")");
        if !symbols.is_empty() {
            printer.text("[").operands(symbols.iter().copied()).text("]");
        }
    }

    pub fn print(&self, printer: &mut Printer<'_>) {
        self.print_operands(printer.display(self.map.to_attr()));
    }

    /// Reads `[%i + 1, symbol(%n)]`.
    pub fn parse_inline(parser: &mut Parser<'_>) -> Result<Self> {
        let mut inputs = Inputs::default();
        let results = parser.list("[", "]", |parser| inputs.parse(parser))?;
        Ok(inputs.apply(results))
    }

    /// Writes ` %memref[%i + 1, symbol(%n)]`.
    pub fn print_access(&self, printer: &mut Printer<'_>, memref: Value) {
        let indices = self.inline_texts(printer).join(", ");
        printer.text(" ").operand(memref).text("[").text(&indices).text("]");
    }

    /// Whether MLIR can read [`Self::inline_texts`]. It stumbles over a second `%name#index` of one name.
    pub fn has_inline_form(&self, ir: &Ir) -> bool {
        let mut seen = HashSet::new();
        for position in self.used() {
            if let Some(producer) = ir.defining_stmt(self.operands[position])
                && producer.results().len() > 1
                && !seen.insert(producer.id())
            {
                return false;
            }
        }
        true
    }

    /// The text of each result, with the operands in place of dimensions and symbols.
    pub fn inline_texts(&self, printer: &mut Printer<'_>) -> Vec<String> {
        // Reading numbers the inputs in this order, so the text is the same after it.
        let renumbered = self.in_order_of_use();
        let names: Vec<String> = renumbered.operands.iter().map(|&operand| printer.name_of(operand)).collect();
        let name = |variable: &Term| match renumbered.map.position(variable) {
            Some(position) if position < renumbered.map.dims() => names[position].clone(),
            Some(position) => format!("symbol({})", names[position]),
            None => String::new(),
        };
        renumbered.map.results().iter().map(|result| show_expr(result, &name)).collect()
    }
}
