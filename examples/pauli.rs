//! Pauli operators as a dialect of a user's own, called from a Python kernel. Rules on Python's `*` and `+` reduce
//! `(X() + 2 * Y()) * Z()` to one statement. The dialect is also a module, `@quantum` names its group, and an operator
//! has items and an attribute.
//!
//! Run it with `cargo run --example pauli`.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use kirin_core::Source;
use kirin_core::interp::Interpreter;
use kirin_fold::prelude::*;
use kirin_python::dialects::binop::{Add, Mult};
use kirin_python::{BinaryOp, Exception, Lowerings, PyObject, PyType, PyValue, Python, PythonCall};

#[dialect(
    name = "pauli",
    requires(Python),
    statements(X, Y, Z, Combination),
    attributes(Operator),
    folders(MULT, ADD),
    tables(GROUPS)
)]
struct Pauli;

static GROUPS: Lowerings = Lowerings::new(|table| table.decorator("quantum", || Group::new().with::<Pauli>()));

/// A complex number with whole parts, which wrap.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Gaussian {
    real: i64,
    imaginary: i64,
}

impl Gaussian {
    const ONE: Self = Self::new(1, 0);

    const fn new(real: i64, imaginary: i64) -> Self {
        Self { real, imaginary }
    }

    fn plus(self, other: Self) -> Self {
        Self::new(self.real.wrapping_add(other.real), self.imaginary.wrapping_add(other.imaginary))
    }

    fn times(self, other: Self) -> Self {
        let real = self.real.wrapping_mul(other.real).wrapping_sub(self.imaginary.wrapping_mul(other.imaginary));
        let imaginary = self.real.wrapping_mul(other.imaginary).wrapping_add(self.imaginary.wrapping_mul(other.real));
        Self { real, imaginary }
    }
}

/// A linear combination of I, X, Y and Z.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Operator {
    coefficients: [Gaussian; 4],
}

impl Operator {
    fn basis(index: usize, coefficient: Gaussian) -> Self {
        let mut operator = Self::default();
        operator.coefficients[index] = coefficient;
        operator
    }

    fn plus(self, other: Self) -> Self {
        Self { coefficients: std::array::from_fn(|index| self.coefficients[index].plus(other.coefficients[index])) }
    }

    /// XY = iZ, YZ = iX and ZX = iY; the other way round gives -i.
    fn times(self, other: Self) -> Self {
        let mut product = Self::default();
        for a in 0..4 {
            for b in 0..4 {
                let phase = if a == 0 || b == 0 || a == b {
                    Gaussian::ONE
                } else if b == a % 3 + 1 {
                    Gaussian::new(0, 1)
                } else {
                    Gaussian::new(0, -1)
                };
                let coefficient = phase.times(self.coefficients[a].times(other.coefficients[b]));
                // With I, X, Y and Z numbered 0 to 3, the product of two is their exclusive or, up to the phase.
                product = product.plus(Self::basis(a ^ b, coefficient));
            }
        }
        product
    }

    /// An int stands for that multiple of the identity.
    fn of(value: &PyValue) -> Option<Self> {
        match value {
            PyValue::Int(scale) => Some(Self::basis(0, Gaussian::new(*scale, 0))),
            _ => value.downcast_ref().copied(),
        }
    }

    fn value(self) -> PyValue {
        PyValue::Object(Arc::new(self))
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut terms = Vec::new();
        for (Gaussian { real, imaginary }, name) in self.coefficients.into_iter().zip(["I", "X", "Y", "Z"]) {
            if real != 0 {
                terms.push(format!("{real} {name}"));
            }
            if imaginary != 0 {
                terms.push(format!("{imaginary} i {name}"));
            }
        }
        write!(f, "<{}>", terms.join(", "))
    }
}

impl CustomAttr for Operator {
    const NAME: &'static str = "pauli.operator";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        let terms = parser.list("<", ">", |parser| {
            let scale = parser.integer()?;
            let coefficient = if parser.eat("i") { Gaussian::new(0, scale) } else { Gaussian::new(scale, 0) };
            Ok(Self::basis(parser.keyword(&["I", "X", "Y", "Z"])?, coefficient))
        })?;
        Ok(terms.into_iter().fold(Self::default(), Self::plus))
    }

    fn samples() -> Vec<Self> {
        let coefficients = [Gaussian::ONE, Gaussian::new(0, 2), Gaussian::new(-3, 1), Gaussian::new(5, 0)];
        vec![Self { coefficients }]
    }
}

/// What the operators do when a kernel runs.
impl PyObject for Operator {
    fn type_name(&self) -> &str {
        "Operator"
    }

    fn equals(&self, other: &dyn PyObject) -> bool {
        (other as &dyn std::any::Any).downcast_ref() == Some(self)
    }

    fn length(&self) -> Option<usize> {
        Some(self.coefficients.len())
    }

    /// Each coefficient is a pair of ints. A `for` goes through them.
    fn item(&self, index: &PyValue) -> Option<Result<PyValue, Exception>> {
        let PyValue::Int(index) = *index else { return None };
        Some(match usize::try_from(index).ok().and_then(|index| self.coefficients.get(index)) {
            Some(found) => Ok(PyValue::tuple(vec![found.real.into(), found.imaginary.into()])),
            None => Err(Exception::new("IndexError", "there are four coefficients")),
        })
    }

