//! Loads, stores and copies.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_core::memory::{Access, Subscript};
use kirin_fold::prelude::*;

use super::cast::{cast_source, look_through_casts};
use super::layout::agree;
use super::{MemRef, Window};
use crate::arith::AddI;
use crate::support::mixed::{known_index, numbers};

/// The subscript that an index is, seen through the addition of a constant.
pub(crate) fn subscript(ir: &Ir, index: Value) -> Subscript {
    if let Some(sum) = ir.defining_stmt(index).and_then(StmtRef::cast::<AddI>)
        && let Some(shift) = known_index(ir, sum.rhs)
        && let Some(shifted) = Subscript::constant(shift).plus(1, &Subscript::of(ir, sum.lhs))
    {
        return shifted;
    }
    Subscript::of(ir, index)
}

/// `subscripts`, if the layout keeps cells apart; otherwise one that is known only to equal the same access.
pub(crate) fn subscripts_in(
    ir: &Ir,
    memref: Value,
    subscripts: Vec<Subscript>,
    formula: Attr,
    inputs: &[Value],
) -> Vec<Subscript> {
    if MemRef::of(ir, memref).is_some_and(MemRef::is_injective) {
        subscripts
    } else {
        vec![Subscript::computed(formula, inputs.iter().copied())]
    }
}

/// Whether the subscripts are constants that name a cell which is sure to exist.
pub(crate) fn in_bounds(ir: &Ir, memref: Value, subscripts: &[Subscript]) -> bool {
    // A view may claim cells that its buffer lacks.
    if !ir.defining_stmt(memref).is_some_and(|producer| producer.operands().is_empty()) {
        return false;
    }
    let Some(sizes) = MemRef::of(ir, memref).and_then(MemRef::sizes) else { return false };
    let fits = |(subscript, &size): (&Subscript, &Option<i64>)| match (subscript.as_constant(), size) {
        (Some(index), Some(size)) => (0..size).contains(&index),
        _ => false,
    };
    sizes.len() == subscripts.len() && subscripts.iter().zip(sizes).all(fits)
}

/// Checks that `memref` takes `count` indices.
pub(crate) fn check_rank(lookup: &dyn Lookup, memref: Value, count: usize) -> Result<(), String> {
    let (_, sizes) = MemRef::ranked(lookup, memref)?;
    let rank = sizes.len();
    if rank == count {
        Ok(())
    } else {
        Err(format!("`{}` takes {rank} indices, but is given {count}", lookup.ty(memref)))
    }
}

pub(super) fn lint_alignment(alignment: Option<i64>) -> Result<(), String> {
    match alignment {
        Some(bytes) if bytes <= 0 || bytes.count_ones() != 1 => {
            Err(format!("MLIR needs an alignment to be a power of two, which {bytes} is not"))
        }
        _ => Ok(()),
    }
}

/// Reads one cell.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$memref[$indices] attr-dict : type($memref)", implements(Access, traits::Lint))]
#[statement(check_type = |this, lookup| check_rank(lookup, this.memref, this.indices.len()))]
#[statement(meaning = |window: Option<Window>, Variadic(at): Variadic<Option<Int>>| {
    Window::defined(window)?.read(&numbers(&at)?)
})]
pub struct Load {
    /// The buffer.
    #[operand(T: MemRef, reads)]
    pub memref: Value,
    /// One index for each dimension.
    #[operand(= Type::INDEX)]
    pub indices: Vec<Value>,
    /// What the cell holds.
    #[result(= MemRef::element_of(T), loaded)]
    pub result: Value,
    /// A hint that the cell will not be used again soon.
    #[attribute(default)]
    pub nontemporal: bool,
    /// What its address is a multiple of, in bytes.
    #[attribute(no_parameter)]
    pub alignment: Option<i64>,
}

