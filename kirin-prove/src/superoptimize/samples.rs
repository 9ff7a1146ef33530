//! Inputs of a slice that tell wrong answers from right ones, with the value of each node on each.

use fastrand::Rng;
use kirin_core::__prover::trace;
use kirin_core::{Datum, Int, SIGNED, UNSIGNED};
use rustc_hash::FxHashMap;

use super::constants::telling_number;
use super::operation::{Operation, width};
use super::slice::{Node, Slice, Term};

/// How many inputs are drawn, and how many of those are kept.
const DRAWN: u64 = 256;
const KEPT: usize = 24;
/// On how many of them each bit is flipped, to see whether it matters.
const FLIPPED: usize = 6;

/// The bits of an integer, or the number of one that is wider than a word. `None` is poison.
pub type Cell = Option<u64>;

/// Runs operations on cells, and counts that as work.
#[derive(Default)]
pub struct Machine {
    pub work: u64,
    registers: Vec<Datum>,
    wide: Vec<Int>,
    wide_numbers: FxHashMap<Int, u64>,
}

/// What an operation on an integer that is wider than a word counts as.
const WIDE_WORK: u64 = 12;

impl Machine {
    #[inline]
    pub fn bits(&mut self, int: &Int) -> u64 {
        if let Some((_, bits)) = trace::word_of(int) {
            return bits;
        }
        self.work += WIDE_WORK;
        *self.wide_numbers.entry(int.clone()).or_insert_with(|| {
            self.wide.push(int.clone());
            self.wide.len() as u64 - 1
        })
    }

    #[inline]
    pub fn int(&self, width: u32, bits: u64) -> Int {
        if width <= 64 { trace::from_word(width, bits) } else { self.wide[bits as usize].clone() }
    }

    /// It is `None` on a fault. `operands` come with their widths.
    #[inline]
    pub fn apply(
        &mut self,
        operation: &Operation,
        operands: impl ExactSizeIterator<Item = (u32, Cell)>,
    ) -> Option<Cell> {
        let count = operands.len();
        if self.registers.len() <= count {
            self.registers.resize(count + 1, Datum::Poison);
        }
        for (position, (width, cell)) in operands.enumerate() {
            self.registers[position] = cell.map(|bits| self.int(width, bits)).into();
        }
        self.work += 1;
        operation.meaning.evaluate(&mut self.registers, &operation.placement, None).ok()?;
        match std::mem::take(&mut self.registers[count]) {
            Datum::Int(int) => Some(Some(self.bits(&int))),
            Datum::Poison => Some(None),
            _ => None,
        }
    }
}

/// The value of each node on one input, on which the slice is defined.
pub type Row = Vec<Cell>;

pub struct Samples<'a> {
    slice: &'a Slice,
    /// By node.
    pub widths: Vec<u32>,
    /// The nodes that are inputs.
    pub inputs: Vec<usize>,
    pub rows: Vec<Row>,
    /// The inputs whose values have been seen to matter, as a set of nodes.
    pub needed: u64,
    /// For each input, the bits that have.
    pub demanded: Vec<Int>,
}

impl<'a> Samples<'a> {
    pub fn new(slice: &'a Slice, machine: &mut Machine) -> Self {
        let widths: Vec<u32> = slice.nodes.iter().map(|node| width(node.ty()).unwrap_or(1)).collect();
        let inputs: Vec<usize> =
            (0..slice.nodes.len()).filter(|&index| matches!(slice.nodes[index], Node::Input(..))).collect();
        let demanded = inputs.iter().map(|&input| Int::zero(widths[input])).collect();
        let mut samples = Self { slice, widths, inputs, rows: Vec::new(), needed: 0, demanded };
        let drawn = samples.draw_rows(machine);
        samples.rows = samples.most_telling(drawn);
        for row in samples.rows.clone().iter().take(FLIPPED) {
            samples.flip_bits(row, machine);
        }
        samples.find_thresholds(machine);
        samples
    }

