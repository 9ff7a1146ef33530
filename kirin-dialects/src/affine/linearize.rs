//! Turns several indices into one, and back.
//!
//! A basis may leave out its outermost size, which decides nothing.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_fold::prelude::*;

use crate::support::mixed::{Mixed, StaticList, index, known_index, number, numbers, parse_index, word};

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
        let basis = self.static_basis.fill(&mut operands);
        let (&first, rest) = indices.split_first()?;
        let mut sum = first;
        for (&index, &size) in rest.iter().zip(inner(&basis, rest.len())) {
            if !self.disjoint {
                sum = sum.wrapping_mul(size).wrapping_add(index);
            } else if (0..size).contains(&index) {
                sum = sum.checked_mul(size)?.checked_add(index)?;
            } else {
                return None;
            }
        }
        Some(word(sum))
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
        let basis = self.static_basis.fill(&mut numbers(&sizes)?.into_iter());
        let mut rest = index.as_ref().map(number);
        let mut indices = Vec::new();
        for &size in inner(&basis, self.indices.len().saturating_sub(1)).iter().rev() {
            if size <= 0 {
                return Err(Fault::undefined("a size of the basis is not positive"));
            }
            indices.push(rest.map(|rest| rest.rem_euclid(size)));
            rest = rest.map(|rest| rest.div_euclid(size));
        }
        indices.push(rest);
        Ok(Variadic(indices.into_iter().rev().map(|index| index.map(word)).collect()))
    }
}

impl Syntax for LinearizeIndex {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let disjoint = parser.eat("disjoint");
        let indices = parser.list("[", "]", parse_index)?;
        parser.expect("by")?;
        let (dynamic, basis) = Mixed::split(&Mixed::parse_list(parser, "(", ")")?);
        let draft = Self::new_with(indices, dynamic, basis, disjoint).with_attributes(&parser.attr_dict()?);
        parser.expect(":")?;
        Ok(draft.with_result_types([parser.ty()?]))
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
        parser.expect("into")?;
        let (dynamic, basis) = Mixed::split(&Mixed::parse_list(parser, "(", ")")?);
        let attributes = parser.attr_dict()?;
        parser.expect(":")?;
        let types = parser.types()?;
        Ok(Self::new(index, dynamic, basis, types).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.text(" ").operand(self.index);
        Mixed::print_list(printer, " into (", &self.static_basis.with(&self.dynamic_basis), ")");
        printer.attr_dict(&["static_basis"]).text(" : ").types_of(self.indices.iter().copied());
    }
}

/// The basis with constants in place of values, if that changes it.
fn folded(ir: &Ir, basis: &StaticList, dynamic: &[Value]) -> Option<(Vec<Value>, StaticList)> {
    let folded: Vec<Mixed> = basis.with(dynamic).into_iter().map(|size| size.folded(ir, 1)).collect();
    let (still_dynamic, basis) = Mixed::split(&folded);
    (still_dynamic.len() < dynamic.len()).then_some((still_dynamic, basis))
}

static LINEARIZE: Rewrites<LinearizeIndex> = Rewrites::new(&[
    Rewrite::new("constant_basis", |this, ir| {
        let Some((dynamic, basis)) = folded(ir, &this.static_basis, &this.dynamic_basis) else { return Ok(()) };
        ir.replace_with(LinearizeIndex::new_with(this.indices.iter().copied(), dynamic, basis, this.disjoint))?;
        Ok(())
    }),
    // linearize(delinearize(x, basis), basis) = x, and linearize [x] = x
    Rewrite::new("undo", |this, ir| {
        let Some(&first) = this.indices.first() else { return Ok(()) };
        if let Some(split) = ir.defining_stmt(first).and_then(StmtRef::cast::<DelinearizeIndex>)
            && split.indices == this.indices
            && split.inner_basis() == this.inner_basis()
        {
            return ir.replace_with_values(&[split.index]);
        }
        if this.indices.len() == 1 {
            return ir.replace_with_values(&[first]);
        }
        Ok(())
    }),
    Rewrite::new("drop_zeros", drop_zeros),
]);

/// Drops the indices that add nothing: a leading zero, and a zero of size 1.
/// In a disjoint one, any index of size 1 is zero.
///
/// `linearize [0, x, 0, y] by (2, 3, 1, 5)  =>  linearize [x, y] by (3, 5)`
fn drop_zeros(this: &LinearizeIndex, ir: &mut Rewriter<'_>) -> Result<()> {
    let is_zero = |index: Value| known_index(&**ir, index) == Some(0);
    let basis = this.static_basis.with(&this.dynamic_basis);
    let omitted = this.indices.len().saturating_sub(basis.len());
    let sizes = std::iter::repeat_n(None, omitted).chain(basis.into_iter().map(Some));
    let mut kept_indices = Vec::new();
    let mut kept_sizes = Vec::new();
    for (position, (&index, size)) in this.indices.iter().zip(sizes).enumerate() {
        let is_needless = if position == 0 {
            is_zero(index) && this.indices.len() > 1
        } else {
            size == Some(Mixed::Known(1)) && (this.disjoint || is_zero(index))
        };
        if !is_needless {
            kept_indices.push(index);
            kept_sizes.extend(size);
        }
    }
    if kept_indices.is_empty() {
        let zero = ir.value(index(0))?;
        ir.replace_with_values(&[zero])?;
    } else if kept_indices.len() < this.indices.len() {
        let (dynamic, basis) = Mixed::split(&kept_sizes);
        ir.replace_with(LinearizeIndex::new_with(kept_indices, dynamic, basis, this.disjoint))?;
    }
    Ok(())
}

static DELINEARIZE: Rewrites<DelinearizeIndex> = Rewrites::new(&[
    Rewrite::new("constant_basis", |this, ir| {
        let Some((dynamic, basis)) = folded(ir, &this.static_basis, &this.dynamic_basis) else { return Ok(()) };
        ir.replace_with(DelinearizeIndex::new(this.index, dynamic, basis, vec![Type::INDEX; this.indices.len()]))?;
        Ok(())
    }),
    // delinearize(linearize disjoint(xs, basis), basis) = xs, and to split x into one index gives x
    Rewrite::new("undo", |this, ir| {
        if this.indices.len() == 1 {
            return ir.replace_with_values(&[this.index]);
        }
        match ir.defining_stmt(this.index).and_then(StmtRef::cast::<LinearizeIndex>) {
            Some(joined) if joined.disjoint && joined.inner_basis() == this.inner_basis() => {
                ir.replace_with_values(&joined.indices)
            }
            _ => Ok(()),
        }
    }),
    // %a, %b, %c = delinearize x into (2, 1, 3)  =>  %a, %c = delinearize x into (2, 3), and %b is 0
    Rewrite::new("unit_sizes", |this, ir| {
        let Some(inner) = this.inner_basis().iter().position(|&size| size == Mixed::Known(1)) else { return Ok(()) };
        let position = inner + 1;
        let mut basis = this.static_basis.with(&this.dynamic_basis);
        // The basis is one shorter than the indices if it leaves out the outermost size.
        basis.remove(position + basis.len() - this.indices.len());
        let (dynamic, basis) = Mixed::split(&basis);
        let shorter = DelinearizeIndex::new(this.index, dynamic, basis, vec![Type::INDEX; this.indices.len() - 1]);
        let mut indices = ir.builder().build(shorter)?.indices;
        indices.insert(position, ir.value(index(0))?);
        ir.replace_with_values(&indices)
    }),
]);

pub(super) static RULES: RuleSet = RuleSet::new("affine.linearize", &[&LINEARIZE, &DELINEARIZE]);
