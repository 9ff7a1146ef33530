//! Constants, casts and the width itself.

use kirin_core::meaning::IsFolding;
use kirin_core::prelude::*;

use super::{NARROW, WIDE, require_portable};

/// Declares a constant of type `$ty`, which is written without its type.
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
#[statement(meaning = Self::meaning)]
pub struct SizeOf {
    /// The width.
    #[result(= Type::INDEX)]
    pub result: Value,
}

impl SizeOf {
    fn meaning(is_folding: IsFolding) -> Result<Int, Fault> {
        // It is never folded.
        require_portable(is_folding, || false)?;
        Ok(Int::new(WIDE, WIDE.into()))
    }
}

/// An index, or an integer of any signedness.
struct IntOrIndex;

impl TypeConstraint for IntOrIndex {
    fn expected() -> String {
        "an integer or index".into()
    }

    fn accepts(ty: &Type) -> bool {
        ty.int_width().is_some()
    }
}

fn cast(is_signed: bool, is_folding: IsFolding, value: &Int, to: &Type) -> Result<Int, Fault> {
    let width = to.int_width().unwrap_or_default();
    let result = value.resize(width, is_signed);
    // A narrow index is the wide one, truncated. So only a cast from `index` can tell them apart.
    require_portable(is_folding, || {
        to.is_index() || value.resize(NARROW, UNSIGNED).resize(width, is_signed) == result
    })?;
    Ok(result)
}

fn check_cast(from: &Type, to: &Type) -> Result<(), String> {
    if from.is_index() == to.is_index() {
        return Err("it converts to or from `index`".into());
    }
    Ok(())
}

/// Declares a cast between an integer and `index`.
macro_rules! cast {
    ($doc:literal, $name:ident $text:literal, $is_signed:ident) => {
        #[doc = $doc]
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(name = $text, pure, format = "$input attr-dict : type($input) to type($result)")]
        #[statement(meaning = |is_folding: IsFolding, value: Int, ResultType(to): ResultType| cast($is_signed, is_folding, &value, &to))]
        #[statement(check_type = |this, lookup| check_cast(lookup.ty(this.input), lookup.ty(this.result)))]
        pub struct $name {
            /// What is converted.
            #[operand(IntOrIndex)]
            pub input: Value,
            /// The same number, extended or cut.
            #[result(IntOrIndex)]
            pub result: Value,
        }
    };
}

cast!("Converts between an integer and `index`, extending the sign.", CastS "casts", SIGNED);
cast!("Converts between an integer and `index`, extending with zeros.", CastU "castu", UNSIGNED);
