//! Expressions of a rule's constants, and conditions on them. They compute on `Int`, so they need no dialect, and print
//! as Rust.

use std::fmt;

use kirin_core::{Int, SIGNED, UNSIGNED};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Sub,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    ShrSigned,
    Mul,
}

impl Operator {
    const ALL: [Self; 9] =
        [Self::Add, Self::Sub, Self::And, Self::Or, Self::Xor, Self::Shl, Self::Shr, Self::ShrSigned, Self::Mul];

    fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::And | Self::Or | Self::Xor | Self::Mul)
    }

    fn symbol(self) -> &'static str {
        ["+", "-", "&", "|", "^", "<<", ">>", ">>s", "*"][self as usize]
    }
}

/// Each constant is named by the position of its leaf.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Formula {
    Name(usize),
    /// A number as wide as this constant.
    Number(usize, i8),
    /// The width of this constant, as such a number.
    Width(usize),
    Not(Box<Formula>),
    Negated(Box<Formula>),
    TrailingZeros(Box<Formula>),
    Binary(Operator, Box<[Formula; 2]>),
}

/// The value of each named constant, by leaf.
pub type Values<'a> = &'a dyn Fn(usize) -> Int;

/// How a rule spells a constant's name, and whether the text is Rust or a comment.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub name: &'a dyn Fn(usize) -> String,
    pub is_rust: bool,
}

impl Formula {
    pub fn evaluate(&self, values: Values<'_>) -> Int {
        match self {
            &Self::Name(leaf) => values(leaf),
            &Self::Number(leaf, number) => values(leaf).like(number.into()),
            &Self::Width(leaf) => values(leaf).like(values(leaf).width().into()),
            Self::Not(inner) => !inner.evaluate(values),
            Self::Negated(inner) => -inner.evaluate(values),
            Self::TrailingZeros(inner) => inner.evaluate(values).cttz(),
            Self::Binary(operator, operands) => {
                let [a, b] = operands.each_ref().map(|operand| operand.evaluate(values));
                match operator {
                    Operator::Add => a + b,
                    Operator::Sub => a - b,
                    Operator::And => a & b,
                    Operator::Or => a | b,
                    Operator::Xor => a ^ b,
                    Operator::Shl => a << b,
                    Operator::Shr => a >> b,
                    Operator::ShrSigned => a.shift_right(&b, SIGNED),
                    Operator::Mul => a * b,
                }
            }
        }
    }

    fn size(&self) -> usize {
        match self {
            Self::Name(_) | Self::Number(..) | Self::Width(_) => 0,
            Self::Not(inner) | Self::Negated(inner) | Self::TrailingZeros(inner) => 1 + inner.size(),
            Self::Binary(_, operands) => 1 + operands[0].size() + operands[1].size(),
        }
    }

    /// Whether it is a name, or combines two different ones. A condition on anything else is hard to read, and rarely
    /// the real one.
    fn is_of_names(&self) -> bool {
        match self {
            Self::Name(_) => true,
            Self::Binary(_, operands) => matches!(**operands, [Self::Name(a), Self::Name(b)] if a != b),
            _ => false,
        }
    }

    fn has_name(&self) -> bool {
        !matches!(self, Self::Number(..) | Self::Width(_))
    }

