//! Bit-blasting: each term becomes a circuit, with one output for each of its bits.
//!
//! The circuit is an and-inverter graph with `xor` gates too: negation is a flag on a literal, constants are
//! propagated, and equal gates are shared by structural hashing. Each gate is given to the SAT solver as the clauses
//! that tie its output to its inputs (the Tseitin encoding), so the solver's models are exactly the values that the
//! terms can take together.

use std::cell::Cell;
use std::rc::Rc;

use batsat::{Lit, SolverInterface};
use kirin_core::__prover::{FloatPrimitive, Primitive};
use kirin_core::{FloatFormat, Int, UNSIGNED};
use rustc_hash::FxHashMap;

use super::netlist::{Netlist, Step};
use super::{Node, Term, Terms};

/// How many gates with constant inputs can be simplified away in the time that it takes to make one.
const STEPS_PER_GATE: u64 = 64;

/// A bit vector, with one SAT literal for each bit. The lowest bit comes first.
type Word = Vec<Lit>;

/// How many more conflicts the solver may have before it is stopped. They are counted by the clauses that it learns
/// from them.
#[derive(Default)]
pub struct Conflicts {
    pub left: Cell<u64>,
}

impl batsat::Callbacks for Conflicts {
    fn on_new_clause(&mut self, _: &[Lit], _: batsat::ClauseKind) {
        self.left.set(self.left.get().saturating_sub(1));
    }

    fn stop(&self) -> bool {
        self.left.get() == 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    And,
    Xor,
}

struct Division {
    quotient: Word,
    remainder: Word,
}

pub struct Circuit {
    pub solver: batsat::Solver<Conflicts>,
    /// The literal that is always true.
    one: Lit,
    /// The output of each gate, by its kind and its inputs.
    gates: FxHashMap<(Gate, Lit, Lit), Lit>,
    /// The bits of each term that has been built.
    words: FxHashMap<Term, Rc<Word>>,
    /// The symbolic variables among those terms. A model is read from their bits.
    pub unknowns: Vec<(Term, Rc<Word>)>,
    /// By the operation, its format and the width of its first operand.
    netlists: FxHashMap<(FloatPrimitive, FloatFormat, u32), Rc<Netlist>>,
}

fn not(word: &[Lit]) -> Word {
    word.iter().map(|&bit| !bit).collect()
}

/// About how many gates an operation takes, if no bit of its operands is constant.
fn estimated_gates(primitive: Primitive, operand_width: u32) -> u64 {
    let width = u64::from(operand_width.max(primitive.result_width(operand_width)));
    match primitive {
        Primitive::Mul | Primitive::ProductFits(_) | Primitive::CountOnes => 3 * width * width,
        Primitive::Quotient(_) | Primitive::Remainder(_) => 4 * width * width,
        Primitive::ShiftLeft | Primitive::ShiftRight(_) => 3 * width * u64::from(width.max(1).ilog2() + 1),
        _ => 5 * width,
    }
}

impl Circuit {
    pub fn new() -> Self {
        let mut solver = batsat::Solver::new(batsat::SolverOpts::default(), Conflicts::default());
        let one = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![one]);
        Self {
            solver,
            one,
            gates: FxHashMap::default(),
            words: FxHashMap::default(),
            unknowns: Vec::new(),
            netlists: FxHashMap::default(),
        }
    }

    /// The number of gates.
    pub fn size(&self) -> usize {
        self.gates.len()
    }

    /// Builds the bits of `term`, unless that takes more than about `most_gates` new gates.
    pub fn word_within(&mut self, terms: &Terms, term: Term, most_gates: u64) -> Option<Rc<Word>> {
        let size_limit = most_gates.saturating_add(self.size() as u64);
        // Constant bits make no gates, but going through them takes time too.
        let mut steps_left = most_gates.saturating_mul(STEPS_PER_GATE);
        // Operands go first, so that each call of `word` builds one operation, whose cost has been checked.
        let mut pending = vec![term];
        while let Some(&next) = pending.last() {
            if self.words.contains_key(&next) {
                pending.pop();
                continue;
            }
            let waiting = pending.len();
            pending.extend(terms.node(next).operands().into_iter().filter(|operand| !self.words.contains_key(operand)));
            if pending.len() == waiting {
                let gates = self.own_gates(terms, next);
                steps_left = steps_left.checked_sub(gates)?;
                if self.size() as u64 + gates > size_limit {
                    return None;
                }
                self.word(terms, next);
            }
        }
        Some(self.words[&term].clone())
    }