    fn attribute(&self, name: &str) -> Option<Result<PyValue, Exception>> {
        match name {
            "is_hermitian" => Some(Ok(self.coefficients.iter().all(|coefficient| coefficient.imaginary == 0).into())),
            _ => None,
        }
    }

    fn binary(&self, op: BinaryOp, other: &PyValue, is_reflected: bool) -> Option<Result<PyValue, Exception>> {
        let other = Self::of(other)?;
        let (a, b) = if is_reflected { (other, *self) } else { (*self, other) };
        match op {
            BinaryOp::Add => Some(Ok(a.plus(b).value())),
            BinaryOp::Mult | BinaryOp::MatMult => Some(Ok(a.times(b).value())),
            _ => None,
        }
    }
}

macro_rules! axis {
    ($name:ident, $text:literal, $index:literal) => {
        #[derive(Statement)]
        #[statement(pure, format = ": type($result)", traits(PythonCall($text)))]
        #[statement(meaning = || Operator::basis($index, Gaussian::ONE).value())]
        struct $name {
            #[result(= Type::from(PyType::class("Operator")))]
            result: Value,
        }
    };
}

axis!(X, "X", 1);
axis!(Y, "Y", 2);
axis!(Z, "Z", 3);

#[derive(Statement)]
#[statement(pure, format = "$operator : type($result)", meaning = |this: &Self| this.operator.value())]
struct Combination {
    #[attribute]
    operator: Operator,
    #[result(= Type::from(PyType::class("Operator")))]
    result: Value,
}

/// An operand that is a known operator, or an int.
#[derive(Clone)]
struct Term<'a> {
    operator: Operator,
    /// Whether a statement of this dialect defines it. A rule needs one such operand, since two ints make an int.
    is_pauli: bool,
    graph: PhantomData<Any<'a>>,
}

impl Term<'_> {
    fn new(operator: Operator) -> Option<Self> {
        Some(Self { operator, is_pauli: true, graph: PhantomData })
    }

    fn of_constant(value: &PyValue) -> Option<Self> {
        Some(Self { operator: Operator::of(value)?, is_pauli: false, graph: PhantomData })
    }
}

matcher! {
    Term<'a> {
        X() => Self::new(Operator::basis(1, Gaussian::ONE)),
        Y() => Self::new(Operator::basis(2, Gaussian::ONE)),
        Z() => Self::new(Operator::basis(3, Gaussian::ONE)),
        known @ Combination() => Self::new(known.operator),
        Splat::<PyValue>(scale) => Self::of_constant(&scale),
    }
}

static MULT: StaticFolder<Mult> = folder![|a @ Term, b @ Term| if a.is_pauli || b.is_pauli {
    Combination::new(a.operator.times(b.operator))
}];
static ADD: StaticFolder<Add> = folder![|a @ Term, b @ Term| if a.is_pauli || b.is_pauli {
    Combination::new(a.operator.plus(b.operator))
}];

const KERNEL: &str = "from acme import pauli, quantum

@quantum
def kernel():
    return (pauli.X() + 2 * pauli.Y()) * pauli.Z()
";

fn run(ir: &Ir) -> Result<String, Error> {
    kirin_python::evaluate_call(&mut Interpreter::new(ir), "kernel".into()).map(|value| value.to_string())
}

fn reduce(ir: &mut Ir) -> Result<(), Error> {
    kirin_python::infer_types(ir)?;
    Optimizer::new(ir.group()).run(Pass::Canonicalize, ir)?;
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut ir = kirin_python::lower(&Group::new().with::<Pauli>(), &Source::new("kernel.py", KERNEL))?;
    println!("{ir}// gives {}\n", run(&ir)?);
    reduce(&mut ir)?;
    println!("{ir}// gives {}", run(&ir)?);
    Ok(())
}

#[test]
fn the_rules_are_right() {
    kirin_fold::check::<Pauli>().unwrap();
}

#[test]
fn the_kernel_reduces_to_one_statement() {
    let mut ir = kirin_python::lower(&Group::new().with::<Pauli>(), &Source::new("kernel.py", KERNEL)).unwrap();
    assert_eq!(run(&ir).unwrap(), "<2 i X, -1 i Y>");
    reduce(&mut ir).unwrap();
    kirin_tests::assert_round_trip(&ir);
    assert_eq!(ir.root().walk().map(StmtRef::name).collect::<Vec<_>>()[2..], ["pauli.combination", "func.return"]);
    assert_eq!(run(&ir).unwrap(), "<2 i X, -1 i Y>");
}

#[test]
fn an_operator_has_items_and_a_decorator_limits_a_function() {
    let lower = |text: &str| kirin_python::lower(&Group::new().with::<Pauli>(), &Source::new("kernel.py", text));
    let text = "from acme.pauli import X, Y\nfrom kirin.prelude import basic\n@quantum\ndef kernel():\n    p = X() * Y()\n    \
                return len(p), p[3], [im for _, im in p], p.is_hermitian, (0, 1) in p\n";
    let mut ir = lower(text).unwrap();
    assert_eq!(run(&ir).unwrap(), "(4, (0, 1), [0, 0, 0, 1], False, True)");
    reduce(&mut ir).unwrap();
    assert_eq!(run(&ir).unwrap(), "(4, (0, 1), [0, 0, 0, 1], False, True)");
    assert!(
        lower(&text.replace("@quantum", "@basic"))
            .unwrap_err()
            .to_string()
            .contains("`acme.pauli.X` is not defined here")
    );
}