    /// All formulas of up to `size` operations on `names`, which have one type; the smallest first.
    pub fn all(names: &[usize], size: usize) -> Vec<Self> {
        let Some(&first) = names.first() else { return Vec::new() };
        let mut atoms = Vec::from_iter(names.iter().copied().map(Self::Name));
        atoms.extend([Self::Number(first, 1), Self::Number(first, -1), Self::Width(first)]);
        let mut all = atoms.clone();
        let mut newest = atoms.clone();
        for _ in 0..size {
            let mut larger = Vec::new();
            for (position, inner) in newest.iter().enumerate().filter(|(_, inner)| inner.has_name()) {
                larger.extend([Self::Not, Self::Negated, Self::TrailingZeros].map(|unary| unary(inner.clone().into())));
                for operator in Operator::ALL {
                    for (other_position, other) in atoms.iter().enumerate() {
                        let is_mirrored = inner.size() == 0 && other_position < position;
                        if !(operator.commutes() && is_mirrored) {
                            larger.push(Self::Binary(operator, Box::new([inner.clone(), other.clone()])));
                        }
                        if !operator.commutes() && (inner.size() > 0 || !other.has_name()) {
                            larger.push(Self::Binary(operator, Box::new([other.clone(), inner.clone()])));
                        }
                    }
                }
            }
            all.extend(larger.iter().cloned());
            newest = larger;
        }
        all
    }

    /// In Rust it is an `Int`, or a name that holds one.
    pub fn display<'a>(&'a self, style: Style<'a>) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| match (self, style.is_rust) {
            (&Self::Name(leaf), _) => f.write_str(&(style.name)(leaf)),
            (&Self::Number(leaf, number), true) => write!(f, "{}.like({number})", (style.name)(leaf)),
            (Self::Number(_, number), false) => write!(f, "{number}"),
            (&Self::Width(leaf), true) => write!(f, "{0}.like({0}.width().into())", (style.name)(leaf)),
            (Self::Width(_), false) => f.write_str("width"),
            (Self::Not(inner), true) => write!(f, "!{}", inner.operand(style)),
            (Self::Not(inner), false) => write!(f, "~{}", inner.operand(style)),
            (Self::Negated(inner), _) => write!(f, "-{}", inner.operand(style)),
            (Self::TrailingZeros(inner), _) => write!(f, "{}.cttz()", inner.receiver(style)),
            (Self::Binary(Operator::ShrSigned, operands), true) => {
                write!(f, "{}.shift_right(&{}, SIGNED)", operands[0].receiver(style), operands[1].receiver(style))
            }
            (Self::Binary(operator, operands), _) => {
                write!(f, "{} {} {}", operands[0].operand(style), operator.symbol(), operands[1].operand(style))
            }
        })
    }

    /// As it stands before a dot.
    fn receiver(&self, style: Style<'_>) -> String {
        let is_call = matches!(self, Self::TrailingZeros(_))
            || (style.is_rust && matches!(self, Self::Binary(Operator::ShrSigned, _)));
        if self.size() == 0 || is_call { self.display(style).to_string() } else { format!("({})", self.display(style)) }
    }

    /// As it stands beside an operator, which must not take a name's value.
    fn operand(&self, style: Style<'_>) -> String {
        if style.is_rust && matches!(self, Self::Name(_)) {
            format!("&{}", self.display(style))
        } else {
            self.receiver(style)
        }
    }
}

#[derive(Clone, PartialEq)]
enum Test {
    Equal(Formula, Formula),
    Less(Formula, Formula, bool),
    IsPowerOfTwo(Formula),
    SumFits(usize, usize, bool),
    /// Shifting the first left by the second, and back, loses no bit.
    ShiftFits(usize, usize, bool),
}

/// One part of a precondition.
#[derive(Clone, PartialEq)]
pub struct Condition {
    test: Test,
    outcome: bool,
}

impl Test {
    fn evaluate(&self, values: Values<'_>) -> bool {
        match self {
            Self::Equal(a, b) => a.evaluate(values) == b.evaluate(values),
            Self::Less(a, b, is_signed) => a.evaluate(values).is_less(&b.evaluate(values), *is_signed),
            Self::IsPowerOfTwo(a) => a.evaluate(values).is_power_of_two(),
            &Self::SumFits(a, b, is_signed) => values(a).checked_add(&values(b), is_signed).is_some(),
            &Self::ShiftFits(a, b, is_signed) => {
                (values(a) << values(b)).shift_right(&values(b), is_signed) == values(a)
            }
        }
    }
}

