//! Runs the transfer functions of one statement on facts that are given for its operands, as the dataflow solver
//! has them.
//!
//! Those facts may hold only at this statement, or only so far. So nothing is remembered beyond it, and of any other
//! value nothing is known but that it is a constant.

use std::any::Any;
use std::cell::{Cell, OnceCell};

use kirin_core::__engine::{Parts, Side, StmtRefInternals};
use kirin_core::{StmtRef, Value};

use super::{Fact, FactSet, FactTables, Facts, IntRange, KnownBits, of_constant};

/// How deeply the facts of the result may ask for each other.
const DEPTH: u32 = 8;

/// For each value, the position at which it was last an operand. It spares a statement with many operands a search
/// for each.
pub(crate) struct OperandPositions(Vec<Cell<u32>>);

impl OperandPositions {
    /// For values with an index below `capacity`.
    pub fn new(capacity: usize) -> Self {
        Self(vec![Cell::new(0); capacity])
    }
}

pub(crate) struct GivenFacts<'a> {
    pub(super) tables: &'a FactTables,
    stmt: StmtRef<'a>,
    parts: &'a Parts<'a>,
    operands: &'a [&'a FactSet],
    positions: &'a OperandPositions,
    /// Those of the result. Each is often made from the other.
    known_bits: OnceCell<KnownBits>,
    range: OnceCell<IntRange>,
    depth: Cell<u32>,
}

impl GivenFacts<'_> {
    /// The facts of the one result of `stmt`, from those of its `operands`.
    #[inline(always)]
    pub fn transfer(
        tables: &FactTables,
        stmt: StmtRef<'_>,
        operands: &[&FactSet],
        positions: &OperandPositions,
    ) -> FactSet {
        debug_assert!(stmt.results().len() == 1 && stmt.operands().len() == operands.len());
        for (position, operand) in stmt.operands().enumerate() {
            positions.0[operand.index()].set(position as u32);
        }
        FactSet::of_result(&GivenFacts {
            tables,
            stmt,
            parts: &stmt.parts(),
            operands,
            positions,
            known_bits: OnceCell::new(),
            range: OnceCell::new(),
            depth: Cell::new(0),
        })
    }

    #[inline(never)]
    pub(super) fn get<F: Fact>(&self, value: Value) -> F {
        if let Some(position) = self.positions.0.get(value.index())
            && self.parts.operands.get(position.get() as usize) == Some(value)
            && let Some(fact) = self.operands[position.get() as usize].get::<F>()
        {
            return fact.clone();
        }
        self.of_other(value)
    }

    #[inline(never)]
    fn of_other<F: Fact>(&self, value: Value) -> F {
        if self.parts.results.get(0) == Some(value) {
            return self.of_result();
        }
        let ir = self.stmt.ir();
        match ir.constant(value) {
            Some(constant) => of_constant(constant),
            None => F::unknown(ir.ty(value).element()),
        }
    }

    #[inline(always)]
    pub(super) fn of_result<F: Fact>(&self) -> F {
        let built_in = (&self.known_bits as &dyn Any).downcast_ref::<OnceCell<F>>();
        let memo = built_in.or((&self.range as &dyn Any).downcast_ref());
        if let Some(fact) = memo.and_then(OnceCell::get) {
            return fact.clone();
        }
        let depth = self.depth.get();
        if depth < DEPTH
            && let Some(table) = self.tables.find::<F>()
            && let Some(transfers) = table.of_kind(self.stmt.kind())
        {
            self.depth.set(depth + 1);
            let fact = transfers.run(self.parts, &Facts::given(self.stmt.ir(), self));
            self.depth.set(depth);
            if let Some(memo) = memo {
                memo.get_or_init(|| fact.clone());
            }
            return fact;
        }
        F::unknown(self.stmt.ir().ty(self.parts.value(Side::Results, 0)).element())
    }
}
