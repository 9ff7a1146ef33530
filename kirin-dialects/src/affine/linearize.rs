//! Turns several indices into one, and back.
//!
//! A basis may leave out its outermost size, which decides nothing.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_fold::prelude::*;

use crate::memref::StaticList;
use crate::support::mixed::{Mixed, index, known_index, number, numbers, parse_index, word};

fn check_basis(basis: &StaticList, dynamic: &[Value], count: usize) -> Result<(), String> {
    if count == 0 || !(count - 1..=count).contains(&basis.len()) || basis.entries().flatten().any(|size| size <= 0) {
        return Err("its basis needs a positive size for each index, or for each but the first".into());
    }
    basis.check("sizes", basis.len(), dynamic)
}

/// The last `count` entries.
fn inner<T>(basis: &[T], count: usize) -> &[T] {
    &basis[basis.len().saturating_sub(count)..]
}

/// `index = (i0 * b1 + i1) * b2 + i2 ..`
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, syntax, meaning = Self::meaning)]
#[statement(check_type = |this, _| check_basis(&this.static_basis, &this.dynamic_basis, this.indices.len()))]
pub struct LinearizeIndex {
    /// The indices, outermost first.
    #[operand(= Type::INDEX)]
    pub indices: Vec<Value>,
    /// The sizes that are not known.
    #[operand(= Type::INDEX)]
    pub dynamic_basis: Vec<Value>,
    /// The sizes.
    #[attribute]
    pub static_basis: StaticList,
    /// Whether the result is poison unless each inner index is below its size and not negative, and nothing overflows.
    #[attribute(unit, adds_poison)]
    pub disjoint: bool,
    /// The one index.
    #[result(= Type::INDEX)]
    pub result: Value,
}

impl LinearizeIndex {
    /// The size of each index but the first.
    pub(super) fn inner_basis(&self) -> Vec<Mixed> {
        inner(&self.static_basis.with(&self.dynamic_basis), self.indices.len().saturating_sub(1)).to_vec()
    }

    fn meaning(&self, Variadic(operands): Variadic<Int>) -> Option<Int> {
        let mut operands = operands.iter().map(number);
        let indices: Vec<i64> = operands.by_ref().take(self.indices.len()).collect();
        let (basis, (&first, rest)) = (self.static_basis.fill(&mut operands), indices.split_first()?);
        let step = |sum: i64, (&index, &size): (&i64, &i64)| match self.disjoint {
            true => sum.checked_mul(size)?.checked_add(index).filter(|_| (0..size).contains(&index)),
            false => Some(sum.wrapping_mul(size).wrapping_add(index)),
        };
        rest.iter().zip(inner(&basis, rest.len())).try_fold(first, step).map(word)
    }
}

/// The inverse of [`LinearizeIndex`]. A size that is not positive is undefined behaviour.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, speculatable_if = |this, _| this.dynamic_basis.is_empty(), syntax, meaning = Self::meaning)]
#[statement(check_type = |this, _| check_basis(&this.static_basis, &this.dynamic_basis, this.indices.len()))]
pub struct DelinearizeIndex {
    /// The one index.
    #[operand(= Type::INDEX)]
    pub index: Value,
    /// The sizes that are not known.
    #[operand(= Type::INDEX)]
    pub dynamic_basis: Vec<Value>,
    /// The sizes.
    #[attribute]
    pub static_basis: StaticList,
    /// The indices, outermost first.
    #[result(= Type::INDEX)]
    pub indices: Vec<Value>,
}

impl DelinearizeIndex {
    /// The size of each index but the first.
    pub(super) fn inner_basis(&self) -> Vec<Mixed> {
        inner(&self.static_basis.with(&self.dynamic_basis), self.indices.len().saturating_sub(1)).to_vec()
    }

    fn meaning(
        &self,
        index: Option<Int>,
        Variadic(sizes): Variadic<Option<Int>>,
    ) -> Result<Variadic<Option<Int>>, Fault> {
        let (basis, mut rest, mut indices) =
            (self.static_basis.fill(&mut numbers(&sizes)?.into_iter()), index.as_ref().map(number), Vec::new());
        for &size in inner(&basis, self.indices.len().saturating_sub(1)).iter().rev() {
            if size <= 0 {
                return Err(Fault::undefined("a size of the basis is not positive"));
            }
            indices.push(rest.map(|rest| rest.rem_euclid(size)));
            rest = rest.map(|rest| rest.div_euclid(size));
        }
        Ok(Variadic(indices.into_iter().chain([rest]).rev().map(|index| index.map(word)).collect()))
    }
}

impl Syntax for LinearizeIndex {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let (disjoint, indices) = (parser.eat("disjoint"), parser.list("[", "]", parse_index)?);
        let (dynamic, basis) = Mixed::split(&parser.expect("by").and_then(|()| Mixed::parse_list(parser, "(", ")"))?);
        let draft = Self::new_with(indices, dynamic, basis, disjoint).with_attributes(&parser.attr_dict()?);
        Ok(draft.with_result_types([parser.expect(":").and_then(|()| parser.ty())?]))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.text(if self.disjoint { " disjoint [" } else { " [" }).operands(self.indices.iter().copied());
        Mixed::print_list(printer, "] by (", &self.static_basis.with(&self.dynamic_basis), ")");
        printer.attr_dict(&["static_basis", "disjoint"]).text(" : ").type_of(self.result);
    }
}

