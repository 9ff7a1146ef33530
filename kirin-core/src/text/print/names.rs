//! Numbers the values and blocks of each IR, in the order of the text.

use super::output::{Output, Word};
use crate::entity::{BlockId, IdVec, ValueId};
use crate::{Block, Definition, Ir, StmtRef, Type, Value};

const UNNAMED: u32 = u32::MAX;
/// Marks the number of an entry block's argument, which is written `%argN`.
const ARGUMENT: u32 = 1 << 31;
/// Marks the number that several results share. Each is written `%N#position`.
const SHARED: u32 = 1 << 30;

const VALUE_PREFIX: Word = Word::new("%").unwrap();
const ARGUMENT_PREFIX: Word = Word::new("%arg").unwrap();

/// The text of a scalar type, if it is short. Otherwise the word is empty.
fn type_word(ty: &Type) -> Word {
    const INTEGER: Word = Word::new("i").unwrap();
    let word = match (ty.int_width(), ty.float_format()) {
        (Some(width), _) if ty.is_signless_int() => INTEGER.and_number(width),
        (Some(_), _) if ty.is_index() => const { Word::new("index") },
        (_, Some(format)) => Word::new(format.name()),
        _ => None,
    };
    word.unwrap_or(Word::empty(0))
}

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
    /// The text of each name. Where that is more than a short number, the word is empty and carries the number with its
    /// marks. A deleted value is never named.
    values: IdVec<ValueId, Word>,
    /// The text of each type, by its id.
    types: Vec<Word>,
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
        let values = IdVec::filled(ir.value_capacity(), Word::empty(UNNAMED));
        let blocks = IdVec::filled(ir.block_capacity(), UNNAMED);
        let mut names = Self { ir, counters, values, types: ir.types().map(type_word).collect(), blocks };
        names.number(ir.root());
        names
    }

    /// No names, for writing a closed statement of `ir`.
    pub fn none(ir: &'a Ir, counters: Counters) -> Self {
        Self { ir, counters, values: IdVec::default(), types: Vec::new(), blocks: IdVec::default() }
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
            if stmt.has_structure() && stmt.has_regions() {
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

    #[inline(always)]
    fn number_results(&mut self, stmt: StmtRef<'a>) {
        let results = stmt.result_ids();
        let Some(first) = results.get(0) else { return };
        if results.len() == 1 {
            self.number_value(first);
            return;
        }
        for result in results {
            self.values[result] = Word::empty(self.counters.value | SHARED);
        }
        self.counters.value += 1;
    }

    #[inline(always)]
    fn number_value(&mut self, value: ValueId) {
        let number = self.counters.value;
        self.counters.value += 1;
        self.values[value] = VALUE_PREFIX.and_number(number).unwrap_or(Word::empty(number));
    }

    #[inline]
    fn number_block(&mut self, block: Block, number: u32) {
        self.blocks[block.id] = number;
        for &argument in self.ir.arguments(block).ids() {
            if number == 0 {
                let position = self.counters.argument;
                self.values[argument] =
                    ARGUMENT_PREFIX.and_number(position).unwrap_or(Word::empty(position | ARGUMENT));
                self.counters.argument += 1;
            } else {
                self.number_value(argument);
            }
        }
    }

    /// The name of `value`, unless it must be written by [`Names::push_long_name`].
    #[inline(always)]
    pub fn value_word(&self, value: ValueId) -> Option<Word> {
        let &word = self.values.get(value)?;
        if word.len() > 0 { Some(word) } else { None }
    }

    /// The text of the type of `value`, if it is alive and that is short.
    #[inline(always)]
    pub fn type_word(&self, value: ValueId) -> Option<Word> {
        let &word = self.types.get(self.ir.live_type_id(value)? as usize)?;
        if word.len() > 0 { Some(word) } else { None }
    }

    /// Writes a name that is no word, without the position of a result among those of its statement. Tells whether it
    /// has one.
    #[inline(never)]
    pub fn push_long_group(&self, out: &mut Output, value: ValueId) -> bool {
        let number = self.values.get(value).map_or(UNNAMED, |word| word.carried());
        if number == UNNAMED {
            out.push_str("%<missing>");
            return false;
        }
        out.push_str(if number & ARGUMENT != 0 { "%arg" } else { "%" });
        out.push_number((number & !(ARGUMENT | SHARED)).into());
        number & SHARED != 0
    }

    /// Writes a name that is no word.
    #[inline(never)]
    pub fn push_long_name(&self, out: &mut Output, value: ValueId) {
        if self.push_long_group(out, value)
            && let Definition::Result(_, position) = self.ir.definition(Value::from_raw(self.ir.owner(), value))
        {
            out.push_str("#");
            out.push_number(position as u64);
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
