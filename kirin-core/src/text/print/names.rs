//! Numbers the values and blocks of each IR, in the order of the text.

use super::output::Output;
use crate::entity::{BlockId, IdVec, ValueId};
use crate::{Block, Definition, Ir, StmtRef, Value};

const UNNAMED: u32 = u32::MAX;
/// Marks the number of an entry block's argument, which is written `%argN`.
const ARGUMENT: u32 = 1 << 31;
/// Marks the number that several results share. Each is written `%N#position`.
const SHARED: u32 = 1 << 30;

/// The next number of a value and of an argument. A nested IR goes on from its parent's, since MLIR does not let it
/// define a name again.
#[derive(Clone, Copy, Default)]
pub(super) struct Counters {
    value: u32,
    argument: u32,
}

/// The names of one IR.
pub(super) struct Names<'a> {
    pub ir: &'a Ir,
    pub counters: Counters,
    /// A deleted value is never named.
    values: IdVec<ValueId, u32>,
    blocks: IdVec<BlockId, u32>,
}

/// What is still to be numbered.
enum Pending<'a> {
    /// This block, then those after it in its region.
    Blocks { first: Block, number: u32 },
    /// This statement, then those after it in its block.
    Stmts(StmtRef<'a>),
}

impl<'a> Names<'a> {
    pub fn new(ir: &'a Ir, counters: Counters) -> Self {
        let values = IdVec::filled(ir.value_capacity(), UNNAMED);
        let blocks = IdVec::filled(ir.block_capacity(), UNNAMED);
        let mut names = Self { ir, counters, values, blocks };
        names.number(ir.root());
        names
    }

    /// No names, for writing a closed statement of `ir`.
    pub fn none(ir: &'a Ir, counters: Counters) -> Self {
        Self { ir, counters, values: IdVec::default(), blocks: IdVec::default() }
    }

    /// Numbers the results of `stmt`, and what is inside it.
    pub fn number(&mut self, stmt: StmtRef<'a>) {
        let mut pending = Vec::new();
        self.number_results(stmt);
        self.push_regions(stmt, &mut pending);
        while let Some(next) = pending.pop() {
            let first_stmt = match next {
                Pending::Stmts(first) => Some(first),
                Pending::Blocks { first, number } => {
                    self.number_block(first, number);
                    if let Some(next) = self.ir.next_block(first) {
                        pending.push(Pending::Blocks { first: next, number: number + 1 });
                    }
                    self.ir.first_stmt(first)
                }
            };
            self.number_until_regions(first_stmt, &mut pending);
        }
    }

    /// Numbers statements from `next` on. At one with regions, it leaves those and the rest of the block pending.
    #[inline]
    fn number_until_regions(&mut self, mut next: Option<StmtRef<'a>>, pending: &mut Vec<Pending<'a>>) {
        while let Some(stmt) = next {
            next = stmt.next();
            self.number_results(stmt);
            if stmt.has_structure() && stmt.regions().len() > 0 {
                if let Some(rest) = next {
                    pending.push(Pending::Stmts(rest));
                }
                self.push_regions(stmt, pending);
                return;
            }
        }
    }

    fn push_regions(&self, stmt: StmtRef<'a>, pending: &mut Vec<Pending<'a>>) {
        for region in stmt.own_regions().rev() {
            if let Some(first) = self.ir.entry_block(region) {
                pending.push(Pending::Blocks { first, number: 0 });
            }
        }
    }

    #[inline]
    fn number_results(&mut self, stmt: StmtRef<'a>) {
        let results = stmt.result_ids();
        let number = match results.len() {
            0 => return,
            1 => self.counters.value,
            _ => self.counters.value | SHARED,
        };
        for result in results {
            self.values[result] = number;
        }
        self.counters.value += 1;
    }

    #[inline]
    fn number_block(&mut self, block: Block, number: u32) {
        self.blocks[block.id] = number;
        for &argument in self.ir.arguments(block).ids() {
            if number == 0 {
                self.values[argument] = self.counters.argument | ARGUMENT;
                self.counters.argument += 1;
            } else {
                self.values[argument] = self.counters.value;
                self.counters.value += 1;
            }
        }
    }

    /// Writes the name that `value` shares with the other results of its statement.
    #[inline(always)]
    pub fn push_group(&self, out: &mut Output, value: ValueId) {
        match self.values.get(value) {
            Some(&number) if number & ARGUMENT == 0 => {
                out.push_str("%");
                out.push_number((number & !SHARED).into());
            }
            _ => self.push_marked_value(out, value),
        }
    }

    #[inline(always)]
    pub fn push_value(&self, out: &mut Output, value: ValueId) {
        match self.values.get(value) {
            Some(&number) if number < SHARED => {
                out.push_str("%");
                out.push_number(number.into());
            }
            _ => self.push_marked_value(out, value),
        }
    }

    /// Writes a name that is more than a number.
    #[inline(never)]
    fn push_marked_value(&self, out: &mut Output, value: ValueId) {
        match self.values.get(value) {
            None | Some(&UNNAMED) => out.push_str("%<missing>"),
            Some(&number) if number & ARGUMENT != 0 => {
                out.push_str("%arg");
                out.push_number((number & !ARGUMENT).into());
            }
            Some(&number) => {
                out.push_str("%");
                out.push_number((number & !SHARED).into());
                if let Definition::Result(_, position) = self.ir.definition(Value::from_raw(self.ir.owner(), value)) {
                    out.push_str("#");
                    out.push_number(position as u64);
                }
            }
        }
    }

    #[inline]
    pub fn push_block(&self, out: &mut Output, block: BlockId) {
        match self.blocks.get(block) {
            None | Some(&UNNAMED) => out.push_str("^<missing>"),
            Some(&number) => {
                out.push_str("^bb");
                out.push_number(number.into());
            }
        }
    }
}

/// The names of each IR that is being written.
pub(super) struct Scopes<'a> {
    pub innermost: Names<'a>,
    /// Those around it, outermost first.
    outer: Vec<Names<'a>>,
}

impl<'a> Scopes<'a> {
    pub fn new(names: Names<'a>) -> Self {
        Self { innermost: names, outer: Vec::new() }
    }

    #[inline(never)]
    pub fn enter(&mut self, ir: &'a Ir) {
        let names = Names::new(ir, self.innermost.counters);
        self.outer.push(std::mem::replace(&mut self.innermost, names));
    }

    #[inline(never)]
    pub fn leave(&mut self) {
        self.innermost = self.outer.pop().expect("only a scope that was entered is left");
    }

    /// The names of the IR with this stamp.
    #[inline(always)]
    pub fn find(&self, owner: u32) -> Option<&Names<'a>> {
        if self.innermost.ir.owner() == owner { Some(&self.innermost) } else { self.find_outer(owner) }
    }

    #[cold]
    fn find_outer(&self, owner: u32) -> Option<&Names<'a>> {
        self.outer.iter().rfind(|names| names.ir.owner() == owner)
    }

    /// The IR with this stamp. If there is none, it is one that refuses the handle.
    #[inline]
    pub fn ir(&self, owner: u32) -> &'a Ir {
        self.find(owner).unwrap_or(&self.innermost).ir
    }
}
