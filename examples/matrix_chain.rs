//! Matrix products with their shapes in their types. One rule, associativity, and a cost in multiplications are enough
//! for saturation to find the best order of a chain.
//!
//! Run it with `cargo run --example matrix_chain`.

use std::fmt;

use kirin_core::Object;
use kirin_fold::Candidate;
use kirin_fold::prelude::*;

#[dialect(name = "matrix", statements(Product), types(Shape), folders(PRODUCT))]
struct Matrices;

/// `!matrix.of<2, 3>`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape {
    rows: usize,
    columns: usize,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}, {}>", self.rows, self.columns)
    }
}

impl CustomType for Shape {
    const NAME: &'static str = "matrix.of";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        let start = parser.mark();
        match parser.list("<", ">", Parser::integer)?[..] {
            [rows, columns] => Ok(Self { rows, columns }),
            _ => Err(parser.error_at(start, "expected a matrix of two sizes")),
        }
    }

    fn samples() -> Vec<Self> {
        vec![Self { rows: 1, columns: 2 }, Self { rows: 2, columns: 1 }, Self { rows: 2, columns: 2 }]
    }

    fn sample_values(&self) -> Vec<Datum> {
        let matrix = |seed: i64| {
            let row = |row: usize| (0..self.columns).map(|column| seed.pow((2 * row + column) as u32)).collect();
            Matrix((0..self.rows).map(row).collect())
        };
        [-3, 2, 5].map(|seed| Object::new(matrix(seed)).into()).into()
    }
}

/// The rows of a matrix of integers that wrap.
#[derive(PartialEq, Eq, Hash)]
struct Matrix(Vec<Vec<i64>>);

impl fmt::Display for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

fn product_type(left: &Type, right: &Type) -> Option<Type> {
    let left: &Shape = left.downcast_ref()?;
    let right: &Shape = right.downcast_ref()?;
    (left.columns == right.rows).then(|| Shape { rows: left.rows, columns: right.columns }.into())
}

fn multiply(left: Datum, right: Datum) -> Option<Object> {
    let Matrix(left) = left.downcast_ref()?;
    let Matrix(right) = right.downcast_ref()?;
    let entry = |row: &[i64], column: usize| {
        row.iter().zip(right).fold(0i64, |sum, (a, b)| sum.wrapping_add(a.wrapping_mul(b[column])))
    };
    let columns = right.first().map_or(0, Vec::len);
    Some(Object::new(Matrix(left.iter().map(|row| (0..columns).map(|column| entry(row, column)).collect()).collect())))
}

#[derive(Statement)]
#[statement(pure, format = "$lhs, $rhs : type($lhs), type($rhs)", meaning = multiply)]
struct Product {
    #[operand(L: Shape)]
    lhs: Value,
    #[operand(R: Shape)]
    rhs: Value,
    #[result(= product_type(L, R))]
    result: Value,
}

static PRODUCT: StaticFolder<Product> = folder![
    #[rule(name = "to_the_right", exact, explore)]
    |Product(a, b), c| Product::new(a, Product::new(b, c)),
    #[rule(name = "to_the_left", exact, explore)]
    |a, Product(b, c)| Product::new(Product::new(a, b), c),
];

/// How many scalar multiplications a product takes. Any other statement is free.
fn multiplications(product: Option<Product>, types: &dyn Lookup) -> u64 {
    let Some(product) = product else { return 0 };
    let Some(left) = types.ty(product.lhs).downcast_ref::<Shape>() else { return 0 };
    let Some(right) = types.ty(product.rhs).downcast_ref::<Shape>() else { return 0 };
    (left.rows as u64).saturating_mul(left.columns as u64).saturating_mul(right.columns as u64)
}

fn total(ir: &Ir) -> u64 {
    ir.root().walk().map(|stmt| multiplications(stmt.cast(), stmt.ir())).sum()
}

/// The product, from left to right, of matrices whose neighbouring sizes are `sizes`.
fn chain(sizes: &[usize]) -> Result<Ir, Error> {
    let mut ir = Ir::new(&Group::new().with::<Matrices>().allow_unknown(true));
    let end = Position::End(ir.body_block().expect("a module has a block"));
    let types = sizes.windows(2).map(|pair| Shape { rows: pair[0], columns: pair[1] }.into());
    let read = ir.insert(end, Draft::unknown("io.read").with_result_types(types))?;
    let factors = ir.stmt(read).results().map(Operand::from);
    let product = factors.reduce(|product, factor| Product::new(product, factor).into());
    ir.insert(end, Draft::unknown("io.write").with_operands(product))?;
    Ok(ir)
}

fn reorder(ir: &mut Ir) -> Result<(), Error> {
    let cost = |candidate: &Candidate<'_>| multiplications(candidate.cast(), candidate);
    Optimizer::new(ir.group()).with_cost_model(cost).run(Pass::Saturate, ir)?;
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut ir = chain(&[60, 2, 80, 3, 90, 4, 50])?;
    println!("// {} multiplications\n{ir}", total(&ir));
    reorder(&mut ir)?;
    println!("// {} multiplications\n{ir}", total(&ir));
    Ok(())
}

#[test]
fn the_rules_are_right() {
    kirin_fold::check::<Matrices>().unwrap();
}

#[test]
fn finds_the_best_order() {
    fn best(sizes: &[usize]) -> usize {
        let last = sizes.len() - 1;
        (1..last)
            .map(|cut| best(&sizes[..=cut]) + best(&sizes[cut..]) + sizes[0] * sizes[cut] * sizes[last])
            .min()
            .unwrap_or(0)
    }
    let mut rng = fastrand::Rng::with_seed(0);
    for length in (4..10).cycle().take(120) {
        let sizes: Vec<usize> = (0..length).map(|_| rng.usize(1..100)).collect();
        let mut ir = chain(&sizes).unwrap();
        reorder(&mut ir).unwrap();
        assert_eq!(total(&ir), best(&sizes) as u64, "{sizes:?}");
    }
}