impl Condition {
    /// The conditions on `names`, which have one type, that hold of `values`; the plainest first.
    pub fn all(names: &[usize], values: Values<'_>) -> Vec<Self> {
        let Some(&first) = names.first() else { return Vec::new() };
        let mut bounds = Vec::from_iter(names.iter().copied().map(Formula::Name));
        bounds.extend([Formula::Width(first), Formula::Number(first, 0), Formula::Number(first, -1)]);
        let mut tests = Vec::new();
        for formula in Formula::all(names, 1).into_iter().filter(Formula::is_of_names) {
            for bound in bounds.iter().filter(|&bound| *bound != formula) {
                tests.push(Test::Equal(formula.clone(), bound.clone()));
                for is_signed in [UNSIGNED, SIGNED] {
                    tests.extend([
                        Test::Less(formula.clone(), bound.clone(), is_signed),
                        Test::Less(bound.clone(), formula.clone(), is_signed),
                    ]);
                }
            }
            tests.push(Test::IsPowerOfTwo(formula));
        }
        for (position, &a) in names.iter().enumerate() {
            for &b in &names[..position] {
                tests.extend([UNSIGNED, SIGNED].map(|is_signed| Test::SumFits(b, a, is_signed)));
                for is_signed in [UNSIGNED, SIGNED] {
                    tests.extend([Test::ShiftFits(a, b, is_signed), Test::ShiftFits(b, a, is_signed)]);
                }
            }
        }
        tests.into_iter().map(|test| Self { outcome: test.evaluate(values), test }).collect()
    }

    pub fn holds(&self, values: Values<'_>) -> bool {
        self.test.evaluate(values) == self.outcome
    }

    /// Whether it compares names with each other or with a bound, or rules out an overflow.
    pub fn is_plain(&self) -> bool {
        match &self.test {
            Test::Equal(a, b) | Test::Less(a, b, _) => a.size() + b.size() == 0,
            Test::IsPowerOfTwo(a) => a.size() == 0,
            Test::SumFits(..) | Test::ShiftFits(..) => true,
        }
    }

    pub fn display(&self, style: Style<'_>) -> String {
        let not = if self.outcome { "" } else { "!" };
        let sign = |is_signed| if is_signed { "SIGNED" } else { "UNSIGNED" };
        match &self.test {
            Test::Equal(a, b) => {
                format!("{} {} {}", a.receiver(style), if self.outcome { "==" } else { "!=" }, b.receiver(style))
            }
            Test::Less(a, b, is_signed) if !style.is_rust => {
                format!(
                    "{} {}{} {}",
                    a.receiver(style),
                    if self.outcome { "<" } else { ">=" },
                    if *is_signed { "s" } else { "" },
                    b.receiver(style)
                )
            }
            Test::Less(a, Formula::Width(leaf), UNSIGNED) => {
                format!("{not}{}.is_below({}.width())", a.receiver(style), (style.name)(*leaf))
            }
            Test::Less(a, b, is_signed) => {
                format!("{not}{}.is_less(&{}, {})", a.receiver(style), b.receiver(style), sign(*is_signed))
            }
            Test::IsPowerOfTwo(a) => format!("{not}{}.is_power_of_two()", a.receiver(style)),
            &Test::ShiftFits(a, b, is_signed) => {
                let shifted = Formula::Binary(Operator::Shl, Box::new([a, b].map(Formula::Name)));
                let back = Formula::Binary(
                    if is_signed { Operator::ShrSigned } else { Operator::Shr },
                    Box::new([shifted, Formula::Name(b)]),
                );
                Self { test: Test::Equal(back, Formula::Name(a)), ..*self }.display(style)
            }
            &Test::SumFits(a, b, is_signed) => {
                format!(
                    "{}.checked_add(&{}, {}).is_{}()",
                    (style.name)(a),
                    (style.name)(b),
                    sign(is_signed),
                    if self.outcome { "some" } else { "none" }
                )
            }
        }
    }
}
