//! Terms for operations on floats.
//!
//! A SAT solver is slow to see that two adders or multipliers compute the same. So operations are brought to a normal
//! form by the symmetries of IEEE 754, and then share one circuit. Each step keeps the bits of a number. A NaN stays a
//! NaN, and its sign and payload are open anyway.

use kirin_core::__prover::FloatPrimitive::{self, *};
use kirin_core::__prover::Primitive;
use kirin_core::{Float, FloatFormat, Int, SIGNED};
use smallvec::smallvec;

use super::{FloatOperands, Node, Term, Terms};

/// A number, as a term and whether it is negated.
#[derive(Clone, Copy)]
struct Signed {
    base: Term,
    is_negated: bool,
}

impl Terms {
    pub fn apply_float(&mut self, primitive: FloatPrimitive, format: FloatFormat, operands: &[Int]) -> Term {
        let operands: FloatOperands = operands.iter().map(|operand| self.of_int(operand)).collect();
        let are_constant = operands.iter().all(|&operand| self.constant(operand).is_some());
        if are_constant || matches!(primitive, Negate | FromInt(_) | IsNegative | IsNormal) {
            return self.float(primitive, format, operands);
        }
        let mut numbers: Vec<Signed> = operands.iter().map(|&operand| self.split_sign(operand, format)).collect();
        if primitive == Sub {
            numbers[1].is_negated ^= true;
        }
        match primitive {
            Add | Sub => self.sum(format, numbers[0], numbers[1]),
            Mul | Div => {
                let base = self.product(primitive, format, numbers[0].base, numbers[1].base);
                self.join_sign(Signed { base, is_negated: numbers[0].is_negated != numbers[1].is_negated }, format)
            }
            _ => {
                let operands = numbers.into_iter().map(|number| self.join_sign(number, format)).collect();
                self.float(primitive, format, operands)
            }
        }
    }

    fn is_number(&self, term: Term, format: FloatFormat, number: f64) -> bool {
        self.constant(term) == Some(&Float::new(format, number).bits())
    }

    /// Looks through negations, and through `x * 1`, `x / 1` and `x + -0`.
    fn split_sign(&mut self, mut base: Term, format: FloatFormat) -> Signed {
        let mut is_negated = false;
        loop {
            match self.node(base) {
                Node::Constant(bits) if Float::with_bits(format, bits).is_negative() => {
                    return Signed { base: self.float(Negate, format, smallvec![base]), is_negated: !is_negated };
                }
                Node::Float(primitive, own, operands) if *own == format => {
                    match primitive {
                        Negate => is_negated = !is_negated,
                        Mul | Div if self.is_number(operands[1], format, 1.0) => {}
                        Add if self.is_number(operands[1], format, -0.0) => {}
                        _ => break,
                    }
                    base = operands[0];
                }
                _ => break,
            }
        }
        Signed { base, is_negated }
    }

    fn join_sign(&mut self, number: Signed, format: FloatFormat) -> Term {
        if number.is_negated { self.float(Negate, format, smallvec![number.base]) } else { number.base }
    }

    /// `primitive` is `Mul` or `Div`.
    fn product(&mut self, primitive: FloatPrimitive, format: FloatFormat, a: Term, b: Term) -> Term {
        match primitive {
            Mul if self.is_number(b, format, 2.0) => self.float(Add, format, smallvec![a, a]),
            Mul if self.is_number(a, format, 2.0) => self.float(Add, format, smallvec![b, b]),
            _ => self.float(primitive, format, smallvec![a, b]),
        }
    }

    /// `-a + b` is `-(a + -b)`, except that numbers that cancel give +0 either way.
    fn sum(&mut self, format: FloatFormat, a: Signed, b: Signed) -> Term {
        let mut pair = [a, b];
        pair.sort_by_key(|number| (self.order(number.base), number.is_negated));
        let is_mirrored = pair[0].is_negated && self.constant(pair[1].base).is_none();
        let [a, b] = pair
            .map(|number| self.join_sign(Signed { is_negated: number.is_negated != is_mirrored, ..number }, format));
        let sum = self.float(Add, format, smallvec![a, b]);
        if !is_mirrored {
            return sum;
        }
        let [sign_a, sign_b] = [a, b].map(|operand| self.float(IsNegative, format, smallvec![operand]));
        let signs_differ = self.apply(Primitive::Xor, sign_a, sign_b);
        let is_zero = self.float(IsZero, format, smallvec![sum]);
        let cancels = self.apply(Primitive::And, signs_differ, is_zero);

        let sign_bit = self.of_int(&Int::min_signed(format.width()));
        let cancels = self.apply(Primitive::Resize(format.width(), SIGNED), cancels, cancels);
        let kept_sign = self.apply(Primitive::And, cancels, sign_bit);
        let negated = self.float(Negate, format, smallvec![sum]);
        self.apply(Primitive::Xor, negated, kept_sign)
    }

    fn float(&mut self, primitive: FloatPrimitive, format: FloatFormat, mut operands: FloatOperands) -> Term {
        let constants: Option<Vec<Int>> = operands.iter().map(|&operand| self.constant(operand).cloned()).collect();
        if let Some(constants) = constants {
            return self.of_int(&primitive.apply(format, &constants));
        }
        match primitive {
            Add | Mul | MulAdd | Equal => operands[..2].sort_unstable_by_key(|&operand| self.order(operand)),
            Negate if let Node::Float(Negate, _, inner) = self.node(operands[0]) => return inner[0],
            _ => {}
        }
        let key = Node::Float(primitive, format, operands.clone());
        if let Some(&known) = self.by_node.get(&key) {
            return known;
        }
        let width = primitive.result_width(format);
        if primitive.nan_format(format).is_some() {
            // The tracers count their unknowns from the other end.
            operands.push(self.unknown(u32::MAX - self.entries.len() as u32, width));
        }
        let term = self.add(Node::Float(primitive, format, operands), width, None);
        self.by_node.insert(key, term);
        term
    }
}
