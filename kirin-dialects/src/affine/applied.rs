//! A map together with its operands: its text, its value and its simplest form.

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

#[derive(Clone, PartialEq)]
pub(super) struct Applied {
    pub map: AffineMap,
    pub operands: Vec<Value>,
}

/// The dimensions and symbols of a map that is being built.
#[derive(Default)]
pub(super) struct Inputs([Vec<Value>; 2]);

impl Inputs {
    fn add(&mut self, value: Value, is_symbol: bool) -> AffineExpr {
        let list = &mut self.0[usize::from(is_symbol)];
        let index = list.iter().position(|&own| own == value).unwrap_or(list.len());
        list.extend((index == list.len()).then_some(value));
        if is_symbol { AffineExpr::symbol(index) } else { AffineExpr::dim(index) }
    }

    /// Reads an expression of `%dim` and `symbol(%symbol)`.
    pub fn parse(&mut self, parser: &mut Parser<'_>) -> Result<AffineExpr> {
        parse_expr(parser, &mut |parser| match parser.eat("symbol") {
            true => {
                let value = parser.expect("(").and_then(|()| parse_index(parser))?;
                parser.expect(")").map(|()| self.add(value, true))
            }
            false => parse_index(parser).map(|value| self.add(value, false)),
        })
    }

    pub fn apply(self, results: impl IntoIterator<Item = AffineExpr>) -> Applied {
        Applied { map: AffineMap::new(self.0[0].len(), self.0[1].len(), results), operands: self.0.concat() }
    }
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
        let (taken, given) = (self.map.inputs(), self.operands.len());
        if taken == given { Ok(()) } else { Err(format!("its map takes {taken} operands, but is given {given}")) }
    }

    pub fn check_roles(&self, ir: &Ir) -> Result<(), String> {
        self.check_count().and_then(|()| super::scope::check_roles(ir, &self.operands, self.map.dims()))
    }

    pub fn inputs(&self, frame: &dyn ControlFrame<'_>) -> Result<Vec<i64>, Fault> {
        self.operands.iter().map(|&operand| frame.decide(operand).map(|int: Int| number(&int))).collect()
    }

    pub fn evaluate(&self, frame: &dyn ControlFrame<'_>) -> Result<Vec<i64>, Fault> {
        self.map.evaluate(&self.inputs(frame)?).ok_or_else(division_fault)
    }

    /// The one result, if it is a constant.
    pub fn as_constant(&self) -> Option<i64> {
        if let [only] = self.map.results() { only.as_constant() } else { None }
    }

    /// The operand that the one result is, if it is one.
    pub fn as_operand(&self) -> Option<Value> {
        if let [only] = self.map.results() { self.operand(only.as_term()?) } else { None }
    }

    /// What an expression of this map's inputs lies between, by the bounds of the loops that they count.
    pub fn range(&self, ir: &Ir, expr: &AffineExpr) -> Option<Interval> {
        expr.range(&|variable| For::range_of(ir, self.operand(variable)?))
    }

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

    /// The map with each input replaced by what `replace` makes of its operand, and of whether it is a symbol.
    fn rebuilt(
        &self,
        order: &[usize],
        mut replace: impl FnMut(&mut Inputs, Value, bool) -> AffineExpr,
        ir: Option<&Ir>,
    ) -> Self {
        let (mut inputs, mut new) = (Inputs::default(), vec![AffineExpr::default(); self.operands.len()]);
        order.iter().for_each(|&at| new[at] = replace(&mut inputs, self.operands[at], at >= self.map.dims()));
        let frame = inputs.apply([]);
        let of_variable =
            |variable: &Term| self.map.position(variable).and_then(|at| new.get(at).cloned()).unwrap_or_default();
        let range = |variable: &Term| For::range_of(ir?, frame.operand(variable)?);
        frame.with_results(self.map.results().iter().map(|result| result.substitute(&of_variable, &range)))
    }

    /// The positions of the inputs that the results name, in the order of the text.
    fn used(&self) -> Vec<usize> {
        let mut used = Vec::new();
        self.map
            .results()
            .iter()
            .for_each(|result| result.each_variable(&mut |term| used.extend(self.map.position(term))));
        used.retain(|&at| at < self.operands.len());
        used
    }

    fn used_in_order(&self) -> Vec<usize> {
        Vec::from_iter(std::collections::BTreeSet::from_iter(self.used()))
    }

    fn in_order_of_use(&self) -> Self {
        self.rebuilt(&self.used(), Inputs::add, None)
    }

    /// With constants and the maps of `affine.apply` worked in, and no input twice or unused. `None` if it is so already.
    pub fn simplified(&self, ir: &Ir) -> Option<Self> {
        let plain = |inputs: &mut Inputs, value: Value, is_symbol: bool| match known_index(ir, value) {
            // Multiples of a larger one might overflow.
            Some(number) if i32::try_from(number).is_ok() => number.into(),
            _ => inputs.add(value, is_symbol || role(ir, value) == Role::Symbol),
        };
        let composing = |inputs: &mut Inputs, value: Value, is_symbol: bool| {
            let inner = ir
                .defining_stmt(value)
                .and_then(StmtRef::cast::<Apply>)
                .map(|inner| Self::new(&inner.map, &inner.operands));
            // MLIR lets nothing but `affine.apply` take a symbol that is none.
            let fits = |inner: &Self| {
                inner.operands.iter().all(|&own| role(ir, own) != Role::Dim || !is_symbol)
                    && !inner.operands.contains(&value)
            };
            let Some(inner) = inner.filter(fits) else { return plain(inputs, value, is_symbol) };
            let new: Vec<_> = inner
                .operands
                .iter()
                .enumerate()
                .map(|(at, &own)| plain(inputs, own, is_symbol || at >= inner.map.dims()))
                .collect();
            let of_variable =
                |variable: &Term| inner.map.position(variable).and_then(|at| new.get(at).cloned()).unwrap_or_default();
            inner.map.results().first().map(|result| result.substitute(&of_variable, &|_| None)).unwrap_or_default()
        };
        let is_small = |new: &Self| new.map.results().iter().all(|result| result.count(|_| true) <= MOST_COMPOSED);
        let order = self.used_in_order();
        let new = Some(self.rebuilt(&order, composing, Some(ir)))
            .filter(is_small)
            .unwrap_or_else(|| self.rebuilt(&order, plain, Some(ir)));
        Some(new.rebuilt(&new.used_in_order(), Inputs::add, None)).filter(|new| new != self)
    }

    /// Without the results that another is never beyond, for a map of which the least is taken, or the greatest.
    pub fn without_dominated(&self, ir: &Ir, takes_least: bool) -> Self {
        let beats = |a: &AffineExpr, b: &AffineExpr| {
            self.range(ir, &(a.clone() - b.clone()))
                .is_some_and(|(least, most)| if takes_least { most <= 0 } else { least >= 0 })
        };
        let mut kept: Vec<AffineExpr> = Vec::new();
        for result in self.map.results() {
            if !kept.iter().take(MOST_COMPOSED).any(|other| beats(other, result)) {
                kept.retain(|other| !beats(result, other));
                kept.push(result.clone());
            }
        }
        self.with_results(kept)
    }

    /// With all the results of another map in place of one result, if that is an operand of which `inner` gives the map.
    pub fn spliced(&self, inner: impl Fn(Value) -> Option<Self>) -> Option<Self> {
        let mut results = self.map.results().to_vec();
        let (at, inner) =
            results.iter().enumerate().find_map(|(at, result)| Some((at, inner(self.operand(result.as_term()?)?)?)))?;
        let (dims, symbols) = (self.map.dims(), self.map.symbols());
        let shifted = |variable: &Term| match *variable {
            Term::Dim(index) => AffineExpr::dim(dims + index),
            Term::Symbol(index) => AffineExpr::symbol(symbols + index),
            _ => 0.into(),
        };
        results.splice(at..=at, inner.map.results().iter().map(|result| result.substitute(&shifted, &|_| None)));
        let (own, other) = (self.operands.split_at_checked(dims)?, inner.operands.split_at_checked(inner.map.dims())?);
        let map = AffineMap::new(dims + inner.map.dims(), symbols + inner.map.symbols(), results);
        (map.results().len() <= MOST_SPLICED).then(|| Self { map, operands: [own.0, other.0, own.1, other.1].concat() })
    }

    /// [`Self::simplified`], for a map of which the least or the greatest result is taken.
    pub fn simplified_extremum(&self, ir: &Ir, takes_least: bool) -> Self {
        self.simplified(ir).unwrap_or_else(|| self.without_dominated(ir, takes_least))
    }

    /// Reads `(dims)[symbols]` for `map`.
    pub fn parse_operands(parser: &mut Parser<'_>, map: AffineMap) -> Result<Self> {
        let (start, mut operands) = (parser.mark(), parser.list("(", ")", parse_index)?);
        let dims = operands.len();
        operands.extend(if parser.peek("[") { parser.list("[", "]", parse_index)? } else { Vec::new() });
        if (dims, operands.len()) != (map.dims(), map.inputs()) {
            return Err(parser
                .error_at(start, format!("the map takes {} dimensions and {} symbols", map.dims(), map.symbols())));
        }
        Ok(Self { map, operands })
    }

    pub fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        <AffineMap as Attribute>::parse(parser).and_then(|map| Self::parse_operands(parser, map))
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
        let makers = self.used().into_iter().filter_map(|at| ir.defining_stmt(self.operands[at]));
        let mut seen = std::collections::HashSet::new();
        makers.filter(|maker| maker.results().len() > 1).all(|maker| seen.insert(maker.id()))
    }

    /// The text of each result, with the operands in place of dimensions and symbols.
    pub fn inline_texts(&self, printer: &mut Printer<'_>) -> Vec<String> {
        // Reading numbers the inputs in this order, so the text is the same after it.
        let own = self.in_order_of_use();
        let names: Vec<String> = own.operands.iter().map(|&operand| printer.name_of(operand)).collect();
        let name = |variable: &Term| match own.map.position(variable).map(|at| (at, &names[at])) {
            Some((at, name)) if at >= own.map.dims() => format!("symbol({name})"),
            other => other.map(|(_, name)| name.clone()).unwrap_or_default(),
        };
        own.map.results().iter().map(|result| show_expr(result, &name)).collect()
    }
}