    /// About how many gates the term's own operation takes.
    fn own_gates(&mut self, terms: &Terms, term: Term) -> u64 {
        match terms.node(term) {
            Node::Unknown { .. } | Node::Constant(_) => terms.width(term).into(),
            &Node::Apply(primitive, operand, _) => estimated_gates(primitive, terms.width(operand)),
            Node::Float(primitive, format, operands) => {
                let gates = |step: &Step| match *step {
                    Step::Apply { primitive, operand_width, .. } => estimated_gates(primitive, operand_width),
                    Step::Input(_) | Step::Constant(_) => 0,
                };
                self.netlist(terms, *primitive, *format, operands).steps.iter().map(gates).sum()
            }
        }
    }

    fn netlist(
        &mut self,
        terms: &Terms,
        primitive: FloatPrimitive,
        format: FloatFormat,
        operands: &[Term],
    ) -> Rc<Netlist> {
        let widths: Vec<u32> = operands.iter().map(|&operand| terms.width(operand)).collect();
        let known = self.netlists.entry((primitive, format, widths[0]));
        known.or_insert_with(|| Rc::new(Netlist::new(primitive, format, &widths))).clone()
    }

    /// Builds a copy of `netlist` on the bits of `operands`.
    fn instantiate(&mut self, netlist: &Netlist, operands: &[Term]) -> Word {
        let mut words: Vec<Word> = Vec::with_capacity(netlist.steps.len());
        for step in &netlist.steps {
            words.push(match step {
                Step::Input(position) => self.words[&operands[*position]].to_vec(),
                Step::Constant(value) => self.constant(value),
                &Step::Apply { primitive, operands: [a, b], .. } => self.apply(primitive, &words[a], &words[b]),
            });
        }
        words.pop().unwrap_or_default()
    }

    fn constant(&self, value: &Int) -> Word {
        (0..value.width()).map(|bit| self.bit(value.shift_right_unsigned(bit).resize(1, UNSIGNED).is_one())).collect()
    }

    /// The bits of `term`, however many gates they take.
    pub fn word(&mut self, terms: &Terms, term: Term) -> Rc<Word> {
        let is_built = |circuit: &Self, term| circuit.words.contains_key(&term);
        terms.postorder(term, self, is_built, |circuit, term| circuit.build(terms, term));
        self.words[&term].clone()
    }

    /// Builds the bits of a term whose operands have theirs.
    fn build(&mut self, terms: &Terms, term: Term) {
        let word = Rc::new(match terms.node(term) {
            Node::Unknown { width, .. } => (0..*width).map(|_| self.fresh()).collect(),
            Node::Constant(value) => self.constant(value),
            Node::Float(primitive, format, operands) => {
                let netlist = self.netlist(terms, *primitive, *format, operands);
                self.instantiate(&netlist, operands)
            }
            &Node::Apply(primitive, a, b) => self.apply(primitive, &self.words[&a].clone(), &self.words[&b].clone()),
        });
        if matches!(terms.node(term), Node::Unknown { .. }) {
            self.unknowns.push((term, word.clone()));
        }
        self.words.insert(term, word);
    }

    fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn bit(&self, is_set: bool) -> Lit {
        if is_set { self.one } else { !self.one }
    }

    /// The output of a gate, shared if there is one already. `and` and `xor` simplify before they call this.
    fn gate(&mut self, kind: Gate, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if let Some(&known) = self.gates.get(&(kind, a, b)) {
            return known;
        }
        let out = self.fresh();
        let clauses = match kind {
            Gate::Xor => vec![vec![!a, !b, !out], vec![a, b, !out], vec![a, !b, out], vec![!a, b, out]],
            Gate::And => vec![vec![a, !out], vec![b, !out], vec![!a, !b, out]],
        };
        for mut clause in clauses {
            self.solver.add_clause_reuse(&mut clause);
        }
        self.gates.insert((kind, a, b), out);
        out
    }

    fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let zero = !self.one;
        if a == zero || b == zero || a == !b {
            zero
        } else if a == self.one || a == b {
            b
        } else if b == self.one {
            a
        } else {
            self.gate(Gate::And, a, b)
        }
    }

    fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        // Negations move to the output, so that one gate serves all four polarities.
        let p = Lit::new(a.var(), true);
        let q = Lit::new(b.var(), true);
        let plain = if p == q {
            !self.one
        } else if p == self.one {
            !q
        } else if q == self.one {
            !p
        } else {
            self.gate(Gate::Xor, p, q)
        };
        let is_negated = (a != p) ^ (b != q);
        if is_negated { !plain } else { plain }
    }

    /// `a` if `condition` holds, otherwise `b`.
    fn mux(&mut self, condition: Lit, a: Lit, b: Lit) -> Lit {
        if a == b {
            return a;
        }
        let first = self.and(condition, a);
        let second = self.and(!condition, b);
        self.or(first, second)
    }

    /// Applies `gate` bit by bit, up to the end of the shorter word.
    fn zip(&mut self, a: &[Lit], b: &[Lit], mut gate: impl FnMut(&mut Self, Lit, Lit) -> Lit) -> Word {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    fn select(&mut self, condition: Lit, a: &[Lit], b: &[Lit]) -> Word {
        self.zip(a, b, |circuit, a, b| circuit.mux(condition, a, b))
    }

    fn any(&mut self, word: &[Lit]) -> Lit {
        word.iter().fold(!self.one, |any, &bit| self.or(any, bit))
    }

    /// A ripple-carry adder: the sum, as wide as the shorter operand, and the carry out of it.
    fn add_with_carry_out(&mut self, a: &[Lit], b: &[Lit], mut carry: Lit) -> (Word, Lit) {
        let sum = self.zip(a, b, |circuit, a, b| {
            let differ = circuit.xor(a, b);
            let sum = circuit.xor(differ, carry);
            let both = circuit.and(a, b);
            let passed = circuit.and(differ, carry);
            carry = circuit.or(both, passed);
            sum
        });
        (sum, carry)
    }

    fn add(&mut self, a: &[Lit], b: &[Lit], carry_in: Lit) -> Word {
        let (sum, _) = self.add_with_carry_out(a, b, carry_in);
        sum
    }

    fn less(&mut self, a: &[Lit], b: &[Lit], is_signed: bool) -> Lit {
        // The highest bit that differs decides: the word with a 0 there is less, or with a 1 if it is the sign bit.
        let mut is_less = !self.one;
        for (place, (&p, &q)) in a.iter().zip(b).enumerate() {
            let differ = self.xor(p, q);
            let is_sign_bit = is_signed && place + 1 == a.len();
            is_less = self.mux(differ, if is_sign_bit { p } else { q }, is_less);
        }
        is_less
    }

    /// The bit that extends `word`: its highest if it is signed, otherwise 0.
    fn sign(&self, word: &[Lit], is_signed: bool) -> Lit {
        match word.last() {
            Some(&top) if is_signed => top,
            _ => !self.one,
        }
    }

    fn resize(&self, word: &[Lit], width: usize, is_signed: bool) -> Word {
        word.iter().copied().chain(std::iter::repeat(self.sign(word, is_signed))).take(width).collect()
    }

    fn negate_if(&mut self, condition: Lit, word: &[Lit]) -> Word {
        let flipped: Word = word.iter().map(|&bit| self.xor(bit, condition)).collect();
        self.add(&flipped, &vec![!self.one; word.len()], condition)
    }

    /// A shift-and-add multiplier, which keeps the low half.
    fn multiply(&mut self, a: &[Lit], b: &[Lit]) -> Word {
        let mut product = vec![!self.one; a.len()];
        for (place, &bit) in b.iter().enumerate() {
            let row: Word = a[..a.len() - place].iter().map(|&own| self.and(own, bit)).collect();
            let upper = self.add(&product[place..], &row, !self.one);
            product[place..].copy_from_slice(&upper);
        }
        product
    }

    /// Whether `a * b` does not overflow, without a multiplier of twice the width.
    ///
    /// Let the magnitudes have `n` bits. If bit `i` of one and bit `j` of the other are set and `i + j >= n`, the
    /// product overflows. Otherwise a multiplier that is one bit wider than the operands shows whether it does.
    fn product_fits(&mut self, a: &[Lit], b: &[Lit], is_signed: bool) -> Lit {
        let width = a.len();
        let p = self.magnitude_bits(a, is_signed);
        let q = self.magnitude_bits(b, is_signed);
        // Whether `q` has a bit set at `n - place` or above.
        let mut is_high = !self.one;
        let mut overflows = !self.one;
        for place in 1..p.len() {
            is_high = self.or(is_high, q[p.len() - place]);
            let both = self.and(is_high, p[place]);
            overflows = self.or(overflows, both);
        }
        let product = self.multiply(&self.resize(a, width + 1, is_signed), &self.resize(b, width + 1, is_signed));
        let spills = self.xor(product[width], self.sign(&product[..width], is_signed));
        !self.or(overflows, spills)
    }

    /// The bits below the sign, inverted if it is set. For a negative number that is its magnitude less one.
    fn magnitude_bits(&mut self, word: &[Lit], is_signed: bool) -> Word {
        let sign = self.sign(word, is_signed);
        word[..word.len() - usize::from(is_signed)].iter().map(|&bit| self.xor(bit, sign)).collect()
    }

    /// Restoring division of the magnitudes. A zero divisor gives 0 and `a`.
    fn divide(&mut self, a: &[Lit], b: &[Lit], is_signed: bool) -> Division {
        let a_sign = self.sign(a, is_signed);
        let b_sign = self.sign(b, is_signed);
        let is_defined = self.any(b);
        let a = self.negate_if(a_sign, a);
        let b = self.negate_if(b_sign, b);
        let mut quotient = Vec::new();
        let mut rest = Vec::new();
        for &bit in a.iter().rev() {
            rest.insert(0, bit);
            // `rest` grows by a bit each step, so only that many bits of `b` are subtracted. The others must be 0.
            let (difference, has_no_borrow) = self.add_with_carry_out(&rest, &not(&b), self.one);
            let has_higher_bits = self.any(&b[rest.len()..]);
            let fits = self.and(has_no_borrow, !has_higher_bits);
            rest = self.select(fits, &difference, &rest);
            quotient.insert(0, self.and(fits, is_defined));
        }
        let is_negative = self.xor(a_sign, b_sign);
        Division { quotient: self.negate_if(is_negative, &quotient), remainder: self.negate_if(a_sign, &rest) }
    }

    /// A barrel shifter: one stage for each low bit of `amount`, and one for all the amounts that shift everything out.
    fn shift_right(&mut self, word: &[Lit], amount: &[Lit], fill: Lit) -> Word {
        let stages = amount.len().min(word.len().next_power_of_two().trailing_zeros() as usize);
        let is_far = self.any(&amount[stages..]);
        let distances = (0..stages).map(|stage| (amount[stage], 1 << stage)).chain([(is_far, word.len())]);
        let mut word = word.to_vec();
        for (condition, distance) in distances {
            let moved: Word =
                (0..word.len()).map(|place| word.get(place + distance).copied().unwrap_or(fill)).collect();
            word = self.select(condition, &moved, &word);
        }
        word
    }

    /// The circuit for one operation. A unary one ignores `b`.
    fn apply(&mut self, primitive: Primitive, a: &[Lit], b: &[Lit]) -> Word {
        let zero = !self.one;
        let reversed = |word: &[Lit]| -> Word { word.iter().rev().copied().collect() };
        match primitive {
            Primitive::Add => self.add(a, b, zero),
            Primitive::Sub => self.add(a, &not(b), self.one),
            Primitive::Mul => self.multiply(a, b),
            Primitive::And => self.zip(a, b, Self::and),
            Primitive::Or => self.zip(a, b, Self::or),
            Primitive::Xor => self.zip(a, b, Self::xor),
            Primitive::ShiftLeft => reversed(&self.shift_right(&reversed(a), b, zero)),
            Primitive::ShiftRight(is_signed) => self.shift_right(a, b, self.sign(a, is_signed)),
            Primitive::Quotient(is_signed) => self.divide(a, b, is_signed).quotient,
            Primitive::Remainder(is_signed) => self.divide(a, b, is_signed).remainder,
            Primitive::Lesser(is_signed) | Primitive::Greater(is_signed) => {
                let is_less = self.less(a, b, is_signed);
                self.select(if matches!(primitive, Primitive::Lesser(_)) { is_less } else { !is_less }, a, b)
            }
            Primitive::CountOnes => {
                let zeros = vec![zero; a.len()];
                let mut count = zeros.clone();
                for &bit in a {
                    count = self.add(&count, &zeros, bit);
                }
                count
            }
            Primitive::FillDown => {
                let mut any = zero;
                let mut filled = a.to_vec();
                for bit in filled.iter_mut().rev() {
                    any = self.or(any, *bit);
                    *bit = any;
                }
                filled
            }
            Primitive::Resize(width, is_signed) => self.resize(a, width as usize, is_signed),
            Primitive::Equal => {
                let differences = self.zip(a, b, Self::xor);
                vec![!self.any(&differences)]
            }
            Primitive::Less(is_signed) => vec![self.less(a, b, is_signed)],
            Primitive::ProductFits(is_signed) => vec![self.product_fits(a, b, is_signed)],
        }
    }
}