/// Writes one cell.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$value, $memref[$indices] attr-dict : type($memref)", implements(Access, traits::Lint))]
#[statement(check_type = |this, lookup| check_rank(lookup, this.memref, this.indices.len()))]
#[statement(meaning = |value: Option<Datum>, window: Option<Window>, Variadic(at): Variadic<Option<Int>>| {
    Window::defined(window)?.write(&numbers(&at)?, value)
})]
pub struct Store {
    /// What the cell is to hold.
    #[operand(= MemRef::element_of(T), stored)]
    pub value: Value,
    /// The buffer.
    #[operand(T: MemRef, writes)]
    pub memref: Value,
    /// One index for each dimension.
    #[operand(= Type::INDEX)]
    pub indices: Vec<Value>,
    /// A hint that the cell will not be used again soon.
    #[attribute(default)]
    pub nontemporal: bool,
    /// What its address is a multiple of, in bytes.
    #[attribute(no_parameter)]
    pub alignment: Option<i64>,
}

macro_rules! access {
    ($($name:ident),*) => {$(
        impl traits::Lint for $name {
            fn lint(&self, _: StmtRef<'_>) -> Result<(), String> {
                lint_alignment(self.alignment)
            }
        }

        impl Access for $name {
            fn subscripts(&self, ir: &Ir) -> Vec<Subscript> {
                let subscripts = self.indices.iter().map(|&index| subscript(ir, index)).collect();
                subscripts_in(ir, self.memref, subscripts, Attr::Unit, &self.indices)
            }

            fn is_in_bounds(&self, ir: &Ir) -> bool {
                in_bounds(ir, self.memref, &self.subscripts(ir))
            }
        }
    )*};
}

access!(Load, Store);

/// Copies every cell to a buffer of the same sizes.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$source, $target attr-dict : type($source) to type($target)")]
#[statement(check_type = Self::check_type, meaning = Self::meaning)]
pub struct Copy {
    /// What is read.
    #[operand(MemRef, reads)]
    pub source: Value,
    /// What is written.
    #[operand(MemRef, writes)]
    pub target: Value,
}

impl Copy {
    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let Some((from, to)) = MemRef::of(lookup, self.source).zip(MemRef::of(lookup, self.target)) else {
            return Ok(());
        };
        let fits =
            from.element() == to.element() && from.sizes().zip(to.sizes()).is_none_or(|(from, to)| agree(from, to));
        if fits { Ok(()) } else { Err("its buffers differ in element or shape".into()) }
    }

    fn meaning(source: Option<Window>, target: Option<Window>) -> Result<(), Fault> {
        let source = Window::defined(source)?;
        let target = Window::defined(target)?;
        if source.sizes != target.sizes {
            return Err(Fault::undefined(format!("a copy from the sizes {:?} to {:?}", source.sizes, target.sizes)));
        }
        for (from, to) in source.addresses()?.zip(target.addresses()?) {
            target.buffer.write(to, source.buffer.read(from)?)?;
        }
        Ok(())
    }
}

static LOAD: Rewrites<Load> = Rewrites::new(&[Rewrite::new("of_cast", |_, ir| look_through_casts(ir, 0))]);
static STORE: Rewrites<Store> = Rewrites::new(&[Rewrite::new("of_cast", |_, ir| look_through_casts(ir, 1))]);
static COPY: Rewrites<Copy> = Rewrites::new(&[
    // A copy to itself, or of no cells, does nothing.
    Rewrite::new("needless", |copy, ir| {
        let is_empty = |value| MemRef::ranked(&**ir, value).is_ok_and(|(_, sizes)| sizes.contains(&Some(0)));
        if copy.source == copy.target || is_empty(copy.source) || is_empty(copy.target) {
            ir.replace_with_values(&[])
        } else {
            Ok(())
        }
    }),
    Rewrite::new("of_cast", |copy, ir| {
        let sizes = |value| MemRef::of(&**ir, value)?.sizes();
        // Either cast may be the first to go.
        let with_and_without_cast = |value| [sizes(value), sizes(cast_source(ir, value).unwrap_or(value))];
        let sources = with_and_without_cast(copy.source);
        let targets = with_and_without_cast(copy.target);
        // Sizes that contradict each other are undefined when it runs, but would be invalid in its types.
        if sources.iter().flatten().all(|from| targets.iter().flatten().all(|to| agree(from, to))) {
            look_through_casts(ir, 0)
        } else {
            Ok(())
        }
    }),
]);

pub(super) static RULES: RuleSet = RuleSet::new("memref.access", &[&LOAD, &STORE, &COPY]);
