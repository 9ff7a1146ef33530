//! Constants, casts and the width itself.

use kirin_core::meaning::IsFolding;
use kirin_core::prelude::*;

use super::{NARROW, portable};

macro_rules! constant {
    ($doc:literal, $name:ident $text:literal, $ty:expr) => {
        #[doc = $doc]
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(name = $text, constant, syntax, check_type = |this, _| expect_number(&this.value, &$ty))]
        pub struct $name {
            /// The constant.
            #[attribute]
            pub value: kirin_core::Constant,
            /// Its value.
            #[result(= $ty)]
            pub result: Value,
        }

        impl Syntax for $name {
            fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
                let attributes = parser.attr_dict()?;
                Ok(Self::new(kirin_core::Constant::new($ty, parser.lane_literal(&$ty)?)).with_attributes(&attributes))
            }

            fn print(&self, printer: &mut Printer<'_>) {
                printer.attr_dict(&["value"]).text(" ").display(self.value.datum().display(&$ty));
            }
        }
    };
}

fn expect_number(value: &kirin_core::Constant, ty: &Type) -> Result<(), String> {
    if value.ty() == ty && value.datum().as_int().is_some() {
        Ok(())
    } else {
        Err(format!("its value must be a number of type `{ty}`"))
    }
}

constant!("A constant index.", Constant "constant", Type::INDEX);
constant!("A constant `i1`.", BoolConstant "bool.constant", Type::I1);

/// The width of `index`, in bits.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(name = "sizeof", pure, format = "attr-dict")]
#[statement(meaning = |is_folding: IsFolding| portable(is_folding, || false).map(|()| Int::new(64, 64)))]
pub struct SizeOf {
    /// The width.
    #[result(= Type::INDEX)]
    pub result: Value,
}

/// An index, or an integer of any signedness.
struct Whole;

impl TypeConstraint for Whole {
    fn expected() -> String {
        "an integer or index".into()
    }

    fn accepts(ty: &Type) -> bool {
        ty.int_width().is_some()
    }
}

fn cast(is_signed: bool, is_folding: IsFolding, value: &Int, to: &Type) -> Result<Int, Fault> {
    let width = to.int_width().unwrap_or_default();
    let wide = value.resize(width, is_signed);
    portable(is_folding, || to.is_index() || value.resize(NARROW, false).resize(width, is_signed) == wide)
        .map(|()| wide)
}

macro_rules! cast {
    ($doc:literal, $name:ident $text:literal, $is_signed:literal) => {
        #[doc = $doc]
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(name = $text, pure, format = "$input attr-dict : type($input) to type($result)")]
        #[statement(meaning = |is_folding: IsFolding, value: Int, ResultType(to): ResultType| cast($is_signed, is_folding, &value, &to))]
        #[statement(check_type = |this, lookup| match lookup.ty(this.input).is_index() == lookup.ty(this.result).is_index() {
            true => Err("it converts to or from `index`".into()),
            false => Ok(()),
        })]
        pub struct $name {
            /// What is converted.
            #[operand(Whole)]
            pub input: Value,
            /// The same number, extended or cut.
            #[result(Whole)]
            pub result: Value,
        }
    };
}

cast!("Converts between an integer and `index`, extending the sign.", CastS "casts", true);
cast!("Converts between an integer and `index`, extending with zeros.", CastU "castu", false);