impl Syntax for DelinearizeIndex {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let index = parse_index(parser)?;
        let (dynamic, basis) = Mixed::split(&parser.expect("into").and_then(|()| Mixed::parse_list(parser, "(", ")"))?);
        let (attributes, types) = (parser.attr_dict()?, parser.expect(":").and_then(|()| parser.types())?);
        Ok(Self::new(index, dynamic, basis, types).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        Mixed::print_list(
            printer.text(" ").operand(self.index),
            " into (",
            &self.static_basis.with(&self.dynamic_basis),
            ")",
        );
        printer.attr_dict(&["static_basis"]).text(" : ").types_of(self.indices.iter().copied());
    }
}

/// The basis with constants in place of values, if that changes it.
fn folded(ir: &Ir, basis: &StaticList, dynamic: &[Value]) -> Option<(Vec<Value>, StaticList)> {
    let folded: Vec<Mixed> = basis.with(dynamic).into_iter().map(|size| size.folded(ir, 1)).collect();
    Some(Mixed::split(&folded)).filter(|(left, _)| left.len() < dynamic.len())
}

static LINEARIZE: Rewrites<LinearizeIndex> = Rewrites::new(&[
    Rewrite::new("constant_basis", |this, ir| {
        let Some((dynamic, basis)) = folded(ir, &this.static_basis, &this.dynamic_basis) else { return Ok(()) };
        ir.replace_with(LinearizeIndex::new_with(this.indices.iter().copied(), dynamic, basis, this.disjoint)).map(drop)
    }),
    Rewrite::new("undo", |this, ir| {
        let split = this.indices.first().and_then(|&first| ir.defining_stmt(first)?.cast::<DelinearizeIndex>());
        match split.filter(|split| split.indices == this.indices && split.inner_basis() == this.inner_basis()) {
            Some(split) => ir.replace_with_values(&[split.index]),
            None if this.indices.len() == 1 => ir.replace_with_values(&this.indices),
            None => Ok(()),
        }
    }),
    Rewrite::new("drop_zeros", |this, ir| {
        let (is_zero, basis) =
            (|index: Value| known_index(&**ir, index) == Some(0), this.static_basis.with(&this.dynamic_basis));
        let sizes = std::iter::repeat_n(None, this.indices.len().saturating_sub(basis.len()))
            .chain(basis.into_iter().map(Some));
        let is_needless = |&(at, (index, size)): &(usize, (Value, Option<Mixed>))| match at {
            0 => is_zero(index) && this.indices.len() > 1,
            _ => size == Some(Mixed::Known(1)) && (this.disjoint || is_zero(index)),
        };
        let (indices, sizes): (Vec<Value>, Vec<_>) = this
            .indices
            .iter()
            .copied()
            .zip(sizes)
            .enumerate()
            .filter(|entry| !is_needless(entry))
            .map(|(_, kept)| kept)
            .unzip();
        let (dynamic, basis) = Mixed::split(&sizes.into_iter().flatten().collect::<Vec<_>>());
        match indices.len() {
            0 => ir.value(index(0)).and_then(|zero| ir.replace_with_values(&[zero])),
            count if count < this.indices.len() => {
                ir.replace_with(LinearizeIndex::new_with(indices, dynamic, basis, this.disjoint)).map(drop)
            }
            _ => Ok(()),
        }
    }),
]);

static DELINEARIZE: Rewrites<DelinearizeIndex> = Rewrites::new(&[
    Rewrite::new("constant_basis", |this, ir| {
        let Some((dynamic, basis)) = folded(ir, &this.static_basis, &this.dynamic_basis) else { return Ok(()) };
        ir.replace_with(DelinearizeIndex::new(this.index, dynamic, basis, vec![Type::INDEX; this.indices.len()]))
            .map(drop)
    }),
    Rewrite::new("undo", |this, ir| {
        let joined = ir.defining_stmt(this.index).and_then(StmtRef::cast::<LinearizeIndex>);
        match joined.filter(|joined| joined.disjoint && joined.inner_basis() == this.inner_basis()) {
            _ if this.indices.len() == 1 => ir.replace_with_values(&[this.index]),
            Some(joined) => ir.replace_with_values(&joined.indices),
            None => Ok(()),
        }
    }),
    Rewrite::new("unit_sizes", |this, ir| {
        let Some(at) = this.inner_basis().iter().position(|&size| size == Mixed::Known(1)) else { return Ok(()) };
        let mut basis = this.static_basis.with(&this.dynamic_basis);
        basis.remove(at + 1 + basis.len() - this.indices.len());
        let (dynamic, basis) = Mixed::split(&basis);
        let mut indices = ir
            .builder()
            .build(DelinearizeIndex::new(this.index, dynamic, basis, vec![Type::INDEX; this.indices.len() - 1]))?
            .indices;
        indices.insert(at + 1, ir.value(index(0))?);
        ir.replace_with_values(&indices)
    }),
]);

pub(super) static RULES: RuleSet = RuleSet::new("affine.linearize", &[&LINEARIZE, &DELINEARIZE]);
