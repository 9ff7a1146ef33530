//! Numbers the values and blocks of one IR, in the order of the text.

use crate::entity::{BlockId, IdVec, ValueId};
use crate::{Block, Definition, Ir, StmtRef, Value};

const UNNAMED: u32 = u32::MAX;
/// Marks the number of an entry block's argument, which is written `%argN`.
const ARGUMENT: u32 = 1 << 31;

/// Appends a number without going through `fmt`, which is slow for the millions of names in a large file.
#[inline]
pub(super) fn push_number(out: &mut String, number: u32) {
    match number {
        // A call to copy a digit or two costs more than working them out.
        ..10 => out.push(char::from(b'0' + number as u8 % 10)),
        10..100 => out.extend([number / 10, number].map(|digit| char::from(b'0' + (digit % 10) as u8))),
        _ => out.push_str(itoa::Buffer::new().format(number)),
    }
}

/// The next number of a value and of an argument. A nested IR goes on from its parent's, since MLIR does not let it
/// define a name again.
#[derive(Clone, Copy, Default)]
pub(in crate::text) struct Counters {
    value: u32,
    argument: u32,
}

pub(in crate::text) struct Names<'a> {
    pub ir: &'a Ir,
    pub counters: Counters,
    /// The results of one statement share a number.
    values: IdVec<ValueId, u32>,
    blocks: IdVec<BlockId, u32>,
}

impl<'a> Names<'a> {
    pub fn new(ir: &'a Ir, counters: Counters) -> Self {
        let (values, blocks) =
            (IdVec::filled(ir.value_capacity(), UNNAMED), IdVec::filled(ir.block_capacity(), UNNAMED));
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
        let ir = self.ir;
        let mut pending = vec![Pending::Stmt(stmt)];
        while let Some(next) = pending.pop() {
            match next {
                Pending::Block(block) => {
                    let is_entry = self.blocks[block.id] == 0;
                    for argument in ir.arguments(block) {
                        let counter = if is_entry { &mut self.counters.argument } else { &mut self.counters.value };
                        self.values[argument.id] = *counter | if is_entry { ARGUMENT } else { 0 };
                        *counter += 1;
                    }
                    pending.extend(ir.first_stmt(block).map(Pending::Stmt));
                }
                Pending::Stmt(mut current) => {
                    let next = loop {
                        current.results().for_each(|result| self.values[result.id] = self.counters.value);
                        self.counters.value += u32::from(!current.results().is_empty());
                        match current.next().filter(|_| current != stmt) {
                            Some(next) if !current.has_structure() => current = next,
                            next => break next,
                        }
                    };
                    pending.extend(next.map(Pending::Stmt));
                    if current.has_structure() && std::ptr::eq(current.body(), ir) {
                        let base = pending.len();
                        for (number, block) in current.regions().flat_map(|region| (0..).zip(ir.blocks(region))) {
                            self.blocks[block.id] = number;
                            pending.push(Pending::Block(block));
                        }
                        pending[base..].reverse();
                    }
                }
            }
        }
    }

    /// Writes the name that `value` shares with the other results of its statement.
    #[inline]
    pub fn push_group(&self, out: &mut String, value: Value) {
        match self.values.get(value.id).filter(|_| self.ir.has_value(value)) {
            None | Some(&UNNAMED) => out.push_str("%<missing>"),
            Some(&number) => {
                out.push('%');
                if number & ARGUMENT != 0 {
                    out.push_str("arg");
                }
                push_number(out, number & !ARGUMENT);
            }
        }
    }

    #[inline]
    pub fn push_value(&self, out: &mut String, value: Value) {
        self.push_group(out, value);
        let number = |index: usize| self.values.entries().get(index).filter(|&&number| number != UNNAMED);
        let index = value.index();
        let has_sibling = number(index).is_some()
            && (number(index) == number(index.wrapping_sub(1)) || number(index) == number(index + 1));
        if has_sibling && let Definition::Result(_, position) = self.ir.definition(value) {
            out.push('#');
            push_number(out, position as u32);
        }
    }

    pub fn push_block(&self, out: &mut String, block: Block) {
        match self.blocks.get(block.id) {
            None | Some(&UNNAMED) => out.push_str("^<missing>"),
            Some(&number) => {
                out.push_str("^bb");
                push_number(out, number);
            }
        }
    }
}

enum Pending<'a> {
    Block(Block),
    /// This statement, then those after it.
    Stmt(StmtRef<'a>),
}