    /// Distinct rows on which the result is not poison.
    fn draw_rows(&self, machine: &mut Machine) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut random = Rng::with_seed(0);
        for _ in 0..DRAWN {
            if let Some(row) = self.evaluate(&self.draw(&mut random), machine)
                && row[self.slice.root()].is_some()
                && !rows.contains(&row)
            {
                rows.push(row);
            }
        }
        rows
    }

    /// A rare result tells most, so each result gets one row before any gets two. So does each outcome of the slice's
    /// conditions.
    fn most_telling(&self, rows: Vec<Row>) -> Vec<Row> {
        let root = self.slice.root();
        let mut counts = FxHashMap::<(Cell, Vec<Cell>), usize>::default();
        let mut ranked = Vec::new();
        for row in rows {
            let conditions = (0..row.len()).filter(|&node| self.widths[node] == 1).map(|node| row[node]).collect();
            // The results that are told apart are 0, 1, and any other.
            let class = if self.widths[root] == 1 { None } else { row[root].map(|bits| bits.min(2)) };
            let count = counts.entry((class, conditions)).or_default();
            *count += 1;
            ranked.push((*count, row));
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().take(KEPT).map(|(_, row)| row).collect()
    }

    /// Inputs that the facts are likely to allow.
    fn draw(&self, random: &mut Rng) -> Vec<Datum> {
        let constants: Vec<Int> = self.slice.constants().cloned().collect();
        let mut drawn: Vec<Int> = Vec::new();
        for &input in &self.inputs {
            let int = telling_number(random, self.widths[input], &constants, &drawn);
            let Node::Input(_, facts) = &self.slice.nodes[input] else { continue };
            let int = int & !&facts.zeros | &facts.ones;
            let [least, most] = &facts.bounds[usize::from(SIGNED)];
            let span = most - least + int.like(1);
            drawn.push(match int.div_rem(&span, UNSIGNED) {
                Some((_, offset)) if !facts.allow(&int) => least + offset,
                _ => int,
            });
        }
        drawn.into_iter().map(Datum::from).collect()
    }

    /// It is `None` if the inputs cannot occur, or the slice faults on them.
    fn evaluate(&self, inputs: &[Datum], machine: &mut Machine) -> Option<Row> {
        let mut inputs = inputs.iter();
        let mut row: Row = Vec::with_capacity(self.slice.nodes.len());
        for node in &self.slice.nodes {
            row.push(match node {
                Node::Input(ty, facts) => match inputs.next()? {
                    given @ Datum::Int(int) if facts.allow(int) && ty.holds(given) => Some(machine.bits(int)),
                    Datum::Int(_) => return None,
                    _ => None,
                },
                Node::Constant(_, int) => Some(machine.bits(int)),
                Node::Apply { operation, operands, .. } => {
                    machine.apply(operation, operands.iter().map(|&operand| (self.widths[operand], row[operand])))?
                }
            });
        }
        Some(row)
    }

    fn inputs_of(&self, row: &Row, machine: &Machine) -> Vec<Datum> {
        self.inputs.iter().map(|&input| row[input].map(|bits| machine.int(self.widths[input], bits)).into()).collect()
    }

    /// `row` with another value for one input, if the slice gives a value there.
    fn varied(&self, row: &Row, position: usize, value: Int, machine: &mut Machine) -> Option<Row> {
        let mut inputs = self.inputs_of(row, machine);
        inputs[position] = value.into();
        self.evaluate(&inputs, machine).filter(|row| row[self.slice.root()].is_some())
    }

    /// Finds the inputs and the bits on which the result depends at `row`.
    fn flip_bits(&mut self, row: &Row, machine: &mut Machine) {
        let root = self.slice.root();
        for (position, input) in self.inputs.clone().into_iter().enumerate() {
            let Some(value) = row[input].map(|bits| machine.int(self.widths[input], bits)) else { continue };
            for place in 0..self.widths[input].min(128) {
                let bit = value.like(1).shift_left(place);
                if self.varied(row, position, &value ^ &bit, machine).is_some_and(|other| other[root] != row[root]) {
                    self.needed |= 1 << input;
                    self.demanded[position] = &self.demanded[position] | bit;
                }
            }
        }
    }

    /// If a condition depends on one input, bisection finds the neighbours between which it changes. Those are its
    /// constants.
    fn find_thresholds(&mut self, machine: &mut Machine) {
        let root = self.slice.root();
        let &[input] = &self.inputs[..] else { return };
        if self.widths[root] != 1 {
            return;
        }
        let value = |row: &Row, machine: &Machine| machine.int(self.widths[input], row[input].unwrap_or_default());
        let mut sorted: Vec<Row> =
            self.rows.iter().filter(|row| row[input].is_some() && row[root].is_some()).cloned().collect();
        sorted.sort_by(|a, b| value(a, machine).cmp_unsigned(&value(b, machine)));
        let pairs = sorted.iter().zip(sorted.iter().cycle().skip(1)).filter(|(low, high)| low[root] != high[root]);
        let mut found = Vec::new();
        for (low, high) in pairs.take(2) {
            let [mut low, mut high] = [low.clone(), high.clone()];
            loop {
                let half = (value(&high, machine) - value(&low, machine)).shift_right_unsigned(1);
                let middle = value(&low, machine) + &half;
                match self.varied(&low, 0, middle, machine) {
                    Some(middle) if !half.is_zero() && middle[root] == low[root] => low = middle,
                    Some(middle) if !half.is_zero() => high = middle,
                    _ => break,
                }
            }
            found.extend([low, high]);
        }
        for row in found {
            self.add_row(row);
        }
    }

    /// New rows go first, since they are likely to reject the next candidate too.
    fn add_row(&mut self, row: Row) {
        if !self.rows.contains(&row) {
            self.rows.insert(0, row);
        }
    }

    pub fn add_counterexample(&mut self, inputs: &[Datum], machine: &mut Machine) {
        let Some(row) = self.evaluate(inputs, machine) else { return };
        self.add_row(row.clone());
        if row[self.slice.root()].is_some() {
            self.flip_bits(&row, machine);
            self.find_thresholds(machine);
        }
    }

    /// Whether `term` is right on `row`.
    pub fn accepts(&self, term: &Term, row: &Row, machine: &mut Machine) -> bool {
        let wanted = row[self.slice.root()];
        self.value(term, row, machine).is_some_and(|(_, given)| wanted.is_none() || given == wanted)
    }

    fn value(&self, term: &Term, row: &Row, machine: &mut Machine) -> Option<(u32, Cell)> {
        match term {
            &Term::Node(index) => Some((self.widths[index], row[index])),
            Term::Number(_, number) => Some((number.width(), Some(machine.bits(number)))),
            Term::Apply(operation, operands) => {
                let operands =
                    operands.iter().map(|operand| self.value(operand, row, machine)).collect::<Option<Vec<_>>>()?;
                Some((width(operation.result())?, machine.apply(operation, operands.into_iter())?))
            }
        }
    }
}
