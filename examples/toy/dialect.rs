//! The statements, their meanings, and the rules that simplify them.

use kirin_fold::prelude::*;

use crate::matrix::{Matrix, Shape, Tensor};
use crate::shapes::InferShape;

#[dialect(
    name = "toy",
    types(Tensor),
    attributes(Matrix),
    statements(Literal, Add, Mul, Product, Transpose, Cast, Call),
    folders(TRANSPOSE, PRODUCT, CAST)
)]
pub struct Toy;

#[derive(Statement)]
#[statement(pure, format = "$value", meaning = |literal: &Self| literal.value.clone())]
pub struct Literal {
    #[attribute]
    pub value: Matrix,
    #[result(= Tensor(Some(value.shape())))]
    pub result: Value,
}

/// Declares a statement whose result has the shape that `$shape` gives, if those of its operands are known.
macro_rules! operator {
    ($name:ident($($operand:ident: $ty:ident),*), $format:literal, $shape:expr, $meaning:expr) => {
        #[derive(Statement)]
        #[statement(pure, pinned, format = $format, implements(InferShape))]
        #[statement(meaning = |$($operand: Matrix),*| $meaning.ok_or_else(|| Fault::undefined("the shapes do not fit")))]
        pub struct $name {
            $(#[operand($ty: Tensor)] pub $operand: Value,)*
            #[result(= Self::result_type($($ty),*))]
            pub result: Value,
        }

        impl $name {
            fn result_type($($operand: &Type),*) -> Option<Type> {
                $(let Some($operand) = Tensor::shape($operand) else { return Some(Tensor(None).into()) };)*
                $shape.map(|shape| Tensor(Some(shape)).into())
            }
        }

        impl InferShape for $name {
            fn infer(&self, ir: &Ir) -> Option<Type> {
                Self::result_type($(ir.ty(self.$operand)),*)
            }
        }
    };
}

operator!(Add(a: A, b: B), "$a, $b : type($a), type($b)", (a == b).then_some(a), a.zip(&b, i64::wrapping_add));
operator!(Mul(a: A, b: B), "$a, $b : type($a), type($b)", (a == b).then_some(a), a.zip(&b, i64::wrapping_mul));
operator!(Product(a: A, b: B), "$a, $b : type($a), type($b)", Shape::product(a, b), a.product(&b));
operator!(Transpose(a: A), "$a : type($a)", Some(a.transposed()), Some(a.transposed()));

/// Forgets a shape.
#[derive(Statement)]
#[statement(pure, format = "$input : type($input) to type($result)", meaning = |a: Matrix| a, implements(InferShape))]
#[statement(check_type = |cast, lookup| match Tensor::shape(lookup.ty(cast.result)) {
    Some(_) if lookup.ty(cast.input) != lookup.ty(cast.result) => Err("it cannot change a shape".into()),
    _ => Ok(()),
})]
pub struct Cast {
    #[operand(Tensor)]
    pub input: Value,
    #[result(Tensor)]
    pub result: Value,
}

impl InferShape for Cast {
    fn infer(&self, ir: &Ir) -> Option<Type> {
        Some(ir.ty(self.input).clone())
    }
}

/// A function takes matrices of any shape, so a call's types need not be its callee's.
#[derive(Statement)]
#[statement(format = "$callee($arguments) : (type($arguments))", implements(traits::Call, traits::SymbolUser))]
pub struct Call {
    #[attribute]
    pub callee: Symbol,
    #[operand(Tensor)]
    pub arguments: Vec<Value>,
    #[result(= Tensor(None))]
    pub result: Value,
}

impl traits::Call for Call {
    fn callee(&self) -> &Symbol {
        &self.callee
    }

    fn cast(&self, value: Value, _: &Type, to: &Type) -> Option<Draft> {
        Tensor::shape(to).is_none().then(|| Cast::new(value, to.clone()).erase())
    }
}

impl traits::SymbolUser for Call {
    fn check_symbols(&self, _: StmtRef<'_>, symbols: &kirin_core::SymbolTable<'_>) -> Result<(), String> {
        let signature = symbols.get(&self.callee).and_then(|callee| callee.attribute::<Type>("function_type"));
        let count = signature.and_then(|ty| Some(ty.as_function()?.inputs().len()));
        if count != Some(self.arguments.len()) {
            return Err(format!("there is no function {} of {} arguments", self.callee, self.arguments.len()));
        }
        Ok(())
    }
}

// (a')' = a
static TRANSPOSE: StaticFolder<Transpose> = folder![|Transpose(a)| a];

// a' @ b' = (b @ a)'
static PRODUCT: StaticFolder<Product> = folder![|Transpose(a), Transpose(b)| Transpose::new(Product::new(b, a))];

static CAST: StaticFolder<Cast> = folder![|a, build @ Build| if a.ty() == build.result_type() {
    a
}];
